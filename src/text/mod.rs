//! The reader of CSV and other delimited text: from bytes to rows, cells and numbers, as people and
//! their programs really save them.
//!
//! ```text
//! bytes ─▶ blocks ─▶ lines ─┬─▶ sniffer ─▶ dialect
//!                           └────────────────┴─▶ rows of cells ─▶ numbers
//! ```
//!
//! [`Rows`] is the one reader, for queries and tables alike, and nothing here knows what either
//! means. A caller says what it wants in a [`ReadRequest`], pushes lines in, and gets an [`Event`]
//! for each row, header and skipped line. Where a file can be read in two ways, the reader gives a
//! note or an error that names the option which decides. `docs/reference/input.md` has the rules as
//! a user sees them.
//!
//! | files | job |
//! |---|---|
//! | `blocks`, `lines` | Cut a stream into blocks of whole lines, or into single lines. |
//! | `request`, `hints`, `vocabulary` | What the caller wants, and what the user has said. |
//! | `sniffer`, `dialect` | Detect how the file is written, from its first lines. |
//! | `formats` | Recognise files that are not delimited text at all. |
//! | `line`, `normalise` | Split one line into cells. |
//! | `rows`, `row`, `open_row`, `event` | The scalar reader, which defines the rules. |
//! | `kernel` | SIMD fast paths, which take common rows ahead of that reader. |
//! | `number`, `key` | Read one cell as a number, an address or a decimal. |
//! | `fault` | Errors and notes. |
//!
//! # Terms
//!
//! - A *column* is a place in the file's rows, and a *field* is a place in the caller's list of
//!   wanted columns. Under the header `id,a,h,d`, a caller that wants `h d a` finds field 0 in
//!   column 2.
//! - A *title* is a line of words above the data that is not the header.
//! - A *blank* is a space or a tab, and a *mark* is any other separator. Where the sniffer looks
//!   for marks, a tab counts as one too.
//! - A column is *typed* if its cells must be numbers or the like, and not just any text.
//! - A line's *width* is its count of cells, less the empty ones at its end.

mod blocks;
mod dialect;
mod event;
mod fault;
pub(crate) mod formats;
mod hints;
pub(crate) mod kernel;
pub(crate) mod key;
mod line;
pub(crate) mod lines;
mod normalise;
pub(crate) mod number;
mod open_row;
mod request;
mod row;
mod rows;
mod sniffer;
pub(crate) mod vocabulary;

pub(crate) use blocks::{
    BlockReader, Cursor, MARGIN, MAX_LINE_BYTES, RawLine, TextBlock, TextWindow, WINDOW,
};
pub(crate) use dialect::{ColumnLayout, Dialect};
pub(crate) use event::{Event, InsertionPoint};
pub use fault::{Cause, InputError, Note};
pub(crate) use fault::{Fault, Quoted, fault, first_few};
pub(crate) use hints::Hints;
pub(crate) use line::{Line, Separator, TextCell};
pub(crate) use request::{
    ColumnRef, Headings, NameSwap, NumberNotation, OtherColumns, ReadRequest, Remedies, WantedCells,
};
pub(crate) use row::Row;
pub(crate) use rows::Rows;
pub(crate) use vocabulary::{CellKind, Vocabulary};

/// The most numbers that make one query.
pub(crate) const MAX_COLUMNS: usize = 5;
