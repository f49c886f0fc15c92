//! Finds line feeds a vector at a time.

use super::BATCH;
use crate::text::{MARGIN, Window};
use crate::vector::{InstructionSet, Lanes, MOST_LANES};

/// A row may take two lines.
const MOST_LINES: usize = 2 * BATCH;

/// Past each line feed. The spare entries let a whole vector's finds be written at once.
pub(super) struct LineEnds(pub [u32; MOST_LINES + 2 * MOST_LANES]);

impl Default for LineEnds {
    fn default() -> Self {
        Self([0; MOST_LINES + 2 * MOST_LANES])
    }
}

impl LineEnds {
    /// Finds up to `most` in the first `length` bytes, and returns how many.
    #[inline(always)]
    pub fn find<Set: InstructionSet>(
        &mut self,
        set: Set,
        window: &Window,
        length: usize,
        most: usize,
    ) -> usize {
        let (most, mut found) = (most.min(MOST_LINES), 0);
        let vectors =
            window[MARGIN..][..length.next_multiple_of(Set::LANES)].chunks_exact(Set::LANES);
        for (vector, start) in vectors.zip((0_u32..).step_by(Set::LANES)) {
            if found >= most {
                break;
            }
            let Some(room) = self.0[found..].first_chunk_mut() else { break };
            found += match set.load(vector).equals(set.splat(b'\n')).sparse_ends(start, room) {
                Some(count) => count,
                None => find_one_by_one(vector, start, &mut self.0[found..]),
            };
        }
        while found > 0 && self.0[found - 1] as usize > length {
            found -= 1;
        }
        found.min(most)
    }
}

/// For very short lines.
#[inline(always)]
fn find_one_by_one(bytes: &[u8], start: u32, ends: &mut [u32]) -> usize {
    let mut found: usize = 0;
    for (&byte, end) in bytes.iter().zip(start + 1..) {
        ends[found] = end;
        found += usize::from(byte == b'\n');
    }
    found
}
