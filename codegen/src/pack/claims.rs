//! What a table claims of its getters, for the verifier to hold them to.

use std::rc::Rc;

use super::Scheme;
use super::lower::Lowered;
use crate::layout::TextStore;
use crate::lookup::{Copier, Extras, Many};
use crate::program::{Getter, Interval, Program, Purpose};
use crate::table::{Audit, Demand, Entries, Runs};
use crate::verify::{Beyond, Claim, KeyRun, Proof, Verified};
use crate::{Accuracy, Error, Extra, Lookup, Outside, Table, Target};

/// An audit for each field that is a curve.
type Audits<'a> = Vec<Option<Audit<'a>>>;

impl Table {
    pub(crate) fn lookup(&self, scheme: &Scheme, target: Target) -> Result<Lookup, Error> {
        self.validate(Demand::Lookup)?;
        let mut program = Program::new(target.narrowest());
        let lowered = Lowered::new(self, scheme, &mut program, target);
        let getter: Getter = lowered.getter(&mut program);
        let narrow = getter.can_fail().then(|| lowered.narrow_getter(&mut program)).flatten();
        let has_copy: bool = self.has(Extra::Copy);
        let by_place = (has_copy && self.axes.parameters.len() > 1)
            .then(|| lowered.getter_by_place(&mut program));
        let mut extras = Extras {
            count: self.has(Extra::Count).then(|| self.axes.count() as u64),
            copier: has_copy.then(|| Copier::calling(by_place.as_ref().unwrap_or(&getter))),
            many: None,
            entries: None,
        };
        let listing = self.has(Extra::Entries).then(|| self.list_entries(&mut program, target));
        if self.has(Extra::Text) {
            let spellings = self.record.labels.iter().map(|label| label.as_bytes().to_vec());
            TextStore::plain(&Rc::new(spellings.collect()), target).add_to(
                &mut program,
                Purpose::Spellings,
                false,
            );
        }
        let slot: Option<usize> = lowered.row.and_then(|row| program.helpers[row].function.slot);

        let new_audits = || self.fields.iter().map(|one| one.curve().map(Audit::new)).collect();
        let [mut audits, mut of_narrow, mut of_places]: [Audits<'_>; 3] =
            [(); 3].map(|()| new_audits());
        let mut claims: Vec<Claim<'_>> = vec![self.claim(getter, slot, &mut audits)];
        claims.extend(narrow.map(|getter| self.claim(getter, slot, &mut of_narrow)));
        let by_place: Option<Claim<'_>> =
            by_place.map(|getter| self.claim(getter, slot, &mut of_places));
        claims.extend(by_place.map(|claim| Claim { beyond: Beyond::Answers(Vec::new()), ..claim }));
        if let Some((list, claim)) = listing {
            extras.entries = Some(list);
            claims.push(claim);
        }
        let mut verified = Verified::new(program, claims)?;
        extras.entries.into_iter().try_for_each(|list| self.check_listed_keys(&verified, list))?;
        if self.has(Extra::Many) {
            let straighten =
                |getter: &Getter, program: &mut Program| self.straightened(getter, program, target);
            let straightened: Option<usize> =
                verified.add_straightened(straighten, &self.telling_keys())?;
            extras.many = Some(Many { key: self.axes.key_type(), straightened });
        }

        let accuracy = audits.into_iter().flatten().map(Audit::accuracy).reduce(Accuracy::worse);
        let lookup = Lookup::new(self.name.clone(), verified, target);
        Ok(Lookup { record: self.record.clone(), accuracy, extras, ..lookup })
    }

    /// The getter as `NAME_many` takes it in stages, if the table has that and the target gains.
    pub(super) fn straightened(
        &self,
        getter: &Getter,
        program: &mut Program,
        target: Target,
    ) -> Option<Getter> {
        self.is_staged_on(target).then(|| getter.straightened(program, self.axes.key_type()))?
    }

    /// For each parameter of `NAME_many`: every index, or the ends of every run and gap, and the ends
    /// of the type.
    fn telling_keys(&self) -> Vec<Vec<Interval>> {
        let all: Interval = self.axes.key_type().interval();
        let ends = |Interval { least, most }: Interval| {
            [Interval::only(least)].into_iter().chain((most > least).then(|| Interval::only(most)))
        };
        let around = |Interval { least, most }: Interval| {
            Interval::new(all.least.max(least - 1), all.most.min(most + 1))
        };
        match self.axes.runs() {
            Some(runs) => {
                vec![self.key_runs(runs).0.iter().flat_map(|one| ends(one.keys)).collect()]
            }
            None => {
                let domains = self.axes.parameters.iter().map(|one| around(one.domain));
                domains.map(|domain| ends(all).chain([domain]).collect()).collect()
            }
        }
    }

    /// `slot` is the variable of a perfect hash, if the row is found by one.
    fn claim<'a>(
        &'a self,
        getter: Getter,
        slot: Option<usize>,
        audits: &'a mut Audits<'_>,
    ) -> Claim<'a> {
        let (proof, entries): (Proof, Option<Vec<Option<usize>>>) = match &self.axes.entries {
            Entries::Grid => (Proof::EveryPoint, None),
            Entries::Texts(texts) => {
                let then_absent = (0..texts.keys.len()).map(Some).chain([None]);
                (Proof::Texts(texts.clone()), Some(then_absent.collect()))
            }
            Entries::Runs(runs) => match (self.key_runs(runs), slot) {
                ((key_runs, entries), Some(slot)) => {
                    (Proof::Hash { key_runs, slot }, Some(entries))
                }
                ((key_runs, entries), None) => (Proof::Intervals(key_runs), Some(entries)),
            },
        };
        let default: Vec<i128> = self.default();
        let judge = move |number: usize, _: &[i128], answer: &[i128]| match entries
            .as_ref()
            .map_or(Some(number), |entries| entries[number])
        {
            Some(entry) => self.allows(entry, answer, audits),
            None => answer == default,
        };
        Claim { getter, judge: Box::new(judge), proof, beyond: self.beyond() }
    }

    pub(super) fn beyond(&self) -> Beyond {
        match self.axes.outside {
            Some(Outside::Clamp) => Beyond::Clamps,
            Some(Outside::Wrap) => Beyond::Wraps,
            None => Beyond::Answers(self.default()),
        }
    }

    fn allows(&self, entry: usize, answer: &[i128], audits: &mut Audits<'_>) -> bool {
        let mut results = self.fields.iter().zip(audits).zip(answer);
        answer.len() == self.fields.len()
            && results.all(|((field, audit), &result)| match audit {
                Some(audit) => audit.accepts(entry, result, field.matters_at(entry)),
                None => result == field.result(field.values[entry]) || !field.matters_at(entry),
            })
    }

    /// All the keys of a map's type, and the entry of each run that has one.
    fn key_runs(&self, runs: &Runs) -> (Vec<KeyRun>, Vec<Option<usize>>) {
        let (mut key_runs, mut entries) = (Vec::<KeyRun>::new(), Vec::<Option<usize>>::new());
        let mut add = |keys: Interval, entry: Option<usize>| {
            if keys.least <= keys.most {
                let is_listed: bool = entry.is_some_and(|entry| !self.is_default(entry));
                key_runs.push(KeyRun { keys, is_listed });
                entries.push(entry);
            }
        };
        let Interval { least: mut next, most: last } = self.axes.parameters[0].domain;
        for (entry, &keys) in runs.0.iter().enumerate() {
            add(Interval::new(next, keys.least - 1), None);
            add(keys, Some(entry));
            next = keys.most + 1;
        }
        add(Interval::new(next, last), None);
        (key_runs, entries)
    }

    /// Whether an entry of a map might as well not be there.
    pub(super) fn is_default(&self, entry: usize) -> bool {
        self.fields.iter().all(|field| field.default == Some(field.result(field.values[entry])))
    }
}
