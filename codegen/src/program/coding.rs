//! How the integers of a program stand for real numbers: as themselves, or as the bits of an `f32`.
//!
//! Three words are kept apart here. A *number* is the integer that the program computes with, and
//! its *value* is the real number that it stands for. Its *rank* is its position in the order of
//! the values. Bit patterns are not in that order, since the negative floats come last and run
//! backwards. Ranks are, so a domain of floats is an interval of ranks, like any other domain.
//!
//! ```text
//! value     number        rank
//! -1.0      0xbf800000    -0x3f800000
//! -0.0      0x80000000     0
//!  0.0      0x00000000     0
//!  1.0      0x3f800000     0x3f800000
//! ```
//!
//! Neighbouring floats differ by 1 in rank, and the NaNs rank beyond the infinities.

use super::Interval;

/// The bit of an `f32` that makes it negative.
pub(crate) const SIGN_BIT: i128 = 1 << 31;
/// The bits of an `f32` below its exponent.
pub(crate) const MANTISSA_BITS: u32 = f32::MANTISSA_DIGITS - 1;
/// The exponent field of 1.0.
pub(crate) const EXPONENT_BIAS: i32 = f32::MAX_EXP - 1;
pub(crate) const ONE_BITS: i128 = 1.0_f32.to_bits() as i128;
pub(crate) const INFINITY_BITS: i128 = f32::INFINITY.to_bits() as i128;

/// What the numbers of an argument or a result stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Coding {
    /// A number is its own value and its own rank.
    Whole,
    /// A number is the bit pattern of an `f32`.
    Float,
}

/// The same as `number as f64`, but quicker. Processors convert 64 bits in one instruction, and 128
/// in a long routine.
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

/// Exactly `2^exponent`, which must be a normal `f64`.
pub(crate) const fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

impl Coding {
    /// The ranks of all floats, NaNs included.
    pub const FLOAT_RANKS: Interval = Interval { least: 1 - SIGN_BIT, most: SIGN_BIT - 1 };

    /// The real number that `number` stands for.
    pub fn value(self, number: i128) -> f64 {
        match self {
            Self::Whole => real(number),
            Self::Float => f32::from_bits(number as u32).into(),
        }
    }

    /// The position of `number` in the order of the values.
    pub fn rank(self, number: i128) -> i128 {
        if self == Self::Float && number >= SIGN_BIT { SIGN_BIT - number } else { number }
    }

    /// The number that has this rank. Of the two zeros, it is the positive one.
    pub fn number_ranked(self, rank: i128) -> i128 {
        if self == Self::Float && rank < 0 { SIGN_BIT - rank } else { rank }
    }

    /// The value that has this rank.
    pub fn value_ranked(self, rank: i128) -> f64 {
        self.value(self.number_ranked(rank))
    }

    /// The rank of the representable value that is nearest to `value`. A tie goes to the even one.
    pub fn nearest_rank(self, value: f64) -> i128 {
        match self {
            Self::Whole => truncated(value.round_ties_even()),
            Self::Float => self.rank((value as f32).to_bits().into()),
        }
    }

    /// Interpolates in values, not in ranks: returns the rank whose value is `share` of the way
    /// from that of the least rank to that of the greatest.
    pub fn rank_along(self, Interval { least, most }: Interval, share: f64) -> i128 {
        let [first, last] = [least, most].map(|rank| self.value_ranked(rank));
        self.nearest_rank(first + (last - first) * share).clamp(least, most)
    }

    /// The numbers that have these ranks, as up to two intervals. For floats, the positive ones
    /// come first, and then the negative ones.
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

    /// The smallest interval that has all the numbers with these ranks.
    pub fn hull(self, ranks: Interval) -> Interval {
        self.runs(ranks).into_iter().fold(Interval::NONE, Interval::union)
    }

    /// The value of a rank, as its user would write it.
    pub fn show(self, rank: i128) -> String {
        match self {
            Self::Whole => rank.to_string(),
            Self::Float => format!("{:?}", self.value_ranked(rank) as f32),
        }
    }
}
