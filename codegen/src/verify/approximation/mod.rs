//! What an approximate lookup promises, and the two ways in which that is proved.
//!
//! An [`Approximation`] has the true values, as a [list](listed) or as a [real function](mod@real), and
//! makes three promises about the results:
//!
//! 1. Each is within the allowed error of its value, and within the limits of all results.
//! 2. Some are exact: those at a few listed arguments, and perhaps the zeros and the signs.
//! 3. They may have to keep an order, and so never fall or never rise.
//!
//! With an error of 1.5, the value 0.9 allows the whole results 0, 1 and 2. The value 0.2 allows 0
//! and 1, and also -1 unless signs must be kept.
//!
//! If the values are listed, or the arguments are few, the lookup is run on every argument under an
//! [audit]. Otherwise the first two promises are proved over [ranges] of arguments, and the [order]
//! by a pass of its own. A function of two arguments has them on a [plane], whose ranges are boxes.
//!
//! Arguments and results may be whole numbers or floats. Both are mostly handled by *rank*, which
//! is their position in the order of their values, as `program::coding` explains. The layouts use
//! this module too, to learn which results they may give.

mod audit;
mod listed;
mod order;
mod plane;
pub(super) mod ranges;
pub(crate) mod real;

use std::sync::Arc;

pub(crate) use listed::ListedValues;
pub(crate) use order::Trend;
pub(crate) use plane::Plane;
pub(crate) use ranges::{PlanePart, Subdomain};
use real::{RealFunction, RealSurface};

use crate::program::{Coding, Interval, real, truncated};

/// A function of up to this many whole arguments is run on each. That takes a fraction of a second,
/// and finds the largest error itself, where a proof over ranges only bounds it.
const MAX_ENUMERATED: u128 = 1 << 20;

/// The same for a function of two arguments, which takes a few seconds.
const MAX_ENUMERATED_PAIRS: u128 = 1 << 24;

/// How far a result may be from its value. The larger of the two errors is allowed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Allowance {
    /// The absolute error, in the units of the results.
    pub units: f64,
    /// The relative error, as a share of the value.
    pub share: f64,
}

/// The true values that the results are measured against.
#[derive(Clone)]
pub(crate) enum Reference {
    /// A value for each rank of the domain. The results are then whole numbers.
    Listed(ListedValues),
    /// A function of the argument's value.
    Function(Arc<dyn RealFunction>),
    /// A function of two whole arguments, with whole results.
    Surface(Arc<dyn RealSurface>),
}

/// The specification of one approximate column: its true values, and what is promised of its
/// results.
#[derive(Clone)]
pub(crate) struct Approximation {
    pub reference: Reference,
    /// Whether the arguments are whole numbers or floats.
    pub arguments: Coding,
    /// The ranks of the arguments. With several dimensions, they are places in row-major order.
    pub domain: Interval,
    /// The two axes, if there are just two.
    pub plane: Option<Plane>,
    /// Whether the results are whole numbers or floats.
    pub results: Coding,
    /// The ranks that a result must stay within.
    pub limits: Interval,
    pub allowance: Allowance,
    /// The arguments that must give the result nearest to their value, by rising rank.
    pub exact_at: Vec<i128>,
    /// If set, a value of up to this magnitude must give zero, and no result may have the wrong
    /// sign.
    pub zero_threshold: Option<f64>,
    /// The order that the results must keep, if any.
    pub trend: Option<Trend>,
    /// The period that the function seems to have. It is not trusted, and only speeds up the proof.
    pub period: Option<f64>,
}

impl Allowance {
    /// The error that is allowed at this value.
    pub fn at(self, value: f64) -> f64 {
        self.units.max(self.share * value.abs())
    }
}

impl Approximation {
    pub fn function(&self) -> Option<&dyn RealFunction> {
        if let Reference::Function(function) = &self.reference { Some(&**function) } else { None }
    }

    pub fn surface(&self) -> Option<(&dyn RealSurface, &Plane)> {
        let Reference::Surface(surface) = &self.reference else { return None };
        Some((&**surface, self.plane.as_ref()?))
    }

    /// The argument of this rank, as a message names it.
    pub fn show(&self, rank: i128) -> String {
        self.plane.as_ref().map_or_else(|| self.arguments.show(rank), |plane| plane.show(rank))
    }

    /// What is subtracted from each result to bring it within an `i64`.
    pub fn origin(&self) -> i128 {
        if let Reference::Listed(listed) = &self.reference { listed.origin } else { 0 }
    }

    /// Whether the values are a list of whole numbers, each of which may be half a unit off some
    /// smooth curve.
    pub fn is_rounded(&self) -> bool {
        matches!(&self.reference, Reference::Listed(listed) if listed.fractions.is_empty())
    }

    /// Whether both the arguments and the results are whole numbers.
    pub fn is_whole(&self) -> bool {
        [self.arguments, self.results] == [Coding::Whole; 2]
    }

