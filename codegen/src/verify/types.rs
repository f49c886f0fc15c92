//! The type check, which comes before any run of the machine.
//!
//! Rust, C and Python disagree on mixed types, implicit conversions and signed overflow. A program
//! that passes this check leaves none of those open, so it means the same to the machine and in
//! every language. The check ensures that:
//!
//! - Every type has 8, 16, 32 or 64 bits, and holds the interval that is claimed for its
//!   expression.
//! - Operands, arguments, assigned values and results have exactly the type that is wanted. The
//!   exceptions are an index, a shift's count and a `bool` in an answer, which may have any.
//! - Only unsigned sums, differences and products wrap.
//! - A variable is used only in its scope, and no parameter is assigned.
//! - A helper calls only earlier helpers, so there is no recursion.
//! - No exit stands directly in a loop.
//! - Only a function that has a text reads it or passes it on, and only a buffer is written.
//! - Each result of a getter is a refusal, or has as many numbers as it says. A getter that is
//!   printed with a bare result cannot refuse.
//!
//! Whatever depends on values, such as an overflow or an index out of range, is left to the
//! machine.

use crate::program::{
    Block, Condition, Expr, Function, Getter, IntType, Node, Operator, Parameter, Program, Scalar,
    Statement, TextUse,
};

pub(super) fn is_helper_typed(program: &Program, helper: usize) -> bool {
    let function: &Function = &program.helpers[helper].function;
    Checker::new(program, function, helper).is_function_typed(false)
}

pub(super) fn is_getter_typed(program: &Program, getter: &Getter) -> bool {
    let function: &Function = &getter.function;
    let declared = getter.parameters.iter().map(|parameter| (parameter.name, parameter.ty));
    let holds_its_domain = |one: &Parameter| one.ty.holds(getter.coding.hull(one.domain));
    let has_total_signature: bool = getter.signatures.iter().any(|signature| signature.is_total);
    declared.eq(function.parameters().iter().copied())
        && getter.parameters.iter().all(holds_its_domain)
        && !(has_total_signature && getter.can_fail())
        && getter.outputs <= program.scalars.len()
        && Checker {
            outputs: getter.outputs,
            ..Checker::new(program, function, program.helpers.len())
        }
        .is_function_typed(true)
}

/// Checks one function.
struct Checker<'a> {
    program: &'a Program,
    function: &'a Function,
    /// How many helpers come before the function. Calling only those rules out recursion.
    callable: usize,
    /// The variables that may be used here, in the order of their definitions. The parameters come
    /// first.
    in_scope: Vec<usize>,
    /// How many numbers an answer has.
    outputs: usize,
}

/// Whether Rust and C both have the type.
fn is_standard(ty: IntType) -> bool {
    matches!(ty.bits, 8 | 16 | 32 | 64)
}

impl<'a> Checker<'a> {
    fn new(program: &'a Program, function: &'a Function, callable: usize) -> Self {
        Self { program, function, callable, in_scope: (0..function.arity).collect(), outputs: 0 }
    }

    fn is_function_typed(&mut self, is_getter: bool) -> bool {
        let function: &Function = self.function;
        let result: Option<IntType> = (!is_getter).then(|| function.result_type());
        function.parameters().iter().all(|&(_, ty)| is_standard(ty))
            && self.is_block_typed(&function.block, result)
    }

    /// `result` is the type of the block's results, or `None` for a getter's outermost block, whose
    /// results are answers.
    fn is_block_typed(&mut self, block: &Block, result: Option<IntType>) -> bool {
        let outer: usize = self.in_scope.len();
        let is_typed: bool = block.statements.iter().all(|one| self.is_step_typed(one, result))
            && self.is_result(&block.result, result);
        self.in_scope.truncate(outer);
        is_typed
    }

