//! Proves that a lookup follows a function at up to 2^32 arguments, without running each.
//!
//! The method is branch and bound, on Taylor models. For a range of arguments:
//!
//! 1. The machine runs the lookup's own steps on [modelled integers](modelled), which gives a model
//!    of the results.
//! 2. The function gives a model of its values over the same range.
//! 3. Both are polynomials in the same variable, so in their difference all that they share
//!    cancels. What is left bounds the error at every argument of the range.
//! 4. If that bound is within the allowed error, and the results are within their limits, the range
//!    is proved. Otherwise it is bisected. So is a range that leaves a branch, an index or an
//!    overflow undecided, or that has an argument whose result must be exact.
//! 5. A short range is run argument by argument, which settles jumps and spikes.
//!
//! Step 3 is why intervals would not do. If a function rises by 100 units over a range, intervals
//! bound the error by 100 at best, however closely the lookup follows it.
//!
//! Every argument ends up in a proved range or is run, so success is a proof. The proof may also
//! give up as undecided, after too much work.
//!
//! [`periods`] proves many periods of a wave in the time of one. [`intrinsics`] checks the helpers
//! whose steps a model cannot follow. [`boxes`] is the same proof for two arguments. [`curves`]
//! models the curves within such a lookup, and [`cases`] takes its clamps and its lines of zeros.

mod boxes;
mod cases;
mod curves;
mod intrinsics;
mod modelled;
mod periods;

pub(crate) use boxes::PlanePart;
pub(in crate::verify) use intrinsics::check_intrinsics;
pub(in crate::verify) use modelled::ModelledInteger;
use periods::Periods;

use super::Approximation;
use super::real::TaylorModel;
use crate::Error;
use crate::program::{Getter, Interval, real};
use crate::verify::bisection::bisect;
use crate::verify::failed;
use crate::verify::machine::{LoadedProgram, Machine};
use crate::verify::values::MachineValue;

/// Up to this many arguments are quicker to run one by one than to model.
const FEW_ARGUMENTS: u128 = 16;

/// The most ranges and single arguments that are looked at before giving up, which takes a few
/// seconds.
const MAX_WORK: u128 = 1 << 21;

/// A domain of up to this many arguments is never given up on, even if each has to be run.
const MAX_EXHAUSTIVE: u128 = 1 << 24;

/// A part of a domain that is offered to be settled.
pub(crate) enum Subdomain {
    /// These arguments, with the model of the function's values there.
    Range(Interval, TaylorModel),
    /// One argument, as the lookup takes it.
    Single(i128),
}

impl Approximation {
    /// A model of the function's values at these inputs. `None` if it cannot bound them.
    fn values_over(&self, inputs: ModelledInteger) -> Option<TaylorModel> {
        Some(self.function()?.over(inputs.decoded(self.arguments))).filter(|all| all.is_known())
    }

    /// Whether the two models show that every result in a range keeps its promises, apart from the
    /// order.
    fn allows_all(&self, arguments: Interval, values: TaylorModel, results: TaylorModel) -> bool {
        // A model cannot show that a result is exact, so such an argument has to be run.
        let [first, last] = [arguments.least, arguments.most].map(|end| self.arguments.rank(end));
        let before_range: usize = self.exact_at.partition_point(|&rank| rank < first.min(last));
        if self.exact_at.get(before_range).is_some_and(|&rank| rank <= first.max(last)) {
            return false;
        }
        self.allows_models(values, results)
    }

    /// Whether the two models show that every result is near enough, and within its limits.
    fn allows_models(&self, values: TaylorModel, results: TaylorModel) -> bool {
        // The highest value sets the strictest lower limit, and the lowest the strictest upper one.
        let [of_lowest, of_highest] = values.range().map(|value| self.limits_for(value));
        // A result is a whole number or a float, so one that passes a limit reaches at least the
        // next rank. It is enough for the model to stay short of that.
        let [below, above] =
            [of_highest.least - 1, of_lowest.most + 1].map(|rank| self.results.value_ranked(rank));
        let [least, most] = results.range();
        (results - values).bounds().max_abs() <= self.allowance.at(values.bounds().min_abs())
            && below < least
            && most < above
    }

    /// The error for a proof that has given up near this argument.
    pub(super) fn undecided_near(&self, argument: i128) -> Error {
        Error::Undecided { near: self.show(self.arguments.rank(argument)) }
    }

