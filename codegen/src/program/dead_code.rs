//! Dead code elimination. Folding can leave a value unused, which compilers would warn about, and a
//! decoder keeps more state than any one model of its data asks for.
//!
//! A statement is needed if it writes to the text, may leave its block, or sets a variable that a
//! needed statement reads. One backward pass finds those in straight code. In a loop, a variable may
//! also be read by an earlier statement of the next turn, so the pass is repeated until it finds no
//! more. A counter that only counts itself is thus dropped.

use super::{Block, Expr, Node, Statement};

impl Block {
    /// `is_used` marks the variables that later statements read, and gains those that this block
    /// reads.
    pub(super) fn drop_unused(&mut self, is_used: &mut [bool]) {
        self.result.walk(&mut |expr| mark(expr, is_used));
        drop_unused(&mut self.statements, is_used);
    }
}

fn drop_unused(statements: &mut Vec<Statement>, is_used: &mut [bool]) {
    for at in (0..statements.len()).rev() {
        let statement: &mut Statement = &mut statements[at];
        if !is_needed(statement, is_used) {
            statements.remove(at);
            continue;
        }
        match statement {
            Statement::LetBlock(_, block) => block.drop_unused(is_used),
            Statement::While { condition, steps, .. } => {
                condition.walk(&mut |expr| mark(expr, is_used));
                *steps = needed_in_loop(steps, is_used);
            }
            Statement::Let(variable, value) => {
                // Each turn of a loop has its own, so no turn reads what the one before has left.
                is_used[*variable] = false;
                value.walk(&mut |expr| mark(expr, is_used));
            }
            _ => statement.walk(&mut |expr| mark(expr, is_used)),
        }
    }
}

/// The steps of a loop that are needed.
fn needed_in_loop(steps: &[Statement], is_used: &mut [bool]) -> Vec<Statement> {
    loop {
        let (before, mut kept): (Vec<bool>, Vec<Statement>) = (is_used.to_vec(), steps.to_vec());
        drop_unused(&mut kept, is_used);
        if before == is_used {
            return kept;
        }
    }
}

fn is_needed(statement: &Statement, is_used: &[bool]) -> bool {
    match statement {
        Statement::Let(variable, _) | Statement::LetBlock(variable, _) => is_used[*variable],
        Statement::LeaveIf(..) => true,
        _ => statement.changes(&|variable| is_used[variable], true),
    }
}

fn mark(expr: &Expr, is_used: &mut [bool]) {
    if let Node::Variable(variable) = *expr.node {
        is_used[variable] = true;
    }
}
