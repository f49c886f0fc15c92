//! Chooses the index that suits a table's keys, and builds it.
//!
//! [`Keys::index`] takes the first of these that applies:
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

use super::buckets::{Buckets, Repeat};
use super::direct::Direct;
use super::error::{BuildError, Key};
use super::grid::{Beyond, Grid};
use super::hashed::{Hashed, Hashing};
use super::keys::Keys;
use super::overlaps::{Conflict, Duplicates, SIGN_BIAS, Span};
use super::scattered::Scattered;
use super::slots::Slots;
use super::sorted::{Distance, Runs, Sorted};
use super::texts::Texts;
use super::{Index, text_key};
use crate::text::key::BAND_UNIT;

/// Whether two entries have the same value, and so may share a key.
type Agree<'a> = &'a dyn Fn(usize, usize) -> bool;

impl Keys {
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
            let grid = Grid { indices: vec![self.least..=self.most], beyond: Beyond::Nothing };
            return Ok(Index::Grid(grid));
        }
        let (firsts, lasts) = (std::mem::take(&mut self.firsts), std::mem::take(&mut self.lasts));
        if lasts.is_empty() {
            return self.index_single_keys(firsts, agree);
        }
        let mut runs = Runs { least: self.least, firsts, lasts, entries: Vec::new() };
        for key in runs.firsts.iter_mut().chain(&mut runs.lasts) {
            *key = key.wrapping_sub(self.least as u64);
        }
        let runs: Runs<u64> =
            self.in_order(runs, SIGN_BIAS, agree).map_err(|Conflict { key, entries }| {
                BuildError::Repeated { key: Key::Number((key ^ SIGN_BIAS) as i128), entries }
            })?;
        Ok(Index::Sorted(Sorted::new(runs)))
    }

    /// Indexes keys that are no ranges, each given as its low 64 bits.
    fn index_single_keys(self, mut keys: Vec<u64>, agree: Agree<'_>) -> Result<Index, BuildError> {
        let (least, span) = (self.least, (self.most - self.least) as u64);
        let repeated = |entries: [usize; 2]| {
            let key: i128 = least + i128::from(keys[entries[0]].wrapping_sub(least as u64));
            BuildError::Repeated { key: Key::Number(key), entries }
        };
        if Direct::suits(keys.len(), span) {
            let (mut direct, repeats) = Direct::of(&keys, least, span);
            let replace = |later: usize| *direct.entry_mut(keys[later]) = later as u32;
            self.settle(&repeats, agree, replace).map_err(repeated)?;
            return Ok(Index::Direct(direct));
        }
        let hasher = |seed: u64| {
            let keys: &[u64] = &keys;
            move |entry: usize| Scattered::hash(keys[entry].wrapping_sub(least as u64), seed)
        };
        let is_one_key = |one: usize, other: usize| keys[one] == keys[other];
        let (seed, buckets) =
            self.hashed(keys.len(), hasher, is_one_key, agree).map_err(repeated)?;
        let slots = Slots::new(buckets, keys.len(), |entry| {
            Scattered::whole_hash(keys[entry].wrapping_sub(least as u64), seed)
        });
        // A tag tells a distance of 32 bits from all others, and a perfect table any distance, so
        // the keys themselves are not needed.
        if span <= u32::MAX.into() || matches!(slots, Slots::Few(_)) {
            keys = Vec::new();
        }
        Ok(Index::Scattered(Scattered { least, span, seed, slots, keys }))
    }

    fn index_text_keys(mut self, agree: Agree<'_>) -> Result<Index, BuildError> {
        let keys: Texts = std::mem::replace(&mut self.text_keys, Texts::new()).close();
        let hashing = |seed: u64| Hashing { seed, ignores_case: self.ignores_case };
        let hasher = |seed: u64| {
            let hashes: Vec<u64> = hashing(seed).hash_all(&keys, self.threads);
            move |entry: usize| hashes[entry]
        };
        let is_one_key =
            |one: usize, other: usize| hashing(0).are_equal(keys.padded(one), keys.padded(other));
        let (seed, buckets) =
            self.hashed(keys.count(), hasher, is_one_key, agree).map_err(|entries| {
                BuildError::Repeated {
                    key: Key::Text(text_key::shown(keys.get(entries[1]))),
                    entries,
                }
            })?;
        let slots =
            Slots::new(buckets, keys.count(), |entry| hashing(seed).hash(keys.padded(entry)));
        Ok(Index::Hashed(Hashed::new(hashing(seed), slots, keys, self.key_columns)))
    }

    /// Builds buckets, with one seed after another until no key's hash finds a different key.
    /// Returns that seed too. The seeds are random, so that no file can be made to crowd the
    /// buckets. The error is as for [`Keys::settle`].
    fn hashed<Hash: Fn(usize) -> u64 + Sync>(
        &self,
        entries: usize,
        hasher: impl Fn(u64) -> Hash,
        is_one_key: impl Fn(usize, usize) -> bool,
        agree: Agree<'_>,
    ) -> Result<(u64, Buckets), [usize; 2]> {
        loop {
            let seed: u64 = RandomState::new().hash_one(entries);
            let hash_of: Hash = hasher(seed);
            let (mut buckets, repeats) = Buckets::of(entries, &hash_of, self.threads);
            if !repeats.iter().all(|repeat| is_one_key(repeat.earlier, repeat.later)) {
                continue;
            }
            self.settle(&repeats, agree, |later| buckets.replace(hash_of(later), later))?;
            return Ok((seed, buckets));
        }
    }

    /// Applies the rule for repeated keys. `replace` is called with each later entry that is to
    /// take its key over. The error has the first two entries that give one key different values.
    fn settle(
        &self,
        repeats: &[Repeat],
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
        let runs = Runs {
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
            BuildError::Repeated { key: Key::Wide(shown), entries }
        };
        let mut runs: Runs<u128> = self.in_order(runs, self.bias(), agree).map_err(repeated)?;
        if self.has_bands {
            // A search finds the last band that starts at or below its key, so every band may run
            // to the end.
            runs.lasts.fill(u128::MAX - lowest);
        }
        Ok(Index::Wide(Sorted::new(runs)))
    }

    /// Sorts the ranges, and resolves their overlaps. With `bias` added, keys have the order of
    /// unsigned numbers.
    fn in_order<D: Distance>(
        &self,
        mut runs: Runs<D>,
        bias: u128,
        agree: Agree<'_>,
    ) -> Result<Runs<D>, Conflict> {
        if runs.are_apart() {
            return Ok(runs);
        }
        runs.sort();
        if runs.are_apart() {
            return Ok(runs);
        }
        let base: u128 = (runs.least as u128).wrapping_add(bias);
        let span = |((&first, &last), &entry): ((&D, &D), &u32)| Span {
            first: base + first.into(),
            last: base + last.into(),
            entry,
        };
        let (firsts, lasts, entries) = Default::default();
        let mut kept = Runs { least: runs.least, firsts, lasts, entries };
        let keep = |Span { first, last, entry }: Span| {
            kept.firsts.push(D::from_low_bits(first - base));
            kept.lasts.push(D::from_low_bits(last - base));
            kept.entries.push(entry);
        };
        let spans = runs.firsts.iter().zip(&runs.lasts).zip(&runs.entries).map(span);
        self.overlaps.settle(spans, agree, keep).map(|()| kept)
    }
}
