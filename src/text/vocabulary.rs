//! What the wanted cells of a file are expected to hold.
//!
//! The sniffer tells a row from a title or a header by these types. If the first column holds
//! numbers, `17,tea` is a row and `sku,name` is not. If it holds text, both could be, and the
//! sniffer has to compare lines with each other.

use super::key::{is_ipv6, range_ends, starts_as_address};
use super::number::{self, is_one_of};

/// The type of a wanted cell.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum CellKind {
    #[default]
    Number,
    /// A number, an address or a range of either.
    Key,
    /// A number or a truth value.
    Value,
    /// Any word. Blanks around it never count, and a header that comes again is not taken for a
    /// label.
    Label,
    /// Any text, just as it is written.
    Text,
    /// Values if the first rows mostly have those, and otherwise labels.
    Any,
}

impl CellKind {
    /// Whether this kind is *typed*: it has a syntax of its own, so a cell in that syntax shows
    /// that its line is a row. Labels and texts have none.
    pub fn is_typed(self) -> bool {
        matches!(self, Self::Number | Self::Key | Self::Value)
    }
}

/// The kinds of all the wanted cells, and what else may stand for a value.
#[derive(Clone, Copy)]
pub(crate) struct Vocabulary<'a> {
    /// How many of the fields, from the first on, are of the kind `keys`. The rest are of the kind
    /// `values`.
    pub key_columns: usize,
    pub keys: CellKind,
    pub values: CellKind,
    /// The radix of whole numbers that have no prefix.
    pub radix: u32,
    /// Whether an empty cell, and so an empty row, may be a value.
    pub takes_empty: bool,
    /// The user's word for a value that does not matter.
    pub dont_care: Option<&'a str>,
}

impl Vocabulary<'_> {
    /// The kind of a field.
    #[inline]
    pub fn kind_of(&self, field: usize) -> CellKind {
        if field < self.key_columns { self.keys } else { self.values }
    }

    /// Whether the cell is a number of any sort, or takes the place of one in a cell of this kind.
    pub fn is_value(&self, cell: &[u8], kind: CellKind) -> bool {
        let is_number =
            |cell: &[u8]| number::is_numeric(cell) || number::integer(cell, self.radix).is_ok();
        let is_range = || range_ends(cell).is_some_and(|(first, _)| is_number(first));
        is_number(cell)
            || match kind {
                CellKind::Number => false,
                CellKind::Key => starts_as_address(cell) || is_range() || is_ipv6(cell),
                _ => truth(cell).is_some() || non_finite(cell).is_some() || self.is_dont_care(cell),
            }
    }

    /// Whether the cell has a letter, and is neither a value nor a placeholder such as `NA`.
    pub fn is_word(&self, cell: &[u8], kind: CellKind) -> bool {
        // Bytes that are not UTF-8 are most likely letters in an older encoding.
        let is_letter = |c: char| c.is_alphabetic() || c == char::REPLACEMENT_CHARACTER;
        !self.is_value(cell, kind)
            && !number::is_placeholder(cell)
            && String::from_utf8_lossy(cell).contains(is_letter)
    }

    /// Whether the cell is the word for a value that does not matter. An empty cell never is.
    pub fn is_dont_care(&self, cell: &[u8]) -> bool {
        !cell.is_empty() && self.dont_care.is_some_and(|text| text.trim().as_bytes() == cell)
    }
}

/// The value of `true`, `yes`, `false` or `no`, in any letter case.
pub(crate) fn truth(cell: &[u8]) -> Option<bool> {
    let is_true: bool = is_one_of(cell, &["true", "yes"]);
    (is_true || is_one_of(cell, &["false", "no"])).then_some(is_true)
}

/// The value of `inf`, `infinity` or `nan`, in any letter case and with any sign.
pub(crate) fn non_finite(cell: &[u8]) -> Option<f64> {
    let (is_negative, word): (bool, &[u8]) = number::signed(cell);
    let is_infinite: bool = is_one_of(word, &["inf", "infinity"]);
    // The quiet NaN is given by its bits, since Rust does not promise those of `f64::NAN`.
    let size: f64 = if is_infinite { f64::INFINITY } else { f64::from_bits(0x7FF8 << 48) };
    (is_infinite || is_one_of(word, &["nan"])).then_some(if is_negative { -size } else { size })
}
