//! The fuzz target for tables in text. `checks/tables.rs` says what must hold.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| dabiao_fuzz::checks::tables::check(input));
