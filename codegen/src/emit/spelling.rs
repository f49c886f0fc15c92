//! How an array's contents are written in source code, in any language.

use super::{Data, Lookup};

/// A longer list of numbers slows compilers and editors, where a string does not.
const LONGEST_LIST: usize = 100_000;

/// The bytes in a line of compact text. No group of three is split between lines.
pub(super) const COMPACT_LINE_BYTES: usize = 96;

pub(super) const DIGIT_SUMMARY: &str =
    "A character holds 6 bits, lowest first: they count from '#' and skip '?' and the backslash.";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spelling {
    /// A list of the elements.
    Numbers,
    /// A string of their little-endian bytes.
    Bytes,
    /// A string with four characters for every three of those bytes.
    Compact,
}

impl Spelling {
    pub fn of(lookup: &Lookup, data: &Data<'_>) -> Self {
        match data.array.length {
            _ if lookup.is_compact => Self::Compact,
            ..=LONGEST_LIST => Self::Numbers,
            _ => Self::Bytes,
        }
    }
}

pub(super) fn compact_length(bytes: usize) -> usize {
    (bytes * 4).div_ceil(3)
}

/// No character needs an escape or can make a trigraph, so the size does not depend on the values.
pub(super) fn compact_lines(contents: &[u8]) -> impl Iterator<Item = String> {
    let character = |digit: u32| {
        let skip = |code: u8, skipped: u8| code + u8::from(code >= skipped);
        char::from([b'?', b'\\'].into_iter().fold(b'#' + (digit % 64) as u8, skip))
    };
    let group = move |bytes: &[u8]| {
        let whole: u32 = bytes.iter().rev().fold(0, |whole, &byte| (whole << 8) | u32::from(byte));
        (0..compact_length(bytes.len())).map(move |at| character(whole >> (6 * at)))
    };
    contents.chunks(COMPACT_LINE_BYTES).map(move |line| line.chunks(3).flat_map(group).collect())
}

/// The insides of string literals, for C and Python. In C a hex escape would run on into the next
/// character, and an octal one stops at three digits.
pub(super) fn escaped_lines(contents: &[u8]) -> impl Iterator<Item = String> {
    const BYTES_A_LINE: usize = 32;
    contents.chunks(BYTES_A_LINE).map(|bytes| {
        let mut line: String = String::with_capacity(4 * BYTES_A_LINE);
        for &byte in bytes {
            if byte.is_ascii_graphic() && !b"\"?\\".contains(&byte) {
                line.push(byte.into());
            } else {
                line.push('\\');
                line.extend([6, 3, 0].map(|shift| char::from(b'0' + ((byte >> shift) & 7))));
            }
        }
        line
    })
}
