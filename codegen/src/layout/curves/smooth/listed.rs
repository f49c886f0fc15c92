//! Lists a sampled corridor, where it is so shallow that long runs of places can share one value.
//!
//! Each rounding can then be tried on the lookup's own steps, which gives narrower terms than the
//! worst case does. That matters most on a bytewise target.

use std::rc::Rc;

use super::levels::common;
use super::route::Route;
use crate::Target;
use crate::layout::curves::sequence_plans;
use crate::layout::curves::shortcuts::{LEAST_ROOM_KEPT, Thinned};
use crate::layout::plan::Extent;
use crate::layout::search::Search;
use crate::layout::{Corridor, Plan};
use crate::program::Interval;

/// There are at most 2 to this power of runs. A proof may have to look at each.
const MOST_RUN_BITS: u32 = 16;

/// The shortest runs must keep this share of the room, or listing them gains nothing.
const LEAST_ROOM_LISTED: f64 = 0.5;

const TESTED_RUNS: i128 = 64;

/// This much of a level is left at each side for the proof.
const SPARE: f64 = 0.01;

pub(super) fn plans(route: &Route, target: Target) -> Vec<Plan> {
    let length: i128 = route.length();
    let bits: u32 = Interval::new(0, length - 1).bits();
    let shortest: u32 = bits.saturating_sub(MOST_RUN_BITS);
    if room_kept(route, shortest) < LEAST_ROOM_LISTED {
        return Vec::new();
    }
    let longer = (shortest + 1..bits.saturating_sub(4))
        .take_while(|&shift| room_kept(route, shift) >= LEAST_ROOM_KEPT);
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
    ends.into_iter().filter_map(|place| route.band(place)).reduce(common)
}

/// The share of their room that runs keep, on average.
fn room_kept(route: &Route, shift: u32) -> f64 {
    // A band leaves 1 for a floor, which a list does not need.
    let room = |[low, high]: [f64; 2]| high + 1.0 - low;
    let kept = |part: i128| {
        let run: i128 = ((route.length() - 1) * part / TESTED_RUNS) >> shift;
        Some(room(band(route, run, shift)?) / room(route.band(run << shift)?))
    };
    let shares: Vec<f64> = (0..=TESTED_RUNS).filter_map(kept).collect();
    shares.iter().sum::<f64>() / shares.len().max(1) as f64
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
