//! Answers a run of rod queries of any length, by looking up a vector of digits at a time.
//!
//! A digit has rods *along* it, and one *across* it if it is above 5. Units, hundreds and every
//! second place stand upright, and the other places lie flat. A number is loaded so that its units
//! are in the last lane, which puts the upright digits in the odd lanes. One shuffle looks up both
//! counts for every digit. For 156:
//!
//! ```text
//! lane              even  odd  even  odd
//! digit                0    1     5    6
//! along                0    1     5    1
//! across               0    0     0    1
//! across, swapped      0    0     1    0     it lies as its neighbour's rods do
//! sum                  0    1     6    1
//! ```
//!
//! The even lanes add up to 6 horizontal rods, and the odd ones to 2 vertical rods.

use crate::batch::output::Output;
use crate::rod;
use crate::text::kernel::{BATCH, Run};
use crate::text::{MARGIN, TextWindow};
use crate::vector::{InstructionSet, Lanes, MAX_LANES};

/// A *stride* is the four vectors of digits that are counted together. With the widest vectors the
/// problem's numbers all fit in one stride, so their lengths cause no branch.
const LONGEST_STRIDE: usize = 4 * MAX_LANES;

/// Each lane sums four digits, which have at most 20 rods along them. That takes five bits, and
/// leaves those above for the rods across.
const ACROSS_SHIFT: i32 = 5;

/// For each digit, its rods along in the low bits, and its rod across above [`ACROSS_SHIFT`].
const DIGIT_RODS: [u8; 16] = {
    let (mut table, mut digit) = ([0; 16], 0);
    while digit < 10 {
        let upright = rod::count(digit as u64);
        table[digit] = ((upright.horizontal << ACROSS_SHIFT) | upright.vertical) as u8;
        digit += 1;
    }
    table
};

/// The shuffle that swaps each even lane with the odd one after it.
const NEIGHBOURS: [u8; 16] = [1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14];

/// A sliding mask that keeps a stride's last lanes, and of each only the low four bits, which are a
/// digit's value.
static KEEP_LAST: [u8; 2 * LONGEST_STRIDE] = {
    let (mut masks, mut at) = ([0; 2 * LONGEST_STRIDE], LONGEST_STRIDE);
    while at < masks.len() {
        masks[at] = 0x0F;
        at += 1;
    }
    masks
};

/// Writes a line for each query. A long number is counted a stride at a time, from its units up.
#[inline(always)]
pub(super) fn answer<Set: InstructionSet>(set: Set, run: &Run<'_>, output: &mut Output) {
    let (mut all, stride) = ([[0_u32; 2]; BATCH], 4 * Set::LANES as u16);
    for (rods, &[start, mut end]) in all.iter_mut().zip(run.spans(0)) {
        *rods = count_stride(set, run.window, end, stride.min(end - start));
        while end - start > stride {
            end -= stride;
            let more = count_stride(set, run.window, end, stride.min(end - start));
            *rods = [rods[0] + more[0], rods[1] + more[1]];
        }
    }
    output.push_rows(&all[..run.len()]);
}

/// The horizontal and vertical rods in the `length` digits before `end`.
#[inline(always)]
fn count_stride<Set: InstructionSet>(
    set: Set,
    window: &TextWindow,
    end: u16,
    length: u16,
) -> [u32; 2] {
    const { assert!(LONGEST_STRIDE <= MARGIN) };
    let stride = 4 * Set::LANES;
    let text = &window[MARGIN + usize::from(end) - stride..][..stride];
    let masks = &KEEP_LAST[LONGEST_STRIDE - stride + usize::from(length)..][..stride];
    let (digit_rods, mut sums) = (set.load_parts(|_| &DIGIT_RODS), set.splat(0));
    for at in (0..stride).step_by(Set::LANES) {
        let digits = set.load(&text[at..]) & set.load(&masks[at..]);
        sums = sums + digit_rods.shuffle(digits);
    }
    // Odd lanes hold upright digits. A rod across one digit lies the same way as the rods along its
    // neighbour.
    let along = sums & set.splat((1 << ACROSS_SHIFT) - 1);
    let across = sums.shift_right::<ACROSS_SHIFT>().shuffle(set.load_parts(|_| &NEIGHBOURS));
    (along + across).alternate_sums().into()
}
