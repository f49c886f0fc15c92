//! Arrays that are written as string literals in C, and the expressions that read them.
//!
//! C99 promises only 4,095 characters in a literal, and MSVC 65,535, so such an array is cut into
//! rows. Each has room for its NUL, which C++ requires.

use super::word_type;
use crate::emit::spelling::{self, COMPACT_LINE_BYTES, DIGIT_SUMMARY};
use crate::emit::text::INDENT;
use crate::emit::{Data, Lookup};
use crate::program::IntType;

/// A power of two, so that finding a row takes no division.
const ROW_BYTES: usize = 2048;

/// A row repeats the start of the next, so that the widest read lies within one row.
const OVERLAP: usize = 7;

/// The number of rows, and the size of each.
pub(super) fn dimensions(lookup: &Lookup, data: &Data<'_>) -> [usize; 2] {
    let bytes: usize = data.contents.len();
    if lookup.is_compact {
        let characters: usize = spelling::compact_length(bytes.min(COMPACT_LINE_BYTES));
        [bytes.div_ceil(COMPACT_LINE_BYTES), characters + 1]
    } else {
        [bytes.div_ceil(ROW_BYTES), ROW_BYTES + OVERLAP + 1]
    }
}

pub(super) fn rows(lookup: &Lookup, data: &Data<'_>) -> String {
    let contents: &[u8] = data.contents;
    if lookup.is_compact {
        return spelling::compact_lines(contents).map(|line| format!("\"{line}\",\n")).collect();
    }
    let row = |start: usize| {
        let bytes: &[u8] = &contents[start..contents.len().min(start + ROW_BYTES + OVERLAP)];
        let lines: Vec<String> = spelling::escaped_lines(bytes).collect();
        format!("{INDENT}\"{}\",\n", lines.join(&format!("\"\n{INDENT}\"")))
    };
    (0..contents.len()).step_by(ROW_BYTES).map(row).collect()
}

/// What the readers of compact text share.
pub(super) fn digit_decoder(lookup: &Lookup) -> String {
    format!(
        "// {DIGIT_SUMMARY}\n\
         static inline unsigned {}_fromDigit(unsigned code) {{\n    \
         return code - 35 - (code > 63) - (code > 92);\n}}\n",
        lookup.name
    )
}

/// The statements that return the read at element `at` of `array`.
pub(super) fn reader_body(lookup: &Lookup, data: &Data<'_>, array: &str) -> String {
    let (name, size, ty) = (&lookup.name, data.array.element_size(), data.array.read_type());
    let (count, result) = (size * data.array.window, word_type(ty));
    let byte = |next: usize| format!("{name}_BYTE({array}, row, column, {next})");
    let start: String = if size == 1 { "at".to_owned() } else { format!("{size} * at") };
    let whole: String = word_type(IntType::unsigned(ty.bits.max(u32::BITS)));
    if lookup.is_compact {
        let [low, high] = [0, 1].map(byte);
        return format!(
            "\
{whole} whole = 0;
for (size_t left = {count}; left > 0; left--) {{
    const size_t place = {start} + left - 1;
    const size_t row = place / {COMPACT_LINE_BYTES}, column = place % {COMPACT_LINE_BYTES} * 4 / 3;
    const unsigned low = {name}_fromDigit({low});
    const unsigned high = {name}_fromDigit({high});
    whole = (whole << 8) | (((low | (high << 6)) >> (place % 3 * 2)) & 0xffu);
}}
return {name}_AS({result}, whole);
"
        );
    }
    let piece = |next: usize| match next {
        0 => format!("{name}_AS({whole}, {})", byte(0)),
        _ => format!("({name}_AS({whole}, {}) << {})", byte(next), 8 * next),
    };
    let pieces: String = (0..count).map(piece).collect::<Vec<String>>().join("\n    | ");
    format!(
        "const size_t row = {start} / {ROW_BYTES}, column = {start} % {ROW_BYTES};\n\
         return {name}_AS({result}, {pieces});\n"
    )
}
