//! One piece of listed bounds, as the minimax fit sees it.
//!
//! A lookup takes the floor of its polynomial. So a place that allows the results 7 to 9 allows the
//! real values from 7 up to 10, which have a midpoint of 8.5 and a radius of 1.5. Every place of
//! the piece is a point of the fit.
//!
//! Segmentation asks its questions of listed bounds through this view too.

use std::ops::Range;

use super::ListedBounds;
use crate::layout::approximate::fit::{FitGoal, FitPoints, evaluate};
use crate::layout::approximate::segmentation::{FitProbe, Offsets, PieceSpan, Segmentable};
use crate::layout::pieces::Terms;
use crate::program::Interval;
use crate::verify::Trend;

/// If a piece's rise times its length is beyond this, a 32-bit product has no bits left for a
/// fraction.
const LARGEST_AREA: u128 = 1 << 29;

/// A long scan takes so many places at a time.
const BLOCK: usize = 64;
/// The maximum of a block is found in so many independent lanes, which a vector can hold.
const LANES: usize = 4;

/// The places of one piece, with their bounds and their x.
#[derive(Clone)]
pub(in crate::layout) struct ListedPoints<'a> {
    pub bounds: &'a ListedBounds,
    /// The places of the piece. There is at least one.
    pub places: Range<usize>,
    pub offsets: Offsets,
    /// The factor from an offset to the fit's x, which would be 1 at the place after the last.
    scale: f64,
}

impl<'a> ListedPoints<'a> {
    pub fn new(bounds: &'a ListedBounds, PieceSpan { places, offsets }: PieceSpan) -> Self {
        let scale = 1.0 / (offsets.first + places.len() as i64 * offsets.step) as f64;
        Self { bounds, places, offsets, scale }
    }

    /// The offset that the lookup finds for the place `at`.
    #[inline(always)]
    pub fn offset(&self, at: usize) -> i64 {
        self.offsets.first + (at - self.places.start) as i64 * self.offsets.step
    }

    /// The least and the greatest result at a place.
    ///
    /// With a trend, two neighbouring pieces agree on a level between them that neither crosses.
    /// Each can then be fitted alone, and the whole is still monotone.
    #[inline(always)]
    pub fn allowed(&self, at: usize) -> (i64, i64) {
        let ListedBounds { lows, highs, preferred, trend } = self.bounds;
        let (mut low, mut high) = (lows[at], highs[at]);
        let (is_first, is_last) = (at == self.places.start, at + 1 == self.places.end);
        if let (Some(trend), true) = (trend, is_first || is_last) {
            for (is_end, join, is_lower) in [(is_first, at, true), (is_last, at + 1, false)] {
                if is_end && (1..preferred.len()).contains(&join) {
                    let level = (preferred[join - 1] + preferred[join]) >> 1;
                    match is_lower == (*trend == Trend::Rising) {
                        true => low = low.max(level),
                        false => high = high.min(level),
                    }
                }
            }
        }
        (low, high)
    }

    /// The size of the largest weighted error in the block that starts at `first`. It ignores any
    /// trend. Most of a search is spent here, so it has no branch and compiles to vector
    /// instructions.
    fn worst_error_in_block(&self, terms: &Terms<f64>, first: usize) -> f64 {
        let ListedBounds { lows, highs, .. } = self.bounds;
        let (lows, highs): (&[i64], &[i64]) = (&lows[first..][..BLOCK], &highs[first..][..BLOCK]);
        let (first_offset, step) = (self.offset(first) as f64, self.offsets.step as f64);
        let mut errors: [f64; BLOCK] = [0.0; BLOCK];
        for at in 0..BLOCK {
            let (low, high): (f64, f64) = (lows[at] as f64, highs[at] as f64 + 1.0);
            let x: f64 = (first_offset + step * f64::from(at as i32)) * self.scale;
            errors[at] = (low + high - 2.0 * evaluate(terms, x)).abs() / (high - low);
        }
        let greater = |one: f64, other: f64| if one > other { one } else { other };
        let mut greatest: [f64; LANES] = [0.0; LANES];
        for next in errors.chunks_exact(LANES) {
            greatest = std::array::from_fn(|lane| greater(greatest[lane], next[lane]));
        }
        greatest.into_iter().fold(0.0, greater)
    }
}

/// The interval at each point has the real values whose floor is allowed.
impl FitPoints for ListedPoints<'_> {
    #[inline(always)]
    fn points(&self) -> Range<usize> {
        self.places.clone()
    }

    fn base(&self) -> f64 {
        self.bounds.preferred[self.places.start] as f64
    }

    fn keeps_trend(&self, terms: &Terms<f64>) -> bool {
        let Some(trend) = self.bounds.trend else { return true };
        trend.is_kept_by(self.places.clone().map(|at| evaluate(terms, self.x(at)).floor() as i64))
    }

    fn around_worst(&self, terms: &Terms<f64>, places: Range<usize>) -> Range<usize> {
        if places.len() < 4 * BLOCK || self.bounds.trend.is_some() {
            return places;
        }
        let firsts = places.clone().step_by(BLOCK).map(|first| first.min(places.end - BLOCK));
        let errors = firsts.map(|first| (first, self.worst_error_in_block(terms, first)));
        let worst = errors.reduce(|worst, next| if next.1 > worst.1 { next } else { worst });
        worst.map_or(places, |(first, _)| first..first + BLOCK)
    }

    #[inline(always)]
    fn midpoint_and_radius(&self, at: usize) -> (f64, f64) {
        let (low, high) = self.allowed(at);
        ((low + high + 1) as f64 * 0.5, (high + 1 - low) as f64 * 0.5)
    }

    #[inline(always)]
    fn x(&self, at: usize) -> f64 {
        self.offset(at) as f64 * self.scale
    }
}

impl Segmentable for ListedBounds {
    fn length(&self) -> usize {
        self.len()
    }

    fn fits(
        &self,
        places: Range<usize>,
        FitProbe { degree, budget_share, .. }: FitProbe<'_>,
    ) -> bool {
        let listed = ListedPoints::new(self, PieceSpan { places, offsets: Offsets::counted(0) });
        let reaches = |degree: usize| {
            listed
                .fit(FitGoal { degree, fixed_intercept: None, budget_share, wants_best: false })
                .is_some()
        };
        // A lower degree can keep a trend where a higher one wavers.
        let lowest = if self.trend.is_some() { 0 } else { degree };
        (lowest..=degree).rev().any(reaches)
    }

    fn listed_values(&self) -> Option<&[i64]> {
        Some(&self.preferred)
    }

    fn has_too_wide_products(&self, spans: &[Range<usize>], longest: usize) -> bool {
        let rise = |span: &Range<usize>| Interval::of(&self.preferred[span.clone()]).bits();
        (longest.next_power_of_two() as u128) << spans.iter().map(rise).max().unwrap_or(0)
            > LARGEST_AREA
    }
}
