//! The returned type in Rust, and the code that makes a value of it from the program's numbers.
//!
//! A program answers with one integer for each scalar. A *maker* is a private `const fn` that turns
//! such an integer into a label, a character, a decoded text or one of the user's expressions.
//! Tuples, arrays and structs are then built around the scalars, as the record's pattern says.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::syntax::{docs, ident, module_name, number, parsed};
use crate::Lookup;
use crate::emit::listing::Listing;
use crate::program::{GLYPH_ACCESSOR, Pattern, Record, Scalar, TextPurpose, Texts};

/// The types that the user has not defined, and the functions that make values from numbers.
pub(super) fn declarations(listing: &Listing<'_>) -> TokenStream {
    let (lookup, record): (&Lookup, &Record) = (listing.lookup, &listing.lookup.record);
    let mut items: TokenStream = decoded_type(listing).unwrap_or_default();
    items.extend(record.expression_type.as_ref().map(|ty| expression_maker(lookup, &parsed(ty))));
    if !record.field_names.is_empty() && record.path.is_none() {
        items.extend(structure(lookup));
    }
    if !record.labels.is_empty() {
        items.extend(record.labels_path.is_none().then(|| enumeration(lookup)));
        items.extend(label_maker(lookup));
    }
    if scalars(lookup).contains(&Scalar::Char) {
        let module: Ident = module_name(lookup);
        let function: TokenStream = quote! {
            (code: u32) -> char {
                match char::from_u32(code) {
                    #module::Option::Some(character) => character,
                    #module::Option::None => '\0',
                }
            }
        };
        items.extend(maker(lookup, "character", function));
    }
    items
}

fn scalars(lookup: &Lookup) -> &[Scalar] {
    &lookup.verified.program().scalars
}

/// The attributes of a generated type, whose name and members follow the user's words and not
/// Rust's conventions.
pub(super) fn type_attributes() -> TokenStream {
    quote! {
        #[rustfmt::skip]
        #[allow(dead_code, non_camel_case_types, non_snake_case, clippy::all, clippy::pedantic)]
    }
}

