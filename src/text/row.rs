//! One row, split into cells by its file's dialect.
//!
//! The scalar reader makes a [`Row`] of each line, and lends it to the listener. The rules that
//! need the cells of just one row are here: whether a `#` in it starts a comment, whether it has
//! the shape of the rows above, and where an answer can be added to it.

use std::borrow::Cow;

use super::line::{CellEnd, hashes, is_blank, trimmed};
use super::normalise::raw_length;
use super::{
    Cause, CellKind, Dialect, Fault, Hints, InsertionPoint, Line, OtherColumns, Quoted, RawLine,
};
use super::{ReadRequest, Separator, TextCell, WantedCells, fault};

/// A line, or several that a quoted cell joins, with the end of each cell found.
pub(crate) struct Row<'a> {
    /// The number of the row's first line, from 1.
    pub number: u64,
    /// The row's bytes as they were read.
    pub raw: RawLine<'a>,
    /// The text that was split: without a closing comment, and normalised if the dialect asks for
    /// that.
    pub line: Line<'a>,
    pub dialect: &'a Dialect,
    /// The number of cells, leaving out empty ones at the end.
    pub width: usize,
    pub(super) has_comment: bool,
    ends: &'a [CellEnd],
}

impl<'a> Row<'a> {
    /// Finds the cells of a line. `ends` is memory that the rows use in turn.
    #[inline]
    pub(super) fn split(
        number: u64,
        raw: RawLine<'a>,
        line: Line<'a>,
        dialect: &'a Dialect,
        ends: &'a mut Vec<CellEnd>,
    ) -> Self {
        ends.clear();
        ends.extend(line.ends());
        if ends.is_empty() {
            ends.push(CellEnd { at: line.text.len(), is_open: false });
        }
        let mut row =
            Self { number, raw, line, dialect, width: ends.len(), has_comment: false, ends };
        while row.width > 0 && row.at(row.width - 1).text.is_empty() {
            row.width -= 1;
        }
        row
    }

    /// The number of cells. A blank line has one.
    pub fn count(&self) -> usize {
        self.ends.len()
    }

