//! The scalar reader, which defines the input rules: it takes lines, and tells a listener of rows,
//! headers and all that it skips.
//!
//! It has two phases. The first lines go to the sniffer, which holds them until it knows the
//! dialect. They are then replayed, and read as any later line is. Where `cat` has left another
//! file's header among the rows, the sniffer starts again.
//!
//! ```text
//!            enough lines
//! Sniffing ───────────────▶ Reading
//!     ▲                        │
//!     └────────────────────────┘
//!         a different header
//! ```
//!
//! Others may read lines in its place. A kernel starts where [`Rows::between_rows`] allows, and
//! reports its lines with [`Rows::skip`]. A thread reads a later block speculatively with a reader
//! from [`Rows::speculative`], whose state [`Rows::adopt`] takes over if its assumption was right.

use std::borrow::Cow;
use std::sync::Arc;

use super::event::Listener;
use super::line::{CellEnd, hashes, starts_comment, trimmed};
use super::normalise::normalised;
use super::number::starts_as_number;
use super::open_row::OpenRow;
use super::row::ambiguous_hash;
use super::sniffer::{self, Sniffer};
use super::{
    Cause, CellKind, Dialect, Event, Fault, InputError, Line, Note, OtherColumns, RawLine,
};
use super::{Hints, ReadRequest, Row, Separator, WantedCells};
use crate::options::{Message, message};

/// The state of the reader between two lines.
#[derive(Clone)]
pub(crate) struct Rows<'a> {
    phase: ReadPhase,
    reader: RowReader<'a>,
    /// How many lines have been read.
    lines: u64,
    /// The last line that went back to the sniffer as a header. If that returns it as a row, it must
    /// not go round again.
    last_header: Option<u64>,
}

/// Whether the dialect is known yet.
#[derive(Clone)]
enum ReadPhase {
    Sniffing(Box<Sniffer>),
    Reading(Arc<Dialect>),
}

/// Reads lines by a known dialect, and holds what one line leaves for the next.
#[derive(Clone)]
struct RowReader<'a> {
    request: &'a ReadRequest<'a>,
    /// A row whose quote has not closed yet.
    open: Option<OpenRow>,
    /// The line of an empty row that was skipped. It is reported only if a full row follows.
    gap: Option<u64>,
    /// The width of the last row, which tells an empty row from a blank line in a file without
    /// columns.
    last_width: usize,
    /// Memory for each row's cell ends in turn.
    ends: Vec<CellEnd>,
}

/// What a line turns out to be.
enum LineOutcome {
    /// The line has been dealt with.
    Read,
    /// The line is the header of another file, with these bytes and this number, and has yet to be
    /// sniffed.
    Header(Vec<u8>, u64),
}

impl<'a> Rows<'a> {
    pub fn new(request: &'a ReadRequest<'a>) -> Self {
        let reader = RowReader { request, open: None, gap: None, last_width: 0, ends: Vec::new() };
        let phase = ReadPhase::Sniffing(Sniffer::new(request.lookahead));
        Self { phase, reader, lines: 0, last_header: None }
    }

    /// The file's dialect, once the sniffer has found it.
    pub fn dialect(&self) -> Option<&Dialect> {
        if let ReadPhase::Reading(dialect) = &self.phase { Some(dialect) } else { None }
    }

    /// How many lines have been read.
    pub fn lines(&self) -> u64 {
        self.lines
    }

    /// The dialect, if the next line starts a row that depends on nothing else.
    pub fn between_rows(&self) -> Option<&Dialect> {
        self.dialect().filter(|_| self.reader.open.is_none() && self.reader.gap.is_none())
    }

    /// Counts lines that a kernel or another thread has read, from [`Rows::between_rows`] on.
    pub fn skip(&mut self, lines: u64) {
        self.lines += lines;
    }

    /// A reader for a later part of the input. It assumes that the part starts between two rows and
    /// has the same dialect, and it counts lines from there.
    pub fn speculative(&self) -> Self {
        Self { phase: self.phase.clone(), ..Self::new(self.reader.request) }
    }

