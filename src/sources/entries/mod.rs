//! Turns a source's elements into a table's entries. Lists, keys and points are each read here
//! once, whatever the source is.
//!
//! The same two rows make three different tables:
//!
//! ```text
//! 1,10    as a list   0 → 1, 1 → 10, 2 → 3, 3 → 20
//! 3,20    --keys      1 → 10, 3 → 20
//!         --points    1 → 10, 2 → 15, 3 → 20
//! ```
//!
//! A source gives its cells through the trait in `elements`, and `columns` views those as rows and
//! columns. A list is then read in this file, keys in `keyed` and `key_range`, and points in
//! `points` and `polyline`. A map of two axes is read in `grid` and `bordered`. `family` makes one
//! list of several arrays.
//!
//! A *field* is one of the results of an entry, so a record has several. `fields` converts each
//! cell to its field's value, with help from `rules` for cells that do not matter, `decimals` for
//! decimal marks, `labels` for enums, and `accumulator` for rounding and ranges.

mod accumulator;
mod bordered;
mod columns;
mod decimals;
mod elements;
mod family;
mod fields;
mod grid;
pub(crate) mod key_range;
mod keyed;
mod labels;
mod points;
mod polyline;
mod rules;

use dabiao_codegen::builder::{EXACT_UP_TO, Points, Scalar};

use super::literals::SourceNumber;
use super::loaded::axes;
use super::spec::ResultType;
use super::{Error, Loaded, NoteHandler, Spec, bail};
use crate::options::message;
use crate::text::Quoted;
use crate::text::vocabulary::truth;
use accumulator::Accumulator;
use columns::ColumnView;
pub(super) use elements::Site;
pub(crate) use elements::{ElementMember, Elements, SourceCell};
pub(super) use family::load_arrays;
pub(super) use fields::{FieldReaders, default_cells};
pub(super) use rules::CellRules;

/// Makes a list, a map or a curve of the elements, as the spec asks.
pub(super) fn load(
    elements: &dyn Elements,
    spec: &Spec,
    on_note: NoteHandler<'_>,
) -> Result<Loaded, Error> {
    if spec.grid {
        return grid::load(elements, spec, on_note);
    }
    let view = ColumnView::of(elements, spec)?;
    let mut loaded: Loaded = match () {
        () if spec.points => return points::load(view, spec, on_note),
        () if spec.keys => keyed::load(view, spec, on_note)?,
        () => {
            let rows: Vec<usize> = view.positions_in(0).collect();
            let fields: FieldReaders<'_> =
                read_fields(view, &rows, &view.value_columns(spec, &[])?, spec, on_note)?;
            let has_own_shape: bool = elements.column_of(0).is_none();
            Loaded { has_own_shape, ..fields.finish(Points::Grid(axes(view.shape)))? }
        }
    };
    loaded.builder.label_numbers = labels::own_numbers(&loaded.builder.labels, elements)?;
    Ok(loaded)
}

/// Whether an option picks cells out of rows, so that an array's last dimension is its columns.
pub(super) fn takes_rows_apart(spec: &Spec) -> bool {
    spec.keys || spec.points || !spec.column.is_empty()
}

/// Reads one field from each of `columns`, after settling its type. `rows` has the position of each
/// row's first cell.
fn read_fields<'a>(
    view: ColumnView<'_>,
    rows: &[usize],
    columns: &[usize],
    spec: &'a Spec,
    on_note: NoteHandler<'_>,
) -> Result<FieldReaders<'a>, Error> {
    let declared: Vec<Option<Scalar>> =
        columns.iter().map(|&column| view.declared_type(column)).collect::<Result<_, _>>()?;
    let kinds: Vec<Option<Scalar>> = word_types(view, columns, spec, on_note)?;
    let mut fields = FieldReaders::new(spec, &kinds)?;
    let is_truth = |cell: SourceCell<'_>| {
        matches!(cell, SourceCell::Number(SourceNumber::Truth(_)) | SourceCell::Word(_))
    };
    let is_number = |cell: SourceCell<'_>| matches!(cell, SourceCell::Number(_));
    let is_whole = |cell: SourceCell<'_>| matches!(cell, SourceCell::Number(number) if number.whole().is_some());
    for (field, &column) in columns.iter().enumerate() {
        let are_all = |test: &dyn Fn(SourceCell<'_>) -> bool| {
            view.cells_in(column).filter(|cell| !fields.rules.is_dont_care(cell)).all(test)
        };
        match declared[field] {
            Some(Scalar::Float(_)) | None
                if spec.keeps_text
                    && kinds[field].is_none()
                    && are_all(&is_number)
                    && !are_all(&is_truth) =>
            {
                let numbers = view.cells_in(column).filter_map(|cell| match cell {
                    SourceCell::Number(number) => Some(number),
                    _ => None,
                });
                fields.readers[field].values = printed_numbers(declared[field], numbers);
            }
            // `--type auto` makes integers of floats that are all whole.
            Some(Scalar::Float(_))
                if spec.type_of(field) == Some(ResultType(None)) && are_all(&is_whole) => {}
            Some(scalar) => fields.declare(field, scalar),
            None if view.elements.column_of(0).is_none() && are_all(&is_truth) => {
                fields.readers[field].expect_truths()
            }
            None => {}
        }
        fields.readers[field].values.column.name =
            (columns.len() > 1).then(|| view.field_name(column));
    }
    for row in rows {
        for (field, at) in columns.iter().map(|column| row + column).enumerate() {
            let pushed =
                fields.push(field, &view.elements.cell(at), Site::Among(view.elements, at));
            pushed.map_err(|reason| view.elements.refuse(at, reason))?;
        }
    }
    fields.decimals.settle(view.elements.expects_decimal_commas(), on_note)?;
    Ok(fields)
}

