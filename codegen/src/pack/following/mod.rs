//! Packs a table that follows a function. Its layouts were fitted to samples, so one is offered
//! only once it is proved.

use super::Scheme;
use super::lower::Lowered;
use crate::program::{Getter, Program};
use crate::table::Demand;
use crate::verify::{Claim, Course, Verified};
use crate::{Accuracy, Error, Lookup, Table, Target};

impl Table {
    pub(super) fn proved(
        &self,
        course: &Course,
        scheme: &Scheme,
        target: Target,
    ) -> Result<Verified, Error> {
        let mut program = Program::new(target.narrowest());
        let lowered = Lowered::new(self, scheme, &mut program, target);
        let getter: Getter = lowered.getter(&mut program);
        let narrow = getter.can_fail().then(|| lowered.narrow_getter(&mut program)).flatten();
        let claim = |getter: Getter| Claim::following(getter, course, self.specification().beyond);
        Verified::new(program, [getter].into_iter().chain(narrow).map(claim).collect())
    }

    pub(super) fn following_lookup(
        &self,
        course: &Course,
        proof: Verified,
        target: Target,
    ) -> Result<Lookup, Error> {
        self.validate(Demand::Lookup)?;
        let accuracy: Option<Accuracy> = Some(course.sample(&proof)?);
        let plain = Lookup::new(self.name.clone(), proof, target);
        Ok(Lookup { record: self.record.clone(), accuracy, ..plain })
    }
}

#[cfg(test)]
mod tests;
