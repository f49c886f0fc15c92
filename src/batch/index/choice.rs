//! Chooses the index that suits a table's keys, and builds it.
//!
//! [`IndexBuilder::index`] takes the first of these that applies:
//!
//! 1. Keys of text are hashed.
//! 2. IPv6 addresses and bands are sorted as 128-bit ranges.
//! 3. Single keys that are consecutive and in order make a grid.
//! 4. Other single keys get a direct-address table if they are dense, and are hashed if not.
//! 5. Ranges are sorted.
//!
//! Building an index also finds the keys that several entries have. Those are an error unless the
//! entries agree, or the user has said which one counts.

use std::hash::{BuildHasher, RandomState};
use std::net::Ipv6Addr;

use super::buckets::{BucketTable, RepeatedEntry};
use super::builder::IndexBuilder;
use super::direct::DirectIndex;
use super::error::{BuildError, RepeatedKey};
use super::grid::{GridIndex, OutOfBounds};
use super::hash_table::HashTable;
use super::number_hash::NumberHashIndex;
use super::overlaps::{Conflict, Duplicates, SIGN_BIAS, Span};
use super::ranges::{Distance, KeyRanges, RangeIndex};
use super::text_hash::{TextHashIndex, TextHasher};
use super::texts::TextArena;
use super::{Index, text_key};
use crate::text::key::BAND_UNIT;

/// Whether two entries have the same value, and so may share a key.
type Agree<'a> = &'a dyn Fn(usize, usize) -> bool;

impl IndexBuilder {
    /// Builds the index. `agree` says whether two entries have the same value.
    pub fn index(mut self, agree: Agree<'_>) -> Result<Index, BuildError> {
        if self.text_keys.count() > 0 {
            return self.index_text_keys(agree);
        }
        if !self.wide.is_empty() {
            return self.index_wide_keys(agree);
        }
        if self.firsts.is_empty() {
            return Err(BuildError::Empty);
        }
        let is_full: bool = self.most - self.least + 1 == self.firsts.len() as i128;
        if self.is_in_order && is_full {
            let grid =
                GridIndex { indices: vec![self.least..=self.most], beyond: OutOfBounds::Absent };
            return Ok(Index::Grid(grid));
        }
        let (firsts, lasts) = (std::mem::take(&mut self.firsts), std::mem::take(&mut self.lasts));
        if lasts.is_empty() {
            return self.index_single_keys(firsts, agree);
        }
        let mut ranges = KeyRanges { least: self.least, firsts, lasts, entries: Vec::new() };
        for key in ranges.firsts.iter_mut().chain(&mut ranges.lasts) {
            *key = key.wrapping_sub(self.least as u64);
        }
        let repeated = |Conflict { key, entries }| {
            let key = RepeatedKey::Number((key ^ SIGN_BIAS) as i128);
            BuildError::Repeated { key, entries }
        };
        let ranges: KeyRanges<u64> =
            self.sorted_and_disjoint(ranges, SIGN_BIAS, agree).map_err(repeated)?;
        Ok(Index::Ranges(RangeIndex::new(ranges)))
    }

    /// Indexes entries that have one key each, given as its low 64 bits.
    fn index_single_keys(self, mut keys: Vec<u64>, agree: Agree<'_>) -> Result<Index, BuildError> {
        let (least, span) = (self.least, (self.most - self.least) as u64);
        let repeated = |entries: [usize; 2]| {
            let key: i128 = least + i128::from(keys[entries[0]].wrapping_sub(least as u64));
            BuildError::Repeated { key: RepeatedKey::Number(key), entries }
        };
        if DirectIndex::suits(keys.len(), span) {
            let (mut direct, repeats) = DirectIndex::of(&keys, least, span);
            let replace = |later: usize| *direct.entry_mut(keys[later]) = later as u32;
            self.resolve_repeats(&repeats, agree, replace).map_err(repeated)?;
            return Ok(Index::Direct(direct));
        }
        let hashes_by_seed = |seed: u64| {
            let keys: &[u64] = &keys;
            move |entry: usize| NumberHashIndex::hash(keys[entry].wrapping_sub(least as u64), seed)
        };
        let is_one_key = |one: usize, other: usize| keys[one] == keys[other];
        let (seed, buckets) =
            self.build_buckets(keys.len(), hashes_by_seed, is_one_key, agree).map_err(repeated)?;
        let table = HashTable::new(buckets, keys.len(), |entry| {
            NumberHashIndex::whole_hash(keys[entry].wrapping_sub(least as u64), seed)
        });
        // A tag tells a distance of 32 bits from all others, and a perfect table any distance, so
        // the keys themselves are not needed.
        if span <= u32::MAX.into() || matches!(table, HashTable::Perfect(_)) {
            keys = Vec::new();
        }
        Ok(Index::NumberHash(NumberHashIndex { least, span, seed, table, keys }))
    }

