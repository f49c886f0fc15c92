//! Sorts keys together with their entries, in little more memory than they have.

/// Pairs of so many take 16 MiB.
pub(super) const MOST_SORTED_ASIDE: usize = 1 << 20;

/// Splits them by their highest bits, until a part has at most `most_aside` to be copied into pairs.
pub(super) fn sort_together(keys: &mut [u64], entries: &mut [u32], most_aside: usize) {
    if keys.len() <= most_aside {
        let mut pairs: Vec<(u64, u32)> =
            keys.iter().copied().zip(entries.iter().copied()).collect();
        pairs.sort_unstable_by_key(|&(key, _)| key);
        for ((key, entry), pair) in keys.iter_mut().zip(entries).zip(pairs) {
            (*key, *entry) = pair;
        }
        return;
    }
    let differences: u64 = keys.iter().fold(0, |all, key| all | (key ^ keys[0]));
    let Some(bit) = differences.checked_ilog2() else { return };
    let mut low: usize = 0;
    for at in 0..keys.len() {
        keys.swap(low, at);
        entries.swap(low, at);
        low += usize::from((keys[low] >> bit) & 1 == 0);
    }
    sort_together(&mut keys[..low], &mut entries[..low], most_aside);
    sort_together(&mut keys[low..], &mut entries[low..], most_aside);
}

#[test]
fn each_key_keeps_its_entry() {
    let mut random = fastrand::Rng::with_seed(1);
    let given: Vec<u64> = (0..3000).map(|_| random.u64(..) >> random.u32(..64)).collect();
    let (mut keys, mut entries) = (given.clone(), Vec::from_iter(0..3000));
    sort_together(&mut keys, &mut entries, 9);
    assert!(keys.is_sorted() && entries.iter().map(|&entry| given[entry as usize]).eq(keys));
    entries.sort_unstable();
    assert!(entries.into_iter().eq(0..3000));
}
