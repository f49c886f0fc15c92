//! The ordered end of the pipeline: the one reader that knows the whole stream, and the writer.
//!
//! With one thread, every block is answered here. With several, the sink reads only what the drafts
//! leave to it, and adopts the rest. Either way all output, notes and errors leave from here, in
//! the order of the input. Each block's answers are flushed at once, since the sender may be
//! waiting for them.

use std::io::{self, ErrorKind, IoSlice, Write};

use super::reader::{QueryReader, Workspace};
use super::settings::EngineSettings;
use super::{Error, Summary};
use crate::text::{Cursor, InputError, Line, Note, TextBlock};

/// How much of a line's start is searched for a label such as `Total`.
const LABEL_BYTES: usize = 64;

/// The true state of the input, and the writer of its answers.
pub(super) struct Sink<'a, W> {
    pub settings: &'a EngineSettings<'a>,
    pub reader: QueryReader<'a>,
    work: Workspace<'a>,
    writer: W,
    /// Whether the last line so far is labelled as totals. A kernel reads no labels, so the last
    /// line of each block is looked at here.
    ends_in_totals: bool,
    /// The summary of the inputs that have ended, with this one's notes.
    pub summary: Summary,
    /// The bytes of all the output so far.
    pub written: u64,
}

impl<'a, W: Write> Sink<'a, W> {
    pub fn new(settings: &'a EngineSettings<'a>, reader: QueryReader<'a>, writer: W) -> Self {
        let summary = Summary { queries: 0, unmatched: 0, notes: 0 };
        Self {
            settings,
            reader,
            work: Workspace::new(settings),
            writer,
            ends_in_totals: false,
            summary,
            written: 0,
        }
    }

    /// Goes on to another input.
    pub fn restart(&mut self, reader: QueryReader<'a>) {
        self.reader = reader;
        self.work.header.iter_mut().for_each(|(_, is_earlier)| *is_earlier = true);
    }

    /// Acts on the outcome of one read: calls `take_block` if there is a block, and otherwise ends
    /// the input. Returns the input's result once it has ended or failed.
    pub fn step(
        &mut self,
        has_block: io::Result<bool>,
        take_block: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Option<Result<(), Error>> {
        let result = match has_block {
            Ok(true) => take_block(self).and_then(|()| self.send(&[])).err().map(Err),
            Ok(false) => Some(self.finish()),
            Err(error) => Some(Err(Error::Read(error))),
        };
        result.map(|result| result.inspect_err(self.settings.on_error))
    }

    /// Prepares for a block: notes whether it ends in totals, and takes the LF of a CRLF that the
    /// block before ended within.
    pub fn start(&mut self, block: &TextBlock) -> Result<(), Error> {
        if let Some(last) = block.cursor().last_line() {
            let start = &last.text()[..last.text().len().min(LABEL_BYTES)];
            self.ends_in_totals = Line::of_numbers(start).is_labelled_as_totals();
        }
        let result = if block.follows_cut_crlf {
            self.reader.read_line_feed(&mut self.work)
        } else {
            Ok(())
        };
        self.check(result)
    }

    /// Answers these lines. The last answers are kept, to be sent along with what follows.
    pub fn answer(&mut self, mut lines: Cursor<'_>) -> Result<(), Error> {
        loop {
            let result = self.reader.read(&mut lines, &mut self.work);
            self.check(result)?;
            if lines.rest().is_empty() {
                return Ok(());
            }
            self.send(&[])?;
        }
    }

    /// Sends on the output and the notes of a draft. `lines` is how many lines came before its
    /// first.
    pub fn adopt(&mut self, work: &Workspace<'_>, lines: u64) -> Result<(), Error> {
        self.work.notes.extend(work.notes.iter().map(|note| note.after(lines)));
        self.work.is_line_dropped = work.is_line_dropped;
        if work.header.is_some() {
            self.work.header.clone_from(&work.header);
        }
        self.send(work.printer.output.as_bytes())
    }

    /// Ends the current input, and sends what is left.
    fn finish(&mut self) -> Result<(), Error> {
        let result = self.reader.finish(&mut self.work);
        if std::mem::take(&mut self.ends_in_totals) && self.reader.answered() > 1 {
            let message = "this last row was answered, but may hold totals rather than a query";
            self.work.notes.push(Note::new(self.reader.lines(), message));
        }
        self.summary.queries += self.reader.answered();
        self.summary.unmatched += self.reader.unmatched();
        self.check(result).and_then(|()| self.send(&[]))
    }

    /// Passes an error on, after writing every answer before it.
    fn check(&mut self, result: Result<(), InputError>) -> Result<(), Error> {
        result.or_else(|error| self.send(&[]).and(Err(Error::Input(error))))
    }

    /// Sends on the notes and the output in the workspace, and then `more` output.
    fn send(&mut self, more: &[u8]) -> Result<(), Error> {
        self.work.notes.iter().for_each(self.settings.on_note);
        self.summary.notes += self.work.notes.len() as u64;
        self.written += (self.work.printer.output.len() + more.len()) as u64;
        let written = write_both(&mut self.writer, self.work.printer.output.as_bytes(), more);
        self.work.clear();
        written.map_err(Error::Write)
    }
}

/// Writes both slices and flushes. A vectored write takes them in one call where the writer can,
/// and spares a copy of the draft's output.
fn write_both(writer: &mut impl Write, first: &[u8], second: &[u8]) -> io::Result<()> {
    let mut rest: &mut [IoSlice<'_>] = &mut [IoSlice::new(first), IoSlice::new(second)];
    IoSlice::advance_slices(&mut rest, 0);
    if rest.is_empty() {
        return Ok(());
    }
    while !rest.is_empty() {
        match writer.write_vectored(rest) {
            Ok(0) => return Err(ErrorKind::WriteZero.into()),
            Ok(count) => IoSlice::advance_slices(&mut rest, count),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    writer.flush()
}
