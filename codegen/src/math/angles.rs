//! The sine, the cosine and the tangent.
//!
//! An angle of any size is first reduced to its *phase*, the fraction of a turn in 32 bits, by
//! [Payne and Hanek's method](crate::verify::math). The top two bits are the quadrant, and the rest
//! are folded into a t from 0 to 1:
//!
//! ```text
//! sin = ± t · kernel(t)        tan = ± t · kernel(t) / (1 - t)
//! ```
//!
//! An angle below 1/2 would leave its phase too few bits for a relative error. It is therefore
//! doubled until it is at least that, and the *shift* says how often, as a negative exponent. The
//! kernel gets the true t, and the product keeps the doubled one. That product is rounded down,
//! and adding 1 to it keeps it from 0, which has no leading bit to round after.

use std::sync::Arc;

use super::kernels::MathKernel;
use super::steps::{
    EXPONENTS, MathWriter, NAN_BITS, SCALES, SIZES, at_top, exponent_of, log_scale, scaled_down,
    sign_of, significand_of,
};
use crate::MathFunction;
use crate::layout::arithmetic::{WORDS, leading_zeros};
use crate::program::{Array, Body, Expr, IntType, Interval, MANTISSA_BITS, Role, SIGN_BIT};
use crate::verify::math::turns_of_power;

pub(super) const PHASE: [&str; 2] = [
    "phase_of",
    "The fraction of a turn in an angle, times 2^32. An angle below 1/2 is first doubled up to that.",
];

const TURNS: Role = Role::new("turns", "window", "the bits of 1 / (2 pi), from the lowest byte up");

/// How many bytes of 1/2π the largest angle skips.
const MAX_SKIPPED: i32 = 16;

const QUARTER_TURN: i128 = 1 << 30;

/// Added to 1 - t, this keeps the tangent finite. It is a little more than the error of a phase.
const POLE_GUARD: i128 = 8;

impl MathWriter<'_> {
    /// Writes a getter for a function of an angle.
    pub fn of_angle(&self, body: &mut Body<'_>, function: MathFunction, x: &Expr) -> Expr {
        let results: Vec<MathFunction> = function.results();
        let scale: Expr = log_scale(body, "scale", x);
        let exponent: Expr = body.define("exponent", exponent_of(&scale));
        body.leave_if(
            exponent.is_at_least(f32::MAX_EXP),
            body.answer(results.iter().map(|_| NAN_BITS.into())),
        );
        let phase: Expr = self.phase(body, &scale);
        let phase: Expr = body.define("phase", phase);
        let shift: Expr = body.min("shift", &(exponent + 1), 0);
        let result = |function: &MathFunction| match function {
            MathFunction::Cos => {
                let ahead: Expr =
                    (true_phase(body, &phase, &shift) + QUARTER_TURN).modulo_bits(u32::BITS);
                let ahead: Expr = body.define("ahead", ahead);
                self.sine(body, &ahead, &0.into())
            }
            MathFunction::Tan => self.tangent(body, &phase, &shift) ^ sign_of(x),
            _ => self.sine(body, &phase, &shift) ^ sign_of(x),
        };
        let floats: Vec<Expr> = results.iter().map(result).collect();
        body.answer(floats)
    }

    fn phase(&self, body: &mut Body<'_>, scale: &Expr) -> Expr {
        body.call_named(PHASE, [("scale", SCALES, scale)], |body, [scale]| {
            let place: Expr = body.define("place", exponent_of(scale) + 1);
            let place: Expr = body.select(
                "place",
                place.is_below(0),
                0,
                place.within(Interval::new(0, f32::MAX_EXP)),
            );
            // The exponent's whole bytes choose the bits of 1/2π. Its rest scales the significand.
            let multiple: Expr = significand_of(body, scale) << (&place & 7);
            let multiple: Expr = body.define("multiple", multiple);
            let first: Expr = body.define("first", Expr::from(MAX_SKIPPED) - (place >> 3));
            let turns: Arc<Array> = turns();
            let high: Expr = body.read("high", &turns, TURNS, &(&first + 4));
            let low: Expr = body.read("low", &turns, TURNS, &first);
            let rest: Expr = self.product(body, &multiple, &low);
            (multiple * high + rest).modulo_bits(u32::BITS)
        })
    }

    fn sine(&self, body: &mut Body<'_>, phase: &Expr, shift: &Expr) -> Expr {
        let heading = ["sine_of_phase", "The bits of the sine of `phase` * 2^`shift`."];
        body.call_named(
            heading,
            [("phase", WORDS, phase), ("shift", EXPONENTS, shift)],
            |body, [phase, shift]| {
                let along: Expr = folded(body, phase);
                let index: Expr = scaled_down(body, &along, shift);
                let value: Expr = self.times_kernel(body, &along, MathKernel::Sine, &index);
                self.rounded(body, &(value + 1), shift - 30) ^ sign_of(phase)
            },
        )
    }

    fn tangent(&self, body: &mut Body<'_>, phase: &Expr, shift: &Expr) -> Expr {
        let along: Expr = folded(body, phase);
        let index: Expr = scaled_down(body, &along, shift);
        let index: Expr = body.define("index", index);
        let value: Expr = self.times_kernel(body, &along, MathKernel::Tangent, &index);
        let rest: Expr = body.define("rest", Expr::from(SIGN_BIT - 1 + POLE_GUARD) - index);
        let zeros: Expr = leading_zeros(body, &rest);
        let fraction: Expr = at_top(&rest.shifted_left_within(zeros.clone(), WORDS), 31);
        let value: Expr = self.times_kernel(body, &value, MathKernel::Reciprocal, &fraction);
        self.rounded(body, &(value + 1), shift + zeros - 30) ^ sign_of(&at_top(phase, 31))
    }
}

/// The phase without its doublings. One that has any is in the first quadrant.
fn true_phase(body: &mut Body<'_>, phase: &Expr, shift: &Expr) -> Expr {
    let signed: Expr = phase.clone().cast(IntType { bits: u32::BITS, is_signed: true });
    scaled_down(body, &signed, shift)
}

/// How far a phase is from the nearest half turn, as a share of a quarter turn, in 31 bits.
fn folded(body: &mut Body<'_>, phase: &Expr) -> Expr {
    let half: Expr = body.define("half", at_top(phase, 31));
    let along: Expr = body.choice(half.is_below(SIGN_BIT), &half, &half ^ WORDS.most);
    body.define("along", along.within(SIZES))
}

/// The bytes of 1/2π, as far as any angle needs them. A read gives four, and the eight from index
/// `MAX_SKIPPED - n` on are the fraction of 2^(8n - 24) / 2π.
fn turns() -> Arc<Array> {
    const LENGTH: i32 = MAX_SKIPPED + 8;
    let byte =
        |at: i32| (turns_of_power(8 * (LENGTH - 1 - at) - 1 - MANTISSA_BITS as i32 - 56)) as u8;
    Arc::new(Array {
        element: IntType::unsigned(u8::BITS),
        length: LENGTH as usize,
        window: 4,
        interval: WORDS,
        packing: None,
        contents: Box::new(move || (0..LENGTH).map(byte).collect()),
    })
}
