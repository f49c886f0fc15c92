//! Takes error bounds through segmentation, fit and quantisation, and returns the plans that are
//! worth keeping.
//!
//! There is a candidate for each degree, each share of the error budget that the real fit may use,
//! and each kind of segmentation. Quantising one is slow, so the search is a branch and bound:
//!
//! 1. Each candidate is fitted in real numbers, and priced as if its terms were as coarse as they
//!    could ever be. That price serves as a lower bound on its cost.
//! 2. The candidates take their turns from the smallest up. One is quantised only if no plan so far
//!    dominates its lower bound, by being both as small and as fast.
//! 3. The plans are kept as a Pareto front. For the smallest, the terms are also tried in nested
//!    layouts, which take too long to try on all.

use std::sync::Arc;

use super::bounds::{ErrorBounds, ListedBounds};
use super::quantisation::{FormatSearch, Quantise, Quantised};
use super::segmentation::octaves::{self, Reversed};
use super::segmentation::{
    self, Exceptions, FitProbe, Outline, PieceSpan, Segmentation, dyadic, uniform,
};
use crate::cost::Cost;
use crate::layout::exact::columns::{ColumnLayouts, ColumnStore};
use crate::layout::pieces::{HornerFormat, HornerIntervals, MAX_DEGREE, Pieces};
use crate::layout::plan::{Extent, min_flash};
use crate::layout::search::{Search, pareto_front};
use crate::layout::{Plan, Values};

/// A noisy curve has dozens of segmentations with more pieces than this. To save memory, each is
/// dropped once it is priced, and made again if its turn comes.
const MAX_KEPT_PIECES: usize = 1 << 11;

/// Proposes segmentations whose pieces all pass a probe. It must give the same ones each time.
type Segmenter<'a> = &'a dyn Fn(FitProbe<'_>) -> Vec<Segmentation>;

/// A segmentation whose pieces have been fitted.
struct Candidate<'a, B: Quantise + 'a> {
    segmentation: Segmentation,
    format_search: FormatSearch<B::Fitted<'a>>,
}

/// A candidate that has been priced, and waits for its turn to be quantised.
struct QueuedCandidate<'a, B: Quantise + 'a> {
    probe: FitProbe<'a>,
    /// Its index among the segmentations for that probe, by which it can be made again.
    index: usize,
    outline: Outline,
    /// One cost for each way to store its terms and to find its piece.
    lower_bounds: Vec<Cost>,
    /// The candidate itself, unless it has more than [`MAX_KEPT_PIECES`].
    kept: Option<Candidate<'a, B>>,
}

/// The search for one set of bounds.
struct PolynomialSearch<'a, B> {
    bounds: &'a B,
    /// See [`Quantise::design_width`].
    width: f64,
    /// The coordinates that the plans take, and the interval of their values.
    extent: Extent,
    search: Search,
    segmenter: Segmenter<'a>,
}

/// The promising plans that keep within the bounds, for the segmentations that `segmenter`
/// proposes.
pub(super) fn plans<B: Quantise>(
    bounds: &B,
    search: Search,
    segmenter: Segmenter<'_>,
) -> Vec<Plan> {
    PolynomialSearch::new(bounds, bounds.extent(), search, segmenter).best_plans()
}

/// The promising plans for listed bounds, with every kind of segmentation. If the last end is the
/// steep one, octaves are also counted from there.
pub(super) fn listed_plans(bounds: &ListedBounds, search: Search) -> Vec<Plan> {
    let mut all: Vec<Plan> =
        plans(bounds, search, &|probe| segmentation::all(probe, search.target));
    if let Some(reversed) = octaves::reversed(bounds) {
        let by_octave: Vec<Plan> = plans(&reversed, search, &|probe| {
            let pieces = dyadic::dyadic_pieces(probe, bounds.len());
            pieces.and_then(|pieces| octaves::segment(probe, &pieces)).into_iter().collect()
        });
        all.extend(search.compose(&bounds.extent(), [by_octave], |[plan]| Reversed(plan)));
    }
    all
}

