//! Turns the scalar reader's rows into queries.
//!
//! Most rows are one query each. This file has the exceptions, which come from the problems'
//! contest formats and from data with gaps:
//!
//! ```text
//! 2             a count, which the number of queries must match
//! 3 1 2         a snowman query on two lines
//! 1 3
//! 3 1 NA 1 3    a missing value, which gets the answer that the user has chosen
//! ```

use std::borrow::Cow;

use super::index::text_key::{escaped, push_joined};
use super::output::Output;
use super::printer::Style;
use super::query_format::{Query, QueryFormat};
use super::settings::{COLUMNS, DECIMAL_COMMA, MISSING};
use super::source::AnswerSource;
use crate::options::{Message, message};
use crate::text::key::Radix;
use crate::text::{Cause, Fault, InputError, MAX_COLUMNS, Quoted, Row, number};

/// The count at the top of the input, and its line.
#[derive(Clone, Copy)]
struct Count {
    queries: u64,
    line: u64,
}

/// The first line of a query that takes two.
#[derive(Clone, Copy)]
struct HalfQuery {
    numbers: [u32; MAX_COLUMNS],
    is_missing: bool,
    line: u64,
}

/// What a row comes to.
pub(super) enum ParsedRow<'a> {
    Query(Query<'a>),
    /// A query that lacks a value.
    Missing,
    /// The first line of a query, whose rest is on the next.
    Half,
}

/// Makes queries of one input's rows, and keeps count of them.
#[derive(Clone, Copy)]
pub(super) struct QueryParser {
    format: &'static QueryFormat,
    radix: Radix,
    count: Option<Count>,
    half: Option<HalfQuery>,
    /// How many queries have been answered.
    pub answered: u64,
    /// How many of the answered queries had no key, or one that a table lacks.
    pub unmatched: u64,
}

impl QueryParser {
    pub fn new(source: AnswerSource<'_>) -> Self {
        Self {
            format: source.format(),
            radix: source.radix(),
            count: None,
            half: None,
            answered: 0,
            unmatched: 0,
        }
    }

    pub fn is_between_queries(&self) -> bool {
        self.half.is_none()
    }

    /// How many more queries the count allows.
    pub fn allowance(&self) -> u64 {
        self.count.map_or(u64::MAX, |count| count.queries - self.answered)
    }

    /// Whether the work of a speculative reader can follow on from here: no query is half read, and
    /// the count allows all that it has begun.
    pub fn can_adopt(&self, speculative: &Self) -> bool {
        let begun = speculative.answered + u64::from(speculative.half.is_some());
        self.is_between_queries() && begun <= self.allowance()
    }

    /// Adds what that reader has read. `lines` is how many lines came before its first.
    pub fn adopt(&mut self, speculative: &Self, lines: u64) {
        self.half = speculative.half.map(|half| HalfQuery { line: lines + half.line, ..half });
        self.answered += speculative.answered;
        self.unmatched += speculative.unmatched;
    }

    /// Takes the cell on this line as the count of queries.
    pub fn read_count(&mut self, cell: &[u8], line: u64) -> Result<(), Fault> {
        let digits =
            number::digits(cell).map_err(|error| error.fault("the count of queries", cell))?;
        let too_large = || {
            Fault::new(Cause::Count, format!("the count {} is too large; remove it", Quoted(cell)))
        };
        self.count =
            Some(Count { queries: number::value(&digits, 10).ok_or_else(too_large)?, line });
        Ok(())
    }

    /// Reads a row as a query, or as one of its two lines.
    pub fn read<'a>(&mut self, row: &Row<'a>, style: Style<'_>) -> Result<ParsedRow<'a>, Fault> {
        if let Some(Count { queries, line }) = self.count.filter(|_| self.allowance() == 0) {
            let message = format!(
                "there are more queries than the count of {queries} at the top (line {line}); \
                 correct it, or remove it"
            );
            return Err(Fault::new(Cause::Count, message));
        }
        if self.format.has_text_key() {
            return text_key(row, self.format.fields.len(), style);
        }
        let (first, given) = self.fields_given(row, style)?;
        let (mut query, mut is_missing) = (Query::default(), false);
        if let Some(half) = self.half.take() {
            (query.numbers, is_missing) = (half.numbers, half.is_missing);
        }
        let cells = (0..given).map(|at| row.wanted(at).map(|cell| cell.text));
        for (field, cell) in (first..).zip(cells) {
            match cell {
                Some(cell) if style.missing.is_some() && number::is_missing(cell) => {
                    is_missing = true
                }
                _ => match self.parse(field, cell, style, &mut query) {
                    // A number that cannot be read may be meant for a key, so it stays an error.
                    Err(_) if style.takes_any_key && !cell.is_some_and(number::is_numeric) => {
                        is_missing = true
                    }
                    outcome => outcome?,
                },
            }
        }
        if first + given < self.format.fields.len() {
            self.half = Some(HalfQuery { numbers: query.numbers, is_missing, line: row.number });
            return Ok(ParsedRow::Half);
        }
        Ok(if is_missing { ParsedRow::Missing } else { ParsedRow::Query(query) })
    }

