//! What `pack` is asked for, filled in keyword by keyword.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use dabiao::bindings::{self, Datum, HeldArray, Scalar};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyFloat, PyInt, PyList, PyString};

use super::packed::{Packed, raised};
use crate::work::{guarded, on_own_thread};

/// A file may have a note for every line, so only so many are kept.
const MOST_NOTES: usize = 20;

/// The notes that Python has not yet shown, and how many there have been.
#[derive(Default)]
struct Notes(Mutex<(Vec<String>, usize)>);

#[pyclass(module = "dabiao._native")]
#[derive(Default)]
pub struct Request {
    request: bindings::Request,
    notes: Arc<Notes>,
}

/// Each option's keyword, its help and the words that it takes.
#[pyfunction]
pub fn keywords() -> Vec<(String, &'static str, Vec<&'static str>)> {
    bindings::keywords().into_iter().map(|one| (one.name, one.help, one.choices)).collect()
}

#[pyfunction]
pub fn check_shape(shape: Vec<usize>) -> PyResult<()> {
    HeldArray::check_shape(&shape).map_err(PyValueError::new_err)
}

impl Notes {
    fn lock(&self) -> MutexGuard<'_, (Vec<String>, usize)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn add(&self, note: String) {
        let (kept, count) = &mut *self.lock();
        kept.extend((*count < MOST_NOTES).then_some(note));
        *count += 1;
    }
}

#[pymethods]
impl Request {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn set_truth(&mut self, keyword: &str, is_on: bool) -> PyResult<()> {
        guarded(|| self.request.set_truth(keyword, is_on).map_err(raised))
    }

    fn set_words(&mut self, keyword: &str, words: Vec<String>) -> PyResult<()> {
        guarded(|| self.request.set_words(keyword, &words).map_err(raised))
    }

    fn take_file(&mut self, path: PathBuf) {
        self.request.take_file(path);
    }

    fn take_formula(&mut self, text: String) {
        self.request.take_formula(text);
    }

    fn take_function(&mut self, path: PathBuf) {
        self.request.take_function(path);
    }

    /// Each field has a name, and any type that is declared for it, as numpy's kind and size.
    fn take_array(
        &mut self,
        shape: Vec<usize>,
        fields: Vec<(String, Option<(char, u32)>)>,
        data: &Bound<'_, PyList>,
        function: Option<String>,
    ) -> PyResult<()> {
        let scalar = |(kind, size): (char, u32)| match kind {
            'i' => Scalar::Signed(8 * size),
            'u' => Scalar::Unsigned(8 * size),
            _ => Scalar::Float(8 * size.clamp(4, 8)),
        };
        let per_entry: usize = data.len() / shape.first().map_or(1, |&entries| entries.max(1));
        let each =
            data.iter().enumerate().map(|(at, object)| datum(&object, at / per_entry.max(1)));
        let data: Vec<Datum> = each.collect::<PyResult<_>>()?;
        let fields = fields.into_iter().map(|(name, dtype)| (name, dtype.map(scalar))).collect();
        self.request.take_array(HeldArray { shape, fields, data, function });
        Ok(())
    }

    /// The first and the last argument on each axis.
    fn domain(&self) -> PyResult<Vec<(i128, i128)>> {
        guarded(|| {
            Ok(self
                .request
                .domain()
                .map_err(raised)?
                .into_iter()
                .map(|range| range.into_inner())
                .collect())
        })
    }

    /// It leaves the request empty, so that the values are not held twice.
    fn pack(&mut self, py: Python<'_>) -> PyResult<Packed> {
        let (request, notes) = (std::mem::take(&mut self.request), self.notes.clone());
        let packed = on_own_thread(py, || {
            bindings::Packed::new(request, Arc::new(move |note| notes.add(note)))
        })?;
        packed.map(Packed::new).map_err(raised)
    }

    /// Those that have come since the last call, from packing or from writing.
    fn take_notes(&self) -> Vec<String> {
        let (mut kept, count) = std::mem::take(&mut *self.notes.lock());
        kept.extend(
            (count > MOST_NOTES).then(|| format!("there were {} more notes", count - MOST_NOTES)),
        );
        kept
    }
}

fn datum(object: &Bound<'_, PyAny>, entry: usize) -> PyResult<Datum> {
    if object.is_none() {
        return Ok(Datum::Missing);
    }
    if let Ok(float) = object.cast::<PyFloat>() {
        return Ok(Datum::Real(float.value()));
    }
    if let Ok(text) = object.cast::<PyString>() {
        return Ok(Datum::Text(text.to_str()?.into()));
    }
    if let Ok(bytes) = object.cast::<PyBytes>() {
        return Ok(Datum::Bytes(bytes.as_bytes().into()));
    }
    let too_large =
        |_| PyValueError::new_err(format!("entry {entry}: the value does not fit in 64 bits"));
    if object.is_exact_instance_of::<PyInt>() {
        return object.extract().map(Datum::Whole).map_err(too_large);
    }
    if let Ok(truth) = object.extract() {
        return Ok(Datum::Truth(truth));
    }
    if object.hasattr(intern!(object.py(), "__index__"))? {
        return object.extract().map(Datum::Whole).map_err(too_large);
    }
    // Fractions and decimals become floats.
    let name = object.get_type().name()?;
    let no_number = |_| {
        PyTypeError::new_err(format!(
            "entry {entry}: its type is {name}, which is no number or text"
        ))
    };
    object.extract().map(Datum::Real).map_err(no_number)
}
