//! The function for a map: a lookup finds the number of the arm, and a `match` on that its value.
//!
//! The values never pass through the generator, so the compiler's errors about them keep their places.

use std::ops::RangeInclusive;

use dabiao_codegen::builder::TextBudget;
use dabiao_codegen::{Lookup, Table};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::quote;
use syn::{Error, Pat, Result};

use crate::keys::{self, KeyType, Numbers};
use crate::syntax::{Arm, Map};

/// The name that the calls of the lookup below are written for.
const TABLE: &str = "arm";

type Generated<T> = std::result::Result<T, dabiao_codegen::Error>;

pub(crate) fn function(map: &Map) -> Result<TokenStream> {
    let Map { attributes, visibility, signature, arms, default, .. } = map;
    let (key, key_type) = keys::parameter(signature)?;
    let lookup: Lookup = lookup(map, &key_type)?;
    let call: TokenStream = match key_type {
        KeyType::String => quote!(arm_get(#key)),
        KeyType::Bytes => quote!(arm_get_bytes(#key)),
        KeyType::Number(_) => quote!(arm_get(#key as _)),
    };
    // The values cannot see a name of this kind.
    let found = Ident::new("found", Span::mixed_site());
    let option = quote!(::core::option::Option);
    let arm = |(number, Arm { value, .. }): (usize, &Arm)| {
        let number = Literal::usize_unsuffixed(number);
        match default {
            Some(_) => quote!(#option::Some(#number) => #value),
            None => quote!(#option::Some(#number) => #option::Some(#value)),
        }
    };
    let arms = arms.iter().enumerate().map(arm);
    let otherwise: TokenStream =
        default.as_ref().map_or(quote!(#option::None), |value| quote!(#value));
    Ok(quote! {
        #(#attributes)*
        #visibility #signature {
            #[allow(trivial_numeric_casts, clippy::all, clippy::pedantic)]
            let #found = { #lookup #call };
            match #found {
                #(#arms,)*
                _ => #otherwise,
            }
        }
    })
}

fn lookup(map: &Map, key_type: &KeyType) -> Result<Lookup> {
    let mut patterns: Vec<&Pat> = Vec::new();
    let mut arms: Vec<usize> = Vec::new();
    for (number, arm) in map.arms.iter().enumerate() {
        patterns.extend(keys::alternatives(&arm.pattern));
        arms.resize(patterns.len(), number);
    }
    let table: Generated<Table> = match (key_type, map.ignored_case) {
        (KeyType::Number(_), Some(span)) => {
            return Err(Error::new(span, "only keys of text have a case to ignore"));
        }
        (KeyType::Number(numbers), None) => {
            let keys = patterns.iter().map(|pattern| numbers.keys(pattern));
            of_numbers(numbers, keys.collect::<Result<_>>()?, arms)
        }
        (_, ignored_case) => {
            let mut budget = TextBudget::default();
            let keys = patterns.iter().map(|pattern| key_type.text(pattern, &mut budget));
            let keys: Vec<Vec<u8>> = keys.collect::<Result<_>>()?;
            let table = Table::from_map(TABLE, keys.into_iter().zip(arms));
            if ignored_case.is_some() { table.and_then(Table::ignoring_case) } else { table }
        }
    };
    let lookup = table.and_then(|table| table.pack_with(map.options.clone())?.with_visibility(""));
    lookup.map_err(|error| match error {
        dabiao_codegen::Error::Repeated { entries, .. }
        | dabiao_codegen::Error::RepeatedText { entries, .. } => {
            repeated(entries.map(|entry| patterns[entry]))
        }
        _ => Error::new_spanned(&map.signature.ident, error),
    })
}

/// The lookup's parameter has to be as wide as the function's, or the cast would lose bits.
fn of_numbers(
    all: &Numbers,
    keys: Vec<RangeInclusive<i128>>,
    arms: Vec<usize>,
) -> Generated<Table> {
    let ends = keys.into_iter().map(RangeInclusive::into_inner);
    match *all.range.end() {
        most if most == u64::MAX.into() => {
            Table::from_map(TABLE, ends.map(|(first, last)| first as u64..=last as u64).zip(arms))
        }
        most if most == i64::MAX.into() => {
            Table::from_map(TABLE, ends.map(|(first, last)| first as i64..=last as i64).zip(arms))
        }
        _ => Table::from_map(TABLE, ends.map(|(first, last)| first..=last).zip(arms)),
    }
}

fn repeated([earlier, later]: [&Pat; 2]) -> Error {
    let mut error = Error::new_spanned(later, "a key here is in an earlier arm too");
    error.combine(Error::new_spanned(earlier, "this is the earlier arm"));
    error
}
