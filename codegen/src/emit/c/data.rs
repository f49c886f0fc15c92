//! A lookup's arrays in C, and the functions that read them.

use super::{placement, strings, word_type};
use crate::emit::spelling::Spelling;
use crate::emit::text::{self, INDENT};
use crate::emit::{Data, Lookup, SEARCH_SUMMARY};
use crate::program::IntType;

pub(super) fn parts(lookup: &Lookup, data: &[Data<'_>]) -> Vec<String> {
    let mut parts: Vec<String> = Vec::new();
    if !data.is_empty() {
        parts.extend([placement::macros(lookup, data), arrays(lookup, data)]);
    }
    if lookup.is_compact && !data.is_empty() {
        parts.push(strings::digit_decoder(lookup));
    }
    parts.extend(data.iter().filter_map(|data| reader(lookup, data)));
    parts.extend(data.iter().filter_map(|data| searcher(lookup, data)));
    parts
}

// Private names have a capital letter in their word, which keeps them clear of the caller's own.

fn array_name(lookup: &Lookup, data: &Data<'_>) -> String {
    lookup.prefixed(&format!("{}Data", data.name))
}

fn reader_name(lookup: &Lookup, data: &Data<'_>) -> String {
    lookup.prefixed(&format!("{}At", data.name))
}

pub(super) fn searcher_name(lookup: &Lookup, data: &Data<'_>) -> String {
    lookup.prefixed(&format!("{}Search", data.name))
}

fn arrays(lookup: &Lookup, all: &[Data<'_>]) -> String {
    let name = &lookup.name;
    let linkage: String =
        if lookup.is_compact { "static".to_owned() } else { lookup.prefixed("LINKAGE") };
    let (mut declarations, mut definitions) = (String::new(), String::new());
    for data in all {
        let (element, lengths, initialisers): (IntType, String, String) =
            match Spelling::of(lookup, data) {
                Spelling::Numbers => {
                    (data.array.element, format!("[{}]", data.array.length), numbers(data))
                }
                Spelling::Bytes | Spelling::Compact => {
                    let [rows, size] = strings::dimensions(lookup, data);
                    (IntType::unsigned(8), format!("[{rows}][{size}]"), strings::rows(lookup, data))
                }
            };
        let (element, array) = (word_type(element), array_name(lookup, data));
        let declarator: String = format!("const {element} {array}{lengths} {name}_PLACE");
        declarations += &format!("extern {declarator};\n");
        definitions += &text::wrapped("// ", &data.description());
        definitions += &format!("{linkage} {declarator} = {{\n{initialisers}}};\n");
    }
    // A judge takes one file, which has no other to share the data with.
    if lookup.is_compact {
        return definitions;
    }
    format!(
        "// Each file that calls the lookup gets its own copy of the data. For a single copy, define\n\
         // {name}_SHARED in every such file, and {name}_DEFINE as well in one of them.\n\
         #ifdef {name}_SHARED\n\
         #define {name}_LINKAGE\n\
         #ifdef __cplusplus\nextern \"C\" {{\n#endif\n\
         {declarations}\
         #ifdef __cplusplus\n}}\n#endif\n\
         #else\n\
         #define {name}_LINKAGE static\n\
         #endif\n\n\
         #if !defined({name}_SHARED) || defined({name}_DEFINE)\n\
         {definitions}\
         #endif\n"
    )
}

fn numbers(data: &Data<'_>) -> String {
    let initialiser = |element: i128| match element {
        _ if element == i32::MIN.into() => "INT32_MIN,".to_owned(),
        _ if element > i32::MAX.into() => format!("{element}u,"),
        _ => format!("{element},"),
    };
    text::filled(INDENT, data.elements().map(initialiser))
}

/// One element, as `word`.
fn element(lookup: &Lookup, data: &Data<'_>, ty: IntType, index: &str) -> String {
    let size = ["byte", "word", "dword"][data.array.element_size() / 2];
    format!(
        "{}_READ({}, {size}, {}, {index})",
        lookup.name,
        word_type(ty),
        array_name(lookup, data)
    )
}

/// All that one read gives.
pub(super) fn read(lookup: &Lookup, data: &Data<'_>, index: &str) -> String {
    match (Spelling::of(lookup, data), data.array.window) {
        (Spelling::Numbers, 1) => element(lookup, data, data.array.element, index),
        _ => format!("{}({index})", reader_name(lookup, data)),
    }
}

fn searcher(lookup: &Lookup, data: &Data<'_>) -> Option<String> {
    let [key, place] = data.search?.map(word_type);
    let (name, cast, count) =
        (searcher_name(lookup, data), lookup.prefixed("AS"), data.array.items());
    let item = read(lookup, data, &data.index_of("middle"));
    Some(format!(
        "\
// {SEARCH_SUMMARY}
static inline {place} {name}({key} key) {{
    {place} low = 0, count = {count}u;
    do {{
        const {place} half = {cast}({place}, count >> 1), middle = {cast}({place}, low + half);
        const {key} item = {item};
        if (item <= key) low = middle;
        count = {cast}({place}, count - half);
    }} while (count > 1);
    return low;
}}
"
    ))
}

/// `None` if a read is just one element of a list.
fn reader(lookup: &Lookup, data: &Data<'_>) -> Option<String> {
    let body: String = match (Spelling::of(lookup, data), data.array.window) {
        (Spelling::Numbers, 1) => return None,
        (Spelling::Numbers, _) => window_reader_body(lookup, data),
        _ => strings::reader_body(lookup, data, &array_name(lookup, data)),
    };
    let (ty, name) = (word_type(data.array.read_type()), reader_name(lookup, data));
    Some(format!("static inline {ty} {name}(size_t at) {{\n{}}}\n", text::indented(&body)))
}

fn window_reader_body(lookup: &Lookup, data: &Data<'_>) -> String {
    let (ty, bits) = (data.array.read_type(), data.array.element.bits as usize);
    let piece = |at: usize| match at {
        0 => element(lookup, data, IntType::unsigned(ty.bits), "at"),
        _ => format!(
            "({} << {})",
            element(lookup, data, IntType::unsigned(ty.bits), &format!("at + {at}")),
            at * bits
        ),
    };
    let pieces: Vec<String> = (0..data.array.window).map(piece).collect();
    format!("return {}_AS({}, {});\n", lookup.name, word_type(ty), pieces.join("\n    | "))
}
