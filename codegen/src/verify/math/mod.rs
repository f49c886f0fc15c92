//! Proves libm's functions on every float, and on every pair of floats.
//!
//! # What is proved
//!
//! Each result is faithfully rounded to N significant bits: it is less than one unit of the last
//! bit from the true value, and is that value if it has no more bits. It has the true value's sign,
//! and is a NaN just where that is. For an angle above 1, a sine or a cosine may instead be off by
//! less than 2^-N, and a tangent by that times its slope.
//!
//! # How
//!
//! 1. Each *kernel*, which is a piecewise polynomial, is proved over ranges to follow its own
//!    function. From then on, a call of it is modelled as that function with its proved error.
//! 2. The floats are cut into [classes], and a getter is run on each. A function of one argument is
//!    run on Taylor models, range by range, and its results are [compared](faithful) with the true
//!    values. That follows every step of its reduction and its reconstruction.
//! 3. An angle above 1 is [reduced](angles) to a phase. That step is checked once for each
//!    exponent, and the rest of the function once for all phases.
//! 4. A function of [two arguments](pairs) reduces them to one, by a product or a quotient. That
//!    part is run symbolically, and the rest over ranges again.
//!
//! # What is trusted
//!
//! Beside all that the parent module lists:
//!
//! - The two helpers in [`lemmas`], and the lemma on rounding that is stated there.
//! - That no function changes its sign, or turns into a NaN, within a class. The exceptions are the
//!   functions of an angle above 1, and a power of a negative number, which are dealt with apart.
//! - That a function of two arguments has one value on two classes, if either is a zero or an
//!   infinity, or is a base of ±1. Annex F says so, but for `hypot` of a zero, which is the other
//!   argument's size, and for `pow`, whose sign also depends on the exponent's parity.
//! - The three identities in [`pairs`].
//! - The bits of 1/2π in [`angles`], which a test compares with libm's sine.

mod angles;
mod faithful;
mod function;
pub(crate) mod lemmas;
mod pairs;

pub(crate) use angles::turns_of_power;
use faithful::FloatValues;
pub(crate) use faithful::allowed_error;
pub use function::MathFunction;
pub(crate) use pairs::{FactorClaim, PairHelpers};

use super::approximation::ranges::ModelledInteger;
use super::approximation::real::Enclosure;
use super::bisection::bisect;
use super::machine::{Contracts, LoadedProgram, Machine};
use super::{Approximation, Claim, OutsideDomain, Verified, failed, failed_at};
use crate::Error;
use crate::program::{
    Coding, Getter, Helper, INFINITY_BITS, IntType, Interval, Intrinsic, MANTISSA_BITS, ONE_BITS,
    Parameter, Program, SIGN_BIT, Scalar,
};

/// The exponents that `Intrinsic::Rounded` takes.
pub(crate) const ROUNDED_EXPONENTS: Interval = Interval { least: -1 << 14, most: 1 << 14 };

/// The log scale of zero, which is below that of every other float.
pub(crate) const ZERO_SCALE: i128 = -192 << MANTISSA_BITS;

/// The most ranges that one bisection may split. A library of 22 bits takes about a quarter of that.
const MAX_RANGES: usize = 1 << 17;

/// What a program's getters are, and what the proof should know of its helpers. None of it is
/// trusted.
#[derive(Clone)]
pub(crate) struct MathClaim {
    /// The significant bits of every result.
    pub bits: u32,
    pub getters: Vec<(MathFunction, Getter)>,
    /// Each kernel's helper, with what it promises.
    pub kernels: Vec<(usize, Approximation)>,
    /// The helper that reduces an angle, if there is one.
    pub phase: Option<usize>,
    pub pairs: PairHelpers,
}

/// The proof of one function, in a program whose kernels have been proved.
#[derive(Clone, Copy)]
struct FunctionProof<'a> {
    loaded: LoadedProgram<'a>,
    claim: &'a MathClaim,
    /// The contract of the claim's kernels.
    kernels: &'a Contracts<'a, ModelledInteger>,
    function: MathFunction,
    getter: &'a Getter,
}

/// What `Intrinsic::LogScale` gives for a float's bits without their sign. It rises with the size,
/// and over 2^23 it is a piecewise linear estimate of the logarithm to base 2.
pub(crate) fn log_scale(size: i128) -> i128 {
    let Some(top) = size.checked_ilog2() else { return ZERO_SCALE };
    let raised: u32 = MANTISSA_BITS.saturating_sub(top);
    (size << raised) - (i128::from(raised) << MANTISSA_BITS) - ONE_BITS
}

/// The bit patterns of all floats, in runs of one sign: zero, the other finite numbers, infinity
/// and the NaNs. With `cuts_at_one`, those numbers are three runs: below 1, 1, and above 1.
fn classes(cuts_at_one: bool) -> Vec<Interval> {
    let mut starts: Vec<i128> =
        vec![0, 1, ONE_BITS, ONE_BITS + 1, INFINITY_BITS, INFINITY_BITS + 1];
    starts.retain(|start| cuts_at_one || !(ONE_BITS..=ONE_BITS + 1).contains(start));
    starts.push(SIGN_BIT);
    let of_sign = |sign: i128| {
        starts.windows(2).map(move |pair| Interval::new(sign + pair[0], sign + pair[1] - 1))
    };
    of_sign(0).chain(of_sign(SIGN_BIT)).collect()
}

/// A class without its sign.
fn sizes_of(class: Interval) -> Interval {
    Interval::new(class.least % SIGN_BIT, class.most % SIGN_BIT)
}

