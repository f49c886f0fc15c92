//! Which separator a file has.
//!
//! A header that names the wanted columns shows it. Otherwise each candidate is tried on the first
//! rows, and the one that most of them fit wins. In `1,a;b` only a comma leaves a number for the
//! key. In rows of text a cell may be anything, so there a row fits if it is as wide as the others.

use std::cmp::Reverse;

use super::record::{Record, Role};
use super::{Sniffer, header};
use crate::options::message;
use crate::text::dialect::Header;
use crate::text::{Cause, Column, Hints, InputError, Kind, Line, Notation, Note, Others, Quoted};
use crate::text::{Request, Separator, Wanted, fault};

/// So many rows tell the candidates apart.
const ROWS_TRIED: usize = 64;

/// How well a separator suits the rows. The first field counts most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Score {
    rows_that_fit: usize,
    /// A tab is hardly ever text, unless it pads another mark.
    is_tab: bool,
    /// The rows that have only values after their first cell. One with no other cell counts twice.
    rows_of_values: usize,
}

impl Sniffer {
    pub(super) fn separator(
        &mut self,
        request: &Request<'_>,
        notes: &mut Vec<Note>,
    ) -> Result<Separator, InputError> {
        if let Some(separator) = self.adopt_commented_header(request) {
            return Ok(separator);
        }
        // numpy can write a `#` and the header just as it is given, whatever is between the numbers.
        let of_rows = |header: &Header| {
            let row: &Record =
                self.with_role(Role::Row).next().filter(|_| header.text.starts_with(b"#"))?;
            header::separator_under(header, &row.text, request)
        };
        let named: Option<&Header> =
            self.header.as_ref().filter(|one| header::has_names(one, request));
        let named: Option<Separator> = named.map(|one| of_rows(one).unwrap_or(one.separator));
        if let Some(separator) = request.hints.delimiter.or(named) {
            return Ok(separator);
        }
        let headers =
            self.with_role(Role::Header).filter(|_| self.rows == 0 || !request.has_anchor());
        let rows: Vec<&Record> =
            headers.chain(self.with_role(Role::Row)).take(ROWS_TRIED).collect();
        let Some(first) = rows.first() else { return Ok(Separator::BLANKS) };
        let is_common = |mark: &Separator| {
            2 * rows.iter().filter(|row| mark.is_in(&row.text)).count() >= rows.len()
        };
        let mut marks: Vec<Separator> = Separator::MARKS.into_iter().filter(is_common).collect();
        match request.wanted {
            Wanted::Chosen(_) if request.has_anchor() => {}
            _ if request.has_anchor() => {
                return Ok(Separator::all_in(&first.text).next().unwrap_or(Separator::BLANKS));
            }
            Wanted::Usual { .. } | Wanted::Chosen(Others::Refused) => {
                return whole_lines(&rows, request, notes);
            }
            _ if marks.is_empty() => return Ok(without_marks(&rows, request)),
            _ => return among_texts(&marks, &rows, request),
        }
        marks.extend(Separator::all_in(&first.text));
        // Of equal scores the first wins, and promised decimal commas separate only as a last resort.
        marks.sort_by_key(|&one| {
            one == Separator::COMMA && request.notation == Notation::DecimalComma
        });
        Ok(marks
            .into_iter()
            .min_by_key(|&one| Reverse(score(one, &rows, request)))
            .unwrap_or(Separator::BLANKS))
    }

    /// The header that is a comment, if the first row is as wide. Returns that row's separator.
    fn adopt_commented_header(&mut self, request: &Request<'_>) -> Option<Separator> {
        let (at, header) = self.commented.take().filter(|_| self.header.is_none())?;
        let row: &Record = self.with_role(Role::Row).next()?;
        let separator: Separator = header::separator_under(&header, &row.text, request)?;
        (self.records[at].role, self.header) = (Role::Header, Some(header));
        Some(separator)
    }
}

