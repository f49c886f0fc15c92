//! Proves a function of two floats, for all 2^64 pairs.
//!
//! Each of the three is a function of one product q, by an identity that is trusted:
//!
//! ```text
//! pow(x, y)    = 2^q             for q = y · log2 |x|, apart from its sign
//! atan2(y, x)  = atan q          for q = smaller / larger, reflected into its octant
//! hypot(x, y)  = q               for q = larger · √(1 + (smaller / larger)²)
//! ```
//!
//! The pairs are cut into *cases*: a class for each argument, and where it matters, which of them
//! is larger, or whether an exponent is odd, even or not whole. The getter is run once for each
//! case, on [symbolic] values, with the [factors] of the product taken by their contracts.
//!
//! That run ends in a constant, or in a call of a *finisher*: a helper that is given q as a
//! significand and an exponent, and returns the result. The run has bounded their error. The
//! finisher is then proved for all such [products], as a function of one argument.

mod factors;
mod products;
mod symbolic;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::f64::consts::{FRAC_PI_2, PI};

pub(crate) use factors::FactorClaim;
use factors::{FactorBounds, FactorKind};
use symbolic::{Meaning, Monomial, Quantity, Symbolic};

use super::faithful::FloatValues;
use super::{FunctionProof, MathFunction, classes, sizes_of};
use crate::Error;
use crate::program::{Coding, INFINITY_BITS, Interval, Intrinsic, SIGN_BIT};
use crate::verify::TaylorModel;
use crate::verify::approximation::ranges::ModelledInteger;
use crate::verify::approximation::real::Enclosure;
use crate::verify::machine::Machine;
use crate::verify::values::MachineValue;

/// What `Intrinsic::Parity` may give, each with a size for which it does.
const PARITIES: [(i128, f64); 3] = [(0, 2.0), (SIGN_BIT, 1.0), (1, 0.5)];

/// The helpers at which the proof of a pair is cut. A program has only those that it needs.
#[derive(Clone)]
pub(crate) struct PairHelpers {
    /// From a log scale to the significand.
    pub significand: Option<FactorClaim>,
    /// From a log scale to one over the significand.
    pub reciprocal: Option<FactorClaim>,
    /// The helper from a log scale to an exponent for the logarithm, and the one from both of those
    /// to the logarithm's significand.
    pub logarithm: Option<(usize, FactorClaim)>,
    /// From the significand and the exponent of q, which is at most 1, to √(1 + q²).
    pub secant: Option<FactorClaim>,
    /// Each takes a significand and an exponent, and then only constants.
    pub finishers: Vec<usize>,
}

/// A set of pairs on which a getter takes one path.
#[derive(Clone, Copy)]
struct PairCase {
    classes: [Interval; 2],
    /// Whether the first size is above the second, if that is part of the case.
    is_first_larger: Option<bool>,
    /// The second argument's entry in [`PARITIES`], if that is part of the case.
    parity: Option<(i128, f64)>,
}

/// The factors that have been proved, by their kind and the ends of their sizes.
type ProvedFactors = RefCell<BTreeMap<(FactorKind, [i128; 2]), FactorBounds>>;

/// The proof of one case.
struct CaseProof<'a> {
    proof: FunctionProof<'a>,
    case: PairCase,
    factors: &'a ProvedFactors,
    /// The finisher that the run has called, with its arguments.
    finish: Cell<Option<(usize, Vec<Symbolic>)>>,
    /// The first contract that has failed its own proof.
    fault: Cell<Option<Error>>,
}

/// Whether a class has finite numbers other than zero, and more than one.
fn is_regular(class: Interval) -> bool {
    class.count() > 1 && sizes_of(class).most < INFINITY_BITS
}

impl PairCase {
    fn all(function: MathFunction) -> Vec<Self> {
        let (is_power, mut cases) = (function == MathFunction::Pow, Vec::<Self>::new());
        for first in classes(is_power) {
            for second in classes(false) {
                let case = Self { classes: [first, second], is_first_larger: None, parity: None };
                let overlap: bool = sizes_of(first) == sizes_of(second) && first.count() > 1;
                match is_power {
                    true if first.least >= SIGN_BIT && is_regular(second) => {
                        cases.extend(PARITIES.map(|parity| Self { parity: Some(parity), ..case }));
                    }
                    false if overlap => {
                        let orders = [false, true].map(Some);
                        cases
                            .extend(orders.map(|is_first_larger| Self { is_first_larger, ..case }));
                    }
                    _ => cases.push(case),
                }
            }
        }
        cases
    }

