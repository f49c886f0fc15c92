//! Straight lines between evenly spaced knots, each shared by the lines on either side of it.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::layout::approximate::bounds::{ErrorBounds, ListedBounds};
use crate::layout::pieces::{Even, Partition};
use crate::layout::plan::Layout;
use crate::layout::search::Search;
use crate::layout::{Plan, Values};
use crate::program::{Body, Expr, Interval, Role};
use crate::verify::Trend;

/// The most values tried for a knot, besides its best. More find slightly longer lines, more slowly.
const MOST_HEIGHTS: i64 = 6;

/// A rise times a place has to fit in 63 bits.
const LONGEST_SHIFT: u32 = 14;

struct Knots {
    line: Line,
    /// The bits of the place along a line.
    point: u32,
    knots: Plan,
    /// The interval of the steps from one knot to the next.
    rises: Interval,
}

#[derive(Clone, Copy)]
struct Line {
    shift: u32,
    /// Whether a line rounds to the nearest, which takes a step more than rounding down.
    rounds: bool,
}

/// A height that a knot can have, and the best way to it.
#[derive(Clone, Copy)]
struct Reached {
    height: i64,
    /// Its place among the knot's [`heights`].
    place: u8,
    /// The distances of the knots so far from their best values, added up.
    stray: u64,
    /// The place of the knot before, among its own heights.
    from: u8,
}

/// For each height of a knot, the place of the knot before on the best way to it.
type Ways = [u8; MOST_HEIGHTS as usize + 2];

/// The plans with the longest lines that keep within the bounds.
pub(in crate::layout) fn plans(bounds: &ListedBounds, search: Search) -> Vec<Plan> {
    let longest = (Interval::below(bounds.len()).bits()).min(LONGEST_SHIFT);
    let mut lines =
        (1..=longest).rev().flat_map(|shift| [false, true].map(|rounds| Line { shift, rounds }));
    let Some((line, knots)) = lines.find_map(|line| Some((line, line.knots(bounds)?))) else {
        return Vec::new();
    };
    let rises: Vec<i64> = knots.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let (rises, stored) = (Interval::of(&rises), search.deeper().plans(&knots));
    let extent = bounds.extent();
    let with_point = |point: u32| {
        search.compose(&extent, [stored.clone()], |[knots]| Knots { line, point, knots, rises })
    };
    let whole_bytes = search.target.is_bytewise().then_some(line.shift.next_multiple_of(8));
    [line.shift].into_iter().chain(whole_bytes).flat_map(with_point).collect()
}

impl Line {
    fn knots(self, bounds: &ListedBounds) -> Option<Values> {
        let start = |(height, place): (i64, u8)| Reached {
            height,
            place,
            stray: height.abs_diff(bounds.best[0]),
            from: 0,
        };
        let mut reached: Vec<Reached> = heights(bounds, 0).zip(0..).map(start).collect();
        let mut history: Vec<Ways> = Vec::new();
        for first in (0..bounds.len()).step_by(1 << self.shift) {
            reached = self.ends(bounds, first, &reached);
            if reached.is_empty() {
                return None;
            }
            let mut ways = Ways::default();
            for end in &reached {
                ways[usize::from(end.place)] = end.from;
            }
            history.push(ways);
        }
        let last: &Reached = reached.iter().min_by_key(|last| last.stray)?;
        let (mut knots, mut place): (Vec<i64>, u8) = (vec![last.height], last.place);
        for (line, ways) in history.iter().enumerate().rev() {
            place = ways[usize::from(place)];
            knots.push(heights(bounds, line << self.shift).nth(place.into())?);
        }
        knots.reverse();
        Some(Arc::new(knots))
    }

    /// The knots that can end the line from `first`.
    fn ends(self, bounds: &ListedBounds, first: usize, starts: &[Reached]) -> Vec<Reached> {
        let with_rises = |&start: &Reached| (start, self.rises(bounds, first, start.height));
        let open: Vec<(Reached, RangeInclusive<i64>)> =
            starts.iter().map(with_rises).filter(|(_, rises)| !rises.is_empty()).collect();
        let end = first + (1 << self.shift);
        if end >= bounds.len() {
            // No point lies at this knot, so it only has to be near the others.
            let reach = |(start, rises): &(Reached, RangeInclusive<i64>)| Reached {
                height: start.height + 0.clamp(*rises.start(), *rises.end()),
                from: start.place,
                ..*start
            };
            return open.iter().map(reach).collect();
        }
        let reach = |(height, place): (i64, u8)| {
            let leading =
                open.iter().filter(|(start, rises)| rises.contains(&(height - start.height)));
            let (start, _) = leading.min_by_key(|(start, _)| start.stray)?;
            let stray = start.stray.saturating_add(height.abs_diff(bounds.best[end]));
            Some(Reached { height, place, stray, from: start.place })
        };
        heights(bounds, end).zip(0..).filter_map(reach).collect()
    }

    /// The rises that keep the line from this point and height within the bounds.
    fn rises(self, bounds: &ListedBounds, first: usize, height: i64) -> RangeInclusive<i64> {
        const STEEPEST: i64 = 1 << 47;
        let mut least = if bounds.trend == Some(Trend::Rising) { 0 } else { -STEEPEST };
        let mut most = if bounds.trend == Some(Trend::Falling) { 0 } else { STEEPEST };
        let half = i64::from(self.rounds) << (self.shift - 1);
        for (at, place) in (first + 1..bounds.len().min(first + (1 << self.shift))).zip(1_i64..) {
            let floor = ((bounds.lows[at] - height) << self.shift) - half;
            let ceiling = ((bounds.highs[at] + 1 - height) << self.shift) - 1 - half;
            if least * place < floor {
                least = (floor - 1).div_euclid(place) + 1;
            }
            if most * place > ceiling {
                most = ceiling.div_euclid(place);
            }
            if least > most {
                break;
            }
        }
        least..=most
    }
}

/// The best value, and others spread over the interval.
fn heights(bounds: &ListedBounds, at: usize) -> impl Iterator<Item = i64> {
    let (low, width, best) = (bounds.lows[at], bounds.highs[at] - bounds.lows[at], bounds.best[at]);
    let steps = width.min(MOST_HEIGHTS);
    let spread = (0..=steps).map(move |step| low + width * step / steps.max(1));
    spread.filter(move |&height| height != best).chain([best])
}

impl Layout for Knots {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        let Line { shift, rounds } = self.line;
        body.explain(|| {
            format!("The {} lie on straight lines between knots {} apart.", role.name, 1 << shift)
        });
        let point = self.point;
        let [piece, along] = Even::of_bits(shift).locate(body, role, at, point);
        let (piece, along) = (body.bind("piece", piece), body.bind("along", along));
        let knots = role.part("knots", "left", "the {} at the knots");
        let left = self.knots.item(body, knots, &piece);
        let right = self.knots.item(body, knots.with_item("right"), piece + 1);
        let rise = body.bind("rise", (right - &left).within(self.rises));
        let half = i128::from(rounds) << (point - 1);
        left + body.shift_right("product", rise * along + half, point)
    }
}

impl fmt::Display for Knots {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "knots/{}({})", 1 << self.line.shift, self.knots)
    }
}
