//! What a table's getters must return, and the claims that follow from that.
//!
//! A [`Specification`] holds only what the user gave: the keys, a column of expected values for
//! each field, and the rule for other arguments. It knows nothing of how a layout stores those, so
//! a layout's mistake cannot get into both sides of the comparison.
//!
//! `table` makes the specification, and `pack` asks it for a [`Claim`] about each getter. The kind
//! of keys decides which [`Proof`] that claim takes.

#[cfg(feature = "approximate")]
use super::Approximation;
use super::claim::with_gaps;
use super::{Audit, Claim, ClaimedRuns, OutsideDomain, Proof, Verified};
use crate::program::{Getter, IntType, Interval, Parameter, TextKeys};
use crate::{Accuracy, Error};

/// A table as its user gave it.
pub(crate) struct Specification<'a> {
    pub keys: SpecifiedKeys<'a>,
    /// One for each number of an answer.
    pub columns: Vec<SpecifiedColumn<'a>>,
    /// What an argument outside the domain gives. A key with no entry has that answer too.
    pub outside: OutsideDomain,
}

/// The arguments that the table has entries for.
#[derive(Clone, Copy)]
pub(crate) enum SpecifiedKeys<'a> {
    /// Each point of the parameters' domains, in row-major order.
    Grid,
    /// Each of these runs of keys, which are in rising order. The domain is all of the key's type.
    Runs(&'a [Interval]),
    /// Each of these texts.
    Texts(&'a TextKeys),
}

/// What one number of the answer must be, at each entry.
pub(crate) struct SpecifiedColumn<'a> {
    pub expected: Expected<'a>,
    /// For each entry, whether its value matters. `None` if all do.
    pub matters: Option<&'a [bool]>,
}

