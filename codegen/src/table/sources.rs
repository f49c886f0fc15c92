//! Tables from Rust's own closures, slices and maps.
//!
//! Each constructor flattens its values, one at a time, into the columns of a [`Builder`]. A value
//! that is `None` has no entry, so a grid that has one becomes a map of the other indices.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::builder::{Builder, Column, MAX_FIELDS, Points, TextBudget};
use super::keys::sealed::MapKey;
use super::value::sealed::ValuePart;
use super::{Axes, Domain, Keys, MAX_ENTRIES, Storable, Table};
use crate::program::{Interval, Pattern, Scalar, Text, each_point};
use crate::{Error, Name, names};

/// Collects a table's values, one after another, into a builder's columns.
struct ValueCollector {
    builder: Builder,
    /// How many values have been pushed, those that were `None` included.
    count: usize,
    /// The indices, in rising order, of the values that were `None`. The builder has no entry for
    /// those.
    absent: Vec<usize>,
}

impl Table {
    /// Calls `function` once at each point of `domain`.
    ///
    /// # Errors
    /// If the name is no identifier, the domain is empty or has more than [`MAX_ENTRIES`] points,
    /// no 64-bit type holds the values, or a text is too long.
    pub fn from_fn<D: Domain, V: Storable>(
        name: &str,
        domain: D,
        mut function: impl FnMut(D::Point) -> V,
    ) -> Result<Self, Error> {
        // A bad name or domain is refused before the function is run, which may take long.
        name.parse::<Name>()?;
        let axes: Axes = Axes::grid(&domain.ranges())?;
        let mut collector = ValueCollector::new::<V>()?;
        let ranges: Vec<Vec<Interval>> =
            axes.parameters.iter().map(|one| vec![one.domain]).collect();
        each_point(&ranges, |indices| collector.push(&function(D::point(indices))))?;
        collector.builder.is_computed = true;
        collector.into_grid_table(name, domain.ranges())?.with_float_argument(domain.floats())
    }

    /// Takes the values in row-major order: the last index varies fastest.
    ///
    /// ```
    /// use dabiao_codegen::Table;
    ///
    /// let table = Table::from_slice("corner", (0..2, 0..2), &[true, false, false, true])?;
    /// let header = table.pack()?.to_c();
    /// assert!(header.contains("bool corner_get(uint32_t i, uint32_t j, corner_value *out)"));
    /// # Ok::<(), dabiao_codegen::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Table::from_fn`], or if the slice's length is not the domain's size.
    pub fn from_slice<V: Storable>(
        name: &str,
        domain: impl Domain,
        values: &[V],
    ) -> Result<Self, Error> {
        name.parse::<Name>()?;
        let axes: Axes = Axes::grid(&domain.ranges())?;
        let expected: usize = axes.lengths().iter().product();
        if values.len() != expected {
            return Err(Error::Length { expected, found: values.len() });
        }
        let mut collector = ValueCollector::new::<V>()?;
        values.iter().try_for_each(|value| collector.push(value))?;
        collector.into_grid_table(name, domain.ranges())?.with_float_argument(domain.floats())
    }

    /// Takes keys or ranges with their values, in any order. For any other key the lookup finds
    /// nothing, or what [`Table::otherwise`] says. No range is ever expanded past [`MAX_ENTRIES`].
    ///
    /// ```
    /// use dabiao_codegen::Table;
    ///
    /// let widths = Table::from_map("width", [('a'..='z', 1_u8), ('一'..='龥', 2)])?.pack()?;
    /// assert_eq!((widths.get(&['表' as i128]), widths.get(&[0])), (Some(vec![2]), None));
    ///
    /// let kinds = Table::from_map("kind", [("png", "image/png"), ("css", "text/css")])?.pack()?;
    /// assert!(kinds.to_rust().contains("fn kind_get(key: &str)"));
    /// # Ok::<(), dabiao_codegen::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the name is no identifier, there are no keys or more than [`MAX_ENTRIES`] entries, a key
    /// has two different values, or no 64-bit type holds the keys or the values. A text may have
    /// 4,095 bytes. All keys may have 2^24, and so may all different values.
    pub fn from_map<K: Keys, V: Storable>(
        name: &str,
        entries: impl IntoIterator<Item = (K, V)>,
    ) -> Result<Self, Error> {
        name.parse::<Name>()?;
        let mut collector = ValueCollector::new::<V>()?;
        let (mut ranges, mut texts) = (Vec::<RangeInclusive<i128>>::new(), Vec::<Text>::new());
        let mut budget = TextBudget::default();
        for (key, value) in entries.into_iter().take(MAX_ENTRIES + 1) {
            match key.key() {
                MapKey::Numbers([first, last]) => ranges.push(first..=last),
                MapKey::Text(text) => budget.spend(text).map(|()| texts.push(text.to_vec()))?,
            }
            collector.push(&value)?;
        }
        let count = collector.count as u128;
        Error::check_range("the number of entries", count, 1, MAX_ENTRIES as u128)?;
        let points: Points = match texts.is_empty() {
            true => Points::Keys(collector.present(ranges)),
            false => Points::Texts(collector.present(texts)),
        };
        let places: Vec<usize> = collector.present(0..collector.count);
        let built = Builder { points, key_type: K::FIXED_TYPE, ..collector.builder }.build(name);
        with_given_numbering(built, &places)
    }

