//! Many queries at once: text from a reader to a writer, or numbers from slice to slice.
//!
//! ```
//! use dabiao::batch::{Engine, Problem};
//!
//! let mut answers = Vec::new();
//! Engine::new(Problem::Game).run("h,d,a\n1,2,2\n2,8,8\n".as_bytes(), &mut answers)?;
//! assert_eq!(answers, b"0.500000\n0.363636\n");
//! # Ok::<(), dabiao::batch::Error>(())
//! ```
//!
//! The text follows the same input rules as the `dabiao` program, which is built on this module.

// The way of a stream through the engine. This is no doc comment, since all of it is private.
//
// input ─▶ block ─┬─▶ kernel ─▶ run of rows ─────┬─▶ printer ─▶ output ─▶ sink ─▶ writer
//                 └─▶ scalar reader ─▶ one query ┘      │
//                                          a problem's tables, or a user's table
//
// `engine`, `settings`       The public builder, and the loop over blocks.
// `reader`                   Takes a block through the kernels or the scalar reader of `text`.
// `queries`, `query_format`  What a query is, and how a row becomes one.
// `source`                   Where answers come from: `lookup` for the three problems, from the
//                            arrays in `flat`, or `table` for a user's, through an `index`.
// `printer`                  Writes answers alone or after their rows, with `append` and `cells`,
//                            into an `output` buffer.
// `sink`                     Takes the blocks in order, and writes.
// `parallel`, `draft`        Threads that answer blocks speculatively, ahead of the sink.
//
// `slices` has no text and no engine. It uses `flat` and `index` directly.

mod append;
mod cells;
mod draft;
mod engine;
mod flat;
pub(crate) mod index;
mod lookup;
pub(crate) mod output;
pub(crate) mod parallel;
pub(crate) mod printer;
mod queries;
pub(crate) mod query_format;
mod reader;
pub(crate) mod settings;
mod sink;
pub mod slices;
pub(crate) mod source;
pub(crate) mod table;
#[cfg(test)]
mod tests;

pub use engine::{Engine, Error, Summary};
pub use lookup::Problem;
pub use table::{Table, TableError};

pub use crate::text::{Cause, InputError, Note};
