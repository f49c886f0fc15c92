//! The index of single numbers that lie far apart. They are hashed, so that they need no sorting.
//!
//! A key is hashed as its distance from the least one. Where it can, the hash is made one-to-one,
//! so that a match in the table proves the key, and the keys need not be stored or read:
//!
//! | the table | what it compares | so the keys are |
//! |---|---|---|
//! | perfect | a one-to-one hash of all 64 bits | dropped |
//! | buckets, with distances of up to 32 bits | a tag, which is the distance | dropped |
//! | buckets, with greater distances | a tag, which other distances share | kept, and compared |

use super::hash_table::{HashTable, folded_multiply};
use super::{Number, absent_mask, prefetch_each, present_if_within};

/// A hash table over the distances of a table's keys from the least one.
pub(crate) struct NumberHashIndex {
    pub least: i128,
    /// The greatest distance.
    pub span: u64,
    pub seed: u64,
    pub table: HashTable,
    /// The low 64 bits of each entry's key. This is empty if a match in the hash table proves
    /// those.
    pub keys: Vec<u64>,
}

impl NumberHashIndex {
    /// The hash for buckets. Its high half is mixed, and its low half is the tag. A distance of up
    /// to 32 bits is its own tag.
    #[inline(always)]
    pub fn hash(distance: u64, seed: u64) -> u64 {
        // Only the high half of a product has every bit of its factor in it.
        let tag = (distance ^ ((distance >> 32).wrapping_mul(seed) >> 32)) as u32;
        (folded_multiply(distance ^ seed) & !u64::from(u32::MAX)) | u64::from(tag)
    }

    /// The hash for a perfect table. Multiplying by an odd number is one-to-one, so no two
    /// distances share it. The seed is added too, or the least key's hash would be 0, which no
    /// pilot moves to another slot.
    #[inline(always)]
    pub fn whole_hash(distance: u64, seed: u64) -> u64 {
        distance.wrapping_add(seed).wrapping_mul(seed | 1)
    }

    /// Gives each of at most `MOST` keys its entry, or all ones.
    #[inline(always)]
    pub fn find<const MOST: usize, N: Number>(&self, keys: &[N], entries: &mut [u32]) {
        let Self { least, span, seed, .. } = *self;
        let keys = || keys.iter().map(Number::number);
        let distances = keys().map(|key| (key as u64).wrapping_sub(least as u64));
        match &self.table {
            HashTable::Perfect(perfect) => {
                perfect.find(distances.map(|distance| Self::whole_hash(distance, seed)), entries)
            }
            HashTable::Buckets(buckets) => {
                let hashes: &mut [u64] = &mut [0; MOST][..entries.len()];
                for (hash, distance) in hashes.iter_mut().zip(distances) {
                    *hash = Self::hash(distance, seed);
                }
                buckets.find(hashes, entries);
            }
        }
        // A key outside the span may share its tag, or its low 64 bits, with one within. But a
        // perfect table has compared all 64 bits, which is enough if no key can wrap.
        let is_proved: bool = matches!(self.table, HashTable::Perfect(_))
            && N::never_wraps(least, least + i128::from(span));
        if !is_proved {
            for (entry, key) in entries.iter_mut().zip(keys()) {
                *entry = present_if_within(key.wrapping_sub(least), span.into(), *entry);
            }
        }
        if self.keys.is_empty() {
            return;
        }
        prefetch_each(&self.keys, entries.iter().map(|&entry| entry as usize));
        for (entry, key) in entries.iter_mut().zip(keys()) {
            let listed: u64 = self.keys[(*entry & !absent_mask(*entry)) as usize];
            *entry |= u32::from(listed != key as u64).wrapping_neg();
        }
    }
}

#[test]
fn a_small_table_gets_a_perfect_hash_wherever_its_least_key_lands() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..40 {
        let seed: u64 = random.u64(..);
        let distances = [0].into_iter().chain((1..1000).map(|_| random.u64(1..1 << 50)));
        let member = |(distance, entry)| super::perfect::PerfectMember {
            hash: NumberHashIndex::whole_hash(distance, seed),
            entry,
        };
        assert!(
            super::perfect::PerfectTable::of(distances.zip(0..).map(member).collect()).is_some()
        );
    }
}
