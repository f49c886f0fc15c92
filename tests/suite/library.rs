//! The tests of the kernels as an executable of their own, for `tests/targets/aarch64`.
//!
//! They stay within the library, so this needs neither the programs nor their time to build.

mod csv_writer;
mod input_rules;
mod kernels;
mod key_kernels;

#[allow(dead_code, reason = "the whole suite uses the rest")]
mod support {
    pub mod agreement;
    #[cfg(feature = "cli")]
    pub mod programs;
    pub mod reference;
}
