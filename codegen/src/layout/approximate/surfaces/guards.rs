//! The last steps of a surface's lookup, which keep the promises that are not about its error.
//!
//! A curve passes zero at a few arguments, but a surface does so along a whole line, which no
//! polynomial follows to the pair. So a *dead zone* turns every small result into 0. With an error of
//! 5, results from −2 to 2 become 0, and near that line the rest of the lookup is held to 3:
//!
//! ```text
//! value       0.1      5.1
//! before     −2 to 3   3 to 8       never below the zone for a positive value, or in it for one above 5
//! after       0 or 3   3 to 8
//! ```
//!
//! A *clamp* keeps results within their limits. Where a surface lies flat along a limit, the lookup
//! before the clamp may then go on rising, so that it need not follow the crease.

use std::fmt;

use super::bounds::{Room, SurfaceBounds};
use crate::layout::Plan;
use crate::layout::plan::Layout;
use crate::program::{Body, Expr, Interval, Role, real, truncated};
use crate::verify::{Approximation, Plane};

/// A surface lies flat along a limit if more than one in so many of its points are there.
const FLAT_SHARE: usize = 16;

/// Between two samples, a surface is taken to change by at most this share of its span.
const SAMPLED_STEP: f64 = 1.0 / 24.0;

/// What follows the rest of a lookup, and so what that has to do itself.
#[derive(Clone, Copy, Default)]
pub(super) struct ResultGuards {
    /// Whether the rest has to give the exact points. Otherwise any that it misses are special cases.
    pub fits_exact_points: bool,
    dead_zone: Option<DeadZone>,
    /// The lower and the upper limit, where results are clamped to it.
    pub clamps: [Option<i128>; 2],
}

#[derive(Clone, Copy)]
struct DeadZone {
    /// Results of up to this size become 0.
    size: i128,
    /// The error that is left for values near zero.
    error: f64,
    /// How far from zero a sampled value has to keep to that error.
    reach: f64,
}

/// The layout that passes another's results through guards.
pub(super) struct Guarded(pub ResultGuards, pub Plan);

impl DeadZone {
    /// The zone that leaves the most error. `None` if no result has to be zero.
    fn of(promise: &Approximation, reach: f64) -> Option<Self> {
        let allowed: f64 = promise.allowance.units;
        let size: f64 = ((allowed - 2.0) / 2.0).ceil().max(0.0);
        let error: f64 = (size + 1.0).min(if size > 0.0 { allowed - size } else { allowed });
        let has_zeros: bool = promise.zero_threshold.is_some() && promise.limits.has(0);
        has_zeros.then(|| Self { size: truncated(size), error, reach: allowed + size + reach })
    }
}

impl ResultGuards {
    /// The guards to try for a sum or a product of curves, from none to all. Those are sampled too
    /// thinly along each line to know where it is near zero.
    pub fn for_curves(promise: &Approximation) -> Vec<Self> {
        let exact = Self { fits_exact_points: true, ..Self::default() };
        let with_zone = DeadZone::of(promise, f64::INFINITY)
            .map(|zone| Self { dead_zone: Some(zone), ..Self::default() });
        let exact = Some(exact).filter(|_| !promise.exact_at.is_empty());
        exact.into_iter().chain([Self::default()]).chain(with_zone).collect()
    }

    /// The guards to try for polynomials and knots. `bounds` are those without any.
    pub fn for_polynomials(promise: &Approximation, bounds: &SurfaceBounds<'_>) -> Vec<Self> {
        let (survey, Interval { least, most }) = (bounds.survey(), promise.limits);
        let is_flat_at = |&limit: &i128| {
            let at_limit =
                survey.iter().filter(|(_, room)| (room.value - real(limit)).abs() <= 0.5);
            at_limit.count() * FLAT_SHARE > survey.len()
        };
        let loose = Self {
            fits_exact_points: false,
            dead_zone: DeadZone::of(promise, SAMPLED_STEP * real(most - least)),
            clamps: [least, most].map(|limit| Some(limit).filter(is_flat_at)),
        };
        let exact = Some(Self { fits_exact_points: true, ..loose })
            .filter(|_| !promise.exact_at.is_empty());
        [loose].into_iter().chain(exact).collect()
    }

    /// These guards, with a clamp at each limit that no corner reaches. The corners are always sampled,
    /// but a fit may overshoot at a peak that lies between two samples.
    pub fn with_peaks_clamped(self, promise: &Approximation, plane: &Plane) -> Self {
        let [xs, ys] = plane.axes.map(|axis| [axis.least, axis.most]);
        let corners = xs.map(|x| ys.map(|y| promise.nearest(plane.place([x, y]))));
        let limits: [i128; 2] = [promise.limits.least, promise.limits.most];
        let peak = |side: usize| {
            Some(limits[side]).filter(|limit| !corners.as_flattened().contains(limit))
        };
        Self { clamps: [0, 1].map(|side| self.clamps[side].or(peak(side))), ..self }
    }

    /// The room before the guards, at a point that has this room after them.
    pub fn room_before(self, mut room: Room, promise: &Approximation) -> Room {
        let is_exact: bool = room.limits[0] == room.limits[1];
        if let Some(zone) = self.dead_zone.filter(|zone| room.value.abs() <= zone.reach) {
            room.near = [room.value - zone.error, room.value + zone.error];
            let Interval { least, most } =
                promise.limits.union(Interval::new(-zone.size, zone.size));
            if !is_exact || room.limits[0] == 0.0 {
                room.limits = [least, most].map(real);
            }
        }
        for (side, far) in [(0, f64::NEG_INFINITY), (1, f64::INFINITY)] {
            let Some(limit) = self.clamps[side].map(real) else { continue };
            let is_allowed: bool = room.near[0] <= limit && limit <= room.near[1];
            if !is_exact || room.limits[side] == limit {
                room.limits[side] = far;
                room.near[side] = if is_allowed { far } else { room.near[side] };
            }
        }
        room
    }

    /// The size of the dead zone, which is 0 if it takes no step.
    fn dead_size(self) -> i128 {
        self.dead_zone.map_or(0, |zone| zone.size)
    }

    pub fn take_steps(self) -> bool {
        self.dead_size() > 0 || self.clamps != [None; 2]
    }
}

impl Layout for Guarded {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        let (Self(guards, rest), size) = (self, self.0.dead_size());
        let raw: Expr = rest.value(body, role, at);
        let mut result: Expr = body.bind("unguarded", raw);
        let from = |least: i128| Interval::new(least, i128::MAX);
        let up_to = |most: i128| Interval::new(i128::MIN, most);
        if let Some(least) = guards.clamps[0] {
            result =
                body.select("raised", result.is_below(least), least, result.within(from(least)));
        }
        if let Some(most) = guards.clamps[1] {
            result =
                body.select("lowered", result.is_above(most), most, result.within(up_to(most)));
        }
        if size > 0 {
            body.explain(|| {
                format!(
                    "A result from -{size} to {size} becomes 0, so that none has the wrong sign."
                )
            });
            let below_zone: Expr = body.choice(result.is_below(-size), &result, 0);
            result = body.select("signed", result.is_above(size), &result, below_zone);
        }
        result
    }
}

impl fmt::Display for Guarded {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "guarded({})", self.1)
    }
}
