//! What each function makes of a whole range of arguments, as a Taylor model.
//!
//! A proof over ranges trusts this file. Each model encloses what libm gives, as long as libm is
//! within 2^-48 of the true value. A model that cannot tell is unknown, and the range is halved.

use std::f64::consts::{FRAC_2_SQRT_PI, FRAC_PI_2, LN_2, LOG2_E, LOG10_E, PI};

use dabiao_codegen::builder::Taylor;

/// A function that only rises or only falls lies between its values at the ends of a range. That
/// also serves where it has no series, as at the start of a root.
fn monotone(x: Taylor, function: impl Fn(f64) -> f64, series: Taylor) -> Taylor {
    let [first, last] = x.range().map(function);
    let ends: Taylor = Taylor::roughly_between(first, last);
    if x.is_known() && ends.is_known() { series.within(ends.range()) } else { Taylor::UNKNOWN }
}

/// A monotone function, from a model of its slope.
fn integral(x: Taylor, function: fn(f64) -> f64, slope: fn(Taylor) -> Taylor) -> Taylor {
    monotone(x, function, x.integrated(function(x.middle()), slope))
}

/// `function` is x to this power, and is monotone unless the range has both signs.
fn power(x: Taylor, exponent: f64, function: impl Fn(f64) -> f64) -> Taylor {
    // Each term follows from the one before, by the binomial theorem.
    let terms = |at: f64| -> [f64; 5] {
        let mut terms: [f64; 5] = [function(at); 5];
        for order in 1..terms.len() {
            terms[order] = terms[order - 1] / at * (exponent - (order - 1) as f64) / order as f64;
        }
        terms
    };
    let [series @ .., _] = terms(x.middle());
    let [first, last] = x.range().map(|end| terms(end)[4].abs());
    let has_series: bool = x.smallest() > 0.0;
    let series: Taylor = if has_series { x.through(series, first + last) } else { Taylor::UNKNOWN };
    monotone(x, function, series)
}

pub(super) fn reciprocal(x: Taylor) -> Taylor {
    if x.smallest() > 0.0 { power(x, -1.0, f64::recip) } else { Taylor::UNKNOWN }
}

pub(super) fn sqrt(x: Taylor) -> Taylor {
    power(x, 0.5, libm::sqrt)
}

pub(super) fn cbrt(x: Taylor) -> Taylor {
    power(x, 1.0 / 3.0, libm::cbrt)
}

pub(super) fn pow(base: Taylor, exponent: Taylor) -> Taylor {
    let Some(exponent) = exponent.as_constant() else { return exp(exponent * ln(base)) };
    let raised = |x: f64| libm::pow(x, exponent);
    let [least, most] = base.range();
    if least >= 0.0 || most < 0.0 || (most == 0.0 && exponent > 0.0) {
        return power(base, exponent, raised);
    }
    // Across zero, the value there is the only other extreme.
    let between = |end: f64| Taylor::roughly_between(raised(end), raised(0.0));
    between(least).either(between(most))
}

pub(super) fn hypot(x: Taylor, y: Taylor) -> Taylor {
    sqrt(abs(x) * abs(x) + abs(y) * abs(y))
}

pub(super) fn exp(x: Taylor) -> Taylor {
    let (value, largest) = (libm::exp(x.middle()), libm::exp(x.range()[1]));
    monotone(x, libm::exp, x.through([value, value, value / 2.0, value / 6.0], largest / 23.0))
}

pub(super) fn exp2(x: Taylor) -> Taylor {
    monotone(x, libm::exp2, exp(x * LN_2))
}

pub(super) fn expm1(x: Taylor) -> Taylor {
    integral(x, libm::expm1, exp)
}

pub(super) fn ln(x: Taylor) -> Taylor {
    integral(x, libm::log, reciprocal)
}

pub(super) fn log2(x: Taylor) -> Taylor {
    ln(x) * LOG2_E
}

pub(super) fn log10(x: Taylor) -> Taylor {
    ln(x) * LOG10_E
}

pub(super) fn log1p(x: Taylor) -> Taylor {
    integral(x, libm::log1p, |x| reciprocal(x + 1.0))
}

pub(super) fn logarithm(x: Taylor, base: Taylor) -> Taylor {
    ln(x) * reciprocal(ln(base))
}

/// A sine or a cosine, from its value and its slope at the middle.
fn wave(x: Taylor, value: f64, slope: f64) -> Taylor {
    let series: Taylor = x.through([value, slope, -value / 2.0, -slope / 6.0], 1.0 / 23.0);
    if x.is_known() { series.within([-1.0, 1.0]) } else { Taylor::UNKNOWN }
}

