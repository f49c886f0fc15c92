//! Splits one line into cells, by the rules of RFC 4180 with room for padding and stray quotes.
//!
//! A [`Line`] is a text with its separator. It is split lazily and with no allocation, so the
//! sniffer can try the same text with several separators. A small state machine, [`QuoteState`],
//! says which bytes are quoted.
//!
//! ```text
//! line        7, "a ""b"", c" ,5" disk
//! raw         │7│ "a ""b"", c" │5" disk│     all between the separators
//! text        │7│a ""b"", c│5" disk│         without padding and enclosing quotes
//! verbatim    │7│a "b", c│5" disk│           what the writer meant
//! ```

use std::borrow::Cow;

use super::number::is_one_of;

/// The labels that spreadsheets give a row which sums the others, in English, German and Chinese.
const TOTALS: [&str; 11] = [
    "total",
    "totals",
    "grand total",
    "sum",
    "mean",
    "average",
    "summe",
    "gesamt",
    "合计",
    "总计",
    "总和",
];

/// The ASCII byte between cells. A space stands for any run of blanks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Separator(u8);

impl Separator {
    /// A run of spaces and tabs.
    pub const BLANKS: Self = Self(b' ');
    pub const BAR: Self = Self(b'|');
    pub const COMMA: Self = Self(b',');
    pub const SEMICOLON: Self = Self(b';');
    pub const TAB: Self = Self(b'\t');

    /// The separators that the sniffer looks for, besides blanks. The rarer one is in ordinary
    /// text, the earlier it comes.
    pub const MARKS: [Self; 4] = [Self::TAB, Self::SEMICOLON, Self::BAR, Self::COMMA];

    /// The separator for a byte, unless a number, a word, a quote, a comment or a line's end needs
    /// that byte, or it is not ASCII.
    pub fn new(byte: u8) -> Option<Self> {
        let is_taken: bool = byte.is_ascii_alphanumeric() || b"\0\r\n\"#+-._".contains(&byte);
        (byte.is_ascii() && !is_taken).then_some(Self(byte))
    }

    pub fn byte(self) -> u8 {
        self.0
    }

    #[inline]
    pub fn matches(self, byte: u8) -> bool {
        byte == self.0 || (self == Self::BLANKS && byte == b'\t')
    }

    /// Whether the text has this separator outside quotes.
    pub fn is_in(self, text: &[u8]) -> bool {
        text.contains(&self.0) && outside_quotes(text).any(|at| text[at] == self.0)
    }

    /// The candidates for a line's separator, likeliest first: the marks that it has, and then
    /// blanks.
    pub fn all_in(text: &[u8]) -> impl Iterator<Item = Self> {
        Self::MARKS.into_iter().filter(|mark| mark.is_in(text)).chain([Self::BLANKS])
    }

    /// The separator of a line of bare numbers, in which tabs are mere blanks.
    pub fn of_numbers(text: &[u8]) -> Self {
        let mut marks = [Self::SEMICOLON, Self::COMMA, Self::BAR].into_iter();
        marks.find(|mark| mark.is_in(text)).unwrap_or(Self::BLANKS)
    }
}

/// A text, and how to split it into cells.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub text: &'a [u8],
    pub separator: Separator,
    /// Whether `"` quotes a cell. Otherwise it is text.
    pub has_quotes: bool,
}

/// One cell of a line, in each form that a caller may need.
#[derive(Clone, Copy)]
pub(crate) struct TextCell<'a> {
    /// Everything between the cell's separators.
    pub raw: &'a [u8],
    /// The cell without padding and enclosing quotes. Quotes within it are still doubled.
    pub text: &'a [u8],
    /// Everything between the enclosing quotes, if the cell has them.
    pub quoted: Option<&'a [u8]>,
}

/// Where a cell ends, and whether its quote is still open there.
#[derive(Clone, Copy)]
pub(super) struct CellEnd {
    pub at: usize,
    pub is_open: bool,
}

impl<'a> TextCell<'a> {
    #[inline]
    pub(super) fn new(raw: &'a [u8], has_quotes: bool) -> Self {
        match trimmed(raw) {
            [b'"', inner @ .., b'"'] if has_quotes => {
                Self { raw, text: trimmed(inner), quoted: Some(inner) }
            }
            text => Self { raw, text, quoted: None },
        }
    }

    /// The text that was meant: with any blanks inside its quotes, and with no quote doubled.
    pub fn verbatim(self) -> Cow<'a, [u8]> {
        let Some(quoted) = self.quoted else { return self.text.into() };
        if !quoted.contains(&b'"') {
            return quoted.into();
        }
        let mut is_second: bool = true;
        let is_kept = |&byte: &u8| {
            is_second ^= byte == b'"';
            byte != b'"' || !is_second
        };
        quoted.iter().copied().filter(is_kept).collect()
    }

    pub(super) fn is_padded(self) -> bool {
        trimmed(self.raw).len() < self.raw.len()
    }

    /// Whether the cell ends in a blank but does not start with one, as `Name: ` does. Such a blank
    /// may be text, since padding mostly comes before a cell, or on both sides of it.
    pub(super) fn only_ends_in_blank(self) -> bool {
        self.quoted.is_none() && matches!(*self.raw, [first, .., b' ' | b'\t'] if !is_blank(first))
    }
}

impl<'a> Line<'a> {
    /// A line with this separator, in which quotes count.
    pub fn split(text: &'a [u8], separator: Separator) -> Self {
        Self { text, separator, has_quotes: true }
    }

