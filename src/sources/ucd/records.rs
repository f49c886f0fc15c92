//! Parses the lines of a file of the Unicode Character Database, as Unicode Standard Annex 44 lays
//! them out.
//!
//! ```text
//! 0041..005A ; Latin # L& [26]         a row: code points, fields, and a comment
//! # @missing: 0000..10FFFF; Unknown    a default, for code points that have no row
//! # Bidi_Class=Left_To_Right           a heading, with the long name of the next row's value
//! ```

use std::collections::HashMap;
use std::io::Read;
use std::ops::RangeInclusive;

use crate::sources::Error;
use crate::text::key::range_ends;
use crate::text::lines::Lines;
use crate::text::{Cause, Fault, Line, MAX_LINE_BYTES, Quoted, Separator};

pub(super) const LAST_CODE_POINT: usize = 0x10_FFFF;

pub(super) const MAX_ROWS: usize = 1 << 21;
/// The limit on `@missing` lines. It is low, since real files have few, and each may cover every
/// code point.
const MAX_DEFAULTS: usize = 1000;

/// A row, or an `@missing` line.
pub(super) struct UcdRecord {
    pub line: u64,
    pub code_points: RangeInclusive<usize>,
    /// The fields after the code points.
    pub fields: Vec<String>,
}

/// All that a file says.
#[derive(Default)]
pub(super) struct UcdFile {
    pub rows: Vec<UcdRecord>,
    /// The `@missing` lines, of which a later one overrides an earlier.
    pub defaults: Vec<UcdRecord>,
    /// Maps the value in a heading such as `# Bidi_Class=Left_To_Right` to that of the row below.
    pub short_names: HashMap<String, String>,
    /// The value in the latest heading, until a row follows it.
    heading: Option<String>,
}

impl UcdFile {
    pub fn read(input: impl Read) -> Result<Self, Error> {
        let (mut records, mut lines) = (Self::default(), Lines::new(input, MAX_LINE_BYTES));
        let mut number: u64 = 0;
        while let Some(line) = lines.next().map_err(Error::cannot_read)? {
            number += 1;
            records.push(line.text(), number).map_err(|fault| fault.on_line(number))?;
        }
        match records.rows.last() {
            None => Err(Error::new("there are no code points in it")),
            Some(row) if row.is_end("First") => Err(unpaired().on_line(row.line).into()),
            Some(_) => Ok(records),
        }
    }

    /// Takes one line of any kind.
    fn push(&mut self, text: &[u8], line: u64) -> Result<(), Fault> {
        if text.len() > MAX_LINE_BYTES {
            return Err(Fault::new(Cause::Line, "the line is longer than the limit of 1 MiB"));
        }
        let (data, comment): (&[u8], &[u8]) = cut_at_comment(text);
        if !data.is_empty() {
            self.push_row(UcdRecord::parse(data, line)?)?;
        } else if let Some(default) = comment.strip_prefix(b"@missing:") {
            self.defaults.push(UcdRecord::parse(cut_at_comment(default).0, line)?);
        } else if let Some((_, value)) = String::from_utf8_lossy(comment).split_once('=') {
            self.heading = (!comment.contains(&b' ')).then(|| value.to_owned());
        } else if comment.starts_with(b"Total") {
            self.heading = None;
        }
        if self.rows.len() > MAX_ROWS || self.defaults.len() > MAX_DEFAULTS {
            let message = format!(
                "this passes the limits of {MAX_ROWS} rows and {MAX_DEFAULTS} @missing lines"
            );
            return Err(Fault::new(Cause::Count, message));
        }
        Ok(())
    }

    /// Adds a row. UnicodeData.txt gives a range as two, `<…, First>` and `<…, Last>`, which become
    /// one.
    fn push_row(&mut self, mut row: UcdRecord) -> Result<(), Fault> {
        if let (Some(long), Some(short)) = (self.heading.take(), row.fields.first()) {
            self.short_names.insert(long, short.clone());
        }
        let opening: Option<usize> = (self.rows.last().filter(|last| last.is_end("First")))
            .map(|first| *first.code_points.start());
        match (opening, row.is_end("Last")) {
            (None, false) => {}
            (Some(first), true) if first <= *row.code_points.end() => {
                row.code_points = first..=*row.code_points.end();
                self.rows.pop();
            }
            _ => return Err(unpaired()),
        }
        self.rows.push(row);
        Ok(())
    }
}

impl UcdRecord {
    fn parse(data: &[u8], line: u64) -> Result<Self, Fault> {
        let mut cells = Line::split(data, Separator::SEMICOLON).texts();
        let key: &[u8] = cells.next().unwrap_or_default();
        let (first, last): (&[u8], &[u8]) = range_ends(key).unwrap_or((key, key));
        let ends = code_point(first).zip(code_point(last)).filter(|(first, last)| first <= last);
        let Some((first, last)) = ends else {
            let message: String = format!(
                "{} is neither a code point up to 10FFFF nor a range such as 0041..005A",
                Quoted(key)
            );
            return Err(Fault::new(Cause::Number, message));
        };
        let fields: Result<Vec<String>, _> =
            cells.map(|cell| String::from_utf8(cell.to_vec())).collect();
        let fields = fields.map_err(|_| Fault::new(Cause::Line, "a field is not UTF-8"))?;
        Ok(Self { line, code_points: first..=last, fields })
    }

    /// Whether the row is the `First` or the `Last` of such a range, as `which` asks.
    fn is_end(&self, which: &str) -> bool {
        let name: Option<&str> = self.fields.first().and_then(|name| name.strip_suffix('>'));
        name.and_then(|name| name.strip_suffix(which)).is_some_and(|name| name.ends_with(", "))
    }
}

/// Reads a code point, which has four to six hexadecimal digits.
pub(super) fn code_point(text: &[u8]) -> Option<usize> {
    let is_hex: bool = (4..=6).contains(&text.len()) && text.iter().all(u8::is_ascii_hexdigit);
    let digits: &str = std::str::from_utf8(text).ok().filter(|_| is_hex)?;
    usize::from_str_radix(digits, 16).ok().filter(|&value| value <= LAST_CODE_POINT)
}

/// What stands before any `#`, and what follows it.
fn cut_at_comment(text: &[u8]) -> (&[u8], &[u8]) {
    let mut parts = text.splitn(2, |&byte| byte == b'#').map(<[u8]>::trim_ascii);
    (parts.next().unwrap_or_default(), parts.next().unwrap_or_default())
}

fn unpaired() -> Fault {
    Fault::new(Cause::Line, "a `<…, First>` row needs its `<…, Last>` just below it")
}
