//! Chebyshev interpolation: a smooth function as a formula that is one polynomial.
//!
//! The polynomial through a function's values at Chebyshev's nodes is nearly the best of its
//! degree. No node is an end of the interval, so the function may be 0/0 there. A polynomial has
//! no such point, and its Taylor models are tight everywhere.

use std::array;
use std::f64::consts::PI;

use crate::verify::approximation::real::{Expression, FormulaOperator};

/// One more than the degree. That leaves every kernel's own error below 2^-33, and the logarithm's
/// below 2^-44.
const NODES: usize = 15;

/// A formula of x, from 0 to `length`, for `function(x / length)`. It has a polynomial for each of
/// so many equal parts.
pub(super) fn piecewise(function: impl Fn(f64) -> f64, length: f64, parts: u32) -> Expression {
    use FormulaOperator::{Add, Less, Multiply};
    let (x, number) = (|| Expression::Variable(0), Expression::Number);
    let radius: f64 = length / f64::from(2 * parts);
    let polynomial = |part: u32| {
        let middle: f64 = f64::from(2 * part + 1);
        let [lower @ .., highest] = coefficients(|u| function((middle + u) * radius / length));
        let u: Expression = Add.of(Multiply.of(x(), number(radius.recip())), number(-middle));
        let step = |sum: Expression, &term: &f64| Add.of(Multiply.of(sum, u.clone()), number(term));
        lower.iter().rev().fold(number(highest), step)
    };
    (0..parts - 1).rev().fold(polynomial(parts - 1), |later, part| {
        let end: f64 = f64::from(2 * part + 2) * radius;
        Expression::choice(Less.of(x(), number(end)), polynomial(part), later)
    })
}

/// The interpolant from -1 to 1, as the coefficient of each power from the lowest up.
fn coefficients(function: impl Fn(f64) -> f64) -> [f64; NODES] {
    let angles: [f64; NODES] = array::from_fn(|node| PI * (node as f64 + 0.5) / NODES as f64);
    let values: [f64; NODES] = angles.map(|angle| function(libm::cos(angle)));
    let mut sum: [f64; NODES] = [0.0; NODES];
    // Chebyshev's polynomials follow T(n+1) = 2u T(n) - T(n-1), from T(-1) = u and T(0) = 1.
    let [mut earlier, mut basis] =
        [1, 0].map(|one| array::from_fn(|power| f64::from(power == one)));
    for degree in 0..NODES {
        let term = |(angle, value): (&f64, &f64)| value * libm::cos(degree as f64 * angle);
        let mean: f64 = angles.iter().zip(&values).map(term).sum::<f64>() / NODES as f64;
        let weight: f64 = if degree == 0 { mean } else { 2.0 * mean };
        sum = array::from_fn(|power| sum[power] + weight * basis[power]);
        let raised = |power: usize| power.checked_sub(1).map_or(0.0, |lower| 2.0 * basis[lower]);
        let next: [f64; NODES] = array::from_fn(|power| raised(power) - earlier[power]);
        (earlier, basis) = (basis, next);
    }
    sum
}
