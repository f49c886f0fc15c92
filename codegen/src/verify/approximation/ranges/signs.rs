//! Proves a box through which a line of zeros passes, by cases.
//!
//! A result must have the sign of its value. A box that has values of both signs cannot show that as a
//! whole, and cutting it would take a box for every few pairs along the line. So its pairs are taken
//! apart by what the lookup computes for them: by the side that each takes at the two tests of a dead
//! zone, and then by the sign of its result.
//!
//! Each case bounds a number that follows the values, and so bounds the values too. If results are
//! within 1.8 of their values, and those from −1 to 1 become 0:
//!
//! ```text
//! before the zone    result       value
//! 2 or more          the same     above 0.2
//! −1 to 1            0            −2.8 to 2.8
//! −2 or less         the same     below −0.2
//! ```

use super::modelled::{ModelledInteger, enclosure};
use crate::program::{Function, Interval};
use crate::verify::machine::Machine;
use crate::verify::values::MachineValue;
use crate::verify::{Approximation, TaylorModel};

/// The outcomes of the first two undecided choices. Every run has one of these.
const OUTCOMES: [&[bool]; 3] = [&[true], &[false, true], &[false, false]];

/// The values at those pairs whose `number` lies in `part`.
fn values_where(values: TaylorModel, number: ModelledInteger, part: Interval) -> TaylorModel {
    let gaps = (values - number.resolved().1).bounds();
    values.within(enclosure(part) + gaps)
}

/// The negative numbers of an interval, its zero and its positive ones, where it has them.
fn by_sign(Interval { least, most }: Interval) -> impl Iterator<Item = Interval> {
    let ends = [(least, most.min(-1)), (least.max(0), most.min(0)), (least.max(1), most)];
    ends.into_iter().filter(|(from, to)| from <= to).map(|(from, to)| Interval::new(from, to))
}

impl Approximation {
    /// Whether some of these values are so near zero that their results' signs are in doubt.
    pub(super) fn has_doubtful_signs(&self, values: TaylorModel) -> bool {
        self.zero_threshold.is_some() && values.bounds().min_abs() <= self.allowance.units
    }

    /// Whether the cases show that the getter's `function` keeps its promises for these arguments.
    pub(super) fn allows_each_case(
        &self,
        machine: &mut Machine<'_, ModelledInteger>,
        function: &Function,
        arguments: &[ModelledInteger],
        values: TaylorModel,
    ) -> bool {
        for outcomes in OUTCOMES {
            let Some((&[result], tests)) = machine.answer_in_case(outcomes, function, arguments)
            else {
                return false;
            };
            let values: TaylorModel =
                tests.iter().fold(values, |all, &(tested, part)| values_where(all, tested, part));
            let is_allowed = |part: Interval| {
                let results: TaylorModel = result.narrowed(part).resolved().1;
                self.allows_models(values_where(values, result, part), results)
            };
            if !by_sign(result.interval()).all(is_allowed) {
                return false;
            }
            // With no undecided choice, this one case has had all the pairs.
            if tests.is_empty() {
                break;
            }
        }
        true
    }
}
