//! Checks the rounded terms of a sampled piece, by the worst that each step may lose.
//!
//! Nothing is known of the places between the samples, so a lucky rounding at a sample means
//! nothing. Horner's rule is therefore run in interval arithmetic: each right shift may take off
//! anything up to its greatest loss. The proof over ranges models the steps in the same way, so it
//! can confirm what passes here.
//!
//! A sampled piece may have 2³² places, and a product of a sum and the whole of x would then need
//! two words. So this file also chooses the kind of each [`Product`].

use super::{
    FittedPiece, FormatSearch, Quantise, Quantised, RealPolynomial, rescaled, round_terms,
};
use crate::Target;
use crate::layout::approximate::bounds::{SamplePoint, SampledBounds};
use crate::layout::approximate::fit::FitPoints;
use crate::layout::approximate::segmentation::{FitProbe, PieceSpan};
use crate::layout::arithmetic::{Multiplier, WORD_BITS};
use crate::layout::pieces::{HornerFormat, Product, Terms};
use crate::program::power_of_two;

/// The bits of x that a product of one word may keep, the likeliest first. More leave fewer for the
/// sum.
const KEPT_X_BITS: [u32; 5] = [16, 14, 12, 18, 10];

/// A piece of sampled bounds, with its real polynomial.
pub(in crate::layout) struct SampledPiece {
    /// The samples, with x as the lookup has it. There are none if no key comes to the piece.
    samples: Vec<SamplePoint>,
    polynomial: RealPolynomial,
    /// The degree of the polynomial, which may be less than that of the format.
    degree: usize,
}

impl Quantise for SampledBounds {
    type Fitted<'a> = SampledPiece;

    /// The shares are less than those of listed bounds, since the worst case of a rounding takes
    /// more room than the real one.
    const BUDGET_SHARES: [f64; 3] = [0.45, 0.7, 0.88];
    /// More pieces would take longer to find than a list would.
    const MAX_PIECES: usize = 1 << 12;
    const MIN_X_BITS: u32 = u8::BITS;

    fn design_width(&self) -> f64 {
        self.min_width
    }

    fn fitted(&self, probe: FitProbe<'_>, piece: &PieceSpan) -> Option<SampledPiece> {
        let length: f64 = piece.places.len() as f64 * power_of_two(-(piece.offsets.bits as i32));
        let samples = self.samples_to_fit(&piece.places)?;
        let (degree, polynomial): (usize, RealPolynomial) =
            match (samples.0.first(), samples.0.last()) {
                (Some(first), Some(last)) => {
                    let (degree, fit) =
                        samples.best_fit(probe, (last.x - first.x) * length <= 0.5)?;
                    let terms: Terms<f64> = rescaled(fit.terms, length.recip());
                    (degree, RealPolynomial { terms, length, weighted_error: fit.weighted_error })
                }
                _ => (0, RealPolynomial { terms: [0.0; 5], length, weighted_error: 0.0 }),
            };
        let samples = samples
            .0
            .into_iter()
            .map(|sample| SamplePoint { x: sample.x * length, ..sample })
            .collect();
        Some(SampledPiece { samples, polynomial, degree })
    }

