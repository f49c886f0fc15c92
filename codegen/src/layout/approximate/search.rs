//! The driver of the pipeline: takes a curve through each reduction that suits it, and gathers the
//! plans.
//!
//! ```text
//! plans                          decides whether to sample, to list, or to store the values
//! ├─ surfaces::plans             two dimensions ────────────────────────────────▶ listed_plans
//! ├─ fitted_plans
//! │  ├─ unreduced_plans          several dimensions, or huge numbers ──────────▶ listed_plans
//! │  └─ CurveSearch              each frame, and each reduction proposed in it
//! │     ├─ try_listed            bounds for every place, or every run ─────────▶ listed_plans
//! │     ├─ try_sampled           bounds on demand ─▶ symmetries ─▶ polynomials
//! │     └─ refine_smallest       fewer guards, a squeeze, and a list
//! └─ lossless and coarse         for curves that are too rough for polynomials
//!
//! listed_plans                   symmetries ─▶ runs ─▶ knots and polynomials
//! ```
//!
//! The main choice is between the two kinds of bounds. Listed bounds let each rounding be tried at
//! every place, which gives narrower terms and can keep an order, but takes time in step with the
//! number of places. Sampled bounds take about as long for any domain, but a plan from them may
//! fail its proof.
//!
//! Most constants here only prune the search. They change its time and the size of the lookup, and
//! never whether a lookup is right.

use std::sync::Arc;

use super::bounds::{ErrorBounds, ListedBounds, SampledBounds, runs, squeeze, symmetries};
use super::quantisation::coarse;
use super::reconstruction::LevelScale;
use super::reduction::{CoordinateFrame, Ends, ReducedLookup, Reduction, SplitBySign, proposals};
use super::segmentation::{self, FitProbe, knots, uniform};
use super::{Curve, LARGEST_MODELLED, LONGEST_AXIS, polynomials, surfaces};
use crate::layout::arithmetic::WORDS;
use crate::layout::exact::axes::in_each_order;
use crate::layout::plan::{Extent, min_flash};
use crate::layout::search::{Search, pareto_front};
use crate::layout::{Plan, table_plans};
use crate::program::{Coding, Interval};
use crate::verify::{Approximation, Plane};
use crate::{Error, MAX_ENTRIES, Target};

/// A function's bounds are listed at once if they have at most 2 to this power of places. A longer
/// list would be slower to search than samples are, for terms that are only a few bits narrower.
const LISTED_BITS: u32 = 16;

/// Only listed bounds can keep an order, so a monotone function may have 2 to this power of runs,
/// counted over all its periods. The proof of the order looks at each.
const MONOTONE_BITS: u32 = 20;

/// If those runs are too long, a periodic reduction gets so many more bits. That takes several
/// seconds, but is better than a refusal.
const LAST_RESORT_BITS: u32 = 2;

/// Pieces that are fitted to a list leave no room to spare, so a proof over ranges has to look
/// closely at each, every time that it repeats. With more repeats than this, it would take many
/// seconds.
const MAX_LISTED_REPEATS: u128 = 256;

/// The values that are fitted as they are. Beyond these, a value and its fraction would not fit in
/// 64 bits, and a double would be too coarse for the fit.
const FITTED_VALUES: Interval = Interval { least: -1 << 46, most: 1 << 46 };

/// Larger values are fitted in a unit that leaves them so many bits.
const GRADE_BITS: u32 = 40;

/// A curve counts as smooth if a fit shrinks it this many times. The lossless layouts are then not
/// worth their time.
const SMOOTH_SAVING: u128 = 32;

/// A surface with an axis of at most so many arguments also has its rows fitted one by one.
const FEW_ROWS: u128 = 32;

/// Where so few places are left, storing them all is tried too. More seldom beat the pieces.
const MAX_STORED: usize = 256;

/// Sampled pieces that take so many times the flash of the smallest plan are not worth their speed.
const MAX_FLASH_RATIO: usize = 24;

/// Pieces for more periods of a wave than this would be past [`MAX_FLASH_RATIO`]. So once such a
/// wave has a plan, only periodic reductions are tried.
const MAX_UNFOLDED_PERIODS: f64 = 100.0;

/// The `bits` of each [`squeeze`] that is tried. They leave 3 pieces of 4, and 7 of 8. A finer
/// squeeze would not pay for its two steps.
const SQUEEZES: [u32; 2] = [2, 3];

