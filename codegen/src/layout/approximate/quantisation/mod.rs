//! Quantisation: a piece's real terms become whole numbers, each in the coarsest unit that will do.
//!
//! The terms 100.3 and 51.7 of a line could be kept in sixteenths, as 1605 and 827. If the bounds are
//! two units wide, 100 and 13 fours may do, which take half the bits. A [`Form`] has the unit of each
//! power, and [`forms`] makes those coarser until some piece no longer keeps within its bounds.
//!
//! With listed bounds each rounding is [tried] at every place. With sampled ones its errors are
//! [enclosed]. Where no polynomial helps, the values themselves are made [coarse].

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

/// Error bounds, with the way in which their pieces are rounded.
pub(in crate::layout) trait Quantise: ErrorBounds {
    type Fitted<'a>: FittedPiece
    where
        Self: 'a;

    /// The shares of the error budget that a real fit may use up. The rest is for rounding it, so less
    /// can mean more pieces but narrower terms.
    const BUDGET_SHARES: [f64; 3];
    /// More would take longer to find than a list would.
    const MOST_PIECES: usize;
    /// No product keeps fewer bits of the place, unless that has fewer.
    const FEWEST_X_BITS: u32;

    /// The width of the bounds that the first units are chosen for.
    fn design_width(&self) -> f64;

    /// `None` if it has no fit after all.
    fn fitted(&self, probe: FitProbe<'_>, piece: &PieceSpan) -> Option<Self::Fitted<'_>>;

    /// The promising forms that work.
    fn quantisations(search: &mut FormatSearch<Self::Fitted<'_>>, target: Target)
    -> Vec<Quantised>;
}

/// A piece's real polynomial.
#[derive(Clone, Copy)]
pub(in crate::layout) struct RealPolynomial {
    /// They are for x as the lookup has it, which ends at `length`.
    pub terms: Terms<f64>,
    pub length: f64,
    /// See [`Fit::stray`](super::fit::Fit::stray).
    pub weighted_error: f64,
}

/// A piece that has been fitted.
pub(in crate::layout) trait FittedPiece {
    fn polynomial(&self) -> RealPolynomial;

    /// Whole terms that keep it within the bounds, if the search finds any.
    fn rounded(&mut self, format: &HornerFormat) -> Option<Terms<i64>>;
}
