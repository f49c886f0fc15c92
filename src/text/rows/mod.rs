//! The one reader: it takes lines, and tells a listener of rows, headers and all that it skips.
//!
//! A line that fits the header is read as RFC 4180 says. Any other is read on its own, where it
//! may have a comment, full-width characters, or another separator.

mod strays;

use std::sync::Arc;

use super::event::Listener;
use super::header::{Origin, Picked};
use super::line::{starts_comment, trimmed};
use super::number::is_missing;
use super::open_row::OpenRow;
use super::preamble::{LineKind, Preamble};
use super::step::Step;
use super::{
    Cause, Event, Fault, Header, InputError, Line, Note, Quoted, RawLine, Request, Row, Separator,
    Wanted, formats,
};

#[derive(Clone)]
pub(crate) struct Rows<'a> {
    request: &'a Request<'a>,
    /// The preamble is there until the first row.
    preamble: Option<Box<Preamble>>,
    header: Option<Arc<Header>>,
    /// No row has been seen under the header yet.
    is_header_new: bool,
    /// The title above a file without a header.
    title: Option<Arc<[u8]>>,
    open: Option<OpenRow>,
    /// An empty row, which is worth a note if a full one follows.
    empty_row: Option<u64>,
    last_width: usize,
    lines: u64,
}

impl<'a> Rows<'a> {
    pub fn new(request: &'a Request<'a>) -> Self {
        Self {
            request,
            preamble: Some(Box::default()),
            header: None,
            is_header_new: false,
            title: None,
            open: None,
            empty_row: None,
            last_width: 0,
            lines: 0,
        }
    }

    /// A comment that names the usual columns in their usual order changes nothing, and is none.
    pub fn header(&self) -> Option<&Header> {
        let is_usual = matches!(self.request.wanted, Wanted::Usual { .. });
        let is_idle =
            |header: &Header| is_usual && header.origin == Origin::Comment && header.is_plain();
        self.header.as_deref().filter(|header| !is_idle(header))
    }

    pub fn lines(&self) -> u64 {
        self.lines
    }

    pub fn has_begun(&self) -> bool {
        self.preamble.is_none()
    }

    /// Whether the next line starts a row that depends on nothing but the header.
    pub fn is_between_rows(&self) -> bool {
        self.has_begun() && !self.is_header_new && self.open.is_none() && self.empty_row.is_none()
    }

    /// Counts lines that someone else has read, while [`Rows::is_between_rows`].
    pub fn skip(&mut self, lines: u64) {
        self.lines += lines;
    }

    /// A reader for a later part of the input, which assumes that it starts between rows.
    pub fn ahead(&self) -> Self {
        Self { is_header_new: false, open: None, empty_row: None, lines: 0, ..self.clone() }
    }

    /// Whether this reader would go on just as `ahead` does.
    pub fn has_reached(&self, ahead: &Self) -> bool {
        self.is_between_rows() && self.header == ahead.header
    }

    /// Moves past the lines that a reader from [`Rows::ahead`] has read.
    pub fn catch_up(&mut self, ahead: &Self) {
        let before = self.lines;
        *self = ahead.clone();
        self.lines += before;
        self.open.iter_mut().for_each(|open| open.line += before);
        self.empty_row.iter_mut().for_each(|line| *line += before);
    }

    pub fn read(
        &mut self,
        raw: RawLine<'_>,
        listener: &mut Listener<'_>,
    ) -> Result<(), InputError> {
        self.lines += 1;
        let request = self.request;
        let Some(mut open) = self.open.take() else {
            return self.read_whole(&mut Step {
                request,
                number: self.lines,
                raw,
                is_joined: false,
                listener,
            });
        };
        if !open.extend(raw, request.longest_line)? {
            self.open = Some(open);
            return Ok(());
        }
        let raw = RawLine::new(&open.bytes);
        self.read_whole(&mut Step { request, number: open.line, raw, is_joined: true, listener })
    }

    /// Takes the LF of a CRLF whose line has been read already.
    pub fn read_line_feed(&mut self, listener: &mut Listener<'_>) -> Result<(), InputError> {
        if let Some(open) = &mut self.open {
            open.bytes.push(b'\n');
            return Ok(());
        }
        let is_held = self.preamble.as_mut().is_some_and(|preamble| preamble.take_line_feed());
        if is_held { Ok(()) } else { listener(Event::LineFeed) }
    }

    /// Checks that the input may end here.
    pub fn finish(&mut self, listener: &mut Listener<'_>) -> Result<(), InputError> {
        match (&self.open, &mut self.preamble) {
            (Some(open), _) => Err(open.unclosed("never closes")),
            (_, Some(preamble)) if self.header.is_none() => preamble.finish(self.request, listener),
            _ => Ok(()),
        }
    }