/// The promising plans for a curve whose axes have these lengths.
///
/// A plan from samples may fail its proof. The caller may then ask again with `lists_all`, for
/// plans that were checked at every argument. If there is no plan, the error names an argument at
/// which the curve is hard to follow.
pub(crate) fn plans(
    curve: &Curve,
    lengths: &[usize],
    lists_all: bool,
    target: Target,
) -> Result<Vec<Plan>, Error> {
    let promise = &curve.promise;
    let is_smooth = |plans: &[Plan]| {
        let packed_bytes: u128 = promise.domain.count() * u128::from(promise.limits.bits()) / 8;
        (min_flash(plans) as u128) * SMOOTH_SAVING < packed_bytes
    };
    let may_sample: bool = !promise.is_rounded() && !lists_all;
    let mut plans: Vec<Plan> = Vec::new();
    let is_surface = |plane: &&Plane| {
        let is_modelled: bool = Interval::new(-LARGEST_MODELLED, LARGEST_MODELLED)
            .covers(promise.limits.union(plane.axes[0]).union(plane.axes[1]));
        is_modelled && plane.axes.iter().all(|axis| (2..=LONGEST_AXIS).contains(&axis.count()))
    };
    if let Some(plane) = promise.plane.as_ref().filter(is_surface) {
        let found = if lists_all { Err(None) } else { surfaces::plans(curve, plane, target) };
        if promise.domain.count() > MAX_ENTRIES as u128 {
            return found.map_err(|hardest| unfitted_error(curve, hardest));
        }
        plans = found.unwrap_or_default();
        let is_small: bool = promise.domain.count() <= 1 << LISTED_BITS
            || (promise.is_few() && plane.axes.iter().any(|axis| axis.count() <= FEW_ROWS));
        if is_smooth(&plans) && !is_small {
            return Ok(plans);
        }
    }
    // Floats and wide domains have no list of values to fall back on.
    if !promise.is_whole() || promise.domain.count() > MAX_ENTRIES as u128 {
        return fitted_plans(curve, lengths, may_sample, target);
    }
    let is_function_sampled: bool = may_sample && promise.function().is_some();
    if is_function_sampled {
        plans = fitted_plans(curve, lengths, true, target).unwrap_or_default();
        if is_smooth(&plans) {
            return Ok(plans);
        }
    }

    // A list, or a function that is rough: look at what every argument allows.
    let listed: ListedBounds =
        curve.listed_bounds.clone().map_or_else(|| list_bounds(curve), Ok)?;
    if !is_function_sampled || listed.len() > 1 << LISTED_BITS {
        let list = Curve { listed_bounds: Some(listed.clone()), ..curve.clone() };
        let may_sample: bool = may_sample && !is_function_sampled;
        plans.extend(fitted_plans(&list, lengths, may_sample, target).unwrap_or_default());
    }
    if !is_smooth(&plans) {
        plans.extend(table_plans(&listed.preferred, lengths, target));
        plans.extend(coarse::plans(&listed, &curve.exact_places(), lengths, target));
    }
    Ok(plans)
}

/// Lists the bounds of a curve that came without them, because it was to be proved over ranges.
fn list_bounds(curve: &Curve) -> Result<ListedBounds, Error> {
    let domain: Interval = curve.promise.domain;
    let bounds = ListedBounds::of(&curve.promise, domain.least..=domain.most, |_| true);
    let ordered = |bounds: ListedBounds| match curve.promise.trend {
        Some(trend) => bounds.with_trend(trend).map_err(|[place, _]| place),
        None => Ok(bounds),
    };
    let refusal = |place: usize| unfitted_error(curve, Some(domain.least + place as i128));
    bounds.and_then(ordered).map_err(refusal)
}

