//! Folds of a corridor: a kept point allows only what all its images do.

use super::sequence_plans;
use crate::layout::plan::Extent;
use crate::layout::search::{Kind, Search};
use crate::layout::symmetry::{Fold, Folded, Motion, exact_folds};
use crate::layout::{Corridor, Plan, majority, saves_enough};
use crate::verify::Trend;

/// A fold that leaves less than this share of the room would need more pieces than it saves.
const LEAST_ROOM_KEPT: f64 = 0.7;

/// Only the fold that saves most is tried. What it keeps may be folded again.
pub(super) fn plans(corridor: &Corridor, search: Search) -> Vec<Plan> {
    let mut folds: Vec<Fold> = exact_folds(&corridor.best).chain(likely_folds(corridor)).collect();
    folds.retain(|fold| saves_enough(fold.kept.len(), corridor.len()));
    folds.sort_by_key(|fold| fold.kept.len());
    let least_room = LEAST_ROOM_KEPT * corridor.mean_width();
    let roomy = |fold: Fold| {
        let kept = kept_corridor(corridor, &fold).filter(|kept| kept.mean_width() >= least_room)?;
        Some((fold, kept))
    };
    let Some((fold, kept)) = folds.into_iter().find_map(roomy) else { return Vec::new() };
    let parts = [sequence_plans(&kept, search.without(Kind::Trim))];
    search.compose(&Extent::of_corridor(corridor), parts, |[kept]| Folded {
        fold: fold.clone(),
        kept,
    })
}

/// Rounding can hide a symmetry from an exact search, so those about the middle are tried as well.
fn likely_folds(corridor: &Corridor) -> impl Iterator<Item = Fold> {
    let (length, best) = (corridor.len(), &corridor.best);
    let plain = [
        Fold::period(length / 2),
        Fold::mirror_of_end(length, length),
        Fold::mirror_of_end(length, length - 1),
    ];
    let negated = plain.clone().map(|fold| {
        let sums = fold.others(length).map(|at| i128::from(best[at] + best[fold.image(at)]));
        Fold { negation: Some(majority(sums)), ..fold }
    });
    plain.into_iter().chain(negated)
}

fn kept_corridor(corridor: &Corridor, fold: &Fold) -> Option<Corridor> {
    let kept = || fold.kept.clone();
    let (mut lows, mut highs) = (corridor.lows[kept()].to_vec(), corridor.highs[kept()].to_vec());
    for at in fold.others(corridor.len()) {
        let (low, high) = match fold.negation {
            Some(sum) => (sum as i64 - corridor.highs[at], sum as i64 - corridor.lows[at]),
            None => (corridor.lows[at], corridor.highs[at]),
        };
        let image = fold.image(at) - fold.kept.start;
        (lows[image], highs[image]) = (lows[image].max(low), highs[image].min(high));
    }
    let Some(trend) = corridor.trend else {
        return Corridor::narrowed(lows, highs, &corridor.best[kept()]);
    };
    // Only a negated mirror keeps a trend, and only if the kept part stays on its side of the
    // middle.
    let (Motion::Mirror(_), Some(sum)) = (fold.motion, fold.negation) else { return None };
    if (trend == Trend::Rising) == (fold.kept.start == 0) {
        highs.iter_mut().for_each(|high| *high = (*high).min(sum as i64 >> 1));
    } else {
        lows.iter_mut().for_each(|low| *low = (*low).max((sum as i64 + 1) >> 1));
    }
    Corridor::narrowed(lows, highs, &corridor.best[kept()])?.with_trend(trend).ok()
}
