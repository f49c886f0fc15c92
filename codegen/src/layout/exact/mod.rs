//! The lossless layouts of a sequence, one in each module.
//!
//! Each stores some smaller sequences in place of the one that it is given, and the
//! [search](super::search) lays those out in turn. A sine of 16 bits may become a quarter of itself by
//! [`symmetry`], then a few [pieces](super::pieces) with small residuals. All end in [`fields`].

pub(super) mod axes;
pub(crate) mod bands;
pub(super) mod bitmap;
pub(super) mod blocks;
pub(super) mod columns;
pub(super) mod fields;
pub(super) mod fills;
pub(super) mod levels;
pub(super) mod overlap;
pub(super) mod palette;
pub(super) mod ragged;
pub(super) mod ramp;
pub(super) mod symmetry;
pub(super) mod trim;
pub(super) mod two_tables;