    fn index_text_keys(mut self, agree: Agree<'_>) -> Result<Index, BuildError> {
        let keys: TextArena = std::mem::replace(&mut self.text_keys, TextArena::new()).close();
        let hasher = |seed: u64| TextHasher { seed, ignores_case: self.ignores_case };
        let hashes_by_seed = |seed: u64| {
            let hashes: Vec<u64> = hasher(seed).hash_all(&keys, self.threads);
            move |entry: usize| hashes[entry]
        };
        let is_one_key =
            |one: usize, other: usize| hasher(0).are_equal(keys.padded(one), keys.padded(other));
        let repeated = |entries: [usize; 2]| {
            let key = RepeatedKey::Text(text_key::shown(keys.get(entries[1])));
            BuildError::Repeated { key, entries }
        };
        let (seed, buckets) = self
            .build_buckets(keys.count(), hashes_by_seed, is_one_key, agree)
            .map_err(repeated)?;
        let table =
            HashTable::new(buckets, keys.count(), |entry| hasher(seed).hash(keys.padded(entry)));
        Ok(Index::TextHash(TextHashIndex::new(hasher(seed), table, keys, self.key_columns)))
    }

    /// Builds buckets, with one seed after another until no key's hash finds a different key.
    /// Returns that seed too. The seeds are random, so that no file can be made to crowd the
    /// buckets. The error is as for [`IndexBuilder::resolve_repeats`].
    fn build_buckets<Hash: Fn(usize) -> u64 + Sync>(
        &self,
        entries: usize,
        hashes_by_seed: impl Fn(u64) -> Hash,
        is_one_key: impl Fn(usize, usize) -> bool,
        agree: Agree<'_>,
    ) -> Result<(u64, BucketTable), [usize; 2]> {
        loop {
            let seed: u64 = RandomState::new().hash_one(entries);
            let hash_of: Hash = hashes_by_seed(seed);
            let (mut buckets, repeats) = BucketTable::of(entries, &hash_of, self.threads);
            if !repeats.iter().all(|repeat| is_one_key(repeat.earlier, repeat.later)) {
                continue;
            }
            self.resolve_repeats(&repeats, agree, |later| buckets.replace(hash_of(later), later))?;
            return Ok((seed, buckets));
        }
    }

    /// Applies the rule for repeated keys. `replace` is called with each later entry that is to
    /// take its key over. The error has the first two entries that give one key different values.
    fn resolve_repeats(
        &self,
        repeats: &[RepeatedEntry],
        agree: Agree<'_>,
        mut replace: impl FnMut(usize),
    ) -> Result<(), [usize; 2]> {
        match self.overlaps.duplicates {
            Some(Duplicates::First) => {}
            Some(Duplicates::Last) => repeats.iter().for_each(|one| replace(one.later)),
            None => {
                let conflicts = repeats.iter().filter(|one| !agree(one.earlier, one.later));
                if let Some(first) = conflicts.min_by_key(|one| one.later) {
                    return Err([first.earlier, first.later]);
                }
            }
        }
        Ok(())
    }

    /// Indexes IPv6 addresses or bands, as ranges of 128-bit keys.
    fn index_wide_keys(mut self, agree: Agree<'_>) -> Result<Index, BuildError> {
        let spans: Vec<[u128; 2]> = std::mem::take(&mut self.wide);
        let lowest: u128 = spans.iter().map(|&[first, _]| first).min().unwrap_or(0);
        let (firsts, lasts) =
            spans.into_iter().map(|[first, last]| (first - lowest, last - lowest)).unzip();
        let ranges = KeyRanges {
            least: lowest.wrapping_sub(self.bias()) as i128,
            firsts,
            lasts,
            entries: Vec::new(),
        };
        let repeated = |Conflict { key, entries }| {
            let shown: String = match self.has_bands {
                true => ((key ^ SIGN_BIAS) as i128 as f64 / BAND_UNIT as f64).to_string(),
                false => Ipv6Addr::from(key).to_canonical().to_string(),
            };
            BuildError::Repeated { key: RepeatedKey::Wide(shown), entries }
        };
        let mut ranges: KeyRanges<u128> =
            self.sorted_and_disjoint(ranges, self.bias(), agree).map_err(repeated)?;
        if self.has_bands {
            // A search finds the last band that starts at or below its key, so every band may run
            // to the end.
            ranges.lasts.fill(u128::MAX - lowest);
        }
        Ok(Index::WideRanges(RangeIndex::new(ranges)))
    }

    /// Sorts the ranges, and resolves their overlaps. With `bias` added, keys have the order of
    /// unsigned numbers.
    fn sorted_and_disjoint<D: Distance>(
        &self,
        mut ranges: KeyRanges<D>,
        bias: u128,
        agree: Agree<'_>,
    ) -> Result<KeyRanges<D>, Conflict> {
        if ranges.are_disjoint() {
            return Ok(ranges);
        }
        ranges.sort();
        if ranges.are_disjoint() {
            return Ok(ranges);
        }
        let base: u128 = (ranges.least as u128).wrapping_add(bias);
        let span = |((&first, &last), &entry): ((&D, &D), &u32)| Span {
            first: base + first.into(),
            last: base + last.into(),
            entry,
        };
        let (firsts, lasts, entries) = Default::default();
        let mut kept = KeyRanges { least: ranges.least, firsts, lasts, entries };
        let keep = |Span { first, last, entry }: Span| {
            kept.firsts.push(D::from_low_bits(first - base));
            kept.lasts.push(D::from_low_bits(last - base));
            kept.entries.push(entry);
        };
        let spans = ranges.firsts.iter().zip(&ranges.lasts).zip(&ranges.entries).map(span);
        self.overlaps.resolve(spans, agree, keep).map(|()| kept)
    }
}
