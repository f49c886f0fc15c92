//! A table as its source gives it. Closures, slices, maps and the files of `dabiao-gen` all fill
//! this one builder.
//!
//! A source sets the [`Points`] and fills a [`Column`] for each number in a value, in whatever
//! order its entries come. [`Builder::build`] then does what all sources need: it infers each
//! column's type, sorts the keys, merges or refuses those that repeat, and applies the options.
//!
//! This module is public only for the `dabiao` and `dabiao-macros` crates, and re-exports the other
//! internals that they need. It is not part of the API, and may change in any release.

use std::ops::RangeInclusive;
use std::sync::Arc;

pub use super::arrays::{NamedArray, bases_of};
pub use super::axes::length;
use super::conflicts::Demand;
#[cfg(feature = "approximate")]
pub use super::curve::{
    formula::{Formula, FormulaDomain},
    parse,
    surface::{LONGEST_FORMULA_AXIS, MAX_CELLS, Surface},
};
use super::field::narrowest;
use super::texts::distinct_text_keys;
pub use super::texts::{MAX_TEXT_BYTES, MAX_TOTAL_TEXT_BYTES, TextBudget, TextExcess, TextList};
use super::{Axes, Field, KeyRuns, MAX_ENTRIES, Outside, Table};
use crate::Error;
#[cfg(feature = "approximate")]
pub use crate::layout::approximate::LARGEST_MODELLED;
pub use crate::lookup::{Interface, Takes};
pub use crate::names::shell_word;
pub use crate::program::{Font, Glyph, Scalar, Text};
use crate::program::{Interval, Pattern, Record};
pub use crate::verify::Runner;
#[cfg(feature = "approximate")]
pub use crate::verify::approximation::real::{
    BilinearMap, Bitwise, Builtin, EXACT_UP_TO, Expression, FormulaOperator, ModelledFormula,
    PiecewiseLinear, RealFunction, RealSurface, TaylorModel, Undefined,
};

/// The most numbers in one value.
pub const MAX_FIELDS: usize = 64;

/// The most labels in a table. A C enum has to fit in an `int`, which may have only 16 bits.
pub const MAX_LABELS: usize = i16::MAX as usize;

/// The entries of a table, in the source's order, and what is asked of them.
pub struct Builder {
    /// The arguments of the entries.
    pub points: Points,
    /// One for each number in a value. Several make a record.
    pub columns: Vec<Column>,
    /// One list for all the columns that have labels.
    pub labels: Vec<String>,
    /// The number of each label in the user's enum, all different. If this is empty, the labels are
    /// numbered from 0.
    pub label_numbers: Vec<i32>,
    /// One list for all the columns that have texts or expressions.
    pub texts: TextList,
    /// Whether each column ends with one more number: the result for an argument that has no entry.
    pub has_default: bool,
    /// What becomes of an index outside a grid.
    pub outside: Option<Outside>,
    /// Whether keys of text are the same if they differ only in the case of ASCII letters.
    pub ignores_case: bool,
    /// Whether the texts among the values are stored compressed, and decoded by the lookup.
    pub is_compressed: bool,
    /// The error allowed in each column of integers. The others stay exact.
    #[cfg(feature = "approximate")]
    pub tolerance: Option<super::Tolerance>,
    /// Whether the lookup returns an `f32` within the tolerance. The table must then have one
    /// column, of floats or of a formula.
    pub has_float_curve: bool,
    /// The arguments at which a curve must be exact, beside the usual ones.
    pub exact_at: Vec<f64>,
    /// Whether the values are those of a function, so that a curve keeps their zeros and signs.
    pub is_computed: bool,
    /// The arrays that a grid's entries come from, in order, if the source names them.
    pub arrays: Vec<NamedArray>,
    /// The glyphs that the one column has the places of, if the table is a font.
    pub font: Option<Arc<Font>>,
    /// How the columns nest in tuples and arrays.
    pub(super) pattern: Pattern,
    /// The type of a map's key, if the source fixes it.
    pub(super) key_type: Option<Scalar>,
    /// Whether a text was given as bytes.
    pub(super) has_bytes: bool,
}

