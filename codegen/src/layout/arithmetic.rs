//! The helpers that stand in for what a small core lacks: a long product, a count of leading
//! zeros, and floating point.

use crate::Target;
use crate::program::{
    Body, EXPONENT_BIAS, Expr, Function, Helper, IntType, Interval, MANTISSA_BITS, Meaning,
    Operator, Program, SIGN_BIT,
};
use crate::verify::{HIGH_PRODUCT_LOSS, high_product};

pub(super) const WORD_BITS: u32 = u32::BITS;
pub(super) const WORDS: Interval = Interval { least: 0, most: u32::MAX as i128 };

/// How a target gets the high half of a product of two words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Multiplier {
    Long,
    /// From three products of halves, which is quicker than a library's routine, and a little low.
    ByHalves,
}

impl Multiplier {
    pub fn of(target: Target) -> Self {
        if target.has_long_product() { Self::Long } else { Self::ByHalves }
    }

    /// The result is less than this too low.
    pub fn loss(self) -> f64 {
        if self == Self::Long { 1.0 } else { HIGH_PRODUCT_LOSS }
    }

    /// `value` must fit in an `i32`, and `share` in a `u32`.
    pub fn high_product(self, body: &mut Body<'_>, value: &Expr, share: &Expr) -> Expr {
        if self == Self::Long {
            return (value * share) >> WORD_BITS;
        }
        let factors: [Expr; 2] = [value.clone(), share.clone()];
        let product: Expr = body.call_shared(Meaning::HighProduct, &factors, |program| {
            let comment = Some("`value` times `share`, over 2^32. It may be up to 3 too low.");
            Helper { name: "high_product".to_owned(), comment, function: high_product(program) }
        });
        product.within(self.interval(value.interval, share.interval))
    }

    pub fn interval(self, values: Interval, shares: Interval) -> Interval {
        let Interval { least, most } = Operator::Multiply.interval(values, shares);
        // No part of a product is negative unless the value is.
        let lost: i128 = if self == Self::Long { 0 } else { HIGH_PRODUCT_LOSS as i128 };
        let floor: i128 = if values.least < 0 { i128::MIN } else { 0 };
        Interval::new(((least >> WORD_BITS) - lost).max(floor), most >> WORD_BITS)
    }
}

/// `word` must be a `u32` other than 0.
pub(super) fn leading_zeros(body: &mut Body<'_>, word: &Expr) -> Expr {
    let zeros_of = |word: i128| (word.max(1) as u32).leading_zeros();
    let zeros: Expr = body.call_shared(Meaning::LeadingZeros, std::slice::from_ref(word), counter);
    body.bind(
        "zeros",
        zeros.within(Interval::new(zeros_of(word.interval.most), zeros_of(word.interval.least))),
    )
}

fn counter(program: &mut Program) -> Helper {
    let function: Function =
        program.function(&[("word", Interval::new(1, u32::MAX))], |body, word| {
            let (mut raised, mut zeros): (Expr, Expr) = (word[0].clone(), 1.into());
            for bits in [16, 8, 4, 2] {
                let is_low = (&raised >> (WORD_BITS - bits)).equals(0);
                zeros = body.select("zeros", is_low.clone(), &zeros + bits, zeros);
                raised =
                    body.select("raised", is_low, (&raised * (1 << bits)).within(WORDS), raised);
            }
            (zeros - (raised >> (WORD_BITS - 1))).within(Interval::below(WORD_BITS as usize))
        });
    Helper { name: "leading_zeros".to_owned(), comment: Some("`word` must not be 0."), function }
}

/// The pattern of the float for a fixed-point number of 32 bits, rounded toward zero.
pub(super) fn float_bits(body: &mut Body<'_>, fixed: &Expr, fraction: i32) -> Expr {
    let is_signed: bool = fixed.interval.least < 0;
    let numbers: Interval = IntType { bits: WORD_BITS, is_signed }.interval();
    body.call_shared(
        Meaning::Float { fraction, is_signed },
        std::slice::from_ref(fixed),
        |program| {
            let function: Function = program.function(&[("fixed", numbers)], |body, fixed| {
                let fixed: &Expr = &fixed[0];
                body.leave_if(fixed.equals(0), 0);
                let size: Expr = size_of(body, fixed).within(Interval::new(1, u32::MAX));
                let zeros: Expr = leading_zeros(body, &size);
                let raised: Expr =
                    body.define("raised", size.shifted_left_within(zeros.clone(), WORDS));
                // The leading one of the mantissa adds 1 to the exponent.
                let top_exponent: i32 = EXPONENT_BIAS + (WORD_BITS as i32 - 1) - fraction - 1;
                let exponent: Expr = body.define("exponent", Expr::from(top_exponent) - zeros);
                let mantissa: Expr = raised >> (WORD_BITS - 1 - MANTISSA_BITS);
                let bits: Expr = body.define("bits", (exponent << MANTISSA_BITS) + mantissa);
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

/// A number without its sign.
pub(super) fn size_of(body: &mut Body<'_>, number: &Expr) -> Expr {
    let Interval { least, most } = number.interval;
    let sizes = Interval::new(least.max(-most).max(0), most.max(-least));
    body.select(
        "size",
        number.is_below(0),
        (Expr::from(0) - number).within(sizes),
        number.within(sizes),
    )
}

/// The rank of a float, from its pattern and that pattern without its sign.
pub(crate) fn float_rank(body: &mut Body<'_>, pattern: &Expr, size: &Expr) -> Expr {
    body.select("rank", pattern.is_at_least(SIGN_BIT), Expr::from(0) - size, size)
}

/// The logarithm to base 2, rounded down.
pub(super) fn exponent(number: f64) -> i32 {
    (number.to_bits() >> 52) as i32 - 1023
}

/// 2 to this power.
pub(super) fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}
