//! A block answered ahead of its turn, without knowing what came before.
//!
//! The sink adopts a draft only if that made no difference. Otherwise it reads the block again
//! itself, which is why output and errors never depend on the number of threads.

use std::io::{Read, Write};
use std::ops::Range;

use super::reader::{Reader, Workspace};
use super::settings::Settings;
use super::sink::Sink;
use super::{Error, parallel};
use crate::text::{Block, Blocks, Cursor};

/// A block that shows no whole query in so many lines is left to the sink.
const LONGEST_HEAD: usize = 64;

struct Draft<'a> {
    block: Block,
    /// A block of more than this has a very long line. Only the sink finds memory for those.
    longest_block: usize,
    /// It is from [`Reader::ahead`].
    template: Reader<'a>,
    work: Workspace<'a>,
    /// The part of the block that has been answered, and the state after it.
    body: Option<(Range<usize>, Reader<'a>)>,
}

/// Answers all further blocks on so many threads. Each takes so much input at a time.
pub(super) fn answer_rest<'a>(
    blocks: &mut Blocks<impl Read + Send>,
    sink: &mut Sink<'a, impl Write + Send>,
    threads: usize,
    read_size: usize,
) -> Result<(), Error> {
    let drafts =
        parallel::drafts(threads, || Draft::new(sink.settings, sink.reader.ahead(), read_size));
    parallel::run(blocks, drafts, &mut |has_block, draft| {
        sink.step(has_block, |sink| draft.submit(sink))
    })
}

impl parallel::Draft for Draft<'_> {
    fn block(&mut self) -> &mut Block {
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

impl<'a> Draft<'a> {
    fn new(settings: &Settings<'a>, template: Reader<'a>, read_size: usize) -> Self {
        let (block, work) = (Block::new(read_size), Workspace::new(settings));
        Self { block, longest_block: 2 * read_size, template, work, body: None }
    }

    fn submit(&self, sink: &mut Sink<'a, impl Write>) -> Result<(), Error> {
        let (text, mut done) = (self.block.cursor(), 0);
        sink.start(&self.block)?;
        if let Some((body, reader)) = &self.body {
            sink.answer(text.between(0..body.start))?;
            let lines = sink.reader.lines();
            done = body.start;
            if sink.reader.catch_up(&self.template, reader) {
                sink.adopt(&self.work, lines)?;
                done = body.end;
            }
        }
        sink.answer(text.between(done..text.rest().len()))
    }
}

/// A block may start in the middle of a query, or of a quoted cell. The lines up to the end of the
/// first whole query are therefore left to the sink. Returns whether there is such a query.
fn skip_head(text: &mut Cursor<'_>, template: &Reader<'_>, work: &mut Workspace<'_>) -> bool {
    let mut reader = template.clone();
    (0..LONGEST_HEAD).any(|_| {
        work.clear();
        if reader.read_line(text, work).is_err() {
            reader = template.clone();
        }
        reader.answered() > 0
    })
}
