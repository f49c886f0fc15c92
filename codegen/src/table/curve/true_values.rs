//! The true values of a curve, in the form that the verifier measures errors from.
//!
//! A [`Reference`] is a function or a list. A list keeps each value as a whole number and a
//! fraction, so that neither a double nor a 64-bit integer is rounded: 7.75 is 8 and −0.25.

use std::sync::Arc;

use crate::Error;
use crate::program::{Coding, Interval, truncated};
use crate::table::Axes;
use crate::table::field::{AllowedResults, Field, narrowest};
use crate::verify::approximation::real::{EXACT_UP_TO, PiecewiseLinear};
use crate::verify::{Approximation, ListedValues, Reference};

impl Field {
    /// The field's true values. If its arguments or results are floats, a list stands for the
    /// straight lines through it.
    pub(super) fn true_values(&self, results: Coding, axes: &Axes) -> Result<Reference, Error> {
        let value = |&stored: &i64| self.scalar.real(self.result(stored));
        match &self.allowed {
            AllowedResults::Within(own) => Ok(own.curve.promise.reference.clone()),
            AllowedResults::Formula(function) => Ok(function.clone()),
            _ if [results, axes.argument_coding].contains(&Coding::Float) => {
                let point = |(rank, value): (i128, f64)| match value.is_finite() {
                    true => Ok([axes.argument_coding.value_ranked(rank), value]),
                    false => {
                        Err(Error::Undefined { at: axes.argument_coding.show(rank), fault: None })
                    }
                };
                let points = (axes.parameters[0].domain.least..).zip(self.values.iter().map(value));
                Ok(Reference::Function(Arc::new(PiecewiseLinear {
                    points: points.map(point).collect::<Result<_, _>>()?,
                })))
            }
            _ if self.is_float() => {
                list_of_floats(self.values.iter().map(value).collect(), |_| None, axes)
            }
            _ => list_of_wholes(self.values.iter().map(|&stored| self.result(stored)), Vec::new()),
        }
    }
}

/// Lists a function's value at every argument, for one that cannot be proved over ranges.
pub(super) fn tabulated(promise: &Approximation, axes: &Axes) -> Result<Reference, Error> {
    let Interval { least, most } = promise.domain;
    let value = |argument: i128| {
        Some(promise.value_at(argument))
            .filter(|value| value.is_finite())
            .ok_or_else(|| promise.undefined_at(argument))
    };
    let exactly_at = |place: usize| promise.exactly_at(least + place as i128);
    list_of_floats((least..=most).map(value).collect::<Result<_, _>>()?, exactly_at, axes)
}

/// Splits each float into a whole number and a fraction. `exactly_at` may have all the digits of
/// the value at an index, where a double has lost some.
fn list_of_floats(
    floats: Vec<f64>,
    exactly_at: impl Fn(usize) -> Option<i128>,
    axes: &Axes,
) -> Result<Reference, Error> {
    let whole = |(at, &float): (usize, &f64)| {
        let exact: Option<i128> = (float.abs() >= EXACT_UP_TO).then(|| exactly_at(at)).flatten();
        let rounded = || fits_64_bits(float).then(|| truncated(float.round_ties_even()));
        exact.or_else(rounded).ok_or_else(|| Error::NotFinite { arguments: axes.arguments(at) })
    };
    let wholes: Vec<i128> = floats.iter().enumerate().map(whole).collect::<Result<_, _>>()?;
    let fractions: Vec<f64> = floats.iter().map(|float| float - float.round_ties_even()).collect();
    let has_fractions: bool = fractions.iter().any(|&fraction| fraction != 0.0);
    list_of_wholes(wholes.iter().copied(), if has_fractions { fractions } else { Vec::new() })
}

/// The list of these whole numbers and fractions. Fails unless one integer type holds them all.
fn list_of_wholes(
    wholes: impl Iterator<Item = i128> + Clone,
    fractions: Vec<f64>,
) -> Result<Reference, Error> {
    let interval = wholes.clone().map(Interval::only).fold(Interval::NONE, Interval::union);
    narrowest(interval)?;
    let origin: i128 = if interval.most > i64::MAX.into() { 1 << 63 } else { 0 };
    let wholes = Arc::new(wholes.map(|whole| (whole - origin) as i64).collect());
    Ok(Reference::Listed(ListedValues { origin, wholes, fractions: Arc::new(fractions) }))
}

/// Whether a float is within the range of an `i64` or a `u64`. A NaN is not.
pub(super) fn fits_64_bits(float: f64) -> bool {
    (i64::MIN as f64..u64::MAX as f64).contains(&float)
}
