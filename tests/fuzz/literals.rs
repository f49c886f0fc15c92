#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| dabiao_fuzz::checks::literals::check(input));