/// The arguments of a table's entries.
pub enum Points {
    /// The indices of each axis. The entries are in row-major order.
    Grid(Vec<RangeInclusive<i128>>),
    /// The range of integer keys that each entry has. The ranges may come in any order.
    Keys(Vec<RangeInclusive<i128>>),
    /// The key of each entry.
    Texts(Vec<Text>),
    /// The domain of a formula, which needs a tolerance. There are no entries, so the one column
    /// has at most a default.
    #[cfg(feature = "approximate")]
    Formula(Formula),
    /// The same for two arguments.
    #[cfg(feature = "approximate")]
    Surface(Surface),
}

/// One number of a value, for every entry.
#[derive(Default)]
pub struct Column {
    /// The name of the struct's field. Only the columns of a record have names.
    pub name: Option<String>,
    /// The result's type. Without one, it is the narrowest integer that holds the numbers.
    pub scalar: Option<Scalar>,
    /// One for each entry, and then any default.
    pub numbers: ColumnNumbers,
    /// The indices, in rising order, of the entries for which the lookup may return anything.
    pub dont_care: Vec<usize>,
}

/// A column's numbers.
pub enum ColumnNumbers {
    /// Integers. The column's [`Scalar`] says what each stands for: itself, a float's bits, or the
    /// index of a label or a text.
    Whole(Vec<i128>),
    /// A curve's values, at least one of which has a fraction. They are kept unrounded, since the
    /// error is measured from them.
    Real(Vec<f64>),
}

#[cfg(feature = "approximate")]
impl Points {
    /// Whether they are the domain of a function, whose values are not listed.
    pub fn are_of_function(&self) -> bool {
        matches!(self, Self::Formula(_) | Self::Surface(_))
    }
}

impl Default for ColumnNumbers {
    fn default() -> Self {
        Self::Whole(Vec::new())
    }
}

impl Builder {
    /// A builder with no option set. There must be from one to [`MAX_FIELDS`] columns.
    pub fn new(points: Points, columns: Vec<Column>) -> Self {
        let pattern: Pattern = match columns.len() {
            1 => Pattern::One,
            count => Pattern::Tuple(vec![Pattern::One; count]),
        };
        Self {
            points,
            columns,
            labels: Vec::new(),
            label_numbers: Vec::new(),
            texts: TextList::default(),
            has_default: false,
            outside: None,
            ignores_case: false,
            is_compressed: false,
            #[cfg(feature = "approximate")]
            tolerance: None,
            has_float_curve: false,
            exact_at: Vec::new(),
            is_computed: false,
            arrays: Vec::new(),
            font: None,
            pattern,
            key_type: None,
            has_bytes: false,
        }
    }

    /// The builder for a font. `code_points` has the key of each of its glyphs.
    pub fn of_font(code_points: &[u32], font: Font) -> Self {
        let keys = code_points.iter().map(|&point| point.into()..=point.into()).collect();
        let numbers = ColumnNumbers::Whole((0..font.glyphs.len() as i128).collect());
        let places = Column { scalar: Some(Scalar::Glyph), numbers, ..Column::default() };
        Self { font: Some(Arc::new(font)), ..Self::new(Points::Keys(keys), vec![places]) }
    }

    /// Checks the entries and the options, and makes the table.
    pub fn build(&self, name: &str) -> Result<Table, Error> {
        let mut table: Table = self.plain_table(name)?;
        // The default of a list of floats has the list's own precision. So it is set before the
        // error is allowed, and is then rounded to `f32` along with the values.
        #[cfg(feature = "approximate")]
        let is_error_after_default: bool = self.has_float_curve && !self.points.are_of_function();
        #[cfg(feature = "approximate")]
        if !is_error_after_default {
            table = self.with_tolerance(table)?;
        }
        if self.columns.iter().any(|column| column.scalar == Some(Scalar::Label)) {
            table = table.with_labels(&self.labels)?;
        }
        if self.columns[0].name.is_some() {
            table = table.with_fields(self.columns.iter().filter_map(|one| one.name.as_deref()))?;
        }
        if self.has_default {
            table = table.with_default(self.columns.iter().map(Column::last_rounded))?;
        }
        if !self.label_numbers.is_empty() {
            table = table.with_label_numbers(&self.label_numbers);
        }
        #[cfg(feature = "approximate")]
        if is_error_after_default {
            table = self.with_tolerance(table)?;
        }
        if self.is_compressed {
            table = table.compressed()?;
        }
        self.outside.into_iter().try_fold(table, Table::outside)
    }

