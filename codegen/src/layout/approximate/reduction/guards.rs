//! Steps that make a few results exact, where the pieces alone would have to be too precise for that.
//!
//! An exact point may be left to a [special case](crate::layout::approximate::cases). A dead zone turns
//! each level near zero into zero. The pieces then only have to pass through that zone where the function
//! crosses zero, and no result beside the crossing has the wrong sign.

use super::CoordinateFrame;
use crate::layout::approximate::reconstruction::{AllowedLevels, LevelScale};
use crate::layout::arithmetic::size_of;
use crate::program::{Body, Expr, Interval, real};

#[derive(Clone, Default, PartialEq)]
pub(in crate::layout) struct Guards {
    /// The ranks of those arguments.
    pub special_cases: Vec<i128>,
    /// A level of up to this size counts as zero.
    pub dead_zone: i128,
}

impl Guards {
    /// All that may help the pieces for these keys.
    pub fn all(frame: &CoordinateFrame, keys: Interval) -> Self {
        let (promise, is_fitted) = (frame.promise(), |rank: &i128| keys.has(frame.key_of(*rank)));
        let is_zero =
            |rank: &i128| promise.limits_for(promise.value_ranked(*rank)) == Interval::only(0);
        let exact = promise.exact_at.iter().copied().filter(is_fitted);
        // A level that is too low by the zone's size must still be beyond it, once zero is too far off.
        let units: f64 = promise.allowance.units;
        let size: f64 = match frame.scale {
            LevelScale::FloatBits { .. } => frame.scale.level(units / 2.0).abs(),
            LevelScale::Whole | LevelScale::Fixed { .. } => (frame.scale.level(units) - 1.0) / 2.0,
        };
        let has_zeros: bool = frame.curve.sample.sign_changes.iter().any(is_fitted);
        Self {
            special_cases: exact.filter(|rank| !is_zero(rank)).collect(),
            dead_zone: if has_zeros && promise.zero.is_some() { size as i128 } else { 0 },
        }
    }

    /// What a level must lie within, if it is to be allowed after the dead zone.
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
            "A result that is nearly zero is zero, so none has the wrong sign.".to_owned()
        });
        let level: Expr = body.bind("rough", level);
        let size: Expr = if frame.is_unsigned { level.clone() } else { size_of(body, &level) };
        let beyond = Interval::new(if frame.is_unsigned { 0 } else { i128::MIN }, i128::MAX);
        body.choice(size.is_above(self.dead_zone), level.within(beyond), 0)
    }
}
