//! Rounds the terms of a listed piece, and tries them at each place by the lookup's own steps.
//!
//! That gives narrower terms than the worst case does, which matters most on a bytewise target.

use super::{Forms, Quantise, Roundable, Rounded, Shape, rounding, stretched};
use crate::Target;
use crate::layout::approximate::bounds::{ErrorBounds, ListedBounds, Stretch};
use crate::layout::approximate::fit::{Allowances, Fit, Goal, spread};
use crate::layout::approximate::segmentation::{Piece, Probe};
use crate::layout::arithmetic::power_of_two;
use crate::layout::pieces::{Form, Terms};

/// For one piece and form, so many roundings are checked on every point. More would find a coarser
/// form now and then, at the price of a pass each.
const MOST_SCANS: usize = 6;

/// More would make the quick test of a rounding nearly as slow as the full one.
const MOST_WITNESSES: usize = 96;

/// A piece of so few points keeps no witnesses, since it is as quick to try them all.
const MOST_UNWITNESSED: usize = 8;

/// A piece with its real polynomial. A noisy curve has one for every few points, so it is kept small.
pub(in crate::layout) struct Fitted<'a> {
    bounds: &'a ListedBounds,
    piece: Piece,
    degree: usize,
    shape: Shape,
    learnt: Option<Box<Learnt>>,
}

/// What makes the next rounding of a piece quicker.
#[derive(Default)]
struct Learnt {
    /// Fits whose constant terms are whole already, since no other term can make up for that one.
    anchored: Option<Box<[Terms<f64>]>>,
    /// The points that have ruled a rounding out, and so are tried first.
    witnesses: Vec<usize>,
}

/// The constant terms that suit the points so far, and the points that set those limits.
struct Intercepts {
    least: (i64, usize),
    most: (i64, usize),
}

impl Quantise for ListedBounds {
    type Piece<'a> = Fitted<'a>;

    const FIT_SHARES: [f64; 3] = [0.7, 0.87, 0.98];
    const MOST_PIECES: usize = usize::MAX;
    const FEWEST_PLACE_BITS: u32 = u32::MAX;

    fn width_to_keep(&self) -> f64 {
        self.mean_width()
    }

    fn fitted(&self, probe: Probe<'_>, piece: &Piece) -> Option<Fitted<'_>> {
        Fitted::new(self, probe, piece.clone())
    }

    fn workable(forms: &mut Forms<Fitted<'_>>, target: Target) -> Vec<Rounded> {
        forms.search(target)
    }
}

impl<'a> Fitted<'a> {
    fn new(bounds: &'a ListedBounds, probe: Probe<'_>, piece: Piece) -> Option<Self> {
        if piece.points.is_empty() {
            let nearest: i64 = bounds.best[piece.points.start.min(bounds.len() - 1)];
            let terms: Terms<f64> = [nearest as f64, 0.0, 0.0, 0.0, 0.0];
            let shape = Shape { terms, length: 1.0, stray: 0.0 };
            return Some(Self { bounds, piece, degree: 0, shape, learnt: None });
        }
        let stretch = Stretch::new(bounds, piece.clone());
        let length =
            stretch.place(stretch.points.end) as f64 * power_of_two(-(piece.places.bits as i32));
        let is_short: bool = length <= 0.5 || stretch.points.len() <= 4 * probe.degree;
        let (degree, Fit { terms, stray, witnesses }) = stretch.best_fit(probe, is_short)?;
        let shape = Shape { terms: stretched(terms, 1.0 / length), length, stray };
        let learnt: Option<Box<Learnt>> = (stretch.points.len() > MOST_UNWITNESSED).then(|| {
            let witnesses = witnesses.iter().copied().chain(spread(stretch.points(), 2)).collect();
            Box::new(Learnt { anchored: None, witnesses })
        });
        Some(Self { bounds, piece, degree, shape, learnt })
    }

    fn witnesses(&self) -> &[usize] {
        self.learnt.as_ref().map_or(&[], |learnt| &learnt.witnesses)
    }

