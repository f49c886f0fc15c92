//! Walks a function's steps, and adds up their prices on one chip.
//!
//! The walk imitates a compiler's instruction selection, just far enough to get the size right. A
//! small constant is free where it fits into an instruction, a product by a power of two is a
//! shift, and a value that is wider than the chip's word pays for each word. Most other special
//! cases stand for an optimisation that compilers make, or miss.
//!
//! Bytes are counted once for each step in the program. Time is counted along the slowest path, on
//! which no block is left early and each loop takes all its turns.
//!
//! Products and the other steps that may call a routine are priced in [`library`](super::library).

use std::sync::Arc;

use super::chips::{Chip, Price};
use super::library::{LinkedRoutines, Routine};
use super::{Cost, Target};
use crate::program::{
    Array, Block, Comparison, Condition, Expr, Function, IntType, Interval, Intrinsic, Loop, Node,
    Operator, Program, Statement,
};

/// On a chip that shifts one bit at a time, a shift of at most this many instructions is written
/// out, and a longer one is a loop.
const MAX_UNROLLED_SHIFT: u32 = 4;

/// If `expr` is a 32-bit value shifted right by 16, that value.
fn upper_half(expr: &Expr) -> Option<&Expr> {
    let (whole, count) = expr.as_right_shift()?;
    (expr.ty.bits == u32::BITS && count == 16).then_some(whole)
}

/// Whether `expr` casts a 32-bit value to a narrower unsigned type.
fn is_truncation(expr: &Expr) -> bool {
    let is_narrow: bool = expr.ty.bits < u32::BITS && !expr.ty.is_signed;
    is_narrow && matches!(&*expr.node, Node::Cast(inner) if inner.ty.bits == u32::BITS)
}

/// Whether a condition compares the order of a value with a constant. Real arguments mostly keep to
/// one side of such a test, so its branch is predictable.
fn tests_range(Condition { comparison, right, .. }: &Condition) -> bool {
    right.as_constant().is_some() && !matches!(comparison, Comparison::Equal | Comparison::Unequal)
}

/// Whether a bitwise step can do without loading its constant. Flipping every bit is an instruction
/// of its own, and the test of one high bit is a shift, which stands in for the comparison.
fn needs_no_constant(operator: Operator, right: &Expr, ty: IntType) -> bool {
    right.as_constant().is_some_and(|mask| match operator {
        Operator::Xor => mask == ty.interval().most && !ty.is_signed,
        Operator::And => mask.count_ones() == 1 && mask > u16::MAX.into(),
        _ => false,
    })
}

/// A condition's identity: the addresses of its two sides.
type Test = (*const Node, *const Node);

/// The running total for one function, and what the walk must remember in order not to charge twice
/// for code that a compiler would share.
pub(super) struct Bill<'a> {
    pub chip: &'static Chip,
    pub program: &'a Program,
    /// The price of the code so far, without the library's routines.
    pub price: Price,
    /// The reads on the slowest path.
    loads: u32,
    /// For each array, whether some step reads it.
    is_read: Vec<bool>,
    pub library: LinkedRoutines,
    /// The words of all variables so far, from which the pressure on registers is estimated.
    pub variable_words: u32,
    /// The helpers that stay functions of their own, with a frame.
    pub outlined: Vec<usize>,
    /// The bytes of the texts that are returned.
    pub pool_bytes: usize,
    /// Whether some step needs more than 64 bits, so that the program cannot be printed.
    is_too_wide: bool,
    /// The test of the choice just before, which the next choice may share.
    last_test: Option<Test>,
    /// The test of every choice so far.
    tests: Vec<Test>,
    /// How many of `tests` repeat an earlier one.
    retests: u32,
    /// Each index that has been scaled, with the size of its element.
    scaled: Vec<(*const Node, usize)>,
    /// The shared helpers whose code has been paid for.
    called: Vec<usize>,
    /// The variables that are the low bits of a wider number.
    pub truncated: Vec<usize>,
}

impl<'a> Bill<'a> {
    pub fn new(program: &'a Program, target: Target) -> Self {
        Self {
            chip: target.chip(),
            program,
            price: Price::default(),
            loads: 0,
            is_read: vec![false; program.arrays.len()],
            library: LinkedRoutines::default(),
            variable_words: 0,
            outlined: Vec::new(),
            pool_bytes: 0,
            is_too_wide: false,
            last_test: None,
            tests: Vec::new(),
            retests: 0,
            scaled: Vec::new(),
            called: Vec::new(),
            truncated: Vec::new(),
        }
    }