/// Where a join keeps a column of numbers, which it only has to print. Declared floats keep their
/// type. Other numbers are integers if one type holds them all, or else doubles. Where those would
/// lose an integer's last digits, each number is spelled out at once.
fn printed_numbers(
    float: Option<Scalar>,
    numbers: impl Iterator<Item = SourceNumber>,
) -> Accumulator {
    if float.is_some() {
        return Accumulator::new(float, true);
    }
    let mut integers = Accumulator::new(None, true);
    let (mut are_integers, mut has_long_integer) = (true, false);
    for number in numbers {
        are_integers =
            are_integers && number.whole().is_some_and(|whole| integers.push_whole(whole).is_ok());
        has_long_integer |= matches!(number, SourceNumber::Whole(whole) if whole.unsigned_abs() > EXACT_UP_TO as u128);
    }
    match (are_integers, has_long_integer) {
        (true, _) => Accumulator::new(None, true),
        (false, false) => Accumulator::of_doubles(),
        (false, true) => Accumulator::new(Some(Scalar::Text), true),
    }
}

/// For each field, the type that its words give it: labels, text or none. In a record, only the
/// columns that hold some word have labels.
fn word_types(
    view: ColumnView<'_>,
    columns: &[usize],
    spec: &Spec,
    on_note: NoteHandler<'_>,
) -> Result<Vec<Option<Scalar>>, Error> {
    let mut kinds: Vec<Option<Scalar>> = vec![None; columns.len()];
    if !spec.labels && !spec.keeps_text {
        return Ok(kinds);
    }
    let rules = CellRules::of(spec);
    for (field, &column) in columns
        .iter()
        .enumerate()
        .filter(|&(field, _)| spec.type_of(field) != Some(ResultType(Some(Scalar::Text))))
    {
        let significant = || {
            view.positions_in(column)
                .map(|at| (at, view.elements.cell(at)))
                .filter(|(_, cell)| !rules.is_dont_care(cell) && !cell.is_empty())
        };
        let word = significant().find(|(_, cell)| rules.is_word(cell));
        let number = significant().find(|(_, cell)| {
            !rules.is_word(cell)
                && (matches!(cell, SourceCell::Number(_)) || truth(&cell.text()).is_none())
        });
        kinds[field] =
            match (word, number) {
                (Some((_, SourceCell::Word(_))), _) if !spec.labels => Some(Scalar::Text),
                _ if !spec.labels => None,
                // Next to a name, a number is more likely its value than a label of its own.
                (Some(_), Some((at, SourceCell::Number(number)))) => {
                    return Err(view
                        .elements
                        .refuse(at, message!("the value {number} is a number among labels")));
                }
                (Some((at, word)), Some(_)) if columns.len() > 1 => {
                    let word = Quoted(&word.text()).to_string();
                    on_note(view.elements.place(at).say(message!(
                        "{word} is no number, so its column's numbers are labels too"
                    )));
                    Some(Scalar::Label)
                }
                (word, _) => (word.is_some() || columns.len() == 1).then_some(Scalar::Label),
            };
    }
    if spec.labels && !kinds.contains(&Some(Scalar::Label)) {
        bail!("{} is given, but every column holds only numbers or truths", Spec::LABELS);
    }
    Ok(kinds)
}
