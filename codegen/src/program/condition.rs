//! Comparisons of two expressions.

use super::{Expr, IntType, Interval};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Less,
    AtLeast,
    Greater,
    Equal,
    Unequal,
}

/// Both sides have one type.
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

    /// Whether it holds, if that is the same for all values of these intervals.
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

    /// The numbers for which a comparison with `limit` has this outcome, if it is one of order.
    pub fn narrowing(self, numbers: Interval, limit: i128, outcome: bool) -> Option<Interval> {
        let Interval { least, most } = numbers;
        match (self, outcome) {
            (Self::Less, true) | (Self::AtLeast, false) => {
                Some(Interval::new(least, most.min(limit - 1)))
            }
            (Self::Less, false) | (Self::AtLeast, true) => {
                Some(Interval::new(least.max(limit), most))
            }
            _ => None,
        }
    }

    /// The same in all three languages.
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

    /// Whether it holds, if the intervals that its sides claim are enough to tell.
    pub(super) fn outcome(&self) -> Option<bool> {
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
