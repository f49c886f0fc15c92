//! Keys that are IP addresses or CIDR blocks.
//!
//! Arrow has no type for addresses, so they come as text, and are parsed by the same code as in
//! `dabiao lookup`. Every address is indexed as IPv6, with IPv4 mapped into that. A block is the
//! range from its first address to its last.

use std::net::{Ipv4Addr, Ipv6Addr};

use dabiao::batch::slices::NO_ROW;
use dabiao::bindings::{KeyList, RowFinder, address_of, addresses_of};

use super::key_columns::{InvalidKeys, push_range, range_of};
use crate::column::{ChunkedColumn, ExactNumber};
use crate::threads::BATCH;

/// Each row's text, with `None` also for one that is empty or all blanks, which is how a CSV file
/// has a gap.
pub fn nonblank_texts(column: &ChunkedColumn) -> impl Iterator<Item = Option<&[u8]>> + Clone {
    column.texts().map(|text| text.filter(|text| !text.trim_ascii().is_empty()))
}

/// Whether the text has the form of a CIDR block: an address, a slash and up to three digits. It
/// need not be a valid one.
#[inline]
pub fn is_block(text: &[u8]) -> bool {
    let before_length: &[u8] = match text {
        [rest @ .., b'/', _] | [rest @ .., b'/', _, _] | [rest @ .., b'/', _, _, _] => rest,
        _ => return false,
    };
    text[before_length.len() + 1..].iter().all(u8::is_ascii_digit)
        && address_of(before_length).is_some()
}

/// Whether a table's single keys of text are meant as addresses: if all are addresses, or any is a
/// block.
///
/// One block is enough, since as plain text it would never match an address. The keys that are not
/// addresses are then refused.
pub fn are_address_keys(keys: &ChunkedColumn) -> bool {
    let are_addresses = |text: &[u8]| matches!(addresses_of(text), Some(Ok(_)));
    let mut texts = nonblank_texts(keys).flatten().peekable();
    (texts.peek().is_some() && texts.all(are_addresses)) || keys.texts().flatten().any(is_block)
}

/// Adds each row, whose key is an address or a block.
pub fn push_blocks(list: &mut KeyList, keys: &ChunkedColumn) -> Result<(), InvalidKeys> {
    for (row, text) in nonblank_texts(keys).enumerate() {
        let no_address =
            |text: &[u8]| format!("the key {:?} is no address", String::from_utf8_lossy(text));
        let ends = text.map(|text| addresses_of(text).unwrap_or_else(|| Err(no_address(text))));
        let advised = |reason: String| {
            InvalidKeys::at(row, format!("{reason}; for plain text, give key_type=\"text\""))
        };
        push_range(list, ends.transpose().map_err(advised)?)?;
    }
    Ok(())
}

/// Adds each row, whose range has an address at each end.
pub fn push_ranges(
    list: &mut KeyList,
    firsts: &ChunkedColumn,
    lasts: &ChunkedColumn,
) -> Result<(), InvalidKeys> {
    for (row, (first, last)) in nonblank_texts(firsts).zip(nonblank_texts(lasts)).enumerate() {
        let address = |text: &[u8]| {
            let shown = || String::from_utf8_lossy(text);
            address_of(text).ok_or_else(|| {
                InvalidKeys::at(row, format!("{:?} is no address, and other keys of text have no order, so they take no ends", shown()))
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

/// The IPv4 address that has this number, or `None` if it is not a whole number of 32 bits.
#[inline(always)]
pub fn from_number(number: ExactNumber) -> Option<Ipv6Addr> {
    Some(Ipv4Addr::from_bits(number.whole()?.try_into().ok()?).to_ipv6_mapped())
}

/// Looks up one batch of queries, whose addresses `address_at` gives. A query that is not an
/// address gets `NO_ROW`.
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
    // `NO_ROW` has every bit set, so this overwrites the gaps without a branch.
    rows.iter_mut().zip(gaps).for_each(|(row, gap)| *row |= gap);
}
