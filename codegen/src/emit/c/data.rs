//! A lookup's arrays in C.

use super::{int_type, private};
use crate::Lookup;
use crate::emit::listing::{Data, Listing};
use crate::emit::spelling::{self, Spelling};
use crate::text::{self, INDENT};

pub(super) fn array_name(lookup: &Lookup, data: &Data) -> String {
    private(lookup, &format!("{}_data", data.name))
}

pub(super) fn arrays(listing: &Listing<'_>) -> String {
    let (lookup, name) = (listing.lookup, &listing.lookup.name);
    let definition = |data: &Data| {
        let (lengths, initialisers): (String, String) = match data.row_length {
            None => (format!("[{}]", data.length()), numbers(data)),
            Some(length) => (format!("[{}][{length}]", data.length() / length), rows(data, length)),
        };
        let (element, array) = (int_type(data.element), array_name(lookup, data));
        let comment: String = text::wrapped("// ", &data.description);
        format!(
            "{comment}static const {element} {array}{lengths} {name}_PLACE = {{\n{initialisers}}};\n"
        )
    };
    listing.arrays.iter().map(definition).collect()
}

fn numbers(data: &Data) -> String {
    let initialiser = |element: i128| match element {
        0x20..0x7f if data.is_text && !b"'\\".contains(&(element as u8)) => {
            format!("'{}',", char::from(element as u8))
        }
        _ if element == i32::MIN.into() => format!("{}-1,", element + 1),
        _ if element > i32::MAX.into() => format!("{element}u,"),
        _ => format!("{element},"),
    };
    text::filled(INDENT, data.elements().map(initialiser))
}

/// The compiler fills each row up with zeros.
fn rows(data: &Data, length: usize) -> String {
    let indent: &str = if data.spelling == Spelling::Compact { "" } else { INDENT };
    let row = |bytes: &[u8]| {
        let written: usize = bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        let lines: Vec<String> =
            spelling::escaped_lines(&bytes[..written], data.spelling).collect();
        format!("{indent}\"{}\",\n", lines.join(&format!("\"\n{indent}\"")))
    };
    data.contents.chunks(length).map(row).collect()
}
