//! Bisection: cuts an interval into parts that are each simple enough to prove.
//!
//! A run on many arguments at once is often inconclusive only because they are too many. Its two
//! parts are then tried apart, and so on down to single arguments, where a run is exact. The parts
//! cover the interval with no gap, so proving each proves the whole.
//!
//! Tables split their keys by bits, so the cut is not in the middle, but at the highest bit in
//! which the two ends differ. For 5..=12 that gives 5..=7 and 8..=12.

use crate::program::Interval;

/// Offers the interval to `is_settled`, and then both parts of any interval for which that returns
/// false. Parts are settled in rising order.
///
/// `is_settled` must return true or an error for a single number.
pub(super) fn bisect<E>(
    whole: Interval,
    mut is_settled: impl FnMut(Interval) -> Result<bool, E>,
) -> Result<(), E> {
    let mut pending: Vec<Interval> = vec![whole];
    while let Some(part) = pending.pop() {
        if !is_settled(part)? {
            pending.extend(halves(part).into_iter().rev());
        }
    }
    Ok(())
}

/// The lower and the upper part of an interval of several numbers.
pub(super) fn halves(Interval { least, most }: Interval) -> [Interval; 2] {
    let bit: u32 = ((least ^ most) as u128).ilog2();
    let middle: i128 = if least < 0 && most >= 0 { -1 } else { (most >> bit << bit) - 1 };
    [Interval::new(least, middle), Interval::new(middle + 1, most)]
}