    /// Whether a speculative reader that went from the state `start` to `end` has read its lines
    /// just as this one would.
    pub fn can_adopt(&self, start: &Self, end: &Self) -> bool {
        end.dialect().is_some()
            && self.between_rows().is_some_and(|own| Some(own) == start.dialect())
    }

    /// Takes over the state of such a reader, and so moves past the lines that it has read.
    pub fn adopt(&mut self, speculative: &Self) {
        let before = self.lines;
        *self = speculative.clone();
        self.lines += before;
        self.reader.open.iter_mut().for_each(|open| open.line += before);
        self.reader.gap.iter_mut().for_each(|line| *line += before);
    }

    /// Takes the next line. While the sniffer holds lines, their events come later.
    pub fn read(
        &mut self,
        raw: RawLine<'_>,
        listener: &mut Listener<'_>,
    ) -> Result<(), InputError> {
        self.lines += 1;
        let request: &ReadRequest<'_> = self.reader.request;
        request.check_length(raw.text()).map_err(|fault| fault.on_line(self.lines))?;
        let is_ready: bool = match &mut self.phase {
            ReadPhase::Sniffing(sniffer) => sniffer.push(raw, self.lines, request)?,
            ReadPhase::Reading(dialect) => {
                match self.reader.read(raw, self.lines, dialect, listener)? {
                    LineOutcome::Read => false,
                    LineOutcome::Header(_, line) if self.last_header == Some(line) => {
                        let reason: &str = "this line names the columns, but cannot be read as a header; check its quotes";
                        return Err(Fault::new(Cause::Header, Message::from(reason)).on_line(line));
                    }
                    LineOutcome::Header(bytes, line) => {
                        self.last_header = Some(line);
                        let mut sniffer: Box<Sniffer> = Sniffer::new(0);
                        let is_ready: bool = sniffer.push(RawLine::new(&bytes), line, request)?;
                        (self.phase, self.reader.gap) = (ReadPhase::Sniffing(sniffer), None);
                        is_ready
                    }
                }
            }
        };
        if is_ready { self.read_held_lines(listener) } else { Ok(()) }
    }

    /// Takes the LF of a CRLF whose line has been read already.
    pub fn read_line_feed(&mut self, listener: &mut Listener<'_>) -> Result<(), InputError> {
        match (&mut self.phase, &mut self.reader.open) {
            (ReadPhase::Sniffing(sniffer), _) => sniffer.push_line_feed(),
            (_, Some(open)) => open.bytes.push(b'\n'),
            _ => listener(Event::LineFeed)?,
        }
        Ok(())
    }

    /// Reads any lines that the sniffer still holds, and checks that the input may end here.
    pub fn finish(&mut self, listener: &mut Listener<'_>) -> Result<(), InputError> {
        while self.dialect().is_none() {
            self.read_held_lines(listener)?;
        }
        self.reader.open.as_ref().map_or(Ok(()), |open| Err(open.unclosed("never closes")))
    }

    /// Has the sniffer decide, and replays the rows that it held.
    fn read_held_lines(&mut self, listener: &mut Listener<'_>) -> Result<(), InputError> {
        let ReadPhase::Sniffing(sniffer) = &mut self.phase else { return Ok(()) };
        let (dialect, held): (Dialect, Vec<u8>) = sniffer.finish(self.reader.request, listener)?;
        self.phase = ReadPhase::Reading(Arc::new(dialect));
        self.lines -= RawLine::all_in(&held).count() as u64;
        RawLine::all_in(&held).try_for_each(|raw| self.read(raw, listener))
    }
}

