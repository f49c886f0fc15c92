//! Lists of texts in Python.
//!
//! A list is a string pool, with a NUL after each text as in C, or else it is compressed. Either
//! way an accessor turns a text's place into a `str` or a `bytes`.

use super::syntax::{definition, private};
use crate::emit::listing::Listing;
use crate::emit::spelling;
use crate::program::{Text, Texts};
use crate::text::INDENT;

fn pool_name(listing: &Listing<'_>, texts: &Texts) -> String {
    private(listing.lookup, &texts.purpose.pool_constant())
}

/// The function that gives a text by its place.
pub(super) fn accessor(listing: &Listing<'_>, texts: &Texts) -> String {
    let [name, helper] = [&texts.purpose.accessor(), &listing.helper(texts.helper).name]
        .map(|words| private(listing.lookup, words));
    let (opening, bytes): (String, String) = match texts.capacity() {
        Some(capacity) => (
            format!("text = bytearray({capacity})\nlength = {helper}(text, place)\n"),
            "bytes(text[:length])".to_owned(),
        ),
        None => (
            format!("start, end = {helper}(place), {helper}(place + 1) - 1\n"),
            format!("{}[start:end]", pool_name(listing, texts)),
        ),
    };
    let decoding: &str = if texts.are_bytes { "" } else { ".decode()" };
    definition(&name, "place", &format!("{opening}return {bytes}{decoding}\n"))
}

/// The definition of a string pool, with a text on each line.
pub(super) fn pool(listing: &Listing<'_>, texts: &Texts) -> String {
    let line = |text: &Text| format!("{INDENT}b\"{}\\0\"\n", spelling::escaped(text));
    let lines: String = texts.all.iter().map(line).collect();
    format!("# {}\n{} = (\n{lines})\n", texts.purpose.pool_comment(), pool_name(listing, texts))
}
