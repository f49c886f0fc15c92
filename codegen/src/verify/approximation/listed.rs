//! The true values of a list, held so that neither a double nor a 64-bit integer is rounded.
//!
//! A double cannot hold every integer beyond 2^53, and an integer cannot hold a fraction. So each
//! value is split into its nearest whole number and what is left: 2.75 is 3 and -0.25. The whole
//! parts of a result and a value are subtracted as integers, and only then does a double come in.

use std::sync::Arc;

use crate::program::real;

/// A list of real values. Each is `origin` + a whole number + a fraction.
#[derive(Clone)]
pub(crate) struct ListedValues {
    /// Zero, unless another number is needed to bring the whole numbers within an `i64`.
    pub origin: i128,
    pub wholes: Arc<Vec<i64>>,
    /// Each fraction is from −½ to ½. There are none if all are zero.
    pub fractions: Arc<Vec<f64>>,
}

impl ListedValues {
    /// The whole number that is nearest to the value at this index.
    pub fn whole(&self, at: usize) -> i128 {
        self.origin + i128::from(self.wholes[at])
    }

    /// The value at this index, less its nearest whole number.
    pub fn fraction(&self, at: usize) -> f64 {
        self.fractions.get(at).copied().unwrap_or(0.0)
    }

    /// The value at this index, rounded to a double.
    pub fn as_f64(&self, at: usize) -> f64 {
        real(self.whole(at)) + self.fraction(at)
    }

    /// Interpolates linearly at a fractional index. Beyond either end the value stays level.
    pub(super) fn between(&self, place: f64) -> f64 {
        let last: usize = self.wholes.len() - 1;
        let place: f64 = place.clamp(0.0, last as f64);
        let (before, after) =
            (self.as_f64(place as usize), self.as_f64(last.min(place as usize + 1)));
        before + (after - before) * place.fract()
    }

    /// The distance of a result from the value at this index.
    pub(super) fn error(&self, at: usize, result: i128) -> f64 {
        (real(result - self.whole(at)) - self.fraction(at)).abs()
    }

    /// Whether a result lies within `bound` of a value.
    pub(super) fn is_near(&self, at: usize, result: i128, bound: f64) -> bool {
        // A double holds a large distance only roughly, so the whole parts are compared first.
        let above: i128 = result - self.whole(at);
        let slack = real(bound as i128 - above.abs()) + bound.fract();
        let outwards = if above == 0 { -self.fraction(at).abs() } else { self.fraction(at) };
        slack + if above < 0 { -outwards } else { outwards } >= 0.0
    }

    /// The distance from the least value to the greatest.
    pub fn span(&self) -> f64 {
        let value = |at: usize| (self.wholes[at], self.fraction(at));
        let (mut least, mut most) = (value(0), value(0));
        for next in (1..self.wholes.len()).map(value) {
            least = if next < least { next } else { least };
            most = if next > most { next } else { most };
        }
        most.0.abs_diff(least.0) as f64 + (most.1 - least.1)
    }
}
