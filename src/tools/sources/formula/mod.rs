//! Formulas as people type them, evaluated in a way that gives the same bits on every machine.
//!
//! The fuzzer includes this folder by its path, so it uses nothing else of the crate.

mod models;
mod names;
mod parse;
mod ranges;
mod tree;

use dabiao_codegen::builder::{RealFunction, Taylor};
pub(crate) use parse::{SyntaxError, is_name};
pub(crate) use tree::{EXACT_UP_TO, Undefined};

#[derive(Clone)]
pub(crate) struct Formula(tree::Subtree);

/// A formula of one variable, as a function that can be proved over ranges.
pub(crate) struct Followed {
    pub formula: Formula,
    /// Whether the variable has only whole values.
    pub is_whole: bool,
}

impl Formula {
    pub fn parse(text: &str, variables: &[&str]) -> Result<Self, SyntaxError> {
        parse::formula(text, variables).map(|tree| Self(tree.folded()))
    }

    pub fn times(self, factor: f64) -> Self {
        Self(tree::Operator::Multiply.of(self.0, tree::Subtree::Number(factor)))
    }

    /// `point` has a number for each variable. The result may be infinite, but is never NaN.
    pub fn at(&self, point: &[f64]) -> Result<f64, Box<Undefined>> {
        self.0.at(point)
    }
}

impl RealFunction for Followed {
    fn at(&self, argument: f64) -> f64 {
        self.formula.at(&[argument]).unwrap_or(f64::NAN)
    }

    fn over(&self, values: Taylor) -> Taylor {
        self.formula.0.over(ranges::Arguments { values, are_whole: self.is_whole })
    }
}
