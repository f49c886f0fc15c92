//! Stores one part of a symmetric sequence, and folds the other indices on to it.
//!
//! A *fold* is a reflection or a period. The folded values are either equal to the stored ones, or
//! negated about some level. What a fold keeps may be folded again, which is how a sine becomes the
//! usual quarter-wave table:
//!
//! ```text
//! values           0 5 9 10 9 5 0 -5 -9 -10 -9 -5
//! negated period   0 5 9 10 9 5                      value[i] = -value[i - 6]
//! mirror           0 5 9 10                          value[i] = value[6 - i]
//!
//! entry 10 = -value[4] = -value[2] = -9
//! ```
//!
//! Folds are found in linear time, by string matching. The shortest period comes from the
//! sequence's longest border, and a mirror from its longest palindromic prefix or suffix. Negated
//! folds show in the same way in the differences between neighbours. [`NearFold`] finds those that
//! a few entries break, and those of floats.
//!
//! Approximations use [`Fold`] and [`Folded`] too, for symmetries that hold only within an error.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::near_symmetry::NearFold;
use crate::layout::plan::{Extent, Layout};
use crate::layout::search::Search;
use crate::layout::{Plan, Values, saves_enough};
use crate::program::{Body, Condition, Expr, IntType, Interval, Role};

/// The shortest half that is folded by testing a bit of the index. For a shorter one a comparison
/// is as quick, since its constant is still small.
const MIN_FOLDED_BY_BITS: usize = 1 << 16;

/// How an index that is not stored maps to its *image*, the stored index that stands for it.
#[derive(Clone, Copy)]
pub(in crate::layout) enum FoldKind {
    /// A reflection: an index and its image add up to this.
    Mirror(usize),
    /// A translation: the image is the index modulo this.
    Period(usize),
}

/// A symmetry of a sequence.
#[derive(Clone)]
pub(in crate::layout) struct Fold {
    pub kind: FoldKind,
    /// The indices that are stored.
    pub kept: Range<usize>,
    /// For a negated fold, the sum of a value and its image's value. Without one, they are equal.
    pub negation: Option<i128>,
    /// The value at which results saturate. A 16-bit sine reaches -32768 but only 32767. It folds
    /// if its peak is stored as 32768, and clipped after the read.
    pub clip: Option<i64>,
    /// For a fold that changes the sign of a float, the bit that has it.
    pub flipped_bit: Option<i64>,
}

/// The layout: a fold, and the plan for the part that it keeps.
pub(in crate::layout) struct Folded {
    pub fold: Fold,
    pub kept: Plan,
}

/// Plans for the one fold that keeps the fewest entries, if there is any. The search of what it
/// keeps may fold that again.
pub(in crate::layout) fn plans(values: &Values, search: Search) -> Vec<Plan> {
    let extent = Extent::of(values);

    let mut best = exact_folds(values).min_by_key(|fold| fold.kept.len());
    // A wave whose top is clipped by one becomes exactly symmetric if its bottom is clipped too.
    // Folds that are found in that way are then checked against the real values.
    let (bottom, top) = (extent.interval.least as i64, extent.interval.most as i64);
    if extent.interval.bits() > 2 && top < i64::MAX {
        let clipped: Vec<i64> = values.iter().map(|&value| value.max(bottom + 1)).collect();
        let folds = negated_folds(&clipped).map(|fold| Fold { clip: Some(top), ..fold });
        let is_better = |fold: &Fold| {
            best.as_ref().is_none_or(|best| saves_enough(fold.kept.len(), best.kept.len()))
        };
        best = folds
            .filter(is_better)
            .filter(|fold| fold.kept_values(values).is_some())
            .min_by_key(|fold| fold.kept.len())
            .or(best);
    }
    let keeps_less = |near: &NearFold| {
        best.as_ref().is_none_or(|best| saves_enough(near.fold.kept.len(), best.kept.len()))
    };
    if let Some(near) = NearFold::best(values).filter(keeps_less) {
        return near.plans(values, search);
    }
    let Some((kept, fold)) = best.and_then(|fold| Some((fold.kept_values(values)?, fold))) else {
        return Vec::new();
    };
    search.compose(&extent, [search.plans(&kept)], |[kept]| Folded { fold: fold.clone(), kept })
}

/// The folds that hold exactly and save enough, plain ones first.
pub(in crate::layout) fn exact_folds(values: &[i64]) -> impl Iterator<Item = Fold> {
    let (length, at) = (values.len(), |index: usize| values[index]);
    let period = length - longest_overlap(length - 1, |index| at(index + 1), at);
    let [at_end, at_start] = palindromes(values);
    let folds = [
        Fold::period(period),
        Fold::mirror_of_end(length, at_end),
        Fold::mirror_of_start(length, at_start),
    ];
    folds
        .into_iter()
        .filter(move |fold| saves_enough(fold.kept.len(), length))
        .chain(negated_folds(values))
}

