//! The lines above the rows: titles, comments, a header and a count.

use super::event::Listener;
use super::guesses::{
    check_one_separator, confirmed, has_wanted_value, is_pandas_numbering, is_row_under,
    lacks_only_values, standing_in,
};
use super::number::is_missing;
use super::step::{Step, header_place};
use super::titles::{self, Title};
use super::{
    Cause, Column, Event, Fault, Header, InputError, Line, Note, Place, Quoted, RawLine, Request,
    Separator, Vocabulary, Wanted,
};

/// A file with more lines of words than this above its first number is not a table.
const MOST_TITLES: usize = 1000;

/// What a line turns out to be.
pub(super) enum LineKind {
    /// It has been dealt with, and the preamble goes on.
    Preamble,
    Header(Header),
    /// It is the first row, under this header.
    FirstRow(Option<Header>),
    /// It goes on in the next line.
    Open(Separator),
}

/// A line that is the header if the first row agrees. Until then it is held back.
#[derive(Clone)]
struct Candidate {
    header: Header,
    line: u64,
    bytes: Vec<u8>,
    place: Place,
    /// The note that it gets if it is no header.
    title: Option<Note>,
    /// Comments and the like, between it and the first row.
    following: Vec<u8>,
}

#[derive(Clone, Default)]
pub(super) struct Preamble {
    candidate: Option<Candidate>,
    titles: Vec<Title>,
    /// The last title, which `cat` may repeat.
    pub last_title: Option<(u64, Vec<u8>)>,
    /// A line of just `""`. It is an error, unless a title or header shows it to be above the data.
    empty_cell: Option<u64>,
    has_passed_header: bool,
    pub has_count: bool,
}

impl Preamble {
    /// `line` is the scan of the step's line.
    pub fn read(&mut self, line: Line<'_>, step: &mut Step<'_>) -> Result<LineKind, InputError> {
        let (request, number, text) = (step.request, step.number, step.raw.text());
        let here = |fault: Fault| fault.on_line(number);
        let takes_empty: bool = request.vocabulary.takes_empty();
        let is_a_missing_value = (request.takes_missing || takes_empty)
            && (request.has_header != Some(true) || (takes_empty && self.has_passed_header))
            && !(request.wanted == Wanted::Chosen && request.has_names())
            && (line.is_one_empty_cell() || (takes_empty && line.cells().count() > 1));
        if line.is_blank() && !is_a_missing_value {
            return self.read_blank(line, step).map(|()| LineKind::Preamble);
        }
        let header = self.header_in(line, text, request).map_err(here)?;
        let reading =
            header.as_ref().map_or(Line::split(text, line.separator), |&(_, reading)| reading);
        let may_go_on = !line.has_clear_comment()
            && (request.wanted == Wanted::Chosen || titles::reads_as_title(line, request));
        // A title may well start with a quote that never closes, but no later cell does.
        if may_go_on
            && reading.separator != Separator::Blanks
            && reading.cells().skip(1).any(|cell| cell.is_open)
            && !step.is_joined
        {
            return Ok(LineKind::Open(reading.separator));
        }
        if let Some((header, reading)) = header {
            reading.check_quotes().map_err(here)?;
            self.release(false, step.listener)?;
            (self.empty_cell, self.has_passed_header) = (None, true);
            step.tell_header(&header, reading)?;
            let is_only_skipped = request.wanted == Wanted::EveryCell;
            return Ok(if is_only_skipped { LineKind::Preamble } else { LineKind::Header(header) });
        }
        if self.is_title(line, text, request) {
            return self.read_title(line, step).map(|()| LineKind::Preamble);
        }
        self.check_no_empty_cell()?;
        if self.read_count(line, step)? {
            return Ok(LineKind::Preamble);
        }
        self.settle(line, step).map(LineKind::FirstRow)
    }

    /// Takes the line if it is the count: a lone number, where that cannot be a row.
    pub fn read_count(&mut self, line: Line<'_>, step: &mut Step<'_>) -> Result<bool, InputError> {
        if !step.request.may_have_count || self.has_count || line.untabbed().width() != 1 {
            return Ok(false);
        }
        let cell = line.untabbed().texts().next().unwrap_or_default();
        if step.request.takes_missing && is_missing(cell) {
            return Ok(false);
        }
        self.has_count = true;
        step.tell(Event::Count { cell, line: step.number })?;
        self.pass_over(step).map(|()| true)
    }

    /// Returns false unless the line before is being held back.
    pub fn take_line_feed(&mut self) -> bool {
        let Some(held) = &mut self.candidate else { return false };
        if held.following.is_empty() { &mut held.bytes } else { &mut held.following }.push(b'\n');
        true
    }

