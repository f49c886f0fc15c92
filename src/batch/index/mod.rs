//! Indexes from keys to the numbers of their entries, for joins and for slices alike. An *entry* is
//! a row of the user's table, and entries are numbered from 0 in the order in which they came.
//!
//! An index is built anew in each process, so it is the plainest one that is quick: the search for
//! a small layout would take longer than most inputs do. [`IndexBuilder`] gathers the keys, and
//! `choice` picks the index.
//!
//! | the keys | the index | its method |
//! |---|---|---|
//! | 7, 8, 9: consecutive, and in order | [`GridIndex`] | a subtraction |
//! | 9, 4, 7: close together | [`DirectIndex`] | a direct-address table |
//! | 80, 22, 8080 | [`NumberHashIndex`] | a hash table |
//! | 10..=19, 40..=99; IPv6; bands | [`RangeIndex`] | a radix table, then a binary search |
//! | text | [`TextHashIndex`] | a hash table, then a comparison |
//!
//! A *band* is a range that is given by its start alone, and runs up to the next, as a tax bracket
//! does.
//!
//! `hash_table` chooses between two hash tables: `perfect` for few keys, and `buckets` for many.
//! `overlaps` cuts ranges that overlap into ones that do not. `text_key` and `texts` are the form
//! and the storage of keys of text.
//!
//! # Batches
//!
//! A large index is bound by cache misses, and a lookup of one key would wait for each in turn. So
//! the indexes use *group prefetching*: they take a batch of up to 512 keys through one step at a
//! time, and first prefetch what that step will read. The misses of a batch then overlap.
//!
//! Whether a key is present cannot be predicted either, so the loops avoid branching on it. An
//! absent key's entry is `u32::MAX`, called *all ones*. A failed test ORs that into the entry, and
//! [`absent_mask`] turns an entry back into a mask.

mod buckets;
mod builder;
mod choice;
mod direct;
mod error;
mod grid;
mod hash_table;
mod number_hash;
pub(crate) mod overlaps;
mod perfect;
mod ranges;
mod text_hash;
pub(crate) mod text_key;
mod texts;

pub(crate) use builder::IndexBuilder;
#[cfg(feature = "cli")]
pub(crate) use error::RepeatedKey;
pub(crate) use error::{BuildError, MAX_BYTES, MAX_ENTRIES, MAX_ENTRY_BYTES};
pub(crate) use grid::{GridIndex, OutOfBounds};
pub(crate) use texts::TextArena;

use direct::DirectIndex;
use number_hash::NumberHashIndex;
use ranges::RangeIndex;
use text_hash::TextHashIndex;
use text_key::{push_joined, unquoted};

use crate::batch::append::{PIECE, PaddedText};
use crate::batch::query_format::Query;
use crate::text::kernel::{BATCH, NO_KEY, Run};
use crate::vector::{InstructionSet, Native};

/// A query's key in the type that its caller holds, so that a slice of keys needs no copy.
pub(crate) trait Number {
    /// Bounds on every number of the type.
    const LEAST: i128 = i128::MIN;
    const MOST: i128 = i128::MAX;

    /// The key as the indexes see it.
    fn number(&self) -> i128;

    /// Whether 64-bit arithmetic is enough to look this type up among keys from `first` to `last`:
    /// whether no number of the type has the low 64 bits of a different key. It is not enough if
    /// `-1_i64` is asked of a table that has `u64::MAX`.
    #[inline(always)]
    fn never_wraps(first: i128, last: i128) -> bool {
        Self::MOST.saturating_sub(first).max(last.saturating_sub(Self::LEAST)) <= u64::MAX.into()
    }
}

/// The index of a table's keys. A lookup gives each key its entry's number, or all ones.
pub(crate) enum Index {
    Grid(GridIndex),
    Direct(DirectIndex),
    NumberHash(NumberHashIndex),
    Ranges(RangeIndex<u64>),
    TextHash(TextHashIndex),
    /// Ranges of 128-bit keys: IPv6 addresses, and the decimals at which bands start.
    WideRanges(RangeIndex<u128>),
}

