//! `dabiao lookup --on`, which joins by named columns: differential tests for each kind of key.
//!
//! Numbers, texts, several columns, address blocks and bands each have an index of their own. The
//! reference is a plain search of a `BTreeMap`. The files are long enough for kernels and threads
//! to take part, and some keys are chosen to collide in a weak hash.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, Ipv6Addr};

use fastrand::Rng;

use crate::joins::look_up;
use crate::support::programs::DABIAO_GEN;
use crate::support::project::Project;

/// Joins `table` on to a file of `rows`, and asserts that each row gains its value. A row is a
/// key's cells as they are typed, and that value. `headings` names the key's columns.
#[track_caller]
fn assert_joined(table: &str, options: &str, headings: &str, rows: &[(String, String)]) {
    let queries: String = rows.iter().map(|(key, _)| format!("x,{key}\n")).collect();
    let joined = look_up(table, options, &format!("id,{headings}\n{queries}")).ok();
    assert_eq!(joined.lines().count(), rows.len() + 1);
    for (line, (key, value)) in joined.lines().skip(1).zip(rows) {
        assert_eq!(line, format!("x,{key},{value}"), "{options}");
    }
}

#[test]
fn the_type_of_the_tables_keys_decides_how_queries_are_read() {
    let cases = [
        ("k,v\n7,a\n", "k\n007\n7.0\n-\n", "k,v\n007,a\n7.0,a\n-,\n"),
        ("k,v\n7,a\nx,b\n", "k\n007\n7\nx\n", "k,v\n007,\n7,a\nx,b\n"),
        ("v,K\na,NA\n", "k\nNA\nFR\n", "k,v\nNA,a\nFR,\n"),
        ("k,v\n10.0.0.0/8,a\n", "k\n::1\n10.0.0.1\n", "k,v\n::1,\n10.0.0.1,a\n"),
        ("k,v\n,a\nx,b\n,c\n", "n,k\n1,\n2,x\n", "n,k,v\n1,,\n2,x,b\n"),
        ("Prices\nk;v\n1;a\n", "k\tn\r\n1\t2\r\n", "k\tn\tv\r\n1\t2\ta\r\n"),
    ];
    for (table, queries, joined) in cases {
        assert_eq!(look_up(table, "--on k", queries).ok(), joined, "{table}");
    }
    let table_last = Project::with("t", "k,v\n1,a\n").and("q", "k\n1\n").look_up("-i q t --on k");
    assert_eq!(table_last.ok(), "k,v\n1,a\n");
    look_up("k,v\n10.0.0.1,a\n10.0.0.256,b\n", "--on k", "k\n").fails(1, "line 3");
    look_up("k,v\n1,a\n", "--on k", "k\n1.23457E+11\n").fails(1, "line 2");
}

#[test]
fn unmatched_rows_are_counted_and_filtered() {
    let table = "k,v\n0,a\n1,b\n";
    let rows = |keep: fn(usize) -> bool, more: fn(usize) -> &'static str| -> String {
        let key = |row: usize| ["0", "1", "2", ""][row % 4];
        let kept = (0..200_000).filter(|&row| keep(row));
        kept.map(|row| format!("{row},{}{}\n", key(row), more(row))).collect()
    };
    let queries = "n,k\n".to_owned() + &rows(|_| true, |_| "");
    let ran = look_up(table, "--on k", &queries);
    assert!(ran.err.contains("100000 of 200000"), "{}", ran.err);
    let matched = "n,k,v\n".to_owned() + &rows(|row| row % 4 < 2, |row| [",a", ",b"][row % 2]);
    assert!(look_up(table, "--on k --only matched", &queries).ok() == matched);
    let unmatched = "n,k\n".to_owned() + &rows(|row| row % 4 >= 2, |_| "");
    assert!(look_up(table, "--on k --only unmatched", &queries).ok() == unmatched);
    assert_eq!(look_up(table, "--on k", "k\n1\n").err, "");
}

#[test]
fn a_new_heading_never_repeats_an_old_one() {
    let (table, queries) = ("k,v,v_2\n1,a,b\n", "k,V,t_v\n1,x,y\n");
    assert!(look_up(table, "--on k", queries).ok().starts_with("k,V,t_v,v_2,v_2_2\n"));
    assert!(
        look_up(table, "--on k --prefix t_", queries).ok().starts_with("k,V,t_v,t_v_2,t_v_2_2\n")
    );
}