/// The negated folds that save enough. They are found from the steps between neighbours, which do
/// not depend on the level that the values are negated about. A negated mirror makes the steps a
/// palindrome, and a negated period makes them repeat with the other sign.
fn negated_folds(values: &[i64]) -> impl Iterator<Item = Fold> {
    let steps: Vec<i64> = values.windows(2).map(|pair| pair[1].wrapping_sub(pair[0])).collect();
    let (length, count) = (values.len(), steps.len());
    let period = count
        - longest_overlap(count - 1, |index| steps[index + 1].wrapping_neg(), |index| steps[index]);
    let [at_end, at_start] = palindromes(&steps).map(|steps| steps + 1);
    let half_period = (2 * period >= length).then(|| Fold::period(period));
    let folds = half_period
        .into_iter()
        .chain([Fold::mirror_of_end(length, at_end), Fold::mirror_of_start(length, at_start)]);
    folds.filter(move |fold| saves_enough(fold.kept.len(), length)).map(move |fold| {
        let outside = if fold.kept.start > 0 { 0 } else { length - 1 };
        Fold {
            negation: Some(i128::from(values[outside]) + i128::from(values[fold.image(outside)])),
            ..fold
        }
    })
}

/// The lengths of the longest palindromes that end `items`, and that start them.
fn palindromes(items: &[i64]) -> [usize; 2] {
    let (forwards, backwards) =
        (|index: usize| items[index], |index: usize| items[items.len() - 1 - index]);
    [
        longest_overlap(items.len(), forwards, backwards),
        longest_overlap(items.len(), backwards, forwards),
    ]
}

/// The length of the longest suffix of `text` that is a prefix of `pattern`, by the
/// Knuth-Morris-Pratt algorithm. Both have `length` items.
fn longest_overlap(
    length: usize,
    text: impl Fn(usize) -> i64,
    pattern: impl Fn(usize) -> i64,
) -> usize {
    let mut borders: Vec<u32> = vec![0];
    let extend = |borders: &[u32], mut matched: usize, item: i64| {
        while matched > 0 && pattern(matched) != item {
            matched = borders[matched - 1] as usize;
        }
        matched + usize::from(pattern(matched) == item)
    };
    let mut matched: usize = 0;
    for index in 0..length {
        // Most matches are short, so borders are found only as they are needed.
        while borders.len() < matched {
            let border =
                extend(&borders, borders[borders.len() - 1] as usize, pattern(borders.len()));
            borders.push(border as u32);
        }
        matched = extend(&borders, matched, text(index));
    }
    matched
}

impl Fold {
    /// The fold under which each entry equals its image.
    pub fn new(kind: FoldKind, kept: Range<usize>) -> Self {
        Self { kind, kept, negation: None, clip: None, flipped_bit: None }
    }

    /// The fold of a sequence that repeats after `period` entries.
    pub fn period(period: usize) -> Self {
        Self::new(FoldKind::Period(period), 0..period)
    }

    /// The fold of a sequence of `length` entries whose last `mirrored` are a palindrome.
    pub fn mirror_of_end(length: usize, mirrored: usize) -> Self {
        let sum = 2 * length - 1 - mirrored;
        Self::new(FoldKind::Mirror(sum), 0..sum / 2 + 1)
    }

    /// The fold of a sequence of `length` entries whose first `mirrored` are a palindrome.
    pub fn mirror_of_start(length: usize, mirrored: usize) -> Self {
        Self::new(FoldKind::Mirror(mirrored - 1), mirrored / 2..length)
    }

    /// The indices of a sequence that are not kept.
    pub fn others(&self, length: usize) -> impl Iterator<Item = usize> + use<> {
        (0..self.kept.start).chain(self.kept.end..length)
    }

    /// The kept index that stands for one that is not kept.
    pub fn image(&self, index: usize) -> usize {
        match self.kind {
            FoldKind::Mirror(sum) => sum - index,
            FoldKind::Period(period) => index % period,
        }
    }

    /// The value of an entry whose image has this one, before any clip.
    pub(super) fn turned(&self, value: i64) -> i128 {
        let flipped = i128::from(value ^ self.flipped_bit.unwrap_or(0));
        self.negation.map_or(flipped, |sum| sum - flipped)
    }

