//! A formula as a tree, and its value at a point.
//!
//! `table::curve::parse` builds the tree. Its value is what doubles give, one operation at a time,
//! with functions from the `libm` crate, so it has the same bits on every machine. This is the
//! definition that a lookup is proved against.
//!
//! A step with no value, such as `sqrt(-1)`, is an error that names the step. So is a remainder or
//! a bit operation on a number whose last digits a double has lost.

#![allow(
    missing_docs,
    reason = "only the parser of formulas uses it, and the operators name themselves"
)]

use std::fmt;

use super::builtins::{BinaryFunction, UnaryFunction};

/// 2^53. A double holds every whole number up to this one.
pub const EXACT_UP_TO: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// A formula. A comparison gives 1 or 0, and any number but 0 counts as true.
#[derive(Clone)]
pub enum Expression {
    Number(f64),
    /// The coordinate at this index of the point.
    Variable(usize),
    Operation(FormulaOperator, Box<[Expression; 2]>),
    /// A call of a function of one argument, with the function's name.
    UnaryCall(&'static str, UnaryFunction, Box<Expression>),
    /// A call of a function of two arguments, with the function's name.
    BinaryCall(&'static str, BinaryFunction, Box<[Expression; 2]>),
    /// A condition and two branches, of which only one is evaluated.
    Choice(Box<[Expression; 3]>),
}

/// An operator of a formula, on doubles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FormulaOperator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    Bits(Bitwise),
}

/// An operator on whole numbers, in two's complement of unlimited width.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bitwise {
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
}

/// The step at which a formula has no value. It displays as a clause, such as `sqrt(-1) is NaN`.
#[derive(Debug)]
pub enum Undefined {
    /// This step gave a NaN.
    NotANumber(String),
    /// This dividend has lost its last digits, so its remainder would be noise.
    InexactRemainder(f64),
    /// A bit operator met this number, which has a fraction or has lost its last bits.
    NoBits(f64),
    /// A shift was by this count, which is below zero.
    NegativeShift(f64),
}

impl fmt::Display for Undefined {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotANumber(step) => write!(formatter, "{step} is NaN, not a number"),
            Self::InexactRemainder(dividend) => write!(
                formatter,
                "{dividend:?} is beyond 2^53, so floating point has lost its remainder"
            ),
            Self::NoBits(operand) => write!(
                formatter,
                "a bit operator takes whole numbers below 2^53, but is given {operand:?}"
            ),
            Self::NegativeShift(count) => write!(formatter, "a shift is by {count}, below zero"),
        }
    }
}

impl Expression {
    pub fn choice(condition: Self, then: Self, otherwise: Self) -> Self {
        Self::Choice(Box::new([condition, then, otherwise]))
    }

    /// A formula that is 1 where this one is true, and otherwise 0.
    pub fn truth(self) -> Self {
        FormulaOperator::Unequal.of(self, Self::Number(0.0))
    }

    /// Constant folding: replaces each constant part with its value, unless it has none, or is so
    /// large that it may have lost digits.
    pub fn folded(mut self) -> Self {
        let parts: &mut [Self] = match &mut self {
            Self::Number(_) | Self::Variable(_) => return self,
            Self::UnaryCall(_, _, argument) => std::slice::from_mut(argument),
            Self::Operation(_, parts) | Self::BinaryCall(_, _, parts) => &mut parts[..],
            Self::Choice(parts) => &mut parts[..],
        };
        for part in parts.iter_mut() {
            *part = std::mem::replace(part, Self::Number(0.0)).folded();
        }
        let is_constant: bool = parts.iter().all(|part| matches!(part, Self::Number(_)));
        let value: Option<f64> = is_constant.then(|| self.at(&[]).ok()).flatten();
        value.filter(|value| value.abs() < EXACT_UP_TO).map_or(self, Self::Number)
    }

    /// The value as an exact integer, for where doubles have too few digits. `None` unless every
    /// part that passes 2^53 is made from smaller whole numbers, by steps that integers can take.
    pub fn exactly_at(&self, point: &[f64]) -> Option<i128> {
        use FormulaOperator::{Add, Bits, Divide, Multiply, Power, Subtract};
        let small = || {
            self.at(point).ok().filter(|value| value.abs() < EXACT_UP_TO && value.fract() == 0.0)
        };
        let by_integers = || match self {
            Self::Operation(operator, sides) => {
                let (left, right) = (sides[0].exactly_at(point)?, sides[1].exactly_at(point)?);
                match operator {
                    Add => left.checked_add(right),
                    Subtract => left.checked_sub(right),
                    Multiply => left.checked_mul(right),
                    Divide => (left.checked_rem(right)? == 0).then(|| left / right),
                    Power => left.checked_pow(right.try_into().ok()?),
                    Bits(Bitwise::ShiftLeft) => {
                        left.checked_mul(2_i128.checked_pow(right.try_into().ok()?)?)
                    }
                    _ => None,
                }
            }
            Self::UnaryCall("exp2", _, power) => {
                2_i128.checked_pow(power.exactly_at(point)?.try_into().ok()?)
            }
            Self::BinaryCall("pow", _, sides) => sides[0]
                .exactly_at(point)?
                .checked_pow(sides[1].exactly_at(point)?.try_into().ok()?),
            Self::Choice(parts) => {
                parts[if parts[0].at(point).ok()? != 0.0 { 1 } else { 2 }].exactly_at(point)
            }
            _ => None,
        };
        by_integers().or_else(|| small().map(|value| value as i128))
    }

