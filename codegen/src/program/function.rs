//! Functions: named values and early exits, then a result.

use super::{Condition, Expr, IntType, Node};

#[derive(Clone, Debug)]
pub(crate) enum Statement {
    Let(usize, Expr),
    /// A variable whose value takes steps that only some arguments reach.
    LetBlock(usize, Block),
    /// Ends the block at once, with this result.
    LeaveIf(Condition, Expr),
}

/// All its results have one type.
#[derive(Clone, Debug)]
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
}

impl Function {
    pub fn uses(&self, variable: usize) -> bool {
        let mut is_used = false;
        self.block.walk(&mut |expr| {
            is_used |= matches!(*expr.node, Node::Variable(id) if id == variable)
        });
        is_used
    }
}

impl Block {
    /// Calls `visit` on every expression.
    pub fn walk(&self, visit: &mut impl FnMut(&Expr)) {
        self.statements.iter().for_each(|statement| statement.walk(visit));
        self.result.walk(visit);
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
    pub(super) fn without_last_name(mut self) -> Self {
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
                Statement::LetBlock(_, block) => block.drop_unused(is_used),
                statement => statement.walk(&mut |expr| mark(expr, is_used)),
            }
        }
    }
}

impl Statement {
    pub(super) fn walk(&self, visit: &mut impl FnMut(&Expr)) {
        match self {
            Self::Let(_, value) => value.walk(visit),
            Self::LetBlock(_, block) => block.walk(visit),
            Self::LeaveIf(condition, value) => {
                [&condition.left, &condition.right, value]
                    .into_iter()
                    .for_each(|part| part.walk(visit));
            }
        }
    }
}
