//! Sampled bounds: for domains with too many places to list.
//!
//! A closure gives the [`RoundingInterval`] at any place on demand, and a piece is fitted to a few
//! dozen samples. Those come from three sources:
//!
//! - Places spread over the piece, more closely towards its ends, as Chebyshev nodes are.
//! - The places of the adaptive sample, where the function jumps, peaks or bends.
//! - The exact places, where the bounds narrow for an exact point or a change of sign.
//!
//! Nothing is known between the samples, so each keeps a margin, and the proof may still refute a
//! plan.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::ErrorBounds;
use crate::layout::approximate::fit::{FitGoal, FitPoints};
use crate::layout::approximate::indices::evenly_spaced;
use crate::layout::approximate::segmentation::{FitProbe, Segmentable};
use crate::layout::exact::symmetry::{Fold, FoldKind};
use crate::layout::pieces::Terms;
use crate::program::{Interval, real};

/// The samples of a piece while the bounds are segmented: how many are spread over it, and the most
/// that are taken from each list of special places. More take longer, and fewer let more proofs
/// fail.
const PROBE_SAMPLES: [usize; 2] = [17, 12];
/// The same for the final fit, on which the terms are rounded.
const FIT_SAMPLES: [usize; 2] = [41, 512];

/// New bounds are tested at up to so many places of each list, and refused at once if one of those
/// allows nothing.
const MAX_TESTED: usize = 1 << 12;

/// The mean width is taken over so many evenly spaced places.
const WIDTH_SAMPLES: usize = 65;

/// This share of the room is left for what lies between the samples, and for the proof.
const MARGIN_SHARE: f64 = 0.03;

/// The least and the greatest of the real numbers whose floor is sure to be allowed. RLIBM uses
/// this name for the real values that round to a correct result.
pub(in crate::layout) type RoundingInterval = [f64; 2];

/// Gives the interval at a place, or `None` if no argument comes there.
type IntervalAt = Rc<dyn Fn(usize) -> Option<RoundingInterval>>;

/// Error bounds as a function of the place.
#[derive(Clone)]
pub(in crate::layout) struct SampledBounds {
    /// The number of places.
    pub length: usize,
    interval_at: IntervalAt,
    /// The places of the adaptive sample, in order.
    adaptive_places: Vec<usize>,
    /// The places of the exact points and the sign changes, in order.
    exact_places: Vec<usize>,
    /// The least interval that holds the bounds at all the places that were tested.
    hull: Interval,
    mean_width: f64,
    /// The least width that was found, apart from the exact places.
    pub min_width: f64,
}

/// The values that a polynomial may have at one x, less the margin.
#[derive(Clone, Copy)]
pub(in crate::layout) struct SamplePoint {
    pub x: f64,
    pub low: f64,
    pub high: f64,
}

/// The samples of one piece, in order of x. A fit needs at least one.
pub(in crate::layout) struct SamplePoints(pub Vec<SamplePoint>);

/// What both intervals allow. If that is nothing, the ends of the result are out of order.
pub(in crate::layout) fn intersection(
    [low, high]: RoundingInterval,
    [least, most]: RoundingInterval,
) -> RoundingInterval {
    [low.max(least), high.min(most)]
}

/// Whether an interval has any width. One with a NaN at an end has none.
fn has_room([low, high]: RoundingInterval) -> bool {
    low < high
}

/// Remembers the intervals at these places. Every piece that is tried asks for them again, and each
/// interval evaluates the function dozens of times.
fn memoised(interval_at: IntervalAt, places: impl Iterator<Item = usize>) -> IntervalAt {
    let known: FxHashMap<usize, OnceCell<Option<RoundingInterval>>> =
        places.map(|place| (place, OnceCell::new())).collect();
    Rc::new(move |place| match known.get(&place) {
        Some(interval) => *interval.get_or_init(|| interval_at(place)),
        None => interval_at(place),
    })
}

