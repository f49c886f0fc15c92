//! Proves that a lookup of up to 2^32 arguments is monotone.
//!
//! A Taylor model cannot show that, since it allows for a rounding that loses a unit at any
//! argument. So this proof looks at the results themselves. A lookup is a staircase, which has one
//! result for each run of arguments. Bisection on intervals finds those runs in order, and each
//! result is compared with the one before:
//!
//! ```text
//! i >> 2      0..=7 gives 0..=1, and is split      0..=3 gives 0      4..=7 gives 1
//! ```
//!
//! The work grows with the number of stairs, and not with that of the arguments.

use super::Approximation;
use crate::Error;
use crate::program::{Coding, Getter, Interval, SIGN_BIT};
use crate::verify::bisection::bisect;
use crate::verify::machine::{LoadedProgram, Machine};

/// The most intervals that are run before the proof gives up, which takes some seconds. It suffices
/// for 2^24 single arguments.
const MAX_WORK: usize = 1 << 26;

/// The order that a monotone curve's results keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trend {
    Rising,
    Falling,
}

impl Trend {
    /// Whether a result may differ from the one before by `step`.
    pub fn allows(self, step: i128) -> bool {
        if self == Self::Rising { step >= 0 } else { step <= 0 }
    }

    /// Whether a sequence of results keeps this order.
    pub fn is_kept_by(self, results: impl Iterator<Item = i64>) -> bool {
        results.is_sorted_by(|before, after| self.allows(i128::from(*after) - i128::from(*before)))
    }
}

impl Approximation {
    /// Proves that the getter's results keep the promised order, if there is one.
    pub(super) fn prove_order(
        &self,
        loaded: LoadedProgram<'_>,
        getter: &Getter,
    ) -> Result<(), Error> {
        let Some(trend) = self.trend else { return Ok(()) };
        let (mut machine, mut work) = (Machine::<Interval>::new(loaded), 0_usize);
        // The negative floats come second, and their values fall as their patterns rise. So they
        // are checked backwards, starting from the result at zero.
        let mut first: Option<i128> = None;
        for run in self.arguments.runs(self.domain) {
            let is_backwards: bool = self.arguments == Coding::Float && run.least >= SIGN_BIT;
            let mut previous: Option<i128> = first;
            bisect(run, |arguments| {
                work += 1;
                if work > MAX_WORK {
                    return Err(self.undecided_near(arguments.least));
                }
                let result: i128 = match machine.answer(&getter.function, &[arguments]) {
                    Some(&[only]) if only.count() == 1 => self.results.rank(only.least),
                    _ if arguments.count() > 1 => return Ok(false),
                    _ => return Err(machine.failure(&getter.function, &[arguments.least])),
                };
                first.get_or_insert(result);
                let step: i128 = result - previous.replace(result).unwrap_or(result);
                match trend.allows(if is_backwards { -step } else { step }) {
                    true => Ok(true),
                    false => Err(Error::Mismatch { arguments: vec![arguments.least] }),
                }
            })?;
        }
        Ok(())
    }
}