    /// Whether the proof runs every argument, and not ranges of them.
    pub fn is_enumerated(&self) -> bool {
        match self.reference {
            Reference::Surface(_) => self.domain.count() <= MAX_ENUMERATED_PAIRS,
            _ => self.is_few(),
        }
    }

    /// Whether the values are a list, or so few that they are quickly listed.
    pub fn is_few(&self) -> bool {
        let is_few: bool = self.arguments == Coding::Whole && self.domain.count() <= MAX_ENUMERATED;
        is_few || matches!(self.reference, Reference::Listed(_))
    }

    /// The value at any real argument. A list has straight lines between its entries.
    pub fn value(&self, argument: f64) -> f64 {
        match &self.reference {
            Reference::Listed(listed) => listed.between(argument - self.domain.least as f64),
            // A domain from 0 up has the pattern of -0 too, which it means as 0. Adding zero drops
            // that sign.
            Reference::Function(function) if self.domain.least == 0 => function.at(argument + 0.0),
            Reference::Function(function) => function.at(argument),
            Reference::Surface(_) => self.value_at(truncated(argument)),
        }
    }

    /// The value for an argument as the lookup takes it, which for a float is its bit pattern.
    pub fn value_at(&self, argument: i128) -> f64 {
        match &self.reference {
            Reference::Listed(listed) => listed.as_f64(self.place(argument)),
            Reference::Function(_) => self.value(self.arguments.value(argument)),
            Reference::Surface(_) => (self.surface())
                .map_or(f64::NAN, |(surface, plane)| surface.at(plane.pair(argument).map(real))),
        }
    }

    /// A function's value as an exact integer, for where a double has lost digits.
    pub fn exactly_at(&self, argument: i128) -> Option<i128> {
        match self.surface() {
            Some((surface, plane)) => surface.exactly_at(plane.pair(argument).map(real)),
            None => self.function()?.exactly_at(real(argument)),
        }
    }

    /// The value for the argument of this rank.
    pub fn value_ranked(&self, rank: i128) -> f64 {
        self.value_at(self.arguments.number_ranked(rank))
    }

    /// The index of an argument's value in a list.
    fn place(&self, argument: i128) -> usize {
        (argument - self.domain.least) as usize
    }

    /// The rank of the result that is nearest to an argument's value.
    pub fn nearest(&self, argument: i128) -> i128 {
        match &self.reference {
            Reference::Listed(listed) => listed.whole(self.place(argument)),
            _ => self.results.nearest_rank(self.value_at(argument)),
        }
    }

    /// The ranks that a result must stay within, given the sign of its value.
    pub fn limits_for(&self, value: f64) -> Interval {
        let (Interval { least, most }, Some(zero)) = (self.limits, self.zero_threshold) else {
            return self.limits;
        };
        let least: i128 = if value >= -zero { least.max(0) } else { least };
        Interval::new(least, if value <= zero { most.min(0) } else { most })
    }

    /// The ranks that the result must stay within, at an argument with this value. That is a single
    /// rank where the result has to be exact.
    pub fn limits_at(&self, argument: i128, value: f64) -> Interval {
        match self.exact_at.binary_search(&self.arguments.rank(argument)) {
            Ok(_) => Interval::only(self.nearest(argument)),
            Err(_) => self.limits_for(value),
        }
    }

    /// Whether the result of this rank is allowed for an argument with this value.
    fn allows(&self, argument: i128, value: f64, result: i128) -> bool {
        self.is_near(argument, value, result) && self.limits_at(argument, value).has(result)
    }

    /// Whether the result of this rank is within the allowed error of the argument's value.
    fn is_near(&self, argument: i128, value: f64, result: i128) -> bool {
        let bound: f64 = self.allowance.at(value);
        match &self.reference {
            Reference::Listed(listed) => listed.is_near(self.place(argument), result, bound),
            _ => value.is_finite() && (self.results.value_ranked(result) - value).abs() <= bound,
        }
    }

    /// The ranks of all the results that an argument allows, apart from their order. `None` if no
    /// result is near enough.
    pub fn allowed(&self, argument: i128) -> Option<Interval> {
        let value: f64 = self.value_at(argument);
        let (bound, limits) = (self.allowance.at(value), self.limits_at(argument, value));
        // The guess may be off by a rounding, so each rank near it is tested, from the outside in.
        let outermost = |sign: i128| {
            let guess: i128 = match &self.reference {
                Reference::Listed(_) => self.nearest(argument) + sign * truncated(bound.min(1e20)),
                _ => self.results.nearest_rank(value + sign as f64 * bound),
            };
            let inwards = (-1..=2).map(|steps| guess - sign * steps);
            let mut within = inwards.map(|result| result.max(limits.least).min(limits.most));
            within.find(|&result| self.is_near(argument, value, result))
        };
        Some(Interval::new(outermost(-1)?, outermost(1)?))
    }
}
