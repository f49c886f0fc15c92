//! The straight lines through some points, as a function that can be proved over ranges.

use crate::verify::{RealFunction, Taylor};

/// It is level before its first point and after its last.
pub struct Lines {
    /// Each x and y, by rising x. There is at least one.
    pub points: Vec<[f64; 2]>,
}

impl Lines {
    /// How many points have an x of at most this.
    fn up_to(&self, argument: f64) -> usize {
        self.points.partition_point(|&[x, _]| x <= argument)
    }

    /// The points on both sides of an argument, which are one point beyond an end.
    fn around(&self, argument: f64) -> [[f64; 2]; 2] {
        let after: usize = self.up_to(argument);
        [self.points[after.saturating_sub(1)], self.points[after.min(self.points.len() - 1)]]
    }
}

impl RealFunction for Lines {
    fn at(&self, argument: f64) -> f64 {
        let [[x, y], [next_x, next_y]] = self.around(argument);
        if next_x > x { y + (next_y - y) * ((argument - x) / (next_x - x)) } else { y }
    }

    /// The lines are furthest from any chord at their corners.
    fn over(&self, arguments: Taylor) -> Taylor {
        let [first, last] = arguments.range();
        let ends = [first, last].map(|end| [end, self.at(end)]);
        let (start, slope) =
            (ends[0][1], (ends[1][1] - ends[0][1]) / (last - first).max(f64::MIN_POSITIVE));
        let corners = self.points[self.up_to(first)..self.up_to(last)].iter().chain(&ends);
        let (mut gaps, mut heights): ([f64; 2], [f64; 2]) = ([0.0; 2], [start; 2]);
        for &[x, y] in corners {
            let gap: f64 = y - (start + (x - first) * slope);
            gaps = [gaps[0].min(gap), gaps[1].max(gap)];
            heights = [heights[0].min(y), heights[1].max(y)];
        }
        // A value on a line is rounded as coarsely as the larger of that line's ends.
        let outer = [first, last].into_iter().flat_map(|end| self.around(end)).map(|[_, y]| y);
        let size: f64 = outer.chain(heights).map(f64::abs).fold(0.0, f64::max);
        let rounding = Taylor::between(-8.0 * size * f64::EPSILON, 8.0 * size * f64::EPSILON);
        let chord: Taylor = (arguments - first) * slope + start;
        (chord + Taylor::between(gaps[0], gaps[1])).within(heights) + rounding
    }
}
