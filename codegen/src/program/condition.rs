//! Comparisons of two expressions, which is all that an exit, a loop or a choice can test.
//!
//! The IR has no booleans, and no `and` or `or`. A layout makes a [`Condition`] with
//! [`Expr::is_below`] and its kin, which bring both sides to one type. The verifier decides
//! conditions with the methods of [`Comparison`], so the proof trusts those.

use super::{Expr, IntType, Interval};

/// How the left side must relate to the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Less,
    AtLeast,
    Greater,
    Equal,
    Unequal,
}

/// A comparison of two expressions, which have the same type.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Condition {
    pub left: Expr,
    pub comparison: Comparison,
    pub right: Expr,
}

impl Comparison {
    #[inline(always)]
    pub fn holds(self, left: i128, right: i128) -> bool {
        match self {
            Self::Less => left < right,
            Self::AtLeast => left >= right,
            Self::Greater => left > right,
            Self::Equal => left == right,
            Self::Unequal => left != right,
        }
    }

    /// Whether the comparison holds, if that is the same for all values of these intervals.
    pub fn outcome(self, left: Interval, right: Interval) -> Option<bool> {
        let (is_below, is_never_below) = (left.most < right.least, left.least >= right.most);
        match self {
            Self::Less => (is_below || is_never_below).then_some(is_below),
            Self::AtLeast => (is_below || is_never_below).then_some(is_never_below),
            Self::Greater => Self::Less.outcome(right, left),
            Self::Equal if left == right && left.least == left.most => Some(true),
            Self::Equal => (is_below || left.least > right.most).then_some(false),
            Self::Unequal => Self::Equal.outcome(left, right).map(|is_equal| !is_equal),
        }
    }

    /// The part of `numbers` for which comparing with `limit` has this outcome. If `x < 10` is
    /// false, 0..=255 narrows to 10..=255. `None` for `==` and `!=`.
    pub fn narrowing(self, numbers: Interval, limit: i128, outcome: bool) -> Option<Interval> {
        let Interval { least, most } = numbers;
        match (self, outcome) {
            (Self::Less, true) | (Self::AtLeast, false) => {
                Some(Interval::new(least, most.min(limit - 1)))
            }
            (Self::Less, false) | (Self::AtLeast, true) => {
                Some(Interval::new(least.max(limit), most))
            }
            (Self::Greater, _) => Self::AtLeast.narrowing(numbers, limit + 1, outcome),
            (Self::Equal | Self::Unequal, _) => None,
        }
    }

    /// The comparison as Rust, C and Python all write it.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Less => "<",
            Self::AtLeast => ">=",
            Self::Greater => ">",
            Self::Equal => "==",
            Self::Unequal => "!=",
        }
    }
}

impl Condition {
    /// Compares two expressions in the narrowest type that holds both.
    fn new(left: &Expr, comparison: Comparison, right: Expr) -> Self {
        // Readers and lints expect a constant on the right.
        match (left.as_constant(), comparison, right.as_constant()) {
            (Some(limit), Comparison::Less, None) => return right.is_at_least(limit + 1),
            (Some(limit), Comparison::AtLeast, None) => return right.is_below(limit + 1),
            _ => {}
        }
        let narrowest: u32 = left.narrowest.max(right.narrowest);
        let ty = IntType::holding(left.interval.union(right.interval), narrowest);
        Self { left: left.clone().cast(ty), comparison, right: right.cast(ty) }
    }

    /// Whether the condition holds, if the claimed intervals of its sides are enough to tell.
    pub fn outcome(&self) -> Option<bool> {
        self.comparison.outcome(self.left.interval, self.right.interval)
    }

    /// Whether no value of its type meets it, as with `i < 0` for a `u32`. Only a language without
    /// such types has to test it.
    pub fn is_ruled_out_by_type(&self) -> bool {
        let never = |limit: i128| {
            self.comparison.outcome(self.left.ty.interval(), Interval::only(limit)) == Some(false)
        };
        self.right.as_constant().is_some_and(never)
    }

    /// Calls `visit` on both sides, and all within them.
    pub fn walk(&self, visit: &mut impl FnMut(&Expr)) {
        self.left.walk(visit);
        self.right.walk(visit);
    }
}

impl Expr {
    pub fn is_below(&self, other: impl Into<Self>) -> Condition {
        Condition::new(self, Comparison::Less, other.into())
    }

    pub fn is_at_least(&self, other: impl Into<Self>) -> Condition {
        Condition::new(self, Comparison::AtLeast, other.into())
    }

    pub fn is_above(&self, other: impl Into<Self>) -> Condition {
        Condition::new(self, Comparison::Greater, other.into())
    }

    pub fn equals(&self, other: impl Into<Self>) -> Condition {
        Condition::new(self, Comparison::Equal, other.into())
    }

    pub fn differs_from(&self, other: impl Into<Self>) -> Condition {
        Condition::new(self, Comparison::Unequal, other.into())
    }
}