impl RowReader<'_> {
    /// Reads one line: as a comment, as a row, or as more of an open row.
    fn read(
        &mut self,
        raw: RawLine<'_>,
        number: u64,
        dialect: &Dialect,
        listener: &mut Listener<'_>,
    ) -> Result<LineOutcome, InputError> {
        let Some(mut open) = self.open.take() else {
            if self.is_comment(raw, number, dialect, listener)? {
                return self.read_comment(raw, number, dialect, listener);
            }
            return self.read_row(raw, number, dialect, listener);
        };
        let fits: bool = self.fits_without_quotes(raw, dialect);
        if !open.extend(raw, fits, self.request.longest_line)? {
            self.open = Some(open);
            return Ok(LineOutcome::Read);
        }
        if self.request.hints.quotes.is_none() {
            open.check_swallows_no_rows(dialect.columns.as_ref().map_or(1, |all| all.cells))?;
        }
        self.read_row(RawLine::new(&open.bytes), open.line, dialect, listener)
    }

    /// Whether the line would be a row by itself if quotes were text.
    fn fits_without_quotes(&mut self, raw: RawLine<'_>, dialect: &Dialect) -> bool {
        let line = Line { text: raw.text(), separator: dialect.separator, has_quotes: false };
        Row::split(0, raw, line, dialect, &mut self.ends).fits(self.request)
    }

    /// Whether a whole line is a comment.
    ///
    /// A line that starts with `# ` is one, unless it would also be a row. Then it is one only if
    /// the file has shown comments above its rows, and either guess gets a note.
    fn is_comment(
        &mut self,
        raw: RawLine<'_>,
        number: u64,
        dialect: &Dialect,
        listener: &mut Listener<'_>,
    ) -> Result<bool, InputError> {
        let (text, request) = (raw.text(), self.request);
        let starts_as_one: bool = request.hints.allows_comments() && starts_comment(trimmed(text));
        if !starts_as_one || request.hints.comments.is_some() || dialect.separator_varies {
            return Ok(starts_as_one);
        }
        let row = Row::split(number, raw, dialect.line(text, request), dialect, &mut self.ends);
        if !row.fits(request) && !row.is_open() {
            return Ok(true);
        }
        if dialect.separator == Separator::TAB && text.starts_with(b"#\t") {
            return Ok(false);
        }
        // `# 7` is most likely a row that is commented out, and `# of wins` a text.
        let is_text: bool = row.count() > 1
            && trimmed(&trimmed(text)[1..]).first().is_some_and(u8::is_ascii_alphabetic);
        let is_comment: bool = match dialect.has_comments {
            true => true,
            false if is_text && !request.is_list() => false,
            false => return Err(ambiguous_hash(text).on_line(number)),
        };
        let (taken_for, other) = if is_comment {
            ("a comment", Hints::COMMENTS.negated())
        } else {
            ("a row", Hints::COMMENTS)
        };
        let note = Note::new(
            number,
            message!("took this line for {taken_for}; if it is none, give {}", other),
        );
        listener(Event::Note(note)).map(|()| is_comment)
    }

    /// Passes a comment on. Under a header that was a comment, another such comment is the next
    /// file's header.
    fn read_comment(
        &mut self,
        raw: RawLine<'_>,
        number: u64,
        dialect: &Dialect,
        listener: &mut Listener<'_>,
    ) -> Result<LineOutcome, InputError> {
        let own = dialect.header.as_ref().filter(|header| header.is_comment);
        let next = own.and_then(|_| sniffer::header_in_comment(raw.text(), self.request));
        if own.zip(next).is_some_and(|(own, next)| own.line().count() == next.line().count()) {
            return Ok(LineOutcome::Header(raw.bytes().to_vec(), number));
        }
        listener(Event::Other(raw.bytes())).map(|()| LineOutcome::Read)
    }

    /// Reads a line, or all the lines of an open row.
    fn read_row(
        &mut self,
        raw: RawLine<'_>,
        number: u64,
        dialect: &Dialect,
        listener: &mut Listener<'_>,
    ) -> Result<LineOutcome, InputError> {
        let (request, here) = (self.request, |fault: Fault| fault.on_line(number));
        let text: Cow<'_, [u8]> =
            if dialect.normalises_rows() { normalised(raw.text()) } else { raw.text().into() };
        let first_hash: Option<usize> =
            hashes(&text).next().filter(|_| request.hints.allows_comments());
        let comment: Option<usize> = match first_hash {
            Some(_) if !dialect.separator_varies => {
                let whole =
                    Row::split(number, raw, dialect.line(&text, request), dialect, &mut self.ends);
                whole.comment(request).map_err(here)?
            }
            _ => first_hash,
        };
        let line: Line<'_> = dialect.line(&text[..comment.unwrap_or(text.len())], request);
        let mut row = Row::split(number, raw, line, dialect, &mut self.ends);
        row.has_comment = comment.is_some();

        if row.is_open() && dialect.spans_lines() {
            let fits: bool = self.fits_without_quotes(raw, dialect);
            self.open = Some(OpenRow::new(raw, number, dialect.separator, fits));
            return Ok(LineOutcome::Read);
        }
        if row.width == 0 && !line.is_one_empty_cell() {
            // An empty line with a row's count of cells, such as `,,`, may be a row of missing
            // values. Any other is just a blank line.
            let usual: usize = match (&dialect.columns, request.wanted) {
                (Some(columns), _) => columns.cells,
                (None, WantedCells::EveryCell)
                    if self.last_width == 0 && request.vocabulary.takes_empty =>
                {
                    row.count()
                }
                (None, WantedCells::EveryCell) => self.last_width,
                (None, _) => request.columns.len(),
            };
            let is_row_wide: bool = row.count() == usual && !row.has_comment;
            if !(is_row_wide && (request.takes_missing || request.vocabulary.takes_empty)) {
                self.gap = self.gap.or(is_row_wide.then_some(number));
                return listener(Event::Other(raw.bytes())).map(|()| LineOutcome::Read);
            }
        } else if may_be_heading(&row, request) {
            if let Some(outcome) = read_heading(&row, request, listener)? {
                self.gap = None;
                return Ok(outcome);
            }
        }
        if let Some(gap) = self.gap.take() {
            listener(Event::Note(note_on_gap(gap, request)?))?;
        }
        self.last_width = if request.vocabulary.takes_empty { row.count() } else { row.width };
        row.check(request).map_err(here)?;
        listener(Event::Row(&row)).map(|()| LineOutcome::Read)
    }
}

