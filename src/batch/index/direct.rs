//! The index of single keys that lie close together, as ids with some gaps do. It is a direct-address
//! table: an array with a place for every key from the least to the greatest.

use super::buckets::Repeat;
use super::{Number, prefetch_each};

/// With so many places for each key, the array is no larger than a hash table would be.
const MOST_PLACES_A_KEY: u64 = 4;

/// So small an array is quick to fill, and stays in the cache.
const FREE_PLACES: u64 = 1 << 12;

pub(crate) struct Direct {
    least: i128,
    /// The last place is for all keys outside, and has no entry.
    entries: Vec<u32>,
}

impl Direct {
    /// `span` is the distance from the least key to the greatest.
    pub fn suits(keys: usize, span: u64) -> bool {
        span < MOST_PLACES_A_KEY * keys as u64 + FREE_PLACES
    }

    /// Each key is given as its low 64 bits. Of several entries with one key, the first is kept.
    pub fn of(keys: &[u64], least: i128, span: u64) -> (Self, Vec<Repeat>) {
        let (mut direct, mut repeats) =
            (Self { least, entries: vec![u32::MAX; span as usize + 2] }, Vec::new());
        for (later, &key) in keys.iter().enumerate() {
            match direct.entry_mut(key) {
                free @ &mut u32::MAX => *free = later as u32,
                earlier => repeats.push(Repeat { earlier: *earlier as usize, later }),
            }
        }
        (direct, repeats)
    }

    /// For a key that is within the span.
    pub fn entry_mut(&mut self, key: u64) -> &mut u32 {
        &mut self.entries[key.wrapping_sub(self.least as u64) as usize]
    }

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
