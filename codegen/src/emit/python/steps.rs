//! A function's statements and expressions in Python.
//!
//! Its integers have no limit, like the verifier's. So a step that fits its word needs nothing, and
//! one that wraps, or a cast that narrows, needs a mask.

use super::data::{read, searcher_name};
use super::identifier;
use crate::emit::Lookup;
use crate::emit::naming::Scope;
use crate::emit::text::indented;
use crate::program::{Condition, Expr, IntType, Node, Statement};

pub(super) fn function_body(lookup: &Lookup, scope: &Scope<'_>) -> String {
    let block = &scope.function.block;
    Printer { lookup, scope }.statements(&block.statements, &block.result, None)
}

/// What a cast to `word` makes of an operand.
pub(super) fn wrapped(operand: &str, ty: IntType) -> String {
    let mask: i128 = IntType::unsigned(ty.bits).interval().most;
    match -ty.interval().least {
        0 => format!("{operand} & {mask:#x}"),
        half => format!("(({operand} + {half:#x}) & {mask:#x}) - {half:#x}"),
    }
}

struct Printer<'a> {
    lookup: &'a Lookup,
    scope: &'a Scope<'a>,
}

impl Printer<'_> {
    /// The result is assigned to `variable`, or else returned.
    fn statements(
        &self,
        statements: &[Statement],
        result: &Expr,
        variable: Option<usize>,
    ) -> String {
        let assign =
            |id: usize, value: &Expr| format!("{} = {}\n", self.variable(id), self.expr(value));
        let give = |value: &Expr| match variable {
            Some(id) => assign(id, value),
            None => format!("return {}\n", self.expr(value)),
        };
        let Some((first, rest)) = statements.split_first() else { return give(result) };
        let rest: String = self.statements(rest, result, variable);
        match first {
            Statement::Let(id, value) => assign(*id, value) + &rest,
            Statement::LetBlock(id, block) => {
                self.statements(&block.statements, &block.result, Some(*id)) + &rest
            }
            Statement::LeaveIf(condition, value) => {
                let rest: String =
                    if variable.is_some() { format!("else:\n{}", indented(&rest)) } else { rest };
                format!("if {}:\n{}{rest}", self.condition(condition), indented(&give(value)))
            }
        }
    }

    fn variable(&self, id: usize) -> String {
        identifier(&self.scope.variables[id])
    }

    fn condition(&self, Condition { left, comparison, right }: &Condition) -> String {
        format!("{} {} {}", self.operand(left), comparison.symbol(), self.operand(right))
    }

    fn expr(&self, expr: &Expr) -> String {
        let expr: &Expr = without_widening(expr);
        match &*expr.node {
            Node::Constant(value) => value.to_string(),
            Node::Variable(id) => self.variable(*id),
            Node::Read(id, index) => read(self.lookup, self.scope.data(*id), &self.expr(index)),
            Node::Search(id, key) => {
                format!("{}({})", searcher_name(self.lookup, self.scope.data(*id)), self.expr(key))
            }
            Node::Cast(inner) => wrapped(&self.operand(inner), expr.ty),
            Node::Select(condition, chosen, otherwise) => {
                let (chosen, otherwise) = (self.operand(chosen), self.operand(otherwise));
                format!("{chosen} if {} else {otherwise}", self.condition(condition))
            }
            Node::Binary { operator, wraps, left, right } => {
                let right: String = match right.as_constant() {
                    Some(mask) if operator.is_bitwise() && mask >= 0 => format!("{mask:#x}"),
                    _ => self.operand(right),
                };
                let exact: String = format!("{} {} {right}", self.operand(left), operator.symbol());
                if *wraps { wrapped(&format!("({exact})"), expr.ty) } else { exact }
            }
        }
    }

    /// Bracketed unless it binds as tightly as a call, so that no reader needs precedence rules.
    fn operand(&self, expr: &Expr) -> String {
        match *without_widening(expr).node {
            Node::Binary { .. } | Node::Cast(_) | Node::Select(..) => {
                format!("({})", self.expr(expr))
            }
            _ => self.expr(expr),
        }
    }
}

/// This goes by the words, which the verifier enforces, and not by the intervals, which it does not.
fn without_widening(expr: &Expr) -> &Expr {
    match &*expr.node {
        Node::Cast(inner) if expr.ty.holds(without_widening(inner).ty.interval()) => {
            without_widening(inner)
        }
        _ => expr,
    }
}
