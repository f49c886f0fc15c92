//! A table that lists no values, but follows a function of one argument within an error.

use std::ops::RangeInclusive;
use std::rc::Rc;
use std::sync::Arc;

use super::field::{Allowed, Field, narrowest};
use super::{Axes, Demand, Table, Tolerance};
use crate::Error;
use crate::layout::Survey;
use crate::program::{Coding, Interval, Record, Scalar};
use crate::verify::real::Lines;
use crate::verify::{Course, RealFunction};

/// The most ranges and single arguments that one proof may look at.
const MOST_PROOF_STEPS: usize = 1 << 21;

/// Larger whole numbers would leave a proof in `f64` too few bits below them.
pub(super) const LARGEST_MODELLED: i128 = 1 << 40;

/// A share of the span is first taken from so many values, to survey the function by.
const SPAN_SAMPLES: i128 = 1 << 10;

/// A function, and the arguments at which it is wanted.
#[derive(Clone)]
pub struct Formula {
    /// It must have a finite value at each of them.
    pub function: Arc<dyn RealFunction>,
    /// Both ends are among them.
    pub arguments: Arguments,
}

/// The domain of a function.
#[derive(Clone, Debug)]
pub enum Arguments {
    /// At most 2^32 whole numbers.
    Whole(RangeInclusive<i128>),
    /// Every float between two finite ones.
    Floats(RangeInclusive<f32>),
}

pub(crate) struct Followed {
    pub course: Course,
    pub survey: Survey,
}

impl Table {
    /// Allows an error in a table of floats, whose results then are `f32`. [`Table::within`] would
    /// make them whole numbers.
    ///
    /// The lookup computes in integers, and gives the same bits on every chip.
    ///
    /// ```
    /// use dabiao_codegen::{Table, Tolerance};
    ///
    /// let gains = Table::from_fn("gain", -6000..=1200, |step: i32| 10_f64.powf(f64::from(step) / 2000.0))?;
    /// let lookup = gains.floats_within(Tolerance::relative(1e-4))?.pack()?;
    /// assert!(lookup.to_rust().contains("const fn gain_get(i: i32) -> gain_packed::Option<f32>"));
    /// # Ok::<(), dabiao_codegen::Error>(())
    /// ```
    ///
    /// # Errors
    /// Unless the table has one dimension, and one finite float for each index. Packing it fails if
    /// no lookup is found that is so precise.
    pub fn floats_within(self, tolerance: Tolerance) -> Result<Self, Error> {
        self.validate(Demand::FloatResults)?;
        self.following_its_values(Some(Scalar::Float(32)), tolerance)
    }

    /// Without a type, the results are the narrowest whole numbers.
    pub(super) fn following_its_values(
        self,
        scalar: Option<Scalar>,
        tolerance: Tolerance,
    ) -> Result<Self, Error> {
        self.validate(Demand::Function)?;
        let (listed, domain) = (&self.fields[0], self.axes.parameters[0].domain);
        let point = |(rank, &stored): (i128, &i64)| match listed.real(listed.result(stored)) {
            value if value.is_finite() => Ok([self.axes.takes.value_ranked(rank), value]),
            _ => Err(Error::Undefined { at: self.axes.takes.show(rank) }),
        };
        let points = (domain.least..).zip(&*listed.values).map(point).collect::<Result<_, _>>()?;
        // Whatever has been listed can also be run.
        let field = Field::following(
            Arc::new(Lines { points }),
            &self.axes,
            scalar,
            tolerance,
            usize::MAX,
        )?;
        let results: Coding = if field.is_float() { Coding::Float } else { Coding::Whole };
        let default = listed
            .default
            .map(|default| results.number_ranked(results.nearest_rank(listed.real(default))));
        let table = Self { fields: vec![field], ..self };
        default
            .into_iter()
            .try_fold(table, |table, default| table.with_default([default].into_iter()))
    }

    pub(super) fn following(
        name: &str,
        formula: &Formula,
        scalar: Option<Scalar>,
        tolerance: Tolerance,
    ) -> Result<Self, Error> {
        let axes: Axes = match &formula.arguments {
            Arguments::Whole(range) => Axes::wide(range)?,
            Arguments::Floats(range) => Axes::floats(range)?,
        };
        let field =
            Field::following(formula.function.clone(), &axes, scalar, tolerance, MOST_PROOF_STEPS)?;
        Ok(Self {
            name: name.parse()?,
            axes,
            fields: vec![field],
            record: Record::default(),
            extras: Vec::new(),
        })
    }

    /// Has the table take a float, if its indices are the ranks of these.
    pub(super) fn taking(self, floats: Option<RangeInclusive<f32>>) -> Result<Self, Error> {
        let Some(floats) = floats else { return Ok(self) };
        Ok(Self { axes: Axes::floats(&floats)?, ..self })
    }

