//! A division of a corridor into pieces, and the test that proposes such divisions.

use std::ops::Range;
use std::rc::Rc;

use crate::layout::pieces::Partition;

#[derive(Clone)]
pub(super) struct Piece {
    /// The points that it fits. There are none if exceptions stand in for all of them.
    pub points: Range<usize>,
    pub places: Places,
}

/// How far along a piece the lookup finds its points.
#[derive(Clone, Copy)]
pub(super) struct Places {
    pub first: i64,
    pub step: i64,
    /// They are fractions of this many bits.
    pub bits: u32,
}

#[derive(Clone)]
pub(super) struct Cut {
    /// Each finds the same pieces.
    pub partitions: Vec<Rc<dyn Partition>>,
    pub pieces: Vec<Piece>,
    /// Whether a column has to stretch the places of shorter pieces.
    pub stores_stretches: bool,
}

/// Two cuts with one outline give lookups that differ only in their numbers.
#[derive(PartialEq)]
pub(super) struct Outline {
    pub pieces: usize,
    partition: String,
    point: u32,
    stores_stretches: bool,
    covered: Range<usize>,
}

/// A corridor that can be cut: one that lists its points, or one that is sampled.
pub(super) trait Fittable {
    fn length(&self) -> usize;

    /// There is at least one point.
    fn fits(&self, points: Range<usize>, probe: Probe<'_>) -> bool;

    /// Whether pieces as long as these would make their products too wide.
    fn crowds_products(&self, runs: &[Range<usize>], longest: usize) -> bool;
}

/// Asks whether polynomials of one degree fit, with room to spare for rounding them.
#[derive(Clone, Copy)]
pub(super) struct Probe<'a> {
    pub corridor: &'a dyn Fittable,
    pub degree: usize,
    /// See [`Fit::stray`](super::minimax::Fit::stray).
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

impl Cut {
    pub fn new(partition: impl Partition + 'static, pieces: Vec<Piece>) -> Self {
        Self { partitions: vec![Rc::new(partition)], pieces, stores_stretches: false }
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
        points.is_empty() || self.corridor.fits(points, *self)
    }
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
