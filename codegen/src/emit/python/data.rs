//! A lookup's arrays in Python, and the functions that read them.

use super::private;
use crate::emit::spelling::{self, DIGIT_SUMMARY, Spelling};
use crate::emit::text::{self, INDENT};
use crate::emit::{Data, Lookup, SEARCH_SUMMARY};

pub(super) fn parts(lookup: &Lookup, data: &[Data<'_>]) -> Vec<String> {
    let mut parts: Vec<String> = data.iter().filter_map(|data| searcher(lookup, data)).collect();
    parts.extend(data.iter().filter_map(|data| reader(lookup, data)));
    parts.extend((lookup.is_compact && !data.is_empty()).then(|| decoder(lookup)));
    parts.extend(data.iter().map(|data| array(lookup, data)));
    parts
}

fn array_name(lookup: &Lookup, data: &Data<'_>) -> String {
    private(lookup, &data.name.to_uppercase())
}

fn reader_name(lookup: &Lookup, data: &Data<'_>) -> String {
    private(lookup, &format!("read_{}", data.name))
}

pub(super) fn searcher_name(lookup: &Lookup, data: &Data<'_>) -> String {
    private(lookup, &format!("search_{}", data.name))
}

/// All that one read gives.
pub(super) fn read(lookup: &Lookup, data: &Data<'_>, index: &str) -> String {
    match (Spelling::of(lookup, data), data.array.window) {
        (Spelling::Numbers, 1) => format!("{}[{index}]", array_name(lookup, data)),
        _ => format!("{}({index})", reader_name(lookup, data)),
    }
}

/// `None` if a read is just one element of a list.
fn reader(lookup: &Lookup, data: &Data<'_>) -> Option<String> {
    let (array, size, window) =
        (array_name(lookup, data), data.array.element_size(), data.array.window);
    let (count, ty) = (size * window, data.array.read_type());
    let start: String = if size == 1 { "at".to_owned() } else { format!("{size} * at") };
    let unsigned: String = match Spelling::of(lookup, data) {
        Spelling::Numbers if window == 1 => return None,
        Spelling::Numbers if size > 1 => {
            let higher = |at: usize| format!(" | ({array}[at + {at}] << {})", 8 * size * at);
            format!("{array}[at]{}", (1..window).map(higher).collect::<String>())
        }
        Spelling::Numbers | Spelling::Bytes => {
            format!("int.from_bytes({array}[{start}:{start} + {count}], \"little\")")
        }
        Spelling::Compact => format!("{}({array}, {start}, {count})", private(lookup, "decode")),
    };
    let value: String = match ty.is_signed {
        true => super::steps::wrapped(&format!("({unsigned})"), ty),
        false => unsigned,
    };
    Some(format!("def {}(at):\n    return {value}\n", reader_name(lookup, data)))
}

fn decoder(lookup: &Lookup) -> String {
    format!(
        "\
def {}(text, start, count):
    # {DIGIT_SUMMARY}
    whole = 0
    for code in reversed(text[start * 4 // 3:((start + count) * 4 + 2) // 3]):
        whole = (whole << 6) | (code - 35 - (code > 63) - (code > 92))
    return (whole >> (start % 3 * 2)) & ((1 << (8 * count)) - 1)
",
        private(lookup, "decode")
    )
}

fn searcher(lookup: &Lookup, data: &Data<'_>) -> Option<String> {
    data.search?;
    let (name, count) = (searcher_name(lookup, data), data.array.items());
    let item: String = read(lookup, data, &data.index_of("middle"));
    Some(format!(
        "\
def {name}(key):
    # {SEARCH_SUMMARY}
    low, count = 0, {count}
    while count > 1:
        middle = low + count // 2
        if {item} <= key:
            low = middle
        count -= count // 2
    return low
"
    ))
}

fn array(lookup: &Lookup, data: &Data<'_>) -> String {
    let literal = |line: String| format!("{INDENT}b\"{line}\"\n");
    let lines: String = match Spelling::of(lookup, data) {
        Spelling::Numbers => text::filled(INDENT, data.elements().map(|one| format!("{one},"))),
        Spelling::Bytes => spelling::escaped_lines(data.contents).map(literal).collect(),
        Spelling::Compact => {
            spelling::compact_lines(data.contents).map(|line| format!("b\"{line}\"\n")).collect()
        }
    };
    let comment: String = text::wrapped("# ", &data.description());
    format!("{comment}{} = (\n{lines})\n", array_name(lookup, data))
}