    pub(crate) fn followed(&self) -> Option<&Followed> {
        if let Allowed::Following(followed) = &self.fields[0].allowed {
            Some(followed)
        } else {
            None
        }
    }
}

impl Field {
    /// Its values are just its least and its greatest result.
    fn following(
        function: Arc<dyn RealFunction>,
        axes: &Axes,
        scalar: Option<Scalar>,
        tolerance: Tolerance,
        most_work: usize,
    ) -> Result<Self, Error> {
        let results: Coding = match scalar {
            Some(Scalar::Float(32)) => Coding::Float,
            _ if scalar.is_none_or(Scalar::is_integer) => Coding::Whole,
            _ => {
                return Err(Error::Unsupported(
                    "within an error, a result is a whole number or an f32",
                ));
            }
        };
        let (arguments, domain) = (axes.takes, axes.parameters[0].domain);
        let sample: Vec<f64> = sampled_values(&*function, arguments, domain);
        let allowance = tolerance.allowance(span(&sample))?;
        let mut course = Course {
            function,
            arguments,
            domain,
            results,
            limits: Interval::ANY,
            allowance,
            most_work,
        };
        check_demands(&course, tolerance, tolerance.is_of_span())?;
        let survey = Survey::of(&course)?;
        let [least, most] = survey.extremes;
        course.allowance = tolerance.allowance(most - least)?;
        tolerance.check_against(course.allowance, sample.into_iter())?;
        check_demands(&course, tolerance, false)?;
        course.limits = limits(results, survey.extremes)?;
        let ends = [course.limits.least, course.limits.most]
            .map(|rank| results.number_ranked(rank) as i64);
        let field_scalar: Scalar = scalar.map_or_else(|| narrowest(course.limits), Ok)?;
        if results == Coding::Whole {
            Error::unless_holding(field_scalar.int_type().interval(), course.limits)?;
        }
        let allowed = Allowed::Following(Rc::new(Followed { course, survey }));
        Ok(Self {
            scalar: field_scalar,
            is_narrowest: scalar.is_none(),
            values: Rc::new(ends.to_vec()),
            allowed,
            default: None,
        })
    }
}

/// `may_grow` says that the error is a share of a span that is not yet known.
fn check_demands(course: &Course, tolerance: Tolerance, may_grow: bool) -> Result<(), Error> {
    let Course { results, allowance, .. } = course;
    let is_share: bool = allowance.share > 0.0 || may_grow;
    Err(Error::Unsupported(match results {
        _ if usize::BITS < u64::BITS => {
            "floats and wide domains need a generator that runs on 64 bits"
        }
        _ if tolerance.is_monotone => {
            "an order is only proved for whole arguments and results, at up to 2^24 points: do without it, or narrow the domain"
        }
        Coding::Whole if allowance.units <= 0.5 && !is_share => {
            "a proof over ranges needs an error above 0.5 for whole results, since rounding takes that much: allow more, or scale the values up"
        }
        Coding::Float if allowance.units == 0.0 && !is_share => {
            "a float that is computed needs an error above 0"
        }
        _ => return Ok(()),
    }))
}

/// The finite values at evenly spaced arguments.
fn sampled_values(function: &dyn RealFunction, arguments: Coding, domain: Interval) -> Vec<f64> {
    let rank = |step: i128| arguments.rank_along(domain, step as f64 / SPAN_SAMPLES as f64);
    let values = (0..=SPAN_SAMPLES).map(|step| function.at(arguments.value_ranked(rank(step))));
    values.filter(|value| value.is_finite()).collect()
}

fn span(values: &[f64]) -> f64 {
    let widen = |[low, high]: [f64; 2], &value: &f64| [low.min(value), high.max(value)];
    let [low, high] = values.iter().fold([f64::MAX, f64::MIN], widen);
    (high - low).max(0.0)
}

/// The results that are nearest to the least and the greatest value. A result beyond those could
/// overflow its type, or be a sine above 1.
fn limits(results: Coding, extremes: [f64; 2]) -> Result<Interval, Error> {
    let [least, most] = extremes.map(|value| results.nearest_rank(value));
    let (largest, reason): (i128, &str) = match results {
        Coding::Whole => (
            LARGEST_MODELLED,
            "a whole result that is proved over ranges must be within 2^40 of zero",
        ),
        Coding::Float => {
            (f32::MAX.to_bits().into(), "the function has values that are too large for an f32")
        }
    };
    let limits = Interval::new(least, most);
    Interval::new(-largest, largest)
        .covers(limits)
        .then_some(limits)
        .ok_or(Error::Unsupported(reason))
}
