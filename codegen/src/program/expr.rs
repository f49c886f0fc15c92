//! Integer expressions, built with Rust's own operators.
//!
//! A layout writes plain arithmetic on whole numbers. Each expression knows the span of its values,
//! and from that takes the narrowest type that is safe, and folds away whatever does nothing.

use std::ops;
use std::rc::Rc;

use super::{Comparison, Operator, Span, Word};

#[derive(Debug)]
pub(crate) enum Node {
    Constant(i128),
    Variable(usize),
    /// From the array of this number.
    Read(usize, Expr),
    /// The place of the last item of this sorted array that is at most the key, or else 0. It is
    /// the one loop, and its turns depend on the array's length alone.
    Search(usize, Expr),
    /// Both sides have the expression's word, except for the count of a shift. Unless it wraps, a
    /// result outside that word fails verification.
    Binary {
        operator: Operator,
        wraps: bool,
        left: Expr,
        right: Expr,
    },
    /// Widens or truncates to this expression's word.
    Cast(Expr),
    Select(Condition, Expr, Expr),
}

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub node: Rc<Node>,
    pub word: Word,
    pub span: Span,
    /// The fewest bits worth computing in.
    pub(super) narrowest: u32,
}

/// Both sides have one word.
#[derive(Clone, Debug)]
pub(crate) struct Condition {
    pub left: Expr,
    pub comparison: Comparison,
    pub right: Expr,
}

impl Condition {
    fn new(left: &Expr, comparison: Comparison, right: Expr) -> Self {
        // Readers and lints expect a constant on the right.
        match (left.as_constant(), comparison, right.as_constant()) {
            (Some(limit), Comparison::Less, None) => return right.is_at_least(limit + 1),
            (Some(limit), Comparison::AtLeast, None) => return right.is_below(limit + 1),
            _ => {}
        }
        let word = Word::holding(left.span.union(right.span), left.narrowest.max(right.narrowest));
        Self { left: left.clone().cast(word), comparison, right: right.cast(word) }
    }

    /// Whether it holds, if the spans alone tell.
    pub(super) fn outcome(&self) -> Option<bool> {
        self.comparison.outcome(self.left.span, self.right.span)
    }
}

impl Expr {
    pub(super) fn new(node: Node, span: Span, narrowest: u32) -> Self {
        Self { node: Rc::new(node), word: Word::holding(span, narrowest), span, narrowest }
    }

    pub fn as_constant(&self) -> Option<i128> {
        match *self.node {
            Node::Constant(value) => Some(value),
            _ => None,
        }
    }

    pub fn is_below(&self, other: impl Into<Self>) -> Condition {
        Condition::new(self, Comparison::Less, other.into())
    }

    pub fn is_at_least(&self, other: impl Into<Self>) -> Condition {
        Condition::new(self, Comparison::AtLeast, other.into())
    }

    pub fn equals(&self, other: impl Into<Self>) -> Condition {
        Condition::new(self, Comparison::Equal, other.into())
    }

    pub fn differs_from(&self, other: impl Into<Self>) -> Condition {
        Condition::new(self, Comparison::Unequal, other.into())
    }

    /// The same value, which the caller knows to lie in `span`. If the caller is wrong, the lookup
    /// fails verification.
    pub fn within(&self, span: Span) -> Self {
        let least = span.least.max(self.span.least);
        let span = Span::new(least, span.most.min(self.span.most).max(least));
        if span.least == span.most {
            return span.least.into();
        }
        let word = Word::holding(span, self.narrowest);
        let narrowed = match &*self.node {
            // A difference that is known not to be negative needs no sign.
            Node::Binary { operator: Operator::Subtract, wraps: false, left, right }
                if word.holds(left.span.union(right.span)) =>
            {
                let (left, right) = (left.clone().cast(word), right.clone().cast(word));
                Self::new(
                    Node::Binary { operator: Operator::Subtract, wraps: false, left, right },
                    span,
                    self.narrowest,
                )
            }
            Node::Binary { .. } | Node::Cast(_) if word.bits < self.word.bits => {
                self.low_bits(word.bits)
            }
            _ => self.clone(),
        };
        Self { span, ..narrowed.cast(word) }
    }

