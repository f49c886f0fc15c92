//! Runs the real binaries, or a compiler, and captures the result.
//!
//! A test names a compiler as `cc`, `c++`, `rustc` or `python3`. `compilers::command` replaces that
//! name by the one in `CC`, `CXX`, `RUSTC` or `PYTHON`, if the variable is set.

#[path = "../../../codegen/tests/generator/compiled/compilers.rs"]
mod compilers;

use std::path::Path;
use std::time::Duration;

pub use compilers::strict_rustc;
use compilers::{NEEDS, command};

pub const DABIAO: &str = env!("CARGO_BIN_EXE_dabiao");
pub const DABIAO_GEN: &str = env!("CARGO_BIN_EXE_dabiao-gen");

/// A finished run of a program.
pub struct Ran {
    /// The exit status, or `None` if a signal ended the run. Both of our programs exit with 1 for
    /// bad data or a failed job, and with 2 for a bad command line.
    pub status: Option<i32>,
    /// Standard output.
    pub out: String,
    /// Standard error.
    pub err: String,
}

/// Runs a program in `folder`, with `input` on standard input. The arguments are split at spaces,
/// and quotes mean nothing.
pub fn run_in(folder: &Path, program: &str, arguments: &str, input: impl Into<Vec<u8>>) -> Ran {
    run_words(folder, program, arguments.split(' ').filter(|word| !word.is_empty()), input)
}

/// Like [`run_in`], for arguments that are already split. A run is killed after five minutes.
pub fn run_words<'a>(
    folder: &Path,
    program: &str,
    words: impl IntoIterator<Item = &'a str>,
    input: impl Into<Vec<u8>>,
) -> Ran {
    let mut command = assert_cmd::Command::from_std(command(program));
    command.current_dir(folder).args(words);
    let output = command.write_stdin(input).timeout(Duration::from_secs(300)).output();
    let output = output.unwrap_or_else(|error| panic!("cannot start {program}: {error}. {NEEDS}"));
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
}

/// Runs `dabiao` in the package's root, for a test that needs no files.
pub fn dabiao(arguments: &str, input: impl Into<Vec<u8>>) -> Ran {
    run_in(Path::new("."), DABIAO, arguments, input)
}

/// Runs `dabiao-gen` in the package's root, for a test that needs no files.
pub fn dabiao_gen(arguments: &str, input: impl Into<Vec<u8>>) -> Ran {
    run_in(Path::new("."), DABIAO_GEN, arguments, input)
}

impl Ran {
    /// Asserts that the run succeeded, and returns its standard output.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, Some(0), "{}", self.err);
        self.out
    }

    /// Like [`Self::ok`], for a run whose standard error must also contain `saying`.
    #[track_caller]
    pub fn ok_with_note(self, saying: &str) -> String {
        self.fails(0, saying)
    }

    /// Asserts that the run ended with this status and that its standard error contains `saying`.
    /// Returns its standard output.
    #[track_caller]
    pub fn fails(self, status: i32, saying: &str) -> String {
        assert_eq!(self.status, Some(status), "{}", self.err);
        assert!(self.err.contains(saying), "{:?} lacks {saying:?}", self.err);
        self.out
    }
}
