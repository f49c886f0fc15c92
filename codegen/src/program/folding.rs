//! Builds expressions with Rust's own operators: range analysis, choice of types and constant
//! folding.
//!
//! A layout writes plain arithmetic on whole numbers, and names no type. Each operator works out
//! the interval of its result from those of its operands, takes the narrowest type that is safe,
//! and folds away whatever does nothing. On an 8-bit target, with `i` from 0 to 255:
//!
//! ```text
//! the layout writes     interval       the program has
//! i >> 4                0..=15         i >> 4            in u8
//! i * 300               0..=76500      u32(i) * 300      in u32
//! (i * 300) & 255       0..=255        i *% 44           in u8, wrapping
//! i & 255               0..=255        i
//! (i + 3) + 4           7..=262        u16(i) + 7        in u16
//! ```
//!
//! The third row works because the low bits of a sum or a product depend only on the low bits of
//! its operands, and 300 is 44 modulo 256. None of this is trusted: the verifier runs the result.

use std::ops;
use std::sync::Arc;

use super::{Expr, IntType, Interval, Node, Operator};

impl Expr {
    /// The same value, which the caller claims to lie in `interval`, and which may then take a
    /// narrower type. If a wrong claim changes any answer, the lookup fails verification.
    pub fn within(&self, interval: Interval) -> Self {
        let least = interval.least.max(self.interval.least);
        let interval = Interval::new(least, interval.most.min(self.interval.most).max(least));
        if interval.least == interval.most {
            return interval.least.into();
        }
        let ty = IntType::holding(interval, self.narrowest);
        let narrowed = match &*self.node {
            // A difference that is known not to be negative needs no sign.
            Node::Binary { operator: Operator::Subtract, wraps: false, left, right }
                if ty.holds(left.interval.union(right.interval)) =>
            {
                let (left, right) = (left.clone().cast(ty), right.clone().cast(ty));
                Self::new(
                    Node::Binary { operator: Operator::Subtract, wraps: false, left, right },
                    interval,
                    self.narrowest,
                )
            }
            Node::Binary { .. } | Node::Cast(_) if ty.bits < self.ty.bits => self.low_bits(ty.bits),
            _ => self.clone(),
        };
        Self { interval, ..narrowed.cast(ty) }
    }

    /// A left shift whose result the caller knows to lie in `interval`, so that it needs no wider
    /// type.
    pub fn shifted_left_within(&self, count: Self, interval: Interval) -> Self {
        let most = self.interval.most.saturating_mul(1 << count.interval.most).min(interval.most);
        let (interval, narrowest) = (Interval::new(0, most), self.narrowest);
        if count.as_constant().is_some() || self.as_constant().is_some() {
            return (self << count).within(interval);
        }
        let left = self.within(interval).cast(IntType::holding(interval, narrowest));
        let operator = Operator::ShiftLeft;
        Self::new(Node::Binary { operator, wraps: false, left, right: count }, interval, narrowest)
    }

    /// `self >> count`. On a bytewise target, where a long shift is a loop, whole bytes are dropped
    /// first if that leaves a narrower type to shift.
    pub fn upper_bits(&self, count: u32) -> Self {
        let bits: u32 =
            if self.narrowest == u8::BITS && count > u16::BITS { count % u8::BITS } else { 0 };
        let upper: Self = self >> (count - bits);
        if bits == 0 { upper } else { upper.within(upper.interval) >> bits }
    }

    /// `self << count`. On a bytewise target the bits are shifted first, while the value is narrow,
    /// and then the whole bytes.
    pub fn raised_by(&self, count: u32) -> Self {
        let bits: u32 = if self.narrowest == u8::BITS { count % u8::BITS } else { 0 };
        (self << bits) << (count - bits)
    }

    /// The value modulo 2^`bits`.
    pub fn modulo_bits(&self, bits: u32) -> Self {
        self & ((1_i128 << bits) - 1)
    }

    /// Extracts the field of `width` bits that starts at bit `offset`, and extends its sign.
    pub fn signed_bits(&self, offset: u32, width: u32) -> Self {
        let signed = |bits: u32| IntType { bits, is_signed: true };
        if width == u8::BITS || width == u16::BITS {
            return (self >> offset).cast(signed(width));
        }
        // Move the field to the top of the word, and bring it down by an arithmetic shift. The move
        // is a product, since a left shift may not overflow.
        let bits = self.ty.bits.max(self.narrowest);
        let to_top: Self = (1_i128 << (bits - offset - width)).into();
        Self::wrapping(Operator::Multiply, self, &to_top, bits).cast(signed(bits)) >> (bits - width)
    }

