//! The abstract domain of a proof over ranges: an integer interval and a Taylor model, which both
//! enclose the same number.
//!
//! Each makes up for the other, in what is known as a reduced product. The interval is exact, and
//! decides branches, indices and overflows. The model knows how the number depends on the input,
//! and so can be compared with the function. After a step, each is narrowed by the other.
//!
//! A model follows sums and products directly. The other steps of fixed-point arithmetic are put as
//! real ones:
//!
//! | step | model |
//! |---|---|
//! | `x >> 4` | x/16, less something from 0 to 15/16 |
//! | `x & 255`, for x from 512 to 767 | x - 512 |
//! | `x ^ 255`, for x from 0 to 255 | 255 - x |
//! | `x % 10`, for x from 30 to 39 | x - 30 |
//!
//! A step with no such form keeps only its interval. That is sound, but it usually makes the range
//! fail, and be bisected until the step has one.

use super::intrinsics::toward_zero;
use crate::program::{
    Coding, Comparison, Expr, IntType, Interval, Intrinsic, MANTISSA_BITS, Operator, SIGN_BIT,
    power_of_two, real, truncated,
};
use crate::verify::HIGH_PRODUCT_LOSS;
use crate::verify::approximation::real::{Enclosure, TaylorModel, models};
use crate::verify::math::ROUNDED_EXPONENTS;
use crate::verify::values::{MachineValue, masked_ends};

/// Numbers beyond this size are not followed, so that no later step outgrows an `i128`.
const HUGE: i128 = 1 << 100;

/// Any `u32` above 0, times 2 to this power or to its negative, is far outside the range of floats.
const MAX_SCALE: i128 = 300;

/// What is known of an integer, for each input of a range.
#[derive(Clone, Copy, Debug)]
pub(in crate::verify) enum ModelledInteger {
    /// The interval and the model both enclose the number.
    Number(Interval, TaylorModel),
    /// The number is what these enclose, taken modulo this type. Wrapping would put a jump in the
    /// model, so it is put off: a later cast often undoes it.
    Unwrapped(Interval, TaylorModel, IntType),
    /// The number is the bit pattern of a float, whose value the model encloses.
    Float(TaylorModel),
    /// The number is what `Intrinsic::Rounded` gives for a size that the model encloses, with
    /// this sign.
    Rounded { size: TaylorModel, is_negative: bool },
}

impl ModelledInteger {
    /// The argument itself, as it runs through these numbers.
    pub fn inputs(numbers: Interval) -> Self {
        let [first, last] = [numbers.least, numbers.most].map(Enclosure::of_integer);
        Self::Number(numbers, TaylorModel::through(first, last))
    }

    /// Both arguments of a pair, as they run through a box. One that does not vary is a constant.
    pub fn pairs([first, second]: [Interval; 2]) -> [Self; 2] {
        let [least, most] = [second.least, second.most].map(Enclosure::of_integer);
        match first.count() {
            1 => [Self::flat(first), Self::inputs(second)],
            _ if second.count() == 1 => [Self::inputs(first), Self::flat(second)],
            _ => [Self::inputs(first), Self::Number(second, TaylorModel::across(least, most))],
        }
    }

    /// The same for the pairs of a box whose second argument, less `sign` times the first, lies among
    /// these `gaps`. There must be some such pair.
    pub fn pairs_along([first, second]: [Interval; 2], sign: i128, gaps: Interval) -> [Self; 2] {
        let [x, gap] = Self::pairs([first, gaps]);
        [x, Self::new(second, x.resolved().1 * real(sign) + gap.resolved().1)]
    }

    /// A number of which only an interval is known.
    pub fn flat(numbers: Interval) -> Self {
        Self::Number(numbers, enclosure(numbers).into())
    }

    /// A number that both of these enclose. Each is narrowed by the other.
    pub fn new(numbers: Interval, model: TaylorModel) -> Self {
        let Interval { least, most } = whole_numbers(model);
        let numbers = Interval::new(numbers.least.max(least), numbers.most.min(most));
        Self::Number(numbers, model.within(enclosure(numbers)))
    }

    /// The interval and the model of the number itself. A pending wrap or a float's pattern leaves
    /// only the bounds of its type.
    pub fn resolved(self) -> (Interval, TaylorModel) {
        match self {
            Self::Number(numbers, model) => (numbers, model),
            _ => Self::flat(self.interval()).resolved(),
        }
    }

    /// The number, if it is the same for all inputs.
    fn as_constant(&self) -> Option<i128> {
        let Interval { least, most } = self.interval();
        (least == most).then_some(least)
    }

