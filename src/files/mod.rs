//! The programs' inputs and outputs, without buffers of their own.

mod compression;
mod input;
mod overwrite;
mod pipe;
mod replacement;
mod writer;

use std::fs::File;
use std::path::Path;

pub(crate) use compression::Compression;
pub(crate) use input::Input;
pub(crate) use overwrite::{input_lost_to_code, is_same_output, would_overwrite};
pub(crate) use writer::Writer;

/// `None` and `-` stand for a standard stream.
pub(crate) fn named_file(path: Option<&Path>) -> Option<&Path> {
    path.filter(|&path| path != Path::new("-"))
}

/// The extensions that promise a format of their own.
const FORMATS: &str = "7z arrow avro bz2 db doc docx feather gif gz htm html jpeg jpg json jsonl ndjson npy npz \
    ods orc parquet pdf png sqlite svg toml webp xls xlsx xml xz yaml yml zip zst";

/// Refuses a file whose name promises another format than is written. `own` are those that it may.
pub(crate) fn check_extension(output: Option<&Path>, own: &[&str]) -> Result<(), String> {
    let extension: String =
        output.and_then(Path::extension).unwrap_or_default().to_string_lossy().to_lowercase();
    if own.contains(&&*extension) || !FORMATS.split(' ').any(|format| format == extension) {
        return Ok(());
    }
    Err(format!(
        "the output's name promises .{extension}, but that format is not written; give it another extension, and convert it"
    ))
}

#[cfg(unix)]
fn as_file(stream: impl std::os::fd::AsFd) -> Option<File> {
    stream.as_fd().try_clone_to_owned().ok().map(File::from)
}

/// Elsewhere the standard streams translate for the console, so they are used as they are.
#[cfg(not(unix))]
fn as_file<Stream>(_: Stream) -> Option<File> {
    None
}
