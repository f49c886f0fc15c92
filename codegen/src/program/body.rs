//! Functions: named values and early returns, then a result.

use super::{Expr, Node, Word};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Comparison {
    Less,
    AtLeast,
}

impl Comparison {
    pub fn holds(self, left: u64, right: u64) -> bool {
        match self {
            Self::Less => left < right,
            Self::AtLeast => left >= right,
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Less => "<",
            Self::AtLeast => ">=",
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Statement {
    Let { variable: usize, value: Expr },
    ReturnIf { left: Expr, comparison: Comparison, right: Expr, value: Expr },
}

#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub role: &'static str,
    /// The parameters come first.
    pub variables: Vec<(&'static str, Word)>,
    pub arity: usize,
    pub statements: Vec<Statement>,
    pub result: Expr,
}

impl Function {
    pub fn uses(&self, variable: usize) -> bool {
        self.result.uses(variable)
            || self.statements.iter().any(|statement| match statement {
                Statement::Let { value, .. } => value.uses(variable),
                Statement::ReturnIf { left, right, value, .. } => {
                    [left, right, value].iter().any(|expr| expr.uses(variable))
                }
            })
    }
}

/// A function that is being written.
#[derive(Debug, Default)]
pub(crate) struct Body {
    variables: Vec<(&'static str, Word)>,
    arity: usize,
    statements: Vec<Statement>,
}

impl Body {
    /// Starts a function of 32-bit parameters.
    pub fn taking<const N: usize>(names: [&'static str; N]) -> (Self, [Expr; N]) {
        let mut body = Self::default();
        let parameters = names.map(|name| body.parameter(name, Word::U32));
        (body, parameters)
    }

    /// Adds a parameter, before any statement.
    pub fn parameter(&mut self, name: &'static str, word: Word) -> Expr {
        self.arity += 1;
        self.declare(name, word)
    }

    /// Names a value, so that it is computed once.
    pub fn bind(&mut self, name: &'static str, value: Expr) -> Expr {
        if matches!(*value.node, Node::Constant(_) | Node::Variable(_)) {
            return value;
        }
        let word = value.word;
        self.statements.push(Statement::Let { variable: self.variables.len(), value });
        self.declare(name, word)
    }

    pub fn return_if(
        &mut self,
        left: impl Into<Expr>,
        comparison: Comparison,
        right: impl Into<Expr>,
        value: impl Into<Expr>,
    ) {
        let (left, right, value) = (left.into(), right.into(), value.into());
        let word = left.word.max(right.word);
        let (left, right) = (left.cast(word), right.cast(word));
        self.statements.push(Statement::ReturnIf { left, comparison, right, value });
    }

    pub fn returning(mut self, role: &'static str, result: Expr) -> Function {
        let mut early_values: Vec<&mut Expr> = Vec::new();
        for statement in &mut self.statements {
            if let Statement::ReturnIf { value, .. } = statement {
                early_values.push(value);
            }
        }
        let word = early_values.iter().map(|value| value.word).fold(result.word, Word::max);
        for value in early_values {
            *value = value.clone().cast(word);
        }
        let Self { variables, arity, statements } = self;
        let mut function =
            Function { role, variables, arity, statements, result: result.cast(word) };

        // Folding can leave a value unused, which both compilers would warn about.
        for at in (0..function.statements.len()).rev() {
            if matches!(function.statements[at], Statement::Let { variable, .. } if !function.uses(variable))
            {
                function.statements.remove(at);
            }
        }
        function
    }

    fn declare(&mut self, name: &'static str, word: Word) -> Expr {
        self.variables.push((name, word));
        Expr::new(Node::Variable(self.variables.len() - 1), word)
    }
}
