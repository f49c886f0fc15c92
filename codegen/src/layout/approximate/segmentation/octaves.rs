//! Pieces that double in length with the distance from a steep end, as a float's steps do.

use std::fmt;
use std::sync::Arc;

use super::halving::{bits_within, equal_pieces};
use super::{Piece, Probe, Segmentation};
use crate::layout::Plan;
use crate::layout::approximate::bounds::ListedBounds;
use crate::layout::pieces::{Partition, piece_and_place};
use crate::layout::plan::Layout;
use crate::program::{Body, Expr, Interval, Role};
use crate::verify::Trend;

/// Each octave has 2 to at most this power of pieces. For more, an index is smaller.
const MOST_SPLIT_BITS: u32 = 4;

/// The points below the first octave are cut as that octave is.
#[derive(Clone, Copy)]
struct Octaves {
    index_bits: u32,
    count: u32,
    /// Each has 2 to this power of pieces.
    split_bits: u32,
}

/// A sequence that is stored from its last entry to its first.
pub(in crate::layout) struct Reversed(pub Plan);

/// The cut with as few pieces as will do.
pub(in crate::layout) fn cut(probe: Probe<'_>, longest: &[Piece]) -> Option<Segmentation> {
    let length = probe.bounds.length();
    let index_bits = Interval::below(length).bits();
    let fitting = |split_bits: u32| {
        let counts = 2..index_bits.saturating_sub(split_bits);
        let mut all = counts.map(|count| Octaves { index_bits, count, split_bits });
        let fits = |piece: &Piece| bits_within(longest, piece.points.clone()) >= piece.places.bits;
        all.find(|octaves| octaves.pieces(length).iter().all(fits))
    };
    let cuts = (0..=MOST_SPLIT_BITS)
        .filter_map(fitting)
        .map(|one| Segmentation::new(one, one.pieces(length)));
    cuts.min_by_key(|cut| cut.pieces.len()).filter(|cut| cut.pieces.len() <= probe.most_pieces)
}

/// The bounds from its other end, if that is the steep one.
pub(in crate::layout) fn reversed(bounds: &ListedBounds) -> Option<ListedBounds> {
    let (best, last) = (&bounds.best, bounds.len() - 1);
    let near = (last / 64).max(1);
    let is_steeper = best[last].abs_diff(best[last - near]) > 2 * best[0].abs_diff(best[near]);
    let turned = |trend: Trend| if trend == Trend::Rising { Trend::Falling } else { Trend::Rising };
    is_steeper.then(|| ListedBounds {
        trend: bounds.trend.map(turned),
        ..bounds.rearranged(|values| Arc::new(values.iter().rev().copied().collect()))
    })
}

impl Octaves {
    fn pieces(self, length: usize) -> Vec<Piece> {
        let first_bits = self.index_bits - self.count;
        let octaves = (first_bits..self.index_bits).map(|bits| (1 << bits, bits));
        let split = |(start, bits): (usize, u32)| {
            equal_pieces(start..length.min(start + (1 << bits)), bits - self.split_bits)
        };
        [(0, first_bits)].into_iter().chain(octaves).flat_map(split).collect()
    }
}

impl Partition for Octaves {
    fn locate(&self, body: &mut Body<'_>, _: Role, at: &[Expr], point: u32) -> [Expr; 2] {
        // Small cores have no instruction that counts leading zeros.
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
            piece_and_place(body, &scaled, self.index_bits - 1 - self.split_bits, point);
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

impl fmt::Display for Octaves {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "octaves/{}", (self.count + 1) << self.split_bits)
    }
}

impl Layout for Reversed {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        body.explain(|| format!("The {} are counted from the last.", role.name));
        let from_end = body.bind("backwards", Expr::from(self.0.length() - 1) - &at[0]);
        self.0.value(body, role, &[from_end])
    }
}

impl fmt::Display for Reversed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "reversed({})", self.0)
    }
}
