//! Where a generated file goes, for `emit` and `pack` alike.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use dabiao_codegen::{Lookup, Section, Target};

use crate::cli::Failure;
use crate::cli::files;
use crate::cli::files::fingerprint::{self, Origin, Standing, Stored};
use crate::cli::recorded::{Recorded, word};
use crate::cli::streams::{self, Destination};
use crate::sources::{Loaded, TypesOrigin, literals};

#[derive(Args)]
pub(super) struct Export {
    /// The language to write [default: that of -o, such as .h, .rs or .py]
    #[arg(long)]
    lang: Option<Language>,

    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    pub tuning: Tuning,

    /// Put the data in this linker section
    #[arg(long)]
    section: Option<Section>,

    /// Write nothing, but fail unless the file at -o is up to date
    #[arg(long, requires = "output")]
    check: bool,
}

/// The options that bear on which layout is chosen, and on its speed.
#[derive(Args)]
pub(super) struct Tuning {
    /// Tune for avr, cortex-m0, cortex-m4, rv32imc, rv32ec, x86-64, aarch64 or wasm32, or a near relative such as cortex-m3 [default: a plain 32-bit core]
    #[arg(long)]
    pub target: Option<Target>,

    /// Write the data as dense text, for a judge that limits the source's size
    #[arg(long)]
    pub compact: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Language {
    Rust,
    C,
    Python,
    /// The plain table, for `emit game` only
    Csv,
}

/// What decides a file's text, which the file records. Its own path is no part of that, so that it
/// is the same wherever it is written.
pub(super) struct Command {
    pub verb: &'static str,
    /// The option that stands before the subject, if any does.
    pub subject_option: Option<&'static str>,
    pub subject: Option<String>,
    pub options: Recorded,
}

impl Export {
    pub fn file(&self) -> Option<&Path> {
        files::named_file(self.output.as_deref())
    }

    pub fn language(&self) -> Result<Language, Failure> {
        let of_file = |path: &Path| match literals::Language::of_file(path) {
            Some(literals::Language::C) => Some(Language::C),
            Some(literals::Language::Rust) => Some(Language::Rust),
            Some(literals::Language::Python) => Some(Language::Python),
            _ => path.extension()?.eq_ignore_ascii_case("csv").then_some(Language::Csv),
        };
        let advice: &str = "give --lang, or a file at -o that ends in .h, .rs or .py";
        self.lang.or_else(|| of_file(self.file()?)).ok_or_else(|| Failure::Usage(advice.to_owned()))
    }

    /// A CSV has no place for a fingerprint, so its check compares the text.
    pub fn write_csv(&self, text: impl FnOnce() -> Result<String, Failure>) -> Result<(), Failure> {
        if self.tuning.compact || self.section.is_some() || self.tuning.target.is_some() {
            let message = "a CSV holds no code, so it takes no --compact, --section or --target";
            return Err(Failure::Usage(message.to_owned()));
        }
        match self.file_to_check()? {
            Some(path) => check(path, |stored| {
                // Git on Windows may have changed the line ends.
                let is_same: bool = String::from_utf8_lossy(stored).lines().eq(text()?.lines());
                Ok(if is_same { Standing::Current } else { Standing::Stale })
            }),
            None => Destination::open(self.file())?.write(text()?.as_bytes()),
        }
    }

    /// What prints this command's files, which stand for this table of the user's, if any.
    pub fn printer(
        &self,
        command: Command,
        table: Option<&Loaded>,
    ) -> Result<Printer<'_>, Failure> {
        let movable = |subject: String| files::movable_path(subject.as_ref()).display().to_string();
        let (verb, subject) = (command.verb, command.subject.map(movable));
        let options: Recorded = Recorded::default()
            .with([
                ("--lang", Some(word(self.language()?))),
                ("--section", self.section.as_ref().map(Section::to_string)),
                ("--target", self.tuning.target.as_ref().map(Target::to_string)),
            ])
            .with_flags([("--compact", self.tuning.compact)])
            .then(command.options);
        // A compiler's flags differ from one machine to the next, and what they do to the table shows
        // in its values. So a check takes them from the file.
        let stored: Option<Stored> = self.file_to_check()?.and_then(stored_at);
        let options: Recorded = options.with_value_from("--cc", stored.map(|file| file.command));
        // One input has many spellings, so its values stand for it.
        let mut values = table.into_iter().flat_map(Loaded::identity).peekable();
        let types: Option<String> = table.and_then(|one| one.types_from(TypesOrigin::SourceText));
        let named: &str = subject.as_deref().filter(|_| values.peek().is_none()).unwrap_or("");
        let origin =
            Origin::new([verb, named].into_iter().chain(options.words()), values, types.as_deref());
        let opening = ["dabiao-gen", verb].into_iter().chain(command.subject_option);
        let mut words: Vec<String> = opening.chain(subject.as_deref()).map(str::to_owned).collect();
        let opening_words: usize = words.len();
        words.extend(options.words().map(str::to_owned));
        Ok(Printer { export: self, print: self.print()?, words, opening_words, origin })
    }

