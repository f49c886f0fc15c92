//! Proposes the reductions that are worth fitting pieces to, within one frame.
//!
//! Each is found from the function's values, whatever its formula looks like. A periodic one is
//! made in four steps:
//!
//! 1. Choose the ends and a position map.
//! 2. Choose a period: octaves, or a length that [`periodicity`] has found.
//! 3. Compare the levels at one place in successive periods, to find the reconstruction. Levels of
//!    3, 5, 7 and 9 call for a sum, and 7, 9, 13 and 21 for a shift about a base of 5.
//! 4. Keep it only if it is *feasible*: if its error bounds allow something at every place.
//!
//! Reductions without a period are always proposed too, since a period costs steps.

use std::sync::Arc;

use super::ends::MAX_LISTED;
use super::periodicity::{self, Repetition};
use super::{CoordinateFrame, Ends, Guards, KeyReading, Period, PositionMap, Reduction};
use crate::Target;
use crate::layout::approximate::bounds::RoundingInterval;
use crate::layout::approximate::indices::evenly_spaced;
use crate::layout::approximate::reconstruction::Reconstruction;
use crate::layout::arithmetic::{Multiplier, WORD_BITS, exponent};
use crate::program::{Interval, MANTISSA_BITS, power_of_two};

/// The most octaves in a period. A root repeats after as many as its degree, and more would leave
/// too much to the pieces.
const MAX_OCTAVES: u32 = 4;

/// The lengths that are tried for a listed head, counted from the pole.
const LISTED_HEADS: [i128; 2] = [16, MAX_LISTED];

/// An end is worth its test if it leaves less than this share of the places.
const SHORTER_SHARE: f64 = 0.8;

/// The common base of the pieces is judged at so many places.
const TESTED_PLACES: usize = 33;

/// A period of a list is first tested on about 2 to this power of its places.
const FIRST_TESTED_BITS: u32 = 10;

/// Rounding the step of a sum may use up this share of the room. A smaller share would take more
/// bits of fraction.
const STEP_SHARE: f64 = 1.0 / 32.0;

/// The share of the way through a period at which periods are compared. Any will do that is clear
/// of a wave's zeros and peaks.
const ORDINARY_PHASE: f64 = 0.37;

/// With less room than this, a shift rounds to the nearest. A floor would leave the pieces no room
/// below the value itself.
const MIN_ROOM_TO_TRUNCATE: f64 = 2.5;

/// The promising reductions, with the periodic ones first. `flat` has the longest flat ends.
pub(in crate::layout) fn all(
    frame: &Arc<CoordinateFrame>,
    flat: &Ends,
    target: Target,
) -> Vec<Reduction> {
    let all_ends: [Ends; 4] =
        [Ends::none(frame), flat.without_tail(frame), flat.without_head(frame), flat.clone()];
    let mut all: Vec<Reduction> = periodic(frame, &all_ends, target);

    let unfolded: Vec<Reduction> =
        all_ends.iter().flat_map(|ends| without_period(frame, ends)).collect();
    // Without a period, each kind of reading takes the ends that shorten it enough.
    for is_by_bits in [true, false] {
        let of_kind = unfolded
            .iter()
            .filter(|one| (one.position_map.reading == KeyReading::FloatBits) == is_by_bits);
        let span = |one: &Reduction| match one.ends.inner {
            Interval { least, most } if is_by_bits => (most - least) as f64,
            Interval { least, most } => frame.argument_of(most) - frame.argument_of(least),
        };
        let is_better = |next: &Reduction, best: &Reduction| {
            span(next) < SHORTER_SHARE * span(best) || !is_feasible(best)
        };
        let shortest = of_kind.reduce(|best, next| if is_better(next, best) { next } else { best });
        // A list is short enough to be searched without its ends too, which saves their tests.
        let has_ends: bool = shortest.is_some_and(|one| one.ends.inner != frame.keys);
        all.extend(shortest.cloned().map(with_common_base));
        all.extend(
            unfolded.first().cloned().filter(|_| has_ends && frame.curve.listed_bounds.is_some()),
        );
    }
    all
}

/// A reduction without a period for each way to read the keys between these ends.
fn without_period(frame: &Arc<CoordinateFrame>, ends: &Ends) -> Vec<Reduction> {
    let reduction = |position_map: PositionMap| Reduction {
        frame: frame.clone(),
        ends: ends.clone(),
        position_map,
        period: Period::None,
        reconstruction: Reconstruction::SAME,
        guards: Guards::all(frame, ends.inner),
        monotone_limits: [f64::MIN, f64::MAX],
        binding_counts: vec![0],
    };
    PositionMap::all(frame, ends.inner).into_iter().map(reduction).collect()
}

/// Whether the reduction's bounds allow something at every place that is tested.
fn is_feasible(reduction: &Reduction) -> bool {
    match reduction.listed_length() {
        Some(_) if !reduction.is_periodic() => true,
        // Most periods that are wrong show it on a few of the keys, which saves making a long list.
        Some(length) => {
            let skipped_bits: u32 = length.ilog2().saturating_sub(FIRST_TESTED_BITS);
            let unguarded: Reduction = reduction.without_guards();
            [skipped_bits, 0].into_iter().all(|bits| unguarded.listed_bounds(bits).is_some())
        }
        None => Arc::new(reduction.clone()).sampled_bounds().is_ok(),
    }
}

