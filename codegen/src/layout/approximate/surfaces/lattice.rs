//! A grid of knots, with bilinear interpolation between them: the table that one would write by hand.
//!
//! It takes far more flash than polynomials do on a smooth surface, but has the fewest steps, and needs
//! no smoothness. There are two ways to place the knots:
//!
//! - **Even.** The grid starts as the four corners. Whichever axis leaves the larger error then gets
//!   more knots, until there is room for the rounding too. They need not be a power of two apart.
//! - **Graded.** Along each axis, the next knot goes as far on as a straight line can. So knots crowd
//!   where the surface bends, as `x/(x+y+1)` does towards the origin.

use super::bilinear::{MapJob, quads};
use super::bounds::{Room, SurfaceBounds};
use crate::layout::Plan;
use crate::layout::search::Search;
use crate::program::{Interval, real, truncated};
use crate::verify::{BilinearMap, Plane, RealSurface};

/// The most knots.
const MAX_KNOTS: usize = 1 << 15;

/// The share of the room that the interpolation itself may take.
const MAX_SHARE: f64 = 0.7;

/// The share that each axis of a graded grid takes. The first is tried first, since the two seldom do
/// their worst in one place.
const AXIS_SHARES: [f64; 3] = [0.55, 0.33, 0.2];

/// A graded grid is slower, so beside an even one it must have so many times fewer knots.
const MIN_GRADED_SAVING: usize = 2;

/// An axis is graded along so many even lines, beside those through the other's knots.
const EVEN_LINES: usize = 17;

/// The distance to the next knot grows by little at a time, so that it does not leap over a bend.
const LENGTH_GROWTH: f64 = 1.15;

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

/// The plans for the coarsest grids that are found to do.
pub(super) fn plans(bounds: &SurfaceBounds<'_>, search: Search) -> Vec<Plan> {
    let max_knots: usize = MAX_KNOTS.min(search.max_flash);
    let even: Option<Lattice> = Lattice::even(bounds, max_knots).filter(Lattice::leaves_room);
    let max_graded: usize =
        even.as_ref().map_or(max_knots, |even| even.map.cells.len() / MIN_GRADED_SAVING);
    let plans = |Lattice { map, budgets, .. }: Lattice| {
        MapJob { map: &map, axes: bounds.axes, budgets }.plans(search)
    };
    even.into_iter().chain(Lattice::graded(bounds, max_graded)).flat_map(plans).collect()
}

/// The place that a fine grid follows worst, for a refusal to name.
pub(super) fn roughest_place(bounds: &SurfaceBounds<'_>, plane: &Plane) -> Option<i128> {
    Some(plane.place(Lattice::even(bounds, MAX_KNOTS)?.worst.map(truncated)))
}

impl Lattice {
    /// The first even grid that leaves enough room, or else the last of at most so many knots.
    fn even(bounds: &SurfaceBounds<'_>, max_knots: usize) -> Option<Self> {
        let mut counts: [usize; 2] = [1, 1];
        loop {
            let knots = |axis: usize| {
                let Interval { least, most } = bounds.axes[axis];
                let knot = |at: usize| real((most - least) * at as i128) / counts[axis] as f64;
                (0..=counts[axis]).map(|at| real(least) + knot(at)).collect()
            };
            let lattice: Self = Self::new(bounds, [0, 1].map(knots))?;
            let [along_first, along_second, share] = lattice.shares;
            let axis: usize = usize::from(along_second > along_first);
            // The error goes with the square of the spacing.
            let growth: f64 = (share / MAX_SHARE).sqrt().sqrt().clamp(1.05, 1.5);
            counts[axis] = (counts[axis] as f64 * growth).ceil() as usize;
            let is_too_fine: bool = (counts[0] + 1) * (counts[1] + 1) > max_knots
                || counts[axis] as u128 >= bounds.axes[axis].count();
            if lattice.leaves_room() || is_too_fine {
                return Some(lattice);
            }
        }
    }

    /// A graded grid of at most so many knots, that leaves enough room.
    fn graded(bounds: &SurfaceBounds<'_>, max_knots: usize) -> Option<Self> {
        let sides: [SurfaceBounds<'_>; 2] = [bounds.clone(), bounds.transposed()];
        // Each axis is graded on the lines through the other's knots, which are only even at first.
        let mut axes: [Vec<f64>; 2] = [0, 1].map(|axis| bounds.marks(axis, EVEN_LINES));
        axes[1] = graded_knots(&sides[1], &axes[0], AXIS_SHARES[0], max_knots / 2)?;
        for share in AXIS_SHARES {
            for axis in [0, 1] {
                let mut lines: Vec<f64> = bounds.marks(1 - axis, EVEN_LINES);
                lines.extend(&axes[1 - axis]);
                let most: usize = max_knots / axes[1 - axis].len();
                axes[axis] = graded_knots(&sides[axis], &lines, share, most)?;
            }
            let lattice: Self = Self::new(bounds, axes.clone())?;
            if lattice.leaves_room() {
                return Some(lattice);
            }
        }
        None
    }

    /// The grid with these knots on each axis. `None` if the surface has no value at one.
    fn new(bounds: &SurfaceBounds<'_>, axes: [Vec<f64>; 2]) -> Option<Self> {
        crate::interrupt::checkpoint();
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
                    stepped([0, 1].map(|next| map.axes[axis][quad[axis] + next]), steps[axis])
                });
                let (share, left) = room_taken(bounds.at(point)?, map.at(point));
                budget = budget.min(left);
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

    fn leaves_room(&self) -> bool {
        self.shares[2] <= MAX_SHARE
    }
}

/// Whole knots for the first axis, between which straight lines take at most this share of the room, at
/// each of these second arguments. `None` if there would be more than `most`.
fn graded_knots(
    bounds: &SurfaceBounds<'_>,
    lines: &[f64],
    share: f64,
    most: usize,
) -> Option<Vec<f64>> {
    let is_straight_at = |ends @ [from, to]: [f64; 2], y: f64| {
        let (first, last): (f64, f64) = (bounds.at([from, y])?.value, bounds.at([to, y])?.value);
        (1..STEPS).map(|step| stepped(ends, step)).try_for_each(|x| {
            let on_line: f64 = first + (last - first) * (x - from) / (to - from);
            (room_taken(bounds.at([x, y])?, on_line).0 <= share).then_some(())
        })
    };
    let (mut knots, end) = (vec![real(bounds.axes[0].least)], real(bounds.axes[0].most));
    while let Some(&from) = knots.last().filter(|&&last| last < end) {
        crate::interrupt::checkpoint();
        (knots.len() < most).then_some(())?;
        let reaches = |&to: &f64| lines.iter().all(|&y| is_straight_at([from, to], y).is_some());
        let lengths = std::iter::successors(Some(2.0_f64), |length| {
            (from + length < end).then(|| (length * LENGTH_GROWTH).ceil())
        });
        let furthest = lengths.map(|length| end.min(from + length)).take_while(reaches).last();
        knots.push(furthest.unwrap_or(from + 1.0));
    }
    Some(knots)
}

/// The whole argument that is so many of the [`STEPS`] from one knot to the next.
fn stepped([from, to]: [f64; 2], steps: usize) -> f64 {
    (from + (to - from) * steps as f64 / STEPS as f64).round()
}

/// The share of a point's room that an interpolated value takes, and the error that this leaves.
fn room_taken(room: Room, interpolated: f64) -> (f64, f64) {
    let (allowed, error) = (room.radius() - 0.5, UNSEEN * (interpolated - room.value).abs());
    (error / allowed.max(f64::MIN_POSITIVE), allowed - error)
}
