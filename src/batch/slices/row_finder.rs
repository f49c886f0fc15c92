//! From keys to the numbers of their rows. This is the half of a [`Lookup`](super::Lookup) that has
//! no values, which lets a binding for another language keep those in its own form.
//!
//! A [`KeyList`] gathers the keys, and becomes a [`RowFinder`]. A row may have no key, as a null in
//! a data frame has none. The index numbers only the rows that have one, and calls those *entries*.

use std::iter;

use super::key::{Key, WidenedKey, rank};
use crate::batch::TableError;
use crate::batch::append::PaddedText;
use crate::batch::index::overlaps::Duplicates;
use crate::batch::index::{BuildError, Index, IndexBuilder, MAX_ENTRIES, TextArena};
use crate::batch::parallel::threads_for;
use crate::text::kernel::BATCH;
use crate::text::key::of_ipv6;
use crate::vector::{CACHE_LINE, InstructionSet, Native, with_vectors};

/// The row of a key that the table does not have.
pub const NO_ROW: u32 = u32::MAX;

/// A table's keys, gathered row by row. All must be of one kind.
pub struct KeyList {
    keys: IndexBuilder,
    /// How many rows have a key.
    entries: u32,
    /// The rows that have no key, in order.
    skipped: Vec<u32>,
}

/// A table's keys, indexed. Queries must be of their kind.
pub struct RowFinder {
    /// An empty table has none.
    index: Option<Index>,
    /// The row of each entry. This is empty if no row was skipped, since each entry is then its
    /// row.
    row_of_entry: Vec<u32>,
}

impl Default for KeyList {
    fn default() -> Self {
        Self { keys: IndexBuilder::new(), entries: 0, skipped: Vec::new() }
    }
}

impl KeyList {
    /// Makes room for `count` keys of text, with `bytes` in all.
    pub fn reserve_texts(&mut self, count: usize, bytes: usize) {
        self.keys.reserve_texts(count, bytes);
    }

    /// Adds a row that has the keys from `first` to `last`. Of text, only `first` counts.
    #[inline(always)]
    pub fn push<K: Key>(&mut self, first: &K, last: &K) -> Result<(), TableError> {
        let pushed: Result<(), BuildError> = match (first.widen(), last.widen()) {
            (WidenedKey::Number(first), WidenedKey::Number(last)) => {
                self.keys.push_keys(first, last)
            }
            (WidenedKey::Float(first), WidenedKey::Float(last))
                if !first.is_nan() && !last.is_nan() =>
            {
                self.keys.push_keys(rank(first), rank(last))
            }
            (WidenedKey::Ipv6(first), WidenedKey::Ipv6(last)) => self.push_addresses([first, last]),
            (WidenedKey::Bytes(key), _) => self.keys.push_text_key(iter::once(key)),
            _ => return Err(self.refusal("NaN is no key")),
        };
        pushed.map_err(|error| self.refusal(error))?;
        self.entries += 1;
        Ok(())
    }

    /// Adds a row that no key finds.
    pub fn skip(&mut self) -> Result<(), TableError> {
        if self.rows() as usize >= MAX_ENTRIES {
            return Err(self.refusal(BuildError::TooMany));
        }
        self.skipped.push(self.rows());
        Ok(())
    }

    /// Makes the last of the rows that share a key count, whatever their values.
    pub fn keep_last(&mut self) {
        self.keys.overlaps.duplicates = Some(Duplicates::Last);
    }

    /// Builds the index. Two rows may share a key if they `agree`, and the first then counts.
    pub fn index(mut self, agree: &dyn Fn(usize, usize) -> bool) -> Result<RowFinder, TableError> {
        let row_of_entry: Vec<u32> = self.row_of_entry();
        let row = |entry: usize| row_of_entry.get(entry).map_or(entry, |&row| row as usize);
        self.keys.threads = threads_for(self.entries as usize, None);
        let index = match self.keys.index(&|one, other| agree(row(one), row(other))) {
            Ok(index) => Some(index),
            Err(BuildError::Empty) => None,
            Err(BuildError::Repeated { entries, .. }) => {
                let [earlier, later] = entries.map(row);
                let message = format!("rows {earlier} and {later} give one key different values");
                return Err(TableError(message));
            }
            Err(error) => return Err(TableError(error.to_string())),
        };
        Ok(RowFinder { index, row_of_entry })
    }

