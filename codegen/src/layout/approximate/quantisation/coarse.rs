//! Uniform quantisation of the values themselves: each is stored as a whole number of steps, called
//! its *grade*.
//!
//! Within an error of 8, a whole value allows 17 results, and one of those is a multiple of 17. So
//! values from 0 to 510 can be stored as grades from 0 to 30, in 5 bits instead of 9. That needs no
//! smoothness, and so suits noise. The grades are then stored by any lossless layout.
//!
//! The search also uses a [`CoarseUnit`] to bring huge values within the range that can be fitted.

use std::fmt;

use crate::Target;
use crate::layout::approximate::bounds::{ErrorBounds, ListedBounds};
use crate::layout::approximate::special_cases::SpecialCases;
use crate::layout::plan::{Extent, Layout};
use crate::layout::{Plan, table_plans};
use crate::program::{Body, Coding, Expr, Interval, Role};

/// The layout that finds a grade, and scales it back to a value.
struct Coarse {
    grades: Plan,
    unit: CoarseUnit,
}

/// The meaning of a grade: its value is `grade * step + base`.
#[derive(Clone, Copy)]
pub(in crate::layout) struct CoarseUnit {
    pub step: i128,
    pub base: i128,
}

/// The plans for the coarsest grades that the bounds allow, stored losslessly. `exact` has the
/// places of the exact points.
pub(in crate::layout) fn plans(
    bounds: &ListedBounds,
    exact: &[usize],
    lengths: &[usize],
    target: Target,
) -> Vec<Plan> {
    let widths = bounds.lows.iter().zip(&*bounds.highs).map(|(low, high)| high.abs_diff(*low));
    let (widest, interval) = (i128::from(widths.max().unwrap_or(0)) + 1, bounds.interval());
    // An unrounded value allows one result fewer than a whole one. A power of two needs only a
    // shift.
    let steps = [widest, widest - 1].into_iter().chain((1..=widest.ilog2()).rev().map(|n| 1 << n));
    let mut units = steps.filter(|&step| step > 1).flat_map(|step| {
        [interval.least, interval.most, 0]
            .map(|end| CoarseUnit { step, base: end.rem_euclid(step) })
    });
    let stored = |ListedBounds { preferred, lows, highs, .. }: ListedBounds| {
        // The search takes memory enough without these.
        drop((lows, highs));
        table_plans(&preferred, lengths, target)
    };
    units.find_map(|unit| unit.plans(bounds, exact, lengths, target, stored)).unwrap_or_default()
}

impl CoarseUnit {
    /// The plans that `store` gives for the bounds of the grades. `None` if some place allows no
    /// grade, unless it is one of the `exact`. Those become special cases.
    pub fn plans(
        self,
        bounds: &ListedBounds,
        exact: &[usize],
        lengths: &[usize],
        target: Target,
        store: impl Fn(ListedBounds) -> Vec<Plan>,
    ) -> Option<Vec<Plan>> {
        let Self { step, base } = self;
        let graded = |values: &[i64], raise: i128| -> Vec<i64> {
            let grade = |&value: &i64| (i128::from(value) + raise - base).div_euclid(step) as i64;
            values.iter().map(grade).collect()
        };
        let (mut lows, mut highs) = (graded(&bounds.lows, step - 1), graded(&bounds.highs, 0));
        let missed: Vec<usize> = exact.iter().copied().filter(|&at| lows[at] > highs[at]).collect();
        let lowest: i64 = lows.iter().copied().min()?;
        for &at in &missed {
            highs[at] = highs[at].max(lowest);
            lows[at] = highs[at];
        }
        // Rounding keeps any trend.
        let grades = ListedBounds::if_feasible(lows, highs, &graded(&bounds.preferred, step / 2))?;
        let Interval { least, most } = grades.interval();
        let interval = Interval::new(least * step + base, most * step + base);
        let extent = Extent::new(lengths, interval);
        let wrap = |grades: Plan| Plan::new(Coarse { grades, unit: self }, &extent, target);
        let plans =
            store(ListedBounds { trend: bounds.trend, ..grades }).into_iter().filter_map(wrap);
        let cases = missed.iter().map(|&at| (at as i128, bounds.preferred[at].into())).collect();
        let cases = SpecialCases { arguments: Coding::Whole, cases };
        let extent = Extent::new(lengths, bounds.interval());
        Some(plans.filter_map(|rest| cases.ahead_of(rest, &extent, target)).collect())
    }
}

impl Layout for Coarse {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        body.explain(|| {
            format!("The {} are rounded to steps of {}.", role.plural(), self.unit.step)
        });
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
