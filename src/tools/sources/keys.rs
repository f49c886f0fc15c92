//! A file whose rows are a key, or a range of keys, and its values.

use std::io::Read;
use std::ops::RangeInclusive;

use dabiao_codegen::MAX_ENTRIES;
use dabiao_codegen::builder::Points;

use super::doubts::Doubts;
use super::fields::{Fields, PlacedCell};
use super::place::Place;
use super::survey::Surveyed;
use super::{Loaded, SourceOptions, file, key};
use crate::text::{Cause, Fault, InputError, Note, Quoted, Request, Row};

/// One range and one place for each row that has values.
#[derive(Default)]
struct Keys {
    ranges: Vec<RangeInclusive<i128>>,
    places: Vec<Place>,
    headings: Vec<String>,
    /// The line of the first row that has none.
    first_unassigned: Option<u64>,
}

/// The error says where and why.
pub(super) fn read(
    input: impl Read,
    mut options: SourceOptions<'_>,
    mut on_note: impl FnMut(&Note),
) -> Result<Loaded, String> {
    let (mut input, are_chosen) = (Surveyed::new(input), !options.columns.is_empty());
    options.vocabulary.has_ranges = true;
    let of_keys = [options.key_column.unwrap_or("1")].into_iter().chain(options.end_column);
    let mut columns: Vec<String> = of_keys.map(str::to_owned).collect();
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
    let count: usize = (columns.len() - options.key_columns()).max(1);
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
        keys.push_row(row, options, &mut fields)
    };
    let last_line: u64 = file::read_rows(input.rewound(), &request, on_row, &mut on_note)?;

    let say = |error: InputError| error.to_string();
    if keys.ranges.is_empty() {
        let message: &str = match keys.first_unassigned {
            Some(_) => "the values are empty in every row up to here; choose others with --column",
            None => "there are no keys up to here; give at least one",
        };
        return Err(say(Fault::new(Cause::Count, message).on_line(last_line)));
    }
    keys.check_header(&fields, &request)?;
    let mut notes: Vec<Note> = doubts.settle(&request, keys.ranges.len()).map_err(say)?;
    let unassigned: &str = "this key has no value, so it and any others like it are left out";
    notes.extend(keys.first_unassigned.map(|line| Note::new(line, unassigned)));
    notes.iter().chain(&fields.settle().map_err(say)?).for_each(on_note);
    Ok(Loaded { key_places: keys.places, ..fields.finish(Points::Keys(keys.ranges))? })
}

/// The numbers of all columns but those of the keys, which are the ones that `options` has.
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
        let columns = (0..width).filter(|column| !header.columns.contains(column));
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

impl Keys {
    fn push_row(
        &mut self,
        row: &Row<'_>,
        options: SourceOptions<'_>,
        fields: &mut Fields<'_>,
    ) -> Result<(), Fault> {
        if self.ranges.len() == MAX_ENTRIES {
            let message = format!("there are more rows than the limit of {MAX_ENTRIES} (2^24)");
            return Err(Fault::new(Cause::Count, message));
        }
        let key_columns: usize = options.key_columns();
        if let Some(header) = row.header.filter(|_| self.ranges.is_empty()) {
            let of_values: &[usize] = &header.columns[key_columns..];
            fields.name(of_values, |column| header.heading(column));
            self.headings = of_values.iter().filter_map(|&column| header.heading(column)).collect();
        }
        let mut cells = file::wanted_cells(row, options);
        let Some(key) = cells.next() else { return Ok(()) };
        let end: Option<&[u8]> = options.end_column.and_then(|_| cells.next()).map(|end| end.text);
        let range: RangeInclusive<i128> = key::range(key.text, end, &options.vocabulary)?;
        if options.columns.len() == key_columns {
            fields.push(0, PlacedCell { text: b"true", ..key })?;
        } else if has_no_values(row, options) {
            self.first_unassigned.get_or_insert(row.line);
            return Ok(());
        }
        self.ranges.push(range);
        self.places.push(Place::Line(row.line));
        cells.enumerate().try_for_each(|(field, cell)| fields.push(field, cell))
    }

    /// A first row whose key is no number passes for a header, unless its label is seen again.
    fn check_header(&self, fields: &Fields<'_>, request: &Request<'_>) -> Result<(), String> {
        let is_guessed: bool = request.has_header.is_none() && request.names().next().is_none();
        match self.headings.iter().find(|heading| is_guessed && fields.labels.has(heading)) {
            Some(label) => Err(self.places[0].say(format!(
                "the row above this has the label {}, so it may be one with a mistyped key; if it \
                 is the header, give --header",
                Quoted(label.as_bytes())
            ))),
            None => Ok(()),
        }
    }
}

/// A code page lists its unassigned codes in this way. A row that stops short may be cut off.
fn has_no_values(row: &Row<'_>, options: SourceOptions<'_>) -> bool {
    let is_empty =
        |cell: PlacedCell<'_>| cell.text.is_empty() && cell.column < Some(row.picked.cells);
    !options.vocabulary.is_dont_care(b"")
        && file::wanted_cells(row, options).skip(options.key_columns()).all(is_empty)
}
