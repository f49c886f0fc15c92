//! Checks the rounded terms of a listed piece at every place, by the lookup's own integer steps.
//!
//! That accepts any rounding that happens to work, so it gives narrower terms than the worst case
//! does. The gain matters most on a bytewise target.
//!
//! The constant term is not searched for. Given the other terms, each place allows an interval of
//! constants, and any constant in all those intervals will do.
//!
//! Most roundings fail, and tend to fail at the same few places. So each piece keeps a list of
//! *critical places*: its ends, the extrema of its fit, and each place that has ruled out a
//! rounding. A full scan is made only for a rounding that passes those.

use super::{
    FittedPiece, FormatSearch, Quantise, Quantised, RealPolynomial, rescaled, round_terms,
};
use crate::Target;
use crate::layout::approximate::bounds::{ErrorBounds, ListedBounds, ListedPoints};
use crate::layout::approximate::fit::{FitGoal, FitPoints, MinimaxFit};
use crate::layout::approximate::indices::evenly_spaced;
use crate::layout::approximate::segmentation::{FitProbe, PieceSpan};
use crate::layout::pieces::{HornerFormat, Terms};
use crate::program::power_of_two;

/// For one piece and format, so many roundings are checked at every place. More would find a
/// coarser format now and then, at the price of a pass each.
const MAX_SCANS: usize = 6;

/// More critical places would make the quick test nearly as slow as the full one.
const MAX_CRITICAL_PLACES: usize = 96;

/// A piece of so few places starts with no critical ones, since it is as quick to try them all.
const MAX_PLACES_WITHOUT_CACHE: usize = 8;

/// A piece of listed bounds, with its real polynomial. A noisy curve has one for every few places,
/// so it is kept small.
pub(in crate::layout) struct ListedPiece<'a> {
    bounds: &'a ListedBounds,
    piece: PieceSpan,
    /// The degree of the polynomial, which may be less than that of the format.
    degree: usize,
    polynomial: RealPolynomial,
    cache: Option<Box<RoundingCache>>,
}

/// What makes the next rounding of a piece quicker.
#[derive(Default)]
struct RoundingCache {
    /// See [`ListedPiece::fit_with_fixed_intercepts`].
    fixed_intercept_fits: Option<Box<[Terms<f64>]>>,
    /// The places at which a rounding is tried first.
    critical_places: Vec<usize>,
}

/// The least and the greatest constant term that suit some places, each with the place that sets
/// that limit.
struct Intercepts {
    least: (i64, usize),
    most: (i64, usize),
}

impl Quantise for ListedBounds {
    type Fitted<'a> = ListedPiece<'a>;

    const BUDGET_SHARES: [f64; 3] = [0.7, 0.87, 0.98];
    const MAX_PIECES: usize = usize::MAX;
    const MIN_X_BITS: u32 = u32::MAX;

    fn design_width(&self) -> f64 {
        self.mean_width()
    }

    fn fitted(&self, probe: FitProbe<'_>, piece: &PieceSpan) -> Option<ListedPiece<'_>> {
        ListedPiece::new(self, probe, piece.clone())
    }

    fn quantisations(
        format_search: &mut FormatSearch<ListedPiece<'_>>,
        target: Target,
    ) -> Vec<Quantised> {
        format_search.search(target)
    }
}

impl<'a> ListedPiece<'a> {
    /// Fits the piece. One that has no places gets a constant near its neighbours' values.
    fn new(bounds: &'a ListedBounds, probe: FitProbe<'_>, piece: PieceSpan) -> Option<Self> {
        if piece.places.is_empty() {
            let nearest: i64 = bounds.preferred[piece.places.start.min(bounds.len() - 1)];
            let terms: Terms<f64> = [nearest as f64, 0.0, 0.0, 0.0, 0.0];
            let polynomial = RealPolynomial { terms, length: 1.0, weighted_error: 0.0 };
            return Some(Self { bounds, piece, degree: 0, polynomial, cache: None });
        }
        let listed = ListedPoints::new(bounds, piece.clone());
        let length =
            listed.offset(listed.places.end) as f64 * power_of_two(-(piece.offsets.bits as i32));
        let is_short: bool = length <= 0.5 || listed.places.len() <= 4 * probe.degree;
        let (degree, MinimaxFit { terms, weighted_error, extrema }) =
            listed.best_fit(probe, is_short)?;
        let polynomial =
            RealPolynomial { terms: rescaled(terms, 1.0 / length), length, weighted_error };
        let cache: Option<Box<RoundingCache>> = (listed.places.len() > MAX_PLACES_WITHOUT_CACHE)
            .then(|| {
                let critical_places =
                    extrema.iter().copied().chain(evenly_spaced(listed.points(), 2)).collect();
                Box::new(RoundingCache { fixed_intercept_fits: None, critical_places })
            });
        Some(Self { bounds, piece, degree, polynomial, cache })
    }

    fn critical_places(&self) -> &[usize] {
        self.cache.as_ref().map_or(&[], |cache| &cache.critical_places)
    }

