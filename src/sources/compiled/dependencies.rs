//! The files that a compiler has read, which no output may replace.
//!
//! GCC, Clang and rustc all list them on request, as a rule for Make.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::scratch::ScratchDir;

/// The file in the temporary folder that the rule is written to.
const RULE: &str = "dependencies.d";

/// The flags that ask a C or C++ compiler for the list.
pub(super) fn c_flags(scratch: &ScratchDir) -> [OsString; 3] {
    ["-MD".into(), "-MF".into(), scratch.path(RULE).into()]
}

/// The flag that asks rustc for the list, beside its library.
pub(super) fn rust_flag(scratch: &ScratchDir) -> OsString {
    let mut flag = OsString::from("--emit=link,dep-info=");
    flag.push(scratch.path(RULE));
    flag
}

/// The last list that was asked for, from a compiler that ran in `folder`.
pub(super) fn listed(scratch: &ScratchDir, folder: &Path) -> Vec<PathBuf> {
    let rule: Vec<u8> = fs::read(scratch.path(RULE)).unwrap_or_default();
    words(&String::from_utf8_lossy(&rule)).iter().map(|word| folder.join(word)).collect()
}

/// Splits a rule into its paths. Make escapes only a blank, a `#` and a `$`, so any other backslash
/// is part of a Windows path.
fn words(rule: &str) -> Vec<String> {
    // No path has a NUL, so it can stand for a blank until the words are apart.
    let rule: String = rule.replace("\\ ", "\0").replace("\\#", "#").replace("$$", "$");
    let words = rule.split_ascii_whitespace().filter(|&word| word != "\\");
    words.map(|word| word.replace('\0', " ")).collect()
}
