//! Keeps each argument of an outer `macro_rules!` together, when that macro calls `map!`.
//!
//! Such a macro passes `$e` on within invisible brackets (`Delimiter::None`), so that `2 * $e` is 6
//! for `1 + 2`. The compiler ignores those brackets in the tokens that a procedural macro returns,
//! and would make it 4. So they are turned into parentheses wherever precedence could matter.

use proc_macro2::{Delimiter, Group, Spacing, Span, TokenStream, TokenTree};
use syn::{Expr, ExprUnary, UnOp};

/// The tokens, with parentheses in place of each invisible bracket that needs them. Attributes are
/// left alone.
pub(crate) fn made_visible(tokens: TokenStream) -> TokenStream {
    let trees: Vec<TokenTree> = tokens.into_iter().collect();
    let is_punct = |tree: Option<&TokenTree>, mark: char| {
        let Some(TokenTree::Punct(found)) = tree else { return false };
        found.as_char() == mark && found.spacing() == Spacing::Alone
    };
    let converted = |(at, tree): (usize, &TokenTree)| -> TokenTree {
        let is_attribute: bool = at > 0 && is_punct(trees.get(at - 1), '#');
        match tree {
            TokenTree::Group(group) if !is_attribute => {
                regrouped(group, is_punct(trees.get(at + 1), '.')).into()
            }
            _ => tree.clone(),
        }
    };
    trees.iter().enumerate().map(converted).collect()
}

/// The group with its contents converted, and in parentheses if it needs them. `is_before_dot` says
/// whether a field or a method call follows it.
fn regrouped(group: &Group, is_before_dot: bool) -> Group {
    let inside: TokenStream = made_visible(group.stream());
    let needs_brackets: bool = group.delimiter() == Delimiter::None
        && syn::parse2(inside.clone()).is_ok_and(|expr| needs_parentheses(&expr, is_before_dot));
    let (delimiter, span): (Delimiter, Span) = match needs_brackets {
        // With the macro's own span, the `unused_parens` lint never reports them.
        true => (Delimiter::Parenthesis, group.span().resolved_at(Span::mixed_site())),
        false => (group.delimiter(), group.span()),
    };
    let mut group = Group::new(delimiter, inside);
    group.set_span(span);
    group
}

/// Whether the tokens around the expression could bind to a part of it.
///
/// Anything else is left bare, since it may be a path or a block, which cannot be put in
/// parentheses in every position.
fn needs_parentheses(expr: &Expr, is_before_dot: bool) -> bool {
    match expr {
        // A negative literal may be the end of a range pattern, where parentheses are not allowed.
        Expr::Unary(ExprUnary { op: UnOp::Neg(_), expr, .. }) if matches!(**expr, Expr::Lit(_)) => {
            is_before_dot
        }
        Expr::Group(group) => needs_parentheses(&group.expr, is_before_dot),
        Expr::Assign(_)
        | Expr::Binary(_)
        | Expr::Break(_)
        | Expr::Cast(_)
        | Expr::Closure(_)
        | Expr::Field(_)
        | Expr::If(_)
        | Expr::Match(_)
        | Expr::Range(_)
        | Expr::RawAddr(_)
        | Expr::Reference(_)
        | Expr::Return(_)
        | Expr::Struct(_)
        | Expr::Unary(_)
        | Expr::Unsafe(_) => true,
        _ => false,
    }
}

/// The expression within any parentheses or invisible brackets.
pub(crate) fn unbracketed(expr: &Expr) -> &Expr {
    match expr {
        Expr::Group(group) => unbracketed(&group.expr),
        Expr::Paren(paren) => unbracketed(&paren.expr),
        _ => expr,
    }
}
