//! One contender's time, with the table's verdict against it and the break-even point.
//!
//! A table costs time before its first query, and saves some on each. If it takes 100 µs to
//! generate, and answers in 5 ns where its rival takes 10, it breaks even after 100,000 / 5 =
//! 20,000 queries.

use super::statistics::{Estimate, Verdict};

/// The ways to time a lookup.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mode {
    Throughput,
    DependentChain,
    ColdCache,
}

/// One row of a report.
pub(crate) struct Timing {
    pub method: String,
    pub uses_table: bool,
    /// The time for one query.
    pub nanoseconds: Estimate,
    /// How the table fares, where there is a rival to judge it against.
    pub verdict: Option<Verdict>,
    /// The queries after which the table has saved the time to generate it, if it wins.
    pub break_even: Option<Estimate>,
}

impl Timing {
    pub(super) fn new(method: impl Into<String>, uses_table: bool, nanoseconds: Estimate) -> Self {
        Self { method: method.into(), uses_table, nanoseconds, verdict: None, break_even: None }
    }

    /// Sets the verdict and the break-even point. `setup_cost` is how much more the table costs
    /// than the rival before any query. All are in nanoseconds.
    pub(super) fn judge(&mut self, table: Estimate, rival: Estimate, setup_cost: Estimate) {
        let verdict = Verdict::of(table, rival);
        let queries = || {
            setup_cost
                .divided_by(rival.saturating_sub(table))
                .map(|queries| queries.ceil().max(1.0))
        };
        (self.verdict, self.break_even) = (Some(verdict), (verdict == Verdict::Wins).then(queries));
    }
}
