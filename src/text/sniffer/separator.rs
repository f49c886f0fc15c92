//! Decides which separator a file has.
//!
//! The user's choice comes first, and a header that names the wanted columns shows it too.
//! Otherwise each candidate is tried on the first rows, and the one that most of them fit wins.
//! What it means to fit depends on the wanted cells:
//!
//! - Where some are typed, a row fits if those cells hold values. In `1,a;b` only a comma leaves a
//!   number for the key.
//! - Where all are text, a cell may be anything, so a row fits if it is as wide as the others. A
//!   tie is then an error.

use std::cmp::Reverse;

use super::held_line::{HeldLine, LineRole};
use super::{Sniffer, header};
use crate::options::message;
use crate::text::dialect::Header;
use crate::text::{
    Cause, CellKind, Hints, InputError, Line, Note, NumberNotation, OtherColumns, Quoted,
};
use crate::text::{ReadRequest, Separator, WantedCells, fault};

/// The most rows on which the candidates are tried.
const ROWS_TRIED: usize = 64;

/// How well a separator suits the rows. Scores compare field by field, and the greater is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Score {
    rows_that_fit: usize,
    /// A tab wins a tie, since it is hardly ever text. It does not where it only pads another mark.
    is_tab: bool,
}

impl Sniffer {
    /// The separator of the rows.
    pub(super) fn separator(
        &mut self,
        request: &ReadRequest<'_>,
        notes: &mut Vec<Note>,
    ) -> Result<Separator, InputError> {
        if let Some(separator) = self.adopt_commented_header(request) {
            return Ok(separator);
        }
        // numpy can write a `#` and the header just as it is given, whatever is between the
        // numbers.
        let of_rows = |header: &Header| {
            let row: &HeldLine =
                self.with_role(LineRole::Row).next().filter(|_| header.text.starts_with(b"#"))?;
            header::separator_under(header, &row.text, request)
        };
        let named: Option<&Header> =
            self.header.as_ref().filter(|one| header::has_names(one, request));
        let named: Option<Separator> = named.map(|one| of_rows(one).unwrap_or(one.separator));
        if let Some(separator) = request.hints.delimiter.or(named) {
            return Ok(separator);
        }
        let headers = self
            .with_role(LineRole::Header)
            .filter(|_| self.rows == 0 || !request.has_typed_column());
        let rows: Vec<&HeldLine> =
            headers.chain(self.with_role(LineRole::Row)).take(ROWS_TRIED).collect();
        let Some(first) = rows.first() else { return Ok(Separator::BLANKS) };
        let is_common = |mark: &Separator| {
            2 * rows.iter().filter(|row| mark.is_in(&row.text)).count() >= rows.len()
        };
        let mut marks: Vec<Separator> = Separator::MARKS.into_iter().filter(is_common).collect();
        match request.wanted {
            // Typed columns among others are scored below.
            WantedCells::Chosen(_) if request.has_typed_column() => {}
            // Rows of bare numbers may each have their own separator, so the first row's will do.
            _ if request.has_typed_column() => {
                return Ok(Separator::all_in(&first.text).next().unwrap_or(Separator::BLANKS));
            }
            WantedCells::Usual { .. } | WantedCells::Chosen(OtherColumns::Refused) => {
                return whole_lines(&rows, request, notes);
            }
            _ if marks.is_empty() => return Ok(without_marks(&rows, request)),
            _ => return among_texts(&marks, &rows, request),
        }
        marks.extend(Separator::all_in(&first.text));
        // Of equal scores the first wins, and promised decimal commas separate only as a last
        // resort.
        marks.sort_by_key(|&one| {
            one == Separator::COMMA && request.notation == NumberNotation::DecimalComma
        });
        let merit = |&one: &Separator| {
            Reverse((score(one, &rows, request), rows_of_values(one, &rows, request)))
        };
        Ok(marks.into_iter().min_by_key(merit).unwrap_or(Separator::BLANKS))
    }

    /// Makes a comment that names the columns the header, if the first row is as wide. Returns that
    /// row's separator.
    fn adopt_commented_header(&mut self, request: &ReadRequest<'_>) -> Option<Separator> {
        let (at, header) = self.commented_header.take().filter(|_| self.header.is_none())?;
        let row: &HeldLine = self.with_role(LineRole::Row).next()?;
        let separator: Separator = header::separator_under(&header, &row.text, request)?;
        (self.held[at].role, self.header) = (LineRole::Header, Some(header));
        Some(separator)
    }
}

