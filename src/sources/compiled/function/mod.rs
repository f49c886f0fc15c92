//! Makes a contender of a user's function `compute`, in C, C++ or Rust.
//!
//! A rival in a benchmark is compiled as it stands, since its answers are compared with a table's.
//! Where it is the source of a table, nothing would show a wrong answer. So it is then checked for
//! three mistakes:
//!
//! ```text
//! int compute(uint8_t x)  over 0..300    the parameter does not hold the domain
//! return x * x * x;       at x = 2000    the result overflows
//! return f[x];            main fills f   it depends on `main`, which is never run
//! ```
//!
//! `c` and `rust` each do that with their own compiler's means.

mod c;
mod rust;

use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::harness::Harness;
use super::shared_state::{self, SharedState};
use super::{CommandLine, CompiledLanguage, Compiler, Error};

/// The names in the signature that an error suggests.
const PARAMETERS: [&str; 4] = ["x", "y", "z", "w"];
const TOO_NARROW: &str = "the parameters of `compute` do not hold every value of the domain";
const MAIN_IS_FAULTY: &str = "it does not compile with its `main`; mend or remove that";

/// A file that has `compute`, and the compiler for it.
pub(crate) struct UserFunction<'a> {
    pub path: &'a Path,
    text: Vec<u8>,
    language: CompiledLanguage,
    compiler: Compiler,
}

/// What was found in compiling a function as the source of a table.
pub(super) struct CheckResults {
    pub files_read: Vec<PathBuf>,
    pub sharing: SharedState,
}

impl<'a> UserFunction<'a> {
    /// Reads the file. Without a `command`, the compiler is the usual one for the file's language.
    pub fn open(
        path: &'a Path,
        command: Option<&CommandLine>,
        timeout: Duration,
    ) -> Result<Self, Error> {
        let text: Vec<u8> =
            fs::read(path).map_err(|error| format!("cannot open {}: {error}", path.display()))?;
        let language: CompiledLanguage =
            CompiledLanguage::of_file(path).unwrap_or(CompiledLanguage::C);
        let compiler: Compiler = match command {
            Some(command) => Compiler::new(command, timeout),
            None => Compiler::find(language, timeout)?,
        };
        Ok(Self { path, text, language, compiler })
    }

    /// An empty harness with this function's compiler, or for Rust with the usual one for C.
    pub fn harness(&self, dimensions: usize) -> Result<Harness, Error> {
        let (compiler, language): (Compiler, CompiledLanguage) = match self.language {
            CompiledLanguage::Rust => {
                (Compiler::find(CompiledLanguage::C, self.compiler.timeout)?, CompiledLanguage::C)
            }
            language => (self.compiler.clone(), language),
        };
        Ok(Harness::new(compiler, language, dimensions)?)
    }

    /// Adds the function as the next contender, unchecked, to be timed.
    pub fn add_to(&self, harness: &mut Harness) -> Result<(), Error> {
        let object: PathBuf = match self.language {
            CompiledLanguage::Rust => self.compile_rust(harness, None)?,
            CompiledLanguage::C | CompiledLanguage::Cpp => self.compile_c(harness, false)?,
        };
        harness.objects.push(object);
        Ok(())
    }

    /// Adds the function as the first contender, with its checks, to be tabulated on `domain`.
    pub(super) fn add_checked_to(
        &self,
        harness: &mut Harness,
        domain: &[RangeInclusive<i128>],
    ) -> Result<CheckResults, Error> {
        let (object, mut checked): (PathBuf, CheckResults) = match self.language {
            CompiledLanguage::Rust => self.check_rust(harness, domain)?,
            CompiledLanguage::C | CompiledLanguage::Cpp => self.check_c(harness, domain)?,
        };
        harness.objects.push(object);
        checked.files_read.extend(self.compiler.named_files());
        Ok(checked)
    }

    /// What `compute` shares with `main`. `object` has both, with nothing inlined.
    fn sharing_in(&self, object: &Path) -> Result<SharedState, Error> {
        shared_state::between_main_and_compute(&fs::read(object)?).map_err(|error| {
            let reason: &str = "its object cannot be read, to see whether `compute` needs `main`";
            Error::from(format!("{reason}: {error}; remove `main`")).about(self.path)
        })
    }

    /// The message for a file that does not compile. It shows the signature `form`, with the
    /// parameters in place of its `{}`.
    fn refusal(&self, parameter: impl Fn(&str) -> String, form: &str, dimensions: usize) -> String {
        let parameters: Vec<String> =
            PARAMETERS[..dimensions].iter().map(|name| parameter(name)).collect();
        let signature: String = form.replace("{}", &parameters.join(", "));
        format!("{} does not compile, or lacks `{signature}`", self.path.display())
    }
}
