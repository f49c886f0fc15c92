//! A table's columns of keys: what kind of keys they hold, and how those are indexed.
//!
//! The rows are pushed one by one on to the library's [`KeyList`], each as a range from its first
//! key to its last. A single key is a range of one. A row without a key is skipped but still
//! counted, so the index's row numbers are the caller's.

use dabiao::batch::TableError;
use dabiao::batch::slices::Key;
use dabiao::bindings::{KeyList, RowFinder};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use super::addresses;
use super::scale::{KeyScale, floats_within};
use crate::column::{
    Chunk, ChunkData, ChunkedColumn, ExactNumber, Family, with_numbers, with_texts,
};

/// What kind of keys a table has.
#[derive(Clone, Copy)]
pub enum KeyKind {
    /// Every key is null, so every query misses.
    Blank,
    /// Numbers or times, with the scale in which they are indexed.
    Ordered(Family, KeyScale),
    Texts,
    Addresses,
}

/// The keys of a table, as the caller gave them.
pub struct KeyColumns {
    /// Each row's key, or the first key of its range.
    pub firsts: ChunkedColumn,
    /// The last key of each range, if the table has ranges.
    pub lasts: Option<ChunkedColumn>,
    /// Whether the last of the rows that share a key counts, rather than the first.
    pub keeps_last: bool,
}

impl KeyColumns {
    /// Works out the kind of the keys, and fails if the columns do not agree on one. With
    /// `is_text`, no key is taken for an address.
    pub fn keys(&self, is_text: bool) -> PyResult<KeyKind> {
        let ends: usize = self.lasts.as_ref().map_or(self.firsts.len(), ChunkedColumn::len);
        if ends != self.firsts.len() {
            let keys: usize = self.firsts.len();
            return Err(PyValueError::new_err(format!("there are {keys} keys, but {ends} ends")));
        }
        let all =
            self.firsts.chunks.iter().chain(self.lasts.iter().flat_map(|lasts| &lasts.chunks));
        let typed: Vec<&Chunk> = all.filter(|chunk| !chunk.is_blank()).collect();
        let mut families = typed.iter().filter_map(|chunk| chunk.family());
        let Some(family) = families.next() else { return Ok(KeyKind::Blank) };
        if let Some(other) = families.find(|&other| other != family) {
            let (one, other) = (family.name(), other.name());
            return Err(PyTypeError::new_err(format!("the table's keys mix {one} and {other}")));
        }
        let scale_of = |chunk: &&Chunk| match &chunk.data {
            ChunkData::Numbers(numbers, unit) => Some(KeyScale::of(numbers, *unit)),
            _ => None,
        };
        // Only text has no scale.
        let scale: Option<KeyScale> = typed.iter().filter_map(scale_of).reduce(KeyScale::finer);
        match (scale, is_text, &self.lasts) {
            (Some(_), true, _) => Err(PyTypeError::new_err(format!(
                "key_type=\"text\" is given, but the keys are {}",
                family.name()
            ))),
            (Some(scale), ..) => Ok(KeyKind::Ordered(family, scale)),
            (None, true, Some(_)) => {
                Err(PyValueError::new_err("keys of text have no order, so they take no ends"))
            }
            (None, false, lasts)
                if lasts.is_some() || addresses::are_address_keys(&self.firsts) =>
            {
                Ok(KeyKind::Addresses)
            }
            (None, ..) => Ok(KeyKind::Texts),
        }
    }

    /// The first row whose key is null, NaN, or for addresses an empty text.
    pub fn first_blank_row(&self, keys: KeyKind) -> Option<usize> {
        // Some chunks are known from their type alone to have every key, and need no scan.
        let is_full = |chunk: &Chunk| match &chunk.data {
            _ if chunk.nulls.is_some() => false,
            ChunkData::Numbers(numbers, unit) => KeyScale::of(numbers, *unit) != KeyScale::Floats,
            data => matches!((data, keys), (ChunkData::Texts(_), KeyKind::Texts)),
        };
        match keys {
            _ if self.firsts.chunks.iter().all(is_full) => None,
            KeyKind::Addresses => {
                addresses::nonblank_texts(&self.firsts).position(|text| text.is_none())
            }
            KeyKind::Texts => self.firsts.texts().position(|text| text.is_none()),
            KeyKind::Ordered(..) | KeyKind::Blank => {
                self.firsts.numbers().position(|number| number.is_none())
            }
        }
    }

    /// Builds an index of the keys as this kind. `agree` says whether two rows may share a key.
    pub fn index(
        &self,
        keys: KeyKind,
        agree: &dyn Fn(usize, usize) -> bool,
    ) -> Result<RowFinder, InvalidKeys> {
        let mut list = KeyList::default();
        if self.keeps_last {
            list.keep_last();
        }
        match (keys, &self.lasts) {
            (KeyKind::Blank, _) => {}
            (KeyKind::Ordered(_, scale), None) => self.push_numbers(&mut list, scale)?,
            (KeyKind::Ordered(_, scale), Some(lasts)) => {
                self.push_number_ranges(&mut list, lasts, scale)?
            }
            (KeyKind::Texts, _) => self.push_texts(&mut list)?,
            (KeyKind::Addresses, None) => addresses::push_blocks(&mut list, &self.firsts)?,
            (KeyKind::Addresses, Some(lasts)) => {
                addresses::push_ranges(&mut list, &self.firsts, lasts)?
            }
        }
        Ok(list.index(agree)?)
    }

