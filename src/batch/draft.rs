//! A block answered ahead of its turn, without knowing what came before.
//!
//! The sink adopts a draft only if that made no difference. Otherwise it reads the block again
//! itself, which is why output and errors never depend on the number of threads.

use std::io::Write;

use super::Error;
use super::output::Output;
use super::reader::Reader;
use super::sink::Sink;
use crate::text::{Block, Cursor};

pub(super) struct Draft<'a> {
    pub block: Block,
    /// The bytes at the start that make no sense alone, such as the end of a query from the block
    /// before. They are left to the sink.
    head: usize,
    answers: Output,
    /// The state after the rest of the block, unless that has an error.
    reader: Option<Reader<'a>>,
}

impl<'a> Draft<'a> {
    pub fn new(read_size: usize) -> Self {
        Self { block: Block::new(read_size), head: 0, answers: Output::default(), reader: None }
    }

    pub fn answer(&mut self, template: &Reader<'a>) {
        let mut read = |cursor: &mut Cursor<'_>| -> (Reader<'a>, bool) {
            let mut reader = template.clone();
            self.answers.truncate(0);
            let is_sound = reader.read(cursor, &mut self.answers).is_ok();
            (reader, is_sound)
        };
        let mut cursor = self.block.cursor();
        let length = cursor.rest().len();
        let (head, (reader, is_sound)) = match read(&mut cursor) {
            (reader, false) if reader.is_fresh() => {
                (length - cursor.rest().len(), read(&mut cursor))
            }
            first_try => (0, first_try),
        };
        (self.head, self.reader) = (head, is_sound.then_some(reader));
    }

    pub fn submit(&self, sink: &mut Sink<'a, impl Write>) -> Result<(), Error> {
        let (head, body) = self.block.cursor().split_at(self.head);
        if self.head > 0 {
            sink.answer(head)?;
        }
        if self.reader.as_ref().is_some_and(|draft| sink.reader.adopt(draft)) {
            sink.write(&self.answers)
        } else {
            sink.answer(body)
        }
    }
}
