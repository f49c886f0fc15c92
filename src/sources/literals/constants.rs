//! The numbers that a file gives to the names in an array, so that its labels can keep them.
//!
//! ```text
//! enum { OFF, ON = 5, FAULT };        OFF is 0, ON is 5, FAULT is 6
//! enum { A = 1 << 2, B };             neither is known, so an array of them is refused
//! ```
//!
//! Only literals are followed: in the enums of C and Rust, and in Python's `ON = 5`. A name that is
//! a macro or a constant gets its number from `definitions`.

use std::collections::BTreeMap;

use super::CodeLanguage::{C, Json, Python, Rust};
use super::definitions::Definitions;
use super::lexer::{Lexer, Token, TokenKind};
use super::types::ElementType;
use super::{Diagnostic, ElementValue, LiteralArray, ask_the_compiler, number};
use crate::options::message;

/// The named numbers of a whole file.
#[derive(Default)]
struct Constants<'a> {
    /// Each name's number. `None` is for one that would have to be worked out, or that has several.
    numbers: BTreeMap<&'a str, Option<i128>>,
    /// Whether another file may define more.
    has_includes: bool,
}

/// The numbers of the names that the file defines. The error is for a name of the array that has a
/// number which cannot be told.
pub(super) fn of<'a>(
    array: &LiteralArray,
    source: Lexer<'a>,
    definitions: &Definitions<'a>,
) -> Result<BTreeMap<String, i128>, Diagnostic> {
    let Constants { numbers, has_includes } = Constants::gather(source);
    let way_out =
        || if source.language == C { ask_the_compiler() } else { "write it as a literal".into() };
    let mut of_others: BTreeMap<String, i128> = BTreeMap::new();
    for element in array.entries.distinct() {
        let (ElementValue::Word(name), first) = (&element.item, source.at(element.place).peek())
        else {
            continue;
        };
        let as_macro: Option<usize> = definitions.size(&[first]).filter(|_| first.text == &**name);
        let is_elsewhere: bool = source.language == C && (has_includes || definitions.has(name));
        match (numbers.get(&**name), as_macro) {
            _ if first.kind != TokenKind::Word => {}
            (Some(Some(_)), _) => {}
            (None, Some(number)) => drop(of_others.insert(name.to_string(), number as i128)),
            (None, None) if !is_elsewhere => {}
            _ => {
                let reason = message!(
                    "`{name}` keeps its number as a label, but that is not written here; {}",
                    way_out()
                );
                return Err(Diagnostic { place: element.place, reason });
            }
        }
    }
    let known = numbers.into_iter().filter_map(|(name, number)| Some((name.to_owned(), number?)));
    Ok(known.chain(of_others).collect())
}

impl<'a> Constants<'a> {
    fn gather(mut lexer: Lexer<'a>) -> Self {
        let mut all = Self::default();
        while let Some(token) = lexer.next() {
            match (lexer.language, token.kind) {
                (C, TokenKind::Directive) => {
                    all.has_includes |= Lexer::within(token).peek().text == "include";
                    lexer.skip_if_disabled(token);
                }
                (C | Rust, TokenKind::Word) if token.text == "enum" => all.add_enum(&mut lexer),
                (Python, TokenKind::Word) if token.starts_line => all.add_assignment(token, lexer),
                (C | Rust | Python | Json, _) => {}
            }
        }
        all
    }

    /// Adds the constants of an enum. One with no value of its own is one more than the one before.
    fn add_enum(&mut self, lexer: &mut Lexer<'a>) {
        let opening = lexer.find(|end| matches!(end.text, "{" | ";" | "=" | "(" | ")" | ","));
        let (mut next, mut is_open): (Option<i128>, bool) =
            (Some(0), opening.is_some_and(|opening| opening.text == "{"));
        while is_open {
            let mut item: Vec<Token<'a>> = Vec::new();
            is_open = loop {
                match lexer.next() {
                    Some(token) if token.text == "," => break true,
                    Some(token) if token.text != "}" => item.push(token),
                    _ => break false,
                }
                if item[item.len() - 1].opens() {
                    lexer.skip_group();
                }
            };
            next = match &item[..] {
                [_] => next,
                [_, equals, value @ ..] if equals.text == "=" => literal(value, *lexer),
                // An `#if` or an attribute may take constants away.
                _ => None,
            };
            if let Some(name) = item.iter().find(|token| token.kind == TokenKind::Word) {
                self.define(name.text, next);
            }
            next = next.and_then(|number| number.checked_add(1));
        }
    }

    /// Adds Python's `name = number`. Any other kind of value, such as a string, defines nothing.
    fn add_assignment(&mut self, name: Token<'a>, mut lexer: Lexer<'a>) {
        if lexer.eat("=") {
            let value: Vec<Token<'a>> =
                lexer.take_while(|token| !token.starts_line).take(8).collect();
            let is_numeric =
                |token: &Token<'_>| token.kind == TokenKind::Number || token.text == "auto";
            if value.iter().any(is_numeric) && !value[0].opens() {
                self.define(name.text, literal(&value, lexer));
            }
        }
    }

    /// Records a number. A name that gets two different ones has none.
    fn define(&mut self, name: &'a str, number: Option<i128>) {
        let known: &mut Option<i128> = self.numbers.entry(name).or_insert(number);
        *known = known.filter(|_| *known == number);
    }
}

/// The value of these tokens, if they are just a whole number with an optional minus.
fn literal(tokens: &[Token<'_>], lexer: Lexer<'_>) -> Option<i128> {
    let parsed =
        |digits: &Token<'_>| number::parse(digits.text, lexer.language, ElementType::Unknown).ok();
    match tokens {
        [digits] if digits.kind == TokenKind::Number => parsed(digits)?.number.whole(),
        [minus, digits] if minus.text == "-" && digits.kind == TokenKind::Number => {
            parsed(digits).filter(|size| size.unsigned_bits.is_none())?.number.negated().whole()
        }
        _ => None,
    }
}
