//! What the caller wants from a file, and what its user has said about it.

use super::decimal::Decimal;
use super::{Cause, Fault, InputError, Line, Note, Quoted, Vocabulary};
use super::{number, vocabulary};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Column<'a> {
    Named(&'a str),
    /// The column's place, from 0.
    Numbered(usize),
}

impl<'a> Column<'a> {
    /// A name, or a number from 1.
    pub fn parse(text: &'a str) -> Result<Self, String> {
        match text.trim().parse::<usize>() {
            Ok(0) => Err("columns are numbered from 1".to_owned()),
            Ok(number) => Ok(Self::Numbered(number - 1)),
            Err(_) => Ok(Self::Named(text.trim())),
        }
    }

    pub fn name(self) -> Option<&'a str> {
        match self {
            Self::Named(name) => Some(name),
            Self::Numbered(_) => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    /// Every cell of every row.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    EveryCell,
    /// The columns, which the file must have.
    Chosen,
    /// The columns if a header names them, and otherwise rows of just those cells, in order.
    Usual {
        /// How many of them a first line holds, if they may take two lines.
        first_line: Option<usize>,
    },
}

/// How the numbers may be written.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) enum Notation {
    #[default]
    Whole,
    /// Decimals have a point, or a comma where that cannot be the separator.
    Decimal,
    /// With a comma, as the user has said.
    DecimalComma,
}

pub(crate) struct Request<'a> {
    pub wanted: Wanted,
    pub columns: Vec<Column<'a>>,
    /// Whether the first row is a header, if the user has said.
    pub has_header: Option<bool>,
    /// Whether `#` starts a comment, if the user has said.
    pub has_comments: Option<bool>,
    pub notation: Notation,
    pub vocabulary: Vocabulary<'a>,
    /// A lone number above the rows is their count.
    pub may_have_count: bool,
    /// A row may lack a value.
    pub takes_missing: bool,
    /// A guess that could shift every later value is an error rather than a note.
    pub refuses_doubts: bool,
    pub longest_line: usize,
    pub options: OptionNames,
}

/// What the caller's user gives to settle a doubt about a table, for a message to name.
#[derive(Clone, Copy, Default)]
pub(crate) struct OptionNames {
    pub column: &'static str,
    pub key_column: &'static str,
    pub radix: &'static str,
    pub shape: &'static str,
}

impl Request<'_> {
    /// The error says which of the user's choices contradict each other.
    pub fn checked(self) -> Result<Self, String> {
        if self.wanted == Wanted::Chosen && self.has_names() && self.has_header == Some(false) {
            return Err("without a header, columns must be given by number".to_owned());
        }
        if (1..self.columns.len()).any(|at| self.columns[..at].contains(&self.columns[at])) {
            return Err("one column is given twice".to_owned());
        }
        Ok(self)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().filter_map(|column| column.name())
    }

    /// The columns that are given by number.
    pub(super) fn places(&self) -> impl Iterator<Item = usize> {
        self.columns.iter().filter_map(|column| match column {
            Column::Numbered(place) => Some(*place),
            Column::Named(_) => None,
        })
    }

    pub(super) fn has_names(&self) -> bool {
        self.names().next().is_some()
    }

    /// A line on its own, by the rules for this file.
    pub(super) fn scan<'a>(&self, raw: &'a [u8], scratch: &'a mut Vec<u8>) -> Line<'a> {
        let is_hash_text: bool = self.vocabulary.has_labels && !vocabulary::has_clear_comment(raw);
        let line = Line::scan(raw, self.allows_comments() && !is_hash_text, scratch);
        match self.notation {
            Notation::Whole => line,
            notation => line.with_decimal_commas(notation == Notation::DecimalComma),
        }
    }

    /// Whether a cell needs no other reading of its line to be a value.
    #[inline]
    pub(super) fn accepts(&self, cell: &[u8]) -> bool {
        let is_number: bool = match self.notation {
            Notation::Whole => number::is_numeric(cell),
            _ => Decimal::parse(cell).is_ok() || number::integer(cell).is_ok(),
        };
        let is_free_text: bool =
            self.vocabulary.has_labels && !self.allows_comments() && !cell.is_empty();
        is_number || is_free_text || self.vocabulary.admits(cell)
    }

    pub(super) fn allows_comments(&self) -> bool {
        self.has_comments != Some(false)
    }

    /// `message` says what was guessed, and how to settle it.
    pub fn doubt(&self, line: u64, cause: Cause, message: String) -> Result<Note, InputError> {
        if self.refuses_doubts {
            let message = format!("{message}, or confirm the count with {}", self.options.shape);
            return Err(Fault::new(cause, message).on_line(line));
        }
        Ok(Note::new(line, message))
    }

    /// The fault of a file whose header has not been found.
    pub(super) fn no_header(&self) -> Fault {
        let names: Vec<String> =
            self.names().map(|name| Quoted(name.as_bytes()).to_string()).collect();
        let columns = if names.len() == 1 { "a column" } else { "columns" };
        let message = format!(
            "no header up to here has {columns} named {}; check the spelling, or give numbers",
            names.join(", ")
        );
        Fault::new(Cause::Header, message)
    }

    pub(super) fn check_length(&self, line: &[u8]) -> Result<(), Fault> {
        if line.len() <= self.longest_line {
            return Ok(());
        }
        let limit = self.longest_line >> 20;
        let message = format!("the line is longer than the limit of {limit} MiB; break it up");
        Err(Fault::new(Cause::Line, message))
    }
}