    /// A left shift whose result the caller knows to lie in `span`, so that it needs no wider word.
    pub fn shifted_left_within(&self, count: Self, span: Span) -> Self {
        let most = self.span.most.saturating_mul(1 << count.span.most).min(span.most);
        let (span, narrowest) = (Span::new(0, most), self.narrowest);
        if count.as_constant().is_some() || self.as_constant().is_some() {
            return (self << count).within(span);
        }
        let left = self.within(span).cast(Word::holding(span, narrowest));
        let operator = Operator::ShiftLeft;
        Self::new(Node::Binary { operator, wraps: false, left, right: count }, span, narrowest)
    }

    /// So many bits from `offset` up, of which the highest is a sign.
    pub fn signed_bits(&self, offset: u32, width: u32) -> Self {
        let signed = |bits: u32| Word { bits, is_signed: true };
        if width == u8::BITS || width == u16::BITS {
            return (self >> offset).cast(signed(width));
        }
        let bits = self.word.bits.max(self.narrowest);
        let raise: Self = (1_i128 << (bits - offset - width)).into();
        Self::wrapping(Operator::Multiply, self, &raise, bits).cast(signed(bits)) >> (bits - width)
    }

    /// The expression in another word, modulo that word if it does not fit.
    pub(super) fn cast(self, word: Word) -> Self {
        let span = if word.holds(self.span) { self.span } else { word.span() };
        match &*self.node {
            _ if self.word == word => self,
            Node::Constant(value) => Self { word, ..word.wrap(*value).into() },
            Node::Cast(inner) if self.word.holds(inner.span) || word.bits <= self.word.bits => {
                Self { span, ..inner.clone().cast(word) }
            }
            _ => Self { word, span, narrowest: self.narrowest, node: Rc::new(Node::Cast(self)) },
        }
    }

    /// The low bits of a sum or a product need only the low bits of its terms.
    fn low_bits(&self, bits: u32) -> Self {
        let word = Word::unsigned(bits);
        match &*self.node {
            Node::Binary { operator, left, right, .. }
                if self.word.bits > bits && !operator.is_shift() =>
            {
                Self::wrapping(*operator, left, right, bits)
            }
            Node::Cast(inner) if self.word.bits >= bits && inner.word.bits > bits => {
                inner.low_bits(bits)
            }
            _ => self.clone().cast(word),
        }
    }

    fn wrapping(operator: Operator, left: &Self, right: &Self, bits: u32) -> Self {
        let (left, right, word) = (left.low_bits(bits), right.low_bits(bits), Word::unsigned(bits));
        match (operator, right.as_constant()) {
            (Operator::And, Some(mask)) if mask == word.span().most => left,
            (Operator::Add | Operator::Subtract, Some(0)) | (Operator::Multiply, Some(1)) => left,
            (Operator::Multiply, Some(0)) => right,
            (Operator::Add, _) if left.as_constant() == Some(0) => right,
            _ => {
                let narrowest = left.narrowest.max(right.narrowest);
                let node = Node::Binary { operator, wraps: !operator.is_bitwise(), left, right };
                Self { node: Rc::new(node), word, span: word.span(), narrowest }
            }
        }
    }