/// The part of a sorted list that lies in a range.
fn within(sorted: &[usize], places: Range<usize>) -> &[usize] {
    let [start, end] = [places.start, places.end].map(|end| sorted.partition_point(|&at| at < end));
    &sorted[start..end]
}

/// At most `most` of the places, evenly chosen.
fn some_of(places: &[usize], most: usize) -> impl Iterator<Item = usize> {
    evenly_spaced(0..places.len(), most).map(|at| places[at])
}

impl SampledBounds {
    /// `places` has those of the adaptive sample and then the exact ones, in any order.
    ///
    /// The error is a place at which nothing is allowed, or 0 if no argument comes to any that was
    /// tested.
    pub fn new(
        length: usize,
        interval_at: IntervalAt,
        mut places: [Vec<usize>; 2],
    ) -> Result<Self, usize> {
        for all in &mut places {
            all.sort_unstable();
            all.dedup();
        }
        let [adaptive_places, exact_places] = places;
        let interval_at: IntervalAt =
            memoised(interval_at, adaptive_places.iter().chain(&exact_places).copied());
        let (mut hull, mut min_width, mut widths) = (Interval::NONE, f64::MAX, Vec::new());
        let even = evenly_spaced(0..length, WIDTH_SAMPLES).map(|place| (place, true));
        let others =
            some_of(&exact_places, MAX_TESTED).chain(some_of(&adaptive_places, MAX_TESTED));
        for (place, is_even) in even.chain(others.map(|place| (place, false))) {
            let Some(interval @ [low, high]) = interval_at(place) else { continue };
            if !has_room(interval) {
                return Err(place);
            }
            hull = hull.union(Interval::new(low.floor() as i128, high.floor() as i128));
            widths.extend(is_even.then_some(high - low));
            if exact_places.binary_search(&place).is_err() {
                min_width = min_width.min(high - low);
            }
        }
        if hull == Interval::NONE {
            return Err(0);
        }
        let mean_width: f64 = widths.iter().sum::<f64>() / widths.len().max(1) as f64;
        let min_width: f64 = min_width.min(hull.count() as f64);
        Ok(Self { length, interval_at, adaptive_places, exact_places, hull, mean_width, min_width })
    }

    /// The bounds after a further step of the lookup, which takes each place to its `new_place`.
    /// `None` if they then allow nothing somewhere.
    pub(super) fn remapped(
        &self,
        length: usize,
        new_place: impl Fn(usize) -> usize,
        interval_at: IntervalAt,
    ) -> Option<Self> {
        let places = [&self.adaptive_places, &self.exact_places]
            .map(|all| all.iter().map(|&at| new_place(at)).collect());
        Self::new(length, interval_at, places).ok()
    }

    /// The interval at a place. `None` if no argument comes there.
    pub fn at(&self, place: usize) -> Option<RoundingInterval> {
        (self.interval_at)(place)
    }

    pub(super) fn exact_places_in(&self, places: Range<usize>) -> &[usize] {
        within(&self.exact_places, places)
    }

    /// The samples that a piece's terms are rounded on. `None` if one of them allows nothing.
    pub fn samples_to_fit(&self, span: &Range<usize>) -> Option<SamplePoints> {
        self.samples(span, FIT_SAMPLES)
    }

