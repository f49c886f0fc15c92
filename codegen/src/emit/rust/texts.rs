//! Texts in Rust: the string pools, and the small functions that read and write a text.
//!
//! No lookup reaches outside a text. Those functions allow for it all the same, so that the
//! compiled code has no panic in it.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::data::{byte_string, placement, readable_line};
use super::returned::text_type;
use super::syntax::{docs, ident, number};
use crate::emit::listing::Listing;
use crate::program::{Text, Texts};

/// The pools, and those of the small functions that the lookup calls, for the private module.
pub(super) fn private_items(listing: &Listing<'_>) -> TokenStream {
    let mut items: TokenStream = listing.pools().map(|texts| pool(listing, texts)).collect();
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
    let all: &[Texts] = &listing.verified.program().texts;
    items.extend(listing.lookup.decoded_capacity().map(|_| {
        quote! {
            #[inline(always)]
            const fn write_at(text: &mut [u8], at: usize, byte: u8) {
                if at < text.len() { text[at] = byte; }
            }
        }
    }));
    items.extend((!all.is_empty()).then(|| {
        quote! {
            #[inline(always)]
            pub(super) const fn between(bytes: &[u8], start: usize, end: usize) -> &[u8] {
                let Some((before_end, _)) = bytes.split_at_checked(end) else { return &[] };
                let Some((_, part)) = before_end.split_at_checked(start) else { return &[] };
                part
            }
        }
    }));
    items.extend(all.iter().any(|texts| !texts.are_bytes).then(|| {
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
