//! The helpers that are given a product, as a significand and an exponent.
//!
//! Whatever two arguments the product came from, such a helper sees one number. So it is proved
//! like a function of one argument: for each exponent that the case allows, over ranges of
//! significands. The error that the symbolic run has found goes into the model of the true product.

use super::symbolic::{Meaning, Monomial, Quantity, Symbolic};
use super::{CaseProof, FactorClaim};
use crate::Error;
use crate::program::Interval;
use crate::verify::TaylorModel;
use crate::verify::approximation::ranges::ModelledInteger;
use crate::verify::approximation::real::{Enclosure, models};
use crate::verify::machine::Machine;
use crate::verify::math::ROUNDED_EXPONENTS;
use crate::verify::math::faithful::FloatValues;
use crate::verify::values::MachineValue;

/// How a significand and an exponent stand for a product q: as `scale` times q's own significand,
/// and its own exponent plus `offset`.
#[derive(Clone, Copy)]
struct Encoding {
    scale: Enclosure,
    offset: i128,
    /// Whether q is a smaller size over a larger one, so that it is at most 1, and its exponent at
    /// most 0.
    is_ratio: bool,
}

impl CaseProof<'_> {
    /// Proves that a finisher gives the size of the function's value. If the case has only one
    /// such size, it does not matter what the arguments stand for.
    pub(super) fn prove_finisher(
        &self,
        helper: usize,
        given: &[Symbolic],
        only_size: Option<f64>,
    ) -> Result<(), Error> {
        let (function, bits) = (self.proof.function, self.proof.claim.bits);
        if let Some(size) = only_size {
            return self.prove_calls(helper, given, None, |floats, _| {
                FloatValues::constant(size).allows(floats, bits)
            });
        }
        let encoding: Encoding = self.encoding(given, self.case.product(function))?;
        self.prove_calls(helper, given, Some(encoding), |floats, q| {
            let size: TaylorModel = self.case.size_at(function, q);
            FloatValues::Number { size, is_negative: false }.allows(floats, bits)
        })
    }

    /// Proves the secant's claim for these arguments, and returns the value of the call.
    pub(super) fn secant(
        &self,
        secant: FactorClaim,
        given: &[Symbolic],
    ) -> Result<Symbolic, Error> {
        let encoding: Encoding = self.encoding(given, self.case.ratio())?;
        let mut all_results = Interval::NONE;
        self.prove_calls(secant.helper, given, Some(encoding), |results, q| {
            let is_kept: bool = secant.is_kept_by(results, models::sqrt(q * q + 1.0));
            all_results = if is_kept { all_results.union(results.interval()) } else { all_results };
            is_kept
        })?;
        Ok(secant.value(all_results, Monomial::of(Quantity::Secant)))
    }

    /// Fails unless the first two arguments stand for the wanted product.
    fn encoding(&self, given: &[Symbolic], wanted: Option<Monomial>) -> Result<Encoding, Error> {
        match given.iter().map(|argument| argument.meaning).collect::<Vec<Meaning>>()[..] {
            [Meaning::Significand(product, scale), Meaning::Exponent(same, offset), ..]
                if Some(product) == wanted && product.has_exponent_of(same) =>
            {
                Ok(Encoding { scale, offset, is_ratio: wanted == self.case.ratio() })
            }
            _ => Err(self.refuted()),
        }
    }

    /// Runs a helper on all that it may be given. `is_right` judges its results for a model of q,
    /// which is unknown without an encoding.
    fn prove_calls(
        &self,
        helper: usize,
        given: &[Symbolic],
        encoding: Option<Encoding>,
        mut is_right: impl FnMut(ModelledInteger, TaylorModel) -> bool,
    ) -> Result<(), Error> {
        let (significands, exponents): (Interval, Interval) = match given {
            [first, second, ..] if ROUNDED_EXPONENTS.covers(second.numbers) => {
                (first.numbers, second.numbers)
            }
            _ => return Err(self.refuted()),
        };
        let mut machine: Machine<'_, ModelledInteger> = self.proof.machine();
        let mut arguments: Vec<ModelledInteger> =
            given.iter().map(|one| ModelledInteger::flat(one.numbers)).collect();
        let of_ratio: Option<Encoding> = encoding.filter(|encoding| encoding.is_ratio);
        let last: i128 = of_ratio.map_or(exponents.most, |ratio| exponents.most.min(ratio.offset));
        (exponents.least..=last).try_for_each(|exponent| {
            let place: String = format!("for the exponent {exponent} and the significand");
            self.proof.prove_ranges(&place, significands, |part| {
                let q: TaylorModel =
                    encoding.map_or(TaylorModel::UNKNOWN, |one| one.decoded(part, exponent));
                (arguments[0], arguments[1]) = (part, ModelledInteger::exactly(exponent));
                let is_impossible: bool = of_ratio.is_some() && q.range()[0] > 1.0;
                is_impossible
                    || machine
                        .call_helper(helper, &arguments)
                        .is_some_and(|results| is_right(results, q))
            })
        })
    }
}

impl Encoding {
    /// Encloses each q that these significands may stand for.
    fn decoded(self, significands: ModelledInteger, exponent: i128) -> TaylorModel {
        let unit: f64 =
            i32::try_from(exponent - self.offset).map_or(f64::NAN, |own| libm::ldexp(1.0, own));
        let factor: Enclosure = Enclosure::from(unit) / self.scale;
        if unit.is_normal() { significands.resolved().1 * factor } else { TaylorModel::UNKNOWN }
    }
}