    /// The samples of a span of places, for counts such as [`PROBE_SAMPLES`]. A short span has all
    /// its places. `None` if nothing is allowed at one of them.
    fn samples(
        &self,
        span: &Range<usize>,
        [even, max_special]: [usize; 2],
    ) -> Option<SamplePoints> {
        let special =
            [&self.adaptive_places, &self.exact_places].map(|all| within(all, span.clone()));
        // The error of a fit changes fastest near the ends, so the smoothstep function 3t² − 2t³
        // moves the samples towards them.
        let place = |at: usize| {
            let share: f64 = at as f64 / (even - 1) as f64;
            let along: f64 = (span.len() - 1) as f64 * share * share * (3.0 - 2.0 * share);
            span.start + along.round() as usize
        };
        let mut places: Vec<usize> = match span.len() <= even {
            true => span.clone().collect(),
            false => (0..even)
                .map(place)
                .chain(special.iter().flat_map(|all| some_of(all, max_special)))
                .collect(),
        };
        places.sort_unstable();
        places.dedup();
        let sample = |place: usize| {
            let interval @ [low, high] = self.at(place)?;
            let x: f64 = (place - span.start) as f64 / span.len() as f64;
            let margin: f64 = MARGIN_SHARE * (high - low) / 2.0;
            Some(has_room(interval).then_some(SamplePoint {
                x,
                low: low + margin,
                high: high - margin,
            }))
        };
        places.into_iter().filter_map(sample).collect::<Option<_>>().map(SamplePoints)
    }
}

impl Segmentable for SampledBounds {
    fn length(&self) -> usize {
        self.length
    }

    fn fits(
        &self,
        span: Range<usize>,
        FitProbe { degree, budget_share, .. }: FitProbe<'_>,
    ) -> bool {
        let goal = FitGoal { degree, fixed_intercept: None, budget_share, wants_best: false };
        let fits = |counts: [usize; 2]| {
            self.samples(&span, counts)
                .is_some_and(|all| all.0.is_empty() || all.fit(goal).is_some())
        };
        // Where the adaptive sample is dense, a few of its places could miss what matters.
        let is_busy: bool =
            within(&self.adaptive_places, span.clone()).len() > 4 * PROBE_SAMPLES[1];
        fits(PROBE_SAMPLES) && (!is_busy || fits([PROBE_SAMPLES[0], FIT_SAMPLES[1]]))
    }
}

impl ErrorBounds for SampledBounds {
    /// Each fold doubles the work of finding an interval, and two leave a quarter of a wave.
    const MAX_FOLDS: usize = 2;

    fn interval(&self) -> Interval {
        self.hull
    }

    fn mean_width(&self) -> f64 {
        self.mean_width
    }

    fn middle(&self, place: usize) -> Option<f64> {
        self.at(place).map(|[low, high]| (low + high - 1.0) / 2.0)
    }

    /// The fold must keep the first places.
    fn folded(&self, fold: &Fold) -> Option<Self> {
        let (kind, negation, kept) = (fold.kind, fold.negation, fold.kept.end);
        let (length, whole) = (self.length, self.interval_at.clone());
        // The lookup subtracts the floor, and total − ⌊v⌋ is ⌊total + 1 − v⌋ unless v is whole.
        let reflected = move |[low, high]: RoundingInterval| match negation {
            Some(total) => [real(total + 1) - high, real(total + 1) - low],
            None => [low, high],
        };
        let interval_at = move |place: usize| {
            let images: [usize; 2] = match kind {
                FoldKind::Mirror(sum) => [sum - place, length],
                FoldKind::Period(period) => [place + period, place + 2 * period],
            };
            let images = images.into_iter().filter(|image| (kept..length).contains(image));
            images.filter_map(&*whole).map(reflected).chain(whole(place)).reduce(intersection)
        };
        self.remapped(kept, |at| if at < kept { at } else { fold.image(at) }, Rc::new(interval_at))
    }
}

impl FitPoints for SamplePoints {
    fn points(&self) -> Range<usize> {
        0..self.0.len()
    }

    fn x(&self, at: usize) -> f64 {
        self.0[at].x
    }

    fn midpoint_and_radius(&self, at: usize) -> (f64, f64) {
        let SamplePoint { low, high, .. } = self.0[at];
        ((low + high) / 2.0, (high - low) / 2.0)
    }

    fn base(&self) -> f64 {
        self.0[0].low
    }

    fn keeps_trend(&self, _: &Terms<f64>) -> bool {
        true
    }
}
