//! What a kernel makes of some rows, and the runs of valid ones among them.

use std::ops::Range;

use super::{Content, Kernel};
use crate::text::{Cursor, MARGIN, MOST_COLUMNS, WINDOW, Window};
use crate::vector::{CHUNK, InstructionSet};

/// Enough rows to outweigh the loops' exits, and few enough to stay in the nearest cache.
pub(crate) const BATCH: usize = 512;

/// The text that a kernel looks at. A whole chunk past it, a position still fits in a `u16`.
pub(super) fn reach(text: Cursor<'_>) -> usize {
    text.rest().len().min(WINDOW - 2 * CHUNK)
}

/// Positions count from the batch's start. The arrays come first, so that no vector written to
/// them lies across two cache lines.
#[repr(C, align(64))]
pub(super) struct Batch {
    /// The position past each row's line end.
    pub ends: [u16; BATCH],
    /// Nonzero for each row that the kernel has fully validated.
    pub valid: [u8; BATCH],
    pub numbers: [[u16; BATCH]; MOST_COLUMNS],
    /// What would go before a cell added to the row.
    pub separators: [u8; BATCH],
    pub keys: Vec<[i128; BATCH]>,
    /// Where each text, or each number of any length, starts and ends.
    pub spans: Vec<[[u16; 2]; BATCH]>,
    pub rows: usize,
    /// How many lines each row takes, unless that varies.
    pub lines_in_a_row: Option<u64>,
    kernel: Kernel,
    /// The position in the block.
    start: usize,
    /// The row that the reader has come to.
    next: usize,
}

impl Batch {
    pub fn new(content: Content) -> Self {
        let (keys, spans): (usize, usize) = match content {
            Content::Digits => (0, 1),
            Content::Numbers { .. } => (0, 0),
            Content::Keys { count, texts, .. } => (count, texts),
        };
        Self {
            rows: 0,
            ends: [0; BATCH],
            valid: [0; BATCH],
            numbers: [[0; BATCH]; MOST_COLUMNS],
            keys: vec![[0; BATCH]; keys],
            spans: vec![[[0; 2]; BATCH]; spans],
            separators: [0; BATCH],
            lines_in_a_row: None,
            kernel: Kernel::Bytewise,
            start: 0,
            next: 0,
        }
    }

    pub fn clear(&mut self, start: usize) {
        (self.rows, self.start, self.next) = (0, start, 0);
    }

    /// Drops invalid rows at the end, since another kernel may suit them. Returns how many are
    /// valid.
    pub fn close(&mut self, kernel: Kernel) -> usize {
        let valid = &self.valid[..self.rows];
        self.kernel = kernel;
        self.rows = valid.iter().rposition(|&valid| valid != 0).map_or(0, |last| last + 1);
        let first_invalid = memchr::memchr(0, valid).unwrap_or(valid.len());
        first_invalid + valid[first_invalid..].iter().filter(|&&valid| valid != 0).count()
    }

    /// The first row of each vector's worth. The remainder shows that no index needs a check.
    #[inline(always)]
    pub fn groups<Set: InstructionSet>(&self) -> impl Iterator<Item = usize> + use<Set> {
        (0..self.rows.div_ceil(Set::LANES)).map(|group| group * Set::LANES % BATCH)
    }

    /// The bytes of all its rows.
    pub fn bytes(&self) -> usize {
        self.start_of(self.rows)
    }

    pub fn start_of(&self, row: usize) -> usize {
        row.checked_sub(1).map_or(0, |before| self.ends[before].into())
    }

    /// Moves to the row that starts at this position in the block, and says whether there is one.
    pub fn seek(&mut self, position: usize) -> bool {
        if position >= self.start + self.bytes() {
            self.next = self.rows;
            return false;
        }
        let ahead = &self.ends[self.next..self.rows];
        self.next += ahead.partition_point(|&end| self.start + usize::from(end) <= position);
        self.start + self.start_of(self.next) == position
    }

    pub fn run<'a>(&'a self, text: Cursor<'a>) -> Option<Run<'a>> {
        let ahead = &self.valid[self.next..self.rows];
        let length = memchr::memchr(0, ahead).unwrap_or(ahead.len());
        let rows = self.next..self.next + length;
        (length > 0).then(|| Run { batch: self, window: text.window_at(self.start), rows })
    }
}

/// Valid rows that follow one another. Its positions are in `window`, past the margin.
#[derive(Clone)]
pub(crate) struct Run<'a> {
    batch: &'a Batch,
    pub window: &'a Window,
    rows: Range<usize>,
}

impl<'a> Run<'a> {
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn truncate(&mut self, length: usize) {
        self.rows.end = self.rows.start + length.min(self.len());
    }

    #[cfg_attr(not(test), allow(dead_code, reason = "tests assert which kernel takes a file"))]
    pub fn kernel(&self) -> Kernel {
        self.batch.kernel
    }

    #[inline(always)]
    pub fn numbers(&self, column: usize) -> &'a [u16] {
        &self.batch.numbers[column][self.rows.clone()]
    }

    pub fn keys(&self, column: usize) -> &'a [i128] {
        &self.batch.keys[column][self.rows.clone()]
    }

    /// A text's span takes in its quotes, unless it is a key.
    pub fn spans(&self, column: usize) -> &'a [[u16; 2]] {
        &self.batch.spans[column][self.rows.clone()]
    }

    pub fn separators(&self) -> &'a [u8] {
        &self.batch.separators[self.rows.clone()]
    }

    /// Cuts the run short where the separator changes, and returns the one that is left.
    #[inline(always)]
    pub fn keep_one_separator(&mut self) -> u8 {
        let separators: &[u8] = self.separators();
        let first: u8 = separators.first().copied().unwrap_or_default();
        // With no early exit, this first look is compiled to vector instructions.
        if !separators.iter().fold(true, |all, &each| all & (each == first)) {
            self.truncate(separators.iter().take_while(|&&each| each == first).count());
        }
        first
    }

    pub fn start(&self) -> u16 {
        self.batch.start_of(self.rows.start) as u16
    }

    /// The position past each row's line end.
    pub fn ends(&self) -> &'a [u16] {
        &self.batch.ends[self.rows.clone()]
    }

    #[inline(always)]
    pub fn between(&self, start: u16, end: u16) -> &'a [u8] {
        &self.window[MARGIN + usize::from(start)..MARGIN + usize::from(end)]
    }

    /// The bytes from a position on, with at least a margin after any cell.
    #[inline(always)]
    pub fn from(&self, start: u16) -> &'a [u8] {
        &self.window[MARGIN + usize::from(start)..]
    }

    pub fn text(&self) -> &'a [u8] {
        self.between(self.start(), self.batch.start_of(self.rows.end) as u16)
    }

    pub fn lines(&self) -> u64 {
        if let Some(each) = self.batch.lines_in_a_row {
            return each * self.len() as u64;
        }
        let text = self.text();
        let is_bare = |&at: &usize| text.get(at + 1) != Some(&b'\n');
        let bare_returns = memchr::memchr_iter(b'\r', text).filter(is_bare).count();
        (memchr::memchr_iter(b'\n', text).count() + bare_returns) as u64
    }
}
