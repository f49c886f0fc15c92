//! A lookup's arrays in C.
//!
//! Each is a `static const` list of numbers, or else rows of string literals if it is long or
//! compact. One that is unpacked is a function's static variable.

use super::names::private;
use super::placement;
use super::syntax::int_type;
use crate::Lookup;
use crate::emit::array::PrintedArray;
use crate::emit::floats;
use crate::emit::listing::Listing;
use crate::emit::spelling::{self, Spelling};
use crate::text::{self, INDENT};

/// What stands before an index into the array.
pub(super) fn array_name(lookup: &Lookup, data: &PrintedArray) -> String {
    let call: &str = if matches!(data.spelling, Spelling::Filled(_)) { "()" } else { "" };
    private(lookup, &format!("{}_data", data.name)) + call
}

/// The definitions of all the arrays, if there are any.
pub(super) fn arrays(listing: &Listing<'_>) -> Option<String> {
    let lookup: &Lookup = listing.lookup;
    let place: String =
        placement::place_macro(lookup).map_or(String::new(), |name| format!(" {name}"));
    let definition = |data: &PrintedArray| {
        if let Spelling::Filled(helper) = data.spelling {
            return filled(listing, data, helper);
        }
        let (lengths, initialisers): (String, String) = match data.row_length {
            None => (format!("[{}]", data.length()), numbers(data)),
            Some(length) => (format!("[{}][{length}]", data.length() / length), rows(data, length)),
        };
        let (element, array) = (int_type(data.element), array_name(lookup, data));
        let comment: String =
            if lookup.is_compact { String::new() } else { text::wrapped("// ", &data.description) };
        format!("{comment}static const {element} {array}{lengths}{place} = {{\n{initialisers}}};\n")
    };
    (!listing.arrays.is_empty()).then(|| listing.arrays.iter().map(definition).collect())
}

/// The function that gives an array, which `helper` fills at the first call.
fn filled(listing: &Listing<'_>, data: &PrintedArray, helper: usize) -> String {
    let (lookup, helper) = (listing.lookup, listing.helper(helper));
    let (element, result) = (int_type(data.element), int_type(helper.function.result_type()));
    let (fill, array) = (private(lookup, &helper.name), array_name(lookup, data));
    format!(
        "\
static inline {result} {fill}({element} *out);
static inline const {element} *{} {{
    static {element} all[{}];
    static bool is_filled;
    if (!is_filled) {{
        (void){fill}(all);
        is_filled = true;
    }}
    return all;
}}
",
        array.replace("()", "(void)"),
        data.length()
    )
}

/// The initialisers of a list. The printable bytes of a text are written as characters.
fn numbers(data: &PrintedArray) -> String {
    if data.has_floats {
        return floats::array_lines(data.elements(), "u", "//");
    }
    let initialiser = |element: i128| match element {
        0x20..0x7f if data.is_text && !b"'\\".contains(&(element as u8)) => {
            format!("'{}',", char::from(element as u8))
        }
        _ if element == i32::MIN.into() => format!("{}-1,", element + 1),
        _ if element > i32::MAX.into() => format!("{element}u,"),
        _ => format!("{element},"),
    };
    text::wrapped_words(INDENT, data.elements().map(initialiser))
}

/// The initialisers of a string in rows. Zeros at the end of a row are left out, since the compiler
/// fills those in.
fn rows(data: &PrintedArray, length: usize) -> String {
    let indent: &str = if data.spelling.is_short_text() { "" } else { INDENT };
    let row = |bytes: &[u8]| {
        let written: usize = bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        let lines: Vec<String> = spelling::escaped_lines(&bytes[..written], data.spelling);
        format!("{indent}\"{}\",\n", lines.join(&format!("\"\n{indent}\"")))
    };
    data.contents.chunks(length).map(row).collect()
}
