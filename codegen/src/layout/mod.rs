//! The ways to store a table, and the search for the best of them.
//! A *layout* is a compression scheme that keeps random access: it stores a sequence of integers,
//! and reads any one of them back in a bounded number of steps. Most layouts replace a sequence by
//! a few smaller or simpler ones, its *parts*. Each part is laid out in turn, so layouts nest, like
//! the cascaded encodings of a column store. A [`Plan`] is one such tree for some particular
//! values, with its estimated cost. A report shows it as nested calls:
//!
//! ```text
//! values              900 7 7 5000 900 7
//!
//! palette(            each distinct value is stored once
//!     2-bit,          codes:    1 0 0 2 1 0
//!     13-bit)         palette:  7 900 5000
//! ```
//!
//! No one plan is best, since a smaller one is usually slower. So the search returns a Pareto front
//! in flash, time and reads, and `pack` chooses from that by the user's goal and budgets.
//!
//! | module | job |
//! |---|---|
//! | [`plan`] | The `Layout` trait, and [`Plan`]. |
//! | [`search`] | Asks each layout for plans, and keeps their Pareto front. |
//! | [`exact`] | The lossless layouts of a sequence. |
//! | [`pieces`] | Piecewise polynomials. With residuals they are lossless too. |
//! | `approximate` | Lookups that may be off by a stated error. |
//! | `coded` | Entropy-coded blocks, for tables and fonts. |
//! | [`keys`] | Maps from sparse integers, ranges or texts. |
//! | [`texts`] | Lists of texts, plain or compressed. |
//! | [`sorted`], [`narrowing`] | Binary search, for `keys` and `approximate`. |
//! | [`arithmetic`] | Software stand-ins for instructions that a small core lacks. |
//!
//! A new layout needs no cost formula, printer or proof. `Plan::new` prices the steps that it
//! writes, the printers translate those same steps, and the verifier runs them at every index.
//! "Adding a layout" in `docs/architecture.md` has the steps to take.

#[cfg(feature = "approximate")]
pub(crate) mod approximate;
pub(crate) mod arithmetic;
#[cfg(feature = "coded")]
pub(crate) mod coded;
pub(crate) mod exact;
mod keys;
mod narrowing;
mod pieces;
mod plan;
mod search;
mod sorted;
mod texts;

use std::sync::Arc;

pub(crate) use exact::axes::{packed_plan, plain_plan, section_plans, table_plans};
pub(crate) use exact::dont_care::{completions, fill_by_repeating, with_dont_cares};
pub(crate) use exact::fields::{packed, whole_bytes};
pub(crate) use exact::sections::section_lengths;
pub(crate) use exact::views::SectionFamily;
#[cfg(feature = "coded")]
pub(crate) use keys::coded_key_plans;
pub(crate) use keys::{
    HashSlots, Priorities, SparseMap, TextFinders, key_plans, plain_key_plan, with_ascii_first,
};
pub(crate) use plan::Plan;
pub(crate) use search::pareto_combinations;
pub(crate) use texts::TextStore;

use self::plan::Extent;
use crate::program::{Body, Expr, Interval};

/// The most entries that a table may have.
pub const MAX_ENTRIES: usize = 1 << 24;

/// A sequence of integers, which is never empty. It is shared, because many plans are proposed for
/// the same values.
pub(crate) type Values = Arc<Vec<i64>>;

/// How a layout that sees a sequence as rows gets the row and the column of an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Split {
    /// The lookup is given both coordinates. Rows have this length.
    Given(usize),
    /// The lookup is given one index. So many of its low bits are the column, and the rest the row.
    Shift(u32),
}

impl Split {
    fn row_length(self) -> usize {
        match self {
            Self::Given(length) => length,
            Self::Shift(shift) => 1 << shift,
        }
    }

    /// The extent of a plan for `values`: two axes if the split is given, and otherwise one.
    fn extent(self, values: &[i64]) -> Extent {
        let lengths = match self {
            Self::Given(length) => vec![values.len() / length, length],
            Self::Shift(_) => vec![values.len()],
        };
        Extent::new(&lengths, Interval::of(values))
    }

    /// Writes the steps from the coordinates `at` to the row and the column. Neither is bound to a
    /// variable, so the column is computed only where it is used.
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

/// The bit length of `value`, which is 0 for 0.
fn bits_for(value: u64) -> u32 {
    u64::BITS - value.leading_zeros()
}

/// The size of the values as bit fields over their minimum, which other layouts have to beat.
fn packed_bytes(values: &[i64]) -> usize {
    (values.len() * Interval::of(values).bits() as usize).div_ceil(8)
}

/// Collects the numbers into a sequence. `None` if any does not fit in an `i64`.
fn values_from(numbers: impl Iterator<Item = i128>) -> Option<Values> {
    numbers.map(|number| number.try_into().ok()).collect::<Option<Vec<i64>>>().map(Arc::new)
}

/// The Boyer-Moore majority vote: returns the item that makes up more than half of `items`. If none
/// does, the result is only a guess at a frequent one.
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

/// Whether storing `stored` entries in place of `whole` saves more than an eighth. A smaller saving
/// is not worth a search.
fn saves_enough(stored: usize, whole: usize) -> bool {
    stored * 8 < whole * 7
}

#[cfg(test)]
mod tests;
