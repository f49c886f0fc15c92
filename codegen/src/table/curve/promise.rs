//! Works out the promise that a request makes for some true values.
//!
//! Each step needs the one before it:
//!
//! 1. **The allowance.** A percentage is of the span of the values. A function's span is first
//!    estimated from even samples, since the adaptive sample needs an error to aim for. The
//!    extremes of that sample then settle it.
//! 2. **The limits** are the least and the greatest value, rounded to results.
//! 3. **The exact points,** zeros and signs come from [`exactness`].
//! 4. **The bounds** show whether each argument allows any result, and whether a monotone curve has
//!    to rise or to fall.
//!
//! So most requests that cannot be met are refused here, before any search.

use std::sync::Arc;

use super::{CurveRequest, exactness, true_values};
use crate::layout::approximate::{
    AdaptiveSample, Curve, LARGEST_MODELLED, ListedBounds, unfitted_error,
};
use crate::program::{Coding, Interval};
use crate::table::{Axes, Field};
use crate::verify::{Allowance, Approximation, Plane, Reference};
use crate::{Error, MAX_ENTRIES};

/// A function's span is first estimated at the ends of so many equal parts of its domain.
const SPAN_SAMPLES: i128 = 1 << 10;

/// The curve that a request makes of a field with these true values.
pub(super) fn curve(
    reference: Reference,
    field: &Field,
    request: &CurveRequest,
    axes: &Axes,
) -> Result<Curve, Error> {
    let domain: Interval = match axes.parameters[..] {
        [only] => only.domain,
        _ => Interval::below(axes.count() as usize),
    };
    let mut promise = Approximation {
        reference,
        arguments: axes.argument_coding,
        domain,
        plane: plane_of(axes),
        results: request.results,
        limits: Interval::ANY,
        allowance: Allowance { units: 0.0, share: 0.0 },
        exact_at: Vec::new(),
        zero_threshold: None,
        trend: None,
        period: None,
    };
    let sample: AdaptiveSample = match settle_allowance_and_limits(&mut promise, field, request) {
        // A function that cannot be proved over ranges may still be short enough to list.
        Err(Error::Unsupported(_))
            if promise.is_whole() && domain.count() <= MAX_ENTRIES as u128 =>
        {
            promise.reference = true_values::tabulated(&promise, axes)?;
            settle_allowance_and_limits(&mut promise, field, request)?
        }
        outcome => outcome?,
    };
    promise.period = sample.period(&promise);
    let with_exactness = |with_defaults: bool| {
        let mut promise: Approximation = promise.clone();
        exactness::add_to(&mut promise, with_defaults, field, request, axes)?;
        Ok::<Approximation, Error>(promise)
    };
    let bounded = |promise: &Approximation| {
        with_bounds(promise.clone(), sample.clone(), field, request, axes)
    };
    let exact: Approximation = with_exactness(request.tolerance.is_exact)?;
    match bounded(&exact) {
        Err(Error::NotMonotone { .. }) if request.tolerance.is_exact => {
            as_exact_as_order_allows(with_exactness(false)?, &exact, bounded)
        }
        outcome => outcome,
    }
}

/// The two axes of a table that has just two.
fn plane_of(axes: &Axes) -> Option<Plane> {
    let [first, second] = axes.parameters[..] else { return None };
    let name = |axis: usize| match axes.names.as_ref().map(|names| &names[axis]) {
        Some(name) if !name.is_empty() => name.clone(),
        _ => axes.parameters[axis].name.to_owned(),
    };
    Some(Plane { axes: [first.domain, second.domain], names: [0, 1].map(name) })
}

/// The monotone curve that keeps as many of the default exact results as it can.
///
/// Noise may put an end or a zero out of order, and the order is what was asked for. So `kept`,
/// which has no defaults, gains each point of `exact` and then its zeros and signs, but only if it
/// can still keep an order.
fn as_exact_as_order_allows(
    mut kept: Approximation,
    exact: &Approximation,
    bounded: impl Fn(&Approximation) -> Result<Curve, Error>,
) -> Result<Curve, Error> {
    let mut curve: Curve = bounded(&kept)?;
    for &rank in &exact.exact_at {
        let Err(place) = kept.exact_at.binary_search(&rank) else { continue };
        let mut stricter: Approximation = kept.clone();
        stricter.exact_at.insert(place, rank);
        if let Ok(ordered) = bounded(&stricter) {
            (kept, curve) = (stricter, ordered);
        }
    }
    Ok(bounded(&Approximation {
        zero_threshold: exact.zero_threshold,
        limits: exact.limits,
        ..kept
    })
    .unwrap_or(curve))
}

