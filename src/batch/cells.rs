//! Writes cells as a CSV spells them. A cell gets quotes only if it needs them, and any quote
//! within it is then doubled, as RFC 4180 has it.

use super::output::Output;

/// Whether a reader would take this text for something else, unless it had quotes.
pub(super) fn needs_quotes(cell: &[u8], separator: u8) -> bool {
    let is_blank = |byte: &u8| b" \t".contains(byte);
    let is_special = |byte: &u8| b"\"\r\n".contains(byte) || *byte == separator;
    match separator {
        // Blanks cannot show an empty cell by themselves.
        b' ' => cell.is_empty() || cell.iter().any(|byte| is_special(byte) || is_blank(byte)),
        _ => {
            cell.iter().any(is_special)
                || cell.first().is_some_and(is_blank)
                || cell.last().is_some_and(is_blank)
        }
    }
}

/// Writes one cell, with quotes if it needs them.
pub(super) fn push_cell(cell: &[u8], separator: u8, output: &mut Output) {
    if !needs_quotes(cell, separator) {
        return output.push(cell);
    }
    output.push(b"\"");
    for piece in cell.split_inclusive(|&byte| byte == b'"') {
        output.push(piece);
        output.push(if piece.ends_with(b"\"") { b"\"" } else { b"" });
    }
    output.push(b"\"");
}

/// Writes cells with the separator between them.
pub(super) fn push_cells(
    cells: impl IntoIterator<Item = impl AsRef<[u8]>>,
    separator: u8,
    output: &mut Output,
) {
    for (at, cell) in cells.into_iter().enumerate() {
        if at > 0 {
            output.push(&[separator]);
        }
        push_cell(cell.as_ref(), separator, output);
    }
}
