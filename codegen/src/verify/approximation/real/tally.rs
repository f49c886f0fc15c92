//! Plain arithmetic on doubles, with one running bound on all that its roundings have lost.
//!
//! A Taylor model needs no enclosure of each coefficient. Its variables lie between -1 and 1, so an
//! error in any coefficient moves the value by no more than that error, and their sum can go to the
//! remainder. Makino and Berz call that sum a tallying variable.
//!
//! An exact step adds nothing. So halving a line, or adding a small whole number to it, leaves a
//! remainder of 0.

use super::enclosure::{Enclosure, is_exact_product, two_sum};

/// A sum of the sizes of errors.
#[derive(Default)]
pub(super) struct ErrorTally {
    total: f64,
    count: u32,
}

impl ErrorTally {
    /// Counts an error of at most this size.
    #[inline]
    pub fn add(&mut self, error: f64) {
        self.total += error.abs();
        self.count += 1;
    }

    /// The rounded sum.
    #[inline]
    pub fn sum(&mut self, one: f64, other: f64) -> f64 {
        let (nearest, lost) = two_sum(one, other);
        self.add(lost);
        nearest
    }

    /// The rounded product.
    #[inline]
    pub fn product(&mut self, one: f64, other: f64) -> f64 {
        let nearest: f64 = one * other;
        if !is_exact_product(one, other) {
            // This is twice what rounding can lose, so it is enough even if it is rounded itself.
            // Among subnormal numbers, the loss stops shrinking with the product.
            self.add(nearest.abs().max(f64::MIN_POSITIVE) * f64::EPSILON);
        }
        nearest
    }

    /// A double that stands for any number in an enclosure.
    #[inline]
    pub fn middle(&mut self, exact: Enclosure) -> f64 {
        let (middle, radius) = exact.split();
        self.add(radius);
        middle
    }

    /// An upper bound on the exact sum of the errors.
    #[inline]
    pub fn bound(&self) -> f64 {
        // Each addition to the total loses at most half of `EPSILON`, and none can underflow.
        self.total * (1.0 + f64::from(self.count + 1) * f64::EPSILON)
    }
}
