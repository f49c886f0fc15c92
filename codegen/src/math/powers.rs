//! The exponentials, the logarithms, the power and the hyperbolic tangent.
//!
//! An exponential is 2^t, for t in fixed point. The kernel takes the fraction of t, and the whole
//! part is the result's exponent.
//!
//! A float's log scale is a first estimate of its logarithm to base 2. It is split at the nearest
//! whole number, and the kernel corrects the rest:
//!
//! ```text
//! x = 6       log scale 2.5 = 3 - 0.5       log2 x = 3 - 0.5 · kernel = 3 - 0.5 · 0.830
//! ```
//!
//! Near x = 1 the whole part is 0, so nothing cancels. The estimate is within a factor of 1.5 of
//! the logarithm, so its leading bit also says how far to scale up for a full word.

use std::f64::consts::{LN_2, LOG2_E, LOG10_2};

use super::kernels::MathKernel;
use super::precision::POWER_FRACTION_BITS;
use super::steps::{
    EXPONENTS, INFINITE_SCALE, MathWriter, NAN_BITS, SCALES, UNIT, at_top, exponent_of, log_scale,
    raised_significand, scaled_down, sign_of, significand_of,
};
use crate::MathFunction;
use crate::layout::arithmetic::{WORDS, absolute_value, leading_zeros};
use crate::program::{
    Body, Expr, Helper, INFINITY_BITS, Interval, Intrinsic, MANTISSA_BITS, ONE_BITS, SIGN_BIT,
    power_of_two, truncated,
};
use crate::verify::math::{ZERO_SCALE, lemmas};

pub(super) const POWER_OF_TWO: [&str; 2] =
    ["power_of_two", "The bits of 2^t, for t in fixed point, which is `value` * 2^`exponent`."];
pub(super) const LOG_EXPONENT: [&str; 2] =
    ["logarithm_exponent", "The place of the leading bit of a log scale, which must not be 0."];
pub(super) const LOG_SIGNIFICAND: [&str; 2] = [
    "logarithm_significand",
    "The logarithm to base 2 for a log scale, in fixed point, over 2^`top`.",
];

/// In one word, a logarithm's significand is the logarithm times 2 to this power, over 2^`top`.
pub(super) const LOG_BITS: u32 = 52;

/// The places that the leading bit of a log scale can have.
const TOPS: Interval = Interval { least: 0, most: 30 };

/// The values of a word with a sign, with so many more bits.
fn signed_values(extra_bits: u32) -> Interval {
    Interval::new(1 - (SIGN_BIT << extra_bits), (SIGN_BIT << extra_bits) - 1)
}

