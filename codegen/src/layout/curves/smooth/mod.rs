//! Lookups for a function whose arguments are too many to list, or are floats.
//!
//! A [survey] finds where the function has to be looked at. A [frame] drops the sign and chooses
//! the unit of the results, and a [route] folds what repeats. What is left is cut and rounded as any
//! corridor is, but from [samples](sampled). So nothing here is sure: each plan has yet to be proved.

mod ends;
mod fold;
mod frame;
mod join;
mod levels;
mod listed;
mod measure;
mod periods;
mod proposals;
mod route;
mod sampled;
mod sides;
mod survey;

use std::rc::Rc;

use ends::Ends;
use frame::Frame;
use levels::Scale;
use route::{Route, Routed};
use sampled::{Enclosed, Sampled};
use sides::Sides;
pub(crate) use survey::Survey;

use super::cut::{Cut, Fittable, Probe};
use super::forms::{Forms, Rounded};
use super::polynomials::piece_plans;
use super::{even, halving, indexed, octaves, searched};
use crate::layout::Plan;
use crate::layout::arithmetic::{Multiplier, WORD_BITS, WORDS};
use crate::layout::columns::Storage;
use crate::layout::pieces::{MOST_DEGREE, Product, Terms};
use crate::layout::plan::Extent;
use crate::layout::search::{Search, frontier};
use crate::program::{Coding, Interval};
use crate::verify::Course;
use crate::{Error, Target};

/// How much of the room a real fit may use up. The rest is for rounding it.
const STRAYS: [f64; 3] = [0.45, 0.7, 0.88];

const MOST_PIECES: usize = 1 << 12;

/// These leave 3 pieces of 4, and 7 of 8.
const SQUEEZES: [u32; 2] = [2, 3];

/// The bits of the place that a product of one word may keep, the likeliest first.
const PLACE_BITS: [u32; 5] = [16, 14, 12, 18, 10];

/// The promising plans, which take the argument as it is. The error names a place if there is none.
pub(crate) fn smooth_plans(
    course: &Course,
    survey: &Survey,
    target: Target,
) -> Result<Vec<Plan>, Error> {
    let arguments: Interval = course.arguments.hull(course.domain);
    let results: Interval = if course.results == Coding::Whole { course.limits } else { WORDS };
    let extent = Extent { axes: vec![arguments], interval: results };
    let (mut plans, mut hardest): (Vec<Plan>, Option<i128>) = (Vec::new(), None);
    let (mut most_pieces, mut smallest): (usize, Option<Rc<Route>>) = (MOST_PIECES, None);
    let least_flash =
        |plans: &[Plan]| plans.iter().map(|plan| plan.cost.flash).min().unwrap_or(usize::MAX);
    for frame in Frame::all(course, survey).into_iter().map(Rc::new) {
        // An error in units gains nothing from a pattern, unless no fixed point can hold the values.
        if matches!(frame.scale, Scale::Pattern { .. })
            && course.allowance.share == 0.0
            && !plans.is_empty()
        {
            break;
        }
        let keys: Vec<i128> = frame.surveyed_keys(survey);
        let flat = Ends::flat(&frame, &keys);
        if flat.meet() {
            plans.extend(Plan::new(Routed { frame, ends: flat, pieces: None }, &extent, target));
            continue;
        }
        for route in proposals::routes(&frame, &keys, &flat, target).into_iter().map(Rc::new) {
            let Ok(corridor) = Sampled::new(&route, &keys).inspect_err(|&key| hardest = Some(key))
            else {
                continue;
            };
            let found: Vec<Plan> = routed(
                &route,
                fitted_plans(&corridor, cuts, &mut most_pieces, target),
                &extent,
                target,
            );
            if least_flash(&found) < least_flash(&plans) {
                smallest = Some(route);
            }
            plans.extend(found);
        }
    }
    if let Some(route) = smallest {
        plans.extend(routed(&route, listed::plans(&route, target), &extent, target));
        let keys: Vec<i128> = route.frame.surveyed_keys(survey);
        for route in
            SQUEEZES.map(|bits| Rc::new(Route { squeeze: Some(bits), ..Route::clone(&route) }))
        {
            let fitted =
                |corridor: Sampled<'_>| fitted_plans(&corridor, even_cut, &mut most_pieces, target);
            plans.extend(routed(
                &route,
                Sampled::new(&route, &keys).map(fitted).unwrap_or_default(),
                &extent,
                target,
            ));
        }
    }
    let Interval { least, most } = course.domain;
    if plans.is_empty() && course.arguments == Coding::Float && least < 0 && most > 0 {
        let side = |domain: Interval| {
            smooth_plans(&Course { domain, ..course.clone() }, &survey.within(domain), target)
        };
        let sides = [side(Interval::new(least, -1))?, side(Interval::new(0, most))?];
        plans = Search::new(target).compose(&extent, sides, Sides);
    }
    if plans.is_empty() {
        let near: i128 = hardest.unwrap_or_else(|| survey.busiest(course));
        return Err(Error::Unfitted { near: course.arguments.show(near) });
    }
    Ok(plans)
}

/// The whole lookup for each of these plans of a route's pieces.
fn routed(route: &Rc<Route>, pieces: Vec<Plan>, extent: &Extent, target: Target) -> Vec<Plan> {
    let whole = |pieces: Plan| {
        let (frame, ends) = (route.frame.clone(), route.ends.clone());
        Plan::new(Routed { frame, ends, pieces: Some((route.clone(), pieces)) }, extent, target)
    };
    pieces.into_iter().filter_map(whole).collect()
}

/// Lowers `most_pieces` to what could still rival the cuts that it finds.
fn fitted_plans(
    corridor: &Sampled<'_>,
    cuts: fn(Probe<'_>, Target) -> Vec<Cut>,
    most_pieces: &mut usize,
    target: Target,
) -> Vec<Plan> {
    let mut plans: Vec<Plan> = Vec::new();
    for degree in (0..=MOST_DEGREE).rev() {
        let mut tried: Vec<Cut> = Vec::new();
        for most_stray in STRAYS {
            let probe = Probe { corridor, degree, most_stray, most_pieces: *most_pieces };
            for cut in cuts(probe, target) {
                if tried.iter().any(|earlier| earlier.is_like(&cut)) {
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

fn even_cut(probe: Probe<'_>, _: Target) -> Vec<Cut> {
    let length: usize = probe.corridor.length();
    halving::longest_pieces(probe, length)
        .and_then(|longest| even::cut(probe, &longest, length))
        .into_iter()
        .collect()
}

fn cuts(probe: Probe<'_>, target: Target) -> Vec<Cut> {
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
    Some(
        found
            .iter()
            .flat_map(|rounded| piece_plans(cut, &forms, rounded, &extent, Storage::Fields(target)))
            .collect(),
    )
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
