//! Compares each row's width with that of the row before, to find a lost cell or a split one.
//!
//! ```text
//! 1,2,3                              a,999
//! 4,5,    ◀─ a value is missing      b,1,000  ◀─ with --column 2, this would give 1
//! 7,8,9                              c,5
//! ```
//!
//! A list ignores a separator at the end of a line, so on the left every later value would silently
//! move up by one.

use super::{Ambiguity, Sighting};
use crate::text::{Line, ReadRequest, Row, Separator};

/// What is remembered of a row, to compare it with the next.
#[derive(Clone, Copy)]
struct RowOutline {
    line: u64,
    /// The number of cells, with tabs as separators and empty cells counted.
    cells: usize,
    /// How many of those are not empty.
    filled: usize,
    /// The number of cells as the row is read, without empty ones at its end.
    width: usize,
    /// Whether the cell after the wanted ones could be the rest of a number.
    may_be_split: bool,
}

/// The state of the comparison.
#[derive(Default)]
pub(super) struct Widths {
    previous: Option<RowOutline>,
    /// The line of a row that ends early. Any list may end so, so it counts only if a row follows.
    short_row: Option<u64>,
    /// Whether some row has not ended in a separator.
    has_filled_end: bool,
    /// The last line, while every row has ended in an empty cell that counts as a value.
    trailing_separators: Option<u64>,
}

impl Widths {
    /// Compares a row with the one before.
    pub fn observe(&mut self, row: &Row<'_>, request: &ReadRequest<'_>) -> Option<Sighting> {
        let (this, dialect) = (RowOutline::of(row), row.dialect);
        let takes_every_cell: bool = request.is_list() && dialect.columns.is_none();
        if takes_every_cell && request.vocabulary.takes_empty {
            self.has_filled_end |= row.width == row.count() || row.count() == 1;
            self.trailing_separators = (!self.has_filled_end).then_some(row.number);
        }
        let before: RowOutline = self.previous.replace(this)?;
        let empty_cell: Option<u64> = self.short_row.take().or_else(|| {
            let hides_cells: bool = takes_every_cell && !request.vocabulary.takes_empty;
            hides_cells.then(|| self.hidden_cell(before, this, row))?
        });
        let wider: RowOutline = if this.width > before.width { this } else { before };
        let has_words: bool = !dialect.values.is_typed() && request.is_list();
        let has_bare_columns: bool = dialect.columns.is_some() && dialect.header.is_none();
        match empty_cell {
            Some(line) => Some((Ambiguity::EmptyCell, line)),
            None if before.width == this.width => None,
            None if has_bare_columns && this.cells != before.cells && wider.may_be_split => {
                Some((Ambiguity::SplitNumber, wider.line))
            }
            None => (has_words && row.line.separator == Separator::BLANKS)
                .then_some((Ambiguity::SplitWords, wider.line)),
        }
    }

    /// The line of an empty cell that the reader would pass over, since to it tabs are blanks and
    /// trailing separators are nothing. Two rows show one if they have equally many cells, but not
    /// equally many filled.
    fn hidden_cell(&mut self, before: RowOutline, this: RowOutline, row: &Row<'_>) -> Option<u64> {
        if before.cells != this.cells || before.filled == this.filled {
            return None;
        }
        if before.filled < this.filled {
            return Some(before.line);
        }
        let is_within_row: bool = this.filled < tabbed(row).width();
        self.short_row = (!is_within_row).then_some(this.line);
        is_within_row.then_some(this.line)
    }

    /// The ambiguity that only the end of the file shows: every row ends in a separator.
    pub fn sighting(&self) -> Option<Sighting> {
        self.trailing_separators.map(|line| (Ambiguity::TrailingSeparator, line))
    }
}

impl RowOutline {
    fn of(row: &Row<'_>) -> Self {
        let (columns, is_filled) = (row.dialect.columns.as_ref(), |cell: &&[u8]| !cell.is_empty());
        let (cells, filled): (usize, usize) = match columns {
            None if row.line.text.contains(&b'\t') => {
                (tabbed(row).count(), tabbed(row).texts().filter(is_filled).count())
            }
            _ => (row.count(), row.texts().filter(is_filled).count()),
        };
        let next = columns.and_then(|all| row.cell(all.wanted.iter().max()? + 1));
        let digits: usize = next
            .filter(|cell| cell.text.iter().all(u8::is_ascii_digit))
            .map_or(0, |cell| cell.text.len());
        let may_be_split: bool = match row.line.separator {
            Separator::COMMA => digits > 0,
            separator => separator == Separator::BLANKS && digits == 3,
        };
        Self { line: row.number, cells, filled, width: row.width, may_be_split }
    }
}

/// The row split at tabs alone, if it has any and was split at blanks.
fn tabbed<'a>(row: &Row<'a>) -> Line<'a> {
    let has_tabs: bool = row.line.separator == Separator::BLANKS && row.line.text.contains(&b'\t');
    if has_tabs { Line { separator: Separator::TAB, ..row.line } } else { row.line }
}
