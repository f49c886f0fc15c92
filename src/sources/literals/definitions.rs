//! The macros, constants and type aliases that an array's declaration may use.
//!
//! Each name is recorded with its *meanings*, which are lists of tokens. Expanding a name replaces
//! it as the preprocessor would, and a constant's value gets brackets:
//!
//! ```text
//! #define N 2+2           t[N * 2]  ─▶  2 + 2 * 2        6
//! const int M = 2+2;      t[M * 2]  ─▶  ( 2 + 2 ) * 2    8
//! typedef uint8_t cell;   cell      ─▶  uint8_t
//! ```
//!
//! Apart from `#if 0`, no condition is evaluated, and scopes are ignored. So a name may collect
//! several meanings. It is then not expanded, and a declaration that depends on it is refused.

use std::collections::BTreeMap;

use super::CodeLanguage::{self, C};
use super::lexer::{Lexer, Token, TokenKind};
use super::number::{self, SourceNumber};
use super::types::ElementType;

/// The most tokens of a definition, and of a size or a type once its names are replaced.
const MAX_TOKENS: usize = 128;
/// The most meanings that are kept for one name.
const MAX_MEANINGS: usize = 16;

/// The meaning of a name that cannot be followed. An unbalanced bracket is no number and no type.
const UNKNOWN: &[&str] = &["("];

/// The meanings of each name that a file defines.
pub(super) struct Definitions<'a> {
    meanings: BTreeMap<&'a str, Vec<Vec<&'a str>>>,
    language: CodeLanguage,
}

