//! The system's C compiler.

use std::env;
use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use super::Error;

const USUAL_NAMES: [&str; 3] = ["cc", "gcc", "clang"];

/// The rest of a compiler's complaints mostly follow from these.
const MOST_LINES: usize = 20;

pub(crate) struct Compiler {
    program: String,
    flags: Vec<String>,
}

impl Compiler {
    /// `CC` with its flags, or else the first of the usual ones that runs.
    pub fn find() -> Result<Self, Error> {
        let given: String = env::var_os("CC").unwrap_or_default().to_string_lossy().into_owned();
        // A path may have spaces.
        let words: Vec<&str> = match Path::new(&given).is_file() {
            true => vec![&given],
            false => given.split_whitespace().collect(),
        };
        let probed = |program: &str, flags: &[&str]| {
            let flags: Vec<String> = flags.iter().map(|&flag| flag.to_owned()).collect();
            let compiler = Self { program: program.to_owned(), flags };
            compiler.command().arg("--version").output().map(|_| compiler)
        };
        match words.split_first() {
            Some((program, flags)) => probed(program, flags).map_err(|error| {
                format!("cannot run the C compiler `{program}` that CC names: {error}").into()
            }),
            None => USUAL_NAMES.iter().find_map(|name| probed(name, &[]).ok()).ok_or_else(|| {
                "found no C compiler: install cc, gcc or clang, or set CC".to_owned().into()
            }),
        }
    }

    /// The program and the flags that bear on speed.
    pub fn words(&self) -> Vec<&str> {
        let flags = self.flags.iter().map(String::as_str);
        let has_level: bool = flags.clone().any(|flag| flag.starts_with("-O"));
        [&*self.program].into_iter().chain(flags).chain((!has_level).then_some("-O2")).collect()
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.words()[1..]).stdin(Stdio::null());
        command
    }

    /// If it refuses, the error is `complaint` and what the compiler said.
    pub(super) fn run(&self, arguments: &[&OsStr], complaint: &str) -> Result<(), Error> {
        let output: Output = (self.command().arg("-w").args(arguments).output())
            .map_err(|error| format!("cannot run `{}`: {error}", self.program))?;
        if output.status.success() {
            return Ok(());
        }
        let said = String::from_utf8_lossy(&output.stderr);
        let quoted: Vec<String> = said.lines().take(MOST_LINES).map(str::to_owned).collect();
        Err(Error { message: complaint.to_owned(), quoted })
    }
}
