//! An Arrow array as a Python object, which any library with Arrow's C interface can take.
//!
//! A table's values come in through this class, and answers for pyarrow or polars go out through
//! it. So the package needs neither library itself.

use std::sync::Arc;

use arrow_array::{Array as _, ArrayRef, make_array, new_empty_array, new_null_array};
use arrow_data::ArrayData;
use arrow_schema::{DataType, Field};
use arrow_select::concat::concat;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::boundary::{self, Capsule};
use crate::column::{Chunk, arrays_of};
use crate::threads::catching_panics;

/// An Arrow array in one chunk.
#[pyclass(frozen, module = "dabiao._native")]
pub struct ArrowArray {
    /// The array's type, with the metadata that a `DataType` lacks, such as an extension's name.
    pub field: Arc<Field>,
    pub data: ArrayData,
}

#[pymethods]
impl ArrowArray {
    /// Takes anything that [`arrays_of`] does, and joins its chunks into one.
    #[new]
    fn new(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        catching_panics(|| {
            let (field, chunks) = match arrays_of(object)? {
                (Some(field), chunks) => (field, chunks),
                (None, chunks) => of_one_type(chunks),
            };
            let whole: ArrayRef = match &chunks[..] {
                [] => new_empty_array(field.data_type()),
                [only] => only.clone(),
                _ => {
                    concat(&Vec::from_iter(chunks.iter().map(AsRef::as_ref))).map_err(|error| {
                        PyTypeError::new_err(format!("the values make no one array: {error}"))
                    })?
                }
            };
            Ok(Self { field: Arc::new(field.with_nullable(true)), data: whole.to_data() })
        })
    }

    /// Whether the items are timestamps, with or without a zone.
    #[getter]
    fn is_timestamp(&self) -> bool {
        matches!(self.data.data_type(), DataType::Timestamp(..))
    }

    fn __len__(&self) -> usize {
        self.data.len()
    }

    fn __repr__(&self) -> String {
        format!("<an Arrow array of {} {}>", self.data.len(), self.data.data_type())
    }

    /// Exports the array. `requested_schema` is ignored, as the interface allows.
    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_array__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<'py, PyAny>>,
    ) -> PyResult<(Capsule<'py>, Capsule<'py>)> {
        drop(requested_schema);
        catching_panics(|| boundary::export(py, &self.field, &self.data).map(Into::into))
    }
}

impl ArrowArray {
    /// Returns a function that tells whether two rows have the same value.
    pub fn comparer(&self) -> impl Fn(usize, usize) -> bool {
        let array: ArrayRef = make_array(self.data.clone());
        // arrow-rs can compare slices of any type, but making two slices takes far longer than
        // reading a number or a text.
        let plain: Option<Chunk> = Chunk::decoded(&array).ok();
        move |one: usize, other: usize| match &plain {
            Some(chunk) => {
                let cell = |row: usize| (chunk.is_valid(row), chunk.number(row), chunk.text(row));
                cell(one) == cell(other)
            }
            None => *array.slice(one, 1) == *array.slice(other, 1),
        }
    }
}

/// Finds the type of chunks that came without one. A list's chunk that has only nulls is given the
/// type of the other chunks.
fn of_one_type(chunks: Vec<ArrayRef>) -> (Field, Vec<ArrayRef>) {
    let mut types = chunks.iter().map(|chunk| chunk.data_type());
    let data_type: DataType = types.find(|one| !one.is_null()).cloned().unwrap_or(DataType::Null);
    let typed = |chunk: ArrayRef| match chunk.data_type() {
        DataType::Null => new_null_array(&data_type, chunk.len()),
        _ => chunk,
    };
    let chunks: Vec<ArrayRef> = chunks.into_iter().map(typed).collect();
    (Field::new("", data_type, true), chunks)
}
