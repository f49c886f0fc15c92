//! From a piece's real terms to whole ones, such that each makes up for the rounding of those above it.

use crate::layout::arithmetic::power_of_two;
use crate::layout::pieces::{HornerFormat, Terms};

/// Chebyshev's polynomials for x from 0 to 1, each scaled to lead with 1. Adding a little of one
/// rounds that power's term, and moves the curve least.
const CHEBYSHEV: Terms<Terms<f64>> = [
    [1.0, 0.0, 0.0, 0.0, 0.0],
    [-0.5, 1.0, 0.0, 0.0, 0.0],
    [0.125, -1.0, 1.0, 0.0, 0.0],
    [-0.031_25, 0.562_5, -1.5, 1.0, 0.0],
    [0.007_812_5, -0.25, 1.25, -2.0, 1.0],
];

/// Rounds from the highest term down, so that the lower ones make up for each rounding. The two
/// lowest bits of `choices` move the linear term, and each other bit rounds one term the other
/// way.
pub(super) fn round_terms(
    mut real: Terms<f64>,
    degree: usize,
    length: f64,
    format: &HornerFormat,
    choices: usize,
) -> Terms<i64> {
    let mut terms: Terms<i64> = [0; 5];
    for power in (1..=degree).rev() {
        let unit = power_of_two(-format.fraction_bits[power])
            * if format.is_negated[power] { -1.0 } else { 1.0 };
        // The product that joins this term has lost on average half of what it may.
        let loss: f64 = match power < degree && format.subtracts(power + 1) {
            true => -format.rounding_loss(power + 1).ceil() / 2.0,
            false if power < degree => format.rounding_loss(power + 1).ceil() / 2.0,
            false => 0.0,
        };
        let wanted = real[power] / unit + loss;
        let choice = if power == 1 { choices & 3 } else { (choices >> power) & 1 };
        let rounded =
            wanted.round() + [0.0, 1.0, -1.0, 2.0][choice] * (wanted - wanted.round()).signum();
        terms[power] = rounded as i64;
        let mut change = (rounded - wanted) * unit;
        for lower in (0..power).rev() {
            change *= length;
            real[lower] += change * CHEBYSHEV[power][lower];
        }
    }
    terms
}

/// The terms for an x that is `factor` times smaller.
pub(super) fn rescaled(mut terms: Terms<f64>, factor: f64) -> Terms<f64> {
    for power in 1..terms.len() {
        terms[power..].iter_mut().for_each(|term| *term *= factor);
    }
    terms
}
