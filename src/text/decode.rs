//! Turns UTF-16 with a byte-order mark into UTF-8, and passes everything else through.

use std::io::{self, Read};

use super::blocks::CTRL_Z;

const CHUNK: usize = 1 << 15;

#[derive(Clone, Copy)]
enum Encoding {
    Unknown,
    Bytes,
    Utf16(fn([u8; 2]) -> u16),
}

pub(super) struct Decoder<R> {
    input: R,
    encoding: Encoding,
    /// Read but not yet decoded.
    raw: Vec<u8>,
    decoded: io::Cursor<Vec<u8>>,
    /// A terminal can be read past its end, so the end has to be remembered.
    has_ended: bool,
}

impl<R: Read> Decoder<R> {
    pub fn new(input: R) -> Self {
        let (raw, decoded) = Default::default();
        Self { input, encoding: Encoding::Unknown, raw, decoded, has_ended: false }
    }

    /// Reads once, into `raw`.
    fn read_raw(&mut self, scratch: &mut [u8]) -> io::Result<()> {
        let count = self.input.read(scratch)?;
        self.raw.extend_from_slice(&scratch[..count]);
        self.has_ended = count == 0;
        Ok(())
    }

    fn decode(&mut self) {
        if let Encoding::Unknown = self.encoding {
            self.encoding = match self.raw[..] {
                [0xFF | 0xFE] if !self.has_ended => return,
                [0xFF, 0xFE, ..] => Encoding::Utf16(u16::from_le_bytes),
                [0xFE, 0xFF, ..] => Encoding::Utf16(u16::from_be_bytes),
                _ => Encoding::Bytes,
            };
        }
        self.decoded = io::Cursor::new(match self.encoding {
            Encoding::Utf16(unit) => self.take_utf16(unit).into_bytes(),
            _ => std::mem::take(&mut self.raw),
        });
    }

    /// Leaves half a unit, or half a surrogate pair, in `raw` while more may follow.
    fn take_utf16(&mut self, unit: fn([u8; 2]) -> u16) -> String {
        let mut units: Vec<u16> =
            self.raw.chunks_exact(2).map(|two| unit([two[0], two[1]])).collect();
        if !self.has_ended && matches!(units.last(), Some(0xD800..0xDC00)) {
            units.pop();
        }
        self.raw.drain(..units.len() * 2);
        let mut text = String::from_utf16_lossy(&units);
        if self.has_ended && self.raw.pop().is_some_and(|odd| odd != CTRL_Z) {
            text.push(char::REPLACEMENT_CHARACTER);
        }
        text
    }
}

impl<R: Read> Read for Decoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.decoded.read(buffer)?;
            if count > 0 || self.has_ended {
                return Ok(count);
            }
            if let Encoding::Bytes = self.encoding {
                return self.input.read(buffer);
            }
            let scratch = buffer.len().min(CHUNK);
            self.read_raw(&mut buffer[..scratch])?;
            self.decode();
        }
    }
}
