//! The recursive search for the layouts of a sequence, which keeps a Pareto front at each step.
//!
//! [`Search::plans`] asks each layout for plans. A layout computes its parts, calls `plans` on
//! each, and hands the results to [`Search::compose`]. Trying every combination would take
//! exponential time, so each list is first cut down to its Pareto front: the plans that no other
//! matches in flash, time and reads at once.
//!
//! ```text
//! plan  flash  cycles  reads
//! A       100      40      2   kept: the smallest
//! B       120      39      2   dropped: larger than A, and hardly faster
//! C       150      20      1   kept
//! D       180      25      1   dropped: dominated by C
//! ```
//!
//! The search is a heuristic. Its depth is limited, and a layout gives up early on values that do
//! not look promising, so the front need not hold the best plan that exists.

use super::exact::{bitmap, fields, multistage, palette, ramp, symmetry, trim, two_tables};
use super::plan::{Extent, Layout};
use super::{Plan, Values, packed_bytes, pieces};
use crate::Target;
use crate::cost::Cost;

/// The code of another layout would outweigh what it saved on a sequence this small.
const TINY_BYTES: usize = 24;

/// A symmetric sequence of up to this many entries is searched both folded and whole. A longer one
/// is searched only folded.
const MAX_SEARCHED_UNFOLDED: usize = 1 << 10;

/// A larger plan stays on the front only if it reads less, or is faster by more than one part in
/// this many. That keeps the combinations of parts few.
const SPEED_MARGIN_DIVISOR: u32 = 32;

/// The layouts that a search can be told to skip, so that one is not applied to its own parts. Each
/// has a bit in `Search::excluded`, which has room for eight.
#[derive(Clone, Copy)]
pub(super) enum LayoutKind {
    Ramp,
    Trim,
    Symmetry,
    Palette,
    Blocks,
    Bitmap,
}

/// The state of the search at one node: the target, and what may still be tried. The limits only
/// shrink on the way down, which keeps the work linear in the length of the sequence.
#[derive(Clone, Copy)]
pub(super) struct Search {
    pub target: Target,
    /// Polynomials that would take more flash than this need not be fitted.
    pub max_flash: usize,
    /// A bit for each [`LayoutKind`] that is to be skipped.
    excluded: u8,
    /// How many more times a sequence may be divided into smaller ones.
    depth: u8,
}

impl Search {
    /// The depth of the search for a whole table.
    const DEPTH: u8 = 2;

    pub fn new(target: Target) -> Self {
        Self { target, max_flash: usize::MAX, excluded: 0, depth: Self::DEPTH }
    }

    /// The same search, with a limit on the flash of polynomials.
    pub fn within(self, max_flash: usize) -> Self {
        Self { max_flash, ..self }
    }

    /// The same search, but skipping one layout, here and in all parts.
    pub fn without(self, kind: LayoutKind) -> Self {
        Self { excluded: self.excluded | (1 << kind as u8), ..self }
    }

    /// The search for a part, one level down. It skips symmetry, which is common in a user's values
    /// and rare in an index into them.
    pub fn deeper(self) -> Self {
        Self { depth: self.depth.saturating_sub(1), ..self.without(LayoutKind::Symmetry) }
    }

    /// Whether the search has not yet gone [deeper](Self::deeper).
    pub fn is_outermost(self) -> bool {
        self.depth == Self::DEPTH
    }

    pub fn allows(self, kind: LayoutKind) -> bool {
        self.excluded & (1 << kind as u8) == 0
    }

    /// The Pareto front of the plans for a sequence, by rising flash. It always has a plan of at
    /// most one read.
    pub fn plans(self, values: &Values) -> Vec<Plan> {
        crate::interrupt::checkpoint();
        let mut plans = fields::plans(values, self.target);
        if self.allows(LayoutKind::Ramp) {
            plans.extend(ramp::plans(values, self));
        }
        // A plan with no data, such as a constant or a pure ramp, leaves nothing to save.
        if packed_bytes(values) > TINY_BYTES && plans.iter().all(|plan| plan.cost.data > 0) {
            plans.extend(self.nested_plans(values));
        }
        pareto_front(plans, |plan| plan.cost)
    }

