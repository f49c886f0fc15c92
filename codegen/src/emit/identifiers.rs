//! Gives each label and each field an identifier of its own, which is the same in every language.

use rustc_hash::{FxHashMap, FxHashSet};

use super::reserved::{reserves_field, reserves_label};
use crate::Lookup;
use crate::names::identifier;

/// The words for the marks that tell names such as `C`, `C#` and `C++` apart.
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
pub(super) fn in_place_of_words(lookup: &Lookup) -> Lookup {
    let mut named: Lookup = lookup.clone();
    named.record.labels = distinct(&lookup.record.labels, reserves_label);
    named.record.field_names = distinct(&lookup.record.field_names, reserves_field);
    named
}

/// A text keeps its identifier unless another has the same. Of those that share one, a text that
/// is just that keeps it, and the others have their marks spelled out, or at last get a number.
fn distinct(texts: &[String], is_reserved: impl Fn(&str) -> bool) -> Vec<String> {
    let unreserved = |name: String| if is_reserved(&name) { name + "_" } else { name };
    let mut names: Vec<String> = texts.iter().map(|text| unreserved(identifier(text))).collect();
    let mut counts: FxHashMap<String, usize> = FxHashMap::default();
    names.iter().for_each(|name| *counts.entry(name.clone()).or_default() += 1);

    let mut taken: FxHashSet<String> = FxHashSet::default();
    let mut sharing: Vec<(&String, &mut String)> = Vec::new();
    for (text, name) in texts.iter().zip(&mut names) {
        let may_keep: bool = counts[name] == 1 || text == name;
        if !(may_keep && taken.insert(name.clone())) {
            sharing.push((text, name));
        }
    }
    let mut last_numbers: FxHashMap<String, usize> = FxHashMap::default();
    for (text, name) in sharing {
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

fn with_marks_spelled(text: &str) -> String {
    let spelled = |c: char| match MARKS.iter().find(|&&(mark, _)| mark == c) {
        Some((_, word)) => format!(" {word} "),
        None => c.to_string(),
    };
    text.chars().map(spelled).collect()
}
