//! Skyline (variable-band) storage, for rows that start with one constant and end with another.
//!
//! Only the *band* between a row's constant ends is stored. The bands lie end to end, with offsets
//! as in a compressed sparse row matrix. Solved games often have this shape: certain loss, a few
//! mixed states, then certain win.
//!
//! ```text
//! table    0 0 4 7 9 9
//!          0 0 0 5 9 9
//!          0 2 3 6 8 9
//!
//! ends     4 4 5           the column after each band
//! offsets  0 2 3 7
//! values   4 7 5 2 3 6 8
//!
//! entry (2, 2) lies 5 - 2 = 3 before its band's end: values[offsets[3] - 3] = 3
//! ```
//!
//! A column at or past the end gives 9, and one further back than the band is long gives 0. So
//! where a band starts need not be stored. The game's own table computes its ends by a formula, and
//! shares [`position`] and [`extent`] with this layout.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::layout::plan::Layout;
use crate::layout::search::Search;
use crate::layout::{Plan, Split, Values, majority, saves_enough};
use crate::program::{Body, Expr, Interval, Role};

/// The constants that rows hold before and after their bands.
#[derive(Clone, Copy)]
pub(super) struct ConstantEnds {
    pub before: i64,
    pub after: i64,
}

impl ConstantEnds {
    /// The columns that are left of `row` without its constant ends.
    pub fn band(self, row: &[i64]) -> Range<usize> {
        let end = row.len() - row.iter().rev().take_while(|&&value| value == self.after).count();
        row[..end].iter().take_while(|&&value| value == self.before).count()..end
    }
}

/// The layout. Row `r` has its band at `offsets[r]..offsets[r + 1]` in `values`.
struct BandedRows {
    /// For each row, the column after its band.
    ends: Plan,
    offsets: Plan,
    values: Plan,
    constants: ConstantEnds,
}

pub(crate) const OFFSETS: Role =
    Role::new("offsets", "offset", "where each row's band starts, and where the last ends");

/// Writes the reads that locate a row's band among the stored values. Returns its first position,
/// and the one after its last.
pub(crate) fn extent(body: &mut Body<'_>, offsets: &Plan, row: &Expr) -> (Expr, Expr) {
    let first = offsets.item(body, OFFSETS.with_item("first"), row);
    (first, offsets.item(body, OFFSETS.with_item("limit"), row + 1))
}

/// Writes the steps to the position of the value that lies `distance` before the end of a row's
/// band. If the band is shorter than that, they leave the enclosing block with `before`.
pub(crate) fn position(
    body: &mut Body<'_>,
    offsets: &Plan,
    row: &Expr,
    distance: Expr,
    before: i64,
) -> Expr {
    let distance = body.bind("distance", distance.within(Interval::new(1, i128::MAX)));
    let (first, limit) = extent(body, offsets, row);
    body.leave_if(limit.is_below(first + &distance), before);
    limit - distance
}

/// Plans that take a row and a column. There are none unless the constant ends save enough.
pub(in crate::layout) fn row_plans(
    values: &Values,
    row_length: usize,
    search: Search,
) -> Vec<Plan> {
    let rows = values.chunks(row_length);
    let varied = rows.clone().filter(|row| row.iter().any(|&value| value != row[0]));
    let constants = ConstantEnds {
        before: majority(varied.clone().map(|row| row[0])),
        after: majority(varied.map(|row| row[row_length - 1])),
    };
    let (mut ends, mut offsets, mut stored) = (Vec::new(), vec![0], Vec::new());
    for row in rows {
        let band = constants.band(row);
        ends.push(band.end as i64);
        stored.extend_from_slice(&row[band]);
        offsets.push(stored.len() as i64);
    }
    if !saves_enough(stored.len(), values.len()) {
        return Vec::new();
    }
    if stored.is_empty() {
        stored.push(constants.before);
    }
    let extent = Split::Given(row_length).extent(values);
    let parts = [ends, offsets, stored].map(|part| search.deeper().plans(&Arc::new(part)));
    search.compose(&extent, parts, |[ends, offsets, values]| BandedRows {
        ends,
        offsets,
        values,
        constants,
    })
}

impl Layout for BandedRows {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        let ConstantEnds { before, after } = self.constants;
        body.explain(|| {
            format!(
                "Each row starts with a run of {before} and ends with a run of {after}, and \
                 only the band between those is stored."
            )
        });
        let (row, column) = (body.bind("row", at[0].clone()), body.bind("column", at[1].clone()));
        body.block(role.item, |body| {
            let end = self.ends.item(
                body,
                role.part("ends", "end", "the column after each row's band"),
                &row,
            );
            body.leave_if(column.is_at_least(&end), after);
            let position = position(body, &self.offsets, &row, end - column, before);
            self.values.item(
                body,
                role.part(role.name, role.item, "the {} within the bands"),
                position,
            )
        })
    }
}

impl fmt::Display for BandedRows {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "bands({}, {}, {})", self.ends, self.offsets, self.values)
    }
}
