//! Chooses among a table's layouts, by their costs alone.
//!
//! The budgets rule layouts out first. Of those that are left, a goal takes the fastest or the
//! smallest. With no goal, the two costs are weighed by a product, which does not depend on their
//! units. That is usually flash³ × time:
//!
//! ```text
//! flash  cycles  flash^3 * cycles
//!  1000      10  10.0e9
//!   850      20  12.3e9     twice as slow, and not a fifth smaller
//!   600      40   8.6e9     chosen
//! ```
//!
//! For many lookups at once the weights are the other way round: flash × time³.
//!
//! A glyph has to be drawn once it is found, which takes longer than most ways to find it. So for a
//! font, the time includes that.

use super::options::{Criteria, Goal};
use crate::Error;
use crate::cost::Cost;

/// The place in `costs` of the layout that best meets the criteria, or an error that names a budget
/// which none keeps. `costs` must not be empty.
pub(super) fn choose(costs: &[Cost], criteria: &Criteria) -> Result<usize, Error> {
    let mut allowed: Vec<(usize, Cost)> = costs.iter().copied().enumerate().collect();
    allowed.retain(|(_, cost)| criteria.takes_coded || !cost.is_coded);
    let max_loads: Option<u64> = criteria.max_loads.map(u64::from);
    keep_within(&mut allowed, "table reads", max_loads, |cost| cost.loads.into())?;

    // An array that is too large for the target's compilers is chosen only if all layouts have one.
    let compiles =
        |(_, cost): &(usize, Cost)| cost.largest_array <= criteria.target.largest_array();
    if allowed.iter().any(compiles) {
        allowed.retain(compiles);
    }
    let max_cycles: Option<u64> = criteria.max_cycles.map(u64::from);
    keep_within(&mut allowed, "cycles", max_cycles, |cost| cost.cycles().into())?;
    let max_bytes: Option<u64> = criteria.max_bytes.map(|bytes| bytes as u64);
    keep_within(&mut allowed, "bytes of flash", max_bytes, |cost| cost.flash as u64)?;

    let rank = |(_, cost): &(usize, Cost)| {
        let (flash, time) =
            (cost.flash as u128, u128::from(cost.time) + u128::from(criteria.callers_time));
        match criteria.goal {
            Some(Goal::Speed) => (time, flash),
            Some(Goal::Size) => (flash, time),
            None if criteria.counts_throughput => (flash * time.pow(3), time),
            None => (flash.pow(criteria.target.flash_weight()) * time, time),
        }
    };
    Ok(allowed.into_iter().min_by_key(rank).map_or(0, |(place, _)| place))
}

/// Drops the layouts whose `measure` is over the budget. If that is all of them, the error gives
/// the nearest.
fn keep_within(
    allowed: &mut Vec<(usize, Cost)>,
    unit: &'static str,
    budget: Option<u64>,
    measure: impl Fn(Cost) -> u64,
) -> Result<(), Error> {
    let Some(budget) = budget else { return Ok(()) };
    let nearest = allowed.iter().map(|&(_, cost)| measure(cost)).min().unwrap_or(0);
    allowed.retain(|&(_, cost)| measure(cost) <= budget);
    if allowed.is_empty() { Err(Error::Budget { unit, budget, nearest }) } else { Ok(()) }
}
