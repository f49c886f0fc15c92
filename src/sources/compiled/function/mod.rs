//! A user's `compute`, in C, C++ or Rust, as a contender.
//!
//! A rival in a benchmark is compiled as it stands, since its answers are compared with a table's.
//! Where it is the source of a table, nothing would show a wrong answer. So it is then checked: its
//! parameters hold the domain, it stops at an overflow, and it does not depend on its `main`.

mod c;
mod rust;

use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::harness::Harness;
use super::shared_state::{self, Sharing};
use super::{CommandLine, CompiledLanguage, Compiler, Error};

const PARAMETERS: [&str; 4] = ["x", "y", "z", "w"];
const TOO_NARROW: &str = "the parameters of `compute` do not hold every value of the domain";
const MAIN_IS_FAULTY: &str = "it does not compile with its `main`; mend or remove that";

pub(crate) struct Function<'a> {
    pub path: &'a Path,
    text: Vec<u8>,
    language: CompiledLanguage,
    compiler: Compiler,
}

/// What was found in compiling a function as the source of a table.
pub(super) struct CheckResults {
    pub files_read: Vec<PathBuf>,
    pub sharing: Sharing,
}

impl<'a> Function<'a> {
    /// Without a `command`, the compiler is the usual one for the file's language.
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

    /// A harness that compiles its C as this function is compiled, unless that is Rust.
    pub fn harness(&self, dimensions: usize) -> Result<Harness, Error> {
        let (compiler, language): (Compiler, CompiledLanguage) = match self.language {
            CompiledLanguage::Rust => {
                (Compiler::find(CompiledLanguage::C, self.compiler.timeout)?, CompiledLanguage::C)
            }
            language => (self.compiler.clone(), language),
        };
        Ok(Harness::new(compiler, language, dimensions)?)
    }

    /// Adds it as the next contender, to be timed.
    pub fn add_to(&self, harness: &mut Harness) -> Result<(), Error> {
        let object: PathBuf = match self.language {
            CompiledLanguage::Rust => self.compile_rust(harness, None)?,
            CompiledLanguage::C | CompiledLanguage::Cpp => self.compile_c(harness, false)?,
        };
        harness.objects.push(object);
        Ok(())
    }

    /// Adds it as the first contender, to be tabulated on `domain`.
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

    /// `object` has the function with its `main`, and nothing inlined.
    fn sharing_in(&self, object: &Path) -> Result<Sharing, Error> {
        shared_state::between_main_and_compute(&fs::read(object)?).map_err(|error| {
            let reason: &str = "its object cannot be read, to see whether `compute` needs `main`";
            Error::from(format!("{reason}: {error}; remove `main`")).about(self.path)
        })
    }

    fn refusal(&self, parameter: impl Fn(&str) -> String, form: &str, dimensions: usize) -> String {
        let parameters: Vec<String> =
            PARAMETERS[..dimensions].iter().map(|name| parameter(name)).collect();
        let signature: String = form.replace("{}", &parameters.join(", "));
        format!("{} does not compile, or lacks `{signature}`", self.path.display())
    }
}
