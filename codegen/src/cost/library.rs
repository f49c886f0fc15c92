//! Prices the steps that a compiler may leave to its runtime library, such as libgcc.
//!
//! Those are products that the chip has no instruction for, and 64-bit steps on an 8-bit chip. Each
//! call costs time, but a routine's code is linked only once, so [`LinkedRoutines`] records which
//! are in use. A routine can be larger than a small table, so it matters which one the compiler
//! picks, and the rules for products follow gcc's choices.

use super::bill::Bill;
use super::chips::{Chip, Operation, Price, WideCalls};
use crate::program::{Expr, IntType, Interval, Node, Operator};

/// With no multiplier, a product by a constant is written out if it takes at most so many steps.
const MAX_SHIFT_ADD_STEPS: u32 = 7;

/// The library's routines for steps of 64 bits.
#[derive(Clone, Copy)]
pub(super) enum Routine {
    Add,
    Subtract,
    Compare,
    ShiftLeft,
    ShiftRight,
}

impl Routine {
    /// The routine for a shift, a difference or a sum.
    pub fn of(operator: Operator) -> Self {
        match operator {
            Operator::ShiftLeft => Self::ShiftLeft,
            Operator::ShiftRight => Self::ShiftRight,
            Operator::Subtract => Self::Subtract,
            _ => Self::Add,
        }
    }
}

/// The routines that a function calls, each as its size in bytes, or 0 if it is not called.
#[derive(Default)]
pub(super) struct LinkedRoutines {
    /// The largest routine for a product, which includes the smaller ones.
    product: u32,
    /// One for each [`Routine`].
    wide: [u32; 5],
}

impl LinkedRoutines {
    /// What is paid only once: the routines' code, and the frame of a function that calls them.
    pub fn price(&self, chip: &Chip) -> Price {
        let wide: u32 = self.wide.iter().sum();
        let wide_frame: Price =
            chip.wide_calls.as_ref().map_or(Price::default(), |calls| calls.frame);
        let routines = Price { bytes: 10 * (self.product + wide), ..Price::default() };
        routines + chip.frame * self.product.min(1) + wide_frame * wide.min(1)
    }
}

impl Bill<'_> {
    /// The prices of the calls, if steps of this type are calls on this chip.
    fn wide_calls(&self, ty: IntType) -> Option<&'static WideCalls> {
        self.chip.wide_calls.as_ref().filter(|_| ty.bits == u64::BITS)
    }

    fn add_call(&mut self, routine: Routine, operation: Operation) {
        self.price += operation.price;
        self.library.wide[routine as usize] = operation.routine;
    }

    /// Adds a sum, a difference or a comparison, without its operands. With a constant it is never
    /// a call.
    pub fn add_step(&mut self, routine: Routine, ty: IntType, right: &Expr) {
        match self.wide_calls(ty).filter(|_| right.as_constant().is_none()) {
            Some(calls) => self.add_call(routine, calls.step),
            None => self.price += self.chip.step * self.words(ty),
        }
    }

    /// Adds a shift by `count` bits if that is a call for this type, and returns whether it is.
    pub fn add_shift_call(&mut self, routine: Routine, ty: IntType, count: u32) -> bool {
        let Some(calls) = self.wide_calls(ty) else { return false };
        self.add_call(routine, calls.shift);
        self.price += calls.shift_turns[0] * (count / 8) + calls.shift_turns[1] * (count % 8);
        true
    }

    /// Whether gcc fails to see that a factor is narrow. For one, it turns a cast down and back up
    /// into a mask.
    fn seems_wide(&self, factor: &Expr) -> bool {
        match &*factor.node {
            Node::Constant(_) => false,
            Node::Cast(inner) => inner.as_variable().is_some_and(|it| self.truncated.contains(&it)),
            _ => true,
        }
    }

    /// Adds a product and its factors.
    pub fn add_product(&mut self, left: &Expr, right: &Expr, ty: IntType) {
        let written_out = self.chip.product_turn.and(right.as_constant()).map(steps_to_multiply);
        if let Some(steps @ ..=MAX_SHIFT_ADD_STEPS) = written_out.filter(|_| self.words(ty) == 1) {
            self.add_expr(left);
            self.price += self.chip.step * steps;
            return;
        }
        let is_half = |factor: &Expr| IntType::holding(factor.interval, 8).bits * 2 <= ty.bits;
        let full_factors: usize = [left, right].into_iter().filter(|one| !is_half(one)).count();
        for factor in [left, right] {
            // A multiplier takes narrow factors as they are.
            match &*factor.node {
                Node::Cast(inner) if is_half(factor) => self.add_expr(inner),
                &Node::Constant(value) if is_half(factor) => {
                    self.price += self.loaded_constant(value, IntType::unsigned(ty.bits / 2));
                }
                _ => self.add_value(factor),
            }
        }
        let kinds: [Operation; 3] = self.chip.products[(ty.bits / 8).ilog2() as usize];
        // gcc picks no routine for one narrow factor if the other is a constant, or if it has
        // widened that factor for an earlier product.
        let is_missed: bool = self.library.product > 0 || right.as_constant().is_some();
        let is_widened: bool = kinds[1].routine > 0
            && ty.bits == u32::BITS
            && [left, right].into_iter().any(|factor| self.seems_wide(factor));
        let Operation { mut price, mut routine } = match full_factors {
            0 if is_widened => kinds[1],
            1 if kinds[1].routine > 0 && is_missed => kinds[2],
            _ => kinds[full_factors],
        };
        if routine > 0 && full_factors == 0 && left.interval.least.min(right.interval.least) < 0 {
            let signs: Price = self.chip.routine_signs;
            (price, routine) = (price + Price { bytes: 0, ..signs }, routine + signs.bytes / 10);
        }
        if let Some(turn) = self.chip.product_turn {
            price += turn * turns_to_multiply(right, ty);
        }
        self.price += price;
        self.library.product = self.library.product.max(routine);
    }
}

/// The shifts and sums that make up a product by a constant. There is a term for each nonzero digit
/// of its non-adjacent form, in which a run of ones is one difference.
fn steps_to_multiply(factor: i128) -> u32 {
    let size: u128 = factor.unsigned_abs();
    let terms: u32 = ((3 * size) ^ size).count_ones();
    2 * terms.saturating_sub(1) + u32::from(size % 2 == 0)
}

/// The turns of a shift-and-add routine, which goes on until no bit of its second factor is left.
fn turns_to_multiply(factor: &Expr, ty: IntType) -> u32 {
    if factor.interval.least < 0 { ty.bits } else { Interval::new(0, factor.interval.most).bits() }
}
