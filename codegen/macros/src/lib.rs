#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

// How a function passes through the macro:
//
// 1. `syntax` splits the input into functions, and takes the macro's own attributes off each.
// 2. `arms` parses a body, once `brackets` has protected the arguments of any outer macro.
// 3. `keys` turns each pattern into a range of numbers.
// 4. `segments` cuts those ranges into disjoint ones, each of which knows its arms.
// 5. `expansion` has `dabiao_codegen` pack and prove a table from key to arm, and writes the
//    function around it. `entries` writes the iterator that `#[entries]` asks for.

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
    let syntax::MacroInput { maps, error } = syn::parse_macro_input!(input);
    let error = error.map(syn::Error::into_compile_error);
    maps.iter().map(expansion::items).chain(error).collect::<proc_macro2::TokenStream>().into()
}
