//! The keys that a cell stands for: a number, a range, an IPv4 address or a block of them.

use std::net::Ipv4Addr;
use std::ops::RangeInclusive;

use crate::text::key::{self, address, refusal};
use crate::text::vocabulary::{range_ends, starts_as_address};
use crate::text::{Fault, Vocabulary};

/// `end` is the cell of the last key, where that has a column of its own.
pub(crate) fn parse(
    cell: &[u8],
    end: Option<&[u8]>,
    vocabulary: &Vocabulary<'_>,
) -> Result<RangeInclusive<i128>, Fault> {
    let dashed = || split_at(cell, b'-').filter(|_| starts_as_address(cell));
    let ends: Option<(&[u8], &[u8])> =
        end.map(|end| (cell, end)).or(range_ends(cell)).or_else(dashed);
    let Some((first, last)) = ends else {
        return match split_at(cell, b'/').filter(|_| starts_as_address(cell)) {
            Some((address, length)) => block(cell, address, length),
            None => key::parse(cell, "the key", vocabulary).map(|key| key..=key),
        };
    };
    // `1...5` and `1..2.5` would otherwise be called fractions.
    if end.is_none() && last.contains(&b'.') && !starts_as_address(last) {
        return Err(refusal("the key", cell, "but a range is written 10..12 or 10..=12"));
    }
    if starts_as_address(first) != starts_as_address(last) {
        return Err(refusal("the range's end", last, "but only one of its ends is an address"));
    }
    let range = key::parse(first, "the range's start", vocabulary)?
        ..=key::parse(last, "the range's end", vocabulary)?;
    let (what, text) = end.map_or(("the key", cell), |end| ("the range's end", end));
    match range.is_empty() {
        true => Err(refusal(what, text, "but a range has its lower end first")),
        false => Ok(range),
    }
}

/// A CIDR block such as `10.0.0.0/8`.
fn block(cell: &[u8], first: &[u8], length: &[u8]) -> Result<RangeInclusive<i128>, Fault> {
    let first: u32 = address(first, "the key")?;
    let length: Option<u32> = String::from_utf8_lossy(length).parse().ok();
    let Some(length @ ..=u32::BITS) = length else {
        return Err(refusal("the key", cell, "but a block's prefix has from 0 to 32 bits"));
    };
    let host_bits: u32 = u32::MAX.checked_shr(length).unwrap_or(0);
    if first & host_bits != 0 {
        let start = Ipv4Addr::from(first & !host_bits);
        let reason = format!("which may be one address or its whole block; that starts at {start}");
        return Err(refusal("the key", cell, &reason));
    }
    Ok(first.into()..=(first | host_bits).into())
}

fn split_at(cell: &[u8], mark: u8) -> Option<(&[u8], &[u8])> {
    let at: usize = cell.iter().position(|&byte| byte == mark)?;
    Some((cell[..at].trim_ascii(), cell[at + 1..].trim_ascii()))
}
