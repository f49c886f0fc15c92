//! Layouts that may be a little off. A list, a formula and a closure all take this one way:
//!
//! ```text
//! curve ─▶ reduction ─▶ bounds ─▶ segmentation ─▶ fit ─▶ quantisation ─▶ reconstruction
//! ```
//!
//! Take 32767·sin(x/1000) for 600,000 arguments, within 1.5.
//!
//! | stage | for that sine |
//! |---|---|
//! | Range [`reduction`] | A product turns `x` into a place within one period. |
//! | Error [`bounds`] | Each place allows about three results. They are symmetric, so a quarter is kept. |
//! | [`segmentation`] | That quarter is cut into four pieces. |
//! | Minimax [`fit`] | Each piece gets the real cubic that keeps furthest from its bounds. |
//! | [`quantisation`] | Each term is rounded to as few bits as will do. |
//! | [`reconstruction`] | What the pieces give is made the result. Here that only restores its sign. |
//!
//! Each stage offers several ways, and [`search`] keeps the plans that no other beats. Nothing here is
//! trusted: the verifier has the last word on each plan.

mod bounds;
mod fit;
mod indices;
mod polynomials;
mod quantisation;
mod reconstruction;
mod reduction;
mod sample;
mod search;
mod segmentation;
mod special_cases;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub(crate) use bounds::ListedBounds;
pub(crate) use sample::AdaptiveSample;
pub(crate) use search::{plans, unfitted_error};

use crate::program::Interval;
use crate::verify::Approximation;

/// Larger whole numbers would leave a double too few bits below them, to reduce or to model them.
pub(crate) const LARGEST_MODELLED: i128 = 1 << 40;

/// What is to be approximated, and what has been found out about it.
#[derive(Clone)]
pub(crate) struct Curve {
    pub promise: Approximation,
    pub sample: Arc<AdaptiveSample>,
    /// What each argument allows, if the results are whole and the proof runs every argument.
    pub listed: Option<ListedBounds>,
}

impl Curve {
    fn exact_places(&self) -> Vec<usize> {
        self.promise
            .exact_at
            .iter()
            .map(|rank| (rank - self.promise.domain.least) as usize)
            .collect()
    }

    /// The same on a part of the domain, with the limits of the whole.
    fn within(&self, domain: Interval) -> Self {
        let mut part = Self { sample: Arc::new(self.sample.within(domain)), ..self.clone() };
        part.promise.domain = domain;
        part.promise.exact_at.retain(|&rank| domain.has(rank));
        part
    }
}
