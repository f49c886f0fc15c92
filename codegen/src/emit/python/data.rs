//! A lookup's arrays in Python.

use super::private;
use crate::Lookup;
use crate::emit::listing::Data;
use crate::emit::spelling::{self, Spelling};
use crate::text::{self, INDENT};

pub(super) fn array_name(lookup: &Lookup, data: &Data) -> String {
    private(lookup, &data.name.to_uppercase())
}

pub(super) fn array(lookup: &Lookup, data: &Data) -> String {
    let indent: &str = if data.spelling == Spelling::Compact { "" } else { INDENT };
    let lines: String = match data.spelling {
        Spelling::Numbers => text::filled(INDENT, data.elements().map(|one| format!("{one},"))),
        Spelling::Bytes | Spelling::Compact => {
            let lines = spelling::escaped_lines(&data.contents, data.spelling);
            lines.map(|line| format!("{indent}b\"{line}\"\n")).collect()
        }
    };
    let comment: String = text::wrapped("# ", &data.description);
    format!("{comment}{} = (\n{lines})\n", array_name(lookup, data))
}
