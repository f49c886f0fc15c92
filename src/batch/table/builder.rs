//! Gathers a table's entries in any order, and indexes them.

use std::fmt;
#[cfg(feature = "cli")]
use std::ops::RangeInclusive;

use super::Table;
use super::grid::{Beyond, Grid};
use super::hashed::{Hashed, Hashing};
use super::index::Index;
use super::sorted::{Runs, Sorted};
use super::sorting::{MOST_SORTED_ASIDE, sort_together};
use super::texts::{Entries, Texts};
use crate::batch::cells::push_cell;
use crate::text::Quoted;
use crate::text::key::Radix;

const MOST_ENTRIES: usize = 1 << 24;
const MOST_ENTRY_BYTES: usize = 1 << 20;

/// Quotes can at most triple this, so a `u32` can point into any spelling.
const MOST_BYTES: usize = 1 << 30;

/// Why an entry, or all of them, make no table.
#[derive(Clone)]
pub(crate) enum BuildError {
    Empty,
    EmptyRange,
    TooMany,
    KeysTooWide,
    Cells {
        needed: usize,
    },
    EntryTooLong,
    TooLong,
    /// The earlier entry comes first.
    Repeated {
        key: Key,
        entries: [usize; 2],
    },
}

#[derive(Clone)]
pub(crate) enum Key {
    Number(i128),
    Text(Vec<u8>),
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Text(text) => Quoted(text).fmt(formatter),
        }
    }
}

impl fmt::Display for BuildError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Empty => "a table needs at least one entry and one heading",
            Self::EmptyRange => "the range is empty; give its lower end first",
            Self::TooMany => "there are more entries than the limit of 16777216 (2^24)",
            Self::KeysTooWide => "no 64-bit type, signed or not, holds all the keys up to here",
            Self::Cells { needed } => {
                return write!(formatter, "it needs a cell for each heading: here {needed}");
            }
            Self::EntryTooLong => "its values, or its key, are longer than the limit of 1 MiB",
            Self::TooLong => "the values or the keys up to here are longer than the limit of 1 GiB",
            Self::Repeated { key, .. } => {
                return write!(formatter, "the key {key} has another value");
            }
        })
    }
}

pub(crate) struct Builder {
    pub key_heading: Option<String>,
    pub headings: Vec<String>,
    /// What is to go between the cells of an answer that joins no row.
    pub separator: u8,
    /// Whether the last cells are for any key that has no entry.
    pub has_default: bool,
    /// Whether keys of text that differ only in the case of ASCII letters are the same.
    pub ignores_case: bool,
    texts: Texts,
    text_keys: Texts,
    /// How many cells the entry that is being written has.
    open_cells: usize,
    /// The low 64 bits of each entry's first key, and of its last once any has several.
    firsts: Vec<u64>,
    lasts: Vec<u64>,
    least: i128,
    most: i128,
    /// Whether each entry's keys are above all those before.
    is_in_order: bool,
}

impl Builder {
    pub fn new(headings: Vec<String>) -> Self {
        Self {
            key_heading: None,
            headings,
            separator: b',',
            has_default: false,
            ignores_case: false,
            texts: Texts::new(),
            text_keys: Texts::new(),
            open_cells: 0,
            firsts: Vec::new(),
            lasts: Vec::new(),
            least: i128::MAX,
            most: i128::MIN,
            is_in_order: true,
        }
    }

    /// How many entries have all their cells.
    pub fn entries(&self) -> usize {
        self.texts.count()
    }

