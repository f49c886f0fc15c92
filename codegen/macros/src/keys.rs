//! A function's parameter, and the keys that its patterns stand for.
//!
//! Every pattern becomes a range of `i128`, so that `segments` can find overlaps in one way for all
//! types. An integer or a `char` is its own number. A text is numbered when it is first seen, and
//! becomes the range of just that number.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use dabiao_codegen::builder::TextBudget;
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};
use syn::{
    Error, Expr, ExprLit, FnArg, Ident, Lit, Pat, PatRange, PatType, RangeLimits, Result,
    Signature, Type,
};

use crate::brackets::unbracketed;

/// The code points that no `char` can be.
const SURROGATES: RangeInclusive<i128> = 0xD800..=0xDFFF;

/// The message for a parameter of any other type.
const KEY_TYPES: &str = "a key is a `&str`, a `&[u8]`, a `char`, or an integer of up to 64 bits";

/// The type of a map's parameter: `&str`, `&[u8]`, or an integer or `char`.
pub(crate) enum MapKeyType {
    String,
    Bytes,
    Number(NumberType),
}

/// An integer type or `char`.
pub(crate) struct NumberType {
    name: Ident,
    /// The type's values or code points. `usize` and `isize` are taken to have 64 bits.
    pub range: RangeInclusive<i128>,
}

/// The keys of text, numbered in the order in which they are written.
#[derive(Default)]
pub(crate) struct TextKeyList {
    ignores_case: bool,
    /// Each key as it was first written, by its number.
    spellings: Vec<Vec<u8>>,
    /// The number of each key, which is in lower case here if its case is ignored.
    numbers: BTreeMap<Vec<u8>, usize>,
    budget: TextBudget,
}

/// The name and the type of the one parameter.
pub(crate) fn parameter(signature: &Signature) -> Result<(&Ident, MapKeyType)> {
    let inputs: Vec<&FnArg> = signature.inputs.iter().collect();
    let [FnArg::Typed(PatType { pat, ty, .. })] = inputs[..] else {
        return Err(Error::new(signature.paren_token.span.join(), "a map takes one key"));
    };
    let Pat::Ident(name) = &**pat else {
        return Err(Error::new_spanned(pat, "the key needs a name"));
    };
    Ok((&name.ident, MapKeyType::of(ty).ok_or_else(|| Error::new_spanned(ty, KEY_TYPES))?))
}

/// The type within any parentheses or invisible brackets. Another macro puts the latter around a
/// type that it passes on.
pub(crate) fn ungrouped(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => ungrouped(&group.elem),
        Type::Paren(paren) => ungrouped(&paren.elem),
        _ => ty,
    }
}

impl MapKeyType {
    fn of(ty: &Type) -> Option<Self> {
        match ungrouped(ty) {
            Type::Reference(reference) => match ungrouped(&reference.elem) {
                Type::Path(name) if name.path.is_ident("str") => Some(Self::String),
                Type::Slice(_) => Some(Self::Bytes),
                _ => None,
            },
            Type::Path(name) => NumberType::named(name.path.get_ident()?).map(Self::Number),
            _ => None,
        }
    }

    /// The keys of a pattern that has no alternatives. A text is given by its number in `texts`.
    pub fn keys(&self, pattern: &Pat, texts: &mut TextKeyList) -> Result<RangeInclusive<i128>> {
        let text: Vec<u8> = match (pattern, self) {
            (_, Self::Number(numbers)) => return numbers.keys(pattern),
            (Pat::Lit(ExprLit { lit: Lit::Str(text), .. }), _) => text.value().into_bytes(),
            (Pat::Lit(ExprLit { lit: Lit::ByteStr(bytes), .. }), Self::Bytes) => bytes.value(),
            _ => return Err(Error::new_spanned(pattern, "expected a string literal")),
        };
        texts.budget.spend(&text).map_err(|error| Error::new_spanned(pattern, error))?;
        let number = texts.number(text) as i128;
        Ok(number..=number)
    }

