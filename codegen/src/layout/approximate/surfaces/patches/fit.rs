//! Fits each patch with a real polynomial in u and v, and finds the fewest terms that all can do with.
//!
//! Remez's exchange needs errors that alternate along a line, so it does not work in two variables.
//! Lawson's algorithm does: it repeats a fit of weighted least squares, and multiplies each point's
//! weight by its error. That converges to the minimax fit, and each round's mean error is a lower bound on
//! that fit's. So most sets of terms are accepted or refused after a round or two.
//!
//! The terms form a staircase, since Horner's rule gains nothing from a gap below a higher term. They
//! are dropped from its corners, the smallest first, for as long as every patch still fits:
//!
//! ```text
//! v²   x
//! v    x   x   x
//! 1    x   x   x   x         the corners are v², u²v and u³
//!      1   u   u²  u³
//! ```
//!
//! The fit is in Chebyshev's polynomials, in which the size of a coefficient is what its term is worth.

use std::f64::consts::PI;

use super::PatchAxis;
use crate::layout::approximate::fit::solve;
use crate::layout::approximate::surfaces::bounds::{Room, SurfaceBounds};
use crate::layout::pieces::{MAX_DEGREE, Terms};
use crate::program::{Interval, power_of_two, real};

/// The highest sum of the two powers in a term.
const MAX_TOTAL_DEGREE: usize = 6;

/// The room for the equations: a column for each term, and one for the right-hand side.
const COLUMNS: usize = (MAX_DEGREE + 1) * (MAX_DEGREE + 1) + 1;

/// The points along each side of a patch. Fewer would miss the peaks of a quartic's error.
const POINTS: usize = 25;

/// The same where there are more than so many patches, and fewer would do. Their degrees are low.
const POINTS_OF_MANY: (usize, usize) = (32, 13);

/// The most rounds in which a fit has to become good enough, and those that polish the last one.
const MAX_ROUNDS: usize = 16;

/// A coefficient for each power of u, and then of v.
pub(super) type Coefficients = Terms<Terms<f64>>;

/// One patch, as a grid of points.
pub(super) struct SampledPatch {
    /// The values of u, and those of v.
    pub along: [Vec<f64>; 2],
    /// The room at each pair of those, in row-major order.
    pub rooms: Vec<Option<Room>>,
    /// Chebyshev's polynomials at each u, and at each v.
    basis: [Vec<Terms<f64>>; 2],
    /// The latest fit, in that basis.
    fit: Coefficients,
}

/// All patches in row-major order, with the terms that are left.
pub(super) struct SampledPatches {
    pub patches: Vec<SampledPatch>,
    /// The greatest u and v of any patch. The basis spans from 0 to there.
    reach: [f64; 2],
    /// The powers of u and v in each term.
    pub powers: Vec<[usize; 2]>,
    /// Whether a fit with those terms has been handed out.
    is_used: bool,
    /// The patch that last refused a fit, and is the likeliest to refuse the next.
    hardest: usize,
}

