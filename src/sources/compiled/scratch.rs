//! A temporary folder for sources, objects and programs.

use std::path::PathBuf;
use std::{fs, io};

use tempfile::TempDir;

/// The folder. It is removed with all its files when this is dropped.
pub(crate) struct ScratchDir(TempDir);

impl ScratchDir {
    pub fn new() -> io::Result<Self> {
        tempfile::Builder::new().prefix("dabiao").tempdir().map(Self)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file in the folder, and returns its path.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> io::Result<PathBuf> {
        fs::write(self.path(name), contents).map(|()| self.path(name))
    }
}
