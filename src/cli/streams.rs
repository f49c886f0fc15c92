//! Files and the standard streams, without buffers of their own.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use super::Failure;

#[cfg(target_os = "linux")]
const PIPE_BYTES: usize = 1 << 19;

/// A file, or standard input for `None` or `-`.
pub(super) fn open(path: Option<&Path>) -> Result<Box<dyn Read + Send>, Failure> {
    let file = match named_file(path) {
        Some(path) => File::open(path)
            .map_err(|error| Failure::Run(format!("cannot open {}: {error}", path.display())))?,
        None => match as_file(io::stdin()) {
            Some(file) => file,
            None => return Ok(Box::new(io::stdin())),
        },
    };
    Ok(Box::new(Watched { length: length(&file), file }))
}

pub(super) fn named_file(path: Option<&Path>) -> Option<&Path> {
    path.filter(|&path| path != Path::new("-"))
}

pub(super) fn stdout() -> Box<dyn Write + Send> {
    match as_file(io::stdout()) {
        Some(file) => Box::new(file),
        None => Box::new(io::stdout()),
    }
}

/// Unlike `print!`, this does not panic when the output is closed.
pub(super) fn print(text: impl AsRef<[u8]>) -> Result<(), Failure> {
    let mut output = io::stdout().lock();
    output
        .write_all(text.as_ref())
        .and_then(|()| output.flush())
        .map_err(|error| Failure::writing(&error))
}

/// A file that is cut short under its reader would end in half a line, which could pass for a whole
/// one. That is an error instead.
struct Watched {
    file: File,
    length: Option<u64>,
}

impl Read for Watched {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.file.read(buffer)? {
            0 if length(&self.file) < self.length => {
                Err(io::Error::other("the file shrank while it was being read"))
            }
            count => Ok(count),
        }
    }
}

fn length(file: &File) -> Option<u64> {
    file.metadata().ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len())
}

#[cfg(unix)]
fn as_file(stream: impl std::os::fd::AsFd) -> Option<File> {
    // A pipe of the usual 64 KiB makes both ends wait on every block. Only speed depends on this.
    #[cfg(target_os = "linux")]
    if rustix::pipe::fcntl_getpipe_size(&stream).is_ok_and(|size| size < PIPE_BYTES) {
        let _ = rustix::pipe::fcntl_setpipe_size(&stream, PIPE_BYTES);
    }
    stream.as_fd().try_clone_to_owned().ok().map(File::from)
}

/// Elsewhere the standard streams translate for the console, so they are used as they are.
#[cfg(not(unix))]
fn as_file<Stream>(_: Stream) -> Option<File> {
    None
}