/// A quick test of whether a row could be a header or a title that comes again. Any text may be a
/// value, so where the first field is text, no row is.
#[inline]
fn may_be_heading(row: &Row<'_>, request: &ReadRequest<'_>) -> bool {
    let first: &[u8] = row.wanted(0).map_or(&[], |cell| cell.text);
    // A number is a row even if the header had the same text, as it is for the kernels.
    row.kind_of(0, request) != CellKind::Text && !starts_as_number(first)
}

/// Takes the row if it is a header or the title, as `cat` leaves them between files. Returns `None`
/// for an ordinary row.
fn read_heading(
    row: &Row<'_>,
    request: &ReadRequest<'_>,
    listener: &mut Listener<'_>,
) -> Result<Option<LineOutcome>, InputError> {
    let (raw, dialect, text) = (row.raw, row.dialect, row.raw.text());
    let is_this = |known: &[u8]| known == text || known == row.line.text;
    // A different header is not taken where all columns are wanted, since those that no name
    // chooses would change their places unnoticed.
    let may_differ: bool = row.kind_of(0, request).is_typed()
        && request.wanted != WantedCells::Chosen(OtherColumns::Wanted);
    if dialect.header.as_ref().is_some_and(|header| is_this(&header.text)) {
        listener(Event::Header { raw, place: row.insertion_point() })?;
    } else if dialect.title.as_deref().is_some_and(is_this) {
        listener(Event::Note(Note::of_title(row.number, text)))?;
        listener(Event::Other(raw.bytes()))?;
    } else {
        let has_gap: bool =
            request.takes_missing && row.wanted(0).is_some_and(|cell| cell.raw.is_empty());
        let is_header: bool = may_differ
            && !(has_gap && row.count() == dialect.columns.as_ref().map_or(0, |all| all.cells))
            && sniffer::names_the_columns(text, request);
        return Ok(is_header.then(|| LineOutcome::Header(raw.bytes().to_vec(), row.number)));
    }
    Ok(Some(LineOutcome::Read))
}

/// The note on an empty row among full ones. In a list it is an ambiguity, since an empty row that
/// stands for a value would shift every index after it.
fn note_on_gap(line: u64, request: &ReadRequest<'_>) -> Result<Note, InputError> {
    match request.is_list() {
        true => request.ambiguity(
            line,
            Cause::Fields,
            "this empty row may be a missing value; fill or remove it".into(),
        ),
        false => Ok(Note::new(line, "skipped an empty row among the others")),
    }
}
