//! The Rust printer. It builds tokens, which a macro can splice and `format` can turn into text.
//!
//! The public functions and types come first. All else lies in one private module, with the helpers
//! in the order of their calls:
//!
//! ```text
//! pub const fn sine_get(i: u32) -> sine_packed::Option<i16> { … }
//!
//! mod sine_packed {
//!     pub(super) type Option<T> = core::option::Option<T>;
//!     pub(super) const fn find_value(i: u32) -> i32 { … }
//!     pub(super) const fn read_slopes(at: u32) -> u16 { … }
//!     static SLOPES: [u16; 5] = […];
//! }
//! ```
//!
//! The code passes pedantic clippy and fits into any crate, since all that it needs of the prelude
//! comes through that module.
//!
//! Each file imports only those before it in this order, and none imports from this file: `syntax`,
//! `format`, `data`, `returned`, `texts`, `glyphs`, `body`, `functions`, `extras`, `many`.

mod body;
mod data;
mod extras;
#[cfg(feature = "rust")]
mod format;
mod functions;
mod glyphs;
mod many;
mod returned;
mod syntax;
mod texts;

use proc_macro2::TokenStream;
use quote::quote;
use syntax::{CAST_LINTS, allowing, common_lints, docs, ident, module_name};
pub(super) use texts::with_literals;

use super::listing::Listing;
use super::spelling::ArrayRules;
use crate::Lookup;
use crate::lookup::HandWrittenRust;

/// A list of more than 16,000 numbers takes an unoptimised build script too long to format.
const ARRAY_RULES: ArrayRules = ArrayRules {
    longest_list: 16_000,
    has_rows: false,
    checks_bounds: true,
    limits_arrays: false,
    has_base85: false,
};

/// The lints that the branch-free steps for a key of text would set off.
const TEXT_KEY_LINTS: [&str; 2] =
    ["clippy::bool_to_int_with_if", "clippy::implicit_saturating_sub"];

/// Those that a decoder of coded blocks would. Its value starts as a number that no step need read.
const DECODER_LINTS: [&str; 3] =
    ["unused_assignments", "clippy::bool_to_int_with_if", "clippy::verbose_bit_mask"];

/// The doc comment of the private module. It says why each reader has a test that never fails.
const MODULE_SUMMARY: [&str; 2] = [
    "The lookup's private steps and data. No read is ever out of range: a `read_` function tests",
    "its index only so that no panic is compiled in.",
];

/// The file as text, without its opening comment.
#[cfg(feature = "rust")]
pub(super) fn print(lookup: &Lookup) -> String {
    let listing = Listing::new(lookup, ARRAY_RULES);
    // A user's own expressions are left exactly as they were given.
    let floats = lookup.record.expression_type.is_none().then_some(&listing.floats);
    format::formatted(tokens(&listing), floats)
}

/// The file's items, as tokens.
pub(super) fn items(lookup: &Lookup) -> TokenStream {
    tokens(&Listing::new(lookup, ARRAY_RULES))
}

fn tokens(listing: &Listing<'_>) -> TokenStream {
    let (lookup, module) = (listing.lookup, module_name(listing.lookup));
    let (public_items, wrappers_items): (TokenStream, TokenStream) = match lookup.wrapper {
        Some(wrapper) => {
            let helper = listing.helper(0);
            let HandWrittenRust { function, private_items } =
                (wrapper.rust)(&module, &ident(&helper.name), helper.function.result_type());
            (functions::wrapper(lookup, &(wrapper.documentation)(), function), private_items)
        }
        None => {
            let (types, getters) = (returned::declarations(listing), functions::getters(listing));
            let extras: TokenStream = extras::items(listing);
            let many = lookup.extras.many.map(|extra| many::function(listing, extra));
            let glyphs: Option<TokenStream> = glyphs::items(listing);
            (quote!(#types #glyphs #getters #extras #many), TokenStream::new())
        }
    };
    let helpers = listing
        .callers_first()
        .into_iter()
        .flatten()
        .map(|helper| functions::helper(listing, helper));
    let (refusals, arrays) = (data::refusals(lookup), data::arrays(listing));
    let texts: TokenStream = texts::private_items(listing);
    // A trait cannot have an alias as `Option` does, so it takes a `use`. That reaches `core` in
    // every edition only through an `extern crate`.
    let iterator = lookup.extras.entries.map(|_| {
        quote! {
            extern crate core as standard;
            pub(super) use self::standard::iter::Iterator;
        }
    });
    let style =
        ["clippy::inline_always", "clippy::many_single_char_names", "clippy::similar_names"];
    let for_keys = TEXT_KEY_LINTS.into_iter().filter(|_| lookup.takes_text());
    let for_decoders = DECODER_LINTS.into_iter().filter(|_| listing.verified.program().is_coded);
    let others = for_keys.chain(for_decoders).chain(common_lints(lookup));
    let allowance = allowing(CAST_LINTS.into_iter().chain(style).chain(others));
    let summary = (!lookup.is_compact && !listing.arrays.is_empty()).then(|| docs(MODULE_SUMMARY));
    let option = lookup.math_bits.is_none().then(|| {
        quote! {
            /// The standard `Option`, even if the code around this module has its own.
            pub(super) type Option<T> = core::option::Option<T>;
        }
    });
    let all: TokenStream = quote! {
        #public_items

        #summary
        #[rustfmt::skip]
        #allowance
        mod #module {
            #option
            #iterator
            #refusals
            #wrappers_items
            #(#helpers)*
            #texts
            #arrays
        }
    };
    if lookup.is_unpacked { syntax::without_const_functions(all) } else { all }
}
