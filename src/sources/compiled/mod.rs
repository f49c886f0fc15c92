//! Sources that only the user's own compiler can read: an array in C or C++, and a function.
//!
//! A command is split into words here, and never given to a shell.

pub(crate) mod array;
mod command_line;
mod compiler;
mod dependencies;
pub(crate) mod evaluate;
pub(crate) mod function;
pub(crate) mod harness;
mod language;
mod process;
mod scratch;
mod shared_state;
pub(crate) mod tabulate;

use std::io;

pub(crate) use command_line::CommandLine;
pub(crate) use compiler::Compiler;
pub(crate) use language::CompiledLanguage;

pub(crate) struct Error {
    pub message: String,
    /// What the compiler or the user's function said.
    pub quoted: Vec<String>,
}

impl Error {
    /// The same error, after the name of the file that it is about.
    pub fn about(self, file: &std::path::Path) -> Self {
        Self { message: format!("{}: {}", file.display(), self.message), ..self }
    }
}

impl From<String> for Error {
    fn from(message: String) -> Self {
        Self { message, quoted: Vec::new() }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        format!("cannot build or run a program in the temporary folder: {error}").into()
    }
}
