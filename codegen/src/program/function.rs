//! Statements, blocks and functions.
//!
//! Control flow is structured, and has only two forms beside the conditional expression: an early
//! exit from a block, and a loop with a stated bound. This helper reduces an angle modulo 360
//! without a division, and has both:
//!
//! ```text
//! fn wrap_i(i: u32) -> u32
//!     leave with i if i < 360                                         LeaveIf
//!     let rest: u32 = i                                               Let
//!     let multiple: u32 = 3019898880                                  Let
//!     while multiple >= 360, at most 24 times                         While
//!         rest = (rest - multiple) if rest >= multiple else rest      Assign
//!         multiple = multiple >> 1                                    Assign
//!     rest                                                            the block's result
//! ```
//!
//! The file also has a clean-up that `Body` applies to what it builds: inlining a variable that
//! only names the result.

use super::{Condition, Expr, IntType, Interval, Node};

/// One step of a block. A `usize` is an index into the function's variables.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Statement {
    /// Defines a variable, which is in scope for the rest of the block.
    Let(usize, Expr),
    /// Defines a variable as the result of a nested block, which has early exits of its own.
    LetBlock(usize, Block),
    /// If the condition holds, ends the innermost block at once with this result. It may not stand
    /// directly in a loop.
    LeaveIf(Condition, Expr),
    /// Gives a new value to a variable that is not a parameter.
    Assign(usize, Expr),
    /// Puts a byte into the function's text, or an element into its array.
    Write { index: Expr, byte: Expr },
    /// Repeats `steps` while the condition holds. The verifier checks the bound on the iterations,
    /// and the printed loop does not count them.
    While { condition: Condition, max_iterations: u32, kind: Loop, steps: Vec<Statement> },
}

/// What the printers and the cost model may assume of a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Loop {
    /// It runs at least once, or fails verification, so it may be printed as `do … while`.
    Plain,
    /// Like `Plain`, and no iteration waits for another, so a compiler may run a vector of them at
    /// once.
    Vectorisable,
    /// It may not run at all.
    Optional,
    /// Like `Optional`, and it averages at most so many iterations for each of the loop around it.
    Averaging(u32),
}

/// What a function does with a text. The text is an implicit argument, which comes before the
/// parameters in generated code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextUse {
    /// The function reads the caller's key, whose length is its first parameter.
    Key,
    /// The function writes the caller's buffer, and may read what it has written.
    Buffer,
    /// The same for a glyph's pixels, which in C are no characters.
    Pixels,
    /// The function fills an array with elements of this type.
    Elements(IntType),
}

/// A well-known operation that a helper implements.
///
/// Knowing it lets a printer use a single instruction, and lets a proof over ranges use a formula
/// in place of the helper's steps on bits. The verifier checks that the helper does implement it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Intrinsic {
    /// The leading zeros of a `u32`, which must not be 0.
    LeadingZeros,
    /// The product of an `i32` and a `u32`, divided by 2^32. The result may be too low by less than
    /// 3.
    HighProduct,
    /// Converts a fixed-point number with `fraction` bits of fraction to the bit pattern of an
    /// `f32`, rounding towards zero.
    Float { fraction: i32, is_signed: bool },
    /// Takes a float's bits to its *log scale*: the exponent of its size, times 2^23, plus the 23
    /// bits of its fraction. A subnormal is normalised first.
    LogScale,
    /// Takes a `u32` above 0 and an exponent to the bits of the float for `value * 2^exponent`,
    /// rounded to so many significant bits.
    Rounded { bits: u32 },
    /// Takes the log scale of any number but zero to 0 for an even one, to 2^31 for an odd one, and
    /// otherwise to 1.
    Parity,
    /// The quotient of a number and one that is no smaller, and at most `largest`, with so many bits
    /// of fraction. The result is below 1, and may be too low by up to one in its last place.
    Ratio { bits: u32, largest: u32 },
}

impl Loop {
    /// The fewest iterations that the verifier accepts: 0 or 1.
    pub fn min_iterations(self) -> u32 {
        matches!(self, Self::Plain | Self::Vectorisable).into()
    }
}

impl TextUse {
    /// The name of the text in generated code.
    pub fn name(self) -> &'static str {
        match self {
            Self::Key => "key",
            Self::Buffer => "text",
            Self::Pixels => "pixels",
            Self::Elements(_) => "out",
        }
    }

    /// The type of what the function writes. `None` if it may only read.
    pub fn written_type(self) -> Option<IntType> {
        match self {
            Self::Key => None,
            Self::Buffer | Self::Pixels => Some(IntType::unsigned(u8::BITS)),
            Self::Elements(ty) => Some(ty),
        }
    }
}

/// Statements, and the result if none of them leaves early. All its results have one type.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Block {
    pub statements: Vec<Statement>,
    pub result: Expr,
}

