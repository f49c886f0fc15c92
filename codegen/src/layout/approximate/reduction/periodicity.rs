//! Finds how a function repeats, from its values alone. So the form of a formula does not matter,
//! and a list will do too.
//!
//! | function | finds | for example |
//! |---|---|---|
//! | [`wave_period`] | The length after which the values come back. | 2π for sin(x) |
//! | [`doubling_period`] | The length over which they double or halve. | ln 2 for exp(x) + 5 |
//! | [`pole`] | The argument from which octaves should be counted. | −1 for 1/(x + 1) |
//! | [`power_of_two_growth`] | The shift from one period to the next. | 1 for exp(x) |
//!
//! All of these are guesses. The error bounds show whether one holds, and the proof has the last
//! word.

use super::frame::CoordinateFrame;
use crate::layout::arithmetic::exponent;
use crate::program::power_of_two;

/// A domain may hold less than a whole period. So a wave is looked for at so many more arguments
/// beyond it, over twice its width.
const STEPS_BEYOND: usize = 256;

/// One period may cross the middle of its values up to so many times.
const MAX_CROSSINGS: usize = 8;

/// Values that should be equal may differ by this share of their scale.
const AGREEMENT: f64 = 1e-6;

/// The same share for a list, which has only straight lines between its entries.
const LIST_AGREEMENT: f64 = 0.02;

/// A period, measured in real arguments.
#[derive(Clone, Copy, Debug)]
pub(in crate::layout) struct Repetition {
    pub length: f64,
    /// Where one period starts. For a wave that is a peak or a trough, so that the period is its
    /// own mirror image. For an exponential it is where the size is a power of two.
    pub start: f64,
}

/// Finds by bisection where a function passes zero. It must have different signs at the two ends.
fn bisect_root([mut low, mut high]: [f64; 2], function: impl Fn(f64) -> f64) -> f64 {
    let starts_below: bool = function(low) < 0.0;
    for _ in 0..f64::MANTISSA_DIGITS + 8 {
        let middle: f64 = low / 2.0 + high / 2.0;
        if (function(middle) < 0.0) == starts_below {
            low = middle;
        } else {
            high = middle;
        }
    }
    low
}

/// The period of a function that comes back to the same values. It was sampled at `arguments`,
/// which are in order.
///
/// The function crosses the middle of its range in the same direction at every second crossing. The
/// period is the first distance between such crossings by which the whole wave can be moved.
pub(in crate::layout) fn wave_period(
    function: impl Fn(f64) -> f64,
    arguments: &[f64],
    is_list: bool,
) -> Option<Repetition> {
    let (first, last): (f64, f64) = (*arguments.first()?, *arguments.last()?);
    let heights = || arguments.iter().map(|&at| function(at));
    let (least, most) = (heights().fold(f64::MAX, f64::min), heights().fold(f64::MIN, f64::max));
    let above_middle = |at: f64| function(at) - (least + most) / 2.0;
    let beyond = (1..=STEPS_BEYOND)
        .map(|step| last + 2.0 * (last - first) * step as f64 / STEPS_BEYOND as f64);
    let scanned: Vec<f64> = arguments.iter().copied().chain(beyond).collect();
    let brackets = scanned
        .windows(2)
        .filter(|pair| (above_middle(pair[0]) < 0.0) != (above_middle(pair[1]) < 0.0));
    let crossings: Vec<f64> = brackets
        .take(MAX_CROSSINGS + 1)
        .map(|pair| bisect_root([pair[0], pair[1]], above_middle))
        .collect();
    let is_period = |&length: &f64| {
        let tested = (0..16).map(|step| crossings[0] + length * (f64::from(step) + 0.3) / 16.0);
        let slack: f64 = if is_list { LIST_AGREEMENT } else { AGREEMENT } * (most - least);
        tested.into_iter().all(|at| (function(at + length) - function(at)).abs() <= slack)
    };
    let mut length: f64 =
        crossings.iter().step_by(2).skip(1).map(|later| later - crossings[0]).find(is_period)?;
    // A list's crossings are a little off, so the length is taken over ever more periods.
    let (mut periods, reach): (f64, f64) = (2.0, length / (4 * MAX_CROSSINGS) as f64);
    while is_list && crossings[0] + periods * length + reach <= last {
        let expected: f64 = crossings[0] + periods * length;
        length = (bisect_root([expected - reach, expected + reach], above_middle) - crossings[0])
            / periods;
        periods *= 2.0;
    }
    Some(Repetition { length, start: crossings[0] / 2.0 + crossings[1] / 2.0 })
}

