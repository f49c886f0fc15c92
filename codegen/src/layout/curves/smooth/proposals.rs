//! The routes that are worth fitting pieces to.

use std::rc::Rc;

use super::ends::Ends;
use super::fold::Fold;
use super::frame::{Frame, SYMMETRY_SHARE};
use super::join::Join;
use super::measure::{Measure, Reading};
use super::periods::{self, Growth, Period};
use super::route::{Mirror, Route};
use super::sampled::Sampled;
use crate::Target;
use crate::layout::arithmetic::{Multiplier, WORD_BITS};
use crate::layout::curves::forms::exponent;
use crate::layout::curves::rounding::power_of_two;
use crate::program::{Interval, MANTISSA_BITS};

/// A root repeats after as many octaves as its degree.
const MOST_OCTAVES: u32 = 4;

/// The keys below one of these may be listed, where they need more digits than the rest.
const LISTED_HEADS: [i128; 2] = [16, 64];

/// A mirror is tested at so many places.
const TESTED_PLACES: i128 = 32;

/// Rounding the step of a sum may use up this share of the room.
const STEP_SHARE: f64 = 1.0 / 32.0;

/// Those that fold the function come first. `keys` are the survey's.
pub(super) fn routes(frame: &Rc<Frame>, keys: &[i128], flat: &Ends, target: Target) -> Vec<Route> {
    let values: Vec<f64> = keys.iter().map(|&key| frame.value_of(key)).collect();
    let wave: Option<Period> = periods::wave(frame, &values);
    let growth: Option<Period> = periods::growth(frame, [values[0], values[values.len() - 1]]);
    let plain = |ends: &Ends| {
        let route = |measure: Measure| Route {
            frame: frame.clone(),
            ends: ends.clone(),
            measure,
            fold: Fold::None,
            mirrors: Vec::new(),
            squeeze: None,
            join: Join::SAME,
            telling_counts: vec![0],
        };
        Measure::all(frame, ends.inner).into_iter().map(route).collect::<Vec<Route>>()
    };
    let folded = |ends: &Ends| {
        let of_plain = |plain: Route| folds(&plain, wave.or(growth), target);
        plain(ends)
            .into_iter()
            .flat_map(of_plain)
            .filter(|route| Sampled::new(route, keys).is_ok())
            .collect::<Vec<Route>>()
    };
    // An end costs a test, so a fold takes only those that it needs.
    let all_ends: [Ends; 4] =
        [Ends::none(frame), flat.without_tail(frame), flat.without_head(frame), flat.clone()];
    let mut routes: Vec<Route> =
        all_ends.iter().map(folded).find(|routes| !routes.is_empty()).unwrap_or_default();
    let listed = LISTED_HEADS
        .iter()
        .filter(|_| !frame.has_float_keys())
        .filter_map(|&end| Ends::listed(frame, end, target));
    routes.extend(
        listed
            .flat_map(|ends| folded(&ends))
            .filter(|route| matches!(route.join, Join::Shift { step: ..0, .. })),
    );

    let unfolded: Vec<Route> = all_ends.iter().flat_map(plain).collect();
    for is_pattern in [true, false] {
        let of_kind = unfolded
            .iter()
            .filter(|route| (route.measure.reading == Reading::Pattern) == is_pattern);
        let span = |route: &Route| {
            let Interval { least, most } = route.ends.inner;
            if is_pattern {
                (most - least) as f64
            } else {
                frame.value_of(most) - frame.value_of(least)
            }
        };
        let is_open = |route: &Route| Sampled::new(route, keys).is_ok();
        let is_better =
            |next: &Route, best: &Route| span(next) < 0.8 * span(best) || !is_open(best);
        let shortest = of_kind.reduce(|best, next| if is_better(next, best) { next } else { best });
        if let Some(route) = shortest.cloned().map(with_base) {
            routes.extend(
                Some(mirrored(route.clone(), wave)).filter(|route| !route.mirrors.is_empty()),
            );
            routes.push(route);
        }
    }
    routes
}

/// The routes that fold a plain one.
fn folds(plain: &Route, period: Option<Period>, target: Target) -> Vec<Route> {
    let measure: Measure = plain.measure.with_origin_at_zero();
    let octaves = |group: u32| match measure.reading {
        Reading::Pattern => Some(Fold::Turns { rate: None, phase: 0, bits: MANTISSA_BITS, group }),
        Reading::Whole
            if plain.ends.inner.least > 0 && measure.positions().most >> WORD_BITS == 0 =>
        {
            Some(Fold::Octaves(group))
        }
        Reading::Whole | Reading::Fixed { .. } => None,
    };
    let by_octave = (1..=MOST_OCTAVES)
        .find_map(|group| joined(Route { measure, fold: octaves(group)?, ..plain.clone() }));
    let period: Option<Period> = period.filter(|_| measure.reading != Reading::Pattern);
    by_octave
        .into_iter()
        .chain(period.into_iter().flat_map(|period| turned(plain, period, target)))
        .collect()
}

/// The routes that fold a plain one by this period.
fn turned(plain: &Route, period: Period, target: Target) -> Vec<Route> {
    let start: f64 = plain.measure.position_of(period.start);
    let length: f64 = plain.measure.position_of(period.start + period.length) - start;
    let starting_at = |start: f64| {
        let fold = Fold::turns(plain.measure.positions(), length, start, Multiplier::of(target))?;
        joined(Route { fold, ..plain.clone() })
    };
    match starting_at(start) {
        Some(route @ Route { join: Join::Sum { step: 0, .. }, .. }) => vec![mirrored(route, None)],
        // A shift works from any start, and starting with the first key saves a sum.
        Some(route @ Route { join: Join::Shift { .. }, .. }) => {
            starting_at(0.0).into_iter().chain([route]).collect()
        }
        route => route.into_iter().collect(),
    }
}

