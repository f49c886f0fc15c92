//! Formulas as people type them. The generator gives the tree its meaning, since its proofs rest on that.

mod computed;
pub(super) mod followed;
mod parse;
#[cfg(test)]
mod tests;
mod variable;

use dabiao_codegen::builder::Expression;

use super::{Cause, Error, Loaded, Method, Source, Spec};
use crate::options::message;
pub(super) use computed::{AVOID, Lattice};
pub(crate) use parse::{SyntaxError, is_name};
pub(crate) use variable::Variable;

pub(crate) fn parse(text: &str, variables: &[&str]) -> Result<Expression, SyntaxError> {
    parse::formula(text, variables).map(Expression::folded)
}

pub(super) fn load(text: &str, spec: &Spec, method: Method) -> Result<Loaded, Error> {
    let mistyped = |SyntaxError { place, reason }| {
        let column: usize = place + 1;
        let error = Error::new(message!("{}, column {column}: {}", Source::FORMULA, reason));
        Error { cause: Cause::Mistyped(place), quoted: vec![text.to_owned()], ..error }
    };
    let variables: Vec<&str> = spec.domain.iter().map(|axis| axis.name.as_str()).collect();
    let formula: Expression = parse(text, &variables).map_err(mistyped)?;
    match followed::of_formula(&formula, spec, method)? {
        Some(loaded) => Ok(loaded),
        None => Lattice::new(&spec.domain)?.tabulate(&formula, &spec.for_listing()),
    }
}
