//! One method's time, with what it says about the table.

use super::statistics::{Estimate, Verdict};

/// The ways to time a lookup.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mode {
    Throughput,
    DependentChain,
    ColdCache,
}

pub(crate) struct Timing {
    pub method: String,
    pub uses_table: bool,
    /// The time for one query.
    pub nanoseconds: Estimate,
    pub verdict: Option<Verdict>,
    /// The queries after which the table has saved the time to generate it, if it wins.
    pub break_even: Option<Estimate>,
}

impl Timing {
    pub(super) fn new(method: impl Into<String>, uses_table: bool, nanoseconds: Estimate) -> Self {
        Self { method: method.into(), uses_table, nanoseconds, verdict: None, break_even: None }
    }

    /// `outlay` is how much more the table costs than the rival before any query. All are in ns.
    pub(super) fn judge(&mut self, table: Estimate, rival: Estimate, outlay: Estimate) {
        let verdict = Verdict::of(table, rival);
        let queries = || outlay.over(rival.beyond(table)).map(|queries| queries.ceil().max(1.0));
        (self.verdict, self.break_even) = (Some(verdict), (verdict == Verdict::Wins).then(queries));
    }
}
