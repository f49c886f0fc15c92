//! `slices::Lookup` against what a Rust program would use in its place:
//! `cargo bench --bench slices`.
//!
//! The rivals are `FxHashMap` for single keys, a binary search for ranges, and a plain array for
//! consecutive keys. Each time includes building the index or the map. The rivals have one thread,
//! so `Lookup` is timed with one too, as well as with all.

use std::hash::Hash;
use std::hint::black_box;
use std::num::NonZeroUsize;
use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput};
use dabiao::batch::slices::{Key, Lookup};
use fastrand::Rng;
use rustc_hash::FxHashMap;

const QUERIES: usize = 4_000_000;
const DEFAULT: u32 = 0;

/// Up to `rows` different keys in random order, and the queries. One query in ten is drawn afresh,
/// and so is nearly always absent.
fn keys_and_queries<K: Clone + Ord>(rows: usize, draw: impl Fn(&mut Rng) -> K) -> [Vec<K>; 2] {
    let mut random = Rng::with_seed(1);
    let mut keys: Vec<K> = (0..rows).map(|_| draw(&mut random)).collect();
    keys.sort_unstable();
    keys.dedup();
    random.shuffle(&mut keys);
    let query = |_| match random.u8(..10) {
        0 => draw(&mut random),
        _ => keys[random.usize(..keys.len())].clone(),
    };
    let queries: Vec<K> = (0..QUERIES).map(query).collect();
    [keys, queries]
}

fn values(rows: usize) -> Vec<u32> {
    (1..=rows as u32).collect()
}

/// Checks that both sides give the same answers, and then times them. `make` builds our lookup, and
/// `rival` writes its answers to `queries`.
fn race<'v, K: Key>(
    criterion: &mut Criterion,
    name: &str,
    queries: &[K],
    make: impl Fn() -> Lookup<'v, K::Kind, u32>,
    rival: impl Fn(&mut [u32]),
) {
    let ours = |lookup: Lookup<'v, K::Kind, u32>, answers: &mut [u32]| {
        lookup.get_or(queries, DEFAULT, answers).expect("the lengths are equal");
    };
    let (mut answers, mut expected) = (vec![0; queries.len()], vec![0; queries.len()]);
    ours(make(), &mut answers);
    rival(&mut expected);
    assert!(answers == expected, "the answers to {name} differ");

    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(queries.len() as u64)).sampling_mode(SamplingMode::Flat);
    group.bench_function("rival", |bencher| bencher.iter(|| rival(black_box(&mut answers))));
    group.bench_function("one thread", |bencher| {
        bencher.iter(|| ours(make().threads(NonZeroUsize::MIN), black_box(&mut answers)));
    });
    group.bench_function("all threads", |bencher| {
        bencher.iter(|| ours(make(), black_box(&mut answers)));
    });
}

fn against_a_hash_map<K: Key + Clone + Ord + Hash>(
    criterion: &mut Criterion,
    name: &str,
    [keys, queries]: [Vec<K>; 2],
) {
    let values: Vec<u32> = values(keys.len());
    let make = || Lookup::new(&keys, &values).expect("the keys differ");
    race(criterion, name, &queries, make, |answers| {
        let map: FxHashMap<K, u32> = keys.iter().cloned().zip(values.iter().copied()).collect();
        for (answer, query) in answers.iter_mut().zip(&queries) {
            *answer = map.get(query).copied().unwrap_or(DEFAULT);
        }
    });
}

/// Both sides get strings that lie together in memory, as a parser or an Arrow array gives them.
fn text_against_a_hash_map(criterion: &mut Criterion, name: &str, texts: [Vec<String>; 2]) {
    let joined: [String; 2] = texts.map(|texts| texts.join(" "));
    against_a_hash_map(criterion, name, joined.each_ref().map(|all| all.split(' ').collect()));
}

fn against_an_array(criterion: &mut Criterion) {
    let (keys, values): (Vec<u32>, Vec<u32>) = ((0..65_536).collect(), values(65_536));
    let [_, queries] = keys_and_queries(1 << 18, |random| random.u32(..72_000));
    let make = || Lookup::new(&keys, &values).expect("the keys differ");
    race(criterion, "dense", &queries, make, |answers| {
        for (answer, &query) in answers.iter_mut().zip(&queries) {
            *answer = *values.get(query as usize).unwrap_or(&DEFAULT);
        }
    });
}

fn against_a_binary_search(criterion: &mut Criterion) {
    let mut random = Rng::with_seed(2);
    let [mut ends, _] = keys_and_queries(500_000, |random| random.u32(..));
    ends.sort_unstable();
    let (firsts, lasts): (Vec<u32>, Vec<u32>) =
        ends.chunks_exact(2).map(|range| (range[0], range[1])).unzip();
    let values: Vec<u32> = values(firsts.len());
    let queries: Vec<u32> = (0..QUERIES).map(|_| random.u32(..)).collect();
    let make = || Lookup::from_ranges(&firsts, &lasts, &values).expect("the ranges are apart");
    race(criterion, "ranges", &queries, make, |answers| {
        for (answer, &query) in answers.iter_mut().zip(&queries) {
            let row: Option<usize> = firsts.partition_point(|&first| first <= query).checked_sub(1);
            *answer = row.filter(|&row| query <= lasts[row]).map_or(DEFAULT, |row| values[row]);
        }
    });
}

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(600))
        .sample_size(10)
        .configure_from_args();
    let word = |random: &mut Rng| (0..random.usize(3..12)).map(|_| random.lowercase()).collect();
    let uuid = |random: &mut Rng| format!("{:036x}", random.u128(..));
    against_an_array(&mut criterion);
    against_a_hash_map(&mut criterion, "keys", keys_and_queries(1000, |random| random.u32(..)));
    against_a_hash_map(
        &mut criterion,
        "million",
        keys_and_queries(1 << 20, |random| random.u64(..)),
    );
    against_a_binary_search(&mut criterion);
    text_against_a_hash_map(&mut criterion, "words", keys_and_queries(5000, word));
    text_against_a_hash_map(&mut criterion, "uuids", keys_and_queries(500_000, uuid));
    criterion.final_summary();
}
