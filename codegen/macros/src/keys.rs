//! A function's parameter, and the keys that its patterns stand for.

use std::ops::RangeInclusive;

use dabiao_codegen::builder::TextBudget;
use syn::{
    Error, Expr, ExprLit, FnArg, Ident, Lit, Pat, PatRange, PatType, RangeLimits, Result,
    Signature, Type,
};

const KEY_TYPES: &str = "a key is a `&str`, a `&[u8]`, a `char`, or an integer of up to 64 bits";

pub(crate) enum KeyType {
    String,
    Bytes,
    Number(Numbers),
}

/// The values of an integer type, or the code points of `char`.
pub(crate) struct Numbers {
    name: Ident,
    pub range: RangeInclusive<i128>,
}

/// The name and the type of the one parameter.
pub(crate) fn parameter(signature: &Signature) -> Result<(&Ident, KeyType)> {
    let inputs: Vec<&FnArg> = signature.inputs.iter().collect();
    let [FnArg::Typed(PatType { pat, ty, .. })] = inputs[..] else {
        return Err(Error::new(signature.paren_token.span.join(), "a map takes one key"));
    };
    let Pat::Ident(name) = &**pat else {
        return Err(Error::new_spanned(pat, "the key needs a name"));
    };
    Ok((&name.ident, KeyType::of(ty).ok_or_else(|| Error::new_spanned(ty, KEY_TYPES))?))
}

impl KeyType {
    fn of(ty: &Type) -> Option<Self> {
        match ty {
            // Another macro wraps a type that it passes on.
            Type::Group(group) => Self::of(&group.elem),
            Type::Reference(reference) => match &*reference.elem {
                Type::Path(name) if name.path.is_ident("str") => Some(Self::String),
                Type::Slice(_) => Some(Self::Bytes),
                _ => None,
            },
            Type::Path(name) => Numbers::named(name.path.get_ident()?).map(Self::Number),
            _ => None,
        }
    }

    /// The text of a pattern that has no alternatives.
    pub fn text(&self, pattern: &Pat, budget: &mut TextBudget) -> Result<Vec<u8>> {
        let text: Vec<u8> = match (pattern, self) {
            (Pat::Lit(ExprLit { lit: Lit::Str(text), .. }), _) => text.value().into_bytes(),
            (Pat::Lit(ExprLit { lit: Lit::ByteStr(bytes), .. }), Self::Bytes) => bytes.value(),
            _ => return Err(Error::new_spanned(pattern, "expected a string literal")),
        };
        budget.spend(&text).map_err(|error| Error::new_spanned(pattern, error))?;
        Ok(text)
    }
}

impl Numbers {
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

    /// The keys of a pattern that has no alternatives.
    pub fn keys(&self, pattern: &Pat) -> Result<RangeInclusive<i128>> {
        let (start, limits, end) = match pattern {
            Pat::Lit(ExprLit { lit, .. }) => return self.number(lit).map(|key| key..=key),
            Pat::Range(PatRange { start, limits, end, .. }) => (start, limits, end),
            _ => return Err(Error::new_spanned(pattern, "expected a literal, or a range of two")),
        };
        let bound = |end: &Expr| match end {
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

/// The alternatives of a pattern, or else itself.
pub(crate) fn alternatives(pattern: &Pat) -> Vec<&Pat> {
    match pattern {
        Pat::Or(all) => all.cases.iter().flat_map(alternatives).collect(),
        Pat::Paren(inner) => alternatives(&inner.pat),
        _ => vec![pattern],
    }
}
