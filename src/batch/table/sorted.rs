//! The index of scattered keys or ranges. A key's top bits name a bucket, and a binary search
//! finds the key within that.
//!
//! All the searches of a run take their steps together. The loads of one step do not wait for each
//! other, and nothing branches on what they find, so a table beyond the cache costs little more.

use super::index::{prefetch_each, present_if};

/// One key in so many, at each end, may lie far from the rest without crowding those together.
const OUTLIERS: usize = 64;

/// More buckets than entries spare most searches of a small table a second step.
const LEAST_BUCKETS: usize = 1 << 14;

/// Keys as their distances from the least one.
pub(super) struct Runs {
    pub least: i128,
    /// The first key of each run, in rising order.
    pub firsts: Vec<u64>,
    /// The last key of each. This is empty if that is always the first.
    pub lasts: Vec<u64>,
    /// The entry of each. This is empty if the entries are in that order.
    pub entries: Vec<u32>,
}

pub(super) struct Sorted {
    runs: Runs,
    buckets: Buckets,
    /// For each bucket, and one more, how many runs start before it.
    runs_before: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Buckets {
    base: u64,
    shift: u32,
    last: u64,
}

impl Buckets {
    fn spread_over(firsts: &[u64]) -> Self {
        let outliers: usize = firsts.len() / OUTLIERS;
        let (base, top) = (firsts[outliers], firsts[firsts.len() - 1 - outliers]);
        let most: usize = firsts.len().max(LEAST_BUCKETS.min(16 * firsts.len()));
        let span_bits: u32 = u64::BITS - (top - base).leading_zeros();
        let shift: u32 = span_bits.saturating_sub(most.next_power_of_two().ilog2());
        Self { base, shift, last: (top - base) >> shift }
    }

    #[inline(always)]
    fn of(self, key: u64) -> usize {
        (key.saturating_sub(self.base) >> self.shift).min(self.last) as usize
    }
}

/// A search that is under way.
#[derive(Clone, Copy, Default)]
struct Search {
    query: u32,
    /// How many runs are known to start at or below the key, and how many more may.
    passed: u32,
    open: u32,
}

impl Search {
    #[inline(always)]
    fn middle(&self) -> usize {
        (self.passed + self.open / 2) as usize
    }
}

impl Sorted {
    pub fn new(runs: Runs) -> Self {
        let buckets = Buckets::spread_over(&runs.firsts);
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
    pub fn find<const MOST: usize>(&self, keys: &[i128], entries: &mut [u32]) {
        let (least, mut distances) = (self.runs.least, [0_u64; MOST]);
        for (distance, &key) in distances.iter_mut().zip(keys) {
            *distance = (key - least) as u64;
        }
        let lasts: &[u64] =
            if self.runs.lasts.is_empty() { &self.runs.firsts } else { &self.runs.lasts };
        self.count_runs_up_to(&distances, entries);
        prefetch_each(lasts, entries.iter().map(|&count| count as usize - 1));
        for (entry, &key) in entries.iter_mut().zip(keys) {
            let run: u32 = *entry - 1;
            *entry = present_if((key - least) as u128 <= lasts[run as usize].into(), run);
        }

        let entry_of_run: &[u32] = &self.runs.entries;
        let Some(last_run) = entry_of_run.len().checked_sub(1) else { return };
        prefetch_each(entry_of_run, entries.iter().map(|&run| run as usize));
        for entry in entries {
            let run: usize = (*entry as usize).min(last_run);
            *entry = present_if(run == *entry as usize, entry_of_run[run]);
        }
    }

    /// For each key, how many runs start at or below it. The first run starts at 0.
    #[inline(always)]
    fn count_runs_up_to<const MOST: usize>(&self, keys: &[u64; MOST], counts: &mut [u32]) {
        let (firsts, runs_before, buckets) =
            (&self.runs.firsts[..], &self.runs_before[..], self.buckets);
        let keys: &[u64] = &keys[..counts.len()];
        prefetch_each(runs_before, keys.iter().map(|&key| buckets.of(key)));
        let mut searches: [Search; MOST] = [Search::default(); MOST];
        for ((search, &key), query) in searches.iter_mut().zip(keys).zip(0..) {
            let bucket: usize = buckets.of(key);
            let (through, passed) = (runs_before[bucket + 1], runs_before[bucket]);
            *search = Search { query, passed, open: through - passed };
        }
        let mut unfinished: usize = keys.len();
        while unfinished > 0 {
            prefetch_each(firsts, searches[..unfinished].iter().map(Search::middle));
            for at in 0..std::mem::take(&mut unfinished) {
                let Search { query, passed, open } = searches[at % MOST];
                // A search of an empty bucket meets the first run after it, which it cannot pass.
                let first: Option<&u64> = firsts.get(searches[at % MOST].middle());
                let passes = u32::from(first.is_some_and(|&first| first <= keys[query as usize]));
                let (passed, open) = (passed + passes * (open / 2 + 1), (open - passes) / 2);
                counts[query as usize] = passed;
                searches[unfinished % MOST] = Search { query, passed, open };
                unfinished += usize::from(open > 0);
            }
        }
    }
}
