//! How an array's contents are written in source code, in any language.
//!
//! A list of numbers is the most readable. A very long one is slow to compile, so it becomes a
//! string of bytes. For a judge that limits the size of the source there is compact text, a base-64
//! code whose alphabet needs no escapes: it counts from `#`, and skips `?` and the backslash.
//!
//! ```text
//! numbers    513, 3                  two 16-bit elements
//! bytes      "\001\002\003\000"      little-endian
//! compact    "$+T###"                6 bits a character, lowest first: 1, 8, 48, 0, 0, 0
//! ```
//!
//! A lookup that is unpacked reads its text only once. So it takes base 85, which is denser and
//! slower to decode: five characters for four bytes, the highest digit first. Python has that code in
//! its library, with an alphabet of its own. The other languages count on from compact text's.
//!
//! C limits the length of a string literal, so there a string is cut into the rows of a
//! two-dimensional array.

use std::sync::Arc;

use crate::Lookup;
use crate::program::{Array, IntType, Role};

/// A longer list of numbers slows compilers and editors, where a string does not.
pub(super) const LONGEST_LIST: usize = 100_000;

/// The characters in a line of compact text, and the bytes that they hold.
pub(super) const COMPACT_LINE: usize = 128;
pub(super) const COMPACT_LINE_BYTES: usize = COMPACT_LINE / 4 * 3;

/// The groups of five characters in a line of base 85, and its characters.
pub(super) const DENSE_LINE_GROUPS: usize = 256;
const DENSE_LINE: usize = 5 * DENSE_LINE_GROUPS;

/// In an unpacked lookup, a list of up to this many numbers is shorter than a string and its reader.
const LONGEST_UNPACKED_LIST: usize = 256;

/// The digits of RFC 1924, as Python's `base64.b85decode` takes them.
const LIBRARY_DIGITS: &[u8; 85] =
    b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";

/// The bytes that start in a row of a string. A power of two, so that finding it takes no division.
pub(super) const ROW_BYTES: usize = 2048;

/// The bytes that a row has beyond [`ROW_BYTES`]: the first 7 of the next row, so that no read of
/// up to 8 bytes leaves its row, and a NUL.
pub(super) const ROW_PADDING: usize = 8;

/// The form that an array's contents take in source code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spelling {
    /// A list of the elements.
    Numbers,
    /// A string of their little-endian bytes.
    Bytes,
    /// A string with four characters for every three of those bytes.
    Compact,
    /// A string with five characters for every four of those bytes.
    Dense,
    /// The same, for the language's library to decode. To the lookup, it is then `Bytes`.
    Base85,
    /// None: this helper fills the array at its first use.
    Filled(usize),
}

/// What a language needs of its arrays.
#[derive(Clone, Copy)]
pub(super) struct ArrayRules {
    /// An array with more elements than this is printed as a string.
    pub longest_list: usize,
    /// Whether string literals have to be short, so that a string is cut into rows.
    pub has_rows: bool,
    /// Whether the language checks every index, and so links a panic unless each read is guarded.
    pub checks_bounds: bool,
    /// Whether the target's limit on the size of one array holds in this language.
    pub limits_arrays: bool,
    /// Whether the standard library decodes base 85.
    pub has_base85: bool,
}

impl Spelling {
    /// Whether it is text that is meant to be short, and so has no indent.
    pub fn is_short_text(self) -> bool {
        matches!(self, Self::Compact | Self::Dense | Self::Base85)
    }

    /// Whether the lookup reads the array's own elements.
    pub fn has_elements(self) -> bool {
        matches!(self, Self::Numbers | Self::Filled(_))
    }
}

impl ArrayRules {
    /// Chooses how the array with this number is written.
    pub fn spelling(
        self,
        lookup: &Lookup,
        id: usize,
        (array, role): &(Arc<Array>, Role),
    ) -> Spelling {
        if let Some(helper) = lookup.verified.filler(id) {
            return Spelling::Filled(helper);
        }
        // Text reads best as a string, but not at the cost of rows, which take steps and padding.
        let is_string: bool = role.is_text && !self.has_rows;
        match array.length <= self.longest_list && !is_string {
            true if lookup.is_unpacked && array.length <= LONGEST_UNPACKED_LIST => {
                Spelling::Numbers
            }
            _ if lookup.is_unpacked && self.has_base85 => Spelling::Base85,
            _ if lookup.is_unpacked => Spelling::Dense,
            _ if lookup.is_compact => Spelling::Compact,
            true => Spelling::Numbers,
            false => Spelling::Bytes,
        }
    }

