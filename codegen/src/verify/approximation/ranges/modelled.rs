//! What the machine computes with over a range of inputs: an exact interval and a Taylor model.

use super::intrinsics::toward_zero;
use crate::program::{
    Coding, Expr, IntType, Interval, MANTISSA_BITS, Meaning, Operator, SIGN_BIT, real, truncated,
};
use crate::verify::HIGH_PRODUCT_LOSS;
use crate::verify::approximation::real::{Enclosure, Taylor};
use crate::verify::values::MachineValue;

const HUGE: i128 = 1 << 100;

#[derive(Clone, Copy, Debug)]
pub(super) enum ModelledInteger {
    /// Both enclose the number.
    Number(Interval, Taylor),
    /// They enclose a number that has yet to wrap into this type. A later cast often undoes the
    /// wrap, which would have broken the model.
    Unwrapped(Interval, Taylor, IntType),
    /// The pattern of a float whose value the model encloses.
    Float(Taylor),
}

impl ModelledInteger {
    /// The inputs themselves.
    pub fn inputs(numbers: Interval) -> Self {
        let [first, last] = [numbers.least, numbers.most].map(Enclosure::of_integer);
        Self::Number(numbers, Taylor::through(first, last))
    }

    fn flat(numbers: Interval) -> Self {
        Self::Number(numbers, enclosure(numbers).into())
    }

    /// Each enclosure narrows the other.
    pub fn new(numbers: Interval, model: Taylor) -> Self {
        let Interval { least, most } = whole_numbers(model);
        let numbers = Interval::new(numbers.least.max(least), numbers.most.min(most));
        Self::Number(numbers, model.within(enclosure(numbers)))
    }

    /// The enclosures of the number itself.
    pub fn resolved(self) -> (Interval, Taylor) {
        match self {
            Self::Number(numbers, model) => (numbers, model),
            Self::Unwrapped(..) | Self::Float(_) => Self::flat(self.interval()).resolved(),
        }
    }

    /// The enclosures of a number near zero that has the same bits in this type. A product with one
    /// far from zero would go round the type at each step of the other factor.
    fn congruent(self, ty: IntType) -> (Interval, Taylor) {
        let (numbers, model) = match self {
            Self::Unwrapped(numbers, model, own) if own.bits >= ty.bits => (numbers, model),
            _ => self.resolved(),
        };
        moved_into(numbers, model, IntType { is_signed: true, ..ty })
    }

    fn wrapped(numbers: Interval, model: Taylor, ty: IntType) -> Self {
        let (numbers, model) = in_one_period(model, ty.bits).unwrap_or((numbers, model));
        // Numbers that go all round the type are not worth following, and might outgrow an `i128`.
        let is_huge: bool = !Interval::new(-HUGE, HUGE).covers(numbers);
        if is_huge || numbers.bits() > ty.bits {
            return Self::flat(ty.interval());
        }
        match moved_into(numbers, model, ty) {
            (numbers, model) if ty.holds(numbers) => Self::new(numbers, model),
            (numbers, model) => Self::Unwrapped(numbers, model, ty),
        }
    }

    /// Encloses the real value that the number stands for.
    pub fn decoded(self, coding: Coding) -> Taylor {
        if let (Self::Float(value), Coding::Float) = (self, coding) {
            return value;
        }
        let (numbers, model) = self.resolved();
        if coding == Coding::Whole {
            return model;
        }
        let [first, last] = [numbers.least, numbers.most].map(|pattern| coding.value(pattern));
        if (numbers.least < SIGN_BIT) != (numbers.most < SIGN_BIT) || !last.is_finite() {
            return Taylor::UNKNOWN;
        }
        // Floats lie on a line up to the next exponent, and from there on bend ever further off it.
        let first_of_exponent: i128 = numbers.least >> MANTISSA_BITS << MANTISSA_BITS;
        let step: f64 = coding.value(first_of_exponent + 1) - coding.value(first_of_exponent);
        let bend = Enclosure::from(last)
            - first
            - Enclosure::of_integer(numbers.most - numbers.least) * step;
        let line: Taylor = (model - Enclosure::of_integer(numbers.least)) * step + first;
        (line + bend.hull(Enclosure::ZERO)).within(Enclosure::between(first, last))
    }
}

fn enclosure(numbers: Interval) -> Enclosure {
    Enclosure::of_integer(numbers.least).hull(Enclosure::of_integer(numbers.most))
}

fn whole_numbers(model: Taylor) -> Interval {
    let [least, most] = model.range();
    Interval::new(truncated(least.ceil()), truncated(most.floor()))
}

/// Numbers with the same low bits as those of a model that sweeps through many periods. `None` if it
/// does not.
fn in_one_period(model: Taylor, bits: u32) -> Option<(Interval, Taylor)> {
    let model: Taylor = model.modulo(real(1 << bits).into())?;
    let numbers =
        Some(whole_numbers(model)).filter(|&all| Interval::new(-HUGE, HUGE).covers(all))?;
    Some(moved_into(numbers, model, IntType { bits, is_signed: false }))
}

/// Moves the numbers by the multiple of a type's size that brings the least of them into it.
fn moved_into(numbers: Interval, model: Taylor, ty: IntType) -> (Interval, Taylor) {
    let offset: i128 = ty.wrap(numbers.least) - numbers.least;
    (Interval::new(numbers.least + offset, numbers.most + offset), plus(model, offset))
}

