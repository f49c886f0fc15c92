//! Where a generated file goes, for `emit` and `pack` alike.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use dabiao_codegen::{Lookup, Section};

use super::word;
use crate::cli::Failure;
use crate::cli::streams::{self, Destination};
use crate::files;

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

/// What decides a file's text, which the file records. Its own path is no part of that, so that it
/// is the same wherever it is written.
pub(super) struct Command {
    verb: &'static str,
    subject: String,
    options: Vec<String>,
}

impl Command {
    pub fn new(verb: &'static str, subject: String) -> Self {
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

    pub fn with_flags(mut self, flags: impl Iterator<Item = &'static str>) -> Self {
        self.options.extend(flags.map(str::to_owned));
        self
    }
}

impl Export {
    pub fn file(&self) -> Option<&Path> {
        files::named_file(self.output.as_deref())
    }

    /// The `report` comes last, so that whoever stops reading it cannot stop the rest.
    pub fn write(
        &self,
        mut lookup: Lookup,
        command: Command,
        report: Option<String>,
    ) -> Result<(), Failure> {
        let own = Command::new(command.verb, command.subject).with([
            ("--lang", Some(word(self.lang))),
            ("--section", self.section.as_ref().map(Section::to_string)),
        ]);
        let options = own.options.iter().chain(&command.options).map(String::as_str);
        if let Some(section) = &self.section {
            lookup = lookup.in_section(section.clone());
        }
        let lookup =
            lookup.made_by(["dabiao-gen", own.verb, &own.subject].into_iter().chain(options));
        let text = match self.lang {
            Language::Rust => lookup.to_rust(),
            Language::C => lookup.to_c(),
        };
        let (result, is_standard_output_free) = match self.file() {
            None if self.check => {
                return Err(Failure::Usage("--check needs a file at -o".to_owned()));
            }
            Some(path) if self.check => (check(path, &text), true),
            path => {
                let destination = Destination::open(path)?;
                let is_free = !destination.output.is_standard;
                (destination.write(text.as_bytes()), is_free)
            }
        };
        match report {
            Some(report) if is_standard_output_free => result.and(streams::print(report)),
            Some(report) => result.inspect(|()| drop(io::stderr().write_all(report.as_bytes()))),
            None => result,
        }
    }
}

fn check(path: &Path, text: &str) -> Result<(), Failure> {
    let name = path.display();
    let stored =
        fs::read(path).map_err(|error| Failure::Run(format!("cannot check {name}: {error}")))?;
    // Git on Windows may have changed the line ends.
    let stored = String::from_utf8_lossy(&stored).replace("\r\n", "\n");
    if without_input_path(&stored) == without_input_path(text) {
        Ok(())
    } else {
        Err(Failure::Run(format!("{name} is stale; run the same command without --check")))
    }
}

/// The text around the input's path in the first line. One file has many spellings, and its values
/// decide the rest of the text.
fn without_input_path(text: &str) -> (&str, &str) {
    let first_line = text.lines().next().unwrap_or_default();
    match (first_line.find("dabiao-gen pack "), first_line.rfind(" --lang ")) {
        (Some(start), Some(end)) => (&text[..start], &text[end..]),
        _ => (text, ""),
    }
}