    /// The value at a point, which has a coordinate for each variable. A NaN is an error at once,
    /// since `min` or a comparison further up would hide it.
    pub fn at(&self, point: &[f64]) -> Result<f64, Box<Undefined>> {
        match self {
            Self::Number(number) => Ok(*number),
            Self::Variable(place) => Ok(point[*place]),
            Self::Operation(operator, sides) => {
                operator.apply(sides[0].at(point)?, sides[1].at(point)?)
            }
            Self::UnaryCall(name, function, argument) => {
                let argument: f64 = argument.at(point)?;
                defined((function.at)(argument), || format!("{name}({argument:?})"))
            }
            Self::BinaryCall(name, function, arguments) => {
                let (first, second): (f64, f64) =
                    (arguments[0].at(point)?, arguments[1].at(point)?);
                defined((function.at)(first, second), || format!("{name}({first:?}, {second:?})"))
            }
            Self::Choice(parts) => parts[if parts[0].at(point)? != 0.0 { 1 } else { 2 }].at(point),
        }
    }
}

impl FormulaOperator {
    /// The formula that applies this operator to two others.
    pub fn of(self, left: Expression, right: Expression) -> Expression {
        Expression::Operation(self, Box::new([left, right]))
    }

    #[inline]
    pub fn apply(self, left: f64, right: f64) -> Result<f64, Box<Undefined>> {
        let (value, sign): (f64, &str) = match self {
            Self::Add => (left + right, "+"),
            Self::Subtract => (left - right, "-"),
            Self::Multiply => (left * right, "*"),
            Self::Divide => (left / right, "/"),
            Self::Remainder if left.abs() >= EXACT_UP_TO && left.is_finite() => {
                return Err(Box::new(Undefined::InexactRemainder(left)));
            }
            Self::Remainder => (floored_remainder(left, right), "%"),
            Self::Power => (libm::pow(left, right), "^"),
            Self::Less => return Ok((left < right).into()),
            Self::AtMost => return Ok((left <= right).into()),
            Self::Greater => return Ok((left > right).into()),
            Self::AtLeast => return Ok((left >= right).into()),
            Self::Equal => return Ok((left == right).into()),
            Self::Unequal => return Ok((left != right).into()),
            Self::Bits(operator) => return operator.apply(left, right),
        };
        defined(value, || format!("({left:?}) {sign} ({right:?})"))
    }
}

impl Bitwise {
    pub fn apply(self, left: f64, right: f64) -> Result<f64, Box<Undefined>> {
        let bits = |number: f64| match number.abs() < EXACT_UP_TO && number.fract() == 0.0 {
            true => Ok(number as i64),
            false => Err(Box::new(Undefined::NoBits(number))),
        };
        let (first, second): (i64, i64) = (bits(left)?, bits(right)?);
        Ok(match self {
            Self::And => (first & second) as f64,
            Self::Or => (first | second) as f64,
            Self::Xor => (first ^ second) as f64,
            _ if second < 0 => return Err(Box::new(Undefined::NegativeShift(right))),
            Self::ShiftLeft => libm::scalbn(left, second.try_into().unwrap_or(i32::MAX)),
            Self::ShiftRight => (first >> second.min(63)) as f64,
        })
    }
}

/// The remainder with the divisor's sign, so that `x % period` repeats below zero too.
fn floored_remainder(dividend: f64, divisor: f64) -> f64 {
    let rest: f64 = libm::fmod(dividend, divisor);
    if rest != 0.0 && (rest < 0.0) != (divisor < 0.0) { rest + divisor } else { rest }
}

/// The value, or if it is a NaN, an error with the text of its step.
#[inline]
fn defined(value: f64, step: impl FnOnce() -> String) -> Result<f64, Box<Undefined>> {
    if value.is_nan() { Err(Box::new(Undefined::NotANumber(step()))) } else { Ok(value) }
}
