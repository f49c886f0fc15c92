//! The minimax fit: the real polynomial that keeps furthest from its bounds, by Remez's exchange.
//!
//! The best polynomial of degree n strays furthest at n + 2 points, to either side in turn. So the
//! search solves for equal strays at such a reference, swaps in the worst other point, and repeats.
//! For x² from 0 to 1 and a line, the reference ends up as 0, ½ and 1, and the line as x − ⅛.
//!
//! A stray counts as a share of the room at its point, so a narrow bound pulls the fit through it. The
//! search works on a few points, and scans the rest only to find more that matter. Floating point only
//! proposes, with operations that every machine rounds alike.

use std::ops::Range;

use super::indices::evenly_spaced;
use super::segmentation::FitProbe;
use crate::layout::pieces::{MOST_DEGREE, Terms};

/// The first guess is made on so many points, and each scan adds at most so many. More make each
/// exchange slower, and fewer need more scans.
const FIRST_WORKING_POINTS: usize = 24;
const SCANNED_PARTS: usize = 12;

/// A fit that has not settled by then is taken as it is. More would only slow down noisy curves.
const MOST_SCANS: usize = 10;
const MOST_EXCHANGES: usize = 40;

/// A fit that is this near to the best possible is not worth another scan.
const CONVERGED_GAP: f64 = 0.02;

/// Its floor is the result.
#[derive(Clone)]
pub(in crate::layout) struct MinimaxFit {
    pub terms: Terms<f64>,
    /// The most that it strays from the bounds' middle, as a share of the way to a side.
    pub weighted_error: f64,
    /// The points where it comes near to a side.
    pub extrema: Vec<usize>,
}

/// What a fit is for.
#[derive(Clone, Copy)]
pub(in crate::layout) struct FitGoal {
    pub degree: usize,
    /// The constant term, if it is not free.
    pub fixed_intercept: Option<f64>,
    pub budget_share: f64,
    /// Whether the best fit is wanted. Otherwise the first that is good enough will do.
    pub wants_best: bool,
}

/// Some points in order of x, each with the real values that a polynomial may have there.
pub(in crate::layout) trait FitPoints {
    /// The numbers of the points. There is at least one.
    fn points(&self) -> Range<usize>;

    /// It is from 0 to 1.
    fn x(&self, at: usize) -> f64;

    /// The middle of the values that are allowed, and how far they reach from it.
    fn midpoint_and_radius(&self, at: usize) -> (f64, f64);

    /// A value near the first.
    fn base(&self) -> f64;

    fn keeps_trend(&self, terms: &Terms<f64>) -> bool;

    /// Some of these points, among which is one where the polynomial strays most.
    fn around_worst(&self, _terms: &Terms<f64>, points: Range<usize>) -> Range<usize> {
        points
    }

    /// The best fit of the highest degree that has one, with that degree. A band that `is_short`
    /// takes the lowest degree that nearly does as well, since its high terms would be huge.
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

    /// `None` if no polynomial reaches the goal, or the best one breaks the trend.
    fn fit(&self, goal: FitGoal) -> Option<MinimaxFit> {
        let mut working: Vec<usize> = evenly_spaced(self.points(), FIRST_WORKING_POINTS).collect();
        // No free term moves an anchored polynomial at its origin.
        let is_movable = |at: &usize| goal.fixed_intercept.is_none() || self.x(*at) > 0.0;
        working.retain(is_movable);
        let unknowns = goal.degree + usize::from(goal.fixed_intercept.is_none());
        let mut reference: Vec<usize> =
            evenly_spaced(0..working.len(), unknowns + 1).map(|at| working[at]).collect();
        for scans in 1.. {
            let (terms, lower_bound) = self.fit_working_set(&working, &mut reference, goal)?;
            let worst = self.worst_of_each_part(&terms, goal.fixed_intercept.is_some());
            let error = worst.iter().fold(0.0, |most: f64, &(_, error)| most.max(error));
            let is_final = error <= lower_bound + CONVERGED_GAP || scans >= MOST_SCANS;
            if error < goal.budget_share && (is_final || !goal.wants_best) {
                let extrema =
                    reference.into_iter().chain(worst.iter().map(|&(at, _)| at)).collect();
                return self.keeps_trend(&terms).then_some(MinimaxFit {
                    terms,
                    weighted_error: error,
                    extrema,
                });
            }
            if scans >= MOST_SCANS {
                break;
            }
            working
                .extend(worst.iter().filter(|(_, error)| *error > lower_bound).map(|(at, _)| at));
        }
        None
    }

    /// The best for these points alone, and its stray there, which no fit of all can beat.
    fn fit_working_set(
        &self,
        working: &[usize],
        reference: &mut Vec<usize>,
        goal: FitGoal,
    ) -> Option<(Terms<f64>, f64)> {
        let mut solution = self.solve_reference(reference, goal)?;
        for _ in 0..MOST_EXCHANGES {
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

    /// The polynomial that strays equally at the reference points, to either side in turn, and its
    /// stray at the first. With too few points for that, it passes through them.
    fn solve_reference(&self, reference: &[usize], goal: FitGoal) -> Option<(Terms<f64>, f64)> {
        let lowest = usize::from(goal.fixed_intercept.is_some());
        let unknowns = (goal.degree + 1 - lowest).min(reference.len());
        // Solving for the rise above this keeps large values precise.
        let base = goal.fixed_intercept.unwrap_or(self.base());
        let mut rows = [[0.0; MOST_DEGREE + 3]; MOST_DEGREE + 2];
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

    /// Positive if the polynomial lies below the middle.
    fn weighted_error(&self, terms: &Terms<f64>, at: usize) -> f64 {
        let (midpoint, radius) = self.midpoint_and_radius(at);
        (midpoint - evaluate(terms, self.x(at))) / radius
    }
}

#[inline(always)]
pub(super) fn evaluate(terms: &Terms<f64>, x: f64) -> f64 {
    terms[0] + x * (terms[1] + x * (terms[2] + x * (terms[3] + x * terms[4])))
}

/// Takes a point into the reference so that the sides still alternate.
fn exchange(reference: &mut Vec<usize>, point: usize, is_on_side_of_first: bool) {
    let (place, count) = (reference.partition_point(|&at| at < point), reference.len());
    let shares_side_with = |place: usize| (place % 2 == 0) == is_on_side_of_first;
    if place < count && shares_side_with(place) {
        reference[place] = point;
    } else if place > 0 && shares_side_with(place - 1) {
        reference[place - 1] = point;
    } else {
        reference.insert(place, point);
        reference.remove(if place == 0 { count } else { 0 });
    }
}

/// Gauss and Jordan's elimination. Each row has as many factors as there are rows, then its sum.
fn solve(rows: &mut [[f64; MOST_DEGREE + 3]]) -> Option<[f64; MOST_DEGREE + 2]> {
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
