//! From keys to the numbers of their entries, for joins and for slices alike.
//!
//! An index is built anew for each process, so it is the plainest one that is quick: the search for a small
//! layout would take longer than most inputs do. [`Keys`] gathers the keys, and picks the index.
//!
//! | the keys | the index |
//! |---|---|
//! | 7, 8, 9: consecutive, and in order | [`Grid`]: a subtraction |
//! | 9, 4, 7: close together | [`Direct`]: an array with a place for each |
//! | 80, 22, 8080 | [`Scattered`]: a hash table, which is perfect if the keys are few |
//! | 10..=19, 40..=99 | [`Sorted`]: a binary search within a bucket |
//! | text | [`Hashed`]: the same hash table, and a comparison |
//!
//! Each looks up a batch of keys at a time, so that their cache misses overlap.

mod buckets;
#[cfg(feature = "cli")]
mod bulk;
mod direct;
mod error;
mod grid;
mod hashed;
mod indexing;
mod keys;
pub(crate) mod overlaps;
mod perfect;
mod scattered;
mod slots;
mod sorted;
pub(crate) mod text_key;
mod texts;

#[cfg(feature = "cli")]
pub(crate) use error::Key;
pub(crate) use error::{BuildError, MOST_BYTES, MOST_ENTRIES, MOST_ENTRY_BYTES};
pub(crate) use grid::{Beyond, Grid};
pub(crate) use keys::Keys;
pub(crate) use texts::Texts;

use direct::Direct;
use hashed::Hashed;
use scattered::Scattered;
use sorted::Sorted;
use text_key::{push_joined, unquoted};

use crate::batch::append::{PIECE, Padded};
use crate::batch::query_format::Query;
use crate::text::kernel::{BATCH, NO_KEY, Run};
use crate::vector::{InstructionSet, Native};

/// A query's key in the type that its caller holds, so that a slice of them needs no copy.
pub(crate) trait Number {
    /// Bounds on every number of the type.
    const LEAST: i128 = i128::MIN;
    const MOST: i128 = i128::MAX;

    fn number(&self) -> i128;

    /// Whether the low 64 bits tell any number of this type from each key from `first` to `last`. They do
    /// not if `-1_i64` is asked of a table that has `u64::MAX`.
    #[inline(always)]
    fn never_wraps(first: i128, last: i128) -> bool {
        Self::MOST.saturating_sub(first).max(last.saturating_sub(Self::LEAST)) <= u64::MAX.into()
    }
}

/// A key that has no entry gets all ones.
pub(crate) enum Index {
    Grid(Grid),
    Direct(Direct),
    Scattered(Scattered),
    Sorted(Sorted<u64>),
    Hashed(Hashed),
    /// For IPv6 addresses, and the decimals at which bands start.
    Wide(Sorted<u128>),
}

impl Index {
    pub fn axes(&self) -> usize {
        match self {
            Self::Grid(grid) => grid.axes(),
            _ => 1,
        }
    }

    /// Looks up at most `MOST` keys, of which `keys_on` gives the numbers on each axis.
    #[inline(always)]
    pub fn find_numbers<'a, const MOST: usize, N: Number + 'a>(
        &self,
        keys_on: impl Fn(usize) -> &'a [N],
        entries: &mut [u32],
    ) {
        match self {
            Self::Grid(grid) => grid.find(keys_on, entries),
            Self::Direct(direct) => direct.find(keys_on(0), entries),
            Self::Scattered(scattered) => scattered.find::<MOST, N>(keys_on(0), entries),
            Self::Sorted(sorted) => sorted.find::<MOST>(keys_on(0), entries),
            Self::Wide(wide) => wide.find::<MOST>(keys_on(0), entries),
            Self::Hashed(_) => entries.fill(u32::MAX),
        }
    }

    pub fn find_one(&self, query: &Query<'_>) -> u32 {
        let mut entry: [u32; 1] = [0];
        if let Self::Hashed(hashed) = self {
            hashed
                .find::<1>(|_| Padded { bytes: &query.text, length: query.text.len() }, &mut entry);
        } else {
            self.find_numbers::<1, _>(|axis| &query.keys[axis..=axis], &mut entry);
        }
        entry[0]
    }

    /// `joined` is room for keys of several columns.
    #[inline(always)]
    pub fn find_run(&self, run: &Run<'_>, joined: &mut Texts, entries: &mut [u32]) {
        match self {
            Self::Hashed(hashed) if hashed.columns > 1 => {
                joined.clear();
                for row in 0..run.len() {
                    push_joined(key_cells(run, row, hashed.columns), &mut joined.bytes);
                    joined.end_text();
                }
                joined.bytes.push(&[0; PIECE]);
                hashed.find::<BATCH>(|row| joined.padded(row), entries)
            }
            Self::Hashed(hashed) => {
                let spans: &[[u16; 2]] = run.spans(0);
                hashed.find::<BATCH>(
                    #[inline(always)]
                    |row| {
                        let [start, end] = spans[row];
                        Padded { bytes: run.from(start), length: (end - start).into() }
                    },
                    entries,
                )
            }
            _ => self.find_numbers::<BATCH, _>(|axis| run.keys(axis), entries),
        }
        // Only a wide index can have the number that stands for a row without a key.
        if let Self::Wide(_) = self {
            for (entry, &key) in entries.iter_mut().zip(run.keys(0)) {
                *entry |= u32::from(key == NO_KEY).wrapping_neg();
            }
        }
    }
}

/// The escaped cells of a row's key of text. A kernel has taken the quotes off the first.
#[inline(always)]
pub(crate) fn key_cells<'a>(
    run: &Run<'a>,
    row: usize,
    columns: usize,
) -> impl ExactSizeIterator<Item = &'a [u8]> {
    (0..columns).map(move |column| {
        let [start, end] = run.spans(column)[row];
        if column == 0 { run.between(start, end) } else { unquoted(run.between(start, end)) }
    })
}

/// `entry` if `offset` is from 0 to `last`, and else all ones. A comparison might become a branch,
/// so this goes by the signs.
#[inline(always)]
fn present_if_within(offset: i128, last: i128, entry: u32) -> u32 {
    entry | ((offset | last.wrapping_sub(offset)) >> (i128::BITS - 1)) as u32
}

/// All ones for an absent key, and 0 for an entry.
#[inline(always)]
pub(super) fn absence(entry: u32) -> u32 {
    (entry as i32 >> (u32::BITS - 1)) as u32
}

/// Asks for the items at these places all at once, unless there are so few that they stay in cache.
#[inline(always)]
pub fn prefetch_each<T>(items: &[T], places: impl Iterator<Item = usize>) {
    const CACHED_BYTES: usize = 1 << 19;
    if size_of_val(items) > CACHED_BYTES {
        places.for_each(|place| Native::prefetch(&items[place.min(items.len() - 1)]));
    }
}
