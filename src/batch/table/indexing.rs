//! Gives a builder's entries the index that suits their keys.

use std::net::Ipv6Addr;
#[cfg(feature = "cli")]
use std::ops::RangeInclusive;

use super::builder::{BuildError, Builder, Key};
use super::grid::{Beyond, Grid};
use super::hashed::{Hashed, Hashing};
use super::index::Index;
use super::overlaps::{Conflict, SIGN_BIAS, Span};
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
        if !self.is_in_order {
            runs.sort(self.threads);
            runs = self.without_overlaps(runs).map_err(|Conflict { key, entries }| {
                BuildError::Repeated { key: Key::Number((key ^ SIGN_BIAS) as i128), entries }
            })?;
        }
        Ok(self.finish(Index::Sorted(Sorted::new(runs))))
    }

    /// Tries one seed after another, until no two keys that differ have one hash.
    fn finish_text_keys(mut self) -> Result<Table, BuildError> {
        let keys: Texts = std::mem::replace(&mut self.text_keys, Texts::new()).close();
        let mut hashing = Hashing { seed: 0, ignores_case: self.ignores_case };
        loop {
            let is_one_key =
                |one: usize, other: usize| hashing.are_equal(keys.padded(one), keys.padded(other));
            let mut firsts: Vec<u64> =
                (0..keys.count()).map(|entry| hashing.hash(keys.padded(entry))).collect();
            let least: u64 = firsts.iter().copied().min().unwrap_or(0);
            firsts.iter_mut().for_each(|hash| *hash -= least);
            let mut runs =
                Runs { least: least.into(), firsts, lasts: Vec::new(), entries: Vec::new() };
            runs.sort(self.threads);
            let is_collision = |at: usize| {
                runs.firsts[at - 1] == runs.firsts[at]
                    && !is_one_key(runs.entries[at - 1] as usize, runs.entries[at] as usize)
            };
            if (1..keys.count()).any(is_collision) {
                hashing.seed += 1;
                continue;
            }
            let runs: Runs =
                self.without_overlaps(runs).map_err(|Conflict { entries, .. }| {
                    BuildError::Repeated {
                        key: Key::Text(text_key::shown(keys.get(entries[1]))),
                        entries,
                    }
                })?;
            let hashed =
                Hashed { hashing, hashes: Sorted::new(runs), keys, columns: self.key_columns };
            return Ok(self.finish(Index::Hashed(hashed)));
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
        let lasts: &[u64] = if runs.lasts.is_empty() { &runs.firsts } else { &runs.lasts };
        if lasts.iter().zip(&runs.firsts[1..]).all(|(last, next)| last < next) {
            return Ok(runs);
        }
        let base: u128 = runs.least as u128 ^ SIGN_BIAS;
        let span = |((&first, &last), &entry): ((&u64, &u64), &u32)| Span {
            first: base + u128::from(first),
            last: base + u128::from(last),
            entry,
        };
        let (firsts, kept_lasts, entries) = Default::default();
        let mut kept = Runs { least: runs.least, firsts, lasts: kept_lasts, entries };
        let keep = |Span { first, last, entry }: Span| {
            kept.firsts.push((first - base) as u64);
            kept.lasts.extend((!runs.lasts.is_empty()).then_some((last - base) as u64));
            kept.entries.push(entry);
        };
        let spans = runs.firsts.iter().zip(lasts).zip(&runs.entries).map(span);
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
