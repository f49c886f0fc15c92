//! The words that Rust, Python, C or the generated code has taken.
//!
//! A label or a field avoids the words of all three languages, so that it has the same name in
//! each. `identifiers` adds an underscore to a name that is listed here.

/// Rust's keywords, with those that are reserved for later.
const RUST_WORDS: &str = "Self abstract as async await become box break const continue crate \
    do dyn else enum extern false final fn for gen if impl in let loop macro match mod move mut \
    override priv pub ref return self static struct super trait true try type typeof unsafe unsized \
    use virtual where while yield";

/// Python's keywords, and `mro`, which an `Enum` refuses as the name of a member.
const PYTHON_WORDS: &str = "False None True and as assert async await break class continue def \
    del elif else except finally for from global if import in is lambda mro nonlocal not or pass \
    raise return try while with yield";

/// The keywords of C and C++ that Rust lacks, and macros that compilers and common headers define.
/// In C a label has the table's name before it, so these matter only for fields.
const C_WORDS: &str = "alignas alignof and_eq asm auto bitand bitor bool case catch char char8_t \
    char16_t char32_t co_await co_return co_yield compl concept const_cast consteval constexpr \
    constinit decltype default delete double dynamic_cast explicit export float friend goto inline \
    int long mutable namespace new noexcept not_eq nullptr operator or_eq private protected public \
    register reinterpret_cast requires restrict short signed sizeof static_assert static_cast switch \
    template this thread_local throw typedef typeid typename typeof_unqual union unsigned using void \
    volatile wchar_t xor xor_eq EOF NULL PROGMEM AVR errno i386 linux stderr stdin stdout unix \
    int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t size_t";

/// What follows a table's name in the public names and the macros of generated C. A label there has
/// the same prefix.
const GENERATED: &str = "at get label value AS BYTE DEFINE INCLUDED LINKAGE PLACE READ SHARED";

/// The same for the optional items. An array's constant avoids them all, wanted or not.
const OPTIONAL: &str = "COUNT by_place copy decoded key many pointer read text";

pub(super) fn is_reserved_array(name: &str) -> bool {
    is_among(GENERATED, name) || is_among(OPTIONAL, name)
}

pub(super) fn is_reserved_label(name: &str) -> bool {
    is_keyword(name) || is_among(GENERATED, name)
}

/// Besides the listed words, a field avoids the limits of stdint.h, such as `INT8_MAX`.
pub(super) fn is_reserved_field(name: &str) -> bool {
    let is_of_type: bool = ["INT", "UINT", "SIZE_"].iter().any(|start| name.starts_with(start));
    let is_limit: bool = is_of_type && (name.ends_with("_MAX") || name.ends_with("_MIN"));
    is_keyword(name) || is_limit || is_among(C_WORDS, name)
}

fn is_keyword(name: &str) -> bool {
    is_among(RUST_WORDS, name) || is_among(PYTHON_WORDS, name)
}

fn is_among(words: &str, name: &str) -> bool {
    words.split(' ').any(|word| word == name)
}
