//! Holds a straightened getter to the proved one that it was made from.
//!
//! It is proved safe for all arguments. That it answers alike follows from how it is made, and is
//! checked at the points that the caller gives.

use super::machine::Machine;
use super::{Verified, failed};
use crate::Error;
use crate::program::{Getter, Interval, Program, each_point};

impl Verified {
    /// Adds what `straighten` makes of the first getter, if anything, and returns its number.
    /// `points` has, for each parameter, the intervals to compare the two on.
    pub fn add_straightened(
        &mut self,
        straighten: impl FnOnce(&Getter, &mut Program) -> Option<Getter>,
        points: &[Vec<Interval>],
    ) -> Result<Option<usize>, Error> {
        let Some(straight) = straighten(&self.getters[0], &mut self.program) else {
            return Ok(None);
        };
        self.getters.push(straight);
        self.load()?;
        let number: usize = self.getters.len() - 1;
        let (proved, straight): (&Getter, &Getter) = (&self.getters[0], &self.getters[number]);

        let mut bounds: Machine<'_, Interval> = Machine::new(self.memory());
        bounds.scans_arrays = true;
        let everything: Vec<Interval> =
            straight.parameters.iter().map(|one| one.ty.interval()).collect();
        if bounds.answer(&straight.function, &everything).is_none() {
            return Err(failed(format!(
                "without its branches, {}",
                bounds.unsafe_step(&straight.function)
            )));
        }

        let [mut of_proved, mut of_straight] =
            [(); 2].map(|()| Machine::<i128>::new(self.memory()));
        let mut converted: Vec<i128> = Vec::new();
        each_point(points, |arguments| {
            converted.clear();
            converted
                .extend(proved.parameters.iter().zip(arguments).map(|(one, &at)| one.ty.wrap(at)));
            let expected: Option<&[i128]> = of_proved.answer(&proved.function, &converted);
            match expected.is_some()
                && of_straight.answer(&straight.function, arguments) == expected
            {
                true => Ok(()),
                false => Err(of_straight.failure(&straight.function, arguments)),
            }
        })?;
        Ok(Some(number))
    }
}
