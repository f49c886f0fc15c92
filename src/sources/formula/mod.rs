//! Formulas as people type them. The generator reads them and gives them their meaning, since its
//! proofs rest on that.

mod grid;
pub(super) mod unlisted;
mod variable;

use dabiao_codegen::builder::Expression;
use dabiao_codegen::builder::parse::{self, SyntaxError};

use super::{Cause, Error, Loaded, Source, Spec};
use crate::options::message;
pub(super) use grid::AVOID;
pub(crate) use grid::Lattice;
pub(crate) use variable::{Variable, constant};

pub(super) fn load(text: &str, spec: &Spec) -> Result<Loaded, Error> {
    match unlisted::variable_of(spec) {
        Some(variable) => unlisted::of_formula(parsed(text, spec)?, variable, spec),
        None => listed(text, spec),
    }
}

/// The formula's value at each point of its domain.
pub(super) fn listed(text: &str, spec: &Spec) -> Result<Loaded, Error> {
    let formula: Expression = parsed(text, spec)?;
    Lattice::new(&spec.domain)?.tabulate(&formula, &spec.for_listing())
}

fn parsed(text: &str, spec: &Spec) -> Result<Expression, Error> {
    let variables: Vec<&str> = spec.domain.iter().map(|axis| axis.name.as_str()).collect();
    parse::formula(text, &variables).map_err(|SyntaxError { place, reason, has_unknown_name }| {
        let column: usize = place + 1;
        let mut message = message!("{}, column {column}: {reason}", Source::FORMULA);
        if has_unknown_name {
            message = message!("{}, or give it a {}", message, Spec::DOMAIN);
        }
        Error {
            cause: Cause::Mistyped(place),
            quoted: vec![text.to_owned()],
            ..Error::new(message)
        }
    })
}
