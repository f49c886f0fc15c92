//! The constants and functions that a formula may name. The platform's own libm is never used,
//! since its last bits differ from one machine to the next.

use std::f64::consts::{E, PI, TAU};

use dabiao_codegen::builder::Taylor;

use super::models;
use super::tree::{OfOne, OfTwo, Operator, Subtree};

const CONSTANTS: [(&str, f64); 3] = [("pi", PI), ("tau", TAU), ("e", E)];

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

const fn one(at: fn(f64) -> f64, over: fn(Taylor) -> Taylor) -> Signature {
    Signature::OfOne(OfOne { at, over })
}

const fn two(at: fn(f64, f64) -> f64, over: fn(Taylor, Taylor) -> Taylor) -> Signature {
    Signature::OfTwo(OfTwo { at, over })
}

const LEAST: OfTwo = OfTwo { at: least, over: models::least };
const MOST: OfTwo = OfTwo { at: most, over: models::most };

const FUNCTIONS: &[(&str, Signature)] = &[
    ("sin", one(libm::sin, models::sin)),
    ("cos", one(libm::cos, models::cos)),
    ("tan", one(libm::tan, models::tan)),
    ("asin", one(libm::asin, models::asin)),
    ("acos", one(libm::acos, models::acos)),
    ("atan", one(libm::atan, models::atan)),
    ("atan2", two(libm::atan2, models::atan2)),
    ("sinh", one(libm::sinh, models::sinh)),
    ("cosh", one(libm::cosh, models::cosh)),
    ("tanh", one(libm::tanh, models::tanh)),
    ("asinh", one(libm::asinh, models::asinh)),
    ("acosh", one(libm::acosh, models::acosh)),
    ("atanh", one(libm::atanh, models::atanh)),
    ("exp", one(libm::exp, models::exp)),
    ("exp2", one(libm::exp2, models::exp2)),
    ("expm1", one(libm::expm1, models::expm1)),
    ("ln", one(libm::log, models::ln)),
    ("log", Signature::Logarithm),
    ("log2", one(libm::log2, models::log2)),
    ("log10", one(libm::log10, models::log10)),
    ("log1p", one(libm::log1p, models::log1p)),
    ("sqrt", one(libm::sqrt, models::sqrt)),
    ("cbrt", one(libm::cbrt, models::cbrt)),
    ("pow", two(libm::pow, models::pow)),
    ("hypot", two(libm::hypot, models::hypot)),
    ("erf", one(libm::erf, models::erf)),
    ("erfc", one(libm::erfc, models::erfc)),
    ("abs", one(libm::fabs, models::abs)),
    ("sign", one(sign, models::sign)),
    ("floor", one(libm::floor, models::floor)),
    ("ceil", one(libm::ceil, models::ceil)),
    ("trunc", one(libm::trunc, models::trunc)),
    ("round", one(libm::round, models::round)),
    ("mod", Signature::Modulo),
    ("min", Signature::OfTwoOrMore(LEAST)),
    ("max", Signature::OfTwoOrMore(MOST)),
    ("clamp", Signature::Clamp),
    ("if", Signature::If),
];

#[derive(Clone, Copy)]
pub(super) struct Builtin(&'static str, Signature);

impl Builtin {
    pub fn named(name: &str) -> Option<Self> {
        FUNCTIONS
            .iter()
            .find(|(known, _)| *known == name)
            .map(|&(name, signature)| Self(name, signature))
    }

    pub fn all_names() -> Vec<&'static str> {
        FUNCTIONS.iter().map(|&(name, _)| name).collect()
    }

    /// The error says how many arguments it takes.
    pub fn call(self, arguments: Vec<Subtree>) -> Result<Subtree, &'static str> {
        let Self(name, signature) = self;
        let of_one =
            |function, argument: Subtree| Subtree::CallOfOne(name, function, Box::new(argument));
        let of_two =
            |function, pair: [Subtree; 2]| Subtree::CallOfTwo(name, function, Box::new(pair));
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
            Signature::Logarithm => match <[Subtree; 1]>::try_from(arguments) {
                Ok([x]) => Ok(of_one(OfOne { at: libm::log, over: models::ln }, x)),
                Err(arguments) => exactly(arguments, "a number, and perhaps a base")
                    .map(|pair| of_two(OfTwo { at: logarithm, over: models::logarithm }, pair)),
            },
            Signature::Modulo => exactly(arguments, TWO).map(|[x, y]| Operator::Remainder.of(x, y)),
            Signature::Clamp => exactly(arguments, "a number and its two bounds")
                .map(|[x, low, high]| of_two(LEAST, [of_two(MOST, [x, low]), high])),
            Signature::If => exactly(arguments, "a condition and two results")
                .map(|[condition, then, otherwise]| Subtree::choice(condition, then, otherwise)),
        }
    }
}

const TWO: &str = "two arguments";

fn exactly<const COUNT: usize>(
    arguments: Vec<Subtree>,
    takes: &'static str,
) -> Result<[Subtree; COUNT], &'static str> {
    arguments.try_into().map_err(|_| takes)
}

pub(super) fn constant(name: &str) -> Option<f64> {
    CONSTANTS.iter().find(|(known, _)| *known == name).map(|&(_, value)| value)
}

pub(super) fn constant_names() -> [&'static str; CONSTANTS.len()] {
    CONSTANTS.map(|(name, _)| name)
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
