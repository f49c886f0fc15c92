//! The function for a map: a lookup finds the number of the arm, and a `match` on that its value.
//!
//! The values never pass through the generator, so the compiler's errors about them keep their places.

use dabiao_codegen::{Lookup, Table};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::quote;
use syn::{Error, Result, ReturnType, Type};

use crate::arms::{self, Arm};
use crate::entries;
use crate::keys::{self, KeyType, Numbers, Texts};
use crate::segments::{Alternative, Segment, Segments};
use crate::syntax::{Map, Settings};

/// The name that the calls of the lookup below are written for.
const TABLE: &str = "arm";

type Generated<T> = std::result::Result<T, dabiao_codegen::Error>;

/// A map whose arms have been read and checked.
pub(crate) struct Analysis<'a> {
    key: &'a Ident,
    pub key_type: KeyType,
    pub texts: Texts,
    pub arms: Vec<Arm>,
    pub segments: Segments,
    /// Whether the function gives each value in `Some`.
    pub is_wrapped: bool,
}

/// After an error the functions are still there, so that their callers bring no more errors.
pub(crate) fn items(map: &Map) -> TokenStream {
    let Map { attributes, visibility, signature, .. } = map;
    let expanded = || -> Result<TokenStream> {
        let settings: Settings = map.settings()?;
        let analysis = Analysis::of(map, &settings)?;
        let lookup: Lookup = analysis
            .lookup(settings)
            .map_err(|error| Error::new_spanned(&signature.ident, error))?;
        let body: TokenStream = analysis.body(&lookup);
        let entries: Option<TokenStream> = map.has_entries().then(|| {
            let body: TokenStream = entries::body(&signature.ident, &analysis);
            entries::function(map, &analysis.key_type, analysis.is_wrapped, &body)
        });
        Ok(quote!(#(#attributes)* #visibility #signature { #body } #entries))
    };
    expanded().unwrap_or_else(|error| {
        let error: TokenStream = error.into_compile_error();
        let key_type = keys::parameter(signature).ok().filter(|_| map.has_entries());
        let entries: Option<TokenStream> = key_type.map(|(_, key_type)| {
            entries::function(map, &key_type, returns_option(map), &quote!(::core::iter::empty()))
        });
        quote! {
            #error
            #(#attributes)*
            #[allow(unused_variables)]
            #visibility #signature { ::core::unreachable!() }
            #entries
        }
    })
}

fn returns_option(map: &Map) -> bool {
    let ReturnType::Type(_, result) = &map.signature.output else { return false };
    let Type::Path(name) = keys::ungrouped(result) else { return false };
    name.path.segments.last().is_some_and(|last| last.ident == "Option")
}

impl<'a> Analysis<'a> {
    fn of(map: &'a Map, settings: &Settings) -> Result<Self> {
        let (key, key_type) = keys::parameter(&map.signature)?;
        if let (KeyType::Number(_), Some(span)) = (&key_type, settings.ignored_case) {
            return Err(Error::new(span, "only keys of text have a case to ignore"));
        }
        let arms: Vec<Arm> = arms::parse(&map.body)?;
        let mut texts = Texts::new(settings.ignored_case.is_some());
        let mut alternatives: Vec<Alternative<'_>> = Vec::new();
        for (number, arm) in arms.iter().enumerate().filter(|(_, arm)| !arm.is_wildcard()) {
            for pattern in keys::alternatives(&arm.pattern) {
                let keys = key_type.keys(pattern, &mut texts)?;
                alternatives.push(Alternative { arm: number, pattern, keys });
            }
        }
        let segments = Segments::of(&alternatives, &arms)?;
        let covers_type: bool = matches!(&key_type, KeyType::Number(numbers)
            if segments.gaps(&numbers.range).all(|gap| numbers.trimmed(&gap).is_empty()));
        let is_total: bool =
            arms.iter().any(Arm::is_wildcard) || (covers_type && !returns_option(map));
        Ok(Self { key, key_type, texts, arms, segments, is_wrapped: !is_total })
    }

    fn lookup(&self, Settings { options, ignored_case }: Settings) -> Generated<Lookup> {
        let segments: &[Segment] = &self.segments.all;
        let table: Table = match &self.key_type {
            KeyType::Number(numbers) => of_numbers(numbers, segments)?,
            KeyType::String | KeyType::Bytes => {
                let entry = |one: &Segment| (self.texts.numbered(&one.keys).to_vec(), one.class);
                let table = Table::from_map(TABLE, segments.iter().map(entry))?;
                if ignored_case.is_some() { table.ignoring_case()? } else { table }
            }
        };
        table.pack_with(options)?.with_visibility("")
    }

    fn body(&self, lookup: &Lookup) -> TokenStream {
        let Self { key, arms, .. } = self;
        let call: TokenStream = match self.key_type {
            KeyType::String => quote!(arm_get(#key)),
            KeyType::Bytes => quote!(arm_get_bytes(#key)),
            KeyType::Number(_) => quote!(arm_get(#key as _)),
        };
        // The values cannot see a name of this kind.
        let found = Ident::new("found", Span::mixed_site());
        let option = quote!(::core::option::Option);
        let mut classes: Vec<Vec<Literal>> = vec![Vec::new(); arms.len()];
        for (class, members) in self.segments.classes.iter().enumerate() {
            members.iter().for_each(|&arm| classes[arm].push(Literal::usize_unsuffixed(class)));
        }
        // Where the arms cover the type, the last takes what is left, so that no panic is linked.
        let is_last_the_rest: bool =
            !self.is_wrapped && arms.last().is_some_and(|last| !last.is_conditional());
        let arm = |(number, arm): (usize, &Arm)| {
            let (Arm { attributes, value, .. }, classes) = (arm, &classes[number]);
            let is_rest: bool = arm.is_wildcard() || (is_last_the_rest && number + 1 == arms.len());
            let pattern = if is_rest { quote!(_) } else { quote!(#option::Some(#(#classes)|*)) };
            let value =
                if self.is_wrapped { quote!(#option::Some(#value)) } else { quote!(#value) };
            quote!(#(#attributes)* #pattern => #value)
        };
        let otherwise: Option<TokenStream> = match self.is_wrapped {
            true => Some(quote!(_ => #option::None)),
            false if is_last_the_rest => None,
            false => Some(quote!(#[allow(unreachable_patterns)] _ => ::core::unreachable!())),
        };
        let (arms, check) = (arms.iter().enumerate().map(arm), self.coverage_check());
        quote! {
            #check
            #[allow(trivial_numeric_casts, clippy::all, clippy::pedantic)]
            let #found = { #lookup #call };
            match #found {
                #(#arms,)*
                #otherwise
            }
        }
    }

    /// Only the compiler can tell whether the arms that it keeps have every key. This `match` has it
    /// do so, and makes no code.
    fn coverage_check(&self) -> Option<TokenStream> {
        let Self { key, arms, .. } = self;
        let is_certain: bool = arms.iter().all(|arm| !arm.is_conditional())
            || arms.iter().any(|arm| arm.is_wildcard() && !arm.is_conditional());
        let (attributes, patterns) =
            (arms.iter().map(|arm| &arm.attributes), arms.iter().map(|arm| &arm.pattern));
        let attributes = attributes.map(|all| quote!(#(#all)*));
        // A `const fn` cannot match on text, and no texts are all of their type.
        let check: TokenStream = match self.key_type {
            KeyType::Number(_) => quote!(match #key { #(#attributes #patterns => {})* }),
            KeyType::String | KeyType::Bytes => {
                let wildcards = arms.iter().zip(attributes).filter(|(arm, _)| arm.is_wildcard());
                let attributes = wildcards.map(|(_, attributes)| attributes);
                quote!(match #key { #(#attributes _ => {})* })
            }
        };
        (!self.is_wrapped && !is_certain)
            .then(|| quote!(#[allow(unreachable_patterns, clippy::all, clippy::pedantic)] #check;))
    }
}

/// The lookup's parameter has to be as wide as the function's, or the cast would lose bits.
fn of_numbers(all: &Numbers, segments: &[Segment]) -> Generated<Table> {
    let ends = segments.iter().map(|one| (*one.keys.start(), *one.keys.end(), one.class));
    match *all.range.end() {
        most if most == u64::MAX.into() => {
            Table::from_map(TABLE, ends.map(|(from, to, class)| (from as u64..=to as u64, class)))
        }
        most if most == i64::MAX.into() => {
            Table::from_map(TABLE, ends.map(|(from, to, class)| (from as i64..=to as i64, class)))
        }
        _ => Table::from_map(TABLE, ends.map(|(from, to, class)| (from..=to, class))),
    }
}
