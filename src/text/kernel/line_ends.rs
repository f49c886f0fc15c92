//! The first stage of the plain kernel: lists the line ends, a vector at a time.
//!
//! [`Lanes::sparse_ends`] does the work, but finds only one line feed in each group of four bytes.
//! A chunk with shorter lines than that is scanned again a byte at a time.

use super::BATCH;
use crate::text::{MARGIN, TextWindow, WINDOW};
use crate::vector::{CHUNK, InstructionSet, Lanes};

/// A row may take two lines.
const MAX_LINES: usize = 2 * BATCH;

/// The position past each line feed. The extra entries let a whole chunk's be written before the
/// count is checked.
pub(super) struct LineEnds(pub [u32; MAX_LINES + 2 * CHUNK]);

impl Default for LineEnds {
    fn default() -> Self {
        Self([0; MAX_LINES + 2 * CHUNK])
    }
}

impl LineEnds {
    /// Lists up to `most` line ends in the first `length` bytes of the window, and returns how
    /// many.
    #[inline(always)]
    pub fn find<Set: InstructionSet>(
        &mut self,
        set: Set,
        window: &TextWindow,
        length: usize,
        most: usize,
    ) -> usize {
        let (most, mut found) = (most.min(MAX_LINES), 0);
        let (text, mut start) = (&window[MARGIN..], set.splat(0));
        let mut scanned: usize = 0;
        while found < most && scanned < length.min(WINDOW) {
            let chunk = &text[scanned..scanned + CHUNK];
            let (mut count, mut is_sparse): (usize, bool) = (0, true);
            for at in (0..CHUNK).step_by(Set::LANES) {
                let Some(room) = self.0[found + count..].first_chunk_mut() else { break };
                let feeds = set.load(&chunk[at..]).equals(set.splat(b'\n'));
                let (more, is_right) = feeds.sparse_ends(&mut start, room);
                (count, is_sparse) = (count + more, is_sparse & is_right);
            }
            if !is_sparse {
                count = find_one_by_one(chunk, scanned as u32, &mut self.0[found..]);
            }
            (found, scanned) = (found + count, scanned + CHUNK);
        }
        // The last chunk may have reached past the text.
        while found > 0 && self.0[found - 1] as usize > length {
            found -= 1;
        }
        found.min(most)
    }
}

/// Lists the line ends in `bytes`, which lie at the position `start`, and returns how many. Every
/// position is stored, and only a line feed moves the count on, so there is no branch.
#[cold]
fn find_one_by_one(bytes: &[u8], start: u32, ends: &mut [u32]) -> usize {
    let mut found: usize = 0;
    for (&byte, end) in bytes.iter().zip(start + 1..) {
        ends[found] = end;
        found += usize::from(byte == b'\n');
    }
    found
}
