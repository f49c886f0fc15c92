//! Ignores the case of ASCII letters, with no branch or table.
//!
//! A small letter differs from its capital only in the bit 0x20. Keys are stored in small letters,
//! and a comparison sets that bit in the text wherever the key has a letter. The steps are SWAR
//! (SIMD within a register), so the same ones take one byte or a word of four.
//!
//! ```text
//! given      stored     bit to set   (given | bit) ^ stored
//! Q  0x51    q  0x71    0x20         0, a match
//! [  0x5B    {  0x7B    0            0x20, no match
//! ```
//!
//! A hash need not be so exact: it only has to be the same for all spellings of a key, and to
//! differ between keys. So it has its own, cheaper [`CaseFolding`].

use crate::program::{Body, Expr, Text};

/// The bit that a small letter has, and a capital lacks.
const CASE_BIT: u8 = 0x20;

/// How a hash makes all spellings of a key alike.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CaseFolding {
    /// Case counts, so the bytes are hashed as they are.
    None,
    /// Sets the case bit of every byte. That takes one step, but confuses `[` with `{`.
    Coarse,
    /// Sets the case bit of letters alone.
    Exact,
}

/// How a comparison tells which of a stored key's bytes are letters.
#[derive(Clone, Copy)]
pub(super) enum LetterTest {
    /// Case counts, so there is no need to tell.
    Unneeded,
    /// By the bit 0x40, which in these keys only letters have.
    ByOneBit,
    /// By testing for the range from `a` to `z`.
    ByRange,
}

impl CaseFolding {
    /// The foldings that may tell the keys apart, the quickest first.
    pub fn choices(ignores_case: bool) -> &'static [Self] {
        if ignores_case { &[Self::Coarse, Self::Exact] } else { &[Self::None] }
    }

    /// Folds a byte of a stored key, whose letters are small already.
    pub fn of_stored(self, byte: u8) -> u8 {
        if self == Self::Coarse { byte | CASE_BIT } else { byte }
    }

    /// Writes the steps that fold the `count` bytes in `bytes`.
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

impl LetterTest {
    /// The quickest test that is right for these keys.
    pub fn of(keys: &[Text], ignores_case: bool) -> Self {
        let is_told_by_one_bit =
            |byte: &u8| byte.is_ascii_lowercase() || byte & (CASE_BIT << 1) == 0;
        match ignores_case {
            false => Self::Unneeded,
            true if keys.iter().flatten().all(is_told_by_one_bit) => Self::ByOneBit,
            true => Self::ByRange,
        }
    }

    /// Writes a value that is zero only if `given` is a spelling of `stored`. Both have `count`
    /// bytes.
    pub fn differences(self, body: &mut Body<'_>, given: &Expr, stored: Expr, count: u32) -> Expr {
        if let Self::Unneeded = self {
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

/// Writes a mask with the case bit of each byte that is a small letter. Two sums carry into a
/// byte's top bit: one from `a` on, and the other from past `z` on. They differ only for a letter.
fn case_bits(body: &mut Body<'_>, bytes: &Expr, count: u32) -> Expr {
    let (top_bits, ascii) =
        (in_each(0x80, count), body.bind("ascii", bytes & in_each(0x7f, count)));
    let [from_a, past_z] = [b'a', b'z' + 1].map(|first| &ascii + in_each(0x80 - first, count));
    body.bind("letters", ((from_a ^ past_z) & (bytes ^ top_bits) & top_bits) >> 2)
}

/// A word that has `byte` in each of its `count` bytes.
fn in_each(byte: u8, count: u32) -> i128 {
    (0..count).map(|lane| i128::from(byte) << (8 * lane)).sum()
}
