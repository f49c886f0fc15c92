//! Turns answers, and the rest of the input, into the output that was asked for.
//!
//! There are two styles. By default each answer is a line of its own, and nothing else is written.
//! With `appends`, the whole input is copied, and each answer joins its row:
//!
//! ```text
//! input      alone       appended
//! h,d,a                  h,d,a,chance
//! 2,8,8      0.363636    2,8,8,0.363636
//! ```
//!
//! There are also two sources. A problem writes its answers as lines, which are then merged into
//! the rows. A table has its cells ready as text. Each has a method for one row from the scalar
//! reader, and one for a kernel's run.

use std::collections::{HashMap, HashSet};

use super::append::{append_cells, append_to_run, append_with, cells_of};
use super::output::Output;
use super::query_format::{Answerer, Query};
use super::source::AnswerSource;
use super::table::Joiner;
use crate::text::kernel::Run;
use crate::text::{Fault, InsertionPoint, Line, RawLine, Row, Separator};
use crate::vector::{Native, with_vectors};

/// The user's choices about answers.
#[derive(Clone, Copy, Default)]
pub(crate) struct Style<'a> {
    /// Whether the input is copied, with each answer added to its row.
    pub appends: bool,
    pub has_decimal_commas: bool,
    /// The answer to a row that lacks a value, or whose key is not in the table.
    pub missing: Option<&'a str>,
    /// Whether a word is just a key that a table of numbers lacks, rather than an error.
    pub takes_any_key: bool,
    /// Which rows a join keeps, if not all. This needs `appends`.
    pub only: Option<RowFilter>,
    /// What each new heading starts with.
    pub prefix: &'a str,
}

/// The rows that a join keeps.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) enum RowFilter {
    /// The rows whose key is in the table: an inner join.
    Matched,
    /// The other rows, which gain no cells: an anti-join.
    Unmatched,
}

/// A source of answers, with the state that one thread needs to draw on it.
enum ThreadSource<'a> {
    /// A problem, which writes each answer as a line.
    Lines(&'a dyn Answerer),
    /// A table, which has each answer as cells.
    Cells(Box<Joiner<'a>>),
}

/// One thread's writer of answers. It only fills `output`, which the caller sends on.
pub(crate) struct AnswerPrinter<'a> {
    source: ThreadSource<'a>,
    /// The heading of each cell of an answer.
    headings: Vec<&'a str>,
    style: Style<'a>,
    vectors: Option<Native>,
    /// A problem's answers, on their way into rows.
    pending: Output,
    pub output: Output,
}

