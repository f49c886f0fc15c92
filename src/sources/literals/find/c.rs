//! Finds the arrays of C and C++: `int name[2][3] = {` and `std::array<int, 3> name{`, outside any
//! `#if 0`.
//!
//! The tokens of the current statement are collected, without qualifiers and attributes. At each
//! `{` they are matched against those two forms. Whatever looks like a call, such as
//! `__attribute__((…))` or a function's parameters, leaves only the placeholder `()` among them.

use super::super::lexer::{Lexer, Token, TokenKind};
use super::{ArrayDeclaration, Dimension, LONGEST_DECLARATION, MAX_ARRAYS};

/// Words that may stand anywhere in a declaration, and say nothing about the values.
const QUALIFIERS: [&str; 9] =
    ["const", "constexpr", "constinit", "static", "inline", "volatile", "PROGMEM", "std", ":"];

pub(super) fn declarations(mut lexer: Lexer<'_>) -> Vec<ArrayDeclaration<'_>> {
    let (mut found, mut statement, mut attributes) = (Vec::new(), Vec::new(), Vec::new());
    let (mut is_const, mut is_volatile): (bool, bool) = (false, false);
    while let Some(token) = lexer.next().filter(|_| found.len() < MAX_ARRAYS) {
        is_const = matches!(token.text, "const" | "constexpr") || (is_const && token.text != ";");
        is_volatile = token.text == "volatile" || (is_volatile && token.text != ";");
        match token.text {
            _ if token.kind == TokenKind::Directive => lexer.skip_if_disabled(token),
            "{" => match declaration(&statement, token) {
                // The statement stays, since another array may share its type.
                Some(declaration) => {
                    let (may_change, attributes) = (!is_const, attributes.clone());
                    found.push(ArrayDeclaration {
                        may_change,
                        is_volatile,
                        attributes,
                        ..declaration
                    });
                    skip_initialiser(&mut lexer);
                }
                None => (statement, attributes, is_const, is_volatile) = Default::default(),
            },
            ";" | "}" => (statement, attributes) = Default::default(),
            "[" if lexer.peek().text == "[" => skip_arguments(&mut lexer, &mut attributes),
            // Attributes and alignments, however they are spelled.
            "(" if is_call(&statement, lexer) => {
                attributes.extend(
                    statement
                        .pop()
                        .into_iter()
                        .chain([token])
                        .take(LONGEST_DECLARATION.saturating_sub(attributes.len())),
                );
                skip_arguments(&mut lexer, &mut attributes);
                statement.push(Token { text: "()", ..token });
            }
            text if QUALIFIERS.contains(&text) && !is_in_size(&statement) => {}
            _ if statement.len() == LONGEST_DECLARATION => statement.clear(),
            _ => statement.push(token),
        }
    }
    found
}

/// Whether the statement so far ends within `[…]`.
fn is_in_size(statement: &[Token<'_>]) -> bool {
    let bracket = statement.iter().rfind(|token| matches!(token.text, "[" | "]" | "<" | ">"));
    bracket.is_some_and(|bracket| bracket.text == "[")
}

/// Whether the `(` just taken follows a name, and so opens arguments. One before `*` declares a
/// pointer.
fn is_call(statement: &[Token<'_>], lexer: Lexer<'_>) -> bool {
    statement.last().is_some_and(|token| token.kind == TokenKind::Word)
        && !is_in_size(statement)
        && lexer.peek().text != "*"
}

/// Moves past the bracket that closes the one just taken, adding the tokens to `words`. Brackets
/// need not balance across `#if`, so it also stops at what no attribute holds.
fn skip_arguments<'a>(lexer: &mut Lexer<'a>, words: &mut Vec<Token<'a>>) {
    let mut depth: usize = 1;
    while depth > 0 && !matches!(lexer.peek().text, "" | ";" | "{") {
        let token: Token<'a> = lexer.advance();
        if words.len() < LONGEST_DECLARATION {
            words.push(token);
        }
        depth = depth + usize::from(token.opens()) - usize::from(token.closes());
    }
}

/// Moves past the brace that closes the one just taken, or up to a semicolon.
fn skip_initialiser(lexer: &mut Lexer<'_>) {
    let mut depth: usize = 1;
    while depth > 0 && !matches!(lexer.peek().text, "" | ";") {
        let token: Token<'_> = lexer.advance();
        depth = depth + usize::from(token.text == "{") - usize::from(token.text == "}");
    }
}

/// The array that the statement declares, if `open` starts the values of one.
fn declaration<'a>(statement: &[Token<'a>], open: Token<'a>) -> Option<ArrayDeclaration<'a>> {
    let tokens: &[Token<'a>] = match statement.split_last()? {
        (last, before) if last.text == "=" => before,
        // A function's body.
        _ if statement.iter().rev().take(2).any(|token| token.text == "()") => return None,
        _ => statement,
    };
    let tokens: Vec<Token<'a>> =
        tokens.iter().copied().filter(|token| token.text != "()").collect();
    container(&tokens, open).or_else(|| built_in(&tokens, open))
}

/// Matches `type name[size]…`. In `int a[2] = {…}, b[3]`, the array `b` shares the type of `a`.
fn built_in<'a>(tokens: &[Token<'a>], open: Token<'a>) -> Option<ArrayDeclaration<'a>> {
    let comma: Option<usize> = tokens.iter().rposition(|token| token.text == ",");
    let declarator: &[Token<'a>] = &tokens[comma.map_or(0, |at| at + 1)..];
    let bracket: usize = declarator.iter().position(|token| token.text == "[")?;
    let (&name, before) = declarator[..bracket].split_last()?;
    let mut type_tokens: Vec<Token<'a>> = Vec::new();
    if comma.is_some() {
        let end: usize = tokens.iter().position(|token| matches!(token.text, "[" | "=" | ","))?;
        type_tokens.extend(tokens[..end].split_last()?.1.iter().filter(|token| token.text != "*"));
    }
    type_tokens.extend(before);
    let is_statement =
        |token: &Token<'_>| matches!(token.text, "=" | "." | "else" | "return" | "new");
    if name.kind != TokenKind::Word
        || type_tokens.is_empty()
        || type_tokens.iter().any(is_statement)
    {
        return None;
    }
    let mut declaration = ArrayDeclaration::new(name, open, type_tokens);
    let rest: &[Token<'a>] = sizes(&declarator[bracket..], &mut declaration.dimensions)?;
    rest.iter().all(|token| token.kind == TokenKind::Word).then_some(declaration)
}

/// Takes each `[size]`, and returns what follows.
fn sizes<'a, 'b>(
    mut rest: &'b [Token<'a>],
    dimensions: &mut Vec<Dimension<'a>>,
) -> Option<&'b [Token<'a>]> {
    while rest.first().is_some_and(|token| token.text == "[") {
        let close: usize = rest.iter().position(|token| token.text == "]")?;
        dimensions.push(Dimension { size: rest[1..close].to_vec(), is_wrapped: false });
        rest = &rest[close + 1..];
    }
    Some(rest)
}

