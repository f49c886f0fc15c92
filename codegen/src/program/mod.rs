//! A lookup described once: arrays, and functions that take a fixed number of steps over them.
//!
//! The cost model prices this description, the verifier runs it, and both printers print it, so
//! the crate, the standalone Rust and the C cannot drift apart.

mod array;
mod body;
mod bounds;
mod determined;
mod entry;
mod expr;
mod function;
mod int_type;
mod interval;
mod keys;
mod machine;
mod operator;
mod returned;
mod verify;

use std::rc::Rc;

pub(crate) use array::{Array, Role};
pub(crate) use body::Body;
pub use entry::Scalar;
pub(crate) use entry::{Entry, Output, Parameter, RowFinder};
pub(crate) use expr::{Condition, Expr, Node};
pub(crate) use function::{Block, Function, Statement};
pub(crate) use int_type::IntType;
pub(crate) use interval::Interval;
pub(crate) use keys::{SLOT, Stretch};
pub(crate) use operator::{Comparison, Operator};
pub use returned::Pattern;
pub(crate) use returned::Returned;
pub(crate) use verify::{Cases, Claim, Verified, each_point};

/// What a lookup's functions share.
#[derive(Clone, Debug)]
pub(crate) struct Program {
    pub arrays: Vec<(Rc<Array>, Role)>,
    /// Arithmetic in fewer bits than this gains nothing on the target.
    narrowest: u32,
    /// How the lookup works, a sentence a step. `None` while only its cost is wanted.
    pub steps: Option<Vec<String>>,
}

impl Program {
    pub fn new(narrowest: u32) -> Self {
        Self { arrays: Vec::new(), narrowest, steps: Some(Vec::new()) }
    }

    pub fn unexplained(narrowest: u32) -> Self {
        Self { steps: None, ..Self::new(narrowest) }
    }

    /// `write` is given the parameters, and returns the result.
    pub fn function(
        &mut self,
        parameters: &[(&'static str, Interval)],
        write: impl FnOnce(&mut Body<'_>, &[Expr]) -> Expr,
    ) -> Function {
        let mut body = Body::new(self);
        let parameters: Vec<Expr> =
            parameters.iter().map(|&(name, interval)| body.declare(name, interval)).collect();
        let result = write(&mut body, &parameters);
        body.finish(parameters.len(), result)
    }
}
