#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod arms;
mod brackets;
mod entries;
mod expansion;
mod keys;
mod segments;
mod syntax;

use proc_macro::TokenStream;

/// Writes functions that find their arm by a table. See the [crate's example](crate).
#[proc_macro]
pub fn map(input: TokenStream) -> TokenStream {
    let syntax::Maps { maps, error } = syn::parse_macro_input!(input);
    let error = error.map(syn::Error::into_compile_error);
    maps.iter().map(expansion::items).chain(error).collect::<proc_macro2::TokenStream>().into()
}