    /// The error for an argument at which the function has no value.
    pub fn undefined_at(&self, argument: i128) -> Error {
        let fault = match self.surface() {
            Some((surface, plane)) => surface.fault_at(plane.pair(argument).map(real)),
            None => self.function().and_then(|one| one.fault_at(self.arguments.value(argument))),
        };
        let at: String = self.show(self.arguments.rank(argument));
        Error::Undefined { at, fault: fault.map(|fault| fault.to_string()) }
    }

    /// Bisects the domain until `is_settled` returns true for every part. It must return true or an
    /// error for a single argument.
    ///
    /// A range whose values have no model is bisected without being offered. The layouts use this
    /// too, to choose where to sample the function.
    pub fn subdivide(
        &self,
        mut is_settled: impl FnMut(Subdomain) -> Result<bool, Error>,
    ) -> Result<(), Error> {
        let mut work: u128 = 0;
        let mut offer = |arguments: Interval| {
            if work > MAX_WORK && self.domain.count() > MAX_EXHAUSTIVE {
                return Err(self.undecided_near(arguments.least));
            }
            if arguments.count() <= FEW_ARGUMENTS || self.function().is_none() {
                work += arguments.count();
                let mut singles = (arguments.least..=arguments.most).map(Subdomain::Single);
                return singles.try_for_each(|one| is_settled(one).map(drop)).map(|()| true);
            }
            work += 1;
            let values: Option<TaylorModel> = self.values_over(ModelledInteger::inputs(arguments));
            values.map_or(Ok(false), |values| is_settled(Subdomain::Range(arguments, values)))
        };
        let mut runs = self.arguments.runs(self.domain).into_iter();
        runs.try_for_each(|run| bisect(run, &mut offer))
    }

    /// Whether this is an allowed answer for one argument, apart from its order.
    pub(in crate::verify) fn allows_answer(&self, argument: i128, answer: &[i128]) -> bool {
        let allows = |result| self.allows(argument, self.value_at(argument), result);
        matches!(*answer, [result] if allows(self.results.rank(result)))
    }

    /// Proves that the getter keeps every promise on the whole domain. `check_one` runs it at one
    /// argument, and checks that answer.
    pub(in crate::verify) fn prove(
        &self,
        loaded: LoadedProgram<'_>,
        getter: &Getter,
        mut check_one: impl FnMut(i128) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let has_domain: bool =
            matches!(getter.parameters[..], [only] if only.domain == self.domain);
        if !has_domain || getter.coding != self.arguments {
            return Err(failed("the getter has another domain than the function"));
        }
        let mut machine: Machine<'_, ModelledInteger> = Machine::new(loaded);
        let mut holds = |inputs: ModelledInteger, values: TaylorModel| {
            let answer = machine.answer(&getter.function, &[inputs]);
            let Some([result]) = answer else { return false };
            self.allows_all(inputs.interval(), values, result.decoded(self.results))
        };
        let mut period: Option<f64> = self.period;
        self.subdivide(|part| {
            let (arguments, values) = match part {
                Subdomain::Single(argument) => return check_one(argument).map(|()| true),
                Subdomain::Range(arguments, values) => (arguments, values),
            };
            if holds(ModelledInteger::inputs(arguments), values) {
                return Ok(true);
            }
            // Before bisecting, try to prove the range as the periods of a wave.
            let mut holds_over = |inputs: ModelledInteger| {
                self.values_over(inputs).is_some_and(|values| holds(inputs, values))
            };
            // A formula such as `abs(sin(x))` shows only every second of its periods.
            let lengths = period.into_iter().flat_map(|length| [length, 2.0 * length]);
            let mut all =
                lengths.filter_map(|one| Periods::of(arguments, one / self.step(arguments)));
            let Some(periods) = all.find(|periods| periods.seem_alike(&mut holds_over)) else {
                return Ok(false);
            };
            let Some(unproved) = periods.unproved_places(&mut holds_over) else {
                period = None;
                return Ok(false);
            };
            unproved
                .into_iter()
                .flat_map(|places| periods.images(places))
                .try_for_each(&mut check_one)?;
            Ok(true)
        })?;
        self.prove_order(loaded, getter)
    }

    /// How far apart the values of the first two of these arguments are.
    fn step(&self, arguments: Interval) -> f64 {
        (self.arguments.value(arguments.least + 1) - self.arguments.value(arguments.least)).abs()
    }
}
