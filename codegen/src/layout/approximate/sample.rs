//! An adaptive sample: the arguments at which a function has to be looked at, so that no fit misses
//! a jump, a spike, a peak or a zero.
//!
//! Even samples of 2³² arguments would miss anything narrow. So the domain is halved until the
//! function's Taylor model shows that each part is nearly a cubic, and each part then gives five
//! arguments. A sine gets a few dozen for each period, and `floor(x/1000)` gets one on each side of
//! each jump. The peaks, the troughs and the sign changes are then found by searches between those.
//!
//! `table::curve` makes the sample, and takes the limits of the results from it. Range reduction
//! finds symmetries and periods in it, and sampled bounds make sure that each piece is fitted at
//! its arguments.

use super::indices::{bisect, evenly_spaced};
use super::reduction::periodicity::wave_period;
use super::surfaces::extreme_places;
use crate::Error;
use crate::program::Interval;
use crate::verify::{Approximation, Subdomain};

/// A range is left whole once its values are within this share of the allowed error from a cubic.
/// Less gives more arguments, and more lets a bump slip between them.
const CUBIC_SHARE: f64 = 0.125;

/// A range that is nearly a cubic gives the ends of so many equal parts, which are enough to show
/// its shape.
const PARTS: i128 = 4;

/// Of arguments that are looked at one by one and lie on a line, one in so many is kept, in case
/// that line bends slowly.
const MAX_SKIPPED: usize = 256;

/// A list's bounds are all at hand, so its sample serves only to propose reductions. So many evenly
/// spaced arguments show a wave of up to about a thousand periods.
const LIST_SAMPLES: usize = 4097;

/// The arguments that show the shape of a curve.
#[derive(Clone)]
pub(crate) struct AdaptiveSample {
    /// Their ranks, in order. Both ends of the domain are among them. A surface is sampled by its own
    /// search, and has only the places of its extremes here.
    pub ranks: Vec<i128>,
    /// The ranks on both sides of each point where the function leaves zero, reaches it or passes
    /// it.
    pub(super) sign_changes: Vec<i128>,
    /// The least and the greatest value that was found. For a list of one dimension, both are 0.
    pub extremes: [f64; 2],
}

impl AdaptiveSample {
    /// Samples the promise's values. Its limits and exact points need not be set yet.
    ///
    /// Fails if the function is undefined somewhere, or its models cannot follow it.
    pub fn of(promise: &Approximation) -> Result<Self, Error> {
        if let Some(plane) = &promise.plane {
            let places: [i128; 2] = extreme_places(promise, plane)?;
            let (extremes, [one, other]) = (places.map(|place| promise.value_at(place)), places);
            return Ok(Self {
                ranks: vec![one.min(other), one.max(other)],
                sign_changes: Vec::new(),
                extremes,
            });
        }
        if promise.function().is_none() {
            let places = evenly_spaced(0..promise.domain.count() as usize, LIST_SAMPLES);
            let ranks: Vec<i128> =
                places.map(|place| promise.domain.least + place as i128).collect();
            return Ok(Self { ranks, sign_changes: Vec::new(), extremes: [0.0; 2] });
        }
        let mut ranks: Vec<i128> = subdivided_ranks(promise)?;
        ranks.extend([promise.domain.least, promise.domain.most]);
        let value = |rank: i128| promise.value_ranked(rank);
        let sorted = |mut ranks: Vec<i128>| {
            ranks.sort_unstable();
            ranks.dedup();
            ranks
        };
        let ranks: Vec<i128> = sorted(ranks);
        let ranks: Vec<i128> =
            sorted([peaks(&ranks, value), peaks(&ranks, |rank| -value(rank)), ranks].concat());
        let widen = |[least, most]: [f64; 2], next: f64| [least.min(next), most.max(next)];
        let extremes: [f64; 2] =
            ranks.iter().map(|&rank| value(rank)).fold([f64::MAX, f64::MIN], widen);
        Ok(Self { ranks, sign_changes: Vec::new(), extremes })
    }

    /// Adds the sign changes, once the promise says which values count as zero.
    pub fn find_sign_changes(&mut self, promise: &Approximation) {
        let Some(zero) = promise.zero_threshold.filter(|_| promise.function().is_some()) else {
            return;
        };
        let sign = |rank: i128| {
            let value: f64 = promise.value_ranked(rank);
            i8::from(value > zero) - i8::from(value < -zero)
        };
        for pair in self.ranks.windows(2) {
            let (mut first, last): (i128, i128) = (pair[0], pair[1]);
            // A function may pass through a run of zeros on its way to the other sign.
            for _ in 0..2 {
                let own: i8 = sign(first);
                if own != sign(last) {
                    let is_alike = |steps: usize| sign(first + steps as i128) == own;
                    first += bisect((0, (last - first) as usize), 1, is_alike) as i128 + 1;
                    self.sign_changes.extend([first - 1, first]);
                }
            }
        }
        self.sign_changes.dedup();
        self.ranks.extend(&self.sign_changes);
        self.ranks.sort_unstable();
        self.ranks.dedup();
    }

    /// The period of the function, if it seems to be a wave and is to be proved over ranges. The
    /// proof uses this hint to cover many periods at once.
    pub fn period(&self, promise: &Approximation) -> Option<f64> {
        let ranks = (!promise.is_enumerated()).then_some(&self.ranks)?.iter();
        let arguments: Vec<f64> = ranks.map(|&rank| promise.arguments.value_ranked(rank)).collect();
        Some(wave_period(|at| promise.value(at), &arguments, false)?.length)
    }

