//! Curves: the fields of a table whose results may differ from their values.
//!
//! This module turns what a user asks for into a precise specification. Whatever its source, each
//! such field becomes one [`Curve`], whose promise the approximate layouts aim for and the verifier
//! holds them to. For `255*sqrt(x/1000)` from 0 to 1000, within 1%, the promise says:
//!
//! ```text
//! error     2.55, which is 1% of the span of the values
//! limits    no result is below 0 or above 255
//! exact     0 gives 0, and 1000 gives 255
//! ```
//!
//! | file | job |
//! |---|---|
//! | this one | The public methods that allow an error, and the change that they make to a field. |
//! | [`tolerance`] | The error as the user states it. |
//! | [`formula`] | A table that has a function instead of a list of values. |
//! | [`surface`] | The same with two arguments, and maps. |
//! | [`parse`] | The text of a formula. |
//! | [`true_values`] | The true values of a field, as the verifier takes them. |
//! | [`promise`] | The error in units, the limits and the order. |
//! | [`exactness`] | The results that have to be exact. |

mod exactness;
pub(super) mod formula;
pub mod parse;
mod promise;
pub(super) mod surface;
mod tolerance;
mod true_values;

use std::sync::Arc;

pub use tolerance::Tolerance;
use true_values::fits_64_bits;

use super::builder::{Builder, Column, ColumnNumbers};
use super::field::{AllowedResults, Field, Mask, narrowest};
use super::{Axes, Demand, Table};
use crate::Error;
use crate::layout::approximate::{Curve, unfitted_error};
use crate::program::{Coding, Interval, Scalar};

/// What the user asks of a field's results.
#[derive(Clone)]
struct CurveRequest {
    pub tolerance: Tolerance,
    /// Whether the results are whole numbers or floats.
    pub results: Coding,
    /// Arguments that must be exact, besides those that are by default.
    pub exact_at: Vec<f64>,
}

/// What a field holds once it allows an error.
pub(crate) struct CurveField {
    pub curve: Curve,
    /// The request is kept so that [`Table::exact_at`] can work the curve out again.
    request: CurveRequest,
    /// Which entries matter, unless all do.
    pub(super) matters: Option<Mask>,
}

impl Table {
    /// Lets each result differ from its value, which takes far less flash for a smooth curve.
    ///
    /// The results are whole numbers, and lie between the least and the greatest value. Floats are
    /// not rounded before they are compared, and give the narrowest integer type that holds them.
    /// Each number of a tuple is a curve of its own. Truths, labels and characters stay exact, and
    /// so do [a few points](Table::exact_at) of each curve.
    ///
    /// ```
    /// use dabiao_codegen::{Table, Tolerance};
    ///
    /// let root = Table::from_fn("root", 0..65536, |x| 100.0 * f64::from(x).sqrt())?;
    /// let lookup = root.within(Tolerance::units(1.5).monotone())?.pack()?;
    /// assert!(lookup.accuracy().unwrap().largest <= 1.5);
    /// assert!(lookup.to_c().contains("typedef uint16_t root_value;"));
    /// # Ok::<(), dabiao_codegen::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the table is a map, the tolerance is negative, a value is not finite or has no whole
    /// number near enough, or the curve has to be monotone and cannot be.
    pub fn within(self, tolerance: Tolerance) -> Result<Self, Error> {
        let are_curves: Vec<bool> = self.fields.iter().map(Field::is_number).collect();
        self.with_curves(&are_curves, &CurveRequest::new(tolerance, Coding::Whole))
    }

    /// Allows an error in a table of floats, whose results then are `f32`. [`Table::within`] would
    /// make them whole numbers.
    ///
    /// The lookup computes in integers, and gives the same bits on every chip.
    ///
    /// ```
    /// use dabiao_codegen::{Table, Tolerance};
    ///
    /// let gain = |step: i32| 10_f64.powf(f64::from(step) / 2000.0);
    /// let gains = Table::from_fn("gain", -6000..=1200, gain)?;
    /// let lookup = gains.floats_within(Tolerance::relative(1e-4))?.pack()?;
    /// assert!(lookup.to_rust().contains("const fn gain_get(i: i32) -> gain_packed::Option<f32>"));
    /// # Ok::<(), dabiao_codegen::Error>(())
    /// ```
    ///
    /// # Errors
    /// Unless the table has one dimension, and one finite float for each index. Packing it fails if
    /// no lookup is found that is so precise.
    pub fn floats_within(self, tolerance: Tolerance) -> Result<Self, Error> {
        self.with_curves(&[true], &CurveRequest::new(tolerance, Coding::Float))
    }

    /// Has each curve give the result that is nearest to its value at these arguments.
    ///
    /// Some results are exact without this, unless the tolerance is [`Tolerance::inexact`]:
    /// - A value that is a whole number, at an end of the domain, at 0, and for a float at 1.
    /// - For a closure or a formula, each zero. No result then has the wrong sign.
    ///
    /// ```
    /// use dabiao_codegen::{Table, Tolerance};
    ///
    /// let root = Table::from_formula("root", "1000*sqrt(x)", 0..=1_000_000)?;
    /// let lookup = root.within(Tolerance::units(50.0))?.exact_at([4, 9])?.pack()?;
    /// assert_eq!((lookup.get(&[4]), lookup.get(&[9])), (Some(vec![2000]), Some(vec![3000])));
    /// # Ok::<(), dabiao_codegen::Error>(())
    /// ```
    ///
    /// # Errors
    /// Unless the table allows an error already, and has one dimension with these arguments in it.
    pub fn exact_at(
        mut self,
        arguments: impl IntoIterator<Item = impl Into<f64>>,
    ) -> Result<Self, Error> {
        self.validate(Demand::ExactPoints)?;
        let arguments: Vec<f64> = arguments.into_iter().map(Into::into).collect();
        for field in &mut self.fields {
            let AllowedResults::Within(earlier) = &field.allowed else { continue };
            let exact_at: Vec<f64> = [&earlier.request.exact_at[..], &arguments].concat();
            *field = field.within(CurveRequest { exact_at, ..earlier.request }, &self.axes)?;
        }
        Ok(self)
    }

