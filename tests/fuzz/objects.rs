//! The fuzz target for object files. `checks/objects.rs` says what must hold.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| dabiao_fuzz::checks::objects::check(input));
