//! A lookup's arrays in Rust, and the functions that read them.

use super::{cast, literal, word_type};
use crate::emit::spelling::{self, DIGIT_SUMMARY, Spelling};
use crate::emit::text::{self, INDENT};
use crate::emit::{Data, Lookup, SEARCH_SUMMARY};
use crate::program::IntType;

const BYTES_A_LINE: usize = 22;

pub(super) fn items(lookup: &Lookup, data: &[Data<'_>]) -> Vec<String> {
    let readers = data.iter().map(|data| reader(data, Spelling::of(lookup, data)));
    let decoder: Option<String> = (lookup.is_compact && !data.is_empty()).then(decoder);
    let functions = data.iter().filter_map(searcher).chain(readers).chain(decoder);
    functions.chain(data.iter().map(|data| array(lookup, data))).collect()
}

fn searcher(data: &Data<'_>) -> Option<String> {
    let [key, place] = data.search?;
    let (name, count) = (&data.name, literal(data.array.items() as i128));
    let read = format!("read_{name}({})", data.index_of("middle"));
    let (item, key, place) =
        (cast(&read, data.array.read_type(), key), word_type(key), word_type(place));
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

/// What the readers of compact text share. Its pattern always matches.
fn decoder() -> String {
    format!(
        "\
/// {DIGIT_SUMMARY}
const fn digit(code: u8) -> u64 {{
    (code - 35 - (code > 63) as u8 - (code > 92) as u8) as u64
}}

const fn decode(text: &[u8], start: usize, count: usize) -> u64 {{
    let (mut whole, mut at): (u64, usize) = (0, start + count);
    while at > start {{
        at -= 1;
        if let Some((_, [low, high, ..])) = text.split_at_checked(at + at / 3) {{
            whole = (whole << 8) | (((digit(*low) | (digit(*high) << 6)) >> (at % 3 * 2)) & 0xff);
        }}
    }}
    whole
}}
"
    )
}

/// The length test is never false. It is there so that no panic path is linked.
fn reader(data: &Data<'_>, spelling: Spelling) -> String {
    let (name, ty) = (data.name.to_uppercase(), data.array.read_type());
    let (result, mut count, mut size) =
        (word_type(ty), data.array.window, data.array.element_size());
    let mut text =
        format!("#[inline(always)]\nconst fn read_{}(at: usize) -> {result} {{\n", data.name);
    if spelling != Spelling::Numbers && size > 1 {
        text += &format!("    let at = at.wrapping_mul({size});\n");
        (count, size) = (count * size, 1);
    }
    if spelling == Spelling::Compact {
        let whole: String = format!("decode(&{name}, at, {count})");
        return text + &format!("    {}\n}}\n", cast(&whole, IntType::unsigned(64), ty));
    }
    let item = |offset: usize| match offset {
        0 => format!("{name}[at]"),
        _ if offset < count => format!("{name}[at + {offset}]"),
        _ => "0".to_owned(),
    };
    let value = match (count, size) {
        (1, 1) if spelling == Spelling::Bytes => cast(&item(0), IntType::unsigned(8), ty),
        (1, _) => item(0),
        (_, 1) => format!(
            "{result}::from_le_bytes([{}])",
            (0..ty.bits as usize / 8).map(item).collect::<Vec<String>>().join(", ")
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
    let (length, lines): (usize, String) = match Spelling::of(lookup, data) {
        Spelling::Numbers => {
            let elements =
                text::filled(INDENT, data.elements().map(|element| literal(element) + ","));
            let (element, length) =
                (word_type(data.array.element), literal(data.array.length as i128));
            return text + &format!("static {name}: [{element}; {length}] = [\n{elements}];\n");
        }
        Spelling::Bytes => {
            let line = |bytes: &[u8]| {
                let escapes: String = bytes.iter().map(|byte| format!("\\x{byte:02x}")).collect();
                format!("{INDENT}{escapes}\\\n")
            };
            (data.contents.len(), data.contents.chunks(BYTES_A_LINE).map(line).collect())
        }
        Spelling::Compact => (
            spelling::compact_length(data.contents.len()),
            spelling::compact_lines(data.contents).map(|line| line + "\\\n").collect(),
        ),
    };
    text + &format!("static {name}: [u8; {}] = *b\"\\\n{lines}\";\n", literal(length as i128))
}
