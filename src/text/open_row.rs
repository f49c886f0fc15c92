//! A row with a line end in a quoted cell, gathered line by line until the quote closes.
//!
//! A stray quote in a file that quotes nothing looks just the same, and would swallow the rows up
//! to the next one:
//!
//! ```text
//! 1,"Weird Al
//! 2,Cher
//! 3,Prince 12"
//! ```
//!
//! By RFC 4180 that is one row. So the reader notes whether each line would be a row by itself, and
//! if all would, it asks the user which is meant.

use super::line::QuoteState;
use super::{Cause, Hints, InputError, RawLine, Separator, fault};

/// The lines so far of a row whose quote is still open.
#[derive(Clone)]
pub(super) struct OpenRow {
    pub bytes: Vec<u8>,
    /// The number of the row's first line.
    pub line: u64,
    separator: Separator,
    /// How many lines the row has, for as long as each would be a row if quotes were text.
    lines_that_fit: Option<usize>,
}

impl OpenRow {
    /// Starts a row at its first line. `fits` says whether that line would be a row if quotes were
    /// text.
    pub fn new(first: RawLine<'_>, line: u64, separator: Separator, fits: bool) -> Self {
        Self { bytes: first.bytes().to_vec(), line, separator, lines_that_fit: fits.then_some(1) }
    }

    /// Adds a line, and says whether the row ends with it. `fits` is as for [`OpenRow::new`].
    pub fn extend(
        &mut self,
        next: RawLine<'_>,
        fits: bool,
        longest: usize,
    ) -> Result<bool, InputError> {
        let text = next.without_end();
        if self.bytes.len() + text.len() > longest {
            return Err(self.unclosed(&format!("is still open after {} MiB", longest >> 20)));
        }
        self.bytes.extend_from_slice(next.bytes());
        self.lines_that_fit =
            self.lines_that_fit.filter(|_| fits || text.is_empty()).map(|count| count + 1);
        let (mut quotes, mut is_first_cell) = (QuoteState::Inside, true);
        for &byte in text {
            let ends_cell = !quotes.is_open() && self.separator.matches(byte);
            let follows_closing_quote =
                quotes == QuoteState::JustClosed && !matches!(byte, b'"' | b' ' | b'\t');
            if ends_cell {
                (quotes, is_first_cell) = (QuoteState::MayOpen, false);
            } else if is_first_cell && follows_closing_quote {
                // This quote was meant to open a later cell, so the first was a stray one.
                return Err(self.unclosed("closes only in the middle of a later cell"));
            } else {
                quotes.step(byte, self.separator);
            }
        }
        Ok(!quotes.is_open())
    }

    /// Refuses a finished row whose lines could each be a row. In a single column any line could,
    /// so there it takes a whole line between the two quotes.
    pub fn check_swallows_no_rows(&self, columns: usize) -> Result<(), InputError> {
        let Some(lines) = self.lines_that_fit.filter(|&lines| columns > 1 || lines > 2) else {
            return Ok(());
        };
        let fault = fault!(
            Cause::Line,
            "a quote joins {lines} lines here that could each be a row; give {} if they are one, or {} \
             if the quote is text",
            Hints::QUOTES,
            Hints::QUOTES.negated()
        );
        Err(fault.on_line(self.line))
    }

    /// The error for a quote that does not close as it should. `how` says what it does.
    pub fn unclosed(&self, how: &str) -> InputError {
        let no_quotes = Hints::QUOTES.negated();
        fault!(
            Cause::Line,
            "a quote opens here and {how}; close it, or give {} if it is text",
            no_quotes
        )
        .on_line(self.line)
    }
}
