//! The fuzz target for fonts. `checks/fonts.rs` says what must hold.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| dabiao_fuzz::checks::fonts::check(input));
