//! Builds the final program of a scheme, and has the verifier prove it.
//!
//! The search prices only a scheme's main getter. Here the scheme is lowered once more, with its
//! comments and with every extra function that the table asks for. Each getter is paired with a
//! [`Claim`] from the table's specification, and a [`Lookup`] is made only if all claims hold.

use std::sync::Arc;

use super::Scheme;
use super::lower::Lowered;
use crate::layout::TextStore;
use crate::lookup::{CopyLoop, EntryKeys, Example, Extras, Many};
use crate::program::{Getter, Program, TextPurpose};
use crate::table::Demand;
use crate::verify::{Claim, OutsideDomain, Specification, Verified};
use crate::{Error, Extra, Lookup, Table, Target};

impl Table {
    /// The proved lookup for this table, stored as `scheme` says.
    pub(crate) fn lookup(&self, scheme: &Scheme, target: Target) -> Result<Lookup, Error> {
        self.validate(Demand::Lookup)?;
        let mut program = Program::new(target.narrowest());
        let lowered = Lowered::new(self, scheme, &mut program, target);
        let getter: Getter = lowered.getter(&mut program);
        let narrow = getter.can_fail().then(|| lowered.narrow_getter(&mut program)).flatten();
        let has_copy: bool = self.has(Extra::Copy);
        let by_place = (has_copy && self.axes.parameters.len() > 1)
            .then(|| lowered.getter_by_place(&mut program));
        let has_pointers: bool = self.has(Extra::Pointer);
        let by_pointer = has_pointers
            .then(|| lowered.getter_by_pointer(&mut program, self.pointer_parameter(target)));
        let mut extras = Extras {
            pointers: has_pointers.then(|| self.pointers(target)),
            count: self.has(Extra::Count).then(|| self.axes.count() as u64),
            copy: has_copy.then(|| CopyLoop::calling(by_place.as_ref().unwrap_or(&getter))),
            many: None,
            entries: None,
        };
        let listing = self.has(Extra::Entries).then(|| self.list_entries(&mut program, target));
        if self.has(Extra::Text) {
            let spellings = self.record.labels.iter().map(|label| label.as_bytes().to_vec());
            TextStore::plain(&Arc::new(spellings.collect()), target).add_to(
                &mut program,
                TextPurpose::Spellings,
                false,
            );
        }
        let slot: Option<usize> = lowered.row.and_then(|row| program.helpers[row].function.slot);

        // The program is complete, but for `NAME_many`. Each getter gets a claim of its own.
        let specification: Specification<'_> = self.specification();
        let [mut audits, mut of_places, mut of_pointers, mut of_listed] =
            [(); 4].map(|()| specification.audits());
        let mut claims: Vec<Claim<'_>> = vec![specification.claim(getter, slot, &mut audits)];
        claims.extend(narrow.map(Claim::as_first));
        claims.extend(by_place.map(|getter| specification.claim_by_place(getter, &mut of_places)));
        claims.extend(by_pointer.map(|getter| Claim {
            outside: OutsideDomain::Unchecked,
            ..specification.claim_by_place(getter, &mut of_pointers)
        }));
        if let Some((list, getter)) = listing {
            extras.entries = Some(list);
            claims.push(specification.claim_by_place(getter, &mut of_listed));
        }
        let mut verified = Verified::new(program, claims)?;
        if let Some(EntryKeys::Numbers { helper }) = extras.entries.map(|list| list.keys) {
            specification.check_listed_keys(&verified, helper)?;
        }
        if self.has(Extra::Many) {
            let make_getter = |getter: &Getter, program: &mut Program| {
                self.staged_getter(getter, program, target)
            };
            let points = specification.boundary_keys(&self.axes.parameters, self.axes.key_type());
            let helper: Option<usize> = verified.add_branch_free(make_getter, &points)?;
            extras.many = Some(Many { key: self.axes.key_type(), branch_free: helper });
        }

        let accuracy = specification.accuracy(&mut audits, &verified)?;
        let example = Example::among(specification.keys, &verified);
        let lookup = Lookup::new(self.name.clone(), verified, target);
        Ok(Lookup { record: self.record.clone(), accuracy, extras, example, ..lookup })
    }

    /// The branch-free form of `getter`, which `NAME_many` runs in stages. `None` unless the table
    /// has that function, the target gains by stages, and the getter has such a form.
    pub(super) fn staged_getter(
        &self,
        getter: &Getter,
        program: &mut Program,
        target: Target,
    ) -> Option<Getter> {
        self.is_staged_on(target).then(|| getter.branch_free(program, self.axes.key_type()))?
    }
}
