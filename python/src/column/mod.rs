//! A caller's array of keys, in however many chunks it came. Whatever its library, each chunk is first made an
//! Arrow array, so that all later code has one form to deal with.

mod chunk;
mod lists;
mod ndarrays;
mod real;

use std::ops::Range;

use arrow_array::{Array, ArrayRef};
pub use chunk::{Cells, Chunk, Family, Numbers, Texts, between, in_view};
pub(crate) use chunk::{with_numbers, with_texts};
pub use lists::saturated;
use numpy::PyUntypedArray;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};
pub use real::{Exact, Real, Unit};

use crate::boundary;

pub struct Column {
    /// Each has at least one row.
    pub chunks: Vec<Chunk>,
    /// Where each chunk ends.
    ends: Vec<usize>,
}

/// The part of some consecutive rows that is in one chunk.
pub struct Piece {
    pub chunk: usize,
    /// Where it starts in that chunk.
    pub offset: usize,
    /// Its places among those rows.
    pub places: Range<usize>,
}

/// The Python half passes a list, a pair of a numpy array and its mask or `None`, or else something Arrow.
pub fn arrays_of(object: &Bound<'_, PyAny>) -> PyResult<Vec<ArrayRef>> {
    if let Ok(list) = object.cast::<PyList>() {
        lists::of_list(list)
    } else if object.is_instance_of::<PyTuple>() {
        let (array, mask): (Bound<'_, PyUntypedArray>, Option<Bound<'_, PyUntypedArray>>) =
            object.extract()?;
        Ok(vec![ndarrays::of_numpy(&array, mask.as_ref())?])
    } else {
        Ok(boundary::import(object)?.1)
    }
}

impl Column {
    pub fn of_queries(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        Self::new(object, Chunk::of_queries)
    }

    /// No chunk of it is coded.
    pub fn decoded(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        Self::new(object, Chunk::decoded)
    }

    fn new(object: &Bound<'_, PyAny>, read: fn(&dyn Array) -> PyResult<Chunk>) -> PyResult<Self> {
        let mut column = Self { chunks: Vec::new(), ends: Vec::new() };
        for array in arrays_of(object)?.iter().filter(|array| !array.is_empty()) {
            column.ends.push(column.len() + array.len());
            column.chunks.push(read(array)?);
        }
        Ok(column)
    }

    pub fn len(&self) -> usize {
        self.ends.last().copied().unwrap_or(0)
    }

    /// The pieces of so many rows, from `first` on.
    #[inline]
    pub fn pieces(&self, first: usize, count: usize) -> impl Iterator<Item = Piece> {
        let chunks = self.ends.partition_point(|&end| end <= first)..self.chunks.len();
        chunks.map_while(move |chunk| {
            let (start, end) = (self.ends[chunk] - self.chunks[chunk].length, self.ends[chunk]);
            let places: Range<usize> = start.saturating_sub(first)..count.min(end - first);
            (places.start < count).then(|| Piece {
                chunk,
                offset: first.saturating_sub(start),
                places,
            })
        })
    }

    /// The chunk that has a row, and the row's place in it. A column of one row has that row everywhere.
    #[inline]
    pub fn locate(&self, row: usize) -> (&Chunk, usize) {
        let row: usize = if self.len() == 1 { 0 } else { row };
        let chunk: usize = self.ends.partition_point(|&end| end <= row);
        (&self.chunks[chunk], row + self.chunks[chunk].length - self.ends[chunk])
    }

    pub fn numbers(&self) -> impl Iterator<Item = Option<Real>> {
        self.chunks.iter().flat_map(|chunk| (0..chunk.length).map(|at| chunk.number(at)))
    }

    pub fn texts(&self) -> impl Iterator<Item = Option<&[u8]>> + Clone {
        self.chunks.iter().flat_map(|chunk| {
            (0..chunk.length).map(
                #[inline(always)]
                |at| chunk.text(at),
            )
        })
    }
}
