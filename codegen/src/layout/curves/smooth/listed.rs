//! Lists a sampled corridor, where it is so shallow that long runs of places can share one value.
//!
//! Each rounding can then be tried on the lookup's own steps, which gives narrower terms than the
//! worst case does. That matters most on a bytewise target.

use std::rc::Rc;

use super::route::{Route, common};
use crate::Target;
use crate::layout::curves::sequence_plans;
use crate::layout::curves::shortcuts::Thinned;
use crate::layout::plan::Extent;
use crate::layout::search::Search;
use crate::layout::{Corridor, Plan};
use crate::program::Interval;

/// There are at most 2 to this power of runs. A proof may have to look at each.
const MOST_RUN_BITS: u32 = 16;

/// Runs must keep the first share of the room, and are made longer while they keep the second.
const ROOM_KEPT: [f64; 2] = [0.5, 0.9];

const TESTED_RUNS: i128 = 64;

/// This much of a level is left at each side for the proof.
const SPARE: f64 = 0.01;

pub(super) fn plans(route: &Route, target: Target) -> Vec<Plan> {
    let length: i128 = route.length();
    let bits: u32 = Interval::new(0, length - 1).bits();
    let shortest: u32 = bits.saturating_sub(MOST_RUN_BITS);
    if room_kept(route, shortest) < ROOM_KEPT[0] {
        return Vec::new();
    }
    let longer = (shortest + 1..bits.saturating_sub(4))
        .take_while(|&shift| room_kept(route, shift) >= ROOM_KEPT[1]);
    let shift: u32 = longer.last().unwrap_or(shortest);
    let Some(corridor) = corridor(route, shift) else { return Vec::new() };
    let (search, extent) =
        (Search::new(target), Extent::new(&[length as usize], corridor.interval()));
    match sequence_plans(&corridor, search) {
        plans if shift == 0 => plans,
        plans => search.compose(&extent, [plans], |[values]| Thinned { shift, values }),
    }
}

/// What the first place of a run allows and the last too.
fn band(route: &Route, run: i128, shift: u32) -> Option<[f64; 2]> {
    let ends = [run << shift, (((run + 1) << shift) - 1).min(route.length() - 1)];
    common(ends.into_iter().filter_map(|place| route.band(place)))
}

/// The least share of its room that a run has.
fn room_kept(route: &Route, shift: u32) -> f64 {
    let kept = |part: i128| {
        let run: i128 = ((route.length() - 1) * part / TESTED_RUNS) >> shift;
        let ([low, high], [least, most]) = (band(route, run, shift)?, route.band(run << shift)?);
        Some((high - low) / (most - least))
    };
    (0..=TESTED_RUNS).filter_map(kept).fold(1.0, f64::min)
}

/// `None` if some run allows no level.
fn corridor(route: &Route, shift: u32) -> Option<Corridor> {
    // A band is for a number before its floor, and leaves 1 for that.
    let whole =
        |[low, high]: [f64; 2]| ((low + SPARE).floor() as i64, (high - SPARE).floor() as i64);
    let runs = 0..=(route.length() - 1) >> shift;
    let bands: Vec<Option<(i64, i64)>> =
        runs.map(|run| band(route, run, shift).map(whole)).collect();
    let anything = bands
        .iter()
        .flatten()
        .copied()
        .reduce(|one, other| (one.0.min(other.0), one.1.max(other.1)))?;
    let (lows, highs): (Vec<i64>, Vec<i64>) =
        bands.into_iter().map(|band| band.unwrap_or(anything)).unzip();
    let best: Vec<i64> =
        lows.iter().zip(&highs).map(|(low, high)| low + (high - low) / 2).collect();
    lows.iter()
        .zip(&highs)
        .all(|(low, high)| low <= high)
        .then(|| Corridor::new(lows, highs, Rc::new(best)))
}