#[test]
fn several_columns_make_one_key_however_they_are_quoted() {
    let random = &mut Rng::with_seed(1);
    let word = |random: &mut Rng| -> String {
        (0..random.usize(1..4))
            .map(|_| ["a", "1", ",", "\"", "0123456789"][random.usize(..5)])
            .collect()
    };
    let typed = |key: &[String; 2], random: &mut Rng| {
        let cell = |cell: &String| match cell.contains(['"', ',']) || random.bool() {
            true => format!("\"{}\"", cell.replace('"', "\"\"")),
            false => cell.clone(),
        };
        key.iter().map(cell).collect::<Vec<_>>().join(",")
    };
    let entries: BTreeMap<[String; 2], usize> =
        (0..9000).map(|at| ([word(random), word(random)], at)).collect();
    let table: String =
        entries.iter().map(|(key, at)| format!("{},{at}\n", typed(key, random))).collect();
    let row = |_| {
        let key = [word(random), word(random)];
        (typed(&key, random), entries.get(&key).map_or(String::new(), usize::to_string))
    };
    let rows: Vec<_> = (0..20_000).map(row).collect();
    assert_joined(&format!("a,b,v\n{table}"), "--on a,b", "a,b", &rows);
}

#[test]
fn the_longest_prefix_wins_among_both_kinds_of_address() {
    let random = &mut Rng::with_seed(2);
    // IPv4 addresses are held in their IPv6-mapped form. Both kinds come from small pools, so that
    // blocks nest and queries hit them.
    let address = |random: &mut Rng| match random.bool() {
        true => 0xFFFF_0A00_0000 | random.u128(..1 << 12),
        false => 0x2001_0DB8 << 96 | random.u128(..1 << 6) << 61 | random.u128(..1 << 6),
    };
    // A block is its number of host bits and its first address, and maps to its value.
    let mut blocks: BTreeMap<(u32, u128), usize> = BTreeMap::new();
    for at in 0..900 {
        let first = address(random);
        let host_bits = random.u32(..6) + 60 * u32::from(first >> 96 > 0 && random.bool());
        blocks.insert((host_bits, first >> host_bits << host_bits), at);
    }
    let block = |(&(host_bits, first), at): (&(u32, u128), &usize)| match first >> 96 {
        0 => format!("{}/{},{at}\n", Ipv4Addr::from(first as u32), 32 - host_bits),
        _ => format!("{}/{},{at}\n", Ipv6Addr::from(first), 128 - host_bits),
    };
    let table: String = blocks.iter().map(block).collect();
    let row = |_| {
        let key = address(random);
        let value = (0..70).find_map(|bits| blocks.get(&(bits, key >> bits << bits)));
        let typed = match key >> 96 == 0 && random.bool() {
            true => Ipv4Addr::from(key as u32).to_string(),
            false => Ipv6Addr::from(key).to_string(),
        };
        (typed, value.map_or(String::new(), usize::to_string))
    };
    let rows: Vec<_> = (0..20_000).map(row).collect();
    assert_joined(&format!("net,v\n{table}"), "--on ip=net", "ip", &rows);
}

#[test]
fn a_band_runs_up_to_the_next() {
    let random = &mut Rng::with_seed(3);
    let starts: BTreeMap<i32, usize> =
        (0..300).map(|at| (random.i32(-900..900) * 10, at)).collect();
    let decimal = |thousandths: i32| f64::from(thousandths) / 1000.0;
    let table: String =
        starts.iter().rev().map(|(&start, at)| format!("{},{at}\n", decimal(start))).collect();
    let row = |_| {
        let key = random.i32(-9999..9999);
        let typed = match random.u8(..20) {
            0 => format!("{:e}", decimal(key)),
            1..10 => format!("{:.5}", decimal(key)),
            _ => decimal(key).to_string(),
        };
        (typed, starts.range(..=key).next_back().map_or(String::new(), |(_, at)| at.to_string()))
    };
    let rows: Vec<_> = (0..20_000).map(row).collect();
    assert_joined(&format!("from,v\n{table}"), "--on price=from --bands", "price", &rows);

    let (table, options) = ("k;v\n0;low\n9,99;high\n", "--on k --bands");
    look_up(table, options, "k\n")
        .fails(1, "`9,99`, which has a decimal or a thousands comma; write a point");
    let options = format!("{options} --table-decimal-comma --decimal-comma");
    assert_eq!(look_up(table, &options, "n;k\n1;9,98\n").ok(), "n;k;v\n1;9,98;low\n");
}

#[test]
fn a_large_table_is_the_same_on_any_number_of_threads() {
    for prefix in ["", "sku-"] {
        let random = &mut Rng::with_seed(4);
        let mut key = || format!("{prefix}{}", random.u64(..200_000) * 1_000_003);
        let entries: Vec<(String, usize)> = (0..150_000).map(|at| (key(), at)).collect();
        let table: String = entries.iter().map(|(key, at)| format!("{key},{at}\n")).collect();
        let (table, keys) = (format!("k,v\n{table}"), Vec::from_iter((0..5000).map(|_| key())));
        let last: BTreeMap<_, _> = entries.iter().cloned().collect();
        let first: BTreeMap<_, _> = entries.iter().rev().cloned().collect();
        for (rule, threads, winners) in
            [("last", 1, &last), ("last", 3, &last), ("first", 3, &first)]
        {
            let value = |key: &String| winners.get(key).map_or(String::new(), usize::to_string);
            let rows: Vec<_> = keys.iter().map(|key| (key.clone(), value(key))).collect();
            assert_joined(
                &table,
                &format!("--on k --duplicates {rule} --threads {threads}"),
                "k",
                &rows,
            );
        }
        look_up(&table, "--on k", "k\n").fails(1, "has another value on line");
    }
}

