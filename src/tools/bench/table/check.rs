//! Whether a user's function gives the table's values.

use std::time::Duration;

use super::probes::{Point, Probes};
use super::process::{Harness, Run};
use super::{Error, PATIENCE};
use dabiao_codegen::builder::{Builder, Column, Numbers, Scalar};

/// How long one call may take, once the function is known to go wrong nearby.
const SHORT_PATIENCE: Duration = Duration::from_secs(1);

const RESULT_BYTES: usize = size_of::<u64>();

/// Gives how many points agree. `bound` is the error allowed.
pub(super) fn check(
    harness: &Harness,
    given: &Builder,
    points: &Probes<'_>,
    bound: f64,
) -> Result<usize, Error> {
    let arguments = || points.to_check().map(|(point, _)| point);
    let run: Run = harness.run("check", arguments(), PATIENCE)?;
    agree(given, points, 0, &run, bound)?;
    let done: usize = run.results.len() / RESULT_BYTES;
    let Some(mishap) = run.mishap(done == arguments().count()) else { return Ok(done) };
    let mut culprit: Option<Point> = None;
    if run.printed.is_empty() || run.status.is_some_and(|status| !status.success()) {
        // The last results may have been lost in a buffer.
        let again: Run = harness.run("locate", arguments().skip(done), SHORT_PATIENCE)?;
        agree(given, points, done, &again, bound)?;
        culprit = arguments().nth(done + again.results.len() / RESULT_BYTES);
    }
    let call: String = culprit.map_or("compute".to_owned(), |point| points.call(point));
    Err(Error { message: format!("{call} {mishap}"), quoted: run.first_lines() })
}

/// The run's results start after `skipped` points.
fn agree(
    given: &Builder,
    points: &Probes<'_>,
    skipped: usize,
    run: &Run,
    bound: f64,
) -> Result<(), String> {
    let results = run.results.chunks_exact(RESULT_BYTES);
    let results = results.map(|bytes| u64::from_ne_bytes(bytes.try_into().unwrap_or_default()));
    for ((point, place), bits) in points.to_check().skip(skipped).zip(results) {
        let field: &Column = &given.columns[0];
        let Some([found, wanted]) = difference(field, place, bits, bound) else { continue };
        let mut message = format!("{} is {found}, but the value is {wanted}", points.call(point));
        let label = wanted.parse().ok().and_then(|at: usize| given.labels.get(at));
        if let Some(label) = label.filter(|_| field.scalar == Some(Scalar::Label)) {
            message += &format!(", the number of the label `{label}`");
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

/// What was found and what was wanted, if they are too far apart.
fn difference(field: &Column, place: usize, bits: u64, bound: f64) -> Option<[String; 2]> {
    let floats = |wanted: f64| {
        let found = f64::from_bits(bits);
        let is_same: bool = found == wanted || (found.is_nan() && wanted.is_nan());
        (!is_same).then(|| [found, wanted].map(|float| format!("{float:?}")))
    };
    // An `int64_t` holds the upper half of a `uint64_t` as negative numbers.
    let found = |is_large: bool| if is_large { i128::from(bits) } else { i128::from(bits as i64) };
    match (&field.numbers, field.scalar) {
        (Numbers::Whole(all), Some(Scalar::Float(32))) => {
            floats(f32::from_bits(all[place] as u32).into())
        }
        (Numbers::Whole(all), Some(Scalar::Float(_))) => floats(f64::from_bits(all[place] as u64)),
        (Numbers::Whole(all), _) => {
            let (found, wanted) = (found(all[place] >= 1 << 62), all[place]);
            (found.abs_diff(wanted) > bound as u128).then(|| [found, wanted].map(|n| n.to_string()))
        }
        (Numbers::Real(all), _) => {
            let (found, wanted) = (found(all[place] >= (1_u64 << 62) as f64), all[place]);
            ((found as f64 - wanted).abs() > bound).then(|| [found.to_string(), wanted.to_string()])
        }
    }
}
