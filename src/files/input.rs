//! Reads a file or standard input, and decompresses it if it is gzip or zstd.
//!
//! The format is detected at the first read, so opening an input does not wait for its bytes. An
//! input that ends too soon is an error, whether it is a truncated archive or a file that shrank,
//! because half a line could pass for a whole one.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use super::pipe_size::PipeTraffic;
use super::{Compression, as_file, named_file};

/// A file or standard input, whose bytes come out decompressed.
pub(crate) struct Input {
    bytes: Box<dyn Read + Send>,
    state: InputState,
    /// What a message calls the input.
    name: String,
    /// The file's length when it was opened. `None` for a pipe, and once the file is found to be
    /// compressed.
    pub length: Option<u64>,
    /// Bytes that have been read ahead, and are handed out before any others.
    peeked: VecDeque<u8>,
}

enum InputState {
    /// Nothing has been read, so it is not known whether the file is compressed.
    Unread,
    Plain,
    Compressed,
    /// The decoder has failed. The error is kept, since the decoder's next read would report an
    /// ordinary end.
    Damaged(String),
}

/// The bytes as they are stored, before any decompression.
struct RawInput {
    /// `None` for a standard input that cannot be had as a file.
    file: Option<File>,
    length: Option<u64>,
    traffic: PipeTraffic,
}

impl Input {
    /// Opens a file, or standard input for `None` or `-`. The error names the file.
    pub fn open(path: Option<&Path>) -> io::Result<Self> {
        let file = match named_file(path) {
            Some(path) => Some(File::open(path).map_err(|error| Self::cannot_open(path, &error))?),
            None => as_file(io::stdin()),
        };
        let length: Option<u64> = file.as_ref().and_then(length);
        Ok(Self {
            bytes: Box::new(RawInput { file, length, traffic: PipeTraffic::default() }),
            state: InputState::Unread,
            name: named_file(path)
                .map_or("standard input".to_owned(), |path| path.display().to_string()),
            length,
            peeked: VecDeque::new(),
        })
    }

    /// Makes the first read, and puts a decoder in place if the bytes start with a magic. Returns
    /// what `read` would.
    fn detect_compression(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count: usize = self.bytes.read(buffer)?;
        let (mut opening, mut next) = (buffer[..count.min(4)].to_vec(), [0]);
        // A pipe may deliver a magic in pieces.
        while count > 0
            && Compression::could_start_magic(&opening)
            && self.bytes.read(&mut next)? > 0
        {
            opening.push(next[0]);
        }
        let later: &[u8] = &opening[count.min(4)..];
        let Some(compression) = Compression::of_magic(&opening) else {
            (self.state, self.peeked) = (InputState::Plain, later.to_vec().into());
            return Ok(count);
        };
        let stored = Cursor::new([&buffer[..count], later].concat())
            .chain(std::mem::replace(&mut self.bytes, Box::new(io::empty())));
        (self.bytes, self.state, self.length) =
            (compression.decoder(stored)?, InputState::Compressed, None);
        self.read(buffer)
    }

    /// Peeks at the first line, and at whatever has arrived with it. An error is ignored here,
    /// since the real reading will meet it again.
    pub fn opening(&mut self) -> Vec<u8> {
        let (mut opening, mut piece): (Vec<u8>, [u8; 1 << 12]) = (Vec::new(), [0; 1 << 12]);
        while opening.len() < 1 << 16 && !opening.iter().any(|byte| b"\r\n".contains(byte)) {
            let Ok(count @ 1..) = self.read(&mut piece) else { break };
            opening.extend_from_slice(&piece[..count]);
        }
        self.peeked = opening.iter().chain(&self.peeked).copied().collect();
        opening
    }

    /// Checks that the file exists. Opening it to find out would disturb a named pipe's writer.
    pub fn check_exists(path: Option<&Path>) -> io::Result<()> {
        let Some(path) = named_file(path) else { return Ok(()) };
        path.metadata().map(drop).map_err(|error| Self::cannot_open(path, &error))
    }

    fn cannot_open(path: &Path, error: &io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("cannot open {}: {error}", path.display()))
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &self.state {
            _ if !self.peeked.is_empty() || buffer.is_empty() => self.peeked.read(buffer),
            InputState::Unread => self.detect_compression(buffer),
            InputState::Plain => self.bytes.read(buffer),
            InputState::Damaged(reason) => Err(io::Error::other(reason.clone())),
            InputState::Compressed => match self.bytes.read(buffer) {
                Err(error) if error.kind() != io::ErrorKind::Interrupted => {
                    self.state = InputState::Damaged(format!(
                        "{} is damaged or cut short: {error}",
                        self.name
                    ));
                    self.read(buffer)
                }
                outcome => outcome,
            },
        }
    }
}

/// Reports an error if the file is cut short while it is being read.
impl Read for RawInput {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(file) = &mut self.file else { return io::stdin().read(buffer) };
        let count = file.read(buffer)?;
        if count == 0 && length(file) < self.length {
            return Err(io::Error::other("the file shrank while it was being read"));
        }
        self.traffic.add(count, file);
        Ok(count)
    }
}

/// The length of a regular file. `None` for a pipe or a device.
fn length(file: &File) -> Option<u64> {
    file.metadata().ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len())
}
