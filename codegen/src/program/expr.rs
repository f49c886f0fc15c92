//! Integer expressions, as immutable trees that share their subtrees.
//!
//! Each [`Expr`] carries its type and the interval that its values are claimed to lie in. The two
//! are trusted differently. The type decides what the printed code computes, so the verifier
//! enforces it. The interval only guides the choice of types and the folding of constants. If a
//! layout claims a wrong one, the program may compute something else than was intended, and the
//! verifier rejects it.
//!
//! This file has the trees and the ways to inspect them. `folding` builds them.

use std::sync::Arc;

use super::{Condition, IntType, Interval, Operator};

/// The operation at the root of an expression, with its operands.
#[derive(Debug, PartialEq)]
pub(crate) enum Node {
    Constant(i128),
    /// The variable at this index of the function's variables.
    Variable(usize),
    /// A read of one of the program's arrays: the array's number, and the index.
    Read(usize, Expr),
    /// The bytes of the function's text from this index on, little-endian: one byte for a `u8`, or
    /// four for a `u32`. If the function fills an array, it is one element of that.
    Bytes(Expr),
    /// A call of one of the program's helpers: the helper's number, and the arguments.
    Call(usize, Vec<Expr>),
    /// Both sides have the expression's type, except for the count of a shift. If `wraps` is set,
    /// the result is taken modulo that type. Otherwise a result outside the type fails
    /// verification.
    Binary {
        operator: Operator,
        wraps: bool,
        left: Expr,
        right: Expr,
    },
    /// Widens or truncates to this expression's type.
    Cast(Expr),
    /// The first expression if the condition holds, and otherwise the second. Only the chosen one
    /// is evaluated.
    Select(Condition, Expr, Expr),
    /// What a getter returns: a number for each of the program's scalars, or none at all if it
    /// refuses its arguments.
    Answer(Vec<Expr>),
}

/// A typed expression. Cloning it is cheap.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Expr {
    pub node: Arc<Node>,
    pub ty: IntType,
    /// The values that the layout claims it can take. The verifier does not rely on this.
    pub interval: Interval,
    /// The fewest bits worth computing in on the target. Operators have no access to the program,
    /// so they take this from their operands.
    pub(super) narrowest: u32,
}

impl Expr {
    /// An expression in the narrowest type that holds `interval`, and has at least `narrowest`
    /// bits.
    pub(super) fn new(node: Node, interval: Interval, narrowest: u32) -> Self {
        Self {
            node: Arc::new(node),
            ty: IntType::holding(interval, narrowest),
            interval,
            narrowest,
        }
    }

    /// An expression that may have any value of its type.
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

    /// Splits `value >> count` into its two sides, if the count is a constant.
    pub fn as_right_shift(&self) -> Option<(&Self, i128)> {
        match &*self.node {
            Node::Binary { operator: Operator::ShiftRight, left, right, .. } => {
                Some((left, right.as_constant()?))
            }
            _ => None,
        }
    }

    /// Drops the mask from `value & mask`, if the value is unsigned and the mask keeps its lowest
    /// `bits` bits. A caller that wants only those bits can use either expression.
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

    /// Splits a sum or a difference with a constant into the other operand and the amount that is
    /// added. `None` if it wraps.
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

    /// The expression without its outermost cast, if the claimed interval says that the cast
    /// changes no value.
    pub(super) fn uncast(&self) -> &Self {
        match &*self.node {
            Node::Cast(inner) if self.ty.holds(inner.interval) => inner,
            _ => self,
        }
    }

    /// The expression without the casts that cannot change any value. Unlike `uncast`, this goes by
    /// the types, which the verifier enforces, so a proof may use it.
    pub fn without_widening(&self) -> &Self {
        match &*self.node {
            Node::Cast(inner) if self.ty.holds(inner.without_widening().ty.interval()) => {
                inner.without_widening()
            }
            _ => self,
        }
    }

    /// The operand of a cast, whether or not the cast changes its value. Any other expression is
    /// returned as it is.
    pub fn before_cast(&self) -> &Self {
        match &*self.node {
            Node::Cast(inner) => inner,
            _ => self,
        }
    }

    /// Calls `visit` on this expression, and then on all its subexpressions.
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

/// Lets a layout write a Rust integer wherever an expression is wanted.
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
