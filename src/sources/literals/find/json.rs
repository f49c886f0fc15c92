//! Finds the arrays of JSON: the whole document, or a value under a key at any depth.
//!
//! An array is named by the keys that lead to it, so that of `{"font": {"widths": [3, 4]}}` is
//! `font.widths`. An array of objects is no table, but is searched for arrays that are.

use super::super::lexer::{Lexer, Token, TokenKind};
use super::{ArrayDeclaration, MAX_ARRAYS};

/// A name has only the innermost keys, up to so many.
const MAX_KEYS: usize = 16;
/// Longer keys are cut to this length in a name.
const LONGEST_KEY: usize = 256;

pub(super) fn declarations(lexer: Lexer<'_>) -> Vec<ArrayDeclaration<'_>> {
    values(lexer, |open: Token<'_>, inside: Lexer<'_>, _| {
        open.text == "[" && !holds_objects(inside)
    })
}

/// The object that these keys lead to. With none, it is the whole document.
pub(in super::super) fn object<'a>(lexer: Lexer<'a>, wanted: &str) -> Option<ArrayDeclaration<'a>> {
    let is_named = |name: String| name == wanted || name.ends_with(&format!(".{wanted}"));
    let mut found = values(lexer, |open: Token<'_>, _, name: &dyn Fn() -> String| {
        open.text == "{" && is_named(name())
    });
    found.pop().filter(|_| found.is_empty())
}

/// The arrays or objects that pass a test of their opening bracket, what follows it, and their
/// name.
fn values<'a>(
    mut lexer: Lexer<'a>,
    is_wanted: impl Fn(Token<'a>, Lexer<'a>, &dyn Fn() -> String) -> bool,
) -> Vec<ArrayDeclaration<'a>> {
    let mut found: Vec<ArrayDeclaration<'_>> = Vec::new();
    // The latest key of each open object.
    let mut keys: Vec<&str> = Vec::new();
    let mut previous: Option<Token<'_>> = None;
    if !matches!(lexer.peek().text, "[" | "{") {
        return found;
    }
    while let Some(token) = lexer.next().filter(|_| found.len() < MAX_ARRAYS) {
        let is_value: bool = token.opens() && previous.is_none_or(|previous| previous.text == ":");
        let path = || {
            keys[keys.len().saturating_sub(MAX_KEYS)..]
                .iter()
                .map(|key| name(key))
                .collect::<Vec<String>>()
                .join(".")
        };
        if is_value && is_wanted(token, lexer, &path) {
            found.push(ArrayDeclaration {
                name: path(),
                ..ArrayDeclaration::new(token, token, Vec::new())
            });
            lexer.skip_group();
        } else {
            match (token.text, previous, keys.last_mut()) {
                ("{", ..) => keys.push(""),
                ("}", ..) => drop(keys.pop()),
                (":", Some(key), Some(latest)) if key.kind == TokenKind::String => {
                    *latest = key.text
                }
                _ => {}
            }
        }
        previous = Some(token);
    }
    found
}

/// Whether an array's first value, within any further arrays, is an object.
fn holds_objects(mut inside: Lexer<'_>) -> bool {
    inside.find(|token| token.text != "[").is_some_and(|first| first.text == "{")
}

/// A key without its quotes and escapes.
fn name(key: &str) -> String {
    let decoded = (key.len() <= LONGEST_KEY).then(|| serde_json::from_str(key).ok()).flatten();
    decoded.unwrap_or_else(|| key.trim_matches(['"', '\'']).chars().take(LONGEST_KEY).collect())
}