    /// The cost of the code so far, with the arrays that it reads. `None` if a step was too wide.
    pub fn total(self) -> Option<Cost> {
        let arrays = self.program.arrays.iter().zip(&self.is_read).filter(|(_, is_read)| **is_read);
        let sizes = arrays.map(|((array, _), _)| array.bytes());
        let sizes = sizes.chain([self.pool_bytes]);
        let data: usize = sizes.clone().sum();
        let price: Price = self.price + self.library.price(self.chip);
        (!self.is_too_wide).then(|| Cost {
            flash: data + price.bytes.div_ceil(10) as usize,
            data,
            time: price.cycles,
            instructions: price.instructions.div_ceil(10),
            loads: self.loads,
            largest_array: sizes.max().unwrap_or(0),
            is_coded: self.program.is_coded,
        })
    }

    /// How many of the chip's words a value of this type takes.
    pub fn words(&self, ty: IntType) -> u32 {
        ty.bits.div_ceil(self.chip.word_bits)
    }

    pub fn add_block(&mut self, block: &Block) {
        self.add_statements(&block.statements);
        self.add_value(&block.result);
    }

    /// Adds a function that is not inlined: its steps, and its frame.
    pub fn add_function(&mut self, block: &Block) {
        let callers_words: u32 = std::mem::take(&mut self.variable_words);
        self.add_block(block);
        self.add_frame();
        self.variable_words = callers_words;
    }

    /// Adds entering and leaving the function so far, with the saving of its registers. About half
    /// of its variables are live at once.
    pub fn add_frame(&mut self) {
        let chip: &Chip = self.chip;
        let crowded: u32 = self.variable_words.saturating_sub(chip.free_registers);
        let saved: u32 = crowded.div_ceil(2).min(chip.max_saved_registers);
        self.price += chip.call + chip.saving[0] * saved.min(1) + chip.saving[1] * saved;
    }

