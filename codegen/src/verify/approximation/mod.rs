//! What an approximate lookup promises, and the two ways in which that is proved.
//!
//! An [`Approximation`] has the true values, and three promises about the results:
//!
//! 1. Each is within the allowed error of its value, and within the limits of all the values.
//! 2. Some are exact: those at a few listed arguments, and perhaps the zeros and the signs.
//! 3. They may have to keep an order.
//!
//! With an error of 1.5, the value 0.9 allows the results 0, 1 and 2, and so does the value 0.6. The
//! value 0.2 would allow -1 too, but for its sign.
//!
//! A lookup is run on every argument, under an [audit], if the values are listed or the arguments are
//! few. Otherwise it is proved over [ranges], and its [order] by a walk of its own.

mod audit;
mod listed;
mod order;
pub(super) mod ranges;
pub(crate) mod real;

use std::sync::Arc;

pub(crate) use listed::Given;
pub(crate) use order::Trend;
pub(crate) use ranges::Part;
use real::RealFunction;

use crate::program::{Coding, Interval, truncated};

/// A function of up to so many whole arguments is run on each. That takes a fraction of a second, and
/// finds the largest error itself, where a proof over ranges only bounds it.
const MOST_ENUMERATED: u128 = 1 << 20;

/// How far a result may be from its value. The larger of the two errors is allowed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Allowance {
    /// In the units of the results.
    pub units: f64,
    /// As a share of the value.
    pub share: f64,
}

#[derive(Clone)]
pub(crate) enum Truth {
    /// One for each rank of the domain. The results are then whole numbers.
    Listed(Given),
    Function(Arc<dyn RealFunction>),
}

#[derive(Clone)]
pub(crate) struct Approximation {
    pub truth: Truth,
    pub arguments: Coding,
    /// The ranks of the arguments. With several dimensions, they are places in row-major order.
    pub domain: Interval,
    pub results: Coding,
    /// The ranks that a result must stay within.
    pub limits: Interval,
    pub allowance: Allowance,
    /// The arguments that must give the result nearest to their value, by rising rank.
    pub exact_at: Vec<i128>,
    /// If there is one, a value of up to this size must give zero, and no result may have the wrong sign.
    pub zero: Option<f64>,
    pub trend: Option<Trend>,
    /// How long the function seems to take to repeat. It is not trusted, and only speeds up the proof.
    pub period: Option<f64>,
}

impl Allowance {
    pub fn at(self, value: f64) -> f64 {
        self.units.max(self.share * value.abs())
    }
}

impl Approximation {
    pub fn function(&self) -> Option<&dyn RealFunction> {
        if let Truth::Function(function) = &self.truth { Some(&**function) } else { None }
    }

    /// What is taken from each result to bring it within an `i64`.
    pub fn origin(&self) -> i128 {
        if let Truth::Listed(listed) = &self.truth { listed.origin } else { 0 }
    }

    /// Whether it is a list of whole numbers, each of which may be half a unit off some smooth curve.
    pub fn is_rounded(&self) -> bool {
        matches!(&self.truth, Truth::Listed(listed) if listed.fractions.is_empty())
    }

    /// Whether both the arguments and the results are whole numbers.
    pub fn is_whole(&self) -> bool {
        [self.arguments, self.results] == [Coding::Whole; 2]
    }

    pub fn is_enumerated(&self) -> bool {
        let is_few: bool =
            self.arguments == Coding::Whole && self.domain.count() <= MOST_ENUMERATED;
        is_few || self.function().is_none()
    }

    /// The value at any real argument. A list has straight lines between its entries.
    pub fn value(&self, argument: f64) -> f64 {
        match &self.truth {
            Truth::Listed(listed) => listed.between(argument - self.domain.least as f64),
            // Adding zero turns -0 into 0, which is all that a domain from 0 up means by it.
            Truth::Function(function) if self.domain.least == 0 => function.at(argument + 0.0),
            Truth::Function(function) => function.at(argument),
        }
    }

    /// The value for an argument as the lookup takes it.
    pub fn value_at(&self, argument: i128) -> f64 {
        match &self.truth {
            Truth::Listed(listed) => listed.rough(self.place(argument)),
            Truth::Function(_) => self.value(self.arguments.value(argument)),
        }
    }

    pub fn value_ranked(&self, rank: i128) -> f64 {
        self.value_at(self.arguments.number_ranked(rank))
    }

    fn place(&self, argument: i128) -> usize {
        (argument - self.domain.least) as usize
    }

    /// The rank of the result that is nearest to an argument's value.
    pub fn nearest(&self, argument: i128) -> i128 {
        match &self.truth {
            Truth::Listed(listed) => listed.whole(self.place(argument)),
            Truth::Function(_) => self.results.nearest_rank(self.value_at(argument)),
        }
    }

    /// The ranks that a result must stay within, given the sign of its value.
    pub fn limits_for(&self, value: f64) -> Interval {
        let (Interval { least, most }, Some(zero)) = (self.limits, self.zero) else {
            return self.limits;
        };
        let least: i128 = if value >= -zero { least.max(0) } else { least };
        Interval::new(least, if value <= zero { most.min(0) } else { most })
    }

    /// The same at an argument with this value, where the result may have to be exact.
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

    fn is_near(&self, argument: i128, value: f64, result: i128) -> bool {
        let bound: f64 = self.allowance.at(value);
        match &self.truth {
            Truth::Listed(listed) => listed.is_near(self.place(argument), result, bound),
            Truth::Function(_) => {
                value.is_finite() && (self.results.value_ranked(result) - value).abs() <= bound
            }
        }
    }

    /// The ranks of all the results that an argument allows, apart from their order. `None` if no
    /// result is near enough.
    pub fn allowed(&self, argument: i128) -> Option<Interval> {
        let value: f64 = self.value_at(argument);
        let (bound, limits) = (self.allowance.at(value), self.limits_at(argument, value));
        let outermost = |sign: i128| {
            let guess: i128 = match &self.truth {
                Truth::Listed(_) => self.nearest(argument) + sign * truncated(bound.min(1e20)),
                Truth::Function(_) => self.results.nearest_rank(value + sign as f64 * bound),
            };
            let inwards = (-1..=2).map(|steps| guess - sign * steps);
            let mut within = inwards.map(|result| result.max(limits.least).min(limits.most));
            within.find(|&result| self.is_near(argument, value, result))
        };
        Some(Interval::new(outermost(-1)?, outermost(1)?))
    }
}
