//! The index of ranges: a search for the last range that starts at or below the key, among sorted
//! ranges that do not overlap.
//!
//! The search has three steps:
//!
//! 1. A radix table. The key's top bits name a bucket, which says how many ranges start before it.
//! 2. A branch-free binary search among the ranges that start in that bucket, until the rest fit in
//!    a cache line. Most buckets need no step of it.
//! 3. A linear scan of that *window* of starts, which are all compared at once.
//!
//! The key is present if it has not passed the end of the range that is found. For the ranges
//! 10..=19, 40..=99 and 200..=209, keys are taken as distances from 10, and a bucket has 8 of
//! those:
//!
//! ```text
//! firsts    0  30  190        key 50: distance 40, bucket 5. Two ranges start before that bucket,
//! lasts     9  89  199        and no more by 40. So it is in range 1 if 40 <= 89, which holds.
//! ```
//!
//! All the searches of a batch take their steps together. The loads of one step do not wait for
//! each other, and nothing branches on what they find, so a table beyond the cache costs little
//! more.

use super::{Number, absent_mask, prefetch_each, present_if_within};
use crate::vector::CACHE_LINE;

/// The buckets leave out one range in this many at each end, so that a few far from the rest cannot
/// crowd those into one bucket.
const OUTLIERS: usize = 64;

/// A small table gets eight buckets for each range, up to this many, which spares most of its
/// searches any binary step.
const MIN_BUCKETS: usize = 1 << 12;

/// How far a key is above the least one. Most tables need only 64 bits for that.
pub(crate) trait Distance: Copy + Ord + Into<u128> {
    /// How many distances fill a cache line.
    const WINDOW: usize = CACHE_LINE / size_of::<Self>();

    fn from_low_bits(number: u128) -> Self;

    /// Returns `entry` if `distance` is from 0 to `last`, and else all ones.
    fn present_up_to(distance: i128, last: Self, entry: u32) -> u32;

    /// How far this is above `base`, or 0 if it is below, shifted right by `shift`. The result
    /// saturates.
    fn steps_above(self, base: Self, shift: u32) -> u64;
}

impl Distance for u64 {
    #[inline(always)]
    fn from_low_bits(number: u128) -> Self {
        number as u64
    }

    #[inline(always)]
    fn present_up_to(distance: i128, last: Self, entry: u32) -> u32 {
        present_if_within(distance, last.into(), entry)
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
    fn present_up_to(distance: i128, last: Self, entry: u32) -> u32 {
        entry | u32::from(distance as u128 > last).wrapping_neg()
    }

    #[inline(always)]
    fn steps_above(self, base: Self, shift: u32) -> u64 {
        (self.saturating_sub(base) >> shift).min(u64::MAX.into()) as u64
    }
}

/// Ranges of keys, as their distances from the least one.
pub(crate) struct KeyRanges<D> {
    pub least: i128,
    /// The first key of each range. In an index they are in rising order.
    pub firsts: Vec<D>,
    /// The last key of each range.
    pub lasts: Vec<D>,
    /// The entry of each range. This is empty if each range's place is its entry.
    pub entries: Vec<u32>,
}

impl<D: Distance> KeyRanges<D> {
    /// Sorts ranges that are in the order of their entries by their first keys, and records those
    /// entries.
    pub fn sort(&mut self) {
        let mut pairs: Vec<(D, u32)> =
            std::mem::take(&mut self.firsts).into_iter().zip(0..).collect();
        pairs.sort_unstable_by_key(|&(first, _)| first);
        (self.firsts, self.entries) = pairs.into_iter().unzip();
        self.lasts = self.entries.iter().map(|&entry| self.lasts[entry as usize]).collect();
    }

    /// Whether each range ends before the next starts.
    pub fn are_disjoint(&self) -> bool {
        self.lasts.iter().zip(&self.firsts[1..]).all(|(last, next)| last < next)
    }
}

/// Sorted ranges, with a radix table over their starts.
pub(crate) struct RangeIndex<D> {
    /// The ranges. Their `firsts` end in a window of padding, so that a scan may start at any
    /// range.
    ranges: KeyRanges<D>,
    buckets: RadixBuckets<D>,
    /// For each bucket, and one more, how many ranges start before it.
    ranges_before: Vec<u32>,
}

/// The map from distances to buckets of equal width. Those beyond either end fall in the bucket at
/// that end.
#[derive(Clone, Copy)]
struct RadixBuckets<D> {
    /// Where the first bucket starts.
    base: D,
    /// The binary logarithm of a bucket's width.
    shift: u32,
    /// The number of the last bucket.
    last: u64,
}

impl<D: Distance> RadixBuckets<D> {
    /// Spreads about one bucket for each range, or more for a small table, over these sorted
    /// starts.
    fn over(firsts: &[D]) -> Self {
        let outliers: usize = firsts.len() / OUTLIERS;
        let (base, top) = (firsts[outliers], firsts[firsts.len() - 1 - outliers]);
        let most: usize = firsts.len().max(MIN_BUCKETS.min(8 * firsts.len()));
        let span_bits: u32 = u128::BITS - (top.into() - base.into()).leading_zeros();
        let shift: u32 = span_bits.saturating_sub(most.next_power_of_two().ilog2());
        Self { base, shift, last: top.steps_above(base, shift) }
    }

