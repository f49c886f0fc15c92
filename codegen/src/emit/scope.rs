//! What all three printers need to know of one function.

use super::listing::Listing;
use crate::program::{Condition, Expr, Function, IntType, Node, Stages, Statement, TextUse};

pub(super) struct Scope<'a> {
    pub listing: &'a Listing<'a>,
    pub function: &'a Function,
    /// No two are the same. A variable that folding has dropped takes no number from the others.
    pub names: Vec<String>,
}

impl<'a> Scope<'a> {
    pub fn new(listing: &'a Listing<'a>, function: &'a Function) -> Self {
        Self::avoiding(listing, function, &[])
    }

    /// Its variables take none of these names.
    pub fn avoiding(listing: &'a Listing<'a>, function: &'a Function, taken: &[&'a str]) -> Self {
        let word = |(id, &(name, _)): (usize, &(&'static str, _))| {
            if id < function.arity || function.uses(id) { name } else { "unused" }
        };
        let words = taken.iter().copied().chain(function.variables.iter().enumerate().map(word));
        Self { listing, function, names: numbered(words).split_off(taken.len()) }
    }

    /// The name of the function's text, which it must have.
    pub fn text_name(&self) -> &'static str {
        self.function.text.map_or("", TextUse::name)
    }

    /// The text that a call of this helper passes on.
    pub fn text_for(&self, helper: usize) -> Option<&'static str> {
        self.listing.helper(helper).function.text.map(TextUse::name)
    }

    pub fn type_of(&self, variable: usize) -> IntType {
        self.function.variables[variable].1
    }
}

/// The names that `NAME_many` has for itself.
pub(super) const NAMES_IN_MANY: [&str; 5] = ["at", "count", "done", "keys", "out"];

/// The name of each array that carries values from stage to stage.
pub(super) fn carrier_names(stages: &Stages) -> Vec<String> {
    let names = numbered(stages.carriers.iter().map(|&(name, _)| name));
    names.into_iter().map(|name| name + "_of").collect()
}

/// A word that has been used before gets a number: `start`, `start2`, but `c1`, `c1_2`.
pub(super) fn numbered<'a>(words: impl Iterator<Item = &'a str>) -> Vec<String> {
    let words: Vec<&str> = words.collect();
    let name = |(at, &word): (usize, &&str)| {
        let mark: &str = if word.ends_with(|last: char| last.is_ascii_digit()) { "_" } else { "" };
        match words[..at].iter().filter(|&&earlier| earlier == word).count() {
            0 => word.to_owned(),
            earlier => format!("{word}{mark}{}", earlier + 1),
        }
    };
    words.iter().enumerate().map(name).collect()
}

/// Each statement that is printed. A run of exits with one answer is printed as one, and comes with
/// all of its conditions. With `has_types`, those that a type rules out are left out.
pub(super) fn printed(
    statements: &[Statement],
    has_types: bool,
) -> Vec<(&Statement, Vec<&Condition>)> {
    let share_answer = |one: &Statement, next: &Statement| {
        matches!((one, next), (Statement::LeaveIf(_, one), Statement::LeaveIf(_, next))
            if matches!(*one.node, Node::Answer(_)) && std::sync::Arc::ptr_eq(&one.node, &next.node))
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

/// Whether only literals could give an expression its type, which in C and Rust they do not.
pub(super) fn is_untyped(expr: &Expr) -> bool {
    match &*expr.node {
        Node::Constant(_) => true,
        Node::Select(_, chosen, otherwise) => is_untyped(chosen) && is_untyped(otherwise),
        _ => false,
    }
}
