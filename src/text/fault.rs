//! Errors and notes about the input.
//!
//! Code that looks at one cell or row makes a [`Fault`], which has no line. The caller that knows
//! the line turns it into an [`InputError`]. A [`Note`] reports a guess, and does not stop the run.
//! Messages name options by identity, so that each front end can spell them its own way.

use std::fmt::{self, Write};

use crate::options::{Message, message};

/// The kind of an [`InputError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// A line that is too long, is not text, or has a quote left open.
    Line,
    /// A header that leaves the columns in doubt.
    Header,
    /// Too few or too many fields.
    Fields,
    /// A field that is not a whole number, or might be read as two different ones.
    Number,
    /// A number outside its field's bounds.
    Range,
    /// A count that differs from what follows it.
    Count,
}

/// What is wrong with some input, before its line is known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fault {
    pub cause: Cause,
    pub message: Message,
}

/// A [`Fault`] of this cause, with the words of a [`message!`].
macro_rules! fault {
    ($cause:expr, $($message:tt)+) => {
        $crate::text::Fault::new($cause, $crate::options::message!($($message)+))
    };
}

pub(crate) use fault;

impl Fault {
    #[cold]
    pub fn new(cause: Cause, message: impl Into<Message>) -> Self {
        Self { cause, message: message.into() }
    }

    /// The same fault, with advice after its message.
    pub fn with_advice(self, advice: impl Into<Message>) -> Self {
        Self { message: message!("{}; {}", self.message, advice), ..self }
    }

    pub fn on_line(self, line: u64) -> InputError {
        InputError { line, fault: self }
    }
}

/// A line that cannot be used. It displays as `line N: ` and the reason in words.
#[derive(Clone, PartialEq, Eq)]
pub struct InputError {
    line: u64,
    pub(crate) fault: Fault,
}

impl InputError {
    /// The line's number, from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// The kind of fault.
    pub fn cause(&self) -> Cause {
        self.fault.cause
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "line {}: {}", self.line, self.fault.message.with_flags())
    }
}

/// Prints as `Display` does, since `main` uses `Debug` when it returns an error.
impl fmt::Debug for InputError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for InputError {}

/// Something that was skipped or guessed at, which the user should know of. It displays as
/// `line N: ` and the matter in words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    line: u64,
    pub(crate) message: Message,
}

impl Note {
    pub(crate) fn new(line: u64, message: impl Into<Message>) -> Self {
        Self { line, message: message.into() }
    }

    /// The note that a line of words above the data was skipped.
    pub(crate) fn of_title(line: u64, text: &[u8]) -> Self {
        Self::new(line, format!("skipped the title {}", Quoted(text)))
    }

    /// The line's number, from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// The same note for a text that has `lines` more lines before it. A thread numbers lines from
    /// the start of its own block.
    pub(crate) fn after(&self, lines: u64) -> Self {
        Self::new(self.line + lines, self.message.clone())
    }
}

impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "line {}: {}", self.line, self.message.with_flags())
    }
}

/// Joins the first `most` items for a message, and says how many more there are.
pub(crate) fn first_few(mut items: impl Iterator<Item = impl fmt::Display>, most: usize) -> String {
    let shown: Vec<String> = items.by_ref().take(most).map(|item| item.to_string()).collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// Displays input for a message: in backticks, shortened, and with anything that a terminal would
/// act on escaped.
pub(crate) struct Quoted<'a>(pub &'a [u8]);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LONGEST: usize = 40;
        // A character takes at most four bytes, and one more character shows whether the text is
        // cut.
        let text = String::from_utf8_lossy(&self.0[..self.0.len().min(4 * (LONGEST + 1))]);
        let mut characters = text.chars();
        formatter.write_char('`')?;
        for character in characters.by_ref().take(LONGEST) {
            match character {
                '"' | '\'' => formatter.write_char(character)?,
                _ => write!(formatter, "{}", character.escape_debug())?,
            }
        }
        formatter.write_str(if characters.next().is_some() { "…`" } else { "`" })
    }
}