    /// A rank near which the function has a zero, if the sample shows any.
    pub(super) fn crossing(&self, promise: &Approximation) -> Option<i128> {
        let value = |rank: i128| promise.value_ranked(rank);
        let around = self.ranks.windows(2).find(|pair| value(pair[0]) * value(pair[1]) <= 0.0)?;
        Some(if value(around[0]).abs() <= value(around[1]).abs() { around[0] } else { around[1] })
    }

    /// The sample of a part of the domain, with the extremes of the whole.
    pub(super) fn within(&self, part: Interval) -> Self {
        let inner =
            self.ranks.iter().copied().filter(|&rank| part.least < rank && rank < part.most);
        Self {
            ranks: [part.least].into_iter().chain(inner).chain([part.most]).collect(),
            sign_changes: self
                .sign_changes
                .iter()
                .copied()
                .filter(|&rank| part.has(rank))
                .collect(),
            extremes: self.extremes,
        }
    }

    /// The rank at which the function changes fastest, compared with the error that it is allowed.
    /// A refusal names it if nothing else is to blame.
    pub(super) fn steepest_rank(&self, promise: &Approximation) -> i128 {
        let value = |rank: i128| promise.value_ranked(rank);
        let steepness = |pair: &&[i128]| {
            let rise: f64 = (value(pair[1]) - value(pair[0])).abs();
            rise / (promise.allowance.at(value(pair[0])) + f64::MIN_POSITIVE)
                / (pair[1] - pair[0]) as f64
        };
        let steepest =
            self.ranks.windows(2).max_by(|one, other| steepness(one).total_cmp(&steepness(other)));
        steepest.map_or(promise.domain.least, |pair| pair[0])
    }

    /// At most `most` of the ranks, evenly chosen, with both ends.
    pub(super) fn some_ranks(&self, most: usize) -> impl Iterator<Item = i128> {
        evenly_spaced(0..self.ranks.len(), most).map(|at| self.ranks[at])
    }
}

/// Halves a function's domain until each part is nearly a cubic or a single argument, and returns
/// the ranks that those parts give, in no order.
fn subdivided_ranks(promise: &Approximation) -> Result<Vec<i128>, Error> {
    let mut ranks: Vec<i128> = Vec::new();
    let mut predictor = LinearPredictor::default();
    promise.subdivide(|part| match part {
        Subdomain::Range(arguments, values) => {
            let is_cubic: bool =
                values.remainder() <= CUBIC_SHARE * promise.allowance.at(values.bounds().min_abs());
            let end =
                |part: i128| arguments.least + (arguments.most - arguments.least) * part / PARTS;
            ranks.extend(
                (0..=PARTS).filter(|_| is_cubic).map(|part| promise.arguments.rank(end(part))),
            );
            Ok(is_cubic)
        }
        Subdomain::Single(argument) => {
            let (rank, value) = (promise.arguments.rank(argument), promise.value_at(argument));
            if !value.is_finite() {
                return Err(promise.undefined_at(argument));
            }
            if !predictor.predicts(argument, value, CUBIC_SHARE * promise.allowance.at(value)) {
                let before: i128 = promise.arguments.rank(argument - 1);
                ranks.extend(
                    [rank, before]
                        .into_iter()
                        .filter(|&one| one.abs_diff(rank) <= 1 && promise.domain.has(one)),
                );
            }
            Ok(true)
        }
    })?;
    Ok(ranks)
}

/// Thins out the arguments that are visited one by one. It extends the line through the last
/// two that were kept, and an argument on that line adds nothing to the sample.
#[derive(Default)]
struct LinearPredictor {
    /// The latest argument that was seen, and its value.
    last: Option<(i128, f64)>,
    slope: f64,
    /// The height of the line at that argument.
    expected: f64,
    /// How many arguments have been on the line since it began.
    skipped: usize,
}

impl LinearPredictor {
    /// Whether the value at the next argument is within `error` of the line. Otherwise a new line
    /// starts there.
    fn predicts(&mut self, argument: i128, value: f64, error: f64) -> bool {
        let before = self.last.replace((argument, value)).filter(|&(last, _)| last + 1 == argument);
        (self.expected, self.skipped) = (self.expected + self.slope, self.skipped + 1);
        let is_near: bool = before.is_some()
            && (value - self.expected).abs() <= error
            && self.skipped < MAX_SKIPPED;
        if !is_near {
            (self.expected, self.skipped) = (value, 0);
            self.slope = before.map_or(0.0, |(_, before)| value - before);
        }
        is_near
    }
}

/// The rank of each local maximum that the ranks show, found by a ternary search between the
/// neighbours of its highest rank.
fn peaks(ranks: &[i128], height: impl Fn(i128) -> f64) -> Vec<i128> {
    let heights: Vec<f64> = ranks.iter().map(|&rank| height(rank)).collect();
    let around = |at: usize| (at, at.saturating_sub(1), (at + 1).min(ranks.len() - 1));
    let is_top = |&(at, before, after): &(usize, usize, usize)| {
        (at == before || heights[at] > heights[before]) && heights[at] >= heights[after]
    };
    let climb = |(_, before, after): (usize, usize, usize)| {
        let (mut low, mut high): (i128, i128) = (ranks[before], ranks[after]);
        while low < high {
            let third: i128 = (high - low) / 3;
            match height(low + third) < height(high - third) {
                true => low += third + 1,
                false => high -= third + 1,
            }
        }
        low
    };
    (0..ranks.len()).map(around).filter(is_top).map(climb).collect()
}
