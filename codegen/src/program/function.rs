//! Functions: named values, early exits and bounded loops, then a result.

use super::{Condition, Expr, IntType, Node};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Statement {
    Let(usize, Expr),
    /// A variable whose value takes steps that only some arguments reach.
    LetBlock(usize, Block),
    /// Ends the block at once, with this result.
    LeaveIf(Condition, Expr),
    Assign(usize, Expr),
    /// Puts a byte into the function's text.
    Write {
        index: Expr,
        byte: Expr,
    },
    /// Takes the steps while the condition holds.
    While {
        condition: Condition,
        most_turns: u32,
        kind: Loop,
        steps: Vec<Statement>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Loop {
    /// It fails verification unless it takes a turn, so a language may test after each.
    Plain,
    /// The same, and no turn waits for another, so a compiler may take a vector of them at once.
    Tally,
    /// It may take no turn.
    Optional,
    /// The same, and it averages one turn at most for each turn of the loop around it.
    Occasional,
}

/// What a function does with a text, which it is given before its parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextUse {
    /// It reads the caller's key, whose length is its first parameter.
    Key,
    /// It writes the caller's buffer, and may read what it has written.
    Buffer,
}

/// What a helper computes, for those who gain by knowing more than its steps. The verifier holds
/// the helper to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    /// The leading zeros of a `u32`, which must not be 0.
    LeadingZeros,
    /// The product of an `i32` and a `u32`, divided by 2^32, and less than 3 too low.
    HighProduct,
    /// The pattern of the float next to a fixed-point number with so many bits of fraction, on the
    /// side of zero.
    Float { fraction: i32, is_signed: bool },
}

impl Loop {
    pub fn least_turns(self) -> u32 {
        matches!(self, Self::Plain | Self::Tally).into()
    }
}

impl TextUse {
    /// The name of the text in generated code.
    pub fn name(self) -> &'static str {
        if self == Self::Key { "key" } else { "text" }
    }
}

/// All its results have one type.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Block {
    pub statements: Vec<Statement>,
    pub result: Expr,
}

#[derive(Clone, Debug)]
pub(crate) struct Function {
    /// The parameters come first. Some of the others may be unused.
    pub variables: Vec<(&'static str, IntType)>,
    pub arity: usize,
    pub block: Block,
    /// The variable that holds the slot, if the function finds a key by a perfect hash.
    pub slot: Option<usize>,
    pub text: Option<TextUse>,
    pub meaning: Option<Meaning>,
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

    /// Whether it has steps that read or write its text, or that may pass it on.
    pub fn uses_text(&self) -> bool {
        let mut is_used: bool = self.text == Some(TextUse::Buffer);
        self.block
            .walk(&mut |expr| is_used |= matches!(*expr.node, Node::Bytes(_) | Node::Call(..)));
        is_used
    }

    pub fn uses(&self, variable: usize) -> bool {
        let mut is_used = false;
        self.block.walk(&mut |expr| is_used |= expr.as_variable() == Some(variable));
        is_used
    }
}

impl Block {
    /// Calls `visit` on every expression.
    pub fn walk(&self, visit: &mut impl FnMut(&Expr)) {
        self.statements.iter().for_each(|statement| statement.walk(visit));
        self.result.walk(visit);
    }

    pub fn assigns(&self, variable: usize) -> bool {
        self.statements.iter().any(|statement| statement.assigns(variable))
    }

    /// Gives every result this type.
    pub(super) fn cast(mut self, ty: IntType) -> Self {
        for statement in &mut self.statements {
            if let Statement::LeaveIf(_, value) = statement {
                *value = value.clone().cast(ty);
            }
        }
        Self { result: self.result.cast(ty), ..self }
    }

    /// If the result is just the last variable, puts that variable's steps in its place.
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

    /// Folding can leave a value unused, which both compilers would warn about.
    pub(super) fn drop_unused(&mut self, is_used: &mut [bool]) {
        fn mark(expr: &Expr, is_used: &mut [bool]) {
            if let Node::Variable(variable) = *expr.node {
                is_used[variable] = true;
            }
        }
        self.result.walk(&mut |expr| mark(expr, is_used));
        for at in (0..self.statements.len()).rev() {
            match &mut self.statements[at] {
                Statement::Let(variable, _) | Statement::LetBlock(variable, _)
                    if !is_used[*variable] =>
                {
                    self.statements.remove(at);
                }
                Statement::While { steps, .. }
                    if !steps.iter().any(|step| step.changes(&|one| is_used[one], true)) =>
                {
                    self.statements.remove(at);
                }
                Statement::LetBlock(_, block) => block.drop_unused(is_used),
                statement => statement.walk(&mut |expr| mark(expr, is_used)),
            }
        }
    }
}

impl Statement {
    /// The variable and its value, if the statement is a plain `Let`.
    pub fn as_let(&self) -> Option<(usize, &Expr)> {
        if let Self::Let(variable, value) = self { Some((*variable, value)) } else { None }
    }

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

    /// Whether it gives any of these variables a new value, or the text if that counts.
    fn changes(&self, is_wanted: &impl Fn(usize) -> bool, includes_writes: bool) -> bool {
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
