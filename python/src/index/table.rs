//! A table's columns of keys: what they are, and their way into an index.

use dabiao::bindings::{KeyList, RowFinder};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use super::addresses;
use super::rows::{Refused, push_range, range_of};
use super::scale::{Scale, floats_within};
use crate::column::{Cells, Chunk, Column, Family, Real, with_numbers, with_texts};

/// What a table's keys are.
#[derive(Clone, Copy)]
pub enum Keys {
    /// All are null, so any query misses.
    Blank,
    /// Numbers or times, with the scale that has them all.
    Ordered(Family, Scale),
    Texts,
    Addresses,
}

pub struct Table {
    pub firsts: Column,
    pub lasts: Option<Column>,
    pub keeps_last: bool,
}

impl Table {
    /// With `is_text`, no key is taken for an address.
    pub fn keys(&self, is_text: bool) -> PyResult<Keys> {
        let ends: usize = self.lasts.as_ref().map_or(self.firsts.len(), Column::len);
        if ends != self.firsts.len() {
            let keys: usize = self.firsts.len();
            return Err(PyValueError::new_err(format!("there are {keys} keys, but {ends} ends")));
        }
        let all =
            self.firsts.chunks.iter().chain(self.lasts.iter().flat_map(|lasts| &lasts.chunks));
        let typed: Vec<&Chunk> = all.filter(|chunk| !chunk.is_blank()).collect();
        let mut families = typed.iter().filter_map(|chunk| chunk.family());
        let Some(family) = families.next() else { return Ok(Keys::Blank) };
        if let Some(other) = families.find(|&other| other != family) {
            let (one, other) = (family.name(), other.name());
            return Err(PyTypeError::new_err(format!("the table's keys mix {one} and {other}")));
        }
        let scale_of = |chunk: &&Chunk| match &chunk.cells {
            Cells::Numbers(numbers, unit) => Some(Scale::of(numbers, *unit)),
            _ => None,
        };
        match (typed.iter().filter_map(scale_of).reduce(Scale::finer), is_text, &self.lasts) {
            (Some(_), true, _) => Err(PyTypeError::new_err(format!(
                "key_type=\"text\" is given, but the keys are {}",
                family.name()
            ))),
            (Some(scale), ..) => Ok(Keys::Ordered(family, scale)),
            (None, true, Some(_)) => {
                Err(PyValueError::new_err("keys of text have no order, so they take no ends"))
            }
            (None, false, lasts) if lasts.is_some() || addresses::are_meant(&self.firsts) => {
                Ok(Keys::Addresses)
            }
            (None, ..) => Ok(Keys::Texts),
        }
    }

    pub fn first_blank_row(&self, keys: Keys) -> Option<usize> {
        let is_full = |chunk: &Chunk| match &chunk.cells {
            _ if chunk.nulls.is_some() => false,
            Cells::Numbers(numbers, unit) => Scale::of(numbers, *unit) != Scale::Floats,
            cells => matches!((cells, keys), (Cells::Texts(_), Keys::Texts)),
        };
        match keys {
            _ if self.firsts.chunks.iter().all(is_full) => None,
            Keys::Addresses => addresses::filled(&self.firsts).position(|text| text.is_none()),
            Keys::Texts => self.firsts.texts().position(|text| text.is_none()),
            Keys::Ordered(..) | Keys::Blank => {
                self.firsts.numbers().position(|number| number.is_none())
            }
        }
    }

    pub fn index(
        &self,
        keys: Keys,
        agree: &dyn Fn(usize, usize) -> bool,
    ) -> Result<RowFinder, Refused> {
        let mut list = KeyList::default();
        if self.keeps_last {
            list.keep_last();
        }
        match (keys, &self.lasts) {
            (Keys::Blank, _) => {}
            (Keys::Ordered(_, scale), None) => self.push_numbers(&mut list, scale)?,
            (Keys::Ordered(_, scale), Some(lasts)) => {
                self.push_number_ranges(&mut list, lasts, scale)?
            }
            (Keys::Texts, _) => self.push_texts(&mut list)?,
            (Keys::Addresses, None) => addresses::push_blocks(&mut list, &self.firsts)?,
            (Keys::Addresses, Some(lasts)) => {
                addresses::push_ranges(&mut list, &self.firsts, lasts)?
            }
        }
        Ok(list.index(agree)?)
    }

    fn push_texts(&self, list: &mut KeyList) -> Result<(), Refused> {
        let bytes_in = |chunk: &Chunk| match &chunk.cells {
            Cells::Texts(texts) => {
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

    fn push_numbers(&self, list: &mut KeyList, scale: Scale) -> Result<(), Refused> {
        for chunk in &self.firsts.chunks {
            match &chunk.cells {
                // The usual keys need no rounding, and have no gaps.
                Cells::Numbers(numbers, unit)
                    if chunk.nulls.is_none()
                        && scale != Scale::Floats
                        && scale == Scale::of(numbers, *unit) =>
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
        lasts: &Column,
        scale: Scale,
    ) -> Result<(), Refused> {
        for (row, (first, last)) in self.firsts.numbers().zip(lasts.numbers()).enumerate() {
            let range = range_of(row, first, last)?;
            if range.is_some_and(|[first, last]| first.is_above(last)) {
                return Err(Refused::at(row, "the range is empty; give its lower end first"));
            }
            push_scaled(list, range, scale)?;
        }
        Ok(())
    }
}

#[inline(always)]
fn push_scaled(list: &mut KeyList, range: Option<[Real; 2]>, scale: Scale) -> Result<(), Refused> {
    match scale {
        Scale::Floats => {
            push_range(list, range.and_then(|[first, last]| floats_within(first, last)))
        }
        Scale::Ticks(ticks) => {
            push_range(list, range.and_then(|[first, last]| ticks.within(first, last)))
        }
    }
}

impl Keys {
    /// `None` if there are none.
    pub fn name(self) -> Option<&'static str> {
        match self {
            Self::Blank => None,
            Self::Ordered(family, _) => Some(family.name()),
            Self::Texts => Some(Family::Text.name()),
            Self::Addresses => Some("addresses"),
        }
    }
}
