//! A function's statements and expressions in Rust.

use super::word_type;
use crate::emit::naming::Scope;
use crate::emit::text::indented;
use crate::program::{Block, Comparison, Condition, Expr, Node, Operator, Statement};

/// Clippy finds longer runs of digits unreadable.
const LONGEST_UNGROUPED: usize = 5;

pub(super) fn function_body(scope: &Scope<'_>) -> String {
    Printer(scope).block(&scope.function.block, "return")
}

pub(in crate::emit) fn literal(value: i128) -> String {
    format!("{}{}", if value < 0 { "-" } else { "" }, grouped(value.unsigned_abs().to_string(), 3))
}

fn grouped(mut digits: String, group: usize) -> String {
    if digits.len() > LONGEST_UNGROUPED {
        (1..digits.len())
            .rev()
            .skip(group - 1)
            .step_by(group)
            .for_each(|at| digits.insert(at, '_'));
    }
    digits
}

struct Printer<'a>(&'a Scope<'a>);

impl Printer<'_> {
    /// `leave` goes before a result that is given early.
    fn block(&self, block: &Block, leave: &str) -> String {
        let declared = |id: usize| {
            format!("let {}: {}", self.0.variables[id], word_type(self.0.function.variables[id].1))
        };
        let statement = |statement: &Statement| match statement {
            Statement::Let(id, value) => format!("{} = {};\n", declared(*id), self.expr(value)),
            Statement::LetBlock(id, block) => {
                let label = format!("'{}", self.0.variables[*id]);
                let steps = indented(&self.block(block, &format!("break {label}")));
                format!("{} = {label}: {{\n{steps}}};\n", declared(*id))
            }
            Statement::LeaveIf(condition, value) => {
                format!(
                    "if {} {{\n    {leave} {};\n}}\n",
                    self.condition(condition),
                    self.expr(value)
                )
            }
        };
        block.statements.iter().map(statement).collect::<String>()
            + &self.expr(&block.result)
            + "\n"
    }

    fn condition(&self, Condition { left, comparison, right }: &Condition) -> String {
        // Clippy refuses `>=` where nothing can be greater.
        let is_top = right.as_constant() == Some(right.ty.interval().most);
        let comparison = match comparison {
            Comparison::AtLeast if is_top => Comparison::Equal,
            _ => *comparison,
        };
        format!("{} {} {}", self.operand(left), comparison.symbol(), self.operand(right))
    }

    fn expr(&self, expr: &Expr) -> String {
        match &*expr.node {
            Node::Constant(value) => literal(*value),
            Node::Variable(id) => self.0.variables[*id].clone(),
            Node::Read(id, index) => {
                let conversion = if index.as_constant().is_some() { "" } else { " as usize" };
                format!("read_{}({}{conversion})", self.0.data(*id).name, self.castable(index))
            }
            Node::Search(id, key) => {
                format!("search_{}({})", self.0.data(*id).name, self.expr(key))
            }
            Node::Cast(inner) => format!("{} as {}", self.castable(inner), word_type(expr.ty)),
            Node::Select(condition, chosen, otherwise) => {
                format!(
                    "if {} {{ {} }} else {{ {} }}",
                    self.condition(condition),
                    self.expr(chosen),
                    self.expr(otherwise)
                )
            }
            Node::Binary { operator, wraps, left, right } => {
                self.binary(*operator, *wraps, left, right)
            }
        }
    }

    fn binary(&self, operator: Operator, wraps: bool, left: &Expr, right: &Expr) -> String {
        let left_text = match left.as_constant() {
            Some(0) if operator == Operator::Subtract && !wraps && left.ty.is_signed => {
                return format!("-{}", self.operand(right));
            }
            // These constants have nothing to take their type from.
            Some(value) if wraps || operator.is_shift() => {
                format!("{}_{}", literal(value), word_type(left.ty))
            }
            _ => self.operand(left),
        };
        let method = match operator {
            Operator::Add => "add",
            Operator::Subtract => "sub",
            _ => "mul",
        };
        match right.as_constant() {
            _ if wraps => format!("{left_text}.wrapping_{method}({})", self.expr(right)),
            Some(mask) if operator.is_bitwise() && mask >= 0 => {
                format!("{left_text} {} 0x{}", operator.symbol(), grouped(format!("{mask:x}"), 4))
            }
            _ => format!("{left_text} {} {}", operator.symbol(), self.operand(right)),
        }
    }

    fn castable(&self, expr: &Expr) -> String {
        if matches!(*expr.node, Node::Cast(_)) { self.expr(expr) } else { self.operand(expr) }
    }

    /// Bracketed unless it binds as tightly as a call, so that no reader needs precedence rules.
    fn operand(&self, expr: &Expr) -> String {
        match *expr.node {
            Node::Binary { wraps: false, .. } | Node::Cast(_) | Node::Select(..) => {
                format!("({})", self.expr(expr))
            }
            _ => self.expr(expr),
        }
    }
}
