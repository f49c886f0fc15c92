//! A lookup's public and private functions in Rust.

use proc_macro2::TokenStream;
use quote::quote;

use super::steps::{Place, Steps};
use super::syntax::{allowing, docs, ident, int_type, parsed};
use super::{CAST_LINTS, case_lint, module_name, returned};
use crate::Lookup;
use crate::emit::listing::Listing;
use crate::emit::scope::Scope;
use crate::program::{Coding, Function, Helper, IntType, Meaning, Node, Signature, TextUse};

/// Clippy finds more parameters of one letter confusing.
const MOST_LETTERS: usize = 4;

pub(super) fn getters(listing: &Listing<'_>) -> TokenStream {
    let (lookup, getters) = (listing.lookup, listing.verified.getters());
    let signatures = || getters.iter().flat_map(|getter| &getter.signatures);
    // A caller may well use only one of several functions.
    let is_optional: bool = signatures().any(|signature| signature.is_total)
        || lookup.extras.copier.is_some()
        || lookup.extras.entries.is_some()
        || lookup.takes_text();
    let mut items = TokenStream::new();
    for getter in getters {
        let function: &Function = &getter.function;
        let mut lints: Vec<&str> = Vec::new();
        function.block.walk(&mut |expr| {
            if matches!(*expr.node, Node::Cast(_)) && lints.is_empty() {
                lints.extend(CAST_LINTS);
            }
        });
        lints.extend((function.arity > MOST_LETTERS).then_some("clippy::many_single_char_names"));
        lints.extend(is_optional.then_some("dead_code"));
        for signature @ &Signature { is_total, .. } in &getter.signatures {
            let steps =
                Steps { scope: Scope::new(listing, function), place: Place::Getter { is_total } };
            let (module, value) = (module_name(lookup), returned::type_name(lookup));
            let result: TokenStream =
                if is_total { value } else { quote!(#module::Option<#value>) };
            let (parameters, body) = (parameters(function), steps.body());
            items.extend(match function.text {
                Some(_) => by_text(lookup, signature, &lints, &result, &body),
                None if getter.takes == Coding::Float => {
                    let bits = ident(getter.parameters[0].name);
                    let function =
                        quote!((x: f32) -> #result { let #bits: u32 = x.to_bits(); #body });
                    public(lookup, signature, &lints, function)
                }
                None => {
                    public(lookup, signature, &lints, quote!((#parameters) -> #result { #body }))
                }
            });
        }
    }
    items
}

/// No one `const fn` can take both a string and bytes, so there is one for each.
fn by_text(
    lookup: &Lookup,
    signature: &Signature,
    lints: &[&str],
    result: &TokenStream,
    body: &TokenStream,
) -> TokenStream {
    let summary: String =
        format!("The same as `{}`, for any bytes.", lookup.prefixed(signature.suffix));
    let of_bytes =
        Signature::new(if signature.is_total { "at_bytes" } else { "get_bytes" }, vec![summary]);
    let name = ident(&lookup.prefixed(of_bytes.suffix));
    let of_string: TokenStream = quote!((key: &str) -> #result { #name(key.as_bytes()) });
    let function: TokenStream =
        quote!((key: &[u8]) -> #result { let length: u64 = key.len() as u64; #body });
    [
        public(lookup, signature, &["dead_code"], of_string),
        public(lookup, &of_bytes, lints, function),
    ]
    .into_iter()
    .collect()
}

/// `function` is all that follows the name.
pub(super) fn wrapper(
    lookup: &Lookup,
    documentation: &[String],
    function: TokenStream,
) -> TokenStream {
    public(lookup, &Signature::new("get", documentation.to_vec()), &[], function)
}

pub(super) fn public(
    lookup: &Lookup,
    signature: &Signature,
    lints: &[&str],
    function: TokenStream,
) -> TokenStream {
    let mut lines: Vec<String> = lookup.documentation(signature);
    if let Some(own) = lookup.doc.as_ref().filter(|_| signature.suffix == "get") {
        let gap: Option<String> = (lines.len() > 1).then(String::new);
        lines.splice(..1, own.iter().cloned().chain(gap));
    }
    let (docs, allowance) = (docs(lines), allowing(lints.iter().copied().chain(case_lint(lookup))));
    let visibility: TokenStream =
        parsed(if signature.is_private { "" } else { &lookup.visibility });
    let name = ident(&lookup.prefixed(signature.suffix));
    quote! {
        #docs
        #[rustfmt::skip]
        #allowance
        #[inline]
        #[must_use]
        #visibility const fn #name #function
    }
}

pub(super) fn helper(listing: &Listing<'_>, helper: &Helper) -> TokenStream {
    let function: &Function = &helper.function;
    let steps = Steps { scope: Scope::new(listing, function), place: Place::Helper };
    let (docs, name, parameters) =
        (docs(helper.comment), ident(&helper.name), parameters(function));
    let (result, mut body) = (int_type(function.result_type()), steps.body());
    if function.meaning == Some(Meaning::LeadingZeros) && listing.lookup.target.counts_zeros() {
        let word = ident(function.variables[0].0);
        body = quote!(#word.leading_zeros());
    }
    quote! {
        #docs
        #[inline(always)]
        pub(super) const fn #name(#parameters) -> #result { #body }
    }
}

fn parameters(function: &Function) -> TokenStream {
    let declare = |(variable, &(name, ty)): (usize, &(&str, IntType))| {
        let mark: &str = if function.uses(variable) { "" } else { "_" };
        let (name, ty) = (ident(&format!("{mark}{name}")), int_type(ty));
        quote!(#name: #ty)
    };
    let declared = function.parameters().iter().enumerate().map(declare);
    let text = function.text.into_iter().map(|text| {
        let name =
            ident(&format!("{}{}", if function.uses_text() { "" } else { "_" }, text.name()));
        if text == TextUse::Key { quote!(#name: &[u8]) } else { quote!(#name: &mut [u8]) }
    });
    quote!(#(#text,)* #(#declared),*)
}
