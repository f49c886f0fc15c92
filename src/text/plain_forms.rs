//! Characters that count as their ASCII forms: full-width ones, no-break spaces and minus signs.

use std::borrow::Cow;

fn plain_form(character: char) -> Option<u8> {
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

/// For each byte of the plain text, that byte and how many of `raw` it stands for.
fn plain_bytes(raw: &[u8]) -> impl Iterator<Item = (u8, usize)> {
    let mut rest: &[u8] = raw;
    std::iter::from_fn(move || {
        let &first = rest.first()?;
        let replaced = if first.is_ascii() { None } else { replace_first(rest) };
        let (byte, length) = replaced.unwrap_or((first, 1));
        rest = &rest[length..];
        Some((byte, length))
    })
}

fn replace_first(text: &[u8]) -> Option<(u8, usize)> {
    const LONGEST: usize = '０'.len_utf8();
    let character = text[..text.len().min(LONGEST)].utf8_chunks().next()?.valid().chars().next()?;
    Some((plain_form(character)?, character.len_utf8()))
}

#[inline]
pub(super) fn in_plain_forms(raw: &[u8]) -> Cow<'_, [u8]> {
    if raw.is_ascii() { raw.into() } else { plain_bytes(raw).map(|(byte, _)| byte).collect() }
}

/// How much of `raw` lies behind the first `length` bytes of its plain form.
pub(super) fn raw_length(raw: &[u8], length: usize) -> usize {
    plain_bytes(raw).take(length).map(|(_, length)| length).sum()
}
