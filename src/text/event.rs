//! What the scalar reader tells its caller.
//!
//! The reader is a push parser: it calls a listener for each thing that it finds. Every byte of the
//! input is in just one row, header or other text, so a caller that appends answers can copy the
//! file byte for byte.

use super::{InputError, Note, RawLine, Row};

/// One thing that the reader has found.
pub(crate) enum Event<'a> {
    Row(&'a Row<'a>),
    /// A header, with where a new heading would go.
    Header {
        raw: RawLine<'a>,
        place: InsertionPoint,
    },
    /// Whole lines that are neither rows nor headers: titles, comments, blank lines and the count.
    Other(&'a [u8]),
    /// The LF of a CRLF, where a block ended between the two.
    LineFeed,
    /// The number above the rows that says how many queries follow. Its line also comes as `Other`.
    Count {
        cell: &'a [u8],
        line: u64,
    },
    Note(Note),
}

/// The receiver of events. It is a trait object, so that the reader is compiled once for all its
/// callers.
pub(crate) type Listener<'a> = dyn FnMut(Event<'_>) -> Result<(), InputError> + 'a;

/// Where and how a cell can be added to a line, so that it lies in a new last column.
#[derive(Clone, Copy)]
pub(crate) struct InsertionPoint {
    /// The position in the raw line's bytes.
    pub at: usize,
    pub separator: u8,
    /// How many empty cells the line leaves out, which have to be written first.
    pub omitted: usize,
}
