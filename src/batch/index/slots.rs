//! The hash table that suits a number of keys.

use super::buckets::Buckets;
use super::perfect::{MOST_MEMBERS, Member, Perfect};

pub(crate) enum Slots {
    Few(Perfect),
    Many(Buckets),
}

impl Slots {
    /// The buckets have settled which entries count. A perfect table takes those over if they are few, with
    /// the hashes that `hash_of` gives them.
    pub fn new(buckets: Buckets, entries: usize, hash_of: impl Fn(usize) -> u64) -> Self {
        if entries > MOST_MEMBERS {
            return Self::Many(buckets);
        }
        let member = |entry: u32| Member { hash: hash_of(entry as usize), entry: entry as i16 };
        Perfect::of(buckets.entries().map(member).collect()).map_or(Self::Many(buckets), Self::Few)
    }

    /// For each hash, the one entry that may have it, or all ones.
    #[inline(always)]
    pub fn find(&self, hashes: &[u64], entries: &mut [u32]) {
        match self {
            Self::Few(perfect) => perfect.find(hashes.iter().copied(), entries),
            Self::Many(buckets) => buckets.find(hashes, entries),
        }
    }
}
