//! Segmentation: where the bounds are cut into pieces, and how a lookup finds its piece.
//!
//! Finding a piece quickly and needing few of them pull in opposite ways. A square root is steep near
//! 0. [Even](even) pieces are found by one shift, but all must be as short as the first. [Octaves](octaves)
//! double in length and take a few tests. [Searched](searched) pieces are each as long as they can be, and
//! take a binary search. An [index](indexed) lies between, and [knots] share the ends of straight lines.
//!
//! Each kind only asks a [`Probe`] whether some places have a fit. All are offered, and the costs decide.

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

#[derive(Clone)]
pub(in crate::layout) struct PieceSpan {
    /// The points that it fits. There are none if exceptions stand in for all of them.
    pub places: Range<usize>,
    pub offsets: Offsets,
}

/// How far along a piece the lookup finds its points.
#[derive(Clone, Copy)]
pub(in crate::layout) struct Offsets {
    pub first: i64,
    pub step: i64,
    /// They are fractions of this many bits.
    pub bits: u32,
}

#[derive(Clone)]
pub(in crate::layout) struct Segmentation {
    /// Each finds the same pieces.
    pub partitions: Vec<Arc<dyn Partition>>,
    pub pieces: Vec<PieceSpan>,
    /// Whether a column has to stretch the places of shorter pieces.
    pub stores_stretches: bool,
}

/// Two cuts with one outline give lookups that differ only in their numbers.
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
    fn length(&self) -> usize;

    /// There is at least one point.
    fn fits(&self, places: Range<usize>, probe: FitProbe<'_>) -> bool;

    /// Whether pieces as long as these would make their products too wide.
    fn has_too_wide_products(&self, _runs: &[Range<usize>], _longest: usize) -> bool {
        false
    }

    /// What a lookup may return at each place, if that is listed.
    fn listed_values(&self) -> Option<&[i64]> {
        None
    }
}

/// Asks whether polynomials of one degree fit, with room to spare for rounding them.
#[derive(Clone, Copy)]
pub(in crate::layout) struct FitProbe<'a> {
    pub bounds: &'a dyn Segmentable,
    pub degree: usize,
    /// See [`Fit::stray`](super::fit::Fit::stray).
    pub budget_share: f64,
    pub most_pieces: usize,
}

impl PieceSpan {
    /// The 2^`bits` points from `origin`, as far as they lie before `end`.
    pub fn aligned(origin: usize, bits: u32, end: usize) -> Self {
        Self { places: origin..end.min(origin + (1 << bits)), offsets: Offsets::counted(bits) }
    }

    /// The greatest place along it, as a fraction of `point` bits.
    pub fn last_x(&self, x_bits: u32) -> i64 {
        let Offsets { first, step, bits } = self.offsets;
        let Some(last) = self.places.len().checked_sub(1) else { return 0 };
        (first + last as i64 * step) << (x_bits - bits)
    }
}

impl Offsets {
    pub fn counted(bits: u32) -> Self {
        Self { first: 0, step: 1, bits }
    }
}

impl Segmentation {
    pub fn new(partition: impl Partition + 'static, pieces: Vec<PieceSpan>) -> Self {
        Self { partitions: vec![Arc::new(partition)], pieces, stores_stretches: false }
    }

    /// The fewest bits that hold every piece's places.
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

    /// The points that are no exceptions.
    pub fn covered(&self) -> Range<usize> {
        let mut filled = self.pieces.iter().map(|piece| &piece.places).filter(|at| !at.is_empty());
        let first: Range<usize> = filled.next().cloned().unwrap_or(0..0);
        first.start..filled.next_back().map_or(first.end, |last| last.end)
    }
}

impl FitProbe<'_> {
    /// Leaves out cuts that have too many more pieces than this to be chosen for their speed.
    pub fn competing_with(self, pieces: usize) -> Self {
        Self { most_pieces: self.most_pieces.min(256 + 32 * pieces), ..self }
    }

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