impl MathWriter<'_> {
    /// `expf` or `exp2f`.
    pub fn exp(&self, body: &mut Body<'_>, function: MathFunction, x: &Expr) -> Expr {
        let extra_bits: u32 = self.precision.power_extra_bits;
        let log2_of_base: f64 = if function == MathFunction::Exp { LOG2_E } else { 1.0 };
        let factor: Expr = truncated(log2_of_base * power_of_two(30 + extra_bits as i32)).into();
        let heading =
            ["exponential_of", "The bits of 2^(x * `factor`), for a factor in fixed point."];
        let arguments = [("bits", WORDS, x), ("factor", signed_values(extra_bits), &factor)];
        body.call_named(heading, arguments, |body, [x, factor]| {
            let scale: Expr = log_scale(body, "scale", x);
            body.leave_if(scale.is_above(INFINITE_SCALE), NAN_BITS);
            self.raise_two(body, factor, [x, &scale], Expr::from(-30))
        })
    }

    /// The bits of 2^(`factor` * 2^`exponent` * y), from the bits of y and its log scale.
    fn raise_two(
        &self,
        body: &mut Body<'_>,
        factor: &Expr,
        [y, scale]: [&Expr; 2],
        exponent: Expr,
    ) -> Expr {
        let extra_bits: u32 = self.precision.power_extra_bits;
        let significand: Expr = significand_of(body, scale);
        let value: Expr = match extra_bits {
            0 => self.product(body, factor, &(significand << (31 - MANTISSA_BITS))),
            _ => (factor * significand) >> (MANTISSA_BITS + 1),
        };
        let value: Expr = body.define("value", value);
        let value: Expr =
            body.select("value", y.is_below(SIGN_BIT), &value, Expr::from(0) - &value);
        let exponent: Expr = exponent_of(scale) + exponent + (1 + POWER_FRACTION_BITS);
        let arguments =
            [("value", signed_values(extra_bits), &value), ("exponent", EXPONENTS, &exponent)];
        body.call_named(POWER_OF_TWO, arguments, |body, [value, exponent]| {
            // A value that is not scaled down at all is large enough to overflow or underflow.
            let fixed: Expr = scaled_down(body, value, exponent);
            let (fixed, fraction_bits) =
                (body.define("fixed", fixed), POWER_FRACTION_BITS + extra_bits);
            let power: Expr =
                self.kernel(body, MathKernel::Exponential, &at_top(&fixed, fraction_bits));
            self.rounded(body, &power, fixed.upper_bits(fraction_bits) - 30)
        })
    }

    /// `logf`, `log2f` or `log10f`.
    pub fn log(&self, body: &mut Body<'_>, function: MathFunction, x: &Expr) -> Expr {
        let log_of_two: f64 = match function {
            MathFunction::Log => LN_2,
            MathFunction::Log10 => LOG10_2,
            _ => 1.0,
        };
        let factor: Expr = truncated(log_of_two * power_of_two(32)).min(WORDS.most).into();
        let heading = ["logarithm_of", "The bits of log2(x) * `factor` / 2^32."];
        body.call_named(
            heading,
            [("bits", WORDS, x), ("factor", WORDS, &factor)],
            |body, [x, factor]| {
                let scale: Expr = log_scale(body, "scale", x);
                body.leave_if(scale.equals(ZERO_SCALE), SIGN_BIT + INFINITY_BITS);
                body.leave_if(x.is_above(INFINITY_BITS), NAN_BITS);
                body.leave_if(x.equals(INFINITY_BITS), x);
                body.leave_if(scale.equals(0), 0);
                let [logarithm, top] = self.logarithm(body, &scale);
                let value: Expr =
                    self.product(body, &(logarithm >> self.precision.logarithm_extra_bits), factor);
                let value: Expr = body.define("value", value);
                let size: Expr = absolute_value(body, &value);
                self.rounded(body, &size, top - LOG_BITS)
                    ^ body.choice(scale.is_below(0), SIGN_BIT, 0)
            },
        )
    }

    /// The significand of the logarithm to base 2, and its exponent.
    fn logarithm(&self, body: &mut Body<'_>, scale: &Expr) -> [Expr; 2] {
        let extra_bits: u32 = self.precision.logarithm_extra_bits;
        let top: Expr =
            body.call_named(LOG_EXPONENT, [("scale", SCALES, scale)], |body, [scale]| {
                let size: Expr = absolute_value(body, scale);
                Expr::from(31) - leading_zeros(body, &size)
            });
        let top: Expr = body.define("top", top);
        let arguments = [("scale", SCALES, scale), ("top", TOPS, &top)];
        let logarithm: Expr = body.call_named(LOG_SIGNIFICAND, arguments, |body, [scale, top]| {
            let words: Interval = signed_values(0);
            let whole: Expr = body.define("whole", exponent_of(&(scale + UNIT / 2)));
            let rest: Expr = body
                .define("rest", (scale - &whole * UNIT).within(Interval::new(-UNIT / 2, UNIT / 2)));
            let power: Expr = body.define("power", Expr::from(1) << (Expr::from(TOPS.most) - top));
            let slope: Expr =
                self.kernel(body, MathKernel::Logarithm, &at_top(scale, MANTISSA_BITS));
            let slope: Expr = body.define("slope", slope);
            let fraction: Expr = match extra_bits {
                0 => self.product(body, &(rest * &power).within(words), &slope),
                _ => (rest * slope) >> (top + 2),
            };
            let fraction: Expr =
                body.define("fraction", fraction.within(signed_values(extra_bits)));
            let whole: Expr = (whole * (UNIT / 2) * power).within(words);
            (whole * (1 << extra_bits) + fraction).within(signed_values(extra_bits))
        });
        [body.define("logarithm", logarithm), top]
    }

    pub fn pow(&self, body: &mut Body<'_>, x: &Expr, y: &Expr) -> Expr {
        let (one, nan) = (body.answer([ONE_BITS.into()]), body.answer([NAN_BITS.into()]));
        let (base, power) = (log_scale(body, "base", x), log_scale(body, "power", y));
        body.leave_if(power.equals(ZERO_SCALE), &one);
        body.leave_if(x.equals(ONE_BITS), one);
        body.leave_if(base.is_above(INFINITE_SCALE), &nan);
        body.leave_if(power.is_above(INFINITE_SCALE), &nan);

        let parity: Expr =
            body.call_shared(Intrinsic::Parity, std::slice::from_ref(&power), |program| {
                let comment = Some(
                    "0 for the log scale of an even number, 2^31 for an odd one, and otherwise 1.",
                );
                Helper { name: "parity_of".to_owned(), comment, function: lemmas::parity(program) }
            });
        let parity: Expr = body.select("parity", x.is_below(SIGN_BIT), 0, parity);
        // To a base of zero or infinity, every exponent does what an infinite one would.
        let power: Expr = body.block("power", |body| {
            body.leave_if(base.equals(ZERO_SCALE), INFINITE_SCALE);
            body.choice(base.equals(INFINITE_SCALE), INFINITE_SCALE, &power)
        });
        let fraction: Expr = body.choice(power.equals(INFINITE_SCALE), 0, &parity);
        body.leave_if(fraction.equals(1), nan);
        let sign: Expr = body.define("sign", sign_of(&parity));
        body.leave_if(base.equals(0), body.answer([&sign ^ ONE_BITS]));

        let [logarithm, top] = self.logarithm(body, &base);
        let size: Expr = self.raise_two(body, &logarithm, [y, &power], top - LOG_BITS);
        body.answer([size ^ sign])
    }

    /// The kernel covers all of the way to where the result is 1. Below 1 it is tanh(x) / x.
    pub fn tanh(&self, body: &mut Body<'_>, x: &Expr) -> Expr {
        let limit_bits: u32 = self.precision.tanh_limit_bits();
        let scale: Expr = log_scale(body, "scale", x);
        body.leave_if(scale.is_above(INFINITE_SCALE), body.answer([NAN_BITS.into()]));
        let exponent: Expr = body.define("exponent", exponent_of(&scale));
        body.leave_if(exponent.is_at_least(limit_bits), body.answer([sign_of(x) ^ ONE_BITS]));
        let significand: Expr = raised_significand(body, &scale);
        let index: Expr = scaled_down(body, &significand, &exponent + 1 - limit_bits);
        let index: Expr = body.define("index", index);
        let is_small = exponent.is_below(0);
        let multiplier: Expr = body.select("multiplier", is_small.clone(), &significand, 1 << 30);
        let exponent: Expr = body.select("exponent", is_small, &exponent, 0);
        let value: Expr = self.times_kernel(body, &multiplier, MathKernel::Tanh, &index);
        let size: Expr = self.rounded(body, &value, exponent - 29);
        body.answer([size ^ sign_of(x)])
    }
}
