//! Runs a proved lookup at a sample of its arguments, for the errors that its file reports.
//!
//! That also checks the proof, by a way that needs no model.

use super::Course;
use crate::program::Interval;
use crate::verify::{Verified, failed_at};
use crate::{Accuracy, Error};

/// The sample has about so many arguments, or all if that is no more.
const SAMPLED: i128 = 1 << 16;

impl Course {
    /// The error is for an argument that refutes the proof.
    pub fn sample(&self, verified: &Verified) -> Result<Accuracy, Error> {
        let (Self { arguments, allowance, .. }, ranks) = (self, self.sampled_ranks());
        let (mut largest, mut largest_use, mut squares): (f64, f64, f64) = (0.0, 0.0, 0.0);
        for argument in ranks.iter().map(|&rank| arguments.number_ranked(rank)) {
            let answer: Option<i128> = verified.answer(&[argument]).map(|answer| answer[0]);
            let result: i128 =
                answer.filter(|&result| self.allows(argument, result)).ok_or_else(|| {
                    failed_at(
                        "a sample is beyond the error that was proved over ranges",
                        &[argument],
                    )
                })?;
            let value: f64 = self.value_at(argument);
            let error: f64 = (self.results.value(result) - value).abs();
            (largest, largest_use) =
                (largest.max(error), largest_use.max(error / allowance.at(value)));
            squares += error * error;
        }
        Ok(Accuracy {
            bound: allowance.units,
            relative_bound: allowance.share,
            largest,
            rms: (squares / ranks.len() as f64).sqrt(),
            is_enumerated: self.domain.count() <= SAMPLED as u128,
            largest_use,
            is_monotone: false,
        })
    }

    /// Half of the sample is even in the ranks and half in the values, which differ for floats.
    fn sampled_ranks(&self) -> Vec<i128> {
        let Interval { least, most } = self.domain;
        let even = |step: i128| match step % 2 {
            0 => least + (most - least) * step / SAMPLED,
            _ => self.arguments.rank_along(self.domain, step as f64 / SAMPLED as f64),
        };
        // An odd stride keeps the sample from meeting every piece at the same places.
        let stirred =
            |step: i128| (even(step) + step * 40_503 % ((most - least) / SAMPLED + 1)).min(most);
        if most - least < SAMPLED {
            (least..=most).collect()
        } else {
            (0..=SAMPLED).map(stirred).collect()
        }
    }
}
