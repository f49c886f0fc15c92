//! Linear interpolation between points, as a function that can be proved over ranges.
//!
//! This is the function of a data sheet. Its model over a range is the chord between the range's
//! ends, plus an interval for how far the lines stray from that chord. They are furthest from it at
//! a corner or an end, so only those need to be looked at.

use super::{Enclosure, RealFunction, TaylorModel};

/// The six roundings in [`PiecewiseLinear::at`] lose less than this share of the larger end of a
/// line.
const ROUNDING: f64 = 8.0 * f64::EPSILON;

/// The straight lines through some points. The function is level before the first point and after
/// the last.
pub struct PiecewiseLinear {
    /// Each x and y, by rising x. There is at least one.
    pub points: Vec<[f64; 2]>,
}

impl PiecewiseLinear {
    /// How many points have an x of at most `argument`.
    fn up_to(&self, argument: f64) -> usize {
        self.points.partition_point(|&[x, _]| x <= argument)
    }

    /// The points on both sides of an argument. Beyond an end, both are the point at that end.
    fn around(&self, argument: f64) -> [[f64; 2]; 2] {
        let after: usize = self.up_to(argument);
        [self.points[after.saturating_sub(1)], self.points[after.min(self.points.len() - 1)]]
    }

    /// Encloses the value that exact arithmetic would give.
    fn exactly_at(&self, argument: f64) -> Enclosure {
        let [[x, y], [next_x, next_y]] = self.around(argument);
        let share = (Enclosure::from(argument) - x) / (Enclosure::from(next_x) - x);
        if next_x > x { (Enclosure::from(next_y) - y) * share + y } else { y.into() }
    }
}

impl RealFunction for PiecewiseLinear {
    fn at(&self, argument: f64) -> f64 {
        let [[x, y], [next_x, next_y]] = self.around(argument);
        if next_x > x { y + (next_y - y) * ((argument - x) / (next_x - x)) } else { y }
    }

    fn over(&self, arguments: TaylorModel) -> TaylorModel {
        let [first, last] = arguments.range();
        let start: f64 = self.at(first);
        // Any slope is sound, since the gaps are measured from it.
        let slope: f64 = (self.at(last) - start) / (last - first).max(f64::MIN_POSITIVE);
        let ends = [first, last].map(|end| (end, self.exactly_at(end)));
        let corners = self.points[self.up_to(first)..self.up_to(last)].iter();
        let (mut gaps, mut heights): (Enclosure, Enclosure) = (Enclosure::ZERO, ends[0].1);
        for (x, y) in corners.map(|&[x, y]| (x, y.into())).chain(ends) {
            gaps = gaps.hull(y - start - (Enclosure::from(x) - first) * slope);
            heights = heights.hull(y);
        }
        let outer = [first, last].into_iter().flat_map(|end| self.around(end));
        let sizes: Enclosure = outer.fold(heights, |sizes, [_, y]| sizes.hull(y.into()));
        let chord: TaylorModel = (arguments - first) * slope + start;
        (chord + gaps).within(heights) + Enclosure::around_zero(sizes.error(ROUNDING))
    }
}