    /// The values to store, with any clipped peak restored. `None` unless they give every value
    /// back.
    fn kept_values(&self, values: &[i64]) -> Option<Values> {
        let mut kept: Vec<i64> = values[self.kept.clone()].to_vec();
        for index in self.others(values.len()) {
            let stored = &mut kept[self.image(index) - self.kept.start];
            if self.clip == Some(*stored) && self.turned(*stored + 1) == values[index].into() {
                *stored += 1;
            }
            let ceiling: i128 = self.clip.map_or(i128::MAX, i128::from);
            if self.turned(*stored).min(ceiling) != values[index].into() {
                return None;
            }
        }
        Some(Arc::new(kept))
    }

    /// The sentence about this fold in the generated code's comment.
    fn explanation(&self, name: &str) -> String {
        let Range { start, end } = self.kept;
        let kind = match self.kind {
            FoldKind::Mirror(_) => "mirroring",
            FoldKind::Period(_) => "repeating",
        };
        let negated = match self.negation {
            None if self.flipped_bit.is_some() => ", with the sign bit flipped".to_owned(),
            None => String::new(),
            Some(0) => ", with the sign changed".to_owned(),
            Some(sum) => format!(", each subtracted from {sum}"),
        };
        let clipped = self.clip.map_or(String::new(), |top| format!(", up to a limit of {top}"));
        format!(
            "The {name} outside indices {start} to {} are found by {kind} those \
             inside{negated}{clipped}.",
            end - 1
        )
    }

    /// Writes the steps that fold an index. Returns the condition that it lies outside the kept
    /// part, and the kept index that stands for it.
    fn write(&self, body: &mut Body<'_>, index: &Expr) -> (Condition, Expr) {
        let Range { start, end } = self.kept;
        let is_half: bool = match self.kind {
            FoldKind::Mirror(sum) => start == 0 && sum + 1 == 2 * end,
            FoldKind::Period(_) => index.interval.most < 2 * end as i128,
        };
        if is_half && end.is_power_of_two() && end >= MIN_FOLDED_BY_BITS {
            return self.write_by_bits(body, index, end.ilog2());
        }
        let index = body.bind("index", index.clone());
        let is_folded = if start > 0 { index.is_below(start) } else { index.is_at_least(end) };
        let kept = Interval::new(start as i128, end as i128 - 1);
        let mut unless_kept = |image: Expr| {
            body.select("folded", is_folded.clone(), image.within(kept), index.within(kept))
        };
        let folded = match self.kind {
            FoldKind::Mirror(sum) => unless_kept(Expr::from(sum) - &index),
            FoldKind::Period(period) if is_half && !period.is_power_of_two() => {
                unless_kept(&index - period)
            }
            FoldKind::Period(period) => body.divide(["turns", "folded"], &index, period)[1].clone(),
        };
        (is_folded, folded)
    }

    /// As [`Self::write`], for two halves of `2^bits` entries. One bit tells the halves apart, and
    /// a mirror inverts the bits below it. Of several such folds in a row, only the last masks the
    /// index.
    fn write_by_bits(&self, body: &mut Body<'_>, index: &Expr, bits: u32) -> (Condition, Expr) {
        let mut index: Expr = body.bind("index", index.unmasked(bits + 1).clone());
        let is_folded: Condition = (&index & (1_i128 << bits)).differs_from(0);
        if let FoldKind::Mirror(_) = self.kind {
            let inverted: Expr = &index ^ IntType::unsigned(index.ty.bits).interval().most;
            index = body.select("folded", is_folded.clone(), inverted, &index);
        }
        (is_folded, index.modulo_bits(bits))
    }
}

impl Layout for Folded {
    fn value(&self, body: &mut Body<'_>, role: Role, at: &[Expr]) -> Expr {
        let Fold { kept: Range { start, .. }, negation, clip, flipped_bit, .. } = self.fold;
        body.explain(|| self.fold.explanation(&role.plural()));
        let (is_folded, folded) = self.fold.write(body, &at[0]);
        let mut value = self.kept.item(body, role, folded - start);
        if let Some(sum) = negation {
            value = body.select("turned", is_folded, Expr::from(sum) - &value, value);
        } else if let Some(bit) = flipped_bit {
            value = body.select("turned", is_folded, &value ^ bit, value);
        }
        clip.map_or(value.clone(), |top| body.min("clipped", &value, top))
    }
}

impl fmt::Display for Folded {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_negated: bool = self.fold.negation.is_some() || self.fold.flipped_bit.is_some();
        let sign = if is_negated { "negated-" } else { "" };
        let kind = if matches!(self.fold.kind, FoldKind::Mirror(_)) { "mirror" } else { "period" };
        write!(formatter, "{sign}{kind}({})", self.kept)
    }
}
