//! The macros, constants and type aliases that an array's declaration may use.

use std::collections::BTreeMap;

use super::Language::{self, C};
use super::lexer::{Kind, Lexer, Token};
use super::number;
use super::types::Type;

/// The most tokens of a definition, and of a size or a type once its names are replaced.
const MOST_TOKENS: usize = 128;

/// `None` stands for a name with several meanings, or one that cannot be followed.
pub(super) struct Definitions<'a> {
    meanings: BTreeMap<&'a str, Option<Vec<&'a str>>>,
    language: Language,
}

impl<'a> Definitions<'a> {
    /// Those above `end`.
    pub fn gather(mut lexer: Lexer<'a>, end: usize) -> Self {
        let mut all = Self { meanings: BTreeMap::new(), language: lexer.language };
        while let Some(token) = lexer.next().filter(|token| token.place < end) {
            if token.kind == Kind::Directive {
                let words: Vec<&'a str> = texts(Lexer::within(token));
                if let ["define", name, meaning @ ..] = &words[..] {
                    // A macro with parameters is left as an unbalanced one, which has no value.
                    let has_parameters: bool = token.text.contains(&format!("{name}("));
                    all.define(name, if has_parameters { &["("] } else { meaning });
                }
            } else if matches!(token.text, "typedef" | "using" | "const" | "constexpr") {
                all.define_statement(token.text, &texts(lexer.take_while(|end| end.text != ";")));
            }
        }
        all
    }

    fn define_statement(&mut self, keyword: &str, words: &[&'a str]) {
        let equals: Option<usize> = words.iter().position(|&word| word == "=");
        match (keyword, words, equals) {
            ("typedef", [meaning @ .., name], _) | ("using", [name, "=", meaning @ ..], _) => {
                self.define(name, meaning);
            }
            (_, _, Some(equals @ 1..)) => {
                let name: &'a str = words[if self.language == C { equals - 1 } else { 0 }];
                if name.starts_with(|first: char| first.is_alphabetic() || first == '_') {
                    self.define(name, &[&["("], &words[equals + 1..], &[")"]].concat());
                }
            }
            _ => {}
        }
    }

    fn define(&mut self, name: &'a str, meaning: &[&'a str]) {
        let known = self.meanings.entry(name).or_insert_with(|| Some(meaning.to_vec()));
        known.take_if(|known| known != meaning);
    }

    /// Replaces names as the preprocessor would, so `2+2` times 2 is 6.
    pub fn expand(&self, tokens: &[Token<'a>]) -> Option<Vec<&'a str>> {
        let mut pending: Vec<&'a str> = tokens.iter().rev().map(|token| token.text).collect();
        let mut expanded: Vec<&'a str> = Vec::new();
        for _ in 0..MOST_TOKENS {
            let Some(word) = pending.pop() else { return Some(expanded) };
            match self.meanings.get(word) {
                Some(Some(meaning)) => pending.extend(meaning.iter().rev()),
                _ => expanded.push(word),
            }
        }
        None
    }

    pub fn c_type(&self, tokens: &[Token<'a>]) -> Option<Type> {
        Type::of_c(&self.expand(tokens).filter(|words| !is_compound(words))?)
    }

    /// The value of whole numbers and defined names, with `+ - * / <<` and brackets.
    pub fn size(&self, tokens: &[Token<'a>]) -> Option<usize> {
        let words: Vec<&'a str> = self.expand(tokens)?;
        let mut rest: &[&str] = &words;
        self.evaluate(&mut rest, 0).filter(|_| rest.is_empty())
    }

    fn evaluate(&self, rest: &mut &[&str], least_precedence: u8) -> Option<usize> {
        let first: &str = rest.first()?;
        *rest = &rest[1..];
        let mut value: usize = if first == "(" {
            let inside: usize = self.evaluate(rest, 0)?;
            *rest = rest.strip_prefix(&[")"])?;
            inside
        } else {
            let literal = number::parse(first, self.language, Type::Unknown).ok()?;
            literal.number.whole()?.try_into().ok()?
        };
        loop {
            type Operation = fn(usize, usize) -> Option<usize>;
            let (precedence, operation, after): (u8, Operation, &[&str]) = match *rest {
                ["<", "<", after @ ..] => (1, shift_left, after),
                ["+", after @ ..] => (2, usize::checked_add, after),
                ["-", after @ ..] => (2, usize::checked_sub, after),
                ["*", after @ ..] => (3, usize::checked_mul, after),
                ["/", after @ ..] => (3, usize::checked_div, after),
                _ => return Some(value),
            };
            if precedence < least_precedence {
                return Some(value);
            }
            *rest = after;
            value = operation(value, self.evaluate(rest, precedence + 1)?)?;
        }
    }
}

/// Whether a C type is plainly no single number.
pub(super) fn is_compound(words: &[&str]) -> bool {
    words.iter().any(|&word| matches!(word, "struct" | "union" | "*" | "[" | "<"))
}

fn texts<'a>(tokens: impl Iterator<Item = Token<'a>>) -> Vec<&'a str> {
    tokens.take(MOST_TOKENS).map(|token| token.text).collect()
}

fn shift_left(value: usize, bits: usize) -> Option<usize> {
    value.checked_mul(1_usize.checked_shl(bits.try_into().ok()?)?)
}
