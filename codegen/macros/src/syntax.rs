//! What the macro is given: functions whose bodies are arms, and the attributes that tune them.
//!
//! A body stays as raw tokens here, and `arms` parses it later. So after an error in a body, the
//! function's signature is still known and can be emitted, which spares its callers further errors.

use dabiao_codegen::{Goal, Options};
use proc_macro2::{Group, Span};
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::{Attribute, Error, Expr, ExprLit, Lit, Result, Signature, Visibility};

use crate::brackets::unbracketed;

/// The attributes that the macro consumes. Any other stays on the generated function.
const OWN_ATTRIBUTES: [&str; 4] = ["entries", "ignore_case", "prefer", "target"];

/// All the functions in one call of `map!`, as far as they could be parsed.
pub(crate) struct MacroInput {
    pub maps: Vec<MapFunction>,
    /// Why the tokens after the last of them are not a function, if there are any.
    pub error: Option<Error>,
}

/// One function of the macro's input.
pub(crate) struct MapFunction {
    /// The attributes that stay on the generated function.
    pub attributes: Vec<Attribute>,
    /// The attributes that are listed in `OWN_ATTRIBUTES`.
    own_attributes: Vec<Attribute>,
    pub visibility: Visibility,
    pub signature: Signature,
    /// The arms in their braces, not yet parsed.
    pub body: Group,
}

/// What the macro's own attributes ask of the lookup.
pub(crate) struct MapSettings {
    pub options: Options,
    /// The span of `#[ignore_case]`, if the function has it.
    pub ignored_case: Option<Span>,
}

impl Parse for MacroInput {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let (mut maps, mut error): (Vec<MapFunction>, Option<Error>) = (Vec::new(), None);
        while !input.is_empty() && error.is_none() {
            match input.parse() {
                Ok(map) => maps.push(map),
                Err(failure) => error = Some(failure),
            }
        }
        // Skip whatever follows an error, since syn refuses input that is left over.
        input.parse::<proc_macro2::TokenStream>()?;
        Ok(Self { maps, error })
    }
}

impl Parse for MapFunction {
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

impl MapFunction {
    pub fn has_entries(&self) -> bool {
        self.own_attributes.iter().any(|attribute| attribute.path().is_ident("entries"))
    }

    /// Reads the macro's own attributes. It fails at the first that is malformed.
    pub fn settings(&self) -> Result<MapSettings> {
        let (mut options, mut ignored_case) = (Options::new(), None);
        for attribute in &self.own_attributes {
            if attribute.path().is_ident("target") {
                let (name, span) = string_value(attribute)?;
                options = options.target(name.parse().map_err(|error| Error::new(span, error))?);
            } else if attribute.path().is_ident("prefer") {
                options = options.prefer(match string_value(attribute)? {
                    (goal, _) if goal == "speed" => Goal::Speed,
                    (goal, _) if goal == "size" => Goal::Size,
                    (_, span) => return Err(Error::new(span, "prefer \"speed\" or \"size\"")),
                });
            } else if attribute.meta.require_path_only()?.is_ident("ignore_case") {
                ignored_case = Some(attribute.meta.span());
            }
        }
        Ok(MapSettings { options, ignored_case })
    }
}

/// The text in `#[name = "text"]`, and its span.
fn string_value(attribute: &Attribute) -> Result<(String, Span)> {
    match unbracketed(&attribute.meta.require_name_value()?.value) {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Ok((text.value(), text.span())),
        other => Err(Error::new_spanned(other, "expected a string")),
    }
}

/// The `#[cfg]` attributes among these, which decide whether a function or an arm is compiled.
pub(crate) fn cfg_attributes(attributes: &[Attribute]) -> impl Iterator<Item = &Attribute> {
    attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"))
}
