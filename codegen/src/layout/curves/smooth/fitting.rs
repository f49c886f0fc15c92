//! Cuts a sampled corridor into pieces of each degree, and rounds those in the cheapest forms.

use super::sampled::{Enclosed, Sampled};
use crate::Target;
use crate::layout::Plan;
use crate::layout::arithmetic::{Multiplier, WORD_BITS};
use crate::layout::columns::Storage;
use crate::layout::curves::cut::{Cut, Fittable, Probe};
use crate::layout::curves::forms::{Forms, Rounded};
use crate::layout::curves::polynomials::piece_plans;
use crate::layout::curves::{even, halving, indexed, octaves, searched};
use crate::layout::pieces::{MOST_DEGREE, Product, Terms};
use crate::layout::plan::Extent;
use crate::layout::search::frontier;
use crate::program::Interval;

/// How much of the room a real fit may use up. The rest is for rounding it.
const STRAYS: [f64; 3] = [0.45, 0.7, 0.88];

/// The bits of the place that a product of one word may keep, the likeliest first.
const PLACE_BITS: [u32; 5] = [16, 14, 12, 18, 10];

/// Proposes the cuts that are to be tried.
pub(super) type Cuts = fn(Probe<'_>, Target) -> Vec<Cut>;

/// Lowers `most_pieces` to what could still rival the cuts that it finds.
pub(super) fn plans(
    corridor: &Sampled<'_>,
    cuts: Cuts,
    most_pieces: &mut usize,
    target: Target,
) -> Vec<Plan> {
    let mut plans: Vec<Plan> = Vec::new();
    for degree in (0..=MOST_DEGREE).rev() {
        let mut tried: Vec<Cut> = Vec::new();
        for most_stray in STRAYS {
            let probe = Probe { corridor, degree, most_stray, most_pieces: *most_pieces };
            for cut in cuts(probe, target) {
                if tried.iter().any(|earlier| earlier.outline() == cut.outline()) {
                    continue;
                }
                let found: Vec<Plan> = cut_plans(corridor, probe, &cut, target).unwrap_or_default();
                if !found.is_empty() {
                    *most_pieces = (96 + 24 * cut.pieces.len()).min(*most_pieces);
                }
                plans = frontier([plans, found].concat(), |plan| plan.cost);
                tried.push(cut);
            }
        }
        if tried.is_empty() {
            break;
        }
    }
    plans
}

pub(super) fn all_cuts(probe: Probe<'_>, target: Target) -> Vec<Cut> {
    let length: usize = probe.corridor.length();
    let Some(longest) = halving::longest_pieces(probe, length) else { return Vec::new() };
    let aligned = [
        even::cut(probe, &longest, length),
        octaves::cut(probe, &longest),
        indexed::cut(probe, &longest, target),
    ];
    aligned.into_iter().flatten().chain(searched::cuts(probe, target)).collect()
}

fn cut_plans(
    corridor: &Sampled<'_>,
    probe: Probe<'_>,
    cut: &Cut,
    target: Target,
) -> Option<Vec<Plan>> {
    let pieces: Vec<Enclosed> =
        cut.pieces.iter().map(|piece| corridor.fitted(piece, probe)).collect::<Option<_>>()?;
    let bands = || pieces.iter().flat_map(Enclosed::bands);
    let least_width: f64 = bands().map(|[low, high]| high - low).reduce(f64::min)?;
    let values: Interval = bands()
        .map(|[low, high]| Interval::new(low.floor() as i128, high.floor() as i128))
        .reduce(Interval::union)?;
    let extent = Extent::new(&[corridor.length()], values);
    let mut forms = Forms::new(pieces, probe.degree, cut.point(), least_width);
    let found: Vec<Rounded> = cheapest_forms(&mut forms, probe.degree, cut.point(), target);
    let plans_of = |rounded: &Rounded| piece_plans(cut, rounded, &extent, Storage::Fields(target));
    Some(found.iter().flat_map(plans_of).collect())
}

/// The forms that work with the fewest high products, and where those are cheap, with no others.
fn cheapest_forms(
    forms: &mut Forms<Enclosed>,
    degree: usize,
    point: u32,
    target: Target,
) -> Vec<Rounded> {
    let multiplier = Multiplier::of(target);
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
    let in_words = kinds.into_iter().find_map(|(highs, place_bits)| with(highs, place_bits, 32));
    let in_words = in_words
        .or_else(|| [30, 24, 20].into_iter().find_map(|place_bits| with(0, place_bits, 62)));
    let all_high = (multiplier == Multiplier::Long && degree > 0)
        .then(|| with(degree, WORD_BITS, 32))
        .flatten();
    [in_bytes, in_words, all_high].into_iter().flatten().flatten().collect()
}
