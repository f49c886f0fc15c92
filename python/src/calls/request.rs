//! What `pack` is asked for, filled in keyword by keyword.
//!
//! This is a thin wrapper around the library's `bindings::Request`, which parses and checks each
//! option as the command line does. It adds the conversion of Python's values, and keeps the
//! command's notes until Python can raise them as warnings.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use dabiao::bindings::{self, Datum, HeldArray, Scalar};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyFloat, PyInt, PyList, PyString};

use super::math::MathFunctions;
use super::packed::{PackedTable, to_python_error};
use crate::threads::{catching_panics, on_own_thread};

/// The most notes that are kept at a time. A file may have one for every line.
const MAX_NOTES: usize = 20;

/// The notes that Python has not yet taken, and their count, which includes any that were dropped.
#[derive(Default)]
struct PendingNotes(Mutex<(Vec<String>, usize)>);

/// The options and the source of one call of `pack`.
#[pyclass(module = "dabiao._native")]
#[derive(Default)]
pub struct PackRequest {
    request: bindings::Request,
    notes: Arc<PendingNotes>,
}

/// Each option's keyword, its help and the words that it takes.
#[pyfunction]
pub fn keywords() -> Vec<(String, &'static str, Vec<&'static str>)> {
    bindings::keywords().into_iter().map(|one| (one.name, one.help, one.choices)).collect()
}

/// Fails if no table can have this shape. Python asks before it flattens an array, which may be
/// huge.
#[pyfunction]
pub fn check_shape(shape: Vec<usize>) -> PyResult<()> {
    HeldArray::check_shape(&shape).map_err(PyValueError::new_err)
}

impl PendingNotes {
    fn lock(&self) -> MutexGuard<'_, (Vec<String>, usize)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn add(&self, note: String) {
        let (kept, count) = &mut *self.lock();
        if *count < MAX_NOTES {
            kept.push(note);
        }
        *count += 1;
    }
}

#[pymethods]
impl PackRequest {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    /// Sets an option that was given `True` or `False`.
    fn set_truth(&mut self, keyword: &str, is_on: bool) -> PyResult<()> {
        catching_panics(|| self.request.set_truth(keyword, is_on).map_err(to_python_error))
    }

    /// Sets an option from its values, each spelled as on a command line.
    fn set_words(&mut self, keyword: &str, words: Vec<String>) -> PyResult<()> {
        catching_panics(|| self.request.set_words(keyword, &words).map_err(to_python_error))
    }

    fn take_file(&mut self, path: PathBuf) {
        self.request.take_file(path);
    }

    fn take_formula(&mut self, text: String) {
        self.request.take_formula(text);
    }

    /// Takes the values from `compute` in a file of C, C++ or Rust.
    fn take_function(&mut self, path: PathBuf) {
        self.request.take_function(path);
    }

    /// Takes values that are in memory. `data` has them in row-major order, with one for each field
    /// of each entry.
    ///
    /// Each field has a name, and perhaps a declared type, as numpy's kind and size in bytes.
    /// `function` names the Python function that gave the values, if one did.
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
        catching_panics(|| {
            let axes = self.request.domain().map_err(to_python_error)?;
            Ok(axes.into_iter().map(|axis| axis.into_inner()).collect())
        })
    }

    /// Searches for a layout and proves it. This leaves the request empty, so that the values are
    /// not held twice.
    fn pack(&mut self, py: Python<'_>) -> PyResult<PackedTable> {
        let (request, notes) = (std::mem::take(&mut self.request), self.notes.clone());
        let packed = on_own_thread(py, || {
            bindings::Packed::new(request, Arc::new(move |note| notes.add(note)))
        })?;
        packed.map(PackedTable::new).map_err(to_python_error)
    }

    /// Makes libm's functions with these names, for the options that have been set.
    fn math(
        &self,
        py: Python<'_>,
        names: Vec<String>,
        bits: i64,
        libm: bool,
    ) -> PyResult<MathFunctions> {
        let (request, notes) = (self.request.clone(), self.notes.clone());
        let generated = on_own_thread(py, move || {
            bindings::GeneratedMath::new(
                &names,
                bits,
                libm,
                request,
                Arc::new(move |note| notes.add(note)),
            )
        })?;
        generated.map(MathFunctions).map_err(to_python_error)
    }

    /// The notes that have come since the last call, from packing or from writing.
    fn take_notes(&self) -> Vec<String> {
        let (mut kept, count) = std::mem::take(&mut *self.notes.lock());
        if count > MAX_NOTES {
            kept.push(format!("there were {} more notes", count - MAX_NOTES));
        }
        kept
    }
}

/// One Python value as a cell of the table. `entry` is its entry's index, for an error to cite.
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
