//! Surfaces: functions of two whole arguments, and maps with two uneven axes.
//!
//! A surface is reduced to curves as far as its values allow, and each curve then goes through the
//! stages of [`super`] as listed bounds. Only what is left gets polynomials in two variables.
//!
//! ```text
//! values ─▶ bounds ─▶ mirrors ─┬─▶ ratio ─▶ separable      a curve of an angle, perhaps times a size
//!                              ├──────────▶ separable      a sum or a product of two curves
//!                              ├──────────▶ patches        polynomials, perhaps on a straightened axis
//!                              └─▶ lattice ─▶ bilinear     even knots
//! a map ────────────────────────────────────▶ bilinear     a curve for each axis, and four cells
//! ```
//!
//! Take `18000/pi*atan2(y,x)`. It is negated by the sign of y, and then reflected about 9000 by that of
//! x, which leaves a quadrant. Exchanging the two sizes reflects it about 4500, which leaves an octant.
//! There it depends only on the smaller size over the larger, so one curve of that ratio is all.
//!
//! | module | job |
//! |---|---|
//! | [`extremes`] | Finds the least and the greatest value, from which the promise has its limits. |
//! | [`bounds`] | The results that each pair allows. |
//! | [`mirrors`], [`ratio`] | Range reduction. |
//! | [`finer`] | Gives that more bits, where a symmetry is not about a whole number. |
//! | [`separable`], [`patches`], [`bilinear`], [`lattice`] | The four kinds of lookup. |
//! | [`guards`] | Last steps that keep the limits, the zeros and the signs. |
//! | [`trial`] | Runs each plan on a sample, mends what guards can, and keeps the few that matter. |
//!
//! Every stage looks only at samples, and reserves the worst case of each rounding. So a plan may
//! fail its proof, though few do.

mod bilinear;
mod bounds;
mod extremes;
mod finer;
mod guards;
mod lattice;
mod mirrors;
mod patches;
mod ratio;
mod separable;
mod trial;

pub(super) use extremes::extreme_places;

use super::Curve;
use crate::Target;
use crate::layout::Plan;
use crate::layout::plan::{Extent, Layout, min_flash};
use crate::layout::search::Search;
use crate::program::{Body, Expr, Interval, Role};
use crate::verify::Plane;
use bounds::SurfaceBounds;
use guards::ResultGuards;
use trial::Trial;

/// The most arguments along an axis of a surface. Each of its curves is listed.
pub(crate) const LONGEST_AXIS: u128 = 1 << 20;

/// A plan of so many times the flash of the smallest is not worth its speed.
const MAX_FLASH_RATIO: usize = 16;

/// The search for one kind of lookup.
type SurfacePlans = fn(&SurfaceBounds<'_>, Search) -> Vec<Plan>;

/// The promising plans for a curve that has these two axes. The error is a place that is hard to
/// follow, if the search has found one.
pub(super) fn plans(
    curve: &Curve,
    plane: &Plane,
    target: Target,
) -> Result<Vec<Plan>, Option<i128>> {
    let (promise, search) = (&curve.promise, Search::new(target));
    let mut trial = Trial::new(curve, plane, target);
    if let Some(map) = promise.surface().and_then(|(surface, _)| surface.as_map()) {
        trial.offer(bilinear::map_plans(map, promise, plane.axes, search), ResultGuards::default());
        if !trial.kept().is_empty() {
            return trial.finish();
        }
    }
    let bounded =
        |trial: &Trial<'_>| search.within(min_flash(trial.kept()).saturating_mul(MAX_FLASH_RATIO));
    let all = |guards: ResultGuards| SurfaceBounds::of(curve, plane, guards);

    offer_curves(&mut trial, curve, plane, search);
    for guards in ResultGuards::for_polynomials(promise, &all(ResultGuards::default())) {
        let offer = |trial: &mut Trial<'_>, guards: ResultGuards, plans: SurfacePlans| {
            let search: Search = bounded(trial);
            let plans: Vec<Plan> =
                mirrors::plans(&all(guards), search, &|kept| plans(kept, search));
            trial.offer(plans, guards.with_peaks_clamped(promise, plane));
        };
        offer(&mut trial, guards, patches::plans);
        if !guards.fits_exact_points {
            offer(&mut trial, guards, lattice::plans);
        }
    }
    trial.finish().map_err(|place| {
        place.or_else(|| lattice::roughest_place(&all(ResultGuards::default()), plane))
    })
}

/// Offers the plans that are made of curves, in ever costlier forms until one is kept. Curves mostly
/// keep the exact points, the zeros and the signs by themselves, and need no finer unit.
fn offer_curves(trial: &mut Trial<'_>, curve: &Curve, plane: &Plane, search: Search) {
    let separated = |bounds: &SurfaceBounds<'_>| {
        mirrors::plans(bounds, search, &|kept| {
            [separable::plans(kept, search), ratio::plans(kept, search)].concat()
        })
    };
    for is_finer in [false, true] {
        for guards in ResultGuards::for_curves(&curve.promise) {
            let bounds = SurfaceBounds::of(curve, plane, guards);
            let plans: Vec<Plan> = match is_finer {
                true => finer::plans(&bounds, search, separated),
                false => separated(&bounds),
            };
            trial.offer(plans, guards);
            if !trial.kept().is_empty() {
                return;
            }
        }
    }
}

/// The plan of a layout that takes two coordinates from these axes, and gives these values.
fn priced(
    layout: impl Layout + 'static,
    axes: [Interval; 2],
    interval: Interval,
    target: Target,
) -> Option<Plan> {
    Plan::new(layout, &Extent { axes: axes.to_vec(), interval }, target)
}

/// Writes a call of a curve of one coordinate, whose plan counts from the start of that one's `axis`.
/// Each curve is a helper of its own, so that the proof can run it apart from the other coordinate.
fn call_curve(
    body: &mut Body<'_>,
    (heading, role): ([&'static str; 2], Role),
    plan: &Plan,
    (axis, at): (Interval, &Expr),
) -> Expr {
    let places = [("index", Interval::new(0, axis.most - axis.least))];
    let helper: usize =
        body.add_helper(heading, &places, |body, index| plan.value(body, role, index));
    let call: Expr = body.call(helper, &[at.within(axis) - axis.least]);
    body.bind(role.item, call.within(plan.extent().interval))
}