    /// The bucket of a distance.
    #[inline(always)]
    fn of(self, key: D) -> usize {
        key.steps_above(self.base, self.shift).min(self.last) as usize
    }
}

/// A binary search that is under way.
#[derive(Clone, Copy, Default)]
struct PendingSearch {
    /// The key's place in its batch.
    query: u32,
    /// How many more ranges may start at or below the key.
    open: u32,
}

impl<D: Distance> RangeIndex<D> {
    /// Builds the radix table over ranges that are sorted, and do not overlap.
    pub fn new(mut ranges: KeyRanges<D>) -> Self {
        let buckets = RadixBuckets::over(&ranges.firsts);
        let mut ranges_before: Vec<u32> = vec![0; buckets.last as usize + 2];
        for (&first, count) in ranges.firsts.iter().zip(1..) {
            ranges_before[buckets.of(first) + 1] = count;
        }
        // A running maximum fills in the buckets in which no range starts.
        let mut most: u32 = 0;
        for count in &mut ranges_before {
            most = most.max(*count);
            *count = most;
        }
        ranges.firsts.extend(std::iter::repeat_n(D::from_low_bits(u128::MAX), D::WINDOW));
        Self { ranges, buckets, ranges_before }
    }

    /// Gives each of at most `MOST` keys its entry, or all ones. On the way, `entries` holds counts
    /// of ranges, and then the places of ranges.
    #[inline(always)]
    pub fn find<const MOST: usize>(&self, keys: &[impl Number], entries: &mut [u32]) {
        let (least, firsts, lasts) =
            (self.ranges.least, &self.ranges.firsts[..], &self.ranges.lasts[..]);
        let last_range: usize = lasts.len() - 1;
        let distances: &mut [D] = &mut [D::from_low_bits(0); MOST][..entries.len()];
        for (distance, key) in distances.iter_mut().zip(keys) {
            *distance = D::from_low_bits(key.number().wrapping_sub(least) as u128);
        }
        self.narrow_down::<MOST>(distances, entries);

        prefetch_each(firsts, entries.iter().map(|&passed| passed as usize + D::WINDOW / 2));
        for (entry, &distance) in entries.iter_mut().zip(&*distances) {
            let window: &[D] = &firsts[*entry as usize..][..D::WINDOW];
            let passed: u32 =
                *entry + window.iter().map(|&first| u32::from(first <= distance)).sum::<u32>();
            // The first range starts at 0, so every key has passed that.
            *entry = passed - 1;
        }
        prefetch_each(lasts, entries.iter().map(|&range| range as usize));
        for (entry, key) in entries.iter_mut().zip(keys) {
            let range: usize = last_range.min(*entry as usize);
            *entry = D::present_up_to(key.number().wrapping_sub(least), lasts[range], range as u32);
        }

        let entry_of_range: &[u32] = &self.ranges.entries;
        if entry_of_range.is_empty() {
            return;
        }
        prefetch_each(entry_of_range, entries.iter().map(|&range| range as usize));
        for entry in entries {
            *entry = entry_of_range[last_range.min(*entry as usize)] | absent_mask(*entry);
        }
    }

    /// The first two steps. For each key, counts the ranges that start at or below it, or else up
    /// to a window fewer.
    #[inline(always)]
    fn narrow_down<const MOST: usize>(&self, distances: &[D], counts: &mut [u32]) {
        let (firsts, ranges_before, buckets) =
            (&self.ranges.firsts[..], &self.ranges_before[..], self.buckets);
        for (count, &distance) in counts.iter_mut().zip(distances) {
            *count = buckets.of(distance) as u32;
        }
        prefetch_each(ranges_before, counts.iter().map(|&bucket| bucket as usize));
        // Each search is stored, and only an unfinished one moves the count on, so the list is
        // compacted with no branch.
        let (mut searches, mut unfinished) = ([PendingSearch::default(); MOST], 0_usize);
        for (count, query) in counts.iter_mut().zip(0..) {
            let bucket = *count as usize;
            let (through, passed) = (ranges_before[bucket + 1], ranges_before[bucket]);
            (*count, searches[unfinished % MOST]) =
                (passed, PendingSearch { query, open: through - passed });
            unfinished += usize::from(through - passed > D::WINDOW as u32);
        }
        while unfinished > 0 {
            let middle =
                |search: &PendingSearch| (counts[search.query as usize] + search.open / 2) as usize;
            prefetch_each(firsts, searches[..unfinished].iter().map(middle));
            for at in 0..std::mem::take(&mut unfinished) {
                let PendingSearch { query, open } = searches[at % MOST];
                let passed: &mut u32 = &mut counts[query as usize];
                let passes =
                    u32::from(firsts[(*passed + open / 2) as usize] <= distances[query as usize]);
                *passed += passes * (open / 2 + 1);
                let open: u32 = (open - passes) / 2;
                searches[unfinished % MOST] = PendingSearch { query, open };
                unfinished += usize::from(open > D::WINDOW as u32);
            }
        }
    }
}
