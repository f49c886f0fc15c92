//! The entry points of the cost model: for a layout's steps, for a whole getter, and for several.
//!
//! The search compares plans by [`estimate`], which counts their steps alone. The figures that a
//! user sees are from [`estimate_getter`], which adds the call, the range checks, the texts and the
//! saving of registers. [`estimate_functions`] is for a maths library.

use super::bill::Bill;
use super::chips::Price;
use super::{Cost, Target};
use crate::program::{
    Comparison, Condition, Expr, Function, Getter, GlyphHelpers, IntType, Node, Parameter, Program,
    Statement, TextPurpose,
};

/// The cost of a function's steps alone, as if they were inlined. `None` if some step needs more
/// than 64 bits.
pub(crate) fn estimate(program: &Program, function: &Function, target: Target) -> Option<Cost> {
    let mut bill = Bill::new(program, target);
    bill.outlined = outlined_if_coded(program, &[function]);
    bill.add_block(&function.block);
    bill.total()
}

/// The cost of a public function, as compilers inline it into a caller that tests its result.
/// `None` if some step needs more than 64 bits.
pub(crate) fn estimate_getter(program: &Program, getter: &Getter, target: Target) -> Option<Cost> {
    let (mut bill, block) = (Bill::new(program, target), &getter.function.block);
    let of_glyphs = program.glyphs.iter().flat_map(GlyphHelpers::all);
    let of_glyphs: Vec<&Function> = of_glyphs.map(|one| &program.helpers[one].function).collect();
    bill.outlined = outlined_if_coded(program, &[&of_glyphs[..], &[&getter.function]].concat());
    for statement in &block.statements {
        match statement {
            Statement::Let(_, value) => bill.add_value(value),
            // Only a test of a parameter is charged. Any other exit is for an absent key, and
            // shares the jump by which the helper found that out.
            Statement::LeaveIf(condition, _) => {
                let guarded = condition.left.as_variable().and_then(|at| getter.parameters.get(at));
                guarded
                    .into_iter()
                    .for_each(|parameter| add_guard(&mut bill, parameter, condition));
            }
            _ => {}
        }
    }
    if let Node::Answer(numbers) = &*block.result.node {
        numbers.iter().for_each(|number| add_number(&mut bill, number));
    }
    if let Some(texts) = program.texts_for(TextPurpose::Values) {
        bill.add_block(&program.helpers[texts.helper].function.block);
        bill.pool_bytes = texts.pool_bytes();
    }
    of_glyphs.iter().for_each(|function| bill.add_block(&function.block));
    bill.add_frame();
    bill.total()
}

/// The cost of several public functions that share their helpers, with each helper's code counted
/// once. The time is that of calling each function in turn.
pub(crate) fn estimate_functions(program: &Program, getters: &[&Getter], target: Target) -> Cost {
    let mut bill = Bill::new(program, target);
    bill.outlined = outlined(program, &Vec::from_iter(getters.iter().map(|one| &one.function)));
    getters.iter().for_each(|getter| bill.add_function(&getter.function.block));
    bill.total().unwrap_or_default()
}

/// The helpers that stay functions of their own, of all that these functions reach. Compilers
/// inline a helper that has one caller, or that is one expression.
fn outlined(program: &Program, functions: &[&Function]) -> Vec<usize> {
    let mut calls: Vec<usize> = vec![0; program.helpers.len()];
    functions.iter().for_each(|function| count_calls(program, function, &mut calls));
    let stays = |&helper: &usize| {
        calls[helper] > 1 && !program.helpers[helper].function.block.statements.is_empty()
    };
    (0..calls.len()).filter(stays).collect()
}

/// The same for a lookup. Only a decoder calls one helper from several places, apart from the
/// intrinsics, which have prices of their own.
fn outlined_if_coded(program: &Program, functions: &[&Function]) -> Vec<usize> {
    if program.is_coded { outlined(program, functions) } else { Vec::new() }
}

/// Counts the places from which each helper is called, in a function and in all that it reaches.
fn count_calls(program: &Program, function: &Function, calls: &mut [usize]) {
    function.block.walk(&mut |expr| {
        if let Node::Call(helper, _) = *expr.node {
            calls[helper] += 1;
            if calls[helper] == 1 {
                count_calls(program, &program.helpers[helper].function, calls);
            }
        }
    });
}

/// Adds one end of a range check. Compilers subtract the domain's lower end, and so need one
/// comparison for both.
fn add_guard(bill: &mut Bill<'_>, parameter: &Parameter, condition: &Condition) {
    if condition.is_ruled_out_by_type() {
        return;
    }
    // Callers' own indices have at least 16 bits, and compilers see through the widening.
    let (chip, ty) = (bill.chip, IntType::holding(parameter.domain, u16::BITS));
    bill.price += chip.step * bill.words(ty);
    if condition.comparison != Comparison::Less {
        let jump = Price { cycles: chip.step.cycles, ..chip.branch };
        bill.price += bill.constant(parameter.domain.most, ty, chip.largest_addend) + jump;
    }
}

/// Adds one number of the answer. Narrowing it takes a step, unless a load has just given it.
fn add_number(bill: &mut Bill<'_>, number: &Expr) {
    let found: &Expr = number.before_cast();
    bill.add_value(found);
    let last_step: &Expr = match &*found.node {
        Node::Call(helper, _) => &bill.program.helpers[*helper].function.block.result,
        _ => found,
    };
    let is_loaded: bool = matches!(*last_step.before_cast().node, Node::Read(..));
    if number.ty.bits < found.ty.bits && !is_loaded {
        bill.price += bill.chip.step;
    }
}
