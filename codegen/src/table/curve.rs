//! A table whose results may differ from its values: the results that each entry allows.

use std::rc::Rc;

use super::field::{Allowed, Field, Mask, narrowest};
use super::{Axes, Tolerance};
use crate::Error;
use crate::layout::{Corridor, Values};
use crate::program::{Interval, Scalar};
use crate::verify::{Allowance, Bound, Given, Trend};

pub(crate) struct Curve {
    given: Given,
    allowance: Allowance,
    /// Which entries matter, unless all do.
    pub(super) matters: Option<Mask>,
    /// The results that each entry allows, with the origin taken off.
    pub corridor: Corridor,
}

impl Field {
    /// The field with its results free to differ from its values.
    pub(super) fn within(&self, tolerance: Tolerance, axes: &Axes) -> Result<Self, Error> {
        let (given, scalar) = match self.curve() {
            Some(curve) => (curve.given.clone(), self.scalar),
            None => given(&self.values, self.scalar, axes)?,
        };
        let curve = Curve::new(given, tolerance, axes, self.mask().cloned())?;
        let values: Values = curve.corridor.best.clone();
        let mut field = Self { scalar, values, allowed: Allowed::Within(Rc::new(curve)), ..*self };
        if self.is_float() {
            let default: Option<f64> = self.default.map(|bits| float(bits as i64, self.scalar));
            if !default.is_none_or(fits_64_bits) {
                return Err(Error::NotFinite { arguments: Vec::new() });
            }
            field.default = default.map(|default| default.round_ties_even() as i128);
            (field.scalar, field.is_narrowest) = (narrowest(field.interval())?, true);
        }
        Ok(field)
    }
}

pub(super) fn float(bits: i64, scalar: Scalar) -> f64 {
    match scalar {
        Scalar::Float(32) => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits as u64),
    }
}

/// The values as the verifier takes them, and the type of the results.
fn given(stored: &[i64], scalar: Scalar, axes: &Axes) -> Result<(Given, Scalar), Error> {
    let floats: Vec<f64> = match scalar {
        Scalar::Float(_) => stored.iter().map(|&bits| float(bits, scalar)).collect(),
        _ => Vec::new(),
    };
    if let Some(at) = floats.iter().position(|float| !fits_64_bits(*float)) {
        return Err(Error::NotFinite { arguments: axes.arguments(at) });
    }
    let whole = |at: usize| match floats.get(at) {
        Some(float) => float.round_ties_even() as i128,
        None => scalar.int_type().wrap(stored[at].into()),
    };
    let wholes = (0..stored.len()).map(whole);
    let interval = wholes.clone().map(Interval::only).fold(Interval::NONE, Interval::union);
    let narrowest = narrowest(interval)?;
    let origin: i128 = if interval.most > i64::MAX.into() { 1 << 63 } else { 0 };
    let given = Given {
        origin,
        wholes: Rc::new(wholes.map(|whole| (whole - origin) as i64).collect()),
        fractions: Rc::new(floats.iter().map(|float| float - float.round_ties_even()).collect()),
    };
    Ok((given, if floats.is_empty() { scalar } else { narrowest }))
}

fn fits_64_bits(float: f64) -> bool {
    (i64::MIN as f64..u64::MAX as f64).contains(&float)
}

impl Curve {
    /// What the lookup adds to each stored number.
    pub(super) fn origin(&self) -> i128 {
        self.given.origin
    }

    /// What the verifier holds the results to. That is the given values, and not the corridor.
    pub(super) fn bound(&self) -> Bound<'_> {
        Bound { given: &self.given, allowance: self.allowance, trend: self.corridor.trend }
    }

    fn new(
        given: Given,
        tolerance: Tolerance,
        axes: &Axes,
        matters: Option<Mask>,
    ) -> Result<Self, Error> {
        let allowance: Allowance = tolerance.allowance(given.span())?;
        let mattering =
            (0..given.wholes.len()).filter(|&at| matters.as_ref().is_none_or(|all| all[at]));
        tolerance.check_against(allowance, mattering.map(|at| given.rough(at)))?;
        // A result beyond the values could overflow the type, or the user's 12-bit register.
        let limits = Interval::of(&given.wholes);
        let (mut lows, mut highs) = (Vec::<i64>::new(), Vec::<i64>::new());
        for (at, &whole) in given.wholes.iter().enumerate() {
            let bound: f64 = allowance.at(given.rough(at));
            let reach = (bound as i128).min(u64::MAX.into()) + 1;
            let farthest = |sign: i128| {
                if matters.as_ref().is_some_and(|matters| !matters[at]) {
                    return Some(if sign < 0 { limits.least } else { limits.most } as i64);
                }
                let mut distances = (0..=reach).rev().map(|distance| sign * distance);
                let above = distances.find(|&above| given.is_near(at, above, bound))?;
                Some((i128::from(whole) + above).clamp(limits.least, limits.most) as i64)
            };
            let too_precise = || Error::TooPrecise { arguments: axes.arguments(at) };
            lows.push(farthest(-1).ok_or_else(too_precise)?);
            highs.push(farthest(1).ok_or_else(too_precise)?);
        }
        let mut corridor = Corridor::new(lows, highs, given.wholes.clone());
        if tolerance.is_monotone {
            corridor = monotone(&corridor, axes)?;
        }
        Ok(Self { given, allowance, matters, corridor })
    }
}

fn monotone(corridor: &Corridor, axes: &Axes) -> Result<Corridor, Error> {
    let dimensions = axes.parameters.len() as u128;
    Error::unless_within("the number of dimensions of a monotone curve", dimensions, 1, 1)?;
    let indices = |places: [usize; 2]| places.map(|at| axes.arguments(at)[0]);
    let ends_lower = corridor.best.last() < corridor.best.first();
    match (corridor.with_trend(Trend::Rising), corridor.with_trend(Trend::Falling)) {
        (Ok(_), Ok(falling)) if ends_lower => Ok(falling),
        (Ok(either), _) | (_, Ok(either)) => Ok(either),
        (Err(fall), Err(rise)) => {
            Err(Error::NotMonotone { rise: indices(rise), fall: indices(fall) })
        }
    }
}