/// The plans that are made of pieces. Unless `may_sample`, they come only from the curve's listed
/// bounds.
fn fitted_plans(
    curve: &Curve,
    lengths: &[usize],
    may_sample: bool,
    target: Target,
) -> Result<Vec<Plan>, Error> {
    let promise = &curve.promise;
    let modelled = Interval::new(-LARGEST_MODELLED, LARGEST_MODELLED);
    let is_reducible: bool =
        lengths.len() == 1 && modelled.covers(promise.domain.union(promise.limits));
    if let Some(listed) = curve.listed_bounds.as_ref().filter(|_| !is_reducible) {
        return Ok(unreduced_plans(listed, &curve.exact_places(), lengths, Search::new(target)));
    }
    let results: Interval = if promise.results == Coding::Whole { promise.limits } else { WORDS };
    let extent = Extent { axes: vec![promise.arguments.hull(promise.domain)], interval: results };
    let mut curve_search = CurveSearch {
        extent,
        search: Search::new(target),
        may_sample,
        plans: Vec::new(),
        smallest: None,
        hardest: None,
    };
    curve_search.try_curve(&Arc::new(curve.clone()));

    let CurveSearch { extent, search, mut plans, hardest, .. } = curve_search;
    let Interval { least, most } = promise.domain;
    // No reduction served both signs of a float, but each sign may have one of its own.
    if plans.is_empty() && promise.arguments == Coding::Float && least < 0 && most > 0 {
        let side = |part: Interval| fitted_plans(&curve.within(part), lengths, may_sample, target);
        let sides = [side(Interval::new(least, -1))?, side(Interval::new(0, most))?];
        plans = search.compose(&extent, sides, SplitBySign);
    }
    if plans.is_empty() { Err(unfitted_error(curve, hardest)) } else { Ok(plans) }
}

/// The error for a curve that no plan follows, with an argument to blame and any advice.
///
/// An argument that allows no result is blamed first, then a zero under a purely relative error,
/// then the rank `hardest`, and otherwise the steepest part of the curve.
pub(crate) fn unfitted_error(curve: &Curve, hardest: Option<i128>) -> Error {
    let (promise, sample) = (&curve.promise, &curve.sample);
    let lacks_room =
        |&rank: &i128| promise.allowed(promise.arguments.number_ranked(rank)).is_none();
    if let Some(place) =
        hardest.filter(|&place| promise.surface().is_some() && !promise.value_at(place).is_finite())
    {
        return promise.undefined_at(place);
    }
    let zero: Option<i128> = sample.crossing(promise).filter(|_| promise.allowance.units == 0.0);
    let of_order: &str =
        promise.trend.map_or("", |_| "It may also be too steep there to be proved monotone");
    let (rank, advice): (i128, &str) = match (
        sample
            .ranks
            .iter()
            .copied()
            .chain(hardest.filter(|_| promise.plane.is_some()))
            .find(lacks_room),
        zero,
    ) {
        (Some(rank), _) => (rank, "No result of its type is near enough to the value there"),
        (_, Some(rank)) => (rank, "Near a zero, a relative error needs one in units beside it"),
        _ => (hardest.unwrap_or_else(|| sample.steepest_rank(promise)), of_order),
    };
    Error::Unfitted { near: promise.show(rank), advice }
}

/// The plans without range reduction: for several dimensions, and for numbers that are too large to
/// reduce. `exact` has the places of the exact points.
fn unreduced_plans(
    bounds: &ListedBounds,
    exact: &[usize],
    lengths: &[usize],
    search: Search,
) -> Vec<Plan> {
    let extent = Extent::new(lengths, bounds.interval());
    if !FITTED_VALUES.covers(extent.interval) {
        let step: i128 = 1 << extent.interval.bits().saturating_sub(GRADE_BITS);
        let fit = |grades: ListedBounds| unreduced_plans(&grades, exact, lengths, search);
        let unit = coarse::CoarseUnit { step, base: extent.interval.least / step * step };
        return unit.plans(bounds, exact, lengths, search.target, fit).unwrap_or_default();
    }
    in_each_order(&bounds.preferred, &extent, search.target, |order| {
        let bounds = bounds.rearranged(|values| order.apply(values));
        match (2..bounds.len()).contains(&order.row_length()) {
            true => polynomials::row_plans(&bounds, order.row_length(), search),
            false => listed_plans(&bounds, search),
        }
    })
}

/// The plans for listed bounds of one dimension, after each symmetry and with or without runs.
pub(super) fn listed_plans(bounds: &ListedBounds, search: Search) -> Vec<Plan> {
    let pieces = |bounds: &ListedBounds| {
        [knots::plans(bounds, search), polynomials::listed_plans(bounds, search)].concat()
    };
    symmetries::plans(bounds, search, &|bounds, _| {
        let stored = (bounds.len() <= MAX_STORED).then(|| search.plans(&bounds.preferred));
        let fitted: Vec<Plan> = runs::plans(bounds, search, pieces);
        pareto_front([stored.unwrap_or_default(), fitted].concat(), |plan| plan.cost)
    })
}

