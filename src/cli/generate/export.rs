//! Where a generated file goes, for `emit` and `pack` alike.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use dabiao_codegen::{Lookup, Section, Target};

use super::word;
use crate::cli::Failure;
use crate::cli::streams::{self, Destination};
use crate::files;
use crate::fingerprint::{self, Source, Standing};

#[derive(Args)]
pub(super) struct Export {
    /// The language to write
    #[arg(long)]
    lang: Language,

    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Tune for avr, cortex-m0, cortex-m4, x86-64, aarch64 or wasm32 [default: a plain 32-bit core]
    #[arg(long)]
    pub target: Option<Target>,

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

/// What decides a file's text, which the file records. Its own path is no part of that, so that it
/// is the same wherever it is written.
pub(super) struct Command {
    verb: &'static str,
    subject: Option<String>,
    options: Vec<String>,
}

impl Command {
    pub fn new(verb: &'static str, subject: Option<String>) -> Self {
        Self { verb, subject, options: Vec::new() }
    }

    /// Adds the options that were given a value.
    pub fn with(
        mut self,
        options: impl IntoIterator<Item = (&'static str, Option<String>)>,
    ) -> Self {
        let given = options.into_iter().filter_map(|(flag, value)| Some([flag.to_owned(), value?]));
        self.options.extend(given.flatten());
        self
    }

    /// Adds the flags that were given.
    pub fn with_flags(mut self, flags: impl IntoIterator<Item = (&'static str, bool)>) -> Self {
        let given = flags.into_iter().filter(|&(_, is_given)| is_given);
        self.options.extend(given.map(|(flag, _)| flag.to_owned()));
        self
    }
}

impl Export {
    pub fn file(&self) -> Option<&Path> {
        files::named_file(self.output.as_deref())
    }

    /// `values` are the user's, if any. Only a file that is written needs its `lookup`. The `report`
    /// comes last, so that whoever stops reading it cannot stop the rest.
    pub fn write(
        &self,
        command: Command,
        values: impl IntoIterator<Item = i128>,
        lookup: impl FnOnce() -> Result<Lookup, Failure>,
        report: Option<String>,
    ) -> Result<(), Failure> {
        let own = Command::new(command.verb, command.subject).with([
            ("--lang", Some(word(self.lang))),
            ("--section", self.section.as_ref().map(Section::to_string)),
            ("--target", self.target.as_ref().map(Target::to_string)),
        ]);
        let options: Vec<&str> =
            own.options.iter().chain(&command.options).map(String::as_str).collect();
        // One input has many spellings, so its values stand for it.
        let mut values = values.into_iter().peekable();
        let subject = own.subject.as_deref().filter(|_| values.peek().is_none()).unwrap_or("");
        let source =
            Source::new([own.verb, subject].into_iter().chain(options.iter().copied()), values);

        let (result, is_standard_output_free) = match self.file() {
            None if self.check => {
                return Err(Failure::Usage("--check needs a file at -o".to_owned()));
            }
            Some(path) if self.check => (check(path, source), true),
            path => {
                let destination = Destination::open(path)?;
                let is_free = !destination.output.is_standard;
                let words = ["dabiao-gen", own.verb]
                    .into_iter()
                    .chain(own.subject.as_deref())
                    .chain(options);
                let text = lookup()
                    .map(|lookup| fingerprint::marked(&self.print(lookup.made_by(words)), source));
                (text.and_then(|text| destination.write(text.as_bytes())), is_free)
            }
        };
        match report {
            Some(report) if is_standard_output_free => result.and(streams::print(report)),
            Some(report) => {
                let _ = io::stderr().write_all(report.as_bytes());
                result
            }
            None => result,
        }
    }

    fn print(&self, mut lookup: Lookup) -> String {
        if let Some(section) = &self.section {
            lookup = lookup.in_section(section.clone());
        }
        match self.lang {
            Language::Rust => lookup.to_rust(),
            Language::C => lookup.to_c(),
        }
    }
}

fn check(path: &Path, source: Source) -> Result<(), Failure> {
    let name = path.display();
    let stored =
        fs::read(path).map_err(|error| Failure::Run(format!("cannot check {name}: {error}")))?;
    let reason = match fingerprint::standing(&stored, source) {
        Standing::Current => return Ok(()),
        Standing::Stale => "is stale: it was made from other values or options",
        Standing::Edited => "is stale: it has been edited",
        Standing::Unmarked => "has no fingerprint, so an older version wrote it",
    };
    Err(Failure::Run(format!("{name} {reason}; run the same command again without --check")))
}
