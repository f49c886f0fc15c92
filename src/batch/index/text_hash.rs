//! The index of keys that are text. A hash table finds one entry at most, whose key is then
//! compared with the query.
//!
//! Most keys are *short*, with fewer than 16 bytes. Such a key is packed into one `u128`, with its
//! length in the top byte, so hashing and comparing it take no loop and no branch:
//!
//! ```text
//! ssh      73 73 68 00 00 00 00 00 00 00 00 00 00 00 00 03
//! long     00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 10     any key of 16 bytes or more
//! ```
//!
//! A batch takes every key through the short steps. Its long keys are listed on the way, and go
//! through loops of their own, a piece of 16 bytes at a time.
//!
//! The hash is a chain of folded multiplications, the mixing step of wyhash and foldhash, from a
//! random seed.

use super::hash_table::{HashTable, folded_multiply};
use super::texts::TextArena;
use super::{absent_mask, prefetch_each};
use crate::batch::append::{PIECE, PaddedText};
use crate::batch::parallel::for_each_parallel;
use crate::vector::{InstructionSet, Native};

/// A 1 in each byte.
const ONES: u128 = u128::MAX / 0xFF;

/// How many bytes past a query to prefetch. Later queries mostly follow in memory, and the
/// processor does not fetch ahead beyond a page by itself.
const READ_AHEAD: usize = 1 << 12;

/// How keys are hashed and compared.
#[derive(Clone, Copy)]
pub(crate) struct TextHasher {
    pub seed: u64,
    pub ignores_case: bool,
}

/// The keys of a table, and a hash table over them.
pub(crate) struct TextHashIndex {
    hasher: TextHasher,
    table: HashTable,
    /// The key of each entry, in [its canonical form](super::text_key).
    pub keys: TextArena,
    /// The same keys, packed. All long keys pack alike, so the entries after the last short key
    /// share one element.
    packed: Vec<u128>,
    /// How many columns make a key.
    pub columns: usize,
}

/// For each length, the mask that keeps a key's own bytes. The last is for long keys, and keeps
/// none.
static OWN_BYTES: [u128; PIECE + 1] = {
    let (mut masks, mut length) = ([0; PIECE + 1], 0);
    while length < PIECE {
        masks[length] = (1 << (8 * length)) - 1;
        length += 1;
    }
    masks
};

impl TextHasher {
    #[inline(always)]
    pub fn hash(self, key: PaddedText<'_>) -> u64 {
        if key.length < PIECE {
            self.of_short(self.packed(key))
        } else {
            self.of_long(key.own_bytes())
        }
    }

    /// The hash of each key, computed on up to `threads` threads.
    pub fn hash_all(self, keys: &TextArena, threads: usize) -> Vec<u64> {
        const KEYS_PER_JOB: usize = 1 << 16;
        let (key_at, mut hashes) = (keys.reader(), vec![0; keys.count()]);
        let jobs = hashes.chunks_mut(KEYS_PER_JOB).zip((0..).step_by(KEYS_PER_JOB));
        for_each_parallel(
            threads.min(keys.count().div_ceil(KEYS_PER_JOB)).max(1),
            jobs,
            |(hashes, first)| {
                for (hash, entry) in hashes.iter_mut().zip(first..) {
                    *hash = self.hash(key_at(entry));
                }
            },
        );
        hashes
    }

    pub fn are_equal(self, one: PaddedText<'_>, other: PaddedText<'_>) -> bool {
        self.packed(one) == self.packed(other)
            && (one.length < PIECE || self.are_equal_long(one.own_bytes(), other.own_bytes()))
    }

    /// A key as one number: a short key's bytes and length, or just the length 16 for any long key.
    #[inline(always)]
    fn packed(self, key: PaddedText<'_>) -> u128 {
        let length: usize = key.length.min(PIECE);
        self.case_folded(load(key.bytes) & OWN_BYTES[length])
            | (length as u128) << (u128::BITS - u8::BITS)
    }

    /// The hash of a short key, from its packed form.
    #[inline(always)]
    fn of_short(self, packed: u128) -> u64 {
        mixed(self.seed, packed)
    }

    /// The hash of a long key. Its last piece ends with the key and may overlap the one before, so
    /// it needs no mask.
    #[inline(always)]
    fn of_long(self, key: &[u8]) -> u64 {
        // The seed multiplies the length, or a key's bytes could cancel that under every seed.
        let mut hash: u64 = (self.seed | 1).wrapping_mul(2 * key.len() as u64 + 1);
        for piece in key[..key.len() - 1].chunks_exact(PIECE) {
            hash = mixed(hash, self.case_folded(load(piece)));
        }
        mixed(hash, self.last_piece(key))
    }

    #[inline(always)]
    fn are_equal_long(self, one: &[u8], other: &[u8]) -> bool {
        if one.len() != other.len() {
            return false;
        }
        let mut differences: u128 = self.last_piece(one) ^ self.last_piece(other);
        for (left, right) in one[..one.len() - 1].chunks_exact(PIECE).zip(other.chunks_exact(PIECE))
        {
            differences |= self.case_folded(load(left)) ^ self.case_folded(load(right));
        }
        differences == 0
    }

    #[inline(always)]
    fn last_piece(self, key: &[u8]) -> u128 {
        self.case_folded(load(&key[key.len() - PIECE..]))
    }

    /// The piece in small letters, if case is ignored.
    #[inline(always)]
    fn case_folded(self, piece: u128) -> u128 {
        if self.ignores_case { in_small_letters(piece) } else { piece }
    }
}

