//! The hash table that suits a number of keys, and the mixing step that all the hashes here use.
//!
//! A table is always built as `buckets` first, since that finds the repeated keys. If the keys are
//! few, it is then rebuilt as a `perfect` one.

use super::buckets::BucketTable;
use super::perfect::{MAX_MEMBERS, PerfectMember, PerfectTable};

/// An odd number with no pattern in its bits: the fraction of the golden ratio.
const MIXER: u64 = 0x9E37_79B9_7F4A_7C15;

/// A table from hashes to the numbers of entries.
pub(crate) enum HashTable {
    Perfect(PerfectTable),
    Buckets(BucketTable),
}

impl HashTable {
    /// Rebuilds the buckets as a perfect table if the entries are few, with the hashes that
    /// `hash_of` gives. The buckets have settled which entries count, and they stay if no perfect
    /// table is found.
    pub fn new(buckets: BucketTable, entries: usize, hash_of: impl Fn(usize) -> u64) -> Self {
        if entries > MAX_MEMBERS {
            return Self::Buckets(buckets);
        }
        let member =
            |entry: u32| PerfectMember { hash: hash_of(entry as usize), entry: entry as i16 };
        PerfectTable::of(buckets.entries().map(member).collect())
            .map_or(Self::Buckets(buckets), Self::Perfect)
    }

    /// For each hash, the one entry that may have it, or all ones.
    #[inline(always)]
    pub fn find(&self, hashes: &[u64], entries: &mut [u32]) {
        match self {
            Self::Perfect(perfect) => perfect.find(hashes.iter().copied(), entries),
            Self::Buckets(buckets) => buckets.find(hashes, entries),
        }
    }
}

/// Mixes a word's bits: multiplies it by a constant, and XORs the two halves of the full product.
#[inline(always)]
pub(super) fn folded_multiply(word: u64) -> u64 {
    let product: u128 = u128::from(word) * u128::from(MIXER);
    product as u64 ^ (product >> 64) as u64
}
