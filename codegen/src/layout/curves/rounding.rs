//! Rounds a cut's real polynomials to whole terms, and checks each point by the lookup's own steps.

use super::cut::{Cut, Piece, Probe};
use super::minimax::{Band, Fit, Goal, spread};
use super::stretch::Stretch;
use crate::layout::Corridor;
use crate::layout::pieces::{Form, Terms};

/// Chebyshev's polynomials for x from 0 to 1, each scaled to lead with 1. Adding a little of one
/// rounds that power's term, and moves the curve least.
const CHEBYSHEV: Terms<Terms<f64>> = [
    [1.0, 0.0, 0.0, 0.0, 0.0],
    [-0.5, 1.0, 0.0, 0.0, 0.0],
    [0.125, -1.0, 1.0, 0.0, 0.0],
    [-0.031_25, 0.562_5, -1.5, 1.0, 0.0],
    [0.007_812_5, -0.25, 1.25, -2.0, 1.0],
];

/// For one piece and form, so many roundings are checked on every point.
const MOST_SCANS: usize = 6;

const MOST_WITNESSES: usize = 96;

/// A piece of so few points keeps no witnesses, since it is as quick to try them all.
const MOST_UNWITNESSED: usize = 8;

/// A piece's real polynomial.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// They are for x as the lookup has it, which ends at `length`.
    pub terms: Terms<f64>,
    pub length: f64,
    /// See [`Fit::stray`].
    pub stray: f64,
}

/// A piece that has been fitted.
pub(super) trait Roundable {
    fn shape(&self) -> Shape;

    /// Whole terms that keep it within the corridor, if the search finds any.
    fn rounded(&mut self, form: &Form) -> Option<Terms<i64>>;
}

/// A piece with its real polynomial. A noisy curve has one for every few points, so it is kept small.
pub(super) struct Fitted<'a> {
    corridor: &'a Corridor,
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

/// `None` if some piece has no fit after all.
pub(super) fn fit_pieces<'a>(
    corridor: &'a Corridor,
    probe: Probe<'_>,
    cut: &Cut,
) -> Option<Vec<Fitted<'a>>> {
    let mut fitted: Vec<Fitted<'a>> = Vec::with_capacity(cut.pieces.len());
    for piece in &cut.pieces {
        fitted.push(Fitted::new(corridor, probe, piece.clone())?);
    }
    Some(fitted)
}

/// 2 to this power.
pub(super) fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

impl<'a> Fitted<'a> {
    fn new(corridor: &'a Corridor, probe: Probe<'_>, piece: Piece) -> Option<Self> {
        if piece.points.is_empty() {
            let nearest: i64 = corridor.best[piece.points.start.min(corridor.len() - 1)];
            let terms: Terms<f64> = [nearest as f64, 0.0, 0.0, 0.0, 0.0];
            let shape = Shape { terms, length: 1.0, stray: 0.0 };
            return Some(Self { corridor, piece, degree: 0, shape, learnt: None });
        }
        let stretch = Stretch::new(corridor, piece.clone());
        let length =
            stretch.place(stretch.points.end) as f64 * power_of_two(-(piece.places.bits as i32));
        let is_short: bool = length <= 0.5 || stretch.points.len() <= 4 * probe.degree;
        let (degree, Fit { terms, stray, witnesses }) = stretch.best_fit(probe, is_short)?;
        let shape = Shape { terms: stretched(terms, 1.0 / length), length, stray };
        let learnt: Option<Box<Learnt>> = (stretch.points.len() > MOST_UNWITNESSED).then(|| {
            let witnesses = witnesses.iter().copied().chain(spread(stretch.points(), 2)).collect();
            Box::new(Learnt { anchored: None, witnesses })
        });
        Some(Self { corridor, piece, degree, shape, learnt })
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
        let Some(trend) = stretch.corridor.trend else { return true };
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
        let stretch = Stretch::new(self.corridor, self.piece.clone());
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

/// Rounds from the highest term down, so that the lower ones make up for each rounding. The two
/// lowest bits of `choices` move the linear term, and each other bit rounds one term the other
/// way.
pub(super) fn rounding(
    mut real: Terms<f64>,
    degree: usize,
    length: f64,
    form: &Form,
    choices: usize,
) -> Terms<i64> {
    let mut terms: Terms<i64> = [0; 5];
    for power in (1..=degree).rev() {
        let unit =
            power_of_two(-form.fractions[power]) * if form.is_negated[power] { -1.0 } else { 1.0 };
        // The product that joins this term has lost on average half of what it may.
        let loss: f64 = match power < degree && form.subtracts(power + 1) {
            true => -form.loss(power + 1).ceil() / 2.0,
            false if power < degree => form.loss(power + 1).ceil() / 2.0,
            false => 0.0,
        };
        let wanted = real[power] / unit + loss;
        let choice = if power == 1 { choices & 3 } else { (choices >> power) & 1 };
        let rounded =
            wanted.round() + [0.0, 1.0, -1.0, 2.0][choice] * (wanted - wanted.round()).signum();
        terms[power] = rounded as i64;
        let mut change = (rounded - wanted) * unit;
        for lower in (0..power).rev() {
            change *= length;
            real[lower] += change * CHEBYSHEV[power][lower];
        }
    }
    terms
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

/// The terms for an x that is `factor` times smaller.
pub(super) fn stretched(mut terms: Terms<f64>, factor: f64) -> Terms<f64> {
    for power in 1..terms.len() {
        terms[power..].iter_mut().for_each(|term| *term *= factor);
    }
    terms
}
