//! Differential tests of a user's `batch::Table`, through the library.
//!
//! Random tables are asked for keys in and just beside their ranges, spelled in several ways. The
//! index must give what a plain search of the entries gives. The kernels must agree with the scalar
//! reader, on damaged input too.

use std::collections::BTreeMap;
use std::net::Ipv4Addr;
use std::ops::RangeInclusive;

use dabiao::batch::{Engine, Table};
use fastrand::Rng;

use crate::support::agreement::{assert_kernels_agree, with_stream_options};

/// A table's ranges of keys, each with its two cells.
type Entries = Vec<(RangeInclusive<i128>, [String; 2])>;

/// Entries whose keys are consecutive, scattered, clustered or far apart, so that each kind of
/// index is built. The keys fit a `u32`, an `i64` or a `u64`, and may reach its ends.
fn random_entries(random: &mut Rng) -> Entries {
    let bounds = [(0, u32::MAX.into()), (i64::MIN.into(), i64::MAX.into()), (0, u64::MAX.into())];
    let (least, most): (i128, i128) = bounds[random.usize(..3)];
    let (widest, gap_bits) = ([0, 0, 300][random.usize(..3)], [0, 3, 24, 56][random.usize(..4)]);
    let mut first = [least, least / 2, 0][random.usize(..3)];
    let mut all = Entries::new();
    for entry in 0..[1, 2, 70, 900][random.usize(..4)] {
        let last = first + random.i128(0..=widest);
        let words = ["a", "", "1.5", "left, right", "say \"x\"", "two\nlines", " 北京", "a;b|c\td"];
        let repeats = [1, 1, 1, 9][random.usize(..4)];
        all.extend((last < most).then(|| {
            (first..=last, [entry.to_string(), words[random.usize(..8)].repeat(repeats)])
        }));
        let bits = random.u32(..=gap_bits);
        first = last + 1 + random.i128(0..1 << bits);
    }
    all.extend(random.bool().then(|| (most..=most, ["last".to_owned(), String::new()])));
    if random.bool() {
        all.push(all[0].clone());
        random.shuffle(&mut all);
    }
    all
}

/// A key to ask for: mostly within an entry's range or just outside it, and sometimes anywhere.
fn near_key(entries: &Entries, random: &mut Rng) -> i128 {
    let keys = &entries[random.usize(..entries.len())].0;
    let key = match random.u8(..5) {
        0 => keys.start() - 1,
        1 => keys.end() + 1,
        2 => random.i128(-(1 << 63)..1 << 64) >> random.u32(..64),
        _ => random.i128(keys.clone()),
    };
    key.clamp(i64::MIN.into(), u64::MAX.into())
}

/// The key as an IPv4 address, in quotes, with `.0`, with leading zeros or in hexadecimal, for the
/// styles 0 to 4. It is plain for any other style, or if it does not suit its style.
fn spelled(key: i128, style: usize) -> String {
    match (style, u32::try_from(key)) {
        (0, Ok(address)) => Ipv4Addr::from(address).to_string(),
        (1, _) => format!("\"{key}\""),
        (2, _) => format!("{key}.0"),
        (3, _) => format!("{key:07}"),
        (4, Ok(number)) => format!("{number:#x}"),
        _ => key.to_string(),
    }
}

#[test]
fn each_key_gets_the_cells_of_its_range_in_any_dialect() {
    for seed in 0..150 {
        let random = &mut Rng::with_seed(seed);
        let entries = random_entries(random);
        let table = Table::from_ranges("k", &["n", "text"], entries.clone()).unwrap();
        let (separator, style) = (b",;\t|"[random.usize(..4)], random.usize(..7));
        let keys: Vec<i128> = (0..1200).map(|_| near_key(&entries, random)).collect();
        let row = |key: &i128| format!("x{}{}\n", char::from(separator), spelled(*key, style));
        let input =
            format!("id{}k\n", char::from(separator)) + &keys.iter().map(row).collect::<String>();

        let engine = Engine::for_table(&table).append().missing("no, none");
        let outcome = assert_kernels_agree(engine, input.as_bytes(), &[4000, 3]);
        assert_eq!(outcome.result.unwrap().queries, 1200);
        let mut joined =
            csv::ReaderBuilder::new().delimiter(separator).from_reader(outcome.output.as_bytes());
        assert_eq!(joined.headers().unwrap(), vec!["id", "k", "n", "text"]);
        let rows: Vec<csv::StringRecord> = joined.records().map(Result::unwrap).collect();
        assert_eq!(rows.len(), keys.len());
        for (row, key) in rows.iter().zip(keys) {
            let entry = entries.iter().find(|(keys, _)| keys.contains(&key));
            let cells =
                entry.map_or(["no, none"; 2], |(_, [n, text])| [n, text].map(|one| &one[..]));
            assert_eq!([&row[2], &row[3]], cells, "seed {seed}, key {key}");
        }
    }
}