    /// Whether the number goes evenly from `first` to `last`. That line must be whole at each
    /// input, so that a whole number which is less than 1 from it is on it.
    pub fn is_line(self, first: i128, last: i128) -> bool {
        let line = TaylorModel::through(Enclosure::of_integer(first), Enclosure::of_integer(last));
        (self.resolved().1 - line).bounds().max_abs() < 1.0
    }

    /// Encloses a number near zero that is congruent to this one modulo a type, for a step that
    /// wraps. As a `u32`, 0xffffffff is taken as -1. A product with the large form would wrap at
    /// each step of the other factor, and could not be modelled.
    fn congruent(self, ty: IntType) -> (Interval, TaylorModel) {
        let (numbers, model) = match self {
            Self::Unwrapped(numbers, model, own) if own.bits >= ty.bits => (numbers, model),
            _ => self.resolved(),
        };
        moved_into(numbers, model, IntType { is_signed: true, ..ty })
    }

    /// The number that these enclose, taken modulo a type.
    fn wrapped(numbers: Interval, model: TaylorModel, ty: IntType) -> Self {
        let (numbers, model) = in_one_period(model, ty.bits).unwrap_or((numbers, model));
        // Numbers that span more than the type are not worth following, and might outgrow an
        // `i128`.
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
    pub fn decoded(self, coding: Coding) -> TaylorModel {
        if let (Self::Float(value), Coding::Float) = (self, coding) {
            return value;
        }
        let (numbers, model) = self.resolved();
        if coding == Coding::Whole {
            return model;
        }
        let [first, last] = [numbers.least, numbers.most].map(|pattern| coding.value(pattern));
        if (numbers.least < SIGN_BIT) != (numbers.most < SIGN_BIT) || !last.is_finite() {
            return TaylorModel::UNKNOWN;
        }
        // A float's value is linear in its pattern up to the next exponent. From there on it bends
        // ever further off that line, so the gap at the last pattern bounds all the others.
        let first_of_exponent: i128 = numbers.least >> MANTISSA_BITS << MANTISSA_BITS;
        let step: f64 = coding.value(first_of_exponent + 1) - coding.value(first_of_exponent);
        let bend = Enclosure::from(last)
            - first
            - Enclosure::of_integer(numbers.most - numbers.least) * step;
        let line: TaylorModel = (model - Enclosure::of_integer(numbers.least)) * step + first;
        (line + bend.hull(Enclosure::ZERO)).within(Enclosure::between(first, last))
    }
}

/// An interval of integers as one of doubles, rounded outwards.
pub(super) fn enclosure(numbers: Interval) -> Enclosure {
    Enclosure::of_integer(numbers.least).hull(Enclosure::of_integer(numbers.most))
}

/// The integers within a model's bounds.
fn whole_numbers(model: TaylorModel) -> Interval {
    let [least, most] = model.range();
    Interval::new(truncated(least.ceil()), truncated(most.floor()))
}

/// For a model that sweeps through many periods, encloses a number that has the same lowest `bits`
/// bits, and nearly no sweep. `None` if no sweep can be dropped.
fn in_one_period(model: TaylorModel, bits: u32) -> Option<(Interval, TaylorModel)> {
    let model: TaylorModel = model.modulo(real(1 << bits).into())?;
    let numbers =
        Some(whole_numbers(model)).filter(|&all| Interval::new(-HUGE, HUGE).covers(all))?;
    Some(moved_into(numbers, model, IntType { bits, is_signed: false }))
}

/// Moves the numbers by the multiple of a type's size that brings the least of them into it.
fn moved_into(numbers: Interval, model: TaylorModel, ty: IntType) -> (Interval, TaylorModel) {
    let offset: i128 = ty.wrap(numbers.least) - numbers.least;
    (Interval::new(numbers.least + offset, numbers.most + offset), plus(model, offset))
}

/// Adds an integer to a model.
fn plus(model: TaylorModel, amount: i128) -> TaylorModel {
    if amount == 0 { model } else { model + Enclosure::of_integer(amount) }
}

/// Models a bitwise step with a constant, if that is linear on these numbers.
fn masked(
    operator: Operator,
    numbers: Interval,
    model: TaylorModel,
    mask: i128,
) -> Option<ModelledInteger> {
    let [first, last] = masked_ends(operator, numbers, mask)?;
    let slope: i128 = (last - first).signum();
    let moved: TaylorModel = plus(model * real(slope), first - slope * numbers.least);
    Some(ModelledInteger::new(Interval::new(first.min(last), first.max(last)), moved))
}

/// Encloses 2 to the power of these exponents, for `Intrinsic::Rounded`. One beyond [`MAX_SCALE`]
/// counts as that, which gives the same float. `None` if the helper does not take them.
fn scale(exponents: Interval) -> Option<Enclosure> {
    let power = |exponent: i128| power_of_two(exponent.clamp(-MAX_SCALE, MAX_SCALE) as i32);
    let powers = Enclosure::between(power(exponents.least), power(exponents.most));
    ROUNDED_EXPONENTS.covers(exponents).then_some(powers)
}

impl MachineValue for ModelledInteger {
    fn exactly(number: i128) -> Self {
        Self::Number(Interval::only(number), Enclosure::of_integer(number).into())
    }

