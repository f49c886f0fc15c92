//! The C printer. Its output is C99 and C++, for any byte order and an `int` of 16 bits or more.

mod placement;
mod steps;

use super::naming::{Scope, found_by};
use super::text::{self, INDENT};
use super::{Data, Front, Lookup, SEARCH_SUMMARY, digit_pairs};
use crate::program::{Entry, Parameter, Scalar, Word};

pub(super) fn print(lookup: &Lookup) -> String {
    let (name, data, entries) = (&lookup.name, lookup.data(), lookup.verified.entries());
    let mut parts: Vec<String> = vec![format!(
        "// clang-format off\n\
         #ifndef {name}_INCLUDED\n#define {name}_INCLUDED\n\n\
         #include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n\n\
         #ifdef __cplusplus\n\
         #define {name}_AS(type, value) static_cast<type>(value)\n\
         #else\n\
         #define {name}_AS(type, value) ((type)(value))\n\
         #endif\n"
    )];
    if !data.is_empty() {
        parts.extend([placement::macros(lookup, &data), arrays(lookup, &data)]);
    }
    let windows = data.iter().filter(|data| data.array.window > 1);
    parts.extend(windows.map(|data| window_reader(lookup, data)));
    parts.extend(data.iter().filter_map(|data| searcher(lookup, data)));
    parts.extend(entries.iter().map(|entry| private_function(lookup, entry, &data)));
    match lookup.front {
        Front::Entries => {
            parts.push(format!("typedef {} {name}_value;\n", scalar_type(entries[0].result)));
            parts.extend(float_maker(lookup, entries[0].result));
            parts.extend(entries.iter().map(|entry| public_function(lookup, entry)));
            parts.extend(total_function(lookup, &entries[0]));
        }
        Front::DigitPairs(most) => {
            let (pair, cast) = (private_name(lookup, &entries[0]), lookup.prefixed("AS"));
            parts.push(digit_pairs::in_c(&lookup.prefixed("get"), &pair, &cast, most));
        }
    }
    parts.push("#endif\n// clang-format on\n".to_owned());
    parts.join("\n")
}

// Private names have a capital letter in their word, which keeps them clear of the caller's own.

fn array_name(lookup: &Lookup, data: &Data<'_>) -> String {
    lookup.prefixed(&format!("{}Data", data.name))
}

fn reader_name(lookup: &Lookup, data: &Data<'_>) -> String {
    lookup.prefixed(&format!("{}At", data.name))
}

fn searcher_name(lookup: &Lookup, data: &Data<'_>) -> String {
    lookup.prefixed(&format!("{}Search", data.name))
}

fn private_name(lookup: &Lookup, entry: &Entry) -> String {
    lookup.prefixed(&format!("find{}", text::capitalised(found_by(entry))))
}

