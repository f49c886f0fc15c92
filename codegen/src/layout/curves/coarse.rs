//! Values in a coarser unit: for curves too rough to fit, and for those too large.

use std::fmt;

use crate::Target;
use crate::layout::plan::{Extent, Layout};
use crate::layout::{Corridor, Plan, table_plans};
use crate::program::{Body, Expr, Interval, Role};

struct Coarse {
    grades: Plan,
    unit: Unit,
}

/// value = grade × step + base
#[derive(Clone, Copy)]
pub(super) struct Unit {
    pub step: i128,
    pub base: i128,
}

/// The coarsest grades that the corridor allows, stored losslessly.
pub(super) fn plans(corridor: &Corridor, lengths: &[usize], target: Target) -> Vec<Plan> {
    let widths = corridor.lows.iter().zip(&*corridor.highs).map(|(low, high)| high.abs_diff(*low));
    let (widest, interval) = (i128::from(widths.max().unwrap_or(0)) + 1, corridor.interval());
    // An unrounded value allows one result fewer than a whole one. A power of two needs only a
    // shift.
    let steps = [widest, widest - 1].into_iter().chain((1..=widest.ilog2()).rev().map(|n| 1 << n));
    let mut units = steps.filter(|&step| step > 1).flat_map(|step| {
        [interval.least, interval.most].map(|end| Unit { step, base: end.rem_euclid(step) })
    });
    let stored = |Corridor { best, lows, highs, .. }: Corridor| {
        // The search takes memory enough without these.
        drop((lows, highs));
        table_plans(&best, lengths, target)
    };
    units.find_map(|unit| unit.plans(corridor, lengths, target, stored)).unwrap_or_default()
}

impl Unit {
    /// The plans that `store` gives for the grades. `None` if the steps miss the corridor somewhere.
    pub fn plans(
        self,
        corridor: &Corridor,
        lengths: &[usize],
        target: Target,
        store: impl Fn(Corridor) -> Vec<Plan>,
    ) -> Option<Vec<Plan>> {
        let Self { step, base } = self;
        let graded = |values: &[i64], raise: i128| -> Vec<i64> {
            let grade = |&value: &i64| (i128::from(value) + raise - base).div_euclid(step) as i64;
            values.iter().map(grade).collect()
        };
        let (lows, highs) = (graded(&corridor.lows, step - 1), graded(&corridor.highs, 0));
        // Rounding keeps any trend.
        let grades = Corridor::narrowed(lows, highs, &graded(&corridor.best, step / 2))?;
        let Interval { least, most } = grades.interval();
        let interval = Interval::new(least * step + base, most * step + base);
        let extent = Extent::new(lengths, interval);
        let wrap = |grades: Plan| Plan::new(Coarse { grades, unit: self }, &extent, target);
        Some(
            store(Corridor { trend: corridor.trend, ..grades })
                .into_iter()
                .filter_map(wrap)
                .collect(),
        )
    }
}

impl Layout for Coarse {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        body.explain(|| format!("The {} are rounded to steps of {}.", role.name, self.unit.step));
        let role = role.part("grades", "grade", "the {}, in whole steps");
        let grade = self.grades.value(body, role, at);
        body.bind(role.item, grade) * self.unit.step + self.unit.base
    }
}

impl fmt::Display for Coarse {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "coarse/{}({})", self.unit.step, self.grades)
    }
}
