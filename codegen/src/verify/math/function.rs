//! The functions of libm that can be generated, and their true values.
//!
//! The value at a point is that of the `libm` crate in doubles, which follows C's Annex F at zeros,
//! infinities and NaNs. Over a range it is a Taylor model.

use std::fmt;
use std::str::FromStr;

use crate::Error;
use crate::verify::TaylorModel;
use crate::verify::approximation::real::models;

/// Beyond this, `exp` and `exp2` are far outside the range of floats, and doubles could overflow.
const MAX_POWER: f64 = 200.0;

/// A function of C's `math.h`, for `float`.
///
/// It parses from its name in any letter case, with or without the final `f`.
///
/// ```
/// use dabiao_codegen::MathFunction;
///
/// assert_eq!("atan2f".parse(), Ok(MathFunction::Atan2));
/// assert_eq!(MathFunction::Log.to_string(), "logf");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum MathFunction {
    /// `sinf(x)`, for an angle in radians.
    Sin,
    /// `cosf(x)`.
    Cos,
    /// `sincosf(x)`, which gives the sine and the cosine together.
    SinCos,
    /// `tanf(x)`.
    Tan,
    /// `asinf(x)`.
    Asin,
    /// `acosf(x)`.
    Acos,
    /// `atanf(x)`.
    Atan,
    /// `atan2f(y, x)`.
    Atan2,
    /// `expf(x)`.
    Exp,
    /// `exp2f(x)`.
    Exp2,
    /// `tanhf(x)`.
    Tanh,
    /// `logf(x)`, the natural logarithm.
    Log,
    /// `log2f(x)`.
    Log2,
    /// `log10f(x)`.
    Log10,
    /// `powf(x, y)`.
    Pow,
    /// `sqrtf(x)`.
    Sqrt,
    /// `hypotf(x, y)`.
    Hypot,
}

/// Each function with its name, its parameters and a summary, in the order of the variants.
const FUNCTIONS: [(MathFunction, &str, &[&str], &str); 17] = [
    (MathFunction::Sin, "sinf", &["x"], "The sine of `x` radians."),
    (MathFunction::Cos, "cosf", &["x"], "The cosine of `x` radians."),
    (MathFunction::SinCos, "sincosf", &["x"], "The sine and the cosine of `x` radians."),
    (MathFunction::Tan, "tanf", &["x"], "The tangent of `x` radians."),
    (MathFunction::Asin, "asinf", &["x"], "The arcsine of `x`, in radians."),
    (MathFunction::Acos, "acosf", &["x"], "The arccosine of `x`, in radians."),
    (MathFunction::Atan, "atanf", &["x"], "The arctangent of `x`, in radians."),
    (MathFunction::Atan2, "atan2f", &["y", "x"], "The angle of the point (`x`, `y`), in radians."),
    (MathFunction::Exp, "expf", &["x"], "e to the power of `x`."),
    (MathFunction::Exp2, "exp2f", &["x"], "2 to the power of `x`."),
    (MathFunction::Tanh, "tanhf", &["x"], "The hyperbolic tangent of `x`."),
    (MathFunction::Log, "logf", &["x"], "The natural logarithm of `x`."),
    (MathFunction::Log2, "log2f", &["x"], "The logarithm of `x` to base 2."),
    (MathFunction::Log10, "log10f", &["x"], "The logarithm of `x` to base 10."),
    (MathFunction::Pow, "powf", &["x", "y"], "`x` to the power of `y`."),
    (MathFunction::Sqrt, "sqrtf", &["x"], "The square root of `x`."),
    (MathFunction::Hypot, "hypotf", &["x", "y"], "The distance from the origin to (`x`, `y`)."),
];

impl MathFunction {
    /// Every function.
    pub fn all() -> impl Iterator<Item = Self> {
        FUNCTIONS.iter().map(|&(function, ..)| function)
    }

    /// Its name in C, such as `sinf`.
    pub fn name(self) -> &'static str {
        FUNCTIONS[self as usize].1
    }

    /// The names of its arguments, in order.
    pub fn parameters(self) -> &'static [&'static str] {
        FUNCTIONS[self as usize].2
    }

    /// A sentence for its doc comment.
    pub(crate) fn summary(self) -> &'static str {
        FUNCTIONS[self as usize].3
    }

    /// The name of its twin for `double`, such as `sin`.
    pub(crate) fn double_name(self) -> &'static str {
        &self.name()[..self.name().len() - 1]
    }

    /// The function for each of its results.
    pub(crate) fn results(self) -> Vec<Self> {
        if self == Self::SinCos { vec![Self::Sin, Self::Cos] } else { vec![self] }
    }

    /// Whether its argument is an angle.
    pub(crate) fn takes_angle(self) -> bool {
        matches!(self, Self::Sin | Self::Cos | Self::SinCos | Self::Tan)
    }

    /// The true value of its first result. A function of one argument ignores the second.
    pub(crate) fn at(self, [first, second]: [f64; 2]) -> f64 {
        match self {
            Self::Sin | Self::SinCos => libm::sin(first),
            Self::Cos => libm::cos(first),
            Self::Tan => libm::tan(first),
            Self::Asin => libm::asin(first),
            Self::Acos => libm::acos(first),
            Self::Atan => libm::atan(first),
            Self::Atan2 => libm::atan2(first, second),
            Self::Exp => libm::exp(first),
            Self::Exp2 => libm::exp2(first),
            Self::Tanh => libm::tanh(first),
            Self::Log => libm::log(first),
            Self::Log2 => libm::log2(first),
            Self::Log10 => libm::log10(first),
            Self::Pow => libm::pow(first, second),
            Self::Sqrt => libm::sqrt(first),
            Self::Hypot => libm::hypot(first, second),
        }
    }

    /// Encloses the true values of a function of one argument. An exponential that is far outside
    /// the range of floats is clamped, which changes no verdict.
    pub(super) fn over(self, x: TaylorModel) -> TaylorModel {
        let clamped = || models::least(models::most(x, (-MAX_POWER).into()), MAX_POWER.into());
        match self {
            _ if !x.is_known() => TaylorModel::UNKNOWN,
            Self::Sin | Self::SinCos => models::sin(x),
            Self::Cos => models::cos(x),
            Self::Tan => models::tan(x),
            Self::Asin => models::asin(x),
            Self::Acos => models::acos(x),
            Self::Atan => models::atan(x),
            Self::Exp => models::exp(clamped()),
            Self::Exp2 => models::exp2(clamped()),
            Self::Tanh => models::tanh(x),
            Self::Log => models::ln(x),
            Self::Log2 => models::log2(x),
            Self::Log10 => models::log10(x),
            Self::Sqrt => models::sqrt(x),
            Self::Atan2 | Self::Pow | Self::Hypot => TaylorModel::UNKNOWN,
        }
    }
}

impl fmt::Display for MathFunction {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for MathFunction {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let word: String = text.trim().to_ascii_lowercase();
        let is_named = |one: &Self| [one.name(), one.double_name()].contains(&word.as_str());
        Self::all().find(is_named).ok_or_else(|| Error::NoMathFunction {
            name: text.chars().take(64).collect(),
            known: Self::all().map(Self::name).collect(),
        })
    }
}
