//! Dialect detection: looks at the start of a file once, and says what its [`Dialect`] is.
//!
//! ```text
//! Prices of 2024     title     It has a word, and no value where one is wanted.
//! # from the shop    comment
//! sku;price          header    It names the columns, is the last title, or has words over numbers.
//! 17;1,50            row       `;` is the one separator that leaves a key in the first column.
//! ```
//!
//! The sniffer works in two steps. [`Sniffer::push`] holds each line and gives it a provisional
//! role (see `held_line`), until there are enough rows. [`Sniffer::finish`] then decides, in this
//! order:
//!
//! 1. `separator` scores each candidate by how many rows fit it.
//! 2. `header` settles which line is the header. `first_row` judges one that looks like a row, and
//!    `titles` makes sure that no row is dropped as a title.
//! 3. `columns` finds the wanted columns, and the width of a row.
//!
//! The rules are heuristics, and lean on the types that the caller expects. Where two readings are
//! left, the error names the option that decides.

mod columns;
mod first_row;
mod header;
mod held_line;
mod separator;
mod titles;

pub(super) use header::{header_in_comment, names_the_columns};

use super::dialect::Header;
use super::event::Listener;
use super::normalise::raw_length;
use super::{
    Cause, CellKind, ColumnLayout, Dialect, Event, InputError, InsertionPoint, Line, Note,
};
use super::{RawLine, ReadRequest, Separator, WantedCells, fault, formats, number};
use held_line::{HeldLine, LineRole};

/// A file with more lines of words than this above its first row is not a table.
const MAX_TITLES: usize = 1000;
/// The most lines that the sniffer holds.
const MAX_LINES: usize = 1 << 17;
/// The sniffer stops holding lines once they pass this many bytes.
const MAX_BYTES: usize = 1 << 24;

/// The lines that are held so far, and what is known of them.
#[derive(Clone, Default)]
pub(super) struct Sniffer {
    /// The lines as they were read, to be replayed.
    bytes: Vec<u8>,
    held: Vec<HeldLine>,
    /// While a quote keeps the last line open: where it starts in `bytes`, and its number.
    open: Option<(usize, u64)>,
    header: Option<Header>,
    /// A comment that names the columns, with its place in `held`. It is the header if the first
    /// row agrees.
    commented_header: Option<(usize, Header)>,
    /// How many rows to hold after the first.
    lookahead: usize,
    /// How many lines were given the role of a title as they came.
    titles: usize,
    has_count: bool,
    /// How many lines were given the role of a row as they came.
    rows: usize,
}

impl Sniffer {
    pub fn new(lookahead: usize) -> Box<Self> {
        Box::new(Self { lookahead, ..Self::default() })
    }

    /// Holds a line, and says whether the sniffer has seen enough to decide.
    pub fn push(
        &mut self,
        raw: RawLine<'_>,
        line: u64,
        request: &ReadRequest<'_>,
    ) -> Result<bool, InputError> {
        if self.rows == 0 && self.header.is_none() {
            formats::check_is_text(raw.text()).map_err(|fault| fault.on_line(line))?;
        }
        let (start, first_line) = self.open.unwrap_or((self.bytes.len(), line));
        self.bytes.extend_from_slice(raw.bytes());
        let is_open: bool = match self.open {
            Some(_) => held_line::has_even_quotes(raw.bytes()),
            // A title may well start with a quote that never closes.
            None => held_line::opens_quote(
                raw.text(),
                self.header.is_some() || self.rows > 0 || !request.has_typed_column(),
                request,
            ),
        };
        self.open = is_open.then_some((start, first_line));
        if !is_open {
            self.add(start, first_line, request)?;
        }
        let is_full: bool = self.held.len() >= MAX_LINES || self.bytes.len() > MAX_BYTES;
        if is_full && self.rows == 0 && !is_open && self.titles == 0 {
            let fault = fault!(
                Cause::Header,
                "no row starts within {MAX_LINES} lines and 16 MiB; remove some above it"
            );
            return Err(fault.on_line(line));
        }
        let is_open_for_long: bool = is_open && self.bytes.len() - start > request.longest_line;
        Ok(self.rows > self.lookahead || self.titles > MAX_TITLES || is_full || is_open_for_long)
    }

