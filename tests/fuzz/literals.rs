//! The fuzz target for arrays in source code. `checks/literals.rs` says what must hold.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| dabiao_fuzz::checks::literals::check(input));
