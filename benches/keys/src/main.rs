//! Prints a row of the comparison with phf in docs/figures.md.
//!
//! Each time is ours over phf's, as the median of alternating rounds, with all, half or none of the
//! queries in the map.

use std::hint::black_box;
use std::time::Instant;

include!(concat!(env!("OUT_DIR"), "/maps.rs"));

const LOOKUPS: usize = 1 << 18;
const ROUNDS: usize = 51;

/// One side's lookup.
type Get = fn(u32) -> Option<u32>;

/// The seconds that `get` takes over the keys. It is called through a pointer, so that neither side
/// is inlined.
fn time(keys: &[u32], get: Get) -> f64 {
    let (get, begun) = (black_box(get), Instant::now());
    black_box(keys.iter().filter_map(|&key| get(key)).fold(0, u32::wrapping_add));
    begun.elapsed().as_secs_f64()
}

fn main() {
    // Our lookup also works at compile time.
    const _: Option<u32> = ours_get(0);
    let [ours, theirs]: [Get; 2] = [ours_get, |key| THEIRS.get(&key).copied()];
    let their_bytes = size_of_val(THEIRS.entries) + size_of_val(THEIRS.disps);
    let mut row = format!("| {} | {OUR_BYTES} / {their_bytes} |", THEIRS.len());
    let mut random = fastrand::Rng::with_seed(2);
    for percent_present in [100, 50, 0] {
        let key = |_| match random.u32(..100) < percent_present {
            true => THEIRS.entries[random.usize(..THEIRS.len())].0,
            false => random.u32(..),
        };
        let keys: Vec<u32> = (0..LOOKUPS).map(key).collect();
        assert!(keys.iter().all(|&key| ours(key) == theirs(key)));
        let mut ratios: Vec<f64> =
            (0..ROUNDS).map(|_| time(&keys, ours) / time(&keys, theirs)).collect();
        ratios.sort_by(f64::total_cmp);
        row += &format!(" {:.2} |", ratios[ROUNDS / 2]);
    }
    println!(
        "| keys | data bytes | time, all present | half | none |\n|--:|--:|--:|--:|--:|\n{row}"
    );
}
