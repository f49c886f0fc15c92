//! Runs the real binaries.

#[path = "../../../codegen/tests/generator/compiled/compilers.rs"]
mod compilers;

use std::path::Path;
use std::time::Duration;

pub use compilers::strict_rustc;
use compilers::{NEEDS, command};

pub const DABIAO: &str = env!("CARGO_BIN_EXE_dabiao");
pub const DABIAO_GEN: &str = env!("CARGO_BIN_EXE_dabiao-gen");

pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

pub fn run_in(folder: &Path, program: &str, arguments: &str, input: impl Into<Vec<u8>>) -> Ran {
    run_words(folder, program, arguments.split(' ').filter(|word| !word.is_empty()), input)
}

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

pub fn dabiao(arguments: &str, input: impl Into<Vec<u8>>) -> Ran {
    run_in(Path::new("."), DABIAO, arguments, input)
}

pub fn dabiao_gen(arguments: &str, input: impl Into<Vec<u8>>) -> Ran {
    run_in(Path::new("."), DABIAO_GEN, arguments, input)
}

impl Ran {
    /// The output of a run that must have succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, Some(0), "{}", self.err);
        self.out
    }

    /// The output of a run that must have failed with this status, and said this.
    #[track_caller]
    pub fn fails(self, status: i32, saying: &str) -> String {
        assert_eq!(self.status, Some(status), "{}", self.err);
        assert!(self.err.contains(saying), "{:?} lacks {saying:?}", self.err);
        self.out
    }
}
