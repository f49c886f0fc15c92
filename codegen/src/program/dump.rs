//! A program in a plain notation, for failed proofs, tests and whoever is writing a layout.
//!
//! `Lookup::dump` gives it. It shows what the verifier sees, before a printer has given it any
//! language's syntax. The [parent module](super) has a whole example.
//!
//! | notation | meaning |
//! |---|---|
//! | `values#0[i]` | A read of array 0, whose role is `values`. |
//! | `u32(a)` | A cast. |
//! | `a *% b` | An operator that wraps. Without the `%`, an overflow fails the proof. |
//! | `a if c else b` | A choice. |
//! | `leave with a if c` | An early exit from the innermost block. |
//! | `key_u32[i]` | Four bytes of the key, from index `i` on. |
//! | `index#3` | Variable 3, whose name an earlier variable has too. |

use std::fmt;

use super::{
    Block, Condition, Expr, Function, Getter, IntType, Interval, Node, Program, Statement,
};

const INDENT: &str = "    ";

impl fmt::Display for IntType {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", if self.is_signed { 'i' } else { 'u' }, self.bits)
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}..={}", self.least, self.most)
    }
}

impl Program {
    /// The arrays, the helpers and these getters, with a blank line between each two.
    pub fn dump(&self, getters: &[Getter]) -> String {
        let arrays: String = (0..self.arrays.len()).map(|id| self.dump_array(id)).collect();
        let helpers = self.helpers.iter().map(|helper| {
            let dump = Dump::new(self, &helper.function);
            let parameters = (0..helper.function.arity).map(|variable| dump.declared(variable));
            let (name, result) = (&helper.name, helper.function.result_type());
            format!("fn {name}({}) -> {result}\n{}", comma_separated(parameters), dump.body())
        });
        let getters = getters.iter().map(|getter| {
            let dump = Dump::new(self, &getter.function);
            let names = comma_separated(getter.signatures.iter().map(|one| one.suffix.to_owned()));
            let parameters = (getter.parameters.iter().enumerate())
                .map(|(variable, one)| format!("{} in {}", dump.declared(variable), one.domain));
            format!("getter {names}({})\n{}", comma_separated(parameters), dump.body())
        });
        let parts = [arrays].into_iter().chain(helpers).chain(getters);
        parts.filter(|part| !part.is_empty()).collect::<Vec<String>>().join("\n")
    }

    /// The line that declares an array.
    fn dump_array(&self, id: usize) -> String {
        let (array, name) = (self.array(id), self.array_name(id));
        format!(
            "array {name}: {} of {}, read {} at a time, {}\n",
            array.length, array.element, array.window, array.interval
        )
    }

    /// Several arrays may have one role, so each has its number too.
    fn array_name(&self, id: usize) -> String {
        format!("{}#{id}", self.arrays.get(id).map_or("array", |(_, role)| role.name))
    }
}

/// Writes the parts of one function. It accepts an ill-formed function too, since that is when a
/// dump is most needed.
pub(crate) struct Dump<'a> {
    program: &'a Program,
    function: &'a Function,
}

impl<'a> Dump<'a> {
    pub fn new(program: &'a Program, function: &'a Function) -> Self {
        Self { program, function }
    }

    fn body(&self) -> String {
        self.block(&self.function.block, 1)
    }

    fn block(&self, block: &Block, depth: usize) -> String {
        let steps: String = self.statements(&block.statements, depth);
        format!("{steps}{}{}\n", INDENT.repeat(depth), self.expr(&block.result))
    }

    fn statements(&self, statements: &[Statement], depth: usize) -> String {
        let lines = |statement: &Statement| {
            let inner: String = match statement {
                Statement::LetBlock(_, block) => self.block(block, depth + 1),
                Statement::While { steps, .. } => self.statements(steps, depth + 1),
                _ => String::new(),
            };
            format!("{}{}\n{inner}", INDENT.repeat(depth), self.statement(statement))
        };
        statements.iter().map(lines).collect()
    }

    /// A statement's first line, without the contents of a block or a loop.
    pub fn statement(&self, statement: &Statement) -> String {
        match statement {
            Statement::Let(variable, value) => {
                format!("let {} = {}", self.declared(*variable), self.expr(value))
            }
            Statement::LetBlock(variable, _) => format!("let {} =", self.declared(*variable)),
            Statement::LeaveIf(condition, value) => {
                format!("leave with {} if {}", self.expr(value), self.condition(condition))
            }
            Statement::Assign(variable, value) => {
                format!("{} = {}", self.variable(*variable), self.expr(value))
            }
            Statement::Write { index, byte } => {
                format!("{}[{}] = {}", self.text(), self.expr(index), self.expr(byte))
            }
            Statement::While { condition, max_iterations, .. } => {
                format!("while {}, at most {max_iterations} times", self.condition(condition))
            }
        }
    }

    pub fn expr(&self, expr: &Expr) -> String {
        let each = |parts: &[Expr]| comma_separated(parts.iter().map(|part| self.expr(part)));
        match &*expr.node {
            Node::Constant(value) => value.to_string(),
            Node::Variable(variable) => self.variable(*variable),
            Node::Read(array, index) => {
                format!("{}[{}]", self.program.array_name(*array), self.expr(index))
            }
            Node::Bytes(index) => format!("{}_{}[{}]", self.text(), expr.ty, self.expr(index)),
            Node::Call(helper, arguments) => {
                let name: &str = self.program.helpers.get(*helper).map_or("?", |one| &one.name);
                format!("{name}({})", each(arguments))
            }
            Node::Binary { operator, wraps, left, right } => {
                let (symbol, mark) = (operator.symbol(), if *wraps { "%" } else { "" });
                format!("{} {symbol}{mark} {}", self.operand(left), self.operand(right))
            }
            Node::Cast(inner) => format!("{}({})", expr.ty, self.expr(inner)),
            Node::Select(condition, chosen, otherwise) => {
                let (chosen, otherwise) = (self.operand(chosen), self.operand(otherwise));
                format!("{chosen} if {} else {otherwise}", self.condition(condition))
            }
            Node::Answer(numbers) if numbers.is_empty() => "refusal".to_owned(),
            Node::Answer(numbers) => format!("answer({})", each(numbers)),
        }
    }

    /// An expression, in brackets if it is compound. The notation has no rules of precedence.
    fn operand(&self, expr: &Expr) -> String {
        match *expr.node {
            Node::Binary { .. } | Node::Select(..) => format!("({})", self.expr(expr)),
            _ => self.expr(expr),
        }
    }

    fn condition(&self, Condition { left, comparison, right }: &Condition) -> String {
        format!("{} {} {}", self.operand(left), comparison.symbol(), self.operand(right))
    }

    /// A variable's name, followed by its number if an earlier variable has that name too.
    fn variable(&self, variable: usize) -> String {
        let variables: &[(&str, IntType)] = &self.function.variables;
        let Some(&(name, _)) = variables.get(variable) else { return format!("?#{variable}") };
        let is_taken: bool = variables[..variable].iter().any(|&(other, _)| other == name);
        if is_taken { format!("{name}#{variable}") } else { name.to_owned() }
    }

    /// A variable's name with its type.
    fn declared(&self, variable: usize) -> String {
        match self.function.variables.get(variable) {
            Some((_, ty)) => format!("{}: {ty}", self.variable(variable)),
            None => self.variable(variable),
        }
    }

    fn text(&self) -> &'static str {
        self.function.text.map_or("?", |text| text.name())
    }
}

fn comma_separated(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<String>>().join(", ")
}
