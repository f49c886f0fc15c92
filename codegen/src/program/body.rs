//! The builder with which a layout writes a function.
//!
//! A layout computes with [`Expr`]s and Rust's own operators, and calls [`Body`] for whatever needs
//! a statement or the program: naming a value, reading an array, leaving early or looping. Layouts
//! nest by writing into the same body, so an index that is itself packed costs no call.
//!
//! ```text
//! let block = body.bind("block", i >> 4);
//! let start = body.read("start", &starts, role, &block);
//! body.leave_if(start.equals(0), 0);
//! ```
//!
//! On a 32-bit target, those three calls add these statements:
//!
//! ```text
//! let block: u32 = i >> 4
//! let start: u32 = u32(starts#0[block])
//! leave with 0 if start == 0
//! ```
//!
//! The builder simplifies as it goes. A test that the intervals decide is dropped, a trivial value
//! gets no variable, and an unused variable is removed at the end. Nothing here is trusted, since
//! the verifier runs the finished function.

use std::array;
use std::sync::Arc;

use super::{
    Array, Block, Condition, Expr, Function, Helper, IntType, Interval, Intrinsic, Loop, Node,
    Program, Role, Statement, TextUse,
};

/// A function that is being written.
pub(crate) struct Body<'a> {
    pub(super) program: &'a mut Program,
    pub(super) variables: Vec<(&'static str, IntType)>,
    /// The statements of the innermost block.
    statements: Vec<Statement>,
    /// The variable of [`Body::define_slot`].
    slot: Option<usize>,
    text: Option<TextUse>,
}

impl<'a> Body<'a> {
    pub(super) fn new(program: &'a mut Program) -> Self {
        Self { program, variables: Vec::new(), statements: Vec::new(), slot: None, text: None }
    }

    /// Whether the target computes a byte at a time, so that a shift by whole bytes is free and any
    /// other is a loop.
    pub fn is_bytewise(&self) -> bool {
        self.program.narrowest == u8::BITS
    }

    /// Adds a sentence to the account of how the lookup works, unless that has it already. The
    /// closure is not called for a program that is only priced.
    pub fn explain(&mut self, sentence: impl FnOnce() -> String) {
        if let Some(steps) = &mut self.program.steps {
            let sentence = sentence();
            if !steps.contains(&sentence) {
                steps.push(sentence);
            }
        }
    }

    /// Names a value, so that it is computed once. A constant or a variable, even if widened, is
    /// returned as it is.
    pub fn bind(&mut self, name: &'static str, value: Expr) -> Expr {
        let is_trivial = |expr: &Expr| matches!(*expr.node, Node::Constant(_) | Node::Variable(_));
        let is_trivial_widening: bool = match &*value.node {
            Node::Cast(inner) => is_trivial(inner) && inner.ty.bits <= value.ty.bits,
            _ => false,
        };
        if is_trivial(&value) || is_trivial_widening {
            return value;
        }
        self.define(name, value)
    }

    /// Names a value, however simple it is.
    pub fn define(&mut self, name: &'static str, value: Expr) -> Expr {
        self.variable(name, value.interval, value)
    }

    /// Names a value in its own type, though a narrower one may hold it.
    pub(super) fn define_as_typed(&mut self, name: &'static str, value: Expr) -> Expr {
        let variable = Expr::of_type(Node::Variable(self.variables.len()), value.ty);
        let variable = Expr { interval: value.interval, ..variable };
        self.statements.push(Statement::Let(self.variables.len(), value));
        self.variables.push((name, variable.ty));
        variable
    }

    /// Names the slot of a perfect hash, which tells the verifier to prove the function as one.
    pub fn define_slot(&mut self, value: Expr) -> Expr {
        let slot = self.define("slot", value);
        self.slot = slot.as_variable();
        slot
    }

    /// Defines a variable for [`Body::assign`]. It starts as `value`, and the caller claims that it
    /// stays within `interval`.
    pub fn variable(&mut self, name: &'static str, interval: Interval, value: Expr) -> Expr {
        let variable = self.declare(name, interval);
        self.statements.push(Statement::Let(self.variables.len() - 1, value.cast(variable.ty)));
        variable
    }

    /// Gives a new value to a variable from [`Body::variable`].
    pub fn assign(&mut self, variable: &Expr, value: Expr) {
        let number: usize = variable.as_variable().expect("only a variable is assigned");
        let value: Expr = value.within(variable.interval).cast(variable.ty);
        self.statements.push(Statement::Assign(number, value));
    }

    /// Adds a loop that runs while the condition holds: at least once, and at most the given number
    /// of times. `write` adds the statements inside it.
    pub fn repeat(
        &mut self,
        condition: Condition,
        max_iterations: u32,
        write: impl FnOnce(&mut Self),
    ) {
        self.repeat_as(Loop::Plain, condition, max_iterations, write);
    }

