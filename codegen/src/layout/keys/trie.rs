//! A multibit trie with fixed strides, whose equal nodes are stored once.
//!
//! Each level takes the next group of a key's bits, and the last level holds the values. Ranges in
//! a wide space thus take a few reads, and no comparison. The result is much like a multistage
//! table, but is built from the runs, so the keys never have to be listed.
//!
//! ```text
//! map     0..=4 -> 7, 12..=15 -> 7, and absent is 0
//!
//! top     0 1 2 0                           by the high 2 bits
//! leaves  7 7 7 7   7 0 0 0   0 0 0 0       by the low 2 bits
//!
//! key 13 = leaves[top[13 >> 2] * 4 + (13 & 3)] = 7
//! ```
//!
//! The strides are chosen by dynamic programming, as in controlled prefix expansion, from an upper
//! bound on the nodes of each size. A node's *span* is the number of a key's low bits that vary
//! within it.

use std::fmt;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{KeyWindow, SparseMap};
use crate::layout::Plan;
use crate::layout::exact::fields;
use crate::layout::plan::Layout;
use crate::program::{Body, Expr, IntType, Interval, Role};
use crate::{MAX_ENTRIES, Target};

const MAX_LEVELS: usize = 5;

/// The longest stride: the most bits of a key that one level takes.
const MAX_STRIDE: u32 = 20;

/// For fewer runs than this, a binary search is as fast.
const MIN_RUNS: usize = 32;

/// A trie with more bytes than this for each run loses more to cache misses than it gains in steps.
const MAX_BYTES_PER_RUN: usize = 320;

/// The layout.
struct Trie {
    window: KeyWindow,
    /// For each level from the top, the bits of a key that are left below it, and its nodes end to
    /// end.
    levels: Vec<(u32, Plan)>,
}

/// The map as a step function: the first offset and the value of each run and gap. The first offset
/// is 0.
struct StepFunction(Vec<(u64, i64)>);

/// One way to divide a key's bits among levels.
#[derive(Clone)]
struct TrieShape {
    /// For each level from the top, the bits that are left below it.
    shifts: Vec<u32>,
    /// The estimated size of all nodes.
    bytes: u128,
}

/// A plan for each number of levels that is worth having, and takes at most `room` bytes.
pub(super) fn plans(map: SparseMap<'_>, target: Target, room: usize) -> Vec<Plan> {
    let extent = map.extent();
    let value_bytes: u32 = IntType::holding(extent.interval, u8::BITS).bits / 8;
    // The verifier can run an interval of keys at once only through arrays of whole elements.
    if !(MIN_RUNS..=MAX_ENTRIES / 8).contains(&map.runs.len()) || value_bytes > 4 {
        return Vec::new();
    }
    let (hull, origin): (Interval, i128) = (map.hull(), map.aligned_origin());
    let window = KeyWindow { keys: Interval::new(origin, hull.most), origin, absent: map.absent };
    let before = (origin < hull.least).then_some((origin, map.absent));
    let steps = before.into_iter().chain(map.with_gaps());
    let steps =
        StepFunction(steps.map(|(first, value)| ((first - origin) as u64, value)).collect());

    let last: u128 = (hull.most - origin) as u128;
    let plan = |TrieShape { shifts, .. }: TrieShape| {
        let levels =
            steps.levels(&shifts, last).map(|items| fields::plain(&Arc::new(items), target));
        Plan::new(
            Trie { window, levels: shifts.iter().copied().zip(levels).collect() },
            &extent,
            target,
        )
    };
    let fits = |shape: &TrieShape| {
        shape.bytes <= room.min(MAX_BYTES_PER_RUN * map.runs.len()).min(MAX_ENTRIES) as u128
    };
    steps.shapes(last, value_bytes.into()).into_iter().filter(fits).filter_map(plan).collect()
}

impl StepFunction {
    /// The smallest shape for each number of levels, where that is smaller than with fewer. `last`
    /// is the largest offset.
    fn shapes(&self, last: u128, value_bytes: u128) -> Vec<TrieShape> {
        let top: u32 = u128::BITS - last.leading_zeros();
        // No step starts within the low bits that are 0 in every offset, so no level needs those.
        let lowest: u32 =
            self.0.iter().map(|(first, _)| first.trailing_zeros()).fold(top - 1, u32::min);
        let nodes: Vec<u128> = self.node_bounds(top);
        let item_bytes = |shift: u32| match nodes[shift as usize] {
            _ if shift == lowest => value_bytes,
            count => {
                (IntType::holding(Interval::new(0, count as i128 - 1), u8::BITS).bits / 8).into()
            }
        };
        // For each span, the best way to store all nodes of that span in the levels so far.
        let mut below: Vec<Option<TrieShape>> = vec![None; top as usize];
        below[lowest as usize] = Some(TrieShape { shifts: Vec::new(), bytes: 0 });
        let mut shapes: Vec<TrieShape> = Vec::new();
        for _ in 0..MAX_LEVELS {
            let best_above = |span: u32, items: &dyn Fn(u32) -> u128| {
                let with_level = |shift: u32| {
                    let TrieShape { shifts, bytes } = below[shift as usize].as_ref()?;
                    let bytes: u128 = bytes + items(shift) * item_bytes(shift);
                    Some(TrieShape { shifts: [&[shift], &shifts[..]].concat(), bytes })
                };
                (span.saturating_sub(MAX_STRIDE)..span)
                    .filter_map(with_level)
                    .min_by_key(|shape| shape.bytes)
            };
            let whole: Option<TrieShape> = best_above(top, &|shift| (last >> shift) + 1);
            shapes.extend(
                whole.filter(|shape| shapes.last().is_none_or(|fewer| shape.bytes < fewer.bytes)),
            );
            let of_span =
                |span: u32| best_above(span, &|shift| nodes[span as usize] << (span - shift));
            below = (0..top).map(of_span).collect();
        }
        shapes
    }

