//! Taylor models of the elementary functions: what each makes of a whole range of arguments.
//!
//! Each model encloses the exact function, apart from those named `computed_…`, which include the
//! error of computing it. Most are made in one of four ways:
//!
//! - **A Taylor series** about the middle of the range, with Lagrange's remainder: `exp`, `sin`,
//!   `cos` and the powers.
//! - **The integral** of a model of the derivative: `ln` from 1/x, `atan` from 1/(1 + x²), and so
//!   on.
//! - **An identity**, such as tan = sin/cos.
//! - **A line with noise**: `floor(x)` is x plus something from -1 to 0.
//!
//! The coefficients need the function's values at a few points. Those come from libm, and are
//! trusted to within [`LIBM_ERROR`]. Where a model cannot bound its function, as across a pole, it
//! is unknown, and the caller bisects the range.

use std::f64::consts::{FRAC_2_SQRT_PI, FRAC_PI_2, LN_2, LOG2_E, LOG10_E, PI, TAU};

use super::{Enclosure, TaylorModel};

/// The relative error that a function of libm is assumed to stay within. That is 16 units in the
/// last place or more, where the worst that is known is under 4.
pub(super) const LIBM_ERROR: f64 = 1.0 / (1_u64 << 48) as f64;

/// Above this exponent, `pow` is assumed to be less precise. For a base near 1 and an exponent
/// above 2^31, it takes a shortcut that has been measured 2^-43 off. This threshold and the error
/// below both leave a wide margin.
const LARGE_EXPONENT: f64 = (1 << 20) as f64;
/// The relative error that is assumed of `pow` for a large exponent.
const LARGE_EXPONENT_ERROR: f64 = 1.0 / (1_u64 << 38) as f64;

fn pow_error(exponent: Enclosure) -> f64 {
    if exponent.max_abs() > LARGE_EXPONENT { LARGE_EXPONENT_ERROR } else { LIBM_ERROR }
}

/// Encloses the exact value of a function, given what libm returns for it.
fn from_libm(result: f64) -> Enclosure {
    Enclosure::from(result).with_relative_error(LIBM_ERROR)
}

/// Narrows `series`, a model of a monotone function, to lie between the function's values at the
/// ends of the range. Those bounds also serve where the series is unknown, as at the start of a
/// root.
fn monotone(
    x: TaylorModel,
    function: impl Fn(f64) -> Enclosure,
    series: TaylorModel,
) -> TaylorModel {
    let [first, last] = x.range().map(function);
    let ends: Enclosure = first.hull(last);
    if x.is_known() && ends.is_known() { series.within(ends) } else { TaylorModel::UNKNOWN }
}

/// Models a monotone function, given a model of its derivative.
fn integral(
    x: TaylorModel,
    function: fn(f64) -> f64,
    slope: fn(TaylorModel) -> TaylorModel,
) -> TaylorModel {
    let (exact, middle) = (|x: f64| from_libm(function(x)), x.bounds().middle());
    monotone(x, exact, x.integral((middle, exact(middle)), slope))
}

/// Models `function`, which raises x to this exponent p, and is monotone unless the range has both
/// signs.
///
/// About the middle m, x^p is m^p (1 + u)^p, for u = x/m - 1. That binomial series has no powers of
/// m in its terms, which could underflow.
fn power(x: TaylorModel, exponent: Enclosure, function: impl Fn(f64) -> Enclosure) -> TaylorModel {
    let middle: f64 = x.bounds().middle();
    let mut terms: [Enclosure; 5] = [Enclosure::from(1.0); 5];
    for order in 1..terms.len() {
        terms[order] = terms[order - 1] * (exponent - (order - 1) as f64) / order as f64;
    }
    // Lagrange's remainder takes m^p (1 + u)^(p - 4) somewhere in the range, and that is monotone.
    let at_end = |end: f64| function(end) / (Enclosure::from(end) / middle).squared().squared();
    let ([first, last], at_middle) = (x.range().map(at_end), function(middle));
    let factors: [Enclosure; 5] = [at_middle, at_middle, at_middle, at_middle, first.hull(last)];
    let share: TaylorModel = (x - middle) * (Enclosure::from(1.0) / middle);
    let series: TaylorModel =
        share.series(std::array::from_fn(|order| terms[order] * factors[order]));
    monotone(x, function, if x.bounds().min_abs() > 0.0 { series } else { TaylorModel::UNKNOWN })
}

