//! For a map whose values rise with their keys: it stores how far each value lies from its key.
//!
//! A font numbers its glyphs in the order of their code points. Each alphabet then has one offset,
//! and is a single run for a [binary search](super::binary_search).
//!
//! ```text
//! map       32 -> 0, 33 -> 1, … 126 -> 94, 160 -> 95, … 255 -> 190
//! offsets   32..=126 -> -32, 160..=255 -> -65
//! ```

use std::fmt;

use super::{SparseMap, binary_search};
use crate::layout::Plan;
use crate::layout::plan::Layout;
use crate::layout::search::Search;
use crate::program::{Body, Expr, Interval, Role};

/// Offsets are tried only if their runs are this many times fewer than the keys.
const MIN_KEYS_A_RUN: usize = 4;

/// The layout: `value = key + offsets[key]`.
struct KeyOffsets {
    offsets: Plan,
    /// What that plan gives for an absent key.
    no_offset: i64,
    absent: i64,
}

/// The plans for a map of single keys. There are none unless many neighbours have one offset.
pub(super) fn plans(map: SparseMap<'_>, search: Search) -> Vec<Plan> {
    let (mut runs, mut offsets) = (Vec::<Interval>::new(), Vec::<i64>::new());
    for (&keys, &value) in map.runs.iter().zip(map.values) {
        let offset = i32::try_from(i128::from(value) - keys.least).map(i64::from);
        let (Ok(offset), 1) = (offset, keys.count()) else { return Vec::new() };
        match runs.last_mut() {
            Some(last) if last.most + 1 == keys.least && offsets.last() == Some(&offset) => {
                last.most = keys.most
            }
            _ => {
                runs.push(keys);
                offsets.push(offset);
            }
        }
    }
    if runs.len() * MIN_KEYS_A_RUN > map.runs.len() {
        return Vec::new();
    }
    let no_offset: i64 = Interval::of(&offsets).most as i64 + 1;
    let parts = [binary_search::plans(
        SparseMap { runs: &runs, values: &offsets, absent: no_offset, ..map },
        search,
    )];
    search.compose(&map.extent(), parts, |[offsets]| KeyOffsets {
        offsets,
        no_offset,
        absent: map.absent,
    })
}

impl Layout for KeyOffsets {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        body.explain(|| {
            format!("The {} are stored as their distances from the keys.", role.plural())
        });
        let role = role.part("distances", "distance", "how far the {} lie from their keys");
        let offset: Expr = body.block("distance", |body| self.offsets.value(body, role, at));
        body.leave_if(offset.equals(self.no_offset), self.absent);
        &at[0] + offset
    }
}

impl fmt::Display for KeyOffsets {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "offsets({})", self.offsets)
    }
}
