//! A row with a line end in a quoted cell, gathered line by line.

use super::quotes::{Quotes, Quoting};
use super::{Cause, Fault, InputError, RawLine, Separator};

#[derive(Clone)]
pub(super) struct OpenRow {
    pub bytes: Vec<u8>,
    /// The number of its first line.
    pub line: u64,
    separator: Separator,
}

impl OpenRow {
    pub fn new(first: RawLine<'_>, line: u64, separator: Separator) -> Self {
        Self { bytes: first.bytes().to_vec(), line, separator }
    }

    /// Adds a line, and says whether the row ends with it.
    pub fn extend(&mut self, next: RawLine<'_>, longest: usize) -> Result<bool, InputError> {
        let text = next.without_end();
        if self.bytes.len() + text.len() > longest {
            return Err(self.unclosed(&format!("is still open after {} MiB", longest >> 20)));
        }
        self.bytes.extend_from_slice(next.bytes());
        let (mut quotes, mut is_first_cell) = (Quotes::Inside, true);
        for &byte in text {
            let ends_cell = quotes != Quotes::Inside && self.separator.matches(byte);
            let is_astray = quotes == Quotes::JustClosed && !matches!(byte, b'"' | b' ' | b'\t');
            if ends_cell {
                (quotes, is_first_cell) = (Quotes::MayOpen, false);
            } else if is_first_cell && is_astray {
                // This quote was meant to open a cell, and whole rows would be lost in ours.
                return Err(self.unclosed("closes only in the middle of a later cell"));
            } else {
                quotes.hide(byte, Quoting::Strict);
            }
        }
        Ok(quotes != Quotes::Inside)
    }

    pub fn unclosed(&self, how: &str) -> InputError {
        let message = format!(
            "a quote opens here and {how}; close it, or quote the whole cell and double this quote"
        );
        Fault::new(Cause::Line, message).on_line(self.line)
    }
}