    /// Checks that no query is half read. `what` says for the message what has come instead of its
    /// second line.
    pub fn check_is_whole(&self, what: &str) -> Result<(), InputError> {
        let Some(half) = self.half else { return Ok(()) };
        let message = format!("{what} before this query's {}; add them", self.second_line());
        Err(Fault::new(Cause::Fields, message).on_line(half.line))
    }

    /// Checks that the input may end here.
    pub fn finish(&self) -> Result<(), InputError> {
        self.check_is_whole("the input ends")?;
        match self.count {
            Some(Count { queries, line }) if queries != self.answered => {
                let message = format!(
                    "the count is {queries}, but the input ends after {}; correct it, or remove it",
                    self.answered
                );
                Err(Fault::new(Cause::Count, message).on_line(line))
            }
            _ => Ok(()),
        }
    }

    /// Reads a cell into one of the query's fields, and adds advice to any fault. A cell with a
    /// comma is tried again with a decimal point. `cell` is `None` where the row stops short.
    fn parse<'a>(
        &self,
        field: usize,
        cell: Option<&'a [u8]>,
        style: Style<'_>,
        query: &mut Query<'a>,
    ) -> Result<(), Fault> {
        let Err(fault) = self.format.parse(field, cell.unwrap_or_default(), self.radix, query)
        else {
            return Ok(());
        };
        match cell {
            None => Err(fault.with_advice("the row stops short, so give it all its cells")),
            Some(cell) if number::is_missing(cell) => {
                Err(fault.with_advice(message!("{} answers such rows with NA", MISSING.of("NA"))))
            }
            Some(cell) if cell.contains(&b',') => {
                let as_point = |&byte: &u8| if byte == b',' { b'.' } else { byte };
                let with_point: Vec<u8> = cell.iter().map(as_point).collect();
                let mut own = Query { text: Cow::default(), ..*query };
                match self.format.parse(field, &with_point, self.radix, &mut own) {
                    Err(_) => return Err(fault),
                    Ok(()) if !style.has_decimal_commas => {
                        return Err(fault.with_advice(message!("or give {}", DECIMAL_COMMA)));
                    }
                    Ok(()) => {}
                }
                *query = Query { text: own.text.into_owned().into(), ..own };
                Ok(())
            }
            Some(_) => Err(fault),
        }
    }

    /// Which field a row starts with, and how many it gives.
    fn fields_given(&self, row: &Row<'_>, style: Style<'_>) -> Result<(usize, usize), Fault> {
        let (all, names) = (self.format.fields.len(), || self.format.names().join(" "));
        let lacks_last = style.missing.is_some() && row.count() == all && self.half.is_none();
        let width = if lacks_last { all } else { row.width.max(1) };
        let expected = match (&row.dialect.columns, self.half, self.format.first_line) {
            (Some(_), ..) => return Ok((0, all)),
            (None, Some(_), Some(first)) if first + width == all => return Ok((first, width)),
            (None, Some(_), _) => format!("the query above still needs its {}", self.second_line()),
            (None, None, first) if width == all || Some(width) == first => return Ok((0, width)),
            (None, None, Some(first)) => {
                format!("a query has {all} ({}), or {first} and then {}", names(), all - first)
            }
            (None, None, None) => format!("a query has {all} ({})", names()),
        };
        let (text, plural) = (Quoted(row.line.text), if width == 1 { "" } else { "s" });
        let advice: Message = if width > all {
            message!("choose them with {}", COLUMNS)
        } else {
            "correct the line".into()
        };
        let message = message!("{text} has {width} field{plural}, but {expected}; {}", advice);
        Err(Fault::new(Cause::Fields, message))
    }

    /// The names of the fields on a query's second line, for a message.
    fn second_line(&self) -> String {
        self.format.names()[self.format.first_line.unwrap_or(0)..].join(" and ")
    }
}

/// Reads a row's key of text, from this many columns. `NA` and its like are keys as any other text
/// is, and so is an empty cell.
fn text_key<'a>(row: &Row<'a>, columns: usize, style: Style<'_>) -> Result<ParsedRow<'a>, Fault> {
    let cell = |column: usize| row.verbatim(column).map(escaped);
    let joined = |cells: Vec<Cow<'_, [u8]>>| {
        let mut key = Output::default();
        push_joined(cells.into_iter(), &mut key);
        Cow::Owned(key.as_bytes().to_vec())
    };
    let key: Option<Cow<'a, [u8]>> = match columns {
        1 => cell(0),
        _ => (0..columns).map(cell).collect::<Option<_>>().map(joined),
    };
    match key {
        Some(text) => Ok(ParsedRow::Query(Query { text, ..Query::default() })),
        None if style.missing.is_some() => Ok(ParsedRow::Missing),
        None => {
            Err(Fault::new(Cause::Fields, "the row stops before its key; give it all its cells"))
        }
    }
}
