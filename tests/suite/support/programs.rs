//! Runs the real binaries.

use std::env;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

pub const DABIAO: &str = env!("CARGO_BIN_EXE_dabiao");
pub const DABIAO_GEN: &str = env!("CARGO_BIN_EXE_dabiao-gen");

pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

const NEEDS: &str = "The tests need cc, c++ and python3, or others named by CC, CXX and PYTHON.";

/// The command for a program. `cc`, `c++`, `rustc` and `python3` are chosen by the usual variables.
fn command(program: &str) -> Command {
    let (choice, flags) = match program {
        "cc" => ("CC", Some("CFLAGS")),
        "c++" => ("CXX", Some("CXXFLAGS")),
        "rustc" => ("RUSTC", None),
        "python3" => ("PYTHON", None),
        _ => return Command::new(program),
    };
    let [chosen, flags] = [Some(choice), flags]
        .map(|name| name.and_then(|name| env::var(name).ok()).unwrap_or_default());
    // As in Make, a choice such as `ccache gcc` is several words. A path may have spaces, though.
    let mut words = chosen.split_whitespace();
    let mut command = if Path::new(&chosen).is_file() {
        Command::new(&chosen)
    } else {
        let mut command = Command::new(words.next().unwrap_or(program));
        command.args(words);
        command
    };
    command.args(flags.split_whitespace());
    command
}

/// The compiler for Rust that must have no warnings. CI chooses clippy-driver.
pub fn strict_rustc() -> String {
    env::var("DABIAO_TEST_RUSTC").unwrap_or("rustc".to_owned())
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
