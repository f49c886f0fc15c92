//! Where an engine's answers come from: a problem, or a user's table.
//!
//! The rest of the engine asks its questions about either here: what a query looks like, what its
//! columns and its answer's are called, and how much to read at a time.

use super::Table;
use super::query_format::{self, Answerer, QueryFormat};
use crate::text::key::Radix;

/// A source of answers, which all threads share.
#[derive(Clone, Copy)]
pub(crate) enum AnswerSource<'a> {
    /// A problem, which writes each answer as a line.
    Problem(&'a dyn Answerer),
    /// A user's table, which holds its answers as cells.
    Table(&'a Table),
}

impl<'a> AnswerSource<'a> {
    pub fn format(self) -> &'static QueryFormat {
        match self {
            Self::Problem(answerer) => answerer.format(),
            Self::Table(table) => match table.text_columns() {
                Some(columns) => &query_format::TEXT_KEYS[columns - 1],
                None => &query_format::KEYS[table.axes() - 1],
            },
        }
    }

    /// What a header calls a query's columns, unless the user chooses others.
    pub fn query_names(self) -> Vec<&'a str> {
        match self {
            Self::Table(Table { key_heading: Some(heading), .. }) => vec![heading],
            _ => self.format().names(),
        }
    }

    /// The heading of a table's keys, if it has one. A first row of queries that has it in any
    /// column is a header.
    pub(super) fn headings(self) -> Vec<String> {
        match self {
            Self::Problem(_) => Vec::new(),
            Self::Table(table) => Vec::from_iter(table.key_heading.clone()),
        }
    }

    /// Whether the queries are known to have a header with that heading.
    pub(super) fn needs_heading(self) -> bool {
        matches!(self, Self::Table(Table { is_heading_shared: true, .. }))
    }

    /// How the keys of queries are read.
    pub fn radix(self) -> Radix {
        if let Self::Table(table) = self { table.radix } else { Radix::DECIMAL }
    }

    /// The heading of each cell of an answer.
    pub(super) fn answer_names(self) -> Vec<&'a str> {
        match self {
            Self::Problem(answerer) => answerer.format().answer.names.to_vec(),
            Self::Table(table) => table.headings.iter().map(String::as_str).collect(),
        }
    }

    /// How many bytes of input to take at a time. They and their answers should stay in a core's
    /// own cache.
    pub(super) fn read_size(self) -> usize {
        match self {
            Self::Problem(answerer) => answerer.read_size(),
            Self::Table(table) => table.read_size(),
        }
    }

    /// The read size once the output has been seen to be `growth` times as long as the input. A
    /// table's first guess is for the shortest queries, and so may be too small.
    pub(super) fn read_size_after(self, growth: usize) -> usize {
        const BLOCK_OUTPUT: usize = 1 << 18;
        match self {
            Self::Problem(_) => self.read_size(),
            Self::Table(_) => self.read_size().max(BLOCK_OUTPUT / growth.max(2)),
        }
    }
}
