//! The *kernels*: the smooth functions of a fraction t, from 0 to 1, that libm's are reduced to.
//!
//! Each is an ordinary job for the approximation pipeline, with whole arguments, whole results and
//! a relative error. Where a function has a zero, its kernel is the function over t, which has
//! none. A product with t then keeps the relative error however small t is.
//!
//! Such a quotient is 0/0 at one end, and Taylor models lose all precision near it. So the pipeline
//! is given the kernel's [Chebyshev interpolant](super::chebyshev) instead, which is far nearer to
//! it than any error that is allowed. Nothing here is trusted, since each finished function is
//! proved against libm's.

use std::f64::consts::{FRAC_PI_2, LOG2_E};
use std::sync::Arc;

use super::chebyshev;
use super::precision::MathPrecision;
use crate::layout::Plan;
use crate::layout::approximate::{self, AdaptiveSample, Curve};
use crate::program::{Coding, Interval, Program, Role, power_of_two, truncated};
use crate::verify::approximation::real::ModelledFormula;
use crate::verify::{Allowance, Approximation, Reference, Verified};
use crate::{Error, Goal, Target};

/// The reciprocal is made smaller by this factor, so that a quotient of at most 1 stays below 1
/// despite its error. Whatever takes a quotient undoes that.
pub(super) const SHRINKAGE: f64 = 255.0 / 256.0;

/// A result may pass the extremes of its kernel by this share of them.
const OVERSHOOT: f64 = 1.0 / 512.0;

/// Each is named after the function that is reduced to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum MathKernel {
    Sine,
    Tangent,
    Arcsine,
    Arctangent,
    Reciprocal,
    Root,
    Exponential,
    Logarithm,
    Tanh,
}

