//! A lookup's arrays in Python: each is a tuple of numbers, or a `bytes` if it is long or compact.

use super::syntax::private;
use crate::Lookup;
use crate::emit::array::PrintedArray;
use crate::emit::floats;
use crate::emit::spelling::{self, Spelling};
use crate::text::{self, INDENT};

pub(super) fn array_name(lookup: &Lookup, data: &PrintedArray) -> String {
    private(lookup, &data.name.to_uppercase())
}

/// The definition of an array, with its comment.
pub(super) fn array(lookup: &Lookup, data: &PrintedArray) -> String {
    let indent: &str = if data.spelling == Spelling::Compact { "" } else { INDENT };
    let lines: String = match data.spelling {
        Spelling::Numbers if data.has_floats => floats::array_lines(data.elements(), "", " #"),
        Spelling::Numbers => {
            text::wrapped_words(INDENT, data.elements().map(|one| format!("{one},")))
        }
        Spelling::Bytes | Spelling::Compact => {
            let lines = spelling::escaped_lines(&data.contents, data.spelling);
            lines.map(|line| format!("{indent}b\"{line}\"\n")).collect()
        }
    };
    let comment: String = text::wrapped("# ", &data.description);
    format!("{comment}{} = (\n{lines})\n", array_name(lookup, data))
}
