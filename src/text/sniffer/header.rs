//! Decides which line is the header. The first of these rules that holds decides:
//!
//! 1. The line names the wanted columns, or the user has said that there is a header.
//! 2. It looks like a row, but has a word above a column of numbers, or a heading of the other file
//!    of a join. `first_row` judges that.
//! 3. It is the last title, and has cells as the rows do.
//!
//! Otherwise there is no header. The first rule is tried on each line as it comes, with every
//! separator that the line has. The others wait until the separator is known.

use std::cmp::Reverse;

use super::first_row::{FirstRow, HeaderVerdict};
use super::held_line::{HeldLine, LineRole};
use super::{MAX_TITLES, Sniffer};
use crate::options::{Message, message};
use crate::text::dialect::Header;
use crate::text::line::{hashes, trimmed};
use crate::text::{Cause, ColumnRef, Fault, Hints, InputError, Line, Note, Quoted, ReadRequest};
use crate::text::{Separator, WantedCells, first_few};

/// The places of the cells that have this name, in any letter case.
pub(super) fn places_named(line: Line<'_>, name: &str) -> Vec<usize> {
    let name: String = name.to_lowercase();
    let is_named = |text: &[u8]| match text.is_ascii() {
        true => text.eq_ignore_ascii_case(name.as_bytes()),
        false => String::from_utf8_lossy(text).to_lowercase() == name,
    };
    line.texts().enumerate().filter(|(_, text)| is_named(text)).map(|(place, _)| place).collect()
}

/// Whether some of the wanted columns have names, and the header has all those columns.
pub(super) fn has_names(header: &Header, request: &ReadRequest<'_>) -> bool {
    request.names().next().is_some() && has_columns(header.line(), &request.columns)
}

/// Whether the line has each of these columns: a cell with its name, or enough cells for its
/// number.
fn has_columns(line: Line<'_>, columns: &[ColumnRef<'_>]) -> bool {
    let width: usize = line.width();
    columns.iter().all(|column| match *column {
        ColumnRef::Named(name) => !places_named(line, name).is_empty(),
        ColumnRef::Numbered(place) => place < width,
    })
}

/// Each way to split a line, the likeliest first. The last is a tab, which takes a line without one
/// whole.
fn separators(text: &[u8], request: &ReadRequest<'_>) -> Vec<Separator> {
    match request.hints.delimiter {
        Some(given) => vec![given],
        None => Separator::all_in(text).chain([Separator::TAB]).collect(),
    }
}

/// The line as a header, split in each of those ways.
fn readings(
    text: &[u8],
    is_comment: bool,
    request: &ReadRequest<'_>,
) -> impl Iterator<Item = Header> {
    let has_quotes: bool = request.hints.allows_quotes();
    let header = move |separator| Header { text: text.to_vec(), separator, has_quotes, is_comment };
    separators(text, request).into_iter().map(header)
}

/// The first reading of the line that has all the wanted columns, if any are wanted by name.
fn naming(text: &[u8], is_comment: bool, request: &ReadRequest<'_>) -> Option<Header> {
    request.names().next().filter(|_| request.hints.header != Some(false))?;
    readings(text, is_comment, request).find(|header| has_names(header, request))
}

/// The line as a header, if it names the wanted columns. Among keys of text, a phrase that merely
/// has the heading among its words is ambiguous.
pub(super) fn named(
    held_line: &HeldLine,
    request: &ReadRequest<'_>,
) -> Result<Option<Header>, Fault> {
    let before_comment =
        || hashes(&held_line.text).next().map(|at| held_line.text[..at].trim_ascii_end());
    let header: Option<Header> = naming(&held_line.text, false, request)
        .or_else(|| naming(before_comment()?, false, request));
    let is_phrase = |one: &Header| one.separator == Separator::BLANKS && one.line().count() > 1;
    let is_asked: bool = request.hints.header.is_some() || request.hints.delimiter.is_some();
    if request.is_usual()
        && !request.has_typed_column()
        && !is_asked
        && header.as_ref().is_some_and(is_phrase)
    {
        return Err(Fault::new(
            Cause::Header,
            may_be_header(held_line, "has the heading of the keys among its words"),
        ));
    }
    Ok(header)
}

/// Whether a line among the rows is a header, as `cat` leaves between files.
pub(in crate::text) fn names_the_columns(text: &[u8], request: &ReadRequest<'_>) -> bool {
    matches!(named(&HeldLine::new(text, 0, 0, request), request), Ok(Some(_)))
}

/// The header in a line that starts with `#`, if it names each of the wanted columns once.
pub(in crate::text) fn header_in_comment(text: &[u8], request: &ReadRequest<'_>) -> Option<Header> {
    let is_clear =
        |one: &Header| request.names().all(|name| places_named(one.line(), name).len() == 1);
    trimmed(text).starts_with(b"#").then(|| naming(text, true, request))?.filter(is_clear)
}

