//! The steps that all the functions share: taking a float apart, and putting one together.
//!
//! A float is first taken to its *log scale*, an `i32` that has its exponent and its fraction. That
//! is its own bits less those of 1.0, with a subnormal normalised, so no later step has a case for
//! one. Zero counts as 2^-192, which most functions can take as it is.
//!
//! ```text
//! float     log scale      exponent  significand
//! 1.0       0              0         2^23
//! 6.0       2.5 · 2^23     2         1.5 · 2^23
//! 0.75      -0.5 · 2^23    -1        1.5 · 2^23
//! ```
//!
//! A function then computes in fixed point, with an exponent beside each value. At the end it
//! rounds that value, and adds the sign.

use std::collections::BTreeMap;

use super::kernels::{FittedKernel, MathKernel};
use super::precision::MathPrecision;
use crate::layout::arithmetic::{Multiplier, WORDS, leading_zeros, leading_zeros_helper};
use crate::program::{
    Body, Expr, Helper, INFINITY_BITS, IntType, Interval, Intrinsic, MANTISSA_BITS, ONE_BITS,
    Program, Role, SIGN_BIT,
};
use crate::verify::math::{ZERO_SCALE, lemmas};

pub(super) const NAN_BITS: i128 = 0x7fc0_0000;

/// The log scale of infinity. Only a NaN has a greater one.
pub(super) const INFINITE_SCALE: i128 = INFINITY_BITS - ONE_BITS;

pub(super) const SCALES: Interval = Interval { least: ZERO_SCALE, most: SIGN_BIT - 1 - ONE_BITS };

/// The exponents that pass between helpers.
pub(super) const EXPONENTS: Interval = Interval { least: -1024, most: 1024 };

/// The values in fixed point that are never negative, and can be the first factor of a high product.
pub(super) const SIZES: Interval = Interval { least: 0, most: i32::MAX as i128 };

/// The leading one of a significand.
pub(super) const UNIT: i128 = 1 << MANTISSA_BITS;

pub(super) const SIGNIFICAND: [&str; 2] =
    ["significand_of", "The significand for a log scale, from 2^23 to 2^24."];

/// Writes the steps of one library.
pub(super) struct MathWriter<'a> {
    pub precision: &'a MathPrecision,
    pub kernels: &'a BTreeMap<MathKernel, FittedKernel>,
    pub multiplier: Multiplier,
}

impl MathWriter<'_> {
    /// Calls a kernel.
    pub fn kernel(&self, body: &mut Body<'_>, kernel: MathKernel, index: &Expr) -> Expr {
        let FittedKernel { promise, plan } = &self.kernels[&kernel];
        let role: Role = Role::VALUES.of_field(self.kernels.range(..kernel).count());
        let heading: [&str; 2] = kernel.definition(self.precision).heading;
        body.call_named(heading, [("index", promise.domain, index)], |body, [index]| {
            plan.value(body, role, std::slice::from_ref(index))
        })
    }

    /// `value * share / 2^32`.
    pub fn product(&self, body: &mut Body<'_>, value: &Expr, share: &Expr) -> Expr {
        self.multiplier.high_product(body, value, share)
    }

    /// A value times a kernel's result, over 2^32.
    pub fn times_kernel(
        &self,
        body: &mut Body<'_>,
        value: &Expr,
        kernel: MathKernel,
        index: &Expr,
    ) -> Expr {
        let factor: Expr = self.kernel(body, kernel, index);
        let factor: Expr = body.bind("factor", factor);
        let product: Expr = self.product(body, value, &factor);
        body.bind("value", product)
    }

    /// The bits of the float for `value * 2^exponent`, rounded to the library's precision.
    pub fn rounded(&self, body: &mut Body<'_>, value: &Expr, exponent: impl Into<Expr>) -> Expr {
        let bits: u32 = self.precision.bits;
        body.call_shared(
            Intrinsic::Rounded { bits },
            &[value.clone(), exponent.into()],
            |program| {
                let zeros: usize = program.shared(Intrinsic::LeadingZeros, leading_zeros_helper);
                let comment = Some("The bits of the float for `value` * 2^`exponent`, rounded.");
                Helper {
                    name: "round_to_float".to_owned(),
                    comment,
                    function: lemmas::rounded(program, bits, zeros),
                }
            },
        )
    }
}

