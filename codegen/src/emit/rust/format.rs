//! From tokens to text, by prettyplease. It puts no blank line between items, so it is given one at
//! a time.

use proc_macro2::TokenStream;
use syn::{Expr, ExprLit, ExprUnary, File, Item, Lit, LitInt};

use crate::text;

pub(in crate::emit) fn formatted(tokens: TokenStream) -> String {
    let file: File = syn::parse2(tokens).expect("the printer builds valid Rust");
    items(file.items)
}

fn items(all: Vec<Item>) -> String {
    all.into_iter().map(item).collect::<Vec<String>>().join("\n")
}

fn item(mut item: Item) -> String {
    let mut inner: Vec<Item> = Vec::new();
    match &mut item {
        Item::Mod(module) => module.content.iter_mut().for_each(|(_, all)| inner.append(all)),
        Item::Static(array) => join_signs(&mut array.expr),
        _ => {}
    }
    let mut file: File = syn::parse_str("").expect("an empty file is valid");
    file.items.push(item);
    let text: String = prettyplease::unparse(&file);
    match text.strip_suffix("}\n").filter(|_| !inner.is_empty()) {
        Some(opening) => format!("{opening}\n{}}}\n", text::indented(&items(inner))),
        None => text,
    }
}

/// Only a list of literals has its lines filled, and a sign is parsed as an operator.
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
