//! A perfect hash table that stores only the bits of a key that its slot does not imply.
//!
//! The method is hash and displace, as in CHD and PTHash, with quotienting in place of stored keys.
//! Multiplying by an odd number mixes a key and loses nothing. The low bits of the product are the
//! *tag*, and the rest are its *home*. The tag picks a *bucket*, whose *displacement* turns the
//! home into a slot. A slot and a tag thus give the key back, so comparing tags is as good as
//! comparing keys.
//!
//! ```text
//! key   key * 157 % 256   home  tag  bucket  slot
//!  10   00 100010            0   34       1     0
//!  80   00 010000            0   16       0     1
//! 130   10 111010            2   58       1     2
//!  14   10 010110            2   22       0     3
//!
//! displacements  1 0             the bucket is the tag's top bit
//! tags           34 16 58 22     6 bits for each key of 8
//!
//! key 14: slot 2 + displacements[0] = 3, whose tag is 22, so it is found
//! key 77: 00 111001 has home 0 and bucket 1, but tags[0] is not 57, so it is absent
//! ```
//!
//! The function is in [`hash_function`](super::hash_function), and [`placing`](super::placing)
//! finds its constants. `verify/hash` proves from the steps written here that no other key is
//! accepted.

use std::fmt;
use std::sync::Arc;

use super::hash_function::{HashFunction, tag_and_slot};
use super::placing::{KeyPlacement, place};
use super::{KeyWindow, SparseMap};
use crate::MAX_ENTRIES;
use crate::Target;
use crate::layout::exact::columns::{ColumnLayouts, ColumnStore};
use crate::layout::exact::fields;
use crate::layout::plan::{Extent, Layout};
use crate::layout::search::{LayoutKind, Search, pareto_front};
use crate::layout::{Plan, Values};
use crate::program::{Body, Expr, Interval, Role};

/// For fewer keys than this, a binary search is smaller and as fast.
const MIN_KEYS: u128 = 8;

/// Ranges are hashed key by key only while they are this short on average.
const MAX_KEYS_PER_RUN: u128 = 4;

/// The layout.
#[derive(Clone)]
struct PerfectHash {
    window: KeyWindow,
    function: HashFunction,
    displacements: Plan,
    /// The number of slots.
    slots: usize,
    /// The tags, and then the values, unless the slot itself is the result.
    columns: ColumnStore,
}

/// A map's keys, placed in slots. Placing is slow and does not depend on the values, so all hashed
/// plans of a map share one of these.
pub(crate) struct HashSlots {
    /// The range of keys that are hashed, each as its distance from the start of that range.
    keys: Interval,
    placement: KeyPlacement,
    /// The tag of each slot. An empty slot has one that no key can have.
    tags: Values,
    /// The run of each slot's key. An empty slot has the first.
    pub runs: Vec<usize>,
}

impl HashSlots {
    /// Places a map's keys. `None` unless they suit a hash. The values are not looked at.
    pub fn of(map: SparseMap<'_>) -> Option<Self> {
        let max_keys = (MAX_KEYS_PER_RUN * map.runs.len() as u128).min(MAX_ENTRIES as u128);
        if !(MIN_KEYS..=max_keys).contains(&map.key_count()) {
            return None;
        }
        let hull = map.hull();
        let is_from_zero = hull.least >= 0 && Interval::new(0, hull.most).bits() == hull.bits();
        let (origin, key_bits) = (if is_from_zero { 0 } else { hull.least }, hull.bits());
        // The range is widened to all keys of `key_bits` bits. The tag rejects those that are not
        // listed, so they need no range check.
        let keys = Interval::new(origin, (origin + (1 << key_bits) - 1).min(map.domain.most));
        let (mut offsets, mut runs) = (Vec::<u64>::new(), Vec::<usize>::new());
        for (number, run) in map.runs.iter().enumerate() {
            offsets.extend((run.least..=run.most).map(|key| (key - origin) as u64));
            runs.resize(offsets.len(), number);
        }
        let placement = place(&offsets, key_bits)?;
        let function = placement.function;
        let tag = |key: &Option<u32>| {
            key.map_or(1 << function.tag_bits(), |key| function.tag(offsets[key as usize]))
        };
        let tags: Values = Arc::new(placement.keys.iter().map(|key| tag(key) as i64).collect());
        let runs: Vec<usize> =
            placement.keys.iter().map(|key| runs[key.unwrap_or(0) as usize]).collect();
        Some(Self { keys, placement, tags, runs })
    }

    /// Plans that give a key's value.
    pub(super) fn value_plans(&self, map: SparseMap<'_>, search: Search) -> Vec<Plan> {
        let values: Values = Arc::new(self.runs.iter().map(|&run| map.values[run]).collect());
        self.plans(Some(values), map.absent, &map.extent(), search)
    }

    /// Plans that give a key's slot, or for an absent key the number of slots. A record's fields
    /// can then be stored by slot.
    pub fn slot_plans(&self, domain: Interval, target: Target) -> Vec<Plan> {
        let extent = Extent { axes: vec![domain], interval: Interval::below(self.runs.len() + 1) };
        self.plans(None, self.runs.len() as i64, &extent, Search::new(target))
    }

    /// The Pareto front over the ways to store the displacements, the tags and any `values`.
    fn plans(
        &self,
        values: Option<Values>,
        absent: i64,
        extent: &Extent,
        search: Search,
    ) -> Vec<Plan> {
        let KeyPlacement { function, displacements, keys } = &self.placement;
        // The slots are in no order, so only a palette could gain on plain fields.
        let shallow = search.deeper().deeper().without(LayoutKind::Trim).without(LayoutKind::Ramp);
        let columns: Vec<Values> = [self.tags.clone()].into_iter().chain(values).collect();
        let window = KeyWindow { keys: self.keys, origin: self.keys.least, absent };
        let mut plans: Vec<Plan> = Vec::new();
        for columns in ColumnStore::choices(&columns, ColumnLayouts::Nested(shallow)) {
            for displacements in fields::unbiased_plans(displacements, search.target) {
                let columns: ColumnStore = columns.clone();
                let hashed = PerfectHash {
                    window,
                    function: *function,
                    displacements,
                    slots: keys.len(),
                    columns,
                };
                plans.extend(Plan::new(hashed, extent, search.target));
            }
        }
        pareto_front(plans, |plan| plan.cost)
    }
}

impl Layout for PerfectHash {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        let (function, absent) = (self.function, self.window.absent);
        let tag_bits: u32 = function.tag_bits();
        body.explain(|| {
            format!(
                "A perfect hash gives each key one of {} slots. A slot stores the {tag_bits} \
                 bits of its key's hash that the slot's number does not imply, so no other \
                 key can match.",
                self.slots
            )
        });
        let offset: Expr = self.window.offset(body, &at[0]);
        let [tag, moved] = tag_and_slot(body, role, function, &self.displacements, offset);
        let slot = body.define_slot(moved);
        body.leave_if(slot.is_at_least(self.slots), absent);
        let slot = slot.within(Interval::below(self.slots));
        let mut row =
            self.columns.row(slot.clone(), role.part("slots", "both", "each slot's tag and value"));
        let stored = row.get(body, 0, role.part("tags", "stored", "the tag of each slot's key"));
        body.leave_if(tag.differs_from(stored), absent);
        if self.columns.len() > 1 { row.get(body, 1, role) } else { slot }
    }
}

impl fmt::Display for PerfectHash {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "hash/{}({}, {})", self.slots, self.displacements, self.columns)
    }
}
