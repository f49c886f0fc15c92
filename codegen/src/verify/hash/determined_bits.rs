//! A bit-level dataflow analysis: which bits of a function's variables are determined by some that
//! are given.
//!
//! A bit is *determined* if any two runs that agree on what is given must agree on that bit too.
//! The analysis never knows a bit's value. It serves to show that a hash is injective: if the slot
//! and the tag determine the key, no two keys share both.
//!
//! Facts flow forwards, from operands to results, and backwards through the operations that can be
//! undone, until they reach a fixed point. Given `tag` and `slot` here, it finds:
//!
//! ```text
//! let mixed: u32 = key *% 5          3. an odd factor can be undone, so all of key
//! let tag = mixed & 0x3fffffff       1. bits 0 to 29 of mixed
//! let slot = mixed >> 30             2. bits 30 and 31 of mixed
//! ```
//!
//! Each rule errs on the side of "not determined", which can only make the proof fail. The rules
//! assume that each variable is defined once and never assigned, which the caller checks.

use crate::program::{Expr, Node, Operator};

/// A mask in which a set bit is determined. The bits beyond an expression's type count as
/// determined.
type Bits = u128;

const ALL: Bits = Bits::MAX;

/// What is known to be determined so far, for each variable.
pub(in crate::verify) struct DeterminedBits {
    variables: Vec<Bits>,
}

/// A sum that is reduced by one conditional subtraction, as when a displacement is added to a
/// position in a table:
///
/// ```text
/// let sum = small + other
/// let result = (sum - modulus) if … else sum
/// ```
///
/// No two values of `small` lie as much as the modulus apart, so the result and `other` determine
/// it. No rule for a single operator can show that.
struct WrappedSum<'a> {
    result: usize,
    sum: usize,
    small: &'a Expr,
    other: &'a Expr,
    modulus: i128,
}

impl<'a> WrappedSum<'a> {
    /// Finds each such sum among the definitions.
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
    /// The state in which only the variable `given` is determined, among so many variables.
    pub fn new(variables: usize, given: usize) -> Self {
        Self { variables: (0..variables).map(|at| if at == given { ALL } else { 0 }).collect() }
    }

    /// Whether every bit of an expression is determined.
    pub fn has(&self, expr: &Expr) -> bool {
        self.bits(expr) == ALL
    }

    /// How many of a variable's lowest bits are determined.
    pub fn low_bits(&self, variable: usize) -> u32 {
        self.variables[variable].trailing_ones()
    }

    /// Takes the value of an expression as given too.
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

    /// Reasons backwards through a wrapped sum. The result differs from the sum by a multiple of
    /// the modulus, so the two share as many low bits as the modulus has trailing zeros.
    fn invert_sum(&mut self, sum: &WrappedSum<'_>) {
        let known: Bits = self.variables[sum.result];
        self.variables[sum.sum] |= lowest(known.trailing_ones().min(sum.modulus.trailing_zeros()));
        if known == ALL && self.has(sum.other) {
            self.assume(sum.small);
        }
    }

    /// The forward rules: the bits of an expression that are determined by those of its operands.
    fn bits(&self, expr: &Expr) -> Bits {
        let all_or_none =
            |parts: &[&Expr]| if parts.iter().all(|part| self.has(part)) { ALL } else { 0 };
        let own = match &*expr.node {
            Node::Constant(_) => ALL,
            Node::Variable(variable) => self.variables[*variable],
            Node::Read(_, index) => all_or_none(&[index]),
            Node::Bytes(_) | Node::Call(..) | Node::Answer(_) => 0,
            Node::Select(test, one, other) => all_or_none(&[&test.left, &test.right, one, other]),
            // Widening repeats the sign bit, which may not be determined.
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

    /// The backward rules: records what follows for an expression's operands, when these bits of it
    /// are determined.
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
                // Adding a known number, or multiplying by an odd one, can be undone modulo any
                // power of two.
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

/// The mask of the lowest `count` bits.
fn lowest(count: u32) -> Bits {
    ALL.checked_shl(count).map_or(ALL, |above| !above)
}

/// The mask of the bits that an expression's type has.
fn type_mask(expr: &Expr) -> Bits {
    lowest(expr.ty.bits)
}
