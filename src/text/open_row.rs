//! A row with a line end in a quoted cell, gathered line by line.
//!
//! A stray quote in a file that quotes nothing looks just the same, and would swallow the rows up to
//! the next one. So a row is in doubt if each of its lines would be a row by itself.

use super::line::Quotes;
use super::{Cause, Hints, InputError, RawLine, Separator, fault};

#[derive(Clone)]
pub(super) struct OpenRow {
    pub bytes: Vec<u8>,
    /// The number of its first line.
    pub line: u64,
    separator: Separator,
    /// How many lines it has, while all would be rows if quotes were text.
    lines_that_fit: Option<usize>,
}

impl OpenRow {
    pub fn new(first: RawLine<'_>, line: u64, separator: Separator, fits: bool) -> Self {
        Self { bytes: first.bytes().to_vec(), line, separator, lines_that_fit: fits.then_some(1) }
    }

    /// Adds a line, and says whether the row ends with it.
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
        let (mut quotes, mut is_first_cell) = (Quotes::Inside, true);
        for &byte in text {
            let ends_cell = !quotes.is_open() && self.separator.matches(byte);
            let is_astray = quotes == Quotes::JustClosed && !matches!(byte, b'"' | b' ' | b'\t');
            if ends_cell {
                (quotes, is_first_cell) = (Quotes::MayOpen, false);
            } else if is_first_cell && is_astray {
                // This quote was meant to open a cell, and whole rows would be lost in ours.
                return Err(self.unclosed("closes only in the middle of a later cell"));
            } else {
                quotes.hide(byte, self.separator);
            }
        }
        Ok(!quotes.is_open())
    }

    /// In a single column any line is a row, so there it takes a whole one between the quotes.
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
