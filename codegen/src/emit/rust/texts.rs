//! Texts in Rust: the lists of them, and the reading and writing of one.
//!
//! No lookup reaches outside a text. These functions allow for it all the same, so that nothing can
//! panic.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::data::{byte_string, placement, readable_line};
use super::syntax::{docs, ident, number, parsed};
use super::{module_name, returned};
use crate::Lookup;
use crate::emit::listing::Listing;
use crate::program::{Purpose, Text, Texts};

/// The items for the private module.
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

pub(super) fn type_name(texts: &Texts) -> TokenStream {
    if texts.are_bytes { quote!(&'static [u8]) } else { quote!(&'static str) }
}

/// The texts, and the function that gives one by its place.
fn pool(listing: &Listing<'_>, texts: &Texts) -> TokenStream {
    let name: Ident = ident(&texts.purpose.pool_constant());
    let (accessor, finder) =
        (ident(&texts.purpose.accessor()), ident(&listing.helper(texts.helper).name));
    let bytes = quote!(between(&#name, #finder(place) as usize, #finder(place + 1) as usize - 1));
    let (ty, text) =
        (type_name(texts), if texts.are_bytes { bytes } else { quote!(as_str(#bytes)) });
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

/// The public type of a text that has been decoded, and the function that makes one.
pub(super) fn decoded_type(listing: &Listing<'_>) -> Option<TokenStream> {
    let lookup: &Lookup = listing.lookup;
    let texts: &Texts = lookup.texts_for(Purpose::Values)?;
    let (capacity, decoder) =
        (number(texts.capacity()? as i128), ident(&listing.helper(texts.helper).name));
    let (name, module) =
        (ident(&lookup.prefixed(lookup.record.decoded_type_suffix())), module_name(lookup));
    let (attributes, visibility) = (returned::type_attributes(), parsed(&lookup.visibility));
    let docs: TokenStream = docs([format!("A text from the table `{}`.", lookup.name)]);
    let as_str: Option<TokenStream> = (!texts.are_bytes).then(|| {
        quote! {
            /// The text.
            #visibility const fn as_str(&self) -> &str { #module::as_str(self.as_bytes()) }
        }
    });
    let function: TokenStream = quote! {
        (place: u32) -> #name {
            let mut text: [u8; #capacity] = [0; #capacity];
            let length: usize = #module::#decoder(&mut text, place) as usize;
            #name { text, length }
        }
    };
    let maker: TokenStream = returned::maker(lookup, "decode", function);
    Some(quote! {
        #docs
        #attributes
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #visibility struct #name {
            /// The text, then a NUL, then bytes that mean nothing.
            pub text: [u8; #capacity],
            /// How many bytes the text has.
            pub length: usize,
        }

        #attributes
        impl #name {
            /// The text's bytes.
            #visibility const fn as_bytes(&self) -> &[u8] { #module::between(&self.text, 0, self.length) }
            #as_str
        }

        #maker
    })
}
