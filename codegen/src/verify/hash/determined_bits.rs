//! Works out which bits of a function's variables follow from some that are given.
//!
//! It shows that a hash loses nothing: if a slot and a tag determine the key, no two keys share
//! both.

use crate::program::{Expr, Node, Operator};

/// A set bit is determined. So are all beyond a value's type.
type Bits = u128;

const ALL: Bits = Bits::MAX;

pub(in crate::verify) struct DeterminedBits {
    variables: Vec<Bits>,
}

/// `result` is `small + other`, or that less `modulus`. No two values of `small` lie as much as the
/// modulus apart, so the result and `other` determine it.
struct WrappedSum<'a> {
    result: usize,
    sum: usize,
    small: &'a Expr,
    other: &'a Expr,
    modulus: i128,
}

impl<'a> WrappedSum<'a> {
    fn all(variables: usize, definitions: &[(usize, &'a Expr)]) -> Vec<Self> {
        // What is determined when nothing is given is the same for every key.
        let mut constant = DeterminedBits { variables: vec![0; variables] };
        for &(variable, value) in definitions {
            constant.variables[variable] = constant.bits(value);
        }
        let find = |&(result, value): &(usize, &'a Expr)| {
            let Node::Select(_, less, plain) = &*value.node else { return None };
            let (sum, (minuend, offset)) = (plain.as_variable()?, less.as_offset()?);
            let (_, defined) = definitions.iter().find(|&&(variable, _)| variable == sum)?;
            let Node::Binary { operator: Operator::Add, wraps: false, left, right } =
                &*defined.node
            else {
                return None;
            };
            let varying_bits: u32 = Bits::BITS - constant.bits(left).leading_ones();
            let is_sound: bool = minuend.as_variable() == Some(sum)
                && varying_bits < left.ty.bits
                && 1 << varying_bits <= -offset;
            is_sound.then_some(Self { result, sum, small: left, other: right, modulus: -offset })
        };
        definitions.iter().filter_map(find).collect()
    }
}

impl DeterminedBits {
    pub fn new(variables: usize, given: usize) -> Self {
        Self { variables: (0..variables).map(|at| if at == given { ALL } else { 0 }).collect() }
    }

    pub fn has(&self, expr: &Expr) -> bool {
        self.bits(expr) == ALL
    }

    /// How many of a variable's lowest bits are determined.
    pub fn low_bits(&self, variable: usize) -> u32 {
        self.variables[variable].trailing_ones()
    }

    pub fn assume(&mut self, expr: &Expr) {
        self.infer_backwards(expr, ALL);
    }

    /// Follows each variable's definition forwards and backwards, until nothing more follows.
    pub fn propagate(&mut self, definitions: &[(usize, &Expr)]) {
        let mut before: Vec<Bits> = Vec::new();
        let sums: Vec<WrappedSum<'_>> = WrappedSum::all(self.variables.len(), definitions);
        while before != self.variables {
            before.clone_from(&self.variables);
            for &(variable, value) in definitions {
                self.variables[variable] |= self.bits(value);
                self.infer_backwards(value, self.variables[variable]);
            }
            sums.iter().for_each(|sum| self.invert_sum(sum));
        }
    }

    /// A result differs from its sum by a multiple of the modulus.
    fn invert_sum(&mut self, sum: &WrappedSum<'_>) {
        let known: Bits = self.variables[sum.result];
        self.variables[sum.sum] |= lowest(known.trailing_ones().min(sum.modulus.trailing_zeros()));
        if known == ALL && self.has(sum.other) {
            self.assume(sum.small);
        }
    }

    /// What follows from an expression's parts.
    fn bits(&self, expr: &Expr) -> Bits {
        let all_or_none =
            |parts: &[&Expr]| if parts.iter().all(|part| self.has(part)) { ALL } else { 0 };
        let own = match &*expr.node {
            Node::Constant(_) => ALL,
            Node::Variable(variable) => self.variables[*variable],
            Node::Read(_, index) => all_or_none(&[index]),
            Node::Bytes(_) | Node::Call(..) | Node::Answer(_) => 0,
            Node::Select(test, one, other) => all_or_none(&[&test.left, &test.right, one, other]),
            // Widening repeats a sign, which may be open.
            Node::Cast(inner) if inner.ty.is_signed && !self.has(inner) => {
                self.bits(inner) & type_mask(inner)
            }
            Node::Cast(inner) => self.bits(inner),
            Node::Binary { operator, left, right, .. } => match (operator, right.as_constant()) {
                (Operator::And, Some(mask)) => self.bits(left) | !(mask as Bits),
                (Operator::Xor, _) => self.bits(left) & self.bits(right),
                (Operator::ShiftRight, Some(count)) if !left.ty.is_signed => {
                    !(!self.bits(left) >> count)
                }
                (Operator::Multiply, Some(factor)) => {
                    lowest(self.bits(left).trailing_ones() + factor.trailing_zeros())
                }
                _ => all_or_none(&[left, right]),
            },
        };
        own | !type_mask(expr)
    }

    /// What follows for an expression's parts, when these bits of it are determined.
    fn infer_backwards(&mut self, expr: &Expr, bits: Bits) {
        let bits = (bits | self.bits(expr)) & type_mask(expr);
        match &*expr.node {
            Node::Variable(variable) => self.variables[*variable] |= bits,
            Node::Cast(inner) => self.infer_backwards(inner, bits),
            Node::Binary { operator, left, right, .. } => match (operator, right.as_constant()) {
                (Operator::And, Some(mask)) => self.infer_backwards(left, bits & mask as Bits),
                (Operator::ShiftRight, Some(count)) => self.infer_backwards(left, bits << count),
                (Operator::Xor, _) => {
                    self.infer_backwards(left, bits & self.bits(right));
                    self.infer_backwards(right, bits & self.bits(left));
                }
                // These can be undone modulo any power of two.
                (Operator::Add | Operator::Subtract, _) => {
                    self.infer_backwards(left, lowest((bits & self.bits(right)).trailing_ones()));
                }
                (Operator::Multiply, Some(factor)) if factor % 2 != 0 => {
                    self.infer_backwards(left, lowest(bits.trailing_ones()));
                }
                _ => {}
            },
            _ => {}
        }
    }
}

fn lowest(count: u32) -> Bits {
    ALL.checked_shl(count).map_or(ALL, |above| !above)
}

fn type_mask(expr: &Expr) -> Bits {
    lowest(expr.ty.bits)
}
