//! Each distinct block once, and an index that says where each block of the table starts.

use std::fmt;
use std::hash::Hash;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::overlap::{MOST_ITEMS, Pieces, Placement};
use super::search::{Search, compose};
use super::{Cost, Layout, Plan, Split, Values, largest};
use crate::program::{Program, Source};

/// value = data\[index\[row\] × unit + column\]
pub(super) struct Blocks {
    pub split: Split,
    pub unit: usize,
    pub index: Plan,
    pub data: Plan,
}

/// A sequence of blocks, numbered in order of first appearance.
pub(super) struct Numbered {
    pub numbers: Vec<u64>,
    /// Where each number first appears.
    pub firsts: Vec<usize>,
}

impl Numbered {
    pub fn new<Block: Hash + Eq>(blocks: impl Iterator<Item = Block>) -> Self {
        let mut known: FxHashMap<Block, u64> = FxHashMap::default();
        let mut firsts: Vec<usize> = Vec::new();
        let number = |(at, block): (usize, Block)| {
            *known.entry(block).or_insert_with(|| {
                firsts.push(at);
                firsts.len() as u64 - 1
            })
        };
        Self { numbers: blocks.enumerate().map(number).collect(), firsts }
    }

    /// The distinct blocks of `items` end to end. A short last block repeats its last item.
    pub fn distinct(&self, items: &[u64], length: usize) -> Vec<u64> {
        let positions = self.firsts.iter().flat_map(|first| first * length..(first + 1) * length);
        positions.map(|at| items[at.min(items.len() - 1)]).collect()
    }

    /// Ways to place the distinct blocks: apart, and overlapped at each power of two that divides
    /// their length. A finer unit overlaps more, but needs a wider index.
    pub fn placements(&self, items: &[u64], length: usize) -> Vec<Placement> {
        let count = self.firsts.len();
        let mut placements = vec![Placement { unit: length, starts: (0..count as u64).collect() }];
        if count * length <= MOST_ITEMS {
            let distinct = self.distinct(items, length);
            let pieces = Pieces::new(&distinct, length);
            let units = (0..=length.trailing_zeros()).map(|shift| 1 << shift);
            placements.extend(units.filter(|&unit| unit < length).map(|unit| pieces.place(unit)));
        }
        placements
    }
}

impl Placement {
    pub fn data_length(&self, length: usize) -> usize {
        largest(&self.starts) as usize * self.unit + length
    }

    pub fn data(&self, distinct: &[u64], length: usize) -> Vec<u64> {
        let mut data: Vec<u64> = vec![0; self.data_length(length)];
        for (block, &start) in distinct.chunks(length).zip(&self.starts) {
            data[start as usize * self.unit..][..length].copy_from_slice(block);
        }
        data
    }

    /// Turns block numbers into the entries of an index.
    pub fn point_to(&self, numbers: &[u64]) -> Vec<u64> {
        numbers.iter().map(|&number| self.starts[number as usize]).collect()
    }
}

/// Shares the rows of a table of several dimensions, whatever their length.
pub(super) fn row_plans(values: &Values, length: usize, search: Search) -> Vec<Plan> {
    let rows = Numbered::new(values.chunks(length));
    let distinct = rows.distinct(values, length);
    let mut plans: Vec<Plan> = Vec::new();
    for placement in rows.placements(values, length).iter().take(2) {
        if placement.data_length(length) < values.len() {
            let (split, unit) = (Split::Given(length), placement.unit);
            let parts = [placement.point_to(&rows.numbers), placement.data(&distinct, length)]
                .map(|part| search.deeper().plans(&Rc::new(part)));
            plans.extend(compose(parts, |[index, data]| {
                Rc::new(Blocks { split, unit, index, data })
            }));
        }
    }
    plans
}

impl Layout for Blocks {
    fn cost(&self) -> Cost {
        self.index.cost() + self.data.cost()
    }

    fn build(&self, program: &mut Program, role: &'static str) -> Source {
        let index = self.index.build(program, "index");
        let data = self.data.build(program, role);
        let (body, [row, column]) = self.split.open();
        let value = data.at(index.at(row) * self.unit as u64 + column);
        program.add_function(body.returning(role, value))
    }

    fn takes_rows(&self) -> bool {
        matches!(self.split, Split::Given(_))
    }
}

impl fmt::Display for Blocks {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let length = self.split.row_length();
        let name = if self.unit < length { "overlapped" } else { "blocks" };
        write!(formatter, "{name}/{length}({}, {})", self.index, self.data)
    }
}
