//! A caller's array of keys, in however many chunks it came.
//!
//! Whatever its library, each chunk is first made an Arrow array, so that all later code has one
//! form to deal with. `lists` and `ndarrays` do that for Python's lists and numpy's arrays. `chunk`
//! then opens each Arrow array up into plain slices, and `number` compares numbers of different
//! types exactly.
//!
//! The chunks are never joined, since that would copy them. A loop over a batch of rows asks for
//! the part of it that lies in each chunk:
//!
//! ```text
//! chunks of 3 and 4 rows    0 1 2 | 3 4 5 6
//! the 4 rows from row 1       1 2 | 3 4        chunk 0 from offset 1, chunk 1 from offset 0
//! ```

mod chunk;
mod lists;
mod ndarrays;
mod number;

use std::ops::Range;

use arrow_array::{Array, ArrayRef};
use arrow_schema::Field;
pub use chunk::{
    Chunk, ChunkData, Family, NumberBuffer, TextBuffers, text_by_offsets, text_by_view,
};
pub(crate) use chunk::{with_numbers, with_texts};
pub use lists::saturated;
pub use number::{ExactNumber, NumberUnit, ToExact};
use numpy::PyUntypedArray;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

use crate::boundary;
use crate::threads::catching_panics;

/// A column of keys or of arguments.
///
/// Python may make one itself, and pass that in place of the array, so that several calls share the
/// work of reading it. A clone shares the chunks' memory.
#[pyclass(frozen, module = "dabiao._native")]
#[derive(Clone)]
pub struct ChunkedColumn {
    /// The chunks in order, none of which is empty.
    pub chunks: Vec<Chunk>,
    /// The row at which each chunk ends, counted from the column's start.
    ends: Vec<usize>,
}

/// The part of a run of rows that lies in one chunk.
pub struct ChunkSlice {
    /// The index of the chunk.
    pub chunk: usize,
    /// Where the part starts within that chunk.
    pub offset: usize,
    /// Where the part lies within the run.
    pub places: Range<usize>,
}

/// The chunks of what the Python half passes as a column: a list, a pair of a numpy array and its
/// mask or `None`, or else an object with Arrow's C interface.
///
/// Only the last of those has a field, which gives one type for all its chunks.
pub fn arrays_of(object: &Bound<'_, PyAny>) -> PyResult<(Option<Field>, Vec<ArrayRef>)> {
    if let Ok(list) = object.cast::<PyList>() {
        Ok((None, lists::of_list(list)?))
    } else if object.is_instance_of::<PyTuple>() {
        let (array, mask): (Bound<'_, PyUntypedArray>, Option<Bound<'_, PyUntypedArray>>) =
            object.extract()?;
        Ok((None, vec![ndarrays::of_numpy(&array, mask.as_ref())?]))
    } else {
        boundary::import(object).map(|(field, chunks)| (Some(field), chunks))
    }
}

#[pymethods]
impl ChunkedColumn {
    /// Reads a column, and expands every dictionary.
    #[new]
    fn py_new(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        catching_panics(|| Self::decoded(object))
    }
}

impl ChunkedColumn {
    /// Reads a column of queries. A chunk keeps its dictionary where that saves lookups.
    pub fn of_queries(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        Self::new(object, Chunk::of_queries)
    }

    /// Reads a column, and expands every dictionary.
    pub fn decoded(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        Self::new(object, Chunk::decoded)
    }

    fn new(object: &Bound<'_, PyAny>, read: fn(&dyn Array) -> PyResult<Chunk>) -> PyResult<Self> {
        if let Ok(already_read) = object.cast_exact::<Self>() {
            return Ok(already_read.get().clone());
        }
        let (_, arrays) = arrays_of(object)?;
        let mut column = Self { chunks: Vec::new(), ends: Vec::new() };
        for array in arrays.iter().filter(|array| !array.is_empty()) {
            column.ends.push(column.len() + array.len());
            column.chunks.push(read(array)?);
        }
        Ok(column)
    }

    pub fn len(&self) -> usize {
        self.ends.last().copied().unwrap_or(0)
    }

    /// Splits the `count` rows from `first` on by the chunks that they lie in.
    #[inline]
    pub fn slices(&self, first: usize, count: usize) -> impl Iterator<Item = ChunkSlice> {
        let chunks = self.ends.partition_point(|&end| end <= first)..self.chunks.len();
        chunks.map_while(move |chunk| {
            let (start, end) = (self.ends[chunk] - self.chunks[chunk].length, self.ends[chunk]);
            let places: Range<usize> = start.saturating_sub(first)..count.min(end - first);
            (places.start < count).then(|| ChunkSlice {
                chunk,
                offset: first.saturating_sub(start),
                places,
            })
        })
    }

    /// The chunk that has a row, and the row's index in it. A column of one row is broadcast: it
    /// gives that row whichever is asked for.
    #[inline]
    pub fn locate(&self, row: usize) -> (&Chunk, usize) {
        let row: usize = if self.len() == 1 { 0 } else { row };
        let chunk: usize = self.ends.partition_point(|&end| end <= row);
        (&self.chunks[chunk], row + self.chunks[chunk].length - self.ends[chunk])
    }

    /// Each row's number, as [`Chunk::number`] gives it.
    pub fn numbers(&self) -> impl Iterator<Item = Option<ExactNumber>> {
        self.chunks.iter().flat_map(|chunk| (0..chunk.length).map(|at| chunk.number(at)))
    }

    /// Each row's text, as [`Chunk::text`] gives it.
    pub fn texts(&self) -> impl Iterator<Item = Option<&[u8]>> + Clone {
        self.chunks.iter().flat_map(|chunk| {
            (0..chunk.length).map(
                #[inline(always)]
                |at| chunk.text(at),
            )
        })
    }
}
