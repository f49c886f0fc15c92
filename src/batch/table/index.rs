//! From keys to the numbers of their entries.

use super::grid::Grid;
use super::hashed::Hashed;
use super::scattered::Scattered;
use super::sorted::Sorted;
use super::text_key::{push_joined, unquoted};
use super::texts::Texts;
use crate::batch::append::{PIECE, Padded};
use crate::batch::query_format::Query;
use crate::text::kernel::{BATCH, NO_KEY, Run};
use crate::vector::{InstructionSet, Native};

/// A key that has no entry gets all ones.
pub(super) enum Index {
    Grid(Grid),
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

    pub fn find_one(&self, query: &Query<'_>) -> u32 {
        let mut entry: [u32; 1] = [0];
        match self {
            Self::Grid(grid) => grid.find(|axis| &query.keys[axis..=axis], &mut entry),
            Self::Scattered(scattered) => scattered.find::<1>(&query.keys[..1], &mut entry),
            Self::Sorted(sorted) => sorted.find::<1>(&query.keys[..1], &mut entry),
            Self::Wide(wide) => wide.find::<1>(&query.keys[..1], &mut entry),
            Self::Hashed(hashed) => {
                let padded: &[u8] = &[&query.text[..], &[0; PIECE]].concat();
                hashed
                    .find::<1>(|_| Padded { bytes: padded, length: query.text.len() }, &mut entry);
            }
        }
        entry[0]
    }

    /// `joined` is room for keys of several columns.
    #[inline(always)]
    pub fn find_run(&self, run: &Run<'_>, joined: &mut Texts, entries: &mut [u32]) {
        match self {
            Self::Grid(grid) => grid.find(|axis| run.keys(axis), entries),
            Self::Scattered(scattered) => scattered.find::<BATCH>(run.keys(0), entries),
            Self::Sorted(sorted) => sorted.find::<BATCH>(run.keys(0), entries),
            Self::Wide(wide) => {
                wide.find::<BATCH>(run.keys(0), entries);
                for (entry, &key) in entries.iter_mut().zip(run.keys(0)) {
                    *entry |= u32::from(key == NO_KEY).wrapping_neg();
                }
            }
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
pub(super) fn present_if_within(offset: i128, last: i128, entry: u32) -> u32 {
    entry | ((offset | last.wrapping_sub(offset)) >> (i128::BITS - 1)) as u32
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
