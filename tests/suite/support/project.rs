//! A scratch folder with a user's files, in which programs are run.

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use super::programs::{DABIAO, DABIAO_GEN, Ran, run_in, run_words};

pub struct Project(TempDir);

impl Project {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with(name: &str, text: &str) -> Self {
        Self::empty().and(name, text)
    }

    pub fn and(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn run(&self, program: &str, arguments: &str) -> Ran {
        run_in(self.0.path(), program, arguments, "")
    }

    /// The arguments are split as a shell would split them.
    pub fn generate(&self, arguments: &str) -> Ran {
        let words: Vec<String> = shlex::split(arguments).unwrap();
        run_words(self.0.path(), DABIAO_GEN, words.iter().map(String::as_str), "")
    }

    pub fn look_up(&self, arguments: &str) -> Ran {
        let words: Vec<String> = shlex::split(&format!("lookup {arguments}")).unwrap();
        run_words(self.0.path(), DABIAO, words.iter().map(String::as_str), "")
    }

    pub fn pack(&self, arguments: &str) -> Ran {
        self.generate(&format!("pack --lang c --name t {arguments}"))
    }

    /// What Python prints for an expression, in which `t_get` is the packed lookup.
    #[track_caller]
    pub fn evaluate(&self, arguments: &str, expression: &str) -> String {
        let module: String =
            self.generate(&format!("pack --lang python --name t {arguments}")).ok();
        let script: String = format!("{module}\nprint({expression}, end='')");
        run_in(self.0.path(), "python3", "-", script).ok()
    }

    /// The results from index 0 on, with records as plain tuples.
    #[track_caller]
    pub fn values(&self, arguments: &str) -> String {
        let all: &str = "iter(map(t_get, range(99)).__next__, None)";
        self.evaluate(
            arguments,
            &format!("[tuple(v) if isinstance(v, tuple) else v for v in {all}]"),
        )
    }
}
