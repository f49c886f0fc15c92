//! Takes a block through the kernels where they can read it, and through the scalar reader where
//! they cannot.
//!
//! The state is in two parts. A [`QueryReader`] is all that one line means for the next: the
//! dialect, an open quote, half a query, the counts. It is small, so threads copy it and compare
//! it. A [`Workspace`] is one thread's memory, and what has been found but not yet sent on.

use super::printer::AnswerPrinter;
use super::queries::{ParsedRow, QueryParser};
use super::settings::EngineSettings;
use crate::text::kernel::{Kernels, RowShape};
use crate::text::{Cursor, Event, Fault, InputError, Note, ReadRequest, Rows};

// A reader pauses once its output or its notes pass these, so that they can be sent on. That bounds
// the memory.
const FULL_BYTES: usize = 1 << 19;
const FULL_NOTES: usize = 256;

/// A thread's memory for the work on one block, with the output and the notes of that work.
pub(super) struct Workspace<'a> {
    kernels: Option<Box<Kernels>>,
    pub printer: AnswerPrinter<'a>,
    pub notes: Vec<Note>,
    /// The last header that was written, and whether an earlier input wrote it.
    pub header: Option<(Vec<u8>, bool)>,
    /// Whether the last line was left out of the output. If a block ended within its CRLF, the LF
    /// is left out too.
    pub is_line_dropped: bool,
}

impl<'a> Workspace<'a> {
    pub fn new(settings: &EngineSettings<'a>) -> Self {
        Self {
            kernels: settings
                .uses_kernels()
                .then(|| Kernels::new(settings.vectors, settings.content)),
            printer: AnswerPrinter::new(settings.source, settings.style, settings.vectors),
            notes: Vec::new(),
            header: None,
            is_line_dropped: false,
        }
    }

    /// Drops the output and the notes.
    pub fn clear(&mut self) {
        self.printer.output.truncate(0);
        self.notes.clear();
    }

    fn is_full(&self) -> bool {
        self.printer.output.len() > FULL_BYTES || self.notes.len() > FULL_NOTES
    }

    fn forget_rows_ahead(&mut self) {
        self.kernels.iter_mut().for_each(|kernels| kernels.discard_batch());
    }
}

/// The state of one input between two lines.
#[derive(Clone)]
pub(super) struct QueryReader<'a> {
    settings: &'a EngineSettings<'a>,
    rows: Rows<'a>,
    queries: QueryParser,
}

impl<'a> QueryReader<'a> {
    pub fn new(settings: &'a EngineSettings<'a>, request: &'a ReadRequest<'a>) -> Self {
        let queries = QueryParser::new(settings.source);
        Self { settings, rows: Rows::new(request), queries }
    }

    pub fn answered(&self) -> u64 {
        self.queries.answered
    }

    pub fn unmatched(&self) -> u64 {
        self.queries.unmatched
    }

    pub fn lines(&self) -> u64 {
        self.rows.lines()
    }

    /// Whether the first row has been read, so that the file's dialect is known.
    pub fn knows_dialect(&self) -> bool {
        self.rows.dialect().is_some()
    }

    /// Reads until the lines run out or the workspace is full.
    pub fn read(
        &mut self,
        text: &mut Cursor<'_>,
        work: &mut Workspace<'_>,
    ) -> Result<(), InputError> {
        work.forget_rows_ahead();
        while !text.rest().is_empty() && !work.is_full() {
            if !self.read_run(text, work) {
                self.read_line(text, work)?;
            }
        }
        Ok(())
    }

