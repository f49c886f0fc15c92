//! Proposes cuts of every kind and degree, and turns those that could win into plans.

use std::rc::Rc;

use super::cut::{Cut, Probe};
use super::exceptions::Exceptions;
use super::forms::{Forms, Rounded};
use super::octaves::Reversed;
use super::rounding::{Fitted, Roundable, fit_pieces};
use super::{even, halving, indexed, octaves, searched};
use crate::layout::columns::{Columns, Storage};
use crate::layout::pieces::{Intervals, MOST_DEGREE, Pieces};
use crate::layout::plan::{Extent, least_flash};
use crate::layout::search::{Search, frontier};
use crate::layout::{Corridor, Plan, Values};

/// How much of the room a real fit may use up. The rest is for rounding it, so less can mean more
/// pieces but narrower terms.
const STRAYS: [f64; 3] = [0.7, 0.87, 0.98];

/// A cut whose pieces have been fitted.
struct Candidate<'a> {
    corridor: &'a Corridor,
    cut: Cut,
    forms: Forms<Fitted<'a>>,
}

pub(super) fn plans(corridor: &Corridor, search: Search) -> Vec<Plan> {
    let (length, extent) = (corridor.len(), Extent::of_corridor(corridor));
    let mut plans = best_plans(corridor, &extent, search, |probe| {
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
        let by_octave = best_plans(&reversed, &extent, search, |probe| {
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
    best_plans(corridor, &extent, search, |probe| even::cuts_of_rows(probe, row_length))
}

fn best_plans(
    corridor: &Corridor,
    extent: &Extent,
    search: Search,
    cuts: impl Fn(Probe<'_>) -> Vec<Cut>,
) -> Vec<Plan> {
    let hoped = |candidate: &Candidate<'_>| {
        candidate.plans(
            &candidate.forms.hopeful(search.target),
            extent,
            Storage::Fields(search.target),
        )
    };
    let mut candidates = candidates(corridor, cuts);
    let hopes: Vec<Vec<Plan>> = candidates.iter().map(hoped).collect();
    let mut turns: Vec<usize> = (0..candidates.len()).collect();
    turns.sort_by_key(|&at| least_flash(&hopes[at]));

    let (mut plans, mut smallest): (Vec<Plan>, Option<(usize, Rounded)>) = (Vec::new(), None);
    for at in turns {
        // Rounding takes many passes over the points, so it is kept for cuts that could still win.
        let beats = |plan: &Plan, hope: &Plan| {
            plan.cost.flash <= hope.cost.flash && plan.cost.time <= hope.cost.time
        };
        if hopes[at].iter().all(|hope| plans.iter().any(|plan| beats(plan, hope))) {
            continue;
        }
        for rounded in candidates[at].forms.search(search.target) {
            let found = candidates[at].plans(&rounded, extent, Storage::Fields(search.target));
            if least_flash(&found) < least_flash(&plans) {
                smallest = Some((at, rounded));
            }
            plans = frontier([plans, found].concat(), |plan| plan.cost);
        }
    }
    if let Some((at, rounded)) = smallest {
        plans.extend(candidates[at].plans(&rounded, extent, Storage::Nested(search.deeper())));
    }
    plans
}

fn candidates<'a>(
    corridor: &'a Corridor,
    cuts: impl Fn(Probe<'_>) -> Vec<Cut>,
) -> Vec<Candidate<'a>> {
    let (mut candidates, mean_width) = (Vec::<Candidate<'_>>::new(), corridor.mean_width());
    for degree in (0..=MOST_DEGREE).rev() {
        let fewest = candidates.iter().map(|candidate| candidate.cut.pieces.len()).min();
        // More would be larger than storing each point.
        let (most_pieces, first) = ((corridor.len() / (degree + 3)).max(1), candidates.len());
        for most_stray in STRAYS {
            let probe = Probe { corridor, degree, most_stray, most_pieces };
            let probe = fewest.into_iter().fold(probe, Probe::rivalling);
            for cut in cuts(probe) {
                // Of two that are alike, the earlier leaves more room.
                if candidates[first..].iter().any(|earlier| earlier.cut.is_like(&cut)) {
                    continue;
                }
                if let Some(pieces) = fit_pieces(corridor, probe, &cut) {
                    let forms = Forms::new(pieces, degree, cut.point(), mean_width);
                    candidates.push(Candidate { corridor, cut, forms });
                }
            }
        }
    }
    candidates
}

impl Candidate<'_> {
    /// The plans come by rising flash.
    fn plans(&self, rounded: &Rounded, extent: &Extent, storage: Storage) -> Vec<Plan> {
        let Self { corridor, cut, forms } = self;
        let (plans, covered) = (piece_plans(cut, forms, rounded, extent, storage), cut.covered());
        if covered.len() == corridor.len() {
            return frontier(plans, |plan| plan.cost);
        }
        Search::new(storage.target()).compose(extent, [plans], |[rest]| {
            Exceptions::new(&corridor.best, covered.clone(), rest)
        })
    }
}

/// A plan for each way to store these terms and to find their piece.
pub(super) fn piece_plans(
    cut: &Cut,
    forms: &Forms<impl Roundable>,
    Rounded { form, terms }: &Rounded,
    extent: &Extent,
    storage: Storage,
) -> Vec<Plan> {
    if !terms.iter().all(|terms| form.can_evaluate(terms)) {
        return Vec::new();
    }
    let column = |power: usize| Rc::new(terms.iter().map(|terms| terms[power]).collect());
    let mut columns: Vec<Values> = (0..=form.degree).map(column).collect();
    if cut.stores_stretches {
        columns.push(Rc::new(
            cut.pieces.iter().map(|piece| (form.point - piece.places.bits).into()).collect(),
        ));
    }
    let last_places = forms.pieces().iter().map(|piece| piece.last_place(form.point));
    let intervals = Intervals::of_pieces(form, extent.interval, terms.iter().zip(last_places));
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
