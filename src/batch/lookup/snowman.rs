//! Answers a run of snowman queries by the formula of [`snowman::count`](crate::snowman::count), in
//! lanes of 16 bits.
//!
//! The count is min(⌊(n + m·t) / k⌋, p·t). Vectors cannot divide integers, so the division is a
//! multiplication by a reciprocal from a table. That estimate is at most 1 too small, and the
//! remainder shows when it is. For 100 / 10, it is (100 × 6553) >> 16 = 9, and the remainder of 10
//! corrects it to 10.

use crate::batch::flat;
use crate::batch::output::Output;
use crate::text::kernel::{BATCH, Run};

/// Writes a line for each query, which must all be in range. The reciprocals are gathered first, so
/// that the formula's loop is compiled to vector instructions.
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
