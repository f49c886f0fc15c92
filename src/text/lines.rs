//! Reads a stream one line at a time, for callers that need no rows, kernels or threads.
//!
//! The lines come from the same blocks as rows do, so encodings and line ends are treated alike in
//! every kind of file.

use std::io::{self, Read};

use super::{BlockReader, Fault, RawLine, TextBlock, formats};

/// The lines of a stream. Each borrows from the block, which is why this is no `Iterator`.
pub(crate) struct Lines<R> {
    blocks: BlockReader<R>,
    block: TextBlock,
    /// How much of the block has been handed out.
    done: usize,
}

impl<R: Read> Lines<R> {
    /// The stream is cut off within any line of more than `longest` bytes.
    pub fn new(input: R, longest: usize) -> Self {
        Self { blocks: BlockReader::new(input, longest), block: TextBlock::new(1 << 16), done: 0 }
    }

    pub fn next(&mut self) -> io::Result<Option<RawLine<'_>>> {
        while self.done == self.block.cursor().rest().len() {
            self.done = 0;
            if !self.blocks.next(&mut self.block)? {
                return Ok(None);
            }
        }
        let mut cursor = self.block.cursor();
        cursor.advance(self.done);
        let line = cursor.next_line();
        self.done = cursor.position();
        Ok(line)
    }
}

/// Decodes a whole file into a string, with LF for every line end. Refuses a binary file.
pub(crate) fn whole_text(bytes: &[u8]) -> Result<String, Fault> {
    let (mut lines, mut text) = (Lines::new(bytes, usize::MAX / 2), Vec::<u8>::new());
    while let Ok(Some(line)) = lines.next() {
        text.extend_from_slice(line.text());
        text.push(b'\n');
    }
    formats::check_is_text(&text)?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}