/// The header that the user says there is, if this line is wide enough to be it.
pub(super) fn declared(held_line: &HeldLine, request: &ReadRequest<'_>) -> Option<Header> {
    let in_order: Vec<ColumnRef<'_>> =
        (0..request.columns.len()).map(ColumnRef::Numbered).collect();
    let columns: &[ColumnRef<'_>] = if request.is_usual() { &in_order } else { &request.columns };
    request.hints.header.filter(|&has_one| has_one)?;
    readings(&held_line.text, false, request).find(|header| has_columns(header.line(), columns))
}

/// The separator by which a row has as many cells as a header that is a comment.
pub(super) fn separator_under(
    header: &Header,
    row: &[u8],
    request: &ReadRequest<'_>,
) -> Option<Separator> {
    let is_as_wide = |&separator: &Separator| {
        Line { text: row, separator, ..header.line() }.count() == header.line().count()
    };
    separators(row, request).into_iter().find(is_as_wide)
}

/// Whether a line could be a row under a header that is a comment: it is as wide, and has no word
/// in a typed column.
pub(super) fn suits(header: &Header, row: &[u8], request: &ReadRequest<'_>) -> bool {
    let Some(separator) = separator_under(header, row, request) else { return false };
    request.columns.iter().enumerate().all(|(field, column)| {
        let (kind, Some(name)) = (request.vocabulary.kind_of(field), column.name()) else {
            return true;
        };
        let cell: Option<&[u8]> = Line { text: row, separator, ..header.line() }
            .texts()
            .nth(places_named(header.line(), name)[0]);
        !kind.is_typed() || cell.is_some_and(|cell| !request.vocabulary.is_word(cell, kind))
    })
}

/// The message for a line that may be a header or a row. `sign` says what makes it look like a
/// header.
pub(super) fn may_be_header(held_line: &HeldLine, sign: &str) -> Message {
    let (text, yes, no) = (Quoted(&held_line.text), Hints::HEADER, Hints::HEADER.negated());
    message!("{text} {sign}, so it may be a header or a row; say which with {} or {}", yes, no)
}

/// The first few names in quotes, and how many more there are.
fn listed<'a>(names: impl Iterator<Item = &'a [u8]>) -> String {
    const MAX_LISTED: usize = 12;
    first_few(names.map(Quoted), MAX_LISTED)
}

impl Sniffer {
    /// Sets the header by the second and third rules, unless the first has found one. The lines
    /// above it become titles.
    pub(super) fn settle_header(
        &mut self,
        separator: Separator,
        request: &ReadRequest<'_>,
        notes: &mut Vec<Note>,
    ) -> Result<(), InputError> {
        if let Some(header) = &mut self.header {
            if !has_names(header, request) {
                header.separator = separator;
            }
            return Ok(());
        }
        if request.needs_names() || (self.rows == 0 && self.titles > 0 && !self.has_count) {
            return self.check_lone_header(request);
        }
        if request.hints.header == Some(false) {
            return Ok(());
        }
        // The rows are asked first, since the line below a title may be a setting, as
        // `LUT_1D_SIZE 3` is below `TITLE "demo"`.
        let among_rows: Option<usize> = self.header_among_rows(separator, request, notes)?;
        let found: Option<usize> =
            among_rows.or_else(|| self.header_among_titles(separator, request));
        if let Some(at) = found {
            self.held[..=at]
                .iter_mut()
                .filter(|one| one.role == LineRole::Row)
                .for_each(|one| one.role = LineRole::Title);
        }
        notes.extend(self.check_titles(separator, request)?);
        if let Some(held_line) = found.map(|at| &mut self.held[at]) {
            let has_quotes: bool = request.hints.allows_quotes();
            self.header = Some(Header {
                text: held_line.text.clone(),
                separator,
                has_quotes,
                is_comment: false,
            });
            held_line.role = LineRole::Header;
        }
        Ok(())
    }

    /// Handles a file in which no header has the wanted names, or no line is a row. It may be just
    /// a header, but anything else is an error.
    fn check_lone_header(&mut self, request: &ReadRequest<'_>) -> Result<(), InputError> {
        let last: Option<&HeldLine> =
            self.with_role(LineRole::Row).next().or(self.with_role(LineRole::Title).next_back());
        let Some(last) = last else { return Ok(()) };
        let is_header = |one: &Header| {
            one.separator != Separator::BLANKS
                && one.line().count() > 1
                && has_columns(one.line(), &request.columns)
        };
        let is_alone: bool = self.titles == 1 && matches!(request.wanted, WantedCells::Chosen(_));
        let header: Option<Header> = readings(&last.text, false, request).find(is_header);
        if header.is_some() && is_alone && !request.needs_names() {
            self.header = header;
            self.change_role(LineRole::Title, LineRole::Header);
            return Ok(());
        }
        let message: Message = match request.needs_names() {
            true => self.missing_names(request),
            false => request.remedies.for_words.clone(),
        };
        Err(Fault::new(Cause::Header, message).on_line(last.line))
    }

