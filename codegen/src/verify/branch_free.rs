//! Checks the branch-free getter of `NAME_many` against the proved getter that it was made from.
//!
//! Its safety is proved: it has no exits, so one run on intervals covers every value of its
//! parameters' types. That it gives the same answers is not proved. That follows from how
//! `program::branch_free` converts it, and is tested here at the points that the caller gives.

use super::machine::Machine;
use super::{Verified, failed};
use crate::Error;
use crate::program::{Getter, Interval, Program, each_point};

impl Verified {
    /// Adds the getter that `convert` makes of the first one, if it makes any, and returns its
    /// index. `points` has, for each parameter, the intervals on which to compare the two.
    pub fn add_branch_free(
        &mut self,
        convert: impl FnOnce(&Getter, &mut Program) -> Option<Getter>,
        points: &[Vec<Interval>],
    ) -> Result<Option<usize>, Error> {
        let Some(branch_free) = convert(&self.getters[0], &mut self.program) else {
            return Ok(None);
        };
        self.getters.push(branch_free);
        self.load()?;
        let number: usize = self.getters.len() - 1;
        let (proved, branch_free): (&Getter, &Getter) = (&self.getters[0], &self.getters[number]);

        let mut bounds: Machine<'_, Interval> = Machine::new(self.loaded());
        bounds.scans_arrays = true;
        let everything: Vec<Interval> =
            branch_free.parameters.iter().map(|one| one.ty.interval()).collect();
        if bounds.answer(&branch_free.function, &everything).is_none() {
            return Err(failed(format!(
                "without its branches, {}",
                bounds.describe_failure(&branch_free.function)
            )));
        }

        let [mut of_proved, mut of_branch_free] =
            [(); 2].map(|()| Machine::<i128>::new(self.loaded()));
        let mut converted: Vec<i128> = Vec::new();
        each_point(points, |arguments| {
            converted.clear();
            converted
                .extend(proved.parameters.iter().zip(arguments).map(|(one, &at)| one.ty.wrap(at)));
            let expected: Option<&[i128]> = of_proved.answer(&proved.function, &converted);
            let is_same: bool = expected.is_some()
                && of_branch_free.answer(&branch_free.function, arguments) == expected;
            if is_same {
                Ok(())
            } else {
                Err(of_branch_free.failure(&branch_free.function, arguments))
            }
        })?;
        Ok(Some(number))
    }
}
