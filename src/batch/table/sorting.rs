//! Sorts keys together with their entries, in little more memory than they have.

use std::thread;

/// Pairs of so many take 2 MiB, and so stay near a core.
pub(super) const MOST_SORTED_ASIDE: usize = 1 << 17;

/// A pass sorts by up to so many bits. With more, its writes would miss the nearest cache.
const DIGIT_BITS: u32 = 11;

/// So few keys are sorted sooner by insertion.
const FEW: usize = 24;

/// Splits them in place by their highest bit, until a part has at most `most_aside` to be copied into pairs.
pub(super) fn sort_together(
    keys: &mut [u64],
    entries: &mut [u32],
    most_aside: usize,
    threads: usize,
) {
    sort_part(keys, entries, most_aside, threads, &mut Vec::new())
}

fn sort_part(
    keys: &mut [u64],
    entries: &mut [u32],
    most_aside: usize,
    threads: usize,
    aside: &mut Vec<(u64, u32)>,
) {
    if keys.len() <= most_aside {
        return radix_sort(keys, entries, aside);
    }
    let Some(bit) = highest_difference(keys) else { return };
    let mut low: usize = 0;
    for at in 0..keys.len() {
        keys.swap(low, at);
        entries.swap(low, at);
        low += usize::from((keys[low] >> bit) & 1 == 0);
    }
    let ((low_keys, high_keys), (low_entries, high_entries)) =
        (keys.split_at_mut(low), entries.split_at_mut(low));
    // A small part is not worth a thread, and the large one keeps them all.
    if threads > 1 && 8 * low_keys.len().min(high_keys.len()) > low_keys.len().max(high_keys.len())
    {
        let has_helper: bool = thread::scope(|scope| {
            let sort_high = || sort_together(high_keys, high_entries, most_aside, threads / 2);
            let helper = thread::Builder::new().spawn_scoped(scope, sort_high);
            sort_part(low_keys, low_entries, most_aside, threads.div_ceil(2), aside);
            helper.is_ok()
        });
        if has_helper {
            return;
        }
    } else {
        sort_part(low_keys, low_entries, most_aside, threads, aside);
    }
    sort_part(high_keys, high_entries, most_aside, threads, aside);
}

fn highest_difference(keys: &[u64]) -> Option<u32> {
    keys.iter().fold(0, |all, key| all | (key ^ keys[0])).checked_ilog2()
}

/// From the most significant digit down. A digit has about as many values as there are keys, so most
/// buckets are left with one, and an insertion sort of them all finishes the job.
fn radix_sort(keys: &mut [u64], entries: &mut [u32], aside: &mut Vec<(u64, u32)>) {
    if keys.len() <= FEW {
        return insertion_sort(keys, entries);
    }
    let Some(top) = highest_difference(keys) else { return };
    let wanted: u32 = keys.len().ilog2() + 1;
    let bits: u32 = if wanted > DIGIT_BITS { wanted - DIGIT_BITS + 2 } else { wanted }
        .min(DIGIT_BITS)
        .min(top + 1);
    let digit = |key: u64| (key >> (top + 1 - bits)) as usize & ((1 << bits) - 1);
    let mut ends: Vec<u32> = vec![0; 1 << bits];
    keys.iter().for_each(|&key| ends[digit(key)] += 1);
    let has_crowds: bool = ends.iter().copied().max() > Some(FEW as u32);
    let mut total: u32 = 0;
    ends.iter_mut().for_each(|end| total += std::mem::replace(end, total));

    aside.clear();
    aside.extend(keys.iter().copied().zip(entries.iter().copied()));
    for &(key, entry) in &*aside {
        let end: &mut u32 = &mut ends[digit(key)];
        (keys[*end as usize], entries[*end as usize]) = (key, entry);
        *end += 1;
    }
    if !has_crowds {
        return insertion_sort(keys, entries);
    }
    let mut start: usize = 0;
    for end in ends.into_iter().map(|end| end as usize) {
        radix_sort(&mut keys[start..end], &mut entries[start..end], aside);
        start = end;
    }
}

fn insertion_sort(keys: &mut [u64], entries: &mut [u32]) {
    for next in 1..keys.len() {
        let (mut at, key, entry) = (next, keys[next], entries[next]);
        while at > 0 && keys[at - 1] > key {
            (keys[at], entries[at]) = (keys[at - 1], entries[at - 1]);
            at -= 1;
        }
        (keys[at], entries[at]) = (key, entry);
    }
}

#[test]
fn each_key_keeps_its_entry() {
    let mut random = fastrand::Rng::with_seed(1);
    for (most_aside, threads, most_shift) in [(9, 1, 64), (5000, 1, 64), (700, 3, 1), (5000, 1, 1)]
    {
        let given: Vec<u64> =
            (0..3000).map(|_| random.u64(..) >> random.u32(..most_shift)).collect();
        let (mut keys, mut entries) = (given.clone(), Vec::from_iter(0..3000));
        sort_together(&mut keys, &mut entries, most_aside, threads);
        assert!(keys.is_sorted() && entries.iter().map(|&entry| given[entry as usize]).eq(keys));
        entries.sort_unstable();
        assert!(entries.into_iter().eq(0..3000));
    }
}
