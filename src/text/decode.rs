//! Turns UTF-16 with a byte-order mark into UTF-8, and passes everything else through.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::blocks::CTRL_Z;

pub(super) type Decoder<R> = DecodeReaderBytes<Undecoded<R>, Vec<u8>>;

pub(super) fn decoder<R: Read>(input: R) -> Decoder<R> {
    let input = BufReader::with_capacity(1, input);
    let undecoded = Undecoded { input, bytes: 0, pause: Pause::Possible, has_ended: false };
    DecodeReaderBytesBuilder::new().utf8_passthru(true).build(undecoded)
}

/// An input as the decoder has to see it.
pub(super) struct Undecoded<R> {
    input: BufReader<R>,
    bytes: u64,
    pause: Pause,
    /// A terminal can be read past its end, so the end has to be remembered.
    has_ended: bool,
}

/// The decoder waits for three bytes, unless a read gives none. Whoever has typed a shorter line is
/// waiting for its answer, so one read then gives none. A second would pass for the end.
#[derive(PartialEq)]
enum Pause {
    Possible,
    Due,
    Over,
}

impl<R: Read> Read for Undecoded<R> {
    fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        if self.has_ended || self.pause == Pause::Due {
            self.pause = Pause::Over;
            return Ok(0);
        }
        let count: usize = self.input.read(room)?;
        let last: Option<u8> = room[..count].last().copied();
        self.bytes += count as u64;
        if self.pause == Pause::Possible && self.bytes < 3 && matches!(last, Some(b'\n' | b'\r')) {
            self.pause = Pause::Due;
        }
        // `copy` closes a file with one such byte, which in UTF-16 would be half a character.
        let is_end_mark: bool =
            last == Some(CTRL_Z) && self.bytes % 2 == 1 && self.input.fill_buf()?.is_empty();
        self.has_ended = count == 0 || is_end_mark;
        Ok(count - usize::from(is_end_mark))
    }
}
