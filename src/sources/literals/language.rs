//! The languages whose arrays are read without a compiler, and the extensions that tell them.

use std::path::Path;

/// The syntax that a source text is read by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CodeLanguage {
    /// C, with C++ and Arduino.
    C,
    Rust,
    Python,
    Json,
}

impl CodeLanguage {
    /// The language that a file's extension stands for.
    pub fn of_file(path: &Path) -> Option<Self> {
        match &path.extension()?.to_str()?.to_ascii_lowercase()[..] {
            "c" | "h" | "cc" | "hh" | "cpp" | "hpp" | "cxx" | "hxx" | "c++" | "h++" | "ino"
            | "pde" | "inc" | "inl" | "ipp" | "tcc" | "cu" | "cuh" | "xbm" => Some(Self::C),
            "rs" => Some(Self::Rust),
            "py" | "pyi" | "pyw" => Some(Self::Python),
            "json" | "jsonc" => Some(Self::Json),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::C => "C",
            Self::Rust => "Rust",
            Self::Python => "Python",
            Self::Json => "JSON",
        }
    }
}
