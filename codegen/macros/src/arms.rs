//! Parses the arms of a map, which are written as those of a `match` are.
//!
//! Patterns and values are kept as syn gives them. `keys` works out what a pattern stands for, and
//! a value is only ever copied to the output.

use proc_macro2::Group;
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Attribute, Error, Expr, Pat, Result, Token};

use crate::{brackets, keys, syntax};

/// One `pattern => value`, with its attributes.
pub(crate) struct Arm {
    pub attributes: Vec<Attribute>,
    pub pattern: Pat,
    pub value: Expr,
}

/// The arms within a function's braces. There must be one that is not `_`, and none may follow a
/// `_` that is always compiled.
pub(crate) fn parse(body: &Group) -> Result<Vec<Arm>> {
    let all = |input: ParseStream<'_>| -> Result<Vec<Arm>> {
        let mut arms: Vec<Arm> = Vec::new();
        while !input.is_empty() {
            let arm: Arm = input.parse()?;
            if arms.last().is_some_and(|last| last.is_wildcard() && !last.is_conditional()) {
                return Err(Error::new_spanned(arm.pattern, "no key reaches an arm after `_`"));
            }
            arms.push(arm);
        }
        Ok(arms)
    };
    let arms: Vec<Arm> = all.parse2(brackets::made_visible(body.stream()))?;
    if arms.iter().all(Arm::is_wildcard) {
        return Err(Error::new(body.span(), "a map needs at least one key"));
    }
    Ok(arms)
}

impl Arm {
    pub fn is_wildcard(&self) -> bool {
        matches!(keys::alternatives(&self.pattern)[..], [Pat::Wild(_)])
    }

    /// Whether the arm has a `#[cfg]`. A macro cannot see whether such an arm is compiled.
    pub fn is_conditional(&self) -> bool {
        syntax::cfg_attributes(&self.attributes).next().is_some()
    }
}

impl Parse for Arm {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let attributes: Vec<Attribute> = input.call(Attribute::parse_outer)?;
        let pattern: Pat = Pat::parse_multi_with_leading_vert(input)?;
        if input.peek(Token![if]) {
            return Err(input.error("a table cannot hold a guard: test it in the arm's value"));
        }
        input.parse::<Token![=>]>()?;
        let value: Expr = input.call(Expr::parse_with_earlier_boundary_rule)?;
        if input.peek(Token![,]) || !(ends_in_block(&value) || input.is_empty()) {
            input.parse::<Token![,]>()?;
        }
        Ok(Self { attributes, pattern, value })
    }
}

/// Whether the value is a block-like expression, which needs no comma after it, as in a `match`.
fn ends_in_block(value: &Expr) -> bool {
    use Expr::{Block, Const, ForLoop, If, Loop, Match, Unsafe, While};
    matches!(
        brackets::unbracketed(value),
        Block(_) | Const(_) | ForLoop(_) | If(_) | Loop(_) | Match(_) | Unsafe(_) | While(_)
    )
}
