//! The Rust printer, which builds tokens. They pass pedantic clippy and fit into any crate: all
//! that they need of the prelude comes through their own private module.

mod data;
mod extras;
#[cfg(feature = "rust")]
mod format;
mod functions;
mod many;
mod returned;
mod steps;
mod syntax;
mod texts;

#[cfg(feature = "rust")]
pub(super) use format::formatted;
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syntax::{allowing, ident};

use super::listing::Listing;
use super::spelling::Storage;
use crate::Lookup;
use crate::lookup::RustWrapper;

/// A longer list takes an unoptimised build script too long to format.
const STORAGE: Storage =
    Storage { longest_list: 16_000, has_rows: false, checks_bounds: true, limits_arrays: false };

const CAST_LINTS: [&str; 3] =
    ["clippy::cast_possible_truncation", "clippy::cast_possible_wrap", "clippy::cast_sign_loss"];

const TEXT_KEY_LINTS: [&str; 2] =
    ["clippy::bool_to_int_with_if", "clippy::implicit_saturating_sub"];

pub(super) fn items(lookup: &Lookup) -> TokenStream {
    let (listing, module) = (Listing::new(lookup, STORAGE), module_name(lookup));
    let (public_items, wrappers_items): (TokenStream, TokenStream) = match lookup.wrapper {
        Some(wrapper) => {
            let helper = listing.helper(0);
            let RustWrapper { function, private_items } =
                (wrapper.rust)(&module, &ident(&helper.name), helper.function.result_type());
            (functions::wrapper(lookup, &(wrapper.documentation)(), function), private_items)
        }
        None => {
            let (types, getters) = (returned::declarations(&listing), functions::getters(&listing));
            let extras: TokenStream = extras::items(&listing);
            let many = lookup.extras.many.map(|extra| many::function(&listing, extra));
            (quote!(#types #getters #extras #many), TokenStream::new())
        }
    };
    let helpers = listing.helpers().rev().map(|helper| functions::helper(&listing, helper));
    let (refusals, arrays) = (data::refusals(lookup), data::arrays(&listing));
    let texts: TokenStream = texts::private_items(&listing);
    // A trait has no alias, and only so does a `use` reach `core` in every edition.
    let iterator = lookup.extras.entries.map(|_| {
        quote! {
            extern crate core as standard;
            pub(super) use self::standard::iter::Iterator;
        }
    });
    let style =
        ["clippy::inline_always", "clippy::many_single_char_names", "clippy::similar_names"];
    let for_keys = TEXT_KEY_LINTS.into_iter().filter(|_| lookup.takes_text());
    let allowance =
        allowing(CAST_LINTS.into_iter().chain(style).chain(for_keys).chain(case_lint(lookup)));
    quote! {
        #public_items

        #[rustfmt::skip]
        #allowance
        mod #module {
            /// The standard one, whatever the code around this module means by that name.
            pub(super) type Option<T> = core::option::Option<T>;

            #iterator
            #refusals
            #wrappers_items
            #(#helpers)*
            #texts
            #arrays
        }
    }
}

/// All private names lie in a module, so that tables `t` and `T` can both have `VALUES`.
fn module_name(lookup: &Lookup) -> Ident {
    ident(&lookup.prefixed("packed"))
}

fn case_lint(lookup: &Lookup) -> Option<&'static str> {
    let prefix: String = lookup.prefixed("");
    (prefix != prefix.to_lowercase() || prefix.contains("__")).then_some("non_snake_case")
}
