//! A lookup's getters and helpers in Rust. All are `const fn`s.
//!
//! A getter is printed once for each of its signatures, such as `NAME_get` and `NAME_at`. It lies
//! in the user's own module, so it allows just the lints that its code would set off.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::body::{FunctionSite, RustBody};
use super::returned;
use super::syntax::{
    CAST_LINTS, allowing, common_lints, docs, ident, int_type, module_name, parsed,
};
use crate::emit::listing::Listing;
use crate::emit::scope::Scope;
use crate::program::{Coding, Function, Helper, IntType, Intrinsic, Node, Signature};
use crate::{Lookup, text};

/// Clippy warns of a function with more one-letter names than this.
const MAX_LETTERS: usize = 4;

/// The definition of each getter, under each of its signatures.
pub(super) fn getters(listing: &Listing<'_>) -> TokenStream {
    let (lookup, getters) = (listing.lookup, listing.verified.getters());
    let signatures = || getters.iter().flat_map(|getter| &getter.signatures);
    // A caller may well use only one of several functions.
    let is_optional: bool = signatures().any(|signature| signature.is_total)
        || lookup.extras.copy.is_some()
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
        lints.extend((function.arity > MAX_LETTERS).then_some("clippy::many_single_char_names"));
        // A test of a float's size for zero is clearer with its mask.
        lints.extend(lookup.math_bits.map(|_| "clippy::verbose_bit_mask"));
        lints.extend(is_optional.then_some("dead_code"));
        for signature @ &Signature { is_total, .. } in &getter.signatures {
            let printer = RustBody {
                scope: Scope::new(listing, function),
                site: FunctionSite::Getter { is_total },
            };
            let (module, value) =
                (module_name(lookup), returned::answer_type(lookup, getter.outputs));
            let result: TokenStream =
                if is_total { value } else { quote!(#module::Option<#value>) };
            let (parameters, body) = (parameters(function), printer.print());
            items.extend(match function.text {
                Some(_) => by_text(lookup, signature, &lints, &result, &body),
                None if getter.coding == Coding::Float => {
                    let bits = getter.parameters.iter().map(|one| ident(one.name));
                    let floats: Vec<Ident> =
                        getter.parameters.iter().map(|one| ident(one.float_name())).collect();
                    let taken: TokenStream = quote!(#(let #bits: u32 = #floats.to_bits();)*);
                    let function = quote!((#(#floats: f32),*) -> #result { #taken #body });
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

/// The two getters for a key of text: one for `&str` and one for bytes, since no `const fn` can
/// take both.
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

/// A hand-written `NAME_get`. `function` is all that follows its name.
pub(super) fn wrapper(
    lookup: &Lookup,
    documentation: &[String],
    function: TokenStream,
) -> TokenStream {
    public(lookup, &Signature::new("get", documentation.to_vec()), &[], function)
}

/// A function outside the private module, with its doc comment, attributes and visibility.
/// `function` is all that follows its name.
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
    let (docs, allowance) =
        (docs(lines), allowing(lints.iter().copied().chain(common_lints(lookup))));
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

/// The definition of a helper, for the private module.
pub(super) fn helper(listing: &Listing<'_>, helper: &Helper) -> TokenStream {
    let function: &Function = &helper.function;
    let printer = RustBody { scope: Scope::new(listing, function), site: FunctionSite::Helper };
    // The indent and the mark of a doc comment take 8 of a line's 100 columns.
    let wrap = |words: &str| text::wrapped_words_to(92, "", words.split(' '));
    let docs: TokenStream = docs(helper.comment.map(wrap).unwrap_or_default().lines());
    let (name, parameters) = (ident(&helper.name), parameters(function));
    let (result, mut body) = (int_type(function.result_type()), printer.print());
    if function.intrinsic == Some(Intrinsic::LeadingZeros) && listing.lookup.target.counts_zeros() {
        let word = ident(function.variables[0].0);
        body = quote!(#word.leading_zeros());
    }
    // In a maths library or a decoder, a helper has several callers, and is too large for each to
    // have a copy.
    let is_shared: bool = listing.lookup.math_bits.is_some() || listing.verified.program().is_coded;
    let always: Option<TokenStream> = (!is_shared).then(|| quote!((always)));
    quote! {
        #docs
        #[inline #always]
        pub(super) const fn #name(#parameters) -> #result { #body }
    }
}

/// A function's parameters, with an underscore before each that it does not use.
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
        text.written_type()
            .map(int_type)
            .map_or(quote!(#name: &[u8]), |ty| quote!(#name: &mut [#ty]))
    });
    quote!(#(#text,)* #(#declared),*)
}
