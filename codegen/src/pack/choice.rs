//! The choice among a table's layouts, by their costs alone.

use super::options::{Criteria, Goal};
use crate::Error;
use crate::cost::Cost;

/// The place of the one that best meets the criteria. There must be at least one.
pub(super) fn choose(costs: &[Cost], criteria: &Criteria) -> Result<usize, Error> {
    let mut allowed: Vec<(usize, Cost)> = costs.iter().copied().enumerate().collect();
    let max_loads: Option<u64> = criteria.max_loads.map(u64::from);
    keep_within(&mut allowed, "table reads", max_loads, |cost| cost.loads.into())?;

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
        let (flash, time) = (cost.flash as u128, u128::from(cost.time));
        match criteria.goal {
            Some(Goal::Speed) => (time, flash),
            Some(Goal::Size) => (flash, time),
            None if criteria.counts_throughput => (flash * time.pow(3), time),
            None => (flash.pow(criteria.target.flash_weight()) * time, time),
        }
    };
    Ok(allowed.into_iter().min_by_key(rank).map_or(0, |(place, _)| place))
}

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
