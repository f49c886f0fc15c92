//! Levels: the whole numbers in which a lookup works out its result, and the results that they
//! stand for.
//!
//! A lookup has no floating point, so a float result is computed as a whole number too:
//!
//! ```text
//! scale                     the level of 1.5     suits
//! 13 bits of fraction       12288                an error in units
//! the float's own bits      0x3FC0_0000          a relative error
//! ```
//!
//! [`AllowedLevels`] is the promise for one argument, translated into levels. The steps of a
//! reduction pass it inwards, until it becomes an interval for the pieces.

use crate::layout::approximate::bounds::intersection;
use crate::layout::arithmetic::{exponent, float_bits};
use crate::program::{Body, Coding, Expr, power_of_two, real};

/// A fixed-point scale makes the least allowed error at least 2 to this power of levels, if a word
/// has the bits. Finer levels lose less of the error to their floor, but make every term wider.
const FINENESS: i32 = 3;

/// With these bits of fraction, every word but 0 is a normal float.
const FRACTIONS: std::ops::RangeInclusive<i32> = -96..=126;

/// What a level stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::layout) enum LevelScale {
    /// The level is the result.
    Whole,
    /// The level is a fixed-point number with so many bits of fraction, which is then made a float.
    Fixed { fraction: i32 },
    /// The level is the bits of the float's size, and so about its logarithm. The sign is constant.
    FloatBits { is_negative: bool },
}

/// The levels that keep a promise: those in both of two intervals.
///
/// The two are kept apart because a floor treats them differently: see [`Self::before_floor`].
#[derive(Clone, Copy, Debug)]
pub(in crate::layout) struct AllowedLevels {
    /// The real levels that are within the error.
    pub within_error: [f64; 2],
    /// The whole levels that keep the limits of the results, their sign, and any exact point.
    pub limits: [f64; 2],
}

impl LevelScale {
    /// A fixed-point scale for values of up to the size `largest`, and errors down to
    /// `least_error`. `None` if a word has too few bits for both.
    pub fn fixed(largest: f64, least_error: f64) -> Option<Self> {
        let finest: i32 = i32::BITS as i32 - 2 - exponent(largest.max(least_error) * 1.01);
        let fraction: i32 = (FINENESS - exponent(least_error)).min(finest).max(*FRACTIONS.start());
        let is_fine_enough: bool =
            FRACTIONS.contains(&fraction) && least_error * power_of_two(fraction) > 1.0;
        is_fine_enough.then_some(Self::Fixed { fraction })
    }

    /// The real level of a value. A value between two results has a level between theirs, and a
    /// negated value has the negated level.
    pub fn level(self, value: f64) -> f64 {
        match self {
            Self::Whole => value,
            Self::Fixed { fraction } => value * power_of_two(fraction),
            Self::FloatBits { is_negative } => real_rank(if is_negative { -value } else { value }),
        }
    }

    /// The levels for the results within `error` of a value, and within these limits.
    pub fn allowed(self, value: f64, error: f64, limits: [f64; 2]) -> AllowedLevels {
        let lost: f64 = match self {
            Self::Fixed { .. } => (value.abs() + error) * f64::from(f32::EPSILON),
            Self::Whole | Self::FloatBits { .. } => 0.0,
        };
        let levels = |[low, high]: [f64; 2]| match self {
            Self::FloatBits { is_negative: true } => [self.level(high), self.level(low)],
            _ => [self.level(low), self.level(high)],
        };
        // A float is rounded toward zero, which loses room on that side alone.
        let [below, above] =
            if value < 0.0 { [error, error - lost] } else { [error - lost, error] };
        let [least, most] = levels(limits);
        AllowedLevels {
            within_error: levels([value - below, value + above]),
            limits: [least.ceil(), most.floor()],
        }
    }

    /// Writes the steps from a level to its result. The caller adds the sign to a float's bits.
    pub fn write(self, body: &mut Body<'_>, level: Expr) -> Expr {
        match self {
            Self::Whole | Self::FloatBits { .. } => level,
            Self::Fixed { fraction } => {
                body.explain(|| {
                    format!(
                        "The result is computed in fixed point, with {fraction} bits of fraction, \
                         and is then made a float."
                    )
                });
                float_bits(body, &level, fraction)
            }
        }
    }
}

/// The rank of a float, extended to all real numbers by straight lines between the floats.
pub(in crate::layout) fn real_rank(value: f64) -> f64 {
    let size: f64 = value.abs().min(f32::MAX.into());
    let nearest: i128 = Coding::Float.nearest_rank(size);
    let below: i128 = nearest - i128::from(Coding::Float.value(nearest) > size);
    let (low, high): (f64, f64) = (Coding::Float.value(below), Coding::Float.value(below + 1));
    (real(below) + (size - low) / (high - low)).copysign(value)
}

/// The inverse of [`real_rank`].
pub(in crate::layout) fn value_of_rank(rank: f64) -> f64 {
    let below: f64 = rank.abs().floor().min(f32::MAX.to_bits().into());
    let [low, high] = [below, below + 1.0].map(|rank| f64::from(f32::from_bits(rank as u32)));
    let beyond: f64 = rank.abs() - below;
    (if beyond > 0.0 { low + (high - low) * beyond } else { low }).copysign(rank)
}

impl AllowedLevels {
    /// Exactly the whole levels from `least` to `most`.
    pub fn between(least: f64, most: f64) -> Self {
        Self { within_error: [least - 1.0, most + 1.0], limits: [least, most] }
    }

    /// The least and the greatest whole level.
    pub fn whole_bounds(self) -> [f64; 2] {
        intersection([self.within_error[0].ceil(), self.within_error[1].floor()], self.limits)
    }

    /// The levels that both allow.
    pub fn intersect(self, other: Self) -> Self {
        Self {
            within_error: intersection(self.within_error, other.within_error),
            limits: intersection(self.limits, other.limits),
        }
    }

    /// The levels that give an allowed one when they are subtracted from `total`.
    pub fn subtracted_from(self, total: i128) -> Self {
        let reflected = |[low, high]: [f64; 2]| [real(total) - high, real(total) - low];
        Self { within_error: reflected(self.within_error), limits: reflected(self.limits) }
    }

    /// The real numbers whose floor is sure to be allowed.
    ///
    /// A proof over ranges knows only that a floor takes off less than 1. So 7.3 within 1 gives 7.3
    /// to 8.3, although anything from 7 up to 9 would do. A limit is whole, and loses no room in
    /// that way.
    pub fn before_floor(self) -> [f64; 2] {
        [
            (self.within_error[0] + 1.0).max(self.limits[0]),
            self.within_error[1].min(self.limits[1] + 1.0),
        ]
    }

    /// The allowed whole level that is nearest to `wanted`. `None` if there is none.
    pub fn nearest(self, wanted: f64) -> Option<i128> {
        let [least, most] = self.whole_bounds();
        (least <= most).then(|| wanted.round().clamp(least, most) as i128)
    }
}
