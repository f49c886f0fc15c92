//! A temporary folder with a user's files, in which programs are run.

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use super::programs::{DABIAO, DABIAO_GEN, Ran, run_in, run_words};

/// The folder, which is removed when this value is dropped.
pub struct Project(TempDir);

impl Project {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A project with one file.
    pub fn with(name: &str, text: &str) -> Self {
        Self::empty().and(name, text)
    }

    /// Adds or replaces a file, and creates any folders in its name.
    pub fn and(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Runs any program in the folder. The arguments are split at spaces.
    pub fn run(&self, program: &str, arguments: &str) -> Ran {
        run_in(self.0.path(), program, arguments, "")
    }

    /// Runs `dabiao-gen`. The arguments are split as a shell would split them.
    pub fn generate(&self, arguments: &str) -> Ran {
        let words: Vec<String> = shlex::split(arguments).unwrap();
        run_words(self.0.path(), DABIAO_GEN, words.iter().map(String::as_str), "")
    }

    /// Runs `dabiao lookup`. The arguments are split as a shell would split them.
    pub fn look_up(&self, arguments: &str) -> Ran {
        let words: Vec<String> = shlex::split(&format!("lookup {arguments}")).unwrap();
        run_words(self.0.path(), DABIAO, words.iter().map(String::as_str), "")
    }

    /// Runs `dabiao-gen pack`, for a table named `t` in C.
    pub fn pack(&self, arguments: &str) -> Ran {
        self.generate(&format!("pack --lang c --name t {arguments}"))
    }

    /// Packs a table as Python, and returns what `print` makes of `expression`, in which `t_get` is
    /// the lookup.
    #[track_caller]
    pub fn evaluate(&self, arguments: &str, expression: &str) -> String {
        let module: String =
            self.generate(&format!("pack --lang python --name t {arguments}")).ok();
        let script: String = format!("{module}\nprint({expression}, end='')");
        run_in(self.0.path(), "python3", "-", script).ok()
    }

    /// Packs a list, and returns its entries from index 0 as Python prints them, such as `[3, 4]`.
    /// Records are shown as plain tuples. The list must have at most 99 entries.
    #[track_caller]
    pub fn values(&self, arguments: &str) -> String {
        // Given a sentinel, `iter` stops at the first index whose result is `None`.
        let all: &str = "iter(map(t_get, range(99)).__next__, None)";
        self.evaluate(
            arguments,
            &format!("[tuple(v) if isinstance(v, tuple) else v for v in {all}]"),
        )
    }
}
