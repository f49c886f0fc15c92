//! One key: a whole number of up to 64 bits and a sign, or an IPv4 address.

use std::net::{Ipv4Addr, Ipv6Addr};

use super::line::trimmed;
use super::{Cause, Fault, Quoted, fault, number};
use crate::options::{Setting, message};

/// The option that gives a table's radix.
pub(crate) const RADIX: Setting = Setting::named("RADIX");

/// How a key is read that has no prefix.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Radix {
    Of(u32),
    /// Unicode writes four hex digits or more, and people also write decimals.
    OfCodePoints,
}

impl Radix {
    pub const DECIMAL: Self = Self::Of(10);

    /// The one that has all the digits which a key may have.
    pub fn widest(self) -> u32 {
        if let Self::Of(radix) = self { radix } else { 16 }
    }

    fn of(self, cell: &[u8], what: &str) -> Result<u32, Fault> {
        match (self, cell) {
            (Self::Of(radix), _) => Ok(radix),
            (_, [b'1'..=b'9', ..]) if cell.iter().all(u8::is_ascii_digit) => {
                match cell.len() {
                    ..4 => Ok(10),
                    _ => Err(refusal(what, cell, "which may be hex or decimal")
                        .advising(message!("say which with {} or {}", RADIX.of(16), RADIX.of(10)))),
                }
            }
            _ => Ok(16),
        }
    }
}

/// `what` names the cell.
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

/// Some programs read a part with a leading zero as octal, so that is refused.
pub(crate) fn address(cell: &[u8], what: &str) -> Result<u32, Fault> {
    let reason: &str = "but an IPv4 address is four numbers up to 255, with no leading zeros";
    let address: Result<Ipv4Addr, _> = String::from_utf8_lossy(cell).parse();
    address.map(u32::from).map_err(|_| refusal(what, cell, reason))
}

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

/// Whether it has the three points of an IPv4 address, which no number has.
pub(crate) fn starts_as_address(cell: &[u8]) -> bool {
    let parts = cell.splitn(5, |&byte| byte == b'.').take(4);
    parts.filter(|part| part.first().is_some_and(u8::is_ascii_digit)).count() == 4
}

/// Whether it is an IPv6 address, with any prefix length or zone.
pub(super) fn is_ipv6(cell: &[u8]) -> bool {
    let address: &[u8] = cell.split(|byte| b"/%".contains(byte)).next().unwrap_or(cell);
    cell.contains(&b':') && String::from_utf8_lossy(address).trim().parse::<Ipv6Addr>().is_ok()
}
