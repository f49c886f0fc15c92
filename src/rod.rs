//! Counting rods (算筹): how many horizontal and vertical rods lay out a number.
//!
//! Units, hundreds and every second place from there stand upright: 1 to 5 are that many vertical
//! rods, and 6 to 9 one horizontal rod over the rest. The other places are the same turned flat.
//!
//! So 156 is an upright 1, a flat 5 and an upright 6, which makes 0 + 5 + 1 = 6 horizontal rods and
//! 1 + 0 + 1 = 2 vertical ones.
//!
//! A lookup reads every digit, at one table read for each pair of them.

use core::fmt;

use crate::tables;

/// The most digits that [`count_digits`] takes.
pub const MAX_DIGITS: u32 = tables::MAX_DIGITS;

/// The rods in a number. It displays as `horizontal vertical`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rods {
    /// Rods that lie flat.
    pub horizontal: u32,
    /// Rods that stand upright.
    pub vertical: u32,
}

impl fmt::Display for Rods {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.horizontal, self.vertical)
    }
}

/// The rods in a number given as ASCII digits.
///
/// `None` unless there are from 1 to [`MAX_DIGITS`] digits, and nothing else.
///
/// ```
/// use dabiao::rod::count_digits;
///
/// assert_eq!(count_digits(b"156").unwrap().to_string(), "6 2");
/// assert_eq!(count_digits("-1".as_bytes()), None);
/// ```
#[inline]
#[must_use]
pub const fn count_digits(digits: &[u8]) -> Option<Rods> {
    match tables::rod_get(digits) {
        Some((horizontal, vertical)) => Some(Rods { horizontal, vertical }),
        None => None,
    }
}

/// The rods in an integer.
///
/// This divides by 100 for each pair of digits. On a core with no divider, prefer [`count_digits`].
///
/// ```
/// use dabiao::rod::{Rods, count};
///
/// assert_eq!(count(8), Rods { horizontal: 1, vertical: 3 });
/// ```
#[inline]
#[must_use]
pub const fn count(mut number: u64) -> Rods {
    let mut total = Rods { horizontal: 0, vertical: 0 };
    while number > 0 {
        let pair = (number % 100) as u8;
        if let Some(rods) = count_digits(&[b'0' + pair / 10, b'0' + pair % 10]) {
            total.horizontal += rods.horizontal;
            total.vertical += rods.vertical;
        }
        number /= 100;
    }
    total
}
