//! Formulas as people type them, evaluated in a way that gives the same bits on every machine.
//!
//! The fuzzer includes this folder by its path, so it uses nothing else of the crate.

mod names;
mod parse;
mod tree;

pub(crate) use parse::{SyntaxError, is_name};
pub(crate) use tree::{EXACT_UP_TO, Undefined};

pub(crate) struct Formula(tree::Subtree);

impl Formula {
    pub fn parse(text: &str, variables: &[&str]) -> Result<Self, SyntaxError> {
        parse::formula(text, variables).map(Self)
    }

    /// `point` has a number for each variable. The result may be infinite, but is never NaN.
    pub fn at(&self, point: &[f64]) -> Result<f64, Box<Undefined>> {
        self.0.at(point)
    }
}
