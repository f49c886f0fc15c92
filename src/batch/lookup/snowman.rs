//! A run of snowman queries: the formula of [`snowman::count`](crate::snowman::count), in 16 bits.

use crate::batch::flat;
use crate::batch::output::Output;
use crate::text::kernel::{BATCH, Run};

/// The formula has a loop of its own, which is compiled to vector instructions.
#[inline(always)]
pub(super) fn answer(run: &Run<'_>, output: &mut Output) {
    let rows = run.len();
    let (n, m, k) = (&run.numbers(0)[..rows], &run.numbers(1)[..rows], &run.numbers(2)[..rows]);
    let (p, t) = (&run.numbers(3)[..rows], &run.numbers(4)[..rows]);
    let (mut reciprocals, mut counts) = ([0_u16; BATCH], [0_u16; BATCH]);
    let (reciprocals, counts) = (&mut reciprocals[..rows], &mut counts[..rows]);
    for (reciprocal, &k) in reciprocals.iter_mut().zip(k) {
        *reciprocal = flat::reciprocal(k as u8);
    }
    for row in 0..rows {
        let snow = n[row] + m[row] * t[row];
        let estimate = ((u32::from(snow) * u32::from(reciprocals[row])) >> 16) as u16;
        let quotient = estimate + u16::from(snow - estimate * k[row] >= k[row]);
        counts[row] = quotient.min(p[row] * t[row]);
    }
    output.push_small_numbers(counts);
}
