//! A function's statements and expressions in C.
//!
//! The difficulty is integer promotion. C computes with a narrow type as an `int`, which has 16
//! bits on some targets and 32 on others. A result that the verifier has found to fit its type is
//! the same in both. One that wraps is computed unsigned, and cast back to its type:
//!
//! ```text
//! a * b, wrapping at 16 bits    NAME_AS(uint16_t, 1u * a * b)
//! ```
//!
//! Without the `1u`, the product could overflow a 32-bit `int`, which is undefined.

use super::data::array_name;
use super::names::private;
use super::placement::{has_read_macro, is_read_by_pointer};
use super::returned;
use super::syntax::{cast, int_type, literal};
use crate::Lookup;
use crate::emit::floats;
use crate::emit::listing::Access;
use crate::emit::scope::{Scope, bit_pattern, is_untyped, printed_statements};
use crate::program::{
    Block, Condition, Expr, IntType, Node, Operator, Scalar, Stage, Statement, TextUse,
};
use crate::text::indented;

/// Where `sincosf` puts its results. No other function has several that are not a struct.
pub(super) const STORED_RESULTS: [&str; 2] = ["*sine", "*cosine"];

/// Prints the body of one function.
pub(super) struct CBody<'a> {
    pub scope: Scope<'a>,
    pub delivery: Delivery,
}

/// Where a getter's answer goes.
#[derive(Clone, Copy)]
pub(super) enum Delivery {
    /// Into `*out`, after which the function returns true.
    Stored,
    /// To the caller, as the function's result.
    Returned,
    /// Into its place in the array that `NAME_many` fills.
    InArray,
}

impl Delivery {
    /// A total getter returns its answer, and one that may fail stores it.
    pub fn of(is_total: bool) -> Self {
        if is_total { Self::Returned } else { Self::Stored }
    }
}

