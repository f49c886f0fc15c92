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

use super::segmentation::Probe;
use crate::layout::pieces::{MOST_DEGREE, Terms};

/// The first guess is made on so many points, and each scan adds at most so many. More make each
/// exchange slower, and fewer need more scans.
const SAMPLED_POINTS: usize = 24;
const SCANNED_PARTS: usize = 12;

/// A fit that has not settled by then is taken as it is. More would only slow down noisy curves.
const MOST_SCANS: usize = 10;
const MOST_EXCHANGES: usize = 40;

/// A fit that is this near to the best possible is not worth another scan.
const NEAR_ENOUGH: f64 = 0.02;

/// Its floor is the result.
#[derive(Clone)]
pub(in crate::layout) struct Fit {
    pub terms: Terms<f64>,
    /// The most that it strays from the bounds' middle, as a share of the way to a side.
    pub stray: f64,
    /// The points where it comes near to a side.
    pub witnesses: Vec<usize>,
}

/// What a fit is for.
#[derive(Clone, Copy)]
pub(in crate::layout) struct Goal {
    pub degree: usize,
    /// The constant term, if it is not free.
    pub anchor: Option<f64>,
    pub most_stray: f64,
    /// Whether the best fit is wanted. Otherwise the first that is good enough will do.
    pub wants_best: bool,
}

/// At most so many of these points, evenly spread, with both ends.
pub(super) fn spread(points: Range<usize>, most: usize) -> impl Iterator<Item = usize> {
    let count: usize = points.len().min(most);
    (0..count).map(move |at| points.start + at * (points.len() - 1) / (count - 1).max(1))
}

/// Some points in order of x, each with the real values that a polynomial may have there.
pub(in crate::layout) trait Allowances {
    /// The numbers of the points. There is at least one.
    fn points(&self) -> Range<usize>;

    /// It is from 0 to 1.
    fn x(&self, at: usize) -> f64;

    /// The middle of the values that are allowed, and how far they reach from it.
    fn middle_and_reach(&self, at: usize) -> (f64, f64);

    /// A value near the first.
    fn base(&self) -> f64;

    fn keeps_trend(&self, terms: &Terms<f64>) -> bool;

    /// Some of these points, among which is one where the polynomial strays most.
    fn around_worst(&self, _terms: &Terms<f64>, points: Range<usize>) -> Range<usize> {
        points
    }

    /// The best fit of the highest degree that has one, with that degree. A band that `is_short`
    /// takes the lowest degree that nearly does as well, since its high terms would be huge.
    fn best_fit(&self, probe: Probe<'_>, is_short: bool) -> Option<(usize, Fit)> {
        let best = |degree: usize, most_stray: f64| {
            let fit: Fit = self.fit(Goal { degree, anchor: None, most_stray, wants_best: true })?;
            Some((degree, fit))
        };
        let (degree, fit) = (0..=probe.degree).rev().find_map(|degree| best(degree, 1.0))?;
        let good_enough: f64 = (fit.stray + probe.most_stray) / 2.0;
        let lower = (0..degree).filter(|_| is_short).find_map(|lower| best(lower, good_enough));
        lower.or(Some((degree, fit)))
    }

    /// `None` if no polynomial reaches the goal, or the best one breaks the trend.
    fn fit(&self, goal: Goal) -> Option<Fit> {
        let mut working: Vec<usize> = spread(self.points(), SAMPLED_POINTS).collect();
        // No free term moves an anchored polynomial at its origin.
        let is_movable = |at: &usize| goal.anchor.is_none() || self.x(*at) > 0.0;
        working.retain(is_movable);
        let unknowns = goal.degree + usize::from(goal.anchor.is_none());
        let mut reference: Vec<usize> =
            spread(0..working.len(), unknowns + 1).map(|at| working[at]).collect();
        for scans in 1.. {
            let (terms, least_stray) = self.fit_points(&working, &mut reference, goal)?;
            let worst = self.worst_of_each_part(&terms, goal.anchor.is_some());
            let stray = worst.iter().fold(0.0, |most: f64, &(_, stray)| most.max(stray));
            let is_final = stray <= least_stray + NEAR_ENOUGH || scans >= MOST_SCANS;
            if stray < goal.most_stray && (is_final || !goal.wants_best) {
                let witnesses =
                    reference.into_iter().chain(worst.iter().map(|&(at, _)| at)).collect();
                return self.keeps_trend(&terms).then_some(Fit { terms, stray, witnesses });
            }
            if scans >= MOST_SCANS {
                break;
            }
            working
                .extend(worst.iter().filter(|(_, stray)| *stray > least_stray).map(|(at, _)| at));
        }
        None
    }

