//! Logarithmic segmentation: pieces that double in length with the distance from a steep start, as
//! the steps between floats do. It suits roots, logarithms and reciprocals.
//!
//! ```text
//! 256 places, 3 octaves:    0..32    32..64    64..128    128..256
//! ```
//!
//! Each of those parts may be split into 2, 4, 8 or 16 equal pieces. The lookup needs no data to
//! find one. It normalises the place, by doubling it until its top bit is set or the octaves run
//! out. The number of doublings then gives the octave, the top bits the piece within it, and the
//! rest x.
//!
//! A curve that is steep at its other end is first [`Reversed`].

use std::fmt;
use std::sync::Arc;

use super::dyadic::{equal_pieces, shortest_bits};
use super::{FitProbe, PieceSpan, Segmentation};
use crate::layout::Plan;
use crate::layout::approximate::bounds::ListedBounds;
use crate::layout::pieces::{Partition, piece_and_x};
use crate::layout::plan::Layout;
use crate::program::{Body, Expr, Interval, Role};
use crate::verify::Trend;

/// Each octave has 2 to at most this power of pieces. For more, an index is smaller.
const MAX_SPLIT_BITS: u32 = 4;

/// Finds a piece by normalising the place. The places below the first octave are cut as that octave
/// is.
#[derive(Clone, Copy)]
struct OctavePartition {
    /// The bits of a place.
    index_bits: u32,
    /// The number of octaves.
    count: u32,
    /// Each octave has 2 to this power of pieces.
    split_bits: u32,
}

/// The layout of a sequence that is stored from its last entry to its first.
pub(in crate::layout) struct Reversed(pub Plan);

/// The segmentation by octaves that has the fewest pieces. `None` if none fits, or it has too many.
pub(in crate::layout) fn segment(
    probe: FitProbe<'_>,
    dyadic: &[PieceSpan],
) -> Option<Segmentation> {
    let length = probe.bounds.length();
    let index_bits = Interval::below(length).bits();
    let fitting = |split_bits: u32| {
        let counts = 2..index_bits.saturating_sub(split_bits);
        let mut all = counts.map(|count| OctavePartition { index_bits, count, split_bits });
        let fits =
            |piece: &PieceSpan| shortest_bits(dyadic, piece.places.clone()) >= piece.offsets.bits;
        all.find(|octaves| octaves.pieces(length).iter().all(fits))
    };
    let segmentations = (0..=MAX_SPLIT_BITS)
        .filter_map(fitting)
        .map(|one| Segmentation::new(one, one.pieces(length)));
    segmentations
        .min_by_key(|segmentation| segmentation.pieces.len())
        .filter(|segmentation| segmentation.pieces.len() <= probe.max_pieces)
}

/// The bounds from last to first, if their last end is more than twice as steep as their first.
pub(in crate::layout) fn reversed(bounds: &ListedBounds) -> Option<ListedBounds> {
    let (preferred, last) = (&bounds.preferred, bounds.len() - 1);
    let near = (last / 64).max(1);
    let is_steeper = preferred[last].abs_diff(preferred[last - near])
        > 2 * preferred[0].abs_diff(preferred[near]);
    let opposite =
        |trend: Trend| if trend == Trend::Rising { Trend::Falling } else { Trend::Rising };
    is_steeper.then(|| ListedBounds {
        trend: bounds.trend.map(opposite),
        ..bounds.rearranged(|values| Arc::new(values.iter().rev().copied().collect()))
    })
}

impl OctavePartition {
    fn pieces(self, length: usize) -> Vec<PieceSpan> {
        let first_bits = self.index_bits - self.count;
        let octaves = (first_bits..self.index_bits).map(|bits| (1 << bits, bits));
        let split = |(start, bits): (usize, u32)| {
            equal_pieces(start..length.min(start + (1 << bits)), bits - self.split_bits)
        };
        [(0, first_bits)].into_iter().chain(octaves).flat_map(split).collect()
    }
}

impl Partition for OctavePartition {
    fn locate(&self, body: &mut Body<'_>, _: Role, at: &[Expr], x_bits: u32) -> [Expr; 2] {
        // Small cores have no instruction that counts leading zeros, so this is a binary search.
        let mut doublings_left = self.count - 1;
        let (mut scaled, mut first) =
            (at[0].clone(), Expr::from(doublings_left << self.split_bits));
        while doublings_left > 0 {
            let doublings = doublings_left.div_ceil(2);
            let is_low = scaled.is_below(1_i128 << (self.index_bits - doublings));
            let doubled =
                (&scaled * (1_i128 << doublings)).within(Interval::below(1 << self.index_bits));
            scaled = body.select("scaled", is_low.clone(), doubled, scaled);
            first = body.select("first", is_low, &first - (doublings << self.split_bits), first);
            doublings_left -= doublings;
        }
        let [within, along] =
            piece_and_x(body, &scaled, self.index_bits - 1 - self.split_bits, x_bits);
        [first + within, along]
    }

    fn description(&self) -> String {
        let pieces = if self.split_bits == 0 { "piece" } else { "pieces" };
        format!(
            "{} octaves and the start, with {} {pieces} to each",
            self.count,
            1 << self.split_bits
        )
    }
}

impl fmt::Display for OctavePartition {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "octaves/{}", (self.count + 1) << self.split_bits)
    }
}

impl Layout for Reversed {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        body.explain(|| format!("The {} are indexed backwards, from the last.", role.plural()));
        let from_end = body.bind("backwards", Expr::from(self.0.length() - 1) - &at[0]);
        self.0.value(body, role, &[from_end])
    }
}

impl fmt::Display for Reversed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "reversed({})", self.0)
    }
}