/// The values of a column, and how near a result must come to them.
#[derive(Clone, Copy)]
pub(crate) enum Expected<'a> {
    /// Each result must equal its entry, whose bits are read as this type.
    Exactly(&'a [i64], IntType),
    /// Each result must keep the promises of this approximation.
    #[cfg(feature = "approximate")]
    Within(&'a Approximation),
}

impl Specification<'_> {
    /// A fresh audit for each column. Lent to one claim, they gather the errors that its proof
    /// sees.
    pub fn audits(&self) -> Vec<Audit> {
        self.columns.iter().map(|_| Audit::default()).collect()
    }

    /// The errors that these audits have gathered, taking the worst of all columns. `None` if every
    /// column is exact.
    pub fn accuracy(
        &self,
        audits: &mut [Audit],
        verified: &Verified,
    ) -> Result<Option<Accuracy>, Error> {
        let of_curve = |(column, audit): (&SpecifiedColumn<'_>, &mut Audit)| match column.expected {
            #[cfg(feature = "approximate")]
            Expected::Within(approximation) => Some(audit.accuracy(approximation, verified)),
            Expected::Exactly(..) => None,
        };
        let all = self.columns.iter().zip(audits).filter_map(of_curve);
        Ok(all.collect::<Result<Vec<Accuracy>, Error>>()?.into_iter().reduce(Accuracy::worse))
    }

    /// The claim for a getter that takes the table's own arguments. If the getter finds its row by
    /// a perfect hash, `slot` is the variable that holds the slot.
    pub fn claim<'a>(
        &'a self,
        getter: Getter,
        slot: Option<usize>,
        audits: &'a mut [Audit],
    ) -> Claim<'a> {
        #[cfg(feature = "approximate")]
        if let [SpecifiedColumn { expected: Expected::Within(approximation), .. }] =
            self.columns[..]
        {
            if !approximation.is_enumerated() {
                return Claim::over_ranges(getter, approximation, self.outside.clone());
            }
        }
        let (proof, entries): (Proof<'a>, usize) = match self.keys {
            SpecifiedKeys::Grid => (Proof::EveryPoint, usize::MAX),
            SpecifiedKeys::Texts(texts) => (Proof::Texts(texts), texts.keys.len()),
            SpecifiedKeys::Runs(runs) => {
                let are_listed = (0..runs.len()).map(|entry| !self.is_default(entry)).collect();
                let key_runs = ClaimedRuns { runs, are_listed };
                match slot {
                    Some(slot) => (Proof::Hash { key_runs, slot }, runs.len()),
                    None => (Proof::Intervals(key_runs), runs.len()),
                }
            }
        };
        let oracle = move |number: usize, _: &[i128], answer: &[i128]| match number < entries {
            true => self.allows(number, answer, audits),
            false => answer == self.default(),
        };
        Claim { getter, oracle: Box::new(oracle), proof, outside: self.outside.clone() }
    }

    /// The claim for a getter that takes a position in place of a key: that of a point in row-major
    /// order, or of a key among those listed.
    pub fn claim_by_place<'a>(&'a self, getter: Getter, audits: &'a mut [Audit]) -> Claim<'a> {
        let entries: Option<Vec<usize>> = matches!(self.keys, SpecifiedKeys::Runs(_))
            .then(|| self.listed().map(|(entry, _)| entry).collect());
        let oracle = move |place: usize, _: &[i128], answer: &[i128]| {
            self.allows(entries.as_ref().map_or(place, |entries| entries[place]), answer, audits)
        };
        let (proof, outside) = (Proof::EveryPoint, OutsideDomain::Answers(Vec::new()));
        Claim { getter, oracle: Box::new(oracle), proof, outside }
    }

    /// Checks that a helper gives the key at each position.
    pub fn check_listed_keys(&self, verified: &Verified, helper: usize) -> Result<(), Error> {
        verified.check_helper(helper, self.listed().map(|(_, key)| key))
    }

    /// Each key of a map in order, as the index of its entry and the key itself. A key of text is
    /// given as its place.
    pub fn listed(&self) -> impl Iterator<Item = (usize, i128)> {
        let (runs, texts): (&[Interval], usize) = match self.keys {
            SpecifiedKeys::Runs(runs) => (runs, 0),
            SpecifiedKeys::Texts(texts) => (&[], texts.keys.len()),
            SpecifiedKeys::Grid => (&[], 0),
        };
        let of_runs = runs.iter().enumerate();
        let of_runs =
            of_runs.flat_map(|(entry, run)| (run.least..=run.most).map(move |key| (entry, key)));
        of_runs.chain((0..texts).zip(0..))
    }

    /// The arguments at which `NAME_many` is compared with the getter, as intervals for each
    /// parameter. Its keys have the type `ty`.
    ///
    /// For a map of numbers they are both ends of every run and gap. For a grid they are every
    /// index, the one on each side of the domain, and the ends of the type.
    pub fn boundary_keys(&self, parameters: &[Parameter], ty: IntType) -> Vec<Vec<Interval>> {
        let all: Interval = ty.interval();
        let ends = |Interval { least, most }: Interval| {
            [Interval::only(least)].into_iter().chain((most > least).then(|| Interval::only(most)))
        };
        let around = |Interval { least, most }: Interval| {
            Interval::new(all.least.max(least - 1), all.most.min(most + 1))
        };
        if let SpecifiedKeys::Runs(runs) = self.keys {
            return vec![
                with_gaps(runs, parameters[0].domain).flat_map(|(_, keys)| ends(keys)).collect(),
            ];
        }
        parameters.iter().map(|one| ends(all).chain([around(one.domain)]).collect()).collect()
    }

    /// The answer for a key with no entry, which is empty for a refusal.
    fn default(&self) -> &[i128] {
        if let OutsideDomain::Answers(default) = &self.outside { default } else { &[] }
    }

    /// Whether an entry of a map has exactly the default answer, and so need not be stored.
    pub fn is_default(&self, entry: usize) -> bool {
        let is_same = |(column, &default): (&SpecifiedColumn<'_>, &i128)| match column.expected {
            Expected::Exactly(values, ty) => ty.wrap(values[entry].into()) == default,
            #[cfg(feature = "approximate")]
            Expected::Within(_) => false,
        };
        !self.default().is_empty() && self.columns.iter().zip(self.default()).all(is_same)
    }

    /// Whether the answer is right for this entry. The audits record the errors of approximate
    /// columns.
    fn allows(&self, entry: usize, answer: &[i128], audits: &mut [Audit]) -> bool {
        let is_right = |((column, audit), &result): ((&SpecifiedColumn<'_>, &mut Audit), &i128)| {
            let matters: bool = column.matters.is_none_or(|matters| matters[entry]);
            match column.expected {
                Expected::Exactly(values, ty) => {
                    result == ty.wrap(values[entry].into()) || !matters
                }
                #[cfg(feature = "approximate")]
                Expected::Within(approximation) => audit.accepts(
                    approximation,
                    approximation.domain.least + entry as i128,
                    result,
                    matters,
                ),
            }
        };
        answer.len() == self.columns.len()
            && self.columns.iter().zip(audits).zip(answer).all(is_right)
    }
}