    /// The expression in another type, modulo that type if it does not fit.
    pub fn cast(self, ty: IntType) -> Self {
        let interval = if ty.holds(self.interval) { self.interval } else { ty.interval() };
        match &*self.node {
            _ if self.ty == ty => self,
            Node::Constant(value) => Self { ty, ..ty.wrap(*value).into() },
            Node::Cast(inner) if self.ty.holds(inner.interval) || ty.bits <= self.ty.bits => {
                Self { interval, ..inner.clone().cast(ty) }
            }
            _ => Self { ty, interval, narrowest: self.narrowest, node: Arc::new(Node::Cast(self)) },
        }
    }

    /// The value modulo 2^`bits`, as an unsigned type of that width. The truncation is pushed down
    /// into the operands where it can be, so that the wide value is never computed.
    fn low_bits(&self, bits: u32) -> Self {
        let ty = IntType::unsigned(bits);
        match &*self.node {
            Node::Binary { operator, left, right, .. }
                if self.ty.bits > bits && operator.is_modular() =>
            {
                Self::wrapping(*operator, left, right, bits)
            }
            Node::Cast(inner) if self.ty.bits >= bits && inner.ty.bits > bits => {
                inner.low_bits(bits)
            }
            _ => self.clone().cast(ty),
        }
    }

    /// Applies a modular operator in the unsigned type of `bits` bits.
    fn wrapping(operator: Operator, left: &Self, right: &Self, bits: u32) -> Self {
        let (left, right, ty) =
            (left.low_bits(bits), right.low_bits(bits), IntType::unsigned(bits));
        match (operator, right.as_constant()) {
            (Operator::And, Some(mask)) if mask == ty.interval().most => left,
            (Operator::Add | Operator::Subtract, Some(0)) | (Operator::Multiply, Some(1)) => left,
            (Operator::Multiply, Some(0)) => right,
            (Operator::Add, _) if left.as_constant() == Some(0) => right,
            _ => {
                let narrowest = left.narrowest.max(right.narrowest);
                let node = Node::Binary { operator, wraps: !operator.is_bitwise(), left, right };
                Self { node: Arc::new(node), ty, interval: ty.interval(), narrowest }
            }
        }
    }

    /// Applies an operator, in the narrowest type that gives the exact result.
    fn combine(self, operator: Operator, right: Self) -> Self {
        if let Some(simpler) = self.simplified(operator, &right) {
            return simpler;
        }
        let (interval, narrowest) =
            (operator.interval(self.interval, right.interval), self.narrowest.max(right.narrowest));
        if interval.least == interval.most {
            return interval.least.into();
        }
        let operands =
            if operator.is_shift() { self.interval } else { self.interval.union(right.interval) };
        let mut ty = IntType::holding(interval.union(operands), narrowest);
        let for_result = IntType::holding(interval, narrowest);
        if operator.is_shift() {
            // Neither Rust nor C allows a shift by the whole width of a type.
            ty.bits = ty.bits.max((right.interval.most as u32 + 1).next_power_of_two());
        } else if ty.bits > for_result.bits && operator.is_modular() {
            return Self {
                interval,
                ..Self::wrapping(operator, &self, &right, for_result.bits).cast(for_result)
            };
        }
        let right = if operator.is_shift() { right } else { right.cast(ty) };
        let node = Node::Binary { operator, wraps: false, left: self.cast(ty), right };
        Self { node: Arc::new(node), ty, interval, narrowest }
    }

    /// Constant folding and algebraic identities, such as `x + 0`, so that layouts need no special
    /// cases to print cleanly. It also moves a constant to the right. `None` if no rule applies.
    fn simplified(&self, operator: Operator, right: &Self) -> Option<Self> {
        use Operator::{Add, And, Multiply, Or, ShiftLeft, ShiftRight, Subtract, Xor};
        let is_kept_by =
            |mask: i128| mask & (mask + 1) == 0 && Interval::new(0, mask).covers(self.interval);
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
                    Some((inner, earlier)) => (inner + (earlier + amount))
                        .within(Add.interval(self.interval, Interval::only(amount))),
                    None if operator == Add && amount < 0 => self - -amount,
                    None if operator == Subtract && amount > 0 => self + amount,
                    None => return None,
                }
            }
            _ => return None,
        })
    }

    /// Matches `a * factor + rest`, where `divisor` divides the factor and the rest is never
    /// negative. Returns `a * (factor / divisor)` and the rest, so that only the rest is left to
    /// divide.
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
        let factor = right
            .as_constant()
            .filter(|factor| factor % divisor == 0 && rest.interval.least >= 0)?;
        Some((left.uncast() * (factor / divisor), rest.uncast()))
    }
}

/// Implements Rust's operators for `Expr` and `&Expr`, with an expression or an integer on the
/// right.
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
    Div::div => Divide,
    Rem::rem => Remainder,
    Shl::shl => ShiftLeft,
    Shr::shr => ShiftRight,
    BitAnd::bitand => And,
    BitOr::bitor => Or,
    BitXor::bitxor => Xor
);
