//! Gathers a table's entries in any order.

use std::fmt;

use super::overlaps::{Overlaps, SIGN_BIAS};
use super::text_key;
use super::texts::Texts;
use crate::batch::cells::push_cell;
use crate::text::Quoted;
use crate::text::key::MAPPED;

pub(super) const MOST_ENTRIES: usize = 1 << 24;
pub(super) const MOST_ENTRY_BYTES: usize = 1 << 20;

/// Quotes can at most triple this, so a `u32` can point into any spelling.
pub(super) const MOST_BYTES: usize = 1 << 30;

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
    /// An IPv6 address, or where a band starts.
    Wide(String),
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Text(text) => Quoted(text).fmt(formatter),
            Self::Wide(text) => text.fmt(formatter),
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
    pub overlaps: Overlaps,
    /// Whether each key is in fixed point, and starts a band that runs to the next.
    pub has_bands: bool,
    /// How many may index the keys.
    pub threads: usize,
    pub(super) texts: Texts,
    pub(super) text_keys: Texts,
    pub(super) key_columns: usize,
    /// The first and the last key of each entry, once any takes more than 64 bits.
    pub(super) wide: Vec<[u128; 2]>,
    /// How many cells the entry that is being written has.
    open_cells: usize,
    /// The low 64 bits of each entry's first key, and of its last once any has several.
    pub(super) firsts: Vec<u64>,
    pub(super) lasts: Vec<u64>,
    pub(super) least: i128,
    pub(super) most: i128,
    /// Whether each entry's keys are above all those before.
    pub(super) is_in_order: bool,
}

/// Whether one 64-bit type holds both.
pub(super) fn is_narrow(least: i128, most: i128) -> bool {
    least >= i64::MIN.into()
        && most <= if least < 0 { i64::MAX.into() } else { i128::from(u64::MAX) }
}

impl Builder {
    pub fn new(headings: Vec<String>) -> Self {
        Self {
            key_heading: None,
            headings,
            separator: b',',
            has_default: false,
            ignores_case: false,
            overlaps: Overlaps::default(),
            has_bands: false,
            threads: 1,
            key_columns: 1,
            wide: Vec::new(),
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
        match () {
            _ if first > last => return Err(BuildError::EmptyRange),
            _ if !is_narrow(least, most) => return Err(BuildError::KeysTooWide),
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

    /// The same for keys that may be those of IPv6 addresses, or of bands.
    #[cfg(feature = "cli")]
    #[inline(always)]
    pub fn push_any_keys(&mut self, first: i128, last: i128) -> Result<(), BuildError> {
        match self.wide.is_empty()
            && !self.has_bands
            && is_narrow(first, first)
            && is_narrow(last, last)
        {
            true => self.push_keys(first, last),
            false => {
                self.push_wide([first, last].map(|key| (key as u128).wrapping_add(self.bias())))
            }
        }
    }

    /// The same for the first and the last of some IPv6 addresses.
    #[cfg(feature = "cli")]
    pub fn push_wide(&mut self, [first, last]: [u128; 2]) -> Result<(), BuildError> {
        if !self.firsts.is_empty() {
            self.widen()?;
        }
        match () {
            _ if first > last => return Err(BuildError::EmptyRange),
            _ if self.wide.len() == MOST_ENTRIES => return Err(BuildError::TooMany),
            _ => self.wide.push([first, last]),
        }
        Ok(())
    }

    /// Makes each key so far the IPv6 address that it is mapped to.
    #[cfg(feature = "cli")]
    fn widen(&mut self) -> Result<(), BuildError> {
        let least: i128 = self.least;
        let lowest: u128 = MAPPED.checked_add_signed(least).ok_or(BuildError::KeysTooWide)?;
        let widened = |key: u64| lowest + u128::from(key.wrapping_sub(least as u64));
        let (firsts, lasts) = (std::mem::take(&mut self.firsts), std::mem::take(&mut self.lasts));
        let lasts: &[u64] = if lasts.is_empty() { &firsts } else { &lasts };
        self.wide =
            firsts.iter().zip(lasts).map(|(&first, &last)| [first, last].map(widened)).collect();
        Ok(())
    }

    pub(super) fn bias(&self) -> u128 {
        if self.has_bands { SIGN_BIAS } else { MAPPED }
    }

    /// Adds the key of the next entry, where keys are text. Its cells are [escaped](text_key::escaped).
    #[inline(always)]
    pub fn push_text_key(
        &mut self,
        cells: impl ExactSizeIterator<Item: AsRef<[u8]>>,
    ) -> Result<(), BuildError> {
        let keys: &mut Texts = &mut self.text_keys;
        let before: usize = keys.bytes.len();
        self.key_columns = cells.len();
        match self.key_columns {
            1 => cells.for_each(|only| keys.bytes.push(only.as_ref())),
            _ => text_key::push_joined(cells, &mut keys.bytes),
        }
        let outcome: Result<(), BuildError> = match () {
            _ if keys.open_length() > MOST_ENTRY_BYTES => Err(BuildError::EntryTooLong),
            _ if keys.bytes.len() > MOST_BYTES => Err(BuildError::TooLong),
            _ if keys.count() == MOST_ENTRIES => Err(BuildError::TooMany),
            _ => Ok(()),
        };
        match outcome {
            Ok(()) => keys.end_text(),
            Err(_) => keys.bytes.truncate(before),
        }
        outcome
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
        push_cell(cell, b',', &mut self.texts.bytes);
        self.open_cells += 1;
        if self.open_cells == self.headings.len() {
            self.texts.end_text();
            self.open_cells = 0;
        } else {
            self.texts.bytes.push(b",");
        }
        if self.texts.bytes.len() > MOST_BYTES { Err(BuildError::TooLong) } else { Ok(()) }
    }
}