fn arrays(lookup: &Lookup, all: &[Data<'_>]) -> String {
    let name = &lookup.name;
    let (mut declarations, mut definitions) = (String::new(), String::new());
    for data in all {
        let (element, length) = (word_type(data.array.element), data.array.length);
        let declarator =
            format!("const {element} {}[{length}] {name}_PLACE", array_name(lookup, data));
        let initialiser = |element: i128| match element {
            _ if element == i32::MIN.into() => "INT32_MIN,".to_owned(),
            _ if element > i32::MAX.into() => format!("{element}u,"),
            _ => format!("{element},"),
        };
        declarations += &format!("extern {declarator};\n");
        definitions += &text::wrapped("// ", &data.description());
        definitions += &format!(
            "{name}_LINKAGE {declarator} = {{\n{}}};\n",
            text::filled(INDENT, data.elements().map(initialiser))
        );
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

/// One element, as `word`.
fn element(lookup: &Lookup, data: &Data<'_>, word: Word, index: &str) -> String {
    let size = ["byte", "word", "dword"][data.array.element_size() / 2];
    format!(
        "{}_READ({}, {size}, {}, {index})",
        lookup.name,
        word_type(word),
        array_name(lookup, data)
    )
}

/// All that one read gives.
fn read(lookup: &Lookup, data: &Data<'_>, index: &str) -> String {
    match data.array.window {
        1 => element(lookup, data, data.array.element, index),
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

fn window_reader(lookup: &Lookup, data: &Data<'_>) -> String {
    let (word, bits) = (data.array.read_word(), data.array.element.bits as usize);
    let piece = |at: usize| match at {
        0 => element(lookup, data, Word::unsigned(word.bits), "at"),
        _ => format!(
            "({} << {})",
            element(lookup, data, Word::unsigned(word.bits), &format!("at + {at}")),
            at * bits
        ),
    };
    let pieces: Vec<String> = (0..data.array.window).map(piece).collect();
    let (word, name) = (word_type(word), reader_name(lookup, data));
    let joined = pieces.join("\n        | ");
    format!(
        "static inline {word} {name}(size_t at) {{\n    return {}_AS({word}, {joined});\n}}\n",
        lookup.name
    )
}

fn private_function(lookup: &Lookup, entry: &Entry, data: &[Data<'_>]) -> String {
    let (function, scope) = (&entry.function, Scope::new(&entry.function, data));
    let parameters = &function.variables[..function.arity];
    let declared: Vec<String> =
        parameters.iter().map(|(name, word)| format!("{} {name}", word_type(*word))).collect();
    let unused = (0..function.arity).filter(|&variable| !function.uses(variable));
    let lines: String =
        unused.map(|variable| format!("(void){};\n", parameters[variable].0)).collect();
    format!(
        "static inline {} {}({}) {{\n{}}}\n",
        word_type(function.block.result.word),
        private_name(lookup, entry),
        declared.join(", "),
        text::indented(&(lines + &steps::function_body(lookup, &scope)))
    )
}

/// Copying the bytes is the one way that both C and C++ define. Compilers make nothing of it.
fn float_maker(lookup: &Lookup, scalar: Scalar) -> Option<String> {
    let Scalar::Float(bits) = scalar else { return None };
    let (name, float) = (&lookup.name, scalar_type(scalar));
    let is_other = if bits == 32 { "FLT_MANT_DIG != 24" } else { "DBL_MANT_DIG != 53" };
    Some(format!(
        "#include <float.h>\n#include <string.h>\n\
         #if {is_other}\n#error \"this table needs a {float} of {bits} bits\"\n#endif\n\n\
         static inline {float} {name}_fromBits(uint{bits}_t bits) {{\n    \
         {float} value;\n    memcpy(&value, &bits, sizeof value);\n    return value;\n}}\n"
    ))
}

/// The value from the private function, for arguments that are within their spans.
fn call(lookup: &Lookup, entry: &Entry, parameters: &[Parameter]) -> String {
    let argument = |(parameter, &(name, word)): (&Parameter, &(&str, Word))| {
        if parameter.scalar.word() == word {
            name.to_owned()
        } else {
            format!("{}_AS({}, {name})", lookup.name, word_type(word))
        }
    };
    let arguments: Vec<String> =
        parameters.iter().zip(&entry.function.variables).map(argument).collect();
    let call = format!("{}({})", private_name(lookup, entry), arguments.join(", "));
    match entry.result {
        Scalar::Bool => format!("{call} != 0"),
        Scalar::Float(bits) => {
            format!("{0}_fromBits({0}_AS(uint{bits}_t, {call}))", lookup.name)
        }
        result if result.word() == entry.function.block.result.word => call,
        _ => format!("{0}_AS({0}_value, {call})", lookup.name),
    }
}

fn declared(parameters: &[Parameter]) -> String {
    let declare =
        |parameter: &Parameter| format!("{} {}", scalar_type(parameter.scalar), parameter.name);
    parameters.iter().map(declare).collect::<Vec<String>>().join(", ")
}

fn public_function(lookup: &Lookup, entry: &Entry) -> String {
    let mut text: String =
        entry.documentation().iter().map(|line| format!("// {line}\n")).collect();
    text += "// Returns false, and leaves *out alone, for any other arguments.\n";
    let (name, value_type) = (lookup.prefixed(entry.suffix), lookup.prefixed("value"));
    text += &format!(
        "static inline bool {name}({}, {value_type} *out) {{\n",
        declared(&entry.parameters)
    );
    let refusals = |parameter: &Parameter| {
        let ((least, most), name) = (parameter.checks(), parameter.name);
        let limit = |limit: i128| steps::literal(limit, parameter.scalar.word());
        [
            least.map(|least| format!("{name} < {}", limit(least))),
            most.map(|most| format!("{name} > {}", limit(most))),
        ]
    };
    let refusals: Vec<String> = entry.parameters.iter().flat_map(refusals).flatten().collect();
    if !refusals.is_empty() {
        text += &format!("    if ({}) return false;\n", refusals.join(" || "));
    }
    text + &format!(
        "    *out = {};\n    return true;\n}}\n",
        call(lookup, entry, &entry.parameters)
    )
}

fn total_function(lookup: &Lookup, entry: &Entry) -> Option<String> {
    let parameters = entry.total_parameters()?;
    Some(format!(
        "// The same, for types that hold no other arguments.\n\
         static inline {0}_value {0}_at({1}) {{\n    return {2};\n}}\n",
        lookup.name,
        declared(&parameters),
        call(lookup, entry, &parameters)
    ))
}

fn word_type(word: Word) -> String {
    scalar_type(word.into())
}

fn scalar_type(scalar: Scalar) -> String {
    match scalar {
        Scalar::Bool => "bool".to_owned(),
        Scalar::Unsigned(bits) => format!("uint{bits}_t"),
        Scalar::Signed(bits) => format!("int{bits}_t"),
        Scalar::Float(32) => "float".to_owned(),
        Scalar::Float(_) => "double".to_owned(),
    }
}
