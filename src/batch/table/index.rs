//! From keys to the numbers of their entries.

use super::grid::Grid;
use super::sorted::Sorted;
use crate::vector::{InstructionSet, Native};

/// Stands for the entry of a key that has none.
pub(super) const ABSENT: u32 = u32::MAX;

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

    /// `keys_on` gives an axis's key for each query. There are at most `MOST` queries.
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

/// `entry` or else [`ABSENT`], without a branch.
#[inline(always)]
pub(super) fn present_if(is_present: bool, entry: u32) -> u32 {
    entry | u32::from(!is_present).wrapping_neg()
}

/// Asks for the items at these places all at once, unless there are so few that they stay in cache.
#[inline(always)]
pub(super) fn prefetch_each<T>(items: &[T], places: impl Iterator<Item = usize>) {
    const CACHED_BYTES: usize = 1 << 19;
    if size_of_val(items) > CACHED_BYTES {
        places.for_each(|place| Native::prefetch(&items[place.min(items.len() - 1)]));
    }
}