    /// Ends an input that has had no row or header.
    pub fn finish(
        &mut self,
        request: &Request<'_>,
        listener: &mut Listener<'_>,
    ) -> Result<(), InputError> {
        let is_lone_header = self.titles.len() == 1
            && self.candidate.as_ref().is_some_and(|held| held.header.cells > 1);
        self.release(is_lone_header, listener)?;
        self.check_no_empty_cell()?;
        match self.last_title {
            Some((line, _)) if !self.has_count && !is_lone_header => {
                Err(only_titles(request).on_line(line))
            }
            _ => Ok(()),
        }
    }

    fn check_no_empty_cell(&self) -> Result<(), InputError> {
        self.empty_cell.map_or(Ok(()), |line| Err(only_cell_is_empty().on_line(line)))
    }

    fn read_blank(&mut self, line: Line<'_>, step: &mut Step<'_>) -> Result<(), InputError> {
        if line.is_one_empty_cell() {
            self.empty_cell.get_or_insert(step.number);
        }
        if step.request.vocabulary.takes_empty() && step.raw.text().is_empty() {
            let message = "skipped a blank line above the rows; if it is a cell, write it as \"\"";
            step.tell(Event::Note(Note::new(step.number, message)))?;
        }
        match Header::in_comment(step.raw.text(), step.request) {
            Some(header) => {
                let reading = Line::split(step.raw.text(), header.separator);
                self.hold(header, reading, None, step)
            }
            None => self.pass_over(step),
        }
    }

