//! All that the Python package takes from this crate beyond its API. It may change in any release.
//!
//! This is a second front end, beside the command line, and has no Python in it. `request` fills in
//! the same `Spec` from keywords, and spells the options in messages as keywords. `packed` runs the
//! same search and proof, and keeps the result, as `math` does for libm's functions. `keys` lends
//! the programs' parsers for addresses and queries. The rest is re-exported, since its modules
//! are private.

mod keys;
mod math;
mod packed;
mod request;

pub use dabiao_codegen::MAX_ENTRIES;
pub use dabiao_codegen::builder::{Interface, Runner, Scalar, Takes};
pub use dabiao_codegen::interrupt::Interrupt;
pub use keys::{address_of, addresses_of, check_query};
pub use math::GeneratedMath;
pub use packed::{Figures, Packed};
pub use request::{Keyword, Request, RequestError, keywords};

pub use crate::batch::index::prefetch_each;
pub use crate::batch::parallel::{for_each_parallel, threads_for};
pub use crate::batch::slices::row_finder::{KeyList, RowFinder};
pub use crate::sources::memory::{Datum, HeldArray};
