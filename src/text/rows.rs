//! The one reader: it takes lines, and tells a listener of rows, headers and all that it skips.
//!
//! A line that fits the header is read as RFC 4180 says. Any other is read on its own, where it
//! may have a comment, full-width characters, or another separator.

use std::sync::Arc;

use super::event::Listener;
use super::header::{Origin, Picked};
use super::line::{starts_comment, trimmed};
use super::number::{is_missing, is_numeric};
use super::open_row::OpenRow;
use super::preamble::{self, Preamble, Verdict};
use super::step::Step;
use super::{
    Cause, Event, Fault, Header, InputError, Line, Note, Quoted, RawLine, Request, Row, Separator,
    SkippedTitle, Wanted, formats,
};

#[derive(Clone)]
pub(crate) struct Rows<'a> {
    request: &'a Request<'a>,
    /// Until the first row.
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
        listener: &mut impl Listener,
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
    pub fn read_line_feed(&mut self, listener: &mut impl Listener) -> Result<(), InputError> {
        if let Some(open) = &mut self.open {
            open.bytes.push(b'\n');
            return Ok(());
        }
        let is_held = self.preamble.as_mut().is_some_and(|preamble| preamble.take_line_feed());
        if is_held { Ok(()) } else { listener(Event::LineFeed) }
    }

    /// Checks that the input may end here.
    pub fn finish(&mut self, listener: &mut impl Listener) -> Result<(), InputError> {
        match (&self.open, &mut self.preamble) {
            (Some(open), _) => Err(open.unclosed("never closes")),
            (_, Some(preamble)) if self.header.is_none() => preamble.finish(self.request, listener),
            _ => Ok(()),
        }
    }

    /// Reads a line, or all the lines of an open row.
    fn read_whole(&mut self, step: &mut Step<'_, impl Listener>) -> Result<(), InputError> {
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
            header.fits(&picked, is_numeric) && self.is_row_despite_hash(cells, step)?
        } else {
            header.fits(&picked, |cell| is_numeric(cell) || (takes_missing && is_missing(cell)))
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
    fn read_above_row(&mut self, step: &mut Step<'_, impl Listener>) -> Result<bool, InputError> {
        let (text, mut scratch) = (step.raw.text(), Vec::<u8>::new());
        let line = Line::scan(text, self.request.allows_comments(), &mut scratch);
        match (&mut self.preamble, &self.header) {
            (Some(preamble), None) => match preamble.read(line, step)? {
                Verdict::Preamble => return Ok(false),
                Verdict::Open(separator) => {
                    self.open = Some(OpenRow::new(step.raw, step.number, separator));
                    return Ok(false);
                }
                Verdict::Header(header) => {
                    (self.header, self.is_header_new) = (Some(Arc::new(header)), true);
                    return Ok(false);
                }
                Verdict::FirstRow(header) => {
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
                let header = header.above(row).map_err(|fault| fault.on_line(step.number))?;
                self.header = Some(Arc::new(header));
            }
        }
        Ok(true)
    }

    /// For a line that starts as a comment and fits the header. Unless the user has said which it
    /// is, `# 7` is taken for a row put out of use, and `# of wins` for text.
    fn is_row_despite_hash(
        &self,
        cells: Line<'_>,
        step: &mut Step<'_, impl Listener>,
    ) -> Result<bool, InputError> {
        if self.request.has_comments.is_some() {
            return Ok(false);
        }
        let first = cells.texts().next().unwrap_or_default();
        let after_hash = trimmed(first.strip_prefix(b"#").unwrap_or(first));
        if cells.separator == Separator::Tab && cells.text.starts_with(b"#\t") {
            return Ok(true);
        }
        let is_row =
            !after_hash.is_empty() && !after_hash.starts_with(b"\"") && !is_numeric(after_hash);
        if !(is_row && cells.has_open_quote()) {
            let taken_for = if is_row { "a row" } else { "a comment" };
            let message = format!(
                "{} could be a comment or a row, and looks more like {taken_for}; say which with \
                 --comments or --no-comments",
                Quoted(cells.text)
            );
            step.doubt(Cause::Line, message)?;
        }
        Ok(is_row)
    }

    /// Reads a line by its own rules. `by_header` is how the header would have split it.
    fn read_alone(
        &mut self,
        by_header: Option<(Line<'_>, Picked<'_>)>,
        step: &mut Step<'_, impl Listener>,
    ) -> Result<(), InputError> {
        let (text, mut scratch) = (step.raw.text(), Vec::<u8>::new());
        let line = Line::scan(text, self.request.allows_comments(), &mut scratch);
        let cells = if self.keeps_tabs(line) { line } else { line.untabbed() };
        let picked = Picked::from(cells, self.header());
        if picked.width == 0 {
            return self.read_blank(line, step);
        }
        let has_numbers = match self.header() {
            Some(header) => header.has_cells(&picked, is_numeric),
            None => picked.wanted[0].is_some_and(is_numeric),
        };
        if !has_numbers && self.read_repeated_header(line, step)? {
            return Ok(());
        }
        if let (Some(header), Some((split, as_split))) = (self.header(), by_header) {
            // With all its cells in place, a line's other punctuation is text.
            let is_whole = as_split.cells == header.cells && header.cells > 1;
            let has_text = header.columns.len() < header.width && !line.had_comment;
            let stays_split = !has_numbers || (has_text && header.separator != Separator::Blanks);
            if is_whole && stays_split {
                return self.tell_row(split, as_split, step);
            }
        }
        self.tell_row(cells, picked, step)
    }

    /// Tabs are mere blanks, except under a tabbed header or where they show a missing value.
    fn keeps_tabs(&self, line: Line<'_>) -> bool {
        if let Some(header) = self.header() {
            return header.separator == Separator::Tab;
        }
        let wanted = self.request.columns.len();
        self.request.takes_missing
            && line.cells().count() == wanted
            && line.untabbed().width() < wanted
    }

    /// Takes the line if it is a header, or the title again, as `cat` leaves them between files.
    fn read_repeated_header(
        &mut self,
        line: Line<'_>,
        step: &mut Step<'_, impl Listener>,
    ) -> Result<bool, InputError> {
        let (number, text) = (step.number, step.raw.text());
        let named =
            Header::named_in(text, line, self.request).map_err(|fault| fault.on_line(number))?;
        let same = self.header.as_deref().filter(|header| header.is_written()).and_then(|header| {
            let reading = [Line::split(text, header.separator), line]
                .into_iter()
                .find(|reading| reading.text == header.text)?;
            Some((header.clone(), reading))
        });
        if let Some((header, reading)) = named.or(same) {
            reading.check_quotes().map_err(|fault| fault.on_line(number))?;
            step.tell_header(&header, reading)?;
            (self.header, self.is_header_new) = (Some(Arc::new(header)), true);
            self.empty_row = None;
            return Ok(true);
        }
        if self.title.as_deref() != Some(text) {
            return Ok(false);
        }
        step.tell(Event::Note(Note::from(&SkippedTitle::new(number, line.text))))?;
        step.pass_over().map(|()| true)
    }

    fn read_blank(
        &mut self,
        line: Line<'_>,
        step: &mut Step<'_, impl Listener>,
    ) -> Result<(), InputError> {
        if line.had_comment {
            return self.read_comment(step);
        }
        let width = match (self.header(), self.request.wanted) {
            (Some(header), _) => header.cells,
            (None, Wanted::EveryCell) => self.last_width,
            (None, _) => self.request.columns.len(),
        };
        let is_row_wide = line.cells().count().max(1) == width;
        if is_row_wide && self.request.takes_missing {
            let picked = Picked {
                wanted: [Some(b""); super::MOST_COLUMNS],
                cells: width,
                width,
                is_open: false,
            };
            return self.tell_row(line, picked, step);
        }
        if line.is_one_empty_cell() {
            return Err(preamble::only_cell_is_empty().on_line(step.number));
        }
        if is_row_wide {
            self.empty_row.get_or_insert(step.number);
        }
        step.pass_over()
    }

    /// Under a header that was a comment, another such comment is the next file's header.
    fn read_comment(&mut self, step: &mut Step<'_, impl Listener>) -> Result<(), InputError> {
        let current = self.header.as_deref().filter(|header| header.origin == Origin::Comment);
        let next = current.and_then(|current| {
            let next = Header::in_comment(step.raw.text(), self.request)?;
            (next.cells == current.cells).then_some(Header { separator: current.separator, ..next })
        });
        let Some(header) = next else { return step.pass_over() };
        step.tell_header(&header, Line::split(step.raw.text(), header.separator))?;
        self.header = Some(Arc::new(header));
        Ok(())
    }

    fn tell_row(
        &mut self,
        cells: Line<'_>,
        picked: Picked<'_>,
        step: &mut Step<'_, impl Listener>,
    ) -> Result<(), InputError> {
        (self.preamble, self.is_header_new, self.last_width) = (None, false, picked.width);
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
