//! Lines of comments, of numbers and of reports.

const LINE_WIDTH: usize = 100;

pub(crate) const INDENT: &str = "    ";

/// The text in lines, each with as many words as fit after `prefix`.
pub(crate) fn wrapped(prefix: &str, text: &str) -> String {
    filled(prefix, text.split(' '))
}

pub(crate) fn filled(prefix: &str, words: impl Iterator<Item = impl AsRef<str>>) -> String {
    filled_to(LINE_WIDTH, prefix, words)
}

pub(crate) fn filled_to(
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

pub(crate) fn indented(lines: &str) -> String {
    let indent =
        |line: &str| if line == "\n" { line.to_owned() } else { format!("{INDENT}{line}") };
    lines.split_inclusive('\n').map(indent).collect()
}

pub(crate) fn capitalised(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
}
