//! Cuts a stream into blocks of whole lines, and a block into lines.
//!
//! A block is the unit of work for kernels and threads. [`BlockReader`] reads straight into the
//! block's buffer, and carries only an unfinished last line over to the next block. It returns as
//! soon as any line is complete, so a program that sends one query and waits gets its answer.
//!
//! ```text
//! buffer:  │ margin of LFs │ whole lines │ slack: a window and a margin │
//! ```
//!
//! The margin and the slack let a kernel load whole vectors around any line, with no special case
//! at either end. Lines may end in LF, CRLF or CR. UTF-16 with a byte-order mark is decoded to
//! UTF-8 on the way.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::ops::Range;

use encoding_rs_io::DecodeReaderBytes;
use memchr::{memchr2, memrchr2};

/// The longest line of queries, without its end.
pub(crate) const MAX_LINE_BYTES: usize = 1 << 20;

/// A block starts with this many line feeds, so that kernels can look back from any line.
pub(crate) const MARGIN: usize = 128;

/// Kernels work on this much at a time, so a `u16` is a position that needs no bounds check.
pub(crate) const WINDOW: usize = 1 << 16;

/// A margin, the bytes from a cursor on, and a margin. Bytes past the block's end mean nothing.
pub(crate) type TextWindow = [u8; MARGIN + WINDOW + MARGIN];

/// What a block keeps after its end, so that every cursor has a whole window.
const SLACK: usize = WINDOW + MARGIN;

/// The size of the buffer in front of the input. It serves only the first read and UTF-16, since a
/// longer read bypasses it.
const BUFFERED: usize = 1 << 15;

/// The byte that `copy` on Windows leaves at the end of a file.
const CTRL_Z: u8 = 0x1A;
/// What the decoder makes of that single byte after UTF-16.
const HALF_A_CHARACTER: &[u8] = "\u{FFFD}".as_bytes();

/// A file of just a byte-order mark.
const EMPTY_UTF16: &[u8] = b"\xFF\xFE";

const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

/// A buffer of whole lines, each with its line end. It is filled again and again.
pub(crate) struct TextBlock {
    buffer: Vec<u8>,
    /// Where the lines end in `buffer`.
    end: usize,
    /// How many bytes each read asks for.
    read_size: usize,
    /// The block before ended in the CR of a CRLF, whose LF is left out of this one.
    pub follows_cut_crlf: bool,
}

impl TextBlock {
    pub fn new(read_size: usize) -> Self {
        // Zeroed pages cost nothing until they are used, which keeps small inputs quick.
        let mut buffer: Vec<u8> = vec![0; MARGIN + 2 * read_size + SLACK];
        buffer[..MARGIN].fill(b'\n');
        Self { buffer, end: MARGIN, read_size, follows_cut_crlf: false }
    }

    /// A cursor at the first line.
    pub fn cursor(&self) -> Cursor<'_> {
        Cursor { buffer: &self.buffer, at: MARGIN, end: self.end }
    }

    /// `size` bytes to write into after the lines. The buffer grows if its slack would be too
    /// short.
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

/// The input, with a decoder only if its first byte may start UTF-16. The decoder waits for three
/// bytes, and would keep someone who has typed a shorter line waiting for the answer.
enum MaybeDecoded<R> {
    Bytes(BufReader<R>),
    Decoded(DecodeReaderBytes<BufReader<R>, Vec<u8>>),
}

/// Reads a stream into one [`TextBlock`] after another.
pub(crate) struct BlockReader<R> {
    input: MaybeDecoded<R>,
    /// The start of a line whose end has not been read yet.
    unfinished: Vec<u8>,
    /// How the last whole line ended. A line that lacks its end gets the same.
    line_end: &'static [u8],
    longest_line: usize,
    has_ended: bool,
}

