//! A stream one line at a time, for readers that need no threads.

use std::io::{self, Read};

use super::{Block, Blocks, Fault, RawLine, formats};

pub(crate) struct Lines<R> {
    blocks: Blocks<R>,
    block: Block,
    /// How much of the block has been handed out.
    done: usize,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R, longest: usize) -> Self {
        Self { blocks: Blocks::new(input, longest), block: Block::new(1 << 16), done: 0 }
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

/// A whole text, with LF for every line end.
pub(crate) fn whole_text(bytes: &[u8]) -> Result<String, Fault> {
    let (mut lines, mut text) = (Lines::new(bytes, usize::MAX / 2), Vec::<u8>::new());
    while let Ok(Some(line)) = lines.next() {
        text.extend_from_slice(line.text());
        text.push(b'\n');
    }
    formats::check_is_text(&text)?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}
