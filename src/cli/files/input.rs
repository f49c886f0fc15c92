//! A file or standard input.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::pipe::Traffic;
use super::{as_file, named_file};

pub(crate) struct Input {
    /// `None` for a standard input that cannot be had as a file.
    file: Option<File>,
    /// The file's length when it was opened. A pipe has none.
    pub length: Option<u64>,
    traffic: Traffic,
    /// What has been looked at, and is read first.
    ahead: VecDeque<u8>,
}

impl Input {
    /// The error names the file.
    pub fn open(path: Option<&Path>) -> io::Result<Self> {
        let file = match named_file(path) {
            Some(path) => Some(File::open(path).map_err(|error| Self::cannot_open(path, &error))?),
            None => as_file(io::stdin()),
        };
        Ok(Self {
            length: file.as_ref().and_then(length),
            file,
            traffic: Traffic::default(),
            ahead: VecDeque::new(),
        })
    }

    /// Its first line, and whatever has come with that. An error is left for the reading to meet again.
    pub fn opening(&mut self) -> Vec<u8> {
        let (mut opening, mut piece): (Vec<u8>, [u8; 1 << 12]) = (Vec::new(), [0; 1 << 12]);
        while opening.len() < 1 << 16 && !opening.iter().any(|byte| b"\r\n".contains(byte)) {
            let Ok(count @ 1..) = self.read(&mut piece) else { break };
            opening.extend_from_slice(&piece[..count]);
        }
        self.ahead.extend(&opening);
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

/// A file that is cut short under its reader would end in half a line, which could pass for a whole
/// one. That is an error instead.
impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.ahead.is_empty() {
            return self.ahead.read(buffer);
        }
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
