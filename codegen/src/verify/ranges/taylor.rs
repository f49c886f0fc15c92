//! Taylor models: a cubic and a bounded remainder, which enclose a value over a range of inputs.
//!
//! The place of an input in its range is `t`, from -1 to 1. Two models of one range have the same
//! `t`, so their difference is small wherever the values follow each other. Intervals lose that.

use std::ops::{Add, Mul, Neg, Sub};

/// What each step may add, as a share of its size. Half is for an error in libm, and the rest is
/// ample for the rounding of the step and of its model.
const STEP_ERROR: f64 = 1.0 / (1_u64 << 47) as f64;

/// Encloses both the exact value and what `f64` arithmetic makes of it.
#[derive(Clone, Copy, Debug)]
pub struct Taylor {
    /// The coefficients of the powers of `t`, lowest first.
    terms: [f64; 4],
    /// How far the value may be from the cubic.
    remainder: f64,
    least: f64,
    most: f64,
}

/// Moves the ends of an interval out by the error of a step. Zero stays, as it is exact.
fn outward([least, most]: [f64; 2]) -> [f64; 2] {
    [least - least.abs() * STEP_ERROR, most + most.abs() * STEP_ERROR]
}

impl Taylor {
    /// A value that may be anything, or undefined. Every step keeps it so.
    pub const UNKNOWN: Self = Self {
        terms: [0.0; 4],
        remainder: f64::INFINITY,
        least: f64::NEG_INFINITY,
        most: f64::INFINITY,
    };

    /// The same number for all inputs.
    pub fn constant(value: f64) -> Self {
        Self::line(value, value)
    }

    /// A value that goes evenly from one number to another. Their sum and difference must be exact.
    pub fn line(first: f64, last: f64) -> Self {
        let terms: [f64; 4] = [first / 2.0 + last / 2.0, last / 2.0 - first / 2.0, 0.0, 0.0];
        let line = Self { terms, remainder: 0.0, least: first.min(last), most: first.max(last) };
        if first.is_finite() && last.is_finite() { line } else { Self::UNKNOWN }
    }

    /// A value of which only two bounds are known, in either order.
    pub fn between(one: f64, other: f64) -> Self {
        let line: Self = Self::line(one, other);
        if !line.is_known() || one == other {
            return line;
        }
        let remainder: f64 = line.terms[1].abs() + line.size() * STEP_ERROR;
        Self { terms: [line.terms[0], 0.0, 0.0, 0.0], remainder, ..line }
    }

    /// The same for bounds that libm has computed.
    pub fn roughly_between(one: f64, other: f64) -> Self {
        let [least, most] = outward(Self::line(one, other).range());
        Self::between(least, most)
    }

    /// The result of a step whose parts were no larger than `size`.
    fn stepped(terms: [f64; 4], remainder: f64, size: f64, bounds: [f64; 2]) -> Self {
        let remainder: f64 = remainder + size * STEP_ERROR;
        let [constant, linear, square, cube] = terms;
        let reach: f64 = linear.abs() + cube.abs() + remainder;
        if !(constant + square + reach).is_finite() {
            return Self::UNKNOWN;
        }
        let (least, most) =
            (constant + square.min(0.0) - reach, constant + square.max(0.0) + reach);
        Self { terms, remainder, least, most }.within(outward(bounds))
    }

    /// The same value, which the caller knows to lie within these bounds.
    #[must_use]
    pub fn within(self, [least, most]: [f64; 2]) -> Self {
        let (least, most) = (self.least.max(least), self.most.min(most));
        let is_cubic_useless: bool = self.remainder > most - least;
        if is_cubic_useless { Self::between(least, most) } else { Self { least, most, ..self } }
    }

    /// Whether the value is sure to be a finite number.
    pub fn is_known(self) -> bool {
        self.remainder.is_finite()
    }

    /// The least and the most that the value may be.
    pub fn range(self) -> [f64; 2] {
        [self.least, self.most]
    }

    /// The value, if it is the same for all inputs.
    pub fn as_constant(self) -> Option<f64> {
        (self.least == self.most).then_some(self.least)
    }

    /// The middle of the range.
    pub fn middle(self) -> f64 {
        self.least / 2.0 + self.most / 2.0
    }

    /// The most that the value may be, regardless of its sign.
    pub fn largest(self) -> f64 {
        self.most.max(-self.least)
    }

    /// The least that the value may be, regardless of its sign.
    pub fn smallest(self) -> f64 {
        self.least.max(-self.most).max(0.0)
    }

    /// How far the value may be from a cubic.
    pub(crate) fn remainder(self) -> f64 {
        self.remainder
    }

    fn size(self) -> f64 {
        self.terms.iter().map(|term| term.abs()).sum::<f64>() + self.remainder
    }

