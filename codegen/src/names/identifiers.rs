//! Users' labels and field names, made into identifiers that C, C++, Rust and Python all take.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Error;

const LONGEST: usize = 128;

/// Rust's and Python's keywords, and the names that Python's enums and tuples keep for themselves.
const KEYWORDS: &str = "Self abstract as async await become box break const continue crate do dyn \
    else enum extern false final fn for gen if impl in let loop macro match mod move mut override \
    priv pub ref return self static struct super trait true try type typeof unsafe unsized use \
    virtual where while yield False None True and assert class def del elif except finally from \
    global import is lambda mro nonlocal not or pass raise with";

/// The further keywords of C and C++, and macros that compilers and common headers define. A label
/// has the table's name before it there, so these matter only for fields.
const C_WORDS: &str = "alignas alignof and_eq asm auto bitand bitor bool case catch char char8_t \
    char16_t char32_t co_await co_return co_yield compl concept const_cast consteval constexpr \
    constinit decltype default delete double dynamic_cast explicit export float friend goto inline \
    int long mutable namespace new noexcept not_eq nullptr operator or_eq private protected public \
    register reinterpret_cast requires restrict short signed sizeof static_assert static_cast switch \
    template this thread_local throw typedef typeid typename typeof_unqual union unsigned using void \
    volatile wchar_t xor xor_eq EOF NULL PROGMEM AVR errno i386 linux stderr stdin stdout unix \
    int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t size_t";

/// What the public names and the macros of generated C have after a table's name.
const GENERATED: &str = "at get label value AS BYTE DEFINE INCLUDED LINKAGE PLACE READ SHARED";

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

/// The error is for a label that is listed twice, which would stand for two numbers.
pub(crate) fn label_names(texts: &[impl AsRef<str>]) -> Result<Vec<String>, Error> {
    let mut seen: FxHashSet<&str> = FxHashSet::default();
    if let Some(twice) = texts.iter().map(AsRef::as_ref).find(|text| !seen.insert(text)) {
        let text: String = twice.chars().take(LONGEST).collect();
        return Err(Error::Collision {
            other: Some(text.clone()),
            identifier: identifier(twice),
            text,
        });
    }
    Ok(distinct(texts, |name| is_among(KEYWORDS, name) || is_among(GENERATED, name)))
}

pub(crate) fn field_names(texts: &[impl AsRef<str>]) -> Vec<String> {
    let is_limit = |name: &str| {
        let is_of_type = ["INT", "UINT", "SIZE_"].iter().any(|start| name.starts_with(start));
        is_of_type && (name.ends_with("_MAX") || name.ends_with("_MIN"))
    };
    let is_reserved =
        |name: &str| is_among(KEYWORDS, name) || is_among(C_WORDS, name) || is_limit(name);
    distinct(texts, is_reserved)
}

fn is_among(words: &str, name: &str) -> bool {
    words.split(' ').any(|word| word == name)
}

/// A text keeps its identifier unless another has the same. Of those that share one, a text that
/// is just that keeps it, and the others have their marks spelled out, or at last get a number.
fn distinct(texts: &[impl AsRef<str>], is_reserved: impl Fn(&str) -> bool) -> Vec<String> {
    let unreserved = |name: String| if is_reserved(&name) { name + "_" } else { name };
    let mut names: Vec<String> =
        texts.iter().map(|text| unreserved(identifier(text.as_ref()))).collect();
    let mut counts: FxHashMap<String, usize> = FxHashMap::default();
    names.iter().for_each(|name| *counts.entry(name.clone()).or_default() += 1);

    let mut taken: FxHashSet<String> = FxHashSet::default();
    let mut sharing: Vec<(&str, &mut String)> = Vec::new();
    for (text, name) in texts.iter().map(AsRef::as_ref).zip(&mut names) {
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

/// Marks between words become one underscore. Other letters, and marks that are all that there is,
/// are spelled by their code points.
fn identifier(text: &str) -> String {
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