/// Matches `array<type, size> name`, the same for `vector`, and nests of those.
fn container<'a>(tokens: &[Token<'a>], open: Token<'a>) -> Option<ArrayDeclaration<'a>> {
    let is_container =
        |token: &Token<'_>| matches!(token.text, "array" | "vector" | "initializer_list");
    let start: usize = tokens.iter().position(is_container)?;
    let (mut rest, mut nest): (&[Token<'a>], Vec<&str>) = (&tokens[start..], Vec::new());
    while let [outer, angle, inside @ ..] = rest {
        if !is_container(outer) || angle.text != "<" {
            break;
        }
        nest.push(outer.text);
        rest = inside;
    }
    let type_length: usize = match nest.len() {
        0 => 1,
        _ => rest.iter().position(|token| matches!(token.text, "," | ">"))?,
    };
    let (type_tokens, mut rest) = rest.split_at(type_length);
    let mut dimensions: Vec<Dimension<'a>> = Vec::new();
    for _ in &nest {
        let close: usize = rest.iter().position(|token| token.text == ">")?;
        let size: Vec<Token<'a>> = rest[..close].iter().skip(1).copied().collect();
        dimensions.insert(0, Dimension { size, is_wrapped: true });
        rest = &rest[close + 1..];
    }
    let name: Token<'a> = match (&tokens[..start], rest) {
        ([.., name, equals], []) if equals.text == "=" => *name,
        (_, [name] | [_, name])
            if name.kind == TokenKind::Word && rest[0].kind == TokenKind::Word =>
        {
            *name
        }
        _ => return None,
    };
    // Without arguments, the type and the size come from the values.
    let type_tokens: &[Token<'a>] = if nest.is_empty() { &[] } else { type_tokens };
    if !nest.contains(&"array") {
        dimensions.clear();
    } else if nest[0] != "array" {
        dimensions[0].is_wrapped = false;
    }
    Some(ArrayDeclaration { dimensions, ..ArrayDeclaration::new(name, open, type_tokens.to_vec()) })
}
