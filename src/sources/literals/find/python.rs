//! Finds the arrays of Python: statements such as `name = [`, the same with a tuple, and either
//! within `np.array(`, `bytes(` and the like.

use super::super::lexer::{Lexer, Token, TokenKind};
use super::{ArrayDeclaration, LONGEST_DECLARATION, MAX_ARRAYS};

/// The functions that keep the values of their argument, and their order.
pub(crate) const VALUE_PRESERVING_CALLS: [&str; 6] =
    ["array", "asarray", "bytes", "bytearray", "list", "tuple"];

pub(super) fn declarations(mut lexer: Lexer<'_>) -> Vec<ArrayDeclaration<'_>> {
    let (mut found, mut follows_statement): (Vec<ArrayDeclaration<'_>>, bool) = (Vec::new(), false);
    while let Some(token) = lexer.next().filter(|_| found.len() < MAX_ARRAYS) {
        if token.opens() {
            // A keyword argument is no assignment.
            lexer.skip_group();
        } else if token.kind == TokenKind::Word && (token.starts_line || follows_statement) {
            found.extend(declaration(token, lexer));
        }
        follows_statement = token.text == ";";
    }
    found
}

/// The array that is assigned by the statement which starts with `first`, if any is.
fn declaration<'a>(first: Token<'a>, mut lexer: Lexer<'a>) -> Option<ArrayDeclaration<'a>> {
    let name: Token<'a> = last_of_path(first, &mut lexer);
    if lexer.eat(":") {
        let mut annotation = lexer.by_ref().take(LONGEST_DECLARATION);
        annotation.find(|end| end.text == "=" || end.starts_line).filter(|end| end.text == "=")?;
    } else if !lexer.eat("=") {
        return None;
    }
    let (mut open, mut call): (Token<'a>, Vec<Token<'a>>) = (lexer.next()?, Vec::new());
    if open.kind == TokenKind::Word {
        call.push(last_of_path(open, &mut lexer));
        if !VALUE_PRESERVING_CALLS.contains(&call[0].text) || !lexer.eat("(") {
            return None;
        }
        if lexer.peek().kind == TokenKind::String {
            call.push(lexer.advance());
            lexer.eat(",");
        }
        open = lexer.next()?;
    }
    (open.text == "[" || (open.text == "(" && has_comma(lexer)))
        .then(|| ArrayDeclaration { may_change: true, ..ArrayDeclaration::new(name, open, call) })
}

/// Takes the rest of a dotted name, and returns its last part: the `array` of `np.array`.
fn last_of_path<'a>(mut last: Token<'a>, lexer: &mut Lexer<'a>) -> Token<'a> {
    while lexer.eat(".") && !lexer.peek().starts_line {
        last = lexer.advance();
    }
    last
}

/// Whether the bracket just taken has a comma directly within it, which makes it a tuple.
fn has_comma(mut lexer: Lexer<'_>) -> bool {
    while let Some(token) = lexer.next().filter(|token| !token.closes()) {
        if token.text == "," {
            return true;
        } else if token.opens() {
            lexer.skip_group();
        }
    }
    false
}
