//! A temporary folder for what is built. It is removed when this is dropped.

use std::path::PathBuf;
use std::{fs, io};

use tempfile::TempDir;

pub(crate) struct ScratchDir(TempDir);

impl ScratchDir {
    pub fn new() -> io::Result<Self> {
        tempfile::Builder::new().prefix("dabiao").tempdir().map(Self)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> io::Result<PathBuf> {
        fs::write(self.path(name), contents).map(|()| self.path(name))
    }
}
