//! A table that has been packed: its figures, its answers and its files.
//!
//! This is the compiled half of `dabiao.Packed`. No generated code is compiled to answer a call.
//! The proved program is interpreted by a [`Runner`], which gives one integer for each field, and
//! the Python half decodes those as floats, labels or texts.

use std::path::PathBuf;
use std::sync::Arc;

use dabiao::bindings::{self, Interface, RequestError, Runner, Scalar, Takes};
use numpy::dtype;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use super::arguments::{ArgumentColumns, ArgumentKind};
use crate::boundary::{NumpyAnswers, to_numpy};
use crate::column::{ChunkedColumn, saturated};
use crate::pool::AnswerBuffer;
use crate::threads::{catching_panics, on_own_thread, run_tasks, task_size};

/// A table with its chosen and proved lookup.
#[pyclass(frozen, module = "dabiao._native")]
pub struct PackedTable {
    /// The library's table, shared with the threads that write its files and its reports.
    packed: Arc<bindings::Packed>,
    /// What kind of arguments the lookup takes.
    takes: Takes,
    /// How many numbers are in an answer.
    fields: usize,
}

/// The library's refusal as a `ValueError`, a `TypeError` or an `OSError`.
pub(super) fn to_python_error(refusal: RequestError) -> PyErr {
    match refusal {
        RequestError::Value(message) => PyValueError::new_err(message),
        RequestError::Type(message) => PyTypeError::new_err(message),
        RequestError::Io(error) => error.into(),
    }
}

impl PackedTable {
    pub(super) fn new(packed: bindings::Packed) -> Self {
        let Interface { takes, scalars, .. } = packed.lookup().interface();
        Self { takes, fields: scalars.len(), packed: Arc::new(packed) }
    }
}

#[pymethods]
impl PackedTable {
    /// The layout's description, and its estimated bytes of flash and cycles.
    fn costs(&self) -> (&str, usize, u32) {
        let figures = &self.packed.figures;
        (&figures.layout, figures.flash_bytes, figures.cycles)
    }

    /// The largest error and the RMS error, which are 0 for an exact table.
    fn errors(&self) -> (f64, f64) {
        self.packed.figures.accuracy.map_or((0.0, 0.0), |accuracy| (accuracy.largest, accuracy.rms))
    }

