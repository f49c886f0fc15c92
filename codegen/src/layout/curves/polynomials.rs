//! Proposes cuts of every kind and degree, and turns those that could win into plans.

use std::rc::Rc;

use super::cut::{Cut, Outline, Probe};
use super::exceptions::Exceptions;
use super::forms::{Forms, Rounded};
use super::octaves::Reversed;
use super::rounding::{Fitted, fit_pieces};
use super::{even, halving, indexed, octaves, searched};
use crate::cost::Cost;
use crate::layout::columns::{Columns, Storage};
use crate::layout::pieces::{Form, Intervals, MOST_DEGREE, Pieces};
use crate::layout::plan::{Extent, least_flash};
use crate::layout::search::{Search, frontier};
use crate::layout::{Corridor, Plan, Values};

/// How much of the room a real fit may use up. The rest is for rounding it, so less can mean more
/// pieces but narrower terms.
const STRAYS: [f64; 3] = [0.7, 0.87, 0.98];

/// A noisy curve has dozens of cuts with more pieces than this. To save memory, each is dropped
/// once it is priced, and made again if its turn comes.
const MOST_KEPT_PIECES: usize = 1 << 11;

/// The cuts that a probe finds.
type Cutter<'a> = &'a dyn Fn(Probe<'_>) -> Vec<Cut>;

/// A cut whose pieces have been fitted.
struct Candidate<'a> {
    cut: Cut,
    forms: Forms<Fitted<'a>>,
}

/// A candidate that waits for its turn.
struct Waiting<'a> {
    probe: Probe<'a>,
    /// Its place among the cuts that the probe finds.
    place: usize,
    outline: Outline,
    /// The least that its plans could cost.
    hopes: Vec<Cost>,
    kept: Option<Candidate<'a>>,
}

pub(super) fn plans(corridor: &Corridor, search: Search) -> Vec<Plan> {
    let (length, extent) = (corridor.len(), Extent::of_corridor(corridor));
    let mut plans = best_plans(corridor, &extent, search, &|probe| {
        let Some(longest) = halving::longest_pieces(probe, length) else { return Vec::new() };
        let probe = probe.rivalling(longest.len());
        let mut cuts: Vec<Cut> = even::cuts_with_exceptions(probe, &longest);
        cuts.extend(even::cut(probe, &longest, length));
        cuts.extend(even::scaled_cut(probe, &longest));
        cuts.extend(octaves::cut(probe, &longest));
        cuts.extend(indexed::cut(probe, &longest, search.target));
        cuts.extend(searched::cuts(probe, search.target));
        cuts
    });
    if let Some(reversed) = octaves::reversed(corridor) {
        let by_octave = best_plans(&reversed, &extent, search, &|probe| {
            let longest = halving::longest_pieces(probe, length);
            longest.and_then(|longest| octaves::cut(probe, &longest)).into_iter().collect()
        });
        plans.extend(search.compose(&extent, [by_octave], |[plan]| Reversed(plan)));
    }
    plans
}

/// Plans that take a row and a column, and fit each row by itself.
pub(super) fn row_plans(corridor: &Corridor, row_length: usize, search: Search) -> Vec<Plan> {
    let extent = Extent::new(&[corridor.len() / row_length, row_length], corridor.interval());
    best_plans(corridor, &extent, search, &|probe| even::cuts_of_rows(probe, row_length))
}

