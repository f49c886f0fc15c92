//! Fast paths for runs of plain lines: bare digits, with one separator character between numbers.
//!
//! A kernel validates all that it takes, and stops without a word before anything else. The reader
//! deals with that line, and starts the kernel again.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;

use super::Problem;
use super::output::Output;
use crate::text::Cursor;

const SEPARATORS: [u8; 4] = *b" ,;\t";

#[derive(Clone, Copy)]
pub(crate) enum Processor {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
}

impl Processor {
    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = avx2::Avx2::detect() {
            return Self::Avx2(avx2);
        }
        Self::Portable
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Kernel {
    pub problem: Problem,
    pub processor: Processor,
}

/// How far a kernel got. It always stops between two queries.
#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    pub bytes: usize,
    pub lines: u64,
    pub queries: u64,
}

impl Kernel {
    /// `may_split` allows a query to take two lines, where its problem does.
    pub(super) fn run(self, text: Cursor<'_>, may_split: bool, output: &mut Output) -> Progress {
        match self.processor {
            Processor::Portable => portable::run(self.problem, text.rest(), may_split, output),
            #[cfg(target_arch = "x86_64")]
            Processor::Avx2(avx2) => avx2::run(avx2, self.problem, text, may_split, output),
        }
    }
}