impl Index {
    /// How many numbers make a key. Only a grid can have more than one.
    pub fn axes(&self) -> usize {
        match self {
            Self::Grid(grid) => grid.axes(),
            _ => 1,
        }
    }

    /// Looks up a batch of at most `MOST` keys, one for each of `entries`. `keys_on` gives their
    /// numbers on each axis.
    #[inline(always)]
    pub fn find_numbers<'a, const MOST: usize, N: Number + 'a>(
        &self,
        keys_on: impl Fn(usize) -> &'a [N],
        entries: &mut [u32],
    ) {
        match self {
            Self::Grid(grid) => grid.find(keys_on, entries),
            Self::Direct(index) => index.find(keys_on(0), entries),
            Self::NumberHash(index) => index.find::<MOST, N>(keys_on(0), entries),
            Self::Ranges(index) => index.find::<MOST>(keys_on(0), entries),
            Self::WideRanges(index) => index.find::<MOST>(keys_on(0), entries),
            Self::TextHash(_) => entries.fill(u32::MAX),
        }
    }

    /// Looks up one query from the scalar reader, as a batch of one.
    pub fn find_one(&self, query: &Query<'_>) -> u32 {
        let mut entry: [u32; 1] = [0];
        if let Self::TextHash(index) = self {
            index.find::<1>(
                |_| PaddedText { bytes: &query.text, length: query.text.len() },
                &mut entry,
            );
        } else {
            self.find_numbers::<1, _>(|axis| &query.keys[axis..=axis], &mut entry);
        }
        entry[0]
    }

    /// Looks up the keys of a kernel's run. `joined` is room for keys of text in several columns.
    #[inline(always)]
    pub fn find_run(&self, run: &Run<'_>, joined: &mut TextArena, entries: &mut [u32]) {
        match self {
            Self::TextHash(index) if index.columns > 1 => {
                joined.clear();
                for row in 0..run.len() {
                    push_joined(key_cells(run, row, index.columns), &mut joined.bytes);
                    joined.end_text();
                }
                joined.bytes.push(&[0; PIECE]);
                index.find::<BATCH>(|row| joined.padded(row), entries)
            }
            Self::TextHash(index) => {
                let spans: &[[u16; 2]] = run.spans(0);
                index.find::<BATCH>(
                    #[inline(always)]
                    |row| {
                        let [start, end] = spans[row];
                        PaddedText { bytes: run.from(start), length: (end - start).into() }
                    },
                    entries,
                )
            }
            _ => self.find_numbers::<BATCH, _>(|axis| run.keys(axis), entries),
        }
        // A row without a key has `NO_KEY`, which only a wide index could find.
        if let Self::WideRanges(_) = self {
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

/// Returns `entry` if `offset` is from 0 to `last`, and else all ones. A comparison might become a
/// branch, so this goes by the signs.
#[inline(always)]
fn present_if_within(offset: i128, last: i128, entry: u32) -> u32 {
    entry | ((offset | last.wrapping_sub(offset)) >> (i128::BITS - 1)) as u32
}

/// All ones for an absent key, and 0 for an entry's number.
#[inline(always)]
pub(super) fn absent_mask(entry: u32) -> u32 {
    (entry as i32 >> (u32::BITS - 1)) as u32
}

/// Prefetches the items at these places, unless the slice is small enough to stay in cache anyway.
/// A place beyond the end stands for the last item.
#[inline(always)]
pub fn prefetch_each<T>(items: &[T], places: impl Iterator<Item = usize>) {
    const CACHED_BYTES: usize = 1 << 19;
    if size_of_val(items) > CACHED_BYTES {
        places.for_each(|place| Native::prefetch(&items[place.min(items.len() - 1)]));
    }
}
