//! What each operator does to values, and to their intervals.

use super::Interval;

/// On whole numbers without limit. A right shift rounds down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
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

    /// Modulo 2^128. Only a product of two 64-bit values can reach that, and it is then beyond any
    /// type's interval, or wanted modulo a type.
    #[inline(always)]
    pub fn apply(self, left: i128, right: i128) -> i128 {
        match self {
            Self::Add => left.wrapping_add(right),
            Self::Subtract => left.wrapping_sub(right),
            Self::Multiply => left.wrapping_mul(right),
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
            let all =
                [left.least, left.most].map(|one| [at(one, right.least), at(one, right.most)]);
            let (least, most) = (all[0][0].min(all[0][1]), all[0][0].max(all[0][1]));
            Interval::new(least.min(all[1][0]).min(all[1][1]), most.max(all[1][0]).max(all[1][1]))
        };
        match self {
            Self::Add => corners(i128::saturating_add),
            Self::Subtract => corners(i128::saturating_sub),
            Self::Multiply => corners(i128::saturating_mul),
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Less,
    AtLeast,
    Equal,
    Unequal,
}

impl Comparison {
    #[inline(always)]
    pub fn holds(self, left: i128, right: i128) -> bool {
        match self {
            Self::Less => left < right,
            Self::AtLeast => left >= right,
            Self::Equal => left == right,
            Self::Unequal => left != right,
        }
    }

    /// Whether it holds, if it is the same for all values of these intervals.
    pub(super) fn outcome(self, left: Interval, right: Interval) -> Option<bool> {
        let (is_below, is_never_below) = (left.most < right.least, left.least >= right.most);
        match self {
            Self::Equal if left == right && left.least == left.most => Some(true),
            Self::Equal => (is_below || left.least > right.most).then_some(false),
            Self::Unequal => Self::Equal.outcome(left, right).map(|is_equal| !is_equal),
            _ => (is_below || is_never_below).then_some(is_below == (self == Self::Less)),
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Less => "<",
            Self::AtLeast => ">=",
            Self::Equal => "==",
            Self::Unequal => "!=",
        }
    }
}
