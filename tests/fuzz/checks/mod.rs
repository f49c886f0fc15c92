//! What must hold of each parser, on any input.
//!
//! Each module's `check` is the whole body of a fuzz target. It panics if a property fails, and the
//! fuzzer also reports any panic, hang or memory error in the parser itself.

pub mod fonts;
pub mod formula;
pub mod literals;
pub mod objects;
pub mod tables;

use std::any::Any;
use std::io::{self, Cursor};
use std::path::Path;

use crate::sources::{Error, FrontEnd, Remark, Stream};

/// A front end for which every path opens as these bytes, and which drops all notes.
struct OneFile<'a>(&'a [u8]);

impl FrontEnd for OneFile<'_> {
    fn open(&self, _: &Path) -> io::Result<Stream> {
        Ok(Box::new(Cursor::new(self.0.to_vec())))
    }

    fn note(&self, _: Remark) {}

    fn begin(&self, _: &'static str) -> Box<dyn Any> {
        Box::new(())
    }
}

/// Asserts that a refusal has a message for the user.
fn assert_gives_reason(error: Error) {
    assert!(!error.remark.message.with_flags().is_empty());
}
