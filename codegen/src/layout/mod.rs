//! Ways to store a sequence of integers, [exactly](exact) or [approximately](approximate), and to find
//! [keys] and [texts].
//!
//! Layouts nest, since each part of one is itself a sequence. Each module holds one layout, and
//! proposes the [`Plan`]s in which it is outermost. [`search`] keeps the best of them.

#[cfg(feature = "approximate")]
pub(crate) mod approximate;
mod arithmetic;
pub(crate) mod exact;
mod keys;
mod narrowing;
mod pieces;
mod plan;
mod search;
mod sorted;
mod texts;

use std::sync::Arc;

pub(crate) use arithmetic::float_rank;
pub(crate) use exact::axes::{packed_plan, plain_plan, table_plans};
pub(crate) use exact::fields::{packed, whole_bytes};
pub(crate) use exact::fills::{fills, partial, repeating};
pub(crate) use keys::{
    Keyed, Leaning, Slots, TextFinders, key_plans, plain_key_plan, with_ascii_first,
};
pub(crate) use plan::Plan;
pub(crate) use search::choices;
pub(crate) use texts::TextStore;

use self::plan::Extent;
use crate::program::{Body, Expr, Interval};

/// A sequence, which is never empty. It is shared, because many plans are proposed for the same
/// values.
pub(crate) type Values = Arc<Vec<i64>>;

/// How a lookup comes by a row and a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Split {
    /// The caller has both: rows are this long.
    Given(usize),
    /// Rows are 2 to this power long.
    Shift(u32),
}

impl Split {
    fn row_length(self) -> usize {
        match self {
            Self::Given(length) => length,
            Self::Shift(shift) => 1 << shift,
        }
    }

    /// What a plan that splits these values in this way is for.
    fn extent(self, values: &[i64]) -> Extent {
        let lengths = match self {
            Self::Given(length) => vec![values.len() / length, length],
            Self::Shift(_) => vec![values.len()],
        };
        Extent::new(&lengths, Interval::of(values))
    }

    /// The column is named only if it is used, and then where it is used.
    fn row_and_column(self, body: &mut Body<'_>, at: &[Expr]) -> [Expr; 2] {
        match self {
            Self::Given(_) => [at[0].clone(), at[1].clone()],
            Self::Shift(shift) => {
                let index = body.bind("index", at[0].clone());
                [&index >> shift, index & (self.row_length() - 1)]
            }
        }
    }
}

fn bits_for(value: u64) -> u32 {
    u64::BITS - value.leading_zeros()
}

/// The bytes of the values as bit fields, which any other layout has to beat.
fn packed_bytes(values: &[i64]) -> usize {
    (values.len() * Interval::of(values).bits() as usize).div_ceil(8)
}

/// The numbers as a sequence, if they all fit.
fn values_from(numbers: impl Iterator<Item = i128>) -> Option<Values> {
    numbers.map(|number| number.try_into().ok()).collect::<Option<Vec<i64>>>().map(Arc::new)
}

/// The item that makes up more than half of a sequence, if any does; otherwise a frequent one.
fn majority<T: PartialEq + Default>(items: impl Iterator<Item = T>) -> T {
    let (mut leader, mut lead): (T, usize) = (T::default(), 0);
    for item in items {
        if lead == 0 {
            (leader, lead) = (item, 1);
        } else {
            lead = if item == leader { lead + 1 } else { lead - 1 };
        }
    }
    leader
}

/// Whether storing only a part is worth a search.
fn saves_enough(stored: usize, whole: usize) -> bool {
    stored * 8 < whole * 7
}

#[cfg(test)]
mod tests;