    /// Rewords a failed proof of a function's layout. Such a layout may be fitted to samples, so
    /// its failure is no bug, but shows where the function is hard to follow. Any other error is
    /// returned as it is.
    pub(crate) fn explain_failed_proof(&self, fault: Error) -> Error {
        match (&fault, self.fields[0].curve()) {
            (Error::Mismatch { arguments } | Error::ProofFailed { arguments, .. }, Some(curve))
                if !arguments.is_empty() && curve.promise.function().is_some() =>
            {
                unfitted_error(curve, Some(self.axes.argument_coding.rank(arguments[0])))
            }
            (Error::Mismatch { arguments } | Error::ProofFailed { arguments, .. }, Some(curve)) => {
                match (curve.promise.surface(), &arguments[..]) {
                    (Some((_, plane)), &[x, y]) => unfitted_error(curve, Some(plane.place([x, y]))),
                    _ => fault,
                }
            }
            _ => fault,
        }
    }

    /// The table with each field that `are_curves` marks made a curve, if its other features allow
    /// that.
    fn with_curves(mut self, are_curves: &[bool], request: &CurveRequest) -> Result<Self, Error> {
        if request.results == Coding::Float {
            self.validate(Demand::FloatResults)?;
        }
        if self.fields.iter().filter_map(Field::curve).any(|one| one.promise.function().is_some()) {
            self.validate(Demand::Function)?;
        }
        let has_floats: bool =
            [request.results, self.axes.argument_coding].contains(&Coding::Float);
        self.validate(if has_floats { Demand::Function } else { Demand::Tolerance })?;
        for (field, _) in self.fields.iter_mut().zip(are_curves).filter(|&(_, &is_curve)| is_curve)
        {
            *field = field.within(request.clone(), &self.axes)?;
        }
        Ok(self)
    }
}

impl Builder {
    /// The table with the error that is asked for, if any is.
    pub(super) fn with_tolerance(&self, table: Table) -> Result<Table, Error> {
        let Some(tolerance) = self.tolerance else { return Ok(table) };
        let results: Coding = if self.has_float_curve { Coding::Float } else { Coding::Whole };
        let is_curve = |column: &Column| column.has_integers() || self.has_float_curve;
        let are_curves: Vec<bool> = self.columns.iter().map(is_curve).collect();
        table.validate(Demand::Curves(&are_curves))?;
        let request = CurveRequest { tolerance, results, exact_at: self.exact_at.clone() };
        let mut table: Table = table.with_curves(&are_curves, &request)?;
        // Fractions take their integer type only now that they are curves.
        let is_formula: bool = self.points.are_of_function();
        for (field, column) in table.fields.iter_mut().zip(&self.columns) {
            let has_fractions: bool =
                is_formula || matches!(column.numbers, ColumnNumbers::Real(_));
            if let Some(scalar) = column.scalar.filter(|own| has_fractions && own.is_integer()) {
                field.retype(scalar)?;
            }
        }
        Ok(table)
    }
}

impl CurveRequest {
    pub fn new(tolerance: Tolerance, results: Coding) -> Self {
        Self { tolerance, results, exact_at: Vec::new() }
    }
}

impl Field {
    /// The field's curve, if it allows an error.
    pub fn curve(&self) -> Option<&Curve> {
        if let AllowedResults::Within(own) = &self.allowed { Some(&own.curve) } else { None }
    }

    /// The field with its results free to differ from its values. A field of floats also takes the
    /// type of its results, and its default is rounded to that.
    fn within(&self, request: CurveRequest, axes: &Axes) -> Result<Self, Error> {
        let (results, matters) = (request.results, self.mask().cloned());
        let curve: Curve = promise::curve(self.true_values(results, axes)?, self, &request, axes)?;
        let ends = [curve.promise.limits.least, curve.promise.limits.most];
        // A curve that is not listed has only its two limits as values.
        let values = match &curve.listed_bounds {
            Some(listed) => listed.preferred.clone(),
            None => Arc::new(ends.map(|rank| results.number_ranked(rank) as i64).to_vec()),
        };
        let (limits, is_new) = (curve.promise.limits, self.curve().is_none());
        let allowed = AllowedResults::Within(Arc::new(CurveField { curve, request, matters }));
        let mut field = Self { values, allowed, ..*self };
        if self.is_float() && is_new {
            let default: Option<f64> = self.default.map(|bits| self.scalar.real(bits));
            if results == Coding::Whole && !default.is_none_or(fits_64_bits) {
                return Err(Error::NotFinite { arguments: Vec::new() });
            }
            field.default =
                default.map(|default| results.number_ranked(results.nearest_rank(default)));
            let all = field.default.map(Interval::only).into_iter().fold(limits, Interval::union);
            (field.scalar, field.is_type_inferred) = match results {
                Coding::Whole => (narrowest(all)?, true),
                Coding::Float => (Scalar::Float(32), false),
            };
        }
        Ok(field)
    }
}
