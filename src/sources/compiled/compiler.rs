//! Finds a compiler, and runs it with the user's flags and a timeout. If it fails, the start of
//! what it has printed goes into the error.

use std::ffi::OsStr;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fmt};

use super::process::{self, Exit, Limits};
use super::scratch::ScratchDir;
use super::{CommandLine, CompiledLanguage, Error};
use crate::options::{Message, message};
use crate::sources::Spec;

/// The most lines that an error quotes. The rest of a compiler's complaints mostly follow from
/// these.
const MAX_LINES: usize = 20;
const LONGEST_LINE: usize = 300;
/// A compiler that prints more bytes than this is stopped.
const MAX_PRINTED: u64 = 16 << 20;

/// A compiler's command. It displays as its words.
#[derive(Clone)]
pub(crate) struct Compiler {
    /// The program, and then its flags.
    words: Vec<String>,
    /// How long one run of it may take.
    pub timeout: Duration,
}

impl Compiler {
    pub fn new(command: &CommandLine, timeout: Duration) -> Self {
        Self { words: command.words.clone(), timeout }
    }

    /// The compiler that `CC`, `CXX` or `RUSTC` names, or else the first of the usual ones that
    /// runs.
    pub fn find(language: CompiledLanguage, timeout: Duration) -> Result<Self, Error> {
        let (variable, usual): (&str, &[&str]) = language.compilers();
        if let Some(given) = env::var(variable).ok().filter(|given| !given.trim().is_empty()) {
            let command = given.parse().map_err(|reason| format!("{variable}: {reason}"))?;
            return Ok(Self::new(&command, timeout));
        }
        let runs = |name: &&&str| {
            Command::new(name).arg("--version").stdin(Stdio::null()).output().is_ok()
        };
        match usual.iter().find(runs) {
            Some(&name) => Ok(Self { words: vec![name.to_owned()], timeout }),
            None => {
                let (language, names): (&str, String) = (language.name(), usual.join(" or "));
                Err(format!("found no {language} compiler: install {names}, or set {variable}")
                    .into())
            }
        }
    }

    /// Adds a flag, unless the user has one that starts in any of these ways.
    pub(super) fn with_default(mut self, flag: &str, starts: &[&str]) -> Self {
        let is_given = |word: &String| starts.iter().any(|start| word.starts_with(start));
        if !self.words[1..].iter().any(is_given) {
            self.words.push(flag.to_owned());
        }
        self
    }

    /// The program and the user's flags, with these arguments after them.
    pub(super) fn command(
        &self,
        arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).args(arguments);
        command
    }

    /// The libraries among the user's flags, which a linker needs after the objects.
    pub(super) fn libraries(&self) -> impl Iterator<Item = &String> {
        self.words[1..].iter().filter(|word| word.starts_with("-l") && word.len() > 2)
    }

    /// The words of the command that are files: a script, an object to link, or `@flags`.
    pub(super) fn named_files(&self) -> impl Iterator<Item = PathBuf> {
        let paths = self.words.iter().map(|word| PathBuf::from(word.trim_start_matches('@')));
        paths.filter(|path| path.is_file())
    }

    /// Runs a command of this compiler, with `input` as its standard input. If it fails, the error
    /// is `complaint` with what it printed.
    pub(super) fn run(
        &self,
        command: Command,
        input: &[u8],
        scratch: &ScratchDir,
        complaint: impl Into<Message>,
    ) -> Result<(), Error> {
        let (program, timeout): (&str, Duration) = (&self.words[0], self.timeout);
        let limits =
            Limits { timeout, results: None, max_printed: MAX_PRINTED, has_children: true };
        let Exit { status, printed } =
            process::run(command, scratch, &limits, |mut pipe| pipe.write_all(input))
                .map_err(|error| format!("cannot run the compiler `{program}`: {error}"))?;
        let seconds: u64 = timeout.as_secs();
        let message: Message = match status {
            Some(status) if status.success() => return Ok(()),
            None if printed.len() as u64 <= MAX_PRINTED => message!(
                "`{program}` has not ended after {seconds} s, so it was stopped; {} allows more",
                Spec::TIMEOUT
            ),
            _ => complaint.into(),
        };
        let shortened = |line: &str| line.chars().take(LONGEST_LINE).collect();
        Err(Error {
            quoted: printed.lines().take(MAX_LINES).map(shortened).collect(),
            ..Error::new(message)
        })
    }
}

impl fmt::Display for Compiler {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.words.join(" "))
    }
}