    /// The table of the axes and the fields alone, before any option is applied.
    fn plain_table(&self, name: &str) -> Result<Table, Error> {
        let entries: usize = self.columns[0].count() - usize::from(self.has_default);
        let mut intervals: Vec<Interval> =
            self.columns.iter().map(|one| one.interval(entries)).collect();
        unify_array_intervals(&self.pattern, &mut intervals);
        let fields = self.columns.iter().zip(intervals).map(|(one, all)| one.field(entries, all));
        let mut fields: Vec<Field> = fields.collect::<Result<_, _>>()?;
        fields.iter_mut().for_each(|field| field.is_computed = self.is_computed);
        let axes: Axes = match &self.points {
            Points::Grid(ranges) => Axes::grid(ranges)?,
            #[cfg(feature = "approximate")]
            Points::Formula(formula) => return Table::of_formula(name, formula),
            #[cfg(feature = "approximate")]
            Points::Surface(surface) => return Table::of_surface(name, surface),
            Points::Keys(keys) => {
                let (runs, kept) = disjoint_runs(keys, &fields)?;
                fields.iter_mut().for_each(|field| field.keep_only(&kept));
                Axes::keys(runs, self.key_type.map(Scalar::int_type))?
            }
            Points::Texts(keys) => distinct_text_keys(
                keys,
                &Vec::from_iter(0..keys.len()),
                self.ignores_case,
                &mut fields,
            )?,
        };
        let (record, arrays) = (self.record(), self.arrays.clone());
        let table = Table { name: name.parse()?, axes, fields, record, extras: Vec::new(), arrays };
        table.validate(Demand::Texts).map(|()| table)
    }

    /// The shape of a value, with the texts that the columns index.
    fn record(&self) -> Record {
        let mut texts: Vec<Text> = self.texts.all.clone();
        if texts.is_empty() && self.columns.iter().any(|one| one.scalar == Some(Scalar::Text)) {
            // Every entry is a don't-care, but the lookup still needs some text to return.
            texts.push(Text::new());
        }
        let has_bytes: bool =
            self.has_bytes || texts.iter().any(|text| std::str::from_utf8(text).is_err());
        Record {
            pattern: self.pattern.clone(),
            texts: Arc::new(texts),
            has_bytes,
            font: self.font.clone(),
            ..Record::default()
        }
    }
}

impl Column {
    /// How many numbers the column has, any default included.
    pub fn count(&self) -> usize {
        match &self.numbers {
            ColumnNumbers::Whole(all) => all.len(),
            ColumnNumbers::Real(all) => all.len(),
        }
    }

    /// Whether the column's results are plain integers, rather than floats, truths, characters,
    /// labels or texts.
    pub fn has_integers(&self) -> bool {
        self.scalar.is_none_or(Scalar::is_integer)
    }

    /// The value at an index, as the nearest `f64`.
    pub fn real(&self, place: usize) -> f64 {
        match &self.numbers {
            ColumnNumbers::Whole(all) => {
                self.scalar.map_or(all[place] as f64, |scalar| scalar.real(all[place]))
            }
            ColumnNumbers::Real(all) => all[place],
        }
    }

    /// Adds a whole number.
    pub fn push(&mut self, number: i128) {
        match &mut self.numbers {
            ColumnNumbers::Whole(all) => all.push(number),
            ColumnNumbers::Real(all) => all.push(number as f64),
        }
    }

    /// Adds an entry whose number does not matter.
    pub fn push_dont_care(&mut self) {
        self.dont_care.push(self.count());
        self.push(0);
    }

    /// The column's last number, rounded half to even. This is the default, if the builder has one.
    pub fn last_rounded(&self) -> i128 {
        match &self.numbers {
            ColumnNumbers::Whole(all) => all.last().copied().unwrap_or(0),
            ColumnNumbers::Real(all) => all.last().map_or(0, |last| last.round_ties_even() as i128),
        }
    }

