//! The C files around a lookup or a user's function.

use crate::tools::bench::clock::COARSEST_STEP;
use crate::tools::bench::rounds::{COLD_ROUNDS, ROUNDS, TURN};
use crate::tools::bench::timers::EVICTION_BYTES;
use crate::tools::bench::workload::RANDOM_QUERIES;
use dabiao_codegen::builder::{Column, Scalar};

/// The prefix of the generated names.
pub(crate) const TABLE_NAME: &str = "table";

const SHARED: &str = include_str!("contender.h");

pub(super) fn harness(contenders: usize, dimensions: usize) -> String {
    let constants: [(&str, u128); 7] = [
        ("DIMENSIONS", dimensions as u128),
        ("QUERIES", RANDOM_QUERIES as u128),
        ("ROUNDS", ROUNDS as u128),
        ("COLD_ROUNDS", COLD_ROUNDS as u128),
        ("TURN_NS", TURN.as_nanos()),
        ("COARSEST_STEP_NS", COARSEST_STEP.as_nanos()),
        ("EVICTION_BYTES", EVICTION_BYTES as u128),
    ];
    let constants: String =
        constants.map(|(name, value)| format!("#define {name} {value}\n")).concat();
    let names: Vec<String> = (0..contenders).map(|number| format!("dabiao_{number}")).collect();
    format!(
        "#define _POSIX_C_SOURCE 200809L\n{constants}{SHARED}\
         extern const dabiao_contender {};\n\
         static const dabiao_contender *const contenders[] = {{&{}}};\n{}",
        names.join(", "),
        names.join(", &"),
        include_str!("harness.c")
    )
}

/// Every field counts towards the result, or the compiler would drop its reads.
pub(super) fn lookup(number: usize, dimensions: usize, header: &str, fields: &[Column]) -> String {
    // Only the header knows what the fields' names became in C.
    let member = |line: &str| {
        let (name, _) = line.trim_start().strip_prefix("out->")?.split_once(" = ")?;
        Some(format!("value.{name}"))
    };
    let places: Vec<String> = match fields {
        [_] => vec!["value".to_owned()],
        _ => header.lines().filter_map(member).collect(),
    };
    let terms: Vec<String> =
        fields.iter().zip(&places).map(|(field, place)| as_bits(field, place)).collect();
    let body: String = format!(
        "{TABLE_NAME}_value value;\n    return {TABLE_NAME}_get({}, &value) ? {} : 0;",
        arguments(dimensions),
        terms.join(" + ")
    );
    header.to_owned() + &contender(number, dimensions, &body)
}

/// It follows the user's file, whose own prototype converts the arguments.
pub(super) fn rival(number: usize, dimensions: usize, field: &Column) -> String {
    // In brackets, a name that is not declared is an error in every version of C.
    let call: String = format!("(compute)({})", arguments(dimensions));
    contender(number, dimensions, &format!("return {};", as_bits(field, &call)))
}

fn as_bits(field: &Column, value: &str) -> String {
    match field.scalar {
        Some(Scalar::Float(32)) => format!("dabiao_bits((float){value})"),
        Some(Scalar::Float(_)) => format!("dabiao_bits({value})"),
        _ => format!("(uint64_t)(int64_t){value}"),
    }
}

fn arguments(dimensions: usize) -> String {
    let argument = |axis: usize| format!("dabiao_point[{axis}] + dabiao_wait");
    (0..dimensions).map(argument).collect::<Vec<String>>().join(", ")
}

fn contender(number: usize, dimensions: usize, body: &str) -> String {
    format!(
        "{SHARED}\n__attribute__((always_inline))\n\
         static inline uint64_t dabiao_answer(const int64_t *dabiao_point, int64_t dabiao_wait) \
         {{\n    {body}\n}}\n\
         DABIAO_CONTENDER(dabiao_{number}, {dimensions}, dabiao_answer)\n"
    )
}
