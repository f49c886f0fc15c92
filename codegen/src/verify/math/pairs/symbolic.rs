//! The abstract domain for two arguments: an interval, and what the number means in terms of them.
//!
//! A few real *quantities* are known by name, such as the size of each argument. Each is a
//! significand times 2 to an exponent, and the program works on those two apart, as any library of
//! floats does. The domain follows both through a product:
//!
//! ```text
//! the program has                           which means
//! a = significand(y) * 128                  2^30 · s(y)
//! b = reciprocal(x)                         2^32 · s(x)^-1, within 3e-6 of itself
//! high_product(a, b)                        2^30 · s(y) · s(x)^-1, within 3.01e-6
//! (y >> 23) - (x >> 23)                     e(y) - e(x)
//! ```
//!
//! The last two have the same powers, so together they stand for y/x. Each rounding is folded into
//! the scale as a relative error, which is the classic forward error analysis. Any step that the
//! domain cannot follow keeps only its interval.

use std::array;

use crate::program::{
    Comparison, Expr, Interval, Intrinsic, MANTISSA_BITS, Operator, SIGN_BIT, power_of_two,
};
use crate::verify::HIGH_PRODUCT_LOSS;
use crate::verify::approximation::real::Enclosure;
use crate::verify::math::log_scale;
use crate::verify::values::MachineValue;

/// The real numbers that a value can be expressed in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Quantity {
    /// The size of the first argument. Its exponent is its logarithm, rounded down.
    First,
    /// The same for the second.
    Second,
    /// The logarithm of `First`, to base 2. Its exponent is what a helper gives.
    Logarithm,
    /// √(1 + q²), where q is the smaller size over the larger. Its exponent is 0.
    Secant,
}

/// A product of powers of the quantities, as the power of each.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Monomial([i32; 4]);

/// What a number is known to be.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meaning {
    Unknown,
    /// The bits of a float whose size is this argument's.
    Argument(Quantity),
    /// The bits of a float whose size is the result of the helper that finishes the function.
    Finished,
    /// The log scale of an argument.
    LogScale(Quantity),
    /// That log scale without so many of its low bits, on the way to its exponent.
    ShiftedScale(Quantity, i128),
    /// The monomial's exponent, plus a constant.
    Exponent(Monomial, i128),
    /// The monomial's significand, times some number in this enclosure.
    Significand(Monomial, Enclosure),
}

/// A value of the machine.
#[derive(Clone, Copy)]
pub(super) struct Symbolic {
    pub numbers: Interval,
    pub meaning: Meaning,
    /// For an argument and its log scale: whether the first argument's size is above the second's,
    /// if the case that is being proved says so.
    pub is_first_larger: Option<bool>,
}

impl Monomial {
    pub fn of(quantity: Quantity) -> Self {
        Self(array::from_fn(|at| (at == quantity as usize).into()))
    }

    /// This monomial, times a power of another.
    pub fn times(self, other: Self, power: i32) -> Self {
        Self(array::from_fn(|at| self.0[at] + power * other.0[at]))
    }

    /// Whether both have the same exponent.
    pub fn has_exponent_of(self, other: Self) -> bool {
        self.0[..Quantity::Secant as usize] == other.0[..Quantity::Secant as usize]
    }
}

impl Symbolic {
    pub fn new(numbers: Interval, meaning: Meaning) -> Self {
        Self { numbers, meaning, is_first_larger: None }
    }

    fn as_constant(self) -> Option<i128> {
        (self.numbers.count() == 1).then_some(self.numbers.least)
    }

    /// The number as a significand. A constant is that of the empty monomial.
    fn as_significand(self) -> Option<(Monomial, Enclosure)> {
        match self.meaning {
            Meaning::Significand(monomial, scale) => Some((monomial, scale)),
            _ => Some((Monomial::default(), Enclosure::of_integer(self.as_constant()?))),
        }
    }

    /// The number as an exponent. A constant is an offset from that of the empty monomial.
    fn as_exponent(self) -> Option<(Monomial, i128)> {
        match self.meaning {
            Meaning::Exponent(monomial, offset) => Some((monomial, offset)),
            _ => Some((Monomial::default(), self.as_constant()?)),
        }
    }

    /// What `results` mean, if each is the product of these factors over 2^`shift`, less something
    /// from 0 to `loss`.
    fn product(factors: [Self; 2], shift: i32, loss: f64, results: Interval) -> Option<Meaning> {
        let [(one, scale), (other, other_scale)] =
            [factors[0].as_significand()?, factors[1].as_significand()?];
        let sizes = Enclosure::of_integer(results.least).hull(Enclosure::of_integer(results.most));
        let lost = Enclosure::between(0.0, loss);
        let kept: Enclosure = -(lost / (sizes + lost)) + 1.0;
        Some(Meaning::Significand(
            one.times(other, 1),
            scale * other_scale * power_of_two(-shift) * kept,
        ))
    }

