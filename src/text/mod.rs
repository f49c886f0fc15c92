//! From bytes to rows, cells and numbers, as people and their programs really save them.
//!
//! ```text
//! bytes ─▶ blocks ─▶ lines ─▶ preamble: titles and the header ─▶ rows of cells ─▶ numbers
//! ```
//!
//! [`Rows`] is the one reader, for queries and tables alike. Nothing here knows what either means.

mod blocks;
pub(crate) mod decimal;
mod decode;
mod event;
mod fault;
mod formats;
mod guesses;
mod header;
pub(crate) mod kernel;
pub(crate) mod key;
mod line;
#[cfg(feature = "cli")]
pub(crate) mod lines;
pub(crate) mod number;
mod open_row;
mod plain_forms;
mod preamble;
mod quotes;
mod request;
mod rows;
mod step;
mod titles;
pub(crate) mod vocabulary;
#[cfg(feature = "cli")]
pub(crate) mod whole;

pub(crate) use blocks::{Block, Blocks, Cursor, MARGIN, MAX_LINE_BYTES, RawLine, WINDOW, Window};
pub(crate) use event::{Event, Place, Row};
pub use fault::{Cause, InputError, Note};
pub(crate) use fault::{Fault, Quoted};
pub(crate) use header::{Header, MOST_COLUMNS};
#[cfg(feature = "cli")]
pub(crate) use line::SplitCell;
pub(crate) use line::{Line, Separator};
pub(crate) use request::{Column, Notation, OptionNames, Request, Wanted};
pub(crate) use rows::Rows;
pub(crate) use vocabulary::Vocabulary;
