//! The scalar kernel: a recursive-descent parser that reads a byte at a time, on any processor.
//!
//! It takes numbers with any padding of spaces, among simple words such as `x7` or `a-b.c`, and
//! lines that end in LF, CRLF or CR. It takes no quotes. So it serves aligned columns, which the
//! vector kernels refuse, and processors that have no vectors. It stops at the first row that it
//! cannot take, so every row of its batch is valid.

use super::batch::{self, Batch};
use super::{Content, KeyForm, RowShape, keys};
use crate::text::{Cursor, MARGIN, Separator, TextWindow};

/// Nine digits cannot overflow a `u32`.
const MAX_DIGITS: usize = 9;

/// Adds up to `max_rows` rows to an empty batch.
pub(super) fn parse(text: Cursor<'_>, shape: RowShape<'_>, max_rows: usize, batch: &mut Batch) {
    let (window, scan_length, text) =
        (text.window_at(text.position()), batch::scan_length(text), text.rest());
    let fixed = (!shape.dialect.separator_varies).then(|| shape.dialect.separator.byte());
    let mut scanner = Scanner { window, rest: text, length: text.len(), separator: None };
    batch.lines_in_a_row = None;
    while batch.rows < max_rows {
        scanner.separator = fixed;
        if scanner.row(shape, batch).is_none() || scanner.position() > scan_length {
            return;
        }
        (batch.ends[batch.rows], batch.valid[batch.rows]) = (scanner.position() as u16, 1);
        batch.rows += 1;
    }
}

/// A position in the text. Each method takes one token, or returns `None` if the row is not for
/// this kernel.
struct Scanner<'a> {
    window: &'a TextWindow,
    rest: &'a [u8],
    /// The length that `rest` had at the start of the batch.
    length: usize,
    /// The current line's separator, once it is known. A space stands for a run of spaces.
    separator: Option<u8>,
}

impl<'a> Scanner<'a> {
    fn position(&self) -> usize {
        self.length - self.rest.len()
    }

    /// Fills in the batch's next row.
    #[inline(always)]
    fn row(&mut self, shape: RowShape<'_>, batch: &mut Batch) -> Option<()> {
        let (columns, row) = (shape.columns(), batch.rows);
        let cells = columns.map_or(shape.wanted(), |all| all.cells);
        let is_usable = |column: usize| columns.is_none_or(|all| column < all.width);
        if columns.is_some_and(|all| all.wanted.iter().any(|&column| column >= cells)) {
            return None;
        }
        // Each key keeps only its own bit, so none is left if the row's keys differ in syntax.
        let mut syntaxes: u8 = u8::MAX;
        self.spaces();
        for column in 0..cells {
            if columns.is_none() && Some(column) == shape.first_line && self.line_end().is_some() {
                self.spaces();
            } else if column > 0 {
                self.separator()?;
            }
            match (columns.map_or(Some(column), |all| all.field_in(column)), shape.content) {
                (Some(_), Content::Digits) => {
                    batch.spans[0][row] = self.span(|byte| byte.is_ascii_digit())?;
                }
                (Some(field), Content::Numbers { .. }) => {
                    batch.numbers[field][row] = self.number()?;
                }
                (Some(field), Content::Keys { count, form, .. }) if field < count => {
                    // Decimals and blocks of addresses are left to the cell kernel, or to the
                    // reader.
                    if form != KeyForm::Whole {
                        return None;
                    }
                    let (key, syntax) = keys::parse(self.window, self.word()?)?;
                    (batch.keys[field][row], syntaxes) = (key, syntaxes & syntax as u8);
                }
                (Some(field), Content::Keys { count, .. }) => {
                    batch.spans[field - count][row] = self.text(shape)?;
                }
                (None, _) if is_usable(column) => _ = self.word()?,
                (None, _) => return None,
            }
        }
        let separator = self.line_end().filter(|_| syntaxes != 0)?.filter(|_| cells > 1);
        batch.separators[row] = separator.unwrap_or(shape.separator_to_write());
        Some(())
    }

    /// Takes all the bytes that pass the test, if there is at least one.
    #[inline(always)]
    fn take(&mut self, passes: impl Fn(u8) -> bool) -> Option<&'a [u8]> {
        let taken: &[u8];
        (taken, self.rest) = self.rest.split_at(self.rest.iter().position(|&byte| !passes(byte))?);
        Some(taken).filter(|taken| !taken.is_empty())
    }

    /// Takes bytes as [`Scanner::take`] does, and returns where they lie if that fits in a `u16`.
    #[inline(always)]
    fn span(&mut self, passes: impl Fn(u8) -> bool) -> Option<[u16; 2]> {
        let start: usize = self.position();
        self.take(passes)?;
        Some([start as u16, u16::try_from(self.position()).ok()?])
    }

    /// Takes letters, digits, `-`, `.` and `_`.
    #[inline(always)]
    fn word(&mut self) -> Option<[u16; 2]> {
        self.span(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte))
    }

    /// Takes a word as a cell of text, unless a blank beside it may be part of that text.
    #[inline(always)]
    fn text(&mut self, shape: RowShape<'_>) -> Option<[u16; 2]> {
        let span @ [start, _] = self.word()?;
        let is_padded: bool =
            self.window[MARGIN + usize::from(start) - 1] == b' ' || self.rest.starts_with(b" ");
        let trims: bool =
            shape.dialect.is_padded == Some(true) || shape.dialect.separator == Separator::BLANKS;
        (trims || !is_padded).then_some(span)
    }

    /// Skips any spaces, and says whether there were some.
    #[inline(always)]
    fn spaces(&mut self) -> bool {
        self.take(|byte| byte == b' ').is_some()
    }

    #[inline(always)]
    fn number(&mut self) -> Option<u16> {
        let (mut value, mut digits): (u32, usize) = (0, 0);
        while let [digit @ b'0'..=b'9', after @ ..] = self.rest {
            value = value.wrapping_mul(10).wrapping_add((digit - b'0').into());
            (digits, self.rest) = (digits + 1, after);
        }
        u16::try_from(value).ok().filter(|_| (1..=MAX_DIGITS).contains(&digits))
    }

    /// Takes a separator with its padding. It must be the same as the line's earlier ones.
    #[inline(always)]
    fn separator(&mut self) -> Option<()> {
        let mut found = self.spaces().then_some(b' ');
        if let [mark @ (b',' | b';' | b'\t'), after @ ..] = self.rest {
            (found, self.rest) = (Some(*mark), after);
            self.spaces();
        }
        (*self.separator.get_or_insert(found?) == found?).then_some(())
    }

    /// Takes the line's end, with any spaces before it, and returns the line's separator if it has
    /// one. Takes nothing unless it finds the end.
    #[inline(always)]
    fn line_end(&mut self) -> Option<Option<u8>> {
        let end = &self.rest[self.rest.iter().position(|&byte| byte != b' ')?..];
        let ([b'\r', b'\n', after @ ..] | [b'\n' | b'\r', after @ ..]) = end else { return None };
        self.rest = after;
        Some(self.separator.take())
    }
}