    /// The sum of two whole numbers. While both are lines of small ones, nothing is rounded.
    pub(super) fn whole_sum(self, other: Self) -> Self {
        let is_exact = |one: Self| one.remainder == 0.0 && one.size() < 1.0 / STEP_ERROR;
        let end = |t: f64| self.terms[0] + other.terms[0] + t * (self.terms[1] + other.terms[1]);
        if is_exact(self) && is_exact(other) {
            Self::line(end(-1.0), end(1.0))
        } else {
            self + other
        }
    }

    /// A value that is either of two.
    #[must_use]
    pub fn either(self, other: Self) -> Self {
        // A share from 0 to 1 of the way to the other keeps what the two have in common.
        let bounds: [f64; 2] = [self.least.min(other.least), self.most.max(other.most)];
        let gap: Self = other - self;
        (self + Self::between(gap.least.min(0.0), gap.most.max(0.0))).within(bounds)
    }

    /// A function of the value, from the first terms of its series about [`Taylor::middle`].
    /// `next` is no less than the size of the fifth term, wherever in the range it is taken.
    #[must_use]
    pub fn through(self, series: [f64; 4], next: f64) -> Self {
        let offset: Self = self - self.middle();
        let squared: f64 = offset.largest() * offset.largest();
        offset.cubic(series, next * squared * squared)
    }

    /// A function of the value, from what it is at [`Taylor::middle`] and a model of its slope.
    #[must_use]
    pub fn integrated(self, at_middle: f64, slope: impl FnOnce(Self) -> Self) -> Self {
        let (middle, offset) = (self.middle(), self - self.middle());
        let radius: f64 = offset.largest();
        if radius == 0.0 {
            return Self::roughly_between(at_middle, at_middle);
        }
        let around: [f64; 4] = [middle, radius, 0.0, 0.0];
        let slope: Self =
            slope(Self::stepped(around, 0.0, middle.abs() + radius, Self::UNKNOWN.range()));
        let [first, second, third, fourth] = slope.terms.map(|term| term * radius);
        let error: f64 = fourth.abs() / 4.0 + slope.remainder * radius;
        (offset * radius.recip()).cubic([at_middle, first, second / 2.0, third / 3.0], error)
    }

    /// A cubic of the value, give or take `error`, and an error of libm in each coefficient.
    fn cubic(self, coefficients: [f64; 4], error: f64) -> Self {
        let rough = |number: f64| Self::roughly_between(number, number);
        let [lower @ .., highest] = coefficients;
        let sum: Self =
            lower.iter().rev().fold(rough(highest), |sum, &next| sum * self + rough(next));
        // What is too small for an `f64` is not therefore zero.
        let error: f64 = error + f64::MIN_POSITIVE;
        sum + Self::roughly_between(-error, error)
    }
}

impl Neg for Taylor {
    type Output = Self;

    fn neg(self) -> Self {
        Self { terms: self.terms.map(Neg::neg), least: -self.most, most: -self.least, ..self }
    }
}

impl Add for Taylor {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let terms: [f64; 4] = std::array::from_fn(|power| self.terms[power] + other.terms[power]);
        let sum = Self { terms, remainder: self.remainder + other.remainder, ..self };
        let bounds: [f64; 2] = [self.least + other.least, self.most + other.most];
        Self::stepped(terms, sum.remainder, sum.size(), bounds)
    }
}

impl Mul for Taylor {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        if !(self.is_known() && other.is_known()) {
            return Self::UNKNOWN;
        }
        let mut all: [f64; 7] = [0.0; 7];
        for (power, term) in self.terms.iter().enumerate() {
            for (other_power, other_term) in other.terms.iter().enumerate() {
                all[power + other_power] += term * other_term;
            }
        }
        let [constant, linear, square, cube, higher @ ..] = all;
        let remainder: f64 = higher.iter().map(|term| term.abs()).sum::<f64>()
            + self.remainder * other.size()
            + other.remainder * (self.size() - self.remainder);
        let corners = self.range().into_iter().flat_map(|one| other.range().map(|end| one * end));
        let bounds: [f64; 2] =
            [corners.clone().fold(f64::MAX, f64::min), corners.fold(f64::MIN, f64::max)];
        Self::stepped(
            [constant, linear, square, cube],
            remainder,
            self.size() * other.size(),
            bounds,
        )
    }
}

impl Sub for Taylor {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

macro_rules! with_constants {
    ($($name:ident :: $method:ident),*) => {$(
        impl $name<f64> for Taylor {
            type Output = Self;

            fn $method(self, constant: f64) -> Self {
                self.$method(Self::constant(constant))
            }
        }
    )*};
}

with_constants!(Add::add, Sub::sub, Mul::mul);