    /// Adds the keys of the next entry.
    #[inline(always)]
    pub fn push_keys(&mut self, first: i128, last: i128) -> Result<(), BuildError> {
        let (least, most) = (self.least.min(first), self.most.max(last));
        let widest: i128 = if least < 0 { i64::MAX.into() } else { u64::MAX.into() };
        match () {
            _ if first > last => return Err(BuildError::EmptyRange),
            _ if least < i64::MIN.into() || most > widest => return Err(BuildError::KeysTooWide),
            _ if self.firsts.len() == MOST_ENTRIES => return Err(BuildError::TooMany),
            _ => {}
        }
        if first < last || !self.lasts.is_empty() {
            self.lasts.extend_from_slice(&self.firsts[self.lasts.len()..]);
            self.lasts.push(last as u64);
        }
        self.firsts.push(first as u64);
        self.is_in_order &= first > self.most;
        (self.least, self.most) = (least, most);
        Ok(())
    }

    /// Adds the key of the next entry, where keys are text.
    #[inline(always)]
    pub fn push_text_key(&mut self, key: &[u8]) -> Result<(), BuildError> {
        match () {
            _ if key.len() > MOST_ENTRY_BYTES => return Err(BuildError::EntryTooLong),
            _ if self.text_keys.bytes.len() + key.len() > MOST_BYTES => {
                return Err(BuildError::TooLong);
            }
            _ if self.text_keys.count() == MOST_ENTRIES => return Err(BuildError::TooMany),
            _ => self.text_keys.bytes.push(key),
        }
        self.text_keys.end_text();
        Ok(())
    }

    /// Adds all the cells of the next entry.
    pub fn push_cells(
        &mut self,
        cells: impl IntoIterator<Item: AsRef<[u8]>>,
    ) -> Result<(), BuildError> {
        let entries: usize = self.entries();
        cells.into_iter().try_for_each(|cell| self.push_cell(cell.as_ref()))?;
        match (self.entries() - entries, self.open_cells) {
            (1, 0) => Ok(()),
            _ if self.headings.is_empty() => Err(BuildError::Empty),
            _ => Err(BuildError::Cells { needed: self.headings.len() }),
        }
    }

    /// Adds one cell. An entry ends when it has one for each heading.
    pub fn push_cell(&mut self, cell: &[u8]) -> Result<(), BuildError> {
        if self.texts.open_length() + cell.len() > MOST_ENTRY_BYTES {
            return Err(BuildError::EntryTooLong);
        }
        self.push_small_cell(cell);
        if self.texts.bytes.len() > MOST_BYTES { Err(BuildError::TooLong) } else { Ok(()) }
    }

    /// Whether cells from so much text are sure to pass no limit, even if they gain quotes.
    #[cfg(feature = "cli")]
    pub fn has_room_for(&self, bytes: usize) -> bool {
        3 * bytes <= MOST_ENTRY_BYTES.min(MOST_BYTES.saturating_sub(self.texts.bytes.len()))
    }

    /// Adds one cell that there is known to be room for.
    #[inline(always)]
    pub fn push_small_cell(&mut self, cell: &[u8]) {
        push_cell(cell, b',', &mut self.texts.bytes);
        self.open_cells += 1;
        if self.open_cells == self.headings.len() {
            self.texts.end_text();
            self.open_cells = 0;
        } else {
            self.texts.bytes.push(b",");
        }
    }

    /// For entries that were given no keys, and that fill these axes in row-major order.
    #[cfg(feature = "cli")]
    pub fn finish_grid(self, indices: Vec<RangeInclusive<i128>>, beyond: Beyond) -> Table {
        self.finish(Index::Grid(Grid { indices, beyond }))
    }

    pub fn finish_keys(mut self) -> Result<Table, BuildError> {
        if self.text_keys.count() > 0 {
            return self.finish_text_keys();
        }
        if self.firsts.is_empty() {
            return Err(BuildError::Empty);
        }
        let is_full: bool = self.most - self.least + 1 == self.firsts.len() as i128;
        if self.is_in_order && is_full {
            let grid = Grid { indices: vec![self.least..=self.most], beyond: Beyond::Nothing };
            return Ok(self.finish(Index::Grid(grid)));
        }
        let (firsts, lasts) = (std::mem::take(&mut self.firsts), std::mem::take(&mut self.lasts));
        let mut runs = Runs { least: self.least, firsts, lasts, entries: Vec::new() };
        for key in runs.firsts.iter_mut().chain(&mut runs.lasts) {
            *key = key.wrapping_sub(self.least as u64);
        }
        if !self.is_in_order {
            runs = self.in_order(runs, |_, _| true)?;
        }
        Ok(self.finish(Index::Sorted(Sorted::new(runs))))
    }