/// A kernel as a job for the pipeline.
pub(super) struct KernelDefinition {
    /// The word that its arrays are named after.
    pub word: &'static str,
    /// Its helper's name and comment.
    pub heading: [&'static str; 2],
    /// The argument is t times 2 to this power.
    pub argument_bits: u32,
    /// The result is the value times 2 to this power.
    pub fraction_bits: u32,
    /// The function is smooth on each of so many equal parts.
    parts: u32,
    function: Box<dyn Fn(f64) -> f64>,
}

/// A kernel's promise, and a plan that is proved to keep it.
pub(super) struct FittedKernel {
    pub promise: Approximation,
    pub plan: Plan,
}

impl MathKernel {
    pub fn definition(self, precision: &MathPrecision) -> KernelDefinition {
        use libm::{asin, atan, exp2, log1p, sin, sqrt, tan, tanh};
        let define = |word, heading, [argument_bits, fraction_bits]: [u32; 2], parts, function| {
            KernelDefinition { word, heading, argument_bits, fraction_bits, parts, function }
        };
        let tanh_limit: u32 = 1 << precision.tanh_limit_bits();
        match self {
            Self::Sine => define(
                "sine",
                ["sine_kernel", "sin(t * pi/2) / t, for t = `index` / 2^31, times 2^31."],
                [31, 31],
                1,
                Box::new(|t| sin(t * FRAC_PI_2) / t),
            ),
            Self::Tangent => define(
                "tangent",
                [
                    "tangent_kernel",
                    "tan(t * pi/2) * (1 - t) / t, for t = `index` / 2^31, times 2^31 * 256/255.",
                ],
                [31, 31],
                1,
                Box::new(|t| tan(t * FRAC_PI_2) * (1.0 - t) / t / SHRINKAGE),
            ),
            Self::Arcsine => define(
                "arcsine",
                ["arcsine_kernel", "asin(x) / x, for x * x = `index` / 2^30, times 2^31."],
                [28, 31],
                1,
                Box::new(|t| asin(sqrt(t / 4.0)) / sqrt(t / 4.0)),
            ),
            Self::Arctangent => define(
                "arctangent",
                ["arctangent_kernel", "atan(t * 256/255) / t, for t = `index` / 2^30, times 2^31."],
                [30, 31],
                1,
                Box::new(|t| atan(t / SHRINKAGE) / t),
            ),
            Self::Reciprocal => define(
                "reciprocal",
                ["reciprocal_kernel", "255/256 / (1 + t), for t = `index` / 2^32, times 2^32."],
                [32, 32],
                1,
                Box::new(|t| SHRINKAGE / (1.0 + t)),
            ),
            Self::Root => define(
                "root",
                [
                    "root_kernel",
                    "The root of 1 to 2, and then of 2 to 4, as `index` goes up to 2^32, times 2^29.",
                ],
                [32, 29],
                2,
                Box::new(|t| sqrt((1.0 + 2.0 * t).max(4.0 * t))),
            ),
            Self::Exponential => define(
                "power",
                ["power_kernel", "2^t, for t = `index` / 2^32, times 2^30."],
                [32, 30],
                1,
                Box::new(exp2),
            ),
            Self::Logarithm => define(
                "logarithm",
                [
                    "logarithm_kernel",
                    "log2(1 + t) / t, or from t = 1/2 on log2((1 + t) / 2) / (t - 1), for t = `index` / 2^32.",
                ],
                [32, 31 + precision.logarithm_extra_bits],
                2,
                Box::new(|t| {
                    LOG2_E * if t < 0.5 { log1p(t) / t } else { log1p((t - 1.0) / 2.0) / (t - 1.0) }
                }),
            ),
            Self::Tanh => define(
                "tanh",
                [
                    "tanh_kernel",
                    "tanh(x), over x if that is below 1, times 2^31. `index` is x in fixed point.",
                ],
                [31, 31],
                tanh_limit,
                Box::new(move |t| {
                    let x: f64 = t * f64::from(tanh_limit);
                    tanh(x) / x.min(1.0)
                }),
            ),
        }
    }
}

impl KernelDefinition {
    /// Searches the plans that keep within a relative error, and takes the best that passes its
    /// proof.
    pub fn fit(
        &self,
        error: f64,
        target: Target,
        goal: Option<Goal>,
    ) -> Result<FittedKernel, Error> {
        let curve: Curve = self.curve(error)?;
        let lengths: [usize; 1] = [curve.promise.domain.count() as usize];
        let mut plans: Vec<Plan> = approximate::plans(&curve, &lengths, false, target)?;
        plans.sort_by_key(|plan| {
            let (flash, time) = (plan.cost.flash as u128, u128::from(plan.cost.time));
            match goal {
                Some(Goal::Size) => (flash, time),
                None => (flash.pow(target.flash_weight()) * time, time),
                // The very fastest plan would make each kernel as large as libm's function.
                Some(Goal::Speed) => (flash * time.pow(3), time),
            }
        });
        let keeps_promise = |plan: &Plan| {
            let mut program = Program::unexplained(target.narrowest());
            let parameters = [("index", curve.promise.domain)];
            let function =
                program.function(&parameters, |body, at| plan.value(body, Role::VALUES, at));
            let helper: usize = program.add(self.heading[0], function);
            Verified::check_kernel(program, helper, &curve.promise).is_ok()
        };
        let plan: Option<Plan> = plans.into_iter().find(keeps_promise);
        let plan: Plan = plan.ok_or_else(|| approximate::unfitted_error(&curve, None))?;
        Ok(FittedKernel { promise: curve.promise, plan })
    }

    fn curve(&self, error: f64) -> Result<Curve, Error> {
        let scale: f64 = power_of_two(self.fraction_bits as i32);
        let values = |t: f64| scale * (self.function)(t);
        let expression =
            chebyshev::piecewise(values, power_of_two(self.argument_bits as i32), self.parts);
        let mut promise = Approximation {
            reference: Reference::Function(Arc::new(ModelledFormula {
                expression,
                is_whole: true,
            })),
            arguments: Coding::Whole,
            domain: Interval::new(0, (1_i128 << self.argument_bits) - 1),
            plane: None,
            results: Coding::Whole,
            limits: Interval::ANY,
            allowance: Allowance { units: 0.0, share: error },
            exact_at: Vec::new(),
            zero_threshold: None,
            trend: None,
            period: None,
        };
        let sample = AdaptiveSample::of(&promise)?;
        let [least, most] = sample.extremes;
        promise.limits = Interval::new(
            truncated(least * (1.0 - OVERSHOOT)),
            truncated(most * (1.0 + OVERSHOOT)),
        );
        Ok(Curve { promise, sample: Arc::new(sample), listed_bounds: None })
    }
}
