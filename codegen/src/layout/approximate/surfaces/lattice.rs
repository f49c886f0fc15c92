//! An even grid of knots, with bilinear interpolation between them: the table that one would write by
//! hand.
//!
//! It takes far more flash than polynomials do on a smooth surface, but has the fewest steps, and needs
//! no smoothness. The grid starts as the four corners. Whichever axis leaves the larger error then gets
//! more knots, until there is room for the rounding too. The knots need not be a power of two apart.

use super::bilinear::{MapJob, quads};
use super::bounds::SurfaceBounds;
use crate::layout::Plan;
use crate::layout::search::Search;
use crate::program::{Interval, real, truncated};
use crate::verify::{BilinearMap, Plane, RealSurface};

/// The most knots.
const MAX_KNOTS: usize = 1 << 15;

/// The share of the room that the interpolation itself may take.
const MAX_SHARE: f64 = 0.7;

/// A quad is looked at in so many steps each way.
const STEPS: usize = 3;

/// Between those points, its error may be so many times as large.
const UNSEEN: f64 = 1.2;

/// A grid, and how well it follows the bounds.
struct Lattice {
    map: BilinearMap,
    /// For each quad, the error that is left for the lookup.
    budgets: Vec<f64>,
    /// The largest share of the room that is taken: along the lines of each axis, and anywhere.
    shares: [f64; 3],
    /// Where that last one is.
    worst: [f64; 2],
}

/// The plans for the coarsest grid that is found to do.
pub(super) fn plans(bounds: &SurfaceBounds<'_>, search: Search) -> Vec<Plan> {
    let lattice = Lattice::refined(bounds, MAX_KNOTS.min(search.max_flash))
        .filter(|one| one.shares[2] <= MAX_SHARE);
    lattice.map_or(Vec::new(), |Lattice { map, budgets, .. }| {
        MapJob { map: &map, axes: bounds.axes, budgets }.plans(search)
    })
}

/// The place that a fine grid follows worst, for a refusal to name.
pub(super) fn roughest_place(bounds: &SurfaceBounds<'_>, plane: &Plane) -> Option<i128> {
    Some(plane.place(Lattice::refined(bounds, MAX_KNOTS)?.worst.map(truncated)))
}

impl Lattice {
    /// The first grid that leaves enough room, or else the last of at most so many knots.
    fn refined(bounds: &SurfaceBounds<'_>, max_knots: usize) -> Option<Self> {
        let mut counts: [usize; 2] = [1, 1];
        loop {
            crate::interrupt::checkpoint();
            let lattice: Self = Self::new(bounds, counts)?;
            let [along_first, along_second, share] = lattice.shares;
            let axis: usize = usize::from(along_second > along_first);
            // The error goes with the square of the spacing.
            let growth: f64 = (share / MAX_SHARE).sqrt().sqrt().clamp(1.05, 1.5);
            counts[axis] = (counts[axis] as f64 * growth).ceil() as usize;
            let is_too_fine: bool = (counts[0] + 1) * (counts[1] + 1) > max_knots
                || counts[axis] as u128 >= bounds.axes[axis].count();
            if share <= MAX_SHARE || is_too_fine {
                return Some(lattice);
            }
        }
    }

    /// The grid with so many intervals on each axis. `None` if the surface has no value at a knot.
    fn new(bounds: &SurfaceBounds<'_>, counts: [usize; 2]) -> Option<Self> {
        let axes: [Vec<f64>; 2] = [0, 1].map(|axis| {
            let Interval { least, most } = bounds.axes[axis];
            (0..=counts[axis])
                .map(|at| real(least) + real((most - least) * at as i128) / counts[axis] as f64)
                .collect()
        });
        let cells = axes[0]
            .iter()
            .flat_map(|&x| axes[1].iter().map(move |&y| Some(bounds.at([x, y])?.value)));
        let map = BilinearMap { cells: cells.collect::<Option<_>>()?, axes };
        let (mut budgets, mut shares, mut worst) =
            (Vec::<f64>::new(), [0.0_f64; 3], [map.axes[0][0], map.axes[1][0]]);
        for quad in quads(&map) {
            let mut budget: f64 = f64::MAX;
            for steps in (0..=STEPS).flat_map(|down| (0..=STEPS).map(move |across| [down, across]))
            {
                let point: [f64; 2] = [0, 1].map(|axis| {
                    let [from, to] = [0, 1].map(|next| map.axes[axis][quad[axis] + next]);
                    (from + (to - from) * steps[axis] as f64 / STEPS as f64).round()
                });
                let room = bounds.at(point)?;
                let (allowed, error) =
                    (room.radius() - 0.5, UNSEEN * (map.at(point) - room.value).abs());
                let share: f64 = error / allowed.max(f64::MIN_POSITIVE);
                budget = budget.min(allowed - error);
                worst = if share > shares[2] { point } else { worst };
                for (at, counts) in
                    [steps[1] % STEPS == 0, steps[0] % STEPS == 0, true].into_iter().enumerate()
                {
                    shares[at] = if counts { shares[at].max(share) } else { shares[at] };
                }
            }
            budgets.push(budget);
        }
        Some(Self { map, budgets, shares, worst })
    }
}
