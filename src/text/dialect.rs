//! How a file is written. The sniffer finds this once, and every row is then read by it.

use super::line::trimmed;
use super::number::is_numeric;
use super::{Kind, Line, Notation, Request, Separator};

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Dialect {
    pub separator: Separator,
    /// The rows are bare numbers. No cell can hold a separator, so each row may have any.
    pub is_loose: bool,
    /// Its separators are full-width ones, so a row is put in plain forms before it is split.
    pub is_full_width: bool,
    pub has_quotes: bool,
    /// Whether blanks around a text are padding. `None` if the first rows have not shown it.
    pub is_padded: Option<bool>,
    /// Whether there are comments above the rows, so that one among them is no surprise.
    pub has_comments: bool,
    /// The kind of the wanted cells that are no keys.
    pub values: Kind,
    pub header: Option<Header>,
    /// `None` where every cell is wanted, in order.
    pub columns: Option<Columns>,
    /// The last title, which `cat` may repeat.
    pub title: Option<Vec<u8>>,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Header {
    pub text: Vec<u8>,
    /// That of its own cells. numpy writes a header as it is given, whatever is between the numbers.
    pub separator: Separator,
    pub has_quotes: bool,
    /// It starts with `#`, as numpy writes it.
    pub is_comment: bool,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Columns {
    /// The place of each wanted column.
    pub wanted: Vec<usize>,
    /// How many the header has, or else the first row.
    pub cells: usize,
    /// `cells`, less the empty ones at the end.
    pub width: usize,
    /// Whether a wider row is an error.
    pub limits_width: bool,
    /// Each row starts with a name that has no heading, as R writes it. It counts among the cells.
    pub has_row_names: bool,
}

impl Header {
    pub fn line(&self) -> Line<'_> {
        let text: &[u8] = if self.is_comment { &trimmed(&self.text)[1..] } else { &self.text };
        Line { text, separator: self.separator, has_quotes: self.has_quotes }
    }
}

impl Columns {
    /// Which of the wanted columns this one is, if any.
    #[inline]
    pub fn field_in(&self, column: usize) -> Option<usize> {
        self.wanted.iter().position(|&wanted| wanted == column)
    }

    /// Whether rows hold the wanted cells in order, and nothing else.
    pub fn are_plain(&self) -> bool {
        self.wanted.iter().copied().eq(0..self.cells)
    }
}

impl Dialect {
    /// The text above each column. It is empty where there is none.
    pub fn headings(&self) -> Vec<String> {
        let has_row_names: bool = self.columns.as_ref().is_some_and(|all| all.has_row_names);
        let cells = self.header.iter().flat_map(|header| header.line().cells());
        let texts =
            cells.map(|cell| String::from_utf8_lossy(trimmed(&cell.verbatim())).into_owned());
        has_row_names.then(String::new).into_iter().chain(texts).collect()
    }

    /// A single column shows no separator. With a heading, it most likely comes from a CSV.
    pub fn separator_to_write(&self) -> u8 {
        let is_single: bool = self.columns.as_ref().is_some_and(|all| all.cells == 1);
        let has_heading: bool = self.header.as_ref().is_some_and(|header| !header.is_comment);
        if is_single && has_heading { b',' } else { self.separator.byte() }
    }

    /// Whether a quoted cell may go on in the next line. In a log, an odd quote is only text.
    pub(super) fn spans_lines(&self) -> bool {
        !self.is_loose && (self.header.is_some() || self.separator != Separator::BLANKS)
    }

    #[inline]
    pub(super) fn line<'a>(&self, text: &'a [u8], request: &Request<'_>) -> Line<'a> {
        let separator = if self.is_loose { self.loose(text, request) } else { self.separator };
        Line { text, separator, has_quotes: self.has_quotes }
    }

    /// The separator of a row of bare numbers.
    fn loose(&self, text: &[u8], request: &Request<'_>) -> Separator {
        let lesser = if text.contains(&b'|') { Separator::BAR } else { Separator::BLANKS };
        let separator: Separator = match Separator::of_numbers(text) {
            Separator::COMMA if self.has_decimal_commas(Line::split(text, lesser), request) => {
                lesser
            }
            separator => separator,
        };
        let shows_gap = || {
            let wanted: usize = request.columns.len();
            Line::split(text, Separator::TAB).count() == wanted
                && Line::split(text, Separator::BLANKS).count() < wanted
        };
        let has_tabs: bool = separator == Separator::BLANKS && text.contains(&b'\t');
        let keeps_tabs: bool = has_tabs && (request.vocabulary.takes_empty || shows_gap());
        if keeps_tabs { Separator::TAB } else { separator }
    }

    /// Whether each comma lies within a number. Alone on its line, `1,5` may well be two.
    fn has_decimal_commas(&self, line: Line<'_>, request: &Request<'_>) -> bool {
        let may_have: bool = request.notation != Notation::Whole
            || [Separator::TAB, Separator::BAR].contains(&self.separator);
        may_have
            && line.texts().all(|cell| !cell.contains(&b',') || is_numeric(cell))
            && (line.count() > 1 || request.notation == Notation::DecimalComma)
    }
}
