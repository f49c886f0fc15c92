//! The function that `#[entries]` adds. It lists the keys, and asks the map for each one's value.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::{Meta, ReturnType};

use crate::arms::Arm;
use crate::expansion::Analysis;
use crate::keys::KeyType;
use crate::segments::Segment;
use crate::syntax::{self, Map};

/// `is_wrapped` says that the map gives its values in `Some`.
pub(crate) fn function(
    map: &Map,
    key_type: &KeyType,
    is_wrapped: bool,
    body: &TokenStream,
) -> TokenStream {
    let Map { attributes, visibility, signature, .. } = map;
    let (name, generics) = (format_ident!("{}_entries", signature.ident), &signature.generics);
    let result: TokenStream = match &signature.output {
        ReturnType::Type(_, result) => made_static(result.to_token_stream()),
        ReturnType::Default => quote!(()),
    };
    let value: TokenStream =
        if is_wrapped { quote!(<#result as ::core::iter::IntoIterator>::Item) } else { result };
    let (key, conditions) = (key_type.listed(), syntax::conditions(attributes));
    let summary: String = format!(" Each key that [`{}`] lists, with its value.", signature.ident);
    quote! {
        #[doc = #summary]
        #(#conditions)*
        #visibility fn #name #generics() -> impl ::core::iter::Iterator<Item = (#key, #value)> {
            #body
        }
    }
}

pub(crate) fn body(name: &Ident, analysis: &Analysis<'_>) -> TokenStream {
    let Analysis { key_type, texts, arms, segments, .. } = analysis;
    let element = |Segment { keys, class }: &Segment| {
        let keys: TokenStream = key_type.spelled(keys, texts)?;
        let compiled = segments.classes[*class].iter().map(|&arm| condition(&arms[arm]));
        Some(quote!(#[cfg(any(#(#compiled),*))] #keys))
    };
    let (elements, key) = (segments.all.iter().filter_map(element), key_type.listed());
    let (element_type, keys): (TokenStream, TokenStream) = match key_type {
        KeyType::Number(_) => {
            (quote!((#key, #key)), quote!(flat_map(|&(first, last)| first..=last)))
        }
        KeyType::String | KeyType::Bytes => (key, quote!(copied())),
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
    let lists = syntax::conditions(&arm.attributes).filter_map(|attribute| match &attribute.meta {
        Meta::List(list) => Some(&list.tokens),
        _ => None,
    });
    quote!(all(#(all(#lists)),*))
}

/// A result may borrow from its key without naming a lifetime. Listed keys live for ever.
fn made_static(ty: TokenStream) -> TokenStream {
    let is_mark = |tree: &TokenTree, mark: char| matches!(tree, TokenTree::Punct(one) if one.as_char() == mark);
    let (mut trees, mut made) = (ty.into_iter().peekable(), TokenStream::new());
    while let Some(tree) = trees.next() {
        let is_blank = |next: &TokenTree| matches!(next, TokenTree::Ident(name) if name == "_");
        made.extend(match &tree {
            TokenTree::Group(group) => {
                Group::new(group.delimiter(), made_static(group.stream())).into_token_stream()
            }
            _ if is_mark(&tree, '&') && !trees.peek().is_some_and(|next| is_mark(next, '\'')) => {
                quote!(&'static)
            }
            _ if is_mark(&tree, '\'') && trees.next_if(is_blank).is_some() => quote!('static),
            _ => tree.into(),
        });
    }
    made
}