/// The search among the reductions of a curve of one argument.
struct CurveSearch {
    extent: Extent,
    search: Search,
    /// Whether plans may be fitted to sampled bounds.
    may_sample: bool,
    /// The whole lookups that have been found so far.
    plans: Vec<Plan>,
    /// The reduction of the smallest plan, unless its bounds were listed and so leave nothing to
    /// refine.
    smallest: Option<Arc<Reduction>>,
    /// The rank of an argument near which some reduction allowed nothing.
    hardest: Option<i128>,
}

impl CurveSearch {
    /// Tries each reduction that is proposed in each frame, and then refines the best.
    fn try_curve(&mut self, curve: &Arc<Curve>) {
        let Approximation { arguments, domain, period, .. } = curve.promise;
        let span: f64 = arguments.value_ranked(domain.most) - arguments.value_ranked(domain.least);
        let has_many_periods: bool =
            period.is_some_and(|length| span > MAX_UNFOLDED_PERIODS * length);
        for frame in CoordinateFrame::all(curve) {
            // Computing a float's bits directly suits a relative error. With an error in units it
            // is only a fallback, for values that no fixed point holds.
            let is_fallback: bool = matches!(frame.scale, LevelScale::FloatBits { .. })
                && curve.promise.allowance.share == 0.0;
            if is_fallback && !self.plans.is_empty() {
                continue;
            }
            let (flat, frame) = (Ends::flat(&frame), Arc::new(frame));
            if flat.cover_all_keys() {
                let lookup = ReducedLookup::Flat(frame, flat);
                self.plans.extend(Plan::new(lookup, &self.extent, self.search.target));
                continue;
            }
            for reduction in proposals::all(&frame, &flat, self.search.target) {
                let is_hopeless: bool = has_many_periods && !self.plans.is_empty();
                if reduction.is_periodic() || !is_hopeless {
                    self.try_reduction(reduction);
                }
            }
        }
        self.refine_smallest();
    }

    /// Fits pieces for one reduction, to listed or to sampled bounds.
    fn try_reduction(&mut self, reduction: Reduction) {
        let promise = reduction.frame.promise();
        let is_monotone: bool = promise.trend.is_some();
        // Nothing shows what a list does between its samples.
        let prefers_list: bool = is_monotone || !self.may_sample || promise.function().is_none();
        match reduction.listed_length() {
            Some(length) if length <= 1 << LISTED_BITS || prefers_list => {
                self.try_listed(&reduction, LISTED_BITS)
            }
            _ if !self.may_sample => {}
            _ if is_monotone => {
                let bits: u32 = MONOTONE_BITS - reduction.counts().count().ilog2();
                self.try_listed(&reduction, bits);
                if self.plans.is_empty() && reduction.is_periodic() {
                    self.try_listed(&reduction, bits + LAST_RESORT_BITS);
                }
            }
            _ => self.try_sampled(Arc::new(reduction)),
        }
    }

    /// Fits pieces to a reduction's sampled bounds. If none is found, short bounds are listed
    /// instead.
    fn try_sampled(&mut self, reduction: Arc<Reduction>) {
        let search: Search = self.bounded_search();
        let segmenter = |probe: FitProbe<'_>| segmentation::all(probe, search.target);
        // A period's symmetries cost less than they save, so it is not tried without them.
        let is_periodic: bool = reduction.is_periodic();
        let pieces = self.sampled_plans(&reduction, &|bounds, is_folded_fully| {
            let is_tried: bool = is_folded_fully || !is_periodic;
            if is_tried { polynomials::plans(bounds, search, &segmenter) } else { Vec::new() }
        });
        if pieces.is_empty() && reduction.length() <= 1 << LISTED_BITS {
            self.try_listed(&reduction, LISTED_BITS);
        } else if self.add(&reduction, pieces) {
            self.smallest = Some(reduction);
        }
    }

