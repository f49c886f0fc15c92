//! A cell of a table, and where it is.

use std::borrow::Cow;
use std::fmt::Display;

use crate::text::{Cause, Fault, Quoted, Row, Separator, SplitCell};

#[derive(Clone, Copy)]
pub(crate) struct PlacedCell<'a> {
    /// The cell without its padding and enclosing quotes.
    pub text: &'a [u8],
    quoted: Option<&'a [u8]>,
    /// The column's place, from 0. A default has none.
    pub column: Option<usize>,
    pub line: u64,
    pub separator: Separator,
    /// Its row stops before its column.
    pub is_cut_off: bool,
}

impl<'a> PlacedCell<'a> {
    pub(super) fn of(row: &Row<'_>, column: usize, cell: Option<SplitCell<'a>>) -> Self {
        Self {
            text: cell.map_or(&[], |cell| cell.text),
            quoted: cell.and_then(|cell| cell.quoted),
            column: Some(column),
            line: row.line,
            separator: row.cells.separator,
            is_cut_off: column >= row.picked.cells,
        }
    }

    /// A cell that is in no row.
    pub(super) fn alone(text: &'a [u8], separator: Separator) -> Self {
        Self { text, quoted: None, column: None, line: 0, separator, is_cut_off: false }
    }

    /// The cell that a blank line stands for.
    pub(super) fn blank(line: u64) -> Self {
        Self { column: Some(0), line, ..Self::alone(b"", Separator::Blanks) }
    }

    pub(super) fn with_text(self, text: &'a [u8]) -> Self {
        Self { text, quoted: None, ..self }
    }

    pub fn verbatim(self) -> Cow<'a, [u8]> {
        SplitCell { text: self.text, quoted: self.quoted, is_open: false, end: 0 }.verbatim()
    }

    /// What a message calls it.
    pub fn description(&self) -> String {
        self.column.map_or("--default".to_owned(), |at| format!("the value in column {}", at + 1))
    }

    /// An empty cell may be a text, but one that its row lacks is none.
    pub fn check_is_reached(&self, what: impl FnOnce() -> String) -> Result<(), Fault> {
        if self.is_cut_off {
            let message = format!("the row stops before {}; give it all its cells", what());
            return Err(Fault::new(Cause::Fields, message));
        }
        Ok(())
    }

    /// The cell as a key of text.
    pub fn text_key(self) -> Result<Cow<'a, [u8]>, Fault> {
        self.check_is_reached(|| "its key".to_owned()).map(|()| self.verbatim())
    }

    pub(super) fn refusal(&self, cause: Cause, reason: impl Display) -> Fault {
        Fault::new(cause, format!("{} is {}, {reason}", self.description(), Quoted(self.text)))
    }
}
