//! The minimax fit: the real polynomial that keeps furthest inside the error bounds, by Remez's
//! exchange algorithm on a finite set of points.
//!
//! Each point allows an interval, with a midpoint and a radius. The *weighted error* of a
//! polynomial p at a point is (midpoint − p(x)) / radius. So p is within the bounds if no weighted
//! error reaches ±1, and a narrow interval pulls the fit through it. A relative error or an exact
//! point thus needs no code of its own here.
//!
//! By the equioscillation theorem, the best polynomial of degree n has its largest error at n + 2
//! points, with alternating signs. The algorithm keeps n + 2 points as its *reference*. It solves
//! for the polynomial whose errors there are equal and alternate, exchanges one of them for the
//! point with the worst error, and repeats. Here a line is fitted to x², with a radius of 1
//! everywhere:
//!
//! ```text
//! reference    line         levelled error    worst point
//! 0, ¼, 1      x − 3/32     3/32              ½, with an error of 5/32
//! 0, ½, 1      x − 1/8      1/8               none is worse, so this line is the best
//! ```
//!
//! The levelled error of any reference is a lower bound on the error of every polynomial (de la
//! Vallée Poussin's theorem). So a piece that is too long is usually refused after a few small
//! systems of equations, which is what makes segmentation affordable.
//!
//! A piece may have a million points, so the exchanges work on a small set of them. All are scanned
//! only to check the result, and to add the worst to that working set.

use std::ops::Range;

use super::indices::evenly_spaced;
use super::segmentation::FitProbe;
use crate::layout::pieces::{MAX_DEGREE, Terms};

/// The size of the first working set. A larger set makes each exchange slower, and a smaller one
/// needs more scans.
const FIRST_WORKING_POINTS: usize = 24;
/// A scan finds the worst point in each of so many parts, and so adds at most so many points.
const SCANNED_PARTS: usize = 12;

/// A fit that has not converged after so many scans is taken as it is. More would only slow down
/// noisy curves.
const MAX_SCANS: usize = 10;
/// The same for the exchanges between two scans.
const MAX_EXCHANGES: usize = 40;

/// A fit whose weighted error is this near to the lower bound is not worth another scan.
const CONVERGED_GAP: f64 = 0.02;

/// A real polynomial that lies within the bounds. Its floor is the result.
#[derive(Clone)]
pub(in crate::layout) struct MinimaxFit {
    pub terms: Terms<f64>,
    /// The size of its largest weighted error: 0 if it passes through every midpoint, and 1 if it
    /// touches a bound.
    pub weighted_error: f64,
    /// The points at which its error peaks, where a rounded version is likeliest to fail.
    pub extrema: Vec<usize>,
}

/// What is asked of a fit.
#[derive(Clone, Copy)]
pub(in crate::layout) struct FitGoal {
    pub degree: usize,
    /// The constant term, if it is not free.
    pub fixed_intercept: Option<f64>,
    /// The share of the error budget that the fit may use: its weighted error must be below this.
    pub budget_share: f64,
    /// Whether the best fit is wanted. Otherwise the first that is good enough will do.
    pub wants_best: bool,
}

/// Points in order of x, each with an interval of the real values that a polynomial may have there.
///
/// Listed and sampled bounds each supply the points, and the provided methods are the algorithm.
/// Callers use [`FitPoints::fit`] and [`FitPoints::best_fit`].
pub(in crate::layout) trait FitPoints {
    /// The indices of the points. There is at least one.
    fn points(&self) -> Range<usize>;

    /// The x of a point, from 0 to 1.
    fn x(&self, at: usize) -> f64;

    /// The middle of the interval at a point, and half its width.
    fn midpoint_and_radius(&self, at: usize) -> (f64, f64);

    /// A value near the first interval. The equations are solved relative to it, for precision.
    fn base(&self) -> f64;

    /// Whether the polynomial's floors at the points are monotone, if they have to be.
    fn keeps_trend(&self, terms: &Terms<f64>) -> bool;

    /// A part of `points` that has the polynomial's largest weighted error. An implementation may
    /// narrow the range, if it has a quicker way than looking at one point after another.
    fn around_worst(&self, _terms: &Terms<f64>, points: Range<usize>) -> Range<usize> {
        points
    }