    /// Gives one line to the scalar reader. After an error, `text` is just past the line at fault.
    pub fn read_line(
        &mut self,
        text: &mut Cursor<'_>,
        work: &mut Workspace<'_>,
    ) -> Result<(), InputError> {
        let Some(raw) = text.next_line() else { return Ok(()) };
        let Self { rows, queries, settings, .. } = self;
        rows.read(raw, &mut |event: Event<'_>| handle_event(event, queries, settings, work))
    }

    /// Takes the LF of a CRLF that the last block ended within.
    pub fn read_line_feed(&mut self, work: &mut Workspace<'_>) -> Result<(), InputError> {
        let Self { rows, queries, settings, .. } = self;
        rows.read_line_feed(&mut |event: Event<'_>| handle_event(event, queries, settings, work))
    }

    /// Checks that the input may end here.
    pub fn finish(&mut self, work: &mut Workspace<'_>) -> Result<(), InputError> {
        let Self { rows, queries, settings, .. } = self;
        rows.finish(&mut |event: Event<'_>| handle_event(event, queries, settings, work))?;
        queries.finish()
    }

    /// A reader for a later block, which assumes that the block starts between two queries.
    pub fn speculative(&self) -> Self {
        let queries = QueryParser::new(self.settings.source);
        Self { rows: self.rows.speculative(), queries, ..*self }
    }

    /// Moves past the lines that took a speculative reader from the state `start` to `end`. Returns
    /// false, and stays put, if this reader would have read them differently.
    pub fn adopt(&mut self, start: &Self, end: &Self) -> bool {
        let can =
            self.rows.can_adopt(&start.rows, &end.rows) && self.queries.can_adopt(&end.queries);
        if can {
            self.queries.adopt(&end.queries, self.rows.lines());
            self.rows.adopt(&end.rows);
        }
        can
    }

    /// Answers the next run of rows from a kernel, and returns whether there was one.
    fn read_run(&mut self, text: &mut Cursor<'_>, work: &mut Workspace<'_>) -> bool {
        let dialect = self.rows.between_rows().filter(|_| self.queries.is_between_queries());
        let Some(dialect) = dialect else { return false };
        let format = self.settings.source.format();
        let shape = RowShape {
            content: self.settings.content,
            dialect,
            first_line: format.first_line,
            has_decimal_commas: self.settings.style.has_decimal_commas,
            takes_empty_keys: self.settings.takes_empty_keys(dialect),
        };
        let run = work.kernels.as_mut().and_then(|kernels| kernels.next_run(*text, shape));
        let Some(mut run) = run else { return false };
        run.truncate(usize::try_from(self.queries.allowance()).unwrap_or(usize::MAX));
        work.printer.answer_run(&mut run);
        self.rows.skip(run.lines());
        self.queries.answered += run.len() as u64;
        self.queries.unmatched += work.printer.take_unmatched();
        text.advance(run.text().len());
        run.len() > 0
    }
}

/// Answers, copies or notes one thing that the scalar reader has found.
fn handle_event(
    event: Event<'_>,
    queries: &mut QueryParser,
    settings: &EngineSettings<'_>,
    work: &mut Workspace<'_>,
) -> Result<(), InputError> {
    let was_line_dropped = std::mem::take(&mut work.is_line_dropped);
    match event {
        Event::Row(row) => {
            work.header.iter_mut().for_each(|(_, is_earlier)| *is_earlier = false);
            let here = |fault: Fault| fault.on_line(row.number);
            let written: usize = work.printer.output.len();
            match queries.read(row, settings.style).map_err(here)? {
                ParsedRow::Half => {
                    work.printer.copy(row.raw.bytes());
                    return Ok(());
                }
                ParsedRow::Missing => {
                    queries.unmatched += 1;
                    work.printer.missing(row)
                }
                ParsedRow::Query(query) => work.printer.answer(row, &query).map_err(here)?,
            }
            queries.answered += 1;
            queries.unmatched += work.printer.take_unmatched();
            work.is_line_dropped = work.printer.output.len() == written;
        }
        Event::Header { raw, place } => {
            queries.check_is_whole("a header comes")?;
            work.forget_rows_ahead();
            // Several inputs with the same header make one table.
            let header = work.header.replace((raw.text().to_vec(), false));
            work.is_line_dropped =
                header.is_some_and(|(text, is_earlier)| is_earlier && text == raw.text());
            if !work.is_line_dropped {
                work.printer.header(raw, place);
            }
        }
        Event::Other(bytes) => work.printer.copy(bytes),
        Event::LineFeed if was_line_dropped => {}
        Event::LineFeed => work.printer.copy(b"\n"),
        Event::Count { cell, line } => {
            queries.read_count(cell, line).map_err(|fault| fault.on_line(line))?;
        }
        Event::Note(note) => work.notes.push(note),
    }
    Ok(())
}
