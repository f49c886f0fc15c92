//! Differential tests of `slices::Lookup`, against a linear search of its rows or a `HashMap`.
//!
//! There is a test for each kind of key: integers, ranges, floats, addresses and text. Keys and
//! queries cluster where an index is most likely to go wrong, such as the ends of a type and
//! numbers that differ only in their high bits.

use std::collections::HashMap;
use std::fmt::Debug;
use std::hash::Hash;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::num::NonZeroUsize;

use dabiao::batch::slices::{Error, Key, Lookup, NO_ROW};
use fastrand::Rng;

/// Asserts that `rows`, `get` and `get_or` all answer each query as the reference `row_of` does.
#[track_caller]
fn assert_rows<K: Key + Debug>(
    lookup: &Lookup<'_, K::Kind, u32>,
    values: &[u32],
    queries: &[K],
    row_of: impl Fn(&K) -> Option<usize>,
) {
    let count = queries.len();
    // The outputs start as 7, so that an answer which is never written shows.
    let (mut rows, mut found, mut copies) = (vec![7; count], vec![Some(&7); count], vec![7; count]);
    lookup.rows(queries, &mut rows).unwrap();
    lookup.get(queries, &mut found).unwrap();
    lookup.get_or(queries, 9999, &mut copies).unwrap();
    for (at, query) in queries.iter().enumerate() {
        let (row, value) = (row_of(query), row_of(query).map(|row| &values[row]));
        let expected = (row.map_or(NO_ROW, |row| row as u32), value, *value.unwrap_or(&9999));
        assert_eq!((rows[at], found[at], copies[at]), expected, "{query:?}");
    }
}

/// A value for each row, which differs from the other values and from the row's number.
fn distinct_values(count: usize) -> Vec<u32> {
    (0..count as u32).map(|row| 3 * row + 10_000).collect()
}

#[test]
fn integers_find_their_rows_and_are_never_narrowed() {
    let mut random = Rng::with_seed(1);
    for round in 0..300 {
        let (count, step) = (random.i64(0..40), [1, 1, 3, 1 << 32, 1 << 56][round % 5]);
        let least = [0, -7, i64::MIN, i64::MAX - 40 * step][round % 4];
        let mut keys: Vec<i64> = (0..count).map(|at| least + at * step).collect();
        if round % 3 == 0 {
            random.shuffle(&mut keys);
        }
        let values = distinct_values(keys.len());
        let lookup = Lookup::new(&keys, &values).unwrap();
        let near = |&key: &i64| [0, 1, -1, 1 << 32, i64::MIN].map(|by| key.wrapping_add(by));
        let signed: Vec<i64> = keys.iter().chain(&[0, i64::MAX]).flat_map(near).collect();
        let row_of = |query: i128| keys.iter().position(|&key| query == key.into());
        assert_rows(&lookup, &values, &signed, |&query| row_of(query.into()));
        let unsigned: Vec<u64> = signed.iter().map(|&key| key as u64).collect();
        assert_rows(&lookup, &values, &unsigned, |&query| row_of(query.into()));
        assert_rows(&lookup, &values, &Vec::from_iter(0..=u8::MAX), |&query| row_of(query.into()));
    }
}

#[test]
fn ranges_that_crowd_into_a_few_buckets_find_their_rows() {
    let mut random = Rng::with_seed(4);
    for count in [1, 8, 9, 17, 300, 3000] {
        let crowds = [0, 1 << 40, u64::MAX - 4 * count + 1];
        let mut firsts: Vec<u64> =
            (0..count).map(|at| crowds[random.usize(..3)] + 4 * at).collect();
        random.shuffle(&mut firsts);
        let lasts: Vec<u64> = firsts.iter().map(|first| first + random.u64(1..4)).collect();
        let values = distinct_values(firsts.len());
        let lookup = Lookup::from_ranges(&firsts, &lasts, &values).unwrap();
        let keys_of = |row: usize| (firsts[row]..=lasts[row]).map(move |key| (key, row));
        let rows: HashMap<u64, usize> = (0..firsts.len()).flat_map(keys_of).collect();
        let queries = crowds.iter().flat_map(|&crowd| crowd..=crowd + (4 * count - 1));
        assert_rows(&lookup, &values, &Vec::from_iter(queries), |query| rows.get(query).copied());
    }
}

