//! Maps, records and labels: compiled as Rust and C, and held against the test's own map.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::ops::RangeInclusive;

use dabiao_codegen::{Cell, Error, Goal, Lookup, Options, Table, Target};

use crate::compiled;
use crate::compiled::printed_by;

type Entries = Vec<(RangeInclusive<i128>, i128)>;

/// Keys that are random, strided, clustered or ranges, anywhere in a type of 32 or 64 bits.
fn random_entries(random: &mut fastrand::Rng) -> Entries {
    let bits = [6, 9, 14, 16, 29, 32, 47, 64][random.usize(..8)];
    let top = (1_i128 << bits) - 1;
    let base =
        [0, 0, -(top + 1) / 2, if bits < 32 { (1 << 32) - 1 - top } else { 0 }][random.usize(..4)];
    let stride = 1 << [0, 0, 0, bits / 2][random.usize(..4)];
    let most_reach = [0, 0, 0, 2, top / 40][random.usize(..5)];
    let most_value = [1, 200, 255, 70_000, u64::MAX.into()][random.usize(..5)];
    let mut starts: Vec<i128> = (0..[1, 3, 20, 70, 300][random.usize(..5)])
        .map(|_| random.i128(0..=top) / stride * stride)
        .collect();
    starts.extend([0, top].into_iter().filter(|_| random.u8(..4) == 0));
    starts.sort_unstable();
    starts.dedup();
    let limits = starts.iter().skip(1).map(|next| next - 1).chain([top]);
    let entry = |(&start, limit): (&i128, i128)| {
        (
            base + start..=base + limit.min(start + random.i128(0..=most_reach)),
            random.i128(0..=most_value),
        )
    };
    let mut entries: Entries = starts.iter().zip(limits).map(entry).collect();
    random.shuffle(&mut entries);
    entries
}

/// Each end and its neighbours, and for some keys every key that differs in one bit.
fn probes(entries: &Entries) -> Vec<i128> {
    let ends: Vec<i128> =
        entries.iter().flat_map(|(keys, _)| [*keys.start(), *keys.end()]).collect();
    let (least, most) = (*ends.iter().min().unwrap(), *ends.iter().max().unwrap());
    let types = [
        0..=u32::MAX.into(),
        i32::MIN.into()..=i32::MAX.into(),
        0..=u64::MAX.into(),
        i64::MIN.into()..=i64::MAX.into(),
    ];
    let keys =
        types.into_iter().find(|keys| keys.contains(&least) && keys.contains(&most)).unwrap();
    let near = ends.iter().take(80).flat_map(|end| [end - 1, *end, end + 1]);
    let flipped = (0..64).map(|bit| ends[bit % ends.len()] ^ (1 << bit));
    near.chain(flipped)
        .chain([*keys.start(), *keys.end()])
        .filter(|key| keys.contains(key))
        .collect()
}