/// The first 16 bytes as a little-endian number, with zeros for any that are lacking.
#[inline(always)]
fn load(bytes: &[u8]) -> u128 {
    bytes.first_chunk().map_or_else(|| load_short(bytes), |&piece| u128::from_le_bytes(piece))
}

/// Loads fewer than 16 bytes. The last keys in a caller's array have no padding after them.
#[cold]
fn load_short(bytes: &[u8]) -> u128 {
    bytes.iter().rev().fold(0, |piece, &byte| piece << 8 | u128::from(byte))
}

/// Mixes both halves of a piece into a hash.
#[inline(always)]
fn mixed(hash: u64, piece: u128) -> u64 {
    folded_multiply(folded_multiply(hash ^ piece as u64) ^ (piece >> 64) as u64)
}

/// Turns the ASCII capitals among 16 bytes into small letters, by SWAR. Each sum sets a byte's top
/// bit if its low seven have reached a bound, and a capital's top bit is then shifted to 0x20.
#[inline(always)]
fn in_small_letters(bytes: u128) -> u128 {
    let has_reached = |bound: u8| (bytes & (ONES * 0x7F)) + ONES * u128::from(0x80 - bound);
    let capitals: u128 = has_reached(b'A') & !has_reached(b'Z' + 1) & !bytes & (ONES * 0x80);
    bytes | (capitals >> 2)
}

impl TextHashIndex {
    /// `table` must hold the entries of these keys, by this hashing.
    pub fn new(hasher: TextHasher, table: HashTable, keys: TextArena, columns: usize) -> Self {
        let key_at = keys.reader();
        let last_short = (0..keys.count()).rfind(|&entry| key_at(entry).length < PIECE);
        let count: usize = keys.count().min(last_short.map_or(1, |entry| entry + 2));
        let packed: Vec<u128> = (0..count).map(|entry| hasher.packed(key_at(entry))).collect();
        Self { hasher, table, keys, packed, columns }
    }

    /// Gives each of at most `MOST` queries its entry, or all ones. `key_of` gives a query by its
    /// place.
    #[inline(always)]
    pub fn find<'a, const MOST: usize>(
        &self,
        key_of: impl Fn(usize) -> PaddedText<'a>,
        entries: &mut [u32],
    ) {
        // Each loop is compiled for both settings, so that none has to test it.
        match self.hasher {
            TextHasher { seed, ignores_case: true } => {
                self.find_by::<MOST>(TextHasher { seed, ignores_case: true }, key_of, entries)
            }
            TextHasher { seed, ignores_case: false } => {
                self.find_by::<MOST>(TextHasher { seed, ignores_case: false }, key_of, entries)
            }
        }
    }

    /// Hashes every query, probes the table for all of them, and then compares the keys: first as
    /// packed, and then the long ones in full.
    #[inline(always)]
    fn find_by<'a, const MOST: usize>(
        &self,
        hasher: TextHasher,
        key_of: impl Fn(usize) -> PaddedText<'a>,
        entries: &mut [u32],
    ) {
        let count: usize = entries.len();
        let (packed, hashes): (&mut [u128], &mut [u64]) =
            (&mut [0; MOST][..count], &mut [0; MOST][..count]);
        let mut are_long: [bool; MOST] = [false; MOST];
        for query in 0..count {
            let key: PaddedText<'_> = key_of(query);
            key.bytes.get(READ_AHEAD).into_iter().for_each(Native::prefetch);
            packed[query] = hasher.packed(key);
            hashes[query] = hasher.of_short(packed[query]);
            are_long[query] = key.length >= PIECE;
        }
        let mut places: [u16; MOST] = [0; MOST];
        let long =
            places_of_true(&are_long[..count], &mut places).iter().map(|&query| usize::from(query));
        for query in long.clone() {
            hashes[query] = hasher.of_long(key_of(query).own_bytes());
        }

        self.table.find(hashes, entries);

        let last: usize = self.packed.len() - 1;
        let listed: &[u128] = &self.packed[..=last];
        prefetch_each(listed, entries.iter().map(|&entry| entry as usize));
        // There are two loops, since in one the compiler would branch on each outcome. Alone, the
        // second is vectorised.
        let differences: &mut [u64] = hashes;
        for ((difference, &entry), &query) in differences.iter_mut().zip(&*entries).zip(&*packed) {
            let bits: u128 = listed[last.min(entry as usize)] ^ query;
            *difference = bits as u64 | (bits >> 64) as u64;
        }
        for (entry, &difference) in entries.iter_mut().zip(&*differences) {
            *entry |= u32::from(difference != 0).wrapping_neg();
        }
        self.keys.prefetch(long.clone().map(|query| entries[query]));
        let listed_at = self.keys.reader();
        for query in long {
            let (key, entry): (&[u8], &mut u32) = (key_of(query).own_bytes(), &mut entries[query]);
            let listed: &[u8] = listed_at((*entry & !absent_mask(*entry)) as usize).own_bytes();
            // A key that has no entry is compared with itself, which spares a branch.
            let listed: &[u8] = [listed, key][absent_mask(*entry) as usize & 1];
            *entry |= u32::from(!hasher.are_equal_long(key, listed)).wrapping_neg();
        }
    }
}

/// Lists in `places` the places at which `truths` is true, and returns that list. A quick first
/// pass finds whether there are any.
#[inline(always)]
fn places_of_true<'a, const MOST: usize>(
    truths: &[bool],
    places: &'a mut [u16; MOST],
) -> &'a [u16] {
    let mut count: usize = 0;
    if truths.iter().fold(false, |any, &truth| any | truth) {
        for (&truth, place) in truths.iter().zip(0..) {
            places[count % MOST] = place;
            count += usize::from(truth);
        }
    }
    &places[..count]
}
