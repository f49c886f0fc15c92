//! Chooses the block sizes of a multistage table, by dynamic programming.
//!
//! The index of a [two-level table](super::blocks) can be stored as such a table too, and so on.
//! Each of those *stages* has its own length of block, and the best lengths depend on each other.
//!
//! *Level* k numbers the table's distinct blocks of 2^k entries. It comes from pairing the numbers
//! of level k − 1, as in hash consing, so all levels together take linear time.
//!
//! ```text
//! level 0   5 5 5 7 5 5 5 7 5 5 5 5 5 5 5 7     the values
//! level 1   0   1   0   1   0   0   0   1
//! level 2   0       0       1       0
//!
//! the stage from level 0 to level 2 stores   5 5 5 7 5 5 5 5
//! and leaves level 2 as its index            0 0 1 0
//! ```
//!
//! Which blocks of an index are equal does not depend on how the data under it was placed. So the
//! size of the stage between any two levels is found once. The best *chain* of stages is then a
//! shortest path up through the levels. Each stage costs a read, so the smallest chain of each
//! length is kept.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::blocks::{NumberedBlocks, SharedBlocks};
use super::fields;
use super::overlap::{BlockPlacement, MAX_OVERLAPPED_ITEMS};
use crate::layout::plan::Extent;
use crate::layout::search::{LayoutKind, Search};
use crate::layout::{Plan, Split, Values, bits_for};
use crate::program::Interval;

/// A stage spans at most this many levels, so a block has at most 512 items.
const MAX_STAGE_LEVELS: usize = 9;

/// One stage: it stores the distinct blocks of level `to`, written in the items of level `from`.
struct BlockStage {
    from: usize,
    to: usize,
    placement: BlockPlacement,
    /// The bits of an entry of the index into this stage's data.
    index_width: u32,
    /// The items of this stage's data.
    data_length: usize,
}

/// Stages from the values upwards, and the bits of their data.
#[derive(Clone, Default)]
struct Chain<'a> {
    stages: Vec<&'a BlockStage>,
    bits: usize,
}

/// The cheapest chains that reach one level, by their number of stages and the width of an index
/// into the last.
type Chains<'a> = BTreeMap<(usize, u32), Chain<'a>>;

/// Gives the bits that a field of some width will really take. The best block sizes depend on that.
type Rounding = fn(u32) -> u32;

const TIGHT: Rounding = |width| width;
const WITHIN_BYTES: Rounding = |width| if width == 0 { 0 } else { width.next_power_of_two() };
const WHOLE_BYTES: Rounding = |width| WITHIN_BYTES(width).next_multiple_of(8);

/// How much room a chain gives up for speed, by padding its fields.
#[derive(Clone, Copy)]
struct Alignment {
    for_values: Rounding,
    for_indices: Rounding,
    /// Whether blocks of values must start at whole bytes.
    aligns_blocks: bool,
}

/// The alignments that are tried, from the smallest to the fastest.
const ALIGNMENTS: [Alignment; 6] = [
    Alignment { for_values: TIGHT, for_indices: TIGHT, aligns_blocks: false },
    Alignment { for_values: TIGHT, for_indices: WHOLE_BYTES, aligns_blocks: false },
    Alignment { for_values: WITHIN_BYTES, for_indices: WITHIN_BYTES, aligns_blocks: false },
    Alignment { for_values: WITHIN_BYTES, for_indices: WHOLE_BYTES, aligns_blocks: false },
    Alignment { for_values: WITHIN_BYTES, for_indices: WHOLE_BYTES, aligns_blocks: true },
    Alignment { for_values: WHOLE_BYTES, for_indices: WHOLE_BYTES, aligns_blocks: true },
];

/// A sequence, with its blocks numbered at every level.
struct Levels<'a> {
    values: &'a [i64],
    /// The numbered blocks of each level, from level 1 on.
    numbered: Vec<NumberedBlocks>,
}

/// Plans for the cheapest chains under each alignment.
pub(in crate::layout) fn plans(values: &Values, search: Search) -> Vec<Plan> {
    let levels = Levels::new(values);
    let (stages, value_width) = (levels.stages(), Interval::of(values).bits());
    let mut chains: Vec<Chain<'_>> = Vec::new();
    let mut plans: Vec<Plan> = Vec::new();
    for alignment in ALIGNMENTS {
        let found = levels.cheapest_chains(&stages, value_width, alignment);
        // Searching the parts is slow, so only the smallest chain gets it.
        if let Some(smallest) = found.last().filter(|_| chains.is_empty()) {
            let deeper = search.deeper().without(LayoutKind::Blocks);
            plans.extend(levels.plans(smallest, search, |part| deeper.plans(part)));
        }
        for chain in found {
            if !chains.iter().any(|known| known.has_stages_of(&chain)) {
                plans.extend(
                    levels.plans(&chain, search, |part| fields::plans(part, search.target)),
                );
                chains.push(chain);
            }
        }
    }
    plans
}

impl Chain<'_> {
    /// Whether both chains have the very same stages.
    fn has_stages_of(&self, other: &Self) -> bool {
        let address = |stage: &&BlockStage| std::ptr::from_ref::<BlockStage>(stage);
        self.stages.iter().map(address).eq(other.stages.iter().map(address))
    }
}

