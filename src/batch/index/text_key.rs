//! The canonical form in which a key of text is stored, hashed and compared.
//!
//! Its quotes are doubled, as they are within a quoted cell, so a kernel's cell needs no copy. The
//! cells of a key of several columns have a lone quote and a comma between them, which no cell can
//! then have. So different cells never make the same key:
//!
//! | cells | key |
//! |---|---|
//! | `5" disk` | `5"" disk` |
//! | `a,b` and `c` | `a,b",c` |
//! | `a` and `b,c` | `a",b,c` |

use std::borrow::Cow;

use crate::batch::output::Output;

/// The most columns that make one key.
pub(crate) const MAX_KEY_COLUMNS: usize = 5;

/// Doubles the quotes in a cell's text. A text without any is not copied.
pub(crate) fn escaped(cell: Cow<'_, [u8]>) -> Cow<'_, [u8]> {
    if !cell.contains(&b'"') {
        return cell;
    }
    let doubled = |&byte: &u8| std::iter::repeat_n(byte, 1 + usize::from(byte == b'"'));
    cell.iter().flat_map(doubled).collect()
}

/// A cell as a kernel finds it, without any quotes around it.
#[inline(always)]
pub(crate) fn unquoted(cell: &[u8]) -> &[u8] {
    if let [b'"', inner @ .., b'"'] = cell { inner } else { cell }
}

/// Writes the key of several escaped cells. A cell such as `7.0` counts as `7`, since pandas writes
/// that in a column of whole numbers that has a gap.
#[inline(always)]
pub(crate) fn push_joined(cells: impl Iterator<Item: AsRef<[u8]>>, key: &mut Output) {
    for (at, cell) in cells.enumerate() {
        let cell: &[u8] = cell.as_ref();
        let whole = cell.strip_suffix(b".0").filter(|whole| whole.iter().all(u8::is_ascii_digit));
        if at > 0 {
            key.push(b"\",");
        }
        key.push(whole.unwrap_or(cell));
    }
}

/// The key as a message shows it, with commas between its cells.
pub(super) fn shown(mut key: &[u8]) -> Vec<u8> {
    let mut text: Vec<u8> = Vec::new();
    while let [b'"', byte, rest @ ..] | [byte, rest @ ..] = key {
        text.push(*byte);
        key = rest;
    }
    text
}
