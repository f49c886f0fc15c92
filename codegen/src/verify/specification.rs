//! What a table's getters must return, and the claims that follow from that.
//!
//! A specification holds only what the user gave. It knows nothing of how a layout stores that.

#[cfg(feature = "approximate")]
use super::Approximation;
use super::claim::with_gaps;
use super::{Audit, Beyond, Claim, KeyRuns, Proof, Verified};
use crate::program::{Getter, IntType, Interval, Parameter, TextKeys};
use crate::{Accuracy, Error};

pub(crate) struct Specification<'a> {
    pub keys: Keys<'a>,
    /// One for each number of an answer.
    pub columns: Vec<Column<'a>>,
    /// What any other argument gives. Its answer is also that of a key which has no entry.
    pub beyond: Beyond,
}

/// What there is an entry for.
#[derive(Clone, Copy)]
pub(crate) enum Keys<'a> {
    /// Each point of the parameters' domains, in row-major order.
    Grid,
    /// Each of these runs, which are in order. The domain is all of the key's type.
    Runs(&'a [Interval]),
    Texts(&'a TextKeys),
}

pub(crate) struct Column<'a> {
    pub expected: Expected<'a>,
    /// Which entries matter, unless all do.
    pub matters: Option<&'a [bool]>,
}

#[derive(Clone, Copy)]
pub(crate) enum Expected<'a> {
    /// The numbers of this type that have these bits.
    Exactly(&'a [i64], IntType),
    #[cfg(feature = "approximate")]
    Within(&'a Approximation),
}

impl Specification<'_> {
    /// An audit for each column, to be lent to one claim.
    pub fn audits(&self) -> Vec<Audit> {
        self.columns.iter().map(|_| Audit::default()).collect()
    }

    /// What those have found. `None` if every column is exact.
    pub fn accuracy(
        &self,
        audits: &mut [Audit],
        verified: &Verified,
    ) -> Result<Option<Accuracy>, Error> {
        let of_curve = |(column, audit): (&Column<'_>, &mut Audit)| match column.expected {
            #[cfg(feature = "approximate")]
            Expected::Within(approximation) => Some(audit.accuracy(approximation, verified)),
            Expected::Exactly(..) => None,
        };
        let all = self.columns.iter().zip(audits).filter_map(of_curve);
        Ok(all.collect::<Result<Vec<Accuracy>, Error>>()?.into_iter().reduce(Accuracy::worse))
    }

    /// `slot` is the variable of a perfect hash, if the row is found by one.
    pub fn claim<'a>(
        &'a self,
        getter: Getter,
        slot: Option<usize>,
        audits: &'a mut [Audit],
    ) -> Claim<'a> {
        #[cfg(feature = "approximate")]
        if let [Column { expected: Expected::Within(approximation), .. }] = self.columns[..] {
            if !approximation.is_enumerated() {
                return Claim::over_ranges(getter, approximation, self.beyond.clone());
            }
        }
        let (proof, entries): (Proof<'a>, usize) = match self.keys {
            Keys::Grid => (Proof::EveryPoint, usize::MAX),
            Keys::Texts(texts) => (Proof::Texts(texts), texts.keys.len()),
            Keys::Runs(runs) => {
                let are_listed = (0..runs.len()).map(|entry| !self.is_default(entry)).collect();
                let key_runs = KeyRuns { runs, are_listed };
                match slot {
                    Some(slot) => (Proof::Hash { key_runs, slot }, runs.len()),
                    None => (Proof::Intervals(key_runs), runs.len()),
                }
            }
        };
        let judge = move |number: usize, _: &[i128], answer: &[i128]| match number < entries {
            true => self.allows(number, answer, audits),
            false => answer == self.default(),
        };
        Claim { getter, judge: Box::new(judge), proof, beyond: self.beyond.clone() }
    }

    /// The claim for a getter that takes the place of a point, or of a key among those listed.
    pub fn claim_by_place<'a>(&'a self, getter: Getter, audits: &'a mut [Audit]) -> Claim<'a> {
        let entries: Option<Vec<usize>> = matches!(self.keys, Keys::Runs(_))
            .then(|| self.listed().map(|(entry, _)| entry).collect());
        let judge = move |place: usize, _: &[i128], answer: &[i128]| {
            self.allows(entries.as_ref().map_or(place, |entries| entries[place]), answer, audits)
        };
        let (proof, beyond) = (Proof::EveryPoint, Beyond::Answers(Vec::new()));
        Claim { getter, judge: Box::new(judge), proof, beyond }
    }

    /// Holds a helper to giving the key at each place.
    pub fn check_listed_keys(&self, verified: &Verified, helper: usize) -> Result<(), Error> {
        verified.check_helper(helper, self.listed().map(|(_, key)| key))
    }

    /// Each key of a map in order, as its entry and the key itself. A text is given as its place.
    pub fn listed(&self) -> impl Iterator<Item = (usize, i128)> {
        let (runs, texts): (&[Interval], usize) = match self.keys {
            Keys::Runs(runs) => (runs, 0),
            Keys::Texts(texts) => (&[], texts.keys.len()),
            Keys::Grid => (&[], 0),
        };
        let of_runs = runs.iter().enumerate();
        let of_runs =
            of_runs.flat_map(|(entry, run)| (run.least..=run.most).map(move |key| (entry, key)));
        of_runs.chain((0..texts).zip(0..))
    }

    /// For each parameter of `NAME_many`, whose keys have the type `ty`: every index, or the ends of
    /// every run and gap, and the ends of the type.
    pub fn telling_keys(&self, parameters: &[Parameter], ty: IntType) -> Vec<Vec<Interval>> {
        let all: Interval = ty.interval();
        let ends = |Interval { least, most }: Interval| {
            [Interval::only(least)].into_iter().chain((most > least).then(|| Interval::only(most)))
        };
        let around = |Interval { least, most }: Interval| {
            Interval::new(all.least.max(least - 1), all.most.min(most + 1))
        };
        if let Keys::Runs(runs) = self.keys {
            return vec![
                with_gaps(runs, parameters[0].domain).flat_map(|(_, keys)| ends(keys)).collect(),
            ];
        }
        parameters.iter().map(|one| ends(all).chain([around(one.domain)]).collect()).collect()
    }

    fn default(&self) -> &[i128] {
        if let Beyond::Answers(default) = &self.beyond { default } else { &[] }
    }

    /// Whether an entry of a map might as well not be there.
    pub fn is_default(&self, entry: usize) -> bool {
        let is_same = |(column, &default): (&Column<'_>, &i128)| match column.expected {
            Expected::Exactly(values, ty) => ty.wrap(values[entry].into()) == default,
            #[cfg(feature = "approximate")]
            Expected::Within(_) => false,
        };
        !self.default().is_empty() && self.columns.iter().zip(self.default()).all(is_same)
    }

    fn allows(&self, entry: usize, answer: &[i128], audits: &mut [Audit]) -> bool {
        let is_right = |((column, audit), &result): ((&Column<'_>, &mut Audit), &i128)| {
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
