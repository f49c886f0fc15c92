//! Drops the constant runs at both ends of a sequence.
//!
//! Where the stored part starts and ends are constants in the code, so this layout costs a
//! comparison or two, and no read. It is [`bands`](super::bands) for a single row, and reports call
//! it `band`.
//!
//! ```text
//! values  0 0 0 0 3 8 5 9 9 9 9 9
//! stored          3 8 5 9             indices 4 to 7
//!
//! an index below 4 gives 0, one above 7 gives 9, and entry 6 = stored[6 - 4] = 5
//! ```

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::bands::ConstantEnds;
use crate::layout::plan::{Extent, Layout};
use crate::layout::search::{LayoutKind, Search};
use crate::layout::{Plan, Values, saves_enough};
use crate::program::{Body, Expr, Role};

/// The layout.
struct Trimmed {
    /// The indices that are stored. They include the first of the constant run at the end, so that
    /// an index can be clamped to it.
    kept: Range<usize>,
    values: Plan,
    constants: ConstantEnds,
    /// Whether an index past the end is clamped to the last stored one, which needs no jump.
    clamps: bool,
}

/// Plans with and without the clamp. There are none unless the constant ends save enough.
pub(in crate::layout) fn plans(values: &Values, search: Search) -> Vec<Plan> {
    let constants = ConstantEnds { before: values[0], after: values[values.len() - 1] };
    let band = constants.band(values);
    // The start is rounded down, because blocks that repeat in a table tend to be aligned, and must
    // stay so.
    let alignment = (band.len() / 32).next_power_of_two();
    let start = band.start - band.start % alignment;
    let kept = start..values.len().min(band.end + 1);
    if !saves_enough(kept.len(), values.len()) {
        return Vec::new();
    }
    let stored = search
        .without(LayoutKind::Trim)
        .without(LayoutKind::Ramp)
        .plans(&Arc::new(values[kept.clone()].to_vec()));
    let extent = Extent::of(values);
    let wrap = |clamps: bool| {
        search.compose(&extent, [stored.clone()], |[values]| Trimmed {
            kept: kept.clone(),
            values,
            constants,
            clamps,
        })
    };
    [false, true].into_iter().flat_map(wrap).collect()
}

impl Layout for Trimmed {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        let Range { start, end } = self.kept;
        body.explain(|| {
            format!(
                "Only the {} at indices {start} to {} are stored: those beyond are constant.",
                role.plural(),
                end - 1
            )
        });
        let index = body.bind("index", at[0].clone());
        body.block(role.item, |body| {
            body.leave_if(index.is_below(start), self.constants.before);
            if self.clamps {
                let clamped = body.min("clamped", &index, end - 1);
                return self.values.item(body, role, clamped - start);
            }
            body.leave_if(index.is_at_least(end), self.constants.after);
            self.values.item(body, role, index - start)
        })
    }
}

impl fmt::Display for Trimmed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "band({})", self.values)
    }
}
