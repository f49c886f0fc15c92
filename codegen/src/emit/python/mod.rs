//! The Python printer. Its output imports only the standard library, and runs on MicroPython too.
//!
//! A module reads from the top down: the types, the public functions, the helpers in the order of
//! their calls, and the data. Private names start with an underscore and the table's name, so that
//! several modules can be pasted into one file.
//!
//! Each file imports only those before it in this order, and none imports from this file: `syntax`,
//! `data`, `texts`, `glyphs`, `returned`, `body`, `functions`, `extras`.

mod body;
mod data;
mod extras;
mod functions;
mod glyphs;
mod returned;
mod syntax;
mod texts;

use super::listing::Listing;
use super::spelling::{ArrayRules, LONGEST_LIST};
use crate::Lookup;

const ARRAY_RULES: ArrayRules = ArrayRules {
    longest_list: LONGEST_LIST,
    has_rows: false,
    checks_bounds: false,
    limits_arrays: false,
    has_base85: true,
};

/// The module, without its opening comment.
pub(super) fn print(lookup: &Lookup) -> String {
    let listing = Listing::new(lookup, ARRAY_RULES);
    let mut parts: Vec<String> = returned::declarations(&listing);
    parts.extend(glyphs::declarations(lookup));
    let [for_getters, for_the_rest] = listing.callers_first();
    parts.extend(functions::getters(&listing));
    parts.extend(extras::items(&listing));
    parts.extend(for_getters.iter().map(|one| functions::helper(&listing, one)));
    parts.extend(listing.verified.program().texts.iter().map(|one| texts::accessor(&listing, one)));
    parts.extend(glyphs::accessor(&listing));
    parts.extend(for_the_rest.iter().map(|one| functions::helper(&listing, one)));
    parts.extend(listing.pools().map(|one| texts::pool(&listing, one)));
    parts.extend(listing.arrays.iter().map(|data| data::array(&listing, data)));
    format!("# fmt: off\n{}# fmt: on\n", parts.join("\n\n"))
}