#[test]
fn ranges_of_floats_include_both_ends_and_never_nan() {
    let edges = [0.0, 5e-324, 1e-310, 0.1, 0.1_f32.into(), 1.0, 1e300, f64::MAX, f64::INFINITY];
    let mut queries: Vec<f64> = edges.iter().flat_map(|&edge| [edge, -edge]).collect();
    queries.sort_by(f64::total_cmp);
    let mut ends = queries.clone();
    ends.dedup();
    queries.extend([f64::NAN, -f64::NAN, 0.5, -0.5]);
    let narrow: Vec<f32> = queries.iter().map(|&query| query as f32).collect();
    let mut random = Rng::with_seed(2);
    for _ in 0..200 {
        let kept: Vec<f64> = ends.iter().copied().filter(|_| random.bool()).collect();
        let mut ranges: Vec<&[f64]> = kept.chunks(random.usize(1..4)).collect();
        random.shuffle(&mut ranges);
        let (firsts, lasts): (Vec<f64>, Vec<f64>) =
            ranges.iter().map(|range| (range[0], range[range.len() - 1])).unzip();
        let values = distinct_values(ranges.len());
        let lookup = Lookup::from_ranges(&firsts, &lasts, &values).unwrap();
        let row_of =
            |query: f64| (0..ranges.len()).find(|&row| firsts[row] <= query && query <= lasts[row]);
        assert_rows(&lookup, &values, &queries, |&query| row_of(query));
        assert_rows(&lookup, &values, &narrow, |&query| row_of(query.into()));
    }
}

#[test]
fn the_longest_prefix_wins_in_either_family() {
    let mut random = Rng::with_seed(3);
    let canonical = |&bits: &u128| Ipv6Addr::from(bits).to_canonical();
    let mapped = Ipv4Addr::UNSPECIFIED.to_ipv6_mapped().to_bits();
    let bases = [mapped, mapped | 0xFFFF_FFC0, 0, 1 << 63, mapped ^ (1 << 127), u128::MAX - 63];
    let queries: Vec<u128> = bases.iter().flat_map(|&base| base..=base + 63).collect();
    for round in 0..300 {
        let mut block = |_| {
            let key = bases[random.usize(..=round % 6)] + random.u128(..64);
            let host = (1 << [0, 0, 2, 5, 32, 127][random.usize(..=round % 5 + round % 2)]) - 1;
            (key & !host, key | host)
        };
        let mut blocks: Vec<(u128, u128)> = (0..8).map(&mut block).collect();
        blocks.sort_unstable();
        blocks.dedup();
        random.shuffle(&mut blocks);
        let (firsts, lasts): (Vec<IpAddr>, Vec<IpAddr>) =
            blocks.iter().map(|(first, last)| (canonical(first), canonical(last))).unzip();
        let values = distinct_values(blocks.len());
        let lookup = Lookup::from_ranges(&firsts, &lasts, &values).unwrap();
        let row_of = |query: Ipv6Addr| {
            let has_it = |&row: &usize| (blocks[row].0..=blocks[row].1).contains(&query.to_bits());
            (0..blocks.len()).filter(has_it).min_by_key(|&row| blocks[row].1 - blocks[row].0)
        };
        let wide: Vec<Ipv6Addr> = queries.iter().map(|&bits| bits.into()).collect();
        assert_rows(&lookup, &values, &wide, |&query| row_of(query));
        let narrow: Vec<Ipv4Addr> = wide.iter().filter_map(Ipv6Addr::to_ipv4_mapped).collect();
        assert_rows(&lookup, &values, &narrow, |query| row_of(query.to_ipv6_mapped()));
    }
}

