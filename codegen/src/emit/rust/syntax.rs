//! The smallest pieces of Rust: names, literals, types and attributes.

use proc_macro2::{Group, Ident, Literal, Span, TokenStream, TokenTree};
use quote::quote;

use crate::Lookup;
use crate::program::{IntType, Scalar};

/// Clippy finds longer runs of digits unreadable.
const LONGEST_UNGROUPED: usize = 5;

/// The lints that a proved cast would set off.
pub(super) const CAST_LINTS: [&str; 3] =
    ["clippy::cast_possible_truncation", "clippy::cast_possible_wrap", "clippy::cast_sign_loss"];

pub(super) fn ident(name: &str) -> Ident {
    Ident::new(name, Span::call_site())
}

/// The tokens of a text that is the printer's own, or was checked when it was given.
pub(super) fn parsed(text: &str) -> TokenStream {
    text.parse().expect("the text is valid Rust")
}

pub(super) fn int_type(ty: IntType) -> Ident {
    ident(&Scalar::from(ty).to_string())
}

/// A literal with exactly this spelling, which `Literal`'s own constructors would not keep.
pub(super) fn spelled(text: &str) -> Literal {
    text.parse().expect("the printer spells its literals rightly")
}

/// A decimal literal with no suffix.
pub(super) fn number(value: i128) -> Literal {
    spelled(&decimal(value))
}

/// A decimal literal with its type as a suffix.
pub(super) fn typed_number(value: i128, ty: IntType) -> Literal {
    spelled(&format!("{}_{}", decimal(value), int_type(ty)))
}

/// A hex literal, for a mask or a hash's multiplier.
pub(super) fn mask(value: i128) -> Literal {
    spelled(&format!("0x{}", grouped(format!("{value:x}"), 4)))
}

/// The bits of a float, or its rank, in hex.
pub(super) fn float_bits(value: i128) -> Literal {
    let sign: &str = if value < 0 { "-" } else { "" };
    spelled(&format!("{sign}0x{}", grouped(format!("{:08x}", value.abs()), 4)))
}

fn decimal(value: i128) -> String {
    let sign: &str = if value < 0 { "-" } else { "" };
    format!("{sign}{}", grouped(value.unsigned_abs().to_string(), 3))
}

/// The digits with an underscore between groups of so many, if they are long enough to need it.
fn grouped(mut digits: String, group: usize) -> String {
    if digits.len() > LONGEST_UNGROUPED {
        let places = (1..digits.len()).rev().skip(group - 1).step_by(group);
        places.for_each(|at| digits.insert(at, '_'));
    }
    digits
}

/// A doc comment with these lines.
pub(super) fn docs(lines: impl IntoIterator<Item = impl AsRef<str>>) -> TokenStream {
    let lines = lines.into_iter().map(|line| format!(" {}", line.as_ref()));
    quote!(#(#[doc = #lines])*)
}

/// An `allow` attribute, or nothing if there are no lints.
pub(super) fn allowing<'a>(lints: impl IntoIterator<Item = &'a str>) -> Option<TokenStream> {
    let lints: Vec<TokenStream> = lints.into_iter().map(parsed).collect();
    (!lints.is_empty()).then(|| quote!(#[allow(#(#lints),*)]))
}

/// The same items, with each `const fn` a plain `fn`.
pub(super) fn without_const_functions(items: TokenStream) -> TokenStream {
    let is_word =
        |token: &TokenTree, word: &str| matches!(token, TokenTree::Ident(own) if own == word);
    let mut kept: Vec<TokenTree> = Vec::new();
    for token in items {
        if is_word(&token, "fn") && kept.last().is_some_and(|last| is_word(last, "const")) {
            kept.pop();
        }
        kept.push(match token {
            TokenTree::Group(group) => {
                Group::new(group.delimiter(), without_const_functions(group.stream())).into()
            }
            other => other,
        });
    }
    kept.into_iter().collect()
}

/// The name of the private module. Private items lie in one, so that tables `t` and `T` can both
/// have `VALUES`.
pub(super) fn module_name(lookup: &Lookup) -> Ident {
    ident(&lookup.prefixed("packed"))
}

/// The lints to allow on any item with the table's prefix: for a prefix that is not snake case, and
/// for the steps of an unpacked lookup, which clippy spares only in a `const fn`.
pub(super) fn common_lints(lookup: &Lookup) -> Vec<&str> {
    let prefix: String = lookup.prefixed("");
    let case =
        (prefix != prefix.to_lowercase() || prefix.contains("__")).then_some("non_snake_case");
    let not_const = ["clippy::cast_lossless", "clippy::manual_range_contains"];
    case.into_iter().chain(not_const.into_iter().filter(|_| lookup.is_unpacked)).collect()
}
