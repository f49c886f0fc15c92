//! Where a generated file goes, for `emit` and `pack` alike.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use dabiao_codegen::{Lookup, Section};

use super::word;
use crate::cli::{Failure, streams};

#[derive(Args)]
pub(super) struct Export {
    /// The language to write
    #[arg(long)]
    lang: Language,

    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Put the data in this linker section
    #[arg(long)]
    section: Option<Section>,

    /// Write nothing, but fail unless the file at -o is up to date
    #[arg(long, requires = "output")]
    check: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Language {
    Rust,
    C,
}

impl Export {
    pub fn file(&self) -> Option<&Path> {
        streams::named_file(self.output.as_deref())
    }

    /// `command` is what decides the table, and `options` the options that were given a value. The
    /// file records those and not its own path, so that it is the same wherever it is written.
    pub fn write(
        &self,
        mut lookup: Lookup,
        command: [&str; 2],
        options: &[(&str, Option<String>)],
    ) -> Result<(), Failure> {
        let own = [
            ("--lang", Some(word(self.lang))),
            ("--section", self.section.as_ref().map(Section::to_string)),
        ];
        let mut words: Vec<&str> = vec!["dabiao-gen", command[0], command[1]];
        for (flag, value) in own.iter().chain(options) {
            words.extend(value.iter().flat_map(|value| [*flag, value.as_str()]));
        }
        if let Some(section) = &self.section {
            lookup = lookup.in_section(section.clone());
        }
        let lookup = lookup.made_by(words);
        let text = match self.lang {
            Language::Rust => lookup.to_rust(),
            Language::C => lookup.to_c(),
        };
        match self.file() {
            None if self.check => Err(Failure::Usage("--check needs a file at -o".to_owned())),
            None => streams::print(text),
            Some(path) if self.check => check(path, &text),
            Some(path) => replace(path, &text)
                .map_err(|error| Failure::Run(format!("cannot write {}: {error}", path.display()))),
        }
    }
}

fn check(path: &Path, text: &str) -> Result<(), Failure> {
    let name = path.display();
    let stored =
        fs::read(path).map_err(|error| Failure::Run(format!("cannot check {name}: {error}")))?;
    // Git on Windows may have changed the line ends.
    if String::from_utf8_lossy(&stored).replace("\r\n", "\n") == text {
        Ok(())
    } else {
        Err(Failure::Run(format!("{name} is stale; run the same command without --check")))
    }
}

/// Writes beside the file and renames, so that a failure leaves the old one whole.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return fs::write(path, text);
    }
    // A link is followed, not replaced.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    let mut draft = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    draft.write_all(text.as_bytes())?;
    if let Some(metadata) = existing {
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    draft.persist(&path).map(drop).map_err(|failed| failed.error)
}
