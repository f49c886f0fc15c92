//! Turns the rounds of a benchmark into an interval, and two intervals into a verdict.
//!
//! An [`Estimate`] is a median with its quartiles, which a few disturbed rounds do not move.
//! Figures that are derived from estimates, such as a break-even point, follow interval arithmetic.
//!
//! ```text
//! table   9.5 ns (9 to 10)
//! rival   21 ns (20 to 22)      10 × 1.15 < 20, so the table wins
//! rival   11 ns (10.5 to 19)    too close to call
//! ```

use std::fmt;

/// Where code and data happen to lie in memory moves a time by about this factor. That is the same
/// in every round, so the quartiles do not show it, and a verdict needs this margin beyond them.
const NOISE_FACTOR: f64 = 1.15;

/// The most significant digits that a figure is shown with.
const MAX_DIGITS: f64 = 3.0;

/// A figure, and the interval that it is known to lie in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub low: f64,
    pub middle: f64,
    pub high: f64,
}

/// The verdicts, from the worst for the table to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verdict {
    Loses,
    TooClose,
    Wins,
}

impl Estimate {
    pub const ZERO: Self = Self { low: 0.0, middle: 0.0, high: 0.0 };

    /// The median and the quartiles. Whatever the noise's distribution, those of 31 independent
    /// rounds enclose the true median 99 times in 100.
    pub fn of(mut rounds: Vec<f64>) -> Self {
        rounds.sort_by(f64::total_cmp);
        let Some(last) = rounds.len().checked_sub(1) else { return Self::ZERO };
        Self { low: rounds[last / 4], middle: rounds[last / 2], high: rounds[last - last / 4] }
    }

    /// An estimate for work that is too slow to repeat until its spread shows. The interval is
    /// widened instead.
    pub fn of_few(rounds: Vec<f64>) -> Self {
        let Self { low, middle, high } = Self::of(rounds);
        Self { low: low / NOISE_FACTOR, middle, high: high * NOISE_FACTOR }
    }

    /// Applies a function that does not decrease.
    pub fn map(self, rising: impl Fn(f64) -> f64) -> Self {
        Self { low: rising(self.low), middle: rising(self.middle), high: rising(self.high) }
    }

    /// By how much this exceeds the other, or zero.
    pub fn saturating_sub(self, other: Self) -> Self {
        self.combined(other, |own, other| (own - other).max(0.0))
    }

    pub fn divided_by(self, other: Self) -> Self {
        self.combined(other, |own, other| own / other.max(f64::EPSILON))
    }

    /// Applies an operation that rises with its first operand and falls with its second.
    fn combined(self, other: Self, operation: impl Fn(f64, f64) -> f64) -> Self {
        Self {
            low: operation(self.low, other.high),
            middle: operation(self.middle, other.middle),
            high: operation(self.high, other.low),
        }
    }

    /// Rounds to the first digit that is in doubt. The ends are rounded outwards.
    pub fn rounded(self) -> Self {
        let doubt: f64 = (self.high - self.low) / 2.0;
        let digits: f64 = self.middle.log10().floor() - doubt.log10().floor() + 1.0;
        let digits: f64 = if digits.is_nan() { 1.0 } else { digits.clamp(1.0, MAX_DIGITS) };
        Self {
            low: significant(self.low, digits, f64::floor),
            middle: significant(self.middle, digits, f64::round),
            high: significant(self.high, digits, f64::ceil),
        }
    }
}

/// Rounds a number to so many significant digits, in the direction of `to_whole`.
fn significant(number: f64, digits: f64, to_whole: fn(f64) -> f64) -> f64 {
    if number <= 0.0 {
        return 0.0;
    }
    // Only whole powers of ten are exact, and so leave no stray digits to print.
    let decimals: f64 = digits - 1.0 - number.log10().floor();
    let power: f64 = 10_u128.saturating_pow(decimals.abs() as u32) as f64;
    if decimals < 0.0 { to_whole(number / power) * power } else { to_whole(number * power) / power }
}

impl Verdict {
    /// Compares two times.
    pub fn of(table: Estimate, rival: Estimate) -> Self {
        if table.high * NOISE_FACTOR < rival.low {
            Self::Wins
        } else if rival.high * NOISE_FACTOR < table.low {
            Self::Loses
        } else {
            Self::TooClose
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Wins => "table wins",
            Self::Loses => "table loses",
            Self::TooClose => "too close to call",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::{Estimate, Verdict};

    fn estimate([low, middle, high]: [f64; 3]) -> Estimate {
        Estimate { low, middle, high }
    }

    #[test]
    fn disturbed_rounds_do_not_move_an_estimate() {
        let rounds = (0..31).map(|round| if round % 5 == 0 { 900.0 } else { 4.0 });
        assert_eq!(Estimate::of(rounds.collect()), estimate([4.0; 3]));
    }

    #[test]
    fn only_known_digits_are_kept() {
        for (exact, known) in [
            ([4.512, 4.637, 4.871], [4.5, 4.6, 4.9]),
            ([612_345.0, 840_274.0, 2_345_678.0], [600_000.0, 800_000.0, 3_000_000.0]),
            ([1.23456; 3], [1.23, 1.23, 1.24]),
            ([0.0; 3], [0.0; 3]),
        ] {
            assert_eq!(estimate(exact).rounded(), estimate(known));
        }
    }

    #[test]
    fn a_verdict_needs_a_clear_gap() {
        let [quick, near, slow] =
            [[9.0, 9.5, 10.0], [10.5, 11.0, 19.0], [20.0, 21.0, 22.0]].map(estimate);
        assert_eq!(Verdict::of(quick, slow), Verdict::Wins);
        assert_eq!(Verdict::of(slow, quick), Verdict::Loses);
        assert_eq!([Verdict::of(quick, near), Verdict::of(slow, near)], [Verdict::TooClose; 2]);
    }
}