    /// Reads a line, or all the lines of an open row.
    fn read_whole(&mut self, step: &mut Step<'_>) -> Result<(), InputError> {
        let (number, text) = (step.number, step.raw.text());
        let here = |fault: Fault| fault.on_line(number);
        if !self.has_begun() && self.header.is_none() {
            formats::check_is_text(text).map_err(here)?;
        }
        self.request.check_length(text).map_err(here)?;
        if !self.is_between_rows() && !self.read_above_row(step)? {
            return Ok(());
        }
        let Some(header) = self.header().filter(|header| step.is_joined || !header.is_full_width)
        else {
            return self.read_alone(None, step);
        };
        let cells = Line::split(text, header.separator);
        let picked = Picked::from(cells, Some(header));
        let takes_missing = self.request.takes_missing;
        let fits = if self.request.allows_comments() && starts_comment(trimmed(text)) {
            header.fits(&picked, |cell| self.request.vocabulary.may_follow_hash(cell))
                && self.is_row_despite_hash(cells, step)?
        } else if self.request.vocabulary.has_line_breaks && picked.is_open {
            picked.cells <= header.cells
        } else {
            header.fits(&picked, |cell| {
                self.request.accepts(cell) || (takes_missing && is_missing(cell))
            }) && !(self.request.vocabulary.may_repeat_header() && header.text == text)
        };
        if !fits && step.is_joined {
            let is_header = self.read_repeated_header(cells, step)?;
            if is_header { Ok(()) } else { self.tell_row(cells, picked, step) }
        } else if !fits {
            self.read_alone(Some((cells, picked)), step)
        } else if picked.is_open {
            self.open = Some(OpenRow::new(step.raw, number, cells.separator));
            Ok(())
        } else {
            self.tell_row(cells, picked, step)
        }
    }

    /// Deals with the top of the file and of each header. Returns whether the line is left to read.
    fn read_above_row(&mut self, step: &mut Step<'_>) -> Result<bool, InputError> {
        let (text, mut scratch) = (step.raw.text(), Vec::<u8>::new());
        let line = self.request.scan(text, &mut scratch);
        match (&mut self.preamble, &self.header) {
            (Some(preamble), None) => match preamble.read(line, step)? {
                LineKind::Preamble => return Ok(false),
                LineKind::Open(separator) => {
                    self.open = Some(OpenRow::new(step.raw, step.number, separator));
                    return Ok(false);
                }
                LineKind::Header(header) => {
                    (self.header, self.is_header_new) = (Some(Arc::new(header)), true);
                    return Ok(false);
                }
                LineKind::FirstRow(header) => {
                    self.title = preamble.last_title.take().map(|(_, title)| title.into());
                    (self.header, self.preamble) = (header.map(Arc::new), None);
                }
            },
            (Some(preamble), Some(header)) => {
                let is_lone = Line::split(text, header.separator).width() <= 1;
                if is_lone && !line.has_open_quote() && preamble.read_count(line, step)? {
                    return Ok(false);
                }
            }
            (None, _) => {}
        }
        if let Some(header) = self.header.as_deref().filter(|_| self.is_header_new) {
            let is_unseen = !header.has_row_names && !starts_comment(trimmed(text));
            if is_unseen && !line.is_blank() {
                let row = if line.had_comment && header.separator == Separator::Blanks {
                    line.text
                } else {
                    text
                };
                let header = header
                    .above(row, self.request.vocabulary.has_labels)
                    .map_err(|fault| fault.on_line(step.number))?;
                self.header = Some(Arc::new(header));
            }
        }
        Ok(true)
    }

    fn tell_row(
        &mut self,
        cells: Line<'_>,
        picked: Picked<'_>,
        step: &mut Step<'_>,
    ) -> Result<(), InputError> {
        let takes_empty: bool = self.request.vocabulary.takes_empty();
        self.last_width = if takes_empty { picked.cells } else { picked.width };
        (self.preamble, self.is_header_new) = (None, false);
        if let Some(line) = self.empty_row.take() {
            step.tell(Event::Note(Note::new(line, "skipped an empty row among the others")))?;
        }
        let row = Row { line: step.number, raw: step.raw, cells, picked, header: self.header() };
        self.check_shape(&row).map_err(|fault| fault.on_line(row.line))?;
        step.tell(Event::Row(&row))
    }

    fn check_shape(&self, row: &Row<'_>) -> Result<(), Fault> {
        if row.picked.is_open {
            row.cells.check_quotes()?;
        }
        let Some(header) = row.header else { return Ok(()) };
        let (cells, width) = (row.picked.cells, row.picked.width);
        let is_chosen = self.request.wanted == Wanted::Chosen;
        let reason = if width > header.width && header.limits_width {
            format!(
                "has more fields than its header: it has {width}, and the header has {}; quote a \
                 cell that holds a separator, or name every column",
                header.width
            )
        } else if header.has_row_names && cells < header.cells {
            "has fewer fields than the rows above, which start with a name; give it one".to_owned()
        } else if is_chosen && row.cells.separator != header.separator && width > 1 {
            "has another separator than the lines above; use one throughout".to_owned()
        } else {
            return Ok(());
        };
        Err(Fault::new(Cause::Fields, format!("{} {reason}", Quoted(row.cells.text))))
    }
}
