//! The options by which a user overrules the sniffer, for queries and tables alike.
//!
//! Each is `None` unless the user has given it. The doc comments in the `options!` block are the
//! help text: a switch has one line for its own form, and one for its `--no-` form. So those lines
//! must not be wrapped.

use super::{Line, Separator};
use crate::options::OptionForm::{One, Switch};
use crate::options::{OptionWord, options};

options! {
    /// The user's answers to questions that the sniffer would otherwise ask of the file.
    #[derive(Copy)]
    struct Hints {}
    options in () {
        /// The first row is a header, whatever it looks like
        /// The first row is data: the file has no header or title
        header: Option<bool> => HEADER, Switch, ();
        /// `# ` starts a comment, even where it could be text
        /// The file has no comments: `#` is text
        comments: Option<bool> => COMMENTS, Switch, ();
        /// What is between the cells: one character, `tab` or `space` [default: what the first rows show]
        delimiter: Option<Separator> => DELIMITER, One("CHAR"), ();
        /// A quoted cell may span lines, even if those look like rows
        /// The file quotes nothing: `"` is text
        quotes: Option<bool> => QUOTES, Switch, ();
        /// Blanks around a text are padding
        /// Blanks around a text are part of it
        trim: Option<bool> => TRIM, Switch, ();
    }
}

impl Hints {
    pub fn allows_comments(self) -> bool {
        self.comments != Some(false)
    }

    /// Splits a line before its file's separator is known: at the delimiter that was given, or else
    /// as a line of numbers.
    pub fn split(self, text: &[u8]) -> Line<'_> {
        let separator: Separator = self.delimiter.unwrap_or_else(|| Separator::of_numbers(text));
        Line { text, separator, has_quotes: self.allows_quotes() }
    }

    pub fn allows_quotes(self) -> bool {
        self.quotes != Some(false)
    }
}

impl OptionWord for Separator {
    fn parse(word: &str) -> Result<Self, String> {
        let byte: Option<u8> = match word.as_bytes() {
            b"tab" | b"\\t" => Some(b'\t'),
            b"space" => Some(b' '),
            &[byte] => Some(byte),
            _ => None,
        };
        let advice: &str =
            "give `tab`, `space`, or one ASCII mark that is not in numbers or quotes";
        byte.and_then(Self::new).ok_or_else(|| advice.to_owned())
    }

    fn word(&self) -> String {
        match *self {
            Self::TAB => "tab".to_owned(),
            Self::BLANKS => "space".to_owned(),
            mark => char::from(mark.byte()).to_string(),
        }
    }
}