    /// Adds the LF of a CRLF to the last line that is held.
    pub fn push_line_feed(&mut self) {
        self.bytes.push(b'\n');
    }

    /// Gives a role to the complete line, or lines, from `start` on in `bytes`.
    fn add(
        &mut self,
        start: usize,
        line: u64,
        request: &ReadRequest<'_>,
    ) -> Result<(), InputError> {
        let mut held_line =
            HeldLine::new(RawLine::new(&self.bytes[start..]).text(), start, line, request);
        if held_line.role == LineRole::Row && self.rows == 0 {
            held_line.role = self.role_above_rows(&mut held_line, request)?;
        }
        if self.rows == 0
            && self.header.is_none()
            && matches!(held_line.role, LineRole::Comment | LineRole::Title)
        {
            let named: Option<Header> = header_in_comment(&held_line.text, request);
            self.commented_header =
                named.map(|one| (self.held.len(), one)).or(self.commented_header.take());
        }
        self.rows += usize::from(held_line.role == LineRole::Row);
        self.titles += usize::from(held_line.role == LineRole::Title);
        self.has_count |= held_line.role == LineRole::Count;
        self.held.push(held_line);
        Ok(())
    }

    /// The role of a line with cells that comes before any row: header, title, count or first row.
    fn role_above_rows(
        &mut self,
        held_line: &mut HeldLine,
        request: &ReadRequest<'_>,
    ) -> Result<LineRole, InputError> {
        let named: Option<Header> =
            header::named(held_line, request).map_err(|fault| fault.on_line(held_line.line))?;
        // A title may have a column's name among its words, so a later header with marks replaces
        // one that blanks separate.
        let is_better = |new: &Header| {
            let is_prose = |one: &Header| one.separator == Separator::BLANKS;
            self.header.as_ref().is_none_or(|old| is_prose(old) && !is_prose(new))
        };
        let declared = || header::declared(held_line, request).filter(|_| self.header.is_none());
        if let Some(header) = named.filter(is_better).or_else(declared) {
            self.change_role(LineRole::Header, LineRole::Title);
            self.header = Some(header);
            return Ok(LineRole::Header);
        }
        let is_under_comment =
            |(_, header): &(usize, Header)| header::suits(header, &held_line.text, request);
        let is_title: bool = self.header.is_none()
            && !self.has_count
            && titles::is_title(&held_line.text, request)
            && !self.commented_header.as_ref().is_some_and(is_under_comment);
        if is_title {
            return titles::check_at_once(held_line, request).map(|()| LineRole::Title);
        }
        let cells: Line<'_> = request.hints.split(&held_line.text);
        let is_missing: bool = request.takes_missing && cells.texts().all(number::is_missing);
        let whole: &[u8] = RawLine::new(&self.bytes[held_line.start..]).text();
        let is_single = |header: &Header| Line::split(whole, header.separator).width() == 1;
        let is_alone: bool = cells.width() == 1 && self.header.as_ref().is_none_or(is_single);
        let is_count: bool = request.may_have_count && !self.has_count && is_alone && !is_missing;
        Ok(if is_count { LineRole::Count } else { LineRole::Row })
    }

    /// Changes the role of every line that has the `old` one.
    fn change_role(&mut self, old: LineRole, new: LineRole) {
        self.held.iter_mut().filter(|one| one.role == old).for_each(|one| one.role = new);
    }

    fn with_role(&self, role: LineRole) -> impl DoubleEndedIterator<Item = &HeldLine> + Clone {
        self.held.iter().filter(move |held_line| held_line.role == role)
    }