fn score(separator: Separator, rows: &[&HeldLine], request: &ReadRequest<'_>) -> Score {
    let lines = rows.iter().map(|row| row.split(separator));
    let rows_that_fit: usize = match request.has_typed_column() {
        true => lines.filter(|&line| has_typed_values(line, request)).count(),
        false => rows_of_one_width(lines.map(Line::count).collect(), request),
    };
    let pads = |row: &&HeldLine| row.text.windows(2).any(|pair| matches!(pair, b",\t" | b";\t"));
    Score { rows_that_fit, is_tab: separator == Separator::TAB && !rows.iter().all(pads) }
}

/// Whether each typed column that is given by number has a value. A key with a comma in it is none.
fn has_typed_values(line: Line<'_>, request: &ReadRequest<'_>) -> bool {
    request.typed_columns().all(|(column, kind)| {
        let cell: Option<&[u8]> = line.texts().nth(column);
        let is_whole = |cell: &&[u8]| kind != CellKind::Key || !cell.contains(&b',');
        cell.filter(is_whole).is_some_and(|cell| request.vocabulary.is_value(cell, kind))
    })
}

/// How many rows have the commonest of the widths that hold all the wanted columns.
fn rows_of_one_width(mut widths: Vec<usize>, request: &ReadRequest<'_>) -> usize {
    let least: usize = request.places().map(|place| place + 1).fold(2, usize::max);
    widths.retain(|&width| width >= least);
    widths.sort();
    widths.chunk_by(usize::eq).map(<[usize]>::len).max().unwrap_or(0)
}

/// A tie-break: counts the rows that have only values after their first cell. A row with values
/// throughout counts twice.
fn rows_of_values(separator: Separator, rows: &[&HeldLine], request: &ReadRequest<'_>) -> usize {
    let is_value =
        |cell: &[u8]| cell.is_empty() || request.vocabulary.is_value(cell, CellKind::Value);
    let weight = |line: Line<'_>| match line.texts().all(is_value) {
        true => 2,
        false => usize::from(line.count() > 1 && line.texts().skip(1).all(is_value)),
    };
    rows.iter().map(|row| weight(row.split(separator))).sum()
}

/// The best of the marks, where all cells are text. No number shows where a text ends, so the best
/// has to be better than all others.
fn among_texts(
    marks: &[Separator],
    rows: &[&HeldLine],
    request: &ReadRequest<'_>,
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

/// The separator where no mark suits the rows. Blanks part keys of text from their values only if
/// the rows look like a table. Otherwise each line is one key, and a mark in it is a mistake.
fn without_marks(rows: &[&HeldLine], request: &ReadRequest<'_>) -> Separator {
    let first: Line<'_> = rows[0].split(Separator::BLANKS);
    let are_alike: bool =
        rows.iter().all(|row| row.split(Separator::BLANKS).count() == first.count());
    let has_value: bool =
        first.texts().skip(1).any(|cell| request.vocabulary.is_value(cell, CellKind::Value));
    if request.wanted != WantedCells::Chosen(OtherColumns::Wanted)
        || (first.count() > 1 && (are_alike || has_value))
    {
        return Separator::BLANKS;
    }
    let mut marks = Separator::MARKS.into_iter();
    marks.find(|mark| rows.iter().any(|row| mark.is_in(&row.text))).unwrap_or(Separator::COMMA)
}

/// The separator where each line is one text: a tab, which such a text does not have. If every row
/// has a comma, or every row a semicolon, the lines may be cells after all, which is an ambiguity.
fn whole_lines(
    rows: &[&HeldLine],
    request: &ReadRequest<'_>,
    notes: &mut Vec<Note>,
) -> Result<Separator, InputError> {
    let is_in_all = |&mark: &Separator| {
        rows.iter().all(|row| !row.is_normalised && row.split(mark).width() > 1)
    };
    if [Separator::COMMA, Separator::SEMICOLON].iter().any(is_in_all) {
        let text = Quoted(&rows[0].text);
        let message = message!(
            "{text} may be one text or several cells; choose a cell with {}, or take whole lines with {}",
            request.remedies.column.clone(),
            Hints::DELIMITER.of("tab")
        );
        notes.push(request.ambiguity(rows[0].line, Cause::Fields, message)?);
    }
    Ok(Separator::TAB)
}
