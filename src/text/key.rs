//! Reads one cell as a key: a whole number of up to 64 bits and a sign, an IP address, or the
//! decimal at which a band starts.
//!
//! Every such key becomes an `i128`, so that the kernels and the indexes handle one type:
//!
//! | cell | key |
//! |---|---|
//! | `-7`, `0x1F` | −7, 31 |
//! | `1.0.0.2` | 16,777,218: the address as a number |
//! | `::ffff:1.0.0.2` | the same, since [`IPV4_MAPPED_BASE`] is taken off an IPv6 address |
//! | `2.5`, in a table of bands | 2.5 × 10¹⁸: fixed point, which compares exactly |
//!
//! The standard library parses the addresses. `kernel::keys` has faster parsers for the common
//! forms, and leaves the others to these.

use std::net::{Ipv4Addr, Ipv6Addr};

use super::line::trimmed;
use super::number::{NumberError, Numeral};
use super::vocabulary::non_finite;
use super::{Cause, Fault, Quoted, fault, number};
use crate::options::{Setting, message};

/// The option that gives a table's radix.
pub(crate) const RADIX: Setting = Setting::named("RADIX");

/// The IPv4-mapped IPv6 address of 0.0.0.0, which is `::ffff:0:0`. An IPv6 address less this is its
/// key, so a mapped address has the same key as its IPv4 form.
pub(crate) const IPV4_MAPPED_BASE: u128 = 0xFFFF << 32;

/// The decimals of a key in fixed point, which leave an `i128` 20 digits before the point.
const BAND_DECIMALS: u32 = 18;
/// The number 1 in that fixed point.
pub(crate) const BAND_UNIT: i128 = 10_i128.pow(BAND_DECIMALS);

/// How to read a key that has no prefix such as `0x`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Radix {
    /// A whole number in this radix.
    Of(u32),
    /// A code point. Unicode writes four hex digits or more, and people also write decimals. So
    /// `65` is decimal, `0041` is hex, and `1234` is refused.
    OfCodePoints,
    /// The start of a band, which runs up to the next. It is any decimal, [in fixed
    /// point](fixed_point).
    OfBands,
}

impl Radix {
    pub const DECIMAL: Self = Self::Of(10);

    /// The radix that has all the digits which a key may have.
    pub fn widest(self) -> u32 {
        match self {
            Self::Of(radix) => radix,
            Self::OfCodePoints => 16,
            Self::OfBands => 10,
        }
    }

    /// The radix of this cell. `what` names the cell in an error.
    fn of(self, cell: &[u8], what: &str) -> Result<u32, Fault> {
        match (self, cell) {
            (Self::Of(radix), _) => Ok(radix),
            (_, [b'1'..=b'9', ..]) if cell.iter().all(u8::is_ascii_digit) => {
                match cell.len() {
                    ..4 => Ok(10),
                    _ => Err(refusal(what, cell, "which may be hex or decimal").with_advice(
                        message!("say which with {} or {}", RADIX.of(16), RADIX.of(10)),
                    )),
                }
            }
            _ => Ok(16),
        }
    }
}

/// Reads a whole number or an IPv4 address. `what` names the cell in an error.
pub(crate) fn parse(cell: &[u8], what: &str, radix: Radix) -> Result<i128, Fault> {
    if starts_as_address(cell) {
        return address(cell, what).map(i128::from);
    }
    match number::integer(cell, radix.of(cell, what)?) {
        Ok(key) => key.ok_or_else(|| refusal(what, cell, "which does not fit in 64 bits")),
        Err(_) if is_ipv6(cell) => {
            Err(refusal(what, cell, "but an IPv6 address does not fit in 64 bits"))
        }
        Err(error) => Err(error.fault(what, cell)),
    }
}

/// Reads a query's key, which may also be an IPv6 address, or a decimal if the table has bands.
#[inline]
pub(crate) fn of_query(cell: &[u8], what: &str, radix: Radix) -> Result<i128, Fault> {
    match radix {
        Radix::OfBands => fixed_point(cell, what).map(|(key, _)| key),
        _ => ipv6(cell).map_or_else(|| parse(cell, what, radix), |address| Ok(of_ipv6(address))),
    }
}

/// The key of an IPv6 address.
pub(crate) fn of_ipv6(address: u128) -> i128 {
    address.wrapping_sub(IPV4_MAPPED_BASE) as i128
}