    /// For each span below `top`, an upper bound on the distinct nodes: those within which a step
    /// starts, and one for each value that may fill a whole node.
    fn node_bounds(&self, top: u32) -> Vec<u128> {
        let values: usize =
            self.0.iter().map(|&(_, value)| value).collect::<FxHashSet<i64>>().len();
        let mut nodes: Vec<u128> = vec![values as u128; top as usize];
        for pair in self.0.windows(2) {
            let (before, first) = (pair[0].0, pair[1].0);
            // A step that lies in the same node as the one before adds no node. That is so for all
            // spans above this one.
            let widest: u32 = (before ^ first).ilog2().max(before.trailing_zeros());
            let spans = nodes.iter_mut().take(widest as usize + 1);
            spans.skip(first.trailing_zeros() as usize + 1).for_each(|count| *count += 1);
        }
        nodes
    }

    /// The items of each level, from the top.
    fn levels(&self, shifts: &[u32], last: u128) -> impl Iterator<Item = Vec<i64>> + use<> {
        let lower: Vec<TrieLevel> = shifts[1..].iter().map(|_| TrieLevel::default()).collect();
        let mut builder = TrieBuilder { steps: &self.0, shifts, lower };
        let top: Vec<i64> =
            (0..=last >> shifts[0]).map(|at| builder.item(0, at << shifts[0])).collect();
        [top].into_iter().chain(builder.lower.into_iter().map(|level| level.items))
    }
}

/// The distinct nodes of a level below the top.
#[derive(Default)]
struct TrieLevel {
    items: Vec<i64>,
    /// The number of each distinct node, by its items.
    numbers: FxHashMap<Vec<i64>, i64>,
    /// For each value, the number of the node that holds nothing else. A long run then takes one
    /// look-up for each node, however many keys that covers.
    filled_with: FxHashMap<i64, i64>,
}

/// Builds the nodes depth first, and so goes through the keys in rising order.
struct TrieBuilder<'a> {
    /// The steps, from the one that holds the current key on.
    steps: &'a [(u64, i64)],
    shifts: &'a [u32],
    lower: Vec<TrieLevel>,
}

impl TrieBuilder<'_> {
    /// A level's item for the keys from `first` on: their value, or the number of their node.
    fn item(&mut self, level: usize, first: u128) -> i64 {
        while self.steps.get(1).is_some_and(|&(next, _)| u128::from(next) <= first) {
            self.steps = &self.steps[1..];
        }
        let (value, span): (i64, u32) = (self.steps[0].1, self.shifts[level]);
        let Some(&shift) = self.shifts.get(level + 1) else { return value };
        let is_filled: bool =
            self.steps.get(1).is_none_or(|&(next, _)| u128::from(next) >= first + (1 << span));
        if let Some(&known) = self.lower[level].filled_with.get(&value).filter(|_| is_filled) {
            return known;
        }
        let children = (0..1 << (span - shift)).map(|at: u128| first + (at << shift));
        let node: Vec<i64> = children.map(|child| self.item(level + 1, child)).collect();
        let TrieLevel { items, numbers, filled_with } = &mut self.lower[level];
        let count: i64 = numbers.len() as i64;
        let number: i64 = *numbers.entry(node).or_insert_with_key(|node| {
            items.extend(node);
            count
        });
        filled_with.extend(is_filled.then_some((value, number)));
        number
    }
}

impl Layout for Trie {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        body.explain(|| {
            format!(
                "A trie of {} levels follows the key's bits. Equal nodes are stored once.",
                self.levels.len()
            )
        });
        let offset: Expr = self.window.offset(body, &at[0]);
        let nodes: Role = role.part("nodes", "node", "a level of the trie above the {}");
        let (mut item, mut span): (Expr, u32) = (0.into(), offset.interval.bits());
        for (level, (shift, plan)) in self.levels.iter().enumerate() {
            let children: i128 = 1 << (span - shift);
            let place: Expr = item * children + ((&offset >> *shift) & (children - 1));
            let role: Role = if level + 1 == self.levels.len() { role } else { nodes };
            (item, span) = (plan.item(body, role, place), *shift);
        }
        item
    }
}

impl fmt::Display for Trie {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts: Vec<String> = self.levels.iter().map(|(_, plan)| plan.to_string()).collect();
        write!(formatter, "trie({})", parts.join(", "))
    }
}
