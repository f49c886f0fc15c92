//! Straight lines between evenly spaced knots, each shared by the lines on either side of it.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::layout::approximate::bounds::{ErrorBounds, ListedBounds};
use crate::layout::pieces::{Partition, UniformPartition};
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
    line: Interpolation,
    /// The bits of the place along a line.
    x_bits: u32,
    knots: Plan,
    /// The interval of the steps from one knot to the next.
    rises: Interval,
}

#[derive(Clone, Copy)]
struct Interpolation {
    shift: u32,
    /// Whether a line rounds to the nearest, which takes a step more than rounding down.
    rounds: bool,
}

/// A height that a knot can have, and the best way to it.
#[derive(Clone, Copy)]
struct KnotState {
    height: i64,
    /// Its place among the knot's [`heights`].
    choice: u8,
    /// The distances of the knots so far from their best values, added up.
    deviation: u64,
    /// The place of the knot before, among its own heights.
    previous_choice: u8,
}

/// For each height of a knot, the place of the knot before on the best way to it.
type BackPointers = [u8; MOST_HEIGHTS as usize + 2];

/// The plans with the longest lines that keep within the bounds.
pub(in crate::layout) fn plans(bounds: &ListedBounds, search: Search) -> Vec<Plan> {
    let longest = (Interval::below(bounds.len()).bits()).min(LONGEST_SHIFT);
    let mut lines = (1..=longest)
        .rev()
        .flat_map(|shift| [false, true].map(|rounds| Interpolation { shift, rounds }));
    let Some((line, knots)) = lines.find_map(|line| Some((line, line.knots(bounds)?))) else {
        return Vec::new();
    };
    let rises: Vec<i64> = knots.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let (rises, stored) = (Interval::of(&rises), search.deeper().plans(&knots));
    let extent = bounds.extent();
    let with_x_bits = |x_bits: u32| {
        search.compose(&extent, [stored.clone()], |[knots]| Knots { line, x_bits, knots, rises })
    };
    let whole_bytes = search.target.is_bytewise().then_some(line.shift.next_multiple_of(8));
    [line.shift].into_iter().chain(whole_bytes).flat_map(with_x_bits).collect()
}

impl Interpolation {
    fn knots(self, bounds: &ListedBounds) -> Option<Values> {
        let start = |(height, choice): (i64, u8)| KnotState {
            height,
            choice,
            deviation: height.abs_diff(bounds.preferred[0]),
            previous_choice: 0,
        };
        let mut reached: Vec<KnotState> = heights(bounds, 0).zip(0..).map(start).collect();
        let mut history: Vec<BackPointers> = Vec::new();
        for first in (0..bounds.len()).step_by(1 << self.shift) {
            reached = self.next_states(bounds, first, &reached);
            if reached.is_empty() {
                return None;
            }
            let mut back_pointers = BackPointers::default();
            for end in &reached {
                back_pointers[usize::from(end.choice)] = end.previous_choice;
            }
            history.push(back_pointers);
        }
        let last: &KnotState = reached.iter().min_by_key(|last| last.deviation)?;
        let (mut knots, mut choice): (Vec<i64>, u8) = (vec![last.height], last.choice);
        for (number, back_pointers) in history.iter().enumerate().rev() {
            choice = back_pointers[usize::from(choice)];
            knots.push(heights(bounds, number << self.shift).nth(choice.into())?);
        }
        knots.reverse();
        Some(Arc::new(knots))
    }

    /// The knots that can end the line from `first`.
    fn next_states(
        self,
        bounds: &ListedBounds,
        first: usize,
        starts: &[KnotState],
    ) -> Vec<KnotState> {
        let with_rises = |&start: &KnotState| (start, self.rises(bounds, first, start.height));
        let open: Vec<(KnotState, RangeInclusive<i64>)> =
            starts.iter().map(with_rises).filter(|(_, rises)| !rises.is_empty()).collect();
        let end = first + (1 << self.shift);
        if end >= bounds.len() {
            // No point lies at this knot, so it only has to be near the others.
            let reach = |(start, rises): &(KnotState, RangeInclusive<i64>)| KnotState {
                height: start.height + 0.clamp(*rises.start(), *rises.end()),
                previous_choice: start.choice,
                ..*start
            };
            return open.iter().map(reach).collect();
        }
        let reach = |(height, choice): (i64, u8)| {
            let leading =
                open.iter().filter(|(start, rises)| rises.contains(&(height - start.height)));
            let (start, _) = leading.min_by_key(|(start, _)| start.deviation)?;
            let deviation = start.deviation.saturating_add(height.abs_diff(bounds.preferred[end]));
            Some(KnotState { height, choice, deviation, previous_choice: start.choice })
        };
        heights(bounds, end).zip(0..).filter_map(reach).collect()
    }

    /// The rises that keep the line from this point and height within the bounds.
    fn rises(self, bounds: &ListedBounds, first: usize, height: i64) -> RangeInclusive<i64> {
        const STEEPEST: i64 = 1 << 47;
        let mut least = if bounds.trend == Some(Trend::Rising) { 0 } else { -STEEPEST };
        let mut most = if bounds.trend == Some(Trend::Falling) { 0 } else { STEEPEST };
        let half = i64::from(self.rounds) << (self.shift - 1);
        for (at, offset) in (first + 1..bounds.len().min(first + (1 << self.shift))).zip(1_i64..) {
            let floor = ((bounds.lows[at] - height) << self.shift) - half;
            let ceiling = ((bounds.highs[at] + 1 - height) << self.shift) - 1 - half;
            if least * offset < floor {
                least = (floor - 1).div_euclid(offset) + 1;
            }
            if most * offset > ceiling {
                most = ceiling.div_euclid(offset);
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
    let (low, width, preferred) =
        (bounds.lows[at], bounds.highs[at] - bounds.lows[at], bounds.preferred[at]);
    let steps = width.min(MOST_HEIGHTS);
    let evenly_spaced = (0..=steps).map(move |step| low + width * step / steps.max(1));
    evenly_spaced.filter(move |&height| height != preferred).chain([preferred])
}

impl Layout for Knots {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        let Interpolation { shift, rounds } = self.line;
        body.explain(|| {
            format!("The {} lie on straight lines between knots {} apart.", role.name, 1 << shift)
        });
        let x_bits = self.x_bits;
        let [piece, along] = UniformPartition::of_bits(shift).locate(body, role, at, x_bits);
        let (piece, along) = (body.bind("piece", piece), body.bind("along", along));
        let knots = role.part("knots", "left", "the {} at the knots");
        let left = self.knots.item(body, knots, &piece);
        let right = self.knots.item(body, knots.with_item("right"), piece + 1);
        let rise = body.bind("rise", (right - &left).within(self.rises));
        let half = i128::from(rounds) << (x_bits - 1);
        left + body.shift_right("product", rise * along + half, x_bits)
    }
}

impl fmt::Display for Knots {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "knots/{}({})", 1 << self.line.shift, self.knots)
    }
}