    /// What the results of a step that does not wrap mean.
    fn meaning_of(
        operator: Operator,
        left: Self,
        right: Self,
        results: Interval,
    ) -> Option<Meaning> {
        use Operator::{Add, And, Multiply, Or, ShiftLeft, ShiftRight, Subtract, Xor};
        let shifted = |size: Quantity, lost: i128| match lost == MANTISSA_BITS.into() {
            true => Meaning::Exponent(Monomial::of(size), 0),
            false => Meaning::ShiftedScale(size, lost),
        };
        let power = |count: i128| Self::exactly(1 << count);
        match (left.meaning, operator, right.as_constant()) {
            (meaning @ (Meaning::Argument(_) | Meaning::Finished), And | Or | Xor, Some(mask)) => {
                let size_bits: i128 = if operator == And { SIGN_BIT - 1 } else { 0 };
                (mask % SIGN_BIT == size_bits && mask >> u32::BITS == 0).then_some(meaning)
            }
            (Meaning::LogScale(size), ShiftRight, Some(count)) => Some(shifted(size, count)),
            (Meaning::ShiftedScale(size, lost), ShiftRight, Some(count)) => {
                Some(shifted(size, lost + count))
            }
            (_, ShiftRight, Some(count)) => {
                Self::product([left, power(0)], count as i32, 1.0, results)
            }
            (_, ShiftLeft, Some(count)) => Self::product([left, power(count)], 0, 0.0, results),
            (_, Multiply, _) => Self::product([left, right], 0, 0.0, results),
            (_, Subtract, None)
                if left.as_constant() == Some(0) && right.as_exponent().is_none() =>
            {
                Self::product([right, Self::exactly(-1)], 0, 0.0, results)
            }
            (_, Add | Subtract, _) => {
                let ((one, offset), (other, other_offset)) =
                    (left.as_exponent()?, right.as_exponent()?);
                let monomial: Monomial = one.times(other, if operator == Add { 1 } else { -1 });
                Some(Meaning::Exponent(monomial, operator.apply(offset, other_offset)))
            }
            _ => None,
        }
    }
}

impl MachineValue for Symbolic {
    fn exactly(number: i128) -> Self {
        Self::new(Interval::only(number), Meaning::Unknown)
    }

    fn interval(self) -> Interval {
        self.numbers
    }

    fn cast(self, cast: &Expr) -> Self {
        if cast.ty.holds(self.numbers) {
            self
        } else {
            Self::new(self.numbers.cast(cast), Meaning::Unknown)
        }
    }

    fn apply(
        step: &Expr,
        operator: Operator,
        wraps: bool,
        left: Self,
        right: Self,
    ) -> Option<Self> {
        let apply =
            |wraps: bool| Interval::apply(step, operator, wraps, left.numbers, right.numbers);
        let Some(results) = apply(false) else {
            return Some(Self::new(apply(wraps)?, Meaning::Unknown));
        };
        let meaning: Option<Meaning> = Self::meaning_of(operator, left, right, results);
        Some(Self::new(results, meaning.unwrap_or(Meaning::Unknown)))
    }

    fn of_intrinsic(intrinsic: Intrinsic, arguments: &[Self]) -> Option<Self> {
        match (intrinsic, arguments) {
            (Intrinsic::HighProduct, &[value, share])
                if value.as_constant().and(share.as_constant()).is_none() =>
            {
                let Interval { least, most } =
                    Operator::Multiply.interval(value.numbers, share.numbers);
                let lowest: i128 = (least >> u32::BITS) - HIGH_PRODUCT_LOSS as i128;
                let results = Interval::new(lowest.max(i32::MIN.into()), most >> u32::BITS);
                let meaning = Self::product([value, share], 32, HIGH_PRODUCT_LOSS, results);
                Some(Self::new(results, meaning.unwrap_or(Meaning::Unknown)))
            }
            (
                Intrinsic::LogScale,
                &[float @ Self { numbers, meaning: Meaning::Argument(size), .. }],
            ) => {
                let has_one_sign: bool = numbers.least / SIGN_BIT == numbers.most / SIGN_BIT;
                let [least, most] =
                    [numbers.least, numbers.most].map(|end| log_scale(end % SIGN_BIT));
                let (numbers, meaning) = (Interval::new(least, most), Meaning::LogScale(size));
                has_one_sign.then_some(Self { numbers, meaning, ..float })
            }
            _ => None,
        }
    }

    /// A part of the values no longer stands for all of a case, so it loses its meaning.
    fn narrowed(self, part: Interval) -> Self {
        Self::new(part, Meaning::Unknown)
    }

    /// There is no join, so every run takes one path.
    fn union(self, _: Self) -> Option<Self> {
        None
    }

    fn compare(comparison: Comparison, left: Self, right: Self) -> Option<bool> {
        let are_both: bool = [left.meaning, right.meaning]
            == [Quantity::First, Quantity::Second].map(Meaning::LogScale);
        let by_order =
            left.is_first_larger.filter(|_| are_both && comparison == Comparison::Greater);
        by_order.or_else(|| comparison.outcome(left.numbers, right.numbers))
    }
}