    /// The message for a file in which no header has all the wanted names. It says which of them
    /// the likeliest header lacks, and what that has instead.
    fn missing_names(&self, request: &ReadRequest<'_>) -> Message {
        let has = |header: &Header, name: &str| !places_named(header.line(), name).is_empty();
        let likeliest: Option<(u64, Header)> = self
            .likeliest_header(request)
            .filter(|(_, header)| !request.names().all(|name| has(header, name)));
        let is_there = |name: &str| likeliest.as_ref().is_some_and(|(_, one)| has(one, name));
        let missing: Vec<&str> = request.names().filter(|name| !is_there(name)).collect();
        let columns: &str = if missing.len() == 1 { "a column" } else { "columns" };
        let names: String = listed(missing.iter().map(|name| name.as_bytes()));
        let instead: String = likeliest.as_ref().map_or_else(String::new, |(line, header)| {
            format!("; line {line} has {}", listed(header.line().texts()))
        });
        let mut swaps = request.remedies.swaps.iter();
        let advice: Message = swaps
            .find(|swap| missing.contains(&&*swap.wanted) && is_there(&swap.other))
            .map_or("check the spelling, or give numbers".into(), |swap| swap.advice.clone());
        message!("no header up to here has {columns} named {names}{instead}; {}", advice)
    }

    /// The line that was most likely meant as the header, with its number. It has the most of the
    /// wanted names, or else is the first title that is as wide as the last line.
    fn likeliest_header(&self, request: &ReadRequest<'_>) -> Option<(u64, Header)> {
        let is_filled = |one: &&HeldLine| matches!(one.role, LineRole::Title | LineRole::Row);
        let last: &HeldLine = self.held.iter().rfind(is_filled)?;
        let first_row: usize = self.held.iter().take_while(|one| one.role != LineRole::Row).count();
        let candidates = self.held.iter().take(first_row + 1).take(MAX_TITLES).flat_map(|one| {
            readings(&one.text, one.role == LineRole::Comment, request).map(move |way| (one, way))
        });
        let scored = candidates.filter_map(|(one, header)| {
            let line: Line<'_> = header.line();
            let is_as_wide: bool = line.count() == last.split(header.separator).count();
            // A title may have a column's name among its words.
            let is_prose: bool = header.separator == Separator::BLANKS && !is_as_wide;
            let found: usize =
                request.names().filter(|name| !places_named(line, name).is_empty()).count();
            let score: (usize, bool) = (found, is_as_wide && line.count() > 1);
            (!is_prose && (found > 0 || (one.role == LineRole::Title && is_as_wide)))
                .then_some((score, one.line, header))
        });
        scored.min_by_key(|(score, ..)| Reverse(*score)).map(|(_, line, header)| (line, header))
    }

    /// The place in `held` of the last title, if its cells line up with the first row's.
    fn header_among_titles(
        &self,
        separator: Separator,
        request: &ReadRequest<'_>,
    ) -> Option<usize> {
        let at: usize = self.held.iter().rposition(|one| one.role == LineRole::Title)?;
        let (title, row) = (
            self.held[at].split(separator),
            self.with_role(LineRole::Row).next()?.split(separator),
        );
        let is_header: bool = match request.wanted {
            WantedCells::Usual { .. } => false,
            WantedCells::EveryCell => title.count() == 1 && row.width() == 1,
            WantedCells::Chosen(_) if separator == Separator::BLANKS => {
                title.count() == row.count()
            }
            WantedCells::Chosen(_) => title.width() > 1 || row.width() == 1,
        };
        (is_header && has_columns(title, &request.columns)).then_some(at)
    }

    /// The place in `held` of a line that passed for the first row, if it is the header after
    /// all.
    fn header_among_rows(
        &self,
        separator: Separator,
        request: &ReadRequest<'_>,
        notes: &mut Vec<Note>,
    ) -> Result<Option<usize>, InputError> {
        let mut rows: Vec<(usize, &HeldLine)> =
            self.held.iter().enumerate().filter(|(_, one)| one.role == LineRole::Row).collect();
        // Where any text passes for a row, a title shows only by being narrower than the rows.
        let narrower: usize =
            rows.iter().position(|(_, one)| one.split(separator).width() > 1).unwrap_or(0);
        let titles: usize =
            if request.has_typed_column() || separator == Separator::BLANKS { 0 } else { narrower };
        let rows = rows.split_off(titles);
        let [(at, first), below @ ..] = &rows[..] else { return Ok(None) };
        let below: Vec<Line<'_>> = below.iter().map(|(_, one)| one.split(separator)).collect();
        let verdict: HeaderVerdict =
            FirstRow::new(first.split(separator), &below, request).verdict();
        let text = Quoted(&first.text);
        match verdict {
            HeaderVerdict::Header => {
                notes.push(Note::new(first.line, format!("took {text} for the header")))
            }
            HeaderVerdict::Row => {}
            HeaderVerdict::LikelyRow if titles > 0 => {}
            HeaderVerdict::LikelyRow => {
                let message =
                    message!("took {text} for a row; if it is a header, give {}", Hints::HEADER);
                notes.push(Note::new(first.line, message));
            }
            HeaderVerdict::Ambiguous(sign) => notes.push(request.ambiguity(
                first.line,
                Cause::Header,
                may_be_header(first, sign),
            )?),
        }
        Ok((verdict == HeaderVerdict::Header).then_some(*at))
    }
}
