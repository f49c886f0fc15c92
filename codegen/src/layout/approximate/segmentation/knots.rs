//! Linear interpolation between evenly spaced knots: the table that one would write by hand.
//!
//! Each knot ends one line and starts the next, so a piece takes one number where an independent
//! line takes two. That and the single product suit a small chip.
//!
//! ```text
//! knots 10 and 20, four places apart:    at offset 3, 10 + ((20 − 10) · 3 >> 2) = 17
//! ```
//!
//! A knot need not lie on the curve. Moving the knots outwards from a bend shares the error between
//! the two sides, which allows longer lines. But each knot bears on two lines, so their heights are
//! chosen together, by dynamic programming as in Viterbi's algorithm. Each knot has a few candidate
//! heights, and two are linked if the line between them keeps within the bounds. The path that is
//! taken stays nearest to the preferred values.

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

/// A knot's interval is cut into at most so many steps, whose ends are its candidate heights. More
/// would find slightly longer lines, more slowly.
const MAX_HEIGHTS: i64 = 6;

/// The longest line has 2 to this power of places, since a rise times an offset has to fit in 63
/// bits.
const LONGEST_SHIFT: u32 = 14;

/// The layout that reads two neighbouring knots, and interpolates between them.
struct Knots {
    line: Interpolation,
    /// The bits of x along a line. On a bytewise target they may be more than the offsets need.
    x_bits: u32,
    /// Stores the heights of the knots.
    knots: Plan,
    /// The interval of the steps from one knot to the next.
    rises: Interval,
}

/// The spacing of the knots, and the rounding of the lines between them.
#[derive(Clone, Copy)]
struct Interpolation {
    /// The knots are 2 to this power of places apart.
    shift: u32,
    /// Whether a line rounds to the nearest, which takes a step more than rounding down.
    rounds: bool,
}

/// A height that a knot can have, with the best path that leads to it.
#[derive(Clone, Copy)]
struct KnotState {
    height: i64,
    /// The index of that height among the knot's [`heights`].
    choice: u8,
    /// The cost of the path: the sum of its knots' distances from their preferred values.
    deviation: u64,
    /// The `choice` of the knot before, on that path.
    previous_choice: u8,
}

/// The `previous_choice` for each choice of one knot.
type BackPointers = [u8; MAX_HEIGHTS as usize + 2];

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
    /// The heights of the knots on the best path. `None` if no path keeps within the bounds.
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

    /// One step of the search: the states of the knot that ends the line from the place `first`,
    /// given those of the knot that starts it.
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
            // The last knot lies beyond the places and has no bounds, so it rises as little as it
            // can.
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

    /// The rises to the next knot that keep a line within the bounds, if it starts at this place
    /// and height. The range is empty if there are none.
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

/// The candidate heights of the knot at a place: some spread over its interval, and then the
/// preferred value.
fn heights(bounds: &ListedBounds, at: usize) -> impl Iterator<Item = i64> {
    let (low, width, preferred) =
        (bounds.lows[at], bounds.highs[at] - bounds.lows[at], bounds.preferred[at]);
    let steps = width.min(MAX_HEIGHTS);
    let evenly_spaced = (0..=steps).map(move |step| low + width * step / steps.max(1));
    evenly_spaced.filter(move |&height| height != preferred).chain([preferred])
}

impl Layout for Knots {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        let Interpolation { shift, rounds } = self.line;
        body.explain(|| {
            format!(
                "The {} are interpolated linearly between stored points, or knots, {} apart.",
                role.plural(),
                1 << shift
            )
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
