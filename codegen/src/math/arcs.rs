//! The inverse functions of an angle, with the root and the hypotenuse, which share their steps.
//!
//! Each finds an angle of at most π/3 with a small relative error, and then reflects it into its
//! *octant*:
//!
//! ```text
//! octant       0      1          2          3
//! result       a      π/2 - a    π/2 + a    π - a
//! ```
//!
//! For `atan2f`, a is the arctangent of the smaller size over the larger. For `asinf` and `acosf`
//! it is the arcsine of x, or if x is above 1/2, twice that of √((1 - x) / 2), which is the
//! arccosine of x.

use std::f64::consts::FRAC_PI_2;

use super::kernels::{MathKernel, SHRINKAGE};
use super::steps::{
    EXPONENTS, INFINITE_SCALE, MathWriter, NAN_BITS, SCALES, SIZES, UNIT, at_top, exponent_of,
    log_scale, raised_significand, scaled_down, sign_of, size_of,
};
use crate::layout::arithmetic::WORDS;
use crate::program::{
    Body, Expr, INFINITY_BITS, Interval, MANTISSA_BITS, ONE_BITS, SIGN_BIT, power_of_two, truncated,
};
use crate::verify::math::ZERO_SCALE;

pub(super) const RECIPROCAL: [&str; 2] =
    ["reciprocal_of", "255/256 over the significand for a log scale, times 2^32."];
pub(super) const ARCTANGENT: [&str; 2] =
    ["arctangent_of_ratio", "The bits of the arctangent of a ratio, reflected into an octant."];
pub(super) const SECANT: [&str; 2] = ["secant_of_ratio", "hypot(1, q) for a ratio q, times 2^29."];

/// An angle in fixed point has so many bits of fraction, which leaves room for π.
const ANGLE_BITS: i32 = 29;

const OCTANTS: Interval = Interval { least: 0, most: 3 };

/// With this exponent, any value rounds to zero.
const VANISHING: i128 = -255;

