//! The game, the rods and the snowman, for one query or for columns of them.
//!
//! One query calls the library's `const fn`. Columns are transposed, a batch at a time, into the
//! rows that `dabiao::batch::slices` takes. A query outside a table gets the command line's own
//! message.

use std::sync::atomic::{AtomicUsize, Ordering};

use dabiao::batch::{Problem, slices};
use dabiao::bindings::check_query;
use dabiao::game::Probability;
use dabiao::rod::{self, Rods};
use numpy::{Element, IntoPyArray};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::arguments::{ArgumentColumns, ArgumentKind};
use crate::boundary::{NumpyAnswers, to_numpy};
use crate::column::saturated;
use crate::pool::AnswerBuffer;
use crate::threads::{BATCH, catching_panics, run_tasks, task_size};

/// Stands in for a null, whose answer is masked afterwards. It is valid for every parameter of
/// every problem.
const PLACEHOLDER: u8 = 1;

fn problem(name: &str) -> PyResult<Problem> {
    match name {
        "game" => Ok(Problem::Game),
        "rod" => Ok(Problem::Rod),
        "snowman" => Ok(Problem::Snowman),
        _ => Err(PyValueError::new_err(format!("{name} is no problem"))),
    }
}

/// Why the problem does not take these numbers. If the command line would take them, they are a
/// number for rods that is too wide for an array.
fn out_of_range_message(problem: Problem, numbers: &[String]) -> String {
    let too_large = || {
        "in an array, n (the number) must be below 2^64; ask for a larger one by itself".to_owned()
    };
    check_query(problem, numbers).err().unwrap_or_else(too_large)
}

/// The answer to one query of the problem called `name`. `numbers` are Python's integers.
#[pyfunction]
pub fn answer_one<'py>(
    py: Python<'py>,
    name: &str,
    numbers: Vec<Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    let problem: Problem = problem(name)?;
    let small = numbers.iter().map(|number| saturated(number).ok()?.try_into().ok());
    let words = || {
        numbers
            .iter()
            .map(|number| Ok(number.str()?.to_string()))
            .collect::<PyResult<Vec<String>>>()
    };
    let answer = match (problem, &small.collect::<Option<Vec<u32>>>().unwrap_or_default()[..]) {
        (Problem::Game, &[h, d, a]) => dabiao::game::win_probability(h, d, a)
            .map(|chance| chance.to_f64().into_bound_py_any(py)),
        (Problem::Snowman, &[n, m, k, p, t]) => {
            dabiao::snowman::count(n, m, k, p, t).map(|count| count.into_bound_py_any(py))
        }
        (Problem::Rod, _) => rod::count_digits(words()?.concat().as_bytes())
            .map(|rods| (rods.horizontal, rods.vertical).into_bound_py_any(py)),
        _ => None,
    };
    answer.unwrap_or_else(|| Err(PyValueError::new_err(out_of_range_message(problem, &words()?))))
}

/// The answers to columns of queries, and a mask if any query has a null. For rods, each query has
/// two numbers in a row: horizontal, then vertical.
#[pyfunction]
pub fn answer_many<'py>(
    py: Python<'py>,
    name: &str,
    columns: Vec<Bound<'py, PyAny>>,
) -> PyResult<NumpyAnswers<'py>> {
    catching_panics(|| {
        let (problem, arguments) =
            (problem(name)?, ArgumentColumns::new(&columns, ArgumentKind::Wholes)?);
        let answers: Bound<'py, PyAny> = match problem {
            Problem::Game => {
                answer_all(py, problem, &arguments, slices::game, |chance: Probability| {
                    [chance.to_f64()]
                })?
            }
            Problem::Snowman => {
                answer_all(py, problem, &arguments, slices::snowman, |count: u32| [count])?
            }
            _ => {
                let count_rods = |queries: &[[u64; 1]], answers: &mut [Rods]| {
                    slices::rod(queries.as_flattened(), answers)
                };
                answer_all(py, problem, &arguments, count_rods, |rods: Rods| {
                    [rods.horizontal, rods.vertical]
                })?
            }
        };
        Ok((answers, arguments.mask().map(|mask| mask.into_pyarray(py).into_any())))
    })
}

/// Answers every row, on every core, or fails with the first row that is outside the table.
///
/// `look_up` is the library's function for a slice of queries, and `cells` turns one of its answers
/// into the numbers that numpy gets.
fn answer_all<'py, Number, Answer, Cell, const NUMBERS: usize, const CELLS: usize>(
    py: Python<'py>,
    problem: Problem,
    arguments: &ArgumentColumns,
    look_up: impl Fn(&[[Number; NUMBERS]], &mut [Answer]) -> Result<(), slices::Error> + Sync,
    cells: impl Fn(Answer) -> [Cell; CELLS] + Sync,
) -> PyResult<Bound<'py, PyAny>>
where
    Number: Copy + From<u8> + TryFrom<i128>,
    Answer: Copy + Default,
    Cell: Element + bytemuck::Pod,
{
    let (count, task) = (arguments.rows, task_size(arguments.rows));
    let (mut answers, first_bad) =
        (AnswerBuffer::<Cell>::new(count * CELLS)?, AtomicUsize::new(usize::MAX));
    run_tasks(
        py,
        count,
        answers.chunks_mut(task * CELLS).zip((0..).step_by(task)),
        |(answers, first)| {
            let (mut queries, mut found) =
                ([[Number::from(PLACEHOLDER); NUMBERS]; BATCH], [Answer::default(); BATCH]);
            for (answers, first) in answers.chunks_mut(BATCH * CELLS).zip((first..).step_by(BATCH))
            {
                let (queries, found) =
                    (&mut queries[..answers.len() / CELLS], &mut found[..answers.len() / CELLS]);
                let misfit: Option<usize> =
                    arguments.fill(first, queries, Number::from(PLACEHOLDER));
                let refused: Option<usize> = match look_up(queries, found) {
                    Err(slices::Error::OutOfRange { index }) => Some(index),
                    _ => None,
                };
                if let Some(bad) = misfit.into_iter().chain(refused).min() {
                    first_bad.fetch_min(first + bad, Ordering::Relaxed);
                    return;
                }
                for (output, &answer) in answers.chunks_exact_mut(CELLS).zip(&*found) {
                    output.copy_from_slice(&cells(answer));
                }
            }
        },
    )?;
    match first_bad.into_inner() {
        usize::MAX => to_numpy(answers, Cell::get_dtype(py)),
        row => Err(PyValueError::new_err(format!(
            "row {row}: {}",
            out_of_range_message(problem, &arguments.spelled_row(row, PLACEHOLDER))
        ))),
    }
}
