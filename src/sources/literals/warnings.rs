//! What a C compiler makes of an array that its author may not expect: a value that wraps, a row
//! that is padded with zeros, or a line that a comment swallows.
//!
//! The table has what the compiler would give, and the user gets a note.

use std::cell::OnceCell;

use super::lexer::Lexer;
use super::types::ElementType;
use super::{Diagnostic, Element, ElementValue, SourceNumber};

/// The notes that arise while values are read. Only the first of each kind is kept.
#[derive(Default)]
pub(super) struct Warnings {
    pub padding: OnceCell<Diagnostic>,
    pub wrap: OnceCell<Diagnostic>,
}

impl Warnings {
    pub fn notes(&self) -> impl Iterator<Item = Diagnostic> {
        [&self.wrap, &self.padding].into_iter().filter_map(OnceCell::get).cloned()
    }
}

/// A note for a `//` comment that ends in a backslash, and so takes in the next line. Fonts often
/// name that character in a comment. `lexer` is just past the array, which opens at `start`.
pub(super) fn swallowed_row(lexer: Lexer<'_>, start: usize) -> Option<Diagnostic> {
    let text: &str = lexer.since(start).text;
    let swallows = |&(at, _): &(usize, &str)| {
        let (rest, next): (&str, &str) = text[at + 1..].split_once('\n').unwrap_or(("\\", ""));
        let next: &str = next.lines().next().unwrap_or_default().trim();
        let is_comment = || text[..at].rsplit('\n').next().is_some_and(|line| line.contains("//"));
        rest.trim().is_empty() && !next.is_empty() && !next.starts_with("//") && is_comment()
    };
    let is_last = |&(at, _): &(usize, &str)| text[at + 1..].starts_with(char::is_whitespace);
    let (at, _) = text.match_indices('\\').filter(is_last).find(swallows)?;
    let reason: &str = "this backslash makes the next line part of the comment, so its values are \
        left out, as a compiler leaves them";
    Some(Diagnostic { place: start + at, reason: reason.into() })
}

/// The place of the first integer that the type `other` would not hold unchanged.
pub(super) fn first_to_differ(entries: &[Element], other: ElementType) -> Option<usize> {
    entries.iter().find_map(|entry| {
        let ElementValue::Number(number @ SourceNumber::Whole(_)) = &entry.item else {
            return None;
        };
        let held: Option<SourceNumber> = other.convert(number.clone()).ok();
        (held.as_ref().and_then(SourceNumber::whole) != number.whole()).then_some(entry.place)
    })
}
