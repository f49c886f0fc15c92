//! What the macro is given: functions whose bodies are arms.

use dabiao_codegen::{Goal, Options};
use proc_macro2::Span;
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::{Attribute, Error, Expr, ExprLit, Lit, Pat, Result, Signature, Token, Visibility};

pub(crate) struct Maps(pub Vec<Map>);

pub(crate) struct Map {
    /// Those that are not the macro's own.
    pub attributes: Vec<Attribute>,
    pub visibility: Visibility,
    pub signature: Signature,
    pub arms: Vec<Arm>,
    /// The value of a last arm `_`.
    pub default: Option<Expr>,
    pub options: Options,
    /// Where `#[ignore_case]` stands, if it does.
    pub ignored_case: Option<Span>,
}

pub(crate) struct Arm {
    pub pattern: Pat,
    pub value: Expr,
}

impl Parse for Maps {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let mut maps: Vec<Map> = Vec::new();
        while !input.is_empty() {
            maps.push(input.parse()?);
        }
        Ok(Self(maps))
    }
}

impl Parse for Map {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let attributes: Vec<Attribute> = input.call(Attribute::parse_outer)?;
        let mut map = Self {
            attributes: Vec::new(),
            visibility: input.parse()?,
            signature: input.parse()?,
            arms: Vec::new(),
            default: None,
            options: Options::new(),
            ignored_case: None,
        };
        attributes.into_iter().try_for_each(|attribute| map.add_attribute(attribute))?;
        let body;
        let braces = syn::braced!(body in input);
        while !body.is_empty() {
            map.add_arm(body.parse()?)?;
        }
        if map.arms.is_empty() {
            return Err(Error::new(braces.span.join(), "a map needs at least one key"));
        }
        Ok(map)
    }
}

impl Parse for Arm {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let pattern: Pat = Pat::parse_multi_with_leading_vert(input)?;
        if input.peek(Token![if]) {
            return Err(input.error("a table cannot hold a guard: test it in the arm's value"));
        }
        input.parse::<Token![=>]>()?;
        // As in a `match`, a block needs no comma, and so ends where its braces do.
        let is_block: bool = input.peek(syn::token::Brace);
        let value: Expr = if is_block { Expr::Block(input.parse()?) } else { input.parse()? };
        if input.peek(Token![,]) || !(is_block || input.is_empty()) {
            input.parse::<Token![,]>()?;
        }
        Ok(Self { pattern, value })
    }
}

impl Map {
    fn add_arm(&mut self, arm: Arm) -> Result<()> {
        match arm.pattern {
            _ if self.default.is_some() => {
                return Err(Error::new_spanned(arm.pattern, "no key reaches an arm after `_`"));
            }
            Pat::Wild(_) => self.default = Some(arm.value),
            _ => self.arms.push(arm),
        }
        Ok(())
    }

    fn add_attribute(&mut self, attribute: Attribute) -> Result<()> {
        let options: Options = self.options.clone();
        if attribute.path().is_ident("ignore_case") {
            self.ignored_case = Some(attribute.meta.require_path_only()?.span());
        } else if attribute.path().is_ident("target") {
            let (name, span) = setting(&attribute)?;
            self.options = options.target(name.parse().map_err(|error| Error::new(span, error))?);
        } else if attribute.path().is_ident("prefer") {
            self.options = options.prefer(match setting(&attribute)? {
                (goal, _) if goal == "speed" => Goal::Speed,
                (goal, _) if goal == "size" => Goal::Size,
                (_, span) => return Err(Error::new(span, "prefer \"speed\" or \"size\"")),
            });
        } else {
            self.attributes.push(attribute);
        }
        Ok(())
    }
}

/// The text in `#[name = "text"]`, and where it stands.
fn setting(attribute: &Attribute) -> Result<(String, Span)> {
    match &attribute.meta.require_name_value()?.value {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Ok((text.value(), text.span())),
        other => Err(Error::new_spanned(other, "expected a string")),
    }
}
