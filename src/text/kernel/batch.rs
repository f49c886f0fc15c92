//! The output of a kernel: a [`Batch`] of parsed rows, and each [`Run`] of valid rows in it.
//!
//! A batch is a structure of arrays, with one array for each wanted column. So a kernel stores a
//! vector of results at a time, and the loops that answer a run can be vectorised too. Invalid rows
//! keep their places, with meaningless values, so that the rows after them need no second parse.

use std::ops::Range;

use super::{Content, Kernel};
use crate::text::{Cursor, MARGIN, MAX_COLUMNS, TextWindow, WINDOW};
use crate::vector::{CHUNK, InstructionSet};

/// The most rows in a batch: enough to outweigh the loops' exits, and few enough to stay in the
/// nearest cache.
pub(crate) const BATCH: usize = 512;

/// How many bytes from the cursor on a kernel may scan. A whole chunk past those, a position still
/// fits in a `u16`.
pub(super) fn scan_length(text: Cursor<'_>) -> usize {
    text.rest().len().min(WINDOW - 2 * CHUNK)
}

/// The rows that one call of a kernel has parsed.
///
/// Positions count from the batch's start. The arrays come first, so that no vector written to them
/// lies across two cache lines.
#[repr(C, align(64))]
pub(super) struct Batch {
    /// The position past each row's line end.
    pub ends: [u16; BATCH],
    /// Nonzero for each row that the kernel has fully validated.
    pub valid: [u8; BATCH],
    /// A column for each number of a query.
    pub numbers: [[u16; BATCH]; MAX_COLUMNS],
    /// The separator to put before a cell that is added to each row.
    pub separators: [u8; BATCH],
    /// A column for each key that is a number or an address.
    pub keys: Vec<[i128; BATCH]>,
    /// A column for each text, or number of any length, with where it starts and ends.
    pub spans: Vec<[[u16; 2]; BATCH]>,
    /// How many rows the arrays hold, valid or not.
    pub rows: usize,
    /// How many lines each row takes, unless that varies.
    pub lines_in_a_row: Option<u64>,
    /// The kernel that filled the batch.
    kernel: Kernel,
    /// The batch's position in its block.
    start: usize,
    /// The row that the caller has come to.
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
            numbers: [[0; BATCH]; MAX_COLUMNS],
            keys: vec![[0; BATCH]; keys],
            spans: vec![[[0; 2]; BATCH]; spans],
            separators: [0; BATCH],
            lines_in_a_row: None,
            kernel: Kernel::Bytewise,
            start: 0,
            next: 0,
        }
    }

    /// Empties the batch, for rows that start at this position in the block.
    pub fn clear(&mut self, start: usize) {
        (self.rows, self.start, self.next) = (0, start, 0);
    }

    /// Ends the batch, and returns how many of its rows are valid. Invalid rows at its end are
    /// dropped, since another kernel may suit them.
    pub fn close(&mut self, kernel: Kernel) -> usize {
        let valid = &self.valid[..self.rows];
        self.kernel = kernel;
        self.rows = valid.iter().rposition(|&valid| valid != 0).map_or(0, |last| last + 1);
        let first_invalid = memchr::memchr(0, valid).unwrap_or(valid.len());
        first_invalid + valid[first_invalid..].iter().filter(|&&valid| valid != 0).count()
    }

    /// The first row of each vector's worth of rows. The remainder changes nothing, but shows the
    /// compiler that no index needs a bounds check.
    #[inline(always)]
    pub fn groups<Set: InstructionSet>(&self) -> impl Iterator<Item = usize> + use<Set> {
        (0..self.rows.div_ceil(Set::LANES)).map(|group| group * Set::LANES % BATCH)
    }

    /// The length of all the rows' text.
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

    /// The valid rows from the one that [`Batch::seek`] has found, or `None` if that one is
    /// invalid.
    pub fn run<'a>(&'a self, text: Cursor<'a>) -> Option<Run<'a>> {
        let ahead = &self.valid[self.next..self.rows];
        let length = memchr::memchr(0, ahead).unwrap_or(ahead.len());
        let rows = self.next..self.next + length;
        (length > 0).then(|| Run { batch: self, window: text.window_at(self.start), rows })
    }
}

/// Valid rows that follow one another, as columns. Positions count from the end of the first margin
/// of `window`.
#[derive(Clone)]
pub(crate) struct Run<'a> {
    batch: &'a Batch,
    pub window: &'a TextWindow,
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

    /// Each row's value in one column of numbers.
    #[inline(always)]
    pub fn numbers(&self, column: usize) -> &'a [u16] {
        &self.batch.numbers[column][self.rows.clone()]
    }

    /// Each row's value in one column of keys.
    pub fn keys(&self, column: usize) -> &'a [i128] {
        &self.batch.keys[column][self.rows.clone()]
    }

    /// Where each row's cell starts and ends, in one column of texts or digits. A text's span
    /// includes its quotes, except in the first column of a key.
    pub fn spans(&self, column: usize) -> &'a [[u16; 2]] {
        &self.batch.spans[column][self.rows.clone()]
    }

    /// The separator to put before a cell that is added to each row.
    pub fn separators(&self) -> &'a [u8] {
        &self.batch.separators[self.rows.clone()]
    }

    /// Cuts the run short where the separator changes, and returns the separator of the rows that
    /// are left.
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

    /// The position of the first row.
    pub fn start(&self) -> u16 {
        self.batch.start_of(self.rows.start) as u16
    }

    /// The position past each row's line end.
    pub fn ends(&self) -> &'a [u16] {
        &self.batch.ends[self.rows.clone()]
    }

    /// The text between two positions.
    #[inline(always)]
    pub fn between(&self, start: u16, end: u16) -> &'a [u8] {
        &self.window[MARGIN + usize::from(start)..MARGIN + usize::from(end)]
    }

    /// The text from a position to the end of the window. At least a margin follows any cell, so
    /// the caller may read past the cell's end.
    #[inline(always)]
    pub fn from(&self, start: u16) -> &'a [u8] {
        &self.window[MARGIN + usize::from(start)..]
    }

    /// The text of all the rows, with their line ends.
    pub fn text(&self) -> &'a [u8] {
        self.between(self.start(), self.batch.start_of(self.rows.end) as u16)
    }

    /// How many lines the rows take.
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
