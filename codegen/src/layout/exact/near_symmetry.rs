//! Folds that hold for all entries but a few, or that change the sign of a float.
//!
//! One odd entry defeats the string matching of [`symmetry`](super::symmetry), and tables of floats
//! often have one: a zero that is written without its sign. So the few folds that halve a whole
//! sequence are also tried one by one, and the entries that break one become *patches*, which are
//! tested for first:
//!
//! ```text
//! values    0.0  0.7  1.0  0.7  0.0  -0.7  -1.0  -0.7  0.0
//! kept      0.0  0.7  1.0  0.7  0.0                          value[i] = -value[8 - i]
//! patch     entry 8 is 0.0, where the fold gives -0.0
//! ```
//!
//! A layout sees a float's bits, so to change its sign is to flip the top bit.

use std::fmt;
use std::sync::Arc;

use super::symmetry::{Fold, Folded};
use crate::layout::plan::{Extent, Layout};
use crate::layout::search::Search;
use crate::layout::{Plan, Values, majority};
use crate::program::{Body, Expr, Interval, Role, SIGN_BIT};

/// Each patch costs every lookup a comparison.
const MAX_PATCHES: usize = 4;

/// A fold has to save so many entries for each patch, whose code is as large as a few.
const MIN_SAVED_PER_PATCH: usize = 32;

/// The sign bits of an `f32` and of an `f64`, as those are stored.
const SIGN_BITS: [i64; 2] = [SIGN_BIT as i64, i64::MIN];

/// A fold, with the index and the value of each entry that it would get wrong.
pub(super) struct NearFold {
    pub fold: Fold,
    patches: Vec<(usize, i64)>,
}

/// The layout that tests for each patch, and otherwise reads the rest.
struct Patched {
    patches: Vec<(usize, i64)>,
    rest: Plan,
}

impl NearFold {
    /// Of the folds that keep about half of the values, the one with the fewest patches.
    pub fn best(values: &[i64]) -> Option<Self> {
        let length: usize = values.len();
        // A wave may end just before its period, or on it.
        let halvings: [Fold; 3] = [
            Fold::mirror_of_end(length, length),
            Fold::mirror_of_end(length, length - 1),
            Fold::period(length.div_ceil(2)),
        ];
        let folds = halvings.into_iter().flat_map(|fold| with_each_relation(values, fold));
        folds.filter_map(|fold| Self::of(values, fold)).min_by_key(|near| near.patches.len())
    }

    /// `None` if the fold needs too many patches.
    fn of(values: &[i64], fold: Fold) -> Option<Self> {
        let allowed: usize =
            MAX_PATCHES.min((values.len() - fold.kept.len()) / MIN_SAVED_PER_PATCH);
        let is_odd = |&at: &usize| fold.turned(values[fold.image(at)]) != values[at].into();
        let odd = fold.others(values.len()).filter(is_odd).take(allowed + 1);
        let patches: Vec<(usize, i64)> = odd.map(|at| (at, values[at])).collect();
        (patches.len() <= allowed).then_some(Self { fold, patches })
    }

    pub fn plans(self, values: &Values, search: Search) -> Vec<Plan> {
        let Self { fold, patches } = self;
        // What the fold gives at a patch is never used, but has to fit the plan's type.
        let mut extent = Extent::of(values);
        let unused = patches.iter().map(|&(at, _)| fold.turned(values[fold.image(at)]));
        extent.interval = unused.fold(extent.interval, |all, one| all.union(Interval::only(one)));
        let kept: Vec<Plan> = search.plans(&Arc::new(values[fold.kept.clone()].to_vec()));
        let folded = search.compose(&extent, [kept], |[kept]| Folded { fold: fold.clone(), kept });
        if patches.is_empty() {
            return folded;
        }
        let patched = |[rest]: [Plan; 1]| Patched { patches: patches.clone(), rest };
        search.compose(&Extent::of(values), [folded], patched)
    }
}

/// The fold as it is, negated about the likeliest level, and with each sign bit flipped.
fn with_each_relation(values: &[i64], fold: Fold) -> impl Iterator<Item = Fold> {
    // If the fold holds, most of these pairs are no patches.
    let sampled = fold.others(values.len()).take(2 * MAX_PATCHES + 1);
    let sum: i128 =
        majority(sampled.map(|at| i128::from(values[at]) + i128::from(values[fold.image(at)])));
    let negated = Fold { negation: Some(sum), ..fold.clone() };
    let flipped = SIGN_BITS.map(|bit| Fold { flipped_bit: Some(bit), ..fold.clone() });
    [fold, negated].into_iter().chain(flipped)
}

impl Layout for Patched {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        body.explain(|| {
            let places: Vec<String> = self.patches.iter().map(|(at, _)| at.to_string()).collect();
            format!("Of the {}, the code itself has index {}.", role.plural(), places.join(", "))
        });
        let index: Expr = body.bind("index", at[0].clone());
        body.block(role.item, |body| {
            for &(place, value) in &self.patches {
                body.leave_if(index.equals(place), value);
            }
            self.rest.item(body, role, &index)
        })
    }
}

impl fmt::Display for Patched {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "patches/{}({})", self.patches.len(), self.rest)
    }
}