/// Plans that take a row and a column, and fit each row by itself.
pub(super) fn row_plans(bounds: &ListedBounds, row_length: usize, search: Search) -> Vec<Plan> {
    let extent = Extent::new(&[bounds.len() / row_length, row_length], bounds.interval());
    PolynomialSearch::new(bounds, extent, search, &|probe| uniform::of_rows(probe, row_length))
        .best_plans()
}

impl<'a, B: Quantise> PolynomialSearch<'a, B> {
    fn new(bounds: &'a B, extent: Extent, search: Search, segmenter: Segmenter<'a>) -> Self {
        Self { bounds, width: bounds.design_width(), extent, search, segmenter }
    }

    /// Quantises each candidate that could still join the Pareto front.
    fn best_plans(&self) -> Vec<Plan> {
        let Search { target, max_flash, .. } = self.search;
        let mut queue: Vec<QueuedCandidate<'a, B>> = self.priced_candidates();
        queue.sort_by_key(|queued| queued.lower_bounds.iter().map(|cost| cost.flash).min());

        // On a bytewise target the lower bound assumes an x of whole bytes, which can make it too
        // high. So no candidate is dropped there for its flash alone.
        let max_flash: usize = if target.is_bytewise() { usize::MAX } else { max_flash };
        let mut plans: Vec<Plan> = Vec::new();
        let mut smallest: Option<(Segmentation, Quantised)> = None;
        for QueuedCandidate { probe, index, lower_bounds, kept, .. } in queue {
            let is_dominated = |least: &Cost| {
                let beats =
                    |plan: &Plan| plan.cost.flash <= least.flash && plan.cost.time <= least.time;
                least.flash > max_flash || plans.iter().any(beats)
            };
            if lower_bounds.iter().all(is_dominated) {
                continue;
            }
            let made_again = || self.fitted(probe, (self.segmenter)(probe).swap_remove(index));
            let Some(Candidate { segmentation, mut format_search }) = kept.or_else(made_again)
            else {
                continue;
            };
            let quantisations: Vec<Quantised> = B::quantisations(&mut format_search, target);
            drop(format_search);
            for quantised in quantisations {
                let found: Vec<Plan> = self.segmentation_plans(
                    &segmentation,
                    &quantised,
                    ColumnLayouts::Fields(target),
                );
                if min_flash(&found) < min_flash(&plans) {
                    smallest = Some((segmentation.clone(), quantised));
                }
                plans = pareto_front([plans, found].concat(), |plan| plan.cost);
            }
        }
        if let Some((segmentation, quantised)) = smallest {
            plans.extend(self.segmentation_plans(
                &segmentation,
                &quantised,
                ColumnLayouts::Nested(self.search.deeper()),
            ));
        }
        plans
    }