impl<'a> Levels<'a> {
    /// Adds levels until one block would be left, or until no block repeats and the sequence is too
    /// long for blocks to be overlapped.
    fn new(values: &'a [i64]) -> Self {
        let mut levels = Self { values, numbered: Vec::new() };
        loop {
            let below = levels.items(levels.numbered.len());
            let pairs = below.chunks(2).map(|pair| (pair[0], pair[pair.len() - 1]));
            let level = NumberedBlocks::new(pairs);
            let nothing_repeats = level.firsts.len() == level.numbers.len();
            if level.numbers.len() < 2 || (nothing_repeats && values.len() > MAX_OVERLAPPED_ITEMS) {
                return levels;
            }
            levels.numbered.push(level);
        }
    }

    /// The values at level 0, and the numbers of the blocks at any other.
    fn items(&self, level: usize) -> &[i64] {
        if level == 0 { self.values } else { &self.numbered[level - 1].numbers }
    }

    /// Every possible stage with each of its placements, by rising `to`.
    fn stages(&self) -> Vec<BlockStage> {
        let mut stages: Vec<BlockStage> = Vec::new();
        for to in 1..=self.numbered.len() {
            for from in to.saturating_sub(MAX_STAGE_LEVELS)..to {
                let length: usize = 1 << (to - from);
                for placement in self.numbered[to - 1].placements(self.items(from), length) {
                    let (index_width, data_length) =
                        (bits_for(placement.last_start() as u64), placement.data_length(length));
                    stages.push(BlockStage { from, to, placement, index_width, data_length });
                }
            }
        }
        stages
    }

    /// The cheapest complete chains, each with more stages and fewer bits than the one before. A
    /// complete chain's bits include its top index.
    fn cheapest_chains<'s>(
        &self,
        stages: &'s [BlockStage],
        value_width: u32,
        Alignment { for_values, for_indices, aligns_blocks }: Alignment,
    ) -> Vec<Chain<'s>> {
        let mut reaching: Vec<Chains<'s>> = vec![Chains::new(); self.numbered.len() + 1];
        reaching[0].insert((0, for_values(value_width)), Chain::default());
        // Blocks that start within a byte take more steps to read.
        let is_aligned = |stage: &&BlockStage| {
            (stage.placement.unit * for_values(value_width) as usize) % 8 == 0
        };
        let keeps_alignment =
            |stage: &&BlockStage| stage.from > 0 || !aligns_blocks || is_aligned(stage);
        for stage in stages.iter().filter(keeps_alignment) {
            let (below, from_here) = reaching.split_at_mut(stage.to);
            for (&(length, width), chain) in &below[stage.from] {
                let bits = chain.bits + width as usize * stage.data_length;
                let longer = || Chain { stages: [&chain.stages[..], &[stage]].concat(), bits };
                keep_cheaper(
                    &mut from_here[0],
                    (length + 1, for_indices(stage.index_width)),
                    bits,
                    longer,
                );
            }
        }
        let mut complete = Chains::new();
        for (level, chains) in reaching.iter().enumerate() {
            for (&(length, width), chain) in chains {
                let bits = chain.bits + width as usize * self.items(level).len();
                keep_cheaper(&mut complete, (length, 0), bits, || Chain { bits, ..chain.clone() });
            }
        }
        let mut least = usize::MAX;
        let improves = |chain: &Chain<'_>| {
            let is_less = chain.bits < least;
            least = least.min(chain.bits);
            is_less && !chain.stages.is_empty()
        };
        complete.into_values().filter(improves).collect()
    }

    /// Builds a chain's arrays from the top down, and nests whatever `plan` proposes for each.
    fn plans(
        &self,
        chain: &Chain<'_>,
        search: Search,
        plan: impl Fn(&Values) -> Vec<Plan>,
    ) -> Vec<Plan> {
        let Some(top) = chain.stages.last() else { return Vec::new() };
        let mut plans = plan(&Arc::new(top.placement.point_to(self.items(top.to))));
        for (at, stage) in chain.stages.iter().enumerate().rev() {
            let split = Split::Shift((stage.to - stage.from) as u32);
            let (length, unit) = (split.row_length(), stage.placement.unit);
            let distinct = self.numbered[stage.to - 1].distinct(self.items(stage.from), length);
            let mut data = stage.placement.data(&distinct, length);
            if let Some(below) = chain.stages[..at].last() {
                data = below.placement.point_to(&data);
            }
            let extent = Extent::new(&[self.items(stage.from).len()], Interval::of(&data));
            let parts = [plans, plan(&Arc::new(data))];
            plans = search.compose(&extent, parts, |[index, data]| SharedBlocks {
                split,
                unit,
                index,
                data,
            });
        }
        plans
    }
}

/// Stores a chain of `bits` under `key`, unless one as cheap is there already.
fn keep_cheaper<'a>(
    chains: &mut Chains<'a>,
    key: (usize, u32),
    bits: usize,
    chain: impl FnOnce() -> Chain<'a>,
) {
    if chains.get(&key).is_none_or(|known| bits < known.bits) {
        chains.insert(key, chain());
    }
}
