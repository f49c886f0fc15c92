//! What the reader finds. Every byte of the input is in just one row, header or other text.

use super::{InputError, Note, RawLine, Row};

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

/// Where and how a cell can be added to a line, so that it lies in a new last column.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    /// The position in the raw line's bytes.
    pub at: usize,
    pub separator: u8,
    /// The empty cells that the line leaves out.
    pub omitted: usize,
}