    fn anchored_fits(&self, stretch: &Stretch<'_>) -> Box<[Terms<f64>]> {
        let nearest = self.shape.terms[0].round();
        let anchors = [nearest, nearest + (self.shape.terms[0] - nearest).signum()];
        let fit = |anchor: f64| {
            let goal = Goal {
                degree: self.degree,
                anchor: Some(anchor),
                most_stray: 1.0,
                wants_best: true,
            };
            Some(stretched(stretch.fit(goal)?.terms, 1.0 / self.shape.length))
        };
        anchors.into_iter().filter_map(fit).collect()
    }

    fn round_from(
        &mut self,
        real: Terms<f64>,
        stretch: &Stretch<'_>,
        form: &Form,
        scans_left: &mut usize,
    ) -> Option<Terms<i64>> {
        for choices in 0..if self.degree == 0 { 1 } else { 2 << self.degree } {
            let mut terms = rounding(real, self.degree, self.shape.length, form, choices);
            if *scans_left == 0 || !form.can_evaluate(&terms) {
                return None;
            }
            let unwitnessed =
                if self.witnesses().is_empty() { stretch.points.clone() } else { 0..0 };
            let witnesses = self.witnesses().iter().copied().chain(unwitnessed);
            if self.intercepts(stretch, form, &terms, witnesses).middle().is_none() {
                continue;
            }
            *scans_left -= 1;
            let all = self.intercepts(stretch, form, &terms, stretch.points.clone());
            if let Some(intercept) = all.middle() {
                terms[0] = intercept;
                if self.keeps_trend(stretch, form, &terms) {
                    return Some(terms);
                }
            } else if self.witnesses().len() < MOST_WITNESSES {
                self.learnt.get_or_insert_default().witnesses.extend([all.least.1, all.most.1]);
            }
        }
        None
    }

    fn intercepts(
        &self,
        stretch: &Stretch<'_>,
        form: &Form,
        terms: &Terms<i64>,
        points: impl Iterator<Item = usize>,
    ) -> Intercepts {
        let mut found = Intercepts { least: (i64::MIN, 0), most: (i64::MAX, 0) };
        let polynomial = form.without_constant(terms);
        for at in points {
            let higher_terms: i64 = polynomial.at(along(stretch, form.point, at));
            let (least, most) = form.last_sums(stretch.allowed(at));
            if least - higher_terms > found.least.0 {
                found.least = (least - higher_terms, at);
            }
            if most - higher_terms < found.most.0 {
                found.most = (most - higher_terms, at);
            }
        }
        found
    }

    fn keeps_trend(&self, stretch: &Stretch<'_>, form: &Form, terms: &Terms<i64>) -> bool {
        let Some(trend) = stretch.bounds.trend else { return true };
        let higher_terms = form.without_constant(terms);
        let sum = |at: usize| terms[0] + higher_terms.at(along(stretch, form.point, at));
        trend.is_kept_by(stretch.points.clone().map(|at| sum(at) >> form.fractions[0].max(0)))
    }
}

impl Roundable for Fitted<'_> {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn rounded(&mut self, form: &Form) -> Option<Terms<i64>> {
        if self.piece.points.is_empty() {
            let level = (self.shape.terms[0] * power_of_two(form.fractions[0])) as i64;
            return Some([level, 0, 0, 0, 0]);
        }
        let stretch = Stretch::new(self.bounds, self.piece.clone());
        let mut scans_left = MOST_SCANS;
        let free = self.round_from(self.shape.terms, &stretch, form, &mut scans_left);
        if free.is_some() || form.fractions[0] > 1 || self.degree == 0 {
            return free;
        }
        let known = self.learnt.as_mut().and_then(|learnt| learnt.anchored.take());
        let anchored: Box<[Terms<f64>]> = known.unwrap_or_else(|| self.anchored_fits(&stretch));
        let found: Option<Terms<i64>> = anchored
            .iter()
            .find_map(|&real| self.round_from(real, &stretch, form, &mut scans_left));
        self.learnt.get_or_insert_default().anchored = Some(anchored);
        found
    }
}

#[inline(always)]
fn along(stretch: &Stretch<'_>, point: u32, at: usize) -> i64 {
    stretch.place(at) << (point - stretch.places.bits)
}

impl Intercepts {
    fn middle(&self) -> Option<i64> {
        let (least, most) = (self.least.0, self.most.0);
        (least <= most).then(|| least + (most - least) / 2)
    }
}
