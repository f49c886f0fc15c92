//! The programs' inputs and outputs, without buffers of their own.

mod compression;
mod input;
mod pipe;
mod replacement;
mod writer;

use std::fs::{File, Metadata};
use std::path::Path;

pub(crate) use compression::Compression;
pub(crate) use input::Input;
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

/// Whether writing to `output` would destroy `input`, however either is spelled or redirected.
pub(crate) fn would_overwrite(output: Option<&Path>, input: Option<&Path>) -> bool {
    let describe = |path: Option<&Path>, stream: Option<File>| match named_file(path) {
        Some(path) => path.metadata().ok(),
        None => stream?.metadata().ok(),
    };
    let written = describe(output, as_file(std::io::stdout())).filter(Metadata::is_file);
    let is_same_path = || {
        let real = |path: Option<&Path>| named_file(path)?.canonicalize().ok();
        real(output).is_some_and(|output| Some(output) == real(input))
    };
    written.is_some_and(|written| {
        describe(input, as_file(std::io::stdin())).is_some_and(|read| is_same_file(&read, &written))
            || is_same_path()
    })
}

/// Whether two outputs would end up in one place, even if no file is there yet.
pub(crate) fn is_same_output(one: &Path, other: &Path) -> bool {
    let place = |path: &Path| {
        let target = writer::final_target(named_file(Some(path))?).ok()??;
        Some(writer::real_folder(target.parent()?).ok()?.join(target.file_name()?))
    };
    would_overwrite(Some(one), Some(other))
        || place(one).is_some_and(|one| Some(one) == place(other))
}

#[cfg(unix)]
fn is_same_file(one: &Metadata, other: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    (one.dev(), one.ino()) == (other.dev(), other.ino())
}

/// The standard library cannot tell there.
#[cfg(not(unix))]
fn is_same_file(_: &Metadata, _: &Metadata) -> bool {
    false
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
