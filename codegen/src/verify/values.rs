//! What the machine computes with: the interface of an abstract domain, and its two basic
//! instances.
//!
//! An `i128` stands for itself, and so defines what each step means. An [`Interval`] stands for all
//! the numbers in it, and follows them by interval arithmetic. That forgets how values are related,
//! so it may give too wide a result, but never too narrow a one: for `x` in 2..=4, `x - x` is
//! -2..=2.
//!
//! Five more domains are beside the proofs that need them: `Lockstep`, `Residue` in `outside`, `ByteTrace` in
//! `text_keys`, `ModelledInteger` in `approximation::ranges`, and `Symbolic` in `math::pairs`.

use crate::program::{Comparison, Expr, IntType, Interval, Intrinsic, Operator};

/// Some of the runs that a domain takes side by side, with a bit for each.
pub(super) type LaneSet = u32;

/// A value that stands for a set of numbers.
///
/// Every operation must be sound: its result stands for all that it could give for any numbers that
/// its operands stand for. None may trust an interval that a layout has claimed.
pub(super) trait MachineValue: Copy {
    /// The value that stands for this number alone.
    fn exactly(number: i128) -> Self;

    /// An interval that holds every number that the value stands for.
    fn interval(self) -> Interval;

    /// Joins bytes of a text into a little-endian number. `None` if one is not written yet, or if
    /// this domain cannot read texts.
    fn from_bytes(_bytes: &[Self]) -> Option<Self> {
        None
    }

    /// The value modulo the type of the expression `cast`.
    fn cast(self, cast: &Expr) -> Self;

    /// Applies the operator of the expression `step`. `None` unless the step is safe for all
    /// operands.
    fn apply(step: &Expr, operator: Operator, wraps: bool, left: Self, right: Self)
    -> Option<Self>;

    /// The result of an intrinsic, if a formula gives it more precisely than running its helper
    /// would.
    fn of_intrinsic(_meaning: Intrinsic, _arguments: &[Self]) -> Option<Self> {
        None
    }

    /// The value without the numbers outside `part`, which lies within its interval.
    fn narrowed(self, part: Interval) -> Self;

    /// The join: a value that stands for the numbers of both. `None` if the domain has none.
    fn union(self, other: Self) -> Option<Self>;

    /// The outcome of a comparison. `None` unless it is sure to be the same for all numbers.
    fn compare(comparison: Comparison, left: Self, right: Self) -> Option<bool> {
        comparison.outcome(left.interval(), right.interval())
    }

    /// The lanes in which a comparison holds. `None` unless the domain takes runs side by side.
    fn lanes_where(_comparison: Comparison, _left: Self, _right: Self) -> Option<LaneSet> {
        None
    }

    /// This value in some lanes, and `rest` in the others. With no `rest`, they repeat the first of
    /// those lanes.
    fn in_lanes(self, _lanes: LaneSet, _rest: Option<Self>) -> Self {
        self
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

    /// The claimed interval serves only as a quick test. The type check has shown that it lies
    /// within the type, so a number in it needs no wrapping.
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
        let is_mask: bool = operator.is_bitwise() && right.least == right.most;
        let exact: Self = match is_mask.then(|| masked_ends(operator, left, right.least)).flatten()
        {
            Some([first, last]) => Self::new(first.min(last), first.max(last)),
            None => operator.interval(left, right),
        };
        (wraps || step.ty.holds(exact)).then(|| exact.cast(step))
    }

    fn narrowed(self, part: Interval) -> Self {
        part
    }

    fn union(self, other: Self) -> Option<Self> {
        Some(Interval::union(self, other))
    }
}

/// What a bitwise step with a constant makes of the first and the last of these numbers, if the
/// constant has all of the bits that change among them, or none. The step then shifts the numbers,
/// mirrors them, or makes them all one. So 0x123..=0x145 and 0xff give 0x23 and 0x45.
pub(super) fn masked_ends(operator: Operator, numbers: Interval, mask: i128) -> Option<[i128; 2]> {
    let differing: i128 = numbers.least ^ numbers.most;
    let changing: i128 = if differing < 0 { -1 } else { (2 << differing.checked_ilog2()?) - 1 };
    let ends: [i128; 2] = [numbers.least, numbers.most].map(|end| operator.apply(end, mask));
    [0, changing].contains(&(mask & changing)).then_some(ends)
}

/// Whether Rust, C and Python all define the operator for these operands, and agree on it. Overflow
/// is checked apart from this.
#[inline(always)]
fn is_defined(operator: Operator, ty: IntType, left: i128, right: i128) -> bool {
    match operator {
        Operator::ShiftLeft => left >= 0 && 0 <= right && right < ty.bits.into(),
        Operator::ShiftRight => 0 <= right && right < ty.bits.into(),
        Operator::Divide | Operator::Remainder => left >= 0 && right > 0,
        _ => true,
    }
}

/// The numbers after a cast to `ty`, if that moves them all by the same amount. As a `u8`,
/// 256..=260 is 0..=4, but 250..=260 falls into two parts, and gives `None`.
pub(super) fn wrap_uniformly(numbers: Interval, ty: IntType) -> Option<Interval> {
    let wrapped = Interval::new(ty.wrap(numbers.least), ty.wrap(numbers.most));
    // A product that has passed 128 bits has saturated, so its true ends are not known.
    let is_unsaturated: bool = numbers.least > i128::MIN && numbers.most < i128::MAX;
    (is_unsaturated && wrapped.least <= wrapped.most && wrapped.count() == numbers.count())
        .then_some(wrapped)
}