    fn push_texts(&self, list: &mut KeyList) -> Result<(), InvalidKeys> {
        let bytes_in = |chunk: &Chunk| match &chunk.data {
            ChunkData::Texts(texts) => {
                with_texts!(texts, |text_at| (0..chunk.length).map(|at| text_at(at).1).sum())
            }
            _ => 0,
        };
        list.reserve_texts(self.firsts.len(), self.firsts.chunks.iter().map(bytes_in).sum());
        for chunk in &self.firsts.chunks {
            (0..chunk.length)
                .try_for_each(|at| push_range(list, chunk.text(at).map(|text| [text; 2])))?;
        }
        Ok(())
    }

    fn push_numbers(&self, list: &mut KeyList, scale: KeyScale) -> Result<(), InvalidKeys> {
        for chunk in &self.firsts.chunks {
            match &chunk.data {
                // The usual case: integers in the index's own scale, with no nulls.
                ChunkData::Numbers(numbers, unit)
                    if chunk.nulls.is_none()
                        && scale != KeyScale::Floats
                        && scale == KeyScale::of(numbers, *unit) =>
                {
                    with_numbers!(numbers, |keys| keys
                        .iter()
                        .try_for_each(|key| list.push(key, key)))?
                }
                _ => (0..chunk.length).try_for_each(|at| {
                    push_scaled(list, chunk.number(at).map(|key| [key; 2]), scale)
                })?,
            }
        }
        Ok(())
    }

    fn push_number_ranges(
        &self,
        list: &mut KeyList,
        lasts: &ChunkedColumn,
        scale: KeyScale,
    ) -> Result<(), InvalidKeys> {
        for (row, (first, last)) in self.firsts.numbers().zip(lasts.numbers()).enumerate() {
            let range = range_of(row, first, last)?;
            if range.is_some_and(|[first, last]| first.is_above(last)) {
                return Err(InvalidKeys::at(row, "the range is empty; give its lower end first"));
            }
            push_scaled(list, range, scale)?;
        }
        Ok(())
    }
}

/// Adds the next row, with its range shrunk to the numbers that the scale has.
#[inline(always)]
fn push_scaled(
    list: &mut KeyList,
    range: Option<[ExactNumber; 2]>,
    scale: KeyScale,
) -> Result<(), InvalidKeys> {
    match scale {
        KeyScale::Floats => {
            push_range(list, range.and_then(|[first, last]| floats_within(first, last)))
        }
        KeyScale::Ticks(ticks) => {
            push_range(list, range.and_then(|[first, last]| ticks.within(first, last)))
        }
    }
}

impl KeyKind {
    /// The kind as a message names it, or `None` if the table has no keys.
    pub fn name(self) -> Option<&'static str> {
        match self {
            Self::Blank => None,
            Self::Ordered(family, _) => Some(family.name()),
            Self::Texts => Some(Family::Text.name()),
            Self::Addresses => Some("addresses"),
        }
    }
}

/// Why some keys make no table. Python gets it as a `ValueError`.
pub struct InvalidKeys(String);

/// Both ends of a row's range, or `None` if it has neither. A null at only one end is refused,
/// since it may or may not mean that the range is open.
#[inline(always)]
pub fn range_of<T>(
    row: usize,
    first: Option<T>,
    last: Option<T>,
) -> Result<Option<[T; 2]>, InvalidKeys> {
    match (first, last) {
        (Some(first), Some(last)) => Ok(Some([first, last])),
        (None, None) => Ok(None),
        _ => Err(InvalidKeys::at(
            row,
            "one of the range's ends is missing; for an open range, fill in a far one",
        )),
    }
}

/// Adds the next row, with its first and its last key if it has any.
#[inline(always)]
pub fn push_range<K: Key>(list: &mut KeyList, range: Option<[K; 2]>) -> Result<(), InvalidKeys> {
    Ok(match range {
        Some([first, last]) => list.push(&first, &last),
        None => list.skip(),
    }?)
}

impl InvalidKeys {
    #[cold]
    pub fn at(row: usize, reason: impl std::fmt::Display) -> Self {
        Self(format!("row {row}: {reason}"))
    }
}

impl From<TableError> for InvalidKeys {
    fn from(error: TableError) -> Self {
        Self(error.to_string())
    }
}

impl From<InvalidKeys> for PyErr {
    fn from(InvalidKeys(reason): InvalidKeys) -> Self {
        PyValueError::new_err(reason)
    }
}
