//! The constants and functions that a formula may name. The platform's own libm is never used,
//! since its last bits differ from one machine to the next.

use std::f64::consts::{E, PI, TAU};

use super::tree::{Node, Operator};

const CONSTANTS: [(&str, f64); 3] = [("pi", PI), ("tau", TAU), ("e", E)];

#[derive(Clone, Copy)]
enum Rule {
    OfOne(fn(f64) -> f64),
    OfTwo(fn(f64, f64) -> f64),
    OfTwoOrMore(fn(f64, f64) -> f64),
    Logarithm,
    Modulo,
    Clamp,
    If,
}

const FUNCTIONS: &[(&str, Rule)] = &[
    ("sin", Rule::OfOne(libm::sin)),
    ("cos", Rule::OfOne(libm::cos)),
    ("tan", Rule::OfOne(libm::tan)),
    ("asin", Rule::OfOne(libm::asin)),
    ("acos", Rule::OfOne(libm::acos)),
    ("atan", Rule::OfOne(libm::atan)),
    ("atan2", Rule::OfTwo(libm::atan2)),
    ("sinh", Rule::OfOne(libm::sinh)),
    ("cosh", Rule::OfOne(libm::cosh)),
    ("tanh", Rule::OfOne(libm::tanh)),
    ("asinh", Rule::OfOne(libm::asinh)),
    ("acosh", Rule::OfOne(libm::acosh)),
    ("atanh", Rule::OfOne(libm::atanh)),
    ("exp", Rule::OfOne(libm::exp)),
    ("exp2", Rule::OfOne(libm::exp2)),
    ("expm1", Rule::OfOne(libm::expm1)),
    ("ln", Rule::OfOne(libm::log)),
    ("log", Rule::Logarithm),
    ("log2", Rule::OfOne(libm::log2)),
    ("log10", Rule::OfOne(libm::log10)),
    ("log1p", Rule::OfOne(libm::log1p)),
    ("sqrt", Rule::OfOne(libm::sqrt)),
    ("cbrt", Rule::OfOne(libm::cbrt)),
    ("pow", Rule::OfTwo(libm::pow)),
    ("hypot", Rule::OfTwo(libm::hypot)),
    ("erf", Rule::OfOne(libm::erf)),
    ("erfc", Rule::OfOne(libm::erfc)),
    ("abs", Rule::OfOne(libm::fabs)),
    ("sign", Rule::OfOne(sign)),
    ("floor", Rule::OfOne(libm::floor)),
    ("ceil", Rule::OfOne(libm::ceil)),
    ("trunc", Rule::OfOne(libm::trunc)),
    ("round", Rule::OfOne(libm::round)),
    ("mod", Rule::Modulo),
    ("min", Rule::OfTwoOrMore(least)),
    ("max", Rule::OfTwoOrMore(most)),
    ("clamp", Rule::Clamp),
    ("if", Rule::If),
];

#[derive(Clone, Copy)]
pub(super) struct Builtin(&'static str, Rule);

impl Builtin {
    pub fn named(name: &str) -> Option<Self> {
        FUNCTIONS.iter().find(|(known, _)| *known == name).map(|&(name, rule)| Self(name, rule))
    }

    pub fn all_names() -> Vec<&'static str> {
        FUNCTIONS.iter().map(|&(name, _)| name).collect()
    }

    /// The error says how many arguments it takes.
    pub fn call(self, arguments: Vec<Node>) -> Result<Node, &'static str> {
        let Self(name, rule) = self;
        let of_one = |function, argument: Node| Node::CallOfOne(name, function, Box::new(argument));
        let of_two = |function, pair: [Node; 2]| Node::CallOfTwo(name, function, Box::new(pair));
        match rule {
            Rule::OfOne(function) => {
                exactly(arguments, "one argument").map(|[x]| of_one(function, x))
            }
            Rule::OfTwo(function) => exactly(arguments, TWO).map(|pair| of_two(function, pair)),
            Rule::OfTwoOrMore(function) => {
                let is_enough: bool = arguments.len() > 1;
                let all =
                    arguments.into_iter().reduce(|left, right| of_two(function, [left, right]));
                all.filter(|_| is_enough).ok_or("two or more arguments")
            }
            Rule::Logarithm => match <[Node; 1]>::try_from(arguments) {
                Ok([x]) => Ok(of_one(libm::log, x)),
                Err(arguments) => exactly(arguments, "a number, and perhaps a base")
                    .map(|pair| of_two(logarithm, pair)),
            },
            Rule::Modulo => exactly(arguments, TWO).map(|[x, y]| Operator::Remainder.of(x, y)),
            Rule::Clamp => exactly(arguments, "a number and its two bounds")
                .map(|[x, low, high]| of_two(least, [of_two(most, [x, low]), high])),
            Rule::If => exactly(arguments, "a condition and two results")
                .map(|[condition, then, otherwise]| Node::choice(condition, then, otherwise)),
        }
    }
}

const TWO: &str = "two arguments";

fn exactly<const COUNT: usize>(
    arguments: Vec<Node>,
    takes: &'static str,
) -> Result<[Node; COUNT], &'static str> {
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
