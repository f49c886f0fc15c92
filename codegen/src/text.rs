//! Word wrapping and indentation, for the comments and arrays of generated files and for reports.
//!
//! Wrapping is greedy: each line takes as many words as fit. Widths are counted in bytes.

/// The widest line of a generated file, unless a single word is wider.
const LINE_WIDTH: usize = 100;

pub(crate) const INDENT: &str = "    ";

/// The text in lines, each with as many words as fit after `prefix`.
pub(crate) fn wrapped(prefix: &str, text: &str) -> String {
    wrapped_words(prefix, text.split(' '))
}

/// The same as [`wrapped`], for words that are already split, and so may have spaces in them.
pub(crate) fn wrapped_words(prefix: &str, words: impl Iterator<Item = impl AsRef<str>>) -> String {
    wrapped_words_to(LINE_WIDTH, prefix, words)
}

/// The words in lines of at most `width` bytes. Each line starts with `prefix`, and ends in a line
/// feed.
pub(crate) fn wrapped_words_to(
    width: usize,
    prefix: &str,
    words: impl Iterator<Item = impl AsRef<str>>,
) -> String {
    let (mut text, mut line_start): (String, usize) = (String::new(), 0);
    for word in words {
        let word = word.as_ref();
        if text.is_empty() || text.len() - line_start + 1 + word.len() > width {
            text += if text.is_empty() { "" } else { "\n" };
            line_start = text.len();
            text += prefix;
        } else {
            text += " ";
        }
        text += word;
    }
    text + "\n"
}

/// The lines, one level deeper. Empty lines stay empty.
pub(crate) fn indented(lines: &str) -> String {
    let indent =
        |line: &str| if line == "\n" { line.to_owned() } else { format!("{INDENT}{line}") };
    lines.split_inclusive('\n').map(indent).collect()
}

/// The word with its first letter in upper case. That letter must be ASCII.
pub(crate) fn capitalised(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
}
