//! Turns UTF-16 with a byte-order mark into UTF-8, and passes everything else through.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytes;

use super::blocks::CTRL_Z;

/// Only the first read and those of UTF-16 are buffered, since a longer read passes the buffer by.
const BUFFERED: usize = 1 << 15;

pub(super) type Decoder<R> = DecodeReaderBytes<Undecoded<R>, Vec<u8>>;

pub(super) fn decoder<R: Read>(input: R) -> Decoder<R> {
    let (input, ahead) = (BufReader::with_capacity(BUFFERED, input), VecDeque::new());
    DecodeReaderBytes::new(Undecoded { input, ahead, stage: Stage::Unread })
}

/// An input as the decoder has to see it.
pub(super) struct Undecoded<R> {
    input: BufReader<R>,
    /// What has been taken from the input, and is given next.
    ahead: VecDeque<u8>,
    stage: Stage,
}

#[derive(Clone, Copy)]
enum Stage {
    Unread,
    Bytes,
    Utf16,
    /// A terminal can be read past its end, so the end has to be remembered.
    Ended,
}

impl<R: Read> Undecoded<R> {
    fn open(&mut self) -> io::Result<Stage> {
        match self.input.fill_buf()? {
            [] => return Ok(Stage::Ended),
            [0xFF | 0xFE, ..] => io::copy(&mut self.input.by_ref().take(2), &mut self.ahead)?,
            _ => return Ok(Stage::Bytes),
        };
        Ok(match *self.ahead.make_contiguous() {
            [first @ 0xFF, second @ 0xFE] | [first @ 0xFE, second @ 0xFF] => {
                // The decoder drops one mark. `--append` copies the other, for Excel's sake.
                self.ahead.extend([first, second]);
                Stage::Utf16
            }
            [_] => Stage::Ended,
            _ => Stage::Bytes,
        })
    }

    fn take_units(&mut self) -> io::Result<Stage> {
        let bytes: u64 = match self.input.fill_buf()?.len() {
            0 => return Ok(Stage::Ended),
            1 => 2,
            waiting => waiting as u64 / 2 * 2,
        };
        let taken: u64 = io::copy(&mut self.input.by_ref().take(bytes), &mut self.ahead)?;
        // `copy` closes a file with one such byte, which would be half a character.
        if self.ahead == [CTRL_Z] {
            self.ahead.clear();
        }
        Ok(if taken < bytes { Stage::Ended } else { Stage::Utf16 })
    }
}

impl<R: Read> Read for Undecoded<R> {
    fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        match self.stage {
            Stage::Unread => {
                self.stage = self.open()?;
                // The decoder would wait for three bytes, while someone who has typed a shorter line
                // waits for its answer. Given none, it passes everything through.
                if !matches!(self.stage, Stage::Utf16) {
                    return Ok(0);
                }
            }
            Stage::Bytes if self.ahead.is_empty() => return self.input.read(room),
            Stage::Utf16 if self.ahead.is_empty() => self.stage = self.take_units()?,
            Stage::Bytes | Stage::Utf16 | Stage::Ended => {}
        }
        self.ahead.read(room)
    }
}