/// The struct for a record with named fields.
fn structure(lookup: &Lookup) -> TokenStream {
    let field = |(name, ty): (&String, TokenStream)| {
        let (docs, name) = (docs([format!("The entry's `{name}`.")]), ident(name));
        quote!(#docs pub #name: #ty)
    };
    let types: Vec<TokenStream> = members(&lookup.record.pattern, &scalar_types(lookup), true);
    let fields = lookup.record.field_names.iter().zip(types).map(field);
    let has_floats: bool = scalars(lookup).iter().any(|scalar| matches!(scalar, Scalar::Float(_)));
    let exact_traits: Option<TokenStream> = (!has_floats).then(|| quote!(, Eq, Hash));
    // Nothing is known of the traits that an expression's type has.
    let traits: Option<TokenStream> = lookup
        .record
        .expression_type
        .is_none()
        .then(|| quote!(#[derive(Clone, Copy, Debug, PartialEq #exact_traits)]));
    let (docs, attributes) =
        (docs([format!("An entry of the table `{}`.", lookup.name)]), type_attributes());
    let (visibility, name) = (parsed(&lookup.visibility), type_name(lookup));
    quote! {
        #docs
        #attributes
        #traits
        #visibility struct #name { #(#fields,)* }
    }
}

/// The enum of the labels.
fn enumeration(lookup: &Lookup) -> TokenStream {
    let variants = lookup.record.numbered_labels().map(|(code, label)| {
        let (docs, label) = (docs([format!("Label {code}.")]), ident(label));
        let code =
            (!lookup.record.label_numbers.is_empty()).then(|| number(code.into())).into_iter();
        quote!(#docs #label #(= #code)*)
    });
    let (docs, attributes) =
        (docs([format!("A label in the table `{}`.", lookup.name)]), type_attributes());
    let (visibility, name) = (parsed(&lookup.visibility), label_type(lookup));
    quote! {
        #docs
        #attributes
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #visibility enum #name { #(#variants,)* }
    }
}

fn label_maker(lookup: &Lookup) -> TokenStream {
    let ty: TokenStream = label_type(lookup);
    let variant = |(code, label): (i32, &String)| {
        let label: Ident = ident(label);
        (code, quote!(#ty::#label))
    };
    let choice: TokenStream = by_code(lookup.record.numbered_labels().map(variant).collect());
    maker(lookup, "labelled", quote!((code: i32) -> #ty { #choice }))
}

fn expression_maker(lookup: &Lookup, ty: &TokenStream) -> TokenStream {
    let expressions = lookup.record.texts.iter().map(|code| parsed(&String::from_utf8_lossy(code)));
    let choice: TokenStream = by_code((0..).zip(expressions).collect());
    maker(lookup, "expression", quote!((code: u32) -> #ty { #choice }))
}

/// A `match` that gives the value whose number is `code`. The last arm takes any number, so that
/// nothing can panic.
pub(super) fn by_code(values: Vec<(i32, TokenStream)>) -> TokenStream {
    let arms = values.iter().enumerate().map(|(place, (code, value))| {
        let code: Literal = number((*code).into());
        if place + 1 < values.len() { quote!(#code => #value) } else { quote!(_ => #value) }
    });
    quote!(match code { #(#arms,)* })
}

/// A maker. It lies outside the private module, where the user's types are in scope. `function` is
/// all that follows its name.
pub(super) fn maker(lookup: &Lookup, word: &str, function: TokenStream) -> TokenStream {
    let name: Ident = ident(&lookup.prefixed(word));
    quote! {
        #[rustfmt::skip]
        #[allow(non_snake_case, clippy::all, clippy::pedantic)]
        #[inline]
        const fn #name #function
    }
}

/// The type of the labels: the user's own enum, or the generated one.
pub(super) fn label_type(lookup: &Lookup) -> TokenStream {
    let own = || lookup.prefixed(lookup.record.label_type_suffix());
    parsed(&lookup.record.labels_path.clone().unwrap_or_else(own))
}

/// The type of the whole value.
pub(super) fn type_name(lookup: &Lookup) -> TokenStream {
    let record: &Record = &lookup.record;
    match &record.path {
        Some(path) => parsed(path),
        None if !record.field_names.is_empty() => parsed(&lookup.prefixed("value")),
        None => written(&record.pattern, &scalar_types(lookup), true),
    }
}

/// The type of an answer with so many numbers. Several that are no record, as those of `sincosf`,
/// are a tuple.
pub(super) fn answer_type(lookup: &Lookup, outputs: usize) -> TokenStream {
    let types: Vec<TokenStream> = scalar_types(lookup);
    if outputs > lookup.record.pattern.outputs() {
        quote!((#(#types),*))
    } else {
        type_name(lookup)
    }
}

/// The type of each scalar.
fn scalar_types(lookup: &Lookup) -> Vec<TokenStream> {
    let record: &Record = &lookup.record;
    let type_of = |scalar: &Scalar| match (
        scalar,
        lookup.texts_for(TextPurpose::Values),
        &record.expression_type,
    ) {
        (Scalar::Label, ..) => label_type(lookup),
        (Scalar::Text, ..) if record.is_compressed => {
            parsed(&lookup.prefixed(record.decoded_type_suffix()))
        }
        (Scalar::Glyph, ..) => parsed(&lookup.prefixed("value")),
        (Scalar::Text, Some(texts), _) => text_type(texts),
        (Scalar::Expression, _, Some(ty)) => parsed(ty),
        _ => parsed(&scalar.to_string()),
    };
    scalars(lookup).iter().map(type_of).collect()
}

/// A number as the scalar that it stands for. A truth is given as a `bool` already.
pub(super) fn converted(lookup: &Lookup, scalar: Scalar, number: TokenStream) -> TokenStream {
    let maker: TokenStream = parsed(&match scalar {
        Scalar::Float(_) => format!("{scalar}::from_bits"),
        Scalar::Char => lookup.prefixed("character"),
        Scalar::Label => lookup.prefixed("labelled"),
        Scalar::Text if lookup.record.is_compressed => lookup.prefixed("decode"),
        Scalar::Text => format!("{}::{}", module_name(lookup), TextPurpose::Values.accessor()),
        Scalar::Glyph => lookup.prefixed(GLYPH_ACCESSOR),
        Scalar::Expression => lookup.prefixed("expression"),
        Scalar::Bool | Scalar::Unsigned(_) | Scalar::Signed(_) => return number,
    });
    quote!(#maker(#number))
}

/// The returned value, from an expression for each scalar.
pub(super) fn value(lookup: &Lookup, scalars: &[TokenStream]) -> TokenStream {
    let (record, ty): (&Record, TokenStream) = (&lookup.record, type_name(lookup));
    if scalars.len() > record.pattern.outputs() {
        return quote!((#(#scalars),*));
    }
    if !record.field_names.is_empty() {
        let field = |(name, value): (&String, TokenStream)| match (ident(name), value) {
            (name, value) if name == value.to_string() => value,
            (name, value) => quote!(#name: #value),
        };
        let fields =
            record.field_names.iter().zip(members(&record.pattern, scalars, false)).map(field);
        return quote!(#ty { #(#fields,)* });
    }
    let plain: TokenStream = written(&record.pattern, scalars, false);
    match (&record.path, &record.pattern) {
        (Some(_), Pattern::Tuple(_)) => quote!(#ty #plain),
        (Some(_), _) => quote!(#ty(#plain)),
        (None, _) => plain,
    }
}

/// A type from its scalars' types, or a value from their values.
fn written(pattern: &Pattern, scalars: &[TokenStream], is_type: bool) -> TokenStream {
    let members: Vec<TokenStream> = members(pattern, scalars, is_type);
    match pattern {
        Pattern::One => scalars[0].clone(),
        Pattern::Array(_, count) if is_type => {
            let (item, count) = (&members[0], number(*count as i128));
            quote!([#item; #count])
        }
        Pattern::Array(..) => quote!([#(#members),*]),
        Pattern::Tuple(_) => quote!((#(#members,)*)),
    }
}

/// What [`written`] gives for each member of a tuple or an array.
fn members(pattern: &Pattern, scalars: &[TokenStream], is_type: bool) -> Vec<TokenStream> {
    pattern.split(scalars).into_iter().map(|(part, own)| written(part, own, is_type)).collect()
}

/// The type of a text that is not compressed.
pub(super) fn text_type(texts: &Texts) -> TokenStream {
    if texts.are_bytes { quote!(&'static [u8]) } else { quote!(&'static str) }
}

/// The public type of a text that has been decoded, and the function that makes one.
fn decoded_type(listing: &Listing<'_>) -> Option<TokenStream> {
    let lookup: &Lookup = listing.lookup;
    let texts: &Texts = lookup.texts_for(TextPurpose::Values)?;
    let (capacity, decoder) =
        (number(texts.capacity()? as i128), ident(&listing.helper(texts.helper).name));
    let (name, module) =
        (ident(&lookup.prefixed(lookup.record.decoded_type_suffix())), module_name(lookup));
    let (attributes, visibility) = (type_attributes(), parsed(&lookup.visibility));
    let docs: TokenStream = docs([format!("A text from the table `{}`.", lookup.name)]);
    let as_str: Option<TokenStream> = (!texts.are_bytes).then(|| {
        quote! {
            /// The text.
            #visibility const fn as_str(&self) -> &str { #module::as_str(self.as_bytes()) }
        }
    });
    let function: TokenStream = quote! {
        (place: u32) -> #name {
            let mut text: [u8; #capacity] = [0; #capacity];
            let length: usize = #module::#decoder(&mut text, place) as usize;
            #name { text, length }
        }
    };
    let maker: TokenStream = maker(lookup, "decode", function);
    Some(quote! {
        #docs
        #attributes
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #visibility struct #name {
            /// The text, then a NUL, then bytes that mean nothing.
            pub text: [u8; #capacity],
            /// How many bytes the text has.
            pub length: usize,
        }

        #attributes
        impl #name {
            /// The text's bytes.
            #visibility const fn as_bytes(&self) -> &[u8] { #module::between(&self.text, 0, self.length) }
            #as_str
        }

        #maker
    })
}
