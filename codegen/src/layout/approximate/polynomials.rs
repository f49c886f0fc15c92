//! Takes bounds through segmentation, fit and quantisation, for each degree of polynomial.
//!
//! Rounding the terms is the slow part. So each segmentation first gets a lower bound on its cost, and
//! is rounded only if no plan so far dominates that: this is branch and bound.

use std::sync::Arc;

use super::bounds::{ErrorBounds, ListedBounds};
use super::quantisation::{Forms, Quantise, Rounded};
use super::segmentation::octaves::{self, Reversed};
use super::segmentation::{self, Exceptions, Outline, Probe, Segmentation, even, halving};
use crate::cost::Cost;
use crate::layout::exact::columns::{Columns, Storage};
use crate::layout::pieces::{Form, Intervals, MOST_DEGREE, Pieces};
use crate::layout::plan::{Extent, least_flash};
use crate::layout::search::{Search, frontier};
use crate::layout::{Plan, Values};

/// A noisy curve has dozens of segmentations with more pieces than this. To save memory, each is
/// dropped once it is priced, and made again if its turn comes.
const MOST_KEPT_PIECES: usize = 1 << 11;

/// The segmentations that a probe finds.
type Cutter<'a> = &'a dyn Fn(Probe<'_>) -> Vec<Segmentation>;

/// A segmentation whose pieces have been fitted.
struct Candidate<'a, B: Quantise + 'a> {
    cut: Segmentation,
    forms: Forms<B::Piece<'a>>,
}

/// A candidate that waits for its turn.
struct Waiting<'a, B: Quantise + 'a> {
    probe: Probe<'a>,
    /// Its place among the segmentations that the probe finds.
    place: usize,
    outline: Outline,
    lower_bounds: Vec<Cost>,
    kept: Option<Candidate<'a, B>>,
}

/// What is being fitted, and for whom.
struct Fitting<'a, B> {
    bounds: &'a B,
    width: f64,
    extent: Extent,
    search: Search,
    cuts: Cutter<'a>,
}

pub(super) fn plans<B: Quantise>(bounds: &B, search: Search, cuts: Cutter<'_>) -> Vec<Plan> {
    Fitting::new(bounds, bounds.extent(), search, cuts).best_plans()
}

/// A list can also be read from its other end, if that is the steep one.
pub(super) fn listed_plans(bounds: &ListedBounds, search: Search) -> Vec<Plan> {
    let mut all: Vec<Plan> =
        plans(bounds, search, &|probe| segmentation::all(probe, search.target));
    if let Some(reversed) = octaves::reversed(bounds) {
        let by_octave: Vec<Plan> = plans(&reversed, search, &|probe| {
            let longest = halving::longest_pieces(probe, bounds.len());
            longest.and_then(|longest| octaves::cut(probe, &longest)).into_iter().collect()
        });
        all.extend(search.compose(&bounds.extent(), [by_octave], |[plan]| Reversed(plan)));
    }
    all
}

/// Plans that take a row and a column, and fit each row by itself.
pub(super) fn row_plans(bounds: &ListedBounds, row_length: usize, search: Search) -> Vec<Plan> {
    let extent = Extent::new(&[bounds.len() / row_length, row_length], bounds.interval());
    Fitting::new(bounds, extent, search, &|probe| even::cuts_of_rows(probe, row_length))
        .best_plans()
}

impl<'a, B: Quantise> Fitting<'a, B> {
    fn new(bounds: &'a B, extent: Extent, search: Search, cuts: Cutter<'a>) -> Self {
        Self { bounds, width: bounds.width_to_keep(), extent, search, cuts }
    }

    fn best_plans(&self) -> Vec<Plan> {
        let (Search { target, most_flash, .. }, mut queue) = (self.search, self.priced_cuts());
        queue.sort_by_key(|waiting| waiting.lower_bounds.iter().map(|cost| cost.flash).min());

        // On a bytewise target the lower bound has a place of whole bytes, which can make it too high.
        let most_flash: usize = if target.is_bytewise() { usize::MAX } else { most_flash };
        let (mut plans, mut smallest): (Vec<Plan>, Option<(Segmentation, Rounded)>) =
            Default::default();
        for Waiting { probe, place, lower_bounds, kept, .. } in queue {
            let is_dominated = |least: &Cost| {
                let beats =
                    |plan: &Plan| plan.cost.flash <= least.flash && plan.cost.time <= least.time;
                least.flash > most_flash || plans.iter().any(beats)
            };
            if lower_bounds.iter().all(is_dominated) {
                continue;
            }
            let made_again = || self.fitted(probe, (self.cuts)(probe).swap_remove(place));
            let Some(Candidate { cut, mut forms }) = kept.or_else(made_again) else { continue };
            let workable: Vec<Rounded> = B::workable(&mut forms, target);
            drop(forms);
            for rounded in workable {
                let found: Vec<Plan> = self.cut_plans(&cut, &rounded, Storage::Fields(target));
                if least_flash(&found) < least_flash(&plans) {
                    smallest = Some((cut.clone(), rounded));
                }
                plans = frontier([plans, found].concat(), |plan| plan.cost);
            }
        }
        if let Some((cut, rounded)) = smallest {
            plans.extend(self.cut_plans(&cut, &rounded, Storage::Nested(self.search.deeper())));
        }
        plans
    }

