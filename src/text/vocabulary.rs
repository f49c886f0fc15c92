//! The cells that make a line a row although they are not decimal numbers.

use super::line::trimmed;
use super::number::{self, NumberError, is_one_of};

#[derive(Clone, Copy, Default)]
pub(crate) struct Vocabulary<'a> {
    /// The radix of whole numbers that have no prefix, unless it is 10.
    pub radix: Option<u32>,
    pub has_truths: bool,
    /// Whether `nan` and `inf` are values.
    pub has_non_finite: bool,
    /// Whether ranges of keys and IPv4 addresses are values.
    pub has_ranges: bool,
    /// Any text may be a value. A title is text too, so a label alone never marks the first row.
    pub has_labels: bool,
    /// The first wanted cell is a key of any text, so no row is taken for a title or another header.
    pub has_text_keys: bool,
    /// Some values are texts, which may be empty, and in which a `#` may well be meant.
    pub has_texts: bool,
    /// Without a header, each line is one cell.
    pub has_whole_lines: bool,
    /// A quoted value may go on in the next line.
    pub has_line_breaks: bool,
    pub dont_care: Option<&'a str>,
}

impl Vocabulary<'_> {
    /// Whether the cell is a value by these rules, other than a label or an empty one.
    #[inline]
    pub fn has(&self, cell: &[u8]) -> bool {
        let is_integer = |cell: &[u8]| self.integer(cell).is_ok();
        (self.radix.is_some() && is_integer(cell))
            || (self.has_truths && truth(cell).is_some())
            || (self.has_non_finite && non_finite(cell).is_some())
            || (self.has_ranges && range_ends(cell).is_some_and(|(first, _)| is_integer(first)))
            || (self.has_ranges && starts_as_address(cell))
            || (!cell.is_empty() && self.is_dont_care(cell))
    }

    /// Whether the cell is such a value, or a number of any sort.
    #[inline]
    pub fn is_value(&self, cell: &[u8]) -> bool {
        number::is_numeric(cell) || self.has(cell)
    }

    /// Whether the cell may stand in a row that is known to be one.
    #[inline]
    pub(super) fn admits(&self, cell: &[u8]) -> bool {
        self.has(cell)
            || self.is_dont_care(cell)
            || (self.has_texts && cell.is_empty())
            || (self.has_labels && !cell.is_empty() && !has_clear_comment(cell))
    }

    /// Whether a line of labels is a header again if it equals the first.
    pub(super) fn may_repeat_header(&self) -> bool {
        self.has_labels && !self.has_text_keys && !self.has_texts
    }

    #[inline]
    pub fn is_dont_care(&self, cell: &[u8]) -> bool {
        self.dont_care.is_some_and(|text| text.trim().as_bytes() == cell)
    }

    /// Whether an empty cell is a value.
    pub fn takes_empty(&self) -> bool {
        self.has_texts || self.is_dont_care(b"")
    }

    /// Whether a cell of a line that starts as a comment could be that of a row.
    pub(super) fn may_follow_hash(&self, cell: &[u8]) -> bool {
        self.is_value(cell) || self.has_texts || (self.has_text_keys && cell.starts_with(b"#"))
    }

    /// The same as [`number::integer`], in the radix.
    pub fn integer(&self, cell: &[u8]) -> Result<Option<i128>, NumberError> {
        let Some(radix) = self.radix else { return number::integer(cell) };
        let mut scratch: Vec<u8> = Vec::new();
        let (is_negative, unsigned) = number::sign_and_rest(cell, &mut scratch)?;
        let ((2, [b'0', b'b' | b'B', digits @ ..])
        | (8, [b'0', b'o' | b'O', digits @ ..])
        | (16, [b'0', b'x' | b'X', digits @ ..])
        | (_, digits)) = (radix, unsigned);
        if matches!(digits, [] | [b'_', ..]) {
            return Err(NumberError::NotInRadix);
        }
        let mut size: Option<u64> = Some(0);
        for &byte in digits.iter().filter(|&&byte| byte != b'_') {
            let digit: u32 = char::from(byte).to_digit(radix).ok_or(NumberError::NotInRadix)?;
            size = size.and_then(|size| size.checked_mul(radix.into())?.checked_add(digit.into()));
        }
        Ok(size.and_then(|size| number::with_sign(is_negative, size)))
    }
}

pub(crate) fn truth(cell: &[u8]) -> Option<bool> {
    let is_true: bool = is_one_of(cell, &["true", "yes"]);
    (is_true || is_one_of(cell, &["false", "no"])).then_some(is_true)
}

pub(crate) fn non_finite(cell: &[u8]) -> Option<f64> {
    let (sign, word): (f64, &[u8]) = match cell {
        [b'-', word @ ..] => (-1.0, word),
        [b'+', word @ ..] | word => (1.0, word),
    };
    let is_infinite: bool = is_one_of(word, &["inf", "infinity"]);
    let size: f64 = if is_infinite { f64::INFINITY } else { f64::from_bits(0x7FF8 << 48) };
    (is_infinite || is_one_of(word, &["nan"])).then(|| size.copysign(sign))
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

/// Whether some `#` has a blank or an end on each side, unlike the one in `C#`.
pub(super) fn has_clear_comment(text: &[u8]) -> bool {
    text.split(|byte| b" \t".contains(byte)).any(|word| word == b"#")
}
