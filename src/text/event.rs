//! What the reader finds. Every byte of the input is in just one row, header or other text.

use super::header::Picked;
use super::line::trimmed;
use super::plain_forms::raw_length;
use super::quotes::Quoting;
use super::{Header, InputError, Line, Note, RawLine, Separator};

pub(crate) enum Event<'a> {
    Row(&'a Row<'a>),
    Header {
        raw: RawLine<'a>,
        place: Place,
    },
    /// Whole lines that are neither: titles, comments, blank lines and the count.
    Other(&'a [u8]),
    /// The rest of a CRLF, which was cut off the line before.
    LineFeed,
    Count {
        cell: &'a [u8],
        line: u64,
    },
    Note(Note),
}

/// It is not generic, so that the reader is compiled once for all its callers.
pub(crate) type Listener<'a> = dyn FnMut(Event<'_>) -> Result<(), InputError> + 'a;

pub(crate) struct Row<'a> {
    /// The number of its first line.
    pub line: u64,
    pub raw: RawLine<'a>,
    pub cells: Line<'a>,
    pub picked: Picked<'a>,
    pub header: Option<&'a Header>,
}

/// Where and how a cell can be added to a line, so that it lies in a new last column.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    /// The position in the raw line's bytes.
    pub at: usize,
    pub separator: u8,
    /// The empty cells that the line leaves out.
    pub omitted: usize,
}

impl Row<'_> {
    pub fn place(&self) -> Place {
        let named = self.header.filter(|header| header.is_written());
        let mut place = Place::after(self.raw, self.cells, named.map(|header| header.cells));
        if let Some(header) = self.header.filter(|_| self.picked.cells <= 1) {
            place.separator = header.separator_to_write();
        }
        place
    }
}

impl Place {
    /// The place after so many `cells` of `line`, or all that it has, and before its comment.
    pub(super) fn after(raw: RawLine<'_>, line: Line<'_>, cells: Option<usize>) -> Self {
        let count = line.cells().count();
        let length = match cells {
            Some(cells) if cells < count => line.cells().nth(cells - 1).map_or(0, |cell| cell.end),
            _ if line.had_comment => line.text.trim_ascii_end().len(),
            _ => line.text.len(),
        };
        let length =
            if line.quoting == Quoting::Loose { raw_length(raw.text(), length) } else { length };
        let has_tabs = line.separator == Separator::Blanks && trimmed(line.text).contains(&b'\t');
        Self {
            at: raw.text_start() + length,
            separator: if has_tabs { b'\t' } else { line.separator.byte() },
            omitted: cells.map_or(0, |cells| cells.saturating_sub(count.max(1))),
        }
    }
}
