//! libm's functions, once they have been generated.

use std::path::PathBuf;

use dabiao::bindings::GeneratedMath;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use super::packed::to_python_error;
use crate::threads::catching_panics;

/// The compiled half of `MathLibrary`.
#[pyclass(module = "dabiao._native", frozen)]
pub struct MathFunctions(pub(super) GeneratedMath);

#[pymethods]
impl MathFunctions {
    /// The results of the function with this name. Each argument is first rounded to a float.
    fn call(&self, name: &str, arguments: Vec<f32>) -> PyResult<Vec<f32>> {
        let library = &self.0.library;
        let function = library.functions().iter().find(|function| function.name() == name);
        let &function =
            function.ok_or_else(|| PyValueError::new_err(format!("there is no {name}")))?;
        let wanted: String = function.parameters().join(" and ");
        let miscounted = || PyTypeError::new_err(format!("{name} takes {wanted}"));
        catching_panics(|| library.call(function, &arguments).ok_or_else(miscounted))
    }

    /// The text of `--report`, and that of `--json`.
    fn reports(&self) -> PyResult<(String, String)> {
        catching_panics(|| Ok((self.0.library.to_string(), self.0.report())))
    }

    fn write(&self, path: PathBuf) -> PyResult<()> {
        catching_panics(|| self.0.write(&path).map_err(to_python_error))
    }
}
