//! The index of ranges. A key's top bits name a bucket, and a binary search
//! finds the key within that.
//!
//! All the searches of a run take their steps together. The loads of one step do not wait for each
//! other, and nothing branches on what they find, so a table beyond the cache costs little more.

use super::{Number, absence, prefetch_each};

/// One key in so many, at each end, may lie far from the rest without crowding those together.
const OUTLIERS: usize = 64;

/// More buckets than entries spare most searches of a small table a second step.
const LEAST_BUCKETS: usize = 1 << 14;

/// How far a key is above the least one. Most tables need only 64 bits for that.
pub(crate) trait Distance: Copy + Ord + Into<u128> {
    fn from_low_bits(number: u128) -> Self;

    /// How far it is above `base`, if at all, without so many low bits. The result saturates.
    fn steps_above(self, base: Self, shift: u32) -> u64;
}

impl Distance for u64 {
    #[inline(always)]
    fn from_low_bits(number: u128) -> Self {
        number as u64
    }

    #[inline(always)]
    fn steps_above(self, base: Self, shift: u32) -> u64 {
        self.saturating_sub(base) >> shift
    }
}

impl Distance for u128 {
    #[inline(always)]
    fn from_low_bits(number: u128) -> Self {
        number
    }

    #[inline(always)]
    fn steps_above(self, base: Self, shift: u32) -> u64 {
        (self.saturating_sub(base) >> shift).min(u64::MAX.into()) as u64
    }
}

/// Ranges of keys, as their distances from the least one.
pub(crate) struct Runs<D> {
    pub least: i128,
    /// The first key of each run, in rising order.
    pub firsts: Vec<D>,
    /// The last key of each.
    pub lasts: Vec<D>,
    /// The entry of each. This is empty if the entries are in that order.
    pub entries: Vec<u32>,
}

impl<D: Distance> Runs<D> {
    /// Puts them in order, from that of their entries.
    pub fn sort(&mut self) {
        let mut pairs: Vec<(D, u32)> =
            std::mem::take(&mut self.firsts).into_iter().zip(0..).collect();
        pairs.sort_unstable_by_key(|&(first, _)| first);
        (self.firsts, self.entries) = pairs.into_iter().unzip();
        self.lasts = self.entries.iter().map(|&entry| self.lasts[entry as usize]).collect();
    }

    /// Whether each ends before the next starts.
    pub fn are_apart(&self) -> bool {
        self.lasts.iter().zip(&self.firsts[1..]).all(|(last, next)| last < next)
    }
}

pub(crate) struct Sorted<D> {
    runs: Runs<D>,
    buckets: Spread<D>,
    /// For each bucket, and one more, how many runs start before it.
    runs_before: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Spread<D> {
    base: D,
    shift: u32,
    last: u64,
}

impl<D: Distance> Spread<D> {
    fn over(firsts: &[D]) -> Self {
        let outliers: usize = firsts.len() / OUTLIERS;
        let (base, top) = (firsts[outliers], firsts[firsts.len() - 1 - outliers]);
        let most: usize = firsts.len().max(LEAST_BUCKETS.min(8 * firsts.len()));
        let span_bits: u32 = u128::BITS - (top.into() - base.into()).leading_zeros();
        let shift: u32 = span_bits.saturating_sub(most.next_power_of_two().ilog2());
        Self { base, shift, last: top.steps_above(base, shift) }
    }

    #[inline(always)]
    fn of(self, key: D) -> usize {
        key.steps_above(self.base, self.shift).min(self.last) as usize
    }
}

/// A search that is under way.
#[derive(Clone, Copy, Default)]
struct Search {
    query: u32,
    /// How many more runs may start at or below the key.
    open: u32,
}

impl<D: Distance> Sorted<D> {
    pub fn new(runs: Runs<D>) -> Self {
        let buckets = Spread::over(&runs.firsts);
        let mut runs_before: Vec<u32> = vec![0; buckets.last as usize + 2];
        for (&first, count) in runs.firsts.iter().zip(1..) {
            runs_before[buckets.of(first) + 1] = count;
        }
        let mut most: u32 = 0;
        for count in &mut runs_before {
            most = most.max(*count);
            *count = most;
        }
        Self { runs, buckets, runs_before }
    }

    #[inline(always)]
    pub fn find<const MOST: usize>(&self, keys: &[impl Number], entries: &mut [u32]) {
        let Runs { least, firsts, lasts, .. } = &self.runs;
        let (least, last_run) = (*least, firsts.len() - 1);
        let lasts: &[D] = &lasts[..=last_run];
        self.narrow_down::<MOST>(keys, entries);
        prefetch_each(firsts, entries.iter().map(|&passed| passed as usize));
        prefetch_each(lasts, entries.iter().map(|&passed| passed as usize));
        for (entry, key) in entries.iter_mut().zip(keys.iter().map(Number::number)) {
            let (distance, next) = (key.wrapping_sub(least) as u128, last_run.min(*entry as usize));
            // The first run starts at 0, so no key comes before that.
            let run: usize = next - usize::from(firsts[next] > D::from_low_bits(distance));
            *entry = run as u32 | u32::from(distance > lasts[run].into()).wrapping_neg();
        }

        let entry_of_run: &[u32] = &self.runs.entries;
        if entry_of_run.is_empty() {
            return;
        }
        prefetch_each(entry_of_run, entries.iter().map(|&run| run as usize));
        for entry in entries {
            *entry = entry_of_run[last_run.min(*entry as usize)] | absence(*entry);
        }
    }

    /// For each key, how many runs start at or below it, or else one fewer.
    #[inline(always)]
    fn narrow_down<const MOST: usize>(&self, keys: &[impl Number], counts: &mut [u32]) {
        let (firsts, runs_before, buckets) =
            (&self.runs.firsts[..], &self.runs_before[..], self.buckets);
        let least: i128 = self.runs.least;
        let distance = |key: i128| D::from_low_bits(key.wrapping_sub(least) as u128);
        prefetch_each(runs_before, keys.iter().map(|key| buckets.of(distance(key.number()))));
        let (mut searches, mut unfinished) = ([Search::default(); MOST], 0_usize);
        for ((count, key), query) in counts.iter_mut().zip(keys).zip(0..) {
            let bucket: usize = buckets.of(distance(key.number()));
            let (through, passed) = (runs_before[bucket + 1], runs_before[bucket]);
            (*count, searches[unfinished % MOST]) =
                (passed, Search { query, open: through - passed });
            unfinished += usize::from(through - passed > 1);
        }
        while unfinished > 0 {
            let middle =
                |search: &Search| (counts[search.query as usize] + search.open / 2) as usize;
            prefetch_each(firsts, searches[..unfinished].iter().map(middle));
            for at in 0..std::mem::take(&mut unfinished) {
                let Search { query, open } = searches[at % MOST];
                let passed: &mut u32 = &mut counts[query as usize];
                let passes = u32::from(
                    firsts[(*passed + open / 2) as usize]
                        <= distance(keys[query as usize].number()),
                );
                *passed += passes * (open / 2 + 1);
                let open: u32 = (open - passes) / 2;
                searches[unfinished % MOST] = Search { query, open };
                unfinished += usize::from(open > 1);
            }
        }
    }
}
