//! From bytes to lines, fields and numbers, as people and spreadsheets really save them.
//!
//! Nothing here knows what a query or a table is.

mod blocks;
mod decode;
mod fault;
mod gap;
mod line;
#[cfg(feature = "cli")]
pub(crate) mod lines;
pub(crate) mod number;

pub(crate) use blocks::{Block, Blocks, Cursor, MARGIN, MAX_LINE_BYTES};
pub use fault::{Cause, InputError, SkippedTitle};
pub(crate) use fault::{Fault, Quoted};
pub(crate) use gap::Gap;
#[cfg(feature = "cli")]
pub(crate) use line::in_plain_forms;
pub(crate) use line::{Line, Separator};
