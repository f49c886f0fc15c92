//! Formulas as people type them. The generator gives the tree its meaning, since its proofs rest on that.
//!
//! The fuzzer includes this folder by its path, so it uses nothing else of the crate.

mod parse;
#[cfg(test)]
mod tests;

use dabiao_codegen::builder::Expression;
pub(crate) use parse::{SyntaxError, is_name};

pub(crate) fn parse(text: &str, variables: &[&str]) -> Result<Expression, SyntaxError> {
    parse::formula(text, variables).map(Expression::folded)
}
