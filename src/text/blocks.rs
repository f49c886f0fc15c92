//! Cuts a stream into blocks of whole lines, and a block into lines.

use std::io::{self, ErrorKind, Read};

use memchr::{memchr2, memrchr2};

use super::decode::Decoder;

/// The longest line of queries, without its end.
pub(crate) const MAX_LINE_BYTES: usize = 1 << 20;

/// A block starts with this many line feeds, so that kernels can look back from any line.
pub(crate) const MARGIN: usize = 128;

pub(super) const CTRL_Z: u8 = 0x1A;

const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

/// Whole lines. The last lacks its end only where the input ends, or the line is too long.
pub(crate) struct Block {
    buffer: Vec<u8>,
    end: usize,
    read_size: usize,
}

impl Block {
    pub fn new(read_size: usize) -> Self {
        // Zeroed pages cost nothing until they are used, which keeps small inputs quick.
        let mut buffer: Vec<u8> = vec![0; MARGIN + 2 * read_size];
        buffer[..MARGIN].fill(b'\n');
        Self { buffer, end: MARGIN, read_size }
    }

    pub fn cursor(&self) -> Cursor<'_> {
        Cursor { bytes: &self.buffer[..self.end], at: MARGIN }
    }

    fn room(&mut self, size: usize) -> &mut [u8] {
        if self.buffer.len() < self.end + size {
            self.buffer.resize(self.end + size, 0);
        }
        &mut self.buffer[self.end..][..size]
    }
}

pub(crate) struct Blocks<R> {
    input: Decoder<R>,
    /// The start of a line whose end has not been read yet.
    unfinished: Vec<u8>,
    /// The last block ended in CR, so a LF that follows belongs to it.
    after_cr: bool,
    longest_line: usize,
    has_ended: bool,
}

impl<R: Read> Blocks<R> {
    pub fn new(input: R, longest_line: usize) -> Self {
        Self {
            input: Decoder::new(input),
            unfinished: Vec::new(),
            after_cr: false,
            longest_line,
            has_ended: false,
        }
    }

    /// Fills `block` as soon as any line is complete. Returns false at the end of the input, and
    /// from then on, as it does after an error.
    pub fn next(&mut self, block: &mut Block) -> io::Result<bool> {
        block.end = MARGIN;
        block.room(self.unfinished.len()).copy_from_slice(&self.unfinished);
        block.end += self.unfinished.len();
        self.unfinished.clear();
        while !self.has_ended {
            let room = block.room(block.read_size);
            let count = self.read(room).inspect_err(|_| self.has_ended = true)?;
            if let Some(last) = memrchr2(b'\n', b'\r', &room[..count]) {
                self.unfinished.extend_from_slice(&room[last + 1..count]);
                self.after_cr = room[count - 1] == b'\r';
                block.end += last + 1;
                return Ok(true);
            }
            block.end += count;
            // Whoever reads this line will refuse it, so its end is never needed.
            self.has_ended |= block.end - MARGIN > self.longest_line + BYTE_ORDER_MARK.len() + 1;
        }
        block.end -= usize::from(block.buffer[block.end - 1] == CTRL_Z);
        Ok(block.end > MARGIN)
    }

    fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        let count = loop {
            match self.input.read(room) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        self.has_ended = count == 0;
        if std::mem::take(&mut self.after_cr) && room[..count].starts_with(b"\n") {
            room.copy_within(1..count, 0);
            return Ok(count - 1);
        }
        Ok(count)
    }
}

/// The start of a line in a block. At least [`MARGIN`] bytes lie before it.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Cursor<'a> {
    pub fn rest(self) -> &'a [u8] {
        &self.bytes[self.at..]
    }

    /// The whole block with its margin, and the position in it.
    #[cfg(target_arch = "x86_64")]
    pub fn in_block(self) -> (&'a [u8], usize) {
        (self.bytes, self.at)
    }

    pub fn advance(&mut self, bytes: usize) {
        self.at += bytes;
    }

    /// The lines in the next `bytes`, and those after them.
    pub fn split_at(self, bytes: usize) -> (Self, Self) {
        let middle = self.at + bytes;
        (Self { bytes: &self.bytes[..middle], ..self }, Self { at: middle, ..self })
    }

    /// The next line without its end. A byte-order mark is dropped from any line, since files get
    /// joined.
    pub fn next_line(&mut self) -> Option<&'a [u8]> {
        let rest = Some(self.rest()).filter(|rest| !rest.is_empty())?;
        let (line, end) = rest.split_at(memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()));
        self.at += line.len() + if end.starts_with(b"\r\n") { 2 } else { end.len().min(1) };
        Some(line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line))
    }
}