/// The IPv6 address in a cell, if it has one. A zone such as `%eth0` is dropped.
#[inline]
pub(crate) fn ipv6(cell: &[u8]) -> Option<u128> {
    // Every IPv6 address has a colon this early, so most other keys stop here.
    cell.iter().take("ffff:".len()).find(|&&byte| byte == b':')?;
    let address: &[u8] = &cell[..memchr::memchr(b'%', cell).unwrap_or(cell.len())];
    std::str::from_utf8(address).ok()?.parse::<Ipv6Addr>().ok().map(u128::from)
}

/// Reads a decimal as a count of 1 / [`BAND_UNIT`], and says whether that is exact. The count is
/// rounded down, so it reaches the start of a band just when the decimal does. An IPv4 address
/// counts as its number.
pub(crate) fn fixed_point(cell: &[u8], what: &str) -> Result<(i128, bool), Fault> {
    if starts_as_address(cell) {
        return address(cell, what).map(|address| (i128::from(address) * BAND_UNIT, true));
    }
    if let Some(infinity) = non_finite(cell).filter(|value| value.is_infinite()) {
        return Ok((if infinity < 0.0 { -i128::MAX } else { i128::MAX }, true));
    }
    let scaled = number::read(cell, 10, |numeral: Numeral<'_>| match numeral {
        Numeral { mark: Some(b','), .. } => Err(NumberError::CommaInDecimal),
        Numeral { radix: 10, .. } => numeral.within_limits().map(scaled),
        _ => Err(NumberError::NotANumber),
    });
    scaled.map_err(|error| error.fault(what, cell))
}

/// A decimal numeral in fixed point, rounded down, and whether that is exact.
fn scaled(Numeral { is_negative, whole, fraction, exponent, .. }: Numeral<'_>) -> (i128, bool) {
    let kept: i32 =
        whole.len() as i32 + exponent.map_or(0, |(_, power)| power) + BAND_DECIMALS as i32;
    let mut digits = whole.iter().chain(fraction).map(|digit| i128::from(digit - b'0'));
    let leading = digits.by_ref().chain(std::iter::repeat(0)).take(kept.max(0) as usize);
    let size: i128 =
        leading.fold(0, |size: i128, digit| size.saturating_mul(10).saturating_add(digit));
    let has_rest: bool = digits.any(|digit| digit > 0);
    let is_exact: bool = !has_rest && size < i128::MAX;
    // A number that is too large saturates, but stays short of the key of an infinity.
    let size: i128 = size.min(i128::MAX - 2);
    (if is_negative { -size - i128::from(has_rest) } else { size }, is_exact)
}

/// Reads an IPv4 address. A part with a leading zero is refused, since some programs read it as
/// octal.
pub(crate) fn address(cell: &[u8], what: &str) -> Result<u32, Fault> {
    let reason: &str = "but an IPv4 address is four numbers up to 255, with no leading zeros";
    let address: Result<Ipv4Addr, _> = String::from_utf8_lossy(cell).parse();
    address.map(u32::from).map_err(|_| refusal(what, cell, reason))
}

/// The fault "`what` is `cell`, `reason`".
pub(crate) fn refusal(what: &str, cell: &[u8], reason: &str) -> Fault {
    let cell = Quoted(cell);
    fault!(Cause::Range, "{what} is {cell}, {reason}")
}

/// The two sides of `10..12` or `10..=12`.
pub(crate) fn range_ends(cell: &[u8]) -> Option<(&[u8], &[u8])> {
    let at: usize = cell.windows(2).position(|pair| pair == b"..")?;
    let last: &[u8] = &cell[at + 2..];
    Some((trimmed(&cell[..at]), trimmed(last.strip_prefix(b"=").unwrap_or(last))))
}

/// Whether the cell starts with four groups of digits and three points, as an IPv4 address does and
/// no number can.
pub(crate) fn starts_as_address(cell: &[u8]) -> bool {
    let parts = cell.splitn(5, |&byte| byte == b'.').take(4);
    parts.filter(|part| part.first().is_some_and(u8::is_ascii_digit)).count() == 4
}

/// Whether the cell is an IPv6 address, with any prefix length or zone, or a range that starts with
/// one.
pub(crate) fn is_ipv6(cell: &[u8]) -> bool {
    let address: &[u8] = cell.split(|byte| b"/-".contains(byte)).next().unwrap_or(cell);
    ipv6(address.trim_ascii()).is_some()
}
