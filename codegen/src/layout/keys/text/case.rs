//! Ignores the case of ASCII letters, in one byte or in a word of them, with no branch or table.

use crate::program::{Body, Expr, Text};

/// The bit that a small letter has, and a capital lacks.
const CASE_BIT: u8 = 0x20;

/// What a hash does to the bytes that it is given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Folding {
    None,
    /// It sets the case bit of every byte. That takes one step, but confuses `[` with `{`.
    Coarse,
    Exact,
}

/// How a comparison tells which of a stored key's bytes are letters.
#[derive(Clone, Copy)]
pub(super) enum Letters {
    /// Case counts, so it need not.
    Unmarked,
    /// No other byte of any key has the bit above the case bit.
    ByOneBit,
    ByRange,
}

impl Folding {
    /// Those that may tell the keys apart, the quickest first.
    pub fn choices(ignores_case: bool) -> &'static [Self] {
        if ignores_case { &[Self::Coarse, Self::Exact] } else { &[Self::None] }
    }

    /// What it makes of a byte of a stored key, whose letters are small already.
    pub fn of_stored(self, byte: u8) -> u8 {
        if self == Self::Coarse { byte | CASE_BIT } else { byte }
    }

    /// `bytes` has so many.
    pub fn apply(self, body: &mut Body<'_>, bytes: &Expr, count: u32) -> Expr {
        let coarse: Expr = bytes | in_each(CASE_BIT, count);
        match self {
            Self::None => bytes.clone(),
            Self::Coarse => coarse,
            Self::Exact => {
                let lowered: Expr = body.bind("lowered", coarse);
                bytes | case_bits(body, &lowered, count)
            }
        }
    }
}

impl Letters {
    pub fn of(keys: &[Text], ignores_case: bool) -> Self {
        let is_told = |byte: &u8| byte.is_ascii_lowercase() || byte & (CASE_BIT << 1) == 0;
        match ignores_case {
            false => Self::Unmarked,
            true if keys.iter().flatten().all(is_told) => Self::ByOneBit,
            true => Self::ByRange,
        }
    }

    /// It is zero only if `given` is a spelling of `stored`. Both have so many bytes.
    pub fn differences(self, body: &mut Body<'_>, given: &Expr, stored: Expr, count: u32) -> Expr {
        if let Self::Unmarked = self {
            return given ^ stored;
        }
        let stored: Expr = body.bind("stored", stored);
        let free_bits: Expr = match self {
            Self::ByOneBit => (&stored >> 1) & in_each(CASE_BIT, count),
            _ => case_bits(body, &stored, count),
        };
        (given | free_bits) ^ stored
    }
}

/// The case bit of each byte that is a small letter. Two sums carry into a byte's top bit: one from
/// `a` on, and the other from past `z` on.
fn case_bits(body: &mut Body<'_>, bytes: &Expr, count: u32) -> Expr {
    let (top_bits, ascii) =
        (in_each(0x80, count), body.bind("ascii", bytes & in_each(0x7f, count)));
    let [from_a, past_z] = [b'a', b'z' + 1].map(|first| &ascii + in_each(0x80 - first, count));
    body.bind("letters", ((from_a ^ past_z) & (bytes ^ top_bits) & top_bits) >> 2)
}

fn in_each(byte: u8, count: u32) -> i128 {
    (0..count).map(|lane| i128::from(byte) << (8 * lane)).sum()
}