/// The feasible reductions that have a period. `all_ends` has no ends, the flat head, the flat
/// tail, and both.
fn periodic(frame: &Arc<CoordinateFrame>, all_ends: &[Ends; 4], target: Target) -> Vec<Reduction> {
    let arguments: Vec<f64> =
        frame.sampled_keys.iter().map(|&key| frame.argument_of(key)).collect();
    let span: [f64; 2] = [arguments[0], arguments[arguments.len() - 1]];
    let repetition: Option<Repetition> = find_repetition(frame, &arguments, span);
    let pole: i128 = periodicity::pole(frame, span).unwrap_or(0);
    let has_trend: bool = frame.promise().trend.is_some();
    let folded = |ends: &Ends| -> Vec<Reduction> {
        let of_plain = |plain: Reduction| {
            let by_repetition =
                repetition.filter(|_| plain.position_map.reading != KeyReading::FloatBits);
            let by_periods = by_repetition
                .into_iter()
                .flat_map(|repetition| by_period(&plain, repetition, target));
            // A file's first entry has the index 0, though it may stand for 1.
            let octaves =
                by_octave(&plain, pole).or_else(|| by_octave(&plain, frame.keys.least - 1));
            octaves.into_iter().chain(by_periods).collect::<Vec<Reduction>>()
        };
        // A truncated product may give a later key an earlier place, which would break a trend.
        let keeps_order = |one: &Reduction| !has_trend || one.period.truncation() == 0.0;
        without_period(frame, ends)
            .into_iter()
            .flat_map(of_plain)
            .filter(keeps_order)
            .filter(is_feasible)
            .collect()
    };
    // An end costs a test, so a reduction takes only those that it needs.
    let first_folded = |ends: &[Ends]| ends.iter().map(folded).find(|found| !found.is_empty());
    let mut all: Vec<Reduction> = first_folded(all_ends).unwrap_or_default();

    let [.., both_flat] = all_ends;
    // Where later periods are shifted right, the first keys are the ones that need the most digits.
    for count in LISTED_HEADS.into_iter().filter(|_| !frame.has_float_keys() && !has_trend) {
        let Some(head) = Ends::listed(frame, pole + count, target) else { continue };
        let ends: Vec<Ends> =
            [head.clone()].into_iter().chain(head.with_tail_of(both_flat)).collect();
        let shrinks =
            |one: &Reduction| matches!(one.reconstruction, Reconstruction::Shift { step: ..0, .. });
        all.extend(first_folded(&ends).into_iter().flatten().filter(shrinks));
    }
    all
}

/// The period of a wave, or failing that of an exponential. `span` has the ends of `arguments`.
fn find_repetition(
    frame: &CoordinateFrame,
    arguments: &[f64],
    span: [f64; 2],
) -> Option<Repetition> {
    // Rounded values show a period precisely enough only if it is whole, and the symmetries of
    // the bounds find that one.
    if frame.promise().is_rounded() {
        return None;
    }
    let is_list: bool = frame.promise().function().is_none();
    periodicity::wave_period(|at| frame.function(at), arguments, is_list)
        .or_else(|| periodicity::doubling_period(frame, span))
}

/// Gives a plain reduction a period of as few octaves as will do. The octaves of whole keys are
/// counted from the pole.
fn by_octave(plain: &Reduction, pole: i128) -> Option<Reduction> {
    let is_by_bits: bool = plain.position_map.reading == KeyReading::FloatBits;
    let position_map: PositionMap = if is_by_bits {
        plain.position_map.with_origin_at_zero()
    } else {
        plain.position_map.with_origin(pole)
    };
    let are_words: bool = Interval::new(1, u32::MAX).covers(position_map.positions());
    let octaves = |group: u32| match position_map.reading {
        KeyReading::FloatBits => {
            Some(Period::Additive { scaling: None, phase: 0, bits: MANTISSA_BITS, group })
        }
        KeyReading::Whole => are_words.then_some(Period::Multiplicative(group)),
        KeyReading::Fixed { .. } => None,
    };
    (1..=MAX_OCTAVES).find_map(|group| {
        with_matching_reconstruction(Reduction {
            position_map,
            period: octaves(group)?,
            ..plain.clone()
        })
    })
}

/// Gives a plain reduction this additive period. There are two results if a second start is worth
/// trying.
fn by_period(plain: &Reduction, repetition: Repetition, target: Target) -> Vec<Reduction> {
    let start: f64 = plain.position_map.position_of(repetition.start);
    let length: f64 = plain.position_map.position_of(repetition.start + repetition.length) - start;
    let starting_at = |start: f64| {
        let period = Period::additive(
            plain.position_map.positions(),
            length,
            start,
            Multiplier::of(target),
        )?;
        with_matching_reconstruction(Reduction { period, ..plain.clone() })
    };
    match starting_at(start) {
        // A shift works from any start, and starting with the first key saves a sum.
        Some(found @ Reduction { reconstruction: Reconstruction::Shift { .. }, .. }) => {
            starting_at(0.0).into_iter().chain([found]).collect()
        }
        found => found.into_iter().collect(),
    }
}

