//! Signs that the first rows of a list describe the table, and are not part of it.

use crate::text::{Cause, Column, InputError, Note, Request, Row, Separator, number};

const MOST_SIZES: usize = 4;
const GIVES_SIZE: &str = "give the size of what follows, and be no values";

#[derive(Default)]
pub(super) struct Directives {
    rows: usize,
    first_line: u64,
    first_width: usize,
    /// The first row's numbers, if they could be sizes, and the first number below them.
    sizes: Option<Vec<u64>>,
    second: Option<u64>,
    /// The cells below the first row, and whether each row of them is as wide as it.
    later_cells: u64,
    has_other_widths: bool,
    /// How many rows start with a word, and how many of those open the file.
    named_rows: usize,
    opening_named_rows: usize,
}

impl Directives {
    pub fn observe(&mut self, row: &Row<'_>) {
        let (width, first) = (row.picked.width, row.cells.texts().next().unwrap_or_default());
        if self.rows == 0 {
            (self.first_line, self.first_width) = (row.line, width);
            let is_unheaded: bool = row.header.is_none_or(|header| !header.is_written());
            let sizes = || row.cells.texts().take(width).map(number::unsigned).collect();
            self.sizes = (is_unheaded && width <= MOST_SIZES).then(sizes).flatten();
        } else {
            self.second =
                self.second.or_else(|| number::unsigned(first).filter(|_| self.rows == 1));
            self.later_cells += width as u64;
            self.has_other_widths |= width != self.first_width;
        }
        if row.cells.separator == Separator::Blanks
            && first.first().is_some_and(u8::is_ascii_alphabetic)
        {
            self.opening_named_rows += usize::from(self.opening_named_rows == self.rows);
            self.named_rows += 1;
        }
        self.rows += 1;
    }

    /// A user who has said what the first row is, or named the columns, has settled it.
    pub fn settle(&self, request: &Request<'_>) -> Result<Option<Note>, InputError> {
        let vocabulary = request.vocabulary;
        if request.has_header.is_some() || request.names().next().is_some() || vocabulary.has_labels
        {
            return Ok(None);
        }
        let message = |what: &str| {
            format!("this row may {what}; if so, put `# ` before it, and if not, give --no-header")
        };
        let doubt =
            |what: &str| request.doubt(self.first_line, Cause::Header, message(what)).map(Some);
        // As a colour cube's `LUT_1D_SIZE 3` does.
        let has_settings: bool = (1..self.rows).contains(&self.named_rows)
            && self.named_rows == self.opening_named_rows
            && !request.columns.is_empty()
            && vocabulary.radix.is_none()
            && request.columns.iter().all(|&column| column != Column::Numbered(0));
        match self.sizes.as_deref().filter(|sizes| self.are_counted_by(sizes)) {
            _ if has_settings => doubt("be a setting, since the rows below it start with numbers"),
            Some(_) if self.has_other_widths => doubt(GIVES_SIZE),
            // A list that counts down to 0 starts with the number of the others.
            Some(&[count]) if self.second.is_some_and(|next| next.abs_diff(count) <= 1) => Ok(None),
            Some(_) => Ok(Some(Note::new(self.first_line, message(GIVES_SIZE)))),
            None => Ok(None),
        }
    }

    fn are_counted_by(&self, sizes: &[u64]) -> bool {
        self.later_cells > 1
            && sizes.iter().copied().fold(1, u64::saturating_mul) == self.later_cells
    }
}