    /// Only a file that is written needs its `lookup`. The `report` is told that file's size. It
    /// comes last, so that whoever stops reading it cannot stop the rest.
    pub fn write(
        &self,
        printer: &Printer<'_>,
        lookup: impl FnOnce() -> Result<Lookup, Failure>,
        report: impl FnOnce(Option<usize>) -> Option<String>,
    ) -> Result<(), Failure> {
        let mut size: Option<usize> = None;
        let (result, is_standard_output_free) = match self.file_to_check()? {
            Some(path) => (printer.check(path), true),
            None => {
                let destination = Destination::open(self.file())?;
                let is_free = !destination.output.is_standard;
                let text = lookup().map(|lookup| printer.text(lookup));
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

    /// Checks that -o is none of these files, which were read beside the command's own. It may be
    /// the command's earlier output, though: a source often includes the header that is made from it.
    pub fn check_files_survive(
        &self,
        files: &[PathBuf],
        printer: &Printer<'_>,
    ) -> Result<(), Failure> {
        let is_earlier_output =
            |path: &&PathBuf| stored_at(path).is_some_and(|file| printer.has_made(&file));
        let endangered =
            files.iter().filter(|file| files::would_overwrite(self.file(), Some(file)));
        let lost = endangered.filter(|file| !is_earlier_output(file));
        streams::check_inputs_survive(self.file(), lost.map(PathBuf::as_path))
    }

    fn file_to_check(&self) -> Result<Option<&Path>, Failure> {
        match self.file() {
            None if self.check => Err(Failure::Usage("--check needs a file at -o".to_owned())),
            file => Ok(file.filter(|_| self.check)),
        }
    }

    fn print(&self) -> Result<fn(&Lookup) -> String, Failure> {
        let refusal: &str = match self.language()? {
            Language::Rust => return Ok(Lookup::to_rust),
            Language::C => return Ok(Lookup::to_c),
            Language::Python if self.section.is_none() => return Ok(Lookup::to_python),
            Language::Python => "Python has no linker, so it takes no --section",
            Language::Csv => {
                "--lang csv is only for `emit game`: a CSV cannot hold a packed lookup"
            }
        };
        Err(Failure::Usage(refusal.to_owned()))
    }
}

pub(super) struct Printer<'a> {
    export: &'a Export,
    print: fn(&Lookup) -> String,
    /// The command that the file records.
    words: Vec<String>,
    /// How many of those words stand before its options.
    opening_words: usize,
    origin: Origin,
}

impl Printer<'_> {
    fn check(&self, path: &Path) -> Result<(), Failure> {
        check(path, |stored| Ok(Stored::read(stored).standing(self.origin)))
    }

    /// Whether the file is just what a command with this subject wrote.
    fn has_made(&self, file: &Stored) -> bool {
        file.is_unedited() && file.command.starts_with(&self.words[..self.opening_words])
    }

    pub fn text(&self, lookup: Lookup) -> String {
        let lookup: Lookup = self.export.section.iter().cloned().fold(lookup, Lookup::in_section);
        let lookup: Lookup = if self.export.tuning.compact { lookup.compact() } else { lookup };
        fingerprint::marked(&(self.print)(&lookup.made_by(&self.words)), self.origin)
    }
}

/// A pipe or a device holds no earlier output, and reading one could wait for ever.
fn stored_at(path: &Path) -> Option<Stored> {
    path.is_file().then(|| fs::read(path).ok()).flatten().map(|bytes| Stored::read(&bytes))
}

fn check(
    path: &Path,
    standing: impl FnOnce(&[u8]) -> Result<Standing, Failure>,
) -> Result<(), Failure> {
    let name = path.display();
    let stored =
        fs::read(path).map_err(|error| Failure::Run(format!("cannot check {name}: {error}")))?;
    let reason = match standing(&stored)? {
        Standing::Current => return Ok(()),
        Standing::Stale => "is stale: it was made from other values or options",
        Standing::Edited => "is stale: it has been edited, or has no fingerprint",
    };
    Err(Failure::Run(format!("{name} {reason}; run the same command again without --check")))
}
