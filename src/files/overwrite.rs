//! Checks that an output will not destroy an input, or another output.
//!
//! One file can have many names: through links, through `..`, or as a redirected standard stream.
//! So files are compared by device and inode where the system has those, and by canonical path.

use std::fs::{File, Metadata};
use std::path::{Path, PathBuf};

use super::{as_file, named_file, writer};
use crate::sources::Spec;
use crate::sources::packing::{FilePrinter, Packing};

/// The input of a table that would be lost if its generated code were written to `output`.
///
/// The inputs are the source's own file, and those that a compiler read for it, with paths that are
/// relative to `folder`. A source often includes the header that was generated from it, so one of
/// the latter may be replaced if it is this printer's own earlier output, unedited.
pub(crate) fn input_lost_to_code<'a>(
    output: Option<&Path>,
    folder: &Path,
    spec: &'a Spec,
    packing: &'a Packing,
    printer: &FilePrinter,
) -> Option<&'a Path> {
    let is_output = |input: &&Path| would_overwrite(output, Some(&folder.join(input)));
    let included = packing.loaded.other_files.iter().map(PathBuf::as_path);
    let lost_include =
        || included.filter(is_output).find(|file| !printer.has_made(&folder.join(file)));
    spec.source.file().filter(is_output).or_else(lost_include)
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

/// Whether both have the same device and inode.
#[cfg(unix)]
pub(super) fn is_same_file(one: &Metadata, other: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    (one.dev(), one.ino()) == (other.dev(), other.ino())
}

/// On other systems the standard library does not give a file's identity.
#[cfg(not(unix))]
pub(super) fn is_same_file(_: &Metadata, _: &Metadata) -> bool {
    false
}