/// The route with the join that its periods call for, if any does.
fn joined(route: Route) -> Option<Route> {
    let counts: Interval = route.counts();
    let place: f64 = 0.37 * route.length() as f64;
    let level = |count: i128| route.frame.level(route.value_at(count, place));
    let middle: i128 = (counts.least + counts.most) / 2;
    let levels: [f64; 4] = [-1, 0, 1, 2].map(|step| level(middle + step));
    let rooms = (counts.least..=counts.most)
        .take(1 << 10)
        .filter_map(|count| route.allowed(&[], count, place as i128));
    let room: f64 = rooms.map(|allowed| allowed.near[1] - allowed.near[0]).reduce(f64::min)?;
    let step: f64 = (levels[3] - levels[0]) / 3.0;
    let is_sum: bool =
        levels.windows(2).all(|pair| (pair[1] - pair[0] - step).abs() <= STEP_SHARE * room);
    let join: Join = match Growth::through(&levels)
        .and_then(|growth| Some((growth.doublings()?, growth.base)))
    {
        Some((doublings, base)) => shift(counts, -i128::from(doublings), base, room)?,
        None if is_sum => sum(counts, step, room)?,
        None => return None,
    };
    Some(with_base(route.with_join(join)))
}

fn sum(counts: Interval, step: f64, room: f64) -> Option<Join> {
    let rounded = |fraction: u32| (step * power_of_two(fraction as i32)).round();
    let drift = |fraction: u32| {
        (rounded(fraction) * power_of_two(-(fraction as i32)) - step).abs()
            * (counts.count() - 1) as f64
    };
    let fraction: u32 = (0..WORD_BITS).find(|&fraction| drift(fraction) <= STEP_SHARE * room)?;
    Some(Join::Sum { step: rounded(fraction) as i128, base: 0, fraction })
}

fn shift(counts: Interval, step: i128, base: f64, room: f64) -> Option<Join> {
    // With little room, a floor would leave the pieces none below the value itself.
    let rounds: bool = room < 2.5;
    let first: i128 = -(step * counts.least).min(step * counts.most);
    let widest: i128 = step.abs() * (counts.most - counts.least);
    (widest < WORD_BITS.into()).then_some(Join::Shift {
        step,
        first,
        base: base.round() as i128,
        rounds,
    })
}

/// Takes out of the pieces what they all have, where a constant is added anyway or would be large.
fn with_base(route: Route) -> Route {
    let Join::Sum { step, fraction, .. } = route.join else { return route };
    let places = (0..=TESTED_PLACES).map(|part| (route.length() - 1) * part / TESTED_PLACES);
    let bands: Vec<[f64; 2]> = places.filter_map(|place| route.band(place)).collect();
    let least: f64 = bands.iter().map(|band| band[0]).fold(f64::MAX, f64::min);
    let most: f64 = bands.iter().map(|band| band[1]).fold(f64::MIN, f64::max);
    let saves_bits: bool = least <= most && exponent(most.max(-least)) > exponent(most - least) + 1;
    let base: i128 = if saves_bits { least.floor() as i128 } else { 0 };
    Route { join: Join::Sum { step, base, fraction }, ..route }
}

/// The route with up to two mirrors: in the middle, or at a quarter of a wave that is near to it.
fn mirrored(mut route: Route, wave: Option<Period>) -> Route {
    let quarters: Option<(f64, f64)> =
        wave.filter(|_| route.measure.reading != Reading::Pattern).map(|wave| {
            let start: f64 = route.measure.position_of(wave.start);
            (start, route.measure.position_of(wave.start + wave.length / 4.0) - start)
        });
    for _ in 0..2 {
        let last: i128 = route.length() - 1;
        let at_quarter = quarters.map(|(start, quarter)| {
            (2.0 * (start + ((last as f64 / 2.0 - start) / quarter).ceil() * quarter)).round()
                as i128
        });
        let sums = [last, last + 1]
            .into_iter()
            .chain(at_quarter)
            .filter(|&sum| sum >= last && sum <= last + last / 2);
        let Some(mirror) = sums.into_iter().find_map(|sum| mirror(&route, sum)) else { break };
        route.mirrors.push(mirror);
    }
    route
}

fn mirror(route: &Route, sum: i128) -> Option<Mirror> {
    let (last, count): (i128, i128) =
        (route.length() - 1, (route.counts().least + route.counts().most) / 2);
    let level = |place: i128| route.frame.level(route.value_at(count, place as f64));
    let images = (0..TESTED_PLACES).map(|part| last - (last - sum / 2) * part / TESTED_PLACES);
    let pairs: Vec<[f64; 2]> = images.map(|image| [level(image), level(sum - image)]).collect();
    let room: f64 = (0..TESTED_PLACES)
        .filter_map(|part| route.allowed(&[], count, last * part / TESTED_PLACES))
        .map(|allowed| allowed.near[1] - allowed.near[0])
        .reduce(f64::min)?;
    let always = |gap: &dyn Fn([f64; 2]) -> f64| {
        pairs.iter().all(|&pair| gap(pair).abs() <= SYMMETRY_SHARE * room / 2.0)
    };
    let total: f64 = pairs.iter().flatten().sum::<f64>() / pairs.len() as f64;
    match always(&|[one, other]| one - other) {
        true => Some(Mirror { sum, total: None }),
        false => always(&|[one, other]| one + other - total)
            .then_some(Mirror { sum, total: Some(total.round() as i128) }),
    }
}
