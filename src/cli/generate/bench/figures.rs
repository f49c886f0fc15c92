//! Formats measured times for both reports of `bench`, as text and as JSON.
//!
//! Every figure is rounded to the digits that its interval supports.

use serde_json::{Value, json};

use crate::bench::statistics::Estimate;
use crate::bench::timing::Timing;

/// A figure such as `4.6 (4.5 to 4.9)`, whose first number is right-aligned in `width` columns.
pub(super) fn with_interval(estimate: Estimate, width: usize) -> String {
    let Estimate { low, middle, high } = estimate.rounded();
    format!("{middle:>width$} ({low} to {high})")
}

pub(super) fn heading() -> String {
    format!("{:26}{:>8} (middle half of rounds)\n", "", "ns")
}

pub(super) fn row(name: &str, timing: &Timing, remark: Option<String>) -> String {
    let time: String = with_interval(timing.nanoseconds, 8);
    let line: String = format!("  {name:24}{time:31} {}", remark.unwrap_or_default());
    line.trim_end().to_owned() + "\n"
}

pub(super) fn size_and_generation(bytes: usize, nanoseconds: Estimate) -> String {
    let milliseconds: f64 = nanoseconds.map(|time| time / 1e6).rounded().middle;
    format!("  The table has {bytes} bytes, and takes about {milliseconds} ms to generate.\n")
}

/// The sentence on when the table pays for itself. Empty unless the table wins.
pub(super) fn break_even(rival: &Timing) -> String {
    let sentence =
        |queries| format!("  It pays for itself after {} queries.\n", with_interval(queries, 0));
    rival.break_even.map(sentence).unwrap_or_default()
}

pub(super) fn timing_json(timing: &Timing) -> Value {
    let Estimate { low, middle, high } = timing.nanoseconds.rounded();
    json!({
        "method": timing.method,
        "uses_table": timing.uses_table,
        "ns_per_query": middle,
        "ns_low": low,
        "ns_high": high,
        "verdict": timing.verdict.map(|verdict| verdict.to_string()),
        "break_even_queries": timing.break_even.map(|queries| queries.rounded().middle as u64),
    })
}

/// What the reports on a built-in problem and on a user's table have in common.
pub(super) struct ReportSummary<'a> {
    pub problem: &'a str,
    pub workload: &'a str,
    pub table_bytes: usize,
    pub generation: Estimate,
    pub best_rival: Option<&'a Timing>,
}

impl ReportSummary<'_> {
    pub fn to_json(&self, timings: Value) -> Value {
        let best: Value = self.best_rival.map(timing_json).unwrap_or_default();
        json!({
            "problem": self.problem,
            "workload": self.workload,
            "answers_agree": true,
            "table_bytes": self.table_bytes,
            "generation_seconds": self.generation.map(|time| time / 1e9).rounded().middle,
            "best_rival": best["method"],
            "verdict": best["verdict"],
            "break_even_queries": best["break_even_queries"],
            "timings": timings,
        })
    }
}
