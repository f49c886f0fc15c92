//! The layouts of a static map: they find a value by a sparse key, and reject every other key.
//!
//! A map comes as *runs*: ranges of consecutive keys that have one value. A single key is a run of
//! one. Any other key gives a reserved value, `absent`. These layouts are always outermost, since
//! each leaves its function early with that value. Their parts are ordinary sequences.
//!
//! | module | method | suits |
//! |---|---|---|
//! | [`dense`] | Direct addressing | Clustered keys |
//! | [`binary_search`] | Binary search of the runs' starts | A few keys, or wide ranges |
//! | [`offsets`] | The same, for the distance from a key to its value | Ranges of a font |
//! | [`trie`] | A multibit trie with shared nodes | Aligned ranges in a wide space |
//! | [`hash`] | Perfect hashing, by hash and displace | Scattered keys |
//! | [`text`] | Perfect hashing, and then a comparison | Keys of text |
//! | [`ascii`] | A fast path ahead of another layout | Tables of all Unicode |
//!
//! [`key_plans`] proposes the first five. Both perfect hashes use [`hash_function`], whose
//! constants are found by [`placing`] and [`buckets`].

mod ascii;
mod binary_search;
mod buckets;
mod dense;
mod hash;
mod hash_function;
mod offsets;
mod placing;
mod text;
mod trie;

use super::Plan;
use super::plan::Extent;
use super::search::Search;
use crate::Target;
use crate::program::{Body, Expr, Interval};

pub(crate) use ascii::with_ascii_first;
pub(crate) use binary_search::plain_plan as plain_key_plan;
#[cfg(feature = "coded")]
pub(crate) use dense::coded_plans as coded_key_plans;
pub(crate) use hash::HashSlots;
pub(crate) use text::{Priorities, TextFinders};

/// A map from integer keys to values, as the layouts take it.
#[derive(Clone, Copy)]
pub(crate) struct SparseMap<'a> {
    /// Every key that a caller can ask for.
    pub domain: Interval,
    /// The runs of keys, in order and not overlapping. There is at least one.
    pub runs: &'a [Interval],
    /// The value of each run. None of them is `absent`.
    pub values: &'a [i64],
    /// The result for a key that is in no run.
    pub absent: i64,
}

/// The first step of each layout: it rejects the keys outside a range, and counts the others from
/// an origin.
#[derive(Clone, Copy)]
struct KeyWindow {
    /// The keys that get past the check.
    keys: Interval,
    origin: i128,
    absent: i64,
}

/// The promising plans for a map. `slots` is its perfect hash, if it has one. A layout that is sure
/// to take more than `room` bytes may be left out.
pub(crate) fn key_plans(
    map: SparseMap<'_>,
    slots: Option<&HashSlots>,
    target: Target,
    room: usize,
) -> Vec<Plan> {
    let search = Search::new(target);
    // A trie stands in for a dense table where that would be too long.
    let mut direct = dense::plans(map, target);
    if direct.is_empty() {
        direct = trie::plans(map, target, room);
    }
    let hashed: Vec<Plan> = slots.map(|slots| slots.value_plans(map, search)).unwrap_or_default();
    [direct, binary_search::plans(map, search), offsets::plans(map, search), hashed].concat()
}

impl SparseMap<'_> {
    /// The interval from the first key to the last.
    fn hull(&self) -> Interval {
        self.runs[0].union(self.runs[self.runs.len() - 1])
    }

    /// A round number at or below the first key. Blocks and ranges tend to be aligned, and must
    /// stay so when they are counted from it.
    fn aligned_origin(&self) -> i128 {
        let hull: Interval = self.hull();
        let alignment = (hull.count() / 32).next_power_of_two() as i128;
        (hull.least - hull.least.rem_euclid(alignment)).max(self.domain.least)
    }

    /// The first key and the value of each run, and of each gap between two.
    fn with_gaps(&self) -> impl Iterator<Item = (i128, i64)> {
        let ends = [None].into_iter().chain(self.runs.iter().map(|run| Some(run.most + 1)));
        self.runs.iter().zip(self.values).zip(ends).flat_map(|((run, &value), end_before)| {
            let gap: Option<i128> = end_before.filter(|&end| end < run.least);
            gap.map(|first| (first, self.absent)).into_iter().chain([(run.least, value)])
        })
    }

    fn key_count(&self) -> u128 {
        self.runs.iter().map(|run| run.count()).sum()
    }

    /// The extent of any plan for this map.
    fn extent(&self) -> Extent {
        Extent {
            axes: vec![self.domain],
            interval: Interval::of(self.values).union(Interval::only(self.absent)),
        }
    }
}

impl KeyWindow {
    /// Writes the range check, and returns the key's distance from the origin.
    fn offset(self, body: &mut Body<'_>, key: &Expr) -> Expr {
        let Interval { least, most } = self.keys;
        body.leave_if(key.is_below(least), self.absent);
        if most < key.interval.most {
            body.leave_if(key.is_at_least(most + 1), self.absent);
        }
        body.bind("offset", (key.within(self.keys) - self.origin).within(self.offsets()))
    }

    /// The interval of [`Self::offset`].
    fn offsets(self) -> Interval {
        Interval::new(self.keys.least - self.origin, self.keys.most - self.origin)
    }
}
