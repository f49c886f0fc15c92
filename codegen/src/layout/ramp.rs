//! One slope taken off a whole table, for identity-like maps and evenly spaced indices.

use std::fmt;
use std::rc::Rc;

use super::search::{Kind, Search};
use super::{Cost, Layout, Plan, Values, above_least, largest, majority};
use crate::program::{Body, Expr, Program, Source, Word};

/// value = rest\[index\] + slope × index + intercept
struct Ramp {
    rest: Plan,
    slope: i128,
    intercept: i128,
    word: Word,
}

pub(super) fn plans(values: &Values, search: Search) -> Vec<Plan> {
    let steps = values.windows(2).map(|pair| i128::from(pair[1]) - i128::from(pair[0]));
    let slope = majority(steps.clone());
    if slope == 0 || steps.filter(|&step| step == slope).count() * 2 < values.len() {
        return Vec::new();
    }
    let rests = values.iter().zip(0..).map(|(&value, index)| i128::from(value) - slope * index);
    let Some((rests, intercept)) = above_least(rests) else { return Vec::new() };
    let word = Word::holding(largest(values));
    let wrap = |rest: Plan| -> Plan { Rc::new(Ramp { rest, slope, intercept, word }) };
    search.without(Kind::Ramp).plans(&rests).into_iter().map(wrap).collect()
}

impl Layout for Ramp {
    fn cost(&self) -> Cost {
        self.rest.cost()
    }

    fn build(&self, program: &mut Program, role: &'static str) -> Source {
        let rest = self.rest.build(program, role);
        let (body, [index]) = Body::taking(["index"]);
        let rise = index.clone().wrapping_mul(Expr::wrapped(self.slope, self.word));
        let value = rest.at(index).cast(self.word).wrapping_add(rise);
        program.add_function(body.returning(role, value.wrapping_offset(self.intercept)))
    }
}

impl fmt::Display for Ramp {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "ramp({})", self.rest)
    }
}
