//! Keys that are IP addresses. Arrow has no type for those, so they come as text.

use std::net::{Ipv4Addr, Ipv6Addr};

use dabiao::batch::slices::NO_ROW;
use dabiao::bindings::{KeyList, RowFinder, address_of, addresses_of};

use super::rows::{Refused, push_range, range_of};
use crate::column::{Column, Real};
use crate::work::BATCH;

/// An empty text is how a CSV has a gap.
pub fn filled(column: &Column) -> impl Iterator<Item = Option<&[u8]>> + Clone {
    column.texts().map(|text| text.filter(|text| !text.trim_ascii().is_empty()))
}

/// Whether it is written as a CIDR block is, rightly or not.
#[inline]
pub fn is_block(text: &[u8]) -> bool {
    let before_length: &[u8] = match text {
        [rest @ .., b'/', _] | [rest @ .., b'/', _, _] | [rest @ .., b'/', _, _, _] => rest,
        _ => return false,
    };
    text[before_length.len() + 1..].iter().all(u8::is_ascii_digit)
        && address_of(before_length).is_some()
}

/// Whether single keys of text are meant as addresses. As plain text a block would never be found, so one
/// block is enough, and the keys that are no addresses are then refused.
pub fn are_meant(keys: &Column) -> bool {
    let are_addresses = |text: &[u8]| matches!(addresses_of(text), Some(Ok(_)));
    let mut texts = filled(keys).flatten().peekable();
    (texts.peek().is_some() && texts.all(are_addresses)) || keys.texts().flatten().any(is_block)
}

pub fn push_blocks(list: &mut KeyList, keys: &Column) -> Result<(), Refused> {
    for (row, text) in filled(keys).enumerate() {
        let no_address =
            |text: &[u8]| format!("the key {:?} is no address", String::from_utf8_lossy(text));
        let ends = text.map(|text| addresses_of(text).unwrap_or_else(|| Err(no_address(text))));
        let advised = |reason: String| {
            Refused::at(row, format!("{reason}; for plain text, give key_type=\"text\""))
        };
        push_range(list, ends.transpose().map_err(advised)?)?;
    }
    Ok(())
}

pub fn push_ranges(list: &mut KeyList, firsts: &Column, lasts: &Column) -> Result<(), Refused> {
    for (row, (first, last)) in filled(firsts).zip(filled(lasts)).enumerate() {
        let address = |text: &[u8]| {
            let shown = || String::from_utf8_lossy(text);
            address_of(text).ok_or_else(|| {
                Refused::at(row, format!("{:?} is no address, and other keys of text have no order, so they take no ends", shown()))
            })
        };
        let ends: Option<[Ipv6Addr; 2]> = match range_of(row, first, last)? {
            Some([first, last]) => Some([address(first)?, address(last)?]),
            None => None,
        };
        push_range(list, ends)?;
    }
    Ok(())
}

/// An IPv4 address is the same key as its number.
#[inline(always)]
pub fn numbered(number: Real) -> Option<Ipv6Addr> {
    Some(Ipv4Addr::from_bits(number.whole()?.try_into().ok()?).to_ipv6_mapped())
}

/// Looks up one batch of queries. One that is no address finds nothing.
#[inline(always)]
pub fn find(finder: &RowFinder, address_at: impl Fn(usize) -> Option<Ipv6Addr>, rows: &mut [u32]) {
    let (mut addresses, mut gaps) = ([Ipv6Addr::UNSPECIFIED; BATCH], [0; BATCH]);
    for at in 0..rows.len() {
        match address_at(at) {
            Some(address) => addresses[at] = address,
            None => gaps[at] = NO_ROW,
        }
    }
    finder.find(&addresses[..rows.len()], rows);
    rows.iter_mut().zip(gaps).for_each(|(row, gap)| *row |= gap);
}
