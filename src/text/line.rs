//! One line's cells: by a known separator, or by the rules for a line on its own.

use std::borrow::Cow;

use super::decimal::Decimal;
use super::number::is_one_of;
use super::plain_forms::in_plain_forms;
use super::quotes::{Quotes, Quoting};
use super::{Cause, Fault, Quoted};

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

/// Separators, in the order in which they give way: a line's own is the last of these that it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Separator {
    Blanks,
    Bar,
    Tab,
    Comma,
    Semicolon,
}

impl Separator {
    pub fn byte(self) -> u8 {
        match self {
            Self::Blanks => b' ',
            Self::Bar => b'|',
            Self::Tab => b'\t',
            Self::Comma => b',',
            Self::Semicolon => b';',
        }
    }

    #[inline]
    pub fn matches(self, byte: u8) -> bool {
        byte == self.byte() || (self == Self::Blanks && byte == b'\t')
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub text: &'a [u8],
    pub separator: Separator,
    pub(super) quoting: Quoting,
    /// Whether a comment has been cut off the text.
    pub(super) had_comment: bool,
    pub(super) has_full_width_separator: bool,
    /// Its commas are known to separate nothing.
    has_decimal_commas: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct SplitCell<'a> {
    /// The cell's text, without padding and enclosing quotes.
    pub text: &'a [u8],
    /// All between those quotes, if it has any.
    pub quoted: Option<&'a [u8]>,
    /// Its quote does not close on this line.
    pub is_open: bool,
    /// Where the separator after it is, or the line's end.
    pub end: usize,
}

impl<'a> SplitCell<'a> {
    /// The text that was meant: with any padding inside its quotes, and with none doubled.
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
}

impl<'a> Line<'a> {
    /// The line as RFC 4180 reads it: all but separators and quotes is text.
    pub fn split(text: &'a [u8], separator: Separator) -> Self {
        Self {
            text,
            separator,
            quoting: Quoting::Strict,
            had_comment: false,
            has_full_width_separator: false,
            has_decimal_commas: false,
        }
    }

    /// The line on its own: in plain characters, without any comment, and with its own separator.
    pub fn scan(raw: &'a [u8], has_comments: bool, scratch: &'a mut Vec<u8>) -> Self {
        let text = in_plain_forms(raw, scratch);
        let mut line = Self { quoting: Quoting::Loose, ..Self::split(text, Separator::Blanks) };
        let mut quotes = Quotes::MayOpen;
        for (at, &byte) in text.iter().enumerate() {
            let separator = match byte {
                _ if quotes.hide(byte, Quoting::Loose) => continue,
                // With a blank before it, a bar is more likely to be a title's punctuation.
                b'|' if at > 0 && !is_blank(text[at - 1]) => Separator::Bar,
                b'\t' => Separator::Tab,
                b',' => Separator::Comma,
                b';' => Separator::Semicolon,
                b'#' if has_comments && starts_comment(&text[at..]) => {
                    (line.text, line.had_comment) = (&text[..at], true);
                    break;
                }
                _ => continue,
            };
            line.separator = line.separator.max(separator);
        }
        let mark = line.separator.byte();
        let count_in = |text: &[u8]| text.iter().filter(|&&byte| byte == mark).count();
        line.has_full_width_separator =
            mark != b' ' && text.len() < raw.len() && count_in(text) > count_in(raw);
        line
    }

    /// The same scan with a lesser separator, if that leaves each comma within a decimal.
    ///
    /// Blanks are found in text too, and `1,5` may be two numbers. So unless decimal commas
    /// `are_promised`, blanks take over only where they part several numbers and nothing else.
    pub(super) fn with_decimal_commas(self, are_promised: bool) -> Self {
        let is_decimal = |cell: &[u8]| Decimal::parse(cell).is_ok();
        let is_fit = |reading: &Self| {
            let is_parted: bool = reading.width() > 1;
            let keeps_commas =
                || reading.texts().all(|cell| !cell.contains(&b',') || is_decimal(cell));
            match reading.separator {
                Separator::Blanks if are_promised => keeps_commas(),
                Separator::Blanks => is_parted && reading.texts().all(is_decimal),
                _ => is_parted && keeps_commas(),
            }
        };
        if self.separator != Separator::Comma || self.has_full_width_separator {
            return self;
        }
        let lesser = [Separator::Tab, Separator::Bar, Separator::Blanks];
        let readings = lesser.map(|separator| Self { separator, has_decimal_commas: true, ..self });
        readings.into_iter().find(is_fit).unwrap_or(self)
    }