    fn priced_cuts(&self) -> Vec<Waiting<'a, B>> {
        let (bounds, Search { target, most_flash, .. }) = (self.bounds, self.search);
        // A piece takes at least a byte.
        let most_of_any_degree: usize = most_flash.min(B::MOST_PIECES);
        let mut queue: Vec<Waiting<'a, B>> = Vec::new();
        for degree in (0..=MOST_DEGREE).rev() {
            let fewest: Option<usize> = queue.iter().map(|waiting| waiting.outline.pieces).min();
            // More would be larger than storing each point.
            let most_pieces: usize =
                (bounds.length() / (degree + 3)).min(most_of_any_degree).max(1);
            let first: usize = queue.len();
            for most_stray in B::FIT_SHARES {
                let probe = Probe { bounds, degree, most_stray, most_pieces };
                let probe = fewest.into_iter().fold(probe, Probe::rivalling);
                for (place, cut) in (self.cuts)(probe).into_iter().enumerate() {
                    // Of two that are alike, the earlier leaves more room.
                    let outline: Outline = cut.outline();
                    if queue[first..].iter().any(|earlier| earlier.outline == outline) {
                        continue;
                    }
                    let Some(candidate) = self.fitted(probe, cut) else { continue };
                    let coarsest: Rounded = candidate.forms.coarsest(B::FEWEST_PLACE_BITS, target);
                    let plans = self.cut_plans(&candidate.cut, &coarsest, Storage::Fields(target));
                    let lower_bounds: Vec<Cost> = plans.iter().map(|plan| plan.cost).collect();
                    let kept = (outline.pieces <= MOST_KEPT_PIECES).then_some(candidate);
                    queue.push(Waiting { probe, place, outline, lower_bounds, kept });
                }
            }
            // A lower degree would only need more pieces.
            if queue.len() == first && most_pieces == most_of_any_degree {
                break;
            }
        }
        queue
    }

    /// `None` if some piece has no fit after all.
    fn fitted(&self, probe: Probe<'_>, cut: Segmentation) -> Option<Candidate<'a, B>> {
        let mut pieces: Vec<B::Piece<'a>> = Vec::with_capacity(cut.pieces.len());
        for piece in &cut.pieces {
            pieces.push(self.bounds.fitted(probe, piece)?);
        }
        Some(Candidate { forms: Forms::new(pieces, probe.degree, cut.point(), self.width), cut })
    }

    /// The plans come by rising flash.
    fn cut_plans(&self, cut: &Segmentation, rounded: &Rounded, storage: Storage) -> Vec<Plan> {
        let (plans, covered) = (piece_plans(cut, rounded, &self.extent, storage), cut.covered());
        let Some(values) = self.bounds.listed_values().filter(|all| all.len() > covered.len())
        else {
            return frontier(plans, |plan| plan.cost);
        };
        let with_exceptions = |[rest]: [Plan; 1]| Exceptions::new(values, covered.clone(), rest);
        Search::new(storage.target()).compose(&self.extent, [plans], with_exceptions)
    }
}

/// A plan for each way to store these terms and to find their piece.
fn piece_plans(
    cut: &Segmentation,
    rounded: &Rounded,
    extent: &Extent,
    storage: Storage,
) -> Vec<Plan> {
    let form: &Form = &rounded.form;
    if !rounded.pieces().all(|terms| form.can_evaluate(&terms)) {
        return Vec::new();
    }
    let mut columns: Vec<Values> = rounded.columns.clone();
    if cut.stores_stretches {
        columns.push(Arc::new(
            cut.pieces.iter().map(|piece| (form.point - piece.places.bits).into()).collect(),
        ));
    }
    let last_places = cut.pieces.iter().map(|piece| piece.last_place(form.point));
    let intervals = Intervals::of_pieces(form, extent.interval, rounded.pieces().zip(last_places));
    let mut plans: Vec<Plan> = Vec::new();
    for columns in Columns::choices(&columns, storage) {
        for partition in cut.partitions.iter().cloned() {
            let pieces = Pieces {
                partition,
                form: *form,
                intervals,
                columns: columns.clone(),
                residuals: None,
            };
            plans.extend(Plan::new(pieces, extent, storage.target()));
        }
    }
    plans
}