    /// Makes the lookup take an `f32`, if the domain is a range of floats. The table's indices must
    /// be the ranks of those.
    fn with_float_argument(self, floats: Option<RangeInclusive<f32>>) -> Result<Self, Error> {
        let Some(floats) = floats else { return Ok(self) };
        Ok(Self { axes: Axes::floats(&floats)?, ..self })
    }
}

/// Renumbers the entries that a table or its error cites, so that they count as the caller does.
/// The builder never saw the values that were `None`. `places` has the caller's index for each of
/// its entries.
fn with_given_numbering(mut built: Result<Table, Error>, places: &[usize]) -> Result<Table, Error> {
    let renumber = |entries: &mut [usize]| entries.iter_mut().for_each(|one| *one = places[*one]);
    match &mut built {
        Ok(table) => renumber(Arc::make_mut(&mut table.axes.given_places).as_mut_slice()),
        Err(Error::Repeated { entries, .. } | Error::RepeatedText { entries, .. }) => {
            renumber(entries)
        }
        Err(_) => {}
    }
    built
}

impl ValueCollector {
    /// A collector with an empty column for each part of a `V`.
    fn new<V: Storable>() -> Result<Self, Error> {
        let (pattern, mut scalars): (Pattern, Vec<Option<Scalar>>) = (V::pattern(), Vec::new());
        let count = pattern.outputs() as u128;
        Error::check_range("the number of fields", count, 1, MAX_FIELDS as u128)?;
        if has_empty_part(&pattern) {
            return Err(Error::Unsupported("an array in a value cannot be empty"));
        }
        V::list_scalars(&mut scalars);
        let columns = scalars.into_iter().map(|scalar| Column { scalar, ..Column::default() });
        let builder =
            Builder { pattern, ..Builder::new(Points::Keys(Vec::new()), columns.collect()) };
        Ok(Self { builder, count: 0, absent: Vec::new() })
    }

    /// Adds each part of a value to its column.
    fn push(&mut self, value: &impl Storable) -> Result<(), Error> {
        let (mut column, mut absent_parts, mut outcome) = (0, 0, Ok(()));
        value.for_each_part(&mut |part| {
            absent_parts += usize::from(matches!(part, ValuePart::Absent));
            if let Err(error) = self.builder.push(column, part) {
                outcome = Err(error);
            }
            column += 1;
        });
        if absent_parts > 0 && absent_parts < column {
            return Err(Error::Unsupported(
                "only a whole value can be `None`, and not a part of one",
            ));
        }
        if absent_parts > 0 {
            self.absent.push(self.count);
        }
        self.count += 1;
        outcome
    }

    /// Given one item for each value that was pushed, keeps the items whose value was not `None`.
    fn present<T>(&self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let is_present = |(place, _): &(usize, T)| self.absent.binary_search(place).is_err();
        items.into_iter().enumerate().filter(is_present).map(|(_, item)| item).collect()
    }

    /// The table of the values at these indices. If some were `None`, it is a map of the other
    /// indices.
    fn into_grid_table(
        self,
        name: &str,
        ranges: Vec<RangeInclusive<i128>>,
    ) -> Result<Table, Error> {
        let points: Points = match &ranges[..] {
            _ if self.absent.is_empty() => Points::Grid(ranges),
            [indices] => Points::Keys(self.present(indices.clone().map(|index| index..=index))),
            _ => {
                return Err(Error::Unsupported(
                    "a value can be `None` only with one index: join the indices into one, or use \
                     `Cell::DontCare`",
                ));
            }
        };
        Builder { points, ..self.builder }.build(name)
    }
}

impl Builder {
    /// Adds one part of a value to a column. A text or an expression is added as its index in the
    /// list of texts.
    fn push(&mut self, column: usize, part: ValuePart<'_>) -> Result<(), Error> {
        self.has_bytes |= matches!(part, ValuePart::Bytes(_));
        let column: &mut Column = &mut self.columns[column];
        match part {
            ValuePart::Number(number) => column.push(number),
            ValuePart::Text(text) => column.push(self.texts.place_of(text.as_bytes())? as i128),
            ValuePart::Bytes(bytes) => column.push(self.texts.place_of(bytes)? as i128),
            ValuePart::Expression(tokens) => {
                let code: String = tokens.to_string();
                names::rust_code(&code, names::Syntax::Expression)?;
                column.push(self.texts.place_of(code.as_bytes())? as i128);
            }
            ValuePart::DontCare => column.push_dont_care(),
            ValuePart::Absent => {}
        }
        Ok(())
    }
}

/// Whether the pattern has an array of no items anywhere in it.
fn has_empty_part(pattern: &Pattern) -> bool {
    pattern.outputs() == 0 || pattern.parts().into_iter().any(has_empty_part)
}
