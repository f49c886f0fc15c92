//! Looks up a column of queries in an index.
//!
//! The chunks of one column may differ in type, as those of a mixed list do. So each chunk is first
//! given a search: a closure that is compiled for its type, and holds the index that suits it. Any
//! mismatch of types is reported then. The searches themselves cannot fail and need no GIL, so any
//! thread may run them.

use std::net::Ipv6Addr;

use arrow_buffer::bit_chunk_iterator::BitChunks;
use dabiao::batch::slices::NO_ROW;
use dabiao::bindings::address_of;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use super::key_columns::KeyKind;
use super::scale::{KeyScale, Ticks};
use super::{KeyIndex, addresses};
use crate::column::{
    Chunk, ChunkData, ChunkSlice, ChunkedColumn, Family, ToExact, with_numbers, with_texts,
};
use crate::threads::{BATCH, detach_if_long};

/// Given an offset in its chunk, writes the table's row for each query from there on, up to a batch
/// of them. A miss gets `NO_ROW`, and a null may get any row.
type ChunkSearch<'a> = Box<dyn Fn(usize, &mut [u32]) + Sync + 'a>;

/// A column of queries, with a search for each of its chunks.
pub struct QueryColumn<'a> {
    column: &'a ChunkedColumn,
    searches: Vec<ChunkSearch<'a>>,
}

impl<'a> QueryColumn<'a> {
    /// Chooses the searches. It fails if some queries cannot be compared with the table's keys.
    pub fn new(py: Python<'_>, index: &'a KeyIndex, column: &'a ChunkedColumn) -> PyResult<Self> {
        let are_addresses: bool = are_addresses(column, index.keys)?;
        let searches =
            column.chunks.iter().map(|chunk| search_for(py, index, chunk, are_addresses));
        Ok(Self { column, searches: searches.collect::<PyResult<_>>()? })
    }

    pub fn len(&self) -> usize {
        self.column.len()
    }

    /// Writes the table's row for each query from `first` on, up to a batch of them. A miss or a
    /// null gets `NO_ROW`.
    #[inline]
    pub fn find(&self, first: usize, rows: &mut [u32]) {
        for ChunkSlice { chunk, offset, places } in self.column.slices(first, rows.len()) {
            find_in_chunk(
                &self.column.chunks[chunk],
                &self.searches[chunk],
                offset,
                &mut rows[places],
            );
        }
    }
}

/// Runs a chunk's search, and then overwrites the row of each null. The bitmap is read 64 rows at a
/// time, and only its clear bits are visited.
#[inline]
fn find_in_chunk(chunk: &Chunk, search: &ChunkSearch<'_>, offset: usize, rows: &mut [u32]) {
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

/// Whether text among the queries is to be read as addresses. It is if the table's keys are
/// addresses, or if they are numbers and some query is an address, since an IPv4 address is the
/// same key as its number.
fn are_addresses(column: &ChunkedColumn, keys: KeyKind) -> PyResult<bool> {
    let mut texts = column
        .chunks
        .iter()
        .map(Chunk::dictionary_or_self)
        .filter(|chunk| chunk.family() == Some(Family::Text))
        .flat_map(|chunk| (0..chunk.length).filter_map(|at| chunk.text(at)));
    match keys {
        KeyKind::Addresses if texts.next().is_some_and(addresses::is_block) => {
            Err(PyValueError::new_err(
                "a query is a block, but has to be one address; to match blocks as text, give key_type=\"text\"",
            ))
        }
        KeyKind::Ordered(Family::Number, _) => Ok(texts.any(|text| address_of(text).is_some())),
        _ => Ok(matches!(keys, KeyKind::Addresses)),
    }
}

/// The search for one chunk, by its type and the kind of the table's keys.
fn search_for<'a>(
    py: Python<'_>,
    index: &'a KeyIndex,
    chunk: &'a Chunk,
    are_addresses: bool,
) -> PyResult<ChunkSearch<'a>> {
    let finder = &*index.finder;
    Ok(match (&chunk.data, index.keys) {
        // Each key of a dictionary is looked up once, and a query then costs one read.
        (ChunkData::Dictionary(codes, dictionary), _) => {
            let row_of_code: Vec<u32> =
                find_all(py, dictionary, &search_for(py, index, dictionary, are_addresses)?);
            with_numbers!(codes, |codes| Box::new(move |offset, rows| {
                for (row, code) in rows.iter_mut().zip(&codes[offset..]) {
                    let code: usize = code.exact().whole().unwrap_or_default() as usize;
                    *row = row_of_code.get(code).copied().unwrap_or(NO_ROW);
                }
            }))
        }
        (ChunkData::Numbers(numbers, unit), KeyKind::Ordered(family, _))
            if chunk.family() == Some(family) =>
        {
            let finder = index.finder_for(py, KeyScale::of(numbers, *unit))?;
            with_numbers!(numbers, |keys| Box::new(move |offset, rows| {
                finder.find(&keys[offset..], rows)
            }))
        }
        (ChunkData::Texts(texts), KeyKind::Texts) => {
            with_texts!(texts, |text_at| Box::new(move |offset, rows| {
                finder.find_texts(
                    #[inline(always)]
                    move |at| text_at(offset + at),
                    rows,
                )
            }))
        }
        (ChunkData::Texts(_), KeyKind::Addresses) => Box::new(move |offset, rows| {
            addresses::find(finder, |at| address_of(chunk.text(offset + at)?), rows)
        }),
        (ChunkData::Numbers(..), KeyKind::Addresses) if chunk.family() == Some(Family::Number) => {
            Box::new(move |offset, rows| {
                addresses::find(
                    finder,
                    |at| addresses::from_number(chunk.number(offset + at)?),
                    rows,
                )
            })
        }
        (ChunkData::Texts(_), KeyKind::Ordered(Family::Number, _)) if are_addresses => {
            let finder = index.finder_for(py, KeyScale::Ticks(Ticks::SIGNED))?;
            let is_ipv4 = |address: &Ipv6Addr| address.to_ipv4_mapped().is_some();
            Box::new(move |offset, rows| {
                addresses::find(
                    &finder,
                    |at| address_of(chunk.text(offset + at)?).filter(is_ipv4),
                    rows,
                )
            })
        }
        // The types do not match, which is an error unless one side has no key at all.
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

/// The table's row for every query in a chunk.
fn find_all(py: Python<'_>, chunk: &Chunk, search: &ChunkSearch<'_>) -> Vec<u32> {
    let mut rows: Vec<u32> = vec![NO_ROW; chunk.length];
    detach_if_long(py, chunk.length, || {
        for (rows, offset) in rows.chunks_mut(BATCH).zip((0..).step_by(BATCH)) {
            find_in_chunk(chunk, search, offset, rows);
        }
    });
    rows
}
