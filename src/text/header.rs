//! A header fixes the file's separator and width, and says which column is which.

use super::line::trimmed;
use super::{Cause, Column, Fault, Line, Quoted, Request, Separator, number};

/// The most columns that one pass over a row picks out.
pub(crate) const MOST_COLUMNS: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Line,
    /// The header is a comment, as numpy writes it.
    Comment,
    /// There is none, so the first row stands in for it.
    FirstRow,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Header {
    pub separator: Separator,
    /// The place of each wanted column.
    pub columns: Vec<usize>,
    pub cells: usize,
    /// `cells`, less the empty ones at the end.
    pub width: usize,
    /// A wider row is an error. That is not so where blanks may lie in a last column of text.
    pub(super) limits_width: bool,
    /// Its separators are full-width ones, which RFC 4180 does not know, so rows are read alone.
    pub is_full_width: bool,
    pub(super) origin: Origin,
    /// Each row starts with a name that has no heading, as R writes it. It counts among the cells.
    pub(super) has_row_names: bool,
    pub(super) text: Vec<u8>,
}

/// What one pass over a row finds.
#[derive(Clone, Copy, Default)]
pub(crate) struct Picked<'a> {
    /// The cells in the order in which they were asked for; without a header, the first cells.
    /// `None` where the row stops short.
    pub wanted: [Option<&'a [u8]>; MOST_COLUMNS],
    pub cells: usize,
    /// `cells`, less the empty ones at the end.
    pub width: usize,
    /// The last cell's quote does not close on this line.
    pub is_open: bool,
}

impl<'a> Picked<'a> {
    #[inline]
    pub(super) fn from(line: Line<'a>, header: Option<&Header>) -> Self {
        let mut picked = Self::default();
        for (column, cell) in line.cells().enumerate() {
            let field = header.map_or(Some(column), |header| header.field_in(column));
            if let Some(wanted) = field.and_then(|field| picked.wanted.get_mut(field)) {
                *wanted = Some(cell.text);
            }
            (picked.cells, picked.is_open) = (column + 1, cell.is_open);
            if !cell.text.is_empty() {
                picked.width = column + 1;
            }
        }
        picked
    }
}