    fn is_step_typed(&mut self, statement: &Statement, result: Option<IntType>) -> bool {
        let type_of = |variable: &usize| self.function.variables[*variable].1;
        match statement {
            Statement::Let(variable, value) => {
                self.has_type(value, type_of(variable)) && self.declare(*variable)
            }
            Statement::LetBlock(variable, block) => {
                self.is_block_typed(block, Some(type_of(variable))) && self.declare(*variable)
            }
            Statement::Assign(variable, value) => {
                self.in_scope[self.function.arity..].contains(variable)
                    && self.has_type(value, type_of(variable))
            }
            Statement::Write { index, byte } => {
                let ty: Option<IntType> = self.function.text.and_then(TextUse::written_type);
                ty.is_some_and(|ty| self.has_type(byte, ty)) && self.is_typed(index)
            }
            Statement::LeaveIf(condition, value) => {
                self.is_condition_typed(condition) && self.is_result(value, result)
            }
            Statement::While { condition, steps, .. } => {
                let outer: usize = self.in_scope.len();
                let stays = |step: &Statement| !matches!(step, Statement::LeaveIf(..));
                let is_typed: bool = self.is_condition_typed(condition)
                    && steps.iter().all(|step| stays(step) && self.is_step_typed(step, result));
                self.in_scope.truncate(outer);
                is_typed
            }
        }
    }

    /// Brings a variable into scope, and returns whether it was not there already.
    fn declare(&mut self, variable: usize) -> bool {
        let is_new: bool = !self.in_scope.contains(&variable);
        self.in_scope.push(variable);
        is_new
    }

    /// Whether a value may end a block whose results have this type, or are answers.
    fn is_result(&self, value: &Expr, result: Option<IntType>) -> bool {
        let is_number = |(number, scalar): (&Expr, &Scalar)| match scalar {
            Scalar::Bool => self.is_typed(number),
            _ => self.has_type(number, scalar.int_type()),
        };
        match (result, &*value.node) {
            (Some(ty), _) => self.has_type(value, ty),
            (None, Node::Answer(numbers)) => {
                [0, self.outputs].contains(&numbers.len())
                    && numbers.iter().zip(&self.program.scalars).all(is_number)
            }
            (None, _) => false,
        }
    }

    fn is_condition_typed(&self, Condition { left, right, .. }: &Condition) -> bool {
        self.is_typed(left) && self.has_type(right, left.ty)
    }

    fn has_type(&self, expr: &Expr, ty: IntType) -> bool {
        expr.ty == ty && self.is_typed(expr)
    }

    fn is_typed(&self, expr: &Expr) -> bool {
        let ty: IntType = expr.ty;
        if !is_standard(ty) || !ty.holds(expr.interval) {
            return false;
        }
        match &*expr.node {
            Node::Constant(value) => ty.interval().has(*value),
            Node::Variable(variable) => {
                self.in_scope.contains(variable) && self.function.variables[*variable].1 == ty
            }
            Node::Read(array, index) => {
                self.program.array(*array).read_type() == ty && self.is_typed(index)
            }
            Node::Bytes(index) => {
                let is_readable: bool = match self.function.text {
                    Some(TextUse::Key) => !ty.is_signed && [u8::BITS, u32::BITS].contains(&ty.bits),
                    other => other.and_then(TextUse::written_type) == Some(ty),
                };
                is_readable && self.is_typed(index)
            }
            Node::Call(helper, arguments) if *helper < self.callable => {
                let callee: &Function = &self.program.helpers[*helper].function;
                let mut pairs = arguments.iter().zip(callee.parameters());
                (callee.result_type(), callee.arity) == (ty, arguments.len())
                    && [None, self.function.text].contains(&callee.text)
                    && pairs.all(|(argument, &(_, wanted))| self.has_type(argument, wanted))
            }
            Node::Binary { operator, wraps, left, right } => {
                // Only unsigned arithmetic wraps in C.
                let can_wrap: bool = !ty.is_signed
                    && matches!(operator, Operator::Add | Operator::Subtract | Operator::Multiply);
                let right_type: IntType = if operator.is_shift() { right.ty } else { ty };
                (can_wrap || !wraps) && self.has_type(left, ty) && self.has_type(right, right_type)
            }
            Node::Cast(inner) => self.is_typed(inner),
            Node::Select(condition, chosen, otherwise) => {
                self.is_condition_typed(condition)
                    && self.has_type(chosen, ty)
                    && self.has_type(otherwise, ty)
            }
            Node::Call(..) | Node::Answer(_) => false,
        }
    }
}
