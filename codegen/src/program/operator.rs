//! What each operator does to values, and to their intervals.

use super::Interval;

/// An operator on whole numbers without limit. A right shift rounds down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    /// This and `Remainder` take a left side that is not negative, and a positive right one.
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
}

impl Operator {
    /// The same in Rust and C.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
            Self::And => "&",
            Self::Or => "|",
            Self::Xor => "^",
        }
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight)
    }

    pub fn is_bitwise(self) -> bool {
        matches!(self, Self::And | Self::Or | Self::Xor)
    }

    /// Whether the low bits of its result need only the low bits of both sides.
    pub fn is_modular(self) -> bool {
        self.is_bitwise() || matches!(self, Self::Add | Self::Subtract | Self::Multiply)
    }

    /// The result modulo 2^128. Only a product of two 64-bit values can reach that, and it is then
    /// beyond any type's interval, or wanted modulo a type.
    #[inline(always)]
    pub fn apply(self, left: i128, right: i128) -> i128 {
        match self {
            Self::Add => left.wrapping_add(right),
            Self::Subtract => left.wrapping_sub(right),
            Self::Multiply => left.wrapping_mul(right),
            Self::Divide => left / right,
            Self::Remainder => left % right,
            Self::ShiftLeft => left.wrapping_shl(right as u32),
            Self::ShiftRight => left.wrapping_shr(right as u32),
            Self::And => left & right,
            Self::Or => left | right,
            Self::Xor => left ^ right,
        }
    }

    /// Holds every result. `And` needs a right side that is never negative, and `Or` and `Xor` two
    /// such sides.
    pub fn interval(self, left: Interval, right: Interval) -> Interval {
        let corners = |at: fn(i128, i128) -> i128| {
            let (a, b) = (at(left.least, right.least), at(left.least, right.most));
            let (c, d) = (at(left.most, right.least), at(left.most, right.most));
            Interval::new(a.min(b).min(c).min(d), a.max(b).max(c).max(d))
        };
        match self {
            Self::Add => corners(i128::saturating_add),
            Self::Subtract => corners(i128::saturating_sub),
            Self::Multiply => corners(i128::saturating_mul),
            Self::Divide => corners(|value, by| value / by),
            Self::Remainder => Interval::new(0, left.most.min(right.most - 1)),
            Self::ShiftLeft => corners(|value, by| value.saturating_mul(1 << by.clamp(0, 126))),
            Self::ShiftRight => corners(|value, by| value >> by.clamp(0, 127)),
            Self::And if left.least < 0 => Interval::new(0, right.most),
            Self::And => Interval::new(0, left.most.min(right.most)),
            Self::Or | Self::Xor => {
                Interval::new(0, (1_i128 << Interval::new(0, left.most | right.most).bits()) - 1)
            }
        }
    }
}
