//! A run of game queries.

use crate::batch::flat;
use crate::batch::output::Output;
use crate::text::kernel::{BATCH, Run};

const ANSWER: usize = "0.500000\n".len();

/// Two loops, so that the first is compiled to vector instructions.
#[inline(always)]
pub(super) fn answer(run: &Run<'_>, output: &mut Output) {
    let mut slots = [0_u16; BATCH];
    let (h, d, a) = (run.numbers(0), run.numbers(1), run.numbers(2));
    for (((slot, &h), &d), &a) in slots.iter_mut().zip(h).zip(d).zip(a) {
        *slot = flat::slot(h, d, a);
    }
    let lines = output.room(run.len() * ANSWER).chunks_exact_mut(ANSWER);
    for (line, &slot) in lines.zip(&slots) {
        line[..ANSWER - 1].copy_from_slice(&flat::probability_text(slot).expect("it is in range"));
        line[ANSWER - 1] = b'\n';
    }
    output.advance(run.len() * ANSWER);
}
