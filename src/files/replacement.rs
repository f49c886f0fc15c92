//! Atomic replacement of a file: write a draft, then rename it over the old one.
//!
//! The draft has no name until it is complete, so not even a killed program leaves one behind. On
//! Linux it is opened with `O_TMPFILE`, and `linkat` gives it a temporary name just before the
//! rename. Elsewhere, or on a file system without that flag, it is an anonymous file from tempfile,
//! whose bytes are copied at the end. tempfile also picks the temporary name, and renames.
//!
//! No crate keeps all the manual's promises on output files. tempfile's `NamedTempFile` leaves its
//! draft behind when the program is killed, and so does atomic-write-file 0.3 wherever it cannot
//! use `O_TMPFILE`. The latter also needs the output's folder to exist before the first byte is
//! written, whereas a failed run must create no folder.

use std::fs::{File, Metadata};
use std::io::{self, ErrorKind, Seek};
use std::path::{Path, PathBuf};

/// A file that is about to be replaced or created. If this is dropped, nothing changes.
pub(super) struct Replacement {
    path: PathBuf,
    /// The old file's metadata, whose owner and permissions the new one takes.
    existing: Option<Metadata>,
}

impl Replacement {
    /// Checks that the file may be written, and returns the draft to write to as well. `path` is
    /// absolute, and not a link.
    pub fn begin(path: PathBuf, existing: Option<Metadata>) -> io::Result<(Self, File)> {
        if let Some(existing) = &existing {
            // A rename would ignore the old file's permissions, so they are tested here. Opening
            // the file is not enough of a test, since root may open a read-only one.
            if existing.permissions().readonly() {
                let message = "it is read-only; make it writable, or remove it";
                return Err(io::Error::new(ErrorKind::PermissionDenied, message));
            }
            File::options().append(true).open(&path)?;
        }
        let replacement = Self { path, existing };
        // Missing folders wait for `finish`, so that a failed run leaves none.
        let folder: &Path = replacement.folder();
        let folder: &Path = folder.ancestors().find(|folder| folder.exists()).unwrap_or(folder);
        let draft = system::linkable_file(folder).or_else(|_| tempfile::tempfile_in(folder))?;
        Ok((replacement, draft))
    }

    /// Gives the draft a temporary name, and renames it over the file.
    pub fn finish(self, mut draft: File) -> io::Result<()> {
        self.inherit(&draft)?;
        std::fs::create_dir_all(self.folder())?;
        let give_name = |name: &Path| {
            system::link(&draft, name).or_else(|_| {
                let mut copy = File::create_new(name)?;
                let copied = self
                    .inherit(&copy)
                    .and_then(|()| draft.rewind())
                    .and_then(|()| io::copy(&mut draft, &mut copy));
                copied.map(drop).inspect_err(|_| drop(std::fs::remove_file(name)))
            })
        };
        let named = tempfile::Builder::new().make_in(self.folder(), give_name)?;
        named.persist(&self.path).map_err(|failed| failed.error)
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// Gives a file the old one's owner and permissions.
    fn inherit(&self, file: &File) -> io::Result<()> {
        let Some(existing) = &self.existing else { return Ok(()) };
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, and anyone else may as well own the new one.
            let _ = fchown(file, Some(existing.uid()), Some(existing.gid()));
        }
        file.set_permissions(existing.permissions())
    }
}

#[cfg(target_os = "linux")]
mod system {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use super::{File, Path, io};

    /// Opens a file with no name, which [`link`] can give one later.
    pub fn linkable_file(folder: &Path) -> io::Result<File> {
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        Ok(rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666))?.into())
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        let descriptor = format!("/proc/self/fd/{}", file.as_raw_fd());
        Ok(rustix::fs::linkat(CWD, descriptor, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }
}

/// Other systems cannot name a file that has none, so the draft is copied.
#[cfg(not(target_os = "linux"))]
mod system {
    use super::{ErrorKind, File, Path, io};

    pub fn linkable_file(_: &Path) -> io::Result<File> {
        Err(ErrorKind::Unsupported.into())
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }
}
