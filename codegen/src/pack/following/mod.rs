//! Packs a table that follows a function. Its layouts were fitted to samples, so one is offered
//! only once it is proved.

use super::Scheme;
use super::lower::Lowered;
use crate::program::{Getter, Interval, Program};
use crate::table::Demand;
use crate::verify::{Claim, Course, Verified};
use crate::{Accuracy, Error, Lookup, Table, Target};

/// The errors that are reported are those of about so many arguments, or of all if that is no more.
const AUDITED: i128 = 1 << 16;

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
        let claim = |getter: Getter| Claim::following(getter, course, self.beyond());
        Verified::new(program, [getter].into_iter().chain(narrow).map(claim).collect())
    }

    pub(super) fn following_lookup(
        &self,
        course: &Course,
        proof: Verified,
        target: Target,
    ) -> Result<Lookup, Error> {
        self.validate(Demand::Lookup)?;
        let accuracy: Option<Accuracy> = Some(audit(course, &proof));
        let plain = Lookup::new(self.name.clone(), proof, target);
        Ok(Lookup { record: self.record.clone(), accuracy, ..plain })
    }
}

/// Half of the sample is even in the ranks and half in the values, which differ for floats.
fn audit(course: &Course, verified: &Verified) -> Accuracy {
    let (Course { arguments, allowance, .. }, Interval { least, most }) = (course, course.domain);
    let sampled = |step: i128| match step % 2 {
        0 => least + (most - least) * step / AUDITED,
        _ => arguments.rank_along(course.domain, step as f64 / AUDITED as f64),
    };
    let is_enumerated: bool = most - least < AUDITED;
    // An odd stride keeps the sample from meeting every piece at the same places.
    let stirred =
        |step: i128| (sampled(step) + step * 40_503 % ((most - least) / AUDITED + 1)).min(most);
    let ranks: Vec<i128> =
        if is_enumerated { (least..=most).collect() } else { (0..=AUDITED).map(stirred).collect() };
    let (mut largest, mut largest_use, mut squares): (f64, f64, f64) = (0.0, 0.0, 0.0);
    for argument in ranks.iter().map(|&rank| arguments.number_ranked(rank)) {
        let result: i128 =
            verified.answer(&[argument]).expect("the whole domain has been proved")[0];
        let value: f64 = course.value_at(argument);
        let error: f64 = (course.results.value(result) - value).abs();
        (largest, largest_use) = (largest.max(error), largest_use.max(error / allowance.at(value)));
        squares += error * error;
    }
    Accuracy {
        bound: allowance.units,
        relative_bound: allowance.share,
        largest,
        rms: (squares / ranks.len() as f64).sqrt(),
        is_enumerated,
        largest_use,
        is_monotone: false,
    }
}

#[cfg(test)]
mod tests;