impl CBody<'_> {
    pub fn print(&self) -> String {
        self.annotated(self.block(&self.scope.function.block, None))
    }

    /// The statements of one stage of `NAME_many`, followed by `rest`.
    pub fn stage(&self, stage: &Stage, rest: String) -> String {
        self.statements(&stage.statements, rest, None)
    }

    /// The statements that give the function's last result.
    pub fn result(&self) -> String {
        self.deliver(&self.scope.function.block.result, None)
    }

    /// The code, with a comment for the floats whose bits it has.
    pub fn annotated(&self, code: String) -> String {
        self.scope.listing.floats.annotated(code, "//")
    }

    fn lookup(&self) -> &Lookup {
        self.scope.listing.lookup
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
                Statement::Let(id, value) => {
                    let qualifier: &str =
                        if self.scope.function.block.assigns(*id) { "" } else { "const " };
                    format!("{qualifier}{} = {};\n{rest}", self.declared(*id), self.assigned(value))
                }
                Statement::LetBlock(id, block) => {
                    format!("{};\n{}{rest}", self.declared(*id), self.block(block, Some(*id)))
                }
                Statement::Assign(id, value) => self.deliver(value, Some(*id)) + &rest,
                Statement::LeaveIf(_, value) => {
                    let (test, delivery) =
                        (self.any_of(&conditions), indented(&self.deliver(value, variable)));
                    match variable {
                        None => format!("if ({test}) {{\n{delivery}}}\n{rest}"),
                        _ => {
                            format!("if ({test}) {{\n{delivery}}} else {{\n{}}}\n", indented(&rest))
                        }
                    }
                }
                Statement::Write { index, byte } => {
                    let byte: String = match self.scope.function.text {
                        Some(TextUse::Buffer) => cast(self.lookup(), "char", &self.expr(byte)),
                        _ => self.expr(byte),
                    };
                    format!("{}[{}] = {byte};\n{rest}", self.scope.text_name(), self.bare(index))
                }
                Statement::While { condition, kind, steps, .. } => {
                    let steps: String = indented(&self.statements(steps, String::new(), None));
                    match (kind.min_iterations(), self.condition(condition)) {
                        (0, test) => format!("while ({test}) {{\n{steps}}}\n{rest}"),
                        (_, test) => format!("do {{\n{steps}}} while ({test});\n{rest}"),
                    }
                }
            }
        };
        printed_statements(all, true).into_iter().rev().fold(rest, prepend)
    }

    /// A variable's type and name.
    pub fn declared(&self, variable: usize) -> String {
        format!("{} {}", int_type(self.scope.type_of(variable)), self.scope.names[variable])
    }

    /// The statements that assign a result to `variable`, or return it if there is none.
    pub fn deliver(&self, value: &Expr, variable: Option<usize>) -> String {
        match (&*value.node, variable) {
            (Node::Answer(numbers), _) => self.answer(numbers),
            (_, Some(variable)) => {
                format!("{} = {};\n", self.scope.names[variable], self.assigned(value))
            }
            (_, None) => format!("return {};\n", self.assigned(value)),
        }
    }

    /// The statements that deliver a getter's answer. No numbers at all make a refusal.
    fn answer(&self, numbers: &[Expr]) -> String {
        let operands: Vec<String> = numbers.iter().map(|number| self.operand(number)).collect();
        let lookup: &Lookup = self.lookup();
        match (&operands[..], self.delivery) {
            ([], _) => "return false;\n".to_owned(),
            (all, Delivery::InArray) => {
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
            (all, Delivery::Returned) if !returned::is_struct(lookup) => {
                let store = |(place, bits): (&&str, &String)| {
                    format!("{place} = {};\n", returned::converted(lookup, Scalar::Float(32), bits))
                };
                STORED_RESULTS.iter().zip(all).map(store).collect::<String>() + "return;\n"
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

    /// The expression, for a place that has its type already. Assignment widens a read by itself,
    /// so that cast is left out.
    fn assigned(&self, expr: &Expr) -> String {
        let read: &Expr = expr.before_cast();
        let is_widened_read: bool =
            matches!(*read.node, Node::Read(..)) && expr.ty.holds(read.ty.interval());
        self.expr(if is_widened_read { read } else { expr })
    }

    /// The expression, with exactly its own type.
    fn expr(&self, expr: &Expr) -> String {
        let bare: String = self.bare(expr);
        if is_promoted(expr) { self.cast(expr.ty, &bare) } else { bare }
    }

    /// The expression with no cast around it, so that C may promote it to a wider type.
    fn bare(&self, expr: &Expr) -> String {
        match &*expr.node {
            Node::Constant(value) if self.scope.listing.floats.has_constant(*value, expr.ty) => {
                floats::hex(*value) + if expr.ty.is_signed { "" } else { "u" }
            }
            Node::Constant(value) => literal(*value, expr.ty),
            Node::Variable(variable) => self.scope.names[*variable].clone(),
            Node::Read(array, index) => self.read(*array, index, expr.ty),
            Node::Bytes(index) => {
                let byte: String = format!("{}[{}]", self.scope.text_name(), self.bare(index));
                match expr.ty.bits {
                    _ if !matches!(
                        self.scope.function.text,
                        Some(TextUse::Key | TextUse::Buffer)
                    ) =>
                    {
                        byte
                    }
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

    /// `value`, cast to `ty`.
    fn converted(&self, value: &Expr, ty: IntType) -> String {
        match &*value.node {
            Node::Read(array, index) if !value.ty.is_signed => self.read(*array, index, ty),
            _ if value.ty.bits >= ty.bits => self.cast(ty, &self.bare(value)),
            _ => self.cast(ty, &self.expr(value)),
        }
    }

    /// A read of an array, as a `ty`. That must be the read's own type, unless the read is
    /// unsigned.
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
        let at: String = match offset {
            0 => index,
            _ => format!("{} + {offset}", cast(self.lookup(), "size_t", &index)),
        };
        if !has_read_macro(self.lookup()) {
            let element: String = format!("{array}[{at}]");
            return if ty == data.element { element } else { self.cast(ty, &element) };
        }
        let size: &str = ["byte", "word", "dword"][data.element.bits as usize / 16];
        format!("{name}_READ({}, {size}, {array}, {at})", int_type(ty))
    }

    fn binary(&self, operator: Operator, wraps: bool, left: &Expr, right: &Expr) -> String {
        let mut left_text: String = self.term(left);
        if is_untyped(left) && (operator.is_shift() || is_untyped(right)) {
            left_text = self.cast(left.ty, &left_text);
        }
        let right_text: String = match (right.as_constant(), bit_pattern(operator, wraps, right)) {
            (Some(count), _) if operator.is_shift() => count.to_string(),
            (_, Some(bits)) => {
                format!("{bits:#x}{}", if right.ty.is_signed { "" } else { "u" })
            }
            _ => self.term(right),
        };
        let may_overflow_int: bool =
            wraps && operator == Operator::Multiply && left.ty.bits < u32::BITS;
        let unsigned: &str = if may_overflow_int { "1u * " } else { "" };
        format!("{unsigned}{left_text} {} {right_text}", operator.symbol())
    }

    /// An operand of arithmetic. A 16-bit result that does not wrap needs no cast, either to be
    /// right or to be quick on AVR.
    fn term(&self, expr: &Expr) -> String {
        match *expr.node {
            Node::Binary { wraps: false, .. } if expr.ty.bits == u16::BITS => {
                format!("({})", self.bare(expr))
            }
            _ => self.operand(expr),
        }
    }

    /// The expression, in brackets unless it binds as tightly as a call, so that no reader needs
    /// the rules of precedence.
    fn operand(&self, expr: &Expr) -> String {
        let is_compound: bool = matches!(*expr.node, Node::Binary { .. } | Node::Select(..));
        if is_compound && !is_promoted(expr) {
            format!("({})", self.expr(expr))
        } else {
            self.expr(expr)
        }
    }
}

/// Whether C would compute the expression as an `int`, and not in its own narrow type.
fn is_promoted(expr: &Expr) -> bool {
    expr.ty.bits < u32::BITS && matches!(*expr.node, Node::Binary { .. } | Node::Select(..))
}
