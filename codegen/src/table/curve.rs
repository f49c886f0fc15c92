//! A table whose results may differ from its values: what that allows, and the check that it holds.

use std::rc::Rc;

use super::field::{Allowed, Field, Mask, narrowest};
use super::{Axes, Tolerance};
use crate::layout::{Corridor, Trend, Values};
use crate::program::{Interval, Scalar, real};
use crate::verify::Allowance;
use crate::{Accuracy, Error};

/// Each value is `origin` + a whole number + a fraction, so that neither a float nor a 64-bit
/// integer is rounded.
#[derive(Clone)]
struct Given {
    /// The origin is zero, unless another brings the whole numbers within an `i64`.
    origin: i128,
    wholes: Values,
    /// Each fraction is from −½ to ½. There are none if all are zero.
    fractions: Rc<Vec<f64>>,
}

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
            None => Given::new(&self.values, self.scalar, axes)?,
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

impl Given {
    /// Takes a field's stored values apart. Also gives the type of the results.
    fn new(stored: &[i64], scalar: Scalar, axes: &Axes) -> Result<(Self, Scalar), Error> {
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
        let given = Self {
            origin,
            wholes: Rc::new(wholes.map(|whole| (whole - origin) as i64).collect()),
            fractions: Rc::new(
                floats.iter().map(|float| float - float.round_ties_even()).collect(),
            ),
        };
        Ok((given, if floats.is_empty() { scalar } else { narrowest }))
    }

    fn fraction(&self, at: usize) -> f64 {
        self.fractions.get(at).copied().unwrap_or(0.0)
    }

    /// The value as near as a float has it.
    fn rough(&self, at: usize) -> f64 {
        real(self.origin + i128::from(self.wholes[at])) + self.fraction(at)
    }

    /// Whether a result lies within `bound` of a value, given how far it is above the whole part.
    fn is_near(&self, at: usize, above: i128, bound: f64) -> bool {
        // A float holds a large distance only roughly, so whole parts are compared apart.
        let spare = real(bound as i128 - above.abs()) + bound.fract();
        let outwards = if above == 0 { -self.fraction(at).abs() } else { self.fraction(at) };
        spare + if above < 0 { -outwards } else { outwards } >= 0.0
    }

    fn width(&self) -> f64 {
        let value = |at: usize| (self.wholes[at], self.fraction(at));
        let (mut least, mut most) = (value(0), value(0));
        for next in (1..self.wholes.len()).map(value) {
            least = if next < least { next } else { least };
            most = if next > most { next } else { most };
        }
        most.0.abs_diff(least.0) as f64 + (most.1 - least.1)
    }
}

fn fits_64_bits(float: f64) -> bool {
    (i64::MIN as f64..u64::MAX as f64).contains(&float)
}

impl Curve {
    /// What the lookup adds to each stored number.
    pub(super) fn origin(&self) -> i128 {
        self.given.origin
    }

    fn new(
        given: Given,
        tolerance: Tolerance,
        axes: &Axes,
        matters: Option<Mask>,
    ) -> Result<Self, Error> {
        let allowance: Allowance = tolerance.allowance(given.width())?;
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

/// Holds a lookup's results, in order, against the given values rather than the corridor.
pub(crate) struct Audit<'a> {
    curve: &'a Curve,
    previous: Option<i128>,
    largest: f64,
    largest_use: f64,
    squares: f64,
    count: f64,
}

impl<'a> Audit<'a> {
    pub fn new(curve: &'a Curve) -> Self {
        Self { curve, previous: None, largest: 0.0, largest_use: 0.0, squares: 0.0, count: 0.0 }
    }

    pub fn accepts(&mut self, at: usize, result: i128, matters: bool) -> bool {
        let Curve { given, allowance, corridor, .. } = self.curve;
        let bound: f64 = allowance.at(given.rough(at));
        let above = result - given.origin - i128::from(given.wholes[at]);
        let error = (real(above) - given.fraction(at)).abs();
        if matters {
            self.largest = self.largest.max(error.min(bound));
            self.largest_use = self.largest_use.max(error / bound);
            (self.squares, self.count) = (self.squares + error * error, self.count + 1.0);
        }
        let step = result - self.previous.replace(result).unwrap_or(result);
        (given.is_near(at, above, bound) || !matters)
            && corridor.trend.is_none_or(|trend| trend.allows(step))
    }

    pub fn accuracy(self) -> Accuracy {
        let Curve { allowance, corridor, .. } = self.curve;
        Accuracy {
            bound: allowance.units,
            relative_bound: allowance.share,
            largest: self.largest,
            largest_use: self.largest_use.min(1.0),
            is_enumerated: true,
            rms: (self.squares / self.count.max(1.0)).sqrt(),
            is_monotone: corridor.trend.is_some(),
        }
    }
}
