//! The one writer behind every `-o`, behind standard output, and behind Python's `Packed.write`.
//!
//! What a path leads to decides how it is written:
//!
//! ```text
//! the file behind standard output or error    through that descriptor, so that `>>` still appends
//! a pipe, a device, or /dev/fd/N              as a stream, opened to append
//! a regular file, or nothing yet              by atomic replacement, at the end of any links
//! ```

use std::fs::{self, File};
use std::io::{self, IoSlice, Write};
use std::path::{Path, PathBuf};

use super::compression::{Compression, Encoder};
use super::overwrite::{is_hand_written, is_same_file};
use super::pipe_size::PipeTraffic;
use super::replacement::Replacement;
use super::{as_file, named_file};

/// The most symbolic links that are followed, as on Linux.
const MAX_LINKS: usize = 40;

/// An output. A regular file changes only at [`Self::finish`], and then all at once. Anything else
/// is a stream, which is written as it is and never replaced.
pub(crate) struct OutputWriter {
    /// `None` for a standard output that cannot be had as a file.
    file: Option<File>,
    replacement: Option<Replacement>,
    /// Whether the output is standard output, under any name.
    pub is_standard: bool,
    traffic: PipeTraffic,
    /// The compressor, which has a handle of its own on the file.
    encoder: Option<Encoder>,
}

impl OutputWriter {
    /// Opens a file, or standard output for `None` or `-`. The output is compressed if its name
    /// ends in `.gz` or `.zst`.
    pub fn open(path: Option<&Path>) -> io::Result<Self> {
        let mut writer: Self = Self::open_plain(path)?;
        if let Some((compression, file)) =
            path.and_then(Compression::of_name).zip(writer.file.as_ref())
        {
            writer.encoder = Some(compression.encoder(file.try_clone()?)?);
        }
        Ok(writer)
    }

    /// Opens a file for generated code, which never replaces a file that somebody has written.
    ///
    /// A table is named after its file, so the name that suits it is often that of the user's own
    /// header for the same thing.
    pub fn open_for_code(path: Option<&Path>) -> io::Result<Self> {
        let writer: Self = Self::open(path)?;
        match path.filter(|path| writer.replacement.is_some() && is_hand_written(path)) {
            Some(_) => Err(io::Error::new(
                io::ErrorKind::AlreadyExists,
                "it is not a generated file, and would be lost; remove it, or choose another name",
            )),
            None => Ok(writer),
        }
    }

    fn open_plain(path: Option<&Path>) -> io::Result<Self> {
        let stream = |file: Option<File>, is_standard: bool| {
            Ok(Self {
                file,
                replacement: None,
                is_standard,
                traffic: PipeTraffic::default(),
                encoder: None,
            })
        };
        let Some(path) = named_file(path) else { return stream(as_file(io::stdout()), true) };
        let existing = fs::metadata(path).ok();
        let is_at_path = |stream: &File| {
            let both = stream.metadata().ok().zip(existing.as_ref());
            both.is_some_and(|(stream, existing)| is_same_file(&stream, existing))
        };
        // Through the descriptor itself, the output lands where `>` or `>>` has put it.
        if let Some(file) = as_file(io::stdout()).filter(is_at_path) {
            return stream(Some(file), true);
        }
        if let Some(file) = as_file(io::stderr()).filter(is_at_path) {
            return stream(Some(file), false);
        }
        match final_target(path)?.filter(|_| existing.as_ref().is_none_or(fs::Metadata::is_file)) {
            Some(target) => {
                let (replacement, draft) = Replacement::begin(target, existing)?;
                Ok(Self { replacement: Some(replacement), ..stream(Some(draft), false)? })
            }
            None => stream(Some(File::options().append(true).open(path)?), false),
        }
    }

    /// Ends any compression, and puts a regular file in place.
    pub fn finish(mut self) -> io::Result<()> {
        self.encoder.take().map_or(Ok(()), Encoder::finish)?;
        self.flush()?;
        self.replacement
            .zip(self.file)
            .map_or(Ok(()), |(replacement, draft)| replacement.finish(draft))
    }
}

impl Write for OutputWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_vectored(&[IoSlice::new(bytes)])
    }

    fn write_vectored(&mut self, pieces: &[IoSlice<'_>]) -> io::Result<usize> {
        if let Some(encoder) = &mut self.encoder {
            return encoder
                .write(pieces.iter().find(|piece| !piece.is_empty()).map_or(&[], |piece| piece));
        }
        let Some(file) = &mut self.file else { return io::stdout().write_vectored(pieces) };
        let count = file.write_vectored(pieces)?;
        self.traffic.add(count, file);
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.file.is_none() { io::stdout().flush() } else { Ok(()) }
    }
}

/// The canonical path of an absolute folder, even of one that has yet to be created.
pub(super) fn real_folder(folder: &Path) -> io::Result<PathBuf> {
    // A `..` has no file name, so it cannot lead from a missing folder back to a file that exists.
    match (folder.canonicalize(), folder.parent().zip(folder.file_name())) {
        (Err(error), Some((parent, name))) if error.kind() == io::ErrorKind::NotFound => {
            Ok(real_folder(parent)?.join(name))
        }
        (found, _) => found,
    }
}

/// Where a chain of links ends, whether or not a file is there. `None` if it goes through an open
/// descriptor, such as /dev/fd/3: that file is someone's stream.
pub(super) fn final_target(path: &Path) -> io::Result<Option<PathBuf>> {
    let mut path: PathBuf = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let folder: PathBuf = real_folder(path.parent().unwrap_or(&path))?;
        if folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev")) {
            return Ok(None);
        }
        match fs::read_link(&path) {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(Some(path)),
        }
    }
    Err(io::Error::other("its links go round in a circle"))
}
