//! Errors and notes on standard error, and the exit status that goes with each error.
//!
//! Messages quote users' files and arguments, so every one passes through [`printable`], which
//! keeps control characters from reaching the terminal.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicU64, Ordering};

use super::progress;
use crate::options::Setting;
use crate::sources::{self, ErrorKind};
use crate::text::Fault;

/// Why a command has stopped.
#[derive(Debug)]
pub(super) enum Failure {
    /// Arguments that clap accepts, but that make no sense together.
    Usage(String),
    /// An argument, such as a formula, with a mistake after `place` characters.
    Mistyped { message: String, argument: String, place: usize },
    /// A bad query, or failed I/O.
    Run(String),
    /// A failure with lines that another program wrote, such as a compiler's errors.
    Quoting { message: String, quoted: Vec<String> },
    /// The reader of the output has gone, as `head` does. The program ends quietly, with status 0.
    ClosedPipe,
}

impl Failure {
    /// The failure for an error of `sources`. `message` is the error's own, with its options
    /// spelled.
    pub fn of_source(
        message: String,
        sources::Error { cause, quoted, .. }: sources::Error,
    ) -> Self {
        match cause {
            ErrorKind::Usage => Self::Usage(message),
            ErrorKind::Mistyped(place) => {
                Self::Mistyped { message, argument: quoted.concat(), place }
            }
            ErrorKind::Source => Self::Quoting { message, quoted },
        }
    }

    /// Tells the user, and returns the exit status.
    pub fn report(self) -> u8 {
        let (message, status) = match self {
            Self::ClosedPipe => return 0,
            Self::Run(message) => (message, 1),
            Self::Usage(message) => (message + "; see --help", 2),
            Self::Quoting { message, quoted } => {
                say("error", message);
                for line in quoted {
                    let _ = writeln!(io::stderr(), "  {}", printable(&line.replace('\t', " ")));
                }
                return 1;
            }
            Self::Mistyped { message, argument, place } => {
                say("error", message);
                let _ = io::stderr().write_all(with_caret(&argument, place).as_bytes());
                return 2;
            }
        };
        say("error", message);
        status
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Run(fault.message.with_flags())
    }
}

impl From<sources::Error> for Failure {
    fn from(error: sources::Error) -> Self {
        Self::of_source(error.spelled(|setting: &Setting| setting.arguments("").join(" ")), error)
    }
}

impl From<dabiao_codegen::Error> for Failure {
    fn from(error: dabiao_codegen::Error) -> Self {
        Self::Run(error.to_string())
    }
}

/// Tells the user of something that does not stop the command.
pub(super) fn note(message: impl Display) {
    say("note", message);
}

/// Counts the notes on an input, which may have one for every line. Only the first few are shown.
#[derive(Default)]
pub(super) struct Notes(AtomicU64);

impl Notes {
    const MOST: u64 = 20;

    /// Counts a note. Its message is made only if it is shown.
    pub fn say<Message: Display>(&self, message: impl FnOnce() -> Message) {
        if self.0.fetch_add(1, Ordering::Relaxed) < Self::MOST {
            note(message());
        }
    }

    /// Says how many notes were left out, and starts counting afresh.
    pub fn finish(&self) {
        let count = self.0.swap(0, Ordering::Relaxed);
        if count > Self::MOST {
            note(format!("there were {} more notes", count - Self::MOST));
        }
    }
}

fn say(kind: &str, message: impl Display) {
    progress::erase();
    let line = format!("{kind}: {}\n", printable(&message.to_string()));
    // If standard error is closed there is nobody to tell.
    let _ = io::stderr().write_all(line.as_bytes());
}

/// Two lines: the text around a place, and a caret under that place.
fn with_caret(text: &str, place: usize) -> String {
    const EACH_SIDE: usize = 45;
    let shown = |from: usize, count: usize| {
        let part: String = text.chars().skip(from).take(count).collect();
        printable(&part.replace(char::is_whitespace, " "))
    };
    let start: usize = place.saturating_sub(EACH_SIDE);
    let before: String =
        (if start > 0 { "…" } else { "" }).to_owned() + &shown(start, place - start);
    let cut: &str = if text.chars().count() > place + EACH_SIDE { "…" } else { "" };
    let indent: String = " ".repeat(before.chars().count());
    format!("  {before}{}{cut}\n  {indent}^\n", shown(place, EACH_SIDE))
}

/// The text with everything escaped that a terminal would act on.
pub(super) fn printable(text: &str) -> String {
    let escape = |character: char| match character {
        '"' | '\'' | '\\' => character.to_string(),
        _ => character.escape_debug().to_string(),
    };
    text.chars().map(escape).collect()
}