    /// Whether the comment is set off by a blank, unlike the one in `C# dev`.
    pub(super) fn has_clear_comment(self) -> bool {
        self.had_comment && self.text.last().is_none_or(|&byte| is_blank(byte))
    }

    /// Each way to read a line that fixes the separator, the likeliest first. `self` is its scan.
    pub(super) fn readings(self, raw: &'a [u8]) -> impl Iterator<Item = Self> {
        let marks = [Separator::Semicolon, Separator::Comma, Separator::Tab, Separator::Bar];
        let may_separate =
            move |mark: Separator| mark != Separator::Comma || !self.has_decimal_commas;
        let marks =
            marks.into_iter().filter(move |&mark| raw.contains(&mark.byte()) && may_separate(mark));
        marks.map(|mark| Self::split(raw, mark)).chain([self, self.untabbed()])
    }

    /// The same line with tabs as mere blanks, as they are except under a tabbed header.
    pub fn untabbed(self) -> Self {
        match self.separator {
            Separator::Tab => Self { separator: Separator::Blanks, ..self },
            _ => self,
        }
    }

    /// The same line with tabs as its separator, if it has no other.
    #[cfg(feature = "cli")]
    pub fn tabbed(self) -> Self {
        let has_tabs = self.separator == Separator::Blanks && self.text.contains(&b'\t');
        if has_tabs { Self { separator: Separator::Tab, ..self } } else { self }
    }

    /// An empty cell keeps its place, unless blanks are the separator.
    #[inline]
    pub fn cells(self) -> impl Iterator<Item = SplitCell<'a>> + Clone {
        let mut start: usize = 0;
        std::iter::from_fn(move || {
            if self.separator == Separator::Blanks {
                start += self.text.get(start..)?.iter().position(|&byte| !is_blank(byte))?;
            }
            let (rest, mut quotes) = (self.text.get(start..)?, Quotes::MayOpen);
            let ends_cell =
                |&byte: &u8| !quotes.hide(byte, self.quoting) && self.separator.matches(byte);
            let length = rest.iter().position(ends_cell).unwrap_or(rest.len());
            let (text, quoted) = match trimmed(&rest[..length]) {
                [b'"', inner @ .., b'"'] => (trimmed(inner), Some(inner)),
                text => (text, None),
            };
            let end = start + length;
            start = end + 1;
            Some(SplitCell { text, quoted, is_open: quotes == Quotes::Inside, end })
        })
    }

    pub fn texts(self) -> impl Iterator<Item = &'a [u8]> + Clone {
        self.cells().map(|cell| cell.text)
    }

    /// The number of cells, leaving out empty ones at the end.
    pub fn width(self) -> usize {
        let filled = self.texts().enumerate().filter(|(_, text)| !text.is_empty());
        filled.last().map_or(0, |(at, _)| at + 1)
    }

    pub fn is_blank(self) -> bool {
        self.texts().all(<[u8]>::is_empty)
    }

    /// Whether the row is labelled as spreadsheets label one that sums the others.
    pub fn is_labelled_as_totals(self) -> bool {
        self.texts().take(2).any(|cell| is_one_of(cell.strip_suffix(b":").unwrap_or(cell), &TOTALS))
    }

    /// A line of just `""` is how CSV writers put a missing value in a single column.
    pub(super) fn is_one_empty_cell(self) -> bool {
        trimmed(self.text) == b"\"\""
    }

    pub(super) fn has_open_quote(self) -> bool {
        self.text.contains(&b'"') && self.cells().any(|cell| cell.is_open)
    }

    pub(super) fn check_quotes(self) -> Result<(), Fault> {
        if !self.has_open_quote() {
            return Ok(());
        }
        let text = Quoted(self.text);
        let message = format!(
            "a quote is left open in {text}; close it, or add a header if a cell spans lines"
        );
        Err(Fault::new(Cause::Line, message))
    }
}

/// A comment opens with a `#` that a blank or the line's end follows, so `#N/A` is none.
pub(super) fn starts_comment(text: &[u8]) -> bool {
    matches!(text, [b'#'] | [b'#', b' ' | b'\t', ..])
}

fn is_blank(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}

pub(super) fn trimmed(mut text: &[u8]) -> &[u8] {
    while let [b' ' | b'\t', rest @ ..] | [rest @ .., b' ' | b'\t'] = text {
        text = rest;
    }
    text
}