    /// Tries on the best reduction what takes too long to try on all: fewer guards, a squeeze, and
    /// listed bounds.
    fn refine_smallest(&mut self) {
        let Some(guarded) = self.smallest.clone() else { return };
        guarded.with_fewer_guards().into_iter().for_each(|lighter| self.try_reduction(lighter));
        let (smallest, search) = (self.smallest.clone().unwrap_or(guarded), self.bounded_search());
        let squeezed_plans = |bounds: &SampledBounds, is_folded_fully: bool| {
            let squeezes = SQUEEZES.into_iter().filter(|_| is_folded_fully);
            let uniform = |probe: FitProbe<'_>| uniform::of_rows(probe, probe.bounds.length());
            let pieces = |squeezed: &SampledBounds| polynomials::plans(squeezed, search, &uniform);
            squeezes.flat_map(|bits| squeeze::plans(bounds, bits, search, pieces)).collect()
        };
        let squeezed: Vec<Plan> = self.sampled_plans(&smallest, &squeezed_plans);
        self.add(&smallest, squeezed);
        self.try_listed(&smallest, LISTED_BITS);
    }

    /// The search, limited to plans that are not far larger than the smallest so far.
    fn bounded_search(&self) -> Search {
        self.search.within(min_flash(&self.plans).saturating_mul(MAX_FLASH_RATIO))
    }

    /// The plans that `pieces` gives for a reduction's sampled bounds, as they are and after each
    /// symmetry. Its second argument says that no further symmetry follows.
    fn sampled_plans(
        &mut self,
        reduction: &Arc<Reduction>,
        pieces: &dyn Fn(&SampledBounds, bool) -> Vec<Plan>,
    ) -> Vec<Plan> {
        let bounds = reduction.sampled_bounds().inspect_err(|&rank| self.hardest = Some(rank));
        bounds.map_or(Vec::new(), |bounds| symmetries::plans(&bounds, self.search, pieces))
    }

    /// Fits pieces to a list of a reduction's bounds. Each rounding is then tried on the lookup's
    /// own steps, so no guards are needed.
    ///
    /// The list comes from the bounds of each argument, if those are at hand. Otherwise it is made
    /// from sampled bounds, and has up to 2^`max_bits` runs.
    fn try_listed(&mut self, reduction: &Reduction, max_bits: u32) {
        let (reduction, search) = (Arc::new(reduction.without_guards()), self.search);
        let promise = reduction.frame.promise();
        let in_runs = |length: usize, listed: Option<(ListedBounds, u32)>| {
            let Some((bounds, shift)) = listed else { return Vec::new() };
            let extent = Extent::new(&[length], bounds.interval());
            let ordered = if promise.trend.is_some() {
                bounds.with_either_trend().ok()
            } else {
                Some(bounds)
            };
            let plans = ordered.map_or(Vec::new(), |bounds| listed_plans(&bounds, search));
            runs::in_runs(&extent, shift, plans, search)
        };
        let of_samples = |bounds: &SampledBounds| {
            let repeats: u128 =
                reduction.counts().count() * (reduction.length() / bounds.length) as u128;
            let is_provable: bool = promise.is_enumerated() || repeats <= MAX_LISTED_REPEATS;
            in_runs(bounds.length, is_provable.then(|| runs::listed(bounds, max_bits)).flatten())
        };
        let pieces: Vec<Plan> = match reduction.listed_length() {
            Some(_) => in_runs(reduction.length(), reduction.listed_bounds(0)),
            // Only listed bounds can be folded so as to keep an order, so the list comes first.
            None if promise.trend.is_some() => {
                let bounds =
                    reduction.sampled_bounds().inspect_err(|&rank| self.hardest = Some(rank));
                bounds.map_or(Vec::new(), |bounds| of_samples(&bounds))
            }
            None => self.sampled_plans(&reduction, &|bounds, is_folded_fully| {
                if is_folded_fully { of_samples(bounds) } else { Vec::new() }
            }),
        };
        if self.add(&reduction, pieces) {
            self.smallest = None;
        }
    }

    /// Adds the whole lookup for each plan of a reduction's pieces. Returns whether one of them is
    /// the smallest so far.
    fn add(&mut self, reduction: &Arc<Reduction>, pieces: Vec<Plan>) -> bool {
        let (extent, target, cases) = (&self.extent, self.search.target, reduction.special_cases());
        let whole = |pieces: Plan| {
            let rest: Plan =
                Plan::new(ReducedLookup::Pieces(reduction.clone(), pieces), extent, target)?;
            cases.ahead_of(rest, extent, target)
        };
        let plans: Vec<Plan> = pieces.into_iter().filter_map(whole).collect();
        let has_smallest: bool = min_flash(&plans) < min_flash(&self.plans);
        self.plans.extend(plans);
        has_smallest
    }
}