fn plus(model: Taylor, amount: i128) -> Taylor {
    if amount == 0 { model } else { model + Enclosure::of_integer(amount) }
}

/// A step that only moves or mirrors the numbers, as a mask does that has all their changing bits
/// or none of them.
fn masked(
    operator: Operator,
    numbers: Interval,
    model: Taylor,
    mask: i128,
) -> Option<ModelledInteger> {
    let differing: i128 = numbers.least ^ numbers.most;
    let changing: i128 = if differing < 0 { -1 } else { (2 << differing.checked_ilog2()?) - 1 };
    if mask & changing != 0 && mask & changing != changing {
        return None;
    }
    let (first, last) = (operator.apply(numbers.least, mask), operator.apply(numbers.most, mask));
    let slope: i128 = (last - first).signum();
    let moved: Taylor = plus(model * real(slope), first - slope * numbers.least);
    Some(ModelledInteger::new(Interval::new(first.min(last), first.max(last)), moved))
}

impl MachineValue for ModelledInteger {
    fn exactly(number: i128) -> Self {
        Self::flat(Interval::only(number))
    }

    fn interval(self) -> Interval {
        match self {
            Self::Number(numbers, _) => numbers,
            Self::Unwrapped(.., ty) => ty.interval(),
            Self::Float(_) => IntType::unsigned(32).interval(),
        }
    }

    fn cast(self, cast: &Expr) -> Self {
        if cast.ty.holds(self.interval()) {
            return self;
        }
        let (numbers, model) = self.congruent(cast.ty);
        Self::wrapped(numbers, model, cast.ty)
    }

    fn apply(
        step: &Expr,
        operator: Operator,
        wraps: bool,
        left: Self,
        right: Self,
    ) -> Option<Self> {
        use Operator::{Add, And, Multiply, Or, Remainder, ShiftLeft, ShiftRight, Subtract, Xor};
        let constant: Option<i128> =
            Some(right.interval().least).filter(|&least| least == right.interval().most);
        match (left, operator, constant) {
            (Self::Float(value), Xor, Some(0)) => return Some(Self::Float(value)),
            (Self::Float(value), Xor, Some(SIGN_BIT)) => return Some(Self::Float(-value)),
            _ => {}
        }
        if matches!(operator, Add | Subtract | Multiply) {
            let operand = |one: Self| if wraps { one.congruent(step.ty) } else { one.resolved() };
            let ((numbers, model), (others, other)) = (operand(left), operand(right));
            let model: Taylor = match operator {
                Add => model + other,
                Subtract => model - other,
                _ => model * other,
            };
            let (numbers, model) = Self::new(operator.interval(numbers, others), model).resolved();
            let is_safe: bool = wraps || step.ty.holds(numbers);
            return is_safe.then(|| Self::wrapped(numbers, model, step.ty));
        }
        // The intervals alone show that the step is safe, and the models only narrow its result.
        let (mut numbers, mut model) = left.resolved();
        if let (And, Some(mask @ 1..)) = (operator, constant) {
            (numbers, model) = in_one_period(model, mask.ilog2() + 1).unwrap_or((numbers, model));
        }
        let results = Interval::apply(step, operator, false, numbers, right.interval())?;
        let modelled: Option<Self> = constant.and_then(|right| match operator {
            ShiftLeft => Some(Self::new(results, model * real(1 << right))),
            ShiftRight => {
                let scale: f64 = real(1 << right).recip();
                let rounding: Enclosure = (Enclosure::from(1.0) - scale).hull(Enclosure::ZERO);
                Some(Self::new(results, model * scale - rounding))
            }
            And | Or | Xor => masked(operator, numbers, model, right),
            Remainder if numbers.least / right == numbers.most / right => {
                let rests = Interval::new(numbers.least % right, numbers.most % right);
                Some(Self::new(rests, plus(model, rests.least - numbers.least)))
            }
            _ => None,
        });
        Some(modelled.unwrap_or_else(|| Self::flat(results)))
    }

    fn of_intrinsic(meaning: Meaning, arguments: &[Self]) -> Option<Self> {
        if arguments.iter().all(|argument| argument.interval().count() == 1) {
            return None;
        }
        match (meaning, arguments) {
            (Meaning::HighProduct, [one, other]) => {
                let product: Taylor = one.resolved().1 * other.resolved().1;
                let high: Taylor =
                    product * 0.5_f64.powi(32) - Taylor::between(0.0, HIGH_PRODUCT_LOSS);
                // No part of the product is negative unless the first factor is.
                let least: i32 = if one.interval().least < 0 { i32::MIN } else { 0 };
                Some(Self::new(Interval::new(least, i32::MAX), high))
            }
            (Meaning::Float { fraction, .. }, [fixed]) => {
                let ((numbers, model), unit) = (fixed.resolved(), 0.5_f64.powi(fraction));
                let [first, last] =
                    [numbers.least, numbers.most].map(|end| toward_zero(end) as f64 * unit);
                let kept = Taylor::between(1.0 - f64::from(f32::EPSILON), 1.0);
                Some(Self::Float((model * unit * kept).within(Enclosure::between(first, last))))
            }
            _ => None,
        }
    }

    fn narrowed(self, part: Interval) -> Self {
        Self::new(part, self.resolved().1)
    }

    fn union(self, other: Self) -> Option<Self> {
        Some(Self::flat(self.interval().union(other.interval())))
    }
}
