//! Lookups that may be a little off: piecewise polynomials in fixed point.
//!
//! The input is a [`Curve`]: true values, and a promise about how near each result will be. The
//! output of [`plans`] is a set of lookups that trade flash against time. A list, a formula and a
//! closure all go through the same stages, which are those of a hand-written maths library:
//!
//! ```text
//! curve ─▶ range reduction ─▶ error bounds ─▶ segmentation ─▶ minimax fit ─▶ quantisation
//!                └────────────── reconstruction undoes it, after the polynomial ──────────▶
//! ```
//!
//! Each stage offers several ways, and [`search`] tries their combinations. Nothing here is
//! trusted. The verifier proves the plan that is chosen, so a mistake in this module costs a
//! refusal or a larger lookup, and never a wrong result. Floating point is used freely to propose
//! plans, but only with operations that every machine rounds alike, so that the output is
//! reproducible.
//!
//! # A sine, stage by stage
//!
//! Take 32767·sin(n/1000) for n from 0 to 599,999, within 1.5, on a Cortex-M0. The plain array has
//! 1.2 MB. The smallest plan has 28 bytes of data, and a report calls it
//! `period(mirror(negated-mirror(thinned/32(cubics/16384(…)))))`. The figures below follow the
//! argument 10,000, whose true value is −17825.94.
//!
//! **Sampling.** An [adaptive sample](sample) picks the arguments at which the function has to be
//! looked at. The stages that cannot afford to visit every argument rely on these.
//!
//! **Range [`reduction`].** The values repeat every 6283.19 arguments. One product stretches that
//! period to 2²³, and one sum makes it start at a peak. The high bits then count the periods, and
//! the low bits are the reduced argument, which this module calls the *place*.
//!
//! ```text
//! 10000 · 1335.0884 + 6291456 ≈ 19642340 = 2 · 2²³ + 2865124        count 2, place 2865124
//! ```
//!
//! **Error [`bounds`].** From here on there is no function and no tolerance, only an interval of
//! allowed values at each place. Our argument allows −17827 to −17825. The bounds are their own
//! mirror image, and each half is its own mirror image upside down, so a quarter is kept. They also
//! change so slowly that a run of 32 places can share one value, which leaves 65,536 places.
//!
//! ```text
//! 2865124 is in the second quarter:  2²² − 1 − 2865124 = 1329179    to be negated
//! 1329179 >> 5 = 41536
//! ```
//!
//! **[`segmentation`].** A cubic can follow 16,384 of those places, so there are four equal pieces,
//! and a shift finds the right one. Within a piece, x runs from 0 to 1.
//!
//! ```text
//! 41536 = 2 · 16384 + 8768                                          piece 2, x = 8768 / 2¹⁴
//! ```
//!
//! **Minimax [`fit`].** Remez's exchange finds the real cubic that keeps furthest inside the
//! bounds. For piece 2 that is roughly 23170 − 9094x − 1811x² + 274x³.
//!
//! **[`quantisation`].** Each term becomes a whole number, in the coarsest unit that still keeps
//! all four pieces within their bounds. Here the units are 1, ½, ¹⁄₁₆ and 2, and piece 2 stores
//! 23169, 18187, 29013 and 138. The signs are in the code, which is Horner's rule:
//!
//! ```text
//! 29013 − (  138 · 8768 >>  9) = 26650
//! 18187 + (26650 · 8768 >> 17) = 19969
//! 23169 − (19969 · 8768 >> 15) = 17826
//! ```
//!
//! **[`reconstruction`].** The reduction is undone. The periods of a sine are all alike, so the
//! count is not needed, and only the fold's negation remains: the result is −17826. A logarithm
//! would add a multiple of the count, an exponential would shift by it, and a float result would be
//! put together last of all.
//!
//! # Words
//!
//! | word | meaning |
//! |---|---|
//! | promise | The specification: true values, allowed error, limits, exact points and order. |
//! | rank | A whole number itself, or a float's number in the order of all floats. |
//! | key | An argument's rank, without its sign if that is dropped. |
//! | position | A key as a whole number from 0 up, before periods are taken out. |
//! | count | The number of the period in which a position lies. |
//! | place | The reduced argument: an index into the error bounds. |
//! | offset | How far a place is from the origin of its piece. |
//! | x | The offset as a fraction, from 0 to 1. In fixed point it is called `along`. |
//! | run | Neighbouring places that share one value. |
//! | term | A coefficient of a polynomial. |
//! | level | The whole number that a lookup computes, and then turns into its result. |
//! | room | The width of the bounds. It is the error budget, which every stage draws on. |
//! | trend | The direction of a curve whose results have to be monotone. |
//! | bytewise | Said of a target that computes a byte at a time, such as AVR. |
//!
//! # Building on this
//!
//! - A step of a lookup has two meanings, which are kept side by side in one type. A `write` or
//!   `value` method adds the step to the program. The other methods model it in real numbers,
//!   rounding included, to carry the error bounds through it. [`reduction`] says where a new step
//!   goes.
//! - The stages after the bounds are generic over two kinds: listed bounds, with an entry for each
//!   place, and sampled bounds, which are computed on demand. Anything that can be put as
//!   [`ListedBounds`] gets segmentation, fit and quantisation from [`polynomials`].
//! - A new way to cut the places is a `Partition`, and a function that `segmentation::all` calls.
//! - [`surfaces`] reduces a table of two dimensions to such listed bounds, and to patches. Where its
//!   rows have little in common, and with more dimensions, each row is fitted by itself: see
//!   `polynomials::row_plans`.
//! - The evaluation of pieces is in `layout::pieces`, which lossless layouts share. A `Curve` is
//!   made in `table::curve`, and its promise is proved in `verify::approximation`.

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
mod surfaces;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub(crate) use bounds::ListedBounds;
pub(crate) use sample::AdaptiveSample;
pub(crate) use search::{plans, unfitted_error};
pub(crate) use surfaces::LONGEST_AXIS;

use crate::program::Interval;
use crate::verify::Approximation;

/// The largest whole argument or result that is reduced, or proved over ranges. Both work in
/// doubles, and a larger number would leave too few bits for its fraction.
pub const LARGEST_MODELLED: i128 = 1 << 40;

/// A function or a list that is to be approximated, with what is known about it.
#[derive(Clone)]
pub(crate) struct Curve {
    /// The specification, which the plans aim for and the verifier holds them to.
    pub promise: Approximation,
    /// The arguments that show the shape of the curve.
    pub sample: Arc<AdaptiveSample>,
    /// The results that each argument allows, if those are whole and the proof runs every argument.
    pub listed_bounds: Option<ListedBounds>,
}

impl Curve {
    /// The exact points, as indices from the start of the domain.
    fn exact_places(&self) -> Vec<usize> {
        self.promise
            .exact_at
            .iter()
            .map(|rank| (rank - self.promise.domain.least) as usize)
            .collect()
    }

    /// The curve on a part of its domain. The limits stay those of the whole.
    fn within(&self, domain: Interval) -> Self {
        let mut part = Self { sample: Arc::new(self.sample.within(domain)), ..self.clone() };
        part.promise.domain = domain;
        part.promise.exact_at.retain(|&rank| domain.has(rank));
        part
    }
}
