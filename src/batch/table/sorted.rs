//! The index of scattered keys or ranges. A key's top bits name a bucket, and a binary search
//! finds the key within that.
//!
//! All the searches of a run take their steps together. The loads of one step do not wait for each
//! other, and nothing branches on what they find, so a table beyond the cache costs little more.

use super::index::present_if;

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
    /// How many more runs may start at or below the key.
    open: u32,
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
        let Runs { least, firsts, lasts, entries: entry_of_run } = &self.runs;
        let mut distances: [u64; MOST] = [0; MOST];
        for (distance, &key) in distances.iter_mut().zip(keys) {
            *distance = (key - least) as u64;
        }
        self.count_runs_up_to(&distances, entries);
        let lasts: &[u64] = if lasts.is_empty() { firsts } else { lasts };
        for (entry, &key) in entries.iter_mut().zip(keys) {
            let run: u32 = *entry - 1;
            *entry = present_if((key - least) as u128 <= lasts[run as usize].into(), run);
        }
        if !entry_of_run.is_empty() {
            for entry in entries {
                let run: usize = (*entry as usize).min(entry_of_run.len() - 1);
                *entry = present_if(run == *entry as usize, entry_of_run[run]);
            }
        }
    }

    /// For each key, how many runs start at or below it. The first run starts at 0.
    #[inline(always)]
    fn count_runs_up_to<const MOST: usize>(&self, keys: &[u64; MOST], counts: &mut [u32]) {
        let (mut searches, mut unfinished) = ([Search::default(); MOST], 0_usize);
        for ((count, &key), query) in counts.iter_mut().zip(keys).zip(0..) {
            let bucket: usize = self.buckets.of(key);
            let (before, through) = (self.runs_before[bucket], self.runs_before[bucket + 1]);
            (*count, searches[unfinished % MOST]) =
                (before, Search { query, open: through - before });
            unfinished += usize::from(through > before);
        }
        while unfinished > 0 {
            for at in 0..std::mem::take(&mut unfinished) {
                let Search { query, open } = searches[at % MOST];
                let (count, half): (&mut u32, u32) = (&mut counts[query as usize], open / 2);
                let first: u64 = self.runs.firsts[(*count + half) as usize];
                let is_passed = u32::from(first <= keys[query as usize % MOST]);
                *count += is_passed * (half + 1);
                let open: u32 = (open - is_passed) / 2;
                searches[unfinished % MOST] = Search { query, open };
                unfinished += usize::from(open > 0);
            }
        }
    }
}
