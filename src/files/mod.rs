//! Reading and writing files for both front ends, without ever losing a user's data.
//!
//! [`Input`] reads a file or standard input, and [`OutputWriter`] writes a file or standard output.
//! Neither has a buffer, since the batch engine works in large blocks of its own.
//!
//! | file | job |
//! |---|---|
//! | `input`, `writer` | Those two types. |
//! | `compression` | gzip and zstd, in both directions. |
//! | `replacement` | Replaces a regular file atomically, once the run has succeeded. |
//! | `overwrite` | Finds an output that is also an input, or is hand-written. |
//! | `pipe_size` | Enlarges a busy pipe. |

mod compression;
mod input;
mod overwrite;
mod pipe_size;
mod replacement;
mod writer;

use std::fs::File;
use std::path::Path;

pub(crate) use compression::Compression;
pub(crate) use input::Input;
pub(crate) use overwrite::{input_lost_to_code, is_same_output, would_overwrite};
pub(crate) use writer::OutputWriter;

/// The path, unless it stands for a standard stream, as `None` and `-` do.
pub(crate) fn named_file(path: Option<&Path>) -> Option<&Path> {
    path.filter(|&path| path != Path::new("-"))
}

/// The extensions that promise a format of their own.
const FORMATS: &str = "7z arrow avro bz2 db doc docx feather gif gz htm html jpeg jpg json jsonl ndjson npy npz \
    ods orc parquet pdf png sqlite svg toml webp xls xlsx xml xz yaml yml zip zst";

/// Refuses an output whose name promises a format that is not written, as `out.xlsx` does. `own`
/// are the extensions of the format that is.
pub(crate) fn check_extension(output: Option<&Path>, own: &[&str]) -> Result<(), String> {
    let extension: String =
        output.and_then(Path::extension).unwrap_or_default().to_string_lossy().to_lowercase();
    if own.contains(&&*extension) || !FORMATS.split(' ').any(|format| format == extension) {
        return Ok(());
    }
    let other: String =
        own.first().map_or("another extension".to_owned(), |own| format!("the extension .{own}"));
    Err(format!(
        "the output's name promises .{extension}, but that format is not written; give it {other}, and convert it"
    ))
}

/// A duplicate of a standard stream's descriptor, which has neither its lock nor its buffer.
#[cfg(unix)]
fn as_file(stream: impl std::os::fd::AsFd) -> Option<File> {
    stream.as_fd().try_clone_to_owned().ok().map(File::from)
}

/// Elsewhere the standard streams translate for the console, so they are used as they are.
#[cfg(not(unix))]
fn as_file<Stream>(_: Stream) -> Option<File> {
    None
}