pub(in crate::verify) fn reciprocal(x: TaylorModel) -> TaylorModel {
    let inverse = |x: f64| Enclosure::from(1.0) / x;
    match x.as_constant() {
        Some(constant) => inverse(constant).into(),
        None if x.bounds().min_abs() > 0.0 => power(x, (-1.0).into(), inverse),
        None => TaylorModel::UNKNOWN,
    }
}

pub(in crate::verify) fn sqrt(x: TaylorModel) -> TaylorModel {
    power(x, 0.5.into(), |x| from_libm(libm::sqrt(x)))
}

pub(super) fn cbrt(x: TaylorModel) -> TaylorModel {
    power(x, Enclosure::from(1.0) / 3.0, |x| from_libm(libm::cbrt(x)))
}

/// Encloses what libm's `pow` returns, with its error.
pub(super) fn computed_pow(base: TaylorModel, exponent: TaylorModel) -> TaylorModel {
    pow(base, exponent).with_relative_error(pow_error(exponent.bounds()))
}

fn pow(base: TaylorModel, exponent: TaylorModel) -> TaylorModel {
    let Some(exponent) = exponent.as_constant() else { return exp(exponent * ln(base)) };
    let error: f64 = pow_error(exponent.into());
    let raised = |x: f64| Enclosure::from(libm::pow(x, exponent)).with_relative_error(error);
    let [least, most] = base.range();
    if least >= 0.0 || most <= 0.0 {
        return power(base, exponent.into(), raised);
    }
    // Across zero, the value there is the only other extreme.
    raised(least).hull(raised(0.0)).hull(raised(most)).into()
}

pub(super) fn hypot(x: TaylorModel, y: TaylorModel) -> TaylorModel {
    let corner =
        |size: fn(Enclosure) -> f64| from_libm(libm::hypot(size(x.bounds()), size(y.bounds())));
    // These bounds hold even where the squares overflow or underflow.
    let bounds: Enclosure = corner(Enclosure::min_abs).hull(corner(Enclosure::max_abs));
    sqrt(square(x) + square(y)).within(bounds)
}

fn square(x: TaylorModel) -> TaylorModel {
    (x * x).within(x.bounds().squared())
}

pub(in crate::verify) fn exp(x: TaylorModel) -> TaylorModel {
    let (exact, middle) = (|x: f64| from_libm(libm::exp(x)), x.bounds().middle());
    let (value, [first, last]) = (exact(middle), x.range().map(exact));
    let terms: [Enclosure; 5] = [value, value, value / 2.0, value / 6.0, first.hull(last) / 24.0];
    monotone(x, exact, (x - middle).series(terms))
}

pub(in crate::verify) fn exp2(x: TaylorModel) -> TaylorModel {
    monotone(x, |x| from_libm(libm::exp2(x)), exp(x * Enclosure::near(LN_2)))
}

pub(super) fn expm1(x: TaylorModel) -> TaylorModel {
    integral(x, libm::expm1, exp)
}

pub(in crate::verify) fn ln(x: TaylorModel) -> TaylorModel {
    integral(x, libm::log, reciprocal)
}

pub(in crate::verify) fn log2(x: TaylorModel) -> TaylorModel {
    ln(x) * Enclosure::near(LOG2_E)
}

pub(in crate::verify) fn log10(x: TaylorModel) -> TaylorModel {
    ln(x) * Enclosure::near(LOG10_E)
}

pub(super) fn log1p(x: TaylorModel) -> TaylorModel {
    integral(x, libm::log1p, |x| reciprocal(x + 1.0))
}

