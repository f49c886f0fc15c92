//! A stream one line at a time, for readers that need no threads.

use std::io::{self, Read};

use super::{Block, Blocks, Fault, Line};

pub(crate) struct Lines<R> {
    blocks: Blocks<R>,
    block: Block,
    /// How much of the block has been handed out.
    done: usize,
    longest: usize,
    scratch: Vec<u8>,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R, longest: usize) -> Self {
        let (blocks, block) = (Blocks::new(input, longest), Block::new(1 << 16));
        Self { blocks, block, done: 0, longest, scratch: Vec::new() }
    }

    pub fn next(&mut self) -> io::Result<Option<Result<Line<'_>, Fault>>> {
        if self.done == self.block.cursor().rest().len() {
            self.done = 0;
            self.blocks.next(&mut self.block)?;
        }
        let mut cursor = self.block.cursor();
        let length = cursor.rest().len();
        cursor.advance(self.done);
        let raw = cursor.next_line();
        self.done = length - cursor.rest().len();
        Ok(raw.map(|raw| Line::scan(raw, self.longest, &mut self.scratch)))
    }
}
