//! From tokens to text, by prettyplease.
//!
//! prettyplease puts no blank line between items, so it is given one item at a time. Tokens cannot
//! hold a plain comment, so the floats beside their bits are added to the text afterwards.

use proc_macro2::TokenStream;
use syn::{Expr, ExprLit, ExprUnary, File, Item, Lit, LitInt};

use crate::emit::floats::{self, FloatBits};
use crate::text;

/// The items as a file. Their functions get comments for these `floats`.
pub(super) fn formatted(tokens: TokenStream, floats: Option<&FloatBits>) -> String {
    let file: File = syn::parse2(tokens).expect("the printer builds valid Rust");
    items(file.items, floats)
}

fn items(all: Vec<Item>, floats: Option<&FloatBits>) -> String {
    all.into_iter().map(|one| item(one, floats)).collect::<Vec<String>>().join("\n")
}

fn item(mut item: Item, floats: Option<&FloatBits>) -> String {
    let mut inner: Vec<Item> = Vec::new();
    match &mut item {
        Item::Mod(module) => module.content.iter_mut().for_each(|(_, all)| inner.append(all)),
        Item::Static(array) => join_signs(&mut array.expr),
        _ => {}
    }
    let mut file: File = syn::parse_str("").expect("an empty file is valid");
    file.items.push(item);
    let text: String = prettyplease::unparse(&file);
    match (&file.items[0], floats) {
        (Item::Mod(_), _) => {
            let opening: &str = text.strip_suffix("}\n").expect("the module is printed empty");
            format!("{opening}\n{}}}\n", text::indented(&items(inner, floats)))
        }
        (Item::Fn(_), Some(floats)) => floats.annotated(text, "//"),
        (Item::Static(array), _) if is_list_in_hex(&array.expr) => {
            floats::annotated_array(&text, "//")
        }
        _ => text,
    }
}

/// Only the bits of floats are listed in hex.
fn is_list_in_hex(list: &Expr) -> bool {
    let Expr::Array(list) = list else { return false };
    let Some(Expr::Lit(ExprLit { lit: Lit::Int(first), .. })) = list.elems.first() else {
        return false;
    };
    first.to_string().starts_with("0x")
}

/// Makes one literal of each negative number in a list. syn parses a minus sign as an operator, and
/// prettyplease fills the lines only of a list that has nothing but literals.
fn join_signs(list: &mut Expr) {
    let Expr::Array(list) = list else { return };
    for element in &mut list.elems {
        let Expr::Unary(ExprUnary { expr: negated, .. }) = element else { continue };
        if let Expr::Lit(ExprLit { lit: Lit::Int(size), .. }) = &**negated {
            let lit = Lit::Int(LitInt::new(&format!("-{size}"), size.span()));
            *element = Expr::Lit(ExprLit { attrs: Vec::new(), lit });
        }
    }
}
