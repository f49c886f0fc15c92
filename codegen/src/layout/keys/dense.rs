//! A table with an entry for every key from the first to the last.

use std::fmt;
use std::sync::Arc;

use super::{Keyed, Window};
use crate::layout::plan::Layout;
use crate::layout::{Plan, table_plans};
use crate::program::{Body, Expr, Interval, Role};
use crate::{MAX_ENTRIES, Target};

/// So many entries are searched in a second or two, however few of them are listed.
const QUICK_ENTRIES: u128 = 1 << 21;

/// With more entries than this for each run, a table's index alone outweighs a search.
const MOST_ENTRIES_A_RUN: u128 = 1 << 12;

struct Dense {
    window: Window,
    values: Plan,
}

pub(super) fn plans(keyed: Keyed<'_>, target: Target) -> Vec<Plan> {
    let keys = Interval::new(keyed.aligned_origin(), keyed.hull().most);
    let runs = keyed.runs.len() as u128;
    let most_entries = (runs * MOST_ENTRIES_A_RUN).min(QUICK_ENTRIES.max(4 * runs));
    if keys.count() > most_entries.min(MAX_ENTRIES as u128) {
        return Vec::new();
    }
    let mut values: Vec<i64> = vec![keyed.absent; keys.count() as usize];
    for (run, &value) in keyed.runs.iter().zip(keyed.values) {
        values[(run.least - keys.least) as usize..=(run.most - keys.least) as usize].fill(value);
    }
    let (window, extent) =
        (Window { keys, origin: keys.least, absent: keyed.absent }, keyed.extent());
    let wrap = |values: Plan| Plan::new(Dense { window, values }, &extent, target);
    table_plans(&Arc::new(values), &[keys.count() as usize], target)
        .into_iter()
        .filter_map(wrap)
        .collect()
}

impl Layout for Dense {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        let Interval { least, most } = self.window.keys;
        body.explain(|| format!("Every key from {least} to {most} has an entry."));
        let offset = self.window.offset(body, &at[0]);
        self.values.item(body, role, offset)
    }
}

impl fmt::Display for Dense {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "dense({})", self.values)
    }
}
