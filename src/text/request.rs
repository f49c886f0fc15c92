//! What a caller wants from a file, and what its user has said about it.
//!
//! The sniffer and the reader serve queries, lists, maps and joins by one set of rules. A
//! [`ReadRequest`] holds all that differs between those: which columns are wanted, what their cells
//! hold, and which options an error should name.

use super::{Cause, CellKind, Fault, Hints, InputError, Note, Vocabulary, fault};
use crate::options::{Message, Setting, message};

/// A column as a user refers to it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ColumnRef<'a> {
    Named(&'a str),
    /// The column's place, from 0.
    Numbered(usize),
}

impl<'a> ColumnRef<'a> {
    /// Reads a user's word: a number from 1, or else a name.
    pub fn parse(text: &'a str) -> Result<Self, Message> {
        match text.trim().parse::<usize>() {
            Ok(0) => Err("columns are numbered from 1".into()),
            Ok(number) => Ok(Self::Numbered(number - 1)),
            Err(_) => Ok(Self::Named(text.trim())),
        }
    }

    pub fn name(self) -> Option<&'a str> {
        if let Self::Named(name) = self { Some(name) } else { None }
    }
}

/// Which cells of a file the caller wants.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WantedCells {
    /// Every cell of every row.
    EveryCell,
    /// The request's columns, which the file must have.
    Chosen(OtherColumns),
    /// The request's columns if a header has their usual names, such as `h d a`. Otherwise each row
    /// holds just those cells, in order.
    Usual {
        /// How many of the cells a first line holds, if a query may take two lines.
        first_line: Option<usize>,
    },
}

/// What becomes of the columns that are not chosen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum OtherColumns {
    Ignored,
    /// The other columns are wanted too, after the chosen ones.
    Wanted,
    /// A row that has any is an error.
    Refused,
}

/// How the numbers may be written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum NumberNotation {
    Whole,
    /// Decimals have a point, or a comma where that cannot be the separator.
    Decimal,
    /// Decimals have a comma, as the user has said.
    DecimalComma,
}

/// What the other file of a join calls its columns. A first row that shares such a name is a
/// header.
#[derive(Clone, Default)]
pub(crate) struct Headings {
    pub names: Vec<String>,
    /// Whether that file is known to have a header. Otherwise the names are its first cells, which
    /// may well be data.
    pub are_sure: bool,
}

impl Headings {
    /// Whether this is one of the names, in any ASCII letter case.
    pub fn has(&self, heading: &[u8]) -> bool {
        self.names.iter().any(|name| heading.eq_ignore_ascii_case(name.as_bytes()))
    }
}

/// Advice for a header that lacks the column `wanted`, but has the column `other`.
#[derive(Clone)]
pub(crate) struct NameSwap {
    pub wanted: String,
    pub other: String,
    pub advice: Message,
}

/// The caller's own options, for a message to name.
#[derive(Clone)]
pub(crate) struct Remedies {
    /// The option that chooses columns.
    pub column: Setting,
    /// The cause and the advice for a file in which no line has a value where one is wanted.
    pub for_words: Message,
    /// The other ways to read a list that has a header of several columns, if there are any.
    pub for_columns: Option<Message>,
    /// The names that the user may have given the wrong way round.
    pub swaps: Vec<NameSwap>,
    /// The option that gives the number of values, if the rows are a list.
    pub count: Option<Setting>,
}

impl Remedies {
    /// The usual `for_words`, with the caller's advice.
    pub fn only_titles(advice: Message) -> Message {
        message!("every line up to here reads as a title, so there are no values; {}", advice)
    }
}

/// Everything that the reader is told before it sees the file.
#[derive(Clone)]
pub(crate) struct ReadRequest<'a> {
    pub wanted: WantedCells,
    /// The column of each field.
    pub columns: Vec<ColumnRef<'a>>,
    pub hints: Hints,
    pub notation: NumberNotation,
    pub vocabulary: Vocabulary<'a>,
    pub headings: Headings,
    /// Whether a lone number above the rows is their count.
    pub may_have_count: bool,
    /// Whether a row may lack a value.
    pub takes_missing: bool,
    /// Whether the caller knows how many values there are, so that it would notice a wrong guess.
    pub is_counted: bool,
    /// Whether the user has said that the file is rows, whatever other format it looks like.
    pub is_surely_rows: bool,
    /// How many rows the sniffer sees after the first. For queries it is 0, since their sender may
    /// be waiting for an answer.
    pub lookahead: usize,
    /// The most bytes in a line, or in a row of several lines.
    pub longest_line: usize,
    pub remedies: Remedies,
}

impl ReadRequest<'_> {
    /// Returns the request, or says which of the user's choices contradict each other.
    pub fn checked(self) -> Result<Self, Message> {
        if self.needs_names() && self.hints.header == Some(false) {
            return Err("without a header, columns must be given by number".into());
        }
        let mut sorted: Vec<ColumnRef<'_>> = self.columns.clone();
        sorted.sort();
        if sorted.windows(2).any(|pair| pair[0] == pair[1]) {
            return Err("one column is given twice".into());
        }
        Ok(self)
    }

    /// The names of the columns that are given by name.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().filter_map(|column| column.name())
    }

    /// The places of the columns that are given by number.
    pub(super) fn places(&self) -> impl Iterator<Item = usize> {
        self.columns.iter().filter_map(|column| match *column {
            ColumnRef::Numbered(place) => Some(place),
            ColumnRef::Named(_) => None,
        })
    }

    /// Whether the file must have a header that names the columns.
    pub(super) fn needs_names(&self) -> bool {
        matches!(self.wanted, WantedCells::Chosen(_)) && self.names().next().is_some()
    }

    pub(super) fn is_usual(&self) -> bool {
        matches!(self.wanted, WantedCells::Usual { .. })
    }

    /// Whether the rows are a list, in which a value's index is its position. One row more or less
    /// then shifts all the others.
    pub fn is_list(&self) -> bool {
        self.remedies.count.is_some()
    }

    /// The place and kind of each typed column that is given by number. See [`CellKind::is_typed`].
    pub(super) fn typed_columns(&self) -> impl Iterator<Item = (usize, CellKind)> {
        self.columns.iter().enumerate().filter_map(|(field, column)| {
            let kind: CellKind = self.vocabulary.kind_of(field);
            let ColumnRef::Numbered(place) = *column else { return None };
            kind.is_typed().then_some((place, kind))
        })
    }

    /// Whether any wanted column is typed, by [`CellKind::is_typed`]. Otherwise any line could be a
    /// row, and the sniffer has less to go by.
    pub(super) fn has_typed_column(&self) -> bool {
        (0..self.columns.len().max(1)).any(|field| self.vocabulary.kind_of(field).is_typed())
    }

    /// Reports that the file can be read in two ways. `message` says how, and what settles it. This
    /// is an error, unless a known count would show a wrong guess, which makes it a note.
    pub fn ambiguity(&self, line: u64, cause: Cause, message: Message) -> Result<Note, InputError> {
        let message: Message = match &self.remedies.count {
            _ if self.is_counted => return Ok(Note::new(line, message)),
            Some(count) => message!("{}, or confirm the count with {}", message, count.clone()),
            None => message,
        };
        Err(Fault::new(cause, message).on_line(line))
    }

    pub(super) fn check_length(&self, line: &[u8]) -> Result<(), Fault> {
        if line.len() <= self.longest_line {
            return Ok(());
        }
        let limit = self.longest_line >> 20;
        Err(fault!(Cause::Line, "the line is longer than the limit of {limit} MiB; break it up"))
    }
}
