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

use super::Error;
pub(crate) use command_line::CommandLine;
pub(crate) use compiler::Compiler;
pub(crate) use language::CompiledLanguage;

/// Any other file's errors are made by hand, with its name.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::new(format!("cannot build or run a program in the temporary folder: {error}"))
    }
}