impl SampledPatches {
    /// `has_fitted` says whether fewer patches have had a fit.
    pub fn of(bounds: &SurfaceBounds<'_>, axes: [PatchAxis<'_>; 2], has_fitted: bool) -> Self {
        let count: usize = axes[0].count(bounds.axes[0]) * axes[1].count(bounds.axes[1]);
        let points: usize =
            if has_fitted && count > POINTS_OF_MANY.0 { POINTS_OF_MANY.1 } else { POINTS };
        let pieces = [0, 1].map(|axis| sampled_pieces(axes[axis], bounds.axes[axis], points));
        let reach: [f64; 2] = [0, 1].map(|axis| {
            pieces[axis][0].iter().map(|&(_, along)| along).fold(f64::MIN_POSITIVE, f64::max)
        });
        let patch = |sides: [&Vec<(f64, f64)>; 2]| {
            let along: [Vec<f64>; 2] =
                sides.map(|side| side.iter().map(|&(_, along)| along).collect());
            let basis = [0, 1].map(|axis| {
                along[axis].iter().map(|one| chebyshev(2.0 * one / reach[axis] - 1.0)).collect()
            });
            let rooms = sides[0]
                .iter()
                .flat_map(|&(x, _)| sides[1].iter().map(move |&(y, _)| bounds.at([x, y])));
            SampledPatch { along, rooms: rooms.collect(), basis, fit: Coefficients::default() }
        };
        let patches =
            pieces[0].iter().flat_map(|row| pieces[1].iter().map(move |column| [row, column]));
        let [of_u, of_v] = [0, 1].map(|axis| 0..=MAX_DEGREE.min(pieces[axis][0].len() - 1));
        let powers = of_u
            .flat_map(|u| of_v.clone().map(move |v| [u, v]))
            .filter(|[u, v]| u + v <= MAX_TOTAL_DEGREE);
        Self {
            patches: patches.map(patch).collect(),
            reach,
            powers: powers.collect(),
            is_used: false,
            hardest: 0,
        }
    }

    pub fn terms(&self) -> usize {
        self.powers.len()
    }

    /// The largest error of a fit of least squares with all the terms, as a share of the room.
    pub fn least_error(&mut self) -> f64 {
        self.patches
            .iter_mut()
            .map(|patch| patch.lawson(&self.powers, 1, f64::MAX))
            .fold(0.0, f64::max)
    }

    /// Drops each term that the patches can do without, in this share of their room. Returns whether
    /// that leaves a fit with other terms than the last call's.
    pub fn drop_terms(&mut self, share: f64) -> bool {
        if !self.fits(&self.powers.clone(), share) {
            return false;
        }
        let mut needed: Vec<[usize; 2]> = vec![[0, 0]];
        let mut sizes: Coefficients = self.sizes();
        loop {
            let is_corner = |&&[u, v]: &&[usize; 2]| {
                !(self.powers.contains(&[u + 1, v])
                    || self.powers.contains(&[u, v + 1])
                    || needed.contains(&[u, v]))
            };
            let smallest =
                self.powers.iter().filter(is_corner).min_by(|[u, v], [other_u, other_v]| {
                    sizes[*u][*v].total_cmp(&sizes[*other_u][*other_v])
                });
            let Some(&smallest) = smallest else { break };
            let fewer: Vec<[usize; 2]> =
                self.powers.iter().copied().filter(|&one| one != smallest).collect();
            match self.fits(&fewer, share) {
                true => (self.powers, self.is_used, sizes) = (fewer, false, self.sizes()),
                false => needed.push(smallest),
            }
        }
        self.patches.iter_mut().for_each(|patch| _ = patch.lawson(&self.powers, MAX_ROUNDS, 0.0));
        !std::mem::replace(&mut self.is_used, true)
    }

    fn fits(&mut self, powers: &[[usize; 2]], share: f64) -> bool {
        crate::interrupt::checkpoint();
        let mut order = (self.hardest..self.patches.len()).chain(0..self.hardest);
        let refusing: Option<usize> =
            order.find(|&at| self.patches[at].lawson(powers, MAX_ROUNDS, share) > share);
        self.hardest = refusing.unwrap_or(self.hardest);
        refusing.is_none()
    }

    /// The largest size that each coefficient has in any patch.
    fn sizes(&self) -> Coefficients {
        std::array::from_fn(|u| {
            std::array::from_fn(|v| {
                self.patches.iter().map(|one| one.fit[u][v].abs()).fold(0.0, f64::max)
            })
        })
    }

    /// A patch's fit, as the coefficients of the powers themselves.
    pub fn coefficients(&self, patch: &SampledPatch) -> Coefficients {
        let [of_u, of_v] = self.reach.map(chebyshev_in_powers);
        let coefficient = |u: usize, v: usize| {
            self.powers.iter().map(|&[i, j]| patch.fit[i][j] * of_u[i][u] * of_v[j][v]).sum()
        };
        std::array::from_fn(|u| std::array::from_fn(|v| coefficient(u, v)))
    }
}