    /// Tries up to three families of formats:
    ///
    /// - On a bytewise target, products that keep one byte of x.
    /// - Products of one word, with as few high products as will do. Failing that, products of 62
    ///   bits.
    /// - Where a high product is cheap, only those.
    fn quantisations(
        format_search: &mut FormatSearch<SampledPiece>,
        target: Target,
    ) -> Vec<Quantised> {
        let (multiplier, HornerFormat { degree, x_bits, .. }) =
            (Multiplier::of(target), format_search.base_format);
        // The lowest powers need the most precision, so they get the high products.
        let mut with = |high_products: usize, kept_x_bits: u32, product_bits: i32| {
            let x_bits: u32 = if high_products > 0 { WORD_BITS } else { x_bits };
            let narrow = Product::Truncated(x_bits.saturating_sub(kept_x_bits));
            let products: Terms<Product> = std::array::from_fn(|power| {
                if (1..=high_products).contains(&power) {
                    Product::High(multiplier)
                } else {
                    narrow
                }
            });
            Some(format_search.search_with(x_bits, products, product_bits))
                .filter(|found| !found.is_empty())
        };
        let in_bytes = target
            .is_bytewise()
            .then(|| with(0, u8::BITS, 16).or_else(|| with(0, u8::BITS, 32)))
            .flatten();
        let kinds = (0..=degree)
            .flat_map(|high_products| KEPT_X_BITS.map(|kept_x_bits| (high_products, kept_x_bits)));
        let in_words = kinds
            .into_iter()
            .find_map(|(high_products, kept_x_bits)| with(high_products, kept_x_bits, 32));
        let in_words = in_words
            .or_else(|| [30, 24, 20].into_iter().find_map(|kept_x_bits| with(0, kept_x_bits, 62)));
        let all_high = (multiplier == Multiplier::Long && degree > 0)
            .then(|| with(degree, WORD_BITS, 32))
            .flatten();
        [in_bytes, in_words, all_high].into_iter().flatten().flatten().collect()
    }
}

impl SampledPiece {
    /// The constant term that keeps the other terms furthest from the bounds. `None` if none keeps
    /// them within the bounds at every sample.
    fn intercept(&self, format: &HornerFormat, terms: &Terms<i64>) -> Option<i64> {
        let scale: f64 = power_of_two(format.fraction_bits[0]);
        let (mut least, mut most): (f64, f64) = (f64::MIN, f64::MAX);
        for &SamplePoint { x, low, high } in &self.samples {
            let [lowest, highest] = enclose_higher_terms(format, terms, x);
            // The interval leaves 1 for a floor. But a floor of a fixed-point number takes off one
            // unit less than that.
            least = least.max(low * scale - scale.min(1.0) - lowest);
            most = most.min(high * scale - highest);
        }
        (least.ceil() <= most.floor()).then(|| (least / 2.0 + most / 2.0).round() as i64)
    }
}

/// The least and the most that the lookup may compute at `x` for the polynomial without its
/// constant term, in the unit of that term.
fn enclose_higher_terms(format: &HornerFormat, terms: &Terms<i64>, x: f64) -> [f64; 2] {
    let mut higher_terms: [f64; 2] = [0.0; 2];
    for power in (1..=format.degree).rev() {
        // The most that x loses with its low bits.
        let cut_off: f64 = match format.products[power] {
            Product::Truncated(low_bits) => {
                (power_of_two(low_bits as i32) - 1.0) * power_of_two(-(format.x_bits as i32))
            }
            Product::High(_) => 0.0,
        };
        let unit: f64 = power_of_two(format.fraction_bits[power - 1] - format.fraction_bits[power]);
        let [low, high] = higher_terms.map(|higher| (higher + terms[power] as f64) * unit);
        // No product is negative unless its sum is, and none loses anything at the piece's start.
        let floor: f64 = if low >= 0.0 || x == 0.0 { 0.0 } else { f64::MIN };
        let low: f64 = (low * x - cut_off * high.max(0.0) - format.rounding_loss(power)).max(floor);
        let high: f64 = if x == 0.0 { 0.0 } else { high * x - cut_off * high.min(0.0) };
        higher_terms = if format.subtracts(power) { [-high, -low] } else { [low, high] };
    }
    higher_terms
}

impl FittedPiece for SampledPiece {
    fn polynomial(&self) -> RealPolynomial {
        self.polynomial
    }

    fn rounded(&mut self, format: &HornerFormat) -> Option<Terms<i64>> {
        (0..if self.degree == 0 { 1 } else { 3 }).find_map(|choices| {
            let mut terms: Terms<i64> = round_terms(
                self.polynomial.terms,
                self.degree,
                self.polynomial.length,
                format,
                choices,
            );
            terms[0] = format.can_evaluate(&terms).then(|| self.intercept(format, &terms))??;
            Some(terms)
        })
    }
}
