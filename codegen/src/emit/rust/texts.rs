//! Texts in Rust: the literals or string pools, and the small functions that read and write a text.
//!
//! A pool is the smaller form, but a safe `const fn` can make a `&str` of its bytes only by
//! checking their UTF-8, which takes longer than the rest of a lookup. So where flash is not
//! scarce, a `match` gives each text as a literal, and compilers make a table of that.
//!
//! No lookup reaches outside a text. Those functions allow for it all the same, so that the
//! compiled code has no panic in it.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::data::{byte_string, placement, readable_line};
use super::returned::{by_code, text_type};
use super::syntax::{docs, ident, number, spelled};
use crate::Lookup;
use crate::emit::listing::Listing;
use crate::program::{Helper, Text, Texts};

/// The lookup with literals in place of each pool that they suit. A literal cannot be put in a
/// section, and compact source has no room for the arms.
pub(in crate::emit) fn with_literals(mut lookup: Lookup) -> Lookup {
    if lookup.has_flash_to_spare && lookup.section.is_none() && !lookup.is_compact {
        lookup.verified.spell_as_literals(lookup.target.slice_bytes());
    }
    lookup
}

/// The texts, and those of the small functions that the lookup calls, for the private module.
pub(super) fn private_items(listing: &Listing<'_>) -> TokenStream {
    let (literal, stored): (Vec<&Texts>, Vec<&Texts>) =
        listing.verified.program().texts.iter().partition(|texts| texts.is_literal());
    let mut items: TokenStream = literal.into_iter().map(literals).collect();
    items.extend(listing.pools().map(|texts| pool(listing, texts)));
    if listing.reads_text_by(u8::BITS) {
        items.extend(quote! {
            #[inline(always)]
            const fn byte_at(text: &[u8], at: usize) -> u8 {
                if at < text.len() { text[at] } else { 0 }
            }
        });
    }
    if listing.reads_text_by(u32::BITS) {
        items.extend(quote! {
            #[inline(always)]
            const fn word_at(text: &[u8], at: usize) -> u32 {
                match text.split_at_checked(at) {
                    Some((_, &[a, b, c, d, ..])) => u32::from_le_bytes([a, b, c, d]),
                    _ => 0,
                }
            }
        });
    }
    let writes_bytes =
        |Helper { function, .. }: &Helper| function.writes() && !function.fills_array();
    items.extend(listing.verified.program().helpers.iter().any(writes_bytes).then(|| {
        quote! {
            #[inline(always)]
            const fn write_at(text: &mut [u8], at: usize, byte: u8) {
                if at < text.len() { text[at] = byte; }
            }
        }
    }));
    items.extend((!stored.is_empty()).then(|| {
        quote! {
            #[inline(always)]
            pub(super) const fn between(bytes: &[u8], start: usize, end: usize) -> &[u8] {
                let Some((before_end, _)) = bytes.split_at_checked(end) else { return &[] };
                let Some((_, part)) = before_end.split_at_checked(start) else { return &[] };
                part
            }
        }
    }));
    items.extend(stored.iter().any(|texts| !texts.are_bytes).then(|| {
        quote! {
            #[inline(always)]
            pub(super) const fn as_str(bytes: &[u8]) -> &str {
                match core::str::from_utf8(bytes) {
                    Ok(text) => text,
                    Err(_) => "",
                }
            }
        }
    }));
    items
}

/// The function that gives a literal by its place. It is not `#[inline]`, so that no other crate
/// gets a copy of the texts.
fn literals(texts: &Texts) -> TokenStream {
    // The escapes of `Literal::string` would depend on the compiler's version of Unicode.
    let literal = |text: &Text| {
        let literal = spelled(&format!("\"{}\"", String::from_utf8_lossy(text).escape_default()));
        quote!(#literal)
    };
    let accessor: Ident = ident(&texts.purpose.accessor());
    let choice: TokenStream = by_code((0..).zip(texts.all.iter().map(literal)).collect());
    quote! {
        #[allow(clippy::match_single_binding, clippy::too_many_lines)]
        pub(super) const fn #accessor(code: u32) -> &'static str { #choice }
    }
}

/// A string pool, and the function that gives a text by its place.
fn pool(listing: &Listing<'_>, texts: &Texts) -> TokenStream {
    let name: Ident = ident(&texts.purpose.pool_constant());
    let (accessor, finder) =
        (ident(&texts.purpose.accessor()), ident(&listing.helper(texts.helper).name));
    let bytes = quote!(between(&#name, #finder(place) as usize, #finder(place + 1) as usize - 1));
    let (ty, text) =
        (text_type(texts), if texts.are_bytes { bytes } else { quote!(as_str(#bytes)) });
    let line = |text: &Text| readable_line(&[text, &[0][..]].concat());
    let contents: TokenStream = byte_string(&texts.all.iter().map(line).collect::<String>());
    let (docs, placement) = (docs([texts.purpose.pool_comment()]), placement(listing.lookup));
    let length = number(texts.pool_bytes() as i128);
    quote! {
        #[inline]
        pub(super) const fn #accessor(place: u32) -> #ty { #text }

        #docs #placement static #name: [u8; #length] = #contents;
    }
}