/// Sets the promise's allowance and limits, and returns the adaptive sample.
///
/// The limits keep each result between the extremes of the values. One beyond them could overflow
/// its type or the user's 12-bit register, or be a sine above 1.
fn settle_allowance_and_limits(
    promise: &mut Approximation,
    field: &Field,
    request: &CurveRequest,
) -> Result<AdaptiveSample, Error> {
    let tolerance = request.tolerance;
    if let Reference::Listed(given) = &promise.reference {
        promise.allowance = tolerance.allowance(given.span())?;
        let mattering = (0..given.wholes.len()).filter(|&at| field.matters_at(at));
        tolerance.check_not_swamped(promise.allowance, mattering.map(|at| given.as_f64(at)))?;
        let Interval { least, most } = Interval::of(&given.wholes);
        promise.limits = Interval::new(least + given.origin, most + given.origin);
        return AdaptiveSample::of(promise);
    }
    let rank = |step: i128| match &promise.plane {
        // Even steps in row-major order might all fall on one edge.
        Some(Plane { axes: [rows, columns], .. }) => {
            let along = |axis: &Interval, part: i128| (axis.most - axis.least) * part.min(31) / 31;
            along(rows, step / 32) * columns.count() as i128 + along(columns, step % 32)
        }
        None => promise.arguments.rank_along(promise.domain, step as f64 / SPAN_SAMPLES as f64),
    };
    let values = (0..=SPAN_SAMPLES).map(|step| promise.value_ranked(rank(step)));
    let values: Vec<f64> = values.filter(|value| value.is_finite()).collect();
    let [least, most] =
        [f64::min, f64::max].map(|pick| values.iter().copied().reduce(pick).unwrap_or(0.0));
    promise.allowance = tolerance.allowance(most - least)?;
    check_can_be_modelled(promise, [least, most], tolerance.is_of_span())?;

    let sample = AdaptiveSample::of(promise)?;
    let extremes @ [least, most] = sample.extremes;
    promise.allowance = tolerance.allowance(most - least)?;
    tolerance.check_not_swamped(promise.allowance, values.into_iter())?;
    check_can_be_modelled(promise, extremes, false)?;
    promise.limits =
        Interval::new(promise.results.nearest_rank(least), promise.results.nearest_rank(most));
    Ok(sample)
}

/// Refuses a function with these extremes if a proof over ranges could not cover it. `may_grow`
/// says that the error is a share of a span that is not yet known.
fn check_can_be_modelled(
    promise: &Approximation,
    [least, most]: [f64; 2],
    may_grow: bool,
) -> Result<(), Error> {
    let Approximation { results, allowance, domain, .. } = *promise;
    // Each pair is run, and the search takes only samples.
    let is_run: bool = promise.surface().is_some() && promise.is_enumerated();
    let (is_share, largest): (bool, f64) = (allowance.share > 0.0 || may_grow, most.max(-least));
    Err(Error::Unsupported(match results {
        _ if usize::BITS < u64::BITS && !is_run => {
            "floats and wide domains need a generator that runs on 64 bits"
        }
        _ if domain.most.max(-domain.least) > LARGEST_MODELLED => {
            "an argument that is proved over ranges must be within 2^40 of zero"
        }
        Coding::Whole if largest > LARGEST_MODELLED as f64 => {
            "a whole result that is proved over ranges must be within 2^40 of zero"
        }
        Coding::Whole if allowance.units <= 0.5 && !is_share && !is_run => {
            "a proof over ranges needs an error above 0.5 for whole results, since rounding takes that \
             much: allow more, or scale the values up"
        }
        Coding::Float if (largest as f32).is_infinite() => {
            "the function has values that are too large for an f32"
        }
        Coding::Float if allowance.units == 0.0 && !is_share => {
            "a float that is computed needs an error above 0"
        }
        _ => return Ok(()),
    }))
}

/// Completes the curve. It finds the bounds at every argument if those are to be listed, and
/// otherwise at the sample's. They show whether the promise can be kept, and with which trend.
fn with_bounds(
    mut promise: Approximation,
    mut sample: AdaptiveSample,
    field: &Field,
    request: &CurveRequest,
    axes: &Axes,
) -> Result<Curve, Error> {
    sample.find_sign_changes(&promise);
    let is_listed: bool = promise.is_few() && promise.results == Coding::Whole;
    let (Interval { least, most }, coding) = (promise.domain, promise.arguments);
    let mut bounds: Result<ListedBounds, usize> = match is_listed {
        true => ListedBounds::of(&promise, least..=most, |place| field.matters_at(place)),
        false => ListedBounds::of(&promise, sample.ranks.iter().copied(), |_| true),
    };
    if let (Ok(unordered), true) = (&bounds, request.tolerance.is_monotone) {
        let dimensions = axes.parameters.len() as u128;
        Error::check_range("the number of dimensions of a monotone curve", dimensions, 1, 1)?;
        let rank =
            |place: usize| if is_listed { least + place as i128 } else { sample.ranks[place] };
        let ordered: ListedBounds = unordered.with_either_trend().map_err(|places| {
            let ranks @ [rise, fall] = places.map(|pair| pair.map(rank));
            Error::NotMonotone {
                rise,
                fall,
                shown: Box::new(ranks.map(|pair| pair.map(|one| coding.show(one)))),
            }
        })?;
        (promise.trend, bounds) = (ordered.trend, Ok(ordered));
    }
    let curve = |listed: Option<ListedBounds>| Curve {
        promise,
        sample: Arc::new(sample),
        listed_bounds: listed,
    };
    match bounds {
        Ok(bounds) => Ok(curve(is_listed.then_some(bounds))),
        Err(place) if is_listed => Err(Error::TooPrecise { arguments: axes.arguments(place) }),
        Err(_) => Err(unfitted_error(&curve(None), None)),
    }
}
