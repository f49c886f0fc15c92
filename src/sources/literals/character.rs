//! The value of a character literal in C or Rust: `'A'` is 65, and `'\n'` is 10.
//!
//! Beyond ASCII, C leaves much to the compiler. So `'\xFF'` is taken only where the array's type
//! keeps just its low 8 bits, which are the same whether `char` has a sign or not.

use super::CodeLanguage::{self, C, Rust};
use super::types::ElementType;

/// The code of a literal, with its quotes and any prefix. `element` is the type that takes it. The
/// error is a clause.
pub(super) fn parse(
    text: &str,
    language: CodeLanguage,
    element: ElementType,
) -> Result<u32, &'static str> {
    const MALFORMED: &str = "is not one character";
    let (prefix, rest): (&str, &str) = text.split_once('\'').ok_or(MALFORMED)?;
    let inside: &str = rest.strip_suffix('\'').ok_or(MALFORMED)?;
    let code: u32 = match inside.strip_prefix('\\') {
        Some(escape) => escaped(escape, language),
        None => inside.parse::<char>().ok().map(u32::from),
    }
    .ok_or(MALFORMED)?;
    let is_byte: bool =
        code <= 0xFF && inside.starts_with('\\') && !inside[1..].starts_with(['u', 'U']);
    match (language, prefix) {
        _ if code < 0x80 => Ok(code),
        (Rust, "") | (C, "U") => Ok(code),
        (C, "u" | "L") if code <= 0xFFFF => Ok(code),
        (Rust, "b") | (C, "u8") if is_byte => Ok(code),
        (C, "") if is_byte && element.wraps_within(8) => Ok(code),
        _ => Err("is beyond ASCII, where its value depends on the compiler; write the number"),
    }
}

/// The code of an escape, given without its backslash.
fn escaped(escape: &str, language: CodeLanguage) -> Option<u32> {
    let number = |digits: &str, radix: u32| {
        u32::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))
    };
    match (escape.split_at_checked(1)?, language) {
        (("n", ""), _) => Some(0x0A),
        (("r", ""), _) => Some(0x0D),
        (("t", ""), _) => Some(0x09),
        (("0", ""), _) => Some(0),
        (("\\" | "'" | "\"", ""), _) | (("?", ""), C) => escape.chars().next().map(u32::from),
        (("a", ""), C) => Some(0x07),
        (("b", ""), C) => Some(0x08),
        (("e", ""), C) => Some(0x1B),
        (("f", ""), C) => Some(0x0C),
        (("v", ""), C) => Some(0x0B),
        (("x", digits), _) => number(digits, 16),
        (("u", braced), Rust) => {
            number(&braced.strip_prefix('{')?.strip_suffix('}')?.replace('_', ""), 16)
        }
        (("u", digits), C) if digits.len() == 4 => number(digits, 16),
        (("U", digits), C) if digits.len() == 8 => number(digits, 16),
        (_, C) if escape.len() <= 3 => number(escape, 8),
        _ => None,
    }
}
