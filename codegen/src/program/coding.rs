//! How the whole numbers of a program stand for real ones.
//!
//! The floats are numbered in order by their *rank*, which is 0 for both zeros, so that a domain of
//! floats is an interval like any other. The NaNs rank beyond the infinities.

use super::Interval;

/// The bit of an `f32` that makes it negative.
pub(crate) const SIGN_BIT: i128 = 1 << 31;
/// The bits of an `f32` below its exponent.
pub(crate) const MANTISSA_BITS: u32 = f32::MANTISSA_DIGITS - 1;
/// The exponent field of 1.0.
pub(crate) const EXPONENT_BIAS: i32 = f32::MAX_EXP - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Coding {
    /// A number is its own value and its own rank.
    Whole,
    /// A number is the bit pattern of an `f32`.
    Float,
}

/// The nearest float. Processors convert 64 bits in one instruction, and 128 in a long routine.
#[inline]
pub(crate) fn real(number: i128) -> f64 {
    // Once inlined, the routine would be run for narrow numbers too, to save a branch.
    #[inline(never)]
    fn of_wide(number: i128) -> f64 {
        number as f64
    }
    i64::try_from(number).map_or_else(|_| of_wide(number), |narrow| narrow as f64)
}

/// The same as `value as i128`, and quick for the same reason as [`real`].
#[inline]
pub(crate) fn truncated(value: f64) -> i128 {
    #[inline(never)]
    fn of_wide(value: f64) -> i128 {
        value as i128
    }
    if value.abs() < i64::MAX as f64 { (value as i64).into() } else { of_wide(value) }
}

impl Coding {
    /// The ranks of all floats, NaNs included.
    pub const FLOAT_RANKS: Interval = Interval { least: 1 - SIGN_BIT, most: SIGN_BIT - 1 };

    pub fn value(self, number: i128) -> f64 {
        match self {
            Self::Whole => real(number),
            Self::Float => f32::from_bits(number as u32).into(),
        }
    }

    pub fn rank(self, number: i128) -> i128 {
        if self == Self::Float && number >= SIGN_BIT { SIGN_BIT - number } else { number }
    }

    pub fn number_ranked(self, rank: i128) -> i128 {
        if self == Self::Float && rank < 0 { SIGN_BIT - rank } else { rank }
    }

    pub fn value_ranked(self, rank: i128) -> f64 {
        self.value(self.number_ranked(rank))
    }

    pub fn nearest_rank(self, value: f64) -> i128 {
        match self {
            Self::Whole => truncated(value.round_ties_even()),
            Self::Float => self.rank((value as f32).to_bits().into()),
        }
    }

    /// The rank whose value is this share of the way from the first of these to the last.
    pub fn rank_along(self, Interval { least, most }: Interval, share: f64) -> i128 {
        let [first, last] = [least, most].map(|rank| self.value_ranked(rank));
        self.nearest_rank(first + (last - first) * share).clamp(least, most)
    }

    /// All the numbers that have these ranks.
    pub fn runs(self, ranks: Interval) -> Vec<Interval> {
        let Interval { least, most } = ranks;
        let runs: Vec<Interval> = match self {
            Self::Whole => vec![ranks],
            Self::Float => vec![
                Interval::new(least.max(0), most),
                Interval::new(SIGN_BIT - most.min(0), SIGN_BIT - least),
            ],
        };
        runs.into_iter().filter(|run| run.least <= run.most).collect()
    }

    /// The least interval that has all those numbers.
    pub fn hull(self, ranks: Interval) -> Interval {
        self.runs(ranks).into_iter().fold(Interval::NONE, Interval::union)
    }

    /// A value as its user would write it.
    pub fn show(self, rank: i128) -> String {
        match self {
            Self::Whole => rank.to_string(),
            Self::Float => format!("{:?}", self.value_ranked(rank) as f32),
        }
    }
}
