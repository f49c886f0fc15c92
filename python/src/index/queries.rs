//! A column of queries, each chunk of which has been given the search that suits its type.

use std::net::Ipv6Addr;

use arrow_buffer::bit_chunk_iterator::BitChunks;
use dabiao::batch::slices::NO_ROW;
use dabiao::bindings::address_of;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use super::scale::{Scale, Ticks};
use super::table::Keys;
use super::{Index, addresses};
use crate::column::{Cells, Chunk, Column, Exact, Family, Piece, with_numbers, with_texts};
use crate::work::{BATCH, detached};

/// It gives the rows of up to a batch of queries, from a place in its chunk on. Nulls may get any.
type Search<'a> = Box<dyn Fn(usize, &mut [u32]) + Sync + 'a>;

pub struct Queries<'a> {
    column: &'a Column,
    searches: Vec<Search<'a>>,
}

impl<'a> Queries<'a> {
    pub fn new(py: Python<'_>, index: &'a Index, column: &'a Column) -> PyResult<Self> {
        let are_addresses: bool = are_addresses(column, index.keys)?;
        let searches =
            column.chunks.iter().map(|chunk| search_for(py, index, chunk, are_addresses));
        Ok(Self { column, searches: searches.collect::<PyResult<_>>()? })
    }

    pub fn len(&self) -> usize {
        self.column.len()
    }

    /// Gives the rows of up to a batch of queries, from `first` on.
    #[inline]
    pub fn find(&self, first: usize, rows: &mut [u32]) {
        for Piece { chunk, offset, places } in self.column.pieces(first, rows.len()) {
            find_in(&self.column.chunks[chunk], &self.searches[chunk], offset, &mut rows[places]);
        }
    }
}

#[inline]
fn find_in(chunk: &Chunk, search: &Search<'_>, offset: usize, rows: &mut [u32]) {
    search(offset, rows);
    let Some(nulls) = &chunk.nulls else { return };
    let words = BitChunks::new(nulls.validity(), nulls.offset() + offset, rows.len());
    for (rows, word) in rows.chunks_mut(u64::BITS as usize).zip(words.iter_padded()) {
        let mut gaps: u64 = !word & (u64::MAX >> (u64::BITS as usize - rows.len()));
        while gaps != 0 {
            rows[gaps.trailing_zeros() as usize] = NO_ROW;
            gaps &= gaps - 1;
        }
    }
}

/// Whether any text among the queries stands for addresses. A table of integers takes those as their numbers.
fn are_addresses(column: &Column, keys: Keys) -> PyResult<bool> {
    let mut texts = column
        .chunks
        .iter()
        .map(Chunk::uncoded)
        .filter(|chunk| chunk.family() == Some(Family::Text))
        .flat_map(|chunk| (0..chunk.length).filter_map(|at| chunk.text(at)));
    match keys {
        Keys::Addresses if texts.next().is_some_and(addresses::is_block) => {
            Err(PyValueError::new_err(
                "a query is a block, but has to be one address; to match blocks as text, give key_type=\"text\"",
            ))
        }
        Keys::Ordered(Family::Number, _) => Ok(texts.any(|text| address_of(text).is_some())),
        _ => Ok(matches!(keys, Keys::Addresses)),
    }
}

fn search_for<'a>(
    py: Python<'_>,
    index: &'a Index,
    chunk: &'a Chunk,
    are_addresses: bool,
) -> PyResult<Search<'a>> {
    let finder = &*index.finder;
    Ok(match (&chunk.cells, index.keys) {
        (Cells::Coded(codes, dictionary), _) => {
            let row_of_code: Vec<u32> =
                find_all(py, dictionary, &search_for(py, index, dictionary, are_addresses)?);
            with_numbers!(codes, |codes| Box::new(move |offset, rows| {
                for (row, code) in rows.iter_mut().zip(&codes[offset..]) {
                    let code: usize = code.exact().whole().unwrap_or_default() as usize;
                    *row = row_of_code.get(code).copied().unwrap_or(NO_ROW);
                }
            }))
        }
        (Cells::Numbers(numbers, unit), Keys::Ordered(family, _))
            if chunk.family() == Some(family) =>
        {
            let finder = index.finder_for(py, Scale::of(numbers, *unit))?;
            with_numbers!(numbers, |keys| Box::new(move |offset, rows| {
                finder.find(&keys[offset..], rows)
            }))
        }
        (Cells::Texts(texts), Keys::Texts) => {
            with_texts!(texts, |text_at| Box::new(move |offset, rows| {
                finder.find_texts(
                    #[inline(always)]
                    move |at| text_at(offset + at),
                    rows,
                )
            }))
        }
        (Cells::Texts(_), Keys::Addresses) => Box::new(move |offset, rows| {
            addresses::find(finder, |at| address_of(chunk.text(offset + at)?), rows)
        }),
        (Cells::Numbers(..), Keys::Addresses) if chunk.family() == Some(Family::Number) => {
            Box::new(move |offset, rows| {
                addresses::find(finder, |at| addresses::numbered(chunk.number(offset + at)?), rows)
            })
        }
        (Cells::Texts(_), Keys::Ordered(Family::Number, _)) if are_addresses => {
            let finder = index.finder_for(py, Scale::Ticks(Ticks::SIGNED))?;
            let is_ipv4 = |address: &Ipv6Addr| address.to_ipv4_mapped().is_some();
            Box::new(move |offset, rows| {
                addresses::find(
                    &finder,
                    |at| address_of(chunk.text(offset + at)?).filter(is_ipv4),
                    rows,
                )
            })
        }
        (_, keys) => match chunk.family().zip(keys.name()).filter(|_| !chunk.is_blank()) {
            None => Box::new(|_, rows| rows.fill(NO_ROW)),
            Some((family, own)) => {
                let message = format!(
                    "the table's keys are {own}, but these are {}; convert one or the other",
                    family.name()
                );
                return Err(PyTypeError::new_err(message));
            }
        },
    })
}

fn find_all(py: Python<'_>, chunk: &Chunk, search: &Search<'_>) -> Vec<u32> {
    let mut rows: Vec<u32> = vec![NO_ROW; chunk.length];
    detached(py, chunk.length, || {
        for (rows, offset) in rows.chunks_mut(BATCH).zip((0..).step_by(BATCH)) {
            find_in(chunk, search, offset, rows);
        }
    });
    rows
}
