//! Reads the keys that one cell stands for, as an inclusive range. Both `pack` and `lookup` use it.
//!
//! ```text
//! 42                     42..=42
//! 10..12  or  10..=12    10..=12
//! 10.0.0.1-10.0.0.9      167772161..=167772169    an IPv4 address is its 32-bit number
//! 10.0.0.0/8             167772160..=184549375    a CIDR block
//! ```
//!
//! An IPv6 address does not fit the `i128` of other keys, so [`of_ipv6`] reads those apart.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::ops::RangeInclusive;

use ipnet::IpNet;

use crate::options::message;
use crate::sources::Spec;
use crate::text::key::{self, Radix, address, range_ends, refusal, starts_as_address};
use crate::text::number::Numeral;
use crate::text::{Cause, Fault};

/// How a row writes its keys, so that a message can show one in the same way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum KeySpelling {
    Address,
    /// `has_prefix` is for `0x`. `length` is the width that leading zeros pad to, or else 0.
    Digits {
        radix: u8,
        has_prefix: bool,
        is_lowercase: bool,
        length: u8,
    },
}

impl KeySpelling {
    pub const DECIMAL: Self =
        Self::Digits { radix: 10, has_prefix: false, is_lowercase: false, length: 0 };

    /// The spelling of the key at the start of a cell.
    pub fn of(cell: &[u8], radix: Radix) -> Self {
        match Numeral::scan(cell, radix.widest()) {
            _ if starts_as_address(cell) => Self::Address,
            Some((Numeral { radix, whole, .. }, _)) => Self::Digits {
                radix: radix as u8,
                has_prefix: cell.iter().take(3).any(|byte| b"xX".contains(byte)),
                is_lowercase: whole.iter().any(u8::is_ascii_lowercase),
                length: if whole.starts_with(b"0") { whole.len().min(64) as u8 } else { 0 },
            },
            None => Self::DECIMAL,
        }
    }

    /// Writes another key in this spelling.
    pub fn spell(self, key: i128) -> String {
        let Self::Digits { radix, has_prefix, is_lowercase, length } = self else {
            return Ipv4Addr::from(key as u32).to_string();
        };
        let digits: String = num::BigUint::from(key.unsigned_abs()).to_str_radix(radix.into());
        let digits: String = if is_lowercase { digits } else { digits.to_uppercase() };
        let (sign, prefix) = (if key < 0 { "-" } else { "" }, if has_prefix { "0x" } else { "" });
        format!("{sign}{prefix}{digits:0>0$}", usize::from(length))
    }
}

/// The keys of a cell. `end` is the cell of the last key, where that has a column of its own.
pub(crate) fn parse(
    cell: &[u8],
    end: Option<&[u8]>,
    radix: Radix,
) -> Result<RangeInclusive<i128>, Fault> {
    let dashed = || split_at(cell, b'-').filter(|_| starts_as_address(cell));
    let ends: Option<(&[u8], &[u8])> =
        end.map(|end| (cell, end)).or(range_ends(cell)).or_else(dashed);
    let Some((first, last)) = ends else {
        return match split_at(cell, b'/').filter(|_| starts_as_address(cell)) {
            Some((first, length)) => {
                let first = Ipv4Addr::from(address(first, "the key")?);
                let [first, last] = block(cell, first.into(), length)?;
                Ok(first as i128..=last as i128)
            }
            None => single(cell, radix).map(|key| key..=key),
        };
    };
    // `1...5` and `1..2.5` would otherwise be called fractions.
    if end.is_none() && last.contains(&b'.') && !starts_as_address(last) {
        return Err(refusal("the key", cell, "but a range is written 10..12 or 10..=12"));
    }
    if starts_as_address(first) != starts_as_address(last) {
        return Err(refusal("the range's end", last, "but only one of its ends is an address"));
    }
    let range = key::parse(first, "the range's start", radix)?
        ..=key::parse(last, "the range's end", radix)?;
    let (what, text) = end.map_or(("the key", cell), |end| ("the range's end", end));
    match range.is_empty() {
        true => Err(refusal(what, text, "but a range has its lower end first")),
        false => Ok(range),
    }
}

/// Whether the cell is written as a CIDR block. It may still be a faulty one.
pub(crate) fn is_block(cell: &[u8]) -> bool {
    cell.contains(&b'/')
}

/// The first and the last address, if the cell has an IPv6 address, block or range.
pub(crate) fn of_ipv6(cell: &[u8], end: Option<&[u8]>) -> Option<Result<[u128; 2], Fault>> {
    let ends = end.map(|end| (cell, end)).or(range_ends(cell)).or(split_at(cell, b'-'));
    if let Some((first, last)) = ends {
        let (first, of_last) = (key::ipv6(first)?, key::ipv6(last));
        return Some(match of_last {
            Some(last) if first <= last => Ok([first, last]),
            Some(_) => Err(refusal("the range's end", last, "but a range has its lower end first")),
            None => Err(refusal("the range's end", last, "but its start is an IPv6 address")),
        });
    }
    match split_at(cell, b'/') {
        Some((first, length)) => {
            Some(block(cell, Ipv6Addr::from(key::ipv6(first)?).into(), length))
        }
        None => key::ipv6(cell).map(|only| Ok([only; 2])),
    }
}

/// Reads one key. If it looks like a word, the error suggests keys of text.
fn single(cell: &[u8], radix: Radix) -> Result<i128, Fault> {
    key::parse(cell, "the key", radix).map_err(|fault| {
        let is_word: bool = fault.cause == Cause::Number
            && cell.iter().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii());
        let advice = message!("for keys that are words, give {}", Spec::KEY_TYPE.of("text"));
        if is_word { fault.with_advice(advice) } else { fault }
    })
}

/// The first and the last address of a CIDR block such as `10.0.0.0/8`, as numbers.
///
/// The caller has read the address, by the same rules as one without a prefix length. An address
/// with host bits set, as in `10.0.0.1/8`, is refused, since it may stand for just that host.
fn block(cell: &[u8], first: IpAddr, prefix_length: &[u8]) -> Result<[u128; 2], Fault> {
    let prefix_length: Option<u8> = String::from_utf8_lossy(prefix_length).parse().ok();
    let Some(block) = prefix_length.and_then(|length| IpNet::new(first, length).ok()) else {
        let bits: u8 = IpNet::from(first).max_prefix_len();
        let reason = format!("but a block's prefix has from 0 to {bits} bits");
        return Err(refusal("the key", cell, &reason));
    };
    let start: IpAddr = block.network();
    if first != start {
        let reason = format!("which may be one address or its whole block; that starts at {start}");
        return Err(refusal("the key", cell, &reason));
    }
    Ok([start, block.broadcast()].map(|address| match address {
        IpAddr::V4(address) => address.to_bits().into(),
        IpAddr::V6(address) => address.to_bits(),
    }))
}

/// The trimmed text on each side of the first `mark`.
fn split_at(cell: &[u8], mark: u8) -> Option<(&[u8], &[u8])> {
    let at: usize = cell.iter().position(|&byte| byte == mark)?;
    Some((cell[..at].trim_ascii(), cell[at + 1..].trim_ascii()))
}
