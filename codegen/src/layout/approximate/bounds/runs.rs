//! Runs of places that share one value: fewer places to fit, for the price of a little room.
//!
//! A curve that rises by 1000 over a million places takes a thousand of them to rise by one. So the
//! lookup can drop the low seven bits of the place, and each run of 128 then has one value. A run
//! allows the intersection of what its places do, and here loses about an eighth of a unit.
//!
//! A shorter place makes narrower products. Runs also let sampled bounds be [listed], and they make
//! the order of a wide curve provable, since the proof need only compare each run with the next. A
//! report calls this layout `thinned`.

use std::fmt;

use super::symmetries::MIN_PLACES;
use super::{ErrorBounds, ListedBounds, RoundingInterval, SampledBounds, intersection};
use crate::layout::Plan;
use crate::layout::plan::{Extent, Layout};
use crate::layout::search::Search;
use crate::program::{Body, Expr, Interval, Role};

/// Runs are doubled for as long as this share of the room is left. Less room would take more
/// pieces.
const MIN_ROOM_KEPT: f64 = 0.94;

/// The shortest runs of sampled bounds must keep this share of the room, or a list gains nothing.
const MIN_LISTED_ROOM: f64 = 0.5;

/// Bounds of up to this length are fitted both with runs and without. Longer ones would overflow
/// their products without.
const LONGEST_FITTED_TWICE: usize = 1 << 16;

/// The room that runs keep is estimated at the ends of so many equal parts of the bounds.
const TESTED_RUNS: usize = 64;

/// This much of a level is given up at each end of a sampled interval, for the rounding of the
/// doubles that it was computed in.
const ROUNDING_MARGIN: f64 = 0.01;

/// The layout in which each run of 2^`shift` places has one value.
struct Thinned {
    shift: u32,
    values: Plan,
}

/// The plans that `pieces` gives for the longest runs that keep nearly all the room, and for the
/// bounds as they are.
pub(in crate::layout) fn plans(
    bounds: &ListedBounds,
    search: Search,
    pieces: impl Fn(&ListedBounds) -> Vec<Plan>,
) -> Vec<Plan> {
    if bounds.len() < MIN_PLACES {
        return Vec::new();
    }
    let min_room = MIN_ROOM_KEPT * bounds.mean_width();
    let (mut thinned, mut shift): (ListedBounds, u32) = (bounds.clone(), 0);
    while let Some(half) = halved(&thinned).filter(|half| half.mean_width() >= min_room) {
        (thinned, shift) = (half, shift + 1);
    }
    let mut plans: Vec<Plan> = in_runs(&bounds.extent(), shift, pieces(&thinned), search);
    if shift > 0 && bounds.len() <= LONGEST_FITTED_TWICE {
        plans.extend(pieces(bounds));
    }
    plans
}

/// Turns plans that take the number of a run into plans that take a place. A run has 2^`shift`
/// places.
pub(in crate::layout) fn in_runs(
    extent: &Extent,
    shift: u32,
    plans: Vec<Plan>,
    search: Search,
) -> Vec<Plan> {
    if shift == 0 {
        return plans;
    }
    // Runs of runs take one shift.
    search.compose(extent, [plans], |[inner]| {
        let (further, values) = inner.as_shift();
        Thinned { shift: shift + further, values }
    })
}

/// The bounds with each pair of places merged. `None` if some pair has no result in common, or too
/// few places would be left.
fn halved(bounds: &ListedBounds) -> Option<ListedBounds> {
    let merged = |values: &[i64], merge: fn(i64, i64) -> i64| -> Vec<i64> {
        values.chunks(2).map(|pair| merge(pair[0], pair[pair.len() - 1])).collect()
    };
    let (lows, highs) = (merged(&bounds.lows, i64::max), merged(&bounds.highs, i64::min));
    let half =
        ListedBounds::if_feasible(lows, highs, &merged(&bounds.preferred, |first, _| first))?;
    (half.len() >= MIN_PLACES).then_some(ListedBounds { trend: bounds.trend, ..half })
}

/// Turns sampled bounds into a list of up to 2^`max_bits` runs, and returns it with the shift from
/// a place to its run. `None` if such runs would lose too much room.
///
/// A run is judged by its two ends and by any exact places within it.
pub(in crate::layout) fn listed(
    bounds: &SampledBounds,
    max_bits: u32,
) -> Option<(ListedBounds, u32)> {
    let (last, bits): (usize, u32) = (bounds.length - 1, Interval::below(bounds.length).bits());
    // A rounding interval leaves 1 for an unknown floor. A list has the results themselves, and so
    // takes that room back.
    let allowed = |place: usize| {
        bounds.at(place).map(|[low, high]| [low - 1.0 + ROUNDING_MARGIN, high - ROUNDING_MARGIN])
    };
    let allowed_in_run = |run: usize, shift: u32| {
        let (first, last) = (run << shift, last.min(((run + 1) << shift) - 1));
        let places = [first].into_iter().chain((last > first).then_some(last));
        places
            .chain(bounds.exact_places_in(first..last).iter().copied())
            .filter_map(allowed)
            .reduce(intersection)
    };
    let room_kept = |shift: u32| {
        let room = |[low, high]: RoundingInterval| high - low;
        let kept =
            |run: usize| Some(room(allowed_in_run(run, shift)?) / room(allowed(run << shift)?));
        let runs = (0..=TESTED_RUNS).map(|part| (last * part / TESTED_RUNS) >> shift);
        let shares: Vec<f64> = runs.filter_map(kept).collect();
        shares.iter().sum::<f64>() / shares.len().max(1) as f64
    };
    let shortest: u32 = bits.saturating_sub(max_bits);
    if room_kept(shortest) < MIN_LISTED_ROOM {
        return None;
    }
    let longer =
        (shortest + 1..bits.saturating_sub(4)).take_while(|&one| room_kept(one) >= MIN_ROOM_KEPT);
    let shift: u32 = longer.last().unwrap_or(shortest);
    let whole = |[low, high]: RoundingInterval| {
        [low.ceil(), high.floor(), ((low + high) / 2.0).round_ties_even()].map(|one| one as i64)
    };
    let runs = (0..=last >> shift).map(|run| allowed_in_run(run, shift).map(whole));
    Some((ListedBounds::with_gaps(runs.collect())?, shift))
}

impl Layout for Thinned {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        body.explain(|| {
            format!(
                "The index is divided by {0}, so each run of {0} {1} shares one result.",
                1_u64 << self.shift,
                role.plural()
            )
        });
        let run = body.bind("run", &at[0] >> self.shift);
        self.values.value(body, role, &[run])
    }

    fn as_shift(&self) -> Option<(u32, Plan)> {
        Some((self.shift, self.values.clone()))
    }
}

impl fmt::Display for Thinned {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "thinned/{}({})", 1_u64 << self.shift, self.values)
    }
}
