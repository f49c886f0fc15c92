//! Special cases: tests for single arguments, ahead of the rest of a lookup.
//!
//! `exp(0)` has to be 1, although the pieces may give 0.99998. Forcing a polynomial through such a
//! point can cost more than comparing the argument with it. The guards of a reduction and the
//! coarse layout both leave their exact points to these tests.

use std::fmt;

use crate::Target;
use crate::layout::Plan;
use crate::layout::plan::{Extent, Layout};
use crate::program::{Body, Coding, Condition, Expr, Role};

/// The arguments that a lookup answers by comparison.
#[derive(Clone)]
pub(in crate::layout) struct SpecialCases {
    /// Whether the arguments are whole numbers or the bits of floats.
    pub arguments: Coding,
    /// Each argument, with its result. With several dimensions, an argument is an index in
    /// row-major order.
    pub cases: Vec<(i128, i128)>,
}

/// The layout that makes the tests, and leaves any other argument to the plan.
struct WithSpecialCases(SpecialCases, Plan);

impl SpecialCases {
    /// The plan that tests for the cases, and then does `rest`. With no cases it is `rest` itself.
    pub fn ahead_of(&self, rest: Plan, extent: &Extent, target: Target) -> Option<Plan> {
        if self.cases.is_empty() {
            return Some(rest);
        }
        Plan::new(WithSpecialCases(self.clone(), rest), extent, target)
    }
}

impl Layout for WithSpecialCases {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        let Self(SpecialCases { arguments, cases }, rest) = self;
        body.explain(|| "A few arguments have their exact results as special cases.".to_owned());
        let at: Vec<Expr> = at.iter().map(|index| body.bind("index", index.clone())).collect();
        let axes = at.iter().zip(rest.extent().lengths()).skip(1);
        let place: Expr = axes.fold(at[0].clone(), |row, (index, length)| row * length + index);
        let place: Expr = body.bind("place", place);
        body.block(role.item, |body| {
            for &(argument, result) in cases {
                let is_case: Condition = match (arguments, argument) {
                    // A float has two zeros.
                    (Coding::Float, 0) => place.modulo_bits(u32::BITS - 1).equals(0),
                    _ => place.equals(argument),
                };
                body.leave_if(is_case, result);
            }
            rest.value(body, role, &at)
        })
    }
}

impl fmt::Display for WithSpecialCases {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "cases({})", self.1)
    }
}
