//! A font in Rust: its constants, the struct of a glyph, and the function that makes one.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::returned::{maker, type_attributes};
use super::syntax::{docs, ident, int_type, module_name, number, parsed};
use crate::Lookup;
use crate::emit::listing::Listing;
use crate::program::{GLYPH_ACCESSOR, GlyphHelpers, METRICS, PIXELS_MEANING};

/// All three, if the lookup is a font.
pub(super) fn items(listing: &Listing<'_>) -> Option<TokenStream> {
    let (lookup, helpers): (&Lookup, &GlyphHelpers) = (listing.lookup, listing.lookup.glyphs()?);
    let (visibility, value) = (parsed(&lookup.visibility), ident(&lookup.prefixed("value")));
    let constants = helpers.font.constants().map(|(word, value, about)| {
        let (name, value, docs) =
            (ident(&lookup.prefixed(word)), number(value.into()), docs([about]));
        quote! {
            #docs
            #[rustfmt::skip]
            #[allow(dead_code, non_upper_case_globals)]
            #visibility const #name: i16 = #value;
        }
    });
    let fields = METRICS.map(|(name, ty, about)| {
        let (name, ty, docs) = (ident(name), int_type(ty), docs([about]));
        quote!(#docs pub #name: #ty)
    });
    let (about, about_pixels) =
        (docs([format!("A glyph of the font `{}`.", lookup.name)]), docs([PIXELS_MEANING]));
    let (attributes, capacity) = (type_attributes(), number(helpers.capacity as i128));
    let accessor: TokenStream = accessor(listing, helpers);
    Some(quote! {
        #(#constants)*

        #about
        #attributes
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #visibility struct #value {
            #(#fields,)*
            #about_pixels
            pub pixels: [u8; #capacity],
        }

        #accessor
    })
}

/// The function that gives a glyph by its place.
fn accessor(listing: &Listing<'_>, helpers: &GlyphHelpers) -> TokenStream {
    let (lookup, module): (&Lookup, Ident) = (listing.lookup, module_name(listing.lookup));
    let name = |helper: usize| ident(&listing.helper(helper).name);
    let place: TokenStream = match listing.helper(helpers.shape).function.parameters()[0].1 {
        ty if ty.bits == u32::BITS => quote!(place),
        ty => parsed(&format!("place as {}", int_type(ty))),
    };
    let (fields, metrics) = (METRICS.map(|(field, ..)| ident(field)), helpers.metrics.map(name));
    let (finder, decoder) = (name(helpers.shape), name(helpers.decoder));
    let (value, capacity) = (ident(&lookup.prefixed("value")), number(helpers.capacity as i128));
    let function: TokenStream = quote! {
        (place: u32) -> #value {
            let shape = #module::#finder(#place);
            let mut glyph = #value { #(#fields: #module::#metrics(shape),)* pixels: [0; #capacity] };
            #module::#decoder(&mut glyph.pixels, #place, shape);
            glyph
        }
    };
    maker(lookup, GLYPH_ACCESSOR, function)
}
