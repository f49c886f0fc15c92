//! Proves a function of an angle above 1, in two halves that meet at the angle's *phase*.
//!
//! The phase is the fraction of a turn that is left of the angle, in 32 bits. A range of large
//! floats goes round many times, so no Taylor model follows it. But for one exponent the phase is a
//! product modulo 2^32, which integers can check exactly. This is Payne and Hanek's reduction:
//!
//! ```text
//! x = m · 2^k                         m is the significand, of 24 bits
//! phase = m · frac(2^k / 2π)          the whole turns of 2^k drop out
//!       = m · high + m · low / 2^32   high and low are the first 64 bits of that fraction
//! ```
//!
//! 1. For each exponent, the getter is run up to its first call of the helper that reduces. That
//!    helper must end in a sum like the one above, whose first term is checked exactly, and whose
//!    second is modelled.
//! 2. The getter is then run with that call giving each range of phases in turn, for any angle. The
//!    true angle is known to lie within [`PHASE_ERROR`] of the phase.

use std::cell::Cell;
use std::f64::consts::TAU;

use super::faithful::{FloatValues, allowed_error};
use super::{FunctionProof, MathFunction, sizes_of};
use crate::Error;
use crate::program::{
    EXPONENT_BIAS, Expr, Function, IntType, Interval, MANTISSA_BITS, Node, Operator, SIGN_BIT,
    power_of_two,
};
use crate::verify::TaylorModel;
use crate::verify::approximation::ranges::ModelledInteger;
use crate::verify::approximation::real::Enclosure;
use crate::verify::machine::{Flow, Machine};
use crate::verify::values::MachineValue;

/// The first 192 bits of 1/2π, after the point.
const INVERSE_TAU: [u64; 3] = [0x28be_60db_9391_054a, 0x7f09_d5f4_7d4d_3770, 0x36d8_a566_4f10_e410];

/// The most that a phase may be off, in its own units.
const PHASE_ERROR: f64 = 4.5;

/// The fraction of 2^`exponent` / 2π, in 64 bits and rounded down. The exponent must be at most
/// 128.
pub(crate) fn turns_of_power(exponent: i32) -> u64 {
    let bit = |place: i32| {
        usize::try_from(place).map_or(0, |place| (INVERSE_TAU[place / 64] >> (63 - place % 64)) & 1)
    };
    (exponent..exponent + 64).fold(0, |higher, place| (higher << 1) | bit(place))
}

/// The two operands of a step that applies this operator modulo 2^32.
fn wrapping_operands(step: &Expr, wanted: Operator) -> Option<[&Expr; 2]> {
    match &*step.node {
        Node::Binary { operator, wraps: true, left, right }
            if *operator == wanted && step.ty == IntType::unsigned(u32::BITS) =>
        {
            Some([left, right])
        }
        _ => None,
    }
}