    /// The best fit of the highest degree that has one, up to the probe's, with that degree.
    ///
    /// A piece that `is_short` would get huge high terms, which would widen those of all pieces. So
    /// it takes the lowest degree that does nearly as well.
    fn best_fit(&self, probe: FitProbe<'_>, is_short: bool) -> Option<(usize, MinimaxFit)> {
        let best = |degree: usize, budget_share: f64| {
            let fit: MinimaxFit = self.fit(FitGoal {
                degree,
                fixed_intercept: None,
                budget_share,
                wants_best: true,
            })?;
            Some((degree, fit))
        };
        let (degree, fit) = (0..=probe.degree).rev().find_map(|degree| best(degree, 1.0))?;
        let good_enough: f64 = (fit.weighted_error + probe.budget_share) / 2.0;
        let lower = (0..degree).filter(|_| is_short).find_map(|lower| best(lower, good_enough));
        lower.or(Some((degree, fit)))
    }

    /// A polynomial that reaches the goal. `None` if none is found, or the one found breaks the
    /// trend.
    fn fit(&self, goal: FitGoal) -> Option<MinimaxFit> {
        let mut working: Vec<usize> = evenly_spaced(self.points(), FIRST_WORKING_POINTS).collect();
        // With a fixed intercept, no other term can change the value at x = 0.
        let is_movable = |at: &usize| goal.fixed_intercept.is_none() || self.x(*at) > 0.0;
        working.retain(is_movable);
        let unknowns = goal.degree + usize::from(goal.fixed_intercept.is_none());
        let mut reference: Vec<usize> =
            evenly_spaced(0..working.len(), unknowns + 1).map(|at| working[at]).collect();
        for scans in 1.. {
            let (terms, lower_bound) = self.fit_working_set(&working, &mut reference, goal)?;
            let worst = self.worst_of_each_part(&terms, goal.fixed_intercept.is_some());
            let error = worst.iter().fold(0.0, |most: f64, &(_, error)| most.max(error));
            let is_final = error <= lower_bound + CONVERGED_GAP || scans >= MAX_SCANS;
            if error < goal.budget_share && (is_final || !goal.wants_best) {
                let extrema =
                    reference.into_iter().chain(worst.iter().map(|&(at, _)| at)).collect();
                return self.keeps_trend(&terms).then_some(MinimaxFit {
                    terms,
                    weighted_error: error,
                    extrema,
                });
            }
            if scans >= MAX_SCANS {
                break;
            }
            working
                .extend(worst.iter().filter(|(_, error)| *error > lower_bound).map(|(at, _)| at));
        }
        None
    }

    /// Makes exchanges until no point of the working set is worse than those of the reference.
    ///
    /// Returns the best polynomial for that set and its weighted error there, which is a lower
    /// bound for all the points. `None` as soon as that bound rules out the goal.
    fn fit_working_set(
        &self,
        working: &[usize],
        reference: &mut Vec<usize>,
        goal: FitGoal,
    ) -> Option<(Terms<f64>, f64)> {
        let mut solution = self.solve_reference(reference, goal)?;
        for _ in 0..MAX_EXCHANGES {
            let (terms, levelled_error) = solution;
            if levelled_error.abs() >= goal.budget_share {
                return None;
            }
            let errors = working.iter().map(|&at| (at, self.weighted_error(&terms, at)));
            let worst = errors.max_by(|one, other| one.1.abs().total_cmp(&other.1.abs()));
            let Some((at, error)) =
                worst.filter(|(_, error)| error.abs() > levelled_error.abs() + 1e-6)
            else {
                break;
            };
            exchange(reference, at, (error < 0.0) == (levelled_error < 0.0));
            solution = self.solve_reference(reference, goal)?;
        }
        Some((solution.0, solution.1.abs()))
    }

