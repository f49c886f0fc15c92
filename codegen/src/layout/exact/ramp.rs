//! One slope taken off a whole sequence, for identity-like maps and evenly spaced indices.

use std::fmt;

use crate::layout::plan::{Extent, Layout};
use crate::layout::search::{Kind, Search};
use crate::layout::{Plan, Values, majority, values_from};
use crate::program::{Body, Expr, Role};

/// value = rest\[index\] + slope × index
struct Ramp {
    rest: Plan,
    slope: i128,
}

pub(in crate::layout) fn plans(values: &Values, search: Search) -> Vec<Plan> {
    let steps = values.windows(2).map(|pair| i128::from(pair[1]) - i128::from(pair[0]));
    let slope = majority(steps.clone());
    if slope == 0 || steps.filter(|&step| step == slope).count() * 2 < values.len() {
        return Vec::new();
    }
    let rests = values.iter().zip(0..).map(|(&value, index)| i128::from(value) - slope * index);
    let Some(rests) = values_from(rests) else { return Vec::new() };
    let parts = [search.without(Kind::Ramp).plans(&rests)];
    search.compose(&Extent::of(values), parts, |[rest]| Ramp { rest, slope })
}

impl Layout for Ramp {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        body.explain(|| {
            format!("The {} are stored less {} times their index.", role.name, self.slope)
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
