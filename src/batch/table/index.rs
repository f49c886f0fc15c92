//! From keys to the numbers of their entries.

use super::grid::Grid;
use super::sorted::Sorted;
use crate::vector::{InstructionSet, Native};

pub(super) enum Index {
    Grid(Grid),
    Sorted(Sorted),
}

impl Index {
    pub fn axes(&self) -> usize {
        match self {
            Self::Grid(grid) => grid.axes(),
            Self::Sorted(_) => 1,
        }
    }

    /// `keys_on` gives an axis's key for each query. There are at most `MOST` queries. One that has
    /// no entry gets all ones.
    #[inline(always)]
    pub fn find<'a, const MOST: usize>(
        &self,
        keys_on: impl Fn(usize) -> &'a [i128],
        entries: &mut [u32],
    ) {
        match self {
            Self::Grid(grid) => grid.find(keys_on, entries),
            Self::Sorted(sorted) => sorted.find::<MOST>(keys_on(0), entries),
        }
    }
}

/// `entry` if `offset` is from 0 to `last`, and else all ones. A comparison might become a branch,
/// so this goes by the signs.
#[inline(always)]
pub(super) fn present_if_within(offset: i128, last: i128, entry: u32) -> u32 {
    entry | ((offset | (last - offset)) >> (i128::BITS - 1)) as u32
}

/// All ones for an absent key, and 0 for an entry.
#[inline(always)]
pub(super) fn absence(entry: u32) -> u32 {
    (entry as i32 >> (u32::BITS - 1)) as u32
}

/// Asks for the items at these places all at once, unless there are so few that they stay in cache.
#[inline(always)]
pub(super) fn prefetch_each<T>(items: &[T], places: impl Iterator<Item = usize>) {
    const CACHED_BYTES: usize = 1 << 19;
    if size_of_val(items) > CACHED_BYTES {
        places.for_each(|place| Native::prefetch(&items[place.min(items.len() - 1)]));
    }
}
