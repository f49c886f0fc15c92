//! Distinct identifiers for labels, fields, arrays and variables, the same in every language.
//!
//! A user's words are arbitrary text. [`identifier`] drops their punctuation, so several may come
//! out alike, and [`distinct`] then tells them apart:
//!
//! ```text
//! text      identifier    distinct
//! C         C             C              it is its own identifier, so it keeps that
//! C#        C             C_sharp        its punctuation is spelled out
//! a_b       a_b           a_b
//! a b       a_b           a_b_2          a blank has no spelling, so it gets a number
//! type      type          type_          Rust has taken the word
//! ```
//!
//! The generator's own words need only a number where they repeat, which [`numbered`] gives.

use rustc_hash::{FxHashMap, FxHashSet};

use super::reserved::{is_reserved_array, is_reserved_field, is_reserved_label};
use crate::Lookup;
use crate::names::identifier;

/// The words for the punctuation that tells names such as `C`, `C#` and `C++` apart.
const MARKS: [(char, &str); 17] = [
    ('#', "sharp"),
    ('+', "plus"),
    ('-', "minus"),
    ('*', "star"),
    ('/', "slash"),
    ('.', "dot"),
    (',', "comma"),
    (':', "colon"),
    ('=', "equals"),
    ('<', "less"),
    ('>', "greater"),
    ('%', "percent"),
    ('&', "and"),
    ('!', "bang"),
    ('?', "query"),
    ('$', "dollar"),
    ('\'', "prime"),
];

/// The lookup with identifiers in place of the user's words, as the printers need it.
pub(super) fn with_identifiers(lookup: &Lookup) -> Lookup {
    let mut named: Lookup = lookup.clone();
    named.record.labels = distinct(&lookup.record.labels, is_reserved_label);
    named.record.field_names = distinct(&lookup.record.field_names, is_reserved_field);
    if let Some(pointers) = &mut named.extras.pointers {
        let is_label = |name: &str| named.record.labels.iter().any(|label| label == name);
        pointers.names =
            distinct(&pointers.names, |name| is_reserved_array(name) || is_label(name));
    }
    named
}

/// An identifier for each text, no two of them the same.
///
/// Where several texts have one identifier, a text that already is that identifier keeps it. The
/// others have their punctuation spelled out, and get a number if they still collide.
fn distinct(texts: &[String], is_reserved: impl Fn(&str) -> bool) -> Vec<String> {
    let unreserved = |name: String| if is_reserved(&name) { name + "_" } else { name };
    let mut names: Vec<String> = texts.iter().map(|text| unreserved(identifier(text))).collect();
    let mut counts: FxHashMap<String, usize> = FxHashMap::default();
    names.iter().for_each(|name| *counts.entry(name.clone()).or_default() += 1);

    let mut taken: FxHashSet<String> = FxHashSet::default();
    let mut colliding: Vec<(&String, &mut String)> = Vec::new();
    for (text, name) in texts.iter().zip(&mut names) {
        let may_keep: bool = counts[name] == 1 || text == name;
        if !(may_keep && taken.insert(name.clone())) {
            colliding.push((text, name));
        }
    }
    let mut last_numbers: FxHashMap<String, usize> = FxHashMap::default();
    for (text, name) in colliding {
        let stem: String = unreserved(identifier(&with_marks_spelled(text)));
        let number: &mut usize = last_numbers.entry(stem.clone()).or_insert(1);
        name.clone_from(&stem);
        while !taken.insert(name.clone()) {
            *number += 1;
            *name = format!("{}_{number}", stem.trim_end_matches('_'));
        }
    }
    names
}

/// The text with a word for each of the [`MARKS`] in it.
fn with_marks_spelled(text: &str) -> String {
    let spelled = |c: char| match MARKS.iter().find(|&&(mark, _)| mark == c) {
        Some((_, word)) => format!(" {word} "),
        None => c.to_string(),
    };
    text.chars().map(spelled).collect()
}

/// The words, with a number after each that has come before: `start`, `start2`, but `c1`, `c1_2`.
pub(super) fn numbered<'a>(words: impl Iterator<Item = &'a str>) -> Vec<String> {
    let words: Vec<&str> = words.collect();
    let name = |(at, &word): (usize, &&str)| {
        let mark: &str = if word.ends_with(|last: char| last.is_ascii_digit()) { "_" } else { "" };
        match words[..at].iter().filter(|&&earlier| earlier == word).count() {
            0 => word.to_owned(),
            earlier => format!("{word}{mark}{}", earlier + 1),
        }
    };
    words.iter().enumerate().map(name).collect()
}
