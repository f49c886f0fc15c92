//! A file whose rows are a key, or a range of keys, and its values.

use std::io::Read;
use std::ops::RangeInclusive;

use dabiao_codegen::MAX_ENTRIES;
use dabiao_codegen::builder::Points;

use super::doubts::Doubts;
use super::fields::{Fields, PlacedCell};
use super::file;
use super::survey::Surveyed;
use super::{Loaded, SourceOptions};
use crate::text::vocabulary::range_ends;
use crate::text::{Cause, Fault, InputError, Note, Quoted, Request, Row, Vocabulary};

/// One range and one line for each row.
#[derive(Default)]
struct Keys {
    ranges: Vec<RangeInclusive<i128>>,
    lines: Vec<u64>,
}

/// The error says where and why.
pub(super) fn read(
    input: impl Read,
    mut options: SourceOptions<'_>,
    mut on_note: impl FnMut(&Note),
) -> Result<Loaded, String> {
    let (mut input, are_chosen) = (Surveyed::new(input), !options.columns.is_empty());
    options.vocabulary.has_ranges = true;
    let mut columns: Vec<String> = vec![options.key_column.unwrap_or("1").to_owned()];
    let others: Vec<String> = match are_chosen {
        true => options.columns.to_vec(),
        false => {
            other_columns(&mut input, SourceOptions { columns: &columns, ..options }, &mut on_note)
        }
    };
    columns.extend(others);
    let options: SourceOptions<'_> =
        input.with_truths(SourceOptions { columns: &columns, ..options });
    // Each row has its own key, so a line that is wrongly skipped moves no other.
    let request: Request<'_> = options.request(false)?;
    let count: usize = (columns.len() - 1).max(1);
    let mut fields = Fields::new(options, &input.labelled_fields(options, count, &mut on_note)?)?;

    let mut keys = Keys::default();
    let mut doubts = Doubts::new(&request);
    let on_row = |row: &Row<'_>| {
        // An empty row reaches here where an empty cell is a value, but it has no key.
        if row.cells.is_blank() {
            return Ok(());
        }
        if are_chosen || options.vocabulary.has_labels {
            doubts.observe(row, 0);
        }
        if !are_chosen {
            check_width(row, columns.len())?;
        }
        push_row(row, options, &mut keys, &mut fields)
    };
    let last_line: u64 = file::read_rows(input.rewound(), &request, on_row, &mut on_note)?;

    let say = |error: InputError| error.to_string();
    if keys.ranges.is_empty() {
        let message: &str = "there are no keys up to here; give at least one";
        return Err(say(Fault::new(Cause::Count, message).on_line(last_line)));
    }
    let notes: Vec<Note> = doubts.settle(&request, keys.ranges.len()).map_err(say)?;
    notes.iter().chain(&fields.settle().map_err(say)?).for_each(on_note);
    Ok(Loaded { key_lines: keys.lines, ..fields.finish(Points::Keys(keys.ranges))? })
}

/// The numbers of all columns but the key's, which is the one that `options` has.
fn other_columns(
    input: &mut Surveyed<impl Read>,
    options: SourceOptions<'_>,
    on_note: &mut impl FnMut(&Note),
) -> Vec<String> {
    // A title can pass for the header of a lone first column, and so hide every row.
    let mut others: Vec<String> =
        Vec::from_iter((options.columns == ["1"]).then(|| "2".to_owned()));
    input.rows(options, |row| {
        let Some(header) = row.header else { return false };
        let takes_empty: bool = options.vocabulary.is_dont_care(b"");
        let width: usize = match takes_empty {
            true => header.cells.max(row.picked.cells),
            false => header.width.max(row.picked.width),
        };
        let columns = (0..width).filter(|&column| column != header.columns[0]);
        others = columns.map(|column| (column + 1).to_string()).collect();
        if others.is_empty() {
            on_note(&Note::new(row.line, "the keys have no values, so each gives true"));
        } else if others.len() > 1 {
            let message: String = format!(
                "took column {} for the key, and the {} others for a record; --key-column and \
                 --column choose",
                header.columns[0] + 1,
                others.len()
            );
            on_note(&Note::new(row.line, message));
        }
        false
    });
    others
}

/// A further cell may be the rest of a number or of a label.
fn check_width(row: &Row<'_>, width: usize) -> Result<(), Fault> {
    if row.picked.width <= width {
        return Ok(());
    }
    let message: String = format!(
        "{} has more cells than the {width} above; quote a cell that holds a separator, or choose \
         with --column",
        Quoted(row.cells.text)
    );
    Err(Fault::new(Cause::Fields, message))
}

fn push_row(
    row: &Row<'_>,
    options: SourceOptions<'_>,
    keys: &mut Keys,
    fields: &mut Fields<'_>,
) -> Result<(), Fault> {
    if keys.ranges.len() == MAX_ENTRIES {
        let message = format!("there are more rows than the limit of {MAX_ENTRIES} (2^24)");
        return Err(Fault::new(Cause::Count, message));
    }
    if let Some(header) = row.header.filter(|_| keys.ranges.is_empty()) {
        fields.name(&header.columns[1..], |column| header.heading(column));
    }
    let mut cells = file::wanted_cells(row, options);
    let Some(key) = cells.next() else { return Ok(()) };
    keys.ranges.push(range(key.text, &options.vocabulary)?);
    keys.lines.push(row.line);
    if options.columns.len() == 1 {
        return fields.push(0, PlacedCell { text: b"true", ..key });
    }
    cells.enumerate().try_for_each(|(field, cell)| fields.push(field, cell))
}

fn range(cell: &[u8], vocabulary: &Vocabulary<'_>) -> Result<RangeInclusive<i128>, Fault> {
    let refuse =
        |reason: &str| Fault::new(Cause::Range, format!("the key is {}, {reason}", Quoted(cell)));
    let end = |text: &[u8], what: &str| {
        let key: Option<i128> =
            vocabulary.integer(text).map_err(|error| error.fault(what, text))?;
        key.ok_or_else(|| refuse("which does not fit in 64 bits"))
    };
    let Some((first, last)) = range_ends(cell) else {
        return end(cell, "the key").map(|key| key..=key);
    };
    // `1...5` and `1..2.5` would otherwise be called fractions.
    if last.contains(&b'.') {
        return Err(refuse("but a range is written 10..12 or 10..=12"));
    }
    let range = end(first, "the range's start")?..=end(last, "the range's end")?;
    if range.is_empty() { Err(refuse("but a range has its lower end first")) } else { Ok(range) }
}
