//! The rows of a table's file, from the one text reader.

use std::io::Read;

use super::SourceOptions;
use super::fields::PlacedCell;
use crate::text::lines::Lines;
use crate::text::{Column, Event, Fault, Note, OptionNames, Request, Row, Rows, Wanted};

/// A whole table may be on one line.
const LONGEST_LINE: usize = 256 << 20;

const OPTION_NAMES: OptionNames = OptionNames {
    column: "--column",
    key_column: "--key-column",
    radix: "--radix",
    shape: "--shape",
};

impl<'a> SourceOptions<'a> {
    pub(super) fn request(self, refuses_doubts: bool) -> Result<Request<'a>, String> {
        let columns = self.columns.iter().map(|column| Column::parse(column));
        let request = Request {
            wanted: if self.columns.is_empty() { Wanted::EveryCell } else { Wanted::Chosen },
            columns: columns.collect::<Result<Vec<Column<'a>>, String>>()?,
            has_header: self.has_header,
            has_comments: self.has_comments,
            notation: self.notation,
            vocabulary: self.vocabulary,
            may_have_count: false,
            takes_missing: false,
            refuses_doubts,
            longest_line: LONGEST_LINE,
            options: OPTION_NAMES,
        };
        request.checked()
    }
}

/// The chosen columns in their order, or else every cell.
pub(super) fn wanted_cells<'a>(
    row: &'a Row<'a>,
    options: SourceOptions<'_>,
) -> impl Iterator<Item = PlacedCell<'a>> + use<'a> {
    let chosen: &[usize] = row.header.map_or(&[], |header| &header.columns);
    let picked = chosen.iter().enumerate().map(|(field, &column)| {
        let text = row.picked.wanted.get(field).copied();
        (column, text.unwrap_or_else(|| row.cells.texts().nth(column)).unwrap_or_default())
    });
    let count: usize = match row.header {
        Some(_) => 0,
        None if options.vocabulary.is_dont_care(b"") => row.picked.cells,
        None => row.picked.width,
    };
    let all = row.cells.texts().take(count).enumerate();
    picked.chain(all).map(|(column, text)| PlacedCell::of(row, column, text))
}

/// Returns the number of the last line. The error says where and why.
pub(super) fn read_rows(
    input: impl Read,
    request: &Request<'_>,
    mut on_row: impl FnMut(&Row<'_>) -> Result<(), Fault>,
    on_note: &mut impl FnMut(&Note),
) -> Result<u64, String> {
    let mut listener = |event: Event<'_>| {
        match event {
            Event::Row(row) => on_row(row).map_err(|fault| fault.on_line(row.line))?,
            Event::Title(title) => on_note(&Note::from(&title)),
            Event::Note(note) => on_note(&note),
            _ => {}
        }
        Ok(())
    };
    let (mut lines, mut rows) = (Lines::new(input, LONGEST_LINE), Rows::new(request));
    while let Some(line) = lines.next().map_err(|error| format!("cannot read it: {error}"))? {
        rows.read(line, &mut listener).map_err(|error| error.to_string())?;
    }
    rows.finish(&mut listener).map_err(|error| error.to_string())?;
    Ok(rows.lines().max(1))
}
