//! The languages that a user's compiler is run on, with their extensions and their usual compilers.

use std::path::Path;

/// The language that a file is compiled as. Unlike the reader of literals, a compiler tells C from
/// C++.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CompiledLanguage {
    C,
    Cpp,
    Rust,
}

impl CompiledLanguage {
    /// The language that a file's extension stands for. `None` where it does not tell, as `.h` does
    /// not. A capital `.C` is C++.
    pub fn of_file(path: &Path) -> Option<Self> {
        let extension: &str = path.extension()?.to_str()?;
        match &extension.to_ascii_lowercase()[..] {
            "c" if extension == "c" => Some(Self::C),
            "c" | "cc" | "hh" | "cpp" | "hpp" | "cxx" | "hxx" | "c++" | "h++" | "ino" | "pde"
            | "ipp" | "tcc" => Some(Self::Cpp),
            "rs" => Some(Self::Rust),
            _ => None,
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::C => "C",
            Self::Cpp => "C++",
            Self::Rust => "Rust",
        }
    }

    /// The environment variable that names its compiler, and the compilers to try without that.
    pub(super) fn compilers(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Self::C => ("CC", &["cc", "gcc", "clang"]),
            Self::Cpp => ("CXX", &["c++", "g++", "clang++"]),
            Self::Rust => ("RUSTC", &["rustc"]),
        }
    }

    pub(super) fn extension(self) -> &'static str {
        match self {
            Self::C => "c",
            Self::Cpp => "cpp",
            Self::Rust => "rs",
        }
    }
}