    /// Decides on the dialect, and tells the listener of all that is above the rows. Returns the
    /// dialect, and the lines that are still to be read by it.
    pub fn finish(
        &mut self,
        request: &ReadRequest<'_>,
        listener: &mut Listener<'_>,
    ) -> Result<(Dialect, Vec<u8>), InputError> {
        // A line whose quote never closes is a row, so that the reader of rows reports it.
        if let Some((start, line)) = self.open {
            self.rows += 1;
            let text: &[u8] =
                RawLine::all_in(&self.bytes[start..]).next().map_or(&[], RawLine::text);
            self.held.push(HeldLine {
                role: LineRole::Row,
                ..HeldLine::new(text, start, line, request)
            });
        }
        if !(request.is_surely_rows || request.hints.delimiter.is_some()) {
            formats::check_is_rows(
                self.held.iter().map(|held_line| (held_line.line, &held_line.text[..])),
            )?;
        }
        let request: &ReadRequest<'_> = &self.with_kinds_settled(request);
        let mut notes: Vec<Note> = Vec::new();
        let separator: Separator = self.separator(request, &mut notes)?;
        self.settle_header(separator, request, &mut notes)?;
        let dialect: Dialect = self.dialect(separator, request)?;
        let first_unread: usize = self.first_unread(request, &mut notes)?;
        self.report_preamble(first_unread, &dialect, request, listener)?;
        notes.into_iter().try_for_each(|note| listener(Event::Note(note)))?;
        let start: usize = self.held.get(first_unread).map_or(self.bytes.len(), |one| one.start);
        Ok((dialect, self.bytes.split_off(start)))
    }

