//! A file's dialect: its separator, quoting, padding, header and columns.
//!
//! The sniffer finds the dialect once, from the first lines. The scalar reader and the kernels then
//! read every row by it, so a row's meaning never depends on a guess about that row alone. The one
//! exception is a file of bare numbers, whose rows may each have their own separator.

use super::line::trimmed;
use super::number::is_numeric;
use super::{CellKind, Line, NumberNotation, ReadRequest, Separator};

/// How a file is written. Threads compare dialects to check that they have read by the same rules.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Dialect {
    pub separator: Separator,
    /// Whether each row may have its own separator. That is safe where rows are bare numbers, since
    /// no cell can then hold one.
    pub separator_varies: bool,
    /// Whether the separators are full-width ones such as `，`, so that a row is normalised before
    /// it is split.
    pub is_full_width: bool,
    /// Whether `"` quotes a cell. Otherwise it is text.
    pub has_quotes: bool,
    /// Whether blanks around a text are padding. `None` if the first rows have not shown it.
    pub is_padded: Option<bool>,
    /// Whether there are comments above the rows, so that one among them is no surprise.
    pub has_comments: bool,
    /// The kind of the wanted cells that are not keys.
    pub values: CellKind,
    pub header: Option<Header>,
    /// Where the wanted cells are. `None` where every cell is wanted, in order.
    pub columns: Option<ColumnLayout>,
    /// The last title of a file without a header. It comes again where `cat` has joined such files.
    pub title: Option<Vec<u8>>,
}

/// The line that names the columns.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Header {
    pub text: Vec<u8>,
    /// The separator of the header's own cells, which may not be that of the rows. numpy writes a
    /// header as it is given, whatever is between the numbers.
    pub separator: Separator,
    pub has_quotes: bool,
    /// Whether the header starts with `#`, as numpy writes it.
    pub is_comment: bool,
}

/// Which columns are wanted, and how wide a row is.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct ColumnLayout {
    /// The column of each field, from 0.
    pub wanted: Vec<usize>,
    /// How many cells the header has, or else the first row.
    pub cells: usize,
    /// `cells`, less the empty ones at the end.
    pub width: usize,
    /// Whether a wider row is an error.
    pub limits_width: bool,
    /// Whether each row starts with a name that has no heading, as R writes it. The name counts
    /// among the cells.
    pub has_row_names: bool,
}

impl Header {
    /// The header's cells, without a leading `#`.
    pub fn line(&self) -> Line<'_> {
        let text: &[u8] = if self.is_comment { &trimmed(&self.text)[1..] } else { &self.text };
        Line { text, separator: self.separator, has_quotes: self.has_quotes }
    }
}

impl ColumnLayout {
    /// The field that this column holds, if it is wanted.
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
    /// The heading of each column, or none without a header. A column of row names has an empty
    /// one.
    pub fn headings(&self) -> Vec<String> {
        let has_row_names: bool = self.columns.as_ref().is_some_and(|all| all.has_row_names);
        let cells = self.header.iter().flat_map(|header| header.line().cells());
        let texts =
            cells.map(|cell| String::from_utf8_lossy(trimmed(&cell.verbatim())).into_owned());
        has_row_names.then(String::new).into_iter().chain(texts).collect()
    }

    /// The separator to put before an added column. A single column shows none, but with a heading
    /// it most likely comes from a CSV, and so gets a comma.
    pub fn separator_to_write(&self) -> u8 {
        let is_single: bool = self.columns.as_ref().is_some_and(|all| all.cells == 1);
        let has_heading: bool = self.header.as_ref().is_some_and(|header| !header.is_comment);
        if is_single && has_heading { b',' } else { self.separator.byte() }
    }

    /// Whether a quoted cell may go on in the next line. In a log, an odd quote is only text.
    pub(super) fn spans_lines(&self) -> bool {
        !self.separator_varies && (self.header.is_some() || self.separator != Separator::BLANKS)
    }

    /// Whether a row's text is [normalised](super::normalise) before it is split.
    #[inline]
    pub(super) fn normalises_rows(&self) -> bool {
        self.separator_varies || self.is_full_width
    }

    /// A row's text, ready to be split into cells.
    #[inline]
    pub(super) fn line<'a>(&self, text: &'a [u8], request: &ReadRequest<'_>) -> Line<'a> {
        let separator = if self.separator_varies {
            self.separator_of_row(text, request)
        } else {
            self.separator
        };
        Line { text, separator, has_quotes: self.has_quotes }
    }

    /// The separator of one row of bare numbers. Tabs count as mere blanks, unless an empty cell
    /// between two of them may matter.
    fn separator_of_row(&self, text: &[u8], request: &ReadRequest<'_>) -> Separator {
        let without_commas = if text.contains(&b'|') { Separator::BAR } else { Separator::BLANKS };
        let separator: Separator = match Separator::of_numbers(text) {
            Separator::COMMA
                if self.has_decimal_commas(Line::split(text, without_commas), request) =>
            {
                without_commas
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

    /// Whether each comma in the line lies within a number, as in `1,5 2,5`. Alone on its line,
    /// `1,5` may well be two numbers.
    fn has_decimal_commas(&self, line: Line<'_>, request: &ReadRequest<'_>) -> bool {
        let may_have: bool = request.notation != NumberNotation::Whole
            || [Separator::TAB, Separator::BAR].contains(&self.separator);
        may_have
            && line.texts().all(|cell| !cell.contains(&b',') || is_numeric(cell))
            && (line.count() > 1 || request.notation == NumberNotation::DecimalComma)
    }
}
