//! Keeps one side of a surface that is its own mirror image, as it is or upside down.
//!
//! A mirror lies across one axis, at 0 or in the middle. That axis then becomes the distance from it.
//! One mirror may show only once the other is used, as that of x does in `atan2(y, x)`.

use std::fmt;

use super::bounds::{Room, SurfaceBounds};
use super::priced;
use crate::layout::Plan;
use crate::layout::plan::Layout;
use crate::layout::search::Search;
use crate::program::{Body, Condition, Expr, Interval, Role, real, truncated};

/// A point and its image may differ by this share of the allowed error.
const MAX_MISMATCH: f64 = 0.25;

/// What a symmetry makes of a value: it is kept, or subtracted from a total.
#[derive(Clone, Copy)]
pub(super) struct Reflection(pub Option<i128>);

#[derive(Clone, Copy)]
struct Mirror {
    axis: usize,
    /// The sum of a coordinate and its image. It is odd if the mirror lies between two.
    sum: i128,
    reflection: Reflection,
}

/// The layout that reads a plan at the distance from a mirror.
struct Mirrored(Mirror, Plan);

impl Reflection {
    /// The one by which each surveyed point agrees with its `image`, if any does.
    pub fn between(
        bounds: &SurfaceBounds<'_>,
        image: impl Fn([f64; 2]) -> [f64; 2],
    ) -> Option<Self> {
        let with_image = |(point, room): ([f64; 2], Room)| {
            Some((room, bounds.at(Some(image(point)).filter(|&other| other != point)?)?))
        };
        let pairs: Vec<(Room, Room)> = bounds.survey().into_iter().filter_map(with_image).collect();
        let (one, other) = pairs.get(pairs.len() / 2)?;
        let total: i128 = truncated((one.value + other.value).round());
        [Self(None), Self(Some(total))].into_iter().find(|reflection| {
            let agree = |&(one, other): &(Room, Room)| {
                (one.value - reflection.of(other).value).abs() <= MAX_MISMATCH * one.radius()
            };
            pairs.iter().all(agree)
        })
    }

    /// The room for a result that is to be reflected.
    pub fn of(self, room: Room) -> Room {
        self.0.map_or(room, |total| room.negated(real(total)))
    }

    /// The interval of some values and their reflections.
    pub fn widened(self, values: Interval) -> Interval {
        self.0.map_or(values, |total| {
            values.union(Interval::new(total - values.most, total - values.least))
        })
    }

    /// Writes the step that reflects a value, if a coordinate `is_beyond` the symmetry's line.
    pub fn write(self, body: &mut Body<'_>, is_beyond: Condition, value: Expr) -> Expr {
        let Some(total) = self.0 else { return value };
        let value: Expr = body.bind("kept", value);
        body.select("reflected", is_beyond, Expr::from(total) - &value, &value)
    }

    /// The word for it in reports, to go before the symmetry's name.
    pub fn prefix(self) -> &'static str {
        if self.0.is_some() { "negated-" } else { "" }
    }

    /// The end of a sentence that says where a result is read.
    pub fn clause(self) -> String {
        match self.0 {
            None => String::new(),
            Some(0) => ", and is then negated".to_owned(),
            Some(total) => format!(", and is then subtracted from {total}"),
        }
    }
}

/// The plans that `rest` gives for the bounds as they are, and with all their mirrors used.
pub(super) fn plans<'a>(
    bounds: &SurfaceBounds<'a>,
    search: Search,
    rest: &dyn Fn(&SurfaceBounds<'a>) -> Vec<Plan>,
) -> Vec<Plan> {
    let (mut kept, mut used) = (bounds.clone(), Vec::<(Mirror, [Interval; 2])>::new());
    for axis in [0, 1, 0] {
        let is_new: bool = used.iter().all(|(mirror, _)| mirror.axis != axis);
        if let Some(mirror) = is_new.then(|| Mirror::find(&kept, axis)).flatten() {
            used.push((mirror, kept.axes));
            kept = mirror.folded(&kept);
        }
    }
    let unfolded = |plan: Plan| {
        used.iter().rev().try_fold(plan, |plan, &(mirror, axes)| {
            let interval: Interval = mirror.reflection.widened(plan.extent().interval);
            priced(Mirrored(mirror, plan), axes, interval, search.target)
        })
    };
    let folded: Vec<Plan> = if used.is_empty() { Vec::new() } else { rest(&kept) };
    folded.into_iter().filter_map(unfolded).chain(rest(bounds)).collect()
}

impl Mirror {
    fn find(bounds: &SurfaceBounds<'_>, axis: usize) -> Option<Self> {
        let Interval { least, most } = bounds.axes[axis];
        let mut sums = [0, least + most, least + most + 1]
            .into_iter()
            .filter(|&sum| 2 * least < sum && sum < 2 * most);
        sums.find_map(|sum| {
            let image = |mut point: [f64; 2]| {
                point[axis] = real(sum) - point[axis];
                point
            };
            Some(Self { axis, sum, reflection: Reflection::between(bounds, image)? })
        })
    }

    /// The coordinates at a distance of 0: on the side that is reflected, and on the kept one.
    fn nearest(self) -> [i128; 2] {
        [self.sum >> 1, (self.sum + 1) >> 1]
    }

    fn folded<'a>(self, bounds: &SurfaceBounds<'a>) -> SurfaceBounds<'a> {
        let ([below, above], mut axes) = (self.nearest(), bounds.axes);
        axes[self.axis] =
            Interval::new(0, (axes[self.axis].most - above).max(below - axes[self.axis].least));
        bounds.reduced(axes, move |whole, point| {
            let (mut kept, mut image) = (point, point);
            (kept[self.axis], image[self.axis]) =
                (real(above) + point[self.axis], real(below) - point[self.axis]);
            let of_image: Option<Room> = (image != kept).then(|| whole.at(image)).flatten();
            Room::shared(whole.at(kept), of_image.map(|room| self.reflection.of(room)))
        })
    }
}

impl Layout for Mirrored {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        let Self(mirror @ Mirror { axis, sum, reflection }, kept) = self;
        body.explain(|| {
            let (which, line) = (["first", "second"][*axis], real(*sum) / 2.0);
            format!(
                "For a {which} argument below {line}, the result is read at its mirror image{}.",
                reflection.clause()
            )
        });
        let ([below, above], own) = (mirror.nearest(), body.bind("index", at[*axis].clone()));
        let distances: Interval = kept.extent().axes[*axis];
        let [back, forth] =
            [Expr::from(below) - &own, &own - above].map(|one| one.within(distances));
        let mut at: Vec<Expr> = at.to_vec();
        at[*axis] = body.select("distance", own.is_below(above), back, forth);
        let value: Expr = kept.value(body, role, &at);
        reflection.write(body, own.is_below(above), value)
    }
}

impl fmt::Display for Mirrored {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(Mirror { axis, reflection, .. }, kept) = self;
        write!(formatter, "{}mirror/{}({kept})", reflection.prefix(), axis + 1)
    }
}
