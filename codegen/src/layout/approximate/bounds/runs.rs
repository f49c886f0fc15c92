//! Fewer places to fit, for the price of a little room.
//!
//! A curve that rises by 1000 over a million places takes a thousand to rise by one. So the lookup can
//! drop the low seven bits of the place, and each run of 128 then has one value. That also lets
//! sampled bounds be listed, and it is what makes a wide curve's order provable.

use std::fmt;

use super::symmetries::FEWEST_PLACES;
use super::{ErrorBounds, ListedBounds, RoundingInterval, SampledBounds, intersection};
use crate::layout::Plan;
use crate::layout::plan::{Extent, Layout};
use crate::layout::search::Search;
use crate::program::{Body, Expr, Interval, Role};

/// Places are merged while this share of the room is left. Less would take more pieces.
const LEAST_ROOM_KEPT: f64 = 0.94;

/// The shortest runs of sampled bounds must keep this share of the room, or a list gains nothing.
const LEAST_LISTED_ROOM: f64 = 0.5;

/// Longer bounds that can be thinned are not fitted whole as well. Their places would overflow.
const LONGEST_FITTED_TWICE: usize = 1 << 16;

/// The room that runs keep is the mean of so many.
const TESTED_RUNS: usize = 64;

/// This much of a level is left at each side of a sampled band, for what its doubles round.
const ROUNDING_MARGIN: f64 = 0.01;

/// Each run of 2 to the power `shift` places has one value.
struct Thinned {
    shift: u32,
    values: Plan,
}

/// The plans that `pieces` gives for the bounds, and for as few runs as nearly do as well.
pub(in crate::layout) fn plans(
    bounds: &ListedBounds,
    search: Search,
    pieces: impl Fn(&ListedBounds) -> Vec<Plan>,
) -> Vec<Plan> {
    if bounds.len() < FEWEST_PLACES {
        return Vec::new();
    }
    let least_room = LEAST_ROOM_KEPT * bounds.mean_width();
    let (mut thinned, mut shift): (ListedBounds, u32) = (bounds.clone(), 0);
    while let Some(half) = halved(&thinned).filter(|half| half.mean_width() >= least_room) {
        (thinned, shift) = (half, shift + 1);
    }
    let mut plans: Vec<Plan> = in_runs(&bounds.extent(), shift, pieces(&thinned), search);
    if shift > 0 && bounds.len() <= LONGEST_FITTED_TWICE {
        plans.extend(pieces(bounds));
    }
    plans
}

/// Makes plans for every place from plans for runs of 2 to the power `shift` places.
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

fn halved(bounds: &ListedBounds) -> Option<ListedBounds> {
    let merged = |values: &[i64], merge: fn(i64, i64) -> i64| -> Vec<i64> {
        values.chunks(2).map(|pair| merge(pair[0], pair[pair.len() - 1])).collect()
    };
    let (lows, highs) = (merged(&bounds.lows, i64::max), merged(&bounds.highs, i64::min));
    let half =
        ListedBounds::if_feasible(lows, highs, &merged(&bounds.preferred, |first, _| first))?;
    (half.len() >= FEWEST_PLACES).then_some(ListedBounds { trend: bounds.trend, ..half })
}

/// Sampled bounds as a list of up to 2^`most_bits` runs, with the bits of each run.
pub(in crate::layout) fn listed(
    bounds: &SampledBounds,
    most_bits: u32,
) -> Option<(ListedBounds, u32)> {
    let (last, bits): (usize, u32) = (bounds.length - 1, Interval::below(bounds.length).bits());
    // A band leaves 1 for a floor, which a list does not need.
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
    let shortest: u32 = bits.saturating_sub(most_bits);
    if room_kept(shortest) < LEAST_LISTED_ROOM {
        return None;
    }
    let longer =
        (shortest + 1..bits.saturating_sub(4)).take_while(|&one| room_kept(one) >= LEAST_ROOM_KEPT);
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
            format!("Each run of {} {} counts as one.", 1_u64 << self.shift, role.name)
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