    /// A pair in the case's classes, with its parity.
    fn sample(self) -> [f64; 2] {
        let [first, second] = self.classes.map(|class| Coding::Float.value(class.least));
        [first, self.parity.map_or(second, |(_, size)| size.copysign(second))]
    }

    /// The smaller size and the larger, if the case says which is which.
    fn by_size(self) -> Option<[Monomial; 2]> {
        let [first, second] = [Quantity::First, Quantity::Second].map(Monomial::of);
        Some(if self.is_first_larger? { [second, first] } else { [first, second] })
    }

    /// The smaller size over the larger.
    fn ratio(self) -> Option<Monomial> {
        self.by_size().map(|[smaller, larger]| smaller.times(larger, -1))
    }

    /// The q of the function's identity.
    fn product(self, function: MathFunction) -> Option<Monomial> {
        let times = |one: Monomial, other: Quantity| one.times(Monomial::of(other), 1);
        match function {
            MathFunction::Pow => Some(times(Monomial::of(Quantity::Second), Quantity::Logarithm)),
            MathFunction::Atan2 => self.ratio(),
            _ => Some(times(self.by_size()?[1], Quantity::Secant)),
        }
    }

    /// The size of the function's value, by its identity. Here q has the second argument's size.
    fn size_at(self, function: MathFunction, q: TaylorModel) -> TaylorModel {
        let is_second_negative: bool = self.classes[1].least >= SIGN_BIT;
        match function {
            MathFunction::Pow => MathFunction::Exp2.over(if is_second_negative { -q } else { q }),
            MathFunction::Atan2 => {
                let mut angle: TaylorModel = MathFunction::Atan.over(q);
                if self.is_first_larger == Some(true) {
                    angle = -angle + Enclosure::near(FRAC_PI_2);
                }
                if is_second_negative { -angle + Enclosure::near(PI) } else { angle }
            }
            _ => q,
        }
    }
}

impl FunctionProof<'_> {
    pub(super) fn prove_pairs(self) -> Result<(), Error> {
        let factors = ProvedFactors::default();
        PairCase::all(self.function).into_iter().try_for_each(|case| {
            let (finish, fault) = Default::default();
            CaseProof { proof: self, case, factors: &factors, finish, fault }.prove()
        })
    }
}

