//! A file or standard input, which is decompressed if it is gzip or zstd.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use super::pipe::Traffic;
use super::{Compression, as_file, named_file};

pub(crate) struct Input {
    bytes: Box<dyn Read + Send>,
    stage: Stage,
    name: String,
    /// The file's length when it was opened. A pipe has none, and nor has what is compressed.
    pub length: Option<u64>,
    /// What has been looked at, and is read first.
    ahead: VecDeque<u8>,
}

enum Stage {
    /// Nothing has been read, so it is not known whether the file is compressed.
    Unread,
    Plain,
    Compressed,
    /// A decoder that has failed would go on to report an ordinary end.
    Damaged(String),
}

/// The bytes as they are stored.
struct Stored {
    /// `None` for a standard input that cannot be had as a file.
    file: Option<File>,
    length: Option<u64>,
    traffic: Traffic,
}

impl Input {
    /// The error names the file.
    pub fn open(path: Option<&Path>) -> io::Result<Self> {
        let file = match named_file(path) {
            Some(path) => Some(File::open(path).map_err(|error| Self::cannot_open(path, &error))?),
            None => as_file(io::stdin()),
        };
        let length: Option<u64> = file.as_ref().and_then(length);
        Ok(Self {
            bytes: Box::new(Stored { file, length, traffic: Traffic::default() }),
            stage: Stage::Unread,
            name: named_file(path)
                .map_or("standard input".to_owned(), |path| path.display().to_string()),
            length,
            ahead: VecDeque::new(),
        })
    }

    /// Reads the first bytes into `buffer`, and returns how many of them are the file's text.
    fn begin(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count: usize = self.bytes.read(buffer)?;
        let (mut opening, mut next) = (buffer[..count.min(4)].to_vec(), [0]);
        while count > 0 && Compression::may_open_with(&opening) && self.bytes.read(&mut next)? > 0 {
            opening.push(next[0]);
        }
        let later: &[u8] = &opening[count.min(4)..];
        let Some(compression) = Compression::of_opening(&opening) else {
            (self.stage, self.ahead) = (Stage::Plain, later.to_vec().into());
            return Ok(count);
        };
        let stored = Cursor::new([&buffer[..count], later].concat())
            .chain(std::mem::replace(&mut self.bytes, Box::new(io::empty())));
        (self.bytes, self.stage, self.length) =
            (compression.decoder(stored)?, Stage::Compressed, None);
        self.read(buffer)
    }

    /// Its first line, and whatever has come with that. An error is left for the reading to meet again.
    pub fn opening(&mut self) -> Vec<u8> {
        let (mut opening, mut piece): (Vec<u8>, [u8; 1 << 12]) = (Vec::new(), [0; 1 << 12]);
        while opening.len() < 1 << 16 && !opening.iter().any(|byte| b"\r\n".contains(byte)) {
            let Ok(count @ 1..) = self.read(&mut piece) else { break };
            opening.extend_from_slice(&piece[..count]);
        }
        self.ahead = opening.iter().chain(&self.ahead).copied().collect();
        opening
    }

    /// Finds a mistyped name without opening the file, which a named pipe would notice.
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
        match &self.stage {
            _ if !self.ahead.is_empty() || buffer.is_empty() => self.ahead.read(buffer),
            Stage::Unread => self.begin(buffer),
            Stage::Plain => self.bytes.read(buffer),
            Stage::Damaged(reason) => Err(io::Error::other(reason.clone())),
            Stage::Compressed => match self.bytes.read(buffer) {
                Err(error) if error.kind() != io::ErrorKind::Interrupted => {
                    self.stage =
                        Stage::Damaged(format!("{} is damaged or cut short: {error}", self.name));
                    self.read(buffer)
                }
                outcome => outcome,
            },
        }
    }
}

/// A file that is cut short under its reader would end in half a line, which could pass for a whole
/// one. That is an error instead.
impl Read for Stored {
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

fn length(file: &File) -> Option<u64> {
    file.metadata().ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len())
}
