//! The XOR or the sum of two small tables, as a CRC, a bit reversal or a bit count is.

use std::fmt;
use std::sync::Arc;

use crate::layout::plan::Layout;
use crate::layout::search::{Kind, Search};
use crate::layout::{Plan, Split, Values};
use crate::program::{Body, Expr, Role};

#[derive(Clone, Copy)]
enum Join {
    Xor,
    Sum,
}

/// value = by_row\[row\] joined with by_column\[column\]
struct TwoTables {
    split: Split,
    join: Join,
    by_row: Plan,
    by_column: Plan,
}

/// The split nearest to the middle, since that makes the two smallest.
pub(in crate::layout) fn plans(values: &Values, search: Search) -> Vec<Plan> {
    let mut shifts: Vec<u32> = (1..values.len().ilog2()).collect();
    shifts.sort_by_key(|&shift| (1 << shift) + (values.len() >> shift));
    let mut found =
        shifts.into_iter().map(|shift| split_plans(values, Split::Shift(shift), search));
    found.find(|plans| !plans.is_empty()).unwrap_or_default()
}

pub(in crate::layout) fn split_plans(values: &Values, split: Split, search: Search) -> Vec<Plan> {
    let (length, search) = (split.row_length(), search.without(Kind::Symmetry));
    let mut plans: Vec<Plan> = Vec::new();
    for join in [Join::Xor, Join::Sum] {
        let Some(by_row) = join.row_terms(values, length) else { continue };
        let extent = split.extent(values);
        let parts =
            [by_row, values[..length].to_vec()].map(|part| search.deeper().plans(&Arc::new(part)));
        plans.extend(search.compose(&extent, parts, |[by_row, by_column]| TwoTables {
            split,
            join,
            by_row,
            by_column,
        }));
    }
    plans
}

impl Join {
    /// What turns the first row into each row, if one term does for the whole row.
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
        let (join, length) = (self.join.name(), self.split.row_length());
        body.explain(|| {
            format!(
                "In rows of {length}, each of the {} is the {join} of a term for \
            its row and one for its column.",
                role.name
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
        match self.join {
            Join::Xor => high ^ low,
            Join::Sum => high + low,
        }
    }
}

impl fmt::Display for TwoTables {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "{}/{}({}, {})",
            self.join.name(),
            self.split.row_length(),
            self.by_row,
            self.by_column
        )
    }
}
