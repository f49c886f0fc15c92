//! Quantisation: the real terms of each piece become whole numbers, each in the coarsest unit that
//! will do. Hardware designers call this word-length optimisation.
//!
//! Take the line 100.3 + 51.7x. If its bounds leave a unit of room on each side, the second row may
//! do as well as the first, in half the bits:
//!
//! ```text
//! units              terms         bits
//! 1/16 and 1/16      1605, 827     11 + 10
//! 1 and 4            100, 13        7 + 4
//! ```
//!
//! All the pieces share one [`HornerFormat`], which has the unit of each power. The work is in
//! three layers:
//!
//! 1. [`formats`] makes the units coarser, until some piece no longer keeps within its bounds.
//! 2. For one piece and one format, [`rounding`] proposes whole terms, apart from the constant.
//! 3. A check finds the constants that keep those terms within the bounds, if there are any. For
//!    listed bounds it is [`exhaustive`]. For sampled ones it takes the [`worst_case`] of each
//!    step.
//!
//! Where no polynomial helps, the values themselves are made [`coarse`].

pub(super) mod coarse;
mod exhaustive;
mod formats;
mod rounding;
mod worst_case;

pub(super) use formats::{FormatSearch, Quantised};
use rounding::{rescaled, round_terms};

use super::bounds::ErrorBounds;
use super::segmentation::{FitProbe, PieceSpan};
use crate::Target;
use crate::layout::pieces::{HornerFormat, Terms};

/// Error bounds, with the way in which their pieces are fitted and rounded.
pub(in crate::layout) trait Quantise: ErrorBounds {
    /// A piece with its real polynomial, and whatever is needed to check a rounding of it.
    type Fitted<'a>: FittedPiece
    where
        Self: 'a;

    /// The shares of the error budget that a real fit may use, in rising order. Each is tried. The
    /// rest is left for rounding, so a smaller share can mean more pieces but narrower terms.
    const BUDGET_SHARES: [f64; 3];
    /// The most pieces that are worth looking for.
    const MAX_PIECES: usize;
    /// No product keeps fewer bits of x than this, unless x has fewer. The lower bound on a cost
    /// assumes so many.
    const MIN_X_BITS: u32;

    /// The width of the bounds for which the first units are chosen.
    fn design_width(&self) -> f64;

    /// Fits a real polynomial to one piece. `None` if it has no fit after all.
    fn fitted(&self, probe: FitProbe<'_>, piece: &PieceSpan) -> Option<Self::Fitted<'_>>;

    /// The promising formats in which every piece keeps within its bounds, each with its terms.
    fn quantisations(search: &mut FormatSearch<Self::Fitted<'_>>, target: Target)
    -> Vec<Quantised>;
}

/// A piece's polynomial, before it is rounded.
#[derive(Clone, Copy)]
pub(in crate::layout) struct RealPolynomial {
    /// The terms for x as the lookup has it.
    pub terms: Terms<f64>,
    /// The x at which the piece ends. It is less than 1 if the piece does not fill its offsets.
    pub length: f64,
    /// The share of the error budget that the polynomial uses.
    pub weighted_error: f64,
}

/// A piece that has a real polynomial, and can round it.
pub(in crate::layout) trait FittedPiece {
    fn polynomial(&self) -> RealPolynomial;

    /// Whole terms in this format that keep the piece within its bounds, if any are found. It may
    /// remember what makes the next call quicker.
    fn rounded(&mut self, format: &HornerFormat) -> Option<Terms<i64>>;
}
