//! Subtracts a linear trend, for maps that are nearly the identity and for evenly spaced offsets.
//!
//! The slope is the step between most neighbours, and not a fitted one. What is left therefore has
//! runs of equal values, which other layouts can remove.
//!
//! ```text
//! values  100 104 108 113 116 120 124     slope 4
//! rest    100 100 100 101 100 100 100
//!
//! entry 3 = rest[3] + 4 * 3 = 113
//! ```

use std::fmt;

use crate::layout::plan::{Extent, Layout};
use crate::layout::search::{LayoutKind, Search};
use crate::layout::{Plan, Values, majority, values_from};
use crate::program::{Body, Expr, Role};

/// The layout: `value = rest[index] + slope * index`.
struct Ramp {
    rest: Plan,
    slope: i128,
}

/// Plans without the trend. There are none unless at least half of the steps are equal, and not 0.
pub(in crate::layout) fn plans(values: &Values, search: Search) -> Vec<Plan> {
    let steps = values.windows(2).map(|pair| i128::from(pair[1]) - i128::from(pair[0]));
    let slope = majority(steps.clone());
    if slope == 0 || steps.filter(|&step| step == slope).count() * 2 < values.len() {
        return Vec::new();
    }
    let rests = values.iter().zip(0..).map(|(&value, index)| i128::from(value) - slope * index);
    let Some(rests) = values_from(rests) else { return Vec::new() };
    let parts = [search.without(LayoutKind::Ramp).plans(&rests)];
    search.compose(&Extent::of(values), parts, |[rest]| Ramp { rest, slope })
}

impl Layout for Ramp {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        body.explain(|| {
            let times: String = match self.slope.abs() {
                1 => "The".to_owned(),
                size => format!("{size} times the"),
            };
            let verb: &str = if self.slope < 0 { "added to" } else { "subtracted from" };
            format!("{times} index is {verb} the {} before they are stored.", role.plural())
        });
        let index = body.bind("index", at[0].clone());
        let rest =
            self.rest.item(body, role.part("rests", "rest", "the {}, less their ramp"), &index);
        let rise = index * self.slope.abs();
        if self.slope < 0 { rest - rise } else { rest + rise }
    }
}

impl fmt::Display for Ramp {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "ramp({})", self.rest)
    }
}
