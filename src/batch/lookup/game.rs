//! Answers a run of game queries by copying ready-made text.
//!
//! One loop computes each query's slot, and a second copies the eight bytes in that slot. They are
//! apart so that the first is compiled to vector instructions.

use crate::batch::flat;
use crate::batch::output::Output;
use crate::text::kernel::{BATCH, Run};

/// The length of every answer.
const ANSWER: usize = "0.500000\n".len();

/// How many answers the copying loop writes at a time.
const UNROLLED: usize = 16;

/// Writes a line for each query, which must all be in range.
#[inline(always)]
pub(super) fn answer(run: &Run<'_>, output: &mut Output) {
    let mut slots = [0_u16; BATCH];
    let (h, d, a) = (run.numbers(0), run.numbers(1), run.numbers(2));
    for (((slot, &h), &d), &a) in slots.iter_mut().zip(h).zip(d).zip(a) {
        *slot = flat::slot(h, d, a);
    }
    // Whole groups let the inner loop be unrolled. The last group's extra answers fall past the
    // output's end.
    let room = output.room(run.len().next_multiple_of(UNROLLED) * ANSWER);
    for (lines, slots) in room.chunks_exact_mut(UNROLLED * ANSWER).zip(slots.chunks_exact(UNROLLED))
    {
        for (line, &slot) in lines.chunks_exact_mut(ANSWER).zip(slots) {
            let text = flat::probability_text(slot).expect("the query is in range");
            line[..ANSWER - 1].copy_from_slice(&text);
            line[ANSWER - 1] = b'\n';
        }
    }
    output.advance(run.len() * ANSWER);
}
