//! The optional items in Rust, apart from `NAME_many`. Each is a few lines around the proved
//! functions.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

use super::syntax::{
    CAST_LINTS, allowing, common_lints, docs, ident, int_type, module_name, number, parsed,
};
use super::{functions, returned};
use crate::Lookup;
use crate::emit::listing::Listing;
use crate::lookup::{
    COUNT_SUMMARY, CopyLoop, ENTRIES_SUMMARY, EntryKeys, EntryList, POINTER_SUMMARY, Pointers,
    SPELLING_SUMMARY,
};
use crate::program::{IntType, Signature, TextPurpose};

/// The optional items that the lookup has.
pub(super) fn items(listing: &Listing<'_>) -> TokenStream {
    let lookup: &Lookup = listing.lookup;
    let count = lookup.extras.count.map(|value| count(lookup, value));
    let copy = lookup.extras.copy.as_ref().map(|copy_loop| copy(lookup, copy_loop));
    let spelling = lookup.texts_for(TextPurpose::Spellings).map(|_| spelling(lookup));
    let entries = lookup.extras.entries.map(|list| entries(listing, list));
    let pointers = lookup.extras.pointers.as_ref().map(|all| pointers(lookup, all));
    quote!(#count #pointers #copy #spelling #entries)
}

/// `NAME_pointer` and its constants.
fn pointers(lookup: &Lookup, pointers: &Pointers) -> TokenStream {
    let (visibility, alias) = (parsed(&lookup.visibility), ident(&lookup.prefixed("pointer")));
    let define = |(name, value, about): (String, i128, &str)| {
        let (name, value, docs) = (ident(&name), number(value), docs([about]));
        quote! {
            #docs
            #[rustfmt::skip]
            #[allow(dead_code, non_upper_case_globals)]
            #visibility const #name: #alias = #value;
        }
    };
    let (docs, ty) = (docs([POINTER_SUMMARY]), int_type(pointers.ty));
    let constants = pointers.constants(&lookup.name).map(define);
    quote! {
        #docs
        #[allow(dead_code, non_camel_case_types)]
        #visibility type #alias = #ty;
        #(#constants)*
    }
}

/// `NAME_text`. The user's own enum may have its labels in any order, and others too, which get the
/// empty text.
fn spelling(lookup: &Lookup) -> TokenStream {
    let (ty, module) = (returned::label_type(lookup), module_name(lookup));
    let arm = |(label, place): (&String, i128)| {
        let (label, place) = (ident(label), number(place));
        quote!(#ty::#label => #place)
    };
    let arms = lookup.record.labels.iter().zip(0..).map(arm);
    let is_place: bool =
        lookup.record.labels_path.is_none() && lookup.record.label_numbers.is_empty();
    let place: TokenStream = match is_place {
        true => quote!(label as u32),
        false => quote!(match label { #(#arms,)* _ => return "", }),
    };
    let accessor = ident(&TextPurpose::Spellings.accessor());
    let function: TokenStream = quote!((label: #ty) -> &'static str { #module::#accessor(#place) });
    let lints: [&str; 3] = ["dead_code", "unreachable_patterns", "clippy::pedantic"];
    functions::public(
        lookup,
        &Signature::new("text", vec![SPELLING_SUMMARY.to_owned()]),
        &lints,
        function,
    )
}

/// `NAME_entries`, which returns an iterator.
fn entries(listing: &Listing<'_>, EntryList { count, keys }: EntryList) -> TokenStream {
    let (lookup, module) = (listing.lookup, module_name(listing.lookup));
    let key_type: TokenStream = match lookup.texts_for(TextPurpose::Keys) {
        Some(texts) => returned::text_type(texts),
        None => int_type(listing.verified.getters()[0].parameters[0].ty).into_token_stream(),
    };
    let (key, count) = (ident(&keys.function(listing.verified.program())), number(count as i128));
    let [name, by_place] = ["entries", "by_place"].map(|word| ident(&lookup.prefixed(word)));
    let (docs, visibility, value) =
        (docs([ENTRIES_SUMMARY]), parsed(&lookup.visibility), returned::type_name(lookup));
    // On a small chip, the helper takes the narrowest type that holds a place.
    let place_type: Option<IntType> = match keys {
        EntryKeys::Numbers { helper } => Some(listing.helper(helper).function.parameters()[0].1),
        EntryKeys::Texts { .. } => None,
    };
    let narrow: Option<Ident> = place_type.filter(|ty| ty.bits < u32::BITS).map(int_type);
    let lints = ["dead_code"]
        .into_iter()
        .chain(narrow.as_ref().map(|_| "clippy::cast_possible_truncation"));
    let narrow = narrow.into_iter();
    let allowance = allowing(lints.chain(common_lints(lookup)));
    quote! {
        #docs
        #[rustfmt::skip]
        #allowance
        #visibility fn #name() -> impl #module::Iterator<Item = (#key_type, #value)> {
            (0..#count).filter_map(|place| #by_place(place).map(|value| (#module::#key(place #(as #narrow)*), value)))
        }
    }
}

/// `NAME_COUNT`. It is a `usize` if it fits 32 bits.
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

/// `NAME_copy`.
fn copy(lookup: &Lookup, copy_loop: &CopyLoop) -> TokenStream {
    let (ty, value, module) =
        (int_type(copy_loop.ty), returned::type_name(lookup), module_name(lookup));
    let (least, end) = (number(copy_loop.indices.least), number(copy_loop.indices.most + 1));
    let get = ident(&lookup.prefixed(copy_loop.getter.suffix));
    let is_below = (copy_loop.indices.least > copy_loop.ty.interval().least)
        .then(|| quote!(first < #least ||));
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
    let documentation: Vec<String> = copy_loop.documentation_with_length(&lookup.name);
    let lints: Vec<&str> = [&CAST_LINTS[..], &["dead_code"]].concat();
    functions::public(lookup, &Signature::new("copy", documentation), &lints, function)
}
