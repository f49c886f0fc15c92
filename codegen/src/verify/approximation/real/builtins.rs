//! The functions that a formula may name.
//!
//! One table, [`FUNCTIONS`], gives each its name, its value at a point, its model over a range, and
//! how precisely it is computed. The parser looks names up through [`Builtin`].
//!
//! Values come from the `libm` crate. The platform's own libm is never used, since its last bits
//! differ from one machine to the next.

use super::models::{self, LIBM_ERROR};
use super::{Expression, FormulaOperator, TaylorModel};

/// The arguments that a name takes, and what a call of it becomes.
#[derive(Clone, Copy)]
enum CallForm {
    Unary(UnaryFunction),
    Binary(BinaryFunction),
    /// Two or more arguments, folded from the left.
    Variadic(BinaryFunction),
    /// `log(x)`, or `log(x, base)`.
    Logarithm,
    /// `mod(x, y)`, which is `x % y`.
    Modulo,
    /// `clamp(x, low, high)`, which is `min(max(x, low), high)`.
    Clamp,
    /// `if(condition, then, otherwise)`.
    If,
}

/// How near a computed function is to the exact one.
#[derive(Clone, Copy)]
enum Precision {
    Exact,
    /// Within [`LIBM_ERROR`].
    Libm,
    /// Within [`LIBM_ERROR`], and never outside the range from -1 to 1.
    Bounded,
}

/// A function of one argument, with a model of its exact values.
#[derive(Clone, Copy)]
pub struct UnaryFunction {
    pub(super) at: fn(f64) -> f64,
    exact: fn(TaylorModel) -> TaylorModel,
    precision: Precision,
}

/// A function of two arguments, with a model of its computed values.
#[derive(Clone, Copy)]
pub struct BinaryFunction {
    pub(super) at: fn(f64, f64) -> f64,
    pub(super) over: fn(TaylorModel, TaylorModel) -> TaylorModel,
}

impl UnaryFunction {
    /// Encloses the computed values: the exact model, widened by the function's error.
    pub(super) fn over(self, x: TaylorModel) -> TaylorModel {
        let exact: TaylorModel = (self.exact)(x);
        match self.precision {
            Precision::Exact => exact,
            Precision::Libm => exact.with_relative_error(LIBM_ERROR),
            Precision::Bounded if !exact.is_known() => exact,
            Precision::Bounded => {
                exact.with_relative_error(LIBM_ERROR).within(models::minus_one_to_one())
            }
        }
    }
}

const fn unary(at: fn(f64) -> f64, exact: fn(TaylorModel) -> TaylorModel) -> CallForm {
    CallForm::Unary(UnaryFunction { at, exact, precision: Precision::Libm })
}

const fn bounded(at: fn(f64) -> f64, exact: fn(TaylorModel) -> TaylorModel) -> CallForm {
    CallForm::Unary(UnaryFunction { at, exact, precision: Precision::Bounded })
}

const fn exact(at: fn(f64) -> f64, exact: fn(TaylorModel) -> TaylorModel) -> CallForm {
    CallForm::Unary(UnaryFunction { at, exact, precision: Precision::Exact })
}

const fn binary(
    at: fn(f64, f64) -> f64,
    over: fn(TaylorModel, TaylorModel) -> TaylorModel,
) -> CallForm {
    CallForm::Binary(BinaryFunction { at, over })
}

const LN: UnaryFunction =
    UnaryFunction { at: libm::log, exact: models::ln, precision: Precision::Libm };
const LOGARITHM: BinaryFunction =
    BinaryFunction { at: logarithm, over: models::computed_logarithm };
const LEAST: BinaryFunction = BinaryFunction { at: least, over: models::least };
const MOST: BinaryFunction = BinaryFunction { at: most, over: models::most };

