//! A table that has been packed: its figures, its answers and its files.

use std::path::PathBuf;
use std::sync::Arc;

use dabiao::bindings::{self, Interface, Refusal, Runner, Scalar, Takes};
use numpy::dtype;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use super::arguments::{Arguments, Wanted};
use crate::boundary::{NumpyAnswers, to_numpy};
use crate::column::{Column, saturated};
use crate::room::Room;
use crate::work::{guarded, in_turns, on_own_thread, turn_for};

#[pyclass(frozen, module = "dabiao._native")]
pub struct Packed {
    packed: Arc<bindings::Packed>,
    takes: Takes,
    fields: usize,
}

pub(super) fn raised(refusal: Refusal) -> PyErr {
    match refusal {
        Refusal::Value(message) => PyValueError::new_err(message),
        Refusal::Type(message) => PyTypeError::new_err(message),
        Refusal::Io(error) => error.into(),
    }
}

impl Packed {
    pub(super) fn new(packed: bindings::Packed) -> Self {
        let Interface { takes, scalars, .. } = packed.lookup().interface();
        Self { takes, fields: scalars.len(), packed: Arc::new(packed) }
    }
}

#[pymethods]
impl Packed {
    /// The layout, its flash and its cycles.
    fn costs(&self) -> (&str, usize, u32) {
        let figures = &self.packed.figures;
        (&figures.layout, figures.flash_bytes, figures.cycles)
    }

    /// The largest error and the RMS one.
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

    /// The labels with their numbers, and the texts.
    fn words(&self) -> (Vec<(i32, &String)>, Vec<&[u8]>) {
        let interface = self.packed.lookup().interface();
        (interface.labels, interface.texts.iter().map(Vec::as_slice).collect())
    }

    /// The number in each field. The arguments must be just what [`Self::parameters`] says.
    fn answer(&self, arguments: Vec<Bound<'_, PyAny>>) -> PyResult<Option<Vec<i128>>> {
        guarded(|| {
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

    /// The low 64 bits of each field of each row, and a mask of the rows that have no answer.
    fn answer_many<'py>(
        &self,
        py: Python<'py>,
        columns: Vec<Bound<'py, PyAny>>,
    ) -> PyResult<NumpyAnswers<'py>> {
        guarded(|| {
            let (lookup, takes, fields) = (self.packed.lookup(), self.takes, self.fields);
            let wanted: Wanted = match takes {
                Takes::Wholes { .. } => Wanted::Wholes,
                Takes::Float => Wanted::Numbers,
                Takes::Text => Wanted::Texts,
            };
            let arguments = Arguments::new(&columns, wanted)?;
            let wholes = arguments
                .columns
                .iter()
                .flat_map(Column::numbers)
                .filter_map(|number| number?.whole());
            check_wrapping(matches!(takes, Takes::Wholes { wraps: true, .. }), wholes)?;
            let (rows, turn) = (arguments.rows, turn_for(arguments.rows));
            let (mut numbers, mut mask): (Room<u64>, Room<u8>) =
                (Room::new(rows * fields)?, Room::new(rows)?);
            let turns = numbers
                .chunks_mut(turn * fields)
                .zip(mask.chunks_mut(turn))
                .zip((0..).step_by(turn));
            in_turns(py, rows, turns, |((numbers, mask), first)| {
                let (mut runner, mut point) = (lookup.runner(), Vec::<i128>::new());
                for ((room, is_absent), row) in
                    numbers.chunks_exact_mut(fields).zip(mask).zip(first..)
                {
                    let answer = answer_row(&mut runner, takes, &arguments, row, &mut point);
                    room.iter_mut()
                        .zip(answer.unwrap_or_default().iter().chain(std::iter::repeat(&0)))
                        .for_each(|(low, &number)| *low = number as u64);
                    *is_absent = answer.is_none().into();
                }
            })?;
            Ok((to_numpy(numbers, dtype::<u64>(py))?, Some(to_numpy(mask, dtype::<bool>(py))?)))
        })
    }

    /// The ends of a lone argument's values, if it is quicker to run each of those once than each row.
    fn narrow_span(&self, columns: Vec<Bound<'_, PyAny>>) -> PyResult<Option<(i64, i64)>> {
        guarded(|| match self.takes {
            Takes::Wholes { .. } => Ok(Arguments::new(&columns, Wanted::Numbers)?.narrow_span()),
            Takes::Float | Takes::Text => Ok(None),
        })
    }

    /// What `--report` prints, and what `--json` does.
    fn reports(&self, py: Python<'_>) -> PyResult<(String, String)> {
        let packed = self.packed.clone();
        on_own_thread(py, move || packed.reports().into())
    }

    fn plot(&self, py: Python<'_>) -> PyResult<String> {
        let packed = self.packed.clone();
        on_own_thread(py, move || packed.plot())?.map_err(raised)
    }

    fn write(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        let packed = self.packed.clone();
        on_own_thread(py, move || packed.write(&path))?.map_err(raised)
    }
}

/// An integer that has been [`saturated`] has lost its remainder.
fn check_wrapping(wraps: bool, mut wholes: impl Iterator<Item = i128>) -> PyResult<()> {
    match wraps && wholes.any(|whole| whole.unsigned_abs() >= i128::MAX as u128) {
        true => Err(PyValueError::new_err("an index that wraps may have up to 126 bits")),
        false => Ok(()),
    }
}

/// A double goes to the nearest `f32`, as it does in a call of the generated C.
fn float_bits(argument: f64) -> i128 {
    (argument as f32).to_bits().into()
}

/// `point` is room for the row's numbers.
#[inline]
fn answer_row<'r>(
    runner: &'r mut Runner<'_>,
    takes: Takes,
    arguments: &Arguments,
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
