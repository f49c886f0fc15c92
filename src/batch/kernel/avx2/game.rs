//! Game lines of up to two digits a number.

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
    columns.require(a.max(d).at_most(avx2.splat(MAX_ENERGY as u8)));

    let (h, d, a) = (h.to_array(), d.to_array(), a.to_array());
    let mut slots = [0_u16; LANES];
    for (lane, slot) in slots.iter_mut().enumerate() {
        *slot = flat::slot(h[lane].into(), d[lane].into(), a[lane].into()) as u16;
    }
    // Writing every lane, valid or not, keeps this loop free of the count.
    for (line, slot) in output.room(LANES * ANSWER).chunks_exact_mut(ANSWER).zip(slots) {
        line[..ANSWER - 1]
            .copy_from_slice(&flat::probability_text(slot.into()).unwrap_or_default());
        line[ANSWER - 1] = b'\n';
    }
    let answered = columns.leading_valid().min(queries);
    output.advance(answered * ANSWER);
    answered
}