    /// The best for these points alone, and its stray there, which no fit of all can beat.
    fn fit_points(
        &self,
        working: &[usize],
        reference: &mut Vec<usize>,
        goal: Goal,
    ) -> Option<(Terms<f64>, f64)> {
        let mut solution = self.levelled(reference, goal)?;
        for _ in 0..MOST_EXCHANGES {
            let (terms, level) = solution;
            if level.abs() >= goal.most_stray {
                return None;
            }
            let strays = working.iter().map(|&at| (at, self.stray(&terms, at)));
            let worst = strays.max_by(|one, other| one.1.abs().total_cmp(&other.1.abs()));
            let Some((at, stray)) = worst.filter(|(_, stray)| stray.abs() > level.abs() + 1e-6)
            else {
                break;
            };
            exchange(reference, at, (stray < 0.0) == (level < 0.0));
            solution = self.levelled(reference, goal)?;
        }
        Some((solution.0, solution.1.abs()))
    }

    /// The polynomial that strays equally at the reference points, to either side in turn, and its
    /// stray at the first. With too few points for that, it passes through them.
    fn levelled(&self, reference: &[usize], goal: Goal) -> Option<(Terms<f64>, f64)> {
        let lowest = usize::from(goal.anchor.is_some());
        let unknowns = (goal.degree + 1 - lowest).min(reference.len());
        // Solving for the rise above this keeps large values precise.
        let base = goal.anchor.unwrap_or(self.base());
        let mut rows = [[0.0; MOST_DEGREE + 3]; MOST_DEGREE + 2];
        for (number, (row, &at)) in rows.iter_mut().zip(reference).enumerate() {
            let ((middle, reach), x) = (self.middle_and_reach(at), self.x(at));
            let mut power = if lowest == 0 { 1.0 } else { x };
            for factor in &mut row[..unknowns] {
                (*factor, power) = (power, power * x);
            }
            row[unknowns] = if number % 2 == 0 { reach } else { -reach };
            row[reference.len()] = middle - base;
        }
        let solution = solve(&mut rows[..reference.len()])?;
        let mut terms: Terms<f64> = [0.0; 5];
        terms[lowest..lowest + unknowns].copy_from_slice(&solution[..unknowns]);
        terms[0] += base;
        Some((terms, solution[unknowns]))
    }

    fn worst_of_each_part(&self, terms: &Terms<f64>, is_anchored: bool) -> Vec<(usize, f64)> {
        let start =
            self.points().start + usize::from(is_anchored && self.x(self.points().start) == 0.0);
        let (end, part) = (self.points().end, self.points().len().div_ceil(SCANNED_PARTS));
        let worst = |first: usize| {
            let near: Range<usize> = self.around_worst(terms, first..end.min(first + part));
            let (mut worst, mut at): ((usize, f64), usize) = ((first, 0.0), near.start);
            while at < near.end {
                let (middle, reach) = self.middle_and_reach(at);
                let distance = (middle - value(terms, self.x(at))).abs();
                if distance > worst.1 * reach {
                    worst = (at, distance / reach);
                }
                at += 1;
            }
            worst
        };
        (start..end).step_by(part).map(worst).collect()
    }

    /// Positive if the polynomial lies below the middle.
    fn stray(&self, terms: &Terms<f64>, at: usize) -> f64 {
        let (middle, reach) = self.middle_and_reach(at);
        (middle - value(terms, self.x(at))) / reach
    }
}

#[inline(always)]
pub(super) fn value(terms: &Terms<f64>, x: f64) -> f64 {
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