    /// A line with the separator that it would have as a line of bare numbers.
    pub fn of_numbers(text: &'a [u8]) -> Self {
        Self::split(text, Separator::of_numbers(text))
    }

    /// Where each cell ends. An empty cell keeps its place, unless blanks are the separator.
    #[inline]
    pub(super) fn ends(self) -> impl Iterator<Item = CellEnd> + Clone + use<'a> {
        let mut start: usize = 0;
        std::iter::from_fn(move || {
            if self.separator == Separator::BLANKS {
                start += self.text.get(start..)?.iter().position(|&byte| !is_blank(byte))?;
            }
            let rest: &[u8] = self.text.get(start..)?;
            let mut quotes =
                if self.has_quotes { QuoteState::MayOpen } else { QuoteState::MidCell };
            let ends_cell =
                |&byte: &u8| !quotes.step(byte, self.separator) && self.separator.matches(byte);
            let at: usize = start + rest.iter().position(ends_cell).unwrap_or(rest.len());
            start = at + 1;
            Some(CellEnd { at, is_open: quotes.is_open() })
        })
    }

    pub fn cells(self) -> impl Iterator<Item = TextCell<'a>> + Clone {
        self.ends().scan(0, move |start: &mut usize, CellEnd { at, .. }| {
            Some(TextCell::new(&self.text[std::mem::replace(start, at + 1)..at], self.has_quotes))
        })
    }

    /// Each cell without its padding and enclosing quotes.
    pub fn texts(self) -> impl Iterator<Item = &'a [u8]> + Clone {
        self.cells().map(|cell| cell.text)
    }

    pub fn count(self) -> usize {
        self.ends().count()
    }

    /// The number of cells, leaving out empty ones at the end.
    pub fn width(self) -> usize {
        let filled = self.texts().enumerate().filter(|(_, text)| !text.is_empty());
        filled.last().map_or(0, |(at, _)| at + 1)
    }

    /// Whether the row is labelled as spreadsheets label one that sums the others.
    pub fn is_labelled_as_totals(self) -> bool {
        self.texts().take(2).any(|cell| is_one_of(cell.strip_suffix(b":").unwrap_or(cell), &TOTALS))
    }

    /// Whether the line is just `""`, which is how CSV writers put a missing value in a single
    /// column.
    pub(super) fn is_one_empty_cell(self) -> bool {
        self.has_quotes && trimmed(self.text) == b"\"\""
    }
}

/// The state of the scan within one cell. A quote opens only at the cell's start: in `5" disk` it
/// is text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum QuoteState {
    /// Nothing but blanks has come yet.
    MayOpen,
    /// Within a cell, where a quote is text.
    MidCell,
    /// Within quotes.
    Inside,
    /// After a backslash within quotes. Where blanks separate, servers' logs and R write `\"` for a
    /// quote.
    Escaped,
    /// After a closing quote. Another quote would make it a doubled one.
    JustClosed,
}

impl QuoteState {
    /// Moves on by one byte, and says whether the scan is then within quotes.
    #[inline]
    pub fn step(&mut self, byte: u8, separator: Separator) -> bool {
        *self = match (*self, byte) {
            (Self::Inside, b'"') => Self::JustClosed,
            (Self::Inside, b'\\') if separator == Separator::BLANKS => Self::Escaped,
            (Self::Inside | Self::Escaped, _) => Self::Inside,
            (Self::MayOpen | Self::JustClosed, b'"') => Self::Inside,
            (Self::MayOpen, b' ' | b'\t') => Self::MayOpen,
            _ => Self::MidCell,
        };
        self.is_open()
    }

    pub fn is_open(self) -> bool {
        matches!(self, Self::Inside | Self::Escaped)
    }
}

/// The positions that no pair of quotes encloses, whatever the line's separator may be.
pub(super) fn outside_quotes(text: &[u8]) -> impl Iterator<Item = usize> {
    let mut next: usize = 0;
    std::iter::from_fn(move || {
        while text.get(next) == Some(&b'"')
            && (next == 0 || !text[next - 1].is_ascii_alphanumeric())
        {
            let Some(length) = memchr::memchr(b'"', &text[next + 1..]) else { break };
            next += length + 2;
        }
        next += 1;
        (next <= text.len()).then_some(next - 1)
    })
}

/// Whether the text starts with a `#` that a blank or the line's end follows. So `#N/A` is no
/// comment.
pub(super) fn starts_comment(text: &[u8]) -> bool {
    matches!(text, [b'#'] | [b'#', b' ' | b'\t', ..])
}

/// The position of each `#` that could open a comment. After a letter, as in `C# dev`, none can.
pub(super) fn hashes(text: &[u8]) -> impl Iterator<Item = usize> {
    let searched: &[u8] = if text.contains(&b'#') { text } else { &[] };
    let is_set_off = |at: usize| at == 0 || is_blank(text[at - 1]) || text[at - 1].is_ascii_digit();
    outside_quotes(searched).filter(move |&at| starts_comment(&text[at..]) && is_set_off(at))
}

pub(super) fn is_blank(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}

/// The text without spaces and tabs at either end. Other white space stays.
pub(super) fn trimmed(mut text: &[u8]) -> &[u8] {
    while let [b' ' | b'\t', rest @ ..] | [rest @ .., b' ' | b'\t'] = text {
        text = rest;
    }
    text
}
