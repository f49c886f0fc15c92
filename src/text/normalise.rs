//! Normalises the characters that count as ASCII ones: full-width digits and punctuation, no-break
//! spaces and minus signs.
//!
//! Chinese and Japanese input methods type `１２，３` where `12,3` is meant. This is a small part of
//! Unicode's compatibility normalisation (NFKC), with the minus sign added. It works on bytes, and
//! leaves any that are not UTF-8 as they are.

use std::borrow::Cow;

/// The ASCII byte that a character stands for, if any.
fn ascii_form(character: char) -> Option<u8> {
    match character {
        '０'..='９' => Some(b'0' + (character as u32 - '０' as u32) as u8),
        '，' => Some(b','),
        '．' => Some(b'.'),
        '；' => Some(b';'),
        '＋' => Some(b'+'),
        '−' | '－' => Some(b'-'),
        '\u{3000}' | '\u{A0}' | '\u{2007}' | '\u{202F}' => Some(b' '),
        _ => None,
    }
}

/// Each byte of the normalised text, with how many bytes of `raw` it stands for.
fn normalised_bytes(raw: &[u8]) -> impl Iterator<Item = (u8, usize)> {
    let mut rest: &[u8] = raw;
    std::iter::from_fn(move || {
        let &first = rest.first()?;
        let replaced = if first.is_ascii() { None } else { replace_first(rest) };
        let (byte, length) = replaced.unwrap_or((first, 1));
        rest = &rest[length..];
        Some((byte, length))
    })
}

/// The ASCII form of the text's first character, if it has one, with that character's length.
fn replace_first(text: &[u8]) -> Option<(u8, usize)> {
    const LONGEST: usize = '０'.len_utf8();
    let character = text[..text.len().min(LONGEST)].utf8_chunks().next()?.valid().chars().next()?;
    Some((ascii_form(character)?, character.len_utf8()))
}

/// The text with each such character replaced. ASCII text is not copied.
#[inline]
pub(super) fn normalised(raw: &[u8]) -> Cow<'_, [u8]> {
    if raw.is_ascii() { raw.into() } else { normalised_bytes(raw).map(|(byte, _)| byte).collect() }
}

/// How many bytes of `raw` make the first `length` bytes of its normalised form.
pub(super) fn raw_length(raw: &[u8], length: usize) -> usize {
    normalised_bytes(raw).take(length).map(|(_, length)| length).sum()
}
