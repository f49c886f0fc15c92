//! Finds the layouts that no other beats on both bytes and reads.

use super::{Plan, Values, bands, blocks, levels, lines, packed, palette, ramp};

/// The code of another layout would outweigh what it saved on a table this small.
const TINY_BYTES: usize = 48;

/// Each plan is smaller, and reads more, than the one before. Rows of `row_length` are the last
/// dimension of a table that has several.
pub(crate) fn trade_offs(values: &Values, row_length: usize) -> Vec<Plan> {
    let mut plans = Search::ALL.plans(values);
    if (2..values.len()).contains(&row_length) {
        plans.extend(bands::row_plans(values, row_length, Search::ALL));
        plans.extend(blocks::row_plans(values, row_length, Search::ALL));
    }
    frontier(plans)
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Ramp,
    Trim,
    Palette,
    Blocks,
}

/// What may still be tried. Both limits only shrink on the way down, which keeps the work linear.
#[derive(Clone, Copy)]
pub(super) struct Search {
    excluded: u8,
    /// How many more times a table may be divided into smaller ones.
    depth: u8,
}

impl Search {
    pub const ALL: Self = Self { excluded: 0, depth: 2 };

    pub fn without(self, kind: Kind) -> Self {
        Self { excluded: self.excluded | (1 << kind as u8), ..self }
    }

    pub fn deeper(self) -> Self {
        Self { depth: self.depth.saturating_sub(1), ..self }
    }

    fn allows(self, kind: Kind) -> bool {
        self.excluded & (1 << kind as u8) == 0
    }

    /// The frontier for one sequence. It starts with a plan of at most one read.
    pub fn plans(self, values: &Values) -> Vec<Plan> {
        let mut plans: Vec<Plan> = vec![packed(values)];
        let is_tiny = plans[0].cost().bytes <= TINY_BYTES;
        if self.allows(Kind::Ramp) {
            plans.extend(ramp::plans(values, self));
        }
        if is_tiny || plans.iter().any(|plan| plan.cost().bytes == 0) {
            return frontier(plans);
        }
        if self.allows(Kind::Trim) {
            // Trimming costs no read, so the untrimmed table is not worth a search of its own.
            let trimmed = bands::trimmed_plans(values, self);
            if !trimmed.is_empty() {
                plans.extend(trimmed);
                return frontier(plans);
            }
        }
        if self.allows(Kind::Palette) {
            plans.extend(palette::plans(values, self));
        }
        if self.depth > 0 {
            if self.allows(Kind::Blocks) {
                plans.extend(levels::plans(values, self));
            }
            plans.extend(lines::plans(values, self));
        }
        frontier(plans)
    }
}

/// The frontier of a layout, over every choice of one plan for each of its parts.
pub(super) fn compose<const N: usize>(
    parts: [Vec<Plan>; N],
    layout: impl Fn([Plan; N]) -> Plan,
) -> Vec<Plan> {
    let choose = |mut choice: usize| -> Plan {
        layout(std::array::from_fn(|part| {
            let plan = parts[part][choice % parts[part].len()].clone();
            choice /= parts[part].len();
            plan
        }))
    };
    frontier((0..parts.iter().map(Vec::len).product()).map(choose).collect())
}

/// Among equals the earlier stays, and simpler layouts are proposed first.
fn frontier(mut plans: Vec<Plan>) -> Vec<Plan> {
    plans.sort_by_cached_key(|plan| (plan.cost().loads, plan.cost().bytes));
    plans.dedup_by(|later, kept| later.cost().bytes >= kept.cost().bytes);
    plans
}
