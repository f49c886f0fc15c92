//! The line by which a generated file shows what it was made from, and that it is unedited.
//!
//! Another version may print other code for the same table, so `--check` compares these hashes and
//! not the text. They are part of the file format: how they are made must never change.

use std::hash::Hasher;

use twox_hash::XxHash64;

/// It follows the command, the size and the licence.
const LINES_ABOVE: usize = 3;

/// The hash of all that decides a file's answers and options.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Origin(u64);

impl Origin {
    pub fn new<'a>(
        words: impl IntoIterator<Item = &'a str>,
        values: impl Iterator<Item = i128>,
    ) -> Self {
        let mut hasher = XxHash64::with_seed(0);
        for word in words {
            hasher.write(word.as_bytes());
            hasher.write(&[0]);
        }
        values.for_each(|value| hasher.write(&value.to_le_bytes()));
        Self(hasher.finish())
    }
}

/// How a stored file stands to an origin.
pub(crate) enum Standing {
    Current,
    Stale,
    Edited,
    Unmarked,
}

pub(crate) fn marked(text: &str, origin: Origin) -> String {
    let (above, below) =
        text.split_at(text.split_inclusive('\n').take(LINES_ABOVE).map(str::len).sum());
    format!("{above}{}{:016x} {:016x}\n{below}", prefix(text), origin.0, text_hash(text))
}

pub(crate) fn standing(stored: &[u8], origin: Origin) -> Standing {
    // Git on Windows may have changed the line ends.
    let stored = String::from_utf8_lossy(stored).replace("\r\n", "\n");
    let Some((above, rest)) = stored.split_once(prefix(&stored)) else { return Standing::Unmarked };
    let (line, below) = rest.split_once('\n').unwrap_or_default();
    let hashes: Vec<Option<u64>> =
        line.split(' ').map(|hash| u64::from_str_radix(hash, 16).ok()).collect();
    match hashes[..] {
        [Some(made_from), _] if made_from != origin.0 => Standing::Stale,
        [Some(_), Some(text)] if text == text_hash(&[above, below].concat()) => Standing::Current,
        _ => Standing::Edited,
    }
}

/// The line is a comment like the one that opens the file.
fn prefix(text: &str) -> &'static str {
    if text.starts_with("# ") { "# Fingerprint: " } else { "// Fingerprint: " }
}

fn text_hash(text: &str) -> u64 {
    XxHash64::oneshot(0, text.as_bytes())
}