impl<R: Read> BlockReader<R> {
    /// Reads the first bytes, to see whether they need decoding. The input is cut off within any
    /// line that is longer than `longest_line`, which the caller must then refuse.
    pub fn new(input: R, longest_line: usize) -> Self {
        let mut input = BufReader::with_capacity(BUFFERED, input);
        let (input, has_ended) = match input.fill_buf().map(|start| start.first().copied()) {
            Ok(Some(0xFE | 0xFF)) | Err(_) => {
                (MaybeDecoded::Decoded(DecodeReaderBytes::new(input)), false)
            }
            Ok(first) => (MaybeDecoded::Bytes(input), first.is_none()),
        };
        Self { input, unfinished: Vec::new(), line_end: b"\n", longest_line, has_ended }
    }

    /// Fills `block` as soon as any line is complete. Returns false at the end of the input, and
    /// from then on, as it does after an error.
    pub fn next(&mut self, block: &mut TextBlock) -> io::Result<bool> {
        (block.end, block.follows_cut_crlf) = (MARGIN, false);
        block.push(&self.unfinished);
        self.unfinished.clear();
        if self.has_ended {
            return Ok(false);
        }
        while !self.has_ended {
            // A block that ended in CR was handed out without waiting for the next byte, so this
            // one may start with the LF of that line.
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
            // The reader of rows will refuse a line this long, so its end is never needed.
            self.has_ended |= block.end - MARGIN > self.longest_line + BYTE_ORDER_MARK.len() + 1;
        }
        // The input has ended. Drop any end-of-file byte, and give the last line an end.
        block.end -= match block.cursor().rest() {
            whole @ (HALF_A_CHARACTER | EMPTY_UTF16) => whole.len(),
            last_line => usize::from(last_line.ends_with(&[CTRL_Z])),
        };
        if block.end > MARGIN {
            block.push(self.line_end);
        }
        Ok(block.end > MARGIN)
    }

    /// One read, which is tried again if a signal interrupts it.
    fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        let count = loop {
            let result: io::Result<usize> = match &mut self.input {
                MaybeDecoded::Bytes(input) => input.read(room),
                MaybeDecoded::Decoded(input) => input.read(room),
            };
            match result {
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

/// The start of a line in a block, with the lines after it.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    buffer: &'a [u8],
    at: usize,
    end: usize,
}

impl<'a> Cursor<'a> {
    /// The lines from the cursor on.
    pub fn rest(self) -> &'a [u8] {
        &self.buffer[self.at..self.end]
    }

    /// How far into its block the cursor is.
    pub fn position(self) -> usize {
        self.at - MARGIN
    }

    /// The window that a cursor would have at this position in the same block.
    pub fn window_at(self, position: usize) -> &'a TextWindow {
        self.buffer[position..].first_chunk().expect("a block has its margin and its slack")
    }

    pub fn advance(&mut self, bytes: usize) {
        self.at += bytes;
    }

    /// A cursor over just the lines between two positions in the same block.
    pub fn between(self, positions: Range<usize>) -> Self {
        Self { at: MARGIN + positions.start, end: MARGIN + positions.end, ..self }
    }

    pub fn last_line(self) -> Option<RawLine<'a>> {
        let all = Some(self.rest()).filter(|all| !all.is_empty())?;
        let before = memrchr2(b'\n', b'\r', RawLine::new(all).without_end());
        Some(RawLine::new(&all[before.map_or(0, |end| end + 1)..]))
    }

    pub fn next_line(&mut self) -> Option<RawLine<'a>> {
        RawLine::all_in(self.rest()).next().inspect(|line| self.at += line.bytes().len())
    }
}

/// A line as it was read, with its end.
#[derive(Clone, Copy)]
pub(crate) struct RawLine<'a>(&'a [u8]);

impl<'a> RawLine<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    /// Splits a text into lines. Anything after the last line end is left out.
    #[inline]
    pub fn all_in(mut rest: &'a [u8]) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let end = memchr2(b'\n', b'\r', rest)?;
            let line: &[u8];
            (line, rest) =
                rest.split_at(end + if rest[end..].starts_with(b"\r\n") { 2 } else { 1 });
            Some(Self(line))
        })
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

    /// The line without its byte-order mark or its end.
    pub fn text(self) -> &'a [u8] {
        &self.without_end()[self.text_start()..]
    }
}
