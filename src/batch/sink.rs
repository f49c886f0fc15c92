//! Where blocks arrive in order: the reader that knows the whole stream, and the writer.

use std::io::{self, Write};

use super::output::Output;
use super::reader::Reader;
use super::{Error, Summary};
use crate::text::Cursor;

pub(super) struct Sink<'a, W> {
    pub reader: Reader<'a>,
    writer: W,
    answers: Output,
}

impl<'a, W: Write> Sink<'a, W> {
    pub fn new(reader: Reader<'a>, writer: W) -> Self {
        Self { reader, writer, answers: Output::default() }
    }

    /// Acts on one try at reading a block. Returns the run's result, if this ends it.
    pub fn step(
        &mut self,
        has_block: io::Result<bool>,
        take_block: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Option<Result<Summary, Error>> {
        let summary = Summary { queries: self.reader.queries, skipped_titles: self.reader.titles };
        match has_block {
            Ok(true) => take_block(self).err().map(Err),
            Ok(false) => Some(self.reader.finish().map(|()| summary).map_err(Error::Input)),
            Err(error) => Some(Err(Error::Read(error))),
        }
    }

    /// Answers these lines, and writes every answer before any error.
    pub fn answer(&mut self, mut lines: Cursor<'_>) -> Result<(), Error> {
        self.answers.truncate(0);
        let result = self.reader.read(&mut lines, &mut self.answers);
        write(&mut self.writer, &self.answers)?;
        result.map_err(Error::Input)
    }

    pub fn write(&mut self, answers: &Output) -> Result<(), Error> {
        write(&mut self.writer, answers)
    }
}

fn write(writer: &mut impl Write, answers: &Output) -> Result<(), Error> {
    writer.write_all(answers.as_bytes()).and_then(|()| writer.flush()).map_err(Error::Write)
}
