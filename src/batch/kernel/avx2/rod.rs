//! Rod lines of any length, 128 digits at a time from the units up.

use super::lanes::{Avx2, LANES};
use super::line_ends::{BATCH, LineEnds};
use crate::batch::kernel::Progress;
use crate::batch::output::Output;
use crate::rod::{self, Rods};
use crate::text::{Cursor, MARGIN, MAX_LINE_BYTES};

/// The problem's numbers all fit in one, so their lengths cause no branch.
const STRIDE: usize = 4 * LANES;

/// Four digits have at most 20 rods along them, which leaves these bits for the rods across.
const ACROSS_SHIFT: i32 = 5;

const DIGIT_RODS: [u8; 16] = {
    let (mut table, mut digit) = ([0; 16], 0);
    while digit < 10 {
        let upright = rod::count(digit as u64);
        table[digit] = ((upright.horizontal << ACROSS_SHIFT) | upright.vertical) as u8;
        digit += 1;
    }
    table
};

const NEIGHBOURS: [u8; 16] = [1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14];

/// The stride that starts at n keeps the last n lanes.
static KEEP_LAST: [u8; 2 * STRIDE] = {
    let (mut masks, mut at) = ([0; 2 * STRIDE], STRIDE);
    while at < masks.len() {
        masks[at] = u8::MAX;
        at += 1;
    }
    masks
};

pub(super) fn run(avx2: Avx2, text: Cursor<'_>, output: &mut Output) -> Progress {
    avx2.run(
        #[inline(always)]
        || answer_all(avx2, text, output),
    )
}

#[inline(always)]
fn answer_all(avx2: Avx2, text: Cursor<'_>, output: &mut Output) -> Progress {
    let (block, start) = text.in_block();
    let (mut ends, mut first, mut answered) = (LineEnds::new(avx2, text), start, 0_u64);
    let mut counts = [[0_u32; 2]; BATCH];
    loop {
        let mut lines: usize = 0;
        for counts in &mut counts[..ends.next_batch()] {
            let feed = ends.end(lines) - 1;
            let end = feed - usize::from(block[feed - 1] == b'\r');
            let Some(rods) = count(avx2, block, first, end) else { break };
            *counts = [rods.horizontal, rods.vertical];
            (first, lines) = (feed + 1, lines + 1);
        }
        output.push_rows(&counts[..lines]);
        answered += lines as u64;
        if lines < BATCH {
            return Progress { bytes: first - start, lines: answered, queries: answered };
        }
    }
}

/// The rods in `block[first..end]`, if that is a line's worth of digits.
#[inline(always)]
fn count(avx2: Avx2, block: &[u8], first: usize, mut end: usize) -> Option<Rods> {
    const { assert!(STRIDE <= MARGIN) };
    if end <= first || end - first > MAX_LINE_BYTES {
        return None;
    }
    let mut total = Rods::default();
    while end > first {
        let rods = count_stride(avx2, &block[end - STRIDE..end], (end - first).min(STRIDE))?;
        total.horizontal += rods.horizontal;
        total.vertical += rods.vertical;
        end -= STRIDE;
    }
    Some(total)
}

#[inline(always)]
fn count_stride(avx2: Avx2, stride: &[u8], length: usize) -> Option<Rods> {
    let (masks, digit_rods) =
        (&KEEP_LAST[length..][..STRIDE], avx2.load_halves(&DIGIT_RODS, &DIGIT_RODS));
    let (mut sums, mut highest) = (avx2.splat(0), avx2.splat(0));
    for at in (0..STRIDE).step_by(LANES) {
        let digits = (avx2.load(&stride[at..]) - avx2.splat(b'0')) & avx2.load(&masks[at..]);
        highest = highest.max(digits);
        sums = sums + digit_rods.shuffle(digits);
    }
    // Odd lanes hold upright digits. A rod across one digit lies the same way as its neighbour's.
    let along = sums & avx2.splat((1 << ACROSS_SHIFT) - 1);
    let across =
        sums.shift_right::<ACROSS_SHIFT>().shuffle(avx2.load_halves(&NEIGHBOURS, &NEIGHBOURS));
    let (horizontal, vertical) = (along + across).alternate_sums();
    (highest.at_most(avx2.splat(9)).bits() == u32::MAX).then_some(Rods { horizontal, vertical })
}
