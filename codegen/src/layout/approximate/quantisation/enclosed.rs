//! Rounds the terms of a sampled piece, and judges them as the proof will: by the worst that each
//! step may lose.

use super::{Forms, Quantise, Roundable, Rounded, Shape, rounding, stretched};
use crate::Target;
use crate::layout::approximate::bounds::{Sample, SampledBounds};
use crate::layout::approximate::fit::Allowances;
use crate::layout::approximate::segmentation::{Piece, Probe};
use crate::layout::arithmetic::{Multiplier, WORD_BITS, power_of_two};
use crate::layout::pieces::{Form, Product, Terms};

/// The bits of the place that a product of one word may keep, the likeliest first. More leave fewer
/// for the term.
const PLACE_BITS: [u32; 5] = [16, 14, 12, 18, 10];

pub(in crate::layout) struct Enclosed {
    /// Their x is as the lookup has it. There are none if no key comes to the piece.
    samples: Vec<Sample>,
    shape: Shape,
    degree: usize,
}

impl Quantise for SampledBounds {
    type Piece<'a> = Enclosed;

    /// The worst case of a rounding takes more room than a list's real one.
    const FIT_SHARES: [f64; 3] = [0.45, 0.7, 0.88];
    const MOST_PIECES: usize = 1 << 12;
    const FEWEST_PLACE_BITS: u32 = u8::BITS;

    fn width_to_keep(&self) -> f64 {
        self.least_width
    }

    fn fitted(&self, probe: Probe<'_>, piece: &Piece) -> Option<Enclosed> {
        let length: f64 = piece.points.len() as f64 * power_of_two(-(piece.places.bits as i32));
        let samples = self.samples_to_fit(&piece.points)?;
        let (degree, shape): (usize, Shape) = match (samples.0.first(), samples.0.last()) {
            (Some(first), Some(last)) => {
                let (degree, fit) = samples.best_fit(probe, (last.x - first.x) * length <= 0.5)?;
                let terms: Terms<f64> = stretched(fit.terms, length.recip());
                (degree, Shape { terms, length, stray: fit.stray })
            }
            _ => (0, Shape { terms: [0.0; 5], length, stray: 0.0 }),
        };
        let samples =
            samples.0.into_iter().map(|sample| Sample { x: sample.x * length, ..sample }).collect();
        Some(Enclosed { samples, shape, degree })
    }

    /// Those with the fewest high products, and where those are cheap, with no others.
    fn workable(forms: &mut Forms<Enclosed>, target: Target) -> Vec<Rounded> {
        let (multiplier, Form { degree, point, .. }) = (Multiplier::of(target), forms.plain);
        let mut with = |highs: usize, place_bits: u32, product_bits: i32| {
            let point: u32 = if highs > 0 { WORD_BITS } else { point };
            let narrow = Product::Without(point.saturating_sub(place_bits));
            let products: Terms<Product> = std::array::from_fn(|power| {
                if (1..=highs).contains(&power) { Product::High(multiplier) } else { narrow }
            });
            Some(forms.search_with(point, products, product_bits)).filter(|found| !found.is_empty())
        };
        let in_bytes = target
            .is_bytewise()
            .then(|| with(0, u8::BITS, 16).or_else(|| with(0, u8::BITS, 32)))
            .flatten();
        let kinds = (0..=degree).flat_map(|highs| PLACE_BITS.map(|place_bits| (highs, place_bits)));
        let in_words =
            kinds.into_iter().find_map(|(highs, place_bits)| with(highs, place_bits, 32));
        let in_words = in_words
            .or_else(|| [30, 24, 20].into_iter().find_map(|place_bits| with(0, place_bits, 62)));
        let all_high = (multiplier == Multiplier::Long && degree > 0)
            .then(|| with(degree, WORD_BITS, 32))
            .flatten();
        [in_bytes, in_words, all_high].into_iter().flatten().flatten().collect()
    }
}

impl Enclosed {
    /// The constant term that keeps furthest from the sides, if any keeps within them.
    fn intercept(&self, form: &Form, terms: &Terms<i64>) -> Option<i64> {
        let scale: f64 = power_of_two(form.fractions[0]);
        let (mut least, mut most): (f64, f64) = (f64::MIN, f64::MAX);
        for &Sample { x, low, high } in &self.samples {
            let [lowest, highest] = without_constant(form, terms, x);
            // The band leaves room for a floor, of which the last unit is never lost.
            least = least.max(low * scale - scale.min(1.0) - lowest);
            most = most.min(high * scale - highest);
        }
        (least.ceil() <= most.floor()).then(|| (least / 2.0 + most / 2.0).round() as i64)
    }
}

/// Encloses the polynomial without its constant term, in that term's unit.
fn without_constant(form: &Form, terms: &Terms<i64>, x: f64) -> [f64; 2] {
    let mut higher_terms: [f64; 2] = [0.0; 2];
    for power in (1..=form.degree).rev() {
        let cut_off: f64 = match form.products[power] {
            Product::Without(low_bits) => {
                (power_of_two(low_bits as i32) - 1.0) * power_of_two(-(form.point as i32))
            }
            Product::High(_) => 0.0,
        };
        let unit: f64 = power_of_two(form.fractions[power - 1] - form.fractions[power]);
        let [low, high] = higher_terms.map(|higher| (higher + terms[power] as f64) * unit);
        // No product is negative unless its sum is, and none loses anything at the piece's start.
        let floor: f64 = if low >= 0.0 || x == 0.0 { 0.0 } else { f64::MIN };
        let low: f64 = (low * x - cut_off * high.max(0.0) - form.loss(power)).max(floor);
        let high: f64 = if x == 0.0 { 0.0 } else { high * x - cut_off * high.min(0.0) };
        higher_terms = if form.subtracts(power) { [-high, -low] } else { [low, high] };
    }
    higher_terms
}

impl Roundable for Enclosed {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn rounded(&mut self, form: &Form) -> Option<Terms<i64>> {
        (0..if self.degree == 0 { 1 } else { 3 }).find_map(|choices| {
            let mut terms: Terms<i64> =
                rounding(self.shape.terms, self.degree, self.shape.length, form, choices);
            terms[0] = form.can_evaluate(&terms).then(|| self.intercept(form, &terms))??;
            Some(terms)
        })
    }
}
