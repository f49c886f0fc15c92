//! A table's value: a whole number that may also be negative or hexadecimal.

use crate::text::number::{self, Flaw};

/// A signed decimal or hex number, or `None` for one beyond 64 bits.
pub(super) fn parse(field: &[u8]) -> Result<Option<i128>, Flaw> {
    let negated = field.strip_prefix(b"-").or_else(|| field.strip_prefix("−".as_bytes()));
    let magnitude = match negated.or_else(|| field.strip_prefix(b"+")) {
        Some([] | [b'+' | b'-', ..]) => return Err(Flaw::NotANumber),
        unsigned => match unsigned.unwrap_or(field) {
            [b'0', b'x' | b'X', hex @ ..]
                if !hex.is_empty() && hex.iter().all(u8::is_ascii_hexdigit) =>
            {
                u64::from_str_radix(&String::from_utf8_lossy(hex), 16).ok()
            }
            decimal => number::value(number::digits(decimal)?),
        },
    };
    let value = magnitude.map(i128::from).map(|size| if negated.is_some() { -size } else { size });
    Ok(value.filter(|&value| value >= i64::MIN.into()))
}

pub(super) fn is_numeric(field: &[u8]) -> bool {
    number::is_numeric(field) || parse(field).is_ok()
}
