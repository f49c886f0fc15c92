//! Values rounded to a coarser step and then stored losslessly, for curves too rough to fit.

use std::fmt;

use crate::Target;
use crate::layout::plan::{Extent, Layout};
use crate::layout::{Corridor, Plan, Values, table_plans, values_from};
use crate::program::{Body, Expr, Role, Span};

/// value = grade × step + base
struct Coarse {
    grades: Plan,
    step: i128,
    base: i128,
}

pub(super) fn plans(corridor: &Corridor, lengths: &[usize], target: Target) -> Vec<Plan> {
    let widths = corridor.lows.iter().zip(&*corridor.highs).map(|(low, high)| high.abs_diff(*low));
    let widest = i128::from(widths.max().unwrap_or(0)) + 1;
    // An unrounded value allows one result fewer than a whole one. A power of two needs only a shift.
    let steps = [widest, widest - 1].into_iter().chain((1..=widest.ilog2()).rev().map(|n| 1 << n));
    let graded = |step: i128| {
        let bases = [corridor.lows.iter().min(), corridor.highs.iter().max()];
        bases.into_iter().flatten().find_map(|&end| {
            let base = i128::from(end).rem_euclid(step);
            Some((grades(corridor, step, base)?, step, base))
        })
    };
    let Some((grades, step, base)) = steps.filter(|&step| step > 1).find_map(graded) else {
        return Vec::new();
    };
    let Span { least, most } = Span::of(&grades);
    let span = Span::new(least * step + base, most * step + base);
    let extent = Extent { lengths: lengths.to_vec(), span };
    let wrap = |grades: Plan| Plan::new(Coarse { grades, step, base }, &extent, target);
    table_plans(&grades, lengths, target).into_iter().filter_map(wrap).collect()
}

/// `None` if the steps miss the corridor somewhere. Rounding keeps any trend.
fn grades(corridor: &Corridor, step: i128, base: i128) -> Option<Values> {
    let grade_below = |value: i128| (value - base).div_euclid(step);
    let mut grades: Vec<i128> = Vec::new();
    for at in 0..corridor.len() {
        let lowest = grade_below(i128::from(corridor.lows[at]) - 1) + 1;
        let highest = grade_below(corridor.highs[at].into());
        if lowest > highest {
            return None;
        }
        grades.push(grade_below(i128::from(corridor.best[at]) + step / 2).clamp(lowest, highest));
    }
    values_from(grades.into_iter())
}

impl Layout for Coarse {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        body.explain(|| format!("The {} are rounded to steps of {}.", role.name, self.step));
        let role = role.part("grades", "grade", "the {}, in whole steps");
        let grade = self.grades.value(body, role, at);
        body.bind(role.item, grade) * self.step + self.base
    }
}

impl fmt::Display for Coarse {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "coarse/{}({})", self.step, self.grades)
    }
}
