//! Reads one element of an array: a literal, with its signs, brackets and casts.
//!
//! ```text
//! element = name | string | operand [ "as" type ]        `as` only in Rust
//! operand = number | character | truth
//!         | "+" operand | "-" operand | "(" operand ")"
//!         | "(" type ")" operand                         only in C
//! ```
//!
//! So `(uint8_t)-1` is 255. There are no binary operators: `1 << 3` is refused. A name or a string
//! is taken only where the options ask for labels or texts, or it marks an entry that does not
//! matter.

use std::borrow::Cow;

use super::CodeLanguage::{self, C, Json, Python, Rust};
use super::definitions::Definitions;
use super::lexer::{Lexer, Token, TokenKind};
use super::number::{self, Literal, SourceNumber};
use super::types::ElementType;
use super::warnings::Warnings;
use super::{Diagnostic, Element, ElementValue, ReadOptions, ask_the_compiler, character};
use crate::options::{Message, message};
use crate::sources::Spec;

/// The most signs, brackets and casts before a literal, which bounds the recursion.
const MAX_PREFIXES: usize = 16;
/// The most words in the type of a cast.
const LONGEST_CAST: usize = 8;

/// All that reading an element depends on.
#[derive(Clone, Copy)]
pub(super) struct ElementReader<'a> {
    /// The type that the value is converted to.
    pub declared: ElementType,
    pub definitions: &'a Definitions<'a>,
    pub context: ReadOptions<'a>,
    pub warnings: &'a Warnings,
}

impl<'a> ElementReader<'a> {
    /// Takes one element, and converts it to the declared type.
    pub fn read(self, lexer: &mut Lexer<'a>) -> Result<Element, Diagnostic> {
        let (place, mut ahead): (usize, Lexer<'a>) = (lexer.peek().place, *lexer);
        let is_wanted = |(kind, word): &(TokenKind, Cow<'_, str>)| {
            let ReadOptions { has_labels, takes_names, dont_care, .. } = self.context;
            dont_care == Some(word)
                || if *kind == TokenKind::String { has_labels } else { takes_names }
        };
        if let Some((_, word)) = lone_word(&mut ahead).filter(is_wanted) {
            *lexer = ahead;
            return Ok(Element { item: ElementValue::Word(word.into()), place });
        }
        let literal: Literal = self.operand(lexer, 0)?;
        let number: SourceNumber = (self.declared.convert(literal.number.clone()))
            .map_err(|clause| lexer.since(place).refuse(clause))?;
        if matches!(self.declared, ElementType::Integer(_))
            && number.whole() != literal.number.whole()
        {
            let clause = || format!("is beyond its type, and wraps to {number}");
            self.warnings.wrap.get_or_init(|| lexer.since(place).refuse(clause()));
        }
        Ok(Element { item: ElementValue::Number(number), place })
    }

    /// Takes an operand that has `depth` prefixes before it.
    fn operand(self, lexer: &mut Lexer<'a>, depth: usize) -> Result<Literal, Diagnostic> {
        let token: Token<'a> = lexer.advance();
        if depth > MAX_PREFIXES {
            return Err(token.refuse(format!("follows over {MAX_PREFIXES} signs and brackets")));
        }
        let whole = |value: i128| Literal::from(SourceNumber::Whole(value));
        let literal: Literal = match (token.kind, token.text, lexer.language) {
            (TokenKind::Number, text, language) => {
                number::parse(text, language, self.declared).map_err(|why| token.refuse(why))?
            }
            (TokenKind::Character, text, language) => {
                character::parse(text, language, self.declared)
                    .map(|code| whole(code.into()))
                    .map_err(|why| token.refuse(why))?
            }
            (_, "true", C | Rust | Json) | (_, "True", Python) => SourceNumber::Truth(true).into(),
            (_, "false", C | Rust | Json) | (_, "False", Python) => {
                SourceNumber::Truth(false).into()
            }
            (_, "+", _) => self.operand(lexer, depth + 1)?,
            (_, "-", _) => {
                let Literal { number, unsigned_bits } = self.operand(lexer, depth + 1)?;
                if unsigned_bits.is_some_and(|bits| !self.declared.wraps_within(bits)) {
                    let clause = "negates an unsigned number, which wraps; write the value meant";
                    return Err(lexer.since(token.place).refuse(clause));
                }
                Literal { number: number.negated(), unsigned_bits }
            }
            (_, "(", _) => self.bracketed(lexer, token, depth + 1)?,
            (TokenKind::Word, _, C) => {
                whole(self.arduino_binary(token).ok_or_else(|| unexpected_value(token, C))?)
            }
            (.., language) => return Err(unexpected_value(token, language)),
        };
        match lexer.language == Rust && depth == 0 && lexer.eat("as") {
            true => {
                let name: Token<'a> = lexer.advance();
                cast(literal.number, ElementType::of_rust(name.text), lexer.since(token.place))
            }
            false => Ok(literal),
        }
    }

    /// Takes what follows `open`: the rest of a cast with its operand, or an operand and its
    /// closing bracket.
    fn bracketed(
        self,
        lexer: &mut Lexer<'a>,
        open: Token<'a>,
        depth: usize,
    ) -> Result<Literal, Diagnostic> {
        let mut ahead: Lexer<'a> = *lexer;
        let words: Vec<Token<'a>> = { ahead }
            .take(LONGEST_CAST)
            .take_while(|token| token.kind == TokenKind::Word)
            .collect();
        let is_cast: bool = lexer.language == C
            && !words.is_empty()
            && ahead.nth(words.len()).is_some_and(|token| token.text == ")")
            && !matches!(ahead.peek().text, "," | "}" | ")");
        if is_cast {
            *lexer = ahead;
            let Some(declared) = self
                .definitions
                .c_type(&words)
                .filter(|_| self.definitions.type_ambiguity(&words).is_none())
            else {
                let clause: Message = message!("{UNKNOWN_CAST}; {}", ask_the_compiler());
                return Err(lexer.since(open.place).refuse(clause));
            };
            let number: SourceNumber = Self { declared, ..self }.operand(lexer, depth)?.number;
            return cast(number, Some(declared), lexer.since(open.place));
        }
        let literal: Literal = self.operand(lexer, depth)?;
        match lexer.advance() {
            token if token.text == ")" => Ok(literal),
            token => Err(after_value(token, lexer.language)),
        }
    }

    /// The value of a name such as `B0101`, which Arduino defines for up to eight binary digits.
    /// `None` if the file gives it another meaning.
    fn arduino_binary(self, name: Token<'a>) -> Option<i128> {
        let digits: &str = name.text.strip_prefix('B').filter(|digits| digits.len() <= 8)?;
        let value: usize = usize::from_str_radix(digits, 2).ok()?;
        let is_other: bool =
            self.definitions.has(name.text) && self.definitions.size(&[name]) != Some(value);
        (!is_other).then_some(value as i128)
    }
}

/// The text of an element that is just a string or a name, and which of those it is.
fn lone_word<'a>(lexer: &mut Lexer<'a>) -> Option<(TokenKind, Cow<'a, str>)> {
    let mut token: Token<'a> = lexer.advance();
    while token.kind == TokenKind::Word && (lexer.eat(".") || (lexer.eat(":") && lexer.eat(":"))) {
        token = lexer.advance();
    }
    let word: Cow<'a, str> = match (token.kind, token.text.as_bytes()) {
        (TokenKind::Word, b"true" | b"false" | b"True" | b"False") => return None,
        (TokenKind::Word, _) => token.text.into(),
        (TokenKind::String, all) if all.contains(&b'\\') => {
            unescaped(token.text, lexer.language)?.into()
        }
        (TokenKind::String, [open @ (b'"' | b'\''), inside @ .., close]) if open == close => {
            Some(&token.text[1..=inside.len()])
                .filter(|word| !word.contains(char::from(*open)))?
                .into()
        }
        _ => return None,
    };
    let next: Token<'a> = lexer.peek();
    (next.closes() || matches!(next.text, "," | ";")).then_some((token.kind, word))
}

