//! Segmentation: where the bounds are cut into pieces, and how a lookup finds its piece.
//!
//! Finding a piece quickly and needing few of them pull in opposite ways. A square root is steep near
//! 0. [Even](even) pieces are found by one shift, but all must be as short as the first. [Octaves](octaves)
//! double in length and take a few tests. [Searched](searched) pieces are each as long as they can be, and
//! take a binary search. An [index](indexed) lies between, and [knots] share the ends of straight lines.
//!
//! Each kind only asks a [`Probe`] whether some places have a fit. All are offered, and the costs decide.

pub(super) mod even;
mod exceptions;
pub(super) mod halving;
mod indexed;
pub(super) mod knots;
pub(super) mod octaves;
mod searched;

use std::ops::Range;
use std::sync::Arc;

pub(super) use exceptions::Exceptions;

use crate::Target;
use crate::layout::pieces::Partition;

#[derive(Clone)]
pub(in crate::layout) struct Piece {
    /// The points that it fits. There are none if exceptions stand in for all of them.
    pub points: Range<usize>,
    pub places: Places,
}

/// How far along a piece the lookup finds its points.
#[derive(Clone, Copy)]
pub(in crate::layout) struct Places {
    pub first: i64,
    pub step: i64,
    /// They are fractions of this many bits.
    pub bits: u32,
}

#[derive(Clone)]
pub(in crate::layout) struct Segmentation {
    /// Each finds the same pieces.
    pub partitions: Vec<Arc<dyn Partition>>,
    pub pieces: Vec<Piece>,
    /// Whether a column has to stretch the places of shorter pieces.
    pub stores_stretches: bool,
}

/// Two cuts with one outline give lookups that differ only in their numbers.
#[derive(PartialEq)]
pub(in crate::layout) struct Outline {
    pub pieces: usize,
    partition: String,
    point: u32,
    stores_stretches: bool,
    covered: Range<usize>,
}

/// What a segmentation needs to know of error bounds.
pub(in crate::layout) trait Bounds {
    fn length(&self) -> usize;

    /// There is at least one point.
    fn fits(&self, points: Range<usize>, probe: Probe<'_>) -> bool;

    /// Whether pieces as long as these would make their products too wide.
    fn crowds_products(&self, _runs: &[Range<usize>], _longest: usize) -> bool {
        false
    }

    /// What a lookup may return at each place, if that is listed.
    fn listed_values(&self) -> Option<&[i64]> {
        None
    }
}

/// Asks whether polynomials of one degree fit, with room to spare for rounding them.
#[derive(Clone, Copy)]
pub(in crate::layout) struct Probe<'a> {
    pub bounds: &'a dyn Bounds,
    pub degree: usize,
    /// See [`Fit::stray`](super::fit::Fit::stray).
    pub most_stray: f64,
    pub most_pieces: usize,
}

impl Piece {
    /// The 2^`bits` points from `origin`, as far as they lie before `end`.
    pub fn aligned(origin: usize, bits: u32, end: usize) -> Self {
        Self { points: origin..end.min(origin + (1 << bits)), places: Places::counted(bits) }
    }

    /// The greatest place along it, as a fraction of `point` bits.
    pub fn last_place(&self, point: u32) -> i64 {
        let Places { first, step, bits } = self.places;
        let Some(last) = self.points.len().checked_sub(1) else { return 0 };
        (first + last as i64 * step) << (point - bits)
    }
}

impl Places {
    pub fn counted(bits: u32) -> Self {
        Self { first: 0, step: 1, bits }
    }
}

impl Segmentation {
    pub fn new(partition: impl Partition + 'static, pieces: Vec<Piece>) -> Self {
        Self { partitions: vec![Arc::new(partition)], pieces, stores_stretches: false }
    }

    /// The fewest bits that hold every piece's places.
    pub fn point(&self) -> u32 {
        self.pieces.iter().map(|piece| piece.places.bits).max().unwrap_or(0)
    }

    pub fn outline(&self) -> Outline {
        Outline {
            pieces: self.pieces.len(),
            partition: self.partitions[0].to_string(),
            point: self.point(),
            stores_stretches: self.stores_stretches,
            covered: self.covered(),
        }
    }

    /// The points that are no exceptions.
    pub fn covered(&self) -> Range<usize> {
        let mut filled = self.pieces.iter().map(|piece| &piece.points).filter(|at| !at.is_empty());
        let first: Range<usize> = filled.next().cloned().unwrap_or(0..0);
        first.start..filled.next_back().map_or(first.end, |last| last.end)
    }
}

impl Probe<'_> {
    /// Leaves out cuts that have too many more pieces than this to be chosen for their speed.
    pub fn rivalling(self, pieces: usize) -> Self {
        Self { most_pieces: self.most_pieces.min(256 + 32 * pieces), ..self }
    }

    pub fn fits(&self, points: Range<usize>) -> bool {
        points.is_empty() || self.bounds.fits(points, *self)
    }
}

/// The promising segmentations of each kind.
pub(super) fn all(probe: Probe<'_>, target: Target) -> Vec<Segmentation> {
    let length: usize = probe.bounds.length();
    let Some(longest) = halving::longest_pieces(probe, length) else { return Vec::new() };
    let (probe, is_listed) =
        (probe.rivalling(longest.len()), probe.bounds.listed_values().is_some());
    let mut cuts = if is_listed { even::cuts_with_exceptions(probe, &longest) } else { Vec::new() };
    cuts.extend(even::cut(probe, &longest, length));
    cuts.extend(is_listed.then(|| even::scaled_cut(probe, &longest)).flatten());
    cuts.extend(octaves::cut(probe, &longest));
    cuts.extend(indexed::cut(probe, &longest, target));
    cuts.extend(searched::cuts(probe, target));
    cuts
}

/// The last of `reached..missed` at which `holds`, to within `slack`. It holds at the first.
pub(super) fn furthest(
    (mut reached, mut missed): (usize, usize),
    slack: usize,
    holds: impl Fn(usize) -> bool,
) -> usize {
    while missed - reached > slack.max(1) {
        let middle = reached + (missed - reached) / 2;
        *(if holds(middle) { &mut reached } else { &mut missed }) = middle;
    }
    reached
}
