//! Proves a box by cases, where its pairs take different sides of a clamp or lie around a line of zeros.
//!
//! Such a box cannot be proved as a whole. Joining the two sides of a choice leaves only an interval,
//! and a result must have the sign of its own value. Cutting the box would take one for every few pairs
//! along the line. So its pairs are taken apart by what the lookup computes for them: by the side that
//! each takes at the first two undecided choices, and then by the sign of its result.
//!
//! Each case bounds a number that follows the values, and so bounds the values too. If results are
//! within 1.8 of their values, and a dead zone turns those from −1 to 1 into 0:
//!
//! ```text
//! before the zone    result       value
//! 2 or more          the same     above 0.2
//! −1 to 1            0            −2.8 to 2.8
//! −2 or less         the same     below −0.2
//! ```

use std::cell::LazyCell;

use super::boxes::Region;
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
    /// Whether the cases show that the getter's `function` keeps its promises in a region.
    pub(super) fn allows_each_case(
        &self,
        machine: &mut Machine<'_, ModelledInteger>,
        function: &Function,
        region: &Region<'_>,
    ) -> bool {
        let all_values = LazyCell::new(|| region.values());
        for outcomes in OUTCOMES {
            let run = machine.answer_in_case(outcomes, function, &region.arguments);
            let Some((&[result], tests)) = run.filter(|_| all_values.is_known()) else {
                return false;
            };
            let values: TaylorModel = tests
                .iter()
                .fold(*all_values, |all, &(tested, part)| values_where(all, tested, part));
            let is_allowed = |part: Interval| {
                let results: TaylorModel = result.narrowed(part).resolved().1;
                self.allows_models(values_where(values, result, part), results)
            };
            if !by_sign(result.interval()).all(is_allowed) {
                return false;
            }
            // The later cases differ from this one only at a choice that no pair has met.
            if tests.len() < outcomes.len() {
                break;
            }
        }
        true
    }
}