impl FunctionProof<'_> {
    /// Proves the function on the finite angles of one sign whose size is above 1.
    pub(super) fn prove_large_angles(self, class: Interval) -> Result<(), Error> {
        for top_bits in class.least >> MANTISSA_BITS..=class.most >> MANTISSA_BITS {
            let first: i128 = top_bits << MANTISSA_BITS;
            let floats = Interval::new(first.max(class.least), first + (1 << MANTISSA_BITS) - 1);
            if !self.reduces_rightly(floats) {
                return Err(self.refuted("in reducing the float with the bits", &[floats.least]));
            }
        }

        // Only the first call is known to be for the getter's own argument.
        let next_phase: Cell<Option<ModelledInteger>> = Cell::new(None);
        let contracts = |helper: usize, given: &[ModelledInteger]| match self.claim.phase {
            Some(phase) if phase == helper => next_phase.take(),
            _ => (self.kernels)(helper, given),
        };
        let mut machine = Machine::with_contracts(self.loaded, &contracts);
        let sign: f64 = if class.least < SIGN_BIT { 1.0 } else { -1.0 };
        let radians: Enclosure = Enclosure::near(TAU) * (sign * power_of_two(-32));
        self.prove_ranges("for the phase", Interval::new(0, u32::MAX), |phases| {
            next_phase.set(Some(phases));
            let angles = (phases.resolved().1 + Enclosure::around_zero(PHASE_ERROR)) * radians;
            let answer = machine.answer(&self.getter.function, &[ModelledInteger::flat(class)]);
            self.all_results(answer, |function, result| self.is_near(function, angles, result))
        })
    }

    /// Whether the getter's first call of the reducing helper gives the phase of each of these
    /// floats, which have one exponent.
    fn reduces_rightly(self, floats: Interval) -> bool {
        let verdict: Cell<Option<bool>> = Cell::new(None);
        let contracts = |helper: usize, given: &[ModelledInteger]| {
            if self.claim.phase == Some(helper) && verdict.get().is_none() {
                let reducer: &Function = &self.loaded.program.helpers[helper].function;
                let error: Option<f64> = self.phase_error(reducer, given, sizes_of(floats));
                verdict.set(Some(error.is_some_and(|error| error <= PHASE_ERROR)));
            }
            None
        };
        let mut machine = Machine::with_contracts(self.loaded, &contracts);
        // The run need not get any further than that call.
        machine.call(&self.getter.function, &[ModelledInteger::inputs(floats)]);
        verdict.get() == Some(true)
    }

    /// How far the helper's result may be from the phase of these sizes, which have one exponent.
    /// `None` unless it ends in `m * high + rest`, for a multiple `m` of their significands.
    fn phase_error(
        self,
        reducer: &Function,
        arguments: &[ModelledInteger],
        sizes: Interval,
    ) -> Option<f64> {
        let mut machine: Machine<'_, ModelledInteger> = Machine::new(self.loaded);
        machine.enter(reducer, arguments);
        let Flow::Continues = machine.run(&reducer.block.statements)? else { return None };
        let [product, rest] = wrapping_operands(&reducer.block.result, Operator::Add)?;
        let [multiple, high] = wrapping_operands(product, Operator::Multiply)?;
        let (multiple, high) = (machine.value(multiple)?, machine.value(high)?.interval());

        let significand = |size: i128| size % (1 << MANTISSA_BITS) + (1 << MANTISSA_BITS);
        let [first, last] = [sizes.least, sizes.most].map(significand);
        let factor: i128 = multiple.interval().most / last;
        (high.count() == 1 && multiple.is_line(first * factor, last * factor)).then_some(())?;

        // What the first term leaves of the turns for each unit of the significand.
        let exponent = (sizes.least >> MANTISSA_BITS) as i32 - EXPONENT_BIAS - MANTISSA_BITS as i32;
        let taken = ((high.least * factor) << u32::BITS) as u64;
        let left = i128::from(turns_of_power(exponent).wrapping_sub(taken) as i64);
        let slope: Enclosure = Enclosure::of_integer(left).hull(Enclosure::of_integer(left + 1));
        let significands = ModelledInteger::inputs(Interval::new(first, last)).resolved().1;
        let wanted: TaylorModel = significands * slope * power_of_two(-32);
        Some((machine.value(rest)?.resolved().1 - wanted).bounds().max_abs())
    }

    /// Whether these floats are off by less than 2^-N times the function's greatest slope, which
    /// for a tangent is its own.
    fn is_near(self, function: MathFunction, angles: TaylorModel, floats: ModelledInteger) -> bool {
        let Some(result) = FloatValues::before_rounding(floats, self.claim.bits) else {
            return false;
        };
        let (result, half_unit) = (result.signed(), allowed_error(self.claim.bits));
        if function != MathFunction::Tan {
            // Rounding a size of about 1 or less adds at most as much again.
            return (result - function.over(angles)).bounds().max_abs() < half_unit;
        }
        // The slope is 1/cos². Multiplying both sides by cos² leaves no pole.
        let [sine, cosine] = [MathFunction::Sin, MathFunction::Cos].map(|one| one.over(angles));
        let error: TaylorModel =
            (result.with_relative_error(2.0 * half_unit) * cosine - sine) * cosine;
        error.bounds().max_abs() < 2.0 * half_unit
            && result.bounds().max_abs() < f32::MAX.sqrt().into()
    }
}

#[test]
fn the_bits_of_a_turn_agree_with_the_sine_of_each_power_of_two() {
    for exponent in -30..=128 {
        let angle = TAU * turns_of_power(exponent) as f64 * power_of_two(-64);
        let power = power_of_two(exponent);
        let gaps = [libm::sin(angle) - libm::sin(power), libm::cos(angle) - libm::cos(power)];
        assert!(gaps.iter().all(|gap| gap.abs() < 1e-14), "2^{exponent}");
    }
}
