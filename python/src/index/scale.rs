//! Compares keys of different types exactly, by giving the table the type of its queries.
//!
//! Rounding a query could make it find a key that it is not: 7.5 is not 7, and noon is not
//! midnight. So the queries stay as they are, and the table is indexed once more, with each range
//! shrunk inwards to the numbers that such a query can be. That set of numbers is the query's
//! *scale*.
//!
//! ```text
//! the table has                         the queries are    the index has
//! 0.5 to 2.5                            integers           1 to 2
//! the single key 0.5                    integers           nothing
//! noon on day 3 to noon on day 5        dates              day 4 to day 5
//! ```

use crate::column::{ExactNumber, NumberBuffer, NumberUnit};

/// The set of numbers that a type of key or query can hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum KeyScale {
    Floats,
    Ticks(Ticks),
}

/// Evenly spaced integers: the multiples of `size`, from `least * size` to `most * size`. For a
/// time, `size` is its unit in nanoseconds, and for a plain integer it is 1.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Ticks {
    size: i128,
    least: i128,
    most: i128,
}

/// The first and the last float of a range, if it has any.
pub fn floats_within(first: ExactNumber, last: ExactNumber) -> Option<[f64; 2]> {
    Some([first.float_at_least(), last.float_at_most()]).filter(|[first, last]| first <= last)
}

impl Ticks {
    /// Integers that may need more than 64 bits.
    pub const INTEGERS: Self = Self { size: 1, least: i128::MIN, most: i128::MAX };
    pub const SIGNED: Self = Self { size: 1, least: i64::MIN as i128, most: i64::MAX as i128 };
    const UNSIGNED: Self = Self { size: 1, least: 0, most: u64::MAX as i128 };

    /// The first and the last tick within a range, counted in ticks, or `None` if it has none.
    #[inline(always)]
    pub fn within(self, first: ExactNumber, last: ExactNumber) -> Option<[i128; 2]> {
        // Rounding the negated number down rounds the number itself up.
        let first: i128 = first.negated().ticks_at_most(self.size).saturating_neg();
        let ends: [i128; 2] = [first.max(self.least), last.ticks_at_most(self.size).min(self.most)];
        (ends[0] <= ends[1]).then_some(ends)
    }
}

impl KeyScale {
    /// The scale of a chunk. All integers that fit in an `i64` share one.
    pub fn of(numbers: &NumberBuffer, unit: NumberUnit) -> Self {
        match (numbers, unit) {
            (_, NumberUnit::Time { nanoseconds, .. }) => {
                Self::Ticks(Ticks { size: nanoseconds.into(), ..Ticks::SIGNED })
            }
            (NumberBuffer::F32(_) | NumberBuffer::F64(_), _) => Self::Floats,
            (NumberBuffer::I128(_), _) => Self::Ticks(Ticks::INTEGERS),
            (NumberBuffer::U64(_), _) => Self::Ticks(Ticks::UNSIGNED),
            _ => Self::Ticks(Ticks::SIGNED),
        }
    }

    /// A scale for keys of both these scales. If either has floats, it is floats.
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
