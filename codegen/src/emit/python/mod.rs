//! The Python printer. Its output imports only the standard library, and runs on MicroPython too.

mod data;
mod extras;
mod functions;
mod returned;
mod steps;
mod texts;

use super::listing::Listing;
use super::spelling::{LONGEST_LIST, Storage};
use crate::Lookup;

const STORAGE: Storage = Storage {
    longest_list: LONGEST_LIST,
    has_rows: false,
    checks_bounds: false,
    limits_arrays: false,
};

pub(super) fn print(lookup: &Lookup) -> String {
    let listing = Listing::new(lookup, STORAGE);
    let mut parts: Vec<String> = returned::declarations(lookup);
    parts.extend(functions::parts(&listing));
    parts.extend(listing.verified.program().texts.iter().map(|one| texts::accessor(&listing, one)));
    parts.extend(listing.pools().map(|one| texts::pool(&listing, one)));
    parts.extend(listing.arrays.iter().map(|data| data::array(lookup, data)));
    format!("# fmt: off\n{}# fmt: on\n", parts.join("\n\n"))
}

fn private(lookup: &Lookup, word: &str) -> String {
    format!("_{}", lookup.prefixed(word))
}
