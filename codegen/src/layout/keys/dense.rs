//! Direct addressing: a table with an entry for every key from the first to the last.
//!
//! The gaps hold the value for an absent key. The table then goes through the whole search for
//! [exact layouts](crate::layout::exact), which may store those gaps in next to no room.
//!
//! ```text
//! map      100 -> 7, 101..=102 -> 3, 105 -> 9, and absent is 0
//! values   7 3 3 0 0 9
//!
//! key 102 lies within 100..=105, and gives values[102 - 100] = 3
//! ```

use std::fmt;
use std::sync::Arc;

use super::{KeyWindow, SparseMap};
use crate::layout::plan::Layout;
use crate::layout::{Plan, table_plans};
use crate::program::{Body, Expr, Interval, Role};
use crate::{MAX_ENTRIES, Target};

/// A table of this many entries is searched in a second or two, so it is allowed however sparse it
/// is. A larger one needs a run for every four entries.
const QUICK_ENTRIES: u128 = 1 << 21;

/// With more entries than this for each run, the table's index alone is larger than a binary
/// search.
const MAX_ENTRIES_PER_RUN: u128 = 1 << 12;

/// The layout.
struct Dense {
    window: KeyWindow,
    values: Plan,
}

/// Plans with a dense table. There are none if it would be too long.
pub(super) fn plans(map: SparseMap<'_>, target: Target) -> Vec<Plan> {
    let keys = Interval::new(map.aligned_origin(), map.hull().most);
    let runs = map.runs.len() as u128;
    let max_entries = (runs * MAX_ENTRIES_PER_RUN).min(QUICK_ENTRIES.max(4 * runs));
    if keys.count() > max_entries.min(MAX_ENTRIES as u128) {
        return Vec::new();
    }
    let mut values: Vec<i64> = vec![map.absent; keys.count() as usize];
    for (run, &value) in map.runs.iter().zip(map.values) {
        values[(run.least - keys.least) as usize..=(run.most - keys.least) as usize].fill(value);
    }
    let window = KeyWindow { keys, origin: keys.least, absent: map.absent };
    let extent = map.extent();
    let wrap = |values: Plan| Plan::new(Dense { window, values }, &extent, target);
    table_plans(&Arc::new(values), &[keys.count() as usize], target)
        .into_iter()
        .filter_map(wrap)
        .collect()
}

/// Plans with the same table in coded blocks, that are smaller than all `others`. It is given as
/// its runs and gaps, so it may be of any length.
#[cfg(feature = "coded")]
pub(crate) fn coded_plans(map: SparseMap<'_>, others: &[Plan], target: Target) -> Vec<Plan> {
    use crate::layout::coded::{Runs, run_plans};

    let keys = Interval::new(map.aligned_origin(), map.hull().most);
    let first_gap = (keys.least < map.hull().least).then_some((keys.least, map.absent));
    let (firsts, values): (Vec<i128>, Vec<i64>) =
        first_gap.into_iter().chain(map.with_gaps()).unzip();
    let bounds = firsts.into_iter().chain([keys.most + 1]).map(|key| key - keys.least);
    let Some(bounds) = crate::layout::values_from(bounds) else { return Vec::new() };
    let window = KeyWindow { keys, origin: keys.least, absent: map.absent };
    let wrap = |values: Plan| Plan::new(Dense { window, values }, &map.extent(), target);
    run_plans(&Runs { values: Arc::new(values), bounds }, others, target)
        .into_iter()
        .filter_map(wrap)
        .collect()
}

impl Layout for Dense {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        let Interval { least, most } = self.window.keys;
        body.explain(|| format!("Every key from {least} to {most} has a place in the table."));
        let offset = self.window.offset(body, &at[0]);
        self.values.item(body, role, offset)
    }
}

impl fmt::Display for Dense {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "dense({})", self.values)
    }
}
