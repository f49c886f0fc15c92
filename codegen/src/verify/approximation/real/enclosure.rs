//! Interval arithmetic on doubles, with outward rounding.
//!
//! Each operation gives an interval that holds the exact result for all numbers in its operands.
//! The processor's rounding mode is never changed. A result is rounded to nearest, and an end that
//! may be inexact then moves out to the next double. That covers underflow: 1e-200 × 1e-200 is from
//! 0 to 5e-324, and not 0.
//!
//! The end of a sum stays where it is exact, as does that of a product with a power of two. So 1 -
//! x is not negative for x up to 1, and its square root has a value.
//!
//! An overflow, or a division by an interval that holds zero, gives [`Enclosure::UNKNOWN`].

use std::ops::{Add, Div, Mul, Neg, Sub};

use crate::program::{real, truncated};

/// The bits of a double that are all zero in a power of two.
const MANTISSA: u64 = (1 << (f64::MANTISSA_DIGITS - 1)) - 1;

/// The real numbers from one double to another. Unless both ends are finite, it is
/// [`Enclosure::UNKNOWN`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Enclosure {
    least: f64,
    most: f64,
}

impl Enclosure {
    /// A value that may be any number, or undefined. Arithmetic on it gives `UNKNOWN` again.
    pub const UNKNOWN: Self = Self { least: f64::NEG_INFINITY, most: f64::INFINITY };
    pub const ZERO: Self = Self { least: 0.0, most: 0.0 };

    /// The interval between two ends, which may come in either order.
    #[inline]
    pub fn between(one: f64, other: f64) -> Self {
        match (one.is_finite() && other.is_finite(), one <= other) {
            (false, _) => Self::UNKNOWN,
            (true, true) => Self { least: one, most: other },
            (true, false) => Self { least: other, most: one },
        }
    }

    /// The interval between two ends that are known to be in order.
    #[inline]
    fn ordered(least: f64, most: f64) -> Self {
        if least >= f64::MIN && most <= f64::MAX { Self { least, most } } else { Self::UNKNOWN }
    }

    /// An upper bound on the sum of these numbers' absolute values. It is quicker than adding them
    /// as enclosures.
    #[inline]
    pub fn sum_of_magnitudes<const COUNT: usize>(numbers: [f64; COUNT]) -> f64 {
        // Each addition loses at most half of `EPSILON`, and none can underflow.
        let sum: f64 = numbers.iter().fold(0.0, |sum, number| sum + number.abs());
        sum * (1.0 + (COUNT + 1) as f64 * f64::EPSILON)
    }

    /// The midpoint, and an upper bound on the radius around it.
    #[inline]
    pub fn split(self) -> (f64, f64) {
        let middle: f64 = self.middle();
        (middle, Self::sum_of_magnitudes([greater(self.most - middle, middle - self.least)]))
    }

    /// The interval from `-radius` to `radius`.
    #[inline]
    pub fn around_zero(radius: f64) -> Self {
        Self::ordered(-radius, radius)
    }

    /// Encloses a real number, such as π, given the double that is nearest to it.
    pub fn near(nearest: f64) -> Self {
        Self::ordered(-step_up(-nearest), step_up(nearest))
    }

    /// Encloses an integer, exactly if a double holds it.
    pub fn of_integer(number: i128) -> Self {
        let nearest: f64 = real(number);
        if truncated(nearest) == number { nearest.into() } else { Self::near(nearest) }
    }

    /// Encloses the exact product of two doubles.
    #[inline]
    pub fn product(one: f64, other: f64) -> Self {
        let nearest: f64 = one * other;
        if is_exact_product(one, other) { nearest.into() } else { Self::near(nearest) }
    }

    #[inline]
    pub fn is_known(self) -> bool {
        self.most.is_finite()
    }

    #[inline]
    pub fn ends(self) -> [f64; 2] {
        [self.least, self.most]
    }

    /// A double within it, near its centre.
    #[inline]
    pub fn middle(self) -> f64 {
        lesser(greater(self.least * 0.5 + self.most * 0.5, self.least), self.most)
    }

    /// The greatest absolute value of a number in it, which is known as its magnitude.
    #[inline]
    pub fn max_abs(self) -> f64 {
        greater(self.most, -self.least)
    }

