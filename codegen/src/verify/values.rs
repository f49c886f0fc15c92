//! What the machine computes with: single numbers, or intervals that stand for many at once.

use crate::program::{Comparison, Expr, IntType, Interval, Meaning, Operator};

/// Every operation gives a value that stands for all of its possible results. None of them trusts
/// an interval that a layout has claimed.
pub(super) trait MachineValue: Copy {
    fn exactly(number: i128) -> Self;

    fn interval(self) -> Interval;

    /// The number that has these bytes of a text, lowest first. `None` if one is not written yet.
    fn from_bytes(_bytes: &[Self]) -> Option<Self> {
        None
    }

    /// The value in the type of `cast`.
    fn cast(self, cast: &Expr) -> Self;

    /// `None` unless the step is safe for all operands.
    fn apply(step: &Expr, operator: Operator, wraps: bool, left: Self, right: Self)
    -> Option<Self>;

    /// What a helper gives, if its meaning tells more than its steps would.
    fn of_intrinsic(_meaning: Meaning, _arguments: &[Self]) -> Option<Self> {
        None
    }

    /// The value without the numbers outside a part of its interval.
    fn narrowed(self, part: Interval) -> Self;

    /// `None` if no one value can stand for both.
    fn union(self, other: Self) -> Option<Self>;

    /// `None` if the outcome is not the same for all numbers.
    fn compare(comparison: Comparison, left: Self, right: Self) -> Option<bool> {
        comparison.outcome(left.interval(), right.interval())
    }
}

impl MachineValue for i128 {
    #[inline(always)]
    fn exactly(number: i128) -> Self {
        number
    }

    #[inline(always)]
    fn interval(self) -> Interval {
        Interval { least: self, most: self }
    }

    /// A negative number stands for a byte that is not written yet.
    fn from_bytes(bytes: &[Self]) -> Option<Self> {
        bytes.iter().rev().try_fold(0, |whole, &byte| (byte >= 0).then_some((whole << 8) | byte))
    }

    /// The type check has shown that the interval lies within the type, and it is quicker to test.
    #[inline(always)]
    fn cast(self, cast: &Expr) -> Self {
        if cast.interval.has(self) { self } else { cast.ty.wrap(self) }
    }

    #[inline(always)]
    fn apply(
        step: &Expr,
        operator: Operator,
        wraps: bool,
        left: Self,
        right: Self,
    ) -> Option<Self> {
        if !is_defined(operator, step.ty, left, right) {
            return None;
        }
        let exact: i128 = operator.apply(left, right);
        let result: i128 = exact.cast(step);
        (wraps || result == exact).then_some(result)
    }

    fn narrowed(self, _: Interval) -> Self {
        self
    }

    fn union(self, other: Self) -> Option<Self> {
        (self == other).then_some(self)
    }

    #[inline(always)]
    fn compare(comparison: Comparison, left: Self, right: Self) -> Option<bool> {
        Some(comparison.holds(left, right))
    }
}

impl MachineValue for Interval {
    fn exactly(number: i128) -> Self {
        Self::only(number)
    }

    fn interval(self) -> Interval {
        self
    }

    fn from_bytes(bytes: &[Self]) -> Option<Self> {
        Some(Self::new(0, (1_i128 << (8 * bytes.len())) - 1))
    }

    fn cast(self, cast: &Expr) -> Self {
        wrap_uniformly(self, cast.ty).unwrap_or(cast.ty.interval())
    }

    fn apply(
        step: &Expr,
        operator: Operator,
        wraps: bool,
        left: Self,
        right: Self,
    ) -> Option<Self> {
        if left.least == left.most && right.least == right.most {
            return i128::apply(step, operator, wraps, left.least, right.least).map(Self::only);
        }
        let is_safe = |right: i128| is_defined(operator, step.ty, left.least, right);
        let has_interval: bool = match operator {
            Operator::And => right.least >= 0,
            Operator::Or | Operator::Xor => left.least >= 0 && right.least >= 0,
            _ => true,
        };
        if !(is_safe(right.least) && is_safe(right.most) && has_interval) {
            return None;
        }
        let masked: Option<Self> = match operator {
            Operator::And => keep_low_bits(left, right),
            Operator::Or => set_bit(left, right),
            _ => None,
        };
        let exact: Self = masked.unwrap_or(operator.interval(left, right));
        (wraps || step.ty.holds(exact)).then(|| exact.cast(step))
    }

    fn narrowed(self, part: Interval) -> Self {
        part
    }

    fn union(self, other: Self) -> Option<Self> {
        Some(Interval::union(self, other))
    }
}

/// What a mask of low bits leaves of numbers that agree in all higher bits.
fn keep_low_bits(numbers: Interval, masks: Interval) -> Option<Interval> {
    let mask: i128 = masks.most;
    let is_low_bits: bool = masks.least == mask && mask & (mask + 1) == 0;
    (is_low_bits && (numbers.least ^ numbers.most) & !mask == 0)
        .then(|| Interval::new(numbers.least & mask, numbers.most & mask))
}

/// What setting one bit makes of numbers that agree in that bit and all higher ones.
fn set_bit(numbers: Interval, bits: Interval) -> Option<Interval> {
    let bit: i128 = bits.most;
    (bits.least == bit && bit.count_ones() == 1 && numbers.least ^ numbers.most < bit)
        .then(|| Interval::new(numbers.least | bit, numbers.most | bit))
}

/// The languages differ on the other shifts and divisions, or leave them undefined.
#[inline(always)]
fn is_defined(operator: Operator, ty: IntType, left: i128, right: i128) -> bool {
    match operator {
        Operator::ShiftLeft => left >= 0 && 0 <= right && right < ty.bits.into(),
        Operator::ShiftRight => 0 <= right && right < ty.bits.into(),
        Operator::Divide | Operator::Remainder => left >= 0 && right > 0,
        _ => true,
    }
}

/// The numbers after a cast, if it moves them all by the same amount.
pub(super) fn wrap_uniformly(numbers: Interval, ty: IntType) -> Option<Interval> {
    let wrapped = Interval::new(ty.wrap(numbers.least), ty.wrap(numbers.most));
    // A product that has passed 128 bits has lost its ends.
    let is_unsaturated: bool = numbers.least > i128::MIN && numbers.most < i128::MAX;
    (is_unsaturated && wrapped.least <= wrapped.most && wrapped.count() == numbers.count())
        .then_some(wrapped)
}
