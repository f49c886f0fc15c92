//! Cuts an interval into parts that are each simple enough to prove.

use crate::program::Interval;

/// Offers `is_settled` the interval, and both sides of any part that it leaves open, lowest first.
/// It must settle a single number, or fail.
pub(super) fn bisect<E>(
    whole: Interval,
    mut is_settled: impl FnMut(Interval) -> Result<bool, E>,
) -> Result<(), E> {
    let mut pending: Vec<Interval> = vec![whole];
    while let Some(part @ Interval { least, most }) = pending.pop() {
        if !is_settled(part)? {
            // Tables split keys by their bits, so the cut is at the highest one that differs.
            let bit: u32 = ((least ^ most) as u128).ilog2();
            let middle: i128 = if least < 0 && most >= 0 { -1 } else { (most >> bit << bit) - 1 };
            pending.extend([Interval::new(middle + 1, most), Interval::new(least, middle)]);
        }
    }
    Ok(())
}