    /// The request with [`CellKind::Any`] settled by a vote: values if at least half of the rows
    /// have them, and otherwise text. With values, lines of words at the top become titles.
    fn with_kinds_settled<'a>(&mut self, request: &ReadRequest<'a>) -> ReadRequest<'a> {
        let mut settled: ReadRequest<'a> = request.clone();
        if request.vocabulary.values != CellKind::Any {
            return settled;
        }
        settled.vocabulary.values = CellKind::Value;
        let with_values =
            self.with_role(LineRole::Row).filter(|row| titles::has_values(&row.text, &settled));
        if request.needs_names() || 2 * with_values.count() < self.rows {
            settled.vocabulary.values = CellKind::Text;
        } else if self.header.is_none() {
            let rows = self.held.iter_mut().filter(|one| one.role == LineRole::Row);
            rows.take_while(|one| titles::is_title(&one.text, &settled))
                .for_each(|one| one.role = LineRole::Title);
        }
        settled
    }

    /// Puts the dialect together, once the separator and the header are settled.
    fn dialect(
        &mut self,
        mut separator: Separator,
        request: &ReadRequest<'_>,
    ) -> Result<Dialect, InputError> {
        let columns: Option<ColumnLayout> = self.columns(separator, request)?;
        let (hints, values) = (request.hints, request.vocabulary.values);
        let is_single: bool = self.header.as_ref().is_some_and(|header| header.line().count() == 1)
            && columns.as_ref().is_none_or(|all| all.cells == 1);
        // One column shows no separator, so the blanks in its words are text.
        if is_single
            && !request.has_typed_column()
            && separator == Separator::BLANKS
            && hints.delimiter.is_none()
        {
            separator = Separator::TAB;
        }
        let has_bare_numbers: bool = values.is_typed()
            && !matches!(request.wanted, WantedCells::Chosen(_))
            && columns.as_ref().is_none_or(|all| all.wanted.len() == all.cells);
        let first: Option<&HeldLine> =
            self.with_role(LineRole::Header).chain(self.with_role(LineRole::Row)).next();
        let mut above = self
            .held
            .iter()
            .take_while(|one| !matches!(one.role, LineRole::Header | LineRole::Row));
        let shows_padding: bool = !has_bare_numbers && self.shows_padding(separator, request);
        let last_title: Option<&HeldLine> = self.with_role(LineRole::Title).next_back();
        Ok(Dialect {
            separator,
            separator_varies: has_bare_numbers && hints.delimiter.is_none(),
            is_full_width: first
                .is_some_and(|one| one.is_normalised && one.split(separator).count() > 1),
            has_quotes: hints.allows_quotes(),
            is_padded: hints.trim.or(shows_padding.then_some(true)),
            has_comments: above.any(|one| one.role == LineRole::Comment),
            values,
            title: last_title.filter(|_| self.header.is_none()).map(|one| one.text.clone()),
            header: self.header.clone(),
            columns,
        })
    }

    /// Whether some cell has blanks that cannot be part of it.
    fn shows_padding(&self, separator: Separator, request: &ReadRequest<'_>) -> bool {
        let is_padded = |held_line: &HeldLine| {
            let may_be_text = |text: &[u8]| {
                held_line.role == LineRole::Row
                    && !request.vocabulary.is_value(text, CellKind::Value)
            };
            let mut cells = held_line.split(separator).cells();
            cells.any(|cell| {
                cell.is_padded() && !(cell.only_ends_in_blank() && may_be_text(cell.text))
            })
        };
        self.with_role(LineRole::Header).chain(self.with_role(LineRole::Row)).any(is_padded)
    }

    /// The place in `held` of the first line that is left to the reader of rows. An empty row is
    /// left to it if it may be a value.
    fn first_unread(
        &self,
        request: &ReadRequest<'_>,
        notes: &mut Vec<Note>,
    ) -> Result<usize, InputError> {
        let is_preamble = |one: &HeldLine| {
            matches!(one.role, LineRole::Title | LineRole::Header | LineRole::Count)
        };
        let after_preamble: usize =
            self.held.iter().rposition(is_preamble).map_or(0, |last| last + 1);
        if self.header.as_ref().is_some_and(|one| !one.is_comment)
            && request.wanted != WantedCells::EveryCell
        {
            return Ok(after_preamble);
        }
        let takes_empty: bool = request.vocabulary.takes_empty;
        let is_read = |one: &HeldLine| match one.role {
            LineRole::Blank
                if takes_empty || request.takes_missing || !request.has_typed_column() =>
            {
                !one.text.is_empty()
            }
            LineRole::Blank => one.split(Separator::BLANKS).is_one_empty_cell(),
            role => role == LineRole::Row,
        };
        let may_be_empty_cell =
            |one: &&HeldLine| one.text.is_empty() && takes_empty && after_preamble == 0;
        if let Some(first) = self.held.first().filter(may_be_empty_cell) {
            let is_single: bool = self.with_role(LineRole::Row).all(|row| {
                request.hints.split(&row.text).count() == 1 || !request.has_typed_column()
            });
            if is_single && request.is_list() {
                notes.push(request.ambiguity(
                    first.line,
                    Cause::Fields,
                    "this blank line may be a cell; write it as \"\" or remove it".into(),
                )?);
            }
        }
        let skipped: Option<usize> = self.held[after_preamble..].iter().position(is_read);
        Ok(skipped.map_or(self.held.len(), |skipped| after_preamble + skipped))
    }

    /// Gives the listener the events for the first `count` held lines, which are above the rows.
    fn report_preamble(
        &self,
        count: usize,
        dialect: &Dialect,
        request: &ReadRequest<'_>,
        listener: &mut Listener<'_>,
    ) -> Result<(), InputError> {
        for (at, held_line) in self.held[..count].iter().enumerate() {
            let end: usize = self.held.get(at + 1).map_or(self.bytes.len(), |next| next.start);
            let raw = RawLine::new(&self.bytes[held_line.start..end]);
            // A list of every cell has no use for a header, so its user may not know of one.
            let is_unasked: bool =
                request.wanted == WantedCells::EveryCell && request.hints.header.is_none();
            if held_line.role == LineRole::Title
                || (held_line.role == LineRole::Header && is_unasked)
            {
                listener(Event::Note(Note::of_title(held_line.line, &held_line.text)))?;
            }
            if held_line.role == LineRole::Count {
                let cell: &[u8] =
                    request.hints.split(&held_line.text).texts().next().unwrap_or_default();
                listener(Event::Count { cell, line: held_line.line })?;
            }
            listener(
                match dialect.header.as_ref().filter(|_| held_line.role == LineRole::Header) {
                    Some(Header { text, .. }) => {
                        let length = if held_line.is_normalised {
                            raw_length(raw.text(), text.len())
                        } else {
                            text.len()
                        };
                        let (at, separator) =
                            (raw.text_start() + length, dialect.separator_to_write());
                        Event::Header { raw, place: InsertionPoint { at, separator, omitted: 0 } }
                    }
                    None => Event::Other(raw.bytes()),
                },
            )?;
        }
        Ok(())
    }
}