    /// Segments and fits the bounds at each degree and each share of the budget, and finds the
    /// lower bounds. The highest degree comes first, since its count of pieces limits those of the
    /// others.
    fn priced_candidates(&self) -> Vec<QueuedCandidate<'a, B>> {
        let (bounds, max_flash) = (self.bounds, self.search.max_flash);
        // A piece takes at least a byte.
        let max_of_any_degree: usize = max_flash.min(B::MAX_PIECES);
        let mut queue: Vec<QueuedCandidate<'a, B>> = Vec::new();
        for degree in (0..=MAX_DEGREE).rev() {
            let fewest: Option<usize> = queue.iter().map(|queued| queued.outline.pieces).min();
            // More pieces would be larger than a value for each place.
            let max_pieces: usize = (bounds.length() / (degree + 3)).min(max_of_any_degree).max(1);
            let first: usize = queue.len();
            for budget_share in B::BUDGET_SHARES {
                let probe = FitProbe { bounds, degree, budget_share, max_pieces };
                let probe = fewest.into_iter().fold(probe, FitProbe::competing_with);
                for (index, segmentation) in (self.segmenter)(probe).into_iter().enumerate() {
                    // Of two with one outline, the earlier used less of the budget, and so leaves
                    // more room for rounding.
                    let outline: Outline = segmentation.outline();
                    if queue[first..].iter().any(|earlier| earlier.outline == outline) {
                        continue;
                    }
                    let Some(candidate) = self.fitted(probe, segmentation) else { continue };
                    let lower_bounds: Vec<Cost> = self.lower_bounds(&candidate);
                    let kept = (outline.pieces <= MAX_KEPT_PIECES).then_some(candidate);
                    queue.push(QueuedCandidate { probe, index, outline, lower_bounds, kept });
                }
            }
            // A lower degree would only need more pieces.
            if queue.len() == first && max_pieces == max_of_any_degree {
                break;
            }
        }
        queue
    }

    /// What a candidate's plans would cost if its terms were as coarse as any can be.
    fn lower_bounds(&self, candidate: &Candidate<'a, B>) -> Vec<Cost> {
        let target = self.search.target;
        let coarsest: Quantised = candidate.format_search.coarsest(B::MIN_X_BITS, target);
        let plans = self.segmentation_plans(
            &candidate.segmentation,
            &coarsest,
            ColumnLayouts::Fields(target),
        );
        plans.iter().map(|plan| plan.cost).collect()
    }

    /// Fits a real polynomial to each piece. `None` if some piece has no fit after all.
    fn fitted(&self, probe: FitProbe<'_>, segmentation: Segmentation) -> Option<Candidate<'a, B>> {
        let mut pieces: Vec<B::Fitted<'a>> = Vec::with_capacity(segmentation.pieces.len());
        for piece in &segmentation.pieces {
            pieces.push(self.bounds.fitted(probe, piece)?);
        }
        let format_search =
            FormatSearch::new(pieces, probe.degree, segmentation.x_bits(), self.width);
        Some(Candidate { segmentation, format_search })
    }

    /// The plans for these quantised pieces, by rising flash. Places that the pieces do not cover
    /// are stored as exceptions.
    fn segmentation_plans(
        &self,
        segmentation: &Segmentation,
        quantised: &Quantised,
        storage: ColumnLayouts,
    ) -> Vec<Plan> {
        let plans: Vec<Plan> = piece_plans(segmentation, quantised, &self.extent, storage);
        let covered = segmentation.covered();
        let Some(values) = self.bounds.listed_values().filter(|all| all.len() > covered.len())
        else {
            return pareto_front(plans, |plan| plan.cost);
        };
        let with_exceptions = |[rest]: [Plan; 1]| Exceptions::new(values, covered.clone(), rest);
        Search::new(storage.target()).compose(&self.extent, [plans], with_exceptions)
    }
}

/// A plan for each way to store these terms and each way to find their piece. There are none if a
/// product could overflow.
fn piece_plans(
    segmentation: &Segmentation,
    quantised: &Quantised,
    extent: &Extent,
    storage: ColumnLayouts,
) -> Vec<Plan> {
    let format: &HornerFormat = &quantised.format;
    if !quantised.pieces().all(|terms| format.can_evaluate(&terms)) {
        return Vec::new();
    }
    let mut columns: Vec<Values> = quantised.columns.clone();
    if segmentation.stores_stretches {
        let stretch = |piece: &PieceSpan| i64::from(format.x_bits - piece.offsets.bits);
        columns.push(Arc::new(segmentation.pieces.iter().map(stretch).collect()));
    }
    let last_xs = segmentation.pieces.iter().map(|piece| piece.last_x(format.x_bits));
    let intervals =
        HornerIntervals::of_pieces(format, extent.interval, quantised.pieces().zip(last_xs));
    let mut plans: Vec<Plan> = Vec::new();
    for columns in ColumnStore::choices(&columns, storage) {
        for partition in segmentation.partitions.iter().cloned() {
            let pieces = Pieces {
                partition,
                format: *format,
                intervals,
                columns: columns.clone(),
                residuals: None,
            };
            plans.extend(Plan::new(pieces, extent, storage.target()));
        }
    }
    plans
}
