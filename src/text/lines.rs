//! A stream one line at a time, for readers that need no threads.

use std::io::{self, Read};

use super::{Block, Blocks, RawLine};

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
