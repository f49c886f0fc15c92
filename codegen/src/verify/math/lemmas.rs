//! The two helpers that the proof takes on trust, each with the argument for it.
//!
//! Both depend on single bits of their arguments, which no model follows across a range. So, as
//! with the high product, they are written here, and a helper may claim either intrinsic only if it
//! is this very function. Tests compare both with arithmetic in doubles.

use super::ROUNDED_EXPONENTS;
use crate::program::{
    EXPONENT_BIAS, Expr, Function, INFINITY_BITS, IntType, Interval, MANTISSA_BITS, Program,
    SIGN_BIT,
};

/// Builds the only function that may implement `Intrinsic::Rounded`. `leading_zeros` is the helper
/// that counts those.
///
/// It rounds `value * 2^exponent`, which must not be 0, to the nearest number of so many significant
/// bits. A result of 2^128 or more is infinite. One that is subnormal then loses the bits below
/// 2^-149.
///
/// # The lemma
///
/// Let f be a true value, and u the unit of its last bit, which is at least 2^-149. If the argument
/// is less than f · 2^-(`bits` + 1) from f, the result is less than u from f, and is f itself if f
/// is a multiple of u.
///
/// That error is less than half of the gap between f's two neighbours of `bits` bits, or if f has
/// no more bits, of the gap on either side of it. So the nearest such number is one of those
/// neighbours, or f. The multiples of 2^-149 around a subnormal f have no more than `bits` bits
/// either, if any bit is lost at all. The rounded number therefore lies between them, and rounds
/// down to one of them.
pub(crate) fn rounded(program: &mut Program, bits: u32, leading_zeros: usize) -> Function {
    let words: Interval = IntType::unsigned(u32::BITS).interval();
    let parameters = [("value", words), ("exponent", ROUNDED_EXPONENTS)];
    program.function(&parameters, |body, arguments| {
        let (value, exponent) = (&arguments[0], &arguments[1]);
        let zeros: Expr = body.call(leading_zeros, &arguments[..1]).within(Interval::below(32));
        let zeros: Expr = body.define("zeros", zeros);
        let raised: Expr = body.define("raised", value.shifted_left_within(zeros.clone(), words));
        let kept: Expr = body.define("kept", ((raised >> (31 - bits)) + 1) >> 1);
        let significand: Expr = body.define("significand", kept << (MANTISSA_BITS + 1 - bits));

        // The leading one of the significand adds 1 to this field, and a carry out of it adds 2.
        let field: Expr = body.define("field", exponent - zeros + (31 + EXPONENT_BIAS - 1));
        let (normal, subnormal) = (Interval::new(0, 253), Interval::new(-31, -1));
        let lost_bits: Expr = Expr::from(0) - field.within(subnormal);
        let tiny: Expr = body.choice(field.is_below(subnormal.least), 0, &significand >> lost_bits);
        body.leave_if(field.is_below(normal.least), tiny);
        body.leave_if(field.is_above(normal.most), INFINITY_BITS);
        field.within(normal).raised_by(MANTISSA_BITS) + significand
    })
}

/// Builds the only function that may implement `Intrinsic::Parity`.
///
/// With its leading one at the top of a word, a significand has the bit of its units `exponent`
/// places further down. Moving that bit to the top drops the higher ones, and leaves the fraction
/// below it. A number from 2^24 up is even, as `pow` takes infinity to be. One below 1 is not
/// whole.
pub(crate) fn parity(program: &mut Program) -> Function {
    program.function(&[("scale", Interval::new(i32::MIN, i32::MAX))], |body, scale| {
        let exponent: Expr = body.define("exponent", scale[0].upper_bits(MANTISSA_BITS));
        body.leave_if(exponent.is_below(0), 1);
        body.leave_if(exponent.is_above(MANTISSA_BITS), 0);
        let fraction: Expr = (&scale[0] * (1 << (31 - MANTISSA_BITS))).modulo_bits(u32::BITS);
        let significand: Expr = body.define("significand", fraction | SIGN_BIT);
        let units: Expr = Expr::from(1) << exponent.within(Interval::new(0, MANTISSA_BITS));
        let lowest: Expr = body.define("lowest", (significand * units).modulo_bits(u32::BITS));
        body.choice((&lowest * 2).modulo_bits(u32::BITS).equals(0), &lowest, 1)
    })
}
