//! The grid of whole points that some variables span, and a formula's values on all of it.
//!
//! Values are computed in doubles, which skip whole numbers from 2^53 on. A value that large is
//! computed again in integers. If the formula does not allow that, and no error is allowed, it is
//! refused.
//!
//! A compiled function and a caller's own use the same grid for their domains.

use std::ops::RangeInclusive;

use dabiao_codegen::builder::{EXACT_UP_TO, Expression, Points, length};
use dabiao_codegen::{MAX_ENTRIES, interrupt};

use super::DomainVariable;
use crate::options::{Message, message};
use crate::sources::entries::FieldReaders;
use crate::sources::{Error, Loaded, Source, Spec, bail};

const MAX_AXES: usize = 4;

/// Up to four variables with whole ends, whose points are few enough to list.
pub(crate) struct DomainGrid<'a> {
    axes: &'a [DomainVariable],
    ranges: Vec<RangeInclusive<i128>>,
    /// The number of points.
    points: usize,
}

impl<'a> DomainGrid<'a> {
    /// Checks that the variables make such a grid.
    pub fn new(axes: &'a [DomainVariable]) -> Result<Self, Error> {
        if axes.len() > MAX_AXES {
            return Err(Error::usage(message!(
                "a table has at most {MAX_AXES} dimensions, one for each {}",
                Spec::DOMAIN
            )));
        }
        for (at, DomainVariable { name, .. }) in axes.iter().enumerate() {
            if axes[..at].iter().any(|earlier| earlier.name == *name) {
                return Err(Error::usage(message!("`{name}` has more than one {}", Spec::DOMAIN)));
            }
        }
        let ranges: Vec<RangeInclusive<i128>> =
            axes.iter().map(DomainVariable::wholes).collect::<Result<_, _>>()?;
        let points: u128 = ranges.iter().map(length).fold(1, u128::saturating_mul);
        if points > MAX_ENTRIES as u128 {
            return Err(Error::usage(message!(
                "the domain has more points than the limit of {MAX_ENTRIES} (2^24), with both \
                 ends counted; with {} and no {}, a formula may have 2^32 in one variable, or 2^16 in each of two",
                Spec::MAX_ERROR,
                Spec::DONT_CARE
            )));
        }
        Ok(Self { axes, ranges, points: points as usize })
    }

    pub fn ranges(&self) -> Vec<RangeInclusive<i128>> {
        self.ranges.clone()
    }

    /// The number that an index of an axis stands for, which is another only if the axis has a step.
    pub fn argument(&self, axis: usize, index: i128) -> i128 {
        self.axes[axis].argument(index)
    }

    /// Evaluates the formula at every point, in row-major order. The error names the first point
    /// that has no usable value.
    pub fn tabulate(&self, formula: &Expression, spec: &Spec) -> Result<Loaded, Error> {
        let ends = |range: &RangeInclusive<i128>| (*range.start() as f64, *range.end() as f64);
        let ends: Vec<(f64, f64)> = self.ranges.iter().map(ends).collect();
        let mut point: Vec<f64> = ends.iter().map(|&(first, _)| first).collect();
        let mut fields: FieldReaders<'_> = FieldReaders::new(spec, &[None])?;
        // `--dont-care nan` stands for the points at which the formula is undefined.
        let (reader, dont_care) = (&mut fields.readers[0], fields.rules.dont_care_float);
        if spec.dont_care.is_some() && dont_care.is_none() {
            bail!("with a formula, {} takes a number, inf or nan", Spec::DONT_CARE);
        }
        let has_floats: bool = reader.values.has_floats();
        for _ in 0..self.points {
            interrupt::checkpoint();
            let here =
                |what: Message| Error::new(message!("at {}, {}", self.describe(&point), what));
            match formula.at(&point) {
                Err(_) if dont_care.is_some_and(f64::is_nan) => {
                    reader.values.column.push_dont_care()
                }
                Err(why) => return Err(here(message!("{why}; {AVOID}"))),
                Ok(value) if dont_care == Some(value) => reader.values.column.push_dont_care(),
                Ok(value) if value.is_infinite() && !has_floats => {
                    return Err(here(message!("the formula is infinite; {AVOID}")));
                }
                Ok(value) => {
                    let overflow =
                        |error| here(message!("the formula overflows: it is {value:?}, {}", error));
                    let is_large: bool = !has_floats && value.abs() >= EXACT_UP_TO;
                    let exact: Option<i128> =
                        is_large.then(|| formula.exactly_at(&point)).flatten();
                    let pushed = match exact {
                        Some(whole) => reader.push_whole(whole),
                        None => reader.push_float(value),
                    };
                    pushed.map_err(overflow)?;
                    let is_stored_large =
                        || reader.values.column.last_rounded().abs() >= EXACT_UP_TO as i128;
                    if exact.is_none()
                        && !has_floats
                        && !spec.keeps_fractions()
                        && is_stored_large()
                    {
                        return Err(here(loses_digits()));
                    }
                }
            }
            advance(&mut point, &ends);
        }
        fields.finish(Points::Grid(self.ranges()))
    }

    /// A point as a message names it: `x = 1, y = 2`.
    fn describe(&self, point: &[f64]) -> String {
        let equation = |(axis, index): (&DomainVariable, &f64)| format!("{} = {index}", axis.name);
        self.axes.iter().zip(point).map(equation).collect::<Vec<String>>().join(", ")
    }
}

fn loses_digits() -> Message {
    message!(
        "the formula passes 2^53, where doubles lose the last digits; compute it in integers with {}, or allow a {}",
        Source::FUNCTION,
        Spec::RELATIVE_ERROR
    )
}

/// The advice for a point at which a formula has no value.
pub(in crate::sources) const AVOID: &str =
    "narrow the domain, or give that point a value with `condition ? a : b`";

/// Moves to the next point in row-major order.
fn advance(point: &mut [f64], ends: &[(f64, f64)]) {
    for (index, &(first, last)) in point.iter_mut().zip(ends).rev() {
        if *index < last {
            return *index += 1.0;
        }
        *index = first;
    }
}
