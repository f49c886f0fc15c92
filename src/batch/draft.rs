//! Speculative parsing: a *draft* is a block that a thread has answered ahead of its turn, without
//! knowing what came before.
//!
//! A block starts at a line, but that line may be within a quoted cell, or the second of a query.
//! So a thread cuts its block in three:
//!
//! ```text
//! head    The lines up to the end of the first whole query. They are left to the sink.
//! body    The lines that the thread answers, on the guess that they start between two queries.
//! tail    Any lines that remain when the thread's output is full. They are left to the sink too.
//! ```
//!
//! The sink gets the drafts in order. It reads the head itself, and so learns the true state at the
//! body's start. If that is what the thread assumed, it adopts the body's answers. Otherwise it
//! reads the body again, as it does if the thread has met an error. That is why output and errors
//! never depend on the number of threads.

use std::io::{Read, Write};
use std::ops::Range;

use super::reader::{QueryReader, Workspace};
use super::settings::EngineSettings;
use super::sink::Sink;
use super::{Error, parallel};
use crate::text::{BlockReader, Cursor, TextBlock};

/// A block that shows no whole query within this many lines is left to the sink.
const LONGEST_HEAD: usize = 64;

/// A block, and a thread's speculative answers to it.
struct AnswerDraft<'a> {
    block: TextBlock,
    /// A longer block has a very long line, and is left to the sink, so that only one thread needs
    /// memory for such lines.
    longest_block: usize,
    /// The state that a body is assumed to start in, from [`QueryReader::speculative`].
    template: QueryReader<'a>,
    work: Workspace<'a>,
    /// The part of the block that has been answered, and the reader's state after it.
    body: Option<(Range<usize>, QueryReader<'a>)>,
}

/// Answers all further blocks on `threads` threads. Each takes `read_size` bytes of input at a
/// time.
pub(super) fn answer_rest<'a>(
    blocks: &mut BlockReader<impl Read + Send>,
    sink: &mut Sink<'a, impl Write + Send>,
    threads: usize,
    read_size: usize,
) -> Result<(), Error> {
    let drafts = parallel::drafts(threads, || {
        AnswerDraft::new(sink.settings, sink.reader.speculative(), read_size)
    });
    parallel::run(blocks, drafts, &mut |has_block, draft| {
        sink.step(has_block, |sink| draft.submit(sink))
    })
}

impl parallel::BlockDraft for AnswerDraft<'_> {
    fn block(&mut self) -> &mut TextBlock {
        &mut self.block
    }

    fn make(&mut self) {
        let (mut text, template) = (self.block.cursor(), &self.template);
        self.body = None;
        if text.rest().len() <= self.longest_block && skip_head(&mut text, template, &mut self.work)
        {
            let (start, mut reader) = (text.position(), template.clone());
            self.work.clear();
            self.work.header = None;
            if reader.read(&mut text, &mut self.work).is_ok() {
                self.body = Some((start..text.position(), reader));
            }
        }
    }
}

impl<'a> AnswerDraft<'a> {
    fn new(settings: &EngineSettings<'a>, template: QueryReader<'a>, read_size: usize) -> Self {
        let (block, work) = (TextBlock::new(read_size), Workspace::new(settings));
        Self { block, longest_block: 2 * read_size, template, work, body: None }
    }

    /// Takes the whole block through the sink, with the body's answers adopted if the guess was
    /// right.
    fn submit(&self, sink: &mut Sink<'a, impl Write>) -> Result<(), Error> {
        let (text, mut done) = (self.block.cursor(), 0);
        sink.start(&self.block)?;
        if let Some((body, reader)) = &self.body {
            sink.answer(text.between(0..body.start))?;
            let lines = sink.reader.lines();
            done = body.start;
            if sink.reader.adopt(&self.template, reader) {
                sink.adopt(&self.work, lines)?;
                done = body.end;
            }
        }
        sink.answer(text.between(done..text.rest().len()))
    }
}

/// Moves the cursor past the first whole query, and returns whether there is one. The block may
/// start in the middle of a query or of a quoted cell, so an error here only starts the search
/// again.
fn skip_head(text: &mut Cursor<'_>, template: &QueryReader<'_>, work: &mut Workspace<'_>) -> bool {
    let mut reader = template.clone();
    (0..LONGEST_HEAD).any(|_| {
        work.clear();
        if reader.read_line(text, work).is_err() {
            reader = template.clone();
        }
        reader.answered() > 0
    })
}
