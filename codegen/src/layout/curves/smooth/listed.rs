//! Lists what a function allows, where its places are few or long runs of them can share one value.
//!
//! Each rounding can then be tried on the lookup's own steps, which gives narrower terms than the
//! worst case does. That matters most on a bytewise target.

use std::fmt;

use super::levels::common;
use super::route::Route;
use crate::layout::curves::shortcuts::{LEAST_ROOM_KEPT, in_runs, thinnest, trimmed_plans};
use crate::layout::curves::{FEWEST_POINTS, folds, sequence_plans, whole_plans};
use crate::layout::plan::{Extent, Layout};
use crate::layout::search::Search;
use crate::layout::{Corridor, Plan};
use crate::program::{Body, Coding, Expr, Interval, Role};
use crate::verify::Course;
use crate::{MAX_ENTRIES, Target};

/// A route has at most 2 to this power of runs. A proof may have to look at each.
const MOST_ROUTE_BITS: u32 = 16;

/// The same for a whole domain, whose search then takes a few seconds.
const MOST_DOMAIN_BITS: u32 = 20;

/// The shortest runs must keep this share of the room, or listing them gains nothing.
const LEAST_ROUTE_ROOM: f64 = 0.5;
const LEAST_DOMAIN_ROOM: f64 = 0.8;

/// So many points need many pieces, of which a fold saves more than its code takes.
const LONGEST_UNFOLDED: usize = 1 << 18;

const TESTED_RUNS: i128 = 64;

/// This much of a level is left at each side of a route, for what its steps round.
const SPARE: f64 = 0.01;

/// Places from 0 on, each of which wants a whole number.
struct Listing<'a> {
    length: i128,
    /// The real numbers that a place allows. `None` if no key comes there.
    allowed: &'a dyn Fn(i128) -> Option<[f64; 2]>,
    /// No whole number may lie outside these.
    limits: Interval,
}

/// Takes an argument as it is, for a plan that counts from the first.
struct FromFirst {
    first: i128,
    plan: Plan,
}

/// The plans for the pieces of a route.
pub(super) fn route_plans(route: &Route, target: Target) -> Vec<Plan> {
    // A band leaves 1 for a floor, which a list does not need.
    let allowed =
        |place: i128| route.band(place).map(|[low, high]| [low - 1.0 + SPARE, high - SPARE]);
    let listing = Listing { length: route.length(), allowed: &allowed, limits: Interval::ANY };
    let shortest: u32 = listing.bits().saturating_sub(MOST_ROUTE_BITS);
    if listing.room_kept(shortest) < LEAST_ROUTE_ROOM {
        return Vec::new();
    }
    let longer = (shortest + 1..listing.bits().saturating_sub(4))
        .take_while(|&shift| listing.room_kept(shift) >= LEAST_ROOM_KEPT);
    let shift: u32 = longer.last().unwrap_or(shortest);
    let Some(corridor) = listing.corridor(shift) else { return Vec::new() };
    let search = Search::new(target);
    in_runs(&listing.extent(&corridor), shift, sequence_plans(&corridor, search), search)
}

/// The plans that a table of the function's values would have, or nearly so if it needs runs. They
/// take the argument as it is. There are none unless such a table is possible, and those with more
/// than `most_flash` may be left out.
pub(crate) fn domain_plans(course: &Course, most_flash: usize, target: Target) -> Vec<Plan> {
    let (first, length): (i128, u128) = (course.domain.least, course.domain.count());
    let is_whole: bool = [course.arguments, course.results] == [Coding::Whole; 2];
    if !is_whole || !(FEWEST_POINTS as u128..=MAX_ENTRIES as u128).contains(&length) {
        return Vec::new();
    }
    let allowed = |place: i128| {
        let value: f64 = course.value_at(first + place);
        let error: f64 = course.allowance.at(value);
        Some([value - error, value + error])
    };
    let listing = Listing { length: length as i128, allowed: &allowed, limits: course.limits };
    let extent = Extent { axes: vec![course.domain], interval: course.limits };
    let from_first = |plan: Plan| Plan::new(FromFirst { first, plan }, &extent, target);
    let plans: Option<Vec<Plan>> = listing.long_plans(Search::new(target).within(most_flash));
    plans.into_iter().flatten().filter_map(from_first).collect()
}

