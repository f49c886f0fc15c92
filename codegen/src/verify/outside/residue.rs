//! The abstract domain that proves a wrap: an interval, and a congruence with the function's
//! argument.
//!
//! An interval shows that a result lies in the domain, but not that it is the right number there.
//! So each value may also know that it equals the argument plus a constant, modulo the domain's
//! length. Adding a constant moves that offset. A remainder or a mask keeps it, if it only takes
//! away multiples of the length. Any other step forgets it.
//!
//! ```text
//! modulo 360      interval        congruent to
//! i               720..=1079      i
//! i - 700         20..=379        i + 20
//! i - 720         0..=359         i              in the domain and congruent: proved
//! ```

use crate::program::{Expr, IntType, Interval, Operator};
use crate::verify::values::{MachineValue, wrap_uniformly};

/// The numbers of an interval, and how they relate to the argument if that is known.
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

    /// The congruence after these numbers are cast to `ty`. A cast adds a multiple of the type's
    /// size to each, so the congruence survives if that multiple is the same for all, or if the
    /// modulus divides the size.
    fn wrapped(self, numbers: Interval, ty: IntType) -> Option<Self> {
        match wrap_uniformly(numbers, ty) {
            Some(wrapped) => Some(self.plus(wrapped.least - numbers.least)),
            None => ((1 << ty.bits) % self.modulus == 0).then_some(self),
        }
    }
}

impl Residue {
    /// The argument itself, anywhere in this interval.
    pub fn argument(interval: Interval, modulus: i128) -> Self {
        Self { interval, congruence: Some(Congruence { modulus, offset: 0 }) }
    }

    /// Whether the value is sure to differ from its argument by a multiple of the modulus.
    /// `arguments` is the interval that the run began with.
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
        // Numbers with one quotient are only shifted by a remainder. Using that lets bisection
        // narrow the result.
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
