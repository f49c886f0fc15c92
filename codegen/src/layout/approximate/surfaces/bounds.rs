//! The error bounds of a surface: which results each pair of arguments allows.
//!
//! They are computed on demand, and also between whole arguments, where a list is interpolated. A
//! reduction makes new bounds of old ones: a point then allows only what all that come to it do.

use std::rc::Rc;

use super::guards::ResultGuards;
use crate::layout::approximate::Curve;
use crate::layout::approximate::indices::evenly_spaced;
use crate::program::{Interval, real, truncated};
use crate::verify::{Approximation, Plane};

/// The share of the error that is kept in hand, since only samples are looked at.
const SAMPLING_MARGIN: f64 = 0.02;

/// The same for a proof on boxes, which have to shrink as that margin does.
const MODELLING_MARGIN: f64 = 0.1;

/// A first look at a surface takes so many points along each axis.
const SURVEYED: usize = 19;

/// The results that one point allows.
#[derive(Clone, Copy)]
pub(super) struct Room {
    pub value: f64,
    /// A result must lie between these for its error.
    pub near: [f64; 2],
    /// It must also lie between these whole numbers.
    pub limits: [f64; 2],
}

/// The room at each point of two axes.
#[derive(Clone)]
pub(super) struct SurfaceBounds<'a> {
    pub axes: [Interval; 2],
    /// Whether the values between whole arguments are only interpolated.
    pub is_listed: bool,
    /// Whether the error is the larger of one in units and a share of the value.
    pub has_two_errors: bool,
    /// Gives `None` for a point that no pair comes to.
    room: Rc<dyn Fn([f64; 2]) -> Option<Room> + 'a>,
}

impl Room {
    /// The numbers whose floor is sure to be allowed, if they are multiples of `unit`. As in a proof on
    /// boxes, a floor may lose anything up to 1 less that unit.
    pub fn before_floor(self, unit: f64) -> [f64; 2] {
        let (Self { near: [low, high], limits: [least, most], .. }, loss) =
            (self, 1.0 - unit.min(1.0));
        [least.max(low + loss), high.min(most + loss)]
    }

    /// The room for a result that is to be subtracted from `total`.
    pub fn negated(self, total: f64) -> Self {
        let negated = |[low, high]: [f64; 2]| [total - high, total - low];
        Self { value: total - self.value, near: negated(self.near), limits: negated(self.limits) }
    }

    /// What two points that share a result both allow, where either may be absent.
    pub fn shared(one: Option<Self>, other: Option<Self>) -> Option<Self> {
        let both = |one: [f64; 2], other: [f64; 2]| [one[0].max(other[0]), one[1].min(other[1])];
        let (Some(one), Some(other)) = (one, other) else { return one.or(other) };
        let value: f64 = (one.value + other.value) / 2.0;
        Some(Self {
            value,
            near: both(one.near, other.near),
            limits: both(one.limits, other.limits),
        })
    }

    /// How far a result may be from the value, apart from the limits.
    pub fn radius(self) -> f64 {
        (self.value - self.near[0]).min(self.near[1] - self.value)
    }
}

impl<'a> SurfaceBounds<'a> {
    /// The bounds of a lookup whose results then pass these guards.
    pub fn of(curve: &'a Curve, plane: &'a Plane, guards: ResultGuards) -> Self {
        let promise: &Approximation = &curve.promise;
        let margin: f64 = if promise.is_enumerated() { SAMPLING_MARGIN } else { MODELLING_MARGIN };
        let room = move |point: [f64; 2]| {
            let value: f64 = value_between(promise, plane, point)?;
            let allowed: f64 = promise.allowance.at(value);
            // A list that was rounded is itself up to a half off its surface.
            let radius: f64 = if promise.is_rounded() { allowed.floor() + 0.5 } else { allowed };
            let is_whole: bool = point.iter().all(|one| one.fract() == 0.0);
            let Interval { least, most } = match is_whole && guards.fits_exact_points {
                true => promise.limits_at(plane.place(point.map(truncated)), value),
                false => promise.limits_for(value),
            };
            // Between its arguments, a formula may pass the limits, as atan2 does beside its cut. No
            // pair has such a value, so the limit is no concern there.
            let limits: [f64; 2] = match [least, most].map(real) {
                [least, most] if !is_whole && value < least - 0.5 => [f64::NEG_INFINITY, most],
                [least, most] if !is_whole && value > most + 0.5 => [least, f64::INFINITY],
                both => both,
            };
            let own = Room { value, near: [value - radius, value + radius], limits };
            let Room { near: [low, high], limits, .. } = guards.room_before(own, promise);
            let spare: f64 = margin * ((high - value).min(value - low).min(radius) - 0.5).max(0.0);
            Some(Room { value, near: [low + spare, high - spare], limits })
        };
        Self {
            axes: plane.axes,
            is_listed: promise.surface().is_none(),
            has_two_errors: promise.allowance.units > 0.0 && promise.allowance.share > 0.0,
            room: Rc::new(room),
        }
    }

    /// The bounds in other coordinates. `room` is given these bounds, and a point in those.
    pub fn reduced(
        &self,
        axes: [Interval; 2],
        room: impl Fn(&Self, [f64; 2]) -> Option<Room> + 'a,
    ) -> Self {
        let before: Self = self.clone();
        Self { axes, room: Rc::new(move |point| room(&before, point)), ..*self }
    }

    /// The bounds with their axes exchanged.
    pub fn transposed(&self) -> Self {
        self.reduced([self.axes[1], self.axes[0]], |before, [x, y]| before.at([y, x]))
    }

    pub fn at(&self, point: [f64; 2]) -> Option<Room> {
        let is_inside = |axis: usize| {
            (real(self.axes[axis].least)..=real(self.axes[axis].most)).contains(&point[axis])
        };
        (is_inside(0) && is_inside(1)).then(|| (self.room)(point))?
    }

    /// At most so many whole coordinates along an axis, evenly spaced from one end to the other.
    pub fn marks(&self, axis: usize, most: usize) -> Vec<f64> {
        let Interval { least, .. } = self.axes[axis];
        evenly_spaced(0..self.axes[axis].count() as usize, most)
            .map(|at| real(least + at as i128))
            .collect()
    }

    /// A few hundred points from all over, with their room.
    pub fn survey(&self) -> Vec<([f64; 2], Room)> {
        // With two counts, the points do not fall in with a diagonal.
        let (xs, ys) = (self.marks(0, SURVEYED), self.marks(1, SURVEYED + 1));
        let points = xs.iter().flat_map(|&x| ys.iter().map(move |&y| [x, y]));
        points.filter_map(|point| Some((point, self.at(point)?))).collect()
    }
}

/// The value at a point of the plane. `None` where a formula has none between its arguments.
fn value_between(promise: &Approximation, plane: &Plane, [x, y]: [f64; 2]) -> Option<f64> {
    if let Some((surface, _)) = promise.surface() {
        return Some(surface.at([x, y])).filter(|value| value.is_finite());
    }
    let along = |row: f64| {
        promise.value(
            real(plane.place([truncated(row), plane.axes[1].least])) + y
                - real(plane.axes[1].least),
        )
    };
    let (above, below): (f64, f64) = (along(x.floor()), along(x.ceil()));
    Some(above + (below - above) * (x - x.floor()))
}
