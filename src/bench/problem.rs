//! Times a built-in table against solving each query on the fly, and judges the result.
//!
//! A table is held to its best rival, not its worst. A solver may cache its answers, so it is timed
//! in three ways: with no cache, with a cache that starts empty, and with one that has seen every
//! query. The table breaks even once it has overtaken all of them, with the time to generate it
//! counted.

use super::clock;
use super::rivals::{self, ContenderRole};
use super::rounds::{self, COLD_ROUNDS, ROUNDS};
use super::statistics::Estimate;
use super::timing::{Mode, Timing};
use super::workload::{Contender, Workload};

/// How often the table is generated, to time that.
const GENERATIONS: usize = 5;

/// The timings and verdicts for one problem on one workload.
pub(crate) struct ProblemComparison {
    pub queries: usize,
    /// How many queries are trivial, and what makes them so.
    pub trivial: (usize, &'static str),
    pub table_bytes: usize,
    /// The time to generate the table, in nanoseconds.
    pub generation: Estimate,
    /// The first is the lookup's throughput, which has the verdict against the best rival.
    pub timings: Vec<Timing>,
    /// The index in `timings` of the rival that the table does worst against.
    pub best_rival: usize,
    /// The indices of the rivals whose cache only slows them. They are judged as if they had none.
    pub useless_caches: Vec<usize>,
}

/// Times all contenders on the workload. `generate` makes the table, and gives its size in bytes.
/// `on_difference` makes the error for contenders whose answers differ.
pub(crate) fn compare<Error>(
    workload: Workload,
    generate: impl Fn() -> Result<usize, Error>,
    on_difference: impl FnOnce(String) -> Error,
) -> Result<ProblemComparison, Error> {
    let (mut table_bytes, mut generations) = (0, Vec::<f64>::new());
    for _ in 0..GENERATIONS {
        let (bytes, taken) = clock::timed(&generate);
        table_bytes = bytes?;
        generations.push(taken.as_nanos() as f64);
    }
    let (queries, trivial) = (workload.count(), workload.trivial());
    let (roles, timings) = measure(rivals::of(workload).map_err(on_difference)?, queries as u64);
    let mut comparison = ProblemComparison {
        queries,
        trivial,
        table_bytes,
        generation: Estimate::of_few(generations),
        timings,
        best_rival: 0,
        useless_caches: Vec::new(),
    };
    comparison.judge(&roles);
    Ok(comparison)
}

/// Times each contender. `batch` is the number of queries in the workload.
fn measure(
    mut contenders: Vec<(ContenderRole, Contender)>,
    batch: u64,
) -> (Vec<ContenderRole>, Vec<Timing>) {
    // Emptying the caches would slow whoever came next, so cold timings have rounds of their own.
    let is_cold = |role: ContenderRole| role == ContenderRole::Lookup(Mode::ColdCache);
    let (mut cold, mut warm) = (Vec::new(), Vec::new());
    for (role, Contender { time, .. }) in &mut contenders {
        if is_cold(*role) {
            cold.push((time, 1));
        } else if *role == ContenderRole::Memoising {
            // The first queries of a batch cost the most, so a turn is of whole batches.
            let batches: f64 = rounds::TURN.div_duration_f64(time(batch)).clamp(1.0, 1e4);
            warm.push((time, batch * batches as u64));
        } else {
            let count: u64 = rounds::queries_per_turn(time);
            warm.push((time, count));
        }
    }
    let mut warm = rounds::interleaved(warm, ROUNDS).into_iter();
    let mut cold = rounds::interleaved(cold, COLD_ROUNDS).into_iter();
    let timing = |(role, contender): (ContenderRole, Contender)| {
        let nanoseconds: Estimate = if is_cold(role) { cold.next() } else { warm.next() }?;
        Some((role, Timing::new(contender.name, contender.uses_table, nanoseconds)))
    };
    contenders.into_iter().filter_map(timing).unzip()
}

impl ProblemComparison {
    /// Gives each rival a verdict and a break-even point, and finds the best rival.
    fn judge(&mut self, roles: &[ContenderRole]) {
        let time_of = |wanted: ContenderRole| {
            let at: Option<usize> = roles.iter().position(|&role| role == wanted);
            at.map_or(Estimate::ZERO, |at| self.timings[at].nanoseconds)
        };
        let [lookup, uncached, warm, memoising] = [
            ContenderRole::Lookup(Mode::Throughput),
            ContenderRole::Uncached,
            ContenderRole::Warm,
            ContenderRole::Memoising,
        ]
        .map(time_of);
        // A warm cache had to be filled, as the table had to be generated.
        let filling: Estimate =
            memoising.saturating_sub(warm).map(|time| time * self.queries as f64);
        for (at, (timing, role)) in self.timings.iter_mut().zip(roles).enumerate() {
            match role {
                ContenderRole::Lookup(_) => {}
                ContenderRole::Warm | ContenderRole::Memoising
                    if timing.nanoseconds.middle > uncached.middle =>
                {
                    self.useless_caches.push(at);
                    timing.judge(lookup, uncached, self.generation);
                }
                ContenderRole::Warm => {
                    timing.judge(lookup, warm, self.generation.saturating_sub(filling))
                }
                _ => timing.judge(lookup, timing.nanoseconds, self.generation),
            }
        }
        // The best rival has the worst verdict for the table, then the latest break-even point, and
        // then the shortest time.
        let rank = |&at: &usize| {
            let Timing { verdict, break_even, nanoseconds, .. } = self.timings[at];
            let queries: Option<u64> = break_even.map(|queries| queries.middle as u64);
            (verdict, std::cmp::Reverse(queries), (nanoseconds.middle * 1e3) as u64)
        };
        let is_rival =
            |at: &usize| !self.timings[*at].uses_table && !self.useless_caches.contains(at);
        self.best_rival = (0..roles.len()).filter(is_rival).min_by_key(rank).unwrap_or(0);
        self.timings[0].verdict = self.timings[self.best_rival].verdict;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::statistics::Verdict;

    /// A comparison on 1,000 queries, with a table that takes 100 µs to generate.
    fn judged(nanoseconds: [f64; 4]) -> ProblemComparison {
        let exactly = |time: f64| Estimate::of(vec![time]);
        let roles = [
            ContenderRole::Lookup(Mode::Throughput),
            ContenderRole::Uncached,
            ContenderRole::Warm,
            ContenderRole::Memoising,
        ];
        let timing = |at: usize| Timing::new("", at == 0, exactly(nanoseconds[at]));
        let mut comparison = ProblemComparison {
            queries: 1000,
            trivial: (0, ""),
            table_bytes: 0,
            generation: exactly(1e5),
            timings: (0..4).map(timing).collect(),
            best_rival: 0,
            useless_caches: Vec::new(),
        };
        comparison.judge(&roles);
        comparison
    }

    #[test]
    fn a_cache_that_slows_its_solver_does_not_flatter_the_table() {
        let comparison: ProblemComparison = judged([50.0, 52.0, 120.0, 300.0]);
        assert_eq!((comparison.best_rival, &comparison.useless_caches[..]), (1, &[2, 3][..]));
        assert!(comparison.timings.iter().all(|one| one.verdict == Some(Verdict::TooClose)));
    }

    #[test]
    fn the_table_breaks_even_when_it_overtakes_a_solver_that_remembers() {
        // At 10,000 queries: 100,000 + 5 × 10,000 = 60 × 1,000 + 10 × 9,000.
        let comparison: ProblemComparison = judged([5.0, 40_000.0, 10.0, 60.0]);
        let best: &Timing = &comparison.timings[comparison.best_rival];
        assert_eq!(best.break_even.map(|queries| queries.middle), Some(10_000.0));
    }
}