    /// What each argument is, by the name of its Python type.
    fn parameters(&self) -> Vec<&'static str> {
        match self.takes {
            Takes::Wholes { count, .. } => vec!["int"; count],
            Takes::Float => vec!["float"],
            Takes::Text => vec!["str"],
        }
    }

    /// The type of each field, as the option `type` spells it, and any names that they have.
    fn fields(&self) -> (Vec<String>, Vec<String>) {
        let interface = self.packed.lookup().interface();
        (interface.scalars.iter().map(Scalar::to_string).collect(), interface.field_names.to_vec())
    }

    /// The labels with their numbers, and the texts, which a field of text indexes.
    fn words(&self) -> (Vec<(i32, &String)>, Vec<&[u8]>) {
        let interface = self.packed.lookup().interface();
        (interface.labels, interface.texts.iter().map(Vec::as_slice).collect())
    }

    /// The metrics and the rows of the glyph that a font's answer stands for.
    fn glyph(&self, place: usize) -> Option<(u8, u8, i16, i16, i16, Vec<u8>)> {
        let lookup = self.packed.lookup();
        let (font, glyph) = lookup.interface().font.zip(lookup.glyph(place))?;
        Some((
            glyph.width,
            glyph.height,
            glyph.x_offset,
            glyph.y_offset,
            glyph.advance,
            font.bytes_of(&glyph),
        ))
    }

    /// The number in each field for one query, or `None` outside the table. The arguments must have
    /// exactly the types that [`Self::parameters`] names.
    fn answer(&self, arguments: Vec<Bound<'_, PyAny>>) -> PyResult<Option<Vec<i128>>> {
        catching_panics(|| {
            let mut runner = self.packed.lookup().runner();
            let answer: Option<&[i128]> = match self.takes {
                Takes::Text => runner.answer_text(arguments[0].extract::<&str>()?.as_bytes()),
                Takes::Float => runner.answer(&[float_bits(arguments[0].extract()?)]),
                Takes::Wholes { wraps, .. } => {
                    let wholes: Vec<i128> =
                        arguments.iter().map(saturated).collect::<PyResult<_>>()?;
                    check_wrapping(wraps, wholes.iter().copied())?;
                    runner.answer(&wholes)
                }
            };
            Ok(answer.map(<[i128]>::to_vec))
        })
    }

    /// Answers columns of queries. Returns the low 64 bits of each field, row after row, and a mask
    /// of the rows that have no answer.
    fn answer_many<'py>(
        &self,
        py: Python<'py>,
        columns: Vec<Bound<'py, PyAny>>,
    ) -> PyResult<NumpyAnswers<'py>> {
        catching_panics(|| {
            let (lookup, takes, fields) = (self.packed.lookup(), self.takes, self.fields);
            let wanted: ArgumentKind = match takes {
                Takes::Wholes { .. } => ArgumentKind::Wholes,
                Takes::Float => ArgumentKind::Numbers,
                Takes::Text => ArgumentKind::Texts,
            };
            let arguments = ArgumentColumns::new(&columns, wanted)?;
            let wholes = arguments
                .columns
                .iter()
                .flat_map(ChunkedColumn::numbers)
                .filter_map(|number| number?.whole());
            check_wrapping(matches!(takes, Takes::Wholes { wraps: true, .. }), wholes)?;
            let (rows, task) = (arguments.rows, task_size(arguments.rows));
            let (mut numbers, mut mask): (AnswerBuffer<u64>, AnswerBuffer<u8>) =
                (AnswerBuffer::new(rows * fields)?, AnswerBuffer::new(rows)?);
            let tasks = numbers
                .chunks_mut(task * fields)
                .zip(mask.chunks_mut(task))
                .zip((0..).step_by(task));
            run_tasks(py, rows, tasks, |((numbers, mask), first)| {
                let (mut runner, mut point) = (lookup.runner(), Vec::<i128>::new());
                for ((low_bits, is_absent), row) in
                    numbers.chunks_exact_mut(fields).zip(mask).zip(first..)
                {
                    let answer = answer_row(&mut runner, takes, &arguments, row, &mut point);
                    low_bits
                        .iter_mut()
                        .zip(answer.unwrap_or_default().iter().chain(std::iter::repeat(&0)))
                        .for_each(|(low, &number)| *low = number as u64);
                    *is_absent = answer.is_none().into();
                }
            })?;
            Ok((to_numpy(numbers, dtype::<u64>(py))?, Some(to_numpy(mask, dtype::<bool>(py))?)))
        })
    }

    /// The least and the greatest argument, if they are so close that it is quicker to run each
    /// integer between them once than to run each row.
    fn small_span(&self, columns: Vec<Bound<'_, PyAny>>) -> PyResult<Option<(i64, i64)>> {
        catching_panics(|| match self.takes {
            Takes::Wholes { .. } => {
                Ok(ArgumentColumns::new(&columns, ArgumentKind::Numbers)?.small_span())
            }
            Takes::Float | Takes::Text => Ok(None),
        })
    }

    /// What `--report` prints, and what `--json` does.
    fn reports(&self, py: Python<'_>) -> PyResult<(String, String)> {
        let packed = self.packed.clone();
        on_own_thread(py, move || packed.reports().into())
    }

    /// The picture of `--plot`, as SVG.
    fn plot(&self, py: Python<'_>) -> PyResult<String> {
        let packed = self.packed.clone();
        on_own_thread(py, move || packed.plot())?.map_err(to_python_error)
    }

    /// Writes the generated file.
    fn write(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        let packed = self.packed.clone();
        on_own_thread(py, move || packed.write(&path))?.map_err(to_python_error)
    }
}

/// Fails if the table wraps its index and an integer has been [`saturated`], since that one's
/// remainder is lost.
fn check_wrapping(wraps: bool, mut wholes: impl Iterator<Item = i128>) -> PyResult<()> {
    match wraps && wholes.any(|whole| whole.unsigned_abs() >= i128::MAX as u128) {
        true => Err(PyValueError::new_err("an index that wraps may have up to 126 bits")),
        false => Ok(()),
    }
}

/// The bits of the nearest `f32`, to which a call of the generated C would convert a double too.
fn float_bits(argument: f64) -> i128 {
    (argument as f32).to_bits().into()
}

/// The answer for one row, or `None` if it has a null or is outside the table. `point` is scratch
/// space for the row's arguments.
#[inline]
fn answer_row<'r>(
    runner: &'r mut Runner<'_>,
    takes: Takes,
    arguments: &ArgumentColumns,
    row: usize,
    point: &mut Vec<i128>,
) -> Option<&'r [i128]> {
    point.clear();
    for (chunk, at) in arguments.columns.iter().map(|column| column.locate(row)) {
        point.push(match takes {
            Takes::Wholes { .. } => chunk.number(at)?.whole()?,
            Takes::Float => float_bits(chunk.number(at)?.nearest_float()),
            Takes::Text => return runner.answer_text(chunk.text(at)?),
        });
    }
    runner.answer(point)
}
