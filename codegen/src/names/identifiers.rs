//! Users' labels and field names, made into identifiers that C, C++, Rust and Python all take.

use rustc_hash::FxHashMap;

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

pub(crate) fn label_names(texts: &[impl AsRef<str>]) -> Result<Vec<String>, Error> {
    let names = distinct(texts, |name| is_among(KEYWORDS, name))?;
    match names.iter().position(|name| is_among(GENERATED, name)) {
        Some(at) => Err(collision(texts[at].as_ref(), None, &names[at])),
        None => Ok(names),
    }
}

pub(crate) fn field_names(texts: &[impl AsRef<str>]) -> Result<Vec<String>, Error> {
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

fn distinct(
    texts: &[impl AsRef<str>],
    is_reserved: impl Fn(&str) -> bool,
) -> Result<Vec<String>, Error> {
    let (mut names, mut owners) = (Vec::<String>::new(), FxHashMap::<String, &str>::default());
    for text in texts.iter().map(AsRef::as_ref) {
        let mut name = identifier(text);
        Error::unless_within(
            "the length of a label or a name",
            name.len() as u128,
            1,
            LONGEST as u128,
        )?;
        if is_reserved(&name) {
            name.push('_');
        }
        if let Some(other) = owners.insert(name.clone(), text) {
            return Err(collision(text, Some(other), &name));
        }
        names.push(name);
    }
    Ok(names)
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
    // Python hides a member that starts with an underscore.
    if name.starts_with(|c: char| c.is_ascii_digit()) { format!("n{name}") } else { name }
}

fn collision(text: &str, other: Option<&str>, identifier: &str) -> Error {
    let short = |text: &str| text.chars().take(LONGEST).collect();
    Error::Collision {
        text: short(text),
        other: other.map(short),
        identifier: identifier.to_owned(),
    }
}
