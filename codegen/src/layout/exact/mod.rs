//! The lossless layouts of a sequence.
//!
//! Each layout removes one kind of redundancy. It stores some smaller sequences in place of the one
//! that it is given, and the [search](super::search) lays those out in turn. A 16-bit sine may
//! become a quarter of itself by [`symmetry`], and then a few [polynomials](super::pieces) with
//! small residuals. Nearly every branch ends in [`fields`].
//!
//! | module | method | in a report |
//! |---|---|---|
//! | [`fields`] | Bit packing over a frame of reference | `12-bit`, `constant` |
//! | [`ragged`] | Bit packing with a width for each block | `ragged` |
//! | [`ramp`] | Subtracting a linear trend | `ramp` |
//! | [`palette`] | Dictionary coding | `palette` |
//! | [`bitmap`] | A bit vector with rank, for sparse values | `bitmap` |
//! | [`blocks`] | A two-level table of shared blocks | `blocks`, `overlapped` |
//! | [`trim`] | Dropping a sequence's constant ends | `band` |
//! | [`bands`] | Skyline storage: dropping each row's constant ends | `bands` |
//! | [`symmetry`] | Folding by a reflection or a period | `mirror`, `period` |
//! | [`near_symmetry`] | The same, for floats or with a few exceptions | `patches` |
//! | [`sections`] | A layout for each row, channel or array | `sections` |
//! | [`views`] | Storing once the sections that repeat others | `views` |
//! | [`two_tables`] | A row's term combined with a column's | `xor`, `sum` |
//! | [`axes`] | Transposing, and de-interleaving channels | `axes`, `channels` |
//!
//! [`axes`] is also the entry point for a whole table. The other modules serve the layouts:
//!
//! - [`multistage`] chooses the block sizes for [`blocks`], and [`overlap`] overlaps the blocks.
//! - [`columns`] packs several sequences that are read at one index into one array.
//! - [`dont_care`] chooses values for the entries that do not matter, before the search starts.

pub(super) mod axes;
pub(crate) mod bands;
pub(super) mod bitmap;
pub(super) mod blocks;
pub(super) mod columns;
pub(super) mod dont_care;
pub(super) mod fields;
pub(super) mod multistage;
mod near_symmetry;
pub(super) mod overlap;
pub(super) mod palette;
pub(super) mod ragged;
pub(super) mod ramp;
pub(super) mod sections;
pub(super) mod symmetry;
pub(super) mod trim;
pub(super) mod two_tables;
pub(super) mod views;
