//! Checks that each helper which claims to implement an intrinsic does so.
//!
//! Those helpers take numbers apart into bits, which a Taylor model cannot follow across a wide
//! range. So a proof uses the intrinsic's formula in place of the helper's steps, and a printer may
//! use an instruction. Both are sound only because of these checks:
//!
//! - **Leading zeros.** All the numbers of an *octave*, from one power of two to just below the
//!   next, have the same count. Each of the 32 octaves is run as an interval.
//! - **The high product.** The helper must be, step for step, the function of [`high_product()`].
//! - **A ratio.** It must be one of the two functions of [`ratio()`].
//! - **Conversion to a float.** Within an octave, the bit pattern is a linear function of the
//!   number, rounded down. Each octave is run on a Taylor model, and compared with that line.
//! - **The log scale.** This too is a line in each octave of the subnormals, and one line for all
//!   other floats.
//! - **Rounding and parity.** Like the high product, each must be a function of [`lemmas`].

use super::modelled::ModelledInteger;
use crate::Error;
use crate::program::{
    Function, Helper, IntType, Interval, Intrinsic, MANTISSA_BITS, Program, SIGN_BIT,
};
use crate::verify::machine::{LoadedProgram, Machine};
use crate::verify::math::{lemmas, log_scale};
use crate::verify::{TaylorModel, failed, high_product, ratio};

/// Fails at the first helper that is not shown to implement the intrinsic that it claims.
pub(in crate::verify) fn check_intrinsics(
    loaded: LoadedProgram<'_>,
    helpers: &[Helper],
) -> Result<(), Error> {
    match helpers.iter().find(|helper| !is_implemented_rightly(loaded, &helper.function)) {
        Some(helper) => Err(failed(format!("`{}` does not do what it is meant to", helper.name))),
        None => Ok(()),
    }
}

/// Rounds an integer towards zero, to the 24 significant bits of an `f32`.
pub(super) fn toward_zero(number: i128) -> i128 {
    let lost: u32 = number.abs().checked_ilog2().map_or(0, |top| top.saturating_sub(MANTISSA_BITS));
    number.signum() * (number.abs() >> lost << lost)
}

/// The numbers from 1 to `most`, in runs that have the same highest bit, each with that bit's
/// position.
fn octaves(most: i128) -> impl Iterator<Item = (u32, Interval)> {
    (0..=most.ilog2()).map(move |top| (top, Interval::new(1_i128 << top, most.min((2 << top) - 1))))
}

/// Whether a function implements its intrinsic, if it claims one.
fn is_implemented_rightly(loaded: LoadedProgram<'_>, function: &Function) -> bool {
    let types: Vec<IntType> = function.parameters().iter().map(|&(_, ty)| ty).collect();
    let is_same_as = |trusted: &dyn Fn(&mut Program) -> Function| {
        let sound: Function = trusted(&mut loaded.program.clone());
        (&function.variables, &function.block) == (&sound.variables, &sound.block)
    };
    match (function.intrinsic, &types[..]) {
        (None, _) => true,
        (Some(Intrinsic::HighProduct), _) => is_same_as(&high_product),
        (Some(Intrinsic::Ratio { bits, largest }), _) => [false, true]
            .map(|divides| is_same_as(&|program| ratio(program, bits, largest, divides)))
            .contains(&true),
        (Some(Intrinsic::Parity), _) => is_same_as(&lemmas::parity),
        (Some(Intrinsic::Rounded { bits }), _) => {
            let zeros: Option<usize> = loaded.program.implementing(Intrinsic::LeadingZeros);
            zeros.is_some_and(|zeros| is_same_as(&|program| lemmas::rounded(program, bits, zeros)))
        }
        (Some(Intrinsic::LogScale), &[ty]) if ty == IntType::unsigned(32) => {
            gives_log_scales(loaded, function)
        }
        (Some(Intrinsic::LeadingZeros), &[ty]) if ty == IntType::unsigned(32) => {
            let mut machine: Machine<'_, Interval> = Machine::new(loaded);
            octaves(u32::MAX.into()).all(|(top, numbers)| {
                machine.call(function, &[numbers]) == Some(Interval::only(31 - top))
            })
        }
        (Some(Intrinsic::Float { fraction, is_signed }), &[ty])
            if ty == IntType { bits: 32, is_signed } =>
        {
            makes_floats(loaded, function, ty, fraction)
        }
        _ => false,
    }
}

/// Whether a function converts every fixed-point number of type `ty` to an `f32`, rounding towards
/// zero.
///
/// In each octave, the right pattern is a line rounded down. The line's values are multiples of
/// `MIN_STEP`, so an integer above the line is at least that far above. A result that is less
/// than 1 below the line, and less than `MIN_STEP` above it, is therefore the line rounded down.
fn makes_floats(
    loaded: LoadedProgram<'_>,
    function: &Function,
    ty: IntType,
    fraction: i32,
) -> bool {
    /// What the lowest bit of the argument adds to the pattern in the highest octave: 2^-8.
    const MIN_STEP: f64 = 1.0 / (1 << (31 - MANTISSA_BITS)) as f64;
    let mut machine: Machine<'_, ModelledInteger> = Machine::new(loaded);
    let mut pattern = |numbers: Interval| {
        machine.call(function, &[ModelledInteger::inputs(numbers)]).map(ModelledInteger::resolved)
    };
    let is_zero_right =
        pattern(Interval::only(0)).is_some_and(|(zero, _)| zero == Interval::only(0));
    let Interval { least, most } = ty.interval();
    let positive = octaves(most).map(|(top, sizes)| (top, sizes, 0));
    let negative = (least < 0).then(|| octaves(-least)).into_iter().flatten();
    let negative =
        negative.map(|(top, sizes)| (top, Interval::new(-sizes.most, -sizes.least), SIGN_BIT));
    is_zero_right
        && positive.chain(negative).all(|(top, numbers, sign)| {
            let power: f32 = 2.0_f64.powi(top as i32 - fraction) as f32;
            let on_line = |number: i128| {
                let beyond_power: f64 = number.abs() as f64 / f64::from(1_u32 << top) - 1.0;
                (sign + i128::from(power.to_bits())) as f64
                    + beyond_power * f64::from(1 << MANTISSA_BITS)
            };
            let line = TaylorModel::line(on_line(numbers.least), on_line(numbers.most));
            let gap: Option<[f64; 2]> = pattern(numbers).map(|(_, model)| (model - line).range());
            power.is_normal() && gap.is_some_and(|[low, high]| low > -1.0 && high < MIN_STEP)
        })
}

/// Whether a function gives the log scale of every float.
fn gives_log_scales(loaded: LoadedProgram<'_>, function: &Function) -> bool {
    let min_normal: i128 = 1 << MANTISSA_BITS;
    let subnormals = octaves(min_normal - 1).map(|(_, sizes)| sizes);
    let mut runs = subnormals.chain([Interval::only(0), Interval::new(min_normal, SIGN_BIT - 1)]);
    let mut machine: Machine<'_, ModelledInteger> = Machine::new(loaded);
    runs.all(|Interval { least, most }| {
        [0, SIGN_BIT].into_iter().all(|sign| {
            let floats = ModelledInteger::inputs(Interval::new(least + sign, most + sign));
            let scales: Option<ModelledInteger> = machine.call(function, &[floats]);
            scales.is_some_and(|scales| scales.is_line(log_scale(least), log_scale(most)))
        })
    })
}