    /// The least absolute value of a number in it, which is known as its mignitude. It is 0 if the
    /// interval holds zero.
    pub fn min_abs(self) -> f64 {
        self.least.max(-self.most).max(0.0)
    }

    /// The smallest interval that holds both.
    #[inline]
    pub fn hull(self, other: Self) -> Self {
        Self { least: lesser(self.least, other.least), most: greater(self.most, other.most) }
    }

    /// What two enclosures of the same number have in common.
    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        Self::between(greater(self.least, other.least), lesser(self.most, other.most))
    }

    /// The squares of its numbers. Unlike `self * self`, this is never negative.
    pub fn squared(self) -> Self {
        let sizes = Self::between(self.min_abs(), self.max_abs());
        sizes * sizes
    }

    /// The largest absolute error of a step whose result lies in here, and whose relative error is
    /// at most `share`. Among subnormal numbers, the error stops shrinking with the result.
    pub fn error(self, share: f64) -> f64 {
        Self::product(self.max_abs().max(f64::MIN_POSITIVE), share).most
    }

    /// Moves each end out by its [error](Self::error), but not past zero: such a step keeps its
    /// sign, even when it underflows.
    pub fn with_relative_error(self, share: f64) -> Self {
        let widened = |end: f64| {
            let [least, most] = (Self::around_zero(Self::from(end).error(share)) + end).ends();
            match end.is_sign_negative() {
                true => Self::between(least, if most < 0.0 { most } else { -0.0 }),
                false => Self::between(if least > 0.0 { least } else { 0.0 }, most),
            }
        };
        widened(self.least).hull(widened(self.most))
    }
}

// `lesser` and `greater` are one instruction each. `f64::min` takes several, to skip a NaN, which
// no end ever is.
#[inline]
fn lesser(one: f64, other: f64) -> f64 {
    if one < other { one } else { other }
}

#[inline]
fn greater(one: f64, other: f64) -> f64 {
    if one > other { one } else { other }
}

/// The next double above a rounded result. Minus zero stays, since it stands for a negative number
/// that has underflowed.
#[inline]
fn step_up(rounded: f64) -> f64 {
    match rounded.is_sign_negative() {
        _ if !rounded.is_finite() => rounded,
        true if rounded == 0.0 => rounded,
        true => f64::from_bits(rounded.to_bits() - 1),
        false => f64::from_bits(rounded.to_bits() + 1),
    }
}

/// Whether a product is sure not to be rounded, unless it overflows.
#[inline]
pub(super) fn is_exact_product(one: f64, other: f64) -> bool {
    let only_scales: bool = one.to_bits() & MANTISSA == 0 || other.to_bits() & MANTISSA == 0;
    // Scaling by a power of two is exact, unless the result is subnormal. So is a product with
    // zero, whose mantissa is empty too.
    only_scales && ((one * other).abs() > f64::MIN_POSITIVE || one == 0.0 || other == 0.0)
}

/// The sum rounded to nearest, and exactly what that has lost, by Knuth's TwoSum. An overflow makes
/// the loss NaN.
#[inline]
pub(super) fn two_sum(one: f64, other: f64) -> (f64, f64) {
    let sum: f64 = one + other;
    let other_part: f64 = sum - one;
    (sum, (one - (sum - other_part)) + (other - other_part))
}

/// The sum, rounded up.
#[inline]
fn sum_up(one: f64, other: f64) -> f64 {
    let (sum, lost) = two_sum(one, other);
    // Half of all sums are rounded down, so a branch here would mostly be mispredicted. Such a sum
    // is never zero.
    let step: i64 = i64::from(lost > 0.0 || lost.is_nan()) * if sum < 0.0 { -1 } else { 1 };
    f64::from_bits(sum.to_bits().wrapping_add_signed(step))
}

impl From<f64> for Enclosure {
    #[inline]
    fn from(number: f64) -> Self {
        Self::ordered(number, number)
    }
}

impl Neg for Enclosure {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { least: -self.most, most: -self.least }
    }
}

impl<T: Into<Self>> Add<T> for Enclosure {
    type Output = Self;

    #[inline]
    fn add(self, other: T) -> Self {
        let other: Self = other.into();
        Self::ordered(-sum_up(-self.least, -other.least), sum_up(self.most, other.most))
    }
}

impl<T: Into<Self>> Sub<T> for Enclosure {
    type Output = Self;

    #[inline]
    fn sub(self, other: T) -> Self {
        self + -other.into()
    }
}

