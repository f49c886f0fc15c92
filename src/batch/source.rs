//! Where an engine's answers come from.

use super::Table;
use super::query_format::{self, Answerer, QueryFormat};
use crate::text::key::Radix;

#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    /// A problem, which writes each answer as a line.
    Problem(&'a dyn Answerer),
    /// A user's table, which holds its answers as cells.
    Table(&'a Table),
}

impl<'a> Source<'a> {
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

    /// The heading of a table's keys, which marks a header of queries wherever their key is.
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

    pub fn radix(self) -> Radix {
        if let Self::Table(table) = self { table.radix } else { Radix::DECIMAL }
    }

    pub(super) fn answer_names(self) -> Vec<&'a str> {
        match self {
            Self::Problem(answerer) => answerer.format().answer.names.to_vec(),
            Self::Table(table) => table.headings.iter().map(String::as_str).collect(),
        }
    }

    /// The input to take at a time. It and its answers should stay in a core's own cache.
    pub(super) fn read_size(self) -> usize {
        match self {
            Self::Problem(answerer) => answerer.read_size(),
            Self::Table(table) => table.read_size(),
        }
    }

    /// The same, once the output has been seen to be so many times as long as the input. A table's first
    /// guess is for the shortest queries.
    pub(super) fn read_size_after(self, growth: usize) -> usize {
        const BLOCK_OUTPUT: usize = 1 << 18;
        match self {
            Self::Problem(_) => self.read_size(),
            Self::Table(_) => self.read_size().max(BLOCK_OUTPUT / growth.max(2)),
        }
    }
}
