//! The index of keys that are text. A hash finds one entry at most, whose key is then compared with
//! the query.

use super::absence;
use super::slots::Slots;
use super::texts::Texts;
use crate::batch::append::{PIECE, Padded};

/// A 1 in each byte.
const ONES: u128 = u128::MAX / 0xFF;

/// An odd number with no pattern in its bits: the fraction of the golden ratio.
const MIXER: u64 = 0x9E37_79B9_7F4A_7C15;

/// How keys are hashed and compared: a piece at a time, so that few have a branch on their length.
#[derive(Clone, Copy)]
pub(crate) struct Hashing {
    pub seed: u64,
    pub ignores_case: bool,
}

pub(crate) struct Hashed {
    pub hashing: Hashing,
    pub slots: Slots,
    /// The key of each entry, in [its one form](super::text_key).
    pub keys: Texts,
    pub columns: usize,
}

impl Hashing {
    #[inline(always)]
    pub fn hash(self, key: Padded<'_>) -> u64 {
        // The seed multiplies the length, or a key's bytes could cancel that under every seed.
        let mut hash: u64 = (self.seed | 1).wrapping_mul(2 * key.length as u64 + 1);
        let mut start: usize = 0;
        loop {
            let piece: u128 = self.piece(key, start);
            hash = folded_product(folded_product(hash ^ piece as u64) ^ (piece >> 64) as u64);
            start += PIECE;
            if start >= key.length {
                return hash;
            }
        }
    }

    #[inline(always)]
    pub fn are_equal(self, one: Padded<'_>, other: Padded<'_>) -> bool {
        // Cut to one length, both take the same mask.
        let length: usize = one.length.min(other.length);
        let [left, right] = [Padded { length, ..one }, Padded { length, ..other }];
        let (mut differences, mut start): (u128, usize) = (0, 0);
        loop {
            differences |= self.piece(left, start) ^ self.piece(right, start);
            start += PIECE;
            if start >= length {
                return (one.length == other.length) & (differences == 0);
            }
        }
    }

    /// The bytes from `start` on, with zeros past the key's end.
    #[inline(always)]
    fn piece(self, key: Padded<'_>, start: usize) -> u128 {
        let load =
            |bytes: &[u8]| u128::from_le_bytes(*bytes.first_chunk().expect("a key is padded"));
        let kept: usize = PIECE.min(key.length - start);
        let piece: u128 = load(&key.bytes[start..]) & load(&KEEP_FIRST[PIECE - kept..]);
        if self.ignores_case { in_small_letters(piece) } else { piece }
    }
}

/// A piece from any place in this is a mask that keeps the first so many bytes.
static KEEP_FIRST: [u8; 2 * PIECE] = {
    let (mut masks, mut at) = ([0; 2 * PIECE], 0);
    while at < PIECE {
        masks[at] = u8::MAX;
        at += 1;
    }
    masks
};

#[inline(always)]
pub(super) fn folded_product(word: u64) -> u64 {
    let product: u128 = u128::from(word) * u128::from(MIXER);
    product as u64 ^ (product >> 64) as u64
}

/// Only ASCII letters change. Each sum sets a byte's top bit if the rest has reached a bound.
#[inline(always)]
fn in_small_letters(bytes: u128) -> u128 {
    let has_reached = |bound: u8| (bytes & (ONES * 0x7F)) + ONES * u128::from(0x80 - bound);
    let capitals: u128 = has_reached(b'A') & !has_reached(b'Z' + 1) & !bytes & (ONES * 0x80);
    bytes | (capitals >> 2)
}

impl Hashed {
    /// `key_of` gives each of at most `MOST` queries.
    #[inline(always)]
    pub fn find<'a, const MOST: usize>(
        &self,
        key_of: impl Fn(usize) -> Padded<'a>,
        entries: &mut [u32],
    ) {
        let hashing: Hashing = self.hashing;
        let hashes: &mut [u64] = &mut [0; MOST][..entries.len()];
        for (query, hash) in hashes.iter_mut().enumerate() {
            *hash = hashing.hash(key_of(query));
        }
        self.slots.find(hashes, entries);
        self.keys.prefetch(entries);
        for (query, entry) in entries.iter_mut().enumerate() {
            let listed: Padded<'_> = self.keys.padded((*entry & !absence(*entry)) as usize);
            *entry |= u32::from(!hashing.are_equal(key_of(query), listed)).wrapping_neg();
        }
    }
}