fn score(separator: Separator, rows: &[&Record], request: &Request<'_>) -> Score {
    let lines: Vec<Line<'_>> = rows.iter().map(|row| row.split(separator)).collect();
    let vocabulary = request.vocabulary;
    let rows_that_fit: usize = if request.has_anchor() {
        let has_anchors = |line: &&Line<'_>| {
            request.anchors().all(|(column, kind)| {
                let is_fit = |cell: &[u8]| {
                    vocabulary.is_value(cell, kind) && !(kind == Kind::Key && cell.contains(&b','))
                };
                line.texts().nth(column).is_some_and(is_fit)
            })
        };
        lines.iter().filter(has_anchors).count()
    } else {
        let places = request.columns.iter().filter_map(|column| {
            if let Column::Numbered(place) = column { Some(place + 1) } else { None }
        });
        let least: usize = places.max().unwrap_or(0).max(2);
        let counts: Vec<usize> =
            lines.iter().map(|line| line.count()).filter(|&count| count >= least).collect();
        counts
            .iter()
            .map(|one| counts.iter().filter(|&other| other == one).count())
            .max()
            .unwrap_or(0)
    };
    let of_values = |line: &Line<'_>| {
        let are_values = |skipped: usize| {
            line.texts()
                .skip(skipped)
                .all(|cell| cell.is_empty() || vocabulary.is_value(cell, Kind::Value))
        };
        usize::from(are_values(0))
            + usize::from(are_values(1) && (line.count() > 1 || are_values(0)))
    };
    let pads = |row: &&Record| row.text.windows(2).any(|pair| matches!(pair, b",\t" | b";\t"));
    let is_tab: bool = separator == Separator::TAB && !rows.iter().all(pads);
    Score { rows_that_fit, is_tab, rows_of_values: lines.iter().map(of_values).sum() }
}

/// No number shows where a text ends, so the best mark has to be better than all others.
fn among_texts(
    marks: &[Separator],
    rows: &[&Record],
    request: &Request<'_>,
) -> Result<Separator, InputError> {
    let mut scored: Vec<(Score, Separator)> =
        marks.iter().map(|&mark| (score(mark, rows, request), mark)).collect();
    scored.sort_by_key(|&(score, _)| Reverse(score));
    match scored[..] {
        [(best, one), (next, other), ..] if best == next => {
            let (text, one, other) =
                (Quoted(&rows[0].text), char::from(one.byte()), char::from(other.byte()));
            let fault = fault!(
                Cause::Fields,
                "{text} could be split at {one:?} or at {other:?}; say which with {}",
                Hints::DELIMITER
            );
            Err(fault.on_line(rows[0].line))
        }
        [(Score { rows_that_fit: 0, .. }, _), ..] | [] => Ok(without_marks(rows, request)),
        [(_, best), ..] => Ok(best),
    }
}

/// Blanks part keys of text from their values only if the rows look like a table. Otherwise each
/// line is one key, and a mark in it is a mistake.
fn without_marks(rows: &[&Record], request: &Request<'_>) -> Separator {
    let first: Line<'_> = rows[0].split(Separator::BLANKS);
    let are_alike: bool =
        rows.iter().all(|row| row.split(Separator::BLANKS).count() == first.count());
    let has_value: bool =
        first.texts().skip(1).any(|cell| request.vocabulary.is_value(cell, Kind::Value));
    if request.wanted != Wanted::Chosen(Others::Wanted)
        || (first.count() > 1 && (are_alike || has_value))
    {
        return Separator::BLANKS;
    }
    let mut marks = Separator::MARKS.into_iter();
    marks.find(|mark| rows.iter().any(|row| mark.is_in(&row.text))).unwrap_or(Separator::COMMA)
}

/// Each line is one text, which has no tab. That is in doubt if all the rows have one mark.
fn whole_lines(
    rows: &[&Record],
    request: &Request<'_>,
    notes: &mut Vec<Note>,
) -> Result<Separator, InputError> {
    let is_in_all =
        |&mark: &Separator| rows.iter().all(|row| !row.is_respelled && row.split(mark).width() > 1);
    if [Separator::COMMA, Separator::SEMICOLON].iter().any(is_in_all) {
        let text = Quoted(&rows[0].text);
        let message = message!(
            "{text} may be one text or several cells; choose a cell with {}, or take whole lines with {}",
            request.remedies.column.clone(),
            Hints::DELIMITER.of("tab")
        );
        notes.push(request.doubt(rows[0].line, Cause::Fields, message)?);
    }
    Ok(Separator::TAB)
}