impl Header {
    /// The header that `line` would be, if it has all the wanted columns.
    pub(super) fn of(line: Line<'_>, columns: &[Column<'_>]) -> Result<Option<Self>, Fault> {
        let (width, mut places): (usize, Vec<usize>) = (line.width(), Vec::new());
        let mut repeated: Option<&str> = None;
        for &column in columns {
            match column {
                Column::Numbered(place) if place < width => places.push(place),
                Column::Numbered(_) => return Ok(None),
                Column::Named(name) => {
                    let mut found = places_named(line, name);
                    let Some(place) = found.next() else { return Ok(None) };
                    places.push(place);
                    repeated = repeated.or(found.next().map(|_| name));
                }
            }
        }
        if let Some(name) = repeated {
            let name = Quoted(name.as_bytes());
            let message = format!(
                "the header has more than one column named {name}; rename one, or give numbers"
            );
            return Err(Fault::new(Cause::Header, message));
        }
        if (1..places.len()).any(|at| places[..at].contains(&places[at])) {
            let message = "one column is asked for twice; give each once";
            return Err(Fault::new(Cause::Header, message));
        }
        Ok(Some(Self {
            separator: line.separator,
            columns: places,
            cells: line.cells().count(),
            width,
            limits_width: line.separator != Separator::Blanks
                || columns.iter().any(|column| column.name().is_some()),
            is_full_width: line.has_full_width_separator,
            origin: Origin::Line,
            has_row_names: false,
            text: line.text.to_vec(),
        }))
    }

    /// What stands in for a header where each line is one cell, which has no tab.
    pub(super) fn of_whole_lines() -> Self {
        Self {
            separator: Separator::Tab,
            columns: vec![0],
            cells: 1,
            width: 1,
            limits_width: true,
            is_full_width: false,
            origin: Origin::FirstRow,
            has_row_names: false,
            text: Vec::new(),
        }
    }

    /// The first reading of a line that names the wanted columns. `line` is the scan of `raw`.
    pub(super) fn named_in<'a>(
        raw: &'a [u8],
        line: Line<'a>,
        request: &Request<'_>,
    ) -> Result<Option<(Self, Line<'a>)>, Fault> {
        if request.has_names() && request.has_header != Some(false) {
            for reading in line.readings(raw) {
                if let Some(header) = Self::of(reading, &request.columns)? {
                    return Ok(Some((header, reading)));
                }
            }
        }
        Ok(None)
    }

    /// The header in a line that starts with `#`. Prose may name a column twice, so that is no
    /// error.
    pub(super) fn in_comment(raw: &[u8], request: &Request<'_>) -> Option<Self> {
        let (text, mut scratch) = (trimmed(raw).strip_prefix(b"#")?, Vec::<u8>::new());
        let line = Line::scan(text, false, &mut scratch);
        let (header, _) = Self::named_in(text, line, request).ok()??;
        Some(Self { origin: Origin::Comment, ..header })
    }

    /// Which of the wanted columns this one is, if any.
    #[inline]
    pub fn field_in(&self, column: usize) -> Option<usize> {
        self.columns.iter().position(|&wanted| wanted == column)
    }

    /// Whether rows hold the wanted cells in order, and nothing else.
    pub fn is_plain(&self) -> bool {
        self.columns.iter().copied().eq(0..self.cells)
    }

    /// The text above a column, if there is any.
    #[cfg(feature = "cli")]
    pub fn heading(&self, column: usize) -> Option<String> {
        let (line, shift) =
            (Line::split(&self.text, self.separator), usize::from(self.has_row_names));
        let text: &[u8] = line.texts().nth(column.checked_sub(shift)?)?;
        let is_usable: bool = line.cells().count() + shift == self.cells && !text.is_empty();
        is_usable.then(|| String::from_utf8_lossy(text).replace("\"\"", "\""))
    }

    pub fn is_written(&self) -> bool {
        self.origin != Origin::FirstRow
    }

    /// A single column shows no separator. With a heading, it most likely comes from a CSV.
    pub fn separator_to_write(&self) -> u8 {
        if self.cells == 1 && self.origin == Origin::Line { b',' } else { self.separator.byte() }
    }

    /// Whether a row is within the width, and all its wanted cells pass. For a row that goes on
    /// in the next line, whether that is so up to here.
    #[inline]
    pub(super) fn fits(&self, row: &Picked<'_>, passes: impl Fn(&[u8]) -> bool) -> bool {
        (row.width <= self.width || (!self.limits_width && row.cells <= self.cells))
            && self.has_cells(row, passes)
    }

    #[inline]
    pub(super) fn has_cells(&self, row: &Picked<'_>, passes: impl Fn(&[u8]) -> bool) -> bool {
        let is_fit = |(cell, &column): (&Option<&[u8]>, &usize)| match cell {
            Some(cell) => passes(cell) && !(row.is_open && column + 1 == row.cells),
            None => row.is_open,
        };
        row.wanted.iter().zip(&self.columns).all(is_fit)
    }

    /// The header as the first row under it shows it to be.
    pub(super) fn above(&self, first_row: &[u8], has_labels: bool) -> Result<Self, Fault> {
        let row = Line::split(first_row, self.separator);
        let cells = row.cells().count();
        // One column shows no separator, so the blanks in its labels are text.
        if has_labels && self.cells == 1 && !self.is_quoted_as_by_r(row) {
            return Ok(Self { separator: Separator::Tab, ..self.clone() });
        }
        if cells == self.cells + 1 && self.leaves_out_row_names(row) {
            let columns = self.columns.iter().map(|column| column + 1).collect();
            let width = self.width + 1;
            return Ok(Self { columns, cells, width, has_row_names: true, ..self.clone() });
        }
        let reaches_all = self.columns.iter().all(|&column| column < cells);
        if reaches_all && cells < self.cells && !row.has_open_quote() && self.may_split_a_name() {
            let message = format!(
                "{} has {cells} fields under {} words, so a column's name may have a blank in it; \
                 put that name in quotes",
                Quoted(first_row),
                self.cells
            );
            return Err(Fault::new(Cause::Header, message));
        }
        Ok(self.clone())
    }

    /// Without R's quotes, it takes a word in a number's place.
    fn leaves_out_row_names(&self, row: Line<'_>) -> bool {
        let Some(first) = row.texts().next().filter(|_| row.width() > self.width) else {
            return false;
        };
        let is_word =
            first.first().is_some_and(u8::is_ascii_alphabetic) && !number::is_stand_in(first);
        let has_bare_cell = row.cells().any(|cell| cell.quoted.is_none());
        (self.is_quoted_as_by_r(row) && has_bare_cell) || (is_word && self.field_in(0).is_some())
    }

    /// R quotes every heading, and the name that starts a row.
    fn is_quoted_as_by_r(&self, row: Line<'_>) -> bool {
        let mut headings = Line::split(&self.text, self.separator).cells();
        row.width() > self.width
            && row.cells().next().is_some_and(|first| first.quoted.is_some())
            && headings.all(|heading| heading.quoted.is_some())
    }

    /// Whether two words of the header could be one name, which would move a wanted column.
    fn may_split_a_name(&self) -> bool {
        if self.separator != Separator::Blanks {
            return false;
        }
        let words: Vec<_> = Line::split(&self.text, self.separator).cells().collect();
        let is_aligned = trimmed(&self.text).windows(2).any(|pair| pair == b"  ");
        let last = self.columns.iter().copied().max().unwrap_or(0);
        let is_unused = |column: usize| self.field_in(column).is_none();
        let joins_next = |at: usize| {
            let (word, next) = (words[at], words[at + 1]);
            let is_close = next.end == word.end + 1 + next.text.len();
            is_close && word.quoted.is_none() && is_unused(at) && (is_aligned || is_unused(at + 1))
        };
        (0..last.min(words.len().saturating_sub(1))).any(joins_next)
    }
}

/// The places of the cells that have this name, in any letter case.
fn places_named(line: Line<'_>, name: &str) -> impl Iterator<Item = usize> {
    let name = name.to_lowercase();
    let is_named = move |text: &[u8]| match text.is_ascii() {
        true => text.eq_ignore_ascii_case(name.as_bytes()),
        false => String::from_utf8_lossy(text).to_lowercase() == name,
    };
    line.texts().enumerate().filter(move |(_, text)| is_named(text)).map(|(place, _)| place)
}
