//! Writes the function for one map: a proved lookup finds the number of the arm, and a `match` on
//! that number gives its value.
//!
//! ```text
//! fn word(key: &str) -> Option<Word> {        fn word(key: &str) -> Option<Word> {
//!     "if" => Word::If,                           let found = { /* the table */ arm_get(key) };
//!     "else" | "elif" => Word::Else,              match found {
//! }                                                   Some(0) => Some(Word::If),
//!                                                     Some(1) => Some(Word::Else),
//!                                                     _ => None,
//!                                                 }
//!                                             }
//! ```
//!
//! The values never pass through the generator. So they may be any expressions, and the compiler's
//! errors about them point at the user's own tokens.

use dabiao_codegen::{Lookup, Table};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::quote;
use syn::{Error, Result, ReturnType, Type};

use crate::arms::{self, Arm};
use crate::entries;
use crate::keys::{self, MapKeyType, NumberType, TextKeyList};
use crate::segments::{Alternative, Segment, Segments};
use crate::syntax::{MapFunction, MapSettings};

/// The table's name, from which the generated `arm_get` and `arm_get_bytes` take theirs.
const TABLE: &str = "arm";

/// The generator's result, whose error has no span yet.
type CodegenResult<T> = std::result::Result<T, dabiao_codegen::Error>;

/// A map whose arms have been read and checked.
pub(crate) struct Analysis<'a> {
    /// The name of the function's parameter.
    key: &'a Ident,
    pub key_type: MapKeyType,
    pub texts: TextKeyList,
    pub arms: Vec<Arm>,
    pub segments: Segments,
    /// Whether the function gives each value in `Some`.
    pub is_wrapped: bool,
}