    fn rows(&self) -> u32 {
        self.entries + self.skipped.len() as u32
    }

    fn row_of_entry(&self) -> Vec<u32> {
        if self.skipped.is_empty() {
            return Vec::new();
        }
        let mut skipped = self.skipped.iter().peekable();
        (0..self.rows()).filter(|row| skipped.next_if_eq(&row).is_none()).collect()
    }

    #[cold]
    fn refusal(&self, reason: impl std::fmt::Display) -> TableError {
        TableError(format!("row {}: {reason}", self.rows()))
    }

    /// Adds a range of addresses, within which a smaller block may nest. A table of IPv4 addresses
    /// alone keeps the quicker index of 64-bit keys.
    fn push_addresses(&mut self, ends: [u128; 2]) -> Result<(), BuildError> {
        self.keys.overlaps.nests = true;
        match ends.map(|end| u32::try_from(of_ipv6(end))) {
            [Ok(first), Ok(last)] => self.keys.push_any_keys(first.into(), last.into()),
            _ => self.keys.push_wide(ends),
        }
    }
}

impl RowFinder {
    /// The most keys that are looked up together. A caller who works between batches takes this
    /// many.
    pub const BATCH: usize = BATCH;

    /// Gives each of a batch of keys its row, or else [`NO_ROW`]. The batch is as long as `rows`.
    /// `keys` may go on with the next batch, which is then prefetched.
    pub fn find<K: Key>(&self, keys: &[K], rows: &mut [u32]) {
        with_vectors(
            Native::detect(),
            #[inline(always)]
            || self.find_batch(keys, &mut None, rows),
        );
    }

    /// Finds the rows of texts that lie within longer slices, and so need no copy. `text_at` gives
    /// the bytes from a text's start on, and how many of those are its own.
    pub fn find_texts<'a>(&self, text_at: impl Fn(usize) -> (&'a [u8], usize), rows: &mut [u32]) {
        let Some(Index::TextHash(index)) = &self.index else { return rows.fill(NO_ROW) };
        with_vectors(
            Native::detect(),
            #[inline(always)]
            || {
                index.find::<BATCH>(
                    #[inline(always)]
                    move |query| {
                        let (bytes, length) = text_at(query);
                        PaddedText { bytes, length }
                    },
                    rows,
                );
            },
        );
        self.to_rows(rows);
    }

    /// The body of [`RowFinder::find`]. `texts` is room for a padded copy of the keys, since an
    /// index of text is slow unless it may read past their ends.
    #[inline(always)]
    pub(super) fn find_batch<K: Key>(
        &self,
        keys: &[K],
        texts: &mut Option<TextArena>,
        rows: &mut [u32],
    ) {
        // The processor fetches ahead by itself, but not while the caller writes this batch's
        // answers.
        let (keys, following) = keys.split_at(rows.len());
        following
            .iter()
            .take(BATCH)
            .step_by(CACHE_LINE / size_of::<K>())
            .for_each(Native::prefetch);
        match &self.index {
            None => rows.fill(NO_ROW),
            Some(Index::TextHash(index)) => {
                // One byte more than any listed key has is enough to tell that a longer one is
                // absent.
                let most: usize = index.keys.longest + 1;
                let texts: &mut TextArena = texts.get_or_insert_with(TextArena::new);
                texts.refill(keys.iter().map(|key| match key.widen() {
                    WidenedKey::Bytes(bytes) => &bytes[..bytes.len().min(most)],
                    _ => &[],
                }));
                index.find::<BATCH>(texts.reader(), rows);
            }
            Some(index) => index.find_numbers::<BATCH, K>(|_| keys, rows),
        }
        self.to_rows(rows);
    }

    /// Replaces each entry's number with its row's.
    #[inline(always)]
    fn to_rows(&self, entries: &mut [u32]) {
        if !self.row_of_entry.is_empty() {
            for entry in entries {
                *entry = self.row_of_entry.get(*entry as usize).copied().unwrap_or(NO_ROW);
            }
        }
    }
}