    /// Like [`Body::repeat`], for any kind of loop.
    pub fn repeat_as(
        &mut self,
        kind: Loop,
        condition: Condition,
        max_iterations: u32,
        write: impl FnOnce(&mut Self),
    ) {
        if condition.outcome() == Some(false) {
            return;
        }
        let outer = std::mem::take(&mut self.statements);
        write(self);
        let steps = std::mem::replace(&mut self.statements, outer);
        self.statements.push(Statement::While { condition, max_iterations, kind, steps });
    }

    /// Adds a loop in which a new variable counts from 0 to below `count`, which may be 0.
    pub fn count_up(
        &mut self,
        name: &'static str,
        count: &Expr,
        write: impl FnOnce(&mut Self, &Expr),
    ) {
        let most: usize = count.interval.most as usize;
        let turn: Expr = self.variable(name, Interval::below(most + 1), 0.into());
        self.repeat_as(Loop::Optional, turn.is_below(count), most as u32, |body| {
            write(body, &turn.within(Interval::below(most)));
            body.assign(&turn, &turn + 1);
        });
    }

    /// Notes that the program decodes entropy-coded data.
    pub fn mark_as_coded(&mut self) {
        self.program.is_coded = true;
    }

    /// Adds a helper as [`Program::add_another`] does, and returns its number. The other arguments
    /// are those of [`Program::function`].
    pub fn add_helper(
        &mut self,
        name_and_comment: [&'static str; 2],
        parameters: &[(&'static str, Interval)],
        write: impl FnOnce(&mut Body<'_>, &[Expr]) -> Expr,
    ) -> usize {
        let function: Function = self.program.function(parameters, write);
        self.program.add_another(name_and_comment, function)
    }

    /// Gives the function a text, which it passes on to any helper that takes one.
    pub fn take_text(&mut self, text: TextUse) {
        self.text = Some(text);
    }

    /// Reads `count` bytes of the function's text: one, or four as a little-endian word.
    pub fn bytes_at(&self, index: impl Into<Expr>, count: u32) -> Expr {
        let bytes = Expr::of_type(Node::Bytes(index.into()), IntType::unsigned(u8::BITS * count));
        Expr { narrowest: self.program.narrowest, ..bytes }
    }

    /// Reads back an element of the array that the function fills, whose type is `ty`.
    pub fn element_at(&self, index: impl Into<Expr>, ty: IntType) -> Expr {
        Expr { narrowest: self.program.narrowest, ..Expr::of_type(Node::Bytes(index.into()), ty) }
    }

    /// Writes a value into the function's text, modulo the type that the text holds.
    pub fn write_at(&mut self, index: impl Into<Expr>, value: impl Into<Expr>) {
        let ty: Option<IntType> = self.text.and_then(TextUse::written_type);
        let byte: Expr = value.into().cast(ty.expect("only a buffer is written"));
        self.statements.push(Statement::Write { index: index.into(), byte });
    }

    /// Counts how many of the `count` items from `first` on are at most `key`, in a loop that a
    /// compiler can vectorise. `item` reads the item at an index.
    pub fn count_at_most(
        &mut self,
        key: &Expr,
        first: &Expr,
        count: usize,
        item: impl FnOnce(&mut Self, &Expr) -> Expr,
    ) -> Expr {
        let total = self.variable("passed", Interval::below(count + 1), 0.into());
        let turn = self.variable("turn", Interval::below(count + 1), 0.into());
        self.repeat_as(Loop::Vectorisable, turn.is_below(count), count as u32, |body| {
            let is_passed =
                key.is_at_least(item(body, &(first + turn.within(Interval::below(count)))));
            body.assign(&total, &total + body.choice(is_passed, 1, 0));
            body.assign(&turn, &turn + 1);
        });
        total
    }

    /// Calls a helper. Each argument is cast to its parameter's type, which the caller knows to
    /// hold it.
    pub fn call(&self, helper: usize, arguments: &[Expr]) -> Expr {
        let callee: &Function = &self.program.helpers[helper].function;
        let cast = |(argument, &(_, ty)): (&Expr, &(&str, IntType))| argument.clone().cast(ty);
        let arguments: Vec<Expr> = arguments.iter().zip(callee.parameters()).map(cast).collect();
        let call = Expr::of_type(Node::Call(helper, arguments), callee.result_type());
        Expr { narrowest: self.program.narrowest, ..call }
    }

    /// Calls the helper that implements this operation. If the program has none yet, `write` makes
    /// it.
    pub fn call_shared(
        &mut self,
        intrinsic: Intrinsic,
        arguments: &[Expr],
        write: impl FnOnce(&mut Program) -> Helper,
    ) -> Expr {
        let helper: usize = self.program.shared(intrinsic, write);
        self.call(helper, arguments)
    }

    /// Calls the helper of this name. If the program has none yet, `write` adds its statements.
    /// Each argument comes after its parameter's name, and the interval for all calls.
    pub fn call_named<const COUNT: usize>(
        &mut self,
        [name, comment]: [&'static str; 2],
        arguments: [(&'static str, Interval, &Expr); COUNT],
        write: impl FnOnce(&mut Body<'_>, [&Expr; COUNT]) -> Expr,
    ) -> Expr {
        let helper: usize = self.program.helper_named(name).unwrap_or_else(|| {
            let parameters = arguments.map(|(name, interval, _)| (name, interval));
            let function: Function = self
                .program
                .function(&parameters, |body, all| write(body, array::from_fn(|at| &all[at])));
            let helper: usize = self.program.add(name, function);
            self.program.helpers[helper].comment = Some(comment);
            helper
        });
        let call: Expr = self.call(helper, &arguments.map(|(.., argument)| argument.clone()));
        call.within(self.program.helpers[helper].function.block.interval())
    }

    /// Calls a new helper of one parameter, whose statements `write` adds. It is named `stem`, with
    /// a number from 1. A choice between such calls runs the steps of only one. A constant needs no
    /// helper.
    pub fn call_new(
        &mut self,
        stem: &str,
        (name, interval, argument): (&'static str, Interval, &Expr),
        write: impl FnOnce(&mut Body<'_>, &Expr) -> Expr,
    ) -> Expr {
        let function: Function =
            self.program.function(&[(name, interval)], |body, all| write(body, &all[0]));
        let results: Interval = function.block.interval();
        if results.count() == 1 {
            return results.least.into();
        }
        let earlier = self.program.helpers.iter().filter(|helper| helper.name.starts_with(stem));
        let name: String = format!("{stem}{}", earlier.count() + 1);
        let helper: usize = self.program.add(name, function);
        self.call(helper, std::slice::from_ref(argument)).within(results)
    }

    /// Reads an array into a named variable.
    pub fn read(
        &mut self,
        name: &'static str,
        array: &Arc<Array>,
        role: Role,
        index: &Expr,
    ) -> Expr {
        let element = self.element(array, role, index);
        self.bind(name, element)
    }

    /// A read with no variable of its own, so that it is made only where the expression is
    /// evaluated. The caller claims that the index lies within the array.
    pub fn element(&mut self, array: &Arc<Array>, role: Role, index: &Expr) -> Expr {
        let index = index.within(array.indices());
        let read = Node::Read(self.array_number(array, role), index);
        Expr { ty: array.read_type(), ..Expr::new(read, array.interval, self.program.narrowest) }
    }

    /// The array's index in the program, which gains the array at its first read.
    fn array_number(&mut self, array: &Arc<Array>, role: Role) -> usize {
        let arrays = &mut self.program.arrays;
        arrays.iter().position(|(known, _)| Arc::ptr_eq(known, array)).unwrap_or_else(|| {
            arrays.push((array.clone(), role));
            arrays.len() - 1
        })
    }

    /// `chosen` if the condition holds, and else `otherwise`. Only one of them is evaluated.
    pub fn choice(
        &self,
        condition: Condition,
        chosen: impl Into<Expr>,
        otherwise: impl Into<Expr>,
    ) -> Expr {
        let (chosen, otherwise) = (chosen.into(), otherwise.into());
        if let Some(holds) = condition.outcome() {
            return if holds { chosen } else { otherwise };
        }
        if chosen.as_constant().is_some() && chosen.as_constant() == otherwise.as_constant() {
            return chosen;
        }
        let interval: Interval = chosen.interval.union(otherwise.interval);
        let ty = IntType::holding(interval, self.program.narrowest);
        let node = Node::Select(condition, chosen.cast(ty), otherwise.cast(ty));
        Expr::new(node, interval, self.program.narrowest)
    }

    /// A [`Body::choice`] under a name.
    pub fn select(
        &mut self,
        name: &'static str,
        condition: Condition,
        chosen: impl Into<Expr>,
        otherwise: impl Into<Expr>,
    ) -> Expr {
        let choice = self.choice(condition, chosen, otherwise);
        self.bind(name, choice)
    }

    /// The lesser of two values, under a name.
    pub fn min(&mut self, name: &'static str, one: &Expr, other: impl Into<Expr>) -> Expr {
        let (one, other) = (self.bind(name, one.clone()), other.into());
        let interval = Interval::new(
            one.interval.least.min(other.interval.least),
            one.interval.most.min(other.interval.most),
        );
        self.select(name, one.is_below(&other), one.within(interval), other.within(interval))
    }

    /// `value >> count`, under a name. A bytewise target drops whole bytes first, which leaves
    /// fewer to shift bit by bit.
    pub fn shift_right(&mut self, name: &'static str, value: Expr, count: u32) -> Expr {
        let bits = if self.is_bytewise() && count > u8::BITS { count % u8::BITS } else { 0 };
        let upper = self.bind(if bits > 0 { "upper" } else { name }, value >> (count - bits));
        self.bind(name, upper >> bits)
    }

    /// The quotient and the remainder of a value that is never negative, under the two given names.
    ///
    /// No division is emitted. A power of two takes a shift and a mask, and any other divisor a
    /// multiplication by its reciprocal in fixed point. For values up to 999, `value / 10` becomes
    /// `(value * 205) >> 11`.
    pub fn divide(
        &mut self,
        [quotient, remainder]: [&'static str; 2],
        value: &Expr,
        divisor: usize,
    ) -> [Expr; 2] {
        if let Some((times, rest)) = value.split_multiple(divisor as i128) {
            let [more, left_over] = self.divide([quotient, remainder], rest, divisor);
            return [times + more, left_over];
        }
        let (value, divisor) = (self.bind("index", value.clone()), divisor as i128);
        if divisor.count_ones() == 1 {
            let quotient = self.bind(quotient, &value >> divisor.ilog2());
            return [quotient, self.bind(remainder, value & (divisor - 1))];
        }
        // A reciprocal that is rounded up is exact while its error, times the value, stays below 1.
        let reciprocal = |shift: u32| (1 << shift) / divisor + 1;
        let is_exact = |&shift: &u32| {
            (reciprocal(shift) * divisor - (1 << shift)) * value.interval.most < 1 << shift
        };
        let mut shifts = (0..).step_by(if self.is_bytewise() { 8 } else { 1 });
        let shift = shifts.find(is_exact).expect("the error halves with each shift");
        let quotient = self.bind(quotient, (&value * reciprocal(shift)) >> shift);
        let rest = (value - &quotient * divisor).within(Interval::new(0, divisor - 1));
        [quotient, self.bind(remainder, rest)]
    }

    /// Ends the innermost block with this value, if the condition holds.
    pub fn leave_if(&mut self, condition: Condition, value: impl Into<Expr>) {
        if condition.outcome() != Some(false) {
            self.statements.push(Statement::LeaveIf(condition, value.into()));
        }
    }

    /// Ends the function with `below` or `above` if a parameter is outside the domain. A test that
    /// its type rules out is kept, for a language whose integers have no type.
    pub fn guard(&mut self, parameter: &Expr, domain: Interval, [below, above]: [Expr; 2]) {
        self.statements.push(Statement::LeaveIf(parameter.is_below(domain.least), below));
        self.statements.push(Statement::LeaveIf(parameter.is_above(domain.most), above));
    }

    /// Names the result of the statements that `write` adds, which [`Body::leave_if`] may cut
    /// short. If nothing leaves early, they simply join the enclosing block.
    pub fn block(&mut self, name: &'static str, write: impl FnOnce(&mut Self) -> Expr) -> Expr {
        let outer = std::mem::take(&mut self.statements);
        let result = write(self);
        let (block, interval) = self.close(result);
        self.statements = outer;
        if !block.statements.iter().any(|statement| matches!(statement, Statement::LeaveIf(..))) {
            self.statements.extend(block.statements);
            return self.bind(name, block.result);
        }
        let variable = self.declare(name, interval);
        self.statements.push(Statement::LetBlock(self.variables.len() - 1, block));
        variable
    }

    /// Adds a variable with no statement to define it, as for a parameter.
    pub(super) fn declare(&mut self, name: &'static str, interval: Interval) -> Expr {
        let variable =
            Expr::new(Node::Variable(self.variables.len()), interval, self.program.narrowest);
        self.variables.push((name, variable.ty));
        variable
    }

    /// Ends the function with this result. Its first `arity` variables are its parameters.
    pub(super) fn finish(mut self, arity: usize, result: Expr) -> Function {
        let (mut block, _) = self.close(result);
        block.drop_unused(&mut vec![false; self.variables.len()]);
        let Self { variables, slot, text, .. } = self;
        Function { variables, arity, block, slot, text, intrinsic: None }
    }

    /// Ends the innermost block, and returns it with the interval of its results. An exit that is
    /// always taken becomes its end.
    fn close(&mut self, mut result: Expr) -> (Block, Interval) {
        let mut statements: Vec<Statement> = Vec::new();
        for statement in std::mem::take(&mut self.statements) {
            match statement {
                Statement::LeaveIf(condition, value) if condition.outcome() == Some(true) => {
                    result = value;
                    break;
                }
                statement => statements.push(statement),
            }
        }
        let block = Block { statements, result };
        let interval: Interval = block.interval();
        let block: Block = block.cast(IntType::holding(interval, self.program.narrowest));
        (block.with_result_inlined(), interval)
    }
}
