//! The binary operators, and what each does to numbers and to intervals.
//!
//! Both are defined on unbounded integers. Widths, overflow and wrapping belong to the expression
//! that uses the operator. The verifier evaluates programs with [`Operator::apply`] and
//! [`Operator::interval`], so the proof trusts these two functions.

use super::Interval;

/// An operator on whole numbers without limit. A right shift rounds down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    /// The dividend must not be negative, and the divisor must be positive. Rust, C and Python then
    /// agree on the result.
    Divide,
    /// The operands are restricted as for `Divide`.
    Remainder,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
}

impl Operator {
    /// The operator as both Rust and C write it.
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

    /// Whether the low bits of the result depend only on the low bits of the operands, so that it
    /// can be computed modulo any power of two.
    pub fn is_modular(self) -> bool {
        self.is_bitwise() || matches!(self, Self::Add | Self::Subtract | Self::Multiply)
    }

    /// The result, modulo 2^128. Only a product of two 64-bit values can wrap here, and it is then
    /// either outside every type, or wanted modulo a type anyway.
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

    /// Interval arithmetic: returns an interval that holds the result for all operands in these
    /// two. Its ends saturate at those of an `i128`.
    ///
    /// `And` needs a right side that is never negative, and `Or` and `Xor` need two such sides.
    pub fn interval(self, left: Interval, right: Interval) -> Interval {
        // An operator that is monotone in each operand has its extremes where both are extreme.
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
