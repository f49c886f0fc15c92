#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod expansion;
mod keys;
mod syntax;

use proc_macro::TokenStream;

/// Writes functions that find their arm by a table. See the [crate's example](crate).
#[proc_macro]
pub fn map(input: TokenStream) -> TokenStream {
    let syntax::Maps(maps) = syn::parse_macro_input!(input);
    let function = |map| expansion::function(map).unwrap_or_else(syn::Error::into_compile_error);
    maps.iter().map(function).collect::<proc_macro2::TokenStream>().into()
}