impl<T: Into<Self>> Mul<T> for Enclosure {
    type Output = Self;

    #[inline]
    fn mul(self, other: T) -> Self {
        let other: Self = other.into();
        let times = |end: f64| Self::product(end, other.least).hull(Self::product(end, other.most));
        if self.least == self.most {
            times(self.least)
        } else {
            times(self.least).hull(times(self.most))
        }
    }
}

impl<T: Into<Self>> Div<T> for Enclosure {
    type Output = Self;

    fn div(self, divisor: T) -> Self {
        let divisor: Self = divisor.into();
        let inverse = |end: f64| Self::near(end.recip());
        match divisor.min_abs() > 0.0 {
            true => self * inverse(divisor.least).hull(inverse(divisor.most)),
            false => Self::UNKNOWN,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cmp::Ordering;

    use super::Enclosure;

    /// A double as an integer and the power of two that it is multiplied by.
    fn parts(number: f64) -> (i128, i32) {
        let (bits, exponent) = (number.to_bits(), (number.to_bits() >> 52 & 0x7ff) as i32);
        let size = i128::from(bits & ((1 << 52) - 1) | u64::from(exponent > 0) << 52);
        (if number < 0.0 { -size } else { size }, exponent.max(1) - 1075)
    }

    /// Compares two numbers in the form of `parts`, exactly.
    fn compare((one, scale): (i128, i32), (other, other_scale): (i128, i32)) -> Ordering {
        let key = |number: i128, scale: i32| {
            let zeros = number.unsigned_abs().leading_zeros() % 128;
            (scale - zeros as i32, number.unsigned_abs() << zeros)
        };
        let sizes = key(one, scale).cmp(&key(other, other_scale));
        let within_sign = [sizes.reverse(), Ordering::Equal, sizes][(one.signum() + 1) as usize];
        one.signum().cmp(&other.signum()).then(within_sign)
    }

    fn holds(enclosure: Enclosure, exact: (i128, i32)) -> bool {
        let [least, most] = enclosure.ends().map(parts);
        !enclosure.is_known() || (compare(least, exact).is_le() && compare(most, exact).is_ge())
    }

    #[test]
    fn each_step_holds_its_exact_result_at_every_scale() {
        let random = &mut fastrand::Rng::with_seed(1);
        for _ in 0..200_000 {
            let exponent = random.u64(..2047);
            let (near, anywhere) = (exponent.saturating_sub(random.u64(..60)), random.u64(..2047));
            let [one, near, other] = [exponent, near, anywhere].map(|exponent| {
                let mantissa = (random.u64(..) << random.u32(..64)) & ((1 << 52) - 1);
                f64::from_bits(u64::from(random.bool()) << 63 | exponent << 52 | mantissa)
            });
            let [(a, a_scale), (b, b_scale), (c, c_scale)] = [one, near, other].map(parts);
            let sum = ((a << (a_scale - b_scale)) + b, b_scale);
            assert!(holds(Enclosure::from(one) + near, sum), "{one:e} + {near:e}");
            let sizes = Enclosure::around_zero(Enclosure::sum_of_magnitudes([one, near]));
            assert!(
                holds(sizes, ((a.abs() << (a_scale - b_scale)) + b.abs(), b_scale)),
                "{one:e}, {near:e}"
            );
            let product = (a * c, a_scale + c_scale);
            assert!(holds(Enclosure::from(one) * other, product), "{one:e} * {other:e}");
            let quotient = Enclosure::from(one) / other;
            let [low, high] = quotient.ends().map(parts).map(|(q, scale)| (q * c, scale + c_scale));
            let sides = [low, high].map(|side| compare(side, (a, a_scale)) as i8);
            assert!(!quotient.is_known() || sides[0] * sides[1] <= 0, "{one:e} / {other:e}");
        }
    }

    #[test]
    fn exact_ends_stay_and_lost_ones_move_out() {
        assert_eq!((-Enclosure::between(0.0, 1.0) + 1.0).ends(), [0.0, 1.0]);
        assert_eq!(Enclosure::product(1e-200, 1e-200).ends(), [0.0, 5e-324]);
        assert!(!(Enclosure::UNKNOWN * 0.0).is_known());
        assert!(!(Enclosure::from(1.0) / Enclosure::between(0.0, 1.0)).is_known());
    }
}
