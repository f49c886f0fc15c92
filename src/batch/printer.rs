//! Turns answers, and the rest of the input, into the output that was asked for.

use super::append::{append_cells, append_to_run, cells_of};
use super::output::Output;
use super::query_format::{Answerer, Query};
use crate::text::kernel::Run;
use crate::text::{Fault, Place, RawLine, Row};
use crate::vector::{Native, with_vectors};

#[derive(Clone, Copy, Default)]
pub(super) struct Style<'a> {
    pub appends: bool,
    pub has_decimal_commas: bool,
    /// The answer to a row that lacks a value.
    pub missing: Option<&'a str>,
}

pub(super) struct Printer<'a> {
    answerer: &'a dyn Answerer,
    style: Style<'a>,
    vectors: Option<Native>,
    /// Answers on their way into rows.
    answers: Output,
    pub output: Output,
}

impl<'a> Printer<'a> {
    pub fn new(answerer: &'a dyn Answerer, style: Style<'a>, vectors: Option<Native>) -> Self {
        Self { answerer, style, vectors, answers: Output::default(), output: Output::default() }
    }

    /// Copies input that gets no answer.
    pub fn copy(&mut self, bytes: &[u8]) {
        if self.style.appends {
            self.output.push(bytes);
        }
    }

    pub fn header(&mut self, raw: RawLine<'_>, place: Place) {
        if self.style.appends {
            let names = self.answerer.format().answer.names.iter().map(|name| name.as_bytes());
            append_cells(raw, place, names, &mut self.output);
        }
    }

    pub fn missing(&mut self, row: &Row<'_>) {
        let text = self.style.missing.unwrap_or_default().as_bytes();
        if self.style.appends {
            let cells = std::iter::repeat_n(text, self.answerer.format().answer.names.len());
            append_cells(row.raw, row.place(), cells, &mut self.output);
        } else {
            self.output.push(text);
            self.output.push(b"\n");
        }
    }

    pub fn answer(&mut self, row: &Row<'_>, query: &Query<'_>) -> Result<(), Fault> {
        let answerer = self.answerer;
        self.collect(|answers| answerer.answer(query, answers))?;
        if self.style.appends {
            let cells = cells_of(self.answers.as_bytes(), &answerer.format().answer);
            append_cells(row.raw, row.place(), cells, &mut self.output);
        }
        Ok(())
    }

    /// Cuts the run down to the rows that it has answered.
    pub fn answer_run(&mut self, run: &mut Run<'_>) {
        let (answerer, format, vectors) = (self.answerer, self.answerer.format(), self.vectors);
        with_vectors(
            vectors,
            #[inline(always)]
            || format.keep_in_range(run),
        );
        let answered = self.collect(|answers| answerer.answer_run(run, vectors, answers));
        run.truncate(answered);
        if self.style.appends {
            let Self { answers, output, style, .. } = self;
            with_vectors(
                vectors,
                #[inline(always)]
                || append_to_run(run, answers, &format.answer, style.has_decimal_commas, output),
            );
        }
    }

    /// Has `write` put bare answers where they belong: aside, if they are to join their rows.
    fn collect<T>(&mut self, write: impl FnOnce(&mut Output) -> T) -> T {
        self.answers.truncate(0);
        let answers = if self.style.appends { &mut self.answers } else { &mut self.output };
        let start = answers.len();
        let result = write(answers);
        if self.style.has_decimal_commas {
            answers.replace(start, b'.', b',');
        }
        result
    }
}
