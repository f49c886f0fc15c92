//! The real functions that a lookup can be proved to follow, and their models over ranges.
//!
//! A [`RealFunction`] gives its value at a point, and a rigorous bound on its values over a range.
//! There are two: a [formula](univariate), and the [straight lines](piecewise_linear) through the
//! points of a data sheet.
//!
//! The value of a formula is defined as what doubles make of it, step by step, and not as exact
//! mathematics. A proof over ranges and a run at one argument thus check the same thing. The model
//! of that value is built in three layers:
//!
//! 1. An [`Enclosure`] is interval arithmetic that rounds outwards. Every bound is computed with
//!    it, so the proof's own rounding errors are accounted for.
//! 2. A [`TaylorModel`] is a cubic with such a bound on its remainder. Its arithmetic, and
//!    the [models of sin, exp and the rest](models), enclose exact mathematics.
//! 3. Each step of an [`Expression`] then adds the error with which doubles take that step.
//!    [`builtins`] pairs each named function with its model and its error.

mod builtins;
mod enclosure;
mod expression;
pub(in crate::verify) mod models;
mod piecewise_linear;
mod taylor;
#[cfg(test)]
mod tests;
mod univariate;

use std::fmt;
use std::panic::RefUnwindSafe;

pub use builtins::Builtin;
pub(crate) use enclosure::Enclosure;
pub use expression::{Bitwise, EXACT_UP_TO, Expression, FormulaOperator, Undefined};
pub use piecewise_linear::PiecewiseLinear;
pub use taylor::TaylorModel;
pub use univariate::UnivariateFormula;

/// A real function of one argument.
pub trait RealFunction: Send + Sync + RefUnwindSafe {
    /// The value, which is not finite where the function has none.
    fn at(&self, argument: f64) -> f64;

    /// A model that encloses what [`RealFunction::at`] gives, for every argument that `arguments`
    /// encloses.
    fn over(&self, arguments: TaylorModel) -> TaylorModel;

    /// The value as an exact integer, if it can be computed as one. Doubles lose digits beyond
    /// 2^53.
    fn exactly_at(&self, _argument: f64) -> Option<i128> {
        None
    }

    /// The step that has no value at this argument, if that can be told.
    fn fault_at(&self, _argument: f64) -> Option<Undefined> {
        None
    }
}

impl fmt::Debug for dyn RealFunction {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("RealFunction")
    }
}
