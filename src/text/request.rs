//! What the caller wants from a file, and what its user has said about it.

use super::{Cause, Fault, Hints, InputError, Kind, Note, Vocabulary, fault};
use crate::options::{Message, Setting, message};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Column<'a> {
    Named(&'a str),
    /// The column's place, from 0.
    Numbered(usize),
}

impl<'a> Column<'a> {
    /// A name, or a number from 1.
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

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    /// Every cell of every row.
    EveryCell,
    /// The columns, which the file must have.
    Chosen(Others),
    /// The columns if a header names them, and otherwise rows of just those cells, in order.
    Usual {
        /// How many of them a first line holds, if they may take two lines.
        first_line: Option<usize>,
    },
}

/// What becomes of the columns that are not chosen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Others {
    Ignored,
    /// They follow the chosen ones.
    Wanted,
    Refused,
}

/// How the numbers may be written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Notation {
    Whole,
    /// Decimals have a point, or a comma where that cannot be the separator.
    Decimal,
    /// With a comma, as the user has said.
    DecimalComma,
}

/// What the other file of a join calls its columns. A first row that shares one is a header.
#[derive(Clone, Default)]
pub(crate) struct Headings {
    pub names: Vec<String>,
    /// Otherwise they are that file's first cells, which may well be data.
    pub are_sure: bool,
}

impl Headings {
    pub fn has(&self, heading: &[u8]) -> bool {
        self.names.iter().any(|name| heading.eq_ignore_ascii_case(name.as_bytes()))
    }
}

/// The caller's own options, for a message to name.
#[derive(Clone)]
pub(crate) struct Remedies {
    pub column: Setting,
    /// What to do with a file in which no line has a value where one is wanted.
    pub for_words: Message,
    /// The option that gives the number of values, if the rows are a list.
    pub count: Option<Setting>,
}

#[derive(Clone)]
pub(crate) struct Request<'a> {
    pub wanted: Wanted,
    pub columns: Vec<Column<'a>>,
    pub hints: Hints,
    pub notation: Notation,
    pub vocabulary: Vocabulary<'a>,
    pub headings: Headings,
    /// A lone number above the rows is their count.
    pub may_have_count: bool,
    /// A row may lack a value.
    pub takes_missing: bool,
    /// The caller knows how many values there are, so it would notice a wrong guess.
    pub is_counted: bool,
    /// The user has said that the file is rows, whatever else it looks like.
    pub is_surely_rows: bool,
    /// How many rows the sniffer sees after the first. Whoever sends queries may be waiting for an
    /// answer, so for those it is none.
    pub lookahead: usize,
    pub longest_line: usize,
    pub remedies: Remedies,
}

impl Request<'_> {
    /// The error says which of the user's choices contradict each other.
    pub fn checked(self) -> Result<Self, Message> {
        if self.needs_names() && self.hints.header == Some(false) {
            return Err("without a header, columns must be given by number".into());
        }
        let mut sorted: Vec<Column<'_>> = self.columns.clone();
        sorted.sort();
        if sorted.windows(2).any(|pair| pair[0] == pair[1]) {
            return Err("one column is given twice".into());
        }
        Ok(self)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().filter_map(|column| column.name())
    }

    /// Those of the columns that are given by number.
    pub(super) fn places(&self) -> impl Iterator<Item = usize> {
        self.columns.iter().filter_map(|column| match *column {
            Column::Numbered(place) => Some(place),
            Column::Named(_) => None,
        })
    }

    /// Whether the file must have a header that names the columns.
    pub(super) fn needs_names(&self) -> bool {
        matches!(self.wanted, Wanted::Chosen(_)) && self.names().next().is_some()
    }

    pub(super) fn is_usual(&self) -> bool {
        matches!(self.wanted, Wanted::Usual { .. })
    }

    pub fn is_list(&self) -> bool {
        self.remedies.count.is_some()
    }

    /// Each column that is given by number and marks a row, with its kind.
    pub(super) fn anchors(&self) -> impl Iterator<Item = (usize, Kind)> {
        self.columns.iter().enumerate().filter_map(|(field, column)| {
            let kind: Kind = self.vocabulary.kind_of(field);
            let Column::Numbered(place) = *column else { return None };
            kind.marks_a_row().then_some((place, kind))
        })
    }

    /// Whether some wanted cell shows by itself that its line is a row.
    pub(super) fn has_anchor(&self) -> bool {
        (0..self.columns.len().max(1)).any(|field| self.vocabulary.kind_of(field).marks_a_row())
    }

    /// The file can be read in two ways. `message` says how, and what settles it. That is an error,
    /// unless a count will show a wrong guess.
    pub fn doubt(&self, line: u64, cause: Cause, message: Message) -> Result<Note, InputError> {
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
