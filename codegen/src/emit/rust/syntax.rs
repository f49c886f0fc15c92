//! The smallest pieces of Rust: names, literals, types and attributes.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::quote;

use crate::program::{IntType, Scalar};

/// Clippy finds longer runs of digits unreadable.
const LONGEST_UNGROUPED: usize = 5;

pub(super) fn ident(name: &str) -> Ident {
    Ident::new(name, Span::call_site())
}

/// The text is the printer's own, or was checked when it was given.
pub(super) fn parsed(text: &str) -> TokenStream {
    text.parse().expect("the text is valid Rust")
}

pub(super) fn int_type(ty: IntType) -> Ident {
    ident(&Scalar::from(ty).to_string())
}

/// A literal keeps the spelling that it is parsed from.
pub(super) fn spelled(text: &str) -> Literal {
    text.parse().expect("the printer spells its literals rightly")
}

pub(super) fn number(value: i128) -> Literal {
    spelled(&decimal(value))
}

pub(super) fn typed_number(value: i128, ty: IntType) -> Literal {
    spelled(&format!("{}_{}", decimal(value), int_type(ty)))
}

pub(super) fn mask(value: i128) -> Literal {
    spelled(&format!("0x{}", grouped(format!("{value:x}"), 4)))
}

fn decimal(value: i128) -> String {
    let sign: &str = if value < 0 { "-" } else { "" };
    format!("{sign}{}", grouped(value.unsigned_abs().to_string(), 3))
}

fn grouped(mut digits: String, group: usize) -> String {
    if digits.len() > LONGEST_UNGROUPED {
        let places = (1..digits.len()).rev().skip(group - 1).step_by(group);
        places.for_each(|at| digits.insert(at, '_'));
    }
    digits
}

pub(super) fn docs(lines: impl IntoIterator<Item = impl AsRef<str>>) -> TokenStream {
    let lines = lines.into_iter().map(|line| format!(" {}", line.as_ref()));
    quote!(#(#[doc = #lines])*)
}

/// Nothing, if there are no lints.
pub(super) fn allowing<'a>(lints: impl IntoIterator<Item = &'a str>) -> Option<TokenStream> {
    let lints: Vec<TokenStream> = lints.into_iter().map(parsed).collect();
    (!lints.is_empty()).then(|| quote!(#[allow(#(#lints),*)]))
}