#[test]
fn keys_that_share_their_low_bits_are_told_apart() {
    for step in [1_i64, 1 << 20, (1 << 32) + 1, -(1 << 48)] {
        let key = |at: i64| (at * 7 % 999) * 3 * step;
        let entries: BTreeMap<i64, i64> = (0..142).map(|at| (key(at), at)).collect();
        let table: String = (0..142).map(|at| format!("{},{at}\n", key(at))).collect();
        let near = |at: i64| [0, 1, 1 << 32, -(1 << 32), 1 << 40].map(|away| key(at) + away);
        let row =
            |key: i64| (key.to_string(), entries.get(&key).map_or(String::new(), i64::to_string));
        let rows: Vec<_> = (0..999).flat_map(near).map(row).collect();
        assert_joined(&format!("k,v\n{table}"), "--on k", "k", &rows);
    }
}

#[test]
fn keys_whose_halves_both_end_in_zeros_are_told_apart() {
    let key = |at: u64| (at >> 9 << 55) | ((at & 511) << 23);
    let table: String = (0..1 << 17).map(|at| format!("{},{at}\n", key(at))).collect();
    let rows = (0..1 << 17).step_by(9).map(|at| (key(at).to_string(), at.to_string()));
    assert_joined(&format!("k,v\n{table}"), "--on k", "k", &Vec::from_iter(rows));
}

#[test]
fn padding_between_values_is_left_out_in_every_row() {
    let row = |at: usize| format!("{at},a{at},{}b\r", if at % 50 < 40 { "" } else { " " });
    let table = "k,v,w\r".to_owned() + &(0..999).map(row).collect::<String>();
    let rows = (0..999).map(|at| (at.to_string(), format!("a{at},b")));
    assert_joined(&table, "--on k --table-trim", "k", &Vec::from_iter(rows));
}

#[test]
fn long_tables_of_blocks_and_bands_are_read_as_short_ones_are() {
    // Each kind has a way to spell a key from its row and a last part, the suffix that makes the
    // key a block (none for bands), and some malformed keys.
    type SpellKey = fn(u32, u32) -> String;
    let kinds: [(SpellKey, &str, &[&str]); 3] = [
        (
            |at, last| Ipv4Addr::from(at << 9 | last).to_string(),
            "/24",
            &["1.2.3.4/24", "1.2.3.0/33", "7/8", "0.0.0.0/"],
        ),
        (
            |at, last| format!("2a01:{:x}:{:x}::{last:x}", at >> 8, at & 255),
            "/120",
            &["2a01::1/64", "::/129", "1:::/8"],
        ),
        (|at, last| format!("{at}.{last:03}"), "", &["1.2.3", "0.0000000000000000001"]),
    ];
    for (key, suffix, mistakes) in kinds {
        let options =
            if suffix.is_empty() { "--on k --bands --threads 3" } else { "--on k --threads 3" };
        // The first rows are single addresses, so a kernel has begun before any block comes.
        let row = |at: u32| format!("{}{},{at}\n", key(at, 0), if at < 99 { "" } else { suffix });
        let table = "k,v\n".to_owned() + &(0..90_000).map(row).collect::<String>();
        let query_and_value = |at: u32| {
            let (last, is_band) = ([0, 255, 256][at as usize % 3], suffix.is_empty());
            let is_in = is_band || last == 0 || (last == 255 && at >= 99);
            (key(at, last), if is_in { at.to_string() } else { String::new() })
        };
        assert_joined(
            &table,
            options,
            "k",
            &Vec::from_iter((0..90_000).step_by(7).map(query_and_value)),
        );
        for mistake in mistakes {
            look_up(format!("{table}{mistake},1\n{}", row(0).repeat(9)), options, "k\n")
                .fails(1, "line 90002");
        }
    }
}

#[test]
fn pack_resolves_overlaps_as_a_join_does() {
    let answers = |table: &str, options: &str, keys: &str| {
        let script = format!("from t import t_get\nprint([t_get(key) for key in {keys}])");
        let project = Project::with("t.csv", table).and("ask.py", script);
        project.run(DABIAO_GEN, &format!("pack t.csv --keys {options} -o t.py")).ok();
        project.run("python3", "ask.py").ok()
    };
    assert_eq!(answers("0.0.0.16/29,2\n0.0.0.0/24,1\n", "", "[15, 16, 23, 24]"), "[1, 2, 2, 1]\n");
    assert_eq!(answers("1..5,1\n4..9,2\n", "--duplicates first", "[3, 5, 6]"), "[1, 1, 2]\n");
    assert_eq!(answers("1..5,1\n4..9,2\n", "--duplicates last", "[3, 5, 6]"), "[1, 2, 2]\n");
}
