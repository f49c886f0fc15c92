//! The functions that a formula may name. The platform's own libm is never used,
//! since its last bits differ from one machine to the next.

use super::models::{self, LIBM_ERROR};
use super::{Expression, Operator, Taylor};

#[derive(Clone, Copy)]
enum Signature {
    OfOne(OfOne),
    OfTwo(OfTwo),
    OfTwoOrMore(OfTwo),
    Logarithm,
    Modulo,
    Clamp,
    If,
}

/// How near a computed function is to the exact one.
#[derive(Clone, Copy)]
enum Precision {
    Exact,
    /// It is within [`LIBM_ERROR`].
    Libm,
    /// The same, and it never leaves the range from -1 to 1.
    Bounded,
}

/// A function of one argument, with a model of its exact values.
#[derive(Clone, Copy)]
pub struct OfOne {
    pub(super) at: fn(f64) -> f64,
    exact: fn(Taylor) -> Taylor,
    precision: Precision,
}

/// A function of two arguments, with a model of its computed values.
#[derive(Clone, Copy)]
pub struct OfTwo {
    pub(super) at: fn(f64, f64) -> f64,
    pub(super) over: fn(Taylor, Taylor) -> Taylor,
}

impl OfOne {
    /// Encloses what is computed.
    pub(super) fn over(self, x: Taylor) -> Taylor {
        let exact: Taylor = (self.exact)(x);
        match self.precision {
            Precision::Exact => exact,
            Precision::Libm => exact.give_or_take(LIBM_ERROR),
            Precision::Bounded if !exact.is_known() => exact,
            Precision::Bounded => exact.give_or_take(LIBM_ERROR).within(models::minus_one_to_one()),
        }
    }
}

const fn one(at: fn(f64) -> f64, exact: fn(Taylor) -> Taylor) -> Signature {
    Signature::OfOne(OfOne { at, exact, precision: Precision::Libm })
}

const fn bounded(at: fn(f64) -> f64, exact: fn(Taylor) -> Taylor) -> Signature {
    Signature::OfOne(OfOne { at, exact, precision: Precision::Bounded })
}

const fn exact(at: fn(f64) -> f64, exact: fn(Taylor) -> Taylor) -> Signature {
    Signature::OfOne(OfOne { at, exact, precision: Precision::Exact })
}

const fn two(at: fn(f64, f64) -> f64, over: fn(Taylor, Taylor) -> Taylor) -> Signature {
    Signature::OfTwo(OfTwo { at, over })
}

const LN: OfOne = OfOne { at: libm::log, exact: models::ln, precision: Precision::Libm };
const LOGARITHM: OfTwo = OfTwo { at: logarithm, over: models::computed_logarithm };
const LEAST: OfTwo = OfTwo { at: least, over: models::least };
const MOST: OfTwo = OfTwo { at: most, over: models::most };

const FUNCTIONS: &[(&str, Signature)] = &[
    ("sin", bounded(libm::sin, models::sin)),
    ("cos", bounded(libm::cos, models::cos)),
    ("tan", one(libm::tan, models::tan)),
    ("asin", one(libm::asin, models::asin)),
    ("acos", one(libm::acos, models::acos)),
    ("atan", one(libm::atan, models::atan)),
    ("atan2", two(libm::atan2, |y, x| models::atan2(y, x).give_or_take(LIBM_ERROR))),
    ("sinh", one(libm::sinh, models::sinh)),
    ("cosh", one(libm::cosh, models::cosh)),
    ("tanh", bounded(libm::tanh, models::tanh)),
    ("asinh", one(libm::asinh, models::asinh)),
    ("acosh", one(acosh, models::acosh)),
    ("atanh", one(libm::atanh, models::atanh)),
    ("exp", one(libm::exp, models::exp)),
    ("exp2", one(libm::exp2, models::exp2)),
    ("expm1", one(libm::expm1, models::expm1)),
    ("ln", Signature::OfOne(LN)),
    ("log", Signature::Logarithm),
    ("log2", one(libm::log2, models::log2)),
    ("log10", one(libm::log10, models::log10)),
    ("log1p", one(libm::log1p, models::log1p)),
    ("sqrt", one(libm::sqrt, models::sqrt)),
    ("cbrt", one(libm::cbrt, models::cbrt)),
    ("pow", two(libm::pow, models::computed_pow)),
    ("hypot", two(libm::hypot, |x, y| models::hypot(x, y).give_or_take(LIBM_ERROR))),
    ("erf", bounded(libm::erf, models::erf)),
    ("erfc", one(libm::erfc, models::erfc)),
    ("abs", exact(libm::fabs, models::abs)),
    ("sign", exact(sign, models::sign)),
    ("floor", exact(libm::floor, models::floor)),
    ("ceil", exact(libm::ceil, models::ceil)),
    ("trunc", exact(libm::trunc, models::trunc)),
    ("round", exact(libm::round, models::round)),
    ("mod", Signature::Modulo),
    ("min", Signature::OfTwoOrMore(LEAST)),
    ("max", Signature::OfTwoOrMore(MOST)),
    ("clamp", Signature::Clamp),
    ("if", Signature::If),
];

