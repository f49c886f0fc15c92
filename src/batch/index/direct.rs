//! The index of single keys that lie close together, as ids with some gaps do.
//!
//! It is a direct-address table: an array with a place for every key from the least to the
//! greatest. For the keys 9, 4 and 7, in that order:
//!
//! ```text
//! key      4  5  6  7  8  9  any other
//! entry    1  -  -  2  -  0  -
//! ```
//!
//! A key outside is clamped to the last place, so a lookup has no branch.

use super::buckets::RepeatedEntry;
use super::{Number, prefetch_each};

/// With up to this many places for each key, the array is no larger than a hash table would be.
const MAX_PLACES_A_KEY: u64 = 4;

/// Any table may have this many more places. So small an array is quick to fill, and stays in the
/// cache.
const FREE_PLACES: u64 = 1 << 12;

/// An array of entries, indexed by a key's distance from the least one.
pub(crate) struct DirectIndex {
    least: i128,
    /// The entry at each place, or all ones. The last place is for all keys outside, and has no
    /// entry.
    entries: Vec<u32>,
}

impl DirectIndex {
    /// Whether this many keys are dense enough. `span` is the distance from the least key to the
    /// greatest.
    pub fn suits(keys: usize, span: u64) -> bool {
        span < MAX_PLACES_A_KEY * keys as u64 + FREE_PLACES
    }

    /// Builds the index from each key's low 64 bits. Of several entries with one key, the first is
    /// kept, and the others are listed.
    pub fn of(keys: &[u64], least: i128, span: u64) -> (Self, Vec<RepeatedEntry>) {
        let (mut direct, mut repeats) =
            (Self { least, entries: vec![u32::MAX; span as usize + 2] }, Vec::new());
        for (later, &key) in keys.iter().enumerate() {
            match direct.entry_mut(key) {
                free @ &mut u32::MAX => *free = later as u32,
                earlier => repeats.push(RepeatedEntry { earlier: *earlier as usize, later }),
            }
        }
        (direct, repeats)
    }

    /// The place of a key that is within the span, given as its low 64 bits.
    pub fn entry_mut(&mut self, key: u64) -> &mut u32 {
        &mut self.entries[key.wrapping_sub(self.least as u64) as usize]
    }

    /// Gives each key its entry, or all ones. Until the last step, `entries` holds the keys'
    /// places.
    #[inline(always)]
    pub fn find<N: Number>(&self, keys: &[N], entries: &mut [u32]) {
        let (least, outside) = (self.least, self.entries.len() - 1);
        let listed: &[u32] = &self.entries[..=outside];
        let never_wraps: bool = N::never_wraps(least, least + outside as i128 - 1);
        for (place, key) in entries.iter_mut().zip(keys.iter().map(Number::number)) {
            *place = match never_wraps {
                true => (key as u64).wrapping_sub(least as u64).min(outside as u64) as u32,
                false => (key.wrapping_sub(least) as u128).min(outside as u128) as u32,
            };
        }
        prefetch_each(listed, entries.iter().map(|&place| place as usize));
        entries.iter_mut().for_each(|entry| *entry = listed[*entry as usize]);
    }
}