    /// Asks each layout that has parts for its plans. A new layout is registered here.
    fn nested_plans(self, values: &Values) -> Vec<Plan> {
        let try_if = |kind: LayoutKind, propose: fn(&Values, Self) -> Vec<Plan>| {
            if self.allows(kind) { propose(values, self) } else { Vec::new() }
        };
        // Trimming and folding cost no read. So where either applies, the search goes on with what
        // it keeps, and the whole sequence is not worth a search of its own.
        let mut plans = try_if(LayoutKind::Trim, trim::plans);
        if !plans.is_empty() {
            return plans;
        }
        plans.extend(two_tables::plans(values, self));
        let folded = try_if(LayoutKind::Symmetry, symmetry::plans);
        if !folded.is_empty() && values.len() > MAX_SEARCHED_UNFOLDED {
            return [plans, folded].concat();
        }
        plans.extend(folded);
        plans.extend(try_if(LayoutKind::Palette, palette::plans));
        if self.depth > 0 {
            plans.extend(try_if(LayoutKind::Blocks, multistage::plans));
            plans.extend(try_if(LayoutKind::Bitmap, bitmap::plans));
            let smallest =
                plans.iter().map(|plan| plan.cost.flash).fold(packed_bytes(values), usize::min);
            plans.extend(pieces::plans(values, smallest, self));
        }
        plans
    }

    /// The Pareto front of one layout, given the plans for each of its parts. `layout` builds it
    /// from one plan for each part. Sums of the parts' costs prune the combinations, and those that
    /// are left are priced as real programs.
    pub fn compose<const N: usize, L: Layout + 'static>(
        self,
        extent: &Extent,
        parts: [Vec<Plan>; N],
        layout: impl Fn([Plan; N]) -> L,
    ) -> Vec<Plan> {
        let build =
            |chosen: Vec<Plan>| Plan::new(layout(chosen.try_into().ok()?), extent, self.target);
        pareto_front(pareto_combinations(&parts).into_iter().filter_map(build).collect(), |plan| {
            plan.cost
        })
    }
}

/// The ways to take one plan from each part whose summed costs are on the Pareto front. The front
/// is pruned after each part, as in the Nemhauser-Ullmann algorithm for the knapsack problem, so
/// the full product is never built.
pub(crate) fn pareto_combinations(parts: &[Vec<Plan>]) -> Vec<Vec<Plan>> {
    let mut chosen: Vec<(Cost, Vec<&Plan>)> = vec![(Cost::default(), Vec::new())];
    for part in parts {
        let pairs = chosen.iter().flat_map(|before| part.iter().map(move |plan| (before, plan)));
        let kept = pareto_front(pairs.collect(), |((cost, _), plan)| cost.and(plan.cost));
        chosen = kept
            .into_iter()
            .map(|((cost, before), plan)| (cost.and(plan.cost), [before, &[plan][..]].concat()))
            .collect();
    }
    chosen.into_iter().map(|(_, plans)| plans.into_iter().cloned().collect()).collect()
}

/// The Pareto front of `all`, by rising flash. Nearly equal times count as equal, as
/// `SPEED_MARGIN_DIVISOR` says. Of two items with the same cost the earlier stays, and simpler
/// layouts are proposed first.
pub(super) fn pareto_front<T>(mut all: Vec<T>, cost: impl Fn(&T) -> Cost) -> Vec<T> {
    all.sort_by_cached_key(|item| (cost(item).flash, cost(item).time, cost(item).loads));
    let mut kept: Vec<Cost> = Vec::new();
    all.retain(|item| {
        let cost = cost(item);
        let dominates = |smaller: &Cost| {
            smaller.loads <= cost.loads
                && smaller.time <= cost.time + cost.time / SPEED_MARGIN_DIVISOR
        };
        let is_kept = !kept.iter().any(dominates);
        kept.extend(is_kept.then_some(cost));
        is_kept
    });
    all
}
