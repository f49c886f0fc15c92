//! The defaults that come from a generated file's name: `-o type-k.h` means
//! `--lang c --name type_k`.

use std::path::Path;

use dabiao_codegen::Name;

use crate::options::{Message, message};
use crate::sources::spec::Language;
use crate::sources::{Spec, literals};

/// The language that a file's extension stands for.
pub(crate) fn language_of(file: &Path) -> Option<Language> {
    match literals::CodeLanguage::of_file(file) {
        Some(literals::CodeLanguage::C) => Some(Language::C),
        Some(literals::CodeLanguage::Rust) => Some(Language::Rust),
        Some(literals::CodeLanguage::Python) => Some(Language::Python),
        _ => file.extension()?.eq_ignore_ascii_case("csv").then_some(Language::Csv),
    }
}

/// The table's name, from the file's stem. The error is for a stem that makes no valid name.
pub(crate) fn name_of(file: &Path) -> Result<Name, Message> {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let name: String = stem.replace(['-', '.', ' '], "_");
    name.parse().map_err(|why| message!("give {}, since {why}", Spec::NAME))
}
