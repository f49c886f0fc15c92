//! Checks that a user's function gives the table's values, to within the table's allowed error.
//!
//! A race between two different functions would mean nothing. So the compiled function is run at
//! each of the probes, and the first difference is reported with its call.

use dabiao_codegen::Accuracy;
use dabiao_codegen::builder::{Builder, Column, ColumnNumbers, Scalar};

use super::HARNESS_TIMEOUT;
use super::probes::Probes;
use crate::sources::Error;
use crate::sources::compiled::evaluate::{self, FunctionResults};
use crate::sources::compiled::harness::Harness;
use crate::sources::literals::SourceNumber;

/// Runs the function at the probes, and returns at how many it agrees.
pub(super) fn check(
    harness: &Harness,
    given: &Builder,
    points: &Probes<'_>,
    accuracy: Option<Accuracy>,
) -> Result<usize, Error> {
    let answers = FunctionResults::at(
        || points.to_check().map(|(point, _)| point),
        harness,
        HARNESS_TIMEOUT,
        &|_| {},
    )?;
    agree(given, points, &answers, accuracy)?;
    let count: usize = answers.count();
    answers.failure.map_or(Ok(count), Err)
}

/// Compares the function's answers with the table. The error describes the first difference.
fn agree(
    given: &Builder,
    points: &Probes<'_>,
    answers: &FunctionResults,
    accuracy: Option<Accuracy>,
) -> Result<(), String> {
    let numbered: Option<Column> = with_label_numbers(given);
    let field: &Column = numbered.as_ref().unwrap_or(points.values());
    for ((point, place), at) in points.to_check().zip(0..answers.count()) {
        let value: f64 = field.real(place);
        let bound: f64 =
            accuracy.map_or(0.0, |allowed| allowed.bound.max(allowed.relative_bound * value.abs()));
        let answer: SourceNumber = answers.number(at);
        let far_apart: Option<[String; 2]> = match given.has_float_curve {
            true => floats(converted(&answer).1, value, bound),
            false => difference(field, place, &answer, bound),
        };
        let Some([found, wanted]) = far_apart else { continue };
        let call: String = evaluate::call(&point[..points.dimensions()], points.are_floats());
        let mut message = format!("{call} is {found}, but the value is {wanted}");
        if let (Some(Scalar::Label), ColumnNumbers::Whole(places)) =
            (field.scalar, &given.columns[0].numbers)
        {
            let label: &str = &given.labels[places[place] as usize];
            message += &format!(", the number of the label `{label}`");
        } else if given.has_float_curve {
            message += &format!(", and the error allowed is {bound:.2e}");
        } else if bound > 0.0 {
            message += &format!(", and the error allowed is {bound}");
        }
        if point.iter().any(|&argument| argument < 0) {
            message += "; is each argument that can be negative declared signed?";
        }
        return Err(message);
    }
    Ok(())
}

/// The first column as its lookup gives it, if that is labels with numbers of their own.
fn with_label_numbers(given: &Builder) -> Option<Column> {
    let Column {
        scalar: scalar @ Some(Scalar::Label), numbers: ColumnNumbers::Whole(places), ..
    } = &given.columns[0]
    else {
        return None;
    };
    let number =
        |&place: &i128| given.label_numbers.get(place as usize).map(|&number| number.into());
    let numbers = ColumnNumbers::Whole(places.iter().map(number).collect::<Option<_>>()?);
    Some(Column { scalar: *scalar, numbers, ..Column::default() })
}

/// What was found and what was wanted, if they are too far apart.
fn difference(
    field: &Column,
    place: usize,
    answer: &SourceNumber,
    bound: f64,
) -> Option<[String; 2]> {
    let (bits, float): (u64, f64) = converted(answer);
    // An `int64_t` holds the upper half of a `uint64_t` as negative numbers.
    let found = |is_large: bool| if is_large { i128::from(bits) } else { i128::from(bits as i64) };
    match (&field.numbers, field.scalar) {
        (ColumnNumbers::Whole(_), Some(Scalar::Float(32))) => {
            floats((float as f32).into(), field.real(place), 0.0)
        }
        (ColumnNumbers::Whole(_), Some(Scalar::Float(_))) => floats(float, field.real(place), 0.0),
        (ColumnNumbers::Whole(all), _) => {
            let (found, wanted) = (found(all[place] >= 1 << 62), all[place]);
            (found.abs_diff(wanted) > bound as u128).then(|| [found, wanted].map(|n| n.to_string()))
        }
        (ColumnNumbers::Real(all), _) => {
            let (found, wanted) = (found(all[place] >= (1_u64 << 62) as f64), all[place]);
            ((found as f64 - wanted).abs() > bound).then(|| [found.to_string(), wanted.to_string()])
        }
    }
}

/// An answer as C would convert it: the bits of a 64-bit integer, and a double.
fn converted(answer: &SourceNumber) -> (u64, f64) {
    match *answer {
        SourceNumber::Float(float) => (float as i128 as u64, float),
        _ => answer.whole().map_or((0, 0.0), |whole| (whole as u64, whole as f64)),
    }
}

/// Both floats as text, if they are further apart than the bound. Two NaNs agree.
fn floats(found: f64, wanted: f64, bound: f64) -> Option<[String; 2]> {
    let is_near: bool =
        found == wanted || (found - wanted).abs() <= bound || (found.is_nan() && wanted.is_nan());
    (!is_near).then(|| [found, wanted].map(|float| format!("{float:?}")))
}
