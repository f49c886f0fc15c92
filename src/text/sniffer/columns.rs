//! The sniffer's last step: where the wanted columns are, and how wide a row is.
//!
//! Names are looked up in the header, and numbers are taken as they are. The first row is then
//! compared with the header, to catch two ways in which their cells do not line up:
//!
//! ```text
//! "h" "d" "a"          R gives each row a name, with no heading above it.
//! "r1" 1 2 2           So every column moves right by one.
//!
//! full name h d a z    Between blanks, a heading of two words looks like two columns.
//! Ann 1 2 2 x          The row is narrower, and the wanted columns could move: an error.
//! ```

use super::Sniffer;
use super::header::{has_names, places_named};
use super::held_line::{HeldLine, LineRole};
use crate::text::line::trimmed;
use crate::text::{
    Cause, CellKind, ColumnLayout, ColumnRef, Fault, InputError, Line, OtherColumns, Quoted,
};
use crate::text::{ReadRequest, Separator, WantedCells, fault};

impl Sniffer {
    /// The layout of the columns, or `None` where every cell is wanted in order.
    pub(super) fn columns(
        &self,
        separator: Separator,
        request: &ReadRequest<'_>,
    ) -> Result<Option<ColumnLayout>, InputError> {
        let header: Option<Line<'_>> = self.header.as_ref().map(|header| header.line());
        let row: Option<&HeldLine> = self.with_role(LineRole::Row).next();
        let Some(top) = self.with_role(LineRole::Header).next().or(row) else { return Ok(None) };
        if request.wanted == WantedCells::EveryCell
            || (request.is_usual() && header.is_none() && request.has_typed_column())
        {
            return Ok(None);
        }
        let line: Line<'_> = header.unwrap_or(top.split(separator));
        let is_named: bool = self.header.as_ref().is_some_and(|header| has_names(header, request));
        let mut columns = ColumnLayout {
            wanted: places(line, is_named, request).map_err(|fault| fault.on_line(top.line))?,
            cells: line.count().max(1),
            width: line.width().max(1),
            limits_width: is_named
                || request.wanted != WantedCells::Chosen(OtherColumns::Ignored)
                || (header.is_some() && separator != Separator::BLANKS),
            has_row_names: false,
        };
        match header.zip(row) {
            Some((header, row)) => fit_to(row.split(separator), header, &mut columns, request)
                .map_err(|fault| fault.on_line(row.line))?,
            // An empty cell at the end of the first row is a column if a later row fills it.
            None if header.is_none() => {
                let widest: usize = self
                    .with_role(LineRole::Row)
                    .map(|row| row.split(separator).width())
                    .fold(1, usize::max);
                let lacks_values: bool =
                    request.vocabulary.takes_empty && widest <= columns.wanted.len();
                columns.width =
                    if lacks_values { columns.cells } else { widest.min(columns.cells) };
            }
            None => {}
        }
        match request.wanted {
            WantedCells::Chosen(OtherColumns::Wanted) => {
                let chosen: Vec<usize> = columns.wanted.clone();
                columns.wanted.extend((0..columns.width).filter(|column| !chosen.contains(column)));
            }
            WantedCells::Chosen(OtherColumns::Refused) => columns.width = columns.wanted.len(),
            WantedCells::Usual { .. } if header.is_none() => {
                (columns.cells, columns.width) = (1, 1)
            }
            _ => {}
        }
        // A comment that names the usual columns in their usual order changes nothing.
        let is_redundant: bool = request.is_usual()
            && request.has_typed_column()
            && columns.are_plain()
            && self.header.as_ref().is_some_and(|one| one.is_comment);
        Ok((!is_redundant).then_some(columns))
    }
}

/// The column of each field. `is_named` says whether the header has all the wanted names.
fn places(
    header: Line<'_>,
    is_named: bool,
    request: &ReadRequest<'_>,
) -> Result<Vec<usize>, Fault> {
    if request.is_usual() && !is_named {
        let count: usize = request.columns.len();
        return match header.width() > count && request.has_typed_column() {
            true => Err(fault!(
                Cause::Header,
                "the header has more columns than a query; choose with {}",
                request.remedies.column.clone()
            )),
            false => Ok((0..count).collect()),
        };
    }
    let mut places: Vec<usize> = Vec::new();
    for column in &request.columns {
        let place: usize = match *column {
            ColumnRef::Numbered(place) => place,
            ColumnRef::Named(name) => {
                match (&places_named(header, name)[..], Quoted(name.as_bytes())) {
                    (&[only], _) => only,
                    (_, name) => {
                        return Err(fault!(
                            Cause::Header,
                            "the header has more than one column named {name}; rename one, or give numbers"
                        ));
                    }
                }
            }
        };
        if places.contains(&place) {
            return Err(fault!(Cause::Header, "one column is asked for twice; give each once"));
        }
        places.push(place);
    }
    Ok(places)
}

/// Adjusts the columns if the first row starts with a row name. Refuses a header that may have a
/// name of two words.
fn fit_to(
    row: Line<'_>,
    header: Line<'_>,
    columns: &mut ColumnLayout,
    request: &ReadRequest<'_>,
) -> Result<(), Fault> {
    let cells: usize = row.count();
    if cells == columns.cells + 1
        && row.width() > columns.width
        && starts_with_name(row, header, columns, request)
    {
        columns.wanted.iter_mut().for_each(|column| *column += 1);
        (columns.cells, columns.width, columns.has_row_names) = (cells, columns.width + 1, true);
    }
    let reaches_all: bool = columns.wanted.iter().all(|&column| column < cells);
    if reaches_all && cells < columns.cells && may_split_a_name(header, columns) {
        let (text, words) = (Quoted(row.text), columns.cells);
        return Err(fault!(
            Cause::Header,
            "{text} has {cells} fields under {words} words, so a column's name may have a blank in it; \
             put that name in quotes"
        ));
    }
    Ok(())
}

/// Whether a row's first cell is one of R's row names. R quotes every heading, and the name that
/// starts a row. Without those quotes, the sign is a word where a number is wanted.
fn starts_with_name(
    row: Line<'_>,
    header: Line<'_>,
    columns: &ColumnLayout,
    request: &ReadRequest<'_>,
) -> bool {
    let Some(first) = row.cells().next() else { return false };
    let is_quoted_as_by_r: bool = first.quoted.is_some()
        && header.cells().all(|heading| heading.quoted.is_some())
        && (row.cells().any(|cell| cell.quoted.is_none()) || columns.cells == 1);
    let kind: Option<CellKind> = columns.field_in(0).map(|field| request.vocabulary.kind_of(field));
    is_quoted_as_by_r
        || kind.is_some_and(|kind| {
            kind.is_typed()
                && first.text.first().is_some_and(u8::is_ascii_alphabetic)
                && request.vocabulary.is_word(first.text, kind)
        })
}

/// Whether two words of the header could be one name, which would move a wanted column.
fn may_split_a_name(header: Line<'_>, columns: &ColumnLayout) -> bool {
    let words: Vec<_> = header.cells().collect();
    let is_aligned: bool = trimmed(header.text).windows(2).any(|pair| pair == b"  ");
    let last: usize = columns.wanted.iter().copied().max().unwrap_or(0);
    let is_unused = |column: usize| columns.field_in(column).is_none();
    let joins_next = |at: usize| {
        let is_close: bool = !words[at + 1].is_padded() && words[at].quoted.is_none();
        is_close && is_unused(at) && (is_aligned || is_unused(at + 1))
    };
    header.separator == Separator::BLANKS
        && (0..last.min(words.len().saturating_sub(1))).any(joins_next)
}