    /// Adds the statements, timed for arguments that leave no block early and take every turn of a
    /// loop.
    fn add_statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            match statement {
                Statement::Let(variable, value) => {
                    // A helper may have had a variable of the same number.
                    self.truncated.retain(|earlier| earlier != variable);
                    self.truncated.extend(is_truncation(value).then_some(variable));
                    self.last_test.take_if(|_| !matches!(*value.node, Node::Select(..)));
                    self.variable_words += self.words(value.ty);
                    // Only a loop's variable starts as a constant, and that takes a step.
                    let starts: u32 = value.as_constant().map_or(0, |_| self.words(value.ty));
                    self.price += self.chip.step * starts;
                    self.add_expr(value);
                }
                Statement::LetBlock(_, block) => self.add_block(block),
                Statement::LeaveIf(condition, value) => {
                    self.add_condition(condition);
                    // The value of an early exit takes flash, but is not on the slowest path.
                    let (before, loads) = (self.price, self.loads);
                    self.add_value(value);
                    let jump: Price = if tests_range(condition) {
                        self.predicted_branch()
                    } else {
                        self.chip.branch
                    };
                    self.price = Price { bytes: self.price.bytes, ..before } + jump;
                    self.loads = loads;
                }
                Statement::Assign(_, value) => self.add_value(value),
                Statement::Write { index, byte } => {
                    self.add_expr(index);
                    self.add_value(byte);
                    self.price += self.text_access();
                }
                Statement::While { condition, max_iterations, kind, steps } => {
                    let turns: u32 = match kind {
                        Loop::Plain | Loop::Optional => *max_iterations,
                        Loop::Vectorisable => max_iterations.div_ceil(self.chip.lanes),
                        Loop::Averaging(turns) => *turns,
                    };
                    self.add_loop(condition, turns, steps)
                }
            }
        }
    }

    /// The price of a branch that a core with a predictor gets right.
    fn predicted_branch(&self) -> Price {
        self.chip.predicted_branch.unwrap_or(self.chip.branch)
    }

    /// Adds a loop: its code once, and its time for each turn. Its variables are dead after a turn,
    /// so they keep no register.
    fn add_loop(&mut self, condition: &Condition, turns: u32, steps: &[Statement]) {
        let (price, loads, variable_words) = (self.price, self.loads, self.variable_words);
        (self.price, self.loads) = (self.predicted_branch(), 0);
        self.add_statements(steps);
        self.add_condition(condition);
        self.price = price + self.price.looped(turns);
        (self.loads, self.variable_words) =
            (loads.saturating_add(self.loads.saturating_mul(turns)), variable_words);
    }

    /// Adds an expression that has to end up in a register, so that even a constant has a price.
    pub fn add_value(&mut self, expr: &Expr) {
        match expr.as_constant() {
            Some(value) => self.price += self.loaded_constant(value, expr.ty),
            None => self.add_expr(expr),
        }
    }

    fn add_condition(&mut self, Condition { left, right, .. }: &Condition) {
        self.add_operands(left, right, self.chip.largest_addend);
        self.add_step(Routine::Compare, left.ty, right);
    }

    /// Adds both operands of a step. A constant on the right is free up to `largest_free`, since it
    /// fits into the instruction.
    fn add_operands(&mut self, left: &Expr, right: &Expr, largest_free: i128) {
        self.add_value(left);
        match right.as_constant() {
            Some(value) => self.price += self.constant(value, right.ty, largest_free),
            None => self.add_expr(right),
        }
    }

    /// The price of a constant operand, which is free up to `largest_free`.
    pub fn constant(&self, value: i128, ty: IntType, largest_free: i128) -> Price {
        if value.abs() <= largest_free { Price::default() } else { self.loaded_constant(value, ty) }
    }

    /// The price of putting a constant into registers.
    pub fn loaded_constant(&self, value: i128, ty: IntType) -> Price {
        self.chip.constants[usize::from(!(0..=255).contains(&value))] * self.words(ty)
    }

    /// Adds an expression and its operands. A bare constant or variable is free.
    pub fn add_expr(&mut self, expr: &Expr) {
        self.is_too_wide |= expr.ty.bits > IntType::WIDEST;
        match &*expr.node {
            _ if self.is_too_wide => {}
            Node::Constant(_) | Node::Variable(_) => {}
            // The upper half of a product is already in registers of its own.
            Node::Cast(inner) if self.chip.shift_loop.is_some() && upper_half(inner).is_some() => {
                upper_half(inner).into_iter().for_each(|whole| self.add_expr(whole));
            }
            Node::Cast(inner) => {
                self.add_expr(inner);
                self.price +=
                    self.chip.widen * self.words(expr.ty).saturating_sub(self.words(inner.ty));
                let is_cut = expr.ty.bits < inner.ty.bits.min(self.chip.word_bits).min(32);
                self.price += self.chip.step * u32::from(is_cut);
            }
            Node::Select(condition, chosen, otherwise) => {
                // Compilers make one jump of a run of choices that have the same condition.
                let test: Test =
                    (Arc::as_ptr(&condition.left.node), Arc::as_ptr(&condition.right.node));
                if self.last_test.replace(test) != Some(test) {
                    self.add_condition(condition);
                    self.price += self.chip.select;
                    self.add_jump_threading(test);
                }
                if dispatched_calls(expr) > Some(1) {
                    return self.add_slower_of([chosen, otherwise]);
                }
                self.add_value(chosen);
                self.add_value(otherwise);
            }
            Node::Read(id, index) => self.add_read(*id, index),
            Node::Bytes(index) => {
                self.add_expr(index);
                let pieces: u32 = if self.chip.has_unaligned_loads { 1 } else { expr.ty.bits / 8 };
                self.price += self.text_access() * pieces + self.chip.step * 2 * (pieces - 1);
            }
            // Compilers inline a helper, and see through the casts of its arguments.
            Node::Call(helper, arguments) => {
                arguments.iter().for_each(|argument| self.add_expr(argument.before_cast()));
                let callee: &Function = &self.program.helpers[*helper].function;
                match callee.intrinsic {
                    Some(Intrinsic::LeadingZeros) if self.chip.counts_zeros => {
                        self.price += self.chip.step
                    }
                    _ if self.outlined.contains(helper) => self.add_call_of(*helper),
                    // The helper's first two steps ask if the high half is empty, which a compiler
                    // can see here.
                    Some(Intrinsic::LeadingZeros)
                        if arguments[0].interval.most <= u16::MAX.into() =>
                    {
                        self.add_shared_call(*helper, 2)
                    }
                    Some(_) => self.add_shared_call(*helper, 0),
                    None => self.add_block(&callee.block),
                }
            }
            Node::Answer(numbers) => numbers.iter().for_each(|number| self.add_value(number)),
            Node::Binary { operator, left, right, .. } => {
                self.add_binary(*operator, left, right, expr.ty)
            }
        }
    }

    /// Adds the flash of both sides of a branch, and the time, the reads and the variables of the
    /// side that has more.
    fn add_slower_of(&mut self, [one, other]: [&Expr; 2]) {
        let (before, loads, words) = (self.price, self.loads, self.variable_words);
        self.add_value(one);
        let (first, first_loads, first_words) = (self.price, self.loads, self.variable_words);
        (self.loads, self.variable_words) = (loads, words);
        self.price = Price { bytes: self.price.bytes, ..before };
        self.add_value(other);
        if first.cycles > self.price.cycles {
            self.price = Price { bytes: self.price.bytes, ..first };
        }
        self.price += self.chip.branch;
        self.loads = self.loads.max(first_loads);
        self.variable_words = self.variable_words.max(first_words);
    }

    /// Adds a read of the array with the number `id`, and its index.
    fn add_read(&mut self, id: usize, index: &Expr) {
        self.add_value(index);
        let is_repeated: bool = std::mem::replace(&mut self.is_read[id], true);
        let bytes_before: u32 = self.price.bytes;
        self.loads = self.loads.saturating_add(1);
        let array = self.program.array(id);
        // An index is scaled once for all the arrays of one element size.
        let scaled = (Arc::as_ptr(&index.node), array.element_size());
        if !self.scaled.contains(&scaled) {
            self.scaled.push(scaled);
            self.price += self.scaling_price(array, index);
        }
        self.price += self.read_price(array);
        // A reader that calls the library to join its pieces is too long to be inlined twice.
        if self.add_shift_call(Routine::ShiftLeft, array.read_type(), u32::BITS) && is_repeated {
            self.price.bytes = bytes_before + self.chip.call.bytes;
        }
    }

    /// Adds a call of a shared helper, without its first `skipped_steps` statements. The first call
    /// pays for the helper's code, and a later one only for getting there.
    fn add_shared_call(&mut self, helper: usize, skipped_steps: usize) {
        let (before, block): (Price, &Block) =
            (self.price, &self.program.helpers[helper].function.block);
        self.add_statements(&block.statements[skipped_steps..]);
        self.add_value(&block.result);
        if self.called.contains(&helper) {
            self.price = Price { bytes: before.bytes, ..self.price }
                + (self.chip.step * 3 + self.chip.branch);
        }
        self.called.push(helper);
    }

    /// Adds a call of a helper that stays a function. Only the first pays for the helper's code.
    fn add_call_of(&mut self, helper: usize) {
        let (bytes_before, callee) = (self.price.bytes, &self.program.helpers[helper].function);
        self.add_function(&callee.block);
        if self.called.contains(&helper) {
            self.price.bytes = bytes_before;
        }
        self.called.push(helper);
        let words: u32 = callee.parameters().iter().map(|&(_, ty)| self.words(ty)).sum();
        self.price += self.chip.step * words + self.chip.branch;
    }

    /// Adds the price of jump threading. If a test repeats an earlier one, a compiler copies the
    /// code between them, to skip the second. That code includes the copies for each pair within
    /// it.
    fn add_jump_threading(&mut self, test: Test) {
        if self.tests.contains(&test) {
            self.price += self.chip.retest * (2 * self.retests + 1);
            self.retests += 1;
        }
        self.tests.push(test);
    }

    /// The price of reading or writing a byte of a text, whose address is in a register already. An
    /// 8-bit core has to add the index to that.
    fn text_access(&self) -> Price {
        self.chip.load + self.chip.step * if self.chip.word_bits == u8::BITS { 3 } else { 0 }
    }

    /// The price of turning an index into an offset in bytes.
    fn scaling_price(&self, array: &Array, index: &Expr) -> Price {
        let chip = self.chip;
        let doublings = array.element_size().ilog2();
        let scaling =
            chip.scale * if chip.shift_loop.is_some() { doublings } else { doublings.min(1) };
        let to_pointer =
            chip.widen * self.words(IntType::unsigned(16)).saturating_sub(self.words(index.ty));
        to_pointer + scaling
    }

    /// The price of one read: the address, a load for each piece of the window, the steps that join
    /// those, and any wait for the cache.
    fn read_price(&self, array: &Array) -> Price {
        let chip = self.chip;
        let first = chip.address + chip.load * self.words(array.element);
        let pieces =
            if chip.has_unaligned_loads { array.window.count_ones() } else { array.window as u32 };
        let joining = chip.step * (1 + self.words(array.read_type()));
        let further = Price { cycles: chip.load.cycles.min(chip.step.cycles * 3), ..chip.load }
            * self.words(array.element)
            + joining;
        let miss = chip.cache_misses.iter().find(|&&(bytes, _)| array.bytes() > bytes);
        let wait: Price = miss.map_or(Price::default(), |&(_, price)| price);
        first + further * (pieces - 1) + chip.step * u32::from(pieces > 1) + wait
    }

    /// Adds a binary operation and its operands.
    fn add_binary(&mut self, operator: Operator, left: &Expr, right: &Expr, ty: IntType) {
        let factor = right.as_constant().filter(|_| operator == Operator::Multiply);
        match factor {
            Some(factor) if factor.count_ones() == 1 => {
                self.add_expr(left);
                self.add_shift(Routine::ShiftLeft, ty, Interval::only(factor.ilog2()));
            }
            _ if operator.is_shift() => {
                self.add_value(left);
                self.add_expr(right);
                self.add_shift(Routine::of(operator), ty, right.interval);
            }
            _ if operator == Operator::Multiply => self.add_product(left, right, ty),
            // Compilers multiply by a reciprocal of twice the width, and then take the rest.
            _ if matches!(operator, Operator::Divide | Operator::Remainder) => {
                self.add_operands(left, right, self.chip.largest_addend);
                let [.., narrow, wide] = self.chip.products;
                self.price += wide[0].price + narrow[2].price + self.chip.step * 2;
            }
            _ if needs_no_constant(operator, right, ty) => {
                self.add_value(left);
                self.price +=
                    self.chip.step * if operator == Operator::Xor { self.words(ty) } else { 0 };
            }
            _ if operator == Operator::And && self.is_mask_by_shifts(right, ty) => {
                self.add_value(left);
                let is_shifted = left.as_right_shift().is_some();
                let is_whole_bytes = matches!(right.interval.most, 0xff | 0xffff);
                self.price += self.chip.step * if is_shifted || is_whole_bytes { 1 } else { 2 };
            }
            _ if operator.is_bitwise() => {
                self.add_operands(left, right, self.chip.largest_mask);
                self.price += self.chip.step * self.words(ty);
            }
            _ => {
                self.add_operands(left, right, self.chip.largest_addend);
                self.add_step(Routine::of(operator), ty, right);
            }
        }
    }

    /// Whether `mask` is a long run of low bits. Rather than load that, a compiler shifts the other
    /// bits out and back.
    fn is_mask_by_shifts(&self, mask: &Expr, ty: IntType) -> bool {
        let is_long = |mask: i128| mask >= 0xff && mask > self.chip.largest_mask;
        let is_low_bits = |mask: i128| is_long(mask) && mask & (mask + 1) == 0;
        let changes_one_word: bool = self.words(ty) == 1 || self.chip.word_bits == u32::BITS;
        changes_one_word && mask.as_constant().is_some_and(is_low_bits)
    }

    /// Adds a shift by any count in this interval, as a call or inline.
    fn add_shift(&mut self, routine: Routine, ty: IntType, count: Interval) {
        if !self.add_shift_call(routine, ty, count.most.clamp(0, 64) as u32) {
            self.price += self.inline_shift(ty, count);
        }
    }

    /// The price of a shift that calls no routine.
    fn inline_shift(&self, ty: IntType, count: Interval) -> Price {
        let (chip, words, most) = (self.chip, self.words(ty), count.most.clamp(0, 64) as u32);
        let is_fixed = count.least == count.most;
        let Some(turn) = chip.shift_loop else {
            // Bits also have to cross from one word to the next.
            let steps: u32 = match is_fixed {
                true if most >= chip.word_bits => 1,
                true => 3 * words - 2,
                false => 10 * words - 9,
            };
            return chip.step * steps + chip.variable_shift * u32::from(!is_fixed);
        };
        let looped = |words: u32| (chip.step * words + turn).looped(most) + chip.step;
        // With no barrel shifter, whole bytes are moved, and only the other bits are shifted.
        match (most / 8, most % 8) {
            // C promotes a byte to `int`.
            _ if !is_fixed => looped(words.max(2)),
            (_, 0) => chip.step * words,
            (0, bits) if words == 1 => chip.step * bits.min(3),
            (0, bits) if bits * words <= MAX_UNROLLED_SHIFT => chip.step * bits * words,
            (0, 7) if words == 2 => chip.step * 5,
            (1, bits) if words == 2 => chip.step * (2 + bits.min(3)),
            _ => looped(words),
        }
    }
}

/// How many calls an expression chooses among, if it does nothing else. Compilers branch to one of
/// several, where for short steps they would compute both sides.
fn dispatched_calls(expr: &Expr) -> Option<usize> {
    match &*expr.node {
        Node::Constant(_) => Some(0),
        Node::Call(..) => Some(1),
        Node::Cast(inner) => dispatched_calls(inner),
        Node::Select(_, one, other) => Some(dispatched_calls(one)? + dispatched_calls(other)?),
        _ => None,
    }
}
