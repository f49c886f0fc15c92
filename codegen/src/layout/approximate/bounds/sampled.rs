//! Bounds with too many places to list. A piece is fitted to a few dozen of its own.
//!
//! Those are spread over the piece, and joined by the places of the adaptive sample, where the
//! function does something, and by the landmarks, where the bounds narrow for an exact result.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::ErrorBounds;
use crate::layout::approximate::fit::{Allowances, Goal, spread};
use crate::layout::approximate::segmentation::{Bounds, Probe};
use crate::layout::exact::symmetry::{Fold, Motion};
use crate::layout::pieces::Terms;
use crate::program::{Interval, real};

/// How many samples a piece has, and how many of the adaptive sample's places besides: while the
/// bounds are cut, and when the terms are rounded. More take longer, and fewer let more proofs fail.
const PROBED: [usize; 2] = [17, 12];
const FITTED: [usize; 2] = [41, 512];

/// The bounds are given up at once if they allow nothing at one of so many of those places.
const MOST_TESTED: usize = 1 << 12;

/// Their mean width is that at so many even places.
const MEASURED: usize = 65;

/// This share of the room is left for what lies between the samples, and for the proof.
const SPARE_SHARE: f64 = 0.03;

/// The real numbers whose floor is sure to be allowed.
pub(in crate::layout) type Band = [f64; 2];

/// The band at each place. `None` where no argument comes.
type Bands = Rc<dyn Fn(usize) -> Option<Band>>;

#[derive(Clone)]
pub(in crate::layout) struct SampledBounds {
    pub length: usize,
    bands: Bands,
    /// The places of the adaptive sample and of the landmarks, each in order.
    telling: Vec<usize>,
    landmarks: Vec<usize>,
    interval: Interval,
    mean_width: f64,
    /// Away from the landmarks.
    pub least_width: f64,
}

#[derive(Clone, Copy)]
pub(in crate::layout) struct Sample {
    pub x: f64,
    pub low: f64,
    pub high: f64,
}

/// They are in order, and a fit needs at least one.
pub(in crate::layout) struct Samples(pub Vec<Sample>);

/// What both these bands allow.
pub(in crate::layout) fn common([low, high]: Band, [least, most]: Band) -> Band {
    [low.max(least), high.min(most)]
}

/// A value that is no number closes a band too.
fn is_open([low, high]: Band) -> bool {
    low < high
}

/// Every piece asks again for these places, and each band evaluates the function dozens of times.
fn remembering(bands: Bands, places: impl Iterator<Item = usize>) -> Bands {
    let known: FxHashMap<usize, OnceCell<Option<Band>>> =
        places.map(|place| (place, OnceCell::new())).collect();
    Rc::new(move |place| match known.get(&place) {
        Some(band) => *band.get_or_init(|| bands(place)),
        None => bands(place),
    })
}

fn within(sorted: &[usize], places: Range<usize>) -> &[usize] {
    let [start, end] = [places.start, places.end].map(|end| sorted.partition_point(|&at| at < end));
    &sorted[start..end]
}

fn some_of(places: &[usize], most: usize) -> impl Iterator<Item = usize> {
    spread(0..places.len(), most).map(|at| places[at])
}

impl SampledBounds {
    /// The error is a place at which nothing is allowed.
    pub fn new(length: usize, bands: Bands, mut places: [Vec<usize>; 2]) -> Result<Self, usize> {
        for all in &mut places {
            all.sort_unstable();
            all.dedup();
        }
        let [telling, landmarks] = places;
        let bands: Bands = remembering(bands, telling.iter().chain(&landmarks).copied());
        let (mut interval, mut least_width, mut widths) = (Interval::NONE, f64::MAX, Vec::new());
        let even = spread(0..length, MEASURED).map(|place| (place, true));
        let others = some_of(&landmarks, MOST_TESTED).chain(some_of(&telling, MOST_TESTED));
        for (place, is_even) in even.chain(others.map(|place| (place, false))) {
            let Some(band @ [low, high]) = bands(place) else { continue };
            if !is_open(band) {
                return Err(place);
            }
            interval = interval.union(Interval::new(low.floor() as i128, high.floor() as i128));
            widths.extend(is_even.then_some(high - low));
            if landmarks.binary_search(&place).is_err() {
                least_width = least_width.min(high - low);
            }
        }
        if interval == Interval::NONE {
            return Err(0);
        }
        let mean_width: f64 = widths.iter().sum::<f64>() / widths.len().max(1) as f64;
        let least_width: f64 = least_width.min(interval.count() as f64);
        Ok(Self { length, bands, telling, landmarks, interval, mean_width, least_width })
    }

