//! The options `-o` and `--check`, which `emit`, `pack` and `math` share: write the generated
//! file, or check that it is up to date.
//!
//! A generated file carries a fingerprint of its values and options. A check compares fingerprints,
//! so it does not have to generate the text.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use crate::cli::Failure;
use crate::cli::streams::{self, NamedOutput};
use crate::files;
use crate::sources::packing::fingerprint::{Freshness, StoredFile};
use crate::sources::packing::{FilePrinter, language_of};
use crate::sources::spec::Language;

#[derive(Args)]
pub(super) struct Export {
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Write nothing, and fail if the file at -o is not up to date
    #[arg(long, requires = "output")]
    check: bool,
}

impl Export {
    /// The file at `-o`. `None` for standard output.
    pub fn file(&self) -> Option<&Path> {
        files::named_file(self.output.as_deref())
    }

    /// The language that is given, or else that of the file's extension.
    pub fn language(&self, given: Option<Language>) -> Result<Language, Failure> {
        streams::check_extension(self.file(), &[])?;
        let advice: &str = "give --lang, or a file at -o that ends in .h, .rs or .py";
        given.or_else(|| language_of(self.file()?)).ok_or_else(|| Failure::Usage(advice.to_owned()))
    }

    /// What the file at `-o` records of its making, if it is to be checked and can be read.
    pub fn stored(&self) -> Result<Option<StoredFile>, Failure> {
        Ok(self.file_to_check()?.and_then(StoredFile::at))
    }

    /// Writes or checks a CSV. That has no place for a fingerprint, so its check compares the text.
    pub fn write_csv(&self, text: impl FnOnce() -> Result<String, Failure>) -> Result<(), Failure> {
        match self.file_to_check()? {
            Some(path) => check(path, |stored| {
                // Git on Windows may have changed the line ends.
                let is_same: bool = String::from_utf8_lossy(stored).lines().eq(text()?.lines());
                Ok(if is_same { Freshness::Current } else { Freshness::Stale })
            }),
            None => NamedOutput::open(self.file())?.write(text()?.as_bytes()),
        }
    }

    /// Writes or checks the generated file, and then prints any report.
    ///
    /// `text` is called only if a file is written, and `report` is then told its size. The report
    /// comes last, so that a reader who closes the pipe cannot stop the file. It goes to standard
    /// error if the code has taken standard output.
    pub fn write(
        &self,
        printer: &FilePrinter,
        text: impl FnOnce() -> Result<String, Failure>,
        report: impl FnOnce(Option<usize>) -> Option<String>,
    ) -> Result<(), Failure> {
        let mut size: Option<usize> = None;
        let (result, is_standard_output_free) = match self.file_to_check()? {
            Some(path) => {
                (check(path, |stored| Ok(printer.freshness_of(&StoredFile::read(stored)))), true)
            }
            None => {
                let destination = NamedOutput::open_for_code(self.file())?;
                let (is_free, text) = (!destination.output.is_standard, text());
                size = text.as_ref().ok().map(String::len);
                (text.and_then(|text| destination.write(text.as_bytes())), is_free)
            }
        };
        match report(size) {
            Some(report) if is_standard_output_free => result.and(streams::print(report)),
            Some(report) => {
                let _ = io::stderr().write_all(report.as_bytes());
                result
            }
            None => result,
        }
    }

    fn file_to_check(&self) -> Result<Option<&Path>, Failure> {
        match self.file() {
            None if self.check => Err(Failure::Usage("--check needs a file at -o".to_owned())),
            file => Ok(file.filter(|_| self.check)),
        }
    }
}

/// Fails unless `freshness` finds the file's bytes to be current.
fn check(
    path: &Path,
    freshness: impl FnOnce(&[u8]) -> Result<Freshness, Failure>,
) -> Result<(), Failure> {
    let name = path.display();
    let stored =
        fs::read(path).map_err(|error| Failure::Run(format!("cannot check {name}: {error}")))?;
    let reason = match freshness(&stored)? {
        Freshness::Current => return Ok(()),
        Freshness::Stale => "is stale: it was made from other values or options",
        Freshness::Edited => "is stale: it has been edited, or has no fingerprint",
    };
    Err(Failure::Run(format!("{name} {reason}; run the same command again without --check")))
}
