//! Makes a table of `--formula`, over the variables of `--domain`.
//!
//! ```text
//! --formula 'x*y' --domain x=1..2 --domain y=0..2      x = 1:  0, 1, 2
//!                                                      x = 2:  0, 2, 4
//! ```
//!
//! The generator parses a formula and gives it its meaning, since its proofs rest on that. From
//! there it goes one of two ways. `grid` lists its value at every point, as here. `unlisted` hands
//! on the formula itself, where it has one or two variables and is to be approximated, so that the domain
//! may be far too large to list. `variable` parses a `--domain`.

mod grid;
pub(super) mod unlisted;
mod variable;

use dabiao_codegen::builder::Expression;
use dabiao_codegen::builder::parse::{self, SyntaxError};

use super::{Error, ErrorKind, Loaded, Source, Spec};
use crate::options::message;
pub(super) use grid::AVOID;
pub(crate) use grid::DomainGrid;
pub(crate) use variable::{DomainVariable, constant};

/// Makes the table in whichever way suits the spec.
pub(super) fn load(text: &str, spec: &Spec) -> Result<Loaded, Error> {
    match &spec.domain[..] {
        [variable] if spec.takes_float() || unlisted::is_approximated(spec) => {
            unlisted::of_formula(parsed(text, spec)?, variable, spec)
        }
        [x, y] if unlisted::is_approximated(spec) && unlisted::is_surface([x, y], spec) => {
            unlisted::of_surface(parsed(text, spec)?, [x, y], spec)
        }
        _ => listed(text, spec),
    }
}

/// The table of the formula's value at each point of its domain.
pub(super) fn listed(text: &str, spec: &Spec) -> Result<Loaded, Error> {
    let formula: Expression = parsed(text, spec)?;
    DomainGrid::new(&spec.domain)?.tabulate(&formula, &spec.for_listing())
}

/// Parses the formula. An error has the column of the mistake, so that a front end can point at it.
fn parsed(text: &str, spec: &Spec) -> Result<Expression, Error> {
    let variables: Vec<&str> = spec.domain.iter().map(|axis| axis.name.as_str()).collect();
    parse::formula(text, &variables).map_err(|SyntaxError { place, reason, has_unknown_name }| {
        let column: usize = place + 1;
        let mut message = message!("{}, column {column}: {reason}", Source::FORMULA);
        if has_unknown_name {
            message = message!("{}, or give it a {}", message, Spec::DOMAIN);
        }
        Error {
            cause: ErrorKind::Mistyped(place),
            quoted: vec![text.to_owned()],
            ..Error::new(message)
        }
    })
}
