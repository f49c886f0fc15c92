//! A separable table: each value is the XOR or the sum of a term for its row and one for its
//! column.
//!
//! A function that is linear over the bits of its index splits in this way, as a CRC, a bit
//! reversal and a population count do. Two tables of about √n entries then replace one of n.
//!
//! ```text
//! the bit counts of 0 to 15     by_row
//!             0 1 1 2           0
//!             1 2 2 3           1
//!             1 2 2 3           1
//!             2 3 3 4           2
//! by_column   0 1 1 2
//!
//! entry 13 = by_row[13 >> 2] + by_column[13 & 3] = 2 + 1 = 3
//! ```
//!
//! The first row serves as `by_column`, so a row's term is whatever turns the first row into it.

use std::fmt;
use std::sync::Arc;

use crate::layout::plan::Layout;
use crate::layout::search::{LayoutKind, Search};
use crate::layout::{Plan, Split, Values};
use crate::program::{Body, Expr, Role};

/// The operation that combines a row's term with a column's.
#[derive(Clone, Copy)]
enum Combiner {
    Xor,
    Sum,
}

/// The layout: `by_row[row]` combined with `by_column[column]`.
struct TwoTables {
    split: Split,
    combiner: Combiner,
    by_row: Plan,
    by_column: Plan,
}

/// Plans for the most even split of the index's bits that separates the values, since that makes
/// the two tables smallest.
pub(in crate::layout) fn plans(values: &Values, search: Search) -> Vec<Plan> {
    let mut shifts: Vec<u32> = (1..values.len().ilog2()).collect();
    shifts.sort_by_key(|&shift| (1 << shift) + (values.len() >> shift));
    let mut found =
        shifts.into_iter().map(|shift| split_plans(values, Split::Shift(shift), search));
    found.find(|plans| !plans.is_empty()).unwrap_or_default()
}

/// Plans for one split into rows and columns. There are none unless it separates the values.
pub(in crate::layout) fn split_plans(values: &Values, split: Split, search: Search) -> Vec<Plan> {
    let (length, search) = (split.row_length(), search.without(LayoutKind::Symmetry));
    let mut plans: Vec<Plan> = Vec::new();
    for combiner in [Combiner::Xor, Combiner::Sum] {
        let Some(by_row) = combiner.row_terms(values, length) else { continue };
        let extent = split.extent(values);
        let parts =
            [by_row, values[..length].to_vec()].map(|part| search.deeper().plans(&Arc::new(part)));
        plans.extend(search.compose(&extent, parts, |[by_row, by_column]| TwoTables {
            split,
            combiner,
            by_row,
            by_column,
        }));
    }
    plans
}

impl Combiner {
    /// For each row of `length` values, the term that turns the first row into it. `None` if some
    /// row has no such term.
    fn row_terms(self, values: &[i64], length: usize) -> Option<Vec<i64>> {
        let term = |value: i64, first: i64| match self {
            Self::Xor => (value >= 0 && first >= 0).then_some(value ^ first),
            Self::Sum => value.checked_sub(first),
        };
        let row_term = |row: &[i64]| {
            let wanted = term(row[0], values[0])?;
            row.iter()
                .zip(values)
                .all(|(&value, &first)| term(value, first) == Some(wanted))
                .then_some(wanted)
        };
        values.chunks(length).map(row_term).collect()
    }

    fn name(self) -> &'static str {
        match self {
            Self::Xor => "xor",
            Self::Sum => "sum",
        }
    }
}

impl Layout for TwoTables {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        let (combiner, length) = (self.combiner.name(), self.split.row_length());
        body.explain(|| {
            format!(
                "In rows of {length}, each of the {} is the {combiner} of a term for \
            its row and one for its column.",
                role.plural()
            )
        });
        let [row, column] = self.split.row_and_column(body, at);
        let high =
            self.by_row.item(body, role.part("highs", "high", "each row's term of the {}"), row);
        let low = self.by_column.item(
            body,
            role.part("lows", "low", "each column's term of the {}"),
            column,
        );
        match self.combiner {
            Combiner::Xor => high ^ low,
            Combiner::Sum => high + low,
        }
    }
}

impl fmt::Display for TwoTables {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "{}/{}({}, {})",
            self.combiner.name(),
            self.split.row_length(),
            self.by_row,
            self.by_column
        )
    }
}
