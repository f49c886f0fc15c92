//! Users' labels and field names, spelled with only the characters of an identifier.
//!
//! ```text
//! Size (mm)    Size_mm     punctuation between words becomes one underscore
//! 2 GHz        n2_GHz      a name cannot start with a digit
//! 表           u8868       a letter beyond ASCII becomes its code point
//! +            u002B       so does punctuation that is all there is
//! ```
//!
//! Two texts may get one identifier. The printers tell those apart, in `emit/identifiers`.

use rustc_hash::FxHashSet;

use crate::Error;

/// An identifier is cut off after so many characters.
const LONGEST: usize = 128;

/// Refuses a label that is listed twice, since it would stand for two numbers.
pub(crate) fn check_labels_differ(labels: &[String]) -> Result<(), Error> {
    let mut seen: FxHashSet<&str> = FxHashSet::default();
    let Some(twice) = labels.iter().find(|label| !seen.insert(label)) else { return Ok(()) };
    let text: String = twice.chars().take(LONGEST).collect();
    Err(Error::Collision { other: Some(text.clone()), identifier: identifier(twice), text })
}

/// The identifier for a text. It may still be a keyword.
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
        // An underscore would not do, since Python keeps such names of members for itself.
        Some('0'..='9') => format!("n{name}"),
        Some(_) => name,
    };
    name.truncate(LONGEST);
    name
}

/// A lower-case word for each of a record's `count` numbers, for the names of private items. A lone
/// number needs none.
///
/// They are the user's own `names`, if each number has one and those stay distinct in any style of
/// name. Otherwise they are `field1`, `field2` and so on.
pub(crate) fn field_words(names: &[String], count: usize) -> Vec<String> {
    let word = |name: &String| identifier(name).trim_end_matches('_').to_lowercase();
    let words: Vec<String> = names.iter().map(word).collect();
    let distinct: FxHashSet<String> = words.iter().map(|word| word.replace('_', "")).collect();
    match count {
        1 => Vec::new(),
        _ if words.len() == count && distinct.len() == count => words,
        _ => (1..=count).map(|number| format!("field{number}")).collect(),
    }
}
