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
//! C limits the length of a string literal, so there a string is cut into the rows of a
//! two-dimensional array.

use std::sync::Arc;

use crate::program::{Array, IntType, Role};

/// A longer list of numbers slows compilers and editors, where a string does not.
pub(super) const LONGEST_LIST: usize = 100_000;

/// The characters in a line of compact text, and the bytes that they hold.
pub(super) const COMPACT_LINE: usize = 128;
pub(super) const COMPACT_LINE_BYTES: usize = COMPACT_LINE / 4 * 3;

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
}

impl ArrayRules {
    /// Chooses how an array is written.
    pub fn spelling(self, array: &Array, role: Role, is_compact: bool) -> Spelling {
        // Text reads best as a string, but not at the cost of rows, which take steps and padding.
        let is_string: bool = role.is_text && !self.has_rows;
        match array.length <= self.longest_list && !is_string {
            _ if is_compact => Spelling::Compact,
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
            Spelling::Numbers => return (array.element, contents.clone(), None),
            Spelling::Bytes => (contents.clone(), ROW_BYTES, ROW_PADDING),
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

/// The bytes in base 64. No character needs an escape or can make a trigraph, so the size does not
/// depend on the values.
fn compact_text(contents: &[u8]) -> Vec<u8> {
    let character = |digit: u32| {
        let skip = |code: u8, skipped: u8| code + u8::from(code >= skipped);
        [b'?', b'\\'].into_iter().fold(b'#' + (digit % 64) as u8, skip)
    };
    let group = |bytes: &[u8]| {
        let whole: u32 = bytes.iter().rev().fold(0, |whole, &byte| (whole << 8) | u32::from(byte));
        (0..=bytes.len()).map(move |at| character(whole >> (6 * at)))
    };
    contents.chunks(3).flat_map(group).collect()
}

/// A string as the insides of several literals, one for each line of C or Python.
pub(super) fn escaped_lines(string: &[u8], spelling: Spelling) -> impl Iterator<Item = String> {
    let bytes_a_line: usize = if spelling == Spelling::Compact { COMPACT_LINE } else { 32 };
    string.chunks(bytes_a_line).map(escaped)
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
