//! What must hold of each reader, on any input.

pub mod formula;
pub mod literals;
pub mod objects;
pub mod tables;

use crate::sources::Error;

fn assert_gives_reason(error: Error) {
    assert!(!error.remark.message.with_flags().is_empty());
}
