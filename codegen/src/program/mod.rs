//! A lookup described once: arrays, private functions over them, and the public getters.
//!
//! The cost model prices this description, the verifier runs it, and the printers give it each
//! language's syntax, so the crate, the Rust, the C and the Python cannot drift apart.

mod array;
mod body;
mod branch_free;
mod coding;
mod condition;
mod dump;
mod expr;
mod folding;
mod function;
mod getter;
mod int_type;
mod interval;
mod lanes;
mod operator;
mod record;
mod stages;
mod texts;

use std::sync::Arc;

pub(crate) use array::{Array, Contents, Role};
pub(crate) use body::Body;
pub(crate) use coding::{Coding, EXPONENT_BIAS, MANTISSA_BITS, SIGN_BIT, real, truncated};
pub(crate) use condition::{Comparison, Condition};
pub(crate) use dump::Dump;
pub(crate) use expr::{Expr, Node};
pub(crate) use function::{Block, Function, Loop, Meaning, Statement, TextUse};
pub(crate) use getter::{Getter, Parameter, Signature};
pub(crate) use int_type::IntType;
pub(crate) use interval::{Interval, each_point};
pub(crate) use lanes::{InLanes, Step};
pub(crate) use operator::Operator;
pub(crate) use record::Record;
pub use record::{Pattern, Scalar};
pub(crate) use stages::{LANES, Stage, Stages};
pub use texts::Text;
pub(crate) use texts::{Keeping, Purpose, TextKeys, Texts};

/// What a lookup's getters share.
#[derive(Clone, Debug)]
pub(crate) struct Program {
    pub arrays: Vec<(Arc<Array>, Role)>,
    /// Each calls only those before it.
    pub helpers: Vec<Helper>,
    /// The type of each number that a getter returns.
    pub scalars: Vec<Scalar>,
    /// The lists of texts that numbers stand for. No two have one purpose.
    pub texts: Vec<Texts>,
    /// Arithmetic in fewer bits than this gains nothing on the target.
    pub narrowest: u32,
    /// How the lookup works, a sentence a step. `None` while only its cost is wanted.
    pub steps: Option<Vec<String>>,
}

/// A private function.
#[derive(Clone, Debug)]
pub(crate) struct Helper {
    /// Two or more small words, joined by underscores.
    pub name: String,
    /// A sentence for whoever reads the code, where the name does not say enough.
    pub comment: Option<&'static str>,
    pub function: Function,
}

impl Program {
    /// Its getters return one `u32`, until `scalars` is set.
    pub fn new(narrowest: u32) -> Self {
        Self { scalars: vec![Scalar::U32], steps: Some(Vec::new()), ..Self::unexplained(narrowest) }
    }

    /// A program that is only priced.
    pub fn unexplained(narrowest: u32) -> Self {
        Self {
            arrays: Vec::new(),
            helpers: Vec::new(),
            scalars: Vec::new(),
            texts: Vec::new(),
            narrowest,
            steps: None,
        }
    }

    #[inline(always)]
    pub fn array(&self, id: usize) -> &Array {
        &self.arrays[id].0
    }

    pub fn texts_for(&self, purpose: Purpose) -> Option<&Texts> {
        self.texts.iter().find(|texts| texts.purpose == purpose)
    }

    /// `write` is given the parameters, and returns the result.
    pub fn function(
        &mut self,
        parameters: &[(&'static str, Interval)],
        write: impl FnOnce(&mut Body<'_>, &[Expr]) -> Expr,
    ) -> Function {
        crate::interrupt::checkpoint();
        let mut body = Body::new(self);
        let parameters: Vec<Expr> =
            parameters.iter().map(|&(name, interval)| body.declare(name, interval)).collect();
        let result = write(&mut body, &parameters);
        body.finish(parameters.len(), result)
    }

    /// Returns the number by which [`Body::call`] knows the helper.
    pub fn add(&mut self, name: impl Into<String>, function: Function) -> usize {
        self.helpers.push(Helper { name: name.into(), comment: None, function });
        self.helpers.len() - 1
    }
}
