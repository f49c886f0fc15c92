//! Proves that a lookup follows a function at up to 2^32 arguments, without running each.
//!
//! The machine runs the lookup's own steps over a range of arguments, on [Taylor models](Taylor),
//! and the function gives its own model of that range. If the difference is within the allowed
//! error, the whole range is proved. Otherwise the range is halved, and a short one is run argument
//! by argument. A branch, an index or an overflow that the range leaves open also halves it.

mod meanings;
mod modelled;
mod sample;

use std::sync::Arc;

pub(super) use meanings::is_as_meant;
pub(crate) use meanings::{HIGH_PRODUCT_LOSS, high_product};
use modelled::Modelled;

use super::halving::halve_until;
use super::machine::{Machine, Memory};
use super::{Allowance, RealFunction, Taylor};
use crate::Error;
use crate::program::{Coding, Getter, Interval};

/// So few arguments are quicker to run one by one.
const FEW_ARGUMENTS: u128 = 16;

/// What a lookup has to follow, and how closely.
#[derive(Clone, Debug)]
pub(crate) struct Course {
    pub function: Arc<dyn RealFunction>,
    pub arguments: Coding,
    /// The ranks of the arguments.
    pub domain: Interval,
    pub results: Coding,
    /// The ranks that a result must stay within.
    pub limits: Interval,
    pub allowance: Allowance,
    /// How many ranges and single arguments a walk over the domain may look at.
    pub most_work: usize,
}

/// A part of a domain that is offered to be settled.
pub(crate) enum Part {
    /// These arguments, with the model of the function's values there.
    Range(Interval, Taylor),
    Single(i128),
}

impl Course {
    pub fn value_at(&self, argument: i128) -> f64 {
        self.function.at(self.arguments.value(argument))
    }

    pub fn value_ranked(&self, rank: i128) -> f64 {
        self.function.at(self.arguments.value_ranked(rank))
    }

    /// Whether this result is allowed for this argument.
    pub fn allows(&self, argument: i128, result: i128) -> bool {
        let value: f64 = self.value_at(argument);
        let error: f64 = (self.results.value(result) - value).abs();
        value.is_finite()
            && error <= self.allowance.at(value)
            && self.limits.has(self.results.rank(result))
    }

    fn allows_all(&self, values: Taylor, results: Taylor) -> bool {
        // Results are numbers of their kind, so any that is beyond a limit is as far as the next.
        let [below, above] = [self.limits.least - 1, self.limits.most + 1]
            .map(|rank| self.results.value_ranked(rank));
        let [least, most] = results.range();
        (results - values).bounds().largest() <= self.allowance.at(values.bounds().smallest())
            && below < least
            && most < above
    }

    /// Offers the whole domain to `is_settled`, and then the parts of any range that it leaves open.
    /// It must settle a single argument, or fail.
    pub fn walk(
        &self,
        mut is_settled: impl FnMut(Part) -> Result<bool, Error>,
    ) -> Result<(), Error> {
        let mut work: usize = 0;
        let mut offer = |arguments: Interval| {
            if work > self.most_work {
                let near: String = self.arguments.show(self.arguments.rank(arguments.least));
                return Err(Error::Undecided { near });
            }
            if arguments.count() <= FEW_ARGUMENTS {
                work += arguments.count() as usize;
                let mut singles = (arguments.least..=arguments.most).map(Part::Single);
                return singles.try_for_each(|one| is_settled(one).map(drop)).map(|()| true);
            }
            work += 1;
            let values: Taylor =
                self.function.over(Modelled::inputs(arguments).decoded(self.arguments));
            Ok(values.is_known() && is_settled(Part::Range(arguments, values))?)
        };
        self.arguments
            .runs(self.domain)
            .into_iter()
            .try_for_each(|run| halve_until(run, &mut offer))
    }

    /// `check_one` runs the getter at one argument, and judges its answer.
    pub(super) fn prove(
        &self,
        memory: Memory<'_>,
        getter: &Getter,
        mut check_one: impl FnMut(i128) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let has_domain: bool =
            matches!(getter.parameters[..], [only] if only.domain == self.domain);
        if !has_domain || getter.takes != self.arguments {
            return Err(super::failed("the getter has another domain than the function"));
        }
        let mut machine: Machine<'_, Modelled> = Machine::new(memory);
        self.walk(|part| match part {
            Part::Single(argument) => check_one(argument).map(|()| true),
            Part::Range(arguments, values) => {
                let answer = machine.answer(&getter.function, &[Modelled::inputs(arguments)]);
                Ok(matches!(answer, Some([result]) if self.allows_all(values, result.decoded(self.results))))
            }
        })
    }
}
