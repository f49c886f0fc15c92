//! All that the Python package takes from this crate beyond its API. It may change in any release.
//!
//! It is a second front end, beside the command line. The same `Spec` is filled from keywords, the
//! same messages name those keywords, and notes are kept for the caller to show.

mod keys;
mod packed;
mod request;

pub use dabiao_codegen::MAX_ENTRIES;
pub use dabiao_codegen::builder::{Interface, Runner, Scalar, Takes};
pub use dabiao_codegen::interrupt::Interrupt;
pub use keys::{address_of, addresses_of, check_query};
pub use packed::{Figures, Packed};
pub use request::{Keyword, Refusal, Request, keywords};

pub use crate::batch::index::prefetch_each;
pub use crate::batch::parallel::{share_out, threads_for};
pub use crate::batch::slices::row_finder::{KeyList, RowFinder};
pub use crate::sources::memory::{Datum, HeldArray};
