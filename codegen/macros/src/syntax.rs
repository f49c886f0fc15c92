//! What the macro is given: functions whose bodies are arms.
//!
//! A body is read only later, so that an error in it leaves the function's signature to be emitted.

use dabiao_codegen::{Goal, Options};
use proc_macro2::{Group, Span};
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::{Attribute, Error, Expr, ExprLit, Lit, Result, Signature, Visibility};

use crate::brackets::unbracketed;

const OWN_ATTRIBUTES: [&str; 4] = ["entries", "ignore_case", "prefer", "target"];

pub(crate) struct Maps {
    pub maps: Vec<Map>,
    /// Why the rest is not a function.
    pub error: Option<Error>,
}

pub(crate) struct Map {
    /// Those that stay on the function.
    pub attributes: Vec<Attribute>,
    own_attributes: Vec<Attribute>,
    pub visibility: Visibility,
    pub signature: Signature,
    pub body: Group,
}

/// What the macro's own attributes ask of the lookup.
pub(crate) struct Settings {
    pub options: Options,
    /// Where `#[ignore_case]` stands, if it does.
    pub ignored_case: Option<Span>,
}

impl Parse for Maps {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let (mut maps, mut error): (Vec<Map>, Option<Error>) = (Vec::new(), None);
        while !input.is_empty() && error.is_none() {
            error = input.parse().map(|map| maps.push(map)).err();
        }
        input.parse::<proc_macro2::TokenStream>()?;
        Ok(Self { maps, error })
    }
}

impl Parse for Map {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let is_own = |one: &Attribute| OWN_ATTRIBUTES.iter().any(|name| one.path().is_ident(name));
        let (own_attributes, attributes) =
            input.call(Attribute::parse_outer)?.into_iter().partition(is_own);
        let (visibility, signature) = (input.parse()?, input.parse()?);
        if !input.peek(syn::token::Brace) {
            return Err(input.error("expected the arms, in braces"));
        }
        Ok(Self { attributes, own_attributes, visibility, signature, body: input.parse()? })
    }
}

impl Map {
    pub fn has_entries(&self) -> bool {
        self.own_attributes.iter().any(|attribute| attribute.path().is_ident("entries"))
    }

    pub fn settings(&self) -> Result<Settings> {
        let (mut options, mut ignored_case) = (Options::new(), None);
        for attribute in &self.own_attributes {
            if attribute.path().is_ident("target") {
                let (name, span) = setting(attribute)?;
                options = options.target(name.parse().map_err(|error| Error::new(span, error))?);
            } else if attribute.path().is_ident("prefer") {
                options = options.prefer(match setting(attribute)? {
                    (goal, _) if goal == "speed" => Goal::Speed,
                    (goal, _) if goal == "size" => Goal::Size,
                    (_, span) => return Err(Error::new(span, "prefer \"speed\" or \"size\"")),
                });
            } else if attribute.meta.require_path_only()?.is_ident("ignore_case") {
                ignored_case = Some(attribute.meta.span());
            }
        }
        Ok(Settings { options, ignored_case })
    }
}

/// The text in `#[name = "text"]`, and where it stands.
fn setting(attribute: &Attribute) -> Result<(String, Span)> {
    match unbracketed(&attribute.meta.require_name_value()?.value) {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Ok((text.value(), text.span())),
        other => Err(Error::new_spanned(other, "expected a string")),
    }
}

/// The attributes that decide whether what they stand on is compiled.
pub(crate) fn conditions(attributes: &[Attribute]) -> impl Iterator<Item = &Attribute> {
    attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"))
}