const FUNCTIONS: &[(&str, CallForm)] = &[
    ("sin", bounded(libm::sin, models::sin)),
    ("cos", bounded(libm::cos, models::cos)),
    ("tan", unary(libm::tan, models::tan)),
    ("asin", unary(libm::asin, models::asin)),
    ("acos", unary(libm::acos, models::acos)),
    ("atan", unary(libm::atan, models::atan)),
    ("atan2", binary(libm::atan2, |y, x| models::atan2(y, x).with_relative_error(LIBM_ERROR))),
    ("sinh", unary(libm::sinh, models::sinh)),
    ("cosh", unary(libm::cosh, models::cosh)),
    ("tanh", bounded(libm::tanh, models::tanh)),
    ("asinh", unary(libm::asinh, models::asinh)),
    ("acosh", unary(acosh, models::acosh)),
    ("atanh", unary(libm::atanh, models::atanh)),
    ("exp", unary(libm::exp, models::exp)),
    ("exp2", unary(libm::exp2, models::exp2)),
    ("expm1", unary(libm::expm1, models::expm1)),
    ("ln", CallForm::Unary(LN)),
    ("log", CallForm::Logarithm),
    ("log2", unary(libm::log2, models::log2)),
    ("log10", unary(libm::log10, models::log10)),
    ("log1p", unary(libm::log1p, models::log1p)),
    ("sqrt", unary(libm::sqrt, models::sqrt)),
    ("cbrt", unary(libm::cbrt, models::cbrt)),
    ("pow", binary(libm::pow, models::computed_pow)),
    ("hypot", binary(libm::hypot, |x, y| models::hypot(x, y).with_relative_error(LIBM_ERROR))),
    ("erf", bounded(libm::erf, models::erf)),
    ("erfc", unary(libm::erfc, models::erfc)),
    ("abs", exact(libm::fabs, models::abs)),
    ("sign", exact(sign, models::sign)),
    ("floor", exact(libm::floor, models::floor)),
    ("ceil", exact(libm::ceil, models::ceil)),
    ("trunc", exact(libm::trunc, models::trunc)),
    ("round", exact(libm::round, models::round)),
    ("mod", CallForm::Modulo),
    ("min", CallForm::Variadic(LEAST)),
    ("max", CallForm::Variadic(MOST)),
    ("clamp", CallForm::Clamp),
    ("if", CallForm::If),
];

/// A function that a formula may call.
#[derive(Clone, Copy)]
pub struct Builtin(&'static str, CallForm);

impl Builtin {
    /// The function of this name.
    pub fn named(name: &str) -> Option<Self> {
        FUNCTIONS.iter().find(|(known, _)| *known == name).map(|&(name, form)| Self(name, form))
    }

    /// The names of all functions.
    pub fn all_names() -> Vec<&'static str> {
        FUNCTIONS.iter().map(|&(name, _)| name).collect()
    }

    /// The formula that calls this function. If the arguments do not suit it, the error says which
    /// it takes.
    pub fn call(self, arguments: Vec<Expression>) -> Result<Expression, &'static str> {
        let Self(name, form) = self;
        let of_one = |function, argument: Expression| {
            Expression::UnaryCall(name, function, Box::new(argument))
        };
        let of_two = |function, pair: [Expression; 2]| {
            Expression::BinaryCall(name, function, Box::new(pair))
        };
        match form {
            CallForm::Unary(function) => {
                exactly(arguments, "one argument").map(|[x]| of_one(function, x))
            }
            CallForm::Binary(function) => {
                exactly(arguments, TWO_ARGUMENTS).map(|pair| of_two(function, pair))
            }
            CallForm::Variadic(function) => {
                let is_enough: bool = arguments.len() > 1;
                let all =
                    arguments.into_iter().reduce(|left, right| of_two(function, [left, right]));
                all.filter(|_| is_enough).ok_or("two or more arguments")
            }
            CallForm::Logarithm => match <[Expression; 1]>::try_from(arguments) {
                Ok([x]) => Ok(of_one(LN, x)),
                Err(arguments) => exactly(arguments, "a number, and perhaps a base")
                    .map(|pair| of_two(LOGARITHM, pair)),
            },
            CallForm::Modulo => {
                exactly(arguments, TWO_ARGUMENTS).map(|[x, y]| FormulaOperator::Remainder.of(x, y))
            }
            CallForm::Clamp => exactly(arguments, "a number and its two bounds")
                .map(|[x, low, high]| of_two(LEAST, [of_two(MOST, [x, low]), high])),
            CallForm::If => exactly(arguments, "a condition and two results")
                .map(|[condition, then, otherwise]| Expression::choice(condition, then, otherwise)),
        }
    }
}

const TWO_ARGUMENTS: &str = "two arguments";

/// The arguments as an array, or the error `takes` if their number is wrong.
fn exactly<const COUNT: usize>(
    arguments: Vec<Expression>,
    takes: &'static str,
) -> Result<[Expression; COUNT], &'static str> {
    arguments.try_into().map_err(|_| takes)
}

/// `acosh`, with a NaN below 1. libm gives numbers for some arguments there, though there is no
/// value.
pub(super) fn acosh(x: f64) -> f64 {
    if x < 1.0 { f64::NAN } else { libm::acosh(x) }
}

/// -1, 0 or 1.
pub(super) fn sign(x: f64) -> f64 {
    f64::from(x > 0.0) - f64::from(x < 0.0)
}

// libm's `fmin` and `fmax` are not used, since they may return either zero for -0 and 0.
fn least(x: f64, y: f64) -> f64 {
    if y < x { y } else { x }
}

fn most(x: f64, y: f64) -> f64 {
    if y > x { y } else { x }
}

/// The logarithm to any base. A whole power of the base gives its exponent exactly, or else
/// `floor(log(1000, 10))` would be 2.
fn logarithm(x: f64, base: f64) -> f64 {
    let quotient: f64 = libm::log(x) / libm::log(base);
    let whole: f64 = libm::rint(quotient);
    if quotient.is_finite() && libm::pow(base, whole) == x { whole } else { quotient }
}
