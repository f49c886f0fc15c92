//! Finds where a surface is lowest and highest, so that its results can be kept between those values.
//!
//! A list is scanned. A function is searched by branch and bound: a box is dropped once its Taylor
//! model shows that no value in it could change the extremes so far, when rounded. That also finds a
//! spike at one pair, and any pair at which the function has no value.

use crate::Error;
use crate::program::{Interval, real};
use crate::verify::{Approximation, Plane, PlanePart};

/// The lowest and the highest value so far, each with its place.
struct Extremes<'a> {
    promise: &'a Approximation,
    found: [(f64, i128); 2],
}

/// The places of a lowest value and of a highest, but for rounding.
pub(in crate::layout) fn extreme_places(
    promise: &Approximation,
    plane: &Plane,
) -> Result<[i128; 2], Error> {
    let mut extremes = Extremes { promise, found: [(f64::MAX, 0), (f64::MIN, 0)] };
    if promise.surface().is_none() {
        (promise.domain.least..=promise.domain.most).try_for_each(|place| extremes.visit(place))?;
        return Ok(extremes.found.map(|(_, place)| place));
    }
    // Good first guesses save most of the search.
    let marks = |Interval { least, most }: Interval| {
        (0..=32).map(move |step| least + (most - least) * step / 32)
    };
    let mut guesses = marks(plane.axes[0]).flat_map(|x| marks(plane.axes[1]).map(move |y| [x, y]));
    guesses.try_for_each(|pair| extremes.visit(plane.place(pair)))?;
    promise.subdivide_plane(|part| match part {
        PlanePart::Pair(pair) => extremes.visit(plane.place(pair)).map(|()| true),
        PlanePart::Region(region) => {
            extremes.visit(plane.place(region.sides.map(|side| (side.least + side.most) >> 1)))?;
            let [lowest, highest] =
                extremes.found.map(|(value, _)| real(promise.results.nearest_rank(value)));
            let [least, most] = region.values().range();
            Ok(lowest - 0.5 <= least && most <= highest + 0.5)
        }
    })?;
    Ok(extremes.found.map(|(_, place)| place))
}

impl Extremes<'_> {
    fn visit(&mut self, place: i128) -> Result<(), Error> {
        let (value, [lowest, highest]) = (self.promise.value_at(place), &mut self.found);
        if !value.is_finite() {
            return Err(self.promise.undefined_at(place));
        }
        if value < lowest.0 {
            *lowest = (value, place);
        }
        if value > highest.0 {
            *highest = (value, place);
        }
        Ok(())
    }
}
