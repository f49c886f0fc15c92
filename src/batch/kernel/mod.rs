//! Fast paths for runs of plain lines: bare digits and separators, with no quote or comment.
//!
//! A kernel validates all that it takes, and stops without a word before anything else. The reader
//! deals with that line, and starts the kernel again.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;

use std::ops::AddAssign;

use super::Problem;
use super::header::Header;
use super::output::Output;
use crate::text::Cursor;

/// How many queries the portable kernel takes before a vector kernel is tried. The lead doubles
/// whenever that stops short of a worthwhile run.
const SHORTEST_LEAD: u64 = 2;
const LONGEST_LEAD: u64 = 512;
const WORTHWHILE_RUN: u64 = 16;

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

impl AddAssign for Progress {
    #[inline(always)]
    fn add_assign(&mut self, more: Self) {
        self.bytes += more.bytes;
        self.lines += more.lines;
        self.queries += more.queries;
    }
}

impl Kernel {
    /// Moves `text` past the queries that it answers.
    pub(super) fn run(
        self,
        text: &mut Cursor<'_>,
        header: Option<&Header>,
        output: &mut Output,
    ) -> Progress {
        let (mut total, mut lead) = (Progress::default(), SHORTEST_LEAD);
        loop {
            // A vector kernel is costly to start, so the portable one first shows that lines are plain.
            let mut progress = portable::run(self.problem, text.rest(), header, lead, output);
            text.advance(progress.bytes);
            total += progress;
            if progress.queries < lead {
                return total;
            }
            progress = self.run_vectors(*text, header, output);
            text.advance(progress.bytes);
            total += progress;
            lead = if progress.queries >= WORTHWHILE_RUN {
                SHORTEST_LEAD
            } else {
                LONGEST_LEAD.min(2 * lead)
            };
        }
    }

    #[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
    fn run_vectors(
        self,
        text: Cursor<'_>,
        header: Option<&Header>,
        output: &mut Output,
    ) -> Progress {
        match self.processor {
            #[cfg(target_arch = "x86_64")]
            Processor::Avx2(avx2) if header.is_none_or(Header::is_plain) => {
                avx2::run(avx2, self.problem, text, header.is_none(), output)
            }
            _ => Progress::default(),
        }
    }
}
