//! Gives a builder's entries the index that suits their keys.

use std::hash::{BuildHasher, RandomState};
use std::net::Ipv6Addr;
#[cfg(feature = "cli")]
use std::ops::RangeInclusive;

use super::buckets::Buckets;
use super::builder::{BuildError, Builder, Key};
use super::grid::{Beyond, Grid};
use super::hashed::{Hashed, Hashing};
use super::index::Index;
use super::overlaps::{Conflict, Duplicates, SIGN_BIAS, Span};
use super::scattered::Scattered;
use super::sorted::{Runs, Sorted};
use super::texts::{Entries, Texts};
use super::wide::Wide;
use super::{Table, text_key};
use crate::text::key::{BAND_UNIT, Radix};

impl Builder {
    /// For entries that were given no keys, and that fill these axes in row-major order.
    #[cfg(feature = "cli")]
    pub fn finish_grid(self, indices: Vec<RangeInclusive<i128>>, beyond: Beyond) -> Table {
        self.finish(Index::Grid(Grid { indices, beyond }))
    }

    pub fn finish_keys(mut self) -> Result<Table, BuildError> {
        if self.text_keys.count() > 0 {
            return self.finish_text_keys();
        }
        if !self.wide.is_empty() {
            return self.finish_wide_keys();
        }
        if self.firsts.is_empty() {
            return Err(BuildError::Empty);
        }
        let is_full: bool = self.most - self.least + 1 == self.firsts.len() as i128;
        if self.is_in_order && is_full {
            let grid = Grid { indices: vec![self.least..=self.most], beyond: Beyond::Nothing };
            return Ok(self.finish(Index::Grid(grid)));
        }
        let (firsts, lasts) = (std::mem::take(&mut self.firsts), std::mem::take(&mut self.lasts));
        let mut runs = Runs { least: self.least, firsts, lasts, entries: Vec::new() };
        for key in runs.firsts.iter_mut().chain(&mut runs.lasts) {
            *key = key.wrapping_sub(self.least as u64);
        }
        if runs.lasts.is_empty() {
            return self.finish_single_keys(runs.firsts);
        }
        if !self.is_in_order {
            runs.sort();
            runs = self.without_overlaps(runs).map_err(|Conflict { key, entries }| {
                BuildError::Repeated { key: Key::Number((key ^ SIGN_BIAS) as i128), entries }
            })?;
        }
        Ok(self.finish(Index::Sorted(Sorted::new(runs))))
    }

    fn finish_single_keys(self, mut distances: Vec<u64>) -> Result<Table, BuildError> {
        let (least, span) = (self.least, (self.most - self.least) as u64);
        let hasher = |seed: u64| {
            let distances: &[u64] = &distances;
            move |entry: usize| Scattered::hash(distances[entry], seed)
        };
        let is_one_key = |one: usize, other: usize| distances[one] == distances[other];
        let (seed, buckets) =
            self.hashed(distances.len(), hasher, is_one_key).map_err(|entries| {
                let key = Key::Number(least + i128::from(distances[entries[0]]));
                BuildError::Repeated { key, entries }
            })?;
        if span <= u32::MAX.into() {
            distances = Vec::new();
        }
        Ok(self.finish(Index::Scattered(Scattered { least, span, seed, buckets, distances })))
    }

    fn finish_text_keys(mut self) -> Result<Table, BuildError> {
        let keys: Texts = std::mem::replace(&mut self.text_keys, Texts::new()).close();
        let hashing = |seed: u64| Hashing { seed, ignores_case: self.ignores_case };
        let hasher = |seed: u64| {
            let hash = |entry: usize| hashing(seed).hash(keys.padded(entry));
            let hashes: Vec<u64> = (0..keys.count()).map(hash).collect();
            move |entry: usize| hashes[entry]
        };
        let is_one_key =
            |one: usize, other: usize| hashing(0).are_equal(keys.padded(one), keys.padded(other));
        let (seed, buckets) = self.hashed(keys.count(), hasher, is_one_key).map_err(|entries| {
            BuildError::Repeated { key: Key::Text(text_key::shown(keys.get(entries[1]))), entries }
        })?;
        let hashed = Hashed { hashing: hashing(seed), buckets, keys, columns: self.key_columns };
        Ok(self.finish(Index::Hashed(hashed)))
    }

