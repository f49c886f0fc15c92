//! Snowmen (堆雪人): how many can be built while the snow falls.
//!
//! There are n layers of snow. Each of t minutes starts with m more falling, and ends with up to p
//! snowmen being built, at k layers each.
//!
//! No table could hold the 10¹¹ queries. The answer is the formula min(p·t, ⌊(n + m·t) / k⌋), and
//! the table holds each k's reciprocal in fixed point, so a lookup has no loop and no division.

use crate::tables;

/// The most snow at the start, n.
pub const MAX_INITIAL_SNOW: u32 = tables::MAX_INITIAL_SNOW;

/// The most that each of m, k, p and t may be.
pub const MAX_PARAMETER: u32 = tables::MAX_PARAMETER;

/// The most snowmen, for n, m, k, p and t in that order.
///
/// `None` if an argument exceeds [`MAX_INITIAL_SNOW`] or [`MAX_PARAMETER`], or if one of the last
/// three is 0.
///
/// ```
/// assert_eq!(dabiao::snowman::count(3, 1, 2, 1, 3), Some(3));
/// assert_eq!(dabiao::snowman::count(3, 1, 0, 1, 3), None);
/// ```
#[inline]
#[must_use]
pub const fn count(
    initial_snow: u32,
    snow_per_minute: u32,
    snow_per_snowman: u32,
    snowmen_per_minute: u32,
    minutes: u32,
) -> Option<u32> {
    tables::snowman_get(
        initial_snow,
        snow_per_minute,
        snow_per_snowman,
        snowmen_per_minute,
        minutes,
    )
}
