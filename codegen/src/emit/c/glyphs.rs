//! A font in C: its constants, the struct of a glyph, and the function that fills one.

use super::definition::Definition;
use super::names::private;
use super::sharing::Sharing;
use super::syntax::{cast, comment, int_type};
use crate::Lookup;
use crate::emit::listing::Listing;
use crate::program::{GLYPH_ACCESSOR, GlyphHelpers, METRICS, PIXELS_MEANING};
use crate::text::indented;

/// The constants and `NAME_value`, if the lookup is a font.
pub(super) fn declarations(lookup: &Lookup) -> Option<String> {
    let GlyphHelpers { font, capacity, .. } = lookup.glyphs()?;
    let constants = font.constants().map(|(word, value, about)| {
        let value: String = if value < 0 { format!("({value})") } else { value.to_string() };
        format!("{}#define {} {value}\n", comment([about]), lookup.prefixed(word))
    });
    let metrics =
        METRICS.map(|(name, ty, about)| format!("{}{} {name};\n", comment([about]), int_type(ty)));
    // C has no empty arrays.
    let pixels: String =
        format!("{}uint8_t pixels[{}];\n", comment([PIXELS_MEANING]), capacity.max(&1));
    Some(format!(
        "{}\n// A glyph.\ntypedef struct {{\n{}}} {};\n",
        constants.concat(),
        indented(&(metrics.concat() + &pixels)),
        lookup.prefixed("value")
    ))
}

/// The function that gives a glyph by its place, if the lookup is a font.
pub(super) fn accessor(listing: &Listing<'_>, sharing: &Sharing<'_>) -> Option<Definition> {
    let (lookup, helpers): (&Lookup, &GlyphHelpers) = (listing.lookup, listing.lookup.glyphs()?);
    let name = |helper: usize| private(lookup, &listing.helper(helper).name);
    let finder = &listing.helper(helpers.shape).function;
    let place: String = match finder.parameters()[0].1 {
        ty if ty.bits == u32::BITS => "place".to_owned(),
        ty => cast(lookup, &int_type(ty), "place"),
    };
    let mut body: String = format!(
        "const {} shape = {}({place});\n",
        int_type(finder.result_type()),
        name(helpers.shape)
    );
    for ((metric, ..), helper) in METRICS.into_iter().zip(helpers.metrics) {
        body += &format!("out->{metric} = {}(shape);\n", name(helper));
    }
    body += &format!("(void){}(out->pixels, {place}, shape);\n", name(helpers.decoder));
    let heading: String = format!(
        "void {}(uint32_t place, {} *out)",
        private(lookup, GLYPH_ACCESSOR),
        lookup.prefixed("value")
    );
    Some(Definition { is_shared: sharing.is_offered(), ..Definition::private(heading, &body) })
}
