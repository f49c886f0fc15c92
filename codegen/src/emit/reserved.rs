//! The words that some language has taken. A name avoids them all, so that it is the same in each.

const RUST_WORDS: &str = "Self abstract as async await become box break const continue crate \
    do dyn else enum extern false final fn for gen if impl in let loop macro match mod move mut \
    override priv pub ref return self static struct super trait true try type typeof unsafe unsized \
    use virtual where while yield";

/// Enums and tuples keep `mro` for themselves.
const PYTHON_WORDS: &str = "False None True and as assert async await break class continue def \
    del elif else except finally for from global if import in is lambda mro nonlocal not or pass \
    raise return try while with yield";

/// The keywords of C and C++ that Rust lacks, and macros that compilers and common headers define. A label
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

pub(super) fn reserves_label(name: &str) -> bool {
    is_keyword(name) || is_among(GENERATED, name)
}

pub(super) fn reserves_field(name: &str) -> bool {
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