impl Listing<'_> {
    fn bits(&self) -> u32 {
        Interval::new(0, self.length - 1).bits()
    }

    /// The search of [`sequence_plans`], for a corridor whose points may be runs already. `None` if
    /// those runs lose too much room.
    fn long_plans(&self, search: Search) -> Option<Vec<Plan>> {
        // One run more is let in, for a domain that ends with a power of two.
        let shift: u32 = Interval::new(0, self.length - 2).bits().saturating_sub(MOST_DOMAIN_BITS);
        let room_kept: f64 = self.room_kept(shift);
        let corridor: Corridor =
            (room_kept >= LEAST_DOMAIN_ROOM).then(|| self.corridor(shift))??;
        let (thinned, more_shift) = thinnest(&corridor, LEAST_ROOM_KEPT / room_kept);
        let folded: Vec<Plan> = folds::plans(&corridor, search);
        let mut thin: Vec<Plan> = Vec::new();
        if folded.is_empty() || thinned.len() <= LONGEST_UNFOLDED {
            thin.extend(whole_plans(&thinned, search));
            // This needs one shift, where a fold of the short runs comes between two.
            if shift > 0 && more_shift > 0 {
                thin.extend(folds::plans(&thinned, search));
            }
        }
        let shorter: Vec<Plan> = [trimmed_plans(&corridor, search), folded].concat();
        let extent: Extent = self.extent(&corridor);
        let of_short_runs: Vec<Plan> = in_runs(&extent, shift, shorter, search);
        Some([of_short_runs, in_runs(&extent, shift + more_shift, thin, search)].concat())
    }

    /// Every place, with the values that this corridor of runs allows.
    fn extent(&self, runs: &Corridor) -> Extent {
        Extent::new(&[self.length as usize], runs.interval())
    }

    /// What the first place of a run allows and the last too.
    fn allowed_in_run(&self, run: i128, shift: u32) -> Option<[f64; 2]> {
        let (first, last) = (run << shift, (((run + 1) << shift) - 1).min(self.length - 1));
        let ends = [first].into_iter().chain((last > first).then_some(last));
        ends.filter_map(self.allowed).reduce(common)
    }

    /// The share of their room that runs keep, on average.
    fn room_kept(&self, shift: u32) -> f64 {
        let room = |[low, high]: [f64; 2]| high - low;
        let kept = |part: i128| {
            let run: i128 = ((self.length - 1) * part / TESTED_RUNS) >> shift;
            Some(room(self.allowed_in_run(run, shift)?) / room((self.allowed)(run << shift)?))
        };
        let shares: Vec<f64> = (0..=TESTED_RUNS).filter_map(kept).collect();
        shares.iter().sum::<f64>() / shares.len().max(1) as f64
    }

    /// `None` if some run allows no whole number.
    fn corridor(&self, shift: u32) -> Option<Corridor> {
        let runs = 0..=(self.length - 1) >> shift;
        let bands: Vec<Option<[f64; 2]>> =
            runs.map(|run| self.allowed_in_run(run, shift)).collect();
        let union = |one: [f64; 2], other: [f64; 2]| [one[0].min(other[0]), one[1].max(other[1])];
        let anything: [f64; 2] = bands.iter().flatten().copied().reduce(union)?;
        let each = |pick: fn([f64; 2]) -> f64| -> Vec<i64> {
            let picked = bands.iter().map(|band| pick(band.unwrap_or(anything)) as i64);
            let Interval { least, most } = self.limits;
            picked.map(|whole| i128::from(whole).clamp(least, most) as i64).collect()
        };
        let best: Vec<i64> = each(|[low, high]| ((low + high) / 2.0).round_ties_even());
        Corridor::narrowed(each(|[low, _]| low.ceil()), each(|[_, high]| high.floor()), &best)
    }
}

impl Layout for FromFirst {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        self.plan.value(body, role, &[&at[0] - self.first])
    }
}

impl fmt::Display for FromFirst {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.plan.fmt(formatter)
    }
}
