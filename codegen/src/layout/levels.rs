//! Chooses the block sizes for shared blocks of several levels.
//!
//! Level k numbers the table's blocks of 2^k entries, and comes from pairing the numbers of level
//! k − 1, so all levels together take linear time. Which blocks of an index are equal does not
//! depend on how the data under it was placed. The size of each stage from one level to another can
//! therefore be found once, and the best chain of stages by dynamic programming.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::bits::Bits;
use super::blocks::{Blocks, Numbered};
use super::overlap::{MOST_ITEMS, Placement};
use super::search::{Kind, Search, compose};
use super::{Plan, Split, Values, bits_for, largest, packed};

/// The longest block of one stage is 2 to this power.
const LONGEST_STAGE: usize = 9;

/// Stores the distinct blocks of level `to`, written in the items of level `from`.
struct Stage {
    from: usize,
    to: usize,
    placement: Placement,
}

/// Stages from the values upwards, and the bits of their data.
#[derive(Clone, Default)]
struct Chain {
    stages: Vec<Rc<Stage>>,
    bits: usize,
}

/// The cheapest chains that reach one level, by their length and the width of an index into them.
type Chains = BTreeMap<(usize, usize), Chain>;

struct Levels<'a> {
    values: &'a [u64],
    /// From level 1 on.
    numbered: Vec<Numbered>,
}

pub(super) fn plans(values: &Values, search: Search) -> Vec<Plan> {
    let levels = Levels::new(values);
    let chains = levels.cheapest_chains(Bits::tightest(values).width as usize);
    let mut plans: Vec<Plan> = Vec::new();
    for chain in &chains {
        plans.extend(levels.plans(chain, |part| vec![packed(part)]));
    }
    // Searching the parts is slow, so only the best chain gets it.
    if let Some(best) = chains.last() {
        let search = search.deeper().without(Kind::Blocks);
        plans.extend(levels.plans(best, |part| search.plans(part)));
    }
    plans
}

impl<'a> Levels<'a> {
    fn new(values: &'a [u64]) -> Self {
        let mut levels = Self { values, numbered: Vec::new() };
        loop {
            let below = levels.items(levels.numbered.len());
            let pairs = below.chunks(2).map(|pair| (pair[0], pair[pair.len() - 1]));
            let level = Numbered::new(pairs);
            let nothing_repeats = level.firsts.len() == level.numbers.len();
            if level.numbers.len() < 2 || (nothing_repeats && values.len() > MOST_ITEMS) {
                return levels;
            }
            levels.numbered.push(level);
        }
    }

    fn items(&self, level: usize) -> &[u64] {
        if level == 0 { self.values } else { &self.numbered[level - 1].numbers }
    }

    /// Complete chains, each with more stages and fewer bits than the one before.
    fn cheapest_chains(&self, value_width: usize) -> Vec<Chain> {
        let mut reaching: Vec<Chains> = vec![Chains::from([((0, value_width), Chain::default())])];
        let mut complete = Chains::new();
        for to in 1..=self.numbered.len() {
            let mut chains = Chains::new();
            for (from, below) in reaching.iter().enumerate().skip(to.saturating_sub(LONGEST_STAGE))
            {
                self.extend(below, from, to, &mut chains);
            }
            for (&(length, width), chain) in &chains {
                let bits = chain.bits + width * self.items(to).len();
                keep_cheaper(&mut complete, (length, 0), Chain { bits, ..chain.clone() });
            }
            reaching.push(chains);
        }
        let mut least = value_width * self.values.len();
        let improves = |chain: &Chain| {
            let is_less = chain.bits < least;
            least = least.min(chain.bits);
            is_less
        };
        complete.into_values().filter(improves).collect()
    }

    fn extend(&self, below: &Chains, from: usize, to: usize, chains: &mut Chains) {
        let block_length: usize = 1 << (to - from);
        for placement in self.numbered[to - 1].placements(self.items(from), block_length) {
            let index_width = bits_for(largest(&placement.starts)) as usize;
            let data_length = placement.data_length(block_length);
            let stage = Rc::new(Stage { from, to, placement });
            for (&(length, width), chain) in below {
                let mut longer = chain.clone();
                longer.stages.push(stage.clone());
                longer.bits += width * data_length;
                keep_cheaper(chains, (length + 1, index_width), longer);
            }
        }
    }

    /// Writes out a chain's arrays, and nests whatever `plan` proposes for each.
    fn plans(&self, chain: &Chain, plan: impl Fn(&Values) -> Vec<Plan>) -> Vec<Plan> {
        let Some(top) = chain.stages.last() else { return Vec::new() };
        let mut plans = plan(&Rc::new(top.placement.point_to(self.items(top.to))));
        for (at, stage) in chain.stages.iter().enumerate().rev() {
            let split = Split::Shift((stage.to - stage.from) as u32);
            let (length, unit) = (split.row_length(), stage.placement.unit);
            let distinct = self.numbered[stage.to - 1].distinct(self.items(stage.from), length);
            let mut data = stage.placement.data(&distinct, length);
            if let Some(below) = chain.stages[..at].last() {
                data = below.placement.point_to(&data);
            }
            let parts = [plans, plan(&Rc::new(data))];
            plans = compose(parts, |[index, data]| Rc::new(Blocks { split, unit, index, data }));
        }
        plans
    }
}

fn keep_cheaper(chains: &mut Chains, key: (usize, usize), chain: Chain) {
    if chains.get(&key).is_none_or(|known| chain.bits < known.bits) {
        chains.insert(key, chain);
    }
}