/// The length over which an exponential doubles or halves, apart from a constant. `None` unless the
/// function is such an exponential between these two arguments.
pub(super) fn doubling_period(
    frame: &CoordinateFrame,
    [first, last]: [f64; 2],
) -> Option<Repetition> {
    let quarter: f64 = (last - first) / 4.0;
    let quarter: f64 = if frame.has_float_keys() { quarter } else { quarter.floor() };
    let values =
        [0.0, 1.0, 2.0, 3.0, 4.0].map(|steps: f64| frame.function(first + quarter * steps));
    let base: f64 =
        base_of_growth(&values, (values[2] - values[1]) / (values[1] - values[0]), 0.0)?;
    let size = |at: f64| (frame.function(at) - base).abs();
    let (least, most) = (size(first).min(size(last)), size(first).max(size(last)));
    let high: i32 = exponent(most);
    // Beside the constant, a far smaller size would be lost in rounding.
    let low: i32 = (exponent(least) + 1).max(high - 20);
    let [from, to] =
        [low, high].map(|power| bisect_root([first, last], |at| size(at) - power_of_two(power)));
    (high > low)
        .then(|| Repetition { length: (to - from).abs() / f64::from(high - low), start: to })
}

/// The argument from which a power or a logarithm would repeat by octaves: −1 for 1/(x + 1). `None`
/// unless it is whole, and at or before the first key.
///
/// For f = a·(x − p)ᵏ + b, the ratio f′/f″ is (x − p)/(k − 1), and for a logarithm it is p − x.
/// Either is a straight line that is zero at p, so finite differences at two arguments find it.
pub(super) fn pole(frame: &CoordinateFrame, [first, last]: [f64; 2]) -> Option<i128> {
    frame.promise().function()?;
    let [near, far] = [1024.0, 8.0].map(|share: f64| first + (last - first) / share);
    let mut pole: f64 = first - 1.0;
    // The errors of the two differences cancel if their steps are in proportion to the distances
    // from the true pole. So each round takes its steps from the last estimate.
    for _ in 0..3 {
        let [of_near, of_far] = [near, far].map(|at: f64| {
            let step: f64 = (at - pole) / 100.0;
            let [before, here, after] = [-step, 0.0, step].map(|away| frame.function(at + away));
            (after - before) * step / (after - 2.0 * here + before)
        });
        pole = near - of_near * (far - near) / (of_far - of_near);
    }
    let is_whole: bool = (pole - pole.round()).abs() < 0.01;
    (is_whole && pole < first + 0.5 && pole.abs() <= u32::MAX.into()).then(|| pole.round() as i128)
}

/// For the levels at one place in four successive periods: the power of two by which their distance
/// from a base is multiplied each time, and that base. For 7, 9, 13 and 21 it is (1, 5.0).
///
/// Each level may be off by `noise`. `None` if they do not grow or shrink in that way.
pub(super) fn power_of_two_growth(levels: [f64; 4], noise: f64) -> Option<(i32, f64)> {
    let ratio: f64 = (levels[2] - levels[1]) / (levels[1] - levels[0]);
    let power: i32 = ratio.is_normal().then(|| exponent(ratio.abs() * 1.5))?;
    Some((power, base_of_growth(&levels, power_of_two(power), noise)?))
}

/// The base from which each number is `ratio` times as far as the one before it, if there is one.
fn base_of_growth(numbers: &[f64], ratio: f64, noise: f64) -> Option<f64> {
    let steps: Vec<f64> = numbers.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let slack: f64 = 2.0 * noise * (1.0 + ratio);
    let is_steady =
        |pair: &[f64]| (pair[1] - ratio * pair[0]).abs() <= AGREEMENT * pair[1].abs() + slack;
    if !(steps.windows(2).all(is_steady) && ratio > 0.0 && (ratio - 1.0).abs() > AGREEMENT) {
        return None;
    }
    // The base is best seen from the end that is nearest to it.
    let nearest: usize = if ratio > 1.0 { 0 } else { steps.len() - 1 };
    let base: f64 = numbers[nearest] - steps[nearest] / (ratio - 1.0);
    let is_noise: bool = base.abs() <= 1e-12 * numbers[nearest].abs() + slack / (ratio - 1.0).abs();
    Some(if is_noise { 0.0 } else { base })
}
