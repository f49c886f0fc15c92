//! A float function that has a separate lookup for each sign of its argument.
//!
//! The search falls back on this when no one reduction serves the whole domain. That happens under
//! a relative error across zero: the bits of a float can be read as a position for one sign only.

use std::fmt;

use crate::layout::Plan;
use crate::layout::plan::Layout;
use crate::program::{Body, Expr, Role, SIGN_BIT};

/// The plan for the negative arguments, and the plan for the others, which takes both zeros.
pub(in crate::layout) struct SplitBySign(pub [Plan; 2]);

impl Layout for SplitBySign {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        let (Self([negative, others]), is_negative) = (self, at[0].is_at_least(SIGN_BIT + 1));
        body.explain(|| "Negative arguments are looked up separately.".to_owned());
        let of_negative: Expr = body.block("of_negative", |body| {
            body.leave_if(at[0].is_below(SIGN_BIT + 1), 0);
            negative.value(
                body,
                role.part("negatives", "value", "the {} at negative arguments"),
                at,
            )
        });
        body.leave_if(is_negative, of_negative);
        others.value(body, role, at)
    }
}

impl fmt::Display for SplitBySign {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "sides({}, {})", self.0[0], self.0[1])
    }
}