impl Verified {
    /// Proves that each getter of the claim is its function.
    pub fn of_math(program: Program, claim: &MathClaim) -> Result<Self, Error> {
        for (helper, promise) in &claim.kernels {
            Self::check_kernel(program.clone(), *helper, promise)?;
        }
        let getters: Vec<Getter> = claim.getters.iter().map(|(_, getter)| getter.clone()).collect();
        let (outside, contents, readers, fillers) = Default::default();
        let mut verified = Self { program, getters, outside, contents, readers, fillers };
        verified.load()?;
        let rounds_otherwise = |helper: &Helper| match helper.function.intrinsic {
            Some(Intrinsic::Rounded { bits }) => bits != claim.bits,
            _ => false,
        };
        if verified.program.helpers.iter().any(rounds_otherwise) {
            return Err(failed("a helper rounds to another number of bits"));
        }
        let kernels = &|helper, given: &[ModelledInteger]| claim.kernel_result(helper, given);
        for &(function, ref getter) in &claim.getters {
            FunctionProof { loaded: verified.loaded(), claim, kernels, function, getter }
                .prove()?;
        }
        Ok(verified)
    }

    /// Proves that a helper of one whole argument keeps a promise on its domain.
    pub fn check_kernel(
        mut program: Program,
        helper: usize,
        promise: &Approximation,
    ) -> Result<(), Error> {
        let kernel = &program.helpers[helper].function;
        let &[(name, ty)] = kernel.parameters() else {
            return Err(failed("a kernel takes one argument"));
        };
        program.scalars = vec![Scalar::from(kernel.result_type())];
        let parameters = [Parameter { name, ty, domain: promise.domain }];
        let getter = Getter::new(&mut program, &parameters, |body, arguments| {
            body.guard_all(&parameters, arguments, &body.refusal());
            body.answer([body.call(helper, arguments)])
        });
        let claim = Claim::over_ranges(getter, promise, OutsideDomain::Answers(Vec::new()));
        Self::new(program, vec![claim]).map(drop)
    }
}

impl MathClaim {
    /// The contract of the kernels: a model of the result, if the helper is one and the argument is
    /// within its domain.
    fn kernel_result(
        &self,
        helper: usize,
        arguments: &[ModelledInteger],
    ) -> Option<ModelledInteger> {
        let (_, promise) = self.kernels.iter().find(|(kernel, _)| *kernel == helper)?;
        let (numbers, model) = arguments[0].resolved();
        let is_covered: bool = promise.is_whole() && promise.domain.covers(numbers);
        let values = promise.function().filter(|_| is_covered)?.over(model);
        let error: f64 = Enclosure::near(promise.allowance.at(values.bounds().max_abs())).max_abs();
        Some(ModelledInteger::new(promise.limits, values + Enclosure::around_zero(error)))
    }
}

impl<'a> FunctionProof<'a> {
    /// A machine that takes each kernel by its contract.
    fn machine(self) -> Machine<'a, ModelledInteger> {
        Machine::with_contracts(self.loaded, self.kernels)
    }

    fn prove(self) -> Result<(), Error> {
        let float = IntType::unsigned(u32::BITS);
        let types = self.getter.function.parameters().iter().map(|&(_, ty)| ty);
        if !types.eq(self.function.parameters().iter().map(|_| float)) {
            return Err(failed(format!("`{}` has other parameters", self.function)));
        }
        if self.function.parameters().len() == 2 {
            return self.prove_pairs();
        }
        let large_angles = Interval::new(ONE_BITS + 1, INFINITY_BITS - 1);
        classes(true).into_iter().try_for_each(|class| {
            match self.function.takes_angle() && sizes_of(class) == large_angles {
                true => self.prove_large_angles(class),
                false => self.prove_class(class),
            }
        })
    }

    /// Proves a function of one argument on a class.
    fn prove_class(self, class: Interval) -> Result<(), Error> {
        let mut machine: Machine<'_, ModelledInteger> = self.machine();
        let sample = |function: MathFunction| function.at([Coding::Float.value(class.least), 0.0]);
        self.prove_ranges("for the float with the bits", class, |floats| {
            let is_right = |function: MathFunction, result: ModelledInteger| {
                let values = || function.over(floats.decoded(Coding::Float));
                let truth: FloatValues = match class.count() {
                    1 => FloatValues::constant(sample(function)),
                    _ => FloatValues::like(sample(function), values),
                };
                truth.allows(result, self.claim.bits)
            };
            self.all_results(machine.answer(&self.getter.function, &[floats]), is_right)
        })
    }

    /// Whether there is an answer, with a right result for each that the function has.
    fn all_results(
        self,
        answer: Option<&[ModelledInteger]>,
        is_right: impl Fn(MathFunction, ModelledInteger) -> bool,
    ) -> bool {
        let functions: Vec<MathFunction> = self.function.results();
        let Some(results) = answer.filter(|all| all.len() == functions.len()) else { return false };
        functions.into_iter().zip(results).all(|(function, &result)| is_right(function, result))
    }

    /// Bisects these numbers until `holds` is true of every part. `place` says what they are, for
    /// the error.
    fn prove_ranges(
        self,
        place: &str,
        numbers: Interval,
        mut holds: impl FnMut(ModelledInteger) -> bool,
    ) -> Result<(), Error> {
        let mut budget = 0..MAX_RANGES;
        bisect(numbers, |part| match holds(ModelledInteger::inputs(part)) {
            false if part.count() == 1 || budget.next().is_none() => {
                Err(self.refuted(place, &[part.least]))
            }
            is_proved => Ok(is_proved),
        })
    }

    fn refuted(self, place: &str, numbers: &[i128]) -> Error {
        failed_at(format!("`{}` may be wrong {place}", self.function), numbers)
    }
}