#[test]
fn the_kernels_read_damaged_keys_as_the_scalar_reader_does() {
    for seed in 0..1500 {
        let random = &mut Rng::with_seed(seed);
        let entries = random_entries(random);
        let table = Table::from_ranges("k", &["n", "text"], entries.clone()).unwrap();
        let (header, row) = [
            ("", "@\n"),
            ("k\r\n", "@\r\n"),
            ("k,note\n", "@,\"a, b\"\n"),
            ("k id\n", " @  x\r"),
            ("k;id\n", "@;7\n"),
        ][random.usize(..5)];
        let style = random.usize(..7) * random.usize(..2);
        let mut line = |_| row.replace('@', &spelled(near_key(&entries, random), style));
        let mut input =
            (header.to_owned() + &(0..90).map(&mut line).collect::<String>()).into_bytes();
        for _ in 0..random.usize(..3) {
            let (at, byte) =
                (random.usize(..input.len()), random.choice(b"0129/:-+.. ,\"\r\n\xb5"));
            input.splice(at..at + random.usize(..2), byte.copied().filter(|_| random.u8(..4) > 0));
        }
        let engine = with_stream_options(Engine::for_table(&table), &["1"], random.u8(..16));
        assert_kernels_agree(engine, &input, &[random.usize(1..500)]);
    }
}

#[test]
fn keys_at_the_limits_of_each_notation_are_read_or_refused() {
    let table = Table::from_keys("k", &["v"], [(0, ["zero"]), (u32::MAX, ["top"])]).unwrap();
    let answer = |key: &str| {
        let input = "0\n".repeat(40) + key + "\n" + &"0\n".repeat(40);
        let outcome = assert_kernels_agree(Engine::for_table(&table), input.as_bytes(), &[]);
        outcome.result.map(|_| outcome.output.lines().nth(40).unwrap().to_owned())
    };
    for (key, value) in [
        ("255.255.255.255", "top"),
        ("0.0.0.0", "zero"),
        ("-0", "zero"),
        ("00000000004294967295", "top"),
        ("-9223372036854775808", ""),
        ("18446744073709551615", ""),
        ("8589934591", ""),
        ("::ffff:255.255.255.255", "top"),
        ("::1", ""),
    ] {
        assert_eq!(answer(key), Ok(value.to_owned()), "{key}");
    }
    let too_wide = ["18446744073709551616", "-9223372036854775809", "100000000000000000000"];
    let no_address =
        ["256.0.0.1", "01.2.3.4", "1.2.3", "1.2.3.4.0", "1..2.3", "1.2.3.1000", ":::1"];
    for key in too_wide.iter().chain(&no_address).chain(&["-", "--1", "1-", ".0", "1.5"]) {
        assert!(answer(key).unwrap_err().starts_with("line 41: the key is"), "{key}");
    }
}

#[test]
fn threads_and_long_values_change_nothing() {
    let value =
        |key: u32| "x".repeat([3, 40, 100_000][(key % 2 + 2 * u32::from(key == 50)) as usize]);
    let table = Table::from_keys("k", &["v"], (0..99).map(|key| (key, [value(key)]))).unwrap();
    let keys = (0..500_000).map(|row| if row % 9000 < 5 { 50 } else { row % 49 });
    let input: String = keys.clone().map(|key| format!("{key}\n")).collect();
    let engine = Engine::for_table(&table).threads(3.try_into().unwrap());
    let outcome = assert_kernels_agree(engine, input.as_bytes(), &[70_000]);
    assert!(outcome.output.lines().eq(keys.map(value)));
}

#[test]
fn invalid_entries_are_refused_by_their_number() {
    let refusal = |entries: &[(RangeInclusive<i128>, &[&str])]| {
        Table::from_ranges("k", &["v"], entries.iter().cloned()).unwrap_err().to_string()
    };
    let (top, long) = (i128::from(u64::MAX), "x".repeat(1 << 20) + "x");
    let clash = refusal(&[(5..=9, &["a"]), (0..=1, &["a"]), (9..=9, &["b"])]);
    assert_eq!(clash, "entry 2: the key 9 has another value in entry 0");
    assert!(refusal(&[]).contains("at least one entry"));
    assert!(
        refusal(&[(RangeInclusive::new(2, 1), &["a"])]).contains("entry 0: the range is empty")
    );
    assert!(refusal(&[(-1..=-1, &["a"]), (top..=top, &["a"])]).contains("entry 1: no 64-bit type"));
    assert!(refusal(&[(1..=1, &["a", "b"])]).contains("a cell for each heading"));
    assert!(refusal(&[(1..=1, &[])]).contains("a cell for each heading"));
    assert!(refusal(&[(1..=1, &[&long])]).contains("1 MiB"));
}

