//! Software stand-ins for instructions that a small core lacks.
//!
//! Approximations compute in fixed point. They need the high half of a product, a count of leading
//! zeros, and a conversion to a float, for each of which a compiler might link a slow library
//! routine. The functions here write those as integer steps, in helpers that a program holds only
//! once. Each helper has a [`Intrinsic`], by which the verifier, the cost model and the printers
//! recognise it.
//!
//! The last function writes no steps. It is an exact operation on the generator's own floats.

use crate::Target;
use crate::program::{
    Body, EXPONENT_BIAS, Expr, Function, Helper, IntType, Interval, Intrinsic, MANTISSA_BITS,
    Operator, Program, SIGN_BIT,
};
use crate::verify::{HIGH_PRODUCT_LOSS, high_product};

/// The width of the words in which fixed-point steps compute.
pub(super) const WORD_BITS: u32 = u32::BITS;
/// All values of an unsigned word.
pub(crate) const WORDS: Interval = Interval { least: 0, most: u32::MAX as i128 };

/// How a target gets the high half of a product of two words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Multiplier {
    /// By one instruction, which gives all 64 bits.
    Long,
    /// From three products of 16-bit halves. That is quicker than a library's routine, and gives a
    /// slightly low result.
    ByHalves,
}

impl Multiplier {
    pub fn of(target: Target) -> Self {
        if target.has_long_product() { Self::Long } else { Self::ByHalves }
    }

    /// A strict bound on how far [`Self::high_product`] may fall below the real quotient.
    pub fn loss(self) -> f64 {
        if self == Self::Long { 1.0 } else { HIGH_PRODUCT_LOSS }
    }

    /// Writes `value * share / 2^32`, rounded down. `value` must fit in an `i32`, and `share` in a
    /// `u32`.
    pub fn high_product(self, body: &mut Body<'_>, value: &Expr, share: &Expr) -> Expr {
        if self == Self::Long {
            return (value * share) >> WORD_BITS;
        }
        let factors: [Expr; 2] = [value.clone(), share.clone()];
        let product: Expr = body.call_shared(Intrinsic::HighProduct, &factors, |program| {
            let comment = Some("`value` times `share`, over 2^32. It may be up to 3 too low.");
            Helper { name: "high_product".to_owned(), comment, function: high_product(program) }
        });
        product.within(self.interval(value.interval, share.interval))
    }

    /// The interval of [`Self::high_product`], for factors in these intervals.
    pub fn interval(self, values: Interval, shares: Interval) -> Interval {
        let Interval { least, most } = Operator::Multiply.interval(values, shares);
        // No part of a product is negative unless the value is.
        let lost: i128 = if self == Self::Long { 0 } else { HIGH_PRODUCT_LOSS as i128 };
        let floor: i128 = if values.least < 0 { i128::MIN } else { 0 };
        Interval::new(((least >> WORD_BITS) - lost).max(floor), most >> WORD_BITS)
    }
}

/// Writes a count of the leading zeros of `word`, which must be a `u32` other than 0.
pub(crate) fn leading_zeros(body: &mut Body<'_>, word: &Expr) -> Expr {
    let zeros_of = |word: i128| (word.max(1) as u32).leading_zeros();
    let zeros: Expr =
        body.call_shared(Intrinsic::LeadingZeros, std::slice::from_ref(word), leading_zeros_helper);
    body.bind(
        "zeros",
        zeros.within(Interval::new(zeros_of(word.interval.most), zeros_of(word.interval.least))),
    )
}

/// The helper that counts leading zeros by binary search: whenever the top 16, 8, 4 or 2 bits are
/// empty, it counts them and shifts them out.
pub(crate) fn leading_zeros_helper(program: &mut Program) -> Helper {
    let function: Function =
        program.function(&[("word", Interval::new(1, u32::MAX))], |body, word| {
            let (mut raised, mut zeros): (Expr, Expr) = (word[0].clone(), 1.into());
            for bits in [16, 8, 4, 2] {
                let is_low = raised.upper_bits(WORD_BITS - bits).equals(0);
                zeros = body.select("zeros", is_low.clone(), &zeros + bits, zeros);
                raised =
                    body.select("raised", is_low, (&raised * (1 << bits)).within(WORDS), raised);
            }
            (zeros - (raised >> (WORD_BITS - 1))).within(Interval::below(WORD_BITS as usize))
        });
    let comment =
        Some("The number of zeros above the highest set bit of `word`, which must not be 0.");
    Helper { name: "leading_zeros".to_owned(), comment, function }
}

/// Writes the conversion of a 32-bit fixed-point number, with `fraction` bits after its point, into
/// the bits of an `f32`. It rounds toward zero.
pub(super) fn float_bits(body: &mut Body<'_>, fixed: &Expr, fraction: i32) -> Expr {
    let is_signed: bool = fixed.interval.least < 0;
    let numbers: Interval = IntType { bits: WORD_BITS, is_signed }.interval();
    body.call_shared(
        Intrinsic::Float { fraction, is_signed },
        std::slice::from_ref(fixed),
        |program| {
            let function: Function = program.function(&[("fixed", numbers)], |body, fixed| {
                let fixed: &Expr = &fixed[0];
                body.leave_if(fixed.equals(0), 0);
                let size: Expr = absolute_value(body, fixed).within(Interval::new(1, u32::MAX));
                let zeros: Expr = leading_zeros(body, &size);
                let raised: Expr =
                    body.define("raised", size.shifted_left_within(zeros.clone(), WORDS));
                // The leading one of the mantissa adds 1 to the exponent.
                let top_exponent: i32 = EXPONENT_BIAS + (WORD_BITS as i32 - 1) - fraction - 1;
                let exponent: Expr = body.define("exponent", Expr::from(top_exponent) - zeros);
                let mantissa: Expr = raised >> (WORD_BITS - 1 - MANTISSA_BITS);
                let bits: Expr = body.define("bits", exponent.raised_by(MANTISSA_BITS) + mantissa);
                body.choice(fixed.is_below(0), &bits + SIGN_BIT, &bits).within(WORDS)
            });
            let comment =
                Some("The bits of the float for a fixed-point number, rounded toward zero.");
            Helper {
                name: "float_bits".to_owned(),
                comment,
                function: function.returning(IntType::unsigned(WORD_BITS)),
            }
        },
    )
}

/// Writes the absolute value of `number`.
pub(crate) fn absolute_value(body: &mut Body<'_>, number: &Expr) -> Expr {
    let Interval { least, most } = number.interval;
    let sizes = Interval::new(least.max(-most).max(0), most.max(-least));
    body.select(
        "size",
        number.is_below(0),
        (Expr::from(0) - number).within(sizes),
        number.within(sizes),
    )
}

/// Writes a float's *rank*: a signed integer that orders floats as their values do, with 0 for both
/// zeros. `pattern` is the float's bits, and `size` is those without the sign bit.
pub(crate) fn float_rank(body: &mut Body<'_>, pattern: &Expr, size: &Expr) -> Expr {
    body.select("rank", pattern.is_at_least(SIGN_BIT), Expr::from(0) - size, size)
}

/// The logarithm to base 2 of a positive normal number, rounded down.
pub(super) fn exponent(number: f64) -> i32 {
    (number.to_bits() >> 52) as i32 - 1023
}