impl<'a> Definitions<'a> {
    /// Collects the definitions that start before the offset `end`.
    pub fn gather(mut lexer: Lexer<'a>, end: usize) -> Self {
        let mut all = Self { meanings: BTreeMap::new(), language: lexer.language };
        // The words just before a token, which may be part of its type.
        let mut before: Vec<&'a str> = Vec::new();
        while let Some(token) = lexer.next().filter(|token| token.place < end) {
            match token.text {
                _ if token.kind == TokenKind::Directive => {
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
            match token.kind == TokenKind::Word && before.len() < MAX_TOKENS {
                true => before.push(token.text),
                false => before.clear(),
            }
        }
        all
    }

    /// Records a `#define` or an `#undef`. A macro with parameters is not followed.
    fn define_macro(&mut self, directive: Token<'a>) {
        match texts(Lexer::within(directive))[..] {
            ["define", name, ..] if directive.text.contains(&format!("{name}(")) => {
                self.define(name, UNKNOWN);
            }
            // A keyword has the language's meaning besides the macro's, so it gets two.
            ["define", name @ ("char" | "short" | "int" | "long" | "float" | "double"), ..] => {
                self.define(name, UNKNOWN);
                self.define(name, &[]);
            }
            ["define", name, ref meaning @ ..] => self.define(name, meaning),
            ["undef", name] if self.has(name) => self.define(name, UNKNOWN),
            _ => {}
        }
    }

    /// Records that an enum's constants exist. Their values are not followed here.
    fn define_enumerators(&mut self, mut lexer: Lexer<'a>) {
        let opening =
            lexer.by_ref().take(MAX_TOKENS).find(|end| matches!(end.text, "{" | ";" | "="));
        if opening.is_some_and(|opening| opening.text == "{") {
            let mut starts_item: bool = true;
            for token in lexer.take_while(|end| !matches!(end.text, "}" | "{" | ";")) {
                if starts_item && token.kind == TokenKind::Word {
                    self.define(token.text, UNKNOWN);
                }
                starts_item = token.text == "," || token.kind == TokenKind::Directive;
            }
        }
    }

    /// Records each name of a `typedef`. `lexer` is just after that keyword.
    fn define_alias(&mut self, lexer: Lexer<'a>) {
        let (mut words, mut depth): (Vec<&'a str>, usize) = (Vec::new(), 0);
        for token in lexer.take(MAX_TOKENS * MAX_TOKENS) {
            match (token.text, depth) {
                (";", 0) | ("typedef", _) => break,
                ("{", _) => depth += 1,
                ("}", 1..) => depth -= 1,
                (word, 0) => words.push(word),
                _ => {}
            }
        }
        // An attribute may stand before or after the name, and a comma brings further names.
        let (words, attributes): (Vec<&'a str>, Vec<&'a str>) = without_attributes(&words);
        let mut declarators = words.split(|&word| word == ",");
        let Some([base @ .., first]) = declarators.next() else { return };
        let shared = base.iter().copied().filter(|&word| word != "*");
        let others = declarators
            .filter_map(<[&str]>::split_last)
            .map(|(name, own)| (name, shared.clone().chain(own.iter().copied()).collect()));
        for (name, meaning) in [(first, base.to_vec())].into_iter().chain(others) {
            let meaning: Vec<&'a str> =
                if is_compound(&meaning) { vec!["struct"] } else { meaning };
            self.define(name, &[meaning, attributes.clone()].concat());
        }
    }

    /// Records `using name = type` or a constant. `before` are the words before the keyword, and
    /// `words` those after it.
    fn define_statement(&mut self, keyword: &str, before: &[&'a str], words: &[&'a str]) {
        let equals: Option<usize> = words.iter().position(|&word| word == "=");
        match (keyword, words, equals) {
            ("using", [name, "=", meaning @ ..], _) => self.define(name, meaning),
            (_, _, Some(equals @ 1..)) => {
                let name: &'a str = words[if self.language == C { equals - 1 } else { 0 }];
                if name.starts_with(|first: char| first.is_alphabetic() || first == '_') {
                    let value: Vec<&'a str> = [&["("], &words[equals + 1..], &[")"]].concat();
                    let is_cut: bool =
                        self.may_truncate(&[before, &words[..equals - 1]].concat(), &value);
                    self.define(name, if is_cut { UNKNOWN } else { &value });
                }
            }
            _ => {}
        }
    }

    /// Whether a constant of C may hold another number than it is given, as a byte does for 258.
    fn may_truncate(&self, type_words: &[&'a str], value: &[&'a str]) -> bool {
        let Some(given) = self.size_of(value).filter(|_| self.language == C) else { return false };
        let given = SourceNumber::Whole(given as i128);
        let words: Vec<&'a str> = self.expand_words(type_words).unwrap_or_default();
        match ElementType::of_c(&words) {
            _ if changes_type(&words) || words.iter().any(|word| self.has(word)) => true,
            // Dividing a float would keep the fraction, which `evaluate` drops.
            Some(ElementType::Single | ElementType::Double) => true,
            Some(ty) => {
                ty.convert(given.clone()).ok().and_then(|held| held.whole()) != given.whole()
            }
            // An unknown type may be a boolean or a float.
            None => {
                !type_words.contains(&"auto") && !words.iter().any(|word| word.contains("size"))
            }
        }
    }

    fn define(&mut self, name: &'a str, meaning: &[&'a str]) {
        let known: &mut Vec<Vec<&'a str>> = self.meanings.entry(name).or_default();
        if known.len() < MAX_MEANINGS && known.iter().all(|one| one != meaning) {
            known.push(meaning.to_vec());
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.meanings.contains_key(name)
    }

    /// Why only a compiler can tell what type these words of a declaration give, if that is so.
    pub fn type_ambiguity(&self, tokens: &[Token<'a>]) -> Option<&'static str> {
        let may_be_type = |meaning: &Vec<&'a str>| {
            self.expand_words(meaning)
                .is_none_or(|words| ElementType::of_c(&words).is_some() || changes_type(&words))
        };
        let is_open = |word: &&str| {
            self.meanings.get(word).is_some_and(|all| {
                ElementType::of_c(&[word]).is_some() || all.iter().any(may_be_type)
            })
        };
        let is_sign = |word: &&str| matches!(*word, "signed" | "unsigned");
        let is_unknown = |word: &&str| {
            word.starts_with(char::is_alphabetic) && ElementType::of_c(&[word]).is_none()
        };
        match self.expand(tokens)? {
            words if changes_type(&words) => Some("has an attribute that changes the type"),
            words if words.iter().any(is_open) => {
                Some("starts a type that has several definitions")
            }
            words
                if words.split_last().is_some_and(|(last, before)| {
                    is_unknown(last) && before.last().is_some_and(is_sign)
                }) =>
            {
                Some("starts a type that a macro of another file may end")
            }
            _ => None,
        }
    }

    /// Why only a compiler can tell what this word of a size means, if that is so. A name that the
    /// file does not define at all is not ambiguous.
    pub fn size_ambiguity(&self, token: Token<'a>) -> Option<&'static str> {
        let has_several = |word: &&str| self.meanings.get(word).is_some_and(|all| all.len() > 1);
        self.expand(&[token])?.iter().any(has_several).then_some("has several definitions")
    }

    /// Replaces each name that has just one meaning, again and again. `None` after `MAX_TOKENS`
    /// steps, which also ends a macro that names itself.
    pub fn expand(&self, tokens: &[Token<'a>]) -> Option<Vec<&'a str>> {
        self.expand_words(&tokens.iter().map(|token| token.text).collect::<Vec<&'a str>>())
    }

    fn expand_words(&self, words: &[&'a str]) -> Option<Vec<&'a str>> {
        let mut pending: Vec<&'a str> = words.iter().rev().copied().collect();
        let mut expanded: Vec<&'a str> = Vec::new();
        for _ in 0..MAX_TOKENS {
            let Some(word) = pending.pop() else { return Some(expanded) };
            match self.meanings.get(word).map(Vec::as_slice) {
                Some([meaning]) => pending.extend(meaning.iter().rev()),
                _ => expanded.push(word),
            }
        }
        None
    }

    /// The type of number that these tokens name, once they are expanded.
    pub fn c_type(&self, tokens: &[Token<'a>]) -> Option<ElementType> {
        ElementType::of_c(&self.expand(tokens).filter(|words| !is_compound(words))?)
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

    /// Takes an expression from the start of `rest`, by precedence climbing. It stops before any
    /// operator that binds less tightly than `least_precedence`.
    fn evaluate(&self, rest: &mut &[&str], least_precedence: u8) -> Option<usize> {
        let first: &str = rest.first()?;
        *rest = &rest[1..];
        let mut value: usize = if first == "(" {
            let inside: usize = self.evaluate(rest, 0)?;
            *rest = rest.strip_prefix(&[")"])?;
            inside
        } else {
            let literal = number::parse(first, self.language, ElementType::Unknown).ok()?;
            // A float would keep the fraction of a quotient.
            let SourceNumber::Whole(whole) = literal.number else { return None };
            whole.try_into().ok()?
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

/// Whether these words have an attribute that gives a type another size.
fn changes_type(words: &[&str]) -> bool {
    let is_call = |pair: &[&str]| {
        pair[1] == "("
            && matches!(
                pair[0].trim_matches('_'),
                "mode" | "vector_size" | "ext_vector_type" | "BitInt"
            )
    };
    let is_extension =
        |word: &&str| matches!(*word, "_Complex" | "_Fract" | "_Accum" | "__int24" | "__int128");
    words.windows(2).any(is_call) || words.iter().any(is_extension)
}

/// Splits off attributes. Returns the words outside any `name(…)`, and the start of the first such
/// call that changes a type.
fn without_attributes<'a>(words: &[&'a str]) -> (Vec<&'a str>, Vec<&'a str>) {
    let (mut outside, mut depth): (Vec<&'a str>, usize) = (Vec::new(), 0);
    for &word in words {
        match (word, depth) {
            ("(", 0) => (_, depth) = (outside.pop(), 1),
            ("(", _) => depth += 1,
            (")", 1..) => depth -= 1,
            (_, 0) => outside.push(word),
            _ => {}
        }
    }
    (outside, words.windows(2).find(|pair| changes_type(pair)).unwrap_or_default().to_vec())
}

/// Whether a C type is plainly no single number.
pub(super) fn is_compound(words: &[&str]) -> bool {
    words.iter().any(|&word| matches!(word, "struct" | "union" | "*" | "[" | "<"))
}

fn texts<'a>(tokens: impl Iterator<Item = Token<'a>>) -> Vec<&'a str> {
    tokens.take(MAX_TOKENS).map(|token| token.text).collect()
}

fn shift_left(value: usize, bits: usize) -> Option<usize> {
    value.checked_mul(1_usize.checked_shl(bits.try_into().ok()?)?)
}