/// The generated function, and any `NAME_entries`.
///
/// If the map has an error, both are still emitted with dummy bodies, so that their callers bring
/// no further errors.
pub(crate) fn items(map: &MapFunction) -> TokenStream {
    let MapFunction { attributes, visibility, signature, .. } = map;
    let expanded = || -> Result<TokenStream> {
        let settings: MapSettings = map.settings()?;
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

/// Whether the function's result is written as an `Option`.
fn returns_option(map: &MapFunction) -> bool {
    let ReturnType::Type(_, result) = &map.signature.output else { return false };
    let Type::Path(name) = keys::ungrouped(result) else { return false };
    name.path.segments.last().is_some_and(|last| last.ident == "Option")
}

impl<'a> Analysis<'a> {
    fn of(map: &'a MapFunction, settings: &MapSettings) -> Result<Self> {
        let (key, key_type) = keys::parameter(&map.signature)?;
        if let (MapKeyType::Number(_), Some(span)) = (&key_type, settings.ignored_case) {
            return Err(Error::new(span, "only keys of text have a case to ignore"));
        }
        let arms: Vec<Arm> = arms::parse(&map.body)?;
        let mut texts = TextKeyList::new(settings.ignored_case.is_some());
        let mut alternatives: Vec<Alternative<'_>> = Vec::new();
        for (number, arm) in arms.iter().enumerate().filter(|(_, arm)| !arm.is_wildcard()) {
            for pattern in keys::alternatives(&arm.pattern) {
                let keys = key_type.keys(pattern, &mut texts)?;
                alternatives.push(Alternative { arm: number, pattern, keys });
            }
        }
        let segments = Segments::of(&alternatives, &arms)?;
        let covers_type: bool = matches!(&key_type, MapKeyType::Number(numbers)
            if segments.gaps(&numbers.range).all(|gap| numbers.without_surrogate_ends(&gap).is_empty()));
        let is_total: bool =
            arms.iter().any(Arm::is_wildcard) || (covers_type && !returns_option(map));
        Ok(Self { key, key_type, texts, arms, segments, is_wrapped: !is_total })
    }

    /// Packs and proves the table from each key to its class.
    fn lookup(&self, MapSettings { options, ignored_case }: MapSettings) -> CodegenResult<Lookup> {
        let segments: &[Segment] = &self.segments.all;
        let table: Table = match &self.key_type {
            MapKeyType::Number(numbers) => table_of_numbers(numbers, segments)?,
            MapKeyType::String | MapKeyType::Bytes => {
                let entry = |one: &Segment| (self.texts.spelling_of(&one.keys).to_vec(), one.class);
                let table = Table::from_map(TABLE, segments.iter().map(entry))?;
                if ignored_case.is_some() { table.ignoring_case()? } else { table }
            }
        };
        table.pack_with(options)?.with_visibility("")
    }

    /// The function's body: the lookup, its call, and the `match` on the class that it finds.
    fn body(&self, lookup: &Lookup) -> TokenStream {
        let Self { key, arms, .. } = self;
        let call: TokenStream = match self.key_type {
            MapKeyType::String => quote!(arm_get(#key)),
            MapKeyType::Bytes => quote!(arm_get_bytes(#key)),
            MapKeyType::Number(_) => quote!(arm_get(#key as _)),
        };
        // With a hygienic span, this variable cannot shadow a name that a value uses.
        let found = Ident::new("found", Span::mixed_site());
        let option = quote!(::core::option::Option);
        // For each arm, the classes that lead to it.
        let mut classes: Vec<Vec<Literal>> = vec![Vec::new(); arms.len()];
        for (class, members) in self.segments.classes.iter().enumerate() {
            members.iter().for_each(|&arm| classes[arm].push(Literal::usize_unsuffixed(class)));
        }
        // Where the arms cover the type, the last one becomes `_`, so that no panic is linked.
        let is_last_catch_all: bool =
            !self.is_wrapped && arms.last().is_some_and(|last| !last.is_conditional());
        let arm = |(number, arm): (usize, &Arm)| {
            let (Arm { attributes, value, .. }, classes) = (arm, &classes[number]);
            let is_catch_all: bool =
                arm.is_wildcard() || (is_last_catch_all && number + 1 == arms.len());
            let pattern =
                if is_catch_all { quote!(_) } else { quote!(#option::Some(#(#classes)|*)) };
            let value =
                if self.is_wrapped { quote!(#option::Some(#value)) } else { quote!(#value) };
            quote!(#(#attributes)* #pattern => #value)
        };
        let otherwise: Option<TokenStream> = match self.is_wrapped {
            true => Some(quote!(_ => #option::None)),
            false if is_last_catch_all => None,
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

    /// A `match` on the user's own patterns with empty arms, if whether they cover every key
    /// depends on a `#[cfg]`.
    ///
    /// Only the compiler knows which arms it keeps. This has it check that those are exhaustive,
    /// and produces no code.
    fn coverage_check(&self) -> Option<TokenStream> {
        let Self { key, arms, .. } = self;
        let is_certain: bool = arms.iter().all(|arm| !arm.is_conditional())
            || arms.iter().any(|arm| arm.is_wildcard() && !arm.is_conditional());
        let (attributes, patterns) =
            (arms.iter().map(|arm| &arm.attributes), arms.iter().map(|arm| &arm.pattern));
        let attributes = attributes.map(|all| quote!(#(#all)*));
        // A `const fn` cannot match on text. No list of texts is exhaustive anyway, so only the
        // wildcards need to be there.
        let check: TokenStream = match self.key_type {
            MapKeyType::Number(_) => quote!(match #key { #(#attributes #patterns => {})* }),
            MapKeyType::String | MapKeyType::Bytes => {
                let wildcards = arms.iter().zip(attributes).filter(|(arm, _)| arm.is_wildcard());
                let attributes = wildcards.map(|(_, attributes)| attributes);
                quote!(match #key { #(#attributes _ => {})* })
            }
        };
        (!self.is_wrapped && !is_certain)
            .then(|| quote!(#[allow(unreachable_patterns, clippy::all, clippy::pedantic)] #check;))
    }
}

/// The table for keys that are numbers. A key of 64 bits is given in its own type, since the
/// lookup's parameter has to be as wide as the function's, or the cast would lose bits.
fn table_of_numbers(all: &NumberType, segments: &[Segment]) -> CodegenResult<Table> {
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
