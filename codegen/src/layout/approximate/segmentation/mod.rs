//! Segmentation: where the places are cut into pieces, and how a lookup finds its piece.
//!
//! Finding a piece quickly and needing few of them pull in opposite ways. A square root is steep
//! near 0, and needs short pieces only there:
//!
//! ```text
//! uniform     |--|--|--|--|--|--|--|--|--|--|--|--|--|--|--|--|    one shift
//! indexed     |--|--|--|--|-----|-----|-----------|-----------|    a shift, a read and a shift
//! octaves     |--|--|-----|-----------|-----------------------|    a few tests
//! searched    |--|----|----------|----------------------------|    a binary search
//! ```
//!
//! [`uniform`] pieces must all be as short as the shortest, unless a few [`exceptions`] take the
//! steep end. [`octaves`] double in length. [`indexed`] blocks each have uniform pieces of their
//! own length, and [`searched`] pieces are each as long as they can be. All are offered, and the
//! costs decide.
//!
//! A segmentation knows nothing of polynomials. It only asks a [`FitProbe`] whether a range of
//! places has a fit. That question is slow, so [`dyadic`] asks it once for all the kinds whose
//! pieces are aligned powers of two.
//!
//! [`knots`] stands apart: its straight lines share their ends, so it does its own fitting.

pub(super) mod dyadic;
mod exceptions;
mod indexed;
pub(super) mod knots;
pub(super) mod octaves;
mod searched;
pub(super) mod uniform;

use std::ops::Range;
use std::sync::Arc;

pub(super) use exceptions::Exceptions;

use crate::Target;
use crate::layout::pieces::Partition;

/// The places of one piece, and how the lookup turns them into x.
#[derive(Clone)]
pub(in crate::layout) struct PieceSpan {
    /// The places that it has to fit. There are none if exceptions stand in for all of them.
    pub places: Range<usize>,
    pub offsets: Offsets,
}

/// The offsets that a lookup finds for the places of a piece. The nth place has the offset
/// `first + n * step`, and x is that over 2^`bits`.
#[derive(Clone, Copy)]
pub(in crate::layout) struct Offsets {
    /// The first offset: 0, unless exceptions take the piece's start or the places are scaled.
    pub first: i64,
    /// The step between offsets: 1, unless the places are scaled.
    pub step: i64,
    /// The bits of an offset.
    pub bits: u32,
}

/// Pieces that cover the places, with the code that finds them.
#[derive(Clone)]
pub(in crate::layout) struct Segmentation {
    /// The ways for a lookup to find its piece. All find the same pieces, at different costs.
    pub partitions: Vec<Arc<dyn Partition>>,
    pub pieces: Vec<PieceSpan>,
    /// Whether each piece stores a left shift, which stretches its offsets to the width of x.
    pub stores_stretches: bool,
}

/// What decides the code of a segmentation's lookup. Two with one outline differ only in their
/// data, so only one need be tried.
#[derive(PartialEq)]
pub(in crate::layout) struct Outline {
    pub pieces: usize,
    partition: String,
    x_bits: u32,
    stores_stretches: bool,
    covered: Range<usize>,
}

/// What a segmentation needs to know of error bounds.
pub(in crate::layout) trait Segmentable {
    /// The number of places.
    fn length(&self) -> usize;

    /// Whether one polynomial of the probe's degree fits these places, of which there are some.
    fn fits(&self, places: Range<usize>, probe: FitProbe<'_>) -> bool;

    /// Whether these pieces would crowd a 32-bit product, with the offsets of the `longest`.
    fn has_too_wide_products(&self, _spans: &[Range<usize>], _longest: usize) -> bool {
        false
    }

    /// An allowed result for each place, if the bounds are listed.
    fn listed_values(&self) -> Option<&[i64]> {
        None
    }
}

/// Asks whether a polynomial of one degree fits a range of places, with room to spare for rounding
/// it.
#[derive(Clone, Copy)]
pub(in crate::layout) struct FitProbe<'a> {
    pub bounds: &'a dyn Segmentable,
    pub degree: usize,
    /// The share of the error budget that the real polynomial may use.
    pub budget_share: f64,
    /// A segmentation with more pieces than this is not wanted.
    pub max_pieces: usize,
}

impl PieceSpan {
    /// The 2^`bits` places from `origin`, as far as they lie before `end`.
    pub fn aligned(origin: usize, bits: u32, end: usize) -> Self {
        Self { places: origin..end.min(origin + (1 << bits)), offsets: Offsets::counted(bits) }
    }

    /// The x of its last place, as a fraction of `x_bits` bits.
    pub fn last_x(&self, x_bits: u32) -> i64 {
        let Offsets { first, step, bits } = self.offsets;
        let Some(last) = self.places.len().checked_sub(1) else { return 0 };
        (first + last as i64 * step) << (x_bits - bits)
    }
}

impl Offsets {
    /// The offsets 0, 1, 2 and so on.
    pub fn counted(bits: u32) -> Self {
        Self { first: 0, step: 1, bits }
    }
}

impl Segmentation {
    pub fn new(partition: impl Partition + 'static, pieces: Vec<PieceSpan>) -> Self {
        Self { partitions: vec![Arc::new(partition)], pieces, stores_stretches: false }
    }

    /// The fewest bits of x that hold every piece's offsets.
    pub fn x_bits(&self) -> u32 {
        self.pieces.iter().map(|piece| piece.offsets.bits).max().unwrap_or(0)
    }

    pub fn outline(&self) -> Outline {
        Outline {
            pieces: self.pieces.len(),
            partition: self.partitions[0].to_string(),
            x_bits: self.x_bits(),
            stores_stretches: self.stores_stretches,
            covered: self.covered(),
        }
    }

    /// The places that the pieces fit. Any others are exceptions.
    pub fn covered(&self) -> Range<usize> {
        let mut filled = self.pieces.iter().map(|piece| &piece.places).filter(|at| !at.is_empty());
        let first: Range<usize> = filled.next().cloned().unwrap_or(0..0);
        first.start..filled.next_back().map_or(first.end, |last| last.end)
    }
}

impl FitProbe<'_> {
    /// The probe, limited to segmentations that could compete with one of so many pieces. One with
    /// far more would not be chosen, even for its speed.
    pub fn competing_with(self, pieces: usize) -> Self {
        Self { max_pieces: self.max_pieces.min(256 + 32 * pieces), ..self }
    }

    /// Whether one polynomial fits these places.
    pub fn fits(&self, places: Range<usize>) -> bool {
        places.is_empty() || self.bounds.fits(places, *self)
    }
}

/// The promising segmentations of each kind.
pub(super) fn all(probe: FitProbe<'_>, target: Target) -> Vec<Segmentation> {
    let length: usize = probe.bounds.length();
    let Some(dyadic) = dyadic::dyadic_pieces(probe, length) else { return Vec::new() };
    let probe = probe.competing_with(dyadic.len());
    let is_listed: bool = probe.bounds.listed_values().is_some();
    let mut segmentations =
        if is_listed { uniform::with_exceptions(probe, &dyadic) } else { Vec::new() };
    segmentations.extend(uniform::segment(probe, &dyadic, length));
    segmentations.extend(is_listed.then(|| uniform::scaled(probe, &dyadic)).flatten());
    segmentations.extend(octaves::segment(probe, &dyadic));
    segmentations.extend(indexed::segment(probe, &dyadic, target));
    segmentations.extend(searched::segment(probe, target));
    segmentations
}
