//! Errors and notes about a source: where the trouble is, why, and which option would help.
//!
//! These are values, and not yet text. A message names an option by its identity, and the front end
//! spells it: `--max-error` on the command line, and `max_error` in Python.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use crate::options::{Message, Setting, message};
use crate::text::{Fault, InputError, Note};

/// Returns an error with the words of a [`message!`].
macro_rules! bail {
    ($($message:tt)+) => {
        return Err($crate::options::message!($($message)+).into())
    };
}

pub(super) use bail;

/// A position in a source. It displays as `line 3`, `line 3, column 7` or `entry 2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Place {
    Line(u64),
    Character {
        line: u32,
        column: u32,
    },
    /// For an array that has no lines. Entries count from 0, as the array's index does.
    Entry(usize),
}

/// A note, or the words of an error.
#[derive(Clone, Debug)]
pub(crate) struct Remark {
    pub place: Option<Place>,
    pub message: Message,
}

/// The kind of an error, from which a front end chooses how to report it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ErrorKind {
    /// The options make no sense, whatever the source holds.
    Usage,
    /// The formula has a mistake after so many characters. [`Error::quoted`] is then the formula.
    Mistyped(usize),
    /// The source cannot be read, or makes no such table as is asked for.
    Source,
}

/// Why a source makes no table.
#[derive(Clone, Debug)]
pub(crate) struct Error {
    pub cause: ErrorKind,
    pub file: Option<PathBuf>,
    pub remark: Remark,
    /// Lines to show below the message, such as what a compiler or the user's function printed.
    pub quoted: Vec<String>,
}

impl Place {
    /// A note about this place.
    pub fn say(self, message: impl Into<Message>) -> Remark {
        Remark { place: Some(self), message: message.into() }
    }

    /// An error about this place.
    pub fn refuse(self, message: impl Into<Message>) -> Error {
        self.say(message).into()
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(formatter, "line {line}"),
            Self::Character { line, column } => write!(formatter, "line {line}, column {column}"),
            Self::Entry(entry) => write!(formatter, "entry {entry}"),
        }
    }
}

impl Remark {
    /// The place and the message as text, with each option written by `spell`.
    pub fn spelled(&self, spell: impl Fn(&Setting) -> String) -> String {
        self.place.map_or(String::new(), |place| format!("{place}: "))
            + &self.message.spelled(spell)
    }
}

impl Error {
    /// An error in the source as a whole.
    pub fn new(message: impl Into<Message>) -> Self {
        Remark { place: None, message: message.into() }.into()
    }

    /// An error in the options.
    pub fn usage(message: impl Into<Message>) -> Self {
        Self { cause: ErrorKind::Usage, ..Self::new(message) }
    }

    /// For an error of `FrontEnd::open`, which names the file already.
    pub fn cannot_open(error: io::Error) -> Self {
        Self::new(error.to_string())
    }

    pub fn cannot_read(error: io::Error) -> Self {
        Self::new(format!("cannot read it: {error}"))
    }

    /// The same error, with the file that it is about.
    pub fn about(self, file: &Path) -> Self {
        Self { file: Some(file.to_owned()), ..self }
    }

    /// The same error, after the name of the array that it is about.
    pub fn within(self, array: &str) -> Self {
        let place: String = self.remark.place.map_or(String::new(), |place| format!("{place}: "));
        let message: Message = message!("`{array}`: {place}{}", self.remark.message);
        Self { remark: Remark { place: None, message }, ..self }
    }

    /// The file, the place and the message as text, with each option written by `spell`.
    pub fn spelled(&self, spell: impl Fn(&Setting) -> String) -> String {
        let file = self.file.as_ref().map(|file| format!("{}: ", file.display()));
        file.unwrap_or_default() + &self.remark.spelled(spell)
    }
}

impl From<Remark> for Error {
    fn from(remark: Remark) -> Self {
        Self { cause: ErrorKind::Source, file: None, remark, quoted: Vec::new() }
    }
}

impl From<Message> for Error {
    fn from(message: Message) -> Self {
        Self::new(message)
    }
}

impl From<String> for Error {
    fn from(words: String) -> Self {
        Self::new(words)
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::new(fault.message)
    }
}

impl From<InputError> for Error {
    fn from(error: InputError) -> Self {
        Place::Line(error.line()).refuse(error.fault.message)
    }
}

impl From<dabiao_codegen::Error> for Error {
    fn from(error: dabiao_codegen::Error) -> Self {
        Self::new(error.to_string())
    }
}

impl From<Note> for Remark {
    fn from(note: Note) -> Self {
        Place::Line(note.line()).say(note.message)
    }
}
