//! A corridor that is too long to list, and the pieces that are fitted to samples of it.

use std::ops::Range;

use super::route::Route;
use crate::layout::curves::cut::{Fittable, Piece, Probe};
use crate::layout::curves::minimax::{Band, Goal, spread};
use crate::layout::curves::rounding::{Roundable, Shape, power_of_two, rounding, stretched};
use crate::layout::pieces::{Form, Product, Terms};
use crate::program::Interval;

/// How many samples a piece has, and how many of the survey's places besides: while the corridor is
/// cut, and when the terms are rounded.
const PROBED: [usize; 2] = [17, 12];
const FITTED: [usize; 2] = [41, 512];

/// A route is given up at once if it allows nothing at one of so many of those places.
const MOST_TESTED: usize = 1 << 12;

/// This share of the room is left for what lies between the samples, and for the proof.
const SPARE_SHARE: f64 = 0.03;

pub(super) struct Sampled<'a> {
    route: &'a Route,
    /// The places of the survey's keys, in order.
    surveyed: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Sample {
    x: f64,
    low: f64,
    high: f64,
}

/// They are in order, and there is at least one.
struct Samples(Vec<Sample>);

/// A piece whose rounding is judged as the proof will: by the worst that each step may lose.
pub(super) struct Enclosed {
    /// Their x is as the lookup has it. There are none if no key comes to the piece.
    samples: Vec<Sample>,
    shape: Shape,
    degree: usize,
}

impl<'a> Sampled<'a> {
    /// The error is a key at which nothing is allowed.
    pub fn new(route: &'a Route, keys: &[i128]) -> Result<Self, i128> {
        let inner: Interval = route.ends.inner;
        let keys =
            keys.iter().copied().filter(|&key| inner.has(key)).chain([inner.least, inner.most]);
        let mut surveyed: Vec<(usize, i128)> =
            keys.map(|key| (route.place_of(key) as usize, key)).collect();
        surveyed.sort_unstable();
        surveyed.dedup_by_key(|&mut (place, _)| place);
        let is_closed =
            |place: usize| route.band(place as i128).is_some_and(|[low, high]| !is_open(low, high));
        let mut tested = spread(0..surveyed.len(), MOST_TESTED).map(|at| surveyed[at]);
        let closed: Option<(usize, i128)> = tested.find(|&(place, _)| is_closed(place));
        match closed {
            Some((_, key)) => Err(key),
            None => {
                Ok(Self { route, surveyed: surveyed.into_iter().map(|(place, _)| place).collect() })
            }
        }
    }

    /// `None` if nothing is allowed at one of them.
    fn samples(&self, points: &Range<usize>, [even, surveyed]: [usize; 2]) -> Option<Vec<Sample>> {
        let within = |end: usize| self.surveyed.partition_point(|&place| place < end);
        let surveyed =
            spread(within(points.start)..within(points.end), surveyed).map(|at| self.surveyed[at]);
        // The error of a fit changes fastest near the ends, so the samples are closer there.
        let place = |at: usize| {
            let share: f64 = at as f64 / (even - 1) as f64;
            points.start
                + ((points.len() - 1) as f64 * share * share * (3.0 - 2.0 * share)).round() as usize
        };
        let mut places: Vec<usize> = match points.len() <= even {
            true => points.clone().collect(),
            false => (0..even).map(place).chain(surveyed).collect(),
        };
        places.sort_unstable();
        places.dedup();
        let sample = |place: usize| {
            let [low, high] = self.route.band(place as i128)?;
            let (x, spare) = (
                (place - points.start) as f64 / points.len() as f64,
                SPARE_SHARE * (high - low) / 2.0,
            );
            Some(is_open(low, high).then_some(Sample { x, low: low + spare, high: high - spare }))
        };
        places.into_iter().filter_map(sample).collect()
    }

    /// `None` if it has no fit after all.
    pub fn fitted(&self, piece: &Piece, probe: Probe<'_>) -> Option<Enclosed> {
        let length: f64 = piece.points.len() as f64 * power_of_two(-(piece.places.bits as i32));
        let samples = Samples(self.samples(&piece.points, FITTED)?);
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
}

/// A value that is no number closes a band too.
fn is_open(low: f64, high: f64) -> bool {
    low < high
}

impl Fittable for Sampled<'_> {
    fn length(&self) -> usize {
        self.route.length() as usize
    }

    fn fits(&self, points: Range<usize>, Probe { degree, most_stray, .. }: Probe<'_>) -> bool {
        let goal = Goal { degree, anchor: None, most_stray, wants_best: false };
        let fits = |counts: [usize; 2]| {
            self.samples(&points, counts)
                .is_some_and(|samples| samples.is_empty() || Samples(samples).fit(goal).is_some())
        };
        let within = |end: usize| self.surveyed.partition_point(|&place| place < end);
        let is_busy: bool = within(points.end) - within(points.start) > 4 * PROBED[1];
        fits(PROBED) && (!is_busy || fits([PROBED[0], FITTED[1]]))
    }

    fn crowds_products(&self, _: &[Range<usize>], _: usize) -> bool {
        false
    }
}

impl Band for Samples {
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

impl Enclosed {
    /// The bands of its samples.
    pub fn bands(&self) -> impl Iterator<Item = [f64; 2]> {
        self.samples.iter().map(|sample| [sample.low, sample.high])
    }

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
        let low: f64 = low * x - cut_off * high.max(0.0) - form.loss(power);
        let high: f64 = high * x - cut_off * high.min(0.0);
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