/// Encloses what a formula computes for `log(x, base)`, which is a quotient of two logarithms from
/// libm.
///
/// That quotient snaps to a whole number n if `pow(base, n)` is x, so it may then be off by the
/// error of `pow` over ln x. For n = 0 nothing moves, and otherwise ln x is at least half of ln
/// base.
pub(super) fn computed_logarithm(x: TaylorModel, base: TaylorModel) -> TaylorModel {
    let of_base: TaylorModel = ln(base).with_relative_error(LIBM_ERROR);
    let quotient: TaylorModel =
        (ln(x).with_relative_error(LIBM_ERROR) * reciprocal(of_base)).rounded();
    let moved = Enclosure::from(4.0 * pow_error(quotient.bounds())) / of_base.bounds().min_abs();
    // Among subnormal numbers, `pow` is no longer right to a share of its result.
    let is_small: bool = moved.max_abs() < 0.25 && x.bounds().min_abs() >= f64::MIN_POSITIVE;
    if is_small {
        quotient.with_relative_error(moved.max_abs() + LIBM_ERROR)
    } else {
        TaylorModel::UNKNOWN
    }
}

pub(super) fn minus_one_to_one() -> Enclosure {
    Enclosure::around_zero(1.0)
}

/// Models a sine or a cosine, from functions for its value and its derivative. Whole periods of a
/// sweep are dropped first.
fn sinusoid(x: TaylorModel, value: fn(f64) -> f64, slope: fn(f64) -> f64) -> TaylorModel {
    let x: TaylorModel = x.modulo(Enclosure::near(TAU)).unwrap_or(x);
    let middle: f64 = x.bounds().middle();
    let (value, slope) = (from_libm(value(middle)), from_libm(slope(middle)));
    let terms = [value, slope, -value / 2.0, -slope / 6.0, minus_one_to_one() / 24.0];
    if x.is_known() {
        (x - middle).series(terms).within(minus_one_to_one())
    } else {
        TaylorModel::UNKNOWN
    }
}

pub(in crate::verify) fn sin(x: TaylorModel) -> TaylorModel {
    sinusoid(x, libm::sin, libm::cos)
}

pub(in crate::verify) fn cos(x: TaylorModel) -> TaylorModel {
    sinusoid(x, libm::cos, |x| -libm::sin(x))
}

pub(in crate::verify) fn tan(x: TaylorModel) -> TaylorModel {
    sin(x) * reciprocal(cos(x))
}

/// 1 - x², in a form that stays precise near 1.
fn one_minus_square(x: TaylorModel) -> TaylorModel {
    (-x + 1.0) * (x + 1.0)
}

pub(in crate::verify) fn asin(x: TaylorModel) -> TaylorModel {
    integral(x, libm::asin, |x| reciprocal(sqrt(one_minus_square(x))))
}

pub(in crate::verify) fn acos(x: TaylorModel) -> TaylorModel {
    integral(x, libm::acos, |x| -reciprocal(sqrt(one_minus_square(x))))
}

pub(in crate::verify) fn atan(x: TaylorModel) -> TaylorModel {
    integral(x, libm::atan, |x| reciprocal(square(x) + 1.0))
}

/// The smaller side is divided by the larger, since a large quotient would have a loose model. Where y
/// may be zero and x may not be positive, the sign of a zero decides between π and -π.
pub(super) fn atan2(y: TaylorModel, x: TaylorModel) -> TaylorModel {
    let is_steep: bool = y.bounds().min_abs() > x.bounds().min_abs();
    let (half_turn, quarter_turn) = (Enclosure::near(PI), Enclosure::near(FRAC_PI_2));
    let ([x_least, _], [y_least, y_most]) = (x.range(), y.range());
    match is_steep {
        true if y_least > 0.0 => -atan(x * reciprocal(y)) + quarter_turn,
        true => -atan(x * reciprocal(y)) - quarter_turn,
        false if x_least > 0.0 => atan(y * reciprocal(x)),
        false if y_least > 0.0 => atan(y * reciprocal(x)) + half_turn,
        false if y_most < 0.0 => atan(y * reciprocal(x)) - half_turn,
        false => (minus_one_to_one() * half_turn).into(),
    }
}