/// The body of a helper or of a getter.
#[derive(Clone, Debug)]
pub(crate) struct Function {
    /// The name and type of each variable. The parameters come first. Names may repeat, and some
    /// variables may be unused.
    pub variables: Vec<(&'static str, IntType)>,
    /// The number of parameters.
    pub arity: usize,
    pub block: Block,
    /// The variable that holds the slot, if the function finds a key by a perfect hash.
    pub slot: Option<usize>,
    pub text: Option<TextUse>,
    pub intrinsic: Option<Intrinsic>,
}

impl Function {
    pub fn parameters(&self) -> &[(&'static str, IntType)] {
        &self.variables[..self.arity]
    }

    pub fn result_type(&self) -> IntType {
        self.block.result.ty
    }

    /// The function with its results cast to this type.
    pub fn returning(self, ty: IntType) -> Self {
        Self { block: self.block.cast(ty), ..self }
    }

    /// Whether it reads or writes its text, or makes a call that may pass the text on.
    pub fn uses_text(&self) -> bool {
        self.writes()
            || self.has_expression(|expr| matches!(*expr.node, Node::Bytes(_) | Node::Call(..)))
    }

    /// Whether any of its expressions passes this test.
    pub fn has_expression(&self, is_such: impl Fn(&Expr) -> bool) -> bool {
        let mut is_found: bool = false;
        self.block.walk(&mut |expr| is_found |= is_such(expr));
        is_found
    }

    /// Whether its text is an array of elements that it fills, and not one of bytes.
    pub fn fills_array(&self) -> bool {
        matches!(self.text, Some(TextUse::Elements(_)))
    }

    /// Whether it writes to its text.
    pub fn writes(&self) -> bool {
        self.block.statements.iter().any(|statement| statement.changes(&|_| false, true))
    }

    /// Whether any expression reads this variable.
    pub fn uses(&self, variable: usize) -> bool {
        self.has_expression(|expr| expr.as_variable() == Some(variable))
    }
}

impl Block {
    /// Calls `visit` on every expression.
    pub fn walk(&self, visit: &mut impl FnMut(&Expr)) {
        self.statements.iter().for_each(|statement| statement.walk(visit));
        self.result.walk(visit);
    }

    /// Each expression with which the block may end.
    pub fn results(&self) -> impl Iterator<Item = &Expr> {
        let early = self.statements.iter().filter_map(|statement| match statement {
            Statement::LeaveIf(_, result) => Some(result),
            _ => None,
        });
        early.chain([&self.result])
    }

    /// The interval that is claimed for its results.
    pub(super) fn interval(&self) -> Interval {
        self.results().map(|result| result.interval).fold(Interval::NONE, Interval::union)
    }

    pub fn assigns(&self, variable: usize) -> bool {
        self.statements.iter().any(|statement| statement.assigns(variable))
    }

    /// Casts the final result and that of each early exit to this type.
    pub(super) fn cast(mut self, ty: IntType) -> Self {
        for statement in &mut self.statements {
            if let Statement::LeaveIf(_, value) = statement {
                *value = value.clone().cast(ty);
            }
        }
        Self { result: self.result.cast(ty), ..self }
    }

    /// Turns `let x = value; x` into `value`, where `x` is the last variable that the block
    /// defines.
    pub(super) fn with_result_inlined(mut self) -> Self {
        let named = self.result.uncast();
        let (Node::Variable(result), ty) = (&*named.node, self.result.ty) else { return self };
        let last = match self.statements.last() {
            Some(Statement::Let(variable, value)) if variable == result => {
                Self { statements: Vec::new(), result: value.clone() }
            }
            Some(Statement::LetBlock(variable, block)) if variable == result => block.clone(),
            _ => return self,
        };
        let last = last.cast(ty);
        self.statements.pop();
        self.statements.extend(last.statements);
        Self { result: last.result, ..self }
    }
}

impl Statement {
    /// The variable and its value, if the statement is a plain `Let`.
    pub fn as_let(&self) -> Option<(usize, &Expr)> {
        if let Self::Let(variable, value) = self { Some((*variable, value)) } else { None }
    }

    /// Calls `visit` on every expression, those of nested blocks and loops included.
    pub fn walk(&self, visit: &mut impl FnMut(&Expr)) {
        match self {
            Self::Let(_, value) | Self::Assign(_, value) => value.walk(visit),
            Self::LetBlock(_, block) => block.walk(visit),
            Self::LeaveIf(condition, value) => {
                condition.walk(visit);
                value.walk(visit);
            }
            Self::Write { index, byte } => {
                index.walk(visit);
                byte.walk(visit);
            }
            Self::While { condition, steps, .. } => {
                condition.walk(visit);
                steps.iter().for_each(|step| step.walk(visit));
            }
        }
    }

    pub fn assigns(&self, variable: usize) -> bool {
        self.changes(&|other| other == variable, false)
    }

    /// Whether it assigns to a variable that `is_wanted`. With `includes_writes`, a write to the
    /// text counts too.
    pub(super) fn changes(
        &self,
        is_wanted: &impl Fn(usize) -> bool,
        includes_writes: bool,
    ) -> bool {
        match self {
            Self::Assign(variable, _) => is_wanted(*variable),
            Self::Write { .. } => includes_writes,
            Self::LetBlock(_, Block { statements: steps, .. }) | Self::While { steps, .. } => {
                steps.iter().any(|step| step.changes(is_wanted, includes_writes))
            }
            Self::Let(..) | Self::LeaveIf(..) => false,
        }
    }
}
