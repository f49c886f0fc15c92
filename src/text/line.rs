//! One line: its comment, its separator and its fields.

use super::{Cause, Fault, Quoted, number};

/// In the order in which they give way: a line's separator is the last of these that it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Separator {
    Blanks,
    Tab,
    Comma,
    Semicolon,
}

impl Separator {
    fn matches(self, byte: u8) -> bool {
        match self {
            Self::Blanks => is_blank(byte),
            Self::Tab => byte == b'\t',
            Self::Comma => byte == b',',
            Self::Semicolon => byte == b';',
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    /// In plain characters, and without any comment.
    pub text: &'a [u8],
    pub separator: Separator,
    has_open_quote: bool,
}

impl<'a> Line<'a> {
    /// `scratch` holds the text if any of its characters have to be replaced.
    pub fn scan(raw: &'a [u8], longest: usize, scratch: &'a mut Vec<u8>) -> Result<Self, Fault> {
        if raw.len() > longest {
            let message = format!("the line is longer than the limit of {} MiB", longest >> 20);
            return Err(Fault::new(Cause::Line, message));
        }
        let text = if raw.is_ascii() { raw } else { in_plain_forms(raw, scratch) };
        let mut line = Self { text, separator: Separator::Blanks, has_open_quote: false };
        let mut quotes = Quotes::default();
        for (at, &byte) in text.iter().enumerate() {
            let separator = match byte {
                _ if quotes.hides(byte) => continue,
                b'\t' => Separator::Tab,
                b',' => Separator::Comma,
                b';' => Separator::Semicolon,
                b'#' if text.get(at + 1).is_none_or(|&next| is_blank(next)) => {
                    line.text = &text[..at];
                    break;
                }
                _ => continue,
            };
            line.separator = line.separator.max(separator);
        }
        line.has_open_quote = quotes == Quotes::Inside;
        Ok(line)
    }

    /// The same line with tabs as mere blanks, as they are except under a tabbed header.
    pub fn untabbed(self) -> Self {
        match self.separator {
            Separator::Tab => Self { separator: Separator::Blanks, ..self },
            _ => self,
        }
    }

    /// Each field without its padding and quotes. An empty one keeps its place.
    pub fn fields(self) -> impl Iterator<Item = &'a [u8]> + Clone {
        let mut rest: &[u8] = self.text;
        std::iter::from_fn(move || {
            if self.separator == Separator::Blanks {
                rest = trimmed(rest);
            }
            if rest.is_empty() {
                return None;
            }
            let mut quotes = Quotes::default();
            let end =
                rest.iter().position(|&byte| !quotes.hides(byte) && self.separator.matches(byte));
            let field = trimmed(&rest[..end.unwrap_or(rest.len())]);
            rest = end.map_or(&[], |end| &rest[end + 1..]);
            Some(if let [b'"', inner @ .., b'"'] = field { trimmed(inner) } else { field })
        })
    }

    /// The number of fields, leaving out empty ones at the end.
    pub fn width(self) -> usize {
        let filled = self.fields().enumerate().filter(|(_, field)| !field.is_empty());
        filled.last().map_or(0, |(at, _)| at + 1)
    }

    pub fn is_one_empty_cell(self) -> bool {
        trimmed(self.text) == b"\"\""
    }

    pub fn check_quotes(self) -> Result<(), Fault> {
        if !self.has_open_quote {
            return Ok(());
        }
        let text = Quoted(self.text);
        Err(Fault::new(
            Cause::Line,
            format!("a quote is left open in {text}; a cell cannot span lines"),
        ))
    }

    /// Catches a wrong kind of file, before its first lines can pass for titles.
    pub fn check_is_text(self) -> Result<(), Fault> {
        if !self.text.contains(&0) {
            return Ok(());
        }
        let message =
            "this is not text, or is UTF-16 without a byte-order mark; save it as UTF-8 or CSV";
        Err(Fault::new(Cause::Line, message))
    }

    /// Whether the line holds a word, and does not start as a number would.
    pub fn reads_as_title(self) -> bool {
        let first = String::from_utf8_lossy(self.fields().next().unwrap_or_default());
        let starts_as_number = first
            .trim_start_matches('.')
            .starts_with(|c: char| c.is_ascii_digit() || "+-−＋－".contains(c));
        // Bytes that are not UTF-8 are most likely letters in an older encoding.
        let is_letter = |c: char| c.is_alphabetic() || c == char::REPLACEMENT_CHARACTER;
        let is_word = |field: &[u8]| {
            String::from_utf8_lossy(field).contains(is_letter) && !number::is_stand_in(field)
        };
        !starts_as_number && self.fields().any(is_word)
    }

    /// If the line has all these names, in any letter case: the column of each, and the line with
    /// the separator that sets them apart.
    pub fn header_naming(self, names: &[&str]) -> Result<Option<(Vec<usize>, Self)>, Fault> {
        for line in [self, self.untabbed()] {
            if let Some(columns) = line.columns_named(names)? {
                line.check_quotes()?;
                return Ok(Some((columns, line)));
            }
        }
        Ok(None)
    }

    fn columns_named(self, names: &[&str]) -> Result<Option<Vec<usize>>, Fault> {
        let mut columns: Vec<usize> = Vec::new();
        let mut repeated: Option<&str> = None;
        for name in names {
            let is_named = |(_, field): &(usize, &[u8])| {
                String::from_utf8_lossy(field).to_lowercase() == name.to_lowercase()
            };
            let mut found = self.fields().enumerate().filter(is_named);
            let Some((column, _)) = found.next() else { return Ok(None) };
            columns.push(column);
            repeated = repeated.or(found.next().map(|_| *name));
        }
        let Some(name) = repeated else { return Ok(Some(columns)) };
        let name = Quoted(name.as_bytes());
        Err(Fault::new(Cause::Header, format!("the header has more than one column named {name}")))
    }
}

/// A quote opens only where a field can start, so the one in `5" disk` is just a character.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Quotes {
    #[default]
    MayOpen,
    MidField,
    Inside,
}

impl Quotes {
    /// Takes the next byte, and says whether it is quoted. A doubled quote closes and reopens.
    #[inline]
    fn hides(&mut self, byte: u8) -> bool {
        *self = match (*self, byte) {
            (Self::Inside, b'"') => Self::MayOpen,
            (Self::Inside, _) | (Self::MayOpen, b'"') => Self::Inside,
            (_, b' ' | b'\t' | b',' | b';') => Self::MayOpen,
            _ => Self::MidField,
        };
        *self == Self::Inside
    }
}

fn is_blank(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}

fn trimmed(mut text: &[u8]) -> &[u8] {
    while let [b' ' | b'\t', rest @ ..] | [rest @ .., b' ' | b'\t'] = text {
        text = rest;
    }
    text
}

/// Replaces full-width digits and separators, and no-break spaces, by their ASCII forms.
pub(crate) fn in_plain_forms<'a>(raw: &[u8], plain: &'a mut Vec<u8>) -> &'a [u8] {
    plain.clear();
    for chunk in raw.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '０'..='９' => plain.push(b'0' + (character as u32 - '０' as u32) as u8),
                '，' => plain.push(b','),
                '；' => plain.push(b';'),
                '\u{3000}' | '\u{A0}' | '\u{2007}' | '\u{202F}' => plain.push(b' '),
                _ => plain.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
            }
        }
        plain.extend_from_slice(chunk.invalid());
    }
    plain
}
