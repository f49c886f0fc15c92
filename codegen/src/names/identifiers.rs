//! Users' labels and field names, spelled with only the characters of an identifier.

use rustc_hash::FxHashSet;

use crate::Error;

const LONGEST: usize = 128;

/// A label that is listed twice would stand for two numbers.
pub(crate) fn check_labels_differ(labels: &[String]) -> Result<(), Error> {
    let mut seen: FxHashSet<&str> = FxHashSet::default();
    let Some(twice) = labels.iter().find(|label| !seen.insert(label)) else { return Ok(()) };
    let text: String = twice.chars().take(LONGEST).collect();
    Err(Error::Collision { other: Some(text.clone()), identifier: identifier(twice), text })
}

/// Marks between words become one underscore. Other letters, and marks that are all that there is,
/// are spelled by their code points.
pub(crate) fn identifier(text: &str) -> String {
    let has_words = text.chars().any(char::is_alphanumeric);
    let spelled = |c: char| match c.is_ascii_alphanumeric() {
        true => c.to_string(),
        false => format!("u{:04X}", u32::from(c)),
    };
    let words =
        text.split(|c: char| has_words && !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let name =
        words.map(|word| word.chars().map(spelled).collect()).collect::<Vec<String>>().join("_");
    let mut name: String = match name.chars().next() {
        None => "empty".to_owned(),
        // Python hides a member that starts with an underscore.
        Some('0'..='9') => format!("n{name}"),
        Some(_) => name,
    };
    name.truncate(LONGEST);
    name
}
