//! What must hold of each parser, on any input.
//!
//! Each module's `check` is the whole body of a fuzz target. It panics if a property fails, and the
//! fuzzer also reports any panic, hang or memory error in the parser itself.

pub mod formula;
pub mod literals;
pub mod objects;
pub mod tables;

use crate::sources::Error;

/// Asserts that a refusal has a message for the user.
fn assert_gives_reason(error: Error) {
    assert!(!error.remark.message.with_flags().is_empty());
}