    /// For each of the first `entries` entries, whether its number matters.
    fn matters(&self, entries: usize) -> Vec<bool> {
        let mut matters: Vec<bool> = vec![true; entries];
        self.dont_care.iter().filter(|&&at| at < entries).for_each(|&at| matters[at] = false);
        matters
    }

    /// The interval of the whole numbers that matter.
    fn interval(&self, entries: usize) -> Interval {
        let ColumnNumbers::Whole(all) = &self.numbers else { return Interval::NONE };
        let mattering = all.iter().zip(self.matters(entries)).filter(|&(_, matters)| matters);
        mattering.map(|(&number, _)| Interval::only(number)).fold(Interval::NONE, Interval::union)
    }

    /// The first `entries` numbers as a field, whose type must hold `interval`.
    fn field(&self, entries: usize, interval: Interval) -> Result<Field, Error> {
        let interval = if interval == Interval::NONE { Interval::only(0) } else { interval };
        let (scalar, values): (Scalar, Vec<i64>) = match &self.numbers {
            ColumnNumbers::Whole(all) => (
                self.scalar.map_or_else(|| narrowest(interval), Ok)?,
                all[..entries].iter().map(|&number| number as i64).collect(),
            ),
            ColumnNumbers::Real(all) => (
                Scalar::Float(64),
                all[..entries].iter().map(|real| real.to_bits() as i64).collect(),
            ),
        };
        Error::check_fits(scalar.int_type().interval(), interval)?;
        let field = Field::new(scalar, values, self.matters(entries));
        Ok(Field { is_type_inferred: self.scalar.is_none(), ..field })
    }
}

/// Widens the columns' intervals, so that all items of an array are inferred to have one type.
///
/// In `[(A, B); 2]`, columns 0 and 2 both get the union of their intervals, and so do columns 1 and
/// 3.
fn unify_array_intervals(pattern: &Pattern, intervals: &mut [Interval]) {
    let mut start: usize = 0;
    for part in pattern.parts() {
        unify_array_intervals(part, &mut intervals[start..start + part.outputs()]);
        start += part.outputs();
    }
    if let Pattern::Array(item, _) = pattern {
        for (first, at) in (0..item.outputs()).cycle().zip(0..intervals.len()) {
            let alike = intervals[first..].iter().step_by(item.outputs());
            intervals[at] = alike.copied().fold(Interval::NONE, Interval::union);
        }
    }
}

/// Sorts the entries' ranges of keys, and trims them so that none overlap. Returns those runs, and
/// the entry that each comes from.
///
/// Entries may overlap only if they have the same value. Then `1..=5`, `3..=8` and `4..=4` become
/// the runs `1..=5` and `6..=8`, and the third entry is dropped.
fn disjoint_runs(
    given: &[RangeInclusive<i128>],
    fields: &[Field],
) -> Result<(KeyRuns, Vec<usize>), Error> {
    let mut order: Vec<usize> = (0..given.len()).filter(|&at| !given[at].is_empty()).collect();
    let count: usize = if given.len() > MAX_ENTRIES { given.len() } else { order.len() };
    Error::check_range("the number of entries", count as u128, 1, MAX_ENTRIES as u128)?;
    order.sort_by_key(|&at| *given[at].start());
    let keys_of = |entry: usize| Interval::new(*given[entry].start(), *given[entry].end());
    narrowest(order.iter().map(|&entry| keys_of(entry)).fold(Interval::NONE, Interval::union))?;

    let (mut runs, mut kept) = (Vec::<Interval>::new(), Vec::<usize>::new());
    for entry in order {
        let mut keys: Interval = keys_of(entry);
        // It is enough to compare with the last run. That one reaches furthest, and has been found
        // to agree with every earlier entry that reaches this one.
        let overlapped = runs.last().zip(kept.last()).filter(|(last, _)| last.most >= keys.least);
        if let Some((last, &earlier)) = overlapped {
            if !fields.iter().all(|field| field.agrees(entry, earlier)) {
                let entries = [earlier.min(entry), earlier.max(entry)];
                return Err(Error::Repeated { key: keys.least, entries });
            }
            keys.least = last.most + 1;
        }
        if keys.least <= keys.most {
            runs.push(keys);
            kept.push(entry);
        }
    }
    Ok((KeyRuns(runs), kept))
}
