//! One key: a whole number of up to 64 bits and a sign, or an IPv4 address.

use std::net::{Ipv4Addr, Ipv6Addr};

use super::vocabulary::starts_as_address;
use super::{Cause, Fault, Quoted, Vocabulary};

/// `what` names the cell.
pub(crate) fn parse(cell: &[u8], what: &str, vocabulary: &Vocabulary<'_>) -> Result<i128, Fault> {
    if starts_as_address(cell) {
        return address(cell, what).map(i128::from);
    }
    let key: Option<i128> = vocabulary.integer(cell).map_err(|error| {
        let before_prefix: &[u8] = cell.split(|&byte| byte == b'/').next().unwrap_or(cell);
        match String::from_utf8_lossy(before_prefix).trim().parse::<Ipv6Addr>() {
            Ok(_) => refusal(what, cell, "but an IPv6 address does not fit in 64 bits"),
            Err(_) => error.fault(what, cell),
        }
    })?;
    key.ok_or_else(|| refusal(what, cell, "which does not fit in 64 bits"))
}

/// Some programs read a part with a leading zero as octal, so that is refused.
pub(crate) fn address(cell: &[u8], what: &str) -> Result<u32, Fault> {
    let reason: &str = "but an IPv4 address is four numbers up to 255, with no leading zeros";
    let address: Result<Ipv4Addr, _> = String::from_utf8_lossy(cell).parse();
    address.map(u32::from).map_err(|_| refusal(what, cell, reason))
}

pub(crate) fn refusal(what: &str, cell: &[u8], reason: &str) -> Fault {
    Fault::new(Cause::Range, format!("{what} is {}, {reason}", Quoted(cell)))
}
