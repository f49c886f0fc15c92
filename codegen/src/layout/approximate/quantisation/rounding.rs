//! Rounds a piece's real terms to whole ones, so that the lower terms make up for the rounding of
//! each higher one.
//!
//! Rounding the square term by δ, and changing nothing else, moves the curve by δ at x = 1. Adding
//! δ · (x² − x + ⅛) changes that term just as much, but moves the curve by at most δ/8. That
//! polynomial is Chebyshev's, and at degree n the factor is 2^(1 − 2n). The idea is that of
//! Chebyshev economisation, and it is why the high terms can be so coarse.
//!
//! The result is only a proposal, which the caller checks against the bounds.

use crate::layout::pieces::{HornerFormat, Terms};
use crate::program::power_of_two;

/// Chebyshev's polynomials for x from 0 to 1, each scaled to lead with 1. Of all polynomials that
/// lead so, they stay nearest to zero.
const CHEBYSHEV: Terms<Terms<f64>> = [
    [1.0, 0.0, 0.0, 0.0, 0.0],
    [-0.5, 1.0, 0.0, 0.0, 0.0],
    [0.125, -1.0, 1.0, 0.0, 0.0],
    [-0.031_25, 0.562_5, -1.5, 1.0, 0.0],
    [0.007_812_5, -0.25, 1.25, -2.0, 1.0],
];

/// Rounds the terms of a piece that ends at x = `length`, from the highest down. The constant term
/// is left at 0, for the caller to find.
///
/// `choices` numbers the ways to round, and 0 takes the nearest each time. Its two lowest bits pick
/// among the four nearest values of the linear term. Each higher bit picks the second nearest for
/// the term of that power.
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

/// The terms of p(`factor` · x), given those of p(x).
pub(super) fn rescaled(mut terms: Terms<f64>, factor: f64) -> Terms<f64> {
    for power in 1..terms.len() {
        terms[power..].iter_mut().for_each(|term| *term *= factor);
    }
    terms
}