/// The text of a string that has escapes. Outside JSON, only those that mean the same in every
/// language are read.
fn unescaped(string: &str, language: CodeLanguage) -> Option<String> {
    let without_pairs: String = string.replace("\\\\", "");
    let are_common: bool =
        without_pairs.split('\\').skip(1).all(|rest| rest.starts_with(['n', 'r', 't', '"']));
    (language == Json || are_common).then(|| serde_json::from_str(string).ok())?
}

const UNKNOWN_CAST: &str = "is a cast to a type that is not known here";

/// Converts a number as a cast does. `whole_cast` is what an error quotes.
fn cast(
    number: SourceNumber,
    to: Option<ElementType>,
    whole_cast: Token<'_>,
) -> Result<Literal, Diagnostic> {
    let to: ElementType = to.ok_or_else(|| whole_cast.refuse(UNKNOWN_CAST))?;
    let number: SourceNumber = to.convert(number).map_err(|clause| whole_cast.refuse(clause))?;
    Ok(Literal { number, unsigned_bits: to.unsigned_bits() })
}

/// The error for a token where a value should be.
fn unexpected_value(token: Token<'_>, language: CodeLanguage) -> Diagnostic {
    let beyond_literals = |what: &str| not_a_literal(token, what, language);
    token.refuse(match (token.kind, token.text) {
        (_, "null" | "None") => "is a missing value; give every entry a number",
        (_, "NaN" | "nan" | "Infinity" | "inf") => "is not a finite number",
        (TokenKind::Word, _) => return beyond_literals("is a macro or a name"),
        (TokenKind::String, _) => {
            return token.refuse(message!(
                "is a string, not a number; {} and {} take one alone, with no escapes but \\n, \\r, \\t, \
                 \\\" and \\\\, and so does {}",
                Spec::LABELS,
                Spec::TYPE.of("text"),
                Spec::KEY_TYPE.of("text")
            ));
        }
        (TokenKind::Directive, _) => return beyond_literals("is within the array"),
        (_, "[" | ".") => return beyond_literals("starts a designator"),
        (_, "{") => "opens an object or a structure, where a number should be",
        (_, ",") => "has no value before it",
        _ if token.closes() => "comes where a value should be",
        _ => return beyond_literals("starts an expression"),
    })
}

/// The error for a token where a comma or the closing bracket should be.
pub(super) fn after_value(token: Token<'_>, language: CodeLanguage) -> Diagnostic {
    match token.kind {
        TokenKind::Directive => unexpected_value(token, language),
        TokenKind::Number | TokenKind::Character => token.refuse("has no comma before it"),
        _ if token.opens() => token.refuse("has no comma before it"),
        _ if token.closes() || token.text == ";" => token.refuse("does not close the last bracket"),
        _ => not_a_literal(token, "makes an expression", language),
    }
}

fn not_a_literal(token: Token<'_>, what: &str, language: CodeLanguage) -> Diagnostic {
    let way_out: Message =
        if language == C { ask_the_compiler() } else { "write its value".into() };
    token.refuse(message!("{what}, and only literals are read; {}", way_out))
}
