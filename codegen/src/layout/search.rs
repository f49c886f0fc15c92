//! Finds the layouts that no other beats on flash, time and reads at once.

use super::exact::{bitmap, fields, levels, palette, ramp, symmetry, trim, two_tables};
use super::plan::{Extent, Layout};
use super::{Plan, Values, packed_bytes, pieces};
use crate::Target;
use crate::cost::Cost;

/// The code of another layout would outweigh what it saved on a sequence this small.
const TINY_BYTES: usize = 24;

/// Up to this many entries, a symmetric sequence is searched without its fold too.
const LONGEST_SEARCHED_TWICE: usize = 1 << 10;

/// A larger plan has to be faster by this share, or read less, to be kept as a part. That keeps
/// the combinations few.
const PART_SPEED_SHARE: u32 = 32;

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Ramp,
    Trim,
    Symmetry,
    Palette,
    Blocks,
    Bitmap,
}

/// What may still be tried. The limits only shrink on the way down, which keeps the work linear.
#[derive(Clone, Copy)]
pub(super) struct Search {
    pub target: Target,
    /// Polynomials that would take more flash than this need not be fitted.
    pub most_flash: usize,
    excluded: u8,
    /// How many more times a sequence may be divided into smaller ones.
    depth: u8,
}

impl Search {
    const DEPTH: u8 = 2;

    pub fn new(target: Target) -> Self {
        Self { target, most_flash: usize::MAX, excluded: 0, depth: Self::DEPTH }
    }

    pub fn within(self, most_flash: usize) -> Self {
        Self { most_flash, ..self }
    }

    pub fn without(self, kind: Kind) -> Self {
        Self { excluded: self.excluded | (1 << kind as u8), ..self }
    }

    /// The search for a part. Symmetry belongs to the user's values, and seldom to an index into
    /// them.
    pub fn deeper(self) -> Self {
        Self { depth: self.depth.saturating_sub(1), ..self.without(Kind::Symmetry) }
    }

    pub fn is_outermost(self) -> bool {
        self.depth == Self::DEPTH
    }

    pub fn allows(self, kind: Kind) -> bool {
        self.excluded & (1 << kind as u8) == 0
    }

    /// The frontier for one sequence. It always has a plan of at most one read.
    pub fn plans(self, values: &Values) -> Vec<Plan> {
        crate::interrupt::checkpoint();
        let mut plans = fields::plans(values, self.target);
        if self.allows(Kind::Ramp) {
            plans.extend(ramp::plans(values, self));
        }
        if packed_bytes(values) > TINY_BYTES && plans.iter().all(|plan| plan.cost.data > 0) {
            plans.extend(self.nested_plans(values));
        }
        frontier(plans, |plan| plan.cost)
    }

    fn nested_plans(self, values: &Values) -> Vec<Plan> {
        let try_if = |kind: Kind, propose: fn(&Values, Self) -> Vec<Plan>| {
            if self.allows(kind) { propose(values, self) } else { Vec::new() }
        };
        // Neither of these costs a read, so the whole sequence is not worth a search of its own.
        let mut plans = try_if(Kind::Trim, trim::plans);
        if !plans.is_empty() {
            return plans;
        }
        plans.extend(two_tables::plans(values, self));
        let folded = try_if(Kind::Symmetry, symmetry::plans);
        if !folded.is_empty() && values.len() > LONGEST_SEARCHED_TWICE {
            return [plans, folded].concat();
        }
        plans.extend(folded);
        plans.extend(try_if(Kind::Palette, palette::plans));
        if self.depth > 0 {
            plans.extend(try_if(Kind::Blocks, levels::plans));
            plans.extend(try_if(Kind::Bitmap, bitmap::plans));
            let smallest =
                plans.iter().map(|plan| plan.cost.flash).fold(packed_bytes(values), usize::min);
            plans.extend(pieces::plans(values, smallest, self));
        }
        plans
    }

    /// The frontier of a layout, over the choices of one plan for each of its parts. Sums of the
    /// parts' costs prune the choices, and real programs rank those that are left.
    pub fn compose<const N: usize, L: Layout + 'static>(
        self,
        extent: &Extent,
        parts: [Vec<Plan>; N],
        layout: impl Fn([Plan; N]) -> L,
    ) -> Vec<Plan> {
        let build =
            |chosen: Vec<Plan>| Plan::new(layout(chosen.try_into().ok()?), extent, self.target);
        frontier(choices(&parts).into_iter().filter_map(build).collect(), |plan| plan.cost)
    }
}

/// The promising ways to take one plan from each part.
pub(crate) fn choices(parts: &[Vec<Plan>]) -> Vec<Vec<Plan>> {
    let mut chosen: Vec<(Cost, Vec<&Plan>)> = vec![(Cost::default(), Vec::new())];
    for part in parts {
        let pairs = chosen.iter().flat_map(|before| part.iter().map(move |plan| (before, plan)));
        let kept = frontier(pairs.collect(), |((cost, _), plan)| cost.and(plan.cost));
        chosen = kept
            .into_iter()
            .map(|((cost, before), plan)| (cost.and(plan.cost), [before, &[plan][..]].concat()))
            .collect();
    }
    chosen.into_iter().map(|(_, plans)| plans.into_iter().cloned().collect()).collect()
}

/// The unbeaten items, by rising flash. Among equals the earlier stays, and simpler layouts are
/// proposed first.
pub(super) fn frontier<T>(mut all: Vec<T>, cost: impl Fn(&T) -> Cost) -> Vec<T> {
    all.sort_by_cached_key(|item| (cost(item).flash, cost(item).time, cost(item).loads));
    let mut kept: Vec<Cost> = Vec::new();
    all.retain(|item| {
        let cost = cost(item);
        let beats = |smaller: &Cost| {
            smaller.loads <= cost.loads && smaller.time <= cost.time + cost.time / PART_SPEED_SHARE
        };
        let is_kept = !kept.iter().any(beats);
        kept.extend(is_kept.then_some(cost));
        is_kept
    });
    all
}
