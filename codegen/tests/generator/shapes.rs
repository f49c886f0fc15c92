//! Random curves of the kinds that strain a fit.

use std::f64::consts::{PI, TAU};
use std::ops::RangeInclusive;

use fastrand::Rng;

/// A curve's height, from a place between 0 and 1 and a random phase between 0 and 1.
type Formula = fn(f64, f64) -> f64;

/// The curves that never turn, and so can be monotone.
const MONOTONE: [(&str, Formula); 9] = [
    ("line", |x, _| x),
    ("gamma", |x, phase| x.powf(0.4 + 2.5 * phase)),
    ("steep start", |x, phase| (x + 0.0001 + phase / 1000.0).ln()),
    ("steep end", |x, phase| 1.0 / (1.001 + phase / 50.0 - x)),
    ("steep ends", |x, _| ((x + 0.0005) / (1.0005 - x)).ln()),
    ("saturation", |x, phase| (3.0 * x * x - phase).clamp(0.0, 1.0)),
    ("odd", |x, phase| ((x - 0.5) * (2.0 + 20.0 * phase)).tanh()),
    ("stairs", |x, phase| (x * (2.0 + 9.0 * phase)).floor()),
    ("one step", |x, phase| x * x + f64::from(x > phase)),
];

/// The curves that both rise and fall.
const TURNING: [(&str, Formula); 6] = [
    ("sine", |x, _| (TAU * x).sin()),
    ("arch", |x, _| (PI * x).sin()),
    ("clipped wave", |x, phase| (TAU * (x + phase)).cos().clamp(-0.9, 0.9)),
    ("bell", |x, phase| (-40.0 * (x - phase).powi(2)).exp()),
    ("cusp", |x, phase| (x - phase).abs().sqrt()),
    ("saw", |x, phase| (3.0 * x + phase).fract().powi(2)),
];

pub const KINDS: usize = MONOTONE.len() + TURNING.len();

/// One random curve, before it is scaled to a type.
pub struct Shape {
    pub name: &'static str,
    pub domain: Vec<RangeInclusive<i64>>,
    /// In row-major order. Unless they are all alike, the least is 0 and the greatest 1.
    pub heights: Vec<f64>,
    pub is_monotone: bool,
}

impl Shape {
    pub fn new(kind: usize, random: &mut Rng) -> Self {
        let (name, formula) = *MONOTONE.iter().chain(&TURNING).nth(kind % KINDS).unwrap();
        let lengths = lengths(random);
        let (row, phase) = (lengths[lengths.len() - 1], random.f64());
        // A periodic table leaves out its end, and any other has it.
        let end = (row - usize::from(random.bool())).max(1) as f64;
        let sign = if random.bool() { 1.0 } else { -1.0 };
        let height = |at: usize| {
            sign * formula((at % row) as f64 / end, phase) * (1.0 + (at / row) as f64 / 9.0)
        };
        let heights: Vec<f64> = (0..lengths.iter().product()).map(height).collect();
        let least = heights.iter().copied().fold(f64::MAX, f64::min);
        let span = heights.iter().map(|height| height - least).fold(f64::MIN_POSITIVE, f64::max);
        let range = |&length: &usize| {
            let length = length as i64;
            let starts = [0, 0, 1, -length / 2, -length - 70_000, 5_000_000_000];
            let start = random.choice(starts).unwrap();
            start..=start + length - 1
        };
        Self {
            name,
            domain: lengths.iter().map(range).collect(),
            heights: heights.iter().map(|height| (height - least) / span).collect(),
            is_monotone: kind % KINDS < MONOTONE.len() && lengths.len() == 1,
        }
    }
}

/// The length of each dimension. Most tables have one, often of about a power of two.
fn lengths(random: &mut Rng) -> Vec<usize> {
    match random.u8(..12) {
        0 => vec![random.usize(1..=9)],
        1 => vec![random.usize(2..=6), random.usize(30..=200)],
        2 => vec![2, random.usize(1..=3), 3, 64],
        3..=6 => vec![(1 << random.u32(7..=11)) + random.usize(0..=1)],
        _ => vec![random.usize(50..=1500)],
    }
}
