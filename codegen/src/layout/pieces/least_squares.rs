//! Fits a polynomial with whole terms to one piece of a sequence, by weighted least squares.
//!
//! The width of the residuals depends on the worst error, so a minimax fit would be ideal. But a
//! forecast makes thousands of fits. Least squares with Chebyshev's weights comes near to minimax,
//! and in an orthogonal basis it takes only one dot product for each term.
//!
//! The terms are then rounded from the highest down, and each lower one makes up for the rounding
//! above it. That is Babai's nearest-plane method.
//!
//! Floating point only proposes the terms, with operations that every machine rounds alike. The
//! residuals come from the same integer steps that the lookup takes.

use super::{HornerFormat, Product, Terms};

/// With residuals to store anyway, a higher degree gains too little.
pub(super) const MAX_DEGREE: usize = 3;

/// The length, the degree and the precision that all the pieces of a lossless plan share.
///
/// With t the offset in a piece, x = t / 2^`shift`, and each product rounded down:
///
/// ```text
/// value = ⌊(c₀ + x·(c₁ + x·(c₂ + x·c₃))) / 2^fraction⌋ + residual
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct LosslessFormat {
    pub shift: u32,
    pub degree: usize,
    pub fraction: u32,
    /// Whether c₀ has a fraction. Otherwise it is a whole number, added after the division.
    pub has_fractional_intercept: bool,
}

/// The whole terms of one piece.
#[derive(Clone, Copy)]
pub(super) struct IntegerFit {
    /// The constant term, which its fraction can take past 64 bits. The one in `terms` is unused.
    pub intercept: i128,
    pub terms: Terms<i64>,
    /// The residuals run from 0 to this.
    pub largest_residual: i128,
}

/// Polynomials that are orthogonal over the offsets of a piece, so that each term of a fit is one
/// weighted sum. The weights favour the ends as Chebyshev's do, which nearly minimises the worst
/// error.
pub(super) struct OrthogonalBasis {
    /// The number of values in a piece.
    length: usize,
    /// One for each degree: its terms, which lead with 1, and its projector. The dot product of a
    /// piece with the projector says how much of that polynomial the piece has.
    polynomials: Vec<(Terms<f64>, Vec<f64>)>,
}

/// The bases for a sequence's whole pieces, and for a shorter last one.
pub(super) struct Bases([OrthogonalBasis; 2]);

impl Bases {
    /// The bases for `count` values in pieces of 2^`shift`.
    pub fn new(count: usize, shift: u32) -> Self {
        Self([1 << shift, count % (1 << shift)].map(|length| OrthogonalBasis::new(length, shift)))
    }

    /// The basis for a piece of this length.
    pub fn of(&self, piece: &[i64]) -> &OrthogonalBasis {
        &self.0[usize::from(piece.len() != self.0[0].length)]
    }
}

impl OrthogonalBasis {
    /// Makes the powers of x orthogonal, by the Gram-Schmidt process.
    fn new(length: usize, shift: u32) -> Self {
        let xs: Vec<f64> =
            (0..length).map(|offset| offset as f64 / f64::from(1 << shift)).collect();
        let weights: Vec<f64> = (0..length)
            .map(|offset| 1.0 / ((offset as f64 + 0.5) * ((length - offset) as f64 - 0.5)).sqrt())
            .collect();
        // Noise in a short last piece would make its high terms huge.
        let degrees = if 2 * length <= 1 << shift { 2 } else { MAX_DEGREE + 1 };
        let mut polynomials: Vec<(Terms<f64>, Vec<f64>)> = Vec::new();
        for degree in 0..degrees.min(length) {
            let mut terms: Terms<f64> = std::array::from_fn(|power| f64::from(power == degree));
            let at = |terms: Terms<f64>| {
                xs.iter().map(move |x| terms.iter().rev().fold(0.0, |sum, term| sum * x + term))
            };
            for (lower, projector) in &polynomials {
                let share = dot(at(terms), projector);
                terms = std::array::from_fn(|power| terms[power] - share * lower[power]);
            }
            let weighted: Vec<f64> =
                at(terms).zip(&weights).map(|(value, weight)| value * weight).collect();
            let norm = dot(at(terms), &weighted);
            polynomials.push((terms, weighted.iter().map(|value| value / norm).collect()));
        }
        Self { length, polynomials }
    }

