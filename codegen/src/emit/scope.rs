//! What all three printers need to know of one function: the names of its variables, and which of
//! its statements are printed.
//!
//! A program's variables are numbers, each with a word that need not be unique. A [`Scope`] turns
//! those into names.

use std::sync::Arc;

use super::identifiers::numbered;
use super::listing::Listing;
use crate::program::{
    Condition, Expr, Function, IntType, Node, Operator, Stages, Statement, TextUse,
};

/// One function of a listing, with a name for each of its variables.
pub(super) struct Scope<'a> {
    pub listing: &'a Listing<'a>,
    pub function: &'a Function,
    /// The name of each variable. No two that are used are the same, and one that constant folding
    /// has dropped takes no number from the others.
    pub names: Vec<String>,
}

impl<'a> Scope<'a> {
    pub fn new(listing: &'a Listing<'a>, function: &'a Function) -> Self {
        Self::avoiding(listing, function, &[])
    }

    /// A scope whose variables have none of the `taken` names.
    pub fn avoiding(listing: &'a Listing<'a>, function: &'a Function, taken: &[&'a str]) -> Self {
        let word = |(id, &(name, _)): (usize, &(&'static str, _))| {
            if id < function.arity || function.uses(id) { name } else { "unused" }
        };
        let words = taken.iter().copied().chain(function.variables.iter().enumerate().map(word));
        Self { listing, function, names: numbered(words).split_off(taken.len()) }
    }

    /// The name of the function's parameter of text, or nothing if it has none.
    pub fn text_name(&self) -> &'static str {
        self.function.text.map_or("", TextUse::name)
    }

    /// The name of the text that a call of this helper passes on, if it takes one.
    pub fn text_for(&self, helper: usize) -> Option<&'static str> {
        self.listing.helper(helper).function.text.map(TextUse::name)
    }

    pub fn type_of(&self, variable: usize) -> IntType {
        self.function.variables[variable].1
    }
}

/// The names that the loops of `NAME_many` use, which the lookup's variables must avoid.
pub(super) const NAMES_IN_MANY: [&str; 5] = ["at", "count", "done", "keys", "out"];

/// The name of each array that carries a variable from one stage of `NAME_many` to a later one.
pub(super) fn carrier_names(stages: &Stages) -> Vec<String> {
    let names = numbered(stages.temporaries.iter().map(|&(name, _)| name));
    names.into_iter().map(|name| name + "_of").collect()
}

/// The statements to print, each with its conditions if it is an early exit.
///
/// Consecutive exits with one answer become one, as in `if (i > 7 || j > 9) return false`. In a
/// language that `has_types`, a condition that its operand's type rules out is dropped, since
/// compilers warn of it.
pub(super) fn printed_statements(
    statements: &[Statement],
    has_types: bool,
) -> Vec<(&Statement, Vec<&Condition>)> {
    let share_answer = |one: &Statement, next: &Statement| {
        matches!((one, next), (Statement::LeaveIf(_, one), Statement::LeaveIf(_, next))
            if matches!(*one.node, Node::Answer(_)) && Arc::ptr_eq(&one.node, &next.node))
    };
    let mut printed: Vec<(&Statement, Vec<&Condition>)> = Vec::new();
    for run in statements.chunk_by(share_answer) {
        let conditions = run.iter().filter_map(|statement| match statement {
            Statement::LeaveIf(condition, _) => Some(condition),
            _ => None,
        });
        let needed: Vec<&Condition> =
            conditions.filter(|one| !(has_types && one.is_ruled_out_by_type())).collect();
        if !needed.is_empty() || !matches!(run[0], Statement::LeaveIf(..)) {
            printed.push((&run[0], needed));
        }
    }
    printed
}

/// Whether an expression's value comes only from literals. C and Rust would give it their default
/// integer type, so a printer may have to state the real one.
pub(super) fn is_untyped(expr: &Expr) -> bool {
    match &*expr.node {
        Node::Constant(_) => true,
        Node::Select(_, chosen, otherwise) => is_untyped(chosen) && is_untyped(otherwise),
        _ => false,
    }
}

/// The right side of a step, if it is a constant whose bits say more than its size: a mask, or the
/// multiplier of a hash. The printers write those in hex.
pub(super) fn bit_pattern(operator: Operator, wraps: bool, right: &Expr) -> Option<i128> {
    let value: i128 = right.as_constant().filter(|&value| value >= 0)?;
    // A hash's multiplier is odd, and its product wraps. A small factor is more likely a scale.
    let is_multiplier: bool =
        wraps && operator == Operator::Multiply && value % 2 == 1 && value > u8::MAX.into();
    (operator.is_bitwise() || is_multiplier).then_some(value)
}
