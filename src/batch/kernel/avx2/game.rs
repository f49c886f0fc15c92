//! Game lines of up to two digits a number.

use std::hint::black_box;

use super::columns::{Columns, each_group};
use super::lanes::{Avx2, LANES};
use crate::batch::flat;
use crate::batch::kernel::Progress;
use crate::batch::output::Output;
use crate::game::MAX_ENERGY;
use crate::text::Cursor;

const LONGEST: usize = "\n49 49 49\r".len();
const ANSWER: usize = "0.500000\n".len();

pub(super) fn run(avx2: Avx2, text: Cursor<'_>, output: &mut Output) -> Progress {
    avx2.run(
        #[inline(always)]
        || {
            each_group::<LONGEST, 1>(
                avx2,
                text,
                #[inline(always)]
                |columns, queries| answer(avx2, columns, queries, output),
            )
        },
    )
}

#[inline(always)]
fn answer(avx2: Avx2, mut columns: Columns<LONGEST>, queries: usize, output: &mut Output) -> usize {
    columns.carriage_return();
    let [a, _] = columns.number::<2>();
    let separator = columns.separator();
    let [d, _] = columns.number::<2>();
    columns.expect(separator);
    let [h, _] = columns.number::<2>();
    columns.line_feed();
    let limit = avx2.splat(MAX_ENERGY as u8);
    columns.require(a.max(d).at_most(limit));

    // Every lane is looked up, valid or not, which keeps these loops free of the count.
    let (h, d, a) = (h.to_array(), d.min(limit).to_array(), a.min(limit).to_array());
    let mut slots = [0_u16; LANES];
    for (lane, slot) in slots.iter_mut().enumerate() {
        *slot = flat::slot(h[lane], d[lane], a[lane]);
    }
    // Reading slots back from memory is quicker than picking them out of a vector.
    let slots: &[u16; LANES] = black_box(&slots);
    for (line, &slot) in output.room(LANES * ANSWER).chunks_exact_mut(ANSWER).zip(slots) {
        let Some(text) = flat::probability_text(slot) else { return 0 };
        line[..ANSWER - 1].copy_from_slice(&text);
        line[ANSWER - 1] = b'\n';
    }
    let answered = columns.leading_valid().min(queries);
    output.advance(answered * ANSWER);
    answered
}