    /// The header that names the wanted columns, or that the user has vouched for.
    fn header_in<'a>(
        &self,
        line: Line<'a>,
        text: &'a [u8],
        request: &Request<'_>,
    ) -> Result<Option<(Header, Line<'a>)>, Fault> {
        let named = Header::named_in(text, line, request)?;
        if named.is_some() || request.has_header != Some(true) || self.has_passed_header {
            return Ok(named);
        }
        let in_order: Vec<Column<'_>> = (0..request.columns.len()).map(Column::Numbered).collect();
        let is_usual = matches!(request.wanted, Wanted::Usual { .. });
        for reading in line.readings(text) {
            match Header::of(reading, if is_usual { &in_order } else { &request.columns })? {
                Some(header) if is_usual && header.width > in_order.len() => {
                    let message = "the header has more columns than a query; choose with --columns";
                    return Err(Fault::new(Cause::Header, message));
                }
                Some(header) => return Ok(Some((header, reading))),
                None => {}
            }
        }
        Ok(None)
    }

    fn is_title(&self, line: Line<'_>, text: &[u8], request: &Request<'_>) -> bool {
        let awaits_names: bool = request.wanted == Wanted::Chosen && request.has_names();
        let is_label: bool = (request.vocabulary.has_labels && self.has_passed_header)
            || (request.vocabulary.has_text_keys && !awaits_names);
        if self.has_count || request.has_header == Some(false) || is_label {
            return false;
        }
        if request.wanted != Wanted::Chosen {
            return titles::reads_as_title(line, request);
        }
        if self.candidate.as_ref().is_some_and(|held| is_row_under(&held.header, text, request)) {
            return false;
        }
        if request.has_names() {
            return titles::reads_as_title(line, request);
        }
        (self.last_title.is_none() && is_pandas_numbering(line))
            || (titles::reads_as_title(line, request) && !has_wanted_value(line, text, request))
    }

    fn read_title(&mut self, line: Line<'_>, step: &mut Step<'_>) -> Result<(), InputError> {
        let (request, number) = (step.request, step.number);
        let here = |fault: Fault| fault.on_line(number);
        let commented = Header::in_comment(step.raw.text(), request);
        if commented.is_none() {
            titles::check_above_queries(line, request).map_err(here)?;
        }
        if !matches!(request.wanted, Wanted::Usual { .. }) {
            titles::check_radix(line, request).and(titles::check_address(line)).map_err(here)?;
            if self.titles.len() == MOST_TITLES {
                return Err(here(only_titles(request)));
            }
            self.titles.push(Title::new(number, line, request));
        }
        (self.empty_cell, self.last_title) = (None, Some((number, step.raw.text().to_vec())));
        let title = Note::of_title(number, line.text);
        let is_by_number = request.wanted == Wanted::Chosen && !request.has_names();
        if is_by_number && lacks_only_values(line, request) {
            let message: String = format!(
                "{} may be a title, or a row with empty cells; say which with --no-header, or put \
                 `# ` before it",
                Quoted(line.text)
            );
            step.doubt(Cause::Header, message)?;
        }
        let numbered =
            if is_by_number { Header::of(line, &request.columns).map_err(here)? } else { None };
        match commented.or(numbered) {
            Some(header) => self.hold(header, line, Some(title), step),
            None => {
                step.tell(Event::Note(title))?;
                self.pass_over(step)
            }
        }
    }

    /// Decides, at the first row, what the lines above it were.
    fn settle(&mut self, row: Line<'_>, step: &mut Step<'_>) -> Result<Option<Header>, InputError> {
        let (request, text) = (step.request, step.raw.text());
        let header = self.candidate.as_ref().and_then(|held| confirmed(&held.header, row, text));
        let is_pandas = header
            .as_ref()
            .is_some_and(|header| is_pandas_numbering(Line::split(&header.text, header.separator)));
        if is_pandas && row.texts().next() == Some(b"0") {
            self.titles.clear();
        }
        self.release(header.is_some(), step.listener)?;
        if let Some(note) = titles::first_doubt(&self.titles, row.untabbed(), request)? {
            step.tell(Event::Note(note))?;
        }
        let Vocabulary { has_text_keys, has_whole_lines, .. } = request.vocabulary;
        if header.is_none()
            && (has_whole_lines || (has_text_keys && request.wanted != Wanted::Chosen))
        {
            return whole_lines(row, step).map(Some);
        }
        if header.is_none() && has_text_keys {
            check_one_separator(row, text).map_err(|fault| fault.on_line(step.number))?;
        }
        if header.is_some() || request.wanted != Wanted::Chosen {
            return Ok(header);
        }
        if request.has_names() {
            return Err(request.no_header().on_line(step.number));
        }
        Ok(Some(standing_in(row, text, request)))
    }

    fn hold(
        &mut self,
        header: Header,
        reading: Line<'_>,
        title: Option<Note>,
        step: &mut Step<'_>,
    ) -> Result<(), InputError> {
        self.release(false, step.listener)?;
        self.candidate = Some(Candidate {
            place: header_place(step.raw, &header, reading),
            header,
            line: step.number,
            bytes: step.raw.bytes().to_vec(),
            title,
            following: Vec::new(),
        });
        Ok(())
    }

    fn pass_over(&mut self, step: &mut Step<'_>) -> Result<(), InputError> {
        let Some(held) = &mut self.candidate else { return step.pass_over() };
        if held.following.len() > step.request.longest_line {
            let message = "the rows start too far below this header; move it down to them";
            return Err(Fault::new(Cause::Header, message).on_line(held.line));
        }
        held.following.extend_from_slice(step.raw.bytes());
        Ok(())
    }

    fn release(&mut self, is_header: bool, listener: &mut Listener<'_>) -> Result<(), InputError> {
        let Some(held) = self.candidate.take() else { return Ok(()) };
        if is_header {
            let raw = RawLine::new(&held.bytes);
            listener(Event::Header { raw, place: held.place })?;
        } else {
            held.title.map_or(Ok(()), |title| listener(Event::Note(title)))?;
            listener(Event::Other(&held.bytes))?;
        }
        if held.following.is_empty() { Ok(()) } else { listener(Event::Other(&held.following)) }
    }
}

/// Without a header or a choice of columns, each line is one text.
fn whole_lines(row: Line<'_>, step: &mut Step<'_>) -> Result<Header, InputError> {
    if matches!(row.separator, Separator::Comma | Separator::Semicolon) && row.width() > 1 {
        let (text, option) = (Quoted(row.text), step.request.options.column);
        step.doubt(
            Cause::Fields,
            format!(
                "{text} may be one text or several cells; put it in quotes, or choose with {option}"
            ),
        )?;
    }
    Ok(Header::of_whole_lines())
}

pub(super) fn only_cell_is_empty() -> Fault {
    Fault::new(Cause::Number, "the only cell is empty, but needs a number; fill it, or remove it")
}

fn only_titles(request: &Request<'_>) -> Fault {
    let message = match request.wanted {
        Wanted::Chosen if request.has_names() => return request.no_header(),
        Wanted::Usual { .. } => format!(
            "every line reads as a title, so there are no queries; name the columns {} in a \
             header, or choose them with --columns",
            request.names().collect::<Vec<&str>>().join(", ")
        ),
        _ if request.vocabulary.has_ranges => {
            format!(
                "there are no keys up to here, only titles; choose their column with {}",
                request.options.key_column
            )
        }
        _ => "there are no values up to here, only titles; give lines of numbers, or choose a \
              column that holds them"
            .to_owned(),
    };
    Fault::new(Cause::Header, message)
}
