//! The optional items in Rust.

use proc_macro2::TokenStream;
use quote::quote;

use super::syntax::{docs, ident, int_type, number, parsed};
use super::{CAST_LINTS, functions, module_name, returned};
use crate::Lookup;
use crate::lookup::{COUNT_SUMMARY, Copier};
use crate::program::Signature;

pub(super) fn items(lookup: &Lookup) -> TokenStream {
    let count = lookup.extras.count.map(|value| count(lookup, value));
    let copy = lookup.extras.copier.as_ref().map(|copier| copy(lookup, copier));
    quote!(#count #copy)
}

fn count(lookup: &Lookup, value: u64) -> TokenStream {
    let (docs, visibility) = (docs([COUNT_SUMMARY]), parsed(&lookup.visibility));
    let ty: TokenStream = if u32::try_from(value).is_ok() { quote!(usize) } else { quote!(u64) };
    let (name, value) = (ident(&lookup.prefixed("COUNT")), number(value.into()));
    quote! {
        #docs
        #[rustfmt::skip]
        #[allow(dead_code, non_upper_case_globals)]
        #visibility const #name: #ty = #value;
    }
}

fn copy(lookup: &Lookup, copier: &Copier) -> TokenStream {
    let (ty, value, module) =
        (int_type(copier.ty), returned::type_name(lookup), module_name(lookup));
    let (least, end) = (number(copier.indices.least), number(copier.indices.most + 1));
    let get = ident(&lookup.prefixed(copier.getter.suffix));
    let is_below =
        (copier.indices.least > copier.ty.interval().least).then(|| quote!(first < #least ||));
    let function: TokenStream = quote! {
        (first: #ty, out: &mut [#value], count: usize) -> bool {
            if count > out.len() || (count > 0 && (#is_below first as i128 + count as i128 > #end)) {
                return false;
            }
            let mut at: usize = 0;
            while at < count {
                if let #module::Option::Some(value) = #get(first.wrapping_add(at as #ty)) {
                    out[at] = value;
                }
                at += 1;
            }
            true
        }
    };
    let mut documentation: Vec<String> = copier.documentation();
    documentation.push("It also fails if `out` is too short for them.".to_owned());
    let lints: Vec<&str> = [&CAST_LINTS[..], &["dead_code"]].concat();
    functions::public(lookup, &Signature::new("copy", documentation), &lints, function)
}
