//! The high half of a product of two words, for a core whose products have only one.

use crate::program::{Expr, Function, Interval, Program};

/// [`high_product`] leaves out the product of the low halves and rounds twice. Each loses less
/// than 1.
pub(crate) const HIGH_PRODUCT_LOSS: f64 = 3.0;

/// The one function that has [that meaning](crate::program::Meaning::HighProduct). No step needs more than 32 bits.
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
