//! The function `NAME_entries()`, which `#[entries]` adds.
//!
//! The generated function has a static array of the keys, with each range of numbers as its two
//! ends. It calls the map for each key's value, so no value is written twice. Each element of the
//! array has the `#[cfg]` of its arms, so only the keys that are compiled are listed.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::{Meta, ReturnType};

use crate::arms::Arm;
use crate::expansion::Analysis;
use crate::keys::MapKeyType;
use crate::segments::Segment;
use crate::syntax::{self, MapFunction};

/// The function's signature around `body`. `is_wrapped` says whether the map gives its values in
/// `Some`, which the entries leave off.
pub(crate) fn function(
    map: &MapFunction,
    key_type: &MapKeyType,
    is_wrapped: bool,
    body: &TokenStream,
) -> TokenStream {
    let MapFunction { attributes, visibility, signature, .. } = map;
    let (name, generics) = (format_ident!("{}_entries", signature.ident), &signature.generics);
    let result: TokenStream = match &signature.output {
        ReturnType::Type(_, result) => made_static(result.to_token_stream()),
        ReturnType::Default => quote!(()),
    };
    let value: TokenStream =
        if is_wrapped { quote!(<#result as ::core::iter::IntoIterator>::Item) } else { result };
    let (key, cfg_attributes) = (key_type.entry_type(), syntax::cfg_attributes(attributes));
    let summary: String = format!(" Each key that [`{}`] lists, with its value.", signature.ident);
    quote! {
        #[doc = #summary]
        #(#cfg_attributes)*
        #visibility fn #name #generics() -> impl ::core::iter::Iterator<Item = (#key, #value)> {
            #body
        }
    }
}

/// The array of keys, and the iterator that passes each to the map called `name`.
pub(crate) fn body(name: &Ident, analysis: &Analysis<'_>) -> TokenStream {
    let Analysis { key_type, texts, arms, segments, .. } = analysis;
    let element = |Segment { keys, class }: &Segment| {
        let keys: TokenStream = key_type.to_literal(keys, texts)?;
        let compiled = segments.classes[*class].iter().map(|&arm| condition(&arms[arm]));
        Some(quote!(#[cfg(any(#(#compiled),*))] #keys))
    };
    let (elements, key) = (segments.all.iter().filter_map(element), key_type.entry_type());
    let (element_type, keys): (TokenStream, TokenStream) = match key_type {
        MapKeyType::Number(_) => {
            (quote!((#key, #key)), quote!(flat_map(|&(first, last)| first..=last)))
        }
        MapKeyType::String | MapKeyType::Bytes => (key, quote!(copied())),
    };
    let entries: TokenStream = match analysis.is_wrapped {
        true => quote!(filter_map(|key| #name(key).map(|value| (key, value)))),
        false => quote!(map(|key| (key, #name(key)))),
    };
    quote! {
        let all: &'static [#element_type] = &[#(#elements),*];
        all.iter().#keys.#entries
    }
}

/// The predicate that holds if an arm is compiled.
fn condition(arm: &Arm) -> TokenStream {
    let lists =
        syntax::cfg_attributes(&arm.attributes).filter_map(|attribute| match &attribute.meta {
            Meta::List(list) => Some(&list.tokens),
            _ => None,
        });
    quote!(all(#(all(#lists)),*))
}

/// The type with `'static` for each lifetime that is elided or is `'_`. A map's result may borrow
/// from its key in that way, and the listed keys are static.
fn made_static(ty: TokenStream) -> TokenStream {
    let is_punct = |tree: &TokenTree, mark: char| matches!(tree, TokenTree::Punct(one) if one.as_char() == mark);
    let (mut trees, mut made) = (ty.into_iter().peekable(), TokenStream::new());
    while let Some(tree) = trees.next() {
        let is_underscore =
            |next: &TokenTree| matches!(next, TokenTree::Ident(name) if name == "_");
        made.extend(match &tree {
            TokenTree::Group(group) => {
                Group::new(group.delimiter(), made_static(group.stream())).into_token_stream()
            }
            _ if is_punct(&tree, '&') && !trees.peek().is_some_and(|next| is_punct(next, '\'')) => {
                quote!(&'static)
            }
            _ if is_punct(&tree, '\'') && trees.next_if(is_underscore).is_some() => quote!('static),
            _ => tree.into(),
        });
    }
    made
}
