//! The fuzz target for the formula parser. `checks/formula.rs` says what must hold.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| dabiao_fuzz::checks::formula::check(input));
