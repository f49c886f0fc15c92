//! A source's elements as a table's entries. Lists, keys and points are each read here once, whatever
//! the source is.

mod accumulator;
mod columns;
mod decimals;
mod elements;
mod fields;
pub(crate) mod key_range;
mod labels;
mod overlapping;
mod points;
mod polyline;
mod rules;

use std::ops::RangeInclusive;

use dabiao_codegen::builder::{Points, Scalar, Text, TextBudget};

use super::literals::Number;
use super::loaded::axes;
use super::spec::ResultType;
use super::{Error, Loaded, OnNote, Place, Spec, bail};
use crate::batch::index::overlaps::Overlaps;
use crate::options::{Message, message};
use crate::text::Quoted;
use crate::text::key::Radix;
use crate::text::vocabulary::truth;
use columns::Columns;
pub(super) use elements::Site;
pub(crate) use elements::{Cell, Elements, Member};
pub(super) use fields::{Fields, default_cells};
use key_range::Spelling;
pub(super) use rules::Rules;

pub(super) fn load(
    elements: &dyn Elements,
    spec: &Spec,
    on_note: OnNote<'_>,
) -> Result<Loaded, Error> {
    let all = Columns::of(elements, spec)?;
    let mut loaded: Loaded = match () {
        () if spec.points => return points::load(all, spec, on_note),
        () if spec.keys => as_keys(all, spec, on_note)?,
        () => {
            let rows: Vec<usize> = all.down(0).collect();
            let fields: Fields<'_> = fields(all, &rows, &all.of_values(spec, &[])?, spec, on_note)?;
            let has_own_shape: bool = elements.column_of(0).is_none();
            Loaded { has_own_shape, ..fields.finish(Points::Grid(axes(all.shape)))? }
        }
    };
    loaded.builder.label_numbers = labels::own_numbers(&loaded.builder.labels, elements)?;
    Ok(loaded)
}

/// Whether an option picks cells out of rows.
pub(super) fn takes_rows_apart(spec: &Spec) -> bool {
    spec.keys || spec.points || !spec.column.is_empty()
}

fn as_keys(all: Columns<'_>, spec: &Spec, on_note: OnNote<'_>) -> Result<Loaded, Error> {
    let (elements, [first, last]) = (all.elements, all.of_keys(spec)?);
    all.declared(first).and(all.declared(last))?;
    let columns: Vec<usize> = all.of_values(spec, &[first, last])?;
    let are_texts: Vec<bool> = (0..all.width)
        .map(|column| all.declared(column).is_ok_and(|scalar| scalar == Some(Scalar::Text)))
        .collect();
    let is_absent = |at: usize, column: usize| match elements.cell(at) {
        Cell::Missing => true,
        cell => cell.is_empty() && !are_texts[column],
    };
    // A code page lists its unassigned codes with empty values.
    let has_values = |row: &usize| {
        spec.takes_empty()
            || columns.is_empty()
            || !columns.iter().all(|column| is_absent(row + column, *column))
    };
    let (mut rows, unassigned): (Vec<usize>, Vec<usize>) = all.down(0).partition(has_values);
    if let Some(&row) = unassigned.first() {
        if rows.is_empty() {
            return Err(elements.refuse(
                row,
                message!("the values are empty in every row; choose others with {}", Spec::COLUMN),
            ));
        }
        on_note(
            elements
                .place(row)
                .say("this key has no value, so it and any others like it are left out"),
        );
    }
    let mut key_sites: Vec<(Place, Spelling)> =
        rows.iter().map(|row| (elements.place(row + first), Spelling::DECIMAL)).collect();
    let mut points: Points = if spec.has_text_keys() {
        let mut budget = TextBudget::default();
        let key = |row: &usize| {
            text_key(elements.cell(row + first), &mut budget)
                .map_err(|why| elements.refuse(row + first, why))
        };
        Points::Texts(rows.iter().map(key).collect::<Result<_, _>>()?)
    } else {
        let radix: Radix = spec.radix.unwrap_or(Radix::DECIMAL);
        let keys = |row: &usize| {
            let (start, end) =
                (elements.cell(row + first), (last != first).then(|| elements.cell(row + last)));
            number_keys(&start, end.as_ref(), radix)
                .map_err(|why| elements.refuse(row + first, why))
        };
        unassigned.iter().try_for_each(|row| keys(row).map(drop))?;
        let ranges = rows.iter().zip(&mut key_sites).map(|(row, (_, own))| {
            keys(row).map(|(range, spelling)| {
                *own = spelling;
                range
            })
        });
        Points::Keys(ranges.collect::<Result<_, _>>()?)
    };
    let has_block = |row: &usize| matches!(elements.cell(row + first), cell @ (Cell::Text(_) | Cell::Word(_)) if key_range::is_block(&cell.text()));
    let overlaps = Overlaps {
        nests: !spec.has_text_keys() && rows.iter().any(has_block),
        duplicates: spec.duplicates,
    };
    let agree = |one: usize, other: usize| {
        columns.iter().all(|column| {
            elements.cell(rows[one] + column).text() == elements.cell(rows[other] + column).text()
        })
    };
    if let Some(winners) = overlapping::settle(&mut points, overlaps, spec.ignore_case, agree) {
        key_sites = winners.iter().map(|&entry| key_sites[entry]).collect();
        rows = winners.iter().map(|&entry| rows[entry]).collect();
    }
    let fields: Fields<'_> = match &columns[..] {
        [] => Fields::of_set(spec, rows.len())?,
        columns => fields(all, &rows, columns, spec, on_note)?,
    };
    let key_heading: Option<String> =
        all.heading(first).filter(|_| first == last).map(str::to_owned);
    Ok(Loaded { key_sites, key_heading, ..fields.finish(points)? })
}