pub(super) fn sin(x: Taylor) -> Taylor {
    wave(x, libm::sin(x.middle()), libm::cos(x.middle()))
}

pub(super) fn cos(x: Taylor) -> Taylor {
    wave(x, libm::cos(x.middle()), -libm::sin(x.middle()))
}

pub(super) fn tan(x: Taylor) -> Taylor {
    sin(x) * reciprocal(cos(x))
}

/// 1 - x², in a form that stays precise near 1.
fn short_of_one(x: Taylor) -> Taylor {
    (-x + 1.0) * (x + 1.0)
}

pub(super) fn asin(x: Taylor) -> Taylor {
    integral(x, libm::asin, |x| reciprocal(sqrt(short_of_one(x))))
}

pub(super) fn acos(x: Taylor) -> Taylor {
    integral(x, libm::acos, |x| -reciprocal(sqrt(short_of_one(x))))
}

pub(super) fn atan(x: Taylor) -> Taylor {
    integral(x, libm::atan, |x| reciprocal(x * x + 1.0))
}

pub(super) fn atan2(y: Taylor, x: Taylor) -> Taylor {
    if x.range()[0] > 0.0 {
        atan(y * reciprocal(x))
    } else if y.smallest() > 0.0 {
        -atan(x * reciprocal(y)) + FRAC_PI_2.copysign(y.middle())
    } else {
        Taylor::roughly_between(-PI, PI)
    }
}

pub(super) fn sinh(x: Taylor) -> Taylor {
    integral(x, libm::sinh, cosh)
}

pub(super) fn cosh(x: Taylor) -> Taylor {
    (exp(x) + exp(-x)) * 0.5
}

pub(super) fn tanh(x: Taylor) -> Taylor {
    integral(x, libm::tanh, |x| reciprocal(cosh(x) * cosh(x)))
}

pub(super) fn asinh(x: Taylor) -> Taylor {
    integral(x, libm::asinh, |x| reciprocal(sqrt(x * x + 1.0)))
}

pub(super) fn acosh(x: Taylor) -> Taylor {
    integral(x, libm::acosh, |x| reciprocal(sqrt(-short_of_one(x))))
}

pub(super) fn atanh(x: Taylor) -> Taylor {
    integral(x, libm::atanh, |x| reciprocal(short_of_one(x)))
}

pub(super) fn erf(x: Taylor) -> Taylor {
    integral(x, libm::erf, |x| exp(-(x * x)) * FRAC_2_SQRT_PI)
}

pub(super) fn erfc(x: Taylor) -> Taylor {
    integral(x, libm::erfc, |x| exp(-(x * x)) * -FRAC_2_SQRT_PI)
}

pub(super) fn abs(x: Taylor) -> Taylor {
    most(x, -x).within([x.smallest(), x.largest()])
}

pub(super) fn most(x: Taylor, y: Taylor) -> Taylor {
    let ([x_least, x_most], [y_least, y_most]) = (x.range(), y.range());
    match (x - y).range() {
        [least, _] if least >= 0.0 => x,
        [_, most] if most <= 0.0 => y,
        _ => x.either(y).within([x_least.max(y_least), x_most.max(y_most)]),
    }
}

pub(super) fn least(x: Taylor, y: Taylor) -> Taylor {
    -most(-x, -y)
}

/// A staircase that rises, and stays within these distances of its argument.
fn stairs(x: Taylor, function: fn(f64) -> f64, [below, above]: [f64; 2]) -> Taylor {
    (x + Taylor::between(below, above)).within(x.range().map(function))
}

pub(super) fn floor(x: Taylor) -> Taylor {
    stairs(x, libm::floor, [-1.0, 0.0])
}

pub(super) fn ceil(x: Taylor) -> Taylor {
    stairs(x, libm::ceil, [0.0, 1.0])
}

pub(super) fn trunc(x: Taylor) -> Taylor {
    stairs(x, libm::trunc, [-1.0, 1.0])
}

pub(super) fn round(x: Taylor) -> Taylor {
    stairs(x, libm::round, [-0.5, 0.5])
}

pub(super) fn sign(x: Taylor) -> Taylor {
    let [first, last] = x.range().map(super::names::sign);
    Taylor::between(first, last)
}

/// The remainder with the divisor's sign.
pub(super) fn remainder(x: Taylor, divisor: Taylor) -> Taylor {
    let quotient: Taylor = x * reciprocal(divisor);
    let possible: Taylor = divisor.either(Taylor::constant(0.0));
    match floor(quotient).as_constant() {
        _ if !quotient.is_known() => Taylor::UNKNOWN,
        Some(times) => (x - divisor * times).within(possible.range()),
        None => Taylor::between(possible.range()[0], possible.range()[1]),
    }
}
