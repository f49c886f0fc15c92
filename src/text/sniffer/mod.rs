//! Dialect detection: looks at the start of a file once, and says what its [`Dialect`] is.
//!
//! ```text
//! Prices of 2024     title     It has a word, and no value where one is wanted.
//! # from the shop    comment
//! sku;price          header    It names the columns, is the last title, or has words above numbers.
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
mod header;
mod opening;
mod record;
mod separator;
mod titles;

pub(super) use header::{header_in_comment, names_the_columns};

use super::dialect::Header;
use super::event::Listener;
use super::plain_forms::raw_length;
use super::{Cause, Columns, Dialect, Event, InputError, Kind, Line, Note, Place, RawLine};
use super::{Request, Separator, Wanted, fault, formats, number};
use record::{Record, Role};

/// A file with more lines of words than this above its first row is not a table.
const MOST_TITLES: usize = 1000;
/// The most lines that the sniffer holds.
const MOST_LINES: usize = 1 << 17;
/// The sniffer stops holding lines once they pass this many bytes.
const MOST_BYTES: usize = 1 << 24;

/// The lines that are held so far, and what is known of them.
#[derive(Clone, Default)]
pub(super) struct Sniffer {
    /// The lines as they were read, to be replayed.
    bytes: Vec<u8>,
    records: Vec<Record>,
    /// While a quote keeps the last line open: where it starts in `bytes`, and its number.
    open: Option<(usize, u64)>,
    header: Option<Header>,
    /// A comment that names the columns, with its place in `records`. It is the header if the first
    /// row agrees.
    commented: Option<(usize, Header)>,
    /// How many rows to hold after the first.
    lookahead: usize,
    /// How many lines were given the role of a title as they came.
    titles: usize,
    has_count: bool,
    /// How many were given that of a row.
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
        request: &Request<'_>,
    ) -> Result<bool, InputError> {
        if self.rows == 0 && self.header.is_none() {
            formats::check_is_text(raw.text()).map_err(|fault| fault.on_line(line))?;
        }
        let (start, first_line) = self.open.unwrap_or((self.bytes.len(), line));
        self.bytes.extend_from_slice(raw.bytes());
        let is_open: bool = match self.open {
            Some(_) => record::has_even_quotes(raw.bytes()),
            // A title may well start with a quote that never closes.
            None => record::opens_quote(
                raw.text(),
                self.header.is_some() || self.rows > 0 || !request.has_anchor(),
                request,
            ),
        };
        self.open = is_open.then_some((start, first_line));
        if !is_open {
            self.add(start, first_line, request)?;
        }
        let is_full: bool = self.records.len() >= MOST_LINES || self.bytes.len() > MOST_BYTES;
        if is_full && self.rows == 0 && !is_open && self.titles == 0 {
            let fault = fault!(
                Cause::Header,
                "no row starts within {MOST_LINES} lines and 16 MiB; remove some above it"
            );
            return Err(fault.on_line(line));
        }
        let is_open_for_long: bool = is_open && self.bytes.len() - start > request.longest_line;
        Ok(self.rows > self.lookahead || self.titles > MOST_TITLES || is_full || is_open_for_long)
    }

    /// Adds the LF of a CRLF to the last line that is held.
    pub fn push_line_feed(&mut self) {
        self.bytes.push(b'\n');
    }

    /// Gives a role to the complete line, or lines, from `start` on in `bytes`.
    fn add(&mut self, start: usize, line: u64, request: &Request<'_>) -> Result<(), InputError> {
        let mut record =
            Record::new(RawLine::new(&self.bytes[start..]).text(), start, line, request);
        if record.role == Role::Row && self.rows == 0 {
            record.role = self.role_above_rows(&mut record, request)?;
        }
        if self.rows == 0
            && self.header.is_none()
            && matches!(record.role, Role::Comment | Role::Title)
        {
            let named: Option<Header> = header_in_comment(&record.text, request);
            self.commented = named.map(|one| (self.records.len(), one)).or(self.commented.take());
        }
        self.rows += usize::from(record.role == Role::Row);
        self.titles += usize::from(record.role == Role::Title);
        self.has_count |= record.role == Role::Count;
        self.records.push(record);
        Ok(())
    }

    /// The role of a line with cells that comes before any row: header, title, count or first row.
    fn role_above_rows(
        &mut self,
        record: &mut Record,
        request: &Request<'_>,
    ) -> Result<Role, InputError> {
        let named: Option<Header> =
            header::named(record, request).map_err(|fault| fault.on_line(record.line))?;
        // A title may have a column's name among its words, so a later header with marks replaces
        // one that blanks separate.
        let is_better = |new: &Header| {
            let is_prose = |one: &Header| one.separator == Separator::BLANKS;
            self.header.as_ref().is_none_or(|old| is_prose(old) && !is_prose(new))
        };
        let vouched = || header::vouched(record, request).filter(|_| self.header.is_none());
        if let Some(header) = named.filter(is_better).or_else(vouched) {
            self.give_role(Role::Header, Role::Title);
            self.header = Some(header);
            return Ok(Role::Header);
        }
        let is_under_comment =
            |(_, header): &(usize, Header)| header::suits(header, &record.text, request);
        let is_title: bool = self.header.is_none()
            && !self.has_count
            && titles::is_title(&record.text, request)
            && !self.commented.as_ref().is_some_and(is_under_comment);
        if is_title {
            return titles::check_at_once(record, request).map(|()| Role::Title);
        }
        let cells: Line<'_> = request.hints.split(&record.text);
        let is_missing: bool = request.takes_missing && cells.texts().all(number::is_missing);
        let whole: &[u8] = RawLine::new(&self.bytes[record.start..]).text();
        let is_single = |header: &Header| Line::split(whole, header.separator).width() == 1;
        let is_alone: bool = cells.width() == 1 && self.header.as_ref().is_none_or(is_single);
        let is_count: bool = request.may_have_count && !self.has_count && is_alone && !is_missing;
        Ok(if is_count { Role::Count } else { Role::Row })
    }

    /// Changes the role of every line that has the `old` one.
    fn give_role(&mut self, old: Role, new: Role) {
        self.records.iter_mut().filter(|one| one.role == old).for_each(|one| one.role = new);
    }

    fn with_role(&self, role: Role) -> impl DoubleEndedIterator<Item = &Record> + Clone {
        self.records.iter().filter(move |record| record.role == role)
    }

    /// Decides on the dialect, and tells the listener of all that is above the rows. Returns the
    /// dialect, and the lines that are still to be read by it.
    pub fn finish(
        &mut self,
        request: &Request<'_>,
        listener: &mut Listener<'_>,
    ) -> Result<(Dialect, Vec<u8>), InputError> {
        if let Some((start, line)) = self.open {
            let text: &[u8] =
                RawLine::all_in(&self.bytes[start..]).next().map_or(&[], RawLine::text);
            self.records
                .push(Record { role: Role::Row, ..Record::new(text, start, line, request) });
        }
        if !(request.is_surely_rows || request.hints.delimiter.is_some()) {
            formats::check_is_rows(
                self.records.iter().map(|record| (record.line, &record.text[..])),
            )?;
        }
        let request: &Request<'_> = &self.with_kinds_settled(request);
        let mut notes: Vec<Note> = Vec::new();
        let separator: Separator = self.separator(request, &mut notes)?;
        self.settle_header(separator, request, &mut notes)?;
        let dialect: Dialect = self.dialect(separator, request)?;
        let first_unread: usize = self.first_unread(request, &mut notes)?;
        self.tell(first_unread, &dialect, request, listener)?;
        notes.into_iter().try_for_each(|note| listener(Event::Note(note)))?;
        let start: usize = self.records.get(first_unread).map_or(self.bytes.len(), |one| one.start);
        Ok((dialect, self.bytes.split_off(start)))
    }

    /// The request with [`Kind::Any`] settled by a vote: values if at least half of the rows have
    /// them, and otherwise text. With values, lines of words at the top become titles.
    fn with_kinds_settled<'a>(&mut self, request: &Request<'a>) -> Request<'a> {
        let mut settled: Request<'a> = request.clone();
        if request.vocabulary.values != Kind::Any {
            return settled;
        }
        settled.vocabulary.values = Kind::Value;
        let with_values =
            self.with_role(Role::Row).filter(|row| titles::has_values(&row.text, &settled));
        if request.needs_names() || 2 * with_values.count() < self.rows {
            settled.vocabulary.values = Kind::Text;
        } else if self.header.is_none() {
            let rows = self.records.iter_mut().filter(|one| one.role == Role::Row);
            rows.take_while(|one| titles::is_title(&one.text, &settled))
                .for_each(|one| one.role = Role::Title);
        }
        settled
    }

    /// Puts the dialect together, once the separator and the header are settled.
    fn dialect(
        &mut self,
        mut separator: Separator,
        request: &Request<'_>,
    ) -> Result<Dialect, InputError> {
        let columns: Option<Columns> = self.columns(separator, request)?;
        let (hints, values) = (request.hints, request.vocabulary.values);
        let is_single: bool = self.header.as_ref().is_some_and(|header| header.line().count() == 1)
            && columns.as_ref().is_none_or(|all| all.cells == 1);
        // One column shows no separator, so the blanks in its words are text.
        if is_single
            && !request.has_anchor()
            && separator == Separator::BLANKS
            && hints.delimiter.is_none()
        {
            separator = Separator::TAB;
        }
        let has_bare_numbers: bool = values.marks_a_row()
            && !matches!(request.wanted, Wanted::Chosen(_))
            && columns.as_ref().is_none_or(|all| all.wanted.len() == all.cells);
        let first: Option<&Record> =
            self.with_role(Role::Header).chain(self.with_role(Role::Row)).next();
        let mut above =
            self.records.iter().take_while(|one| !matches!(one.role, Role::Header | Role::Row));
        let shows_padding: bool = !has_bare_numbers && self.shows_padding(separator, request);
        let last_title: Option<&Record> = self.with_role(Role::Title).next_back();
        Ok(Dialect {
            separator,
            is_loose: has_bare_numbers && hints.delimiter.is_none(),
            is_full_width: first
                .is_some_and(|one| one.is_respelled && one.split(separator).count() > 1),
            has_quotes: hints.allows_quotes(),
            is_padded: hints.trim.or(shows_padding.then_some(true)),
            has_comments: above.any(|one| one.role == Role::Comment),
            values,
            title: last_title.filter(|_| self.header.is_none()).map(|one| one.text.clone()),
            header: self.header.clone(),
            columns,
        })
    }

    /// Whether some cell has blanks that cannot be part of it.
    fn shows_padding(&self, separator: Separator, request: &Request<'_>) -> bool {
        let is_padded = |record: &Record| {
            let may_be_text = |text: &[u8]| {
                record.role == Role::Row && !request.vocabulary.is_value(text, Kind::Value)
            };
            let mut cells = record.split(separator).cells();
            cells.any(|cell| {
                cell.is_padded() && !(cell.only_ends_in_blank() && may_be_text(cell.text))
            })
        };
        self.with_role(Role::Header).chain(self.with_role(Role::Row)).any(is_padded)
    }

    /// The place in `records` of the first line that is left to the reader of rows. An empty row is
    /// left to it if it may be a value.
    fn first_unread(
        &self,
        request: &Request<'_>,
        notes: &mut Vec<Note>,
    ) -> Result<usize, InputError> {
        let is_told = |one: &Record| matches!(one.role, Role::Title | Role::Header | Role::Count);
        let after_told: usize = self.records.iter().rposition(is_told).map_or(0, |last| last + 1);
        if self.header.as_ref().is_some_and(|one| !one.is_comment)
            && request.wanted != Wanted::EveryCell
        {
            return Ok(after_told);
        }
        let takes_empty: bool = request.vocabulary.takes_empty;
        let is_read = |one: &Record| match one.role {
            Role::Blank if takes_empty || request.takes_missing || !request.has_anchor() => {
                !one.text.is_empty()
            }
            Role::Blank => one.split(Separator::BLANKS).is_one_empty_cell(),
            role => role == Role::Row,
        };
        let may_be_empty_cell =
            |one: &&Record| one.text.is_empty() && takes_empty && after_told == 0;
        if let Some(first) = self.records.first().filter(may_be_empty_cell) {
            let is_single: bool = self
                .with_role(Role::Row)
                .all(|row| request.hints.split(&row.text).count() == 1 || !request.has_anchor());
            if is_single && request.is_list() {
                notes.push(request.doubt(
                    first.line,
                    Cause::Fields,
                    "this blank line may be a cell; write it as \"\" or remove it".into(),
                )?);
            }
        }
        let skipped: Option<usize> = self.records[after_told..].iter().position(is_read);
        Ok(skipped.map_or(self.records.len(), |skipped| after_told + skipped))
    }

    /// Gives the listener the events for the first `count` held lines, which are above the rows.
    fn tell(
        &self,
        count: usize,
        dialect: &Dialect,
        request: &Request<'_>,
        listener: &mut Listener<'_>,
    ) -> Result<(), InputError> {
        for (at, record) in self.records[..count].iter().enumerate() {
            let end: usize = self.records.get(at + 1).map_or(self.bytes.len(), |next| next.start);
            let raw = RawLine::new(&self.bytes[record.start..end]);
            // A list of every cell has no use for a header, so its user may not know of one.
            let is_unasked: bool =
                request.wanted == Wanted::EveryCell && request.hints.header.is_none();
            if record.role == Role::Title || (record.role == Role::Header && is_unasked) {
                listener(Event::Note(Note::of_title(record.line, &record.text)))?;
            }
            if record.role == Role::Count {
                let cell: &[u8] =
                    request.hints.split(&record.text).texts().next().unwrap_or_default();
                listener(Event::Count { cell, line: record.line })?;
            }
            listener(match dialect.header.as_ref().filter(|_| record.role == Role::Header) {
                Some(Header { text, .. }) => {
                    let length = if record.is_respelled {
                        raw_length(raw.text(), text.len())
                    } else {
                        text.len()
                    };
                    let (at, separator) = (raw.text_start() + length, dialect.separator_to_write());
                    Event::Header { raw, place: Place { at, separator, omitted: 0 } }
                }
                None => Event::Other(raw.bytes()),
            })?;
        }
        Ok(())
    }
}
