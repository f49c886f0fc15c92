//! The macros, constants and type aliases that an array's declaration may use.

use std::collections::BTreeMap;

use super::Language::{self, C};
use super::lexer::{Kind, Lexer, Token};
use super::number::{self, Number};
use super::types::Type;

/// The most tokens of a definition, and of a size or a type once its names are replaced.
const MOST_TOKENS: usize = 128;
const MOST_MEANINGS: usize = 16;

/// The meaning of a name that cannot be followed. An unbalanced bracket is no number and no type.
const UNKNOWN: &[&str] = &["("];

/// A name is left as it is unless it has just one meaning.
pub(super) struct Definitions<'a> {
    meanings: BTreeMap<&'a str, Vec<Vec<&'a str>>>,
    language: Language,
}

impl<'a> Definitions<'a> {
    /// The definitions above `end`.
    pub fn gather(mut lexer: Lexer<'a>, end: usize) -> Self {
        let mut all = Self { meanings: BTreeMap::new(), language: lexer.language };
        // The words just before a token, which may be part of its type.
        let mut before: Vec<&'a str> = Vec::new();
        while let Some(token) = lexer.next().filter(|token| token.place < end) {
            match token.text {
                _ if token.kind == Kind::Directive => {
                    all.define_macro(token);
                    lexer.skip_if_disabled(token);
                }
                "enum" if lexer.language == C => all.define_enumerators(lexer),
                "struct" | "union" | "class" if lexer.language == C => {
                    if let [name, "{" | ":"] = texts(lexer.take(2))[..] {
                        all.define(name, &["struct"]);
                    }
                }
                "typedef" => all.define_alias(lexer),
                "using" | "const" | "constexpr" => {
                    all.define_statement(
                        token.text,
                        &before,
                        &texts(lexer.take_while(|end| end.text != ";")),
                    );
                }
                _ => {}
            }
            match token.kind == Kind::Word && before.len() < MOST_TOKENS {
                true => before.push(token.text),
                false => before.clear(),
            }
        }
        all
    }

    fn define_macro(&mut self, directive: Token<'a>) {
        match texts(Lexer::within(directive))[..] {
            ["define", name, ..] if directive.text.contains(&format!("{name}(")) => {
                self.define(name, UNKNOWN);
            }
            ["define", name, ref meaning @ ..] => self.define(name, meaning),
            ["undef", name] if self.has(name) => self.define(name, UNKNOWN),
            _ => {}
        }
    }

    fn define_enumerators(&mut self, mut lexer: Lexer<'a>) {
        let opening =
            lexer.by_ref().take(MOST_TOKENS).find(|end| matches!(end.text, "{" | ";" | "="));
        if opening.is_some_and(|opening| opening.text == "{") {
            let mut starts_item: bool = true;
            for token in lexer.take_while(|end| !matches!(end.text, "}" | "{" | ";")) {
                if starts_item && token.kind == Kind::Word {
                    self.define(token.text, UNKNOWN);
                }
                starts_item = token.text == "," || token.kind == Kind::Directive;
            }
        }
    }

    fn define_alias(&mut self, lexer: Lexer<'a>) {
        let (mut words, mut depth): (Vec<&'a str>, usize) = (Vec::new(), 0);
        for token in lexer.take(MOST_TOKENS * MOST_TOKENS) {
            match (token.text, depth) {
                (";", 0) | ("typedef", _) => break,
                ("{", _) => depth += 1,
                ("}", 1..) => depth -= 1,
                (word, 0) => words.push(word),
                _ => {}
            }
        }
        match words[..] {
            [ref meaning @ .., name] if is_compound(meaning) => self.define(name, &["struct"]),
            [ref meaning @ .., name] => self.define(name, meaning),
            [] => {}
        }
    }

    fn define_statement(&mut self, keyword: &str, before: &[&'a str], words: &[&'a str]) {
        let equals: Option<usize> = words.iter().position(|&word| word == "=");
        match (keyword, words, equals) {
            ("using", [name, "=", meaning @ ..], _) => self.define(name, meaning),
            (_, _, Some(equals @ 1..)) => {
                let name: &'a str = words[if self.language == C { equals - 1 } else { 0 }];
                if name.starts_with(|first: char| first.is_alphabetic() || first == '_') {
                    let value: Vec<&'a str> = [&["("], &words[equals + 1..], &[")"]].concat();
                    let is_cut: bool =
                        self.is_cut_short(&[before, &words[..equals - 1]].concat(), &value);
                    self.define(name, if is_cut { UNKNOWN } else { &value });
                }
            }
            _ => {}
        }
    }

    /// Whether a constant of C may hold another number than it is given, as a byte does for 258.
    fn is_cut_short(&self, type_words: &[&'a str], value: &[&'a str]) -> bool {
        let Some(given) = self.size_of(value).filter(|_| self.language == C) else { return false };
        let given = Number::Whole(given as i128);
        match self.expand_words(type_words).and_then(|words| Type::of_c(&words)) {
            Some(ty) => {
                ty.convert(given.clone()).ok().and_then(|held| held.whole()) != given.whole()
            }
            // Any integer holds this much.
            None => !type_words.contains(&"auto") && given.whole() > Some(i8::MAX.into()),
        }
    }

    fn define(&mut self, name: &'a str, meaning: &[&'a str]) {
        let known: &mut Vec<Vec<&'a str>> = self.meanings.entry(name).or_default();
        if known.len() < MOST_MEANINGS && known.iter().all(|one| one != meaning) {
            known.push(meaning.to_vec());
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.meanings.contains_key(name)
    }

    /// Each type that a name with several meanings may stand for.
    pub fn alternatives(&self, name: &str) -> Vec<Type> {
        let meanings = self.meanings.get(name).filter(|all| all.len() > 1).into_iter().flatten();
        meanings.filter_map(|words| Type::of_c(&self.expand_words(words)?)).collect()
    }

    /// Replaces names as the preprocessor would, so `2+2` times 2 is 6.
    pub fn expand(&self, tokens: &[Token<'a>]) -> Option<Vec<&'a str>> {
        self.expand_words(&tokens.iter().map(|token| token.text).collect::<Vec<&'a str>>())
    }

    fn expand_words(&self, words: &[&'a str]) -> Option<Vec<&'a str>> {
        let mut pending: Vec<&'a str> = words.iter().rev().copied().collect();
        let mut expanded: Vec<&'a str> = Vec::new();
        for _ in 0..MOST_TOKENS {
            let Some(word) = pending.pop() else { return Some(expanded) };
            match self.meanings.get(word).map(Vec::as_slice) {
                Some([meaning]) => pending.extend(meaning.iter().rev()),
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
        self.size_of(&tokens.iter().map(|token| token.text).collect::<Vec<&'a str>>())
    }

    fn size_of(&self, words: &[&'a str]) -> Option<usize> {
        let words: Vec<&'a str> = self.expand_words(words)?;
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
