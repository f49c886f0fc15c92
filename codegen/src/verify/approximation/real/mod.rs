//! The real functions that a lookup can be proved to follow, and their models over ranges.
//!
//! A function means what doubles make of it, step by step. Its model is built in three layers:
//!
//! 1. An [`Enclosure`] is an interval that rounds outwards. No bound is computed in any other way.
//! 2. A [`Taylor`] model is a cubic with such a bound on its remainder. Its steps, and the
//!    [models of sin, exp and the rest](models), enclose exact mathematics.
//! 3. Each step of an [`Expression`] then adds the error with which doubles take that step.

mod builtins;
mod enclosure;
mod expression;
mod models;
mod piecewise_linear;
mod taylor;
#[cfg(test)]
mod tests;
mod univariate;

use std::fmt;
use std::panic::RefUnwindSafe;

pub use builtins::Builtin;
pub(crate) use enclosure::Enclosure;
pub use expression::{Bitwise, EXACT_UP_TO, Expression, Operator, Undefined};
pub use piecewise_linear::Lines;
pub use taylor::Taylor;
pub use univariate::OfOneVariable;

/// A real function of one argument.
pub trait RealFunction: Send + Sync + RefUnwindSafe {
    /// The value, which is not finite where the function has none.
    fn at(&self, argument: f64) -> f64;

    /// Encloses what [`RealFunction::at`] gives for all that `arguments` encloses.
    fn over(&self, arguments: Taylor) -> Taylor;

    /// The value in whole numbers, if those can give it. Doubles lose digits beyond 2^53.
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
