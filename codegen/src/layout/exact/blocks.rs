//! The two-level table: each distinct block is stored once, and an index says where.
//!
//! This is the usual form of Unicode's property tables. Blocks may also [overlap](super::overlap),
//! if the index counts in a `unit` that is shorter than a block.
//!
//! ```text
//! values      1 2 3 4   3 4 5 6   1 2 3 4   1 2 3 4
//!
//!             unit  index     data
//! blocks         4  0 1 0 0   1 2 3 4 3 4 5 6
//! overlapped     2  0 1 0 0   1 2 3 4 5 6
//!
//! entry 6 is column 2 of block 1: data[index[1] * unit + 2] = 5
//! ```
//!
//! This file has the layout, and proposes it for the rows of a table. For a flat sequence,
//! [`multistage`](super::multistage) chooses the lengths of the blocks, and how often the index is
//! itself stored in this way.

use std::fmt;
use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::overlap::{BlockPlacement, HashedBlocks, MAX_OVERLAPPED_ITEMS};
use crate::layout::plan::Layout;
use crate::layout::search::Search;
use crate::layout::{Plan, Split, Values};
use crate::program::{Body, Expr, Interval, Role};

/// The names in generated code for an index, the index into that, and so on: each for the array,
/// and for one item.
const INDEX_NAMES: [(&str, &str); 5] = [
    ("blocks", "block"),
    ("pages", "page"),
    ("chapters", "chapter"),
    ("volumes", "volume"),
    ("shelves", "shelf"),
];

/// The layout: `value = data[index[row] * unit + column]`.
pub(in crate::layout) struct SharedBlocks {
    pub split: Split,
    pub unit: usize,
    pub index: Plan,
    pub data: Plan,
}

/// A sequence of blocks, in which equal blocks have one number. Numbers are given in order of first
/// appearance.
pub(in crate::layout) struct NumberedBlocks {
    /// The number of each block.
    pub numbers: Vec<i64>,
    /// For each number, the first block that has it.
    pub firsts: Vec<usize>,
}

impl NumberedBlocks {
    pub fn new<Block: Hash + Eq>(blocks: impl Iterator<Item = Block>) -> Self {
        let mut known: FxHashMap<Block, i64> = FxHashMap::default();
        let mut firsts: Vec<usize> = Vec::new();
        let number = |(at, block): (usize, Block)| {
            *known.entry(block).or_insert_with(|| {
                firsts.push(at);
                firsts.len() as i64 - 1
            })
        };
        Self { numbers: blocks.enumerate().map(number).collect(), firsts }
    }

    /// The distinct blocks of `items`, end to end, each of `length` items. A short last block is
    /// padded with its last item.
    pub fn distinct(&self, items: &[i64], length: usize) -> Vec<i64> {
        let positions = self.firsts.iter().flat_map(|first| first * length..(first + 1) * length);
        positions.map(|at| items[at.min(items.len() - 1)]).collect()
    }

    /// Ways to place the distinct blocks: apart, and overlapped at each power of two that divides
    /// their length. A finer unit overlaps more, but needs a wider index.
    pub fn placements(&self, items: &[i64], length: usize) -> Vec<BlockPlacement> {
        let count = self.firsts.len();
        let mut placements =
            vec![BlockPlacement { unit: length, starts: (0..count as i64).collect() }];
        if count * length <= MAX_OVERLAPPED_ITEMS {
            let distinct = self.distinct(items, length);
            let blocks = HashedBlocks::new(distinct.chunks(length).collect());
            let units = (0..=length.trailing_zeros()).map(|shift| 1 << shift);
            let finer = units.filter(|&unit| unit < length);
            placements.extend(finer.map(|unit| blocks.place(unit, length - 1)));
        }
        placements
    }
}

impl BlockPlacement {
    /// The largest entry that an index will have.
    pub fn last_start(&self) -> usize {
        Interval::of(&self.starts).most as usize
    }

    /// The items of the shared data, for blocks of this length.
    pub fn data_length(&self, length: usize) -> usize {
        self.last_start() * self.unit + length
    }

    /// The shared data: each of the `distinct` blocks, copied to its start.
    pub fn data(&self, distinct: &[i64], length: usize) -> Vec<i64> {
        let mut data: Vec<i64> = vec![distinct[0]; self.data_length(length)];
        for (block, &start) in distinct.chunks(length).zip(&self.starts) {
            data[start as usize * self.unit..][..length].copy_from_slice(block);
        }
        data
    }

    /// Turns block numbers into the entries of an index.
    pub fn point_to(&self, numbers: &[i64]) -> Vec<i64> {
        numbers.iter().map(|&number| self.starts[number as usize]).collect()
    }
}

/// Plans that share the rows of a table of several dimensions, whatever their length. The rows lie
/// apart, or overlap at any item.
pub(in crate::layout) fn row_plans(values: &Values, length: usize, search: Search) -> Vec<Plan> {
    let (rows, split) = (NumberedBlocks::new(values.chunks(length)), Split::Given(length));
    let distinct = rows.distinct(values, length);
    let extent = split.extent(values);
    let mut plans: Vec<Plan> = Vec::new();
    for placement in rows.placements(values, length).iter().take(2) {
        if placement.data_length(length) < values.len() {
            let unit = placement.unit;
            let parts = [placement.point_to(&rows.numbers), placement.data(&distinct, length)]
                .map(|part| search.deeper().plans(&Arc::new(part)));
            plans.extend(search.compose(&extent, parts, |[index, data]| SharedBlocks {
                split,
                unit,
                index,
                data,
            }));
        }
    }
    plans
}

impl Layout for SharedBlocks {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        let level = INDEX_NAMES
            .iter()
            .position(|&(name, _)| name == role.name)
            .map_or(0, |level| level + 1);
        let (name, item) = INDEX_NAMES[level.min(INDEX_NAMES.len() - 1)];
        let length = self.split.row_length();
        body.explain(|| {
            format!(
                "The {} are cut into blocks of {length}. Equal blocks are stored once, and \
                 the {} say where each is.",
                role.plural(),
                role.part(name, item, "").plural()
            )
        });
        let [row, column] = self.split.row_and_column(body, at);
        let start =
            self.index.item(body, role.part(name, item, "where each run of the {} is stored"), row);
        self.data.item(body, role, start * self.unit + column)
    }
}

impl fmt::Display for SharedBlocks {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let length = self.split.row_length();
        let name = if self.unit < length { "overlapped" } else { "blocks" };
        write!(formatter, "{name}/{length}({}, {})", self.index, self.data)
    }
}
