//! A function's statements and expressions in C.
//!
//! C promotes a narrow type to `int`, which has 16 bits on some targets and 32 on others. A result
//! that the verifier has found to fit its type is the same in both, and one that wraps is computed
//! unsigned and cast back.

use super::data::array_name;
use super::placement::is_read_by_pointer;
use super::{cast, int_type, private, returned};
use crate::Lookup;
use crate::emit::listing::Access;
use crate::emit::scope::{Scope, is_untyped, printed};
use crate::program::{Block, Condition, Expr, IntType, Node, Operator, Stage, Statement};
use crate::text::indented;

pub(super) struct Steps<'a> {
    pub scope: Scope<'a>,
    pub delivery: Delivery,
}

/// Where an answer goes.
#[derive(Clone, Copy)]
pub(super) enum Delivery {
    /// Into `*out`, with a truth returned.
    Stored,
    Returned,
    /// Into its place among many.
    InLane,
}

impl Steps<'_> {
    pub fn body(&self) -> String {
        self.block(&self.scope.function.block, None)
    }

    /// A stage's own steps, before `rest`.
    pub fn stage(&self, stage: &Stage, rest: String) -> String {
        self.statements(&stage.statements, rest, None)
    }

    pub fn result(&self) -> String {
        self.giving(&self.scope.function.block.result, None)
    }

    fn lookup(&self) -> &Lookup {
        self.scope.listing.lookup
    }

    /// The result is assigned to `variable`, or else returned.
    fn block(&self, block: &Block, variable: Option<usize>) -> String {
        self.statements(&block.statements, self.giving(&block.result, variable), variable)
    }

    /// They are put before `rest`, last first, since an exit from an inner block nests all that
    /// follows.
    fn statements(&self, all: &[Statement], rest: String, variable: Option<usize>) -> String {
        let prepend = |rest: String, (statement, conditions): (&Statement, Vec<&Condition>)| {
            match statement {
                Statement::Let(id, value) => {
                    let qualifier: &str =
                        if self.scope.function.block.assigns(*id) { "" } else { "const " };
                    format!("{qualifier}{} = {};\n{rest}", self.declared(*id), self.assigned(value))
                }
                Statement::LetBlock(id, block) => {
                    format!("{};\n{}{rest}", self.declared(*id), self.block(block, Some(*id)))
                }
                Statement::Assign(id, value) => self.giving(value, Some(*id)) + &rest,
                Statement::LeaveIf(_, value) => {
                    let (test, giving) =
                        (self.any_of(&conditions), indented(&self.giving(value, variable)));
                    match variable {
                        None => format!("if ({test}) {{\n{giving}}}\n{rest}"),
                        _ => format!("if ({test}) {{\n{giving}}} else {{\n{}}}\n", indented(&rest)),
                    }
                }
                Statement::Write { index, byte } => {
                    let byte: String = cast(self.lookup(), "char", &self.expr(byte));
                    format!("{}[{}] = {byte};\n{rest}", self.scope.text_name(), self.bare(index))
                }
                Statement::While { condition, kind, steps, .. } => {
                    let steps: String = indented(&self.statements(steps, String::new(), None));
                    match (kind.least_turns(), self.condition(condition)) {
                        (0, test) => format!("while ({test}) {{\n{steps}}}\n{rest}"),
                        (_, test) => format!("do {{\n{steps}}} while ({test});\n{rest}"),
                    }
                }
            }
        };
        printed(all, true).into_iter().rev().fold(rest, prepend)
    }

    pub fn declared(&self, variable: usize) -> String {
        format!("{} {}", int_type(self.scope.type_of(variable)), self.scope.names[variable])
    }

    /// The statements that give a result.
    pub fn giving(&self, value: &Expr, variable: Option<usize>) -> String {
        match (&*value.node, variable) {
            (Node::Answer(numbers), _) => self.answer(numbers),
            (_, Some(variable)) => {
                format!("{} = {};\n", self.scope.names[variable], self.assigned(value))
            }
            (_, None) => format!("return {};\n", self.assigned(value)),
        }
    }

    fn answer(&self, numbers: &[Expr]) -> String {
        let operands: Vec<String> = numbers.iter().map(|number| self.operand(number)).collect();
        let lookup: &Lookup = self.lookup();
        match (&operands[..], self.delivery) {
            ([], _) => "return false;\n".to_owned(),
            (all, Delivery::InLane) => {
                returned::stores(lookup, ["out[done + at]", "out[done + at]."], all)
            }
            (all, Delivery::Stored) => {
                returned::stores(lookup, ["*out", "out->"], all) + "return true;\n"
            }
            ([only], Delivery::Returned) if !returned::is_struct(lookup) => {
                format!(
                    "return {};\n",
                    returned::converted(lookup, lookup.verified.program().scalars[0], only)
                )
            }
            (all, Delivery::Returned) => {
                let stores: String = returned::stores(lookup, ["result", "result."], all);
                format!("{} result;\n{stores}return result;\n", lookup.prefixed("value"))
            }
        }
    }

    fn condition(&self, Condition { left, comparison, right }: &Condition) -> String {
        format!("{} {} {}", self.operand(left), comparison.symbol(), self.operand(right))
    }

    fn any_of(&self, conditions: &[&Condition]) -> String {
        let tests: Vec<String> = conditions.iter().map(|one| self.condition(one)).collect();
        if tests.len() > 1 { format!("({})", tests.join(") || (")) } else { tests.concat() }
    }

    fn cast(&self, ty: IntType, value: &str) -> String {
        cast(self.lookup(), &int_type(ty), value)
    }

    /// The value for a variable or a result of its type, which widens a read by itself.
    fn assigned(&self, expr: &Expr) -> String {
        let read: &Expr = expr.before_cast();
        let is_widened_read: bool =
            matches!(*read.node, Node::Read(..)) && expr.ty.holds(read.ty.interval());
        self.expr(if is_widened_read { read } else { expr })
    }

    fn expr(&self, expr: &Expr) -> String {
        let bare: String = self.bare(expr);
        if is_promoted(expr) { self.cast(expr.ty, &bare) } else { bare }
    }

    /// C may give it a wider type than its own.
    fn bare(&self, expr: &Expr) -> String {
        match &*expr.node {
            Node::Constant(value) => literal(*value, expr.ty),
            Node::Variable(variable) => self.scope.names[*variable].clone(),
            Node::Read(array, index) => self.read(*array, index, expr.ty),
            Node::Bytes(index) => {
                let byte: String = format!("{}[{}]", self.scope.text_name(), self.bare(index));
                match expr.ty.bits {
                    u8::BITS => self.cast(expr.ty, &byte),
                    _ => format!("{}(&{byte})", private(self.lookup(), "word_at")),
                }
            }
            Node::Call(helper, arguments) => {
                let text = self.scope.text_for(*helper).map(str::to_owned).into_iter();
                let arguments: Vec<String> =
                    text.chain(arguments.iter().map(|one| self.assigned(one))).collect();
                let name: String = private(self.lookup(), &self.scope.listing.helper(*helper).name);
                format!("{name}({})", arguments.join(", "))
            }
            Node::Cast(inner) => self.converted(inner, expr.ty),
            Node::Select(condition, chosen, otherwise) => {
                let (chosen, otherwise) = (self.operand(chosen), self.operand(otherwise));
                format!("({}) ? {chosen} : {otherwise}", self.condition(condition))
            }
            Node::Binary { operator, wraps, left, right } => {
                self.binary(*operator, *wraps, left, right)
            }
            Node::Answer(_) => unreachable!("the type check lets an answer be only a result"),
        }
    }

    fn converted(&self, value: &Expr, ty: IntType) -> String {
        match &*value.node {
            Node::Read(array, index) if !value.ty.is_signed => self.read(*array, index, ty),
            _ if value.ty.bits >= ty.bits => self.cast(ty, &self.bare(value)),
            _ => self.cast(ty, &self.expr(value)),
        }
    }

    /// The read as a `ty`, which must be its own type unless that has no sign.
    fn read(&self, array: usize, index: &Expr, ty: IntType) -> String {
        let (data, index, offset) = match self.scope.listing.access(array, index) {
            Access::Element { data, index, offset } => (data, self.assigned(index), offset),
            Access::Call(call) if call.ty == ty => return self.bare(&call),
            Access::Call(call) => return self.cast(ty, &self.bare(&call)),
        };
        let (name, array) = (&self.lookup().name, array_name(self.lookup(), data));
        if is_read_by_pointer(data) {
            return self.cast(ty, &format!("{name}_BYTE({array}, {index}, {offset})"));
        }
        let size: &str = ["byte", "word", "dword"][data.element.bits as usize / 16];
        let at: String = match offset {
            0 => index,
            _ => format!("{} + {offset}", cast(self.lookup(), "size_t", &index)),
        };
        format!("{name}_READ({}, {size}, {array}, {at})", int_type(ty))
    }

    fn binary(&self, operator: Operator, wraps: bool, left: &Expr, right: &Expr) -> String {
        let mut left_text: String = self.term(left);
        if is_untyped(left) && (operator.is_shift() || is_untyped(right)) {
            left_text = self.cast(left.ty, &left_text);
        }
        let right_text: String = match right.as_constant() {
            Some(count) if operator.is_shift() => count.to_string(),
            Some(mask) if operator.is_bitwise() && mask >= 0 => {
                format!("{mask:#x}{}", if right.ty.is_signed { "" } else { "u" })
            }
            _ => self.term(right),
        };
        let may_overflow_int: bool =
            wraps && operator == Operator::Multiply && left.ty.bits < u32::BITS;
        let unsigned: &str = if may_overflow_int { "1u * " } else { "" };
        format!("{unsigned}{left_text} {} {right_text}", operator.symbol())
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
        let is_compound: bool = matches!(*expr.node, Node::Binary { .. } | Node::Select(..));
        if is_compound && !is_promoted(expr) {
            format!("({})", self.expr(expr))
        } else {
            self.expr(expr)
        }
    }
}

/// No literal is the least of its type, and older C++ hides the macros for that.
pub(super) fn literal(value: i128, ty: IntType) -> String {
    match ty {
        IntType { bits: 32.., is_signed: true } if value == ty.interval().least => {
            format!("({} - 1)", value + 1)
        }
        IntType { bits: 16.., is_signed: false } => format!("{value}u"),
        _ => value.to_string(),
    }
}

fn is_promoted(expr: &Expr) -> bool {
    expr.ty.bits < u32::BITS && matches!(*expr.node, Node::Binary { .. } | Node::Select(..))
}
