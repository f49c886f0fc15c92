//! A lookup's arrays in Rust, and the functions that read them.

use super::{cast, literal, word_type};
use crate::emit::text::{self, INDENT};
use crate::emit::{Data, Lookup, SEARCH_SUMMARY};
use crate::program::Word;

/// A longer list of numbers slows rustc and editors, where a byte string does not.
const LONGEST_ARRAY_LITERAL: usize = 100_000;

const BYTES_A_LINE: usize = 22;

pub(super) fn items(lookup: &Lookup, data: &[Data<'_>]) -> Vec<String> {
    let functions = data.iter().filter_map(searcher).chain(data.iter().map(reader));
    functions.chain(data.iter().map(|data| array(lookup, data))).collect()
}

fn searcher(data: &Data<'_>) -> Option<String> {
    let [key, place] = data.search?;
    let (name, count) = (&data.name, literal(data.array.items() as i128));
    let read = format!("read_{name}({})", data.index_of("middle"));
    let (item, key, place) =
        (cast(&read, data.array.read_word(), key), word_type(key), word_type(place));
    Some(format!(
        "\
/// {SEARCH_SUMMARY}
#[inline(always)]
const fn search_{name}(key: {key}) -> {place} {{
    let (mut low, mut count): (usize, usize) = (0, {count});
    while count > 1 {{
        let middle: usize = low + count / 2;
        let item: {key} = {item};
        if item <= key {{
            low = middle;
        }}
        count -= count / 2;
    }}
    low as {place}
}}
"
    ))
}

fn is_byte_string(data: &Data<'_>) -> bool {
    data.array.length > LONGEST_ARRAY_LITERAL
}

/// The length test is never false. It is there so that no panic path is linked.
fn reader(data: &Data<'_>) -> String {
    let (name, word) = (data.name.to_uppercase(), data.array.read_word());
    let (result, mut count, mut size) =
        (word_type(word), data.array.window, data.array.element_size());
    let mut text =
        format!("#[inline(always)]\nconst fn read_{}(at: usize) -> {result} {{\n", data.name);
    if is_byte_string(data) && size > 1 {
        text += &format!("    let at = at.wrapping_mul({size});\n");
        (count, size) = (count * size, 1);
    }
    let item = |offset: usize| match offset {
        0 => format!("{name}[at]"),
        _ if offset < count => format!("{name}[at + {offset}]"),
        _ => "0".to_owned(),
    };
    let value = match (count, size) {
        (1, 1) if is_byte_string(data) => cast(&item(0), Word::unsigned(8), word),
        (1, _) => item(0),
        (_, 1) => format!(
            "{result}::from_le_bytes([{}])",
            (0..word.bits as usize / 8).map(item).collect::<Vec<String>>().join(", ")
        ),
        _ => format!("({} as {result}) | (({} as {result}) << 32)", item(0), item(1)),
    };
    let reach = if count > 1 { format!(" - {}", count - 1) } else { String::new() };
    text + &format!("    if at < {name}.len(){reach} {{ {value} }} else {{ 0 }}\n}}\n")
}

fn array(lookup: &Lookup, data: &Data<'_>) -> String {
    let mut text = text::wrapped("/// ", &data.description());
    if let Some(section) = &lookup.section {
        // There the attribute would make a second copy, in a custom section.
        text += &format!(
            "#[cfg_attr(not(target_family = \"wasm\"), unsafe(link_section = \"{section}\"))]\n"
        );
    }
    let name = data.name.to_uppercase();
    if is_byte_string(data) {
        let line = |bytes: &[u8]| {
            format!(
                "{INDENT}{}\\\n",
                bytes.iter().map(|byte| format!("\\x{byte:02x}")).collect::<String>()
            )
        };
        let lines: String = data.contents.chunks(BYTES_A_LINE).map(line).collect();
        return text
            + &format!(
                "static {name}: [u8; {}] = *b\"\\\n{lines}\";\n",
                literal(data.contents.len() as i128)
            );
    }
    let elements = text::filled(INDENT, data.elements().map(|element| literal(element) + ","));
    text + &format!(
        "static {name}: [{}; {}] = [\n{elements}];\n",
        word_type(data.array.element),
        literal(data.array.length as i128)
    )
}
