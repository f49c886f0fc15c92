//! Puts a library together: fits its kernels, writes a getter for each function, and says what the
//! proof is to expect of them.

use std::collections::BTreeMap;

use super::kernels::{FittedKernel, MathKernel, SHRINKAGE};
use super::precision::MathPrecision;
use super::steps::{MathWriter, SIGNIFICAND};
use super::{angles, arcs, powers};
use crate::layout::arithmetic::Multiplier;
use crate::program::{
    Body, Coding, Expr, Getter, IntType, Intrinsic, MANTISSA_BITS, Parameter, Program, Scalar,
    Signature, power_of_two,
};
use crate::verify::math::{FactorClaim, MathClaim, PairHelpers};
use crate::{Error, Goal, MathFunction, Target};

/// The significand has no error, but its model has that of doubles.
const ROUNDING_OF_DOUBLES: f64 = power_of_two(-48);

/// The program with a getter for each of these functions, and what is claimed of it.
pub(super) fn assemble(
    functions: &[MathFunction],
    bits: u32,
    target: Target,
    goal: Option<Goal>,
) -> Result<(Program, MathClaim), Error> {
    let precision = MathPrecision::new(functions, bits);
    let fit = |(&kernel, &error): (&MathKernel, &f64)| {
        Ok((kernel, kernel.definition(&precision).fit(error, target, goal)?))
    };
    let kernels: BTreeMap<MathKernel, FittedKernel> =
        precision.kernels.iter().map(fit).collect::<Result<_, Error>>()?;

    let mut program = Program::unexplained(target.narrowest());
    program.scalars = vec![Scalar::Float(32); 2];
    program.field_words =
        kernels.keys().map(|kernel| kernel.definition(&precision).word.to_owned()).collect();
    let writer =
        MathWriter { precision: &precision, kernels: &kernels, multiplier: Multiplier::of(target) };
    let getters = functions
        .iter()
        .map(|&function| (function, writer.getter(&mut program, function)))
        .collect();

    let promised = |(kernel, fitted): (&MathKernel, &FittedKernel)| {
        Some((
            program.helper_named(kernel.definition(&precision).heading[0])?,
            fitted.promise.clone(),
        ))
    };
    let claim = MathClaim {
        bits,
        getters,
        kernels: kernels.iter().filter_map(promised).collect(),
        phase: program.helper_named(angles::PHASE[0]),
        pairs: pair_helpers(&program, &precision),
    };
    Ok((program, claim))
}

/// Tells the proof of two arguments which helpers to cut at, and what to expect of them.
fn pair_helpers(program: &Program, precision: &MathPrecision) -> PairHelpers {
    let helper = |[name, _]: [&str; 2]| program.helper_named(name);
    let factor = |heading: [&str; 2], scale: f64, error: f64| {
        Some(FactorClaim { helper: helper(heading)?, scale, error })
    };
    let [of_reciprocal, of_secant, of_logarithm] = precision.factor_errors();
    let log_unit: f64 = power_of_two((powers::LOG_BITS + precision.logarithm_extra_bits) as i32);
    let rounding: Option<usize> = program.implementing(Intrinsic::Rounded { bits: precision.bits });
    PairHelpers {
        significand: factor(SIGNIFICAND, power_of_two(MANTISSA_BITS as i32), ROUNDING_OF_DOUBLES),
        reciprocal: factor(arcs::RECIPROCAL, SHRINKAGE * power_of_two(32), of_reciprocal),
        logarithm: helper(powers::LOG_EXPONENT).zip(factor(
            powers::LOG_SIGNIFICAND,
            log_unit,
            of_logarithm,
        )),
        secant: factor(arcs::SECANT, power_of_two(29), of_secant),
        finishers: [helper(arcs::ARCTANGENT), helper(powers::POWER_OF_TWO), rounding]
            .into_iter()
            .flatten()
            .collect(),
    }
}

impl MathWriter<'_> {
    /// The getter for a function, which takes and gives the bits of floats.
    fn getter(&self, program: &mut Program, function: MathFunction) -> Getter {
        let parameter = |&name: &&str| Parameter {
            name: if name == "x" { "x_bits" } else { "y_bits" },
            ty: IntType::unsigned(u32::BITS),
            domain: Coding::FLOAT_RANKS,
        };
        let parameters: Vec<Parameter> = function.parameters().iter().map(parameter).collect();
        let getter =
            Getter::new(program, &parameters, |body, floats| self.answer(body, function, floats));
        let signature = Signature {
            is_total: true,
            ..Signature::new(function.name(), vec![function.summary().to_owned()])
        };
        let (coding, outputs) = (Coding::Float, function.results().len());
        Getter { signatures: vec![signature], coding, outputs, ..getter }
    }

    fn answer(&self, body: &mut Body<'_>, function: MathFunction, floats: &[Expr]) -> Expr {
        use MathFunction as F;
        let first: &Expr = &floats[0];
        let result: Expr = match function {
            F::Sin | F::Cos | F::SinCos | F::Tan => return self.of_angle(body, function, first),
            F::Sqrt => return self.sqrt(body, first),
            F::Tanh => return self.tanh(body, first),
            F::Pow => return self.pow(body, first, &floats[1]),
            F::Hypot => return self.hypot(body, first, &floats[1]),
            F::Asin => self.asin(body, first),
            F::Acos => self.acos(body, first),
            F::Atan => self.atan(body, first),
            F::Atan2 => self.atan2(body, first, &floats[1]),
            F::Exp | F::Exp2 => self.exp(body, function, first),
            F::Log | F::Log2 | F::Log10 => self.log(body, function, first),
        };
        body.answer([result])
    }
}