    fn interval(self) -> Interval {
        match self {
            Self::Number(numbers, _) => numbers,
            Self::Unwrapped(.., ty) => ty.interval(),
            Self::Float(_) | Self::Rounded { .. } => IntType::unsigned(32).interval(),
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
        let constant: Option<i128> = right.as_constant();
        // Within one piece, most steps only take its terms out of the tables, and need no model.
        if let (Some(left), Some(right)) = (left.as_constant(), constant) {
            return i128::apply(step, operator, wraps, left, right).map(Self::exactly);
        }
        match (left, operator, constant) {
            // A float's pattern can be followed only through a change of its sign.
            (Self::Float(value), Xor, Some(0)) => return Some(Self::Float(value)),
            (Self::Float(value), Xor, Some(SIGN_BIT)) => return Some(Self::Float(-value)),
            (Self::Rounded { size, is_negative }, Xor, Some(sign @ (0 | SIGN_BIT))) => {
                return Some(Self::Rounded { size, is_negative: is_negative != (sign != 0) });
            }
            _ => {}
        }
        if matches!(operator, Add | Subtract | Multiply) {
            let operand = |one: Self| if wraps { one.congruent(step.ty) } else { one.resolved() };
            let ((numbers, model), (others, other)) = (operand(left), operand(right));
            let model: TaylorModel = match operator {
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

    fn of_intrinsic(intrinsic: Intrinsic, arguments: &[Self]) -> Option<Self> {
        match (intrinsic, arguments) {
            (Intrinsic::Rounded { .. }, [value, exponent]) if value.interval().least > 0 => {
                let size: TaylorModel = value.resolved().1 * scale(exponent.interval())?;
                Some(Self::Rounded { size, is_negative: false })
            }
            _ if arguments.iter().all(|argument| argument.interval().count() == 1) => None,
            (Intrinsic::HighProduct, [one, other]) => {
                let product: TaylorModel = one.resolved().1 * other.resolved().1;
                let high: TaylorModel =
                    product * 0.5_f64.powi(32) - TaylorModel::between(0.0, HIGH_PRODUCT_LOSS);
                // No part of the product is negative unless the first factor is.
                let least: i32 = if one.interval().least < 0 { i32::MIN } else { 0 };
                Some(Self::new(Interval::new(least, i32::MAX), high))
            }
            (Intrinsic::Ratio { bits, largest }, [smaller, larger]) => {
                let ((smalls, small), (larges, large)) = (smaller.resolved(), larger.resolved());
                let is_ordered: bool =
                    smalls.least >= 0 && Self::compare(Comparison::AtLeast, *larger, *smaller)?;
                (is_ordered && Interval::new(1, largest).covers(larges)).then_some(())?;
                let quotient: TaylorModel = small * models::reciprocal(large) * real(1 << bits);
                Some(Self::new(
                    Interval::below(1 << bits),
                    quotient - TaylorModel::between(0.0, 1.0),
                ))
            }
            (Intrinsic::Float { fraction, .. }, [fixed]) => {
                let ((numbers, model), unit) = (fixed.resolved(), 0.5_f64.powi(fraction));
                let [first, last] =
                    [numbers.least, numbers.most].map(|end| toward_zero(end) as f64 * unit);
                // Rounding towards zero loses less than `EPSILON` of the value.
                let kept = TaylorModel::between(1.0 - f64::from(f32::EPSILON), 1.0);
                Some(Self::Float((model * unit * kept).within(Enclosure::between(first, last))))
            }
            _ => None,
        }
    }

    /// Two numbers whose intervals overlap may still keep their order, if they move together.
    fn compare(comparison: Comparison, left: Self, right: Self) -> Option<bool> {
        let by_gap = || {
            comparison
                .outcome(whole_numbers(left.resolved().1 - right.resolved().1), Interval::only(0))
        };
        let do_both_move: bool = left.interval().count().min(right.interval().count()) > 1;
        comparison
            .outcome(left.interval(), right.interval())
            .or_else(|| do_both_move.then(by_gap)?)
    }

    fn narrowed(self, part: Interval) -> Self {
        Self::new(part, self.resolved().1)
    }

    fn union(self, other: Self) -> Option<Self> {
        Some(Self::flat(self.interval().union(other.interval())))
    }
}
