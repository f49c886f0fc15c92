//! Keeps one half of bounds that mirror or repeat themselves, as they are or upside down.
//!
//! A whole period of a sine repeats upside down after a half, and that half is its own mirror
//! image. So two folds leave a quarter. This is range reduction too, but it is found from the
//! bounds, so it serves a list or one period of a function alike. The symmetry need not be exact: a
//! fold is good if the intersection of the two halves leaves enough room.
//!
//! The lookup takes the same steps as that of a lossless symmetric table, in
//! `layout::exact::symmetry`.

use super::ErrorBounds;
use crate::layout::approximate::indices::evenly_spaced;
use crate::layout::exact::symmetry::{Fold, Folded};
use crate::layout::search::Search;
use crate::layout::{Plan, saves_enough};

/// A fold that leaves less than this share of the room would need more pieces than it saves.
const MIN_ROOM_KEPT: f64 = 0.7;

/// In a negated fold, a value and its image add up to a total, which is taken as the median at so
/// many places. An odd count has a median, and more would only take longer.
const COMPARED_PLACES: usize = 65;

/// No polynomial's code is smaller than so few entries.
pub(super) const MIN_PLACES: usize = 8;

/// The plans that `pieces` gives for the bounds, as they are and after each further fold. Its
/// second argument says that no more folds follow.
pub(in crate::layout) fn plans<B: ErrorBounds>(
    bounds: &B,
    search: Search,
    pieces: &dyn Fn(&B, bool) -> Vec<Plan>,
) -> Vec<Plan> {
    plans_within(bounds, B::MAX_FOLDS, search, pieces)
}

fn plans_within<B: ErrorBounds>(
    bounds: &B,
    max_folds: usize,
    search: Search,
    pieces: &dyn Fn(&B, bool) -> Vec<Plan>,
) -> Vec<Plan> {
    let Some((fold, kept)) = (max_folds > 0).then(|| best_fold(bounds)).flatten() else {
        return pieces(bounds, true);
    };
    let unfolded: Vec<Plan> = pieces(bounds, false);
    let of_kept: Vec<Plan> = plans_within(&kept, max_folds - 1, search, pieces);
    let folded = |[kept]: [Plan; 1]| Folded { fold: fold.clone(), kept };
    [unfolded, search.compose(&bounds.extent(), [of_kept], folded)].concat()
}

/// The fold that keeps the fewest places and leaves enough room, with the bounds of those places.
fn best_fold<B: ErrorBounds>(bounds: &B) -> Option<(Fold, B)> {
    let length: usize = Some(bounds.length()).filter(|&length| length >= MIN_PLACES)?;
    let mut folds: Vec<Fold> =
        bounds.exact_folds().into_iter().chain(likely_folds(bounds)).collect();
    folds.retain(|fold| saves_enough(fold.kept.len(), length));
    folds.sort_by_key(|fold| fold.kept.len());
    let min_room: f64 = MIN_ROOM_KEPT * bounds.mean_width();
    folds.into_iter().find_map(|fold| {
        let kept: B = bounds.folded(&fold).filter(|kept| kept.mean_width() >= min_room)?;
        Some((fold, kept))
    })
}

/// The folds about the middle: a period of half the length, and two mirrors, each plain and
/// negated. They are always tried, since rounding can hide a symmetry from an exact search.
fn likely_folds(bounds: &impl ErrorBounds) -> impl Iterator<Item = Fold> {
    let length: usize = bounds.length();
    let plain = [
        Fold::period(length / 2),
        Fold::mirror_of_end(length, length),
        Fold::mirror_of_end(length, length - 1),
    ];
    let negated = move |fold: Fold| {
        let total = |at: usize| Some(bounds.middle(at)? + bounds.middle(fold.image(at))?);
        let mut totals: Vec<f64> =
            evenly_spaced(fold.kept.end..length, COMPARED_PLACES).filter_map(total).collect();
        totals.sort_by(f64::total_cmp);
        Some(Fold { negation: Some(totals.get(totals.len() / 2)?.round() as i128), ..fold })
    };
    plain.clone().into_iter().chain(plain.into_iter().filter_map(negated))
}
