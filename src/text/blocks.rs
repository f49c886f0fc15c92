//! Cuts a stream into blocks of whole lines, and a block into lines.

use std::io::{self, ErrorKind, Read};
use std::ops::Range;

use memchr::{memchr2, memrchr2};

use super::decode::{Decoder, decoder};

/// The longest line of queries, without its end.
pub(crate) const MAX_LINE_BYTES: usize = 1 << 20;

/// A block starts with this many line feeds, so that kernels can look back from any line.
pub(crate) const MARGIN: usize = 128;

/// Kernels work on this much at a time, so a `u16` is a position that needs no bounds check.
pub(crate) const WINDOW: usize = 1 << 16;

/// A margin, the bytes from a cursor on, and a margin. Bytes past the block's end mean nothing.
pub(crate) type Window = [u8; MARGIN + WINDOW + MARGIN];

/// What a block keeps after its end, so that every cursor has a whole window.
const SLACK: usize = WINDOW + MARGIN;

pub(super) const CTRL_Z: u8 = 0x1A;

const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

/// Whole lines, each with an end.
pub(crate) struct Block {
    buffer: Vec<u8>,
    end: usize,
    read_size: usize,
    /// The block before ended in the CR of a CRLF, whose LF is left out of this one.
    pub follows_cut_crlf: bool,
}

impl Block {
    pub fn new(read_size: usize) -> Self {
        // Zeroed pages cost nothing until they are used, which keeps small inputs quick.
        let mut buffer: Vec<u8> = vec![0; MARGIN + 2 * read_size + SLACK];
        buffer[..MARGIN].fill(b'\n');
        Self { buffer, end: MARGIN, read_size, follows_cut_crlf: false }
    }

    pub fn cursor(&self) -> Cursor<'_> {
        Cursor { buffer: &self.buffer, at: MARGIN, end: self.end }
    }

    fn room(&mut self, size: usize) -> &mut [u8] {
        if self.buffer.len() < self.end + size + SLACK {
            self.buffer.resize(self.end + size + SLACK, 0);
        }
        &mut self.buffer[self.end..][..size]
    }

    fn push(&mut self, bytes: &[u8]) {
        self.room(bytes.len()).copy_from_slice(bytes);
        self.end += bytes.len();
    }
}

pub(crate) struct Blocks<R> {
    input: Decoder<R>,
    /// The start of a line whose end has not been read yet.
    unfinished: Vec<u8>,
    /// How the last whole line ended. A line that lacks its end gets the same.
    line_end: &'static [u8],
    longest_line: usize,
    has_ended: bool,
}

impl<R: Read> Blocks<R> {
    pub fn new(input: R, longest_line: usize) -> Self {
        Self {
            input: decoder(input),
            unfinished: Vec::new(),
            line_end: b"\n",
            longest_line,
            has_ended: false,
        }
    }

    /// Fills `block` as soon as any line is complete. Returns false at the end of the input, and
    /// from then on, as it does after an error.
    pub fn next(&mut self, block: &mut Block) -> io::Result<bool> {
        (block.end, block.follows_cut_crlf) = (MARGIN, false);
        block.push(&self.unfinished);
        self.unfinished.clear();
        if self.has_ended {
            return Ok(false);
        }
        while !self.has_ended {
            let may_cut_crlf = self.line_end == b"\r" && block.end == MARGIN;
            let room = block.room(block.read_size);
            let mut count = self.read(room).inspect_err(|_| self.has_ended = true)?;
            let is_cut_crlf = may_cut_crlf && room[..count].starts_with(b"\n");
            if is_cut_crlf {
                room.copy_within(1..count, 0);
                (count, self.line_end) = (count - 1, b"\r\n");
            }
            let whole_lines = memrchr2(b'\n', b'\r', &room[..count]).map_or(0, |last| last + 1);
            if whole_lines > 0 || is_cut_crlf {
                self.unfinished.extend_from_slice(&room[whole_lines..count]);
                if whole_lines > 0 {
                    self.line_end = line_end_of(&room[..whole_lines]);
                }
                (block.end, block.follows_cut_crlf) = (block.end + whole_lines, is_cut_crlf);
                return Ok(true);
            }
            block.end += count;
            // Whoever reads this line will refuse it, so its end is never needed.
            self.has_ended |= block.end - MARGIN > self.longest_line + BYTE_ORDER_MARK.len() + 1;
        }
        block.end -= usize::from(block.buffer[block.end - 1] == CTRL_Z);
        if block.end > MARGIN {
            block.push(self.line_end);
        }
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
        Ok(count)
    }
}

fn line_end_of(line: &[u8]) -> &'static [u8] {
    match line {
        [.., b'\r', b'\n'] => b"\r\n",
        [.., b'\n'] => b"\n",
        [.., b'\r'] => b"\r",
        _ => b"",
    }
}

/// The start of a line in a block.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    buffer: &'a [u8],
    at: usize,
    end: usize,
}

impl<'a> Cursor<'a> {
    pub fn rest(self) -> &'a [u8] {
        &self.buffer[self.at..self.end]
    }

    /// How far into its block the cursor is.
    pub fn position(self) -> usize {
        self.at - MARGIN
    }

    /// The window of the cursor at this position in the same block.
    pub fn window_at(self, position: usize) -> &'a Window {
        self.buffer[position..].first_chunk().expect("a block has its margin and its slack")
    }

    pub fn advance(&mut self, bytes: usize) {
        self.at += bytes;
    }

    /// The lines between two positions in the same block.
    pub fn between(self, positions: Range<usize>) -> Self {
        Self { at: MARGIN + positions.start, end: MARGIN + positions.end, ..self }
    }

    pub fn last_line(self) -> Option<RawLine<'a>> {
        let all = Some(self.rest()).filter(|all| !all.is_empty())?;
        let before = memrchr2(b'\n', b'\r', RawLine::new(all).without_end());
        Some(RawLine::new(&all[before.map_or(0, |end| end + 1)..]))
    }

    pub fn next_line(&mut self) -> Option<RawLine<'a>> {
        let rest = self.rest();
        let end = memchr2(b'\n', b'\r', rest)?;
        let length = end + if rest[end..].starts_with(b"\r\n") { 2 } else { 1 };
        self.at += length;
        Some(RawLine::new(&rest[..length]))
    }
}

/// A line as it was read, with its end.
#[derive(Clone, Copy)]
pub(crate) struct RawLine<'a>(&'a [u8]);

impl<'a> RawLine<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    pub fn bytes(self) -> &'a [u8] {
        self.0
    }

    pub fn without_end(self) -> &'a [u8] {
        &self.0[..self.0.len() - line_end_of(self.0).len()]
    }

    /// The position past any byte-order mark. Any line may have one, since files get joined.
    pub fn text_start(self) -> usize {
        if self.0.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 }
    }

    pub fn text(self) -> &'a [u8] {
        &self.without_end()[self.text_start()..]
    }
}
