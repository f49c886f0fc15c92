//! The languages that are compiled, and the file names that tell them.

use std::path::Path;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum CompiledLanguage {
    C,
    Cpp,
    Rust,
}

impl CompiledLanguage {
    /// `None` where the name does not tell, as a header's does not.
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

    /// The variable that names its compiler, and those to try without it.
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
