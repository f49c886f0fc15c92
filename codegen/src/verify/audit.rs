//! Holds the results of a curve to the values that were given, entry by entry.

use std::rc::Rc;

use super::Allowance;
use crate::Accuracy;
use crate::program::real;

/// Each value is `origin` + a whole number + a fraction, so that neither a float nor a 64-bit
/// integer is rounded.
#[derive(Clone)]
pub(crate) struct Given {
    /// The origin is zero, unless another brings the whole numbers within an `i64`.
    pub origin: i128,
    pub wholes: Rc<Vec<i64>>,
    /// Each fraction is from −½ to ½. There are none if all are zero.
    pub fractions: Rc<Vec<f64>>,
}

impl Given {
    fn fraction(&self, at: usize) -> f64 {
        self.fractions.get(at).copied().unwrap_or(0.0)
    }

    /// The value as near as a float has it.
    pub fn rough(&self, at: usize) -> f64 {
        real(self.origin + i128::from(self.wholes[at])) + self.fraction(at)
    }

    /// Whether a result lies within `bound` of a value, given how far it is above the whole part.
    pub fn is_near(&self, at: usize, above: i128, bound: f64) -> bool {
        // A float holds a large distance only roughly, so whole parts are compared apart.
        let spare = real(bound as i128 - above.abs()) + bound.fract();
        let outwards = if above == 0 { -self.fraction(at).abs() } else { self.fraction(at) };
        spare + if above < 0 { -outwards } else { outwards } >= 0.0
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

/// The order that a monotone curve's results keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trend {
    Rising,
    Falling,
}

impl Trend {
    /// Whether one result may follow another by this step.
    pub fn allows(self, step: i128) -> bool {
        if self == Self::Rising { step >= 0 } else { step <= 0 }
    }

    pub fn is_kept_by(self, results: impl Iterator<Item = i64>) -> bool {
        results.is_sorted_by(|before, after| self.allows(i128::from(*after) - i128::from(*before)))
    }
}

/// What is promised of a curve's results.
#[derive(Clone, Copy)]
pub(crate) struct Bound<'a> {
    pub given: &'a Given,
    pub allowance: Allowance,
    pub trend: Option<Trend>,
}

/// It must be shown the results in order, and keeps the figures of their errors.
#[derive(Default)]
pub(crate) struct Audit {
    previous: Option<i128>,
    largest: f64,
    largest_use: f64,
    squares: f64,
    count: f64,
}

impl Audit {
    pub(super) fn accepts(
        &mut self,
        bound: Bound<'_>,
        at: usize,
        result: i128,
        matters: bool,
    ) -> bool {
        let Bound { given, allowance, trend } = bound;
        let allowed: f64 = allowance.at(given.rough(at));
        let above = result - given.origin - i128::from(given.wholes[at]);
        let error = (real(above) - given.fraction(at)).abs();
        if matters {
            self.largest = self.largest.max(error.min(allowed));
            self.largest_use = self.largest_use.max(error / allowed);
            (self.squares, self.count) = (self.squares + error * error, self.count + 1.0);
        }
        let step = result - self.previous.replace(result).unwrap_or(result);
        (given.is_near(at, above, allowed) || !matters)
            && trend.is_none_or(|trend| trend.allows(step))
    }

    pub(super) fn accuracy(&self, Bound { allowance, trend, .. }: Bound<'_>) -> Accuracy {
        Accuracy {
            bound: allowance.units,
            relative_bound: allowance.share,
            largest: self.largest,
            largest_use: self.largest_use.min(1.0),
            is_enumerated: true,
            rms: (self.squares / self.count.max(1.0)).sqrt(),
            is_monotone: trend.is_some(),
        }
    }
}
