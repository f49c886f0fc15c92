//! An Arrow array as a Python object, which any library with Arrow's C interface can take.

use std::sync::Arc;

use arrow_array::{Array as _, ArrayRef, make_array, new_empty_array, new_null_array};
use arrow_data::ArrayData;
use arrow_schema::{DataType, Field};
use arrow_select::concat::concat;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

use crate::boundary::{self, Capsule};
use crate::column::{Chunk, arrays_of};
use crate::work::guarded;

#[pyclass(frozen, module = "dabiao._native")]
pub struct Array {
    /// Its metadata has what Arrow's types lack, such as the name of an extension.
    pub field: Arc<Field>,
    pub data: ArrayData,
}

#[pymethods]
impl Array {
    /// It takes what a column does, and joins the chunks.
    #[new]
    fn new(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        guarded(|| {
            let is_arrow: bool =
                !(object.is_instance_of::<PyList>() || object.is_instance_of::<PyTuple>());
            let (field, chunks) =
                if is_arrow { boundary::import(object)? } else { of_one_type(arrays_of(object)?) };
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

    fn __len__(&self) -> usize {
        self.data.len()
    }

    fn __repr__(&self) -> String {
        format!("<an Arrow array of {} {}>", self.data.len(), self.data.data_type())
    }

    /// The interface lets a producer keep its own type, whichever is asked for.
    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_array__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<'py, PyAny>>,
    ) -> PyResult<(Capsule<'py>, Capsule<'py>)> {
        drop(requested_schema);
        guarded(|| boundary::export(py, &self.field, &self.data).map(Into::into))
    }
}

impl Array {
    /// Tells whether two rows have the same value.
    pub fn comparer(&self) -> impl Fn(usize, usize) -> bool {
        let array: ArrayRef = make_array(self.data.clone());
        // arrow-rs compares any two slices, but making those takes far longer than reading a number or a text.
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

/// A run of nulls in a list has no type of its own, and takes that of the rest.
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
