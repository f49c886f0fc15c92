//! The whole document, or an array under a key at any depth.

use super::super::lexer::{Kind, Lexer, Token};
use super::{Declaration, MOST_ARRAYS};

/// A name holds only the innermost keys, and only their starts.
const MOST_KEYS: usize = 16;
const LONGEST_KEY: usize = 256;

pub(super) fn declarations(mut lexer: Lexer<'_>) -> Vec<Declaration<'_>> {
    let mut found: Vec<Declaration<'_>> = Vec::new();
    // The latest key of each open object.
    let mut keys: Vec<&str> = Vec::new();
    let mut previous: Option<Token<'_>> = None;
    if !matches!(lexer.peek().text, "[" | "{") {
        return found;
    }
    while let Some(token) = lexer.next().filter(|_| found.len() < MOST_ARRAYS) {
        let is_value: bool = previous.is_none_or(|previous| previous.text == ":");
        match (token.text, previous, keys.last_mut()) {
            ("{", ..) => keys.push(""),
            ("}", ..) => drop(keys.pop()),
            (":", Some(key), Some(latest)) if key.kind == Kind::String => *latest = key.text,
            ("[", ..) if is_value && !holds_objects(lexer) => {
                let names =
                    keys[keys.len().saturating_sub(MOST_KEYS)..].iter().map(|key| name(key));
                let name: String = names.collect::<Vec<String>>().join(".");
                found.push(Declaration { name, ..Declaration::new(token, token, Vec::new()) });
                lexer.skip_group();
            }
            _ => {}
        }
        previous = Some(token);
    }
    found
}

fn holds_objects(mut inside: Lexer<'_>) -> bool {
    inside.find(|token| token.text != "[").is_some_and(|first| first.text == "{")
}

fn name(key: &str) -> String {
    let decoded = (key.len() <= LONGEST_KEY).then(|| serde_json::from_str(key).ok()).flatten();
    decoded.unwrap_or_else(|| key.trim_matches(['"', '\'']).chars().take(LONGEST_KEY).collect())
}
