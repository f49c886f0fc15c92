//! Fixed-point bounds on a number in \[0, 1\], and how they round to decimals.
//!
//! A game's value is seldom known exactly, but it can still be rounded correctly. Rounding is
//! monotone, so if both ends of an interval round to the same decimals, everything between them
//! does.

use std::fmt;

/// Each end is a multiple of 2^-62, which leaves room in a `u64` for the sum of two ends.
const FRACTION_BITS: u32 = 62;
const ONE: u64 = 1 << FRACTION_BITS;

/// A closed interval in \[0, 1\] that is known to hold some true value.
///
/// It displays as `[low, high]`, rounded outwards to 18 decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bracket {
    pub(super) low: u64,
    pub(super) high: u64,
}

impl Bracket {
    /// Exactly 0.
    pub const ZERO: Self = Self { low: 0, high: 0 };

    /// Exactly 1.
    pub const ONE: Self = Self { low: ONE, high: ONE };

    /// The tightest bracket around a fraction, or `None` if that is not in \[0, 1\].
    pub fn around(numerator: u64, denominator: u64) -> Option<Self> {
        let scaled = u128::from(numerator) << FRACTION_BITS;
        (denominator > 0 && numerator <= denominator).then(|| Self {
            low: (scaled / u128::from(denominator)) as u64,
            high: scaled.div_ceil(u128::from(denominator)) as u64,
        })
    }

    /// The middle, to the nearest `f64`.
    pub fn midpoint(self) -> f64 {
        ((self.low + self.high) / 2) as i64 as f64 / ONE as f64
    }

    /// The distance between the ends, to the nearest `f64`.
    pub fn width(self) -> f64 {
        (self.high - self.low) as f64 / ONE as f64
    }

    /// Whether all of `other` lies within this bracket.
    pub fn contains(self, other: Self) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    /// The value in millionths, rounded half to even, if the whole bracket agrees on it.
    pub fn millionths(self) -> Option<u32> {
        let (low, high) = self.rounded_ends(1_000_000);
        (low == high).then_some(low)
    }

    /// The value times `scale`, rounded half to even. A narrow bracket that holds a tie is rounded
    /// as that tie: a value such as 0.15 has no exact binary form, so no bracket could settle it.
    pub(crate) fn rounded_as_tie(self, scale: u32) -> u32 {
        let (low, high) = self.rounded_ends(scale);
        if low % 2 == 0 { low } else { high }
    }

    /// Both ends times `scale`, each rounded half to even.
    fn rounded_ends(self, scale: u32) -> (u32, u32) {
        let round = |end: u64| -> u32 {
            let scaled = u128::from(end) * u128::from(scale);
            let is_odd = (scaled >> FRACTION_BITS) & 1;
            // Adding just under a half rounds a tie down, and `is_odd` then takes an odd one up.
            ((scaled + u128::from(ONE / 2 - 1) + is_odd) >> FRACTION_BITS) as u32
        };
        (round(self.low), round(self.high))
    }
}

impl fmt::Display for Bracket {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SCALE: u128 = 10_u128.pow(18);
        let decimal = |scaled: u128| format!("{}.{:018}", scaled / SCALE, scaled % SCALE);
        let low = (u128::from(self.low) * SCALE) >> FRACTION_BITS;
        let high = (u128::from(self.high) * SCALE).div_ceil(u128::from(ONE));
        write!(formatter, "[{}, {}]", decimal(low), decimal(high))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exact_tie_rounds_to_even() {
        assert_eq!(Bracket::around(127, 128).unwrap().millionths(), Some(992_188));
        assert_eq!(Bracket::around(1, 128).unwrap().millionths(), Some(7_812));
    }

    #[test]
    fn a_bracket_across_a_boundary_settles_nothing() {
        let mut bracket = Bracket::around(127, 128).unwrap();
        bracket.low -= 1;
        assert_eq!(bracket.millionths(), None);
    }

    #[test]
    fn a_held_tie_rounds_to_even() {
        let tenths = |hundredths| Bracket::around(hundredths, 100).unwrap().rounded_as_tie(10);
        assert_eq!([14, 15, 16, 25, 34, 45, 46].map(tenths), [1, 2, 2, 2, 3, 4, 5]);
    }

    #[test]
    fn display_rounds_outwards() {
        let third = Bracket::around(1, 3).unwrap();
        assert_eq!(third.to_string(), "[0.333333333333333333, 0.333333333333333334]");
    }
}
