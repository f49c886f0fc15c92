//! The constants and functions that a formula may name. The platform's own libm is never used,
//! since its last bits differ from one machine to the next.

use std::f64::consts::{E, PI, TAU};

use super::tree::{Operator, Subtree};

const CONSTANTS: [(&str, f64); 3] = [("pi", PI), ("tau", TAU), ("e", E)];

#[derive(Clone, Copy)]
enum Signature {
    OfOne(fn(f64) -> f64),
    OfTwo(fn(f64, f64) -> f64),
    OfTwoOrMore(fn(f64, f64) -> f64),
    Logarithm,
    Modulo,
    Clamp,
    If,
}

const FUNCTIONS: &[(&str, Signature)] = &[
    ("sin", Signature::OfOne(libm::sin)),
    ("cos", Signature::OfOne(libm::cos)),
    ("tan", Signature::OfOne(libm::tan)),
    ("asin", Signature::OfOne(libm::asin)),
    ("acos", Signature::OfOne(libm::acos)),
    ("atan", Signature::OfOne(libm::atan)),
    ("atan2", Signature::OfTwo(libm::atan2)),
    ("sinh", Signature::OfOne(libm::sinh)),
    ("cosh", Signature::OfOne(libm::cosh)),
    ("tanh", Signature::OfOne(libm::tanh)),
    ("asinh", Signature::OfOne(libm::asinh)),
    ("acosh", Signature::OfOne(libm::acosh)),
    ("atanh", Signature::OfOne(libm::atanh)),
    ("exp", Signature::OfOne(libm::exp)),
    ("exp2", Signature::OfOne(libm::exp2)),
    ("expm1", Signature::OfOne(libm::expm1)),
    ("ln", Signature::OfOne(libm::log)),
    ("log", Signature::Logarithm),
    ("log2", Signature::OfOne(libm::log2)),
    ("log10", Signature::OfOne(libm::log10)),
    ("log1p", Signature::OfOne(libm::log1p)),
    ("sqrt", Signature::OfOne(libm::sqrt)),
    ("cbrt", Signature::OfOne(libm::cbrt)),
    ("pow", Signature::OfTwo(libm::pow)),
    ("hypot", Signature::OfTwo(libm::hypot)),
    ("erf", Signature::OfOne(libm::erf)),
    ("erfc", Signature::OfOne(libm::erfc)),
    ("abs", Signature::OfOne(libm::fabs)),
    ("sign", Signature::OfOne(sign)),
    ("floor", Signature::OfOne(libm::floor)),
    ("ceil", Signature::OfOne(libm::ceil)),
    ("trunc", Signature::OfOne(libm::trunc)),
    ("round", Signature::OfOne(libm::round)),
    ("mod", Signature::Modulo),
    ("min", Signature::OfTwoOrMore(least)),
    ("max", Signature::OfTwoOrMore(most)),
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
                Ok([x]) => Ok(of_one(libm::log, x)),
                Err(arguments) => exactly(arguments, "a number, and perhaps a base")
                    .map(|pair| of_two(logarithm, pair)),
            },
            Signature::Modulo => exactly(arguments, TWO).map(|[x, y]| Operator::Remainder.of(x, y)),
            Signature::Clamp => exactly(arguments, "a number and its two bounds")
                .map(|[x, low, high]| of_two(least, [of_two(most, [x, low]), high])),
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

fn sign(x: f64) -> f64 {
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
