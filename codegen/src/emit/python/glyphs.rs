//! A font in Python: its constants, the named tuple of a glyph, and the function that makes one.

use super::syntax::{definition, private};
use crate::Lookup;
use crate::emit::listing::Listing;
use crate::program::{GLYPH_ACCESSOR, GlyphHelpers, METRICS, PIXELS_MEANING};
use crate::text::indented;

/// The constants and `NAME_value`, if the lookup is a font.
pub(super) fn declarations(lookup: &Lookup) -> Option<String> {
    let constants = lookup.glyphs()?.font.constants();
    let constants = constants
        .map(|(word, value, about)| format!("# {about}\n{} = {value}\n", lookup.prefixed(word)));
    let fields = METRICS
        .map(|(name, _, about)| (name, about))
        .into_iter()
        .chain([("pixels", PIXELS_MEANING)]);
    let fields: String = fields.map(|(name, about)| format!("# {about}\n\"{name}\",\n")).collect();
    let value: String = lookup.prefixed("value");
    Some(format!(
        "{}\n# A glyph.\n{value} = collections.namedtuple(\"{value}\", (\n{}))\n",
        constants.concat(),
        indented(&fields)
    ))
}

/// The function that gives a glyph by its place, if the lookup is a font.
pub(super) fn accessor(listing: &Listing<'_>) -> Option<String> {
    let lookup: &Lookup = listing.lookup;
    let GlyphHelpers { shape, metrics, decoder, capacity, .. } = lookup.glyphs()?;
    let name = |helper: usize| private(lookup, &listing.helper(helper).name);
    let fields: String = metrics.map(|helper| format!("{}(shape),\n", name(helper))).concat()
        + "bytes(pixels[:size]),\n";
    let body: String = format!(
        "shape = {}(place)\npixels = bytearray({capacity})\nsize = {}(pixels, place, shape)\nreturn {}(\n{})\n",
        name(*shape),
        name(*decoder),
        lookup.prefixed("value"),
        indented(&fields)
    );
    Some(definition(&private(lookup, GLYPH_ACCESSOR), "place", &body))
}
