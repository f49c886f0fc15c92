//! Finds the compilers, for the tests of all three crates.

use std::env;
use std::path::Path;
use std::process::Command;

pub const NEEDS: &str =
    "The tests need cc, c++ and python3, or others named by CC, CXX and PYTHON.";

/// The command for a program. `cc`, `c++`, `rustc` and `python3` are chosen by the usual variables.
pub fn command(program: &str) -> Command {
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
