//! Finds how a function repeats, from its values alone. What is found here is only proposed: the
//! corridor and then the proof show whether it holds.

use super::frame::Frame;
use crate::layout::curves::forms::exponent;
use crate::layout::curves::rounding::power_of_two;

/// A wave is looked for at so many more arguments beyond the domain, over twice its width.
const STEPS_BEYOND: usize = 256;

/// A period may cross its middle so many times.
const MOST_CROSSINGS: usize = 8;

/// Values that should be equal may differ by this share of their scale.
const AGREEMENT: f64 = 1e-6;

/// In the values of the keys.
#[derive(Clone, Copy, Debug)]
pub(super) struct Period {
    pub length: f64,
    /// For a wave this is a peak or a trough, and for a growth where it is a power of two.
    pub start: f64,
}

/// Where a function passes zero between two arguments, at which it has different signs.
fn crossing([mut low, mut high]: [f64; 2], function: impl Fn(f64) -> f64) -> f64 {
    let starts_below: bool = function(low) < 0.0;
    for _ in 0..f64::MANTISSA_DIGITS + 8 {
        let middle: f64 = low / 2.0 + high / 2.0;
        *(if (function(middle) < 0.0) == starts_below { &mut low } else { &mut high }) = middle;
    }
    low
}

/// The period of a function that comes back to the same values. `values` are those of the surveyed keys.
pub(super) fn wave(frame: &Frame, values: &[f64]) -> Option<Period> {
    let (first, last): (f64, f64) = (*values.first()?, *values.last()?);
    let heights = || values.iter().map(|&at| frame.function(at));
    let (least, most) = (heights().fold(f64::MAX, f64::min), heights().fold(f64::MIN, f64::max));
    let above_middle = |at: f64| frame.function(at) - (least + most) / 2.0;
    let beyond = (1..=STEPS_BEYOND)
        .map(|step| last + 2.0 * (last - first) * step as f64 / STEPS_BEYOND as f64);
    let scanned: Vec<f64> = values.iter().copied().chain(beyond).collect();
    let brackets = scanned
        .windows(2)
        .filter(|pair| (above_middle(pair[0]) < 0.0) != (above_middle(pair[1]) < 0.0));
    let crossings: Vec<f64> = brackets
        .take(MOST_CROSSINGS + 1)
        .map(|pair| crossing([pair[0], pair[1]], above_middle))
        .collect();
    let repeats = |&length: &f64| {
        let tested = (0..16).map(|step| crossings[0] + length * (f64::from(step) + 0.3) / 16.0);
        tested.into_iter().all(|at| {
            (frame.function(at + length) - frame.function(at)).abs() <= AGREEMENT * (most - least)
        })
    };
    let length: f64 =
        crossings.iter().step_by(2).skip(1).map(|later| later - crossings[0]).find(repeats)?;
    Some(Period { length, start: crossings[0] / 2.0 + crossings[1] / 2.0 })
}

/// The length over which an exponential doubles or halves, apart from a constant.
pub(super) fn growth(frame: &Frame, [first, last]: [f64; 2]) -> Option<Period> {
    let at = |quarter: u32| frame.function(first + (last - first) * f64::from(quarter) / 4.0);
    let Growth { base, .. } = Growth::through([0, 1, 2, 3, 4].map(at).as_slice())?;
    let size = |at: f64| (frame.function(at) - base).abs();
    let (least, most) = (size(first).min(size(last)), size(first).max(size(last)));
    let high: i32 = exponent(most);
    // A constant hides what is far smaller than the rest.
    let low: i32 = (exponent(least) + 1).max(high - 20);
    let [from, to] =
        [low, high].map(|power| crossing([first, last], |at| size(at) - power_of_two(power)));
    (high > low).then(|| Period { length: (to - from).abs() / f64::from(high - low), start: to })
}

/// A sequence whose distance from a base is multiplied by a ratio at each step.
pub(super) struct Growth {
    pub base: f64,
    pub ratio: f64,
}

impl Growth {
    /// There must be at least three numbers. `None` if they are no such sequence, or lie on a line.
    pub fn through(numbers: &[f64]) -> Option<Self> {
        let steps: Vec<f64> = numbers.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let ratio: f64 = steps[1] / steps[0];
        let is_steady = |pair: &[f64]| (pair[1] / pair[0] / ratio - 1.0).abs() <= AGREEMENT;
        if !(steps.windows(2).all(is_steady) && ratio > 0.0 && (ratio - 1.0).abs() > AGREEMENT) {
            return None;
        }
        // The base is best seen from the end that is nearest to it.
        let nearest: usize = if ratio > 1.0 { 0 } else { steps.len() - 1 };
        let base: f64 = numbers[nearest] - steps[nearest] / (ratio - 1.0);
        let is_noise: bool = base.abs() <= 1e-12 * numbers[nearest].abs();
        Some(Self { base: if is_noise { 0.0 } else { base }, ratio })
    }

    /// The power of two that the ratio is, if it is one.
    pub fn doublings(&self) -> Option<i32> {
        let power: i32 = exponent(self.ratio * 1.5);
        ((self.ratio * power_of_two(-power) - 1.0).abs() <= AGREEMENT).then_some(power)
    }
}