fn text_key(cell: Cell<'_>, budget: &mut TextBudget) -> Result<Text, Message> {
    if let Cell::Number(number) = cell {
        bail!("the key {number} is a number, where {} needs a string", Spec::KEY_TYPE.of("text"));
    }
    if let Cell::Missing = cell {
        bail!("the key is missing");
    }
    let text: Text = cell.text().into_owned();
    budget.spend(&text).map_err(|error| error.to_string())?;
    Ok(text)
}

fn number_keys(
    start: &Cell<'_>,
    end: Option<&Cell<'_>>,
    radix: Radix,
) -> Result<(RangeInclusive<i128>, Spelling), Message> {
    let written = |cell: &Cell<'_>| match cell {
        Cell::Number(number) => number
            .whole()
            .map(|whole| whole.to_string().into_bytes())
            .ok_or("a key has to be a whole number"),
        _ => Ok(cell.text().trim_ascii().to_vec()),
    };
    let (start, end) = (written(start)?, end.map(written).transpose()?);
    let range = key_range::parse(&start, end.as_deref(), radix).map_err(|fault| fault.message)?;
    Ok((range, Spelling::of(&start, radix)))
}

/// The values in these columns of the rows that start at these positions.
fn fields<'a>(
    all: Columns<'_>,
    rows: &[usize],
    columns: &[usize],
    spec: &'a Spec,
    on_note: OnNote<'_>,
) -> Result<Fields<'a>, Error> {
    let declared: Vec<Option<Scalar>> =
        columns.iter().map(|&column| all.declared(column)).collect::<Result<_, _>>()?;
    let mut fields = Fields::new(spec, &kinds_of_words(all, columns, spec, on_note)?)?;
    let is_truth = |cell: Cell<'_>| matches!(cell, Cell::Number(Number::Truth(_)) | Cell::Word(_));
    let is_whole =
        |cell: Cell<'_>| matches!(cell, Cell::Number(number) if number.whole().is_some());
    for (field, &column) in columns.iter().enumerate() {
        let are_all = |test: &dyn Fn(Cell<'_>) -> bool| {
            all.cells_in(column).filter(|cell| !fields.rules.is_free(cell)).all(test)
        };
        match declared[field] {
            Some(Scalar::Float(_))
                if spec.type_of(field) == Some(ResultType(None)) && are_all(&is_whole) => {}
            Some(scalar) => fields.declare(field, scalar),
            None if all.elements.column_of(0).is_none() && are_all(&is_truth) => {
                fields.readers[field].expect_truths()
            }
            None => {}
        }
        fields.readers[field].values.column.name =
            (columns.len() > 1).then(|| all.field_name(column));
    }
    for row in rows {
        for (field, at) in columns.iter().map(|column| row + column).enumerate() {
            let pushed = fields.push(field, &all.elements.cell(at), Site::Among(all.elements, at));
            pushed.map_err(|reason| all.elements.refuse(at, reason))?;
        }
    }
    fields.decimals.settle(all.elements.expects_decimal_commas(), on_note)?;
    Ok(fields)
}

/// For each field, whether its words make it one of labels or of texts. In a record, only the columns
/// that hold some word have labels.
fn kinds_of_words(
    all: Columns<'_>,
    columns: &[usize],
    spec: &Spec,
    on_note: OnNote<'_>,
) -> Result<Vec<Option<Scalar>>, Error> {
    let mut kinds: Vec<Option<Scalar>> = vec![None; columns.len()];
    if !spec.labels && !spec.keeps_text {
        return Ok(kinds);
    }
    let rules = Rules::of(spec);
    for (field, &column) in columns
        .iter()
        .enumerate()
        .filter(|&(field, _)| spec.type_of(field) != Some(ResultType(Some(Scalar::Text))))
    {
        let mattering = || {
            all.down(column)
                .map(|at| (at, all.elements.cell(at)))
                .filter(|(_, cell)| !rules.is_free(cell) && !cell.is_empty())
        };
        let word = mattering().find(|(_, cell)| rules.is_word(cell));
        let number = mattering().find(|(_, cell)| {
            !rules.is_word(cell)
                && (matches!(cell, Cell::Number(_)) || truth(&cell.text()).is_none())
        });
        kinds[field] =
            match (word, number) {
                (Some((_, Cell::Word(_))), _) if !spec.labels => Some(Scalar::Text),
                _ if !spec.labels => None,
                // Next to a name, a number is more likely its value than a label of its own.
                (Some(_), Some((at, Cell::Number(number)))) => {
                    return Err(all
                        .elements
                        .refuse(at, message!("the value {number} is a number among labels")));
                }
                (Some((at, word)), Some(_)) if columns.len() > 1 => {
                    let word = Quoted(&word.text()).to_string();
                    on_note(all.elements.place(at).say(message!(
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
