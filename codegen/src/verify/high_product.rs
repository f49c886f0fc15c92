//! The high half of a 32 × 32-bit product, for a core whose multiplication gives only the low half.
//!
//! Both factors are split into halves of 16 bits, as in long multiplication:
//!
//! ```text
//! value = 2^16 a + b
//! share = 2^16 c + d
//! value * share / 2^32 = ac + ad / 2^16 + bc / 2^16 + bd / 2^32
//! ```
//!
//! The function rounds the two middle terms down, and leaves out the last one. Each of the three
//! loses less than 1, so the result is never too high, and less than 3 too low.
//!
//! Proofs over ranges rely on that bound, which is argued here and not checked by the machine. That
//! is why the function is in `verify`: a helper may claim to be a high product only if it is this
//! very function.

use crate::program::{Expr, Function, Interval, Program};

/// The result of [`high_product`] is too low by less than this.
pub(crate) const HIGH_PRODUCT_LOSS: f64 = 3.0;

/// Builds the only function that may implement `Intrinsic::HighProduct`. No step of it needs more
/// than 32 bits.
pub(crate) fn high_product(program: &mut Program) -> Function {
    let factors =
        [("value", Interval::new(i32::MIN, i32::MAX)), ("share", Interval::new(0, u32::MAX))];
    program.function(&factors, |body, factors| {
        let value_high: Expr = body.define("value_high", &factors[0] >> 16);
        let value_low: Expr = body.define("value_low", factors[0].modulo_bits(16));
        let share_high: Expr = body.define("share_high", &factors[1] >> 16);
        let share_low: Expr = body.define("share_low", factors[1].modulo_bits(16));
        let upper: Expr = &value_high * &share_high + ((value_high * share_low) >> 16);
        upper + ((value_low * share_high) >> 16)
    })
}