    /// How much of each basis polynomial the piece has, once its first value is taken off.
    pub fn projections(&self, piece: &[i64]) -> Terms<f64> {
        let rises = piece.iter().map(|&value| value.saturating_sub(piece[0]) as f64);
        std::array::from_fn(|degree| {
            self.polynomials.get(degree).map_or(0.0, |(_, projector)| dot(rises.clone(), projector))
        })
    }

    /// Rounds the projections to whole terms in a format, from the highest term down.
    pub fn fit(
        &self,
        piece: &[i64],
        projections: &Terms<f64>,
        format: LosslessFormat,
    ) -> IntegerFit {
        let (mut coefficients, mut terms): (Terms<i64>, Terms<f64>) = Default::default();
        for (degree, (polynomial, _)) in
            self.polynomials.iter().enumerate().take(format.degree + 1).skip(1).rev()
        {
            let wanted = terms[degree] + projections[degree] * f64::from(1 << format.fraction);
            coefficients[degree] = wanted.round() as i64;
            let share = wanted.round() - terms[degree];
            terms = std::array::from_fn(|power| terms[power] + share * polynomial[power]);
        }
        format.with_best_intercept(piece, coefficients)
    }
}

fn dot(values: impl Iterator<Item = f64>, weights: &[f64]) -> f64 {
    values.zip(weights).map(|(value, weight)| value * weight).sum()
}

impl IntegerFit {
    /// The term of any power, the constant included.
    pub fn term(&self, power: usize) -> i128 {
        if power == 0 { self.intercept } else { self.terms[power].into() }
    }
}

impl LosslessFormat {
    /// The same format, as the lookup's evaluation takes it.
    pub fn horner(self) -> HornerFormat {
        let mut fraction_bits: Terms<i32> = [self.fraction as i32; 5];
        fraction_bits[0] *= i32::from(self.has_fractional_intercept);
        HornerFormat {
            degree: self.degree,
            x_bits: self.shift,
            fraction_bits,
            is_negated: [false; 5],
            products: Product::EXACT,
        }
    }

    /// Completes the terms with the highest intercept that leaves no residual negative.
    fn with_best_intercept(self, piece: &[i64], terms: Terms<i64>) -> IntegerFit {
        let (horner, mut least, mut most) = (self.horner(), i128::MAX, i128::MIN);
        let fraction = horner.fraction_bits[0];
        let higher_terms = horner.without_constant(&terms);
        for (&value, offset) in piece.iter().zip(0..) {
            let room = (i128::from(value) << fraction) - i128::from(higher_terms.at(offset));
            (least, most) = (least.min(room), most.max(room));
        }
        let intercept = least + (1 << fraction) - 1;
        IntegerFit { intercept, terms, largest_residual: (most - least) >> fraction }
    }

    /// Improves a fit by one pass of local search, since rounding and noise can tilt it. Each term
    /// is moved by 1, alone or against the next lower one.
    pub fn refined(self, piece: &[i64], mut best: IntegerFit) -> IntegerFit {
        for degree in 1..=self.degree {
            for (change, against) in [(1, 0), (-1, 0), (1, 1), (-1, 1)] {
                if best.largest_residual > 1 && (against == 0 || degree > 1) {
                    let mut terms = best.terms;
                    terms[degree] = terms[degree].saturating_add(change);
                    terms[degree - 1] = terms[degree - 1].saturating_sub(change * against);
                    let tried = self.with_best_intercept(piece, terms);
                    best =
                        if tried.largest_residual < best.largest_residual { tried } else { best };
                }
            }
        }
        best
    }
}
