//! Compares keys of different types exactly, by giving the table the type of its queries.
//!
//! Rounding a query could make it find a key that it is not: 7.5 is not 7, and noon is not midnight. So
//! the queries stay as they are, and each of the table's ranges is shrunk to the numbers that such a query
//! can be. For integer queries, 0.5 to 2.5 becomes 1 to 2, and the single key 0.5 is left out.

use crate::column::{Numbers, Real, Unit};

/// The numbers that a type of query can be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scale {
    Floats,
    Ticks(Ticks),
}

/// The multiples of `size`, from `least` times it to `most` times it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Ticks {
    size: i128,
    least: i128,
    most: i128,
}

/// The first and the last float of a range, if it has any.
pub fn floats_within(first: Real, last: Real) -> Option<[f64; 2]> {
    Some([first.float_at_least(), last.float_at_most()]).filter(|[first, last]| first <= last)
}

impl Ticks {
    pub const INTEGERS: Self = Self { size: 1, least: i128::MIN, most: i128::MAX };
    pub const SIGNED: Self = Self { size: 1, least: i64::MIN as i128, most: i64::MAX as i128 };
    const UNSIGNED: Self = Self { size: 1, least: 0, most: u64::MAX as i128 };

    /// The first and the last tick of a range, if it has any.
    #[inline(always)]
    pub fn within(self, first: Real, last: Real) -> Option<[i128; 2]> {
        let first: i128 = first.negated().ticks_at_most(self.size).saturating_neg();
        let ends: [i128; 2] = [first.max(self.least), last.ticks_at_most(self.size).min(self.most)];
        (ends[0] <= ends[1]).then_some(ends)
    }
}

impl Scale {
    pub fn of(numbers: &Numbers, unit: Unit) -> Self {
        match (numbers, unit) {
            (_, Unit::Time { nanoseconds, .. }) => {
                Self::Ticks(Ticks { size: nanoseconds.into(), ..Ticks::SIGNED })
            }
            (Numbers::F32(_) | Numbers::F64(_), _) => Self::Floats,
            (Numbers::I128(_), _) => Self::Ticks(Ticks::INTEGERS),
            (Numbers::U64(_), _) => Self::Ticks(Ticks::UNSIGNED),
            _ => Self::Ticks(Ticks::SIGNED),
        }
    }

    /// The one that has the numbers of both.
    pub fn finer(self, other: Self) -> Self {
        match (self, other) {
            (Self::Ticks(one), Self::Ticks(other)) => Self::Ticks(Ticks {
                size: one.size.min(other.size),
                least: one.least.min(other.least),
                most: one.most.max(other.most),
            }),
            _ => Self::Floats,
        }
    }
}