    /// Other bounds, to which `moved` takes each place of these.
    pub(super) fn moved(
        &self,
        length: usize,
        moved: impl Fn(usize) -> usize,
        bands: Bands,
    ) -> Option<Self> {
        let places =
            [&self.telling, &self.landmarks].map(|all| all.iter().map(|&at| moved(at)).collect());
        Self::new(length, bands, places).ok()
    }

    pub fn at(&self, place: usize) -> Option<Band> {
        (self.bands)(place)
    }

    pub(super) fn landmarks_in(&self, places: Range<usize>) -> &[usize] {
        within(&self.landmarks, places)
    }

    /// The samples that a piece's terms are rounded on. `None` if nothing is allowed at one of them.
    pub fn samples_to_fit(&self, points: &Range<usize>) -> Option<Samples> {
        self.samples(points, FITTED)
    }

    fn samples(&self, points: &Range<usize>, [even, telling]: [usize; 2]) -> Option<Samples> {
        let special = [&self.telling, &self.landmarks].map(|all| within(all, points.clone()));
        // The error of a fit changes fastest near the ends, so the samples are closer there.
        let place = |at: usize| {
            let share: f64 = at as f64 / (even - 1) as f64;
            let along: f64 = (points.len() - 1) as f64 * share * share * (3.0 - 2.0 * share);
            points.start + along.round() as usize
        };
        let mut places: Vec<usize> = match points.len() <= even {
            true => points.clone().collect(),
            false => (0..even)
                .map(place)
                .chain(special.iter().flat_map(|all| some_of(all, telling)))
                .collect(),
        };
        places.sort_unstable();
        places.dedup();
        let sample = |place: usize| {
            let band @ [low, high] = self.at(place)?;
            let x: f64 = (place - points.start) as f64 / points.len() as f64;
            let spare: f64 = SPARE_SHARE * (high - low) / 2.0;
            Some(is_open(band).then_some(Sample { x, low: low + spare, high: high - spare }))
        };
        places.into_iter().filter_map(sample).collect::<Option<_>>().map(Samples)
    }
}

impl Bounds for SampledBounds {
    fn length(&self) -> usize {
        self.length
    }

    fn fits(&self, points: Range<usize>, Probe { degree, most_stray, .. }: Probe<'_>) -> bool {
        let goal = Goal { degree, anchor: None, most_stray, wants_best: false };
        let fits = |counts: [usize; 2]| {
            self.samples(&points, counts)
                .is_some_and(|all| all.0.is_empty() || all.fit(goal).is_some())
        };
        let is_busy: bool = within(&self.telling, points.clone()).len() > 4 * PROBED[1];
        fits(PROBED) && (!is_busy || fits([PROBED[0], FITTED[1]]))
    }
}

impl ErrorBounds for SampledBounds {
    /// Each doubles the work of a band, and two leave a quarter of a wave.
    const MOST_FOLDS: usize = 2;

    fn interval(&self) -> Interval {
        self.interval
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
        let (length, whole) = (self.length, self.bands.clone());
        let turned = move |[low, high]: Band| match negation {
            Some(total) => [real(total + 1) - high, real(total + 1) - low],
            None => [low, high],
        };
        let band = move |place: usize| {
            let images: [usize; 2] = match motion {
                Motion::Mirror(sum) => [sum - place, length],
                Motion::Period(period) => [place + period, place + 2 * period],
            };
            let images = images.into_iter().filter(|image| (kept..length).contains(image));
            images.filter_map(&*whole).map(turned).chain(whole(place)).reduce(common)
        };
        self.moved(kept, |at| if at < kept { at } else { fold.image(at) }, Rc::new(band))
    }
}

impl Allowances for Samples {
    fn points(&self) -> Range<usize> {
        0..self.0.len()
    }

    fn x(&self, at: usize) -> f64 {
        self.0[at].x
    }

    fn middle_and_reach(&self, at: usize) -> (f64, f64) {
        let Sample { low, high, .. } = self.0[at];
        ((low + high) / 2.0, (high - low) / 2.0)
    }

    fn base(&self) -> f64 {
        self.0[0].low
    }

    fn keeps_trend(&self, _: &Terms<f64>) -> bool {
        true
    }
}
