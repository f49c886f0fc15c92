//! Two ways to leave fewer points to fit: without level ends, and without the index's low bits.

use std::fmt;
use std::rc::Rc;

use super::{sequence_plans, whole_plans};
use crate::layout::bands::Sides;
use crate::layout::plan::{Extent, Layout};
use crate::layout::search::{Kind, Search};
use crate::layout::trim::Trimmed;
use crate::layout::{Corridor, Plan, saves_enough};
use crate::program::{Body, Expr, Role};

/// Points are merged while this share of the room is left.
pub(super) const LEAST_ROOM_KEPT: f64 = 0.94;

/// A longer corridor that can be thinned is not fitted whole as well. Its places would overflow.
const LONGEST_FITTED_TWICE: usize = 1 << 16;

/// Each run of 2 to the power `shift` indices has one value.
struct Thinned {
    shift: u32,
    values: Plan,
}

pub(super) fn trimmed_plans(corridor: &Corridor, search: Search) -> Vec<Plan> {
    let (start, before) = level_run(corridor, 0..corridor.len());
    let (level_end, after) = level_run(corridor, (start..corridor.len()).rev());
    // A short run is not worth its test.
    let long =
        |run: usize| if saves_enough(corridor.len() - run, corridor.len()) { run } else { 0 };
    let kept = long(start)..corridor.len() - long(level_end);
    if !search.allows(Kind::Trim) || kept.len() == corridor.len() || kept.is_empty() {
        return Vec::new();
    }
    // With a trend, whatever ends a run lies wholly beyond its level.
    let rest = corridor.rearranged(|values| Rc::new(values[kept.clone()].to_vec()));
    let (parts, sides) =
        ([sequence_plans(&rest, search.without(Kind::Trim))], Sides { before, after });
    let trimmed =
        |[values]: [Plan; 1]| Trimmed { kept: kept.clone(), values, sides, clamps: false };
    search.compose(&Extent::of_corridor(corridor), parts, trimmed)
}

/// How many of these points allow one value, and that value.
fn level_run(corridor: &Corridor, points: impl Iterator<Item = usize>) -> (usize, i64) {
    let (mut count, mut low, mut high, mut outermost) = (0, i64::MIN, i64::MAX, None);
    for at in points {
        if corridor.lows[at] > high || corridor.highs[at] < low {
            break;
        }
        outermost.get_or_insert(corridor.best[at]);
        (count, low, high) = (count + 1, low.max(corridor.lows[at]), high.min(corridor.highs[at]));
    }
    (count, outermost.unwrap_or(0).clamp(low, high))
}

/// The plans for the corridor, and for as few of its points as nearly do as well.
pub(super) fn thinned_plans(corridor: &Corridor, search: Search) -> Vec<Plan> {
    let (thinned, shift): (Corridor, u32) = thinnest(corridor, LEAST_ROOM_KEPT);
    let extent = Extent::of_corridor(corridor);
    let mut plans: Vec<Plan> = in_runs(&extent, shift, whole_plans(&thinned, search), search);
    if shift > 0 && corridor.len() <= LONGEST_FITTED_TWICE {
        plans.extend(whole_plans(corridor, search));
    }
    plans
}

/// Makes plans for every point from plans for runs of 2 to the power `shift` points.
pub(super) fn in_runs(extent: &Extent, shift: u32, plans: Vec<Plan>, search: Search) -> Vec<Plan> {
    if shift == 0 {
        return plans;
    }
    search.compose(extent, [plans], |[values]| Thinned { shift, values })
}

/// The corridor of the longest runs that keep this share of the room, and the bits of those runs.
pub(super) fn thinnest(corridor: &Corridor, least_share: f64) -> (Corridor, u32) {
    let least_room = least_share * corridor.mean_width();
    let (mut thinned, mut shift): (Corridor, u32) = (corridor.clone(), 0);
    while let Some(half) = halved(&thinned).filter(|half| half.mean_width() >= least_room) {
        (thinned, shift) = (half, shift + 1);
    }
    (thinned, shift)
}

fn halved(corridor: &Corridor) -> Option<Corridor> {
    let merged = |values: &[i64], merge: fn(i64, i64) -> i64| -> Vec<i64> {
        values.chunks(2).map(|pair| merge(pair[0], pair[pair.len() - 1])).collect()
    };
    let (lows, highs) = (merged(&corridor.lows, i64::max), merged(&corridor.highs, i64::min));
    let half = Corridor::narrowed(lows, highs, &merged(&corridor.best, |first, _| first))?;
    (half.len() >= super::FEWEST_POINTS).then_some(Corridor { trend: corridor.trend, ..half })
}

impl Layout for Thinned {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        body.explain(|| {
            format!("Each run of {} {} counts as one.", 1_u64 << self.shift, role.name)
        });
        let run = body.bind("run", &at[0] >> self.shift);
        self.values.value(body, role, &[run])
    }
}

impl fmt::Display for Thinned {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "thinned/{}({})", 1_u64 << self.shift, self.values)
    }
}
