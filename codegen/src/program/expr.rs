//! Integer expressions, each with its type and the interval of its values.

use std::sync::Arc;

use super::{Condition, IntType, Interval, Operator};

#[derive(Debug, PartialEq)]
pub(crate) enum Node {
    Constant(i128),
    Variable(usize),
    /// An item of the array of this number.
    Read(usize, Expr),
    /// The bytes of the function's text from this index on, lowest first: one, or four for a `u32`.
    Bytes(Expr),
    /// A call of the helper of this number.
    Call(usize, Vec<Expr>),
    /// Both sides have the expression's type, except for the count of a shift. Unless it wraps, a
    /// result outside that type fails verification.
    Binary {
        operator: Operator,
        wraps: bool,
        left: Expr,
        right: Expr,
    },
    /// Widens or truncates to this expression's type.
    Cast(Expr),
    Select(Condition, Expr, Expr),
    /// What a getter returns: a number for each of the program's scalars, or none at all if it
    /// refuses its arguments.
    Answer(Vec<Expr>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Expr {
    pub node: Arc<Node>,
    pub ty: IntType,
    /// What the layout claims. The verifier does not rely on it.
    pub interval: Interval,
    /// The fewest bits worth computing in.
    pub(super) narrowest: u32,
}

impl Expr {
    pub(super) fn new(node: Node, interval: Interval, narrowest: u32) -> Self {
        Self {
            node: Arc::new(node),
            ty: IntType::holding(interval, narrowest),
            interval,
            narrowest,
        }
    }

    /// One that may have any value of its type.
    pub fn of_type(node: Node, ty: IntType) -> Self {
        Self::new(node, ty.interval(), ty.bits)
    }

    pub fn as_constant(&self) -> Option<i128> {
        match *self.node {
            Node::Constant(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_variable(&self) -> Option<usize> {
        match *self.node {
            Node::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    /// The expression as another, shifted right by a constant.
    pub fn as_right_shift(&self) -> Option<(&Self, i128)> {
        match &*self.node {
            Node::Binary { operator: Operator::ShiftRight, left, right, .. } => {
                Some((left, right.as_constant()?))
            }
            _ => None,
        }
    }

    /// An unsigned expression that has the same so many low bits, without any mask that keeps those.
    pub fn unmasked(&self, bits: u32) -> &Self {
        let keeps_them = |mask: i128| mask.trailing_ones() >= bits;
        match &*self.node {
            Node::Binary { operator: Operator::And, left, right, .. }
                if !left.ty.is_signed && right.as_constant().is_some_and(keeps_them) =>
            {
                left
            }
            _ => self,
        }
    }

    /// The expression as another plus a constant.
    pub fn as_offset(&self) -> Option<(&Self, i128)> {
        match &*self.node {
            Node::Binary { operator: Operator::Add, wraps: false, left, right } => {
                Some((left, right.as_constant()?))
            }
            Node::Binary { operator: Operator::Subtract, wraps: false, left, right } => {
                Some((left, -right.as_constant()?))
            }
            _ => None,
        }
    }

    /// The expression without a cast that keeps its value, if its claimed interval is right.
    pub(super) fn uncast(&self) -> &Self {
        match &*self.node {
            Node::Cast(inner) if self.ty.holds(inner.interval) => inner,
            _ => self,
        }
    }

    /// The expression without casts that keep any value. This goes by the types, which the verifier
    /// enforces, and not by the intervals, which it does not.
    pub fn without_widening(&self) -> &Self {
        match &*self.node {
            Node::Cast(inner) if self.ty.holds(inner.without_widening().ty.interval()) => {
                inner.without_widening()
            }
            _ => self,
        }
    }

    /// What it is a cast of, or else itself.
    pub fn before_cast(&self) -> &Self {
        match &*self.node {
            Node::Cast(inner) => inner,
            _ => self,
        }
    }

    /// Calls `visit` on this expression and all within it.
    pub fn walk(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        match &*self.node {
            Node::Constant(_) | Node::Variable(_) => {}
            Node::Read(_, inner) | Node::Bytes(inner) | Node::Cast(inner) => inner.walk(visit),
            Node::Call(_, parts) | Node::Answer(parts) => {
                parts.iter().for_each(|part| part.walk(visit))
            }
            Node::Binary { left, right, .. } => {
                left.walk(visit);
                right.walk(visit);
            }
            Node::Select(condition, chosen, otherwise) => {
                condition.walk(visit);
                chosen.walk(visit);
                otherwise.walk(visit);
            }
        }
    }
}

macro_rules! constants {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Expr {
            fn from(value: $integer) -> Self {
                Self::new(Node::Constant(value as i128), Interval::only(value as i128), 8)
            }
        }
    )*};
}

constants!(i32, u32, i64, usize, i128);

impl From<&Expr> for Expr {
    fn from(expr: &Expr) -> Self {
        expr.clone()
    }
}