#[test]
fn keys_whose_bytes_differ_as_their_lengths_do_are_told_apart() {
    // 'a' ^ 1 equals 'b' ^ 2, so a hash that only xors the length into the bytes would collide.
    let table = Table::from_text_keys("k", &["v"], [("a", ["1"]), ("b\0", ["2"])]).unwrap();
    let outcome = assert_kernels_agree(Engine::for_table(&table), b"k\nb\0\na\nb\n", &[99]);
    assert_eq!(outcome.output, "2\n1\n\n");
}

/// A key of text. Many share a long start or end, and some have characters that a CSV must quote.
fn random_word(random: &mut Rng) -> String {
    let parts = ["a", "B", "0123456789abcdef", " ", ",", "\"", "#", "é", ";", "\0", "k"];
    let count = [11, 3][random.usize(..2)];
    (0..random.usize(..5)).map(|_| parts[random.usize(..count)]).collect()
}

#[test]
fn a_key_of_text_gets_its_cells_and_a_near_miss_none() {
    for seed in 0..400 {
        let random = &mut Rng::with_seed(seed);
        let entries: BTreeMap<String, usize> =
            (0..random.usize(1..200)).map(|at| (random_word(random), at)).collect();
        let cells = entries.iter().map(|(key, at)| (key, [at.to_string()]));
        let table = Table::from_text_keys("k", &["v"], cells).unwrap();
        let keys: Vec<String> = (0..300).map(|_| random_word(random)).collect();
        let spelled = |key: &String| match key.contains(['"', ',', '#', ' ']) {
            true => format!("\"{}\"", key.replace('"', "\"\"")),
            false => key.clone(),
        };
        let input: String = keys.iter().map(|key| format!("x,{}\n", spelled(key))).collect();
        let outcome = assert_kernels_agree(
            Engine::for_table(&table),
            format!("id,k\n{input}").as_bytes(),
            &[999],
        );
        let answer =
            |key: &String| entries.get(key).map_or("\n".to_owned(), |at| format!("{at}\n"));
        assert_eq!(outcome.output, keys.iter().map(answer).collect::<String>(), "seed {seed}");

        // However a file is written, the kernels read it as the scalar reader does.
        let (header, row) = [("", "@\n"), ("k\n", "@\r\n"), ("k;x\n", "@;1\n"), ("k x\n", "@ 1\n")]
            [random.usize(..4)];
        let is_raw = |random: &mut Rng| random.u8(..20) == 0;
        let rows = keys
            .iter()
            .map(|key| row.replace('@', &if is_raw(random) { key.clone() } else { spelled(key) }));
        let input: String = header.to_owned() + &rows.collect::<String>();
        let engine = with_stream_options(Engine::for_table(&table), &["1"], random.u8(..16));
        assert_kernels_agree(engine, input.as_bytes(), &[random.usize(1..900)]);
    }
}

#[test]
fn a_number_is_a_row_even_if_the_header_has_its_text() {
    let table = Table::from_ranges("k", &["v"], [(-99..=99, ["a"])]).unwrap();
    for key in ["17", "-17", "+17", "\"-17\"", " 17"] {
        let input = format!("{key}\n").repeat(40);
        let outcome =
            assert_kernels_agree(Engine::for_table(&table).header(true), input.as_bytes(), &[9]);
        assert_eq!(outcome.output, "a\n".repeat(39), "{key}");
    }
}

#[test]
fn a_quote_that_never_closes_below_a_title_is_no_header() {
    let table = Table::from_ranges("k", &["v"], [(0..=9, ["a"])]).unwrap();
    let engine = Engine::for_table(&table).columns(&["1"]).append();
    let outcome =
        assert_kernels_agree(engine, b"Keys\n7;\"never closed;and longer than the title\n", &[3]);
    assert!(outcome.result.unwrap_err().starts_with("line 2"));
}

#[test]
fn a_later_header_with_a_stray_quote_is_refused() {
    let engine = Engine::new(dabiao::batch::Problem::Rod);
    let outcome = assert_kernels_agree(engine, b"n\n,\"\tn\tx\n17\n17\n", &[3]);
    assert!(outcome.result.unwrap_err().starts_with("line 2"));
}
