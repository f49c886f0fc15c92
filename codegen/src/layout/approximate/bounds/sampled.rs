//! Bounds with too many places to list. A piece is fitted to a few dozen of its own.
//!
//! Those are spread over the piece, and joined by the places of the adaptive sample, where the
//! function does something, and by the landmarks, where the bounds narrow for an exact result.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::ErrorBounds;
use crate::layout::approximate::fit::{FitGoal, FitPoints};
use crate::layout::approximate::indices::evenly_spaced;
use crate::layout::approximate::segmentation::{FitProbe, Segmentable};
use crate::layout::exact::symmetry::{Fold, Motion};
use crate::layout::pieces::Terms;
use crate::program::{Interval, real};

/// How many samples a piece has, and how many of the adaptive sample's places besides: while the
/// bounds are cut, and when the terms are rounded. More take longer, and fewer let more proofs fail.
const PROBE_SAMPLES: [usize; 2] = [17, 12];
const FIT_SAMPLES: [usize; 2] = [41, 512];

/// The bounds are given up at once if they allow nothing at one of so many of those places.
const MOST_TESTED: usize = 1 << 12;

/// Their mean width is that at so many even places.
const WIDTH_SAMPLES: usize = 65;

/// This share of the room is left for what lies between the samples, and for the proof.
const MARGIN_SHARE: f64 = 0.03;

/// The real numbers whose floor is sure to be allowed.
pub(in crate::layout) type RoundingInterval = [f64; 2];

/// The band at each place. `None` where no argument comes.
type IntervalAt = Rc<dyn Fn(usize) -> Option<RoundingInterval>>;

#[derive(Clone)]
pub(in crate::layout) struct SampledBounds {
    pub length: usize,
    interval_at: IntervalAt,
    /// The places of the adaptive sample and of the landmarks, each in order.
    adaptive_places: Vec<usize>,
    exact_places: Vec<usize>,
    hull: Interval,
    mean_width: f64,
    /// Away from the landmarks.
    pub least_width: f64,
}

#[derive(Clone, Copy)]
pub(in crate::layout) struct SamplePoint {
    pub x: f64,
    pub low: f64,
    pub high: f64,
}

/// They are in order, and a fit needs at least one.
pub(in crate::layout) struct SamplePoints(pub Vec<SamplePoint>);

/// What both these bands allow.
pub(in crate::layout) fn intersection(
    [low, high]: RoundingInterval,
    [least, most]: RoundingInterval,
) -> RoundingInterval {
    [low.max(least), high.min(most)]
}

/// A value that is no number closes a band too.
fn has_room([low, high]: RoundingInterval) -> bool {
    low < high
}

/// Every piece asks again for these places, and each band evaluates the function dozens of times.
fn memoised(interval_at: IntervalAt, places: impl Iterator<Item = usize>) -> IntervalAt {
    let known: FxHashMap<usize, OnceCell<Option<RoundingInterval>>> =
        places.map(|place| (place, OnceCell::new())).collect();
    Rc::new(move |place| match known.get(&place) {
        Some(interval) => *interval.get_or_init(|| interval_at(place)),
        None => interval_at(place),
    })
}

fn within(sorted: &[usize], places: Range<usize>) -> &[usize] {
    let [start, end] = [places.start, places.end].map(|end| sorted.partition_point(|&at| at < end));
    &sorted[start..end]
}

fn some_of(places: &[usize], most: usize) -> impl Iterator<Item = usize> {
    evenly_spaced(0..places.len(), most).map(|at| places[at])
}

impl SampledBounds {
    /// The error is a place at which nothing is allowed.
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
        let (mut hull, mut least_width, mut widths) = (Interval::NONE, f64::MAX, Vec::new());
        let even = evenly_spaced(0..length, WIDTH_SAMPLES).map(|place| (place, true));
        let others =
            some_of(&exact_places, MOST_TESTED).chain(some_of(&adaptive_places, MOST_TESTED));
        for (place, is_even) in even.chain(others.map(|place| (place, false))) {
            let Some(interval @ [low, high]) = interval_at(place) else { continue };
            if !has_room(interval) {
                return Err(place);
            }
            hull = hull.union(Interval::new(low.floor() as i128, high.floor() as i128));
            widths.extend(is_even.then_some(high - low));
            if exact_places.binary_search(&place).is_err() {
                least_width = least_width.min(high - low);
            }
        }
        if hull == Interval::NONE {
            return Err(0);
        }
        let mean_width: f64 = widths.iter().sum::<f64>() / widths.len().max(1) as f64;
        let least_width: f64 = least_width.min(hull.count() as f64);
        Ok(Self {
            length,
            interval_at,
            adaptive_places,
            exact_places,
            hull,
            mean_width,
            least_width,
        })
    }

    /// Other bounds, to which `moved` takes each place of these.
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

    pub fn at(&self, place: usize) -> Option<RoundingInterval> {
        (self.interval_at)(place)
    }

    pub(super) fn exact_places_in(&self, places: Range<usize>) -> &[usize] {
        within(&self.exact_places, places)
    }

    /// The samples that a piece's terms are rounded on. `None` if nothing is allowed at one of them.
    pub fn samples_to_fit(&self, span: &Range<usize>) -> Option<SamplePoints> {
        self.samples(span, FIT_SAMPLES)
    }

    fn samples(
        &self,
        span: &Range<usize>,
        [even, adaptive_places]: [usize; 2],
    ) -> Option<SamplePoints> {
        let special =
            [&self.adaptive_places, &self.exact_places].map(|all| within(all, span.clone()));
        // The error of a fit changes fastest near the ends, so the samples are closer there.
        let place = |at: usize| {
            let share: f64 = at as f64 / (even - 1) as f64;
            let along: f64 = (span.len() - 1) as f64 * share * share * (3.0 - 2.0 * share);
            span.start + along.round() as usize
        };
        let mut places: Vec<usize> = match span.len() <= even {
            true => span.clone().collect(),
            false => (0..even)
                .map(place)
                .chain(special.iter().flat_map(|all| some_of(all, adaptive_places)))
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
        let is_busy: bool =
            within(&self.adaptive_places, span.clone()).len() > 4 * PROBE_SAMPLES[1];
        fits(PROBE_SAMPLES) && (!is_busy || fits([PROBE_SAMPLES[0], FIT_SAMPLES[1]]))
    }
}

impl ErrorBounds for SampledBounds {
    /// Each doubles the work of a band, and two leave a quarter of a wave.
    const MOST_FOLDS: usize = 2;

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
        let (motion, negation, kept) = (fold.motion, fold.negation, fold.kept.end);
        let (length, whole) = (self.length, self.interval_at.clone());
        let reflected = move |[low, high]: RoundingInterval| match negation {
            Some(total) => [real(total + 1) - high, real(total + 1) - low],
            None => [low, high],
        };
        let interval_at = move |place: usize| {
            let images: [usize; 2] = match motion {
                Motion::Mirror(sum) => [sum - place, length],
                Motion::Period(period) => [place + period, place + 2 * period],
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