#[test]
fn text_must_match_in_every_byte() {
    let mut random = Rng::with_seed(4);
    for round in 0..100 {
        let mut text = |_| {
            let mut bytes = vec![b'a'; [0, 0, 14, 30, 70][random.usize(..=round % 5)]];
            bytes.extend((0..random.usize(..4)).map(|_| b"aA\"\0"[random.usize(..4)]));
            bytes
        };
        let queries: Vec<Vec<u8>> = (0..600).map(&mut text).collect();
        let mut keys = queries[..round].to_vec();
        keys.sort();
        keys.dedup();
        let values = distinct_values(keys.len());
        let lookup = Lookup::new(&keys, &values).unwrap();
        let queries: Vec<&str> =
            queries.iter().map(|key| std::str::from_utf8(key).unwrap()).collect();
        let row_of = |query: &&str| keys.iter().position(|key| key == query.as_bytes());
        assert_rows(&lookup, &values, &queries, row_of);
    }
}

/// Compares a table of 30,000 rows with a `HashMap`, on one thread and on three. `key_of` makes a
/// key from a number. Many keys repeat, and each must find its first row.
fn assert_agrees_with_a_map<K: Key + Debug + Hash + Eq>(key_of: impl Fn(u32) -> K) {
    let mut random = Rng::with_seed(5);
    let values: Vec<u32> = (0..30_000).map(|_| random.u32(..60_000)).collect();
    let keys: Vec<K> = values.iter().map(|&value| key_of(value)).collect();
    let first_rows: HashMap<&K, usize> =
        keys.iter().enumerate().rev().map(|(row, key)| (key, row)).collect();
    let queries: Vec<K> = (0..200_001).map(|_| key_of(random.u32(..70_000))).collect();
    for threads in [1, 3] {
        let lookup = Lookup::new(&keys, &values).unwrap();
        let lookup = lookup.threads(NonZeroUsize::new(threads).unwrap());
        assert_rows(&lookup, &values, &queries, |query| first_rows.get(query).copied());
    }
}

#[test]
fn large_tables_with_repeats_agree_with_a_map_on_any_threads() {
    assert_agrees_with_a_map(|number| number);
    assert_agrees_with_a_map(|number| (i64::from(number) - 9) << 40);
    assert_agrees_with_a_map(|number| format!("{number:0width$}", width = number as usize % 20));
}

#[test]
fn a_key_in_ranges_that_agree_gets_the_first_row() {
    let lookup = Lookup::from_ranges(&[5, 0], &[9, 7], &[1, 1]).unwrap();
    assert_rows(&lookup, &[1, 1], &[4, 5, 7, 9], |&query| Some(usize::from(query < 5)));
}

#[test]
fn a_bad_table_is_refused_by_its_row() {
    let long = "x".repeat((1 << 20) + 1);
    let refusals = [
        Lookup::new(&[1, 2], &[0]).unwrap_err(),
        Lookup::from_ranges(&[1, 2], &[1], &[0, 0]).unwrap_err(),
        Lookup::new(&["a", "b", "a"], &[0, 1, 2]).unwrap_err(),
        Lookup::new(&[0.0, -0.0], &[0, 1]).unwrap_err(),
        Lookup::from_ranges(&[0, 4], &[7, 5], &[0, 1]).unwrap_err(),
        Lookup::from_ranges(&[0, 9], &[7, 8], &[0, 1]).unwrap_err(),
        Lookup::from_ranges(&[0.0], &[f64::NAN], &[0]).unwrap_err(),
        Lookup::new(&["", &long], &[0, 1]).unwrap_err(),
    ];
    expect_test::expect![[r#"
        there are 2 keys, but 1 values
        there are 2 first keys, but 1 last keys
        rows 0 and 2 give one key different values
        rows 0 and 1 give one key different values
        rows 0 and 1 give one key different values
        row 1: the range is empty; give its lower end first
        row 0: NaN is no key
        row 1: its values, or its key, are longer than the limit of 1 MiB"#]]
    .assert_eq(&refusals.map(|error| error.to_string()).join("\n"));
    let outcome = Lookup::new(&[1], &[0]).unwrap().rows(&[1, 2], &mut [0]);
    assert_eq!(outcome, Err(Error::Lengths { queries: 2, answers: 1 }));
}
