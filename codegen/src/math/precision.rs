//! The error budget: how precise each kernel has to be, for the functions that use it.
//!
//! A result may have a relative error of 2^-(N+1) before it is rounded. The steps in fixed point
//! take a little of that, and a function's kernels share the rest. A kernel that several functions
//! use gets the least of its shares.
//!
//! A power is the hard case. An error of ε in its exponent t makes one of ε · ln 2 in 2^t, and t
//! can be as large as 150. So the logarithm within `powf` needs about 9 more bits than the result.
//! From some N on, a word has too few, and those products are made in 64 bits.
//!
//! These figures are only a plan. If one is too generous, the proof fails.

use std::collections::BTreeMap;
use std::f64::consts::LN_2;

use super::kernels::MathKernel;
use crate::MathFunction;
use crate::program::power_of_two;
use crate::verify::math::allowed_error;

/// The bits of fraction in the exponent of a power of two, if that is computed in one word. More
/// would leave its whole part too few to overflow a float.
pub(super) const POWER_FRACTION_BITS: u32 = 20;

/// The most bits for which `powf` can compute in one word.
const MAX_NARROW_POW_BITS: u32 = 16;

/// The same for `expf` and `exp2f`.
const MAX_NARROW_EXP_BITS: u32 = 18;

/// The bits that a product gains in 64 bits. One factor is a significand of 24.
const EXTRA_BITS: u32 = 8;

/// What a relative error in the exponent of a power can grow by.
const MAX_GROWTH: f64 = 150.0 * LN_2;

/// What the error of the logarithm's kernel can grow by. Just below 3/4, its term is that much
/// larger than the logarithm.
const LOG_GROWTH: f64 = 1.42;

/// The most that a high product loses, as a share of its result.
const PRODUCT_ERROR: f64 = 1.6e-8;

/// The share of each error that is planned for. The rest lets the proof get by with few ranges.
const PLANNED: f64 = 0.95;

/// The widths and errors of one library.
pub(super) struct MathPrecision {
    pub bits: u32,
    /// The bits beyond a word's in the exponent of a power of two.
    pub power_extra_bits: u32,
    /// The same for a logarithm.
    pub logarithm_extra_bits: u32,
    /// The kernels that are needed, each with its relative error.
    pub kernels: BTreeMap<MathKernel, f64>,
}

impl MathPrecision {
    pub fn new(functions: &[MathFunction], bits: u32) -> Self {
        let is_pow_wide: bool =
            functions.contains(&MathFunction::Pow) && bits > MAX_NARROW_POW_BITS;
        let mut precision = Self {
            bits,
            power_extra_bits: EXTRA_BITS * u32::from(is_pow_wide || bits > MAX_NARROW_EXP_BITS),
            logarithm_extra_bits: EXTRA_BITS * u32::from(is_pow_wide),
            kernels: BTreeMap::new(),
        };
        for &function in functions {
            for (kernel, error) in precision.shares(function) {
                let least: &mut f64 = precision.kernels.entry(kernel).or_insert(1.0);
                *least = least.min(PLANNED * error);
            }
        }
        precision
    }

    /// The error that a function can allow each of its kernels.
    fn shares(&self, function: MathFunction) -> Vec<(MathKernel, f64)> {
        use MathFunction as F;
        use MathKernel::{
            Arcsine, Arctangent, Exponential, Logarithm, Reciprocal, Root, Sine, Tangent, Tanh,
        };
        let room: f64 = allowed_error(self.bits) - 2.0 * PRODUCT_ERROR;
        let narrowness: f64 = power_of_two(-(self.power_extra_bits as i32));
        let product_error: f64 = MAX_GROWTH * PRODUCT_ERROR * narrowness;
        let power_room: f64 =
            room - LN_2 * power_of_two(-(POWER_FRACTION_BITS as i32)) * narrowness;
        match function {
            F::Sin | F::Cos | F::SinCos => vec![(Sine, room)],
            F::Tan => vec![(Tangent, 0.4 * room), (Reciprocal, 0.5 * room)],
            // Subtracting from π/2 can double the error.
            F::Asin => vec![(Arcsine, 0.2 * room), (Root, 0.3 * room)],
            F::Acos => vec![(Arcsine, 0.4 * room), (Root, 0.6 * room)],
            // Over ranges, the quotient's error counts again in the argument of the kernel.
            F::Atan => vec![(Arctangent, 0.45 * room), (Reciprocal, 0.4 * room)],
            F::Atan2 => vec![(Arctangent, 0.5 * room), (Reciprocal, 0.5 * room)],
            F::Hypot => vec![(Root, 0.55 * room), (Reciprocal, 0.4 * room)],
            F::Sqrt => vec![(Root, room)],
            F::Tanh => vec![(Tanh, room)],
            F::Log | F::Log2 | F::Log10 => vec![(Logarithm, (room - PRODUCT_ERROR) / LOG_GROWTH)],
            F::Exp | F::Exp2 => vec![(Exponential, power_room - product_error / 4.0)],
            F::Pow => {
                let rest: f64 = power_room - 1.5 * product_error;
                vec![(Exponential, 0.4 * rest), (Logarithm, 0.6 * rest / MAX_GROWTH / LOG_GROWTH)]
            }
        }
    }

    /// The errors to claim for the reciprocal, the secant and the logarithm, which are factors in
    /// the proof of two arguments. Each takes about half of the room that its kernel has left.
    pub fn factor_errors(&self) -> [f64; 3] {
        let [reciprocal, root, logarithm] =
            [MathKernel::Reciprocal, MathKernel::Root, MathKernel::Logarithm].map(|kernel| {
                self.kernels.get(&kernel).map_or(0.0, |error| error / PLANNED.sqrt())
            });
        let rounding: f64 = PRODUCT_ERROR / 2.0;
        let of_logarithm: f64 = rounding * power_of_two(-(self.logarithm_extra_bits as i32));
        [reciprocal, root + reciprocal + rounding, LOG_GROWTH * logarithm + of_logarithm]
    }

    /// From 2 to this power on, 1 is near enough to the hyperbolic tangent.
    pub fn tanh_limit_bits(&self) -> u32 {
        let is_enough =
            |&bits: &u32| 1.0 - libm::tanh((1 << bits).into()) < allowed_error(self.bits) * PLANNED;
        (1..).find(is_enough).unwrap_or_default()
    }
}