impl MathWriter<'_> {
    pub fn sqrt(&self, body: &mut Body<'_>, x: &Expr) -> Expr {
        body.leave_if(size_of(x).equals(0), body.answer([x.clone()]));
        body.leave_if(x.is_above(INFINITY_BITS), body.answer([NAN_BITS.into()]));
        body.leave_if(x.equals(INFINITY_BITS), body.answer([x.clone()]));
        let scale: Expr = log_scale(body, "scale", x);
        let [value, exponent] = self.root(body, &scale);
        let root: Expr = self.rounded(body, &value, exponent - 29);
        body.answer([root])
    }

    /// The root for a log scale, with 29 bits of fraction, and its exponent. The kernel takes the
    /// lowest bit of the scale's exponent with the fraction, and the other bits are halved.
    fn root(&self, body: &mut Body<'_>, scale: &Expr) -> [Expr; 2] {
        let value: Expr = self.kernel(body, MathKernel::Root, &at_top(scale, MANTISSA_BITS + 1));
        [body.bind("root", value), scale >> (MANTISSA_BITS + 1)]
    }

    pub fn asin(&self, body: &mut Body<'_>, x: &Expr) -> Expr {
        self.arcsine(body, x, &0.into()) ^ sign_of(x)
    }

    pub fn acos(&self, body: &mut Body<'_>, x: &Expr) -> Expr {
        self.arcsine(body, x, &((x >> 31) + 1))
    }

    fn arcsine(&self, body: &mut Body<'_>, x: &Expr, octant: &Expr) -> Expr {
        let heading =
            ["arcsine_of", "The bits of the arcsine of a float's size, reflected into an octant."];
        body.call_named(
            heading,
            [("bits", WORDS, x), ("octant", OCTANTS, octant)],
            |body, [x, octant]| {
                let scale: Expr = log_scale(body, "scale", x);
                body.leave_if(scale.is_above(0), NAN_BITS);
                let heading =
                    ["arcsine_of_small", "The same for a size of at most 1/2, by its log scale."];
                let arguments = [("scale", SCALES, &scale), ("octant", OCTANTS, octant)];
                let of_small: Expr =
                    body.call_named(heading, arguments, |body, [scale, octant]| {
                        let (sine, exponent) = (
                            raised_significand(body, scale),
                            body.define("exponent", exponent_of(scale)),
                        );
                        let fixed: Expr =
                            scaled_down(body, &sine, &exponent).within(Interval::new(0, 1 << 29));
                        let fixed: Expr = body.define("fixed", fixed);
                        // Taking 1 off keeps the square of 1/2 within the kernel's domain.
                        let square: Expr = self.product(body, &(&fixed - 1), &(&fixed << 2));
                        self.arcsine_of_parts(body, [&sine, &square, &exponent, octant])
                    });
                body.leave_if(scale.is_below(1 - UNIT), of_small);

                // (1 - x) / 2 is `gap` * 2^-25, and the float with those bits is `gap` * 2^-149.
                let gap: Expr =
                    body.define("gap", (Expr::from(0) - scale).within(Interval::new(0, UNIT - 1)));
                let of_gap: Expr = log_scale(body, "gap_scale", &gap);
                let [sine, exponent] = self.root(body, &of_gap);
                // The angle is doubled, and a root has one bit of fraction less than a significand.
                let doubled: Expr = exponent + ((149 - 25) / 2 + 2);
                let exponent: Expr = body.select("exponent", gap.equals(0), VANISHING, doubled);
                self.arcsine_of_parts(body, [&sine, &(gap << 5), &exponent, &(octant ^ 1)])
            },
        )
    }

    fn arcsine_of_parts(
        &self,
        body: &mut Body<'_>,
        [sine, square, exponent, octant]: [&Expr; 4],
    ) -> Expr {
        let heading =
            ["arcsine_of_parts", "The same from a sine, its square and an exponent for the angle."];
        let arguments = [
            ("sine", SIZES, sine),
            ("square", SIZES, square),
            ("exponent", EXPONENTS, exponent),
            ("octant", OCTANTS, octant),
        ];
        body.call_named(heading, arguments, |body, [sine, square, exponent, octant]| {
            let angle: Expr = self.times_kernel(body, sine, MathKernel::Arcsine, square);
            self.reflected(body, &angle, exponent, octant)
        })
    }

    pub fn atan(&self, body: &mut Body<'_>, x: &Expr) -> Expr {
        self.atan2(body, x, &ONE_BITS.into())
    }

    pub fn atan2(&self, body: &mut Body<'_>, y: &Expr, x: &Expr) -> Expr {
        let heading = ["angle_of_point", "The bits of atan2(y, x), from those of y and x."];
        body.call_named(heading, [("y_bits", WORDS, y), ("x_bits", WORDS, x)], |body, [y, x]| {
            let (of_y, of_x) = (log_scale(body, "y_scale", y), log_scale(body, "x_scale", x));
            let [smaller, larger] = by_size(body, &of_y, &of_x);
            let octant: Expr = body.select("octant", of_y.is_above(&of_x), 1, 0);
            let octant: Expr = body.select("octant", x.is_below(SIGN_BIT), &octant, &octant ^ 3);
            body.leave_if(larger.is_above(INFINITE_SCALE), NAN_BITS);
            let [ratio, exponent] = self.ratio(body, &smaller, &larger);
            // Zero and infinity have scales that other floats come near to, but not their ratios.
            let exponent: Expr = body.block("exponent", |body| {
                body.leave_if(smaller.equals(ZERO_SCALE), VANISHING);
                body.leave_if(larger.differs_from(INFINITE_SCALE), &exponent);
                body.choice(exponent.equals(0), 0, VANISHING)
            });
            let arguments = [
                ("ratio", SIZES, &ratio),
                ("exponent", EXPONENTS, &exponent),
                ("octant", OCTANTS, &octant),
            ];
            let size: Expr =
                body.call_named(ARCTANGENT, arguments, |body, [ratio, exponent, octant]| {
                    let index: Expr = scaled_down(body, ratio, exponent);
                    let angle: Expr =
                        self.times_kernel(body, ratio, MathKernel::Arctangent, &index);
                    self.reflected(body, &angle, exponent, octant)
                });
            size ^ sign_of(y)
        })
    }

    pub fn hypot(&self, body: &mut Body<'_>, x: &Expr, y: &Expr) -> Expr {
        let (of_x, of_y) = (log_scale(body, "x_scale", x), log_scale(body, "y_scale", y));
        let [smaller, larger] = by_size(body, &of_x, &of_y);
        let infinity: Expr = body.answer([INFINITY_BITS.into()]);
        body.leave_if(smaller.equals(INFINITE_SCALE), &infinity);
        body.leave_if(larger.equals(INFINITE_SCALE), infinity);
        body.leave_if(larger.is_above(INFINITE_SCALE), body.answer([NAN_BITS.into()]));
        let other: Expr = body.choice(of_x.is_above(&of_y), x, y);
        body.leave_if(smaller.equals(ZERO_SCALE), body.answer([size_of(&other)]));

        let [ratio, exponent] = self.ratio(body, &smaller, &larger);
        let arguments = [("ratio", SIZES, &ratio), ("exponent", EXPONENTS, &exponent)];
        let secant: Expr = body.call_named(SECANT, arguments, |body, [ratio, exponent]| {
            let fixed: Expr = scaled_down(body, ratio, exponent).within(Interval::below(1 << 30));
            let fixed: Expr = body.define("fixed", fixed);
            let square: Expr = self.product(body, &(&fixed << 1), &(&fixed << 2));
            let square: Expr = body.define("square", square);
            // The ratio was shrunk, so its square is short of q² by this share of itself.
            let shortfall: f64 = (SHRINKAGE * SHRINKAGE).recip() - 1.0;
            let shortfall: Expr = truncated(shortfall * power_of_two(32)).into();
            let index: Expr = &square + self.product(body, &square, &shortfall);
            self.kernel(body, MathKernel::Root, &index)
        });
        let (secant, significand) =
            (body.define("secant", secant), raised_significand(body, &larger));
        let value: Expr = self.product(body, &significand, &(secant << 2));
        let size: Expr = self.rounded(body, &value, exponent_of(&larger) - 29);
        body.answer([size])
    }

    /// The quotient of two sizes, from their log scales: 255/256 of it with 30 bits of fraction,
    /// and its exponent.
    fn ratio(&self, body: &mut Body<'_>, smaller: &Expr, larger: &Expr) -> [Expr; 2] {
        let heading =
            ["ratio_of", "255/256 of the quotient of two log scales' significands, times 2^30."];
        let arguments = [("smaller", SCALES, smaller), ("larger", SCALES, larger)];
        let ratio: Expr = body.call_named(heading, arguments, |body, [smaller, larger]| {
            let inverse: Expr =
                body.call_named(RECIPROCAL, [("scale", SCALES, larger)], |body, [scale]| {
                    self.kernel(body, MathKernel::Reciprocal, &at_top(scale, MANTISSA_BITS))
                });
            let (inverse, significand) =
                (body.define("inverse", inverse), raised_significand(body, smaller));
            self.product(body, &significand, &inverse)
        });
        [
            body.define("ratio", ratio),
            body.define("exponent", exponent_of(smaller) - exponent_of(larger)),
        ]
    }

    fn reflected(&self, body: &mut Body<'_>, angle: &Expr, exponent: &Expr, octant: &Expr) -> Expr {
        let heading = [
            "reflect_angle",
            "The bits of a, pi/2 - a, pi/2 + a or pi - a, for a = `angle` * 2^(`exponent` - 29).",
        ];
        let arguments = [
            ("angle", SIZES, angle),
            ("exponent", EXPONENTS, exponent),
            ("octant", OCTANTS, octant),
        ];
        body.call_named(heading, arguments, |body, [angle, exponent, octant]| {
            let own: Expr = self.rounded(body, angle, exponent - ANGLE_BITS);
            body.leave_if(octant.equals(0), own);
            let fixed: Expr = scaled_down(body, angle, exponent);
            let fixed: Expr = body.define("fixed", fixed);
            let quarter_turn: i128 = truncated(FRAC_PI_2 * power_of_two(ANGLE_BITS));
            let axis: Expr = body.select("axis", octant.equals(3), 2 * quarter_turn, quarter_turn);
            let sum: Expr =
                body.choice(octant.equals(2), &axis + &fixed, (&axis - &fixed).within(SIZES));
            self.rounded(body, &sum, -ANGLE_BITS)
        })
    }
}

/// The lesser of two log scales, and the greater.
fn by_size(body: &mut Body<'_>, first: &Expr, second: &Expr) -> [Expr; 2] {
    let is_swapped = first.is_above(second);
    [
        body.select("smaller", is_swapped.clone(), second, first),
        body.select("larger", is_swapped, first, second),
    ]
}
