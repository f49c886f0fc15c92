//! Finds the arrays of Rust: `const NAME: [u8; 3] = [`, and the same with `static`, `let`, `&[` or
//! `vec![`. Rust pads nothing, so the sizes in the type are not needed.

use super::super::lexer::{Lexer, Token, TokenKind};
use super::{ArrayDeclaration, LONGEST_DECLARATION, MAX_ARRAYS};

pub(super) fn declarations(mut lexer: Lexer<'_>) -> Vec<ArrayDeclaration<'_>> {
    let mut found: Vec<ArrayDeclaration<'_>> = Vec::new();
    while let Some(token) = lexer.next().filter(|_| found.len() < MAX_ARRAYS) {
        match token.text {
            "const" | "static" | "let" => found.extend(declaration(lexer)),
            // The lifetime `'static`.
            "'" => drop(lexer.eat("static")),
            _ => {}
        }
    }
    found
}

/// The array that is declared after the keyword just taken, if any is.
fn declaration(mut lexer: Lexer<'_>) -> Option<ArrayDeclaration<'_>> {
    let mut may_change: bool = lexer.eat("mut");
    lexer.eat("ref");
    let name: Token<'_> = lexer.next().filter(|name| name.kind == TokenKind::Word)?;
    if !matches!(lexer.peek().text, ":" | "=") {
        return None;
    }
    let (mut type_tokens, mut depth): (Vec<Token<'_>>, usize) = (Vec::new(), 0);
    while !lexer.eat("=") {
        let token: Token<'_> = lexer.next().filter(|_| type_tokens.len() < LONGEST_DECLARATION)?;
        depth = (depth + usize::from(token.opens())).checked_sub(token.closes().into())?;
        if depth == 0 && matches!(token.text, ";" | "const" | "let") {
            return None;
        }
        type_tokens.push(token);
    }
    if lexer.eat("&") {
        may_change |= lexer.eat("mut");
    } else if lexer.eat("vec") {
        lexer.eat("!");
    }
    let is_tuple: bool = type_tokens.get(1).is_some_and(|first| first.text == "(");
    let open: Token<'_> =
        lexer.next().filter(|open| open.text == if is_tuple { "(" } else { "[" })?;
    Some(ArrayDeclaration { may_change, ..ArrayDeclaration::new(name, open, type_tokens) })
}
