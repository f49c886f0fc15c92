//! The helpers that take one argument's log scale to a factor of a product.
//!
//! Each has one variable, so its contract is proved over ranges. The symbolic run then uses it by
//! name.

use super::symbolic::{Meaning, Monomial, Quantity, Symbolic};
use crate::Error;
use crate::program::{Coding, Interval, Intrinsic, MANTISSA_BITS, Operator};
use crate::verify::TaylorModel;
use crate::verify::approximation::ranges::ModelledInteger;
use crate::verify::approximation::real::{Enclosure, models};
use crate::verify::machine::Machine;
use crate::verify::math::FunctionProof;
use crate::verify::values::MachineValue;

/// The claim that a helper gives `scale` times some significand, within a relative error.
#[derive(Clone, Copy)]
pub(crate) struct FactorClaim {
    pub helper: usize,
    pub scale: f64,
    pub error: f64,
}

/// What a factor's helper makes of a size.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum FactorKind {
    /// Its significand, from 1 to 2.
    Significand,
    /// One over that.
    Reciprocal,
    /// Its logarithm to base 2, over 2 to the power of what the helper with this number gives. That
    /// exponent is the factor's second argument.
    Logarithm(usize),
}

/// The intervals of a factor's results, and of their exponents.
#[derive(Clone, Copy)]
pub(super) struct FactorBounds {
    pub results: Interval,
    pub exponents: Interval,
}

impl FactorClaim {
    /// Whether these results are `scale` times the true values, within the error.
    pub(super) fn is_kept_by(self, results: ModelledInteger, values: TaylorModel) -> bool {
        let wanted: TaylorModel = values * self.scale;
        let allowed = Enclosure::product(self.error, wanted.bounds().min_abs());
        (results.resolved().1 - wanted).bounds().max_abs() <= allowed.min_abs()
    }

    /// The value of a call, given that its results lie in this interval and follow this monomial.
    pub(super) fn value(self, results: Interval, monomial: Monomial) -> Symbolic {
        let scale: Enclosure = (Enclosure::around_zero(self.error) + 1.0) * self.scale;
        Symbolic::new(results, Meaning::Significand(monomial, scale))
    }
}

impl FactorKind {
    /// The monomial whose significand it gives for this argument, if that has a name.
    pub fn monomial(self, size: Quantity) -> Option<Monomial> {
        match self {
            Self::Significand => Some(Monomial::of(size)),
            Self::Reciprocal => Some(Monomial::default().times(Monomial::of(size), -1)),
            Self::Logarithm(_) => {
                (size == Quantity::First).then(|| Monomial::of(Quantity::Logarithm))
            }
        }
    }
}

impl FunctionProof<'_> {
    /// Proves a factor's claim for all these sizes.
    pub(super) fn prove_factor(
        self,
        (kind, factor): (FactorKind, FactorClaim),
        sizes: Interval,
    ) -> Result<FactorBounds, Error> {
        let mut machine: Machine<'_, ModelledInteger> = self.machine();
        let mut bounds = FactorBounds { results: Interval::NONE, exponents: Interval::NONE };
        let mut prove_range = |floats: ModelledInteger| {
            let scaler: usize = self.loaded.program.implementing(Intrinsic::LogScale)?;
            let mut arguments: Vec<ModelledInteger> = vec![machine.call_helper(scaler, &[floats])?];
            let exponents: Interval = match kind {
                FactorKind::Logarithm(helper) => {
                    arguments.push(machine.call_helper(helper, &arguments)?);
                    arguments[1].interval()
                }
                _ => Operator::ShiftRight
                    .interval(arguments[0].interval(), Interval::only(MANTISSA_BITS)),
            };
            let exponent: i16 =
                exponents.least.try_into().ok().filter(|_| exponents.count() == 1)?;
            let (x, unit) = (floats.decoded(Coding::Float), libm::ldexp(1.0, -i32::from(exponent)));
            let values: TaylorModel = match kind {
                FactorKind::Significand => x * unit,
                FactorKind::Reciprocal => models::reciprocal(x * unit),
                FactorKind::Logarithm(_) => models::log2(x) * unit,
            };
            let results: ModelledInteger = machine.call_helper(factor.helper, &arguments)?;
            factor.is_kept_by(results, values).then(|| {
                bounds.results = bounds.results.union(results.interval());
                bounds.exponents = bounds.exponents.union(exponents);
            })
        };
        let place: &str = "in a factor, for the size with the bits";
        self.prove_ranges(place, sizes, |floats| prove_range(floats).is_some())?;
        Ok(bounds)
    }
}