    /// Tries seeds until no key's hash finds another key. They are random, so that no file can be made to
    /// crowd the buckets. The error has the first two entries that give one key different values.
    fn hashed<Hash: Fn(usize) -> u64 + Sync>(
        &self,
        entries: usize,
        hasher: impl Fn(u64) -> Hash,
        is_one_key: impl Fn(usize, usize) -> bool,
    ) -> Result<(u64, Buckets), [usize; 2]> {
        loop {
            let seed: u64 = RandomState::new().hash_one(entries);
            let hash_of: Hash = hasher(seed);
            let (mut buckets, repeats) = Buckets::of(entries, &hash_of, self.threads);
            if !repeats.iter().all(|repeat| is_one_key(repeat.earlier, repeat.later)) {
                continue;
            }
            match self.overlaps.duplicates {
                Some(Duplicates::First) => {}
                Some(Duplicates::Last) => {
                    repeats.iter().for_each(|one| buckets.replace(hash_of(one.later), one.later))
                }
                None => {
                    let conflicts =
                        repeats.iter().filter(|one| !self.agree(one.earlier, one.later));
                    if let Some(first) = conflicts.min_by_key(|one| one.later) {
                        return Err([first.earlier, first.later]);
                    }
                }
            }
            return Ok((seed, buckets));
        }
    }

    fn finish_wide_keys(mut self) -> Result<Table, BuildError> {
        let (mut spans, mut wide) = (std::mem::take(&mut self.wide), Wide::new(self.bias()));
        spans.sort_unstable();
        let settled = self.overlaps.settle(
            spans.into_iter(),
            |one, other| self.agree(one, other),
            |span| wide.push(span),
        );
        settled.map_err(|Conflict { key, entries }| {
            let shown: String = match self.has_bands {
                true => ((key ^ SIGN_BIAS) as i128 as f64 / BAND_UNIT as f64).to_string(),
                false => Ipv6Addr::from(key).to_canonical().to_string(),
            };
            BuildError::Repeated { key: Key::Wide(shown), entries }
        })?;
        if self.has_bands {
            wide.close_gaps();
        }
        Ok(self.finish(Index::Wide(wide)))
    }

    fn agree(&self, one: usize, other: usize) -> bool {
        self.texts.get(one) == self.texts.get(other)
    }

    /// The runs must be sorted.
    fn without_overlaps(&self, runs: Runs) -> Result<Runs, Conflict> {
        if runs.lasts.iter().zip(&runs.firsts[1..]).all(|(last, next)| last < next) {
            return Ok(runs);
        }
        let base: u128 = runs.least as u128 ^ SIGN_BIAS;
        let span = |((&first, &last), &entry): ((&u64, &u64), &u32)| Span {
            first: base + u128::from(first),
            last: base + u128::from(last),
            entry,
        };
        let (firsts, lasts, entries) = Default::default();
        let mut kept = Runs { least: runs.least, firsts, lasts, entries };
        let keep = |Span { first, last, entry }: Span| {
            kept.firsts.push((first - base) as u64);
            kept.lasts.push((last - base) as u64);
            kept.entries.push(entry);
        };
        let spans = runs.firsts.iter().zip(&runs.lasts).zip(&runs.entries).map(span);
        self.overlaps.settle(spans, |one, other| self.agree(one, other), keep).map(|()| kept)
    }

    fn finish(self, index: Index) -> Table {
        let Self { key_heading, headings, separator, has_default, texts, .. } = self;
        let (entries, is_heading_shared, radix) = (Entries::new(texts), false, Radix::DECIMAL);
        Table {
            index,
            entries,
            has_default,
            separator,
            key_heading,
            is_heading_shared,
            headings,
            radix,
        }
    }
}