    /// Tries one seed after another, until no two keys that differ have one hash.
    fn finish_text_keys(mut self) -> Result<Table, BuildError> {
        let keys: Texts = std::mem::replace(&mut self.text_keys, Texts::new()).close();
        let mut hashing = Hashing { seed: 0, ignores_case: self.ignores_case };
        loop {
            let is_one_key =
                |one: usize, other: usize| hashing.are_equal(keys.padded(one), keys.padded(other));
            let mut firsts: Vec<u64> =
                (0..keys.count()).map(|entry| hashing.hash(keys.padded(entry))).collect();
            let least: u64 = firsts.iter().copied().min().unwrap_or(0);
            firsts.iter_mut().for_each(|hash| *hash -= least);
            let runs = Runs { least: least.into(), firsts, lasts: Vec::new(), entries: Vec::new() };
            match self.in_order(runs, is_one_key) {
                Ok(runs) => {
                    return Ok(self.finish(Index::Hashed(Hashed {
                        hashing,
                        hashes: Sorted::new(runs),
                        keys,
                    })));
                }
                Err(BuildError::Repeated { entries: entries @ [one, other], .. })
                    if is_one_key(one, other) =>
                {
                    return Err(BuildError::Repeated {
                        key: Key::Text(keys.get(other).to_vec()),
                        entries,
                    });
                }
                Err(_) => hashing.seed += 1,
            }
        }
    }

    /// Sorts the runs, and cuts off each the keys that an entry with the same cells has already.
    /// `may_share` says whether two entries that meet are meant to.
    fn in_order(
        &self,
        given: Runs,
        may_share: impl Fn(usize, usize) -> bool,
    ) -> Result<Runs, BuildError> {
        let Runs { least, mut firsts, lasts: given_lasts, .. } = given;
        let mut entries: Vec<u32> = (0..firsts.len() as u32).collect();
        sort_together(&mut firsts, &mut entries, MOST_SORTED_ASIDE);

        let (mut lasts, mut kept) = (Vec::<u64>::new(), 0_usize);
        // The last run reaches furthest, and agrees with all others that reach this one.
        let mut reach: Option<(u64, usize)> = None;
        for at in 0..firsts.len() {
            let (mut first, entry) = (firsts[at], entries[at] as usize);
            let last: u64 = given_lasts.get(entry).copied().unwrap_or(first);
            if let Some((reached, other)) = reach.filter(|&(reached, _)| reached >= first) {
                if self.texts.get(entry) != self.texts.get(other) || !may_share(entry, other) {
                    let entries: [usize; 2] = [other.min(entry), other.max(entry)];
                    return Err(BuildError::Repeated {
                        key: Key::Number(least + i128::from(first)),
                        entries,
                    });
                }
                if last <= reached {
                    continue;
                }
                first = reached + 1;
            }
            (firsts[kept], entries[kept]) = (first, entry as u32);
            lasts.extend((!given_lasts.is_empty()).then_some(last));
            (reach, kept) = (Some((last, entry)), kept + 1);
        }
        firsts.truncate(kept);
        entries.truncate(kept);
        Ok(Runs { least, firsts, lasts, entries })
    }

    fn finish(self, index: Index) -> Table {
        let Self { key_heading, headings, separator, has_default, texts, .. } = self;
        let (entries, is_heading_shared, radix) = (Entries::new(texts), false, Radix::DECIMAL);
        Table {
            index,
            entries,
            has_default,
            separator,
            key_heading,
            is_heading_shared,
            headings,
            radix,
        }
    }
}
