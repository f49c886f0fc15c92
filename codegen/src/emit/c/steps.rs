//! A function's statements and expressions in C.
//!
//! C promotes a narrow type to `int`, which has 16 bits on some targets and 32 on others. A result
//! that the verifier has found to fit its word is the same in both, and one that wraps is computed
//! unsigned and cast back.

use super::data::{read, searcher_name};
use super::word_type;
use crate::emit::Lookup;
use crate::emit::naming::Scope;
use crate::emit::text::indented;
use crate::program::{Condition, Expr, IntType, Node, Operator, Statement};

pub(super) fn function_body(lookup: &Lookup, scope: &Scope<'_>) -> String {
    let block = &scope.function.block;
    Printer { lookup, scope }.statements(&block.statements, &block.result, None)
}

pub(super) fn literal(value: i128, ty: IntType) -> String {
    match ty {
        IntType { bits: 32.., is_signed: true } if value == ty.interval().least => {
            format!("INT{}_MIN", ty.bits)
        }
        IntType { bits: 16.., is_signed: false } => format!("{value}u"),
        _ => value.to_string(),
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
        variable: Option<&str>,
    ) -> String {
        let give = |value: &Expr| match variable {
            Some(variable) => format!("{variable} = {};\n", self.expr(value)),
            None => format!("return {};\n", self.expr(value)),
        };
        let Some((first, rest)) = statements.split_first() else { return give(result) };
        let rest = self.statements(rest, result, variable);
        let declared = |id: usize| {
            format!(
                "{} {}",
                word_type(self.scope.function.variables[id].1),
                self.scope.variables[id]
            )
        };
        match first {
            Statement::Let(id, value) => {
                format!("const {} = {};\n{rest}", declared(*id), self.expr(value))
            }
            Statement::LetBlock(id, block) => {
                let steps = self.statements(
                    &block.statements,
                    &block.result,
                    Some(&self.scope.variables[*id]),
                );
                format!("{};\n{steps}{rest}", declared(*id))
            }
            Statement::LeaveIf(condition, value) if variable.is_none() => {
                format!("if ({}) {}{rest}", self.condition(condition), give(value))
            }
            Statement::LeaveIf(condition, value) => {
                format!(
                    "if ({}) {{\n{}}} else {{\n{}}}\n",
                    self.condition(condition),
                    indented(&give(value)),
                    indented(&rest)
                )
            }
        }
    }

    fn condition(&self, Condition { left, comparison, right }: &Condition) -> String {
        format!("{} {} {}", self.operand(left), comparison.symbol(), self.operand(right))
    }

    fn cast(&self, ty: IntType, value: &str) -> String {
        format!("{}_AS({}, {value})", self.lookup.name, word_type(ty))
    }

    fn expr(&self, expr: &Expr) -> String {
        let bare = self.bare(expr);
        if is_promoted(expr) { self.cast(expr.ty, &bare) } else { bare }
    }

    /// Its type may be wider than its word.
    fn bare(&self, expr: &Expr) -> String {
        match &*expr.node {
            Node::Constant(value) => literal(*value, expr.ty),
            Node::Variable(id) => self.scope.variables[*id].clone(),
            Node::Read(id, index) => read(self.lookup, self.scope.data(*id), &self.expr(index)),
            Node::Search(id, key) => {
                format!("{}({})", searcher_name(self.lookup, self.scope.data(*id)), self.expr(key))
            }
            // Its variable or its function's result widens it.
            Node::Cast(inner)
                if matches!(*inner.node, Node::Read(..)) && expr.ty.holds(inner.ty.interval()) =>
            {
                self.bare(inner)
            }
            Node::Cast(inner) if inner.ty.bits >= expr.ty.bits => {
                self.cast(expr.ty, &self.bare(inner))
            }
            Node::Cast(inner) => self.cast(expr.ty, &self.expr(inner)),
            Node::Select(condition, chosen, otherwise) => {
                format!(
                    "{} ? {} : {}",
                    self.condition(condition),
                    self.operand(chosen),
                    self.operand(otherwise)
                )
            }
            Node::Binary { operator, wraps, left, right } => {
                let mut left_text = self.term(left);
                if operator.is_shift() && left.as_constant().is_some() {
                    left_text = self.cast(left.ty, &left_text);
                }
                let right_text = match right.as_constant() {
                    Some(count) if operator.is_shift() => count.to_string(),
                    Some(mask) if operator.is_bitwise() && mask >= 0 => {
                        format!("{mask:#x}{}", if right.ty.is_signed { "" } else { "u" })
                    }
                    _ => self.term(right),
                };
                let may_overflow_int =
                    *wraps && *operator == Operator::Multiply && expr.ty.bits < u32::BITS;
                format!(
                    "{}{left_text} {} {right_text}",
                    if may_overflow_int { "1u * " } else { "" },
                    operator.symbol()
                )
            }
        }
    }

    /// A result of 16 bits that does not wrap needs no cast to be right, or to be quick on AVR.
    fn term(&self, expr: &Expr) -> String {
        match *expr.node {
            Node::Binary { wraps: false, .. } if expr.ty.bits == u16::BITS => {
                format!("({})", self.bare(expr))
            }
            _ => self.operand(expr),
        }
    }

    /// Bracketed unless it binds as tightly as a call, so that no reader needs precedence rules.
    fn operand(&self, expr: &Expr) -> String {
        let is_compound = matches!(*expr.node, Node::Binary { .. } | Node::Select(..));
        if is_compound && !is_promoted(expr) {
            format!("({})", self.expr(expr))
        } else {
            self.expr(expr)
        }
    }
}

fn is_promoted(expr: &Expr) -> bool {
    expr.ty.bits < u32::BITS && matches!(*expr.node, Node::Binary { .. } | Node::Select(..))
}
