//! Keeps each argument of a `macro_rules!` together.
//!
//! Such a macro hands on `$e` within invisible brackets, so that `2 * $e` is 6 for `1 + 2`. The
//! compiler ignores those brackets in what a procedural macro returns, and would make it 4. So they
//! are turned into real ones.

use proc_macro2::{Delimiter, Group, Spacing, Span, TokenStream, TokenTree};
use syn::{Expr, ExprUnary, UnOp};

pub(crate) fn made_visible(tokens: TokenStream) -> TokenStream {
    let trees: Vec<TokenTree> = tokens.into_iter().collect();
    let is_mark = |tree: Option<&TokenTree>, mark: char| {
        let Some(TokenTree::Punct(found)) = tree else { return false };
        found.as_char() == mark && found.spacing() == Spacing::Alone
    };
    let converted = |(at, tree): (usize, &TokenTree)| -> TokenTree {
        let is_attribute: bool = at > 0 && is_mark(trees.get(at - 1), '#');
        match tree {
            TokenTree::Group(group) if !is_attribute => {
                regrouped(group, is_mark(trees.get(at + 1), '.')).into()
            }
            _ => tree.clone(),
        }
    };
    trees.iter().enumerate().map(converted).collect()
}

fn regrouped(group: &Group, is_before_dot: bool) -> Group {
    let inside: TokenStream = made_visible(group.stream());
    let needs_brackets: bool = group.delimiter() == Delimiter::None
        && syn::parse2(inside.clone()).is_ok_and(|expr| can_fall_apart(&expr, is_before_dot));
    let (delimiter, span): (Delimiter, Span) = match needs_brackets {
        // Brackets that belong to the macro are never reported as needless.
        true => (Delimiter::Parenthesis, group.span().resolved_at(Span::mixed_site())),
        false => (group.delimiter(), group.span()),
    };
    let mut group = Group::new(delimiter, inside);
    group.set_span(span);
    group
}

/// What stays whole is left bare. It may be a path or a block, which cannot always be bracketed.
fn can_fall_apart(expr: &Expr, is_before_dot: bool) -> bool {
    match expr {
        // A negative literal may be the end of a range in a pattern.
        Expr::Unary(ExprUnary { op: UnOp::Neg(_), expr, .. }) if matches!(**expr, Expr::Lit(_)) => {
            is_before_dot
        }
        Expr::Group(group) => can_fall_apart(&group.expr, is_before_dot),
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

/// The expression within any brackets, seen or unseen.
pub(crate) fn unbracketed(expr: &Expr) -> &Expr {
    match expr {
        Expr::Group(group) => unbracketed(&group.expr),
        Expr::Paren(paren) => unbracketed(&paren.expr),
        _ => expr,
    }
}
