//! Finds line feeds 32 bytes at a time, and gives the bytes before each without a bounds check.

use super::lanes::{Avx2, GROUPS, LANES};
use crate::text::{Cursor, MARGIN};

/// Enough to outweigh the loops' exits, and little to lose when a stray line stops the kernel.
pub(super) const BATCH: usize = 256;

/// A line's end is the position just past its line feed.
///
/// Every entry of `ends`, in use or not, is from `MARGIN` to `block.len()`. So is `scanned`.
pub(super) struct LineEnds<'a> {
    avx2: Avx2,
    block: &'a [u8],
    scanned: usize,
    ends: [u32; BATCH + 2 * LANES],
    found: usize,
}

impl<'a> LineEnds<'a> {
    #[inline(always)]
    pub fn new(avx2: Avx2, text: Cursor<'a>) -> Self {
        let (block, start) = text.in_block();
        assert!(MARGIN <= start && start <= block.len() && block.len() <= u32::MAX as usize);
        Self { avx2, block, scanned: start, ends: [start as u32; BATCH + 2 * LANES], found: 0 }
    }

    /// Moves on to the next batch of lines, and returns how many it has: `BATCH` until the block
    /// runs out.
    #[inline(always)]
    pub fn next_batch(&mut self) -> usize {
        let (mut found, mut scanned) = (self.found.saturating_sub(BATCH), self.scanned);
        self.ends.copy_within(BATCH.., 0);
        let (mut rest, line_feed) = (&self.block[scanned..], self.avx2.splat(b'\n'));
        while found < BATCH {
            let Some((chunk, after)) = rest.split_first_chunk::<LANES>() else {
                found = self.record_one_by_one(found, scanned, rest);
                scanned += rest.len();
                break;
            };
            match self.avx2.load(chunk).equals(line_feed).sparse_ends(scanned as u32) {
                Some((ends, count)) => {
                    self.ends[found..found + GROUPS].copy_from_slice(&ends);
                    found += count;
                }
                None => found = self.record_one_by_one(found, scanned, chunk),
            }
            (rest, scanned) = (after, scanned + LANES);
        }
        (self.found, self.scanned) = (found, scanned);
        found.min(BATCH)
    }

    /// For the block's last few bytes, and for very short lines.
    #[inline(always)]
    fn record_one_by_one(&mut self, mut found: usize, position: usize, bytes: &[u8]) -> usize {
        for (&byte, end) in bytes.iter().zip(position as u32 + 1..) {
            self.ends[found] = end;
            found += usize::from(byte == b'\n');
        }
        found
    }

    #[inline(always)]
    pub fn end(&self, line: usize) -> usize {
        self.ends[line] as usize
    }

    /// The `SIZE` bytes that stop `BACK` bytes before a line's feed. A line beyond the batch gives
    /// some other bytes of the block.
    #[inline(always)]
    pub fn before<const SIZE: usize, const BACK: usize>(&self, line: usize) -> &'a [u8; SIZE] {
        const { assert!(SIZE + BACK < MARGIN) };
        let from = self.end(line) - 1 - BACK - SIZE;
        // SAFETY: the end is from `MARGIN` to `block.len()`, and `SIZE + BACK` is less than
        // `MARGIN`, so these bytes lie within `block`. An array of bytes needs no alignment.
        unsafe { &*self.block.as_ptr().add(from).cast::<[u8; SIZE]>() }
    }
}
