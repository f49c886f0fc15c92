//! Unsigned integer expressions, built with Rust's own operators.

use std::ops;
use std::rc::Rc;

/// Lookups compute in 32 bits wherever they can, since small cores have nothing wider.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Word {
    U32,
    U64,
}

impl Word {
    pub fn holding(value: u64) -> Self {
        if value > Self::U32.largest() { Self::U64 } else { Self::U32 }
    }

    pub fn bits(self) -> u32 {
        match self {
            Self::U32 => 32,
            Self::U64 => 64,
        }
    }

    pub fn largest(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }
}

/// Only the wrapping operators may overflow: evaluation fails if any other does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    WrappingAdd,
    WrappingSubtract,
    WrappingMultiply,
    ShiftLeft,
    ShiftRight,
    And,
    Min,
}

impl Operator {
    pub fn apply(self, left: u64, right: u64, word: Word) -> Option<u64> {
        let in_word = |value: &u64| *value <= word.largest();
        let is_shift = right < word.bits().into();
        match self {
            Self::Add => left.checked_add(right).filter(in_word),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right).filter(in_word),
            Self::WrappingAdd => Some(left.wrapping_add(right) & word.largest()),
            Self::WrappingSubtract => Some(left.wrapping_sub(right) & word.largest()),
            Self::WrappingMultiply => Some(left.wrapping_mul(right) & word.largest()),
            Self::ShiftLeft => is_shift.then(|| (left << right) & word.largest()),
            Self::ShiftRight => is_shift.then(|| left >> right),
            Self::And => Some(left & right),
            Self::Min => Some(left.min(right)),
        }
    }
}

#[derive(Debug)]
pub(crate) enum Node {
    Constant(u64),
    Variable(usize),
    Read(usize, Expr),
    Call(usize, Vec<Expr>),
    Binary(Operator, Expr, Expr),
    /// Widens or truncates to this expression's word.
    Cast(Expr),
}

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub node: Rc<Node>,
    pub word: Word,
}

impl Expr {
    pub(super) fn new(node: Node, word: Word) -> Self {
        Self { node: Rc::new(node), word }
    }

    /// A number modulo the word, as the wrapping operators want a negative one.
    pub fn wrapped(value: i128, word: Word) -> Self {
        Self::new(Node::Constant(value as u64 & word.largest()), word)
    }

    pub fn as_constant(&self) -> Option<u64> {
        match *self.node {
            Node::Constant(value) => Some(value),
            _ => None,
        }
    }

    pub fn cast(self, word: Word) -> Self {
        match self.as_constant() {
            _ if self.word == word => self,
            Some(value) => Self::wrapped(value.into(), word),
            None => Self::new(Node::Cast(self), word),
        }
    }

    pub fn min(&self, other: impl Into<Self>) -> Self {
        self.clone().combine(Operator::Min, other.into())
    }

    pub fn wrapping_mul(self, other: impl Into<Self>) -> Self {
        self.combine(Operator::WrappingMultiply, other.into())
    }

    pub fn wrapping_add(self, other: impl Into<Self>) -> Self {
        self.combine(Operator::WrappingAdd, other.into())
    }

    pub fn wrapping_sub(self, other: impl Into<Self>) -> Self {
        self.combine(Operator::WrappingSubtract, other.into())
    }

    /// Adds a constant of either sign, modulo the word.
    pub fn wrapping_offset(self, offset: i128) -> Self {
        let distance = Self::wrapped(offset.abs(), self.word);
        if offset < 0 { self.wrapping_sub(distance) } else { self.wrapping_add(distance) }
    }

    pub fn uses(&self, variable: usize) -> bool {
        match &*self.node {
            Node::Constant(_) => false,
            Node::Variable(id) => *id == variable,
            Node::Read(_, inner) | Node::Cast(inner) => inner.uses(variable),
            Node::Call(_, arguments) => arguments.iter().any(|argument| argument.uses(variable)),
            Node::Binary(_, left, right) => left.uses(variable) || right.uses(variable),
        }
    }

    /// Folds away what does nothing, so that layouts need no special cases to print cleanly.
    fn combine(self, operator: Operator, other: Self) -> Self {
        use Operator::*;
        let (left, right) = if matches!(operator, ShiftLeft | ShiftRight) {
            (self, other.cast(Word::U32))
        } else {
            let word = self.word.max(other.word);
            (self.cast(word), other.cast(word))
        };
        let word = left.word;
        let constants = (left.as_constant(), right.as_constant());
        if let (Some(one), Some(other)) = constants {
            if let Some(value) = operator.apply(one, other, word) {
                return Self::new(Node::Constant(value), word);
            }
        }
        match (operator, constants) {
            (Add | WrappingAdd, (Some(0), _))
            | (Multiply | WrappingMultiply, (Some(1), _) | (_, Some(0))) => right,
            (Add | WrappingAdd | Subtract | WrappingSubtract, (_, Some(0)))
            | (ShiftLeft | ShiftRight, (_, Some(0)))
            | (Multiply | WrappingMultiply, (Some(0), _) | (_, Some(1))) => left,
            (And, (_, Some(mask))) if mask == word.largest() => left,
            _ => Self::new(Node::Binary(operator, left, right), word),
        }
    }
}

impl From<u64> for Expr {
    fn from(value: u64) -> Self {
        Self::new(Node::Constant(value), Word::holding(value))
    }
}

impl From<&Expr> for Expr {
    fn from(expr: &Expr) -> Self {
        expr.clone()
    }
}

macro_rules! operators {
    ($($name:ident :: $method:ident => $operator:ident),*) => {$(
        impl<Right: Into<Expr>> ops::$name<Right> for Expr {
            type Output = Expr;
            fn $method(self, right: Right) -> Expr {
                self.combine(Operator::$operator, right.into())
            }
        }
        impl<Right: Into<Expr>> ops::$name<Right> for &Expr {
            type Output = Expr;
            fn $method(self, right: Right) -> Expr {
                self.clone().combine(Operator::$operator, right.into())
            }
        }
    )*};
}

operators!(
    Add::add => Add,
    Sub::sub => Subtract,
    Mul::mul => Multiply,
    Shl::shl => ShiftLeft,
    Shr::shr => ShiftRight,
    BitAnd::bitand => And
);
