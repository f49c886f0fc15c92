//! The steps before a binary search, which leave it a short window of the sorted items.

use std::sync::Arc;

use super::Values;
use super::exact::fields;
use crate::program::{Array, Body, Expr, Interval, Role};

/// A node of a tree has this many children. As 32-bit keys they fill a cache line.
const FAN_OUT: usize = 16;

/// A window must be this many times shorter than all the items, to pay for the steps to it.
const LEAST_GAIN: usize = 8;

/// An index has about one entry for every 2 to these powers of items.
const INDEX_SPARSENESS: [u32; 4] = [6, 4, 2, 0];

#[derive(Clone)]
pub(super) enum Narrowing {
    /// A key's top bits pick the start of its window. That suits keys that do not cluster tightly.
    Index { origin: i128, shift: u32, starts: Arc<Array>, window: usize },
    /// A static tree, top level first. A level has every 16th item of the one below, and is kept with
    /// its length.
    Tree { levels: Vec<(Arc<Array>, usize)> },
}

impl Narrowing {
    /// `keys` are all that may be sought.
    pub fn indexes(items: &[i64], keys: Interval) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        for bits in
            INDEX_SPARSENESS.map(|sparseness| items.len().ilog2().saturating_sub(sparseness))
        {
            let shift: u32 = keys.bits().saturating_sub(bits);
            let longest: usize =
                all.last().map_or(items.len() / LEAST_GAIN, |last| last.window() / 2);
            all.extend(
                Self::index(items, keys, shift).filter(|one| bits > 0 && one.window() <= longest),
            );
        }
        all
    }

    fn index(items: &[i64], keys: Interval, shift: u32) -> Option<Self> {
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

    /// `None` for too few items.
    pub fn tree(items: &[i64]) -> Option<Self> {
        let (mut levels, mut below) = (Vec::<(Arc<Array>, usize)>::new(), items.to_vec());
        while below.len() > FAN_OUT {
            let level: Vec<i64> = below.iter().copied().step_by(FAN_OUT).collect();
            // A search never comes to a node whose first item it has not passed, so that is left out.
            let mut stored: Vec<i64> = level[1..].to_vec();
            stored.resize(level.len().next_multiple_of(FAN_OUT), level[level.len() - 1]);
            levels.insert(0, (Arc::new(fields::plain_array(Values::new(stored))), level.len()));
            below = level;
        }
        (items.len() >= LEAST_GAIN * FAN_OUT).then_some(Self::Tree { levels })
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Index { .. } => "indexed",
            Self::Tree { .. } => "tree",
        }
    }

    pub fn window(&self) -> usize {
        match self {
            Self::Index { window, .. } => *window,
            Self::Tree { .. } => FAN_OUT,
        }
    }

    /// Where the window for this key starts, among so many items.
    pub fn start(&self, body: &mut Body<'_>, role: Role, key: &Expr, items: usize) -> Expr {
        match self {
            Self::Index { origin, shift, starts, window } => {
                body.explain(|| format!("The key's top bits narrow that down to {window}."));
                let role =
                    role.part("windows", "low", "where to search the {}, by a key's top bits");
                body.read(role.item, starts, role, &((key - *origin) >> *shift))
            }
            Self::Tree { levels } => {
                body.explain(|| {
                    format!("A tree of {FAN_OUT} ways narrows that down to {FAN_OUT}.")
                });
                let role = role.part("level", "bound", "a level of the tree above the {}");
                let mut first: Expr = 0.into();
                for (array, length) in levels {
                    let passed = body.tally(key, &first, FAN_OUT, |body, place| {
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