    /// What is printed of an array: the type of its elements, their bytes, and the length of a row.
    pub fn stored(
        self,
        array: &Array,
        contents: &Arc<Vec<u8>>,
        spelling: Spelling,
    ) -> (IntType, Arc<Vec<u8>>, Option<usize>) {
        let (string, step, padding): (Arc<Vec<u8>>, usize, usize) = match spelling {
            Spelling::Numbers | Spelling::Filled(_) => {
                return (array.element, contents.clone(), None);
            }
            Spelling::Dense => (Arc::new(dense_text(contents, character)), DENSE_LINE, 1),
            Spelling::Bytes | Spelling::Base85 => (contents.clone(), ROW_BYTES, ROW_PADDING),
            Spelling::Compact => (Arc::new(compact_text(contents)), COMPACT_LINE, 1),
        };
        if !self.has_rows {
            return (IntType::unsigned(8), string, None);
        }
        let (mut rows, length) = (Vec::<u8>::new(), step.min(string.len()) + padding);
        for start in (0..string.len()).step_by(step) {
            let end: usize = rows.len() + length;
            rows.extend(&string[start..string.len().min(start + length - 1)]);
            rows.resize(end, 0);
        }
        (IntType::unsigned(8), Arc::new(rows), Some(length))
    }
}

/// The character for a digit. None needs an escape or can make a trigraph, so the size of a text does
/// not depend on its values.
pub(super) fn character(digit: u32) -> u8 {
    let skip = |code: u8, skipped: u8| code + u8::from(code >= skipped);
    [b'?', b'\\'].into_iter().fold(b'#' + digit as u8, skip)
}

/// The bytes in base 85, with zeros to fill the last group.
fn dense_text(contents: &[u8], character: impl Fn(u32) -> u8) -> Vec<u8> {
    let group = |bytes: &[u8]| {
        let whole = u32::from_be_bytes(std::array::from_fn(|at| *bytes.get(at).unwrap_or(&0)));
        [4, 3, 2, 1, 0].map(|power| character(whole / 85_u32.pow(power) % 85))
    };
    contents.chunks(4).flat_map(group).collect()
}

/// The bytes in base 64.
fn compact_text(contents: &[u8]) -> Vec<u8> {
    let group = |bytes: &[u8]| {
        let whole: u32 = bytes.iter().rev().fold(0, |whole, &byte| (whole << 8) | u32::from(byte));
        (0..=bytes.len()).map(move |at| character((whole >> (6 * at)) % 64))
    };
    contents.chunks(3).flat_map(group).collect()
}

/// A string as the insides of several literals, one for each line of C or Python.
pub(super) fn escaped_lines(string: &[u8], spelling: Spelling) -> Vec<String> {
    let lines = |string: &[u8], length: usize| string.chunks(length).map(escaped).collect();
    match spelling {
        Spelling::Compact => lines(string, COMPACT_LINE),
        Spelling::Dense => lines(string, DENSE_LINE),
        Spelling::Base85 => {
            let text: Vec<u8> = dense_text(string, |digit| LIBRARY_DIGITS[digit as usize]);
            text.chunks(DENSE_LINE).map(|line| String::from_utf8_lossy(line).into()).collect()
        }
        _ => lines(string, 32),
    }
}

/// The inside of a string literal for C or Python. Escapes are octal, since in C a hex escape would
/// run on into the next character. A question mark is escaped, since it could start a trigraph.
pub(super) fn escaped(bytes: &[u8]) -> String {
    let mut line: String = String::with_capacity(bytes.len());
    for &byte in bytes {
        if (b' '..=b'~').contains(&byte) && !b"\"?\\".contains(&byte) {
            line.push(byte.into());
        } else {
            line.push('\\');
            line.extend([6, 3, 0].map(|shift| char::from(b'0' + ((byte >> shift) & 7))));
        }
    }
    line
}