    /// The cell in a column that the row has.
    #[inline]
    fn at(&self, column: usize) -> TextCell<'a> {
        let start: usize = column.checked_sub(1).map_or(0, |before| self.ends[before].at + 1);
        TextCell::new(&self.line.text[start..self.ends[column].at], self.line.has_quotes)
    }

    #[inline]
    pub fn cell(&self, column: usize) -> Option<TextCell<'a>> {
        (column < self.count()).then(|| self.at(column))
    }

    pub fn texts(&self) -> impl Iterator<Item = &'a [u8]> + Clone {
        (0..self.count()).map(|column| self.at(column).text)
    }

    /// The column that holds a field.
    #[inline]
    pub fn column_of(&self, field: usize) -> usize {
        self.dialect.columns.as_ref().map_or(field, |columns| columns.wanted[field])
    }

    /// The cell that holds a field, or `None` where the row stops short.
    #[inline]
    pub fn wanted(&self, field: usize) -> Option<TextCell<'a>> {
        self.cell(self.column_of(field))
    }

    /// A field's text as it was meant, with its blanks if the dialect keeps those.
    pub fn verbatim(&self, field: usize) -> Option<Cow<'a, [u8]>> {
        let keeps_blanks: bool =
            self.dialect.is_padded == Some(false) && self.line.separator != Separator::BLANKS;
        self.wanted(field).map(|cell| match cell.quoted {
            None if keeps_blanks => cell.raw.into(),
            _ => cell.verbatim(),
        })
    }

    /// Whether the last cell has a quote that does not close on this line.
    pub(super) fn is_open(&self) -> bool {
        self.ends[self.count() - 1].is_open
    }

    /// The kind of a field, now that the sniffer has settled that of the values.
    pub(super) fn kind_of(&self, field: usize, request: &ReadRequest<'_>) -> CellKind {
        let is_key: bool = field < request.vocabulary.key_columns;
        if is_key { request.vocabulary.keys } else { self.dialect.values }
    }

    /// Whether the row has as many cells as those above, and a value in each typed field.
    pub(super) fn fits(&self, request: &ReadRequest<'_>) -> bool {
        let Some(columns) = &self.dialect.columns else { return false };
        let is_fit = |field: usize| {
            let kind: CellKind = self.kind_of(field, request);
            let is_value = |cell: TextCell<'_>| request.vocabulary.is_value(cell.text, kind);
            !kind.is_typed() || self.wanted(field).is_some_and(is_value)
        };
        self.count() == columns.cells && (0..columns.wanted.len()).all(is_fit)
    }

    /// Where a comment starts after the cells, if one does.
    ///
    /// A `#` in quotes, or alone in its cell, is text. In a cell that is not wanted, it is text for
    /// as long as the row is not too wide. In a typed cell it starts a comment. At the end of a
    /// wanted text it could be either, which is an error unless a value comes before it or the user
    /// has said.
    pub(super) fn comment(&self, request: &ReadRequest<'_>) -> Result<Option<usize>, Fault> {
        let (text, columns) = (self.line.text, self.dialect.columns.as_ref());
        for at in hashes(text) {
            let column: usize = self.ends.partition_point(|end| end.at < at);
            let (cell, is_open) = (self.at(column), self.ends[column].is_open);
            let is_own_cell: bool = cell.text == b"#" && self.line.separator != Separator::BLANKS;
            let before: &[u8] = trimmed(&text[self.ends[column].at - cell.raw.len()..at]);
            let is_too_wide =
                columns.is_some_and(|all| column + 1 >= all.width && self.width > all.width);
            let has_later_cells =
                columns.is_some_and(|all| column + 1 < all.cells && self.count() == all.cells);
            let field: Option<usize> = columns.map_or(Some(0), |all| all.field_in(column));
            let is_comment: bool = match field.map(|field| self.kind_of(field, request)) {
                _ if cell.quoted.is_some() || is_open || is_own_cell => false,
                None => is_too_wide,
                Some(kind) if kind.is_typed() || self.line.separator == Separator::BLANKS => true,
                Some(_) if has_later_cells || at == 0 || !is_blank(text[at - 1]) => false,
                Some(kind)
                    if request.hints.comments.is_some()
                        || request.vocabulary.is_value(before, kind) =>
                {
                    true
                }
                Some(_) => return Err(ambiguous_hash(cell.text)),
            };
            if is_comment {
                return Ok(Some(at));
            }
        }
        Ok(None)
    }

    /// Checks that the row has the shape of those above, and that each text has only one reading.
    pub(super) fn check(&self, request: &ReadRequest<'_>) -> Result<(), Fault> {
        let (text, columns) = (Quoted(self.line.text), self.dialect.columns.as_ref());
        let is_wanted =
            |column: usize| columns.is_none_or(|all| all.wanted.iter().any(|&one| one >= column));
        if self.is_open() && is_wanted(self.count() - 1) {
            let no_quotes = Hints::QUOTES.negated();
            return Err(fault!(
                Cause::Line,
                "a quote is left open in {text}; close it, or give {}",
                no_quotes
            ));
        }
        let Some(columns) = columns else { return Ok(()) };
        let (width, most): (usize, usize) = (self.width, columns.width);
        if width > most && columns.limits_width {
            let is_by_header: bool = self.dialect.header.is_some()
                && request.wanted != WantedCells::Chosen(OtherColumns::Refused);
            return Err(match is_by_header {
                true => fault!(
                    Cause::Fields,
                    "{text} has more fields than its header: it has {width}, and the header has {most}; \
                    quote a cell that holds a separator, or name every column"
                ),
                false => fault!(
                    Cause::Fields,
                    "{text} has more cells than the {most} that are expected; quote a cell that holds a \
                    separator, or choose with {}",
                    request.remedies.column.clone()
                ),
            });
        }
        if columns.has_row_names && self.count() < columns.cells {
            return Err(fault!(
                Cause::Fields,
                "{text} has fewer fields than the rows above, which start with a name; give it one"
            ));
        }
        if self.count() == 1 && most > 1 && Line::of_numbers(self.line.text).width() == most {
            return Err(fault!(
                Cause::Fields,
                "{text} has another separator than the lines above; use one throughout"
            ));
        }
        if self.dialect.is_padded.is_some() {
            return Ok(());
        }
        let mut texts = (0..columns.wanted.len())
            .filter(|&field| self.kind_of(field, request) == CellKind::Text)
            .filter_map(|field| self.wanted(field));
        let is_ambiguous = |cell: &TextCell<'_>| {
            cell.only_ends_in_blank() && !request.vocabulary.is_value(cell.text, CellKind::Value)
        };
        texts.find(is_ambiguous).map_or(Ok(()), |cell| Err(ambiguous_blank(cell.raw)))
    }

    /// Where a new last cell goes: before any comment, and before any empty cells beyond the
    /// header's.
    pub fn insertion_point(&self) -> InsertionPoint {
        let (text, columns) = (self.line.text, self.dialect.columns.as_ref());
        let headed: Option<usize> = self.dialect.header.as_ref().and(columns).map(|all| all.cells);
        let length: usize = match headed {
            Some(cells) if cells < self.count() => self.ends[cells - 1].at,
            _ if self.has_comment => text.trim_ascii_end().len(),
            _ => text.len(),
        };
        let length: usize = if self.dialect.normalises_rows() {
            raw_length(self.raw.text(), length)
        } else {
            length
        };
        let separator: u8 = match self.line.separator {
            _ if self.count() == 1 && columns.is_some() => self.dialect.separator_to_write(),
            Separator::BLANKS if trimmed(text).contains(&b'\t') => b'\t',
            separator => separator.byte(),
        };
        let omitted: usize = headed.map_or(0, |cells| cells.saturating_sub(self.count()));
        InsertionPoint { at: self.raw.text_start() + length, separator, omitted }
    }
}

pub(super) fn ambiguous_hash(text: &[u8]) -> Fault {
    let (text, yes, no) = (Quoted(text), Hints::COMMENTS, Hints::COMMENTS.negated());
    fault!(
        Cause::Line,
        "the `#` in {text} may start a comment, or be text; say which with {} or {}",
        yes,
        no
    )
}

fn ambiguous_blank(text: &[u8]) -> Fault {
    let (text, yes, no) = (Quoted(text), Hints::TRIM, Hints::TRIM.negated());
    fault!(
        Cause::Fields,
        "{text} ends in a blank, and nothing above is padded; drop it with {}, or keep it with {}",
        yes,
        no
    )
}
