//! Sources that only the user's own compiler can read: an array in C or C++, and a function.
//!
//! `array` compiles a file for `--cc`, and reads the array from the object. For `--function`, the
//! user's code is built into a small program, which is run on every point of the domain:
//!
//! ```text
//! int compute(int x) { return x * x; }     --domain x=0..3
//!
//! 0, 1, 2, 3  ─▶  the program  ─▶  0, 1, 4, 9
//! ```
//!
//! That program is a `harness` around some *contenders*. A contender is anything that answers at a
//! point: the user's function, or in `dabiao-gen bench table`, a lookup that is timed against it.
//!
//! `function` makes a contender of the user's file, and `shared_state` checks that it does not rely
//! on its `main`. `evaluate` collects its results, and `tabulate` makes the table of them. The rest
//! is for running programs: `compiler`, `command_line`, `language`, `dependencies`, `process` and
//! `scratch`.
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

/// A bare I/O error is taken to be about the temporary folder. An error about any other file has to
/// be made by hand, with the file's name.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::new(format!("cannot build or run a program in the temporary folder: {error}"))
    }
}