fn best_plans(corridor: &Corridor, extent: &Extent, search: Search, cuts: Cutter<'_>) -> Vec<Plan> {
    let (fields, mean_width) = (Storage::Fields(search.target), corridor.mean_width());
    let mut queue: Vec<Waiting<'_>> = priced_cuts(corridor, mean_width, extent, search, cuts);
    queue.sort_by_key(|waiting| waiting.hopes.iter().map(|hope| hope.flash).min());

    // A bytewise target's hope has a place of whole bytes, which can make it far too high.
    let most_hope: usize = if search.target.is_bytewise() { usize::MAX } else { search.most_flash };
    let (mut plans, mut smallest): (Vec<Plan>, Option<(Cut, Rounded)>) = (Vec::new(), None);
    for Waiting { probe, place, hopes, kept, .. } in queue {
        // Rounding takes many passes over the points, so it is kept for cuts that could still win.
        let beats =
            |plan: &Plan, hope: &Cost| plan.cost.flash <= hope.flash && plan.cost.time <= hope.time;
        let is_vain =
            |hope: &Cost| hope.flash > most_hope || plans.iter().any(|plan| beats(plan, hope));
        if hopes.iter().all(is_vain) {
            continue;
        }
        let made_again = || {
            let cut: Cut = cuts(probe).swap_remove(place);
            Candidate::fitted(corridor, mean_width, probe, cut)
        };
        let Some(Candidate { cut, mut forms }) = kept.or_else(made_again) else { continue };
        let workable: Vec<Rounded> = forms.search(search.target);
        drop(forms);
        for rounded in workable {
            let found: Vec<Plan> = cut_plans(corridor, &cut, &rounded, extent, fields);
            if least_flash(&found) < least_flash(&plans) {
                smallest = Some((cut.clone(), rounded));
            }
            plans = frontier([plans, found].concat(), |plan| plan.cost);
        }
    }
    if let Some((cut, rounded)) = smallest {
        plans.extend(cut_plans(corridor, &cut, &rounded, extent, Storage::Nested(search.deeper())));
    }
    plans
}

fn priced_cuts<'a>(
    corridor: &'a Corridor,
    mean_width: f64,
    extent: &Extent,
    Search { target, most_flash, .. }: Search,
    cuts: Cutter<'_>,
) -> Vec<Waiting<'a>> {
    let mut queue: Vec<Waiting<'_>> = Vec::new();
    for degree in (0..=MOST_DEGREE).rev() {
        let fewest: Option<usize> = queue.iter().map(|waiting| waiting.outline.pieces).min();
        // More would be larger than storing each point. A piece also takes at least a byte.
        let most_pieces: usize = (corridor.len() / (degree + 3)).min(most_flash).max(1);
        let first: usize = queue.len();
        for most_stray in STRAYS {
            let probe = Probe { corridor, degree, most_stray, most_pieces };
            let probe = fewest.into_iter().fold(probe, Probe::rivalling);
            for (place, cut) in cuts(probe).into_iter().enumerate() {
                // Of two that are alike, the earlier leaves more room.
                let outline: Outline = cut.outline();
                if queue[first..].iter().any(|earlier| earlier.outline == outline) {
                    continue;
                }
                let Some(candidate) = Candidate::fitted(corridor, mean_width, probe, cut) else {
                    continue;
                };
                let hopeful: Rounded = candidate.forms.hopeful(target);
                let hoped: Vec<Plan> =
                    cut_plans(corridor, &candidate.cut, &hopeful, extent, Storage::Fields(target));
                let hopes: Vec<Cost> = hoped.iter().map(|plan| plan.cost).collect();
                let kept = (outline.pieces <= MOST_KEPT_PIECES).then_some(candidate);
                queue.push(Waiting { probe, place, outline, hopes, kept });
            }
        }
    }
    queue
}

impl<'a> Candidate<'a> {
    /// `None` if some piece has no fit after all.
    fn fitted(corridor: &'a Corridor, mean_width: f64, probe: Probe<'_>, cut: Cut) -> Option<Self> {
        let pieces: Vec<Fitted<'a>> = fit_pieces(corridor, probe, &cut)?;
        let forms = Forms::new(pieces, probe.degree, cut.point(), mean_width);
        Some(Self { cut, forms })
    }
}

/// The plans come by rising flash.
fn cut_plans(
    corridor: &Corridor,
    cut: &Cut,
    rounded: &Rounded,
    extent: &Extent,
    storage: Storage,
) -> Vec<Plan> {
    let (plans, covered) = (piece_plans(cut, rounded, extent, storage), cut.covered());
    if covered.len() == corridor.len() {
        return frontier(plans, |plan| plan.cost);
    }
    Search::new(storage.target())
        .compose(extent, [plans], |[rest]| Exceptions::new(&corridor.best, covered.clone(), rest))
}

/// A plan for each way to store these terms and to find their piece.
pub(super) fn piece_plans(
    cut: &Cut,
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
        columns.push(Rc::new(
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
