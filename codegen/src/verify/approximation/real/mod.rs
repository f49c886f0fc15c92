//! The real functions that a lookup can be proved to follow, and their models over ranges.
//!
//! A [`RealFunction`] gives its value at a point, and a rigorous bound on its values over a range.
//! There are two: a [formula], and the [straight lines](piecewise_linear) through the points of a
//! data sheet. A [`RealSurface`] does the same for two arguments: it is a formula again, or the
//! [bilinear] interpolation of a map.
//!
//! The value of a formula is defined as what doubles make of it, step by step, and not as exact
//! mathematics. A proof over ranges and a run at one argument thus check the same thing. The model
//! of that value is built in three layers:
//!
//! 1. An [`Enclosure`] is interval arithmetic that rounds outwards. Every bound is computed with
//!    it or with a [tally], so the proof's own rounding errors are accounted for.
//! 2. A [`TaylorModel`] is a cubic with such a bound on its remainder. Its arithmetic, and
//!    the [models of sin, exp and the rest](models), enclose exact mathematics.
//! 3. Each step of an [`Expression`] then adds the error with which doubles take that step.
//!    [`builtins`] pairs each named function with its model and its error.

mod bilinear;
mod builtins;
mod enclosure;
mod expression;
mod formula;
pub(in crate::verify) mod models;
mod piecewise_linear;
mod tally;
mod taylor;
#[cfg(test)]
mod tests;

use std::fmt;
use std::panic::RefUnwindSafe;

pub use bilinear::BilinearMap;
pub use builtins::Builtin;
pub(crate) use enclosure::Enclosure;
pub use expression::{Bitwise, EXACT_UP_TO, Expression, FormulaOperator, Undefined};
pub use formula::ModelledFormula;
pub use piecewise_linear::PiecewiseLinear;
pub use taylor::TaylorModel;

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

/// A real function of two arguments. Its methods are those of a [`RealFunction`].
pub trait RealSurface: Send + Sync + RefUnwindSafe {
    /// The value, which is not finite where the function has none.
    fn at(&self, point: [f64; 2]) -> f64;

    /// A model that encloses what [`RealSurface::at`] gives, for every pair that `arguments` enclose.
    fn over(&self, arguments: [TaylorModel; 2]) -> TaylorModel;

    /// The value as an exact integer, if it can be computed as one.
    fn exactly_at(&self, _point: [f64; 2]) -> Option<i128> {
        None
    }

    /// The step that has no value at this pair, if that can be told.
    fn fault_at(&self, _point: [f64; 2]) -> Option<Undefined> {
        None
    }

    /// The map that it interpolates, if it is one.
    fn as_map(&self) -> Option<&BilinearMap> {
        None
    }
}

impl fmt::Debug for dyn RealFunction {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("RealFunction")
    }
}