impl SampledPatch {
    /// Fits the terms in at most so many rounds, and returns the largest error as a share of the room. If
    /// `goal` is above 0, it stops once that is reached, or cannot be.
    fn lawson(&mut self, powers: &[[usize; 2]], rounds: usize, goal: f64) -> f64 {
        let ends = |room: &Option<Room>| {
            room.map(|room| room.before_floor(0.0)).filter(|[low, high]| (high - low).is_finite())
        };
        let targets: Vec<(f64, f64)> = self
            .rooms
            .iter()
            .map(|room| {
                ends(room)
                    .map_or((0.0, 0.0), |[low, high]| ((low + high) / 2.0, 2.0 / (high - low)))
            })
            .collect();
        if targets.iter().any(|&(_, tightness)| !(0.0..f64::MAX).contains(&tightness)) {
            return f64::INFINITY;
        }
        let mut weights: Vec<f64> =
            targets.iter().map(|&(_, tightness)| f64::from(tightness > 0.0)).collect();
        let mut best: f64 = f64::INFINITY;
        for _ in 0..rounds {
            let total: f64 = weights.iter().sum();
            if total == 0.0 {
                // Either the fit is perfect, or a clamp gives every result of this patch.
                self.fit = if best.is_finite() { self.fit } else { Coefficients::default() };
                return 0.0;
            }
            weights.iter_mut().for_each(|weight| *weight /= total);
            let Some(fit) = self.least_squares(powers, &targets, &weights) else { break };
            let errors: Vec<f64> = self.errors(&fit, &targets);
            let worst: f64 = errors.iter().copied().fold(0.0, f64::max);
            if worst < best {
                (best, self.fit) = (worst, fit);
            }
            let mean_square: f64 =
                weights.iter().zip(&errors).map(|(weight, error)| weight * error * error).sum();
            if goal > 0.0 && (best <= goal || mean_square > goal * goal) {
                break;
            }
            weights.iter_mut().zip(errors).for_each(|(weight, error)| *weight *= error);
        }
        best
    }

    /// One round. Each target is the middle of a point's room, and 1 over half its width. The points are
    /// a grid, so the sums along v are made once for each u.
    fn least_squares(
        &self,
        powers: &[[usize; 2]],
        targets: &[(f64, f64)],
        weights: &[f64],
    ) -> Option<Coefficients> {
        let (count, width) = (powers.len(), self.basis[1].len());
        let middles = targets
            .iter()
            .filter(|(_, tightness)| *tightness > 0.0)
            .map(|&(middle, tightness)| (middle, tightness.recip()));
        let (lowest, highest) = middles
            .fold((f64::MAX, f64::MIN), |(low, high), (middle, radius)| {
                (low.min(middle - radius), high.max(middle + radius))
            });
        let mut equations: Vec<[f64; COLUMNS]> = vec![[0.0; COLUMNS]; count];
        for (of_u, (targets, weights)) in
            self.basis[0].iter().zip(targets.chunks(width).zip(weights.chunks(width)))
        {
            let (mut products, mut overlaps): (Coefficients, Terms<f64>) = Default::default();
            for (of_v, (&(middle, tightness), weight)) in
                self.basis[1].iter().zip(targets.iter().zip(weights))
            {
                for (v, weighted) in
                    of_v.map(|one| one * weight * tightness * tightness).into_iter().enumerate()
                {
                    overlaps[v] += weighted * (middle - lowest);
                    products[v]
                        .iter_mut()
                        .zip(of_v)
                        .for_each(|(sum, other)| *sum += weighted * other);
                }
            }
            for (equation, &[u, v]) in equations.iter_mut().zip(powers) {
                equation[count] += of_u[u] * overlaps[v];
                equation
                    .iter_mut()
                    .zip(powers)
                    .for_each(|(sum, &[i, j])| *sum += of_u[u] * of_u[i] * products[v][j]);
            }
        }
        // A short last piece leaves its higher terms all but free, and huge ones would widen those of all
        // patches. So each is pulled gently towards 0.
        for (at, [u, v]) in powers.iter().enumerate().skip(1) {
            let likely_size: f64 = (highest - lowest) * power_of_two(4 - (u + v) as i32);
            equations[at][at] += (likely_size * likely_size).recip();
        }
        let (solution, mut fit) = (solve(&mut equations)?, Coefficients::default());
        powers.iter().zip(solution).for_each(|(&[u, v], coefficient)| fit[u][v] = coefficient);
        fit[0][0] += lowest;
        Some(fit)
    }