#[test]
fn every_layout_of_a_random_map_finds_its_keys_and_no_others() {
    let seed = std::env::var("DABIAO_TEST_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(seed);
    let (mut lookups, mut layouts) = (Vec::new(), String::new());
    let [mut rust, mut c, mut python, mut expected] = [const { String::new() }; 4];
    for number in 0..120 {
        let (entries, name) = (random_entries(&mut random), format!("t{number}"));
        let default = [None, None, Some(entries[0].1), Some(7)][random.usize(..4)];
        let is_record = random.u8(..4) == 0;
        let column = |change: fn(i128) -> i128| {
            let table =
                Table::from_map(&name, entries.iter().map(|(keys, value)| (keys, change(*value))));
            default.map(change).into_iter().try_fold(table.unwrap(), Table::otherwise).unwrap()
        };
        let table = match is_record {
            true => Table::zip([column(|value| value), column(|value| value % 3)]).unwrap(),
            false => column(|value| value),
        };
        let answer = |key: &i128| {
            entries.iter().find(|(keys, _)| keys.contains(key)).map(|entry| entry.1).or(default)
        };
        let target = [Target::Generic, Target::Avr, Target::X86_64][number % 3];
        let options = Options::new().target(target);
        let options = if number % 6 < 3 { options } else { options.prefer(Goal::Speed) };
        let (trade_offs, probes) = (table.trade_offs_with(options), probes(&entries));
        let mut all: Vec<Lookup> = Vec::new();
        for one in trade_offs.iter() {
            let lookup = one.lookup().unwrap_or_else(|error| panic!("{name}, {one}: {error}"));
            for key in &probes {
                let fields =
                    answer(key).map(|value| [value, value % 3][..=usize::from(is_record)].to_vec());
                assert_eq!(lookup.get(&[*key]), fields, "{name}, {one}: {key}");
            }
            assert_eq!(lookup.bytes(), one.bytes(), "{name}, {one}");
            layouts += &one.to_string();
            all.push(lookup);
        }
        let lookup: Lookup = all.swap_remove(random.usize(..all.len()));
        let lookup: Lookup = if number % 2 == 0 { lookup } else { lookup.compact() };
        let first: &str = if is_record { "[0]" } else { "" };
        python += &lookup.to_python();
        writeln!(
            python,
            "for v in map({name}_get, {probes:?}): print('' if v is None else v{first})"
        )
        .unwrap();
        lookups.push(lookup);
        let list = |suffix: &str| {
            probes.iter().map(|&key| format!("{}{suffix},", key as u64)).collect::<String>()
        };
        let (in_rust, in_c) = if is_record { (".0", "._0") } else { ("", "") };
        writeln!(rust, "for key in [{}] {{ match {name}_get(key as _) {{ Some(v) => println!(\"{{}}\", v{in_rust}), None => println!() }} }}", list("u64")).unwrap();
        writeln!(
            c,
            "{{ static const uint64_t keys[] = {{{}}}; {name}_value v; for (size_t at = 0; at < sizeof keys / 8; at++) \
             if (({name}_get)(keys[at], &v)) printf(\"%llu\\n\", (unsigned long long)v{in_c}); else puts(\"\"); }}",
            list("u")
        )
        .unwrap();
        expected.extend(
            probes.iter().map(|key| answer(key).map_or("\n".into(), |value| format!("{value}\n"))),
        );
    }
    for layout in ["hash/", "search/", "unrolled-search/", "indexed-", "dense(", "at row"] {
        assert!(layouts.contains(layout), "{layout}");
    }
    let compiled: [String; 2] = printed_by(&lookups, &format!("pub fn main() {{ {rust} }}"), &c);
    for printed in compiled.into_iter().chain([compiled::run_python(&python)]) {
        assert_eq!(
            printed.lines().zip(expected.lines()).position(|(one, other)| one != other),
            None
        );
        assert_eq!(printed.len(), expected.len());
    }
}

#[test]
fn values_come_back_in_their_own_types() -> Result<(), Error> {
    let kinds = || Table::from_fn("kind", 0..256_u32, |i| i % 3)?.labelled(["type", "2 GHz", "表"]);
    let sizes = Table::from_fn("size", 0..256_u32, |i| f64::from(i) / 4.0)?;
    let tables = [
        Table::from_fn("upper", 0..256_u32, |i| char::from(i as u8).to_ascii_uppercase())?,
        Table::from_fn("nested", -3..3_i32, |i| {
            (i < 0, [[i as isize, 300], [1, 2]], (0.5_f32 * i as f32,))
        })?,
        Table::from_map("rgb", &HashMap::from([(5_u8, [1_u8, 2, 3]), (9, [4, 5, 6])]))?
            .otherwise([0_u8; 3])?,
        Table::zip([sizes, kinds()?])?.with_fields(["Size (mm)", "class"])?,
        kinds()?,
        Table::from_fn("own", 0..9_u8, |i| i % 2)?
            .labelled(["Even", "Odd"])?
            .defined_as("run::Parity")?,
        Table::from_map("point", BTreeMap::from([('x', (1_u8, -2_i16))]))?
            .with_fields(["x", "y"])?
            .defined_as("crate::run::Point")?,
        Table::from_fn("wide", 0..4_u8, |i| i)?.returning::<i64>()?,
    ];
    let lookups: Vec<Lookup> = tables.iter().map(Table::pack).collect::<Result<_, _>>()?;
    let rust = r#"#[derive(Debug)] pub enum Parity { Even, Odd }
        #[derive(Debug)] pub struct Point { pub x: u8, pub y: i16 }
        pub fn main() {
            const NESTED: Option<(bool, [[i16; 2]; 2], (f32,))> = nested_get(-3);
            print!("{:?} {:?} {NESTED:?} {:?} {:?} ", upper_get(0xE9), upper_at(b'q'), rgb_get(9), rgb_get(6));
            print!("{:?} {:?} {:?} {:?} ", size_get(5), kind_get(0), kind_at(4), own_get(3));
            print!("{:?} {:?} {:?}", point_get(120).map(|p| (p.x, p.y)), point_get(121), wide_get(3).map(|v: i64| v));
        }"#;
    let c = r#"nested_value n; rgb_value c; own_value o; point_value p; const size_value s = size_at(5);
        if (!nested_get(-3, &n) || !rgb_get(9, &c) || !own_get(3, &o) || !point_get('x', &p) || point_get('y', &p)) return 1;
        printf("%c %d %d %d %g %d ", (char)upper_at('q'), n._0, n._1[0][0], n._1[0][1], n._2._0, c.items[2]);
        printf("%g %d %d %d %d", s.Size_mm, s.class_ == size_u8868, kind_at(4) == kind_n2_GHz, o == own_Odd, p.y);
    "#;
    let in_rust = "Some('é') 'Q' Some((true, [[-3, 300], [1, 2]], (-1.5,))) Some([4, 5, 6]) Some([0, 0, 0]) \
        Some(size_value { Size_mm: 1.25, class_: u8868 }) Some(type_) n2_GHz Some(Odd) Some((1, -2)) None Some(3)";
    assert_eq!(printed_by(&lookups, rust, c), [in_rust, "Q 1 -3 300 -1.5 6 1.25 1 1 1 -2"]);
    Ok(())
}

#[test]
fn fields_that_go_together_share_an_index() -> Result<(), Error> {
    let mut random = fastrand::Rng::with_seed(1);
    let rows: Vec<(u16, u16, u16)> =
        (0..16).map(|_| (random.u16(..), random.u16(..), random.u16(..))).collect();
    let table = Table::from_fn("t", 0..4000, |_| (rows[random.usize(..16)], random.u8(..)))?;
    // Half a byte for the row, and the noise as it is. Apart, each of the three would take the
    // half.
    assert!(table.pack()?.bytes() < 4000 * 3 / 2 + 200);
    Ok(())
}

#[test]
fn entries_that_do_not_matter_cost_nothing() -> Result<(), Error> {
    let mut random = fastrand::Rng::with_seed(1);
    let rows: Vec<u8> = (0..4 * 64).map(|_| random.u8(..)).collect();
    let value = |row: usize, column: usize| rows[row * row / 7 % 4 * 64 + column];
    let mut cell = |(row, column)| {
        if random.u8(..3) == 0 { Cell::DontCare } else { Cell::Is(value(row, column)) }
    };
    let cells: Vec<Cell<u8>> = (0..200 * 64).map(|at| cell((at / 64, at % 64))).collect();
    let lookup = Table::from_slice("t", (0..200, 0..64), &cells)?.pack()?;
    assert!(lookup.bytes() <= 4 * 64 + 200, "{}", lookup.bytes());
    for (at, cell) in cells.iter().enumerate() {
        let found = lookup.get(&[at as i128 / 64, at as i128 % 64]).unwrap()[0];
        assert!(*cell == Cell::DontCare || *cell == Cell::Is(found as u8));
    }
    Ok(())
}

#[test]
fn what_cannot_be_stored_is_refused_with_its_reason() {
    let small = || Table::from_fn("t", 0..3_u8, |i| i).unwrap();
    let map = |entries: &[(RangeInclusive<i128>, u8)]| Table::from_map("t", entries.to_vec());
    let refusals = [
        (
            map(&[(9..=9, 1), (0..=20, 1), (3..=4, 1), (20..=30, 2)]),
            "key 20 has different values in entries 1 and 3",
        ),
        (map(&[]), "entries must be from 1"),
        (map(&[(-1..=u64::MAX.into(), 1)]), "no 64-bit type"),
        (map(&[(1..=1, 1)]).unwrap().otherwise(256), "256 is outside"),
        (map(&[(1..=1, 1)]).unwrap().otherwise(0.5), "same kind"),
        (map(&[(1..=1, 1)]).unwrap().within("1".parse().unwrap()), "exact"),
        (small().otherwise(256), "256 is outside"),
        (small().labelled(["a", "b"]), "2 is outside"),
        (small().labelled(["a", "c", "a"]), "listed twice"),
        (small().defined_as("Kind; fn evil() {}"), "not an identifier"),
        (small().defined_as("crate::fn"), "not an identifier"),
        (small().with_fields(["a"]), "only a tuple"),
        (Table::zip([small(), map(&[(0..=2, 1)]).unwrap()]), "same indices"),
        (Table::from_fn("t", 0..3, |i| i - 1).unwrap().returning::<u8>(), "-1 is outside"),
        (Table::from_fn("t", 0..3, |_| [0_u8; 65]), "fields must be from 1 to 64"),
    ];
    for (result, reason) in refusals {
        let error = result.unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn the_last_key_of_a_type_is_tested_as_clippy_wants() -> Result<(), Error> {
    let code = Table::from_map("t", [(0, 1_u8), (u32::MAX, 2)])?.pack()?.to_rust();
    assert!(code.contains("== 4_294_967_295") && !code.contains(">= 4_294_967_295"), "{code}");
    Ok(())
}

#[test]
fn a_label_may_have_the_name_of_a_private_function_in_c() -> Result<(), Error> {
    let table = Table::from_fn("t", 0..99_u8, |i| i % 7 % 3)?;
    let lookup = table.labelled(["findValue", "readValues", "valuesData"])?.pack()?.compact();
    let c = r#"t_value v; printf("%d", t_get(9, &v) && v == t_valuesData);"#;
    assert_eq!(
        printed_by(&[lookup], r#"pub fn main() { print!("{:?}", t_get(9)); }"#, c),
        ["Some(valuesData)", "1"]
    );
    Ok(())
}

#[test]
fn a_hash_is_offered_at_and_around_each_power_of_two() {
    let mut random = fastrand::Rng::with_seed(1);
    let sizes =
        [(250, 12), (1000, 16), (1024, 16), (1025, 16), (5000, 32), (1 << 13, 24), (6000, 64)];
    for ((count, bits), target) in
        sizes.into_iter().zip([Target::X86_64, Target::Avr].into_iter().cycle())
    {
        let mut entries = BTreeMap::new();
        while entries.len() < count {
            entries.insert(random.u64(..) >> (64 - bits), random.u8(..));
        }
        let table =
            Table::from_map("t", entries.iter().map(|(&key, value)| (i128::from(key), value)))
                .unwrap();
        let trade_offs = table.trade_offs_with(Options::new().target(target).prefer(Goal::Speed));
        let hashed = trade_offs.iter().filter(|one| one.to_string().starts_with("hash/"));
        let verified =
            hashed.map(|one| one.lookup().unwrap_or_else(|error| panic!("{one}: {error}")));
        assert!(verified.count() > 0, "{count} keys of {bits} bits");
    }
}

#[test]
fn a_tree_and_a_trie_find_both_sides_of_each_boundary() {
    let clustered = (0..4000_i64).map(|at| (1 << (at / 80 + 8)) + at % 80 * 3).collect();
    let aligned = (0..4000_i64).map(|at| (at * at - 9_000_000) << 7).collect();
    for (layout, starts) in [("tree-", clustered), ("trie(", aligned)] {
        let starts: Vec<i64> = starts;
        let ranges = starts.windows(2).zip(0..).map(|(pair, at)| (pair[0]..pair[1], at % 251));
        let table = Table::from_map("t", ranges).unwrap();
        let trade_offs =
            table.trade_offs_with(Options::new().target(Target::X86_64).prefer(Goal::Speed));
        let found = trade_offs.iter().filter(|one| one.to_string().starts_with(layout)).last();
        let probes: Vec<i64> =
            starts[1..3999].iter().step_by(7).flat_map(|&start| [start - 1, start]).collect();
        let expected: String =
            (1..3999).step_by(7).map(|at| format!("{} {} ", (at - 1) % 251, at % 251)).collect();
        let rust = format!(
            "pub fn main() {{ for key in {probes:?} {{ print!(\"{{}} \", t_get(key).unwrap()); }} }}"
        );
        let c: String = probes
            .iter()
            .map(|key| format!("t_get({key}, &v); printf(\"%d \", (int)v);"))
            .collect();
        let printed = printed_by(
            &[found.expect(layout).lookup().unwrap()],
            &rust,
            &format!("t_value v = 0; {c}"),
        );
        assert_eq!(printed, [expected.as_str(); 2], "{layout}");
    }
}
