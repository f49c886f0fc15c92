//! A lookup's arrays in Python: each is a tuple of numbers, or a `bytes` if it is long or compact.
//! One that is unpacked is a list, which is empty until its first use.

use super::syntax::{definition, private};
use crate::Lookup;
use crate::emit::array::PrintedArray;
use crate::emit::floats;
use crate::emit::listing::Listing;
use crate::emit::spelling::{self, Spelling};
use crate::text::{self, INDENT};

fn array_name(lookup: &Lookup, data: &PrintedArray) -> String {
    private(lookup, &data.name.to_uppercase())
}

/// The name of the function that fills an array, and returns it.
fn loader_name(lookup: &Lookup, data: &PrintedArray) -> String {
    private(lookup, &format!("load_{}", data.name))
}

/// What stands before an index into the array.
pub(super) fn indexable(lookup: &Lookup, data: &PrintedArray) -> String {
    match (data.spelling, array_name(lookup, data)) {
        (Spelling::Filled(_), name) => format!("({name} or {}())", loader_name(lookup, data)),
        (_, name) => name,
    }
}

/// The definition of an array, with its comment.
pub(super) fn array(listing: &Listing<'_>, data: &PrintedArray) -> String {
    let (lookup, name) = (listing.lookup, array_name(listing.lookup, data));
    let indent: &str = if data.spelling.is_short_text() { "" } else { INDENT };
    let lines: String = match data.spelling {
        Spelling::Filled(helper) => {
            // The list is filled in one step, so that no other thread sees a part of it.
            let (fill, length) = (private(lookup, &listing.helper(helper).name), data.length());
            let body: String =
                format!("out = [0] * {length}\n{fill}(out)\n{name}[:] = out\nreturn out\n");
            return format!(
                "{}\n\n{name} = []\n",
                definition(&loader_name(lookup, data), "", &body)
            );
        }
        Spelling::Numbers if data.has_floats => floats::array_lines(data.elements(), "", " #"),
        Spelling::Numbers => {
            text::wrapped_words(INDENT, data.elements().map(|one| format!("{one},")))
        }
        _ => {
            let lines: Vec<String> = spelling::escaped_lines(&data.contents, data.spelling);
            lines.iter().map(|line| format!("{indent}b\"{line}\"\n")).collect()
        }
    };
    let comment: String =
        if lookup.is_unpacked { String::new() } else { text::wrapped("# ", &data.description) };
    let decoder: &str = if data.spelling == Spelling::Base85 { "base64.b85decode" } else { "" };
    format!("{comment}{name} = {decoder}(\n{lines})\n")
}