    /// The size of a fit's error at each point, as a share of the room there.
    fn errors(&self, fit: &Coefficients, targets: &[(f64, f64)]) -> Vec<f64> {
        let values = self.basis[0].iter().flat_map(|of_u| {
            let in_v: Terms<f64> =
                std::array::from_fn(|v| fit.iter().zip(of_u).map(|(row, one)| row[v] * one).sum());
            self.basis[1]
                .iter()
                .map(move |of_v| in_v.iter().zip(of_v).map(|(term, one)| term * one).sum::<f64>())
        });
        values
            .zip(targets)
            .map(|(value, (middle, tightness))| (value - middle).abs() * tightness)
            .collect()
    }
}

/// For each piece of an axis, at most so many arguments, each with how far along it is. As Chebyshev's
/// nodes do, they crowd towards the ends. A straightened axis has them crowd where it is steep, too.
fn sampled_pieces(axis: PatchAxis<'_>, domain: Interval, points: usize) -> Vec<Vec<(f64, f64)>> {
    let nodes =
        || (0..points).map(|at| (1.0 - libm::cos(PI * at as f64 / (points - 1) as f64)) / 2.0);
    let distinct = |mut offsets: Vec<usize>| {
        offsets.sort_unstable();
        offsets.dedup();
        offsets.into_iter()
    };
    let evenly =
        |length: usize| nodes().map(move |node| (node * (length - 1) as f64).round() as usize);
    match axis {
        PatchAxis::Cut(bits) => {
            let piece = |start: i128| {
                let offsets =
                    distinct(evenly((domain.most - start + 1).min(1 << bits) as usize).collect());
                offsets
                    .map(|offset| (real(start) + offset as f64, offset as f64 / real(1 << bits)))
                    .collect()
            };
            (domain.least..=domain.most).step_by(1 << bits).map(piece).collect()
        }
        PatchAxis::Straightened(straightening) => {
            let levels: &[f64] = &straightening.levels;
            let mut climbed: Vec<f64> = vec![0.0];
            levels
                .windows(2)
                .for_each(|two| climbed.push(climbed[climbed.len() - 1] + (two[1] - two[0]).abs()));
            let by_height = nodes().map(|node| {
                climbed
                    .partition_point(|&one| one < node * climbed[levels.len() - 1])
                    .min(levels.len() - 1)
            });
            let offsets = distinct(evenly(levels.len()).chain(by_height).collect());
            vec![
                offsets
                    .map(|offset| (real(domain.least) + offset as f64, levels[offset]))
                    .collect(),
            ]
        }
    }
}

/// Chebyshev's polynomials at a number from −1 to 1.
fn chebyshev(at: f64) -> Terms<f64> {
    let mut all: Terms<f64> = [1.0, at, 0.0, 0.0, 0.0];
    (2..all.len()).for_each(|degree| all[degree] = 2.0 * at * all[degree - 1] - all[degree - 2]);
    all
}

/// The coefficients of each of those, in the powers of a number that goes from 0 to `reach`.
fn chebyshev_in_powers(reach: f64) -> Coefficients {
    let mut all = Coefficients::default();
    (all[0][0], all[1][0], all[1][1]) = (1.0, -1.0, 2.0 / reach);
    for degree in 2..all.len() {
        for power in 0..=degree {
            let raised: f64 =
                power.checked_sub(1).map_or(0.0, |lower| all[degree - 1][lower] * 2.0 / reach);
            all[degree][power] = 2.0 * (raised - all[degree - 1][power]) - all[degree - 2][power];
        }
    }
    all
}
