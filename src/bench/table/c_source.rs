//! The C of the timing harness: its driver, and the call that makes a lookup one of its contenders.

use dabiao_codegen::builder::{Column, Scalar};

use crate::bench::clock::COARSEST_STEP;
use crate::bench::rounds::{COLD_ROUNDS, ROUNDS, TURN};
use crate::bench::timers::EVICTION_BYTES;
use crate::bench::workload::RANDOM_QUERIES;

/// The prefix of the generated names.
pub(crate) const TABLE_NAME: &str = "table";

/// `timing.c`, after the constants that it shares with the benchmarks in Rust.
pub(super) fn driver() -> String {
    let constants: [(&str, u128); 6] = [
        ("QUERIES", RANDOM_QUERIES as u128),
        ("ROUNDS", ROUNDS as u128),
        ("COLD_ROUNDS", COLD_ROUNDS as u128),
        ("TURN_NS", TURN.as_nanos()),
        ("COARSEST_STEP_NS", COARSEST_STEP.as_nanos()),
        ("EVICTION_BYTES", EVICTION_BYTES as u128),
    ];
    constants.map(|(name, value)| format!("#define {name} {value}\n")).concat()
        + include_str!("timing.c")
}

/// The body of a lookup's contender. Every field counts towards the result, or the compiler would
/// drop its reads.
pub(super) fn lookup(header: &str, fields: &[Column], arguments: &str) -> String {
    // Only the header knows what the fields' names became in C.
    let member = |line: &str| {
        let (name, _) = line.trim_start().strip_prefix("out->")?.split_once(" = ")?;
        Some(format!("value.{name}"))
    };
    let places: Vec<String> = match fields {
        [_] => vec!["value".to_owned()],
        _ => header.lines().filter_map(member).collect(),
    };
    let as_bits = |(field, place): (&Column, &String)| match field.scalar {
        Some(Scalar::Float(_)) => format!("dabiao_bits({place})"),
        _ => format!("(uint64_t){place}"),
    };
    let terms: Vec<String> = fields.iter().zip(&places).map(as_bits).collect();
    format!(
        "{TABLE_NAME}_value value;\n    return {TABLE_NAME}_get({arguments}, &value) ? {} : 0;",
        terms.join(" + ")
    )
}
