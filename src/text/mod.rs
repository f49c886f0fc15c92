//! From bytes to rows, cells and numbers, as people and their programs really save them.
//!
//! ```text
//! bytes ─▶ blocks ─▶ lines ─┬─▶ sniffer ─▶ dialect
//!                           └────────────────┴─▶ rows of cells ─▶ numbers
//! ```
//!
//! [`Rows`] is the one reader, for queries and tables alike. Nothing here knows what either means.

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
pub(crate) mod number;
mod open_row;
mod plain_forms;
mod request;
mod row;
mod rows;
mod sniffer;
pub(crate) mod vocabulary;

pub(crate) use blocks::{Block, Blocks, Cursor, MARGIN, MAX_LINE_BYTES, RawLine, WINDOW, Window};
pub(crate) use dialect::{Columns, Dialect};
pub(crate) use event::{Event, Place};
pub use fault::{Cause, InputError, Note};
pub(crate) use fault::{Fault, Quoted, fault};
pub(crate) use hints::Hints;
pub(crate) use line::{Cell, Line, Separator};
pub(crate) use request::{Column, Headings, Notation, Others, Remedies, Request, Wanted};
pub(crate) use row::Row;
pub(crate) use rows::Rows;
pub(crate) use vocabulary::{Kind, Vocabulary};

/// The most numbers that make one query.
pub(crate) const MOST_COLUMNS: usize = 5;