/// Completes a reduction with the reconstruction that its periods call for. `None` if they differ
/// by neither a sum nor a shift.
fn with_matching_reconstruction(reduction: Reduction) -> Option<Reduction> {
    let counts: Interval = reduction.counts();
    // The periods are compared at one place. Halfway through an octave, a list has an actual entry.
    let place: usize = match reduction.period {
        Period::Multiplicative(group) => 1 << (WORD_BITS - 1 - group),
        _ => (ORDINARY_PHASE * reduction.length() as f64) as usize,
    };
    let level = |count: i128| reduction.frame.level(reduction.argument_at(count, place as f64));
    let is_rounded: bool = reduction.frame.promise().is_rounded();
    // Rounding hides least where the values change most.
    let change = |&count: &i128| (level(count + 1) - level(count)).abs() as u64;
    let steepest =
        [counts.least + 2, counts.most - 3].into_iter().filter(|_| is_rounded).max_by_key(change);
    let middle: i128 = steepest.unwrap_or((counts.least + counts.most) / 2);
    let levels: [f64; 4] = [-1, 0, 1, 2].map(|step| level(middle + step));
    let rooms = (counts.least..=counts.most)
        .take(1 << 10)
        .filter_map(|count| reduction.allowed(count, place));
    let room: f64 =
        rooms.map(|allowed| allowed.within_error[1] - allowed.within_error[0]).reduce(f64::min)?;
    let step: f64 = (levels[3] - levels[0]) / 3.0;
    let noise: f64 = if is_rounded { 0.5 } else { 0.0 };
    let is_step =
        |pair: &[f64]| (pair[1] - pair[0] - step).abs() <= STEP_SHARE * room + 2.0 * noise;
    let is_sum: bool = levels.windows(2).all(is_step);
    let reconstruction: Reconstruction = match periodicity::power_of_two_growth(levels, noise) {
        Some((doublings, base)) => {
            shift_reconstruction(counts, -i128::from(doublings), base, room)?
        }
        None if is_sum => sum_reconstruction(counts, step, room)?,
        None => return None,
    };
    Some(with_common_base(reduction.with_reconstruction(reconstruction)))
}

/// The sum that adds `step` for each period. Its rounding error grows with the count, so it gets as
/// many bits of fraction as keep that drift small beside the `room`.
fn sum_reconstruction(counts: Interval, step: f64, room: f64) -> Option<Reconstruction> {
    let rounded = |fraction: u32| (step * power_of_two(fraction as i32)).round();
    let drift = |fraction: u32| {
        (rounded(fraction) * power_of_two(-(fraction as i32)) - step).abs()
            * (counts.count() - 1) as f64
    };
    let fraction: u32 = (0..WORD_BITS).find(|&fraction| drift(fraction) <= STEP_SHARE * room)?;
    Some(Reconstruction::Sum { step: rounded(fraction) as i128, base: 0, fraction })
}

/// The right shift that grows by `step` for each period, and is 0 for the period with the largest
/// values. `None` if it would reach the width of a word.
fn shift_reconstruction(
    counts: Interval,
    step: i128,
    base: f64,
    room: f64,
) -> Option<Reconstruction> {
    let rounds: bool = room < MIN_ROOM_TO_TRUNCATE;
    let first: i128 = -(step * counts.least).min(step * counts.most);
    let widest: i128 = step.abs() * (counts.most - counts.least);
    (widest < WORD_BITS.into()).then_some(Reconstruction::Shift {
        step,
        first,
        base: base.round() as i128,
        rounds,
    })
}

/// Moves what all the pieces have in common into the base of a sum, if that saves bits. Pieces that
/// run from 1000 to 1010 then run from 0 to 10.
fn with_common_base(reduction: Reduction) -> Reduction {
    let Reconstruction::Sum { step, fraction, .. } = reduction.reconstruction else {
        return reduction;
    };
    if reduction.frame.curve.listed_bounds.is_some() && !reduction.is_periodic() {
        return reduction;
    }
    let places = evenly_spaced(0..reduction.length(), TESTED_PLACES);
    let intervals: Vec<RoundingInterval> =
        places.filter_map(|place| reduction.interval_at(place)).collect();
    let least: f64 = intervals.iter().map(|interval| interval[0]).fold(f64::MAX, f64::min);
    let most: f64 = intervals.iter().map(|interval| interval[1]).fold(f64::MIN, f64::max);
    let saves_bits: bool = least <= most && exponent(most.max(-least)) > exponent(most - least) + 1;
    let base: i128 = if saves_bits { least.floor() as i128 } else { 0 };
    let monotone_limits: RoundingInterval =
        reduction.monotone_limits.map(|limit| limit - base as f64);
    Reduction {
        reconstruction: Reconstruction::Sum { step, base, fraction },
        monotone_limits,
        ..reduction
    }
}
