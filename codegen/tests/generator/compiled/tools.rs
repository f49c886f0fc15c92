//! Runs a compiler or a built program. The printers' own unit tests include this file too.

#[path = "compilers.rs"]
mod compilers;

use std::path::Path;

pub use compilers::strict_rustc;
use compilers::{NEEDS, command};

/// Runs the program in `folder`, and returns its standard output. Panics unless it succeeds.
pub fn run(folder: &Path, program: &str, arguments: &str) -> String {
    let output = command(program)
        .args(arguments.split_whitespace())
        .current_dir(folder)
        .output()
        .unwrap_or_else(|error| panic!("cannot start {program}: {error}. {NEEDS}"));
    assert!(output.status.success(), "{program}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