impl<'a> AnswerPrinter<'a> {
    pub fn new(source: AnswerSource<'a>, style: Style<'a>, vectors: Option<Native>) -> Self {
        let headings: Vec<&str> = source.answer_names();
        let source: ThreadSource<'a> = match source {
            AnswerSource::Problem(answerer) => ThreadSource::Lines(answerer),
            AnswerSource::Table(table) => ThreadSource::Cells(Joiner::new(table, style)),
        };
        let (pending, output) = (Output::default(), Output::default());
        Self { source, headings, style, vectors, pending, output }
    }

    /// Copies input that gets no answer, if the style appends.
    pub(super) fn copy(&mut self, bytes: &[u8]) {
        if self.style.appends {
            self.output.push(bytes);
        }
    }

    /// Copies a header with the answers' headings added, if the style appends.
    pub(super) fn header(&mut self, raw: RawLine<'_>, place: InsertionPoint) {
        match (self.style.only, &self.source) {
            _ if !self.style.appends => {}
            (Some(RowFilter::Unmatched), _) => self.copy(raw.bytes()),
            (_, ThreadSource::Lines(_)) => {
                append_cells(raw, place, &self.headings, &mut self.output)
            }
            (_, ThreadSource::Cells(_)) => {
                append_cells(raw, place, self.new_headings(raw, place), &mut self.output)
            }
        }
    }

    /// The headings to add for a table's cells. One that the header has already gains a number, as
    /// in `name_2`, since readers would lose one of the two columns.
    fn new_headings(&self, raw: RawLine<'_>, place: InsertionPoint) -> Vec<String> {
        let line =
            Line::split(raw.text(), Separator::new(place.separator).unwrap_or(Separator::COMMA));
        let folded = |name: &[u8]| String::from_utf8_lossy(name).to_lowercase();
        let mut taken: HashSet<String> = line.texts().map(folded).collect();
        let mut numbers: HashMap<String, usize> = HashMap::new();
        let unused = |heading: &&str| {
            let wanted: String = format!("{}{heading}", self.style.prefix);
            let (mut name, number) = (wanted.clone(), numbers.entry(wanted.clone()).or_insert(1));
            while !taken.insert(folded(name.as_bytes())) {
                *number += 1;
                name = format!("{wanted}_{number}");
            }
            name
        };
        self.headings.iter().map(unused).collect()
    }

    /// How many keys a table has lacked, since this was last asked.
    pub(super) fn take_unmatched(&mut self) -> u64 {
        if let ThreadSource::Cells(join) = &mut self.source {
            std::mem::take(&mut join.unmatched)
        } else {
            0
        }
    }

    /// Answers a row that lacks a value.
    pub(super) fn missing(&mut self, row: &Row<'_>) {
        match self.style.only {
            Some(RowFilter::Matched) => return,
            Some(RowFilter::Unmatched) => return self.copy(row.raw.bytes()),
            None => {}
        }
        let text: &str = self.style.missing.unwrap_or_default();
        if self.style.appends {
            let cells = std::iter::repeat_n(text, self.headings.len());
            return append_cells(row.raw, row.insertion_point(), cells, &mut self.output);
        }
        match &mut self.source {
            ThreadSource::Lines(_) => self.output.push(text.as_bytes()),
            ThreadSource::Cells(join) => self.output.push(join.missing(join.own_separator())),
        }
        self.output.push(b"\n");
    }

    /// Answers one row's query, in the style that was asked for.
    pub(super) fn answer(&mut self, row: &Row<'_>, query: &Query<'_>) -> Result<(), Fault> {
        match &mut self.source {
            _ if !self.style.appends => self.answer_alone(query)?,
            &mut ThreadSource::Lines(answerer) => {
                self.write_answers(|answers| answerer.answer(query, answers))?;
                let cells = cells_of(self.pending.as_bytes(), &answerer.format().answer);
                append_cells(row.raw, row.insertion_point(), cells, &mut self.output);
            }
            ThreadSource::Cells(join) => {
                let (place, entry): (InsertionPoint, u32) =
                    (row.insertion_point(), join.find(query));
                match (self.style.only, entry) {
                    (Some(RowFilter::Unmatched), u32::MAX) => self.output.push(row.raw.bytes()),
                    (Some(RowFilter::Unmatched), _) | (Some(RowFilter::Matched), u32::MAX) => {}
                    _ => {
                        let cells: &[u8] = join.cells(entry, place.separator);
                        append_with(row.raw, place, &mut self.output, |output| output.push(cells));
                    }
                }
            }
        }
        Ok(())
    }

    /// Writes an answer as a line of its own.
    pub fn answer_alone(&mut self, query: &Query<'_>) -> Result<(), Fault> {
        match &mut self.source {
            &mut ThreadSource::Lines(answerer) => {
                self.write_answers(|lines| answerer.answer(query, lines))?
            }
            ThreadSource::Cells(join) => {
                let entry: u32 = join.find(query);
                self.output.push(join.cells(entry, join.own_separator()));
                self.output.push(b"\n");
            }
        }
        Ok(())
    }

    /// Answers a kernel's run, and cuts it down to the rows that have been answered. The rest are
    /// for a later run, or for the scalar reader to refuse.
    pub(super) fn answer_run(&mut self, run: &mut Run<'_>) {
        match &mut self.source {
            &mut ThreadSource::Lines(answerer) => self.answer_run_with(answerer, run),
            ThreadSource::Cells(join) => with_vectors(
                self.vectors,
                #[inline(always)]
                || join.run(run, &mut self.output),
            ),
        }
    }

    fn answer_run_with(&mut self, answerer: &dyn Answerer, run: &mut Run<'_>) {
        let (format, vectors) = (answerer.format(), self.vectors);
        with_vectors(
            vectors,
            #[inline(always)]
            || format.keep_in_range(run),
        );
        let answered = self.write_answers(|answers| answerer.answer_run(run, vectors, answers));
        run.truncate(answered);
        if self.style.appends {
            let Self { pending, output, style, .. } = self;
            with_vectors(
                vectors,
                #[inline(always)]
                || append_to_run(run, pending, &format.answer, style.has_decimal_commas, output),
            );
        }
    }

    /// Has `write` put a problem's answers where they belong: in the output, or in `pending` if
    /// they are to join their rows. Their decimal points become commas if the style says so.
    fn write_answers<T>(&mut self, write: impl FnOnce(&mut Output) -> T) -> T {
        self.pending.truncate(0);
        let answers = if self.style.appends { &mut self.pending } else { &mut self.output };
        let start = answers.len();
        let result = write(answers);
        if self.style.has_decimal_commas {
            answers.replace(start, b'.', b',');
        }
        result
    }
}