/// A function that a formula may call.
#[derive(Clone, Copy)]
pub struct Builtin(&'static str, Signature);

impl Builtin {
    /// The function of this name.
    pub fn named(name: &str) -> Option<Self> {
        FUNCTIONS
            .iter()
            .find(|(known, _)| *known == name)
            .map(|&(name, signature)| Self(name, signature))
    }

    /// The names of all functions.
    pub fn all_names() -> Vec<&'static str> {
        FUNCTIONS.iter().map(|&(name, _)| name).collect()
    }

    /// The error says how many arguments it takes.
    pub fn call(self, arguments: Vec<Expression>) -> Result<Expression, &'static str> {
        let Self(name, signature) = self;
        let of_one = |function, argument: Expression| {
            Expression::CallOfOne(name, function, Box::new(argument))
        };
        let of_two =
            |function, pair: [Expression; 2]| Expression::CallOfTwo(name, function, Box::new(pair));
        match signature {
            Signature::OfOne(function) => {
                exactly(arguments, "one argument").map(|[x]| of_one(function, x))
            }
            Signature::OfTwo(function) => {
                exactly(arguments, TWO).map(|pair| of_two(function, pair))
            }
            Signature::OfTwoOrMore(function) => {
                let is_enough: bool = arguments.len() > 1;
                let all =
                    arguments.into_iter().reduce(|left, right| of_two(function, [left, right]));
                all.filter(|_| is_enough).ok_or("two or more arguments")
            }
            Signature::Logarithm => match <[Expression; 1]>::try_from(arguments) {
                Ok([x]) => Ok(of_one(LN, x)),
                Err(arguments) => exactly(arguments, "a number, and perhaps a base")
                    .map(|pair| of_two(LOGARITHM, pair)),
            },
            Signature::Modulo => exactly(arguments, TWO).map(|[x, y]| Operator::Remainder.of(x, y)),
            Signature::Clamp => exactly(arguments, "a number and its two bounds")
                .map(|[x, low, high]| of_two(LEAST, [of_two(MOST, [x, low]), high])),
            Signature::If => exactly(arguments, "a condition and two results")
                .map(|[condition, then, otherwise]| Expression::choice(condition, then, otherwise)),
        }
    }
}

const TWO: &str = "two arguments";

fn exactly<const COUNT: usize>(
    arguments: Vec<Expression>,
    takes: &'static str,
) -> Result<[Expression; COUNT], &'static str> {
    arguments.try_into().map_err(|_| takes)
}

/// libm gives numbers for some arguments below 1, where there is no value.
pub(super) fn acosh(x: f64) -> f64 {
    if x < 1.0 { f64::NAN } else { libm::acosh(x) }
}

pub(super) fn sign(x: f64) -> f64 {
    f64::from(x > 0.0) - f64::from(x < 0.0)
}

// `fmin` and `fmax` may return either zero for -0 and 0.
fn least(x: f64, y: f64) -> f64 {
    if y < x { y } else { x }
}

fn most(x: f64, y: f64) -> f64 {
    if y > x { y } else { x }
}

/// A whole power of the base gives its exponent exactly, or `floor(log(1000, 10))` would be 2.
fn logarithm(x: f64, base: f64) -> f64 {
    let quotient: f64 = libm::log(x) / libm::log(base);
    let whole: f64 = libm::rint(quotient);
    if quotient.is_finite() && libm::pow(base, whole) == x { whole } else { quotient }
}