    /// The best fits whose constant terms are the two nearest whole numbers. No lower term can make
    /// up for rounding the constant, so these let the higher terms do that instead.
    fn fit_with_fixed_intercepts(&self, listed: &ListedPoints<'_>) -> Box<[Terms<f64>]> {
        let nearest = self.polynomial.terms[0].round();
        let intercepts = [nearest, nearest + (self.polynomial.terms[0] - nearest).signum()];
        let fit = |fixed_intercept: f64| {
            let goal = FitGoal {
                degree: self.degree,
                fixed_intercept: Some(fixed_intercept),
                budget_share: 1.0,
                wants_best: true,
            };
            Some(rescaled(listed.fit(goal)?.terms, 1.0 / self.polynomial.length))
        };
        intercepts.into_iter().filter_map(fit).collect()
    }

    /// Tries the roundings of one real polynomial in turn, and returns the first that keeps the
    /// bounds and the trend. Each full scan uses up one of `scans_left`.
    fn round_from(
        &mut self,
        real: Terms<f64>,
        listed: &ListedPoints<'_>,
        format: &HornerFormat,
        scans_left: &mut usize,
    ) -> Option<Terms<i64>> {
        for choices in 0..if self.degree == 0 { 1 } else { 2 << self.degree } {
            let mut terms = round_terms(real, self.degree, self.polynomial.length, format, choices);
            if *scans_left == 0 || !format.can_evaluate(&terms) {
                return None;
            }
            let all_if_few =
                if self.critical_places().is_empty() { listed.places.clone() } else { 0..0 };
            let critical_places = self.critical_places().iter().copied().chain(all_if_few);
            if self.intercepts(listed, format, &terms, critical_places).middle().is_none() {
                continue;
            }
            *scans_left -= 1;
            let all = self.intercepts(listed, format, &terms, listed.places.clone());
            if let Some(intercept) = all.middle() {
                terms[0] = intercept;
                if self.keeps_trend(listed, format, &terms) {
                    return Some(terms);
                }
            } else if self.critical_places().len() < MAX_CRITICAL_PLACES {
                self.cache
                    .get_or_insert_default()
                    .critical_places
                    .extend([all.least.1, all.most.1]);
            }
        }
        None
    }

    /// The constant terms that keep the other `terms` within the bounds at these places.
    fn intercepts(
        &self,
        listed: &ListedPoints<'_>,
        format: &HornerFormat,
        terms: &Terms<i64>,
        places: impl Iterator<Item = usize>,
    ) -> Intercepts {
        let mut found = Intercepts { least: (i64::MIN, 0), most: (i64::MAX, 0) };
        let higher = format.without_constant(terms);
        for at in places {
            let higher_terms: i64 = higher.at(along(listed, format.x_bits, at));
            let (least, most) = format.last_sums(listed.allowed(at));
            if least - higher_terms > found.least.0 {
                found.least = (least - higher_terms, at);
            }
            if most - higher_terms < found.most.0 {
                found.most = (most - higher_terms, at);
            }
        }
        found
    }

    /// Whether the lookup's results on this piece are monotone, if they have to be.
    fn keeps_trend(
        &self,
        listed: &ListedPoints<'_>,
        format: &HornerFormat,
        terms: &Terms<i64>,
    ) -> bool {
        let Some(trend) = listed.bounds.trend else { return true };
        let higher_terms = format.without_constant(terms);
        let sum = |at: usize| terms[0] + higher_terms.at(along(listed, format.x_bits, at));
        trend.is_kept_by(listed.places.clone().map(|at| sum(at) >> format.fraction_bits[0].max(0)))
    }
}

impl FittedPiece for ListedPiece<'_> {
    fn polynomial(&self) -> RealPolynomial {
        self.polynomial
    }

    fn rounded(&mut self, format: &HornerFormat) -> Option<Terms<i64>> {
        if self.piece.places.is_empty() {
            let level = (self.polynomial.terms[0] * power_of_two(format.fraction_bits[0])) as i64;
            return Some([level, 0, 0, 0, 0]);
        }
        let listed = ListedPoints::new(self.bounds, self.piece.clone());
        let mut scans_left = MAX_SCANS;
        let free = self.round_from(self.polynomial.terms, &listed, format, &mut scans_left);
        if free.is_some() || format.fraction_bits[0] > 1 || self.degree == 0 {
            return free;
        }
        // The constant term is coarse, so its own rounding may be what failed.
        let known = self.cache.as_mut().and_then(|cache| cache.fixed_intercept_fits.take());
        let fixed_intercept_fits: Box<[Terms<f64>]> =
            known.unwrap_or_else(|| self.fit_with_fixed_intercepts(&listed));
        let found: Option<Terms<i64>> = fixed_intercept_fits
            .iter()
            .find_map(|&real| self.round_from(real, &listed, format, &mut scans_left));
        self.cache.get_or_insert_default().fixed_intercept_fits = Some(fixed_intercept_fits);
        found
    }
}

/// The x of a place, as the lookup has it: a fraction of `x_bits` bits.
#[inline(always)]
fn along(listed: &ListedPoints<'_>, x_bits: u32, at: usize) -> i64 {
    listed.offset(at) << (x_bits - listed.offsets.bits)
}

impl Intercepts {
    /// The constant halfway between the limits. `None` if they have crossed.
    fn middle(&self) -> Option<i64> {
        let (least, most) = (self.least.0, self.most.0);
        (least <= most).then(|| least + (most - least) / 2)
    }
}
