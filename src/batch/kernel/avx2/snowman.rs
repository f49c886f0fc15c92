//! Snowman queries that all take one line, or all take two.

use super::columns::{Columns, SEPARATORS, each_group};
use super::lanes::{Avx2, LANES, Lanes};
use crate::batch::kernel::Progress;
use crate::batch::output::Output;
use crate::snowman;
use crate::text::Cursor;

const LONGEST: usize = "\n1000 100 100\r\n100 100\r".len();

pub(super) fn run(avx2: Avx2, text: Cursor<'_>, may_split: bool, output: &mut Output) -> Progress {
    let first_line = text.rest().iter().take(LONGEST).take_while(|&&byte| byte != b'\n');
    if may_split && first_line.filter(|byte| SEPARATORS.contains(byte)).count() == 2 {
        run_with::<2>(avx2, text, output)
    } else {
        run_with::<1>(avx2, text, output)
    }
}

fn run_with<const LINES: usize>(avx2: Avx2, text: Cursor<'_>, output: &mut Output) -> Progress {
    avx2.run(
        #[inline(always)]
        || {
            each_group::<LONGEST, LINES>(
                avx2,
                text,
                #[inline(always)]
                |columns, queries| answer::<LINES>(columns, queries, output),
            )
        },
    )
}

#[inline(always)]
fn answer<const LINES: usize>(
    mut columns: Columns<LONGEST>,
    queries: usize,
    output: &mut Output,
) -> usize {
    columns.carriage_return();
    let t = values(columns.number::<3>());
    let mut separator = columns.separator();
    let p = values(columns.number::<3>());
    if LINES == 2 {
        columns.line_feed();
        columns.carriage_return();
    } else {
        columns.expect(separator);
    }
    let k = values(columns.number::<3>());
    if LINES == 2 {
        separator = columns.separator();
    } else {
        columns.expect(separator);
    }
    let m = values(columns.number::<3>());
    columns.expect(separator);
    let n = values(columns.number::<4>());
    columns.line_feed();

    let (mut counts, mut answered) = ([[0_u32; 1]; LANES], 0);
    for lane in 0..columns.leading_valid().min(queries) {
        let [n, m, k, p, t] = [n[lane], m[lane], k[lane], p[lane], t[lane]].map(u32::from);
        let Some(count) = snowman::count(n, m, k, p, t) else { break };
        (counts[lane], answered) = ([count], lane + 1);
    }
    output.push_rows(&counts[..answered]);
    answered
}

#[inline(always)]
fn values([units, hundreds]: [Lanes; 2]) -> [u16; LANES] {
    let (units, hundreds) = (units.to_array(), hundreds.to_array());
    let mut values = [0_u16; LANES];
    for (lane, value) in values.iter_mut().enumerate() {
        *value = u16::from(hundreds[lane]) * 100 + u16::from(units[lane]);
    }
    values
}
