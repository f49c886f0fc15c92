//! Guards: steps that make a few results exact, where the pieces alone would have to be too precise
//! for that.
//!
//! Sampled pieces are judged by the worst that their rounding could do, so they can seldom promise
//! one exact result. Two kinds of guard take that duty from them:
//!
//! - An exact point may be left to a [special case](crate::layout::approximate::special_cases).
//! - A *dead zone* turns each level near zero into zero. Within an error of 5, the levels from −2
//!   to 2 all give 0. The pieces then only have to pass through that zone where the function
//!   crosses zero, and no result beside the crossing has the wrong sign.
//!
//! Each guard costs code and time, so the search also tries its best reduction without them.

use super::CoordinateFrame;
use crate::layout::approximate::reconstruction::{AllowedLevels, LevelScale};
use crate::layout::arithmetic::absolute_value;
use crate::program::{Body, Expr, Interval, real};

/// The guards of one reduction. The default is to have none.
#[derive(Clone, Default, PartialEq)]
pub(in crate::layout) struct Guards {
    /// The ranks of the arguments that are tested for.
    pub special_cases: Vec<i128>,
    /// A level of up to this size counts as zero. With 0 there is no dead zone.
    pub dead_zone: i128,
}

impl Guards {
    /// Every guard that may help the pieces for these keys.
    pub fn all(frame: &CoordinateFrame, keys: Interval) -> Self {
        let (promise, is_fitted) = (frame.promise(), |rank: &i128| keys.has(frame.key_of(*rank)));
        let is_zero =
            |rank: &i128| promise.limits_for(promise.value_ranked(*rank)) == Interval::only(0);
        let exact = promise.exact_at.iter().copied().filter(is_fitted);
        // The zone takes about half the error. Where the value is too large for zero to do, a level
        // may then be too low by the other half, and still be beyond the zone.
        let units: f64 = promise.allowance.units;
        let size: f64 = match frame.scale {
            LevelScale::FloatBits { .. } => frame.scale.level(units / 2.0).abs(),
            LevelScale::Whole | LevelScale::Fixed { .. } => (frame.scale.level(units) - 1.0) / 2.0,
        };
        let has_zeros: bool = frame.curve.sample.sign_changes.iter().any(is_fitted);
        Self {
            special_cases: exact.filter(|rank| !is_zero(rank)).collect(),
            dead_zone: if has_zeros && promise.zero_threshold.is_some() { size as i128 } else { 0 },
        }
    }

    /// The levels that give one of the `allowed` after the dead zone. If zero is allowed, so is the
    /// whole zone. Otherwise none of the zone is.
    pub fn before_dead_zone(&self, mut allowed: AllowedLevels) -> AllowedLevels {
        let (size, [least, most]) = (real(self.dead_zone), allowed.whole_bounds());
        if size == 0.0 {
            return allowed;
        }
        if least > 0.0 {
            allowed.limits[0] = allowed.limits[0].max(size + 1.0);
        } else if most < 0.0 {
            allowed.limits[1] = allowed.limits[1].min(-size - 1.0);
        } else {
            if least > -size {
                (allowed.within_error[0], allowed.limits[0]) = (-size - 1.0, -size);
            }
            if most < size {
                (allowed.within_error[1], allowed.limits[1]) = (size + 1.0, size);
            }
        }
        allowed
    }

    /// Writes the test that makes a small level zero, if there is a dead zone.
    pub fn write_dead_zone(
        &self,
        body: &mut Body<'_>,
        frame: &CoordinateFrame,
        level: Expr,
    ) -> Expr {
        if self.dead_zone == 0 {
            return level;
        }
        body.explain(|| {
            "A result that is nearly zero is made zero, so that none has the wrong sign.".to_owned()
        });
        let level: Expr = body.bind("rough", level);
        let size: Expr =
            if frame.is_unsigned { level.clone() } else { absolute_value(body, &level) };
        let beyond = Interval::new(if frame.is_unsigned { 0 } else { i128::MIN }, i128::MAX);
        body.choice(size.is_above(self.dead_zone), level.within(beyond), 0)
    }
}
