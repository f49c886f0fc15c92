//! Shortcuts that leave a [binary search](super::sorted) only a short window of its items.
//!
//! An *index* is a radix table: the key's top bits pick where the window starts. All windows are as
//! long as the longest that is needed, so that the search has a fixed number of steps.
//!
//! ```text
//! items   0 5 17 20 26 40 51 60, for keys from 0 to 63
//! starts  0 1 4 4, one for every 16 keys, with a window of 4
//!
//! key 22: starts[22 >> 4] = 1, so only 5 17 20 26 are searched
//! ```
//!
//! One tight cluster of items would make every window long. A *tree* does not mind clusters: it is
//! a static B+ tree with no pointers, in which a child's place follows from its parent's. A node is
//! searched by counting its items that are at most the key, which compilers can vectorise.

use std::sync::Arc;

use super::Values;
use super::exact::fields;
use crate::program::{Array, Body, Expr, Interval, Role};

/// A node of a tree has this many children. As 32-bit keys they fill a cache line.
const FAN_OUT: usize = 16;

/// A window must be this many times shorter than all the items, to pay for the steps to it.
const MIN_GAIN: usize = 8;

/// The indexes that are tried have about one entry for every 2^n items, for each n here.
const INDEX_SPARSENESS: [u32; 4] = [6, 4, 2, 0];

/// The steps that find a key's window.
#[derive(Clone)]
pub(super) enum Narrowing {
    /// The window has `window` items, from `starts[(key - origin) >> shift]` on.
    Index { origin: i128, shift: u32, starts: Arc<Array>, window: usize },
    /// The levels of a tree, from the top, each with its number of items. A level has every 16th
    /// item of the one below.
    Tree { levels: Vec<(Arc<Array>, usize)> },
}

impl Narrowing {
    /// The indexes that are worth pricing, each with at most half the window of the one before.
    /// `keys` covers every key that may be sought.
    pub fn indexes(items: &[i64], keys: Interval) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        for sparseness in INDEX_SPARSENESS {
            let bits: u32 = items.len().ilog2().saturating_sub(sparseness);
            let shift: u32 = keys.bits().saturating_sub(bits);
            let longest: usize =
                all.last().map_or(items.len() / MIN_GAIN, |last| last.window() / 2);
            all.extend(
                Self::index(items, keys, shift).filter(|one| bits > 0 && one.window() <= longest),
            );
        }
        all
    }

    /// The index with an entry for every `2^shift` keys.
    fn index(items: &[i64], keys: Interval, shift: u32) -> Option<Self> {
        // The keys come in rising order, so each search goes on from where the last one ended.
        let mut place: usize = 0;
        let mut place_of = |key: i128| {
            place += items[place + 1..].iter().take_while(|&&item| i128::from(item) <= key).count();
            place
        };
        let bucket = |number: i128| {
            let first: i128 = keys.least + (number << shift);
            [place_of(first), place_of(first + (1 << shift) - 1)]
        };
        let buckets: Vec<[usize; 2]> =
            (0..=(keys.most - keys.least) >> shift).map(bucket).collect();
        let window: usize = buckets.iter().map(|[first, last]| last - first + 1).max()?;
        let starts = buckets.iter().map(|&[first, _]| first.min(items.len() - window) as i64);
        let starts = Arc::new(fields::plain_array(Arc::new(starts.collect())));
        Some(Self::Index { origin: keys.least, shift, starts, window })
    }

    /// The tree above `items`. `None` if they are too few to gain by one.
    pub fn tree(items: &[i64]) -> Option<Self> {
        let (mut levels, mut below) = (Vec::<(Arc<Array>, usize)>::new(), items.to_vec());
        while below.len() > FAN_OUT {
            let level: Vec<i64> = below.iter().copied().step_by(FAN_OUT).collect();
            // The search enters a node only once the key has passed the node's first item. So the
            // level is stored from its second item on, and padded to whole nodes.
            let mut stored: Vec<i64> = level[1..].to_vec();
            stored.resize(level.len().next_multiple_of(FAN_OUT), level[level.len() - 1]);
            levels.insert(0, (Arc::new(fields::plain_array(Values::new(stored))), level.len()));
            below = level;
        }
        (items.len() >= MIN_GAIN * FAN_OUT).then_some(Self::Tree { levels })
    }

    /// The word for it in reports.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Index { .. } => "indexed",
            Self::Tree { .. } => "tree",
        }
    }

    /// The number of items that are left to search.
    pub fn window(&self) -> usize {
        match self {
            Self::Index { window, .. } => *window,
            Self::Tree { .. } => FAN_OUT,
        }
    }

    /// Writes the steps that find where the window for `key` starts. `items` is the length of the
    /// sorted array, which the window stays within.
    pub fn start(&self, body: &mut Body<'_>, role: Role, key: &Expr, items: usize) -> Expr {
        match self {
            Self::Index { origin, shift, starts, window } => {
                body.explain(|| {
                    format!("The key's top bits first narrow the search to a window of {window}.")
                });
                let role =
                    role.part("windows", "low", "where to search the {}, by a key's top bits");
                body.read(role.item, starts, role, &((key - *origin) >> *shift))
            }
            Self::Tree { levels } => {
                body.explain(|| {
                    format!(
                        "A tree with {FAN_OUT} branches to a node first narrows the search to a \
                 window of {FAN_OUT}."
                    )
                });
                let role = role.part("level", "bound", "a level of the tree above the {}");
                let mut first: Expr = 0.into();
                for (array, length) in levels {
                    let passed = body.count_at_most(key, &first, FAN_OUT, |body, place| {
                        body.read(role.item, array, role, &(place * array.window))
                    });
                    let child = body.min("child", &(first + passed), length - 1);
                    first = body.bind("first", child * FAN_OUT);
                }
                body.min("low", &first, items - FAN_OUT)
            }
        }
    }
}