impl CaseProof<'_> {
    fn prove(&self) -> Result<(), Error> {
        let Self { proof, case, .. } = *self;
        let contracts = |helper: usize, given: &[Symbolic]| {
            self.contract(helper, given).unwrap_or_else(|fault| {
                self.fault.set(self.fault.take().or(Some(fault)));
                None
            })
        };
        let mut machine = Machine::with_contracts(proof.loaded, &contracts);
        let arguments = [Quantity::First, Quantity::Second].map(|size| Symbolic {
            numbers: case.classes[size as usize],
            meaning: Meaning::Argument(size),
            is_first_larger: case.is_first_larger,
        });
        let answer: Option<&[Symbolic]> = machine.answer(&proof.getter.function, &arguments);
        self.fault.take().map_or(Ok(()), Err)?;
        let Some(&[result]) = answer else { return Err(self.refuted()) };

        let value: f64 = proof.function.at(case.sample());
        let signs: [i128; 2] =
            [result.numbers.least, result.numbers.most].map(|end| end / SIGN_BIT);
        let has_its_sign: bool = signs == [value.is_sign_negative().into(); 2] && !value.is_nan();
        let has_zero: bool = case.classes.iter().any(|&class| sizes_of(class).most == 0);
        let has_regular: [bool; 2] = case.classes.map(is_regular);
        // With a zero, `hypot` is the size of its other argument.
        let is_a_size: bool =
            proof.function == MathFunction::Hypot && has_zero && has_regular.contains(&true);
        let is_constant: bool = !is_a_size && (has_regular.contains(&false) || value.is_nan());
        let is_right: bool = match (result.meaning, self.finish.take()) {
            (Meaning::Finished, Some((helper, given))) if has_its_sign && !is_a_size => {
                return self.prove_finisher(helper, &given, is_constant.then_some(value.abs()));
            }
            (Meaning::Argument(size), None) if is_a_size => {
                has_its_sign && has_regular[size as usize]
            }
            (_, None) if is_constant => FloatValues::constant(value)
                .allows(ModelledInteger::flat(result.numbers), proof.claim.bits),
            _ => false,
        };
        is_right.then_some(()).ok_or_else(|| self.refuted())
    }

    fn refuted(&self) -> Error {
        let place: &str = "for floats like those with the bits";
        self.proof.refuted(place, &self.case.classes.map(|class| class.least))
    }

    /// The result of a call by its helper's contract, or `None` if none applies.
    fn contract(&self, helper: usize, given: &[Symbolic]) -> Result<Option<Symbolic>, Error> {
        let helpers: &PairHelpers = &self.proof.claim.pairs;
        if helpers.finishers.contains(&helper) {
            // Only one call is proved, so a second one fails the case.
            let is_first: bool = self.finish.replace(Some((helper, given.to_vec()))).is_none();
            let sizes = Symbolic::new(Interval::new(0, INFINITY_BITS), Meaning::Finished);
            return if is_first { Ok(Some(sizes)) } else { Err(self.refuted()) };
        }
        if let Some(secant) = helpers.secant.filter(|secant| secant.helper == helper) {
            return self.secant(secant, given).map(Some);
        }
        match *given {
            [Symbolic { meaning: Meaning::LogScale(size), .. }, ..]
                if is_regular(self.case.classes[size as usize]) =>
            {
                self.of_log_scale(helper, size, &given[1..])
            }
            _ => Ok(None),
        }
    }

    /// The contracts of the helpers whose first argument is the log scale of `size`.
    fn of_log_scale(
        &self,
        helper: usize,
        size: Quantity,
        rest: &[Symbolic],
    ) -> Result<Option<Symbolic>, Error> {
        let Self { proof, case, .. } = *self;
        if proof.loaded.program.implementing(Intrinsic::Parity) == Some(helper) {
            let parity = case.parity.filter(|_| size == Quantity::Second);
            return Ok(parity.map(|(result, _)| Symbolic::exactly(result)));
        }
        let PairHelpers { significand, reciprocal, logarithm, .. } = proof.claim.pairs;
        let factors: [Option<(FactorKind, FactorClaim)>; 3] = [
            significand.map(|factor| (FactorKind::Significand, factor)),
            reciprocal.map(|factor| (FactorKind::Reciprocal, factor)),
            logarithm.map(|(exponent, factor)| (FactorKind::Logarithm(exponent), factor)),
        ];
        for (kind, factor) in factors.into_iter().flatten() {
            let Some(monomial) = kind.monomial(size) else { continue };
            let exponent = Meaning::Exponent(monomial, 0);
            let bounds =
                || self.factor_bounds((kind, factor), sizes_of(case.classes[size as usize]));
            match (kind, rest) {
                (FactorKind::Logarithm(finder), []) if finder == helper => {
                    return Ok(Some(Symbolic::new(bounds()?.exponents, exponent)));
                }
                (FactorKind::Logarithm(_), [given]) if given.meaning != exponent => {}
                (FactorKind::Logarithm(_), [_])
                | (FactorKind::Significand | FactorKind::Reciprocal, [])
                    if factor.helper == helper =>
                {
                    return Ok(Some(factor.value(bounds()?.results, monomial)));
                }
                _ => {}
            }
        }
        Ok(None)
    }

    /// Proves a factor for these sizes, unless an earlier case has.
    fn factor_bounds(
        &self,
        factor: (FactorKind, FactorClaim),
        sizes: Interval,
    ) -> Result<FactorBounds, Error> {
        let key = (factor.0, [sizes.least, sizes.most]);
        let known: Option<FactorBounds> = self.factors.borrow().get(&key).copied();
        let bounds: FactorBounds =
            known.map_or_else(|| self.proof.prove_factor(factor, sizes), Ok)?;
        self.factors.borrow_mut().insert(key, bounds);
        Ok(bounds)
    }
}
