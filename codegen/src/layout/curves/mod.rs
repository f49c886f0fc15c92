//! Layouts that only have to keep within a corridor.
//!
//! A corridor is first made shorter where it can be, by [`shortcuts`] and [`folds`]. What is left
//! is [`cut`] into pieces that real polynomials fit, and those are [rounded](rounding) to the
//! coarsest [`forms`] that still do.

mod coarse;
mod cut;
mod even;
mod exceptions;
mod folds;
mod forms;
mod halving;
mod indexed;
mod knots;
mod minimax;
mod octaves;
mod polynomials;
mod rounding;
mod searched;
mod shortcuts;
mod smooth;
mod stretch;
#[cfg(test)]
mod tests;

pub(crate) use smooth::{Survey, domain_plans, smooth_plans};

use super::axes::in_each_order;
use super::plan::Extent;
use super::search::{Search, frontier};
use super::{Corridor, Plan, packed_bytes, table_plans};
use crate::Target;
use crate::program::Interval;

/// Beyond this, a value and its fraction would not fit in 64 bits, nor a fit in a float.
const FITTED_VALUES: Interval = Interval { least: -1 << 46, most: 1 << 46 };

/// Larger values are fitted in a unit that leaves them so many bits.
const GRADE_BITS: u32 = 40;

/// A curve that a fit shrinks this many times is not worth a search of the lossless layouts.
const SMOOTH_SAVING: usize = 32;

/// Where folds leave so few points, storing them all is tried too.
const MOST_STORED: usize = 256;

/// No polynomial's code is smaller than so few entries.
const FEWEST_POINTS: usize = 8;

/// The promising plans for a table in row-major order.
pub(crate) fn curve_plans(corridor: &Corridor, lengths: &[usize], target: Target) -> Vec<Plan> {
    let mut plans = fitted_plans(corridor, lengths, Search::new(target));
    let is_smooth = |plan: &Plan| plan.cost.flash * SMOOTH_SAVING < packed_bytes(&corridor.best);
    if !plans.iter().any(is_smooth) {
        plans.extend(table_plans(&corridor.best, lengths, target));
        plans.extend(coarse::plans(corridor, lengths, target));
    }
    plans
}

fn fitted_plans(corridor: &Corridor, lengths: &[usize], search: Search) -> Vec<Plan> {
    let extent = Extent::new(lengths, corridor.interval());
    if !FITTED_VALUES.covers(extent.interval) {
        let step: i128 = 1 << extent.interval.bits().saturating_sub(GRADE_BITS);
        let fit = |grades: Corridor| fitted_plans(&grades, lengths, search);
        let unit = coarse::Unit { step, base: extent.interval.least };
        return unit.plans(corridor, lengths, search.target, fit).unwrap_or_default();
    }
    in_each_order(&corridor.best, &extent, search.target, |order| {
        let corridor = corridor.rearranged(|values| order.apply(values));
        if (2..corridor.len()).contains(&order.row_length()) {
            polynomials::row_plans(&corridor, order.row_length(), search)
        } else {
            sequence_plans(&corridor, search)
        }
    })
}

fn sequence_plans(corridor: &Corridor, search: Search) -> Vec<Plan> {
    let stored =
        if corridor.len() <= MOST_STORED { search.plans(&corridor.best) } else { Vec::new() };
    if corridor.len() < FEWEST_POINTS {
        return stored;
    }
    let plans = [
        stored,
        shortcuts::trimmed_plans(corridor, search),
        folds::plans(corridor, search),
        shortcuts::thinned_plans(corridor, search),
    ];
    frontier(plans.concat(), |plan| plan.cost)
}

/// The plans that fit every point of a corridor.
fn whole_plans(corridor: &Corridor, search: Search) -> Vec<Plan> {
    [knots::plans(corridor, search), polynomials::plans(corridor, search)].concat()
}

impl Extent {
    fn of_corridor(corridor: &Corridor) -> Self {
        Self::new(&[corridor.len()], corridor.interval())
    }
}
