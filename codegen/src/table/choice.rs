//! The choice among a table's layouts, by their costs alone.

use super::Options;
use crate::Error;
use crate::cost::Cost;

/// The place of the one that the options ask for. There must be at least one.
pub(super) fn choose(costs: &[Cost], options: &Options) -> Result<usize, Error> {
    let fewest = costs.iter().map(|cost| cost.loads).min().unwrap_or(0);
    Error::unless_within(
        "the number of table reads",
        options.most_loads().into(),
        fewest.into(),
        u32::MAX.into(),
    )?;
    let mut allowed: Vec<(usize, Cost)> = costs.iter().copied().enumerate().collect();
    allowed.retain(|(_, cost)| cost.loads <= options.most_loads());

    let compiles =
        |(_, cost): &(usize, Cost)| cost.largest_array <= options.processor().largest_array();
    if allowed.iter().any(compiles) {
        allowed.retain(compiles);
    }
    keep_within(&mut allowed, "cycles", options.max_cycles.map(u64::from), |cost| {
        cost.cycles().into()
    })?;
    let max_bytes = options.max_bytes.map(|bytes| bytes as u64);
    keep_within(&mut allowed, "bytes of flash", max_bytes, |cost| cost.flash as u64)?;

    let rank = |(_, cost): &(usize, Cost)| {
        let (flash, time) = (cost.flash as u128, u128::from(cost.time));
        match options.max_bytes {
            Some(_) => (time, flash),
            None if options.wants_smallest() => (flash, time),
            None => (flash.pow(3) * time, time),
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