    /// The polynomial whose weighted errors at the reference points are equal in size and alternate
    /// in sign, with the error at the first point. If the points are too few for that, the
    /// polynomial passes through their midpoints.
    ///
    /// Point k gives the equation p(xₖ) + (−1)ᵏ · radiusₖ · error = midpointₖ.
    fn solve_reference(&self, reference: &[usize], goal: FitGoal) -> Option<(Terms<f64>, f64)> {
        let lowest = usize::from(goal.fixed_intercept.is_some());
        let unknowns = (goal.degree + 1 - lowest).min(reference.len());
        // Solving for the rise above a base keeps large values precise.
        let base = goal.fixed_intercept.unwrap_or(self.base());
        let mut rows = [[0.0; MAX_DEGREE + 3]; MAX_DEGREE + 2];
        for (number, (row, &at)) in rows.iter_mut().zip(reference).enumerate() {
            let ((midpoint, radius), x) = (self.midpoint_and_radius(at), self.x(at));
            let mut power = if lowest == 0 { 1.0 } else { x };
            for factor in &mut row[..unknowns] {
                (*factor, power) = (power, power * x);
            }
            row[unknowns] = if number % 2 == 0 { radius } else { -radius };
            row[reference.len()] = midpoint - base;
        }
        let solution = solve(&mut rows[..reference.len()])?;
        let mut terms: Terms<f64> = [0.0; 5];
        terms[lowest..lowest + unknowns].copy_from_slice(&solution[..unknowns]);
        terms[0] += base;
        Some((terms, solution[unknowns]))
    }

    /// Scans all the points, and returns the worst of each part with the size of its weighted
    /// error.
    fn worst_of_each_part(
        &self,
        terms: &Terms<f64>,
        has_fixed_intercept: bool,
    ) -> Vec<(usize, f64)> {
        let start = self.points().start
            + usize::from(has_fixed_intercept && self.x(self.points().start) == 0.0);
        let (end, part) = (self.points().end, self.points().len().div_ceil(SCANNED_PARTS));
        let worst = |first: usize| {
            let near: Range<usize> = self.around_worst(terms, first..end.min(first + part));
            let (mut worst, mut at): ((usize, f64), usize) = ((first, 0.0), near.start);
            while at < near.end {
                let (midpoint, radius) = self.midpoint_and_radius(at);
                let distance = (midpoint - evaluate(terms, self.x(at))).abs();
                if distance > worst.1 * radius {
                    worst = (at, distance / radius);
                }
                at += 1;
            }
            worst
        };
        (start..end).step_by(part).map(worst).collect()
    }

    /// The weighted error at a point. It is positive if the polynomial lies below the midpoint.
    fn weighted_error(&self, terms: &Terms<f64>, at: usize) -> f64 {
        let (midpoint, radius) = self.midpoint_and_radius(at);
        (midpoint - evaluate(terms, self.x(at))) / radius
    }
}

/// The value of a real polynomial, by Horner's rule.
#[inline(always)]
pub(super) fn evaluate(terms: &Terms<f64>, x: f64) -> f64 {
    terms[0] + x * (terms[1] + x * (terms[2] + x * (terms[3] + x * terms[4])))
}

/// Puts a point into the reference in place of another, so that the signs of the errors still
/// alternate. `is_on_side_of_first` says whether its error has the sign of the first point's.
fn exchange(reference: &mut Vec<usize>, point: usize, is_on_side_of_first: bool) {
    let (index, count) = (reference.partition_point(|&at| at < point), reference.len());
    let shares_side_with = |index: usize| (index % 2 == 0) == is_on_side_of_first;
    if index < count && shares_side_with(index) {
        reference[index] = point;
    } else if index > 0 && shares_side_with(index - 1) {
        reference[index - 1] = point;
    } else {
        // The point lies beyond an end, and differs in sign from it. The far end makes way.
        reference.insert(index, point);
        reference.remove(if index == 0 { count } else { 0 });
    }
}

/// Solves linear equations by Gauss-Jordan elimination with partial pivoting. Each row has one
/// factor for each unknown, and then its right-hand side. `None` if the system is singular.
pub(super) fn solve<const WIDTH: usize>(rows: &mut [[f64; WIDTH]]) -> Option<[f64; WIDTH]> {
    let count = rows.len();
    for column in 0..count {
        let size = |row: &usize| rows[*row][column].abs();
        let largest = (column..count).max_by(|one, other| size(one).total_cmp(&size(other)))?;
        rows.swap(column, largest);
        let pivot = rows[column];
        for (_, row) in rows.iter_mut().enumerate().filter(|(number, _)| *number != column) {
            let share = row[column] / pivot[column];
            (column..=count).for_each(|at| row[at] -= share * pivot[at]);
        }
    }
    let solution = std::array::from_fn(|at| rows.get(at).map_or(0.0, |row| row[count] / row[at]));
    solution.iter().all(|number: &f64| number.is_finite()).then_some(solution)
}
