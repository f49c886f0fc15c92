//! What a line is, where the columns are chosen by number or the header is only a comment. There
//! no name marks the header, so the rows around it have to.

use super::header::{Origin, Picked};
use super::number::{self, is_numeric, is_stand_in};
use super::vocabulary::truth;
use super::{Cause, Fault, Header, Line, Notation, Quoted, Request, Separator};

/// Whether a line of words has a value where a row would. `line` is the scan of `text`.
pub(super) fn has_wanted_value(line: Line<'_>, text: &[u8], request: &Request<'_>) -> bool {
    line.readings(text).any(|reading| {
        // No key is a truth value, so above the keys `No` is a heading.
        let keys: Option<usize> = request.places().next().filter(|_| request.vocabulary.has_ranges);
        let has_value = |place: usize| {
            let is_heading = |cell: &[u8]| Some(place) == keys && truth(cell).is_some();
            reading
                .texts()
                .nth(place)
                .is_some_and(|cell| is_value(cell, request) && !is_heading(cell))
        };
        // Blanks find a number in many a title, so with them it takes all the columns.
        match reading.separator {
            Separator::Blanks => {
                line.separator == Separator::Blanks && request.places().all(has_value)
            }
            _ => request.places().any(has_value),
        }
    })
}

/// Whether a line of words would be a row, given that its wanted cells may be empty.
pub(super) fn lacks_only_values(line: Line<'_>, request: &Request<'_>) -> bool {
    request.vocabulary.takes_empty()
        && request.places().all(|place| line.texts().nth(place) == Some(b""))
}

pub(super) fn is_row_under(header: &Header, text: &[u8], request: &Request<'_>) -> bool {
    let row = Picked::from(Line::split(text, header.separator), Some(header));
    header.fits(&row, |cell| is_value(cell, request) || (request.takes_missing && cell.is_empty()))
}

fn is_value(cell: &[u8], request: &Request<'_>) -> bool {
    request.vocabulary.is_value(cell) || is_stand_in(cell)
}

/// The candidate as a header, if this first row is of its kind.
pub(super) fn confirmed(candidate: &Header, row: Line<'_>, text: &[u8]) -> Option<Header> {
    if candidate.origin == Origin::Line && candidate.separator != Separator::Blanks {
        return text.contains(&candidate.separator.byte()).then(|| candidate.clone());
    }
    // numpy writes the header as it is given, whatever separates the numbers.
    let as_wide = row.readings(text).find(|reading| reading.cells().count() == candidate.cells)?;
    Some(Header { separator: as_wide.separator, ..candidate.clone() })
}

/// The first row as a header: in the first reading that finds its numbers, or else in its own.
pub(super) fn standing_in(row: Line<'_>, text: &[u8], request: &Request<'_>) -> Header {
    let header_of = |reading: Line<'_>| Header {
        separator: reading.separator,
        columns: request.places().collect(),
        cells: reading.cells().count(),
        width: reading.width(),
        limits_width: false,
        is_full_width: reading.has_full_width_separator,
        origin: Origin::FirstRow,
        has_row_names: false,
        text: Vec::new(),
    };
    let has_numbers = |reading: &Line<'_>| {
        let header = header_of(*reading);
        let is_usable = |cell: &[u8]| match request.notation {
            _ if request.vocabulary.admits(cell) => true,
            Notation::Whole => number::integer(cell).is_ok(),
            _ => is_numeric(cell),
        };
        let picked = Picked::from(*reading, Some(&header));
        // Any text passes for a label, but none for a key.
        let has_key: bool = !request.vocabulary.has_ranges
            || picked.wanted[0].is_some_and(|key| request.vocabulary.is_value(key));
        reading.separator != Separator::Blanks && has_key && header.fits(&picked, is_usable)
    };
    let without_comment = row.has_clear_comment().then_some(row);
    header_of(
        without_comment.into_iter().chain(row.readings(text)).find(has_numbers).unwrap_or(row),
    )
}

/// No number shows where a key of text ends, so a first row must have only one way to be split.
pub(super) fn check_one_separator(row: Line<'_>, text: &[u8]) -> Result<(), Fault> {
    let parted =
        row.readings(text).filter(|one| one.separator != Separator::Blanks && one.width() > 1);
    let mut marks = parted.map(|reading| char::from(reading.separator.byte()));
    let Some((one, other)) =
        marks.next().and_then(|one| Some((one, marks.find(|&mark| mark != one)?)))
    else {
        return Ok(());
    };
    let message = format!(
        "{} could be split at {one:?} or at {other:?}; add a header, or put quotes around the cell that holds one",
        Quoted(text)
    );
    Err(Fault::new(Cause::Fields, message))
}

/// pandas heads unnamed columns with their numbers, after an empty cell above its index.
pub(super) fn is_pandas_numbering(line: Line<'_>) -> bool {
    let mut cells = line.texts();
    let counts_up = |(number, cell): (usize, &[u8])| cell == number.to_string().as_bytes();
    line.width() > 1 && cells.next() == Some(b"") && cells.enumerate().all(counts_up)
}
