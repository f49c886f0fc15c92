//! Computes a surface in eighths of a unit, and rounds only at the end.
//!
//! A symmetry subtracts a result from a whole total. In thousandths of a radian, `atan2` has the totals
//! 3141.59 and 1570.80, so rounding those would take 0.61 of an error of 1. In eighths it takes 0.08.

use std::fmt;

use super::bounds::{Room, SurfaceBounds};
use super::priced;
use crate::layout::Plan;
use crate::layout::plan::Layout;
use crate::layout::search::Search;
use crate::program::{Body, Expr, Interval, Role, power_of_two};

/// The bits of fraction.
const BITS: u32 = 3;

/// The layout that drops the fraction of another's results.
struct Finer(Plan);

/// The plans that `rest` gives for the bounds in that finer unit.
pub(super) fn plans<'a>(
    bounds: &SurfaceBounds<'a>,
    search: Search,
    rest: impl Fn(&SurfaceBounds<'a>) -> Vec<Plan>,
) -> Vec<Plan> {
    let (parts, loss) = (power_of_two(BITS as i32), power_of_two(BITS as i32) - 1.0);
    let in_parts = move |Room { value, near: [low, high], limits: [least, most] }: Room| Room {
        value: value * parts + loss / 2.0,
        near: [low * parts + loss, high * parts],
        limits: [least * parts, most * parts + loss],
    };
    let finer = bounds.reduced(bounds.axes, move |whole, point| whole.at(point).map(in_parts));
    let rounded = |plan: Plan| {
        let Interval { least, most } = plan.extent().interval;
        priced(Finer(plan), bounds.axes, Interval::new(least >> BITS, most >> BITS), search.target)
    };
    rest(&finer).into_iter().filter_map(rounded).collect()
}

impl Layout for Finer {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        body.explain(|| format!("The result is computed with {BITS} bits of fraction."));
        let finer: Expr = self.0.value(body, role, at);
        body.shift_right("finer", finer, BITS)
    }
}

impl fmt::Display for Finer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "finer({})", self.0)
    }
}
