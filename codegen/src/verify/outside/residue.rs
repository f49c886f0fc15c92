//! Intervals that also know their remainder, which proves that a step wraps its argument round.

use crate::program::{Expr, IntType, Interval, Operator};
use crate::verify::values::{MachineValue, wrap_uniformly};

#[derive(Clone, Copy)]
pub(super) struct Residue {
    interval: Interval,
    congruence: Option<Congruence>,
}

/// The number is the argument plus `offset`, modulo `modulus`.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Congruence {
    modulus: i128,
    offset: i128,
}

impl Congruence {
    fn plus(self, amount: i128) -> Self {
        Self { offset: (self.offset + amount).rem_euclid(self.modulus), ..self }
    }

    /// The congruence after these numbers are cast, which adds a multiple of a power of two to
    /// each.
    fn wrapped(self, numbers: Interval, ty: IntType) -> Option<Self> {
        match wrap_uniformly(numbers, ty) {
            Some(wrapped) => Some(self.plus(wrapped.least - numbers.least)),
            None => ((1 << ty.bits) % self.modulus == 0).then_some(self),
        }
    }
}

impl Residue {
    pub fn argument(interval: Interval, modulus: i128) -> Self {
        Self { interval, congruence: Some(Congruence { modulus, offset: 0 }) }
    }

    /// Whether it differs from each of these arguments by a multiple of the modulus.
    pub fn is_congruent_to(self, arguments: Interval, modulus: i128) -> bool {
        let are_single: bool = self.interval.count() == 1 && arguments.count() == 1;
        modulus == 1
            || self.congruence == Some(Congruence { modulus, offset: 0 })
            || (are_single && (self.interval.least - arguments.least) % modulus == 0)
    }
}

impl MachineValue for Residue {
    fn exactly(number: i128) -> Self {
        Self { interval: Interval::only(number), congruence: None }
    }

    fn interval(self) -> Interval {
        self.interval
    }

    fn cast(self, cast: &Expr) -> Self {
        let congruence = self.congruence.and_then(|known| known.wrapped(self.interval, cast.ty));
        Self { interval: self.interval.cast(cast), congruence }
    }

    fn apply(
        step: &Expr,
        operator: Operator,
        wraps: bool,
        left: Self,
        right: Self,
    ) -> Option<Self> {
        let mut interval = Interval::apply(step, operator, wraps, left.interval, right.interval)?;
        // Within one turn a remainder only moves the numbers, so that halving them narrows it too.
        let (Interval { least, most }, divisor) = (left.interval, right.interval.least);
        if operator == Operator::Remainder
            && right.interval.count() == 1
            && least / divisor == most / divisor
        {
            interval = Interval::new(least % divisor, most % divisor);
        }
        let (known, amount) = (left.congruence, right.interval.least);
        let propagate = |known: Congruence| {
            let exact: Interval = operator.interval(left.interval, right.interval);
            match operator {
                Operator::Add => known.plus(amount).wrapped(exact, step.ty),
                Operator::Subtract => known.plus(-amount).wrapped(exact, step.ty),
                Operator::Remainder => (amount % known.modulus == 0).then_some(known),
                Operator::And if amount & (amount + 1) == 0 => {
                    ((amount + 1) % known.modulus == 0).then_some(known)
                }
                _ => None,
            }
        };
        let congruence = known.filter(|_| right.interval.count() == 1).and_then(propagate);
        Some(Self { interval, congruence })
    }

    fn narrowed(self, part: Interval) -> Self {
        Self { interval: part, ..self }
    }

    fn union(self, other: Self) -> Option<Self> {
        let congruence = self.congruence.filter(|_| self.congruence == other.congruence);
        Some(Self { interval: self.interval.union(other.interval), congruence })
    }
}