pub(super) fn sinh(x: TaylorModel) -> TaylorModel {
    integral(x, libm::sinh, cosh)
}

pub(super) fn cosh(x: TaylorModel) -> TaylorModel {
    (exp(x) + exp(-x)) * 0.5
}

pub(in crate::verify) fn tanh(x: TaylorModel) -> TaylorModel {
    integral(x, libm::tanh, |x| reciprocal(square(cosh(x))))
}

pub(super) fn asinh(x: TaylorModel) -> TaylorModel {
    integral(x, libm::asinh, |x| reciprocal(sqrt(square(x) + 1.0)))
}

pub(super) fn acosh(x: TaylorModel) -> TaylorModel {
    integral(x, super::builtins::acosh, |x| reciprocal(sqrt(-one_minus_square(x))))
}

pub(super) fn atanh(x: TaylorModel) -> TaylorModel {
    integral(x, libm::atanh, |x| reciprocal(one_minus_square(x)))
}

/// 2/√π × exp(-x²).
fn erf_derivative(x: TaylorModel) -> TaylorModel {
    exp(-square(x)) * Enclosure::near(FRAC_2_SQRT_PI)
}

pub(super) fn erf(x: TaylorModel) -> TaylorModel {
    integral(x, libm::erf, erf_derivative)
}

pub(super) fn erfc(x: TaylorModel) -> TaylorModel {
    integral(x, libm::erfc, |x| -erf_derivative(x))
}

pub(super) fn abs(x: TaylorModel) -> TaylorModel {
    most(x, -x).within(Enclosure::between(x.bounds().min_abs(), x.bounds().max_abs()))
}

/// The greater of two values.
pub(in crate::verify) fn most(x: TaylorModel, y: TaylorModel) -> TaylorModel {
    let ([x_least, x_most], [y_least, y_most]) = (x.range(), y.range());
    match (x - y).range() {
        [least, _] if least >= 0.0 => x,
        [_, most] if most <= 0.0 => y,
        _ => x.either(y).within(Enclosure::between(x_least.max(y_least), x_most.max(y_most))),
    }
}

/// The lesser of two values.
pub(in crate::verify) fn least(x: TaylorModel, y: TaylorModel) -> TaylorModel {
    -most(-x, -y)
}

/// Models a rising step function, which exceeds its argument by something from `below` to `above`.
fn staircase(x: TaylorModel, function: fn(f64) -> f64, [below, above]: [f64; 2]) -> TaylorModel {
    monotone(x, |end| function(end).into(), x + Enclosure::between(below, above))
}

pub(super) fn floor(x: TaylorModel) -> TaylorModel {
    staircase(x, libm::floor, [-1.0, 0.0])
}

pub(super) fn ceil(x: TaylorModel) -> TaylorModel {
    staircase(x, libm::ceil, [0.0, 1.0])
}

pub(super) fn trunc(x: TaylorModel) -> TaylorModel {
    staircase(x, libm::trunc, [-1.0, 1.0])
}

pub(super) fn round(x: TaylorModel) -> TaylorModel {
    staircase(x, libm::round, [-0.5, 0.5])
}

pub(super) fn sign(x: TaylorModel) -> TaylorModel {
    monotone(x, |end| super::builtins::sign(end).into(), TaylorModel::UNKNOWN)
}

/// The remainder with the divisor's sign.
pub(super) fn remainder(x: TaylorModel, divisor: TaylorModel) -> TaylorModel {
    let x: TaylorModel =
        divisor.as_constant().and_then(|period| x.modulo(period.into())).unwrap_or(x);
    let quotient: TaylorModel = x * reciprocal(divisor);
    let possible: Enclosure = divisor.bounds().hull(Enclosure::ZERO);
    match floor(quotient).as_constant() {
        _ if !quotient.is_known() => TaylorModel::UNKNOWN,
        Some(times) => (x - divisor * times).within(possible),
        None => possible.into(),
    }
}