    /// The type of a key in what `NAME_entries()` yields.
    pub fn entry_type(&self) -> TokenStream {
        match self {
            Self::String => quote!(&'static str),
            Self::Bytes => quote!(&'static [u8]),
            Self::Number(NumberType { name, .. }) => quote!(#name),
        }
    }

    /// The keys as Rust tokens: a text's literal, or a pair of the first and the last number.
    /// `None` for a range that has only surrogates.
    pub fn to_literal(
        &self,
        keys: &RangeInclusive<i128>,
        texts: &TextKeyList,
    ) -> Option<TokenStream> {
        Some(match self {
            Self::String => String::from_utf8_lossy(texts.spelling_of(keys)).to_token_stream(),
            Self::Bytes => Literal::byte_string(texts.spelling_of(keys)).to_token_stream(),
            Self::Number(numbers) => {
                let keys =
                    Some(numbers.without_surrogate_ends(keys)).filter(|keys| !keys.is_empty())?;
                let [first, last] = [keys.start(), keys.end()].map(|&end| numbers.to_literal(end));
                quote!((#first, #last))
            }
        })
    }
}

impl TextKeyList {
    pub fn new(ignores_case: bool) -> Self {
        Self { ignores_case, ..Self::default() }
    }

    /// The text's number, which is a new one unless the same key has been seen.
    fn number(&mut self, text: Vec<u8>) -> usize {
        let compared = if self.ignores_case { text.to_ascii_lowercase() } else { text.clone() };
        *self.numbers.entry(compared).or_insert_with(|| {
            self.spellings.push(text);
            self.spellings.len() - 1
        })
    }

    /// The text whose range [`MapKeyType::keys`] gave as `keys`.
    pub fn spelling_of(&self, keys: &RangeInclusive<i128>) -> &[u8] {
        &self.spellings[*keys.start() as usize]
    }
}

impl NumberType {
    /// The type of this name, or `None` if a key cannot have it.
    fn named(name: &Ident) -> Option<Self> {
        let unsigned = |bits: u32| 0..=(1 << bits) - 1;
        let signed = |bits: u32| -1 << (bits - 1)..=(1 << (bits - 1)) - 1;
        let range: RangeInclusive<i128> = match name.to_string().as_str() {
            "char" => 0..=u32::from(char::MAX).into(),
            "u8" => unsigned(8),
            "u16" => unsigned(16),
            "u32" => unsigned(32),
            "u64" | "usize" => unsigned(64),
            "i8" => signed(8),
            "i16" => signed(16),
            "i32" => signed(32),
            "i64" | "isize" => signed(64),
            _ => return None,
        };
        Some(Self { name: name.clone(), range })
    }

    /// For a `char`, the range with each end moved inwards past any surrogates, which may leave it
    /// empty. For an integer, the range itself.
    pub fn without_surrogate_ends(&self, keys: &RangeInclusive<i128>) -> RangeInclusive<i128> {
        let moved = |end: i128, to: i128| match self.name == "char" && SURROGATES.contains(&end) {
            true => to,
            false => end,
        };
        moved(*keys.start(), SURROGATES.end() + 1)..=moved(*keys.end(), SURROGATES.start() - 1)
    }

    /// One key as Rust tokens. An integer type's ends are written as `MIN` and `MAX`, since those
    /// of `usize` depend on the target.
    fn to_literal(&self, key: i128) -> TokenStream {
        let name: &Ident = &self.name;
        match char::from_u32(key as u32) {
            Some(character) if name == "char" => quote!(#character),
            _ if key == *self.range.start() => quote!(#name::MIN),
            _ if key == *self.range.end() => quote!(#name::MAX),
            _ => Literal::i128_unsuffixed(key).to_token_stream(),
        }
    }

    /// The keys of a literal or of a range pattern.
    fn keys(&self, pattern: &Pat) -> Result<RangeInclusive<i128>> {
        let (start, limits, end) = match pattern {
            Pat::Lit(ExprLit { lit, .. }) => return self.number(lit).map(|key| key..=key),
            Pat::Range(PatRange { start, limits, end, .. }) => (start, limits, end),
            _ => return Err(Error::new_spanned(pattern, "expected a literal, or a range of two")),
        };
        let bound = |end: &Expr| match unbracketed(end) {
            Expr::Lit(ExprLit { lit, .. }) => self.number(lit),
            _ => Err(Error::new_spanned(
                end,
                "expected a literal: a macro cannot see a constant's value",
            )),
        };
        let is_open: bool = matches!(limits, RangeLimits::HalfOpen(_));
        let first: i128 = start.as_deref().map_or(Ok(*self.range.start()), bound)?;
        let last: i128 = match end {
            Some(end) => bound(end)? - i128::from(is_open),
            None => *self.range.end(),
        };
        if first > last {
            return Err(Error::new_spanned(pattern, "this range has no keys"));
        }
        Ok(first..=last)
    }

    /// The value of a literal, which must be of this type.
    fn number(&self, literal: &Lit) -> Result<i128> {
        let name: &Ident = &self.name;
        let number: i128 = match literal {
            Lit::Char(character) if name == "char" => u32::from(character.value()).into(),
            Lit::Byte(byte) if name == "u8" => byte.value().into(),
            Lit::Int(integer)
                if name != "char" && (integer.suffix().is_empty() || name == integer.suffix()) =>
            {
                integer.base10_parse()?
            }
            _ => {
                return Err(Error::new_spanned(
                    literal,
                    format!("expected a literal of type `{name}`"),
                ));
            }
        };
        if !self.range.contains(&number) {
            return Err(Error::new_spanned(literal, format!("this key does not fit in `{name}`")));
        }
        Ok(number)
    }
}

/// The parts of `a | b | c`, or else just the pattern itself.
pub(crate) fn alternatives(pattern: &Pat) -> Vec<&Pat> {
    match pattern {
        Pat::Or(all) => all.cases.iter().flat_map(alternatives).collect(),
        Pat::Paren(inner) => alternatives(&inner.pat),
        _ => vec![pattern],
    }
}
