//! A line as the sniffer holds it, before the separator is known.
//!
//! Each line is kept with its role, and with a text from which any closing comment is cut. Comments
//! and open quotes have to be judged here without a dialect, so these tests try every separator
//! that the line has. They only steer the sniffer: rows are read again by the dialect.

use std::borrow::Cow;

use crate::text::line::{hashes, is_blank, starts_comment, trimmed};
use crate::text::normalise::normalised;
use crate::text::{CellKind, Line, ReadRequest, Separator};

/// What a line is in its file. A role may change when later lines are seen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LineRole {
    /// No cell has anything in it.
    Blank,
    Comment,
    /// A line of words above the data.
    Title,
    /// The number of queries that follow.
    Count,
    Header,
    Row,
}

/// A line, or several that a quoted cell joins.
#[derive(Clone)]
pub(super) struct HeldLine {
    /// Where the line starts among the bytes that the sniffer holds.
    pub start: usize,
    /// The number of its first line in the file.
    pub line: u64,
    pub role: LineRole,
    /// The line without its end, and without a comment after its cells.
    pub text: Vec<u8>,
    /// Whether normalising has changed the text. Only a line with no ASCII mark is normalised.
    pub is_normalised: bool,
    pub has_quotes: bool,
}

impl HeldLine {
    /// A line with the role of a row, unless it is blank or a comment.
    pub fn new(raw: &[u8], start: usize, line: u64, request: &ReadRequest<'_>) -> Self {
        let text: Cow<'_, [u8]> = if has_mark(raw, request) { raw.into() } else { normalised(raw) };
        let has_quotes: bool = request.hints.allows_quotes();
        let role: LineRole = match request.hints.split(&text) {
            _ if request.hints.allows_comments() && starts_comment(trimmed(&text)) => {
                LineRole::Comment
            }
            line if line.texts().all(<[u8]>::is_empty) => LineRole::Blank,
            _ => LineRole::Row,
        };
        let comment: Option<usize> = (role == LineRole::Row && request.hints.allows_comments())
            .then(|| comment_in(&text, request))
            .flatten();
        let is_normalised: bool = text.len() < raw.len();
        let text: Vec<u8> = comment.map_or(&text[..], |at| text[..at].trim_ascii_end()).to_vec();
        Self { start, line, role, text, is_normalised, has_quotes }
    }

    pub fn split(&self, separator: Separator) -> Line<'_> {
        Line { text: &self.text, separator, has_quotes: self.has_quotes }
    }
}

pub(super) fn has_even_quotes(text: &[u8]) -> bool {
    memchr::memchr_iter(b'"', text).count() % 2 == 0
}

/// Whether the text has a separator other than spaces, outside quotes.
fn has_mark(text: &[u8], request: &ReadRequest<'_>) -> bool {
    let given = request.hints.delimiter.filter(|&given| given != Separator::BLANKS);
    Separator::MARKS.into_iter().chain(given).any(|mark| mark.is_in(text))
}

/// Where a comment starts after a line's cells. More cells after a `#` show that it is text, unless
/// it follows a number.
fn comment_in(text: &[u8], request: &ReadRequest<'_>) -> Option<usize> {
    let at: usize = hashes(text).next()?;
    let last_cell: &[u8] = request.hints.split(&text[..at]).texts().last()?;
    let is_own_cell: bool = matches!(text[at + 1..], [] | [b'\t', ..]) && has_mark(text, request);
    let is_in_text: bool = !is_blank(text[at - 1]) || is_own_cell || has_mark(&text[at..], request);
    (!is_in_text || (!is_own_cell && request.vocabulary.is_value(last_cell, CellKind::Key)))
        .then_some(at)
}

/// Whether a quoted cell goes on in the next line. The first cell counts only if `may_be_first`.
pub(super) fn opens_quote(raw: &[u8], may_be_first: bool, request: &ReadRequest<'_>) -> bool {
    // A writer that quotes a cell doubles the quotes in it, so those of a whole row come in pairs.
    if has_even_quotes(raw) || !request.hints.allows_quotes() {
        return false;
    }
    let held_line = HeldLine::new(raw, 0, 0, request);
    let marks: Vec<Separator> =
        Separator::MARKS.into_iter().filter(|mark| mark.is_in(raw)).collect();
    let candidates: Vec<Separator> = match request.hints.delimiter {
        None if !marks.is_empty() => marks,
        given => vec![given.unwrap_or(Separator::TAB)],
    };
    let is_open = |separator: Separator| {
        held_line.split(separator).ends().skip(usize::from(!may_be_first)).any(|end| end.is_open)
    };
    held_line.role == LineRole::Row && candidates.into_iter().any(is_open)
}