/// The log scale of the float with these bits, under a name.
pub(super) fn log_scale(body: &mut Body<'_>, name: &'static str, float: &Expr) -> Expr {
    let scale: Expr =
        body.call_shared(Intrinsic::LogScale, std::slice::from_ref(float), log_scale_helper);
    body.define(name, scale.within(SCALES))
}

fn log_scale_helper(program: &mut Program) -> Helper {
    let function = program.function(&[("bits", WORDS)], |body, bits| {
        let size: Expr = body.define("size", size_of(&bits[0]));
        let heading = ["log_scale_of_tiny", "The log scale of zero or of a subnormal size."];
        let of_tiny: Expr = body.call_named(
            heading,
            [("size", Interval::below(UNIT as usize), &size)],
            |body, [size]| {
                body.leave_if(size.equals(0), ZERO_SCALE);
                let zeros: Expr = leading_zeros(body, &size.within(Interval::new(1, UNIT - 1)));
                let shift: Expr = body.define("shift", zeros - (31 - MANTISSA_BITS));
                let raised: Expr =
                    size.shifted_left_within(shift.clone(), Interval::new(UNIT, 2 * UNIT - 1));
                raised - shift.raised_by(MANTISSA_BITS) - ONE_BITS
            },
        );
        body.leave_if(size.upper_bits(MANTISSA_BITS).equals(0), of_tiny);
        size - ONE_BITS
    });
    let comment = "A float's log scale: its exponent times 2^23, plus its fraction. That is 0 for 1, \
        0x40000000 for infinity, and -0x60000000 for zero, which so counts as 2^-192.";
    Helper { name: "log_scale".to_owned(), comment: Some(comment), function }
}

pub(super) fn size_of(float: &Expr) -> Expr {
    float & (SIGN_BIT - 1)
}

pub(super) fn sign_of(float: &Expr) -> Expr {
    float & SIGN_BIT
}

pub(super) fn exponent_of(scale: &Expr) -> Expr {
    scale.upper_bits(MANTISSA_BITS)
}

pub(super) fn significand_of(body: &mut Body<'_>, scale: &Expr) -> Expr {
    body.call_named(SIGNIFICAND, [("scale", SCALES, scale)], |_, [scale]| {
        scale.modulo_bits(MANTISSA_BITS) + UNIT
    })
}

/// The significand with 30 bits of fraction, under a name.
pub(super) fn raised_significand(body: &mut Body<'_>, scale: &Expr) -> Expr {
    let significand: Expr = significand_of(body, scale);
    body.define("significand", significand << (30 - MANTISSA_BITS))
}

/// The lowest bits of a number, moved to the top of a word.
pub(super) fn at_top(number: &Expr, bits: u32) -> Expr {
    (number * (1_i128 << (u32::BITS - bits))).modulo_bits(u32::BITS)
}

/// `value * 2^exponent`, rounded down, if the exponent is negative, and otherwise the value itself.
pub(super) fn scaled_down(body: &mut Body<'_>, value: &Expr, exponent: impl Into<Expr>) -> Expr {
    let ty = IntType::holding(value.interval.union(Interval::only(i32::MIN)), u32::BITS);
    let name: &str = if ty.bits == u32::BITS { "scale_down" } else { "scale_down_wide" };
    let heading = [name, "`value` * 2^`exponent`, where an exponent above 0 counts as 0."];
    let arguments = [("value", ty.interval(), value), ("exponent", EXPONENTS, &exponent.into())];
    let scaled: Expr = body.call_named(heading, arguments, |body, [value, exponent]| {
        body.leave_if(exponent.is_at_least(0), value);
        let count: Expr = Expr::from(0) - exponent.within(Interval::new(EXPONENTS.least, -1));
        value >> body.min("count", &count, ty.bits - 1)
    });
    scaled.within(value.interval.union(Interval::only(0)))
}