    fn combine(self, operator: Operator, right: Self) -> Self {
        if let Some(simpler) = self.simplified(operator, &right) {
            return simpler;
        }
        let (span, narrowest) =
            (operator.span(self.span, right.span), self.narrowest.max(right.narrowest));
        if span.least == span.most {
            return span.least.into();
        }
        let operands = if operator.is_shift() { self.span } else { self.span.union(right.span) };
        let mut word = Word::holding(span.union(operands), narrowest);
        let for_result = Word::holding(span, narrowest);
        if operator.is_shift() {
            // Neither language shifts by a whole word.
            word.bits = word.bits.max((right.span.most as u32 + 1).next_power_of_two());
        } else if word.bits > for_result.bits {
            return Self {
                span,
                ..Self::wrapping(operator, &self, &right, for_result.bits).cast(for_result)
            };
        }
        let right = if operator.is_shift() { right } else { right.cast(word) };
        let node = Node::Binary { operator, wraps: false, left: self.cast(word), right };
        Self { node: Rc::new(node), word, span, narrowest }
    }

    /// Folds away what does nothing, so that layouts need no special cases to print cleanly.
    fn simplified(&self, operator: Operator, right: &Self) -> Option<Self> {
        use Operator::{Add, And, Multiply, Or, ShiftLeft, ShiftRight, Subtract, Xor};
        let is_kept_by =
            |mask: i128| mask & (mask + 1) == 0 && Span::new(0, mask).covers(self.span);
        Some(match (operator, self.as_constant(), right.as_constant()) {
            (_, Some(left), Some(right)) => operator.apply(left, right).into(),
            (Add | Multiply | And | Or | Xor, Some(_), None) => {
                right.clone().combine(operator, self.clone())
            }
            (Add | Subtract | ShiftLeft | ShiftRight | Or | Xor, _, Some(0))
            | (Multiply, _, Some(1)) => self.clone(),
            (And, _, Some(mask)) if is_kept_by(mask) => self.clone(),
            (Add | Subtract, _, Some(amount)) => {
                let amount = if operator == Add { amount } else { -amount };
                match self.as_offset() {
                    Some((inner, earlier)) => {
                        (inner + (earlier + amount)).within(Add.span(self.span, Span::only(amount)))
                    }
                    None if operator == Add && amount < 0 => self - -amount,
                    None if operator == Subtract && amount > 0 => self + amount,
                    None => return None,
                }
            }
            _ => return None,
        })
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

    /// The expression as another plus a constant.
    fn as_offset(&self) -> Option<(&Self, i128)> {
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

    /// The expression as a multiple of `divisor` plus a rest that is never negative, if it is written
    /// so. Returns how many times the divisor, and the rest.
    pub(super) fn split_multiple(&self, divisor: i128) -> Option<(Self, &Self)> {
        let Node::Binary { operator: Operator::Add, wraps: false, left, right: rest } =
            &*self.uncast().node
        else {
            return None;
        };
        let Node::Binary { operator: Operator::Multiply, wraps: false, left, right } =
            &*left.uncast().node
        else {
            return None;
        };
        let factor =
            right.as_constant().filter(|factor| factor % divisor == 0 && rest.span.least >= 0)?;
        Some((left.uncast() * (factor / divisor), rest.uncast()))
    }

    /// Without a cast that keeps its value.
    pub(super) fn uncast(&self) -> &Self {
        match &*self.node {
            Node::Cast(inner) if self.word.holds(inner.span) => inner,
            _ => self,
        }
    }

    /// Calls `visit` on this expression and all within it.
    pub fn walk(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        match &*self.node {
            Node::Constant(_) | Node::Variable(_) => {}
            Node::Read(_, inner) | Node::Search(_, inner) | Node::Cast(inner) => inner.walk(visit),
            Node::Binary { left, right, .. } => {
                [left, right].into_iter().for_each(|side| side.walk(visit))
            }
            Node::Select(condition, chosen, otherwise) => {
                [&condition.left, &condition.right, chosen, otherwise]
                    .into_iter()
                    .for_each(|part| part.walk(visit));
            }
        }
    }
}

macro_rules! constants {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Expr {
            fn from(value: $integer) -> Self {
                Self::new(Node::Constant(value as i128), Span::only(value as i128), 8)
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
    BitAnd::bitand => And,
    BitOr::bitor => Or,
    BitXor::bitxor => Xor
);
