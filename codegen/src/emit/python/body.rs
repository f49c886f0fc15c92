//! A function's statements and expressions in Python.
//!
//! Python's integers have no limit, like the verifier's. So a step that is proved to fit its type
//! needs nothing, and only one that wraps, or a cast that narrows, needs a mask.

use super::data::indexable;
use super::returned;
use super::syntax::private;
use crate::emit::floats;
use crate::emit::listing::Access;
use crate::emit::scope::{Scope, bit_pattern, printed_statements};
use crate::program::{Block, Condition, Expr, IntType, Node, Operator, Scalar, Statement};
use crate::text::indented;

/// Prints the body of one function.
pub(super) struct PythonBody<'a> {
    pub scope: Scope<'a>,
}

impl PythonBody<'_> {
    pub fn print(&self) -> String {
        let code: String = self.block(&self.scope.function.block, None);
        self.scope.listing.floats.annotated(code, " #")
    }

    /// A block's code. Its result is assigned to `variable`, or returned if there is none.
    fn block(&self, block: &Block, variable: Option<usize>) -> String {
        self.statements(&block.statements, self.deliver(&block.result, variable), variable)
    }

    /// The statements, followed by `rest`. They are printed from the last to the first, since an
    /// early exit from an inner block puts all that follows it in an `else`.
    fn statements(&self, all: &[Statement], rest: String, variable: Option<usize>) -> String {
        let prepend = |rest: String, (statement, conditions): (&Statement, Vec<&Condition>)| {
            match statement {
                Statement::Let(id, value) | Statement::Assign(id, value) => {
                    self.deliver(value, Some(*id)) + &rest
                }
                Statement::LetBlock(id, block) => self.block(block, Some(*id)) + &rest,
                Statement::LeaveIf(_, value) => {
                    let tests: Vec<String> =
                        conditions.iter().map(|one| self.condition(one)).collect();
                    let rest: String = if variable.is_some() {
                        format!("else:\n{}", indented(&rest))
                    } else {
                        rest
                    };
                    format!(
                        "if {}:\n{}{rest}",
                        tests.join(" or "),
                        indented(&self.deliver(value, variable))
                    )
                }
                Statement::Write { index, byte } => {
                    format!(
                        "{}[{}] = {}\n{rest}",
                        self.scope.text_name(),
                        self.expr(index),
                        self.expr(byte)
                    )
                }
                Statement::While { condition, steps, .. } => {
                    let steps: String = indented(&self.statements(steps, String::new(), None));
                    format!("while {}:\n{steps}{rest}", self.condition(condition))
                }
            }
        };
        printed_statements(all, false).into_iter().rev().fold(rest, prepend)
    }

    /// The statement that assigns a result to `variable`, or returns it if there is none.
    fn deliver(&self, value: &Expr, variable: Option<usize>) -> String {
        match variable {
            Some(variable) => format!("{} = {}\n", self.scope.names[variable], self.expr(value)),
            None => format!("return {}\n", self.expr(value)),
        }
    }

    fn condition(&self, Condition { left, comparison, right }: &Condition) -> String {
        format!("{} {} {}", self.operand(left), comparison.symbol(), self.operand(right))
    }

    fn expr(&self, expr: &Expr) -> String {
        let (expr, listing) = (expr.without_widening(), self.scope.listing);
        match &*expr.node {
            Node::Constant(value) if listing.floats.has_constant(*value, expr.ty) => {
                floats::hex(*value)
            }
            Node::Constant(value) => value.to_string(),
            Node::Variable(variable) => self.scope.names[*variable].clone(),
            Node::Read(array, index) => match listing.access(*array, index) {
                Access::Element { data, .. } => {
                    format!("{}[{}]", indexable(listing.lookup, data), self.expr(index))
                }
                Access::Call(call) => self.expr(&call),
            },
            Node::Bytes(index) => match (self.scope.text_name(), self.operand(index)) {
                (text, _) if expr.ty.bits == u8::BITS || self.scope.function.fills_array() => {
                    format!("{text}[{}]", self.expr(index))
                }
                (text, first) => format!("int.from_bytes({text}[{first}:{first} + 4], \"little\")"),
            },
            Node::Call(helper, arguments) => {
                let text = self.scope.text_for(*helper).map(str::to_owned).into_iter();
                let arguments: Vec<String> =
                    text.chain(arguments.iter().map(|one| self.expr(one))).collect();
                let name: String = private(listing.lookup, &listing.helper(*helper).name);
                format!("{name}({})", arguments.join(", "))
            }
            Node::Cast(inner) => wrapped(&self.operand(inner), expr.ty),
            Node::Select(condition, chosen, otherwise) => {
                let (chosen, otherwise) = (self.operand(chosen), self.operand(otherwise));
                format!("{chosen} if {} else {otherwise}", self.condition(condition))
            }
            Node::Binary { operator, wraps, left, right } => {
                let right: String = match bit_pattern(*operator, *wraps, right) {
                    Some(bits) => format!("{bits:#x}"),
                    None => self.operand(right),
                };
                let sign: &str =
                    if *operator == Operator::Divide { "//" } else { operator.symbol() };
                let exact: String = format!("{} {sign} {right}", self.operand(left));
                if *wraps { wrapped(&format!("({exact})"), expr.ty) } else { exact }
            }
            Node::Answer(numbers) if numbers.is_empty() => "None".to_owned(),
            Node::Answer(numbers) => {
                let convert = |(number, &scalar): (&Expr, &Scalar)| {
                    returned::converted(listing.lookup, scalar, self.expr(number))
                };
                let scalars = numbers.iter().zip(&listing.verified.program().scalars).map(convert);
                returned::value(listing.lookup, &scalars.collect::<Vec<String>>())
            }
        }
    }

    /// The expression, in brackets unless it binds as tightly as a call, so that no reader needs
    /// the rules of precedence.
    fn operand(&self, expr: &Expr) -> String {
        match *expr.without_widening().node {
            Node::Binary { .. } | Node::Cast(_) | Node::Select(..) => {
                format!("({})", self.expr(expr))
            }
            _ => self.expr(expr),
        }
    }
}

/// The operand reduced into the range of `ty`, as a cast in two's complement does.
fn wrapped(operand: &str, ty: IntType) -> String {
    let mask: i128 = IntType::unsigned(ty.bits).interval().most;
    match -ty.interval().least {
        0 => format!("{operand} & {mask:#x}"),
        half => format!("(({operand} + {half:#x}) & {mask:#x}) - {half:#x}"),
    }
}
