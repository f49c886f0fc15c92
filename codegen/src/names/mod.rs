//! The user's words that reach generated code, checked so that they stay names and comments.
//!
//! A table's name, a section, a label or a recorded command is pasted into source code, where a
//! stray quote or line end would inject code. So each is either validated or escaped here:
//!
//! - A [`Name`] and a [`Section`] are validated, and cannot be made in any other way. A
//!   [`Target`] is looked up by its name.
//! - A Rust path, type, expression or visibility is parsed, by `syntax`.
//! - A label or a field's name may be any text, of which `identifiers` makes an identifier.
//! - A doc comment or a word of a command is escaped.

mod identifiers;
mod syntax;

use std::fmt;
use std::str::FromStr;

pub(crate) use identifiers::{check_labels_differ, field_words, identifier};
pub(crate) use syntax::Syntax;

use crate::{Error, Target};

/// The most characters in a name or a section.
const LONGEST: usize = 64;

/// The prefix of everything in a generated file: an ASCII identifier of up to 64 characters.
///
/// ```
/// use dabiao_codegen::Name;
///
/// assert!("sine_q15".parse::<Name>().is_ok());
/// assert!("2fast".parse::<Name>().is_err());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name(String);

impl FromStr for Name {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let starts_well =
            text.trim_start_matches('_').starts_with(|c: char| c.is_ascii_alphabetic());
        if starts_well && is_made_of(text, "_") {
            Ok(Self(text.to_owned()))
        } else {
            Err(Error::Name(shortened(text)))
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// A linker section, such as `.rodata.tables`: up to 64 ASCII letters, digits and `. _ $`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section(pub(crate) String);

impl FromStr for Target {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::named(text).ok_or_else(|| Error::Target(text.chars().take(64).collect()))
    }
}

impl FromStr for Section {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        // The assembler reads a comma as the start of flags, except in Mach-O's `__SEGMENT,__name`.
        let marks = if text.starts_with("__") { "._$," } else { "._$" };
        if is_made_of(text, marks) {
            Ok(Self(text.to_owned()))
        } else {
            Err(Error::Section(shortened(text)))
        }
    }
}

impl fmt::Display for Section {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// Checks a path such as `crate::units::Celsius`.
pub(crate) fn rust_path(text: &str) -> Result<String, Error> {
    let is_plain: bool = text.chars().all(|c| c.is_ascii_alphanumeric() || "_:".contains(c));
    match is_plain && Syntax::Path.accepts(text) {
        true => Ok(text.to_owned()),
        false => Err(Error::Name(shortened(text))),
    }
}

/// Checks a text that should be one expression, or one type.
pub(crate) fn rust_code(text: &str, syntax: Syntax) -> Result<(), Error> {
    syntax.accepts(text).then_some(()).ok_or_else(|| Error::Syntax { text: shortened(text) })
}

/// Checks a visibility such as `pub(crate)`.
pub(crate) fn rust_visibility(text: &str) -> Result<String, Error> {
    match Syntax::Visibility.accepts(text) {
        true => Ok(text.to_owned()),
        false => Err(Error::Visibility { text: shortened(text) }),
    }
}

/// The line with escapes for control characters, which could end a comment, and for those that
/// change the direction of text, which rustc refuses in one.
pub(crate) fn comment_line(line: &str) -> String {
    let is_bidi_control = |c: char| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let spell = |c: char| match (c.is_control() && c != '\t') || is_bidi_control(c) {
        true => c.escape_unicode().to_string(),
        false => c.to_string(),
    };
    line.chars().map(spell).collect()
}

/// Whether the text has an allowed length, and only ASCII letters, digits and these marks.
fn is_made_of(text: &str, marks: &str) -> bool {
    (1..=LONGEST).contains(&text.len())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
}

/// The start of a text, for an error message. It keeps one character more than a name may have, so
/// a name that was too long still looks so.
pub(crate) fn shortened(text: &str) -> String {
    text.chars().take(LONGEST + 1).collect()
}

/// A word of a command as a shell would take it, with nothing that could end or extend a comment.
pub fn shell_word(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "_-+=.,:/@%".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.to_owned();
    }
    // C reads these pairs as a comment's ends, or as the start of a trigraph.
    let has_pair = ["*/", "/*", "??"].iter().any(|pair| word.contains(pair));
    if !has_pair && word.chars().all(|c| is_plain(c) || " ()[]&#~*^<>=!|?".contains(c)) {
        return format!("'{word}'");
    }
    let escape = |byte: u8| -> String {
        let character = char::from(byte);
        let is_safe = byte.is_ascii() && (is_plain(character) || byte == b' ');
        if is_safe { character.into() } else { format!("\\x{byte:02x}") }
    };
    format!("$'{}'", word.bytes().map(escape).collect::<String>())
}
