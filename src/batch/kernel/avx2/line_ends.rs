//! Finds line feeds 64 bytes at a time, and gives the bytes before each without a bounds check.

use super::lanes::{Avx2, LANES};
use crate::text::{Cursor, MARGIN};

const CHUNK: usize = 2 * LANES;

/// Enough to outweigh the loops' exits, and little to lose when a stray line stops the kernel.
const BATCH: usize = 256;

/// Every entry of `ends`, used or not, is from `MARGIN` to `block.len()`. So is `scanned`.
pub(super) struct LineEnds<'a> {
    avx2: Avx2,
    block: &'a [u8],
    start: usize,
    scanned: usize,
    ends: [u32; BATCH + CHUNK],
    found: usize,
}

impl<'a> LineEnds<'a> {
    #[inline(always)]
    pub fn new(avx2: Avx2, text: Cursor<'a>) -> Self {
        let (block, start) = text.in_block();
        assert!(MARGIN <= start && start <= block.len() && block.len() <= u32::MAX as usize);
        Self { avx2, block, start, scanned: start, ends: [start as u32; BATCH + CHUNK], found: 0 }
    }

    /// Moves on to the next batch of lines, and returns how many it has: 0 at the end, and else a
    /// multiple of 64 except in the last. `USUAL` line ends a chunk are found without branching.
    #[inline(always)]
    pub fn next_batch<const USUAL: usize>(&mut self) -> usize {
        let mut found = self.found.saturating_sub(BATCH);
        self.ends.copy_within(BATCH.., 0);
        let mut scanned = self.scanned;
        while found < BATCH && scanned + CHUNK <= self.block.len() {
            found += self.record::<USUAL>(found, scanned, u64::MAX);
            scanned += CHUNK;
        }
        if found < BATCH && scanned < self.block.len() {
            // The last chunk reaches back over bytes that are done, or into the margin.
            let chunk = self.block.len() - CHUNK;
            found += self.record::<USUAL>(found, chunk, u64::MAX << (scanned - chunk));
            scanned = self.block.len();
        }
        (self.found, self.scanned) = (found, scanned);
        found.min(BATCH)
    }

    /// Once the bits run out, this writes the chunk's end, which keeps `ends` within its bounds.
    #[inline(always)]
    fn record<const USUAL: usize>(&mut self, found: usize, chunk: usize, wanted: u64) -> usize {
        let (bytes, line_feed) = (&self.block[chunk..chunk + CHUNK], self.avx2.splat(b'\n'));
        let low = self.avx2.load(bytes).equals(line_feed).bits();
        let high = self.avx2.load(&bytes[LANES..]).equals(line_feed).bits();
        let mut bits = (u64::from(low) | (u64::from(high) << LANES)) & wanted;
        let count = bits.count_ones() as usize;

        let ends = &mut self.ends[found..found + CHUNK];
        let mut take = |end: &mut u32| {
            *end = chunk as u32 + bits.trailing_zeros();
            bits &= bits.wrapping_sub(1);
        };
        ends[..USUAL].iter_mut().for_each(&mut take);
        if count > USUAL {
            ends[USUAL..count].iter_mut().for_each(take);
        }
        count
    }

    /// The bytes from the cursor to just past this line of the batch.
    #[inline(always)]
    pub fn bytes_through(&self, line: usize) -> usize {
        self.ends[line] as usize + 1 - self.start
    }

    /// The `SIZE` bytes that end `BACK` bytes before a line's feed. A line beyond the batch gives
    /// some other bytes of the block.
    ///
    /// Going without the check makes the game kernel about a tenth faster.
    #[inline(always)]
    pub fn before<const SIZE: usize, const BACK: usize>(&self, line: usize) -> &'a [u8; SIZE] {
        const { assert!(SIZE + BACK <= MARGIN) };
        let from = self.ends[line] as usize - BACK - SIZE;
        // SAFETY: the end is from `MARGIN` to `block.len()`, and `SIZE + BACK` is at most `MARGIN`,
        // so these bytes lie within `block`. An array of bytes needs no alignment.
        unsafe { &*self.block.as_ptr().add(from).cast::<[u8; SIZE]>() }
    }
}
