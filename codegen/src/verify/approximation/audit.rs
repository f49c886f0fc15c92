//! Checks results against an approximation one by one, and keeps the figures of their errors.
//!
//! Where every argument is run, this check is the proof. After a proof over ranges, the audit is
//! shown a sample. That gives the figures for the generated file, and cross-checks the proof by a
//! way that needs no model. No lookup is accepted on a sample alone.

use super::{Approximation, Reference};
use crate::program::Interval;
use crate::verify::{Audit, Verified, failed};
use crate::{Accuracy, Error};

/// A sample has about this many arguments, or all of them if there are no more.
const SAMPLED: i128 = 1 << 16;

impl Audit {
    /// Records the error of one result, and returns whether the result keeps every promise. One
    /// that does not matter only has to keep the order.
    pub(in crate::verify) fn accepts(
        &mut self,
        approximation: &Approximation,
        argument: i128,
        result: i128,
        matters: bool,
    ) -> bool {
        let (value, rank): (f64, i128) =
            (approximation.value_at(argument), approximation.results.rank(result));
        let allowed: f64 = approximation.allowance.at(value);
        let error: f64 = match &approximation.reference {
            Reference::Listed(listed) => listed.error(approximation.place(argument), result),
            _ => (approximation.results.value(result) - value).abs(),
        };
        if matters {
            self.largest = self.largest.max(error.min(allowed));
            self.largest_use = self.largest_use.max(error / allowed);
            (self.squares, self.count) = (self.squares + error * error, self.count + 1.0);
        }
        let step: i128 = rank - self.previous.replace(rank).unwrap_or(rank);
        (approximation.allows(argument, value, rank) || !matters)
            && approximation.trend.is_none_or(|trend| trend.allows(step))
    }

    /// The final figures. After a proof over ranges this first runs the sample, and fails if any
    /// argument of it refutes that proof.
    pub(in crate::verify) fn accuracy(
        &mut self,
        approximation: &Approximation,
        verified: &Verified,
    ) -> Result<Accuracy, Error> {
        let sample = (!approximation.is_enumerated()).then(|| sampled_ranks(approximation));
        let mut runner = verified.runner();
        for argument in
            sample.into_iter().flatten().map(|one| approximation.arguments.number_ranked(one))
        {
            let answer: Option<&[i128]> = match &approximation.plane {
                Some(plane) => runner.answer(&plane.pair(argument)),
                None => runner.answer(&[argument]),
            };
            if !answer.is_some_and(|answer| self.accepts(approximation, argument, answer[0], true))
            {
                let at: String = approximation.show(approximation.arguments.rank(argument));
                return Err(failed(format!(
                    "the error at {at} is beyond what was proved over ranges"
                )));
            }
        }
        Ok(Accuracy {
            bound: approximation.allowance.units,
            relative_bound: approximation.allowance.share,
            largest: self.largest,
            largest_use: self.largest_use.min(1.0),
            is_enumerated: approximation.is_enumerated()
                || approximation.domain.count() <= SAMPLED as u128,
            rms: (self.squares / self.count.max(1.0)).sqrt(),
            is_monotone: approximation.trend.is_some(),
        })
    }
}

/// The ranks of the sample, in rising order. Half are spread evenly over the ranks and half over
/// the values, which differ for floats.
fn sampled_ranks(approximation: &Approximation) -> Vec<i128> {
    let Interval { least, most } = approximation.domain;
    if most - least < SAMPLED {
        return (least..=most).collect();
    }
    let even = |step: i128| match step % 2 {
        0 => least + (most - least) * step / SAMPLED,
        _ => approximation.arguments.rank_along(approximation.domain, step as f64 / SAMPLED as f64),
    };
    // A jitter keeps the sample from meeting every piece at the same places. The factor is odd, and
    // near 2^16 over the golden ratio.
    let jitter = |step: i128| step * 40_503 % ((most - least) / SAMPLED + 1);
    let mut ranks: Vec<i128> =
        (0..=SAMPLED).map(|step| most.min(even(step) + jitter(step))).collect();
    ranks.sort_unstable();
    ranks
}
