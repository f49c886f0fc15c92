//! Takes two sizes to the larger one and their ratio, which stands for an angle.
//!
//! `atan2` depends only on that ratio, and `hypot` is the larger size times a curve of it. No
//! polynomial in x and y could follow either near the origin, but in these coordinates both are
//! [separable].
//!
//! With 4 bits of ratio, (100, 30) becomes the size 100 and the place 4, which stands for all ratios
//! from 4/16 to 5/16. If exchanging the two sizes is a symmetry, (30, 100) has that place too. Otherwise
//! the places go on to the other axis, and it has 31 − 4.

use std::fmt;

use super::bounds::{Room, SurfaceBounds};
use super::mirrors::Reflection;
use super::{priced, separable};
use crate::layout::Plan;
use crate::layout::plan::Layout;
use crate::layout::search::Search;
use crate::program::{Body, Expr, Helper, Interval, Intrinsic, Role, real};
use crate::verify::ratio;

/// The most bits of a ratio. Each takes a turn of the division, and doubles the places to list.
const MAX_BITS: u32 = 17;

/// So many numbers of bits are tried, from the fewest that leave any room.
const TRIED_WIDTHS: usize = 2;

/// Near the origin, interpolating a list does not show how it goes with the angle. So its sizes count
/// only from this share of the largest.
const MIN_LISTED_SIZE: f64 = 0.25;

#[derive(Clone, Copy)]
struct RatioReduction {
    bits: u32,
    /// The larger end of the two axes.
    largest: u32,
    /// The symmetry between the two sizes, if there is one.
    exchange: Option<Reflection>,
    /// Whether the target has an instruction to divide with.
    divides: bool,
}

/// The layout that reads a plan at the larger size, and the place of the ratio.
struct ByRatio(RatioReduction, Plan);

/// The plans for bounds that are separable in size and ratio. Neither axis may go below 0.
pub(super) fn plans(bounds: &SurfaceBounds<'_>, search: Search) -> Vec<Plan> {
    let Interval { least, most } = bounds.axes[0].union(bounds.axes[1]);
    let Some(largest) = u16::try_from(most).ok().filter(|_| least >= 0).map(u32::from) else {
        return Vec::new();
    };
    let exchange: Option<Reflection> = Reflection::between(bounds, |[x, y]| [y, x]);
    let with_bits = |bits: u32| {
        let divides: bool = search.target.divides(Interval::new(0, most << bits).bits());
        let reduction = RatioReduction { bits, largest, exchange, divides };
        let whole = |plan: Plan| {
            let values: Interval = plan.extent().interval;
            let interval: Interval =
                exchange.map_or(values, |reflection| reflection.widened(values));
            priced(ByRatio(reduction, plan), bounds.axes, interval, search.target)
        };
        separable::plans_in_order(&reduction.bounds(bounds), search)
            .into_iter()
            .filter_map(whole)
            .collect::<Vec<Plan>>()
    };
    (2..=MAX_BITS)
        .map(with_bits)
        .filter(|plans| !plans.is_empty())
        .take(TRIED_WIDTHS)
        .flatten()
        .collect()
}

impl RatioReduction {
    fn places(self) -> Interval {
        Interval::below(1 << (self.bits + u32::from(self.exchange.is_none())))
    }

    fn bounds<'a>(self, before: &SurfaceBounds<'a>) -> SurfaceBounds<'a> {
        let (steps, sizes) = (real(1 << self.bits), Interval::new(0, self.largest));
        // The origin has no angle. If its result is wrong, it becomes a special case.
        let least: f64 =
            if before.is_listed { MIN_LISTED_SIZE * f64::from(self.largest) } else { 1.0 };
        before.reduced([sizes, self.places()], move |before, [size, place]| {
            let at_edge = |edge: f64| match self.exchange {
                None if edge > steps => before.at([size * (2.0 - edge / steps), size]),
                None => before.at([size, size * edge / steps]),
                Some(reflection) => {
                    let smaller: f64 = size * edge / steps;
                    let of_image = (edge < steps).then(|| before.at([smaller, size])).flatten();
                    Room::shared(
                        before.at([size, smaller]),
                        of_image.map(|room| reflection.of(room)),
                    )
                }
            };
            (size >= least).then(|| Room::shared(at_edge(place), at_edge(place + 1.0)))?
        })
    }
}

impl Layout for ByRatio {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        let Self(reduction @ RatioReduction { bits, largest, exchange, divides }, rest) = self;
        body.explain(|| {
            let clause: Option<String> = exchange.map(|reflection| {
                format!(" Where the second is the larger, the result is read as if they were exchanged{}.", reflection.clause())
            });
            format!("The smaller of the two sizes is divided by the larger, to {bits} bits.{}", clause.unwrap_or_default())
        });
        let [x, y] = [0, 1].map(|axis| body.bind("index", at[axis].clone()));
        let larger: Expr = body.select("larger", y.is_above(&x), &y, &x);
        let smaller: Expr = body.select("smaller", y.is_above(&x), &x, &y);
        let intrinsic = Intrinsic::Ratio { bits: *bits, largest: *largest };
        let quotient: Expr =
            body.call_shared(intrinsic, &[smaller, larger.clone()], |program| Helper {
                name: "ratio_of".to_owned(),
                comment: Some("`smaller` over `larger`, as a fraction that is below 1."),
                function: ratio(program, *bits, *largest, *divides),
            });
        let quotient: Expr = body.bind("ratio", quotient.within(Interval::below(1 << bits)));
        let Some(reflection) = exchange else {
            let beyond: Expr = Expr::from(reduction.places().most) - &quotient;
            let place: Expr = body.select("place", y.is_above(&x), beyond, &quotient);
            return rest.value(body, role, &[larger, place]);
        };
        let value: Expr = rest.value(body, role, &[larger, quotient]);
        reflection.write(body, y.is_above(&x), value)
    }
}

impl fmt::Display for ByRatio {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "ratio/{}({})", self.0.bits, self.1)
    }
}
