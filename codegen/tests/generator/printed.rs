//! Compiles and runs the Rust, C and Python that are printed for tables of every kind.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use dabiao_codegen::game::{Detail, ProvedTable};
use dabiao_codegen::{Options, Table, Target, Value, rod, snowman};

use crate::compiled;
use crate::compiled::{Results, Subject, run};

/// One layout of a table, and the values that it must give.
struct Sample {
    subject: Subject,
    expected: Results,
}

#[derive(Default)]
struct Samples(Vec<Sample>);

impl Samples {
    /// Adds a table in each distinct layout that a few budgets and targets lead to.
    fn add<V: Value + Into<i128>>(
        &mut self,
        domain: &[RangeInclusive<i64>],
        mut value: impl FnMut(Vec<i64>) -> V,
    ) {
        let mut values = Vec::new();
        Table::from_fn("t", domain, |point| {
            values.push(value(point));
            values[values.len() - 1]
        })
        .unwrap();
        let expected = Results {
            bytes: Some(size_of::<V>()),
            values: values.iter().map(|&value| value.into()).collect(),
        };
        // Two tables in a row have the same name but for its case.
        let next_name =
            |count: usize| format!("{}{}", ["t", "T", "t__", "T__"][count % 4], count / 4);
        let mut seen = Vec::new();
        for target in [Target::Generic, Target::Avr] {
            let options = || Options::new().target(target);
            for options in [
                options(),
                options().max_bytes(usize::MAX),
                options().max_loads(1),
                options().max_loads(99),
            ] {
                let pack = |name: &str| {
                    Table::from_slice(name, domain, &values)
                        .unwrap()
                        .pack_with(options.clone())
                        .unwrap()
                };
                let name = next_name(self.0.len());
                let lookup = pack(&name);
                if !seen.contains(&(target, lookup.bytes())) {
                    seen.push((target, lookup.bytes()));
                    let subject = Subject::new(&name, &lookup, domain);
                    self.0.push(Sample { subject, expected: expected.clone() });
                    if target == Target::Generic {
                        let name = next_name(self.0.len());
                        let subject = Subject::new(&name, &pack(&name).compact(), domain);
                        self.0.push(Sample { subject, expected: expected.clone() });
                    }
                }
            }
        }
    }

    fn add_row<V: Value + Into<i128>>(
        &mut self,
        range: RangeInclusive<i64>,
        mut value: impl FnMut(i64) -> V,
    ) {
        self.add(&[range], |point| value(point[0]));
    }
}

static SAMPLES: LazyLock<Vec<Sample>> = LazyLock::new(samples);

fn samples() -> Vec<Sample> {
    let (mut samples, mut random) = (Samples::default(), fastrand::Rng::with_seed(1));
    let wave = |i: i64| (i as f64 / 300.0).sin();
    samples.add_row(0..=0, |_| 7_u8);
    samples.add_row(0..=99, |_| i64::MIN);
    samples.add_row(0..=99, |i| 1000 - 3 * i as i32);
    samples.add_row(-3..=60, |i| [i64::MIN, i64::MAX, -1, 0][i as usize % 4]);
    samples.add_row(0..=300, |i| [u64::MAX, 0, 1 << 63][i as usize % 3]);
    samples.add_row(0..=255, |_| random.u32(..));
    samples.add_row(0..=99, |_| random.u64(..1 << 45));
    samples.add_row(0..=99, |_| random.u64(..));
    samples.add_row(0..=100_500, |_| random.u8(..));
    samples.add_row(-1000..=1000, |i| (wave(i) * 32767.0) as i16);
    samples.add_row(0..=2000, |i| (wave(i) * 9e18) as i64);
    samples.add_row(0..=2999, |i| ((i as f64).sqrt() * 7e7) as u32);
    samples.add_row(5_000_000_000..=5_000_009_000, |i| i / 37 % 5 == 0 && i % 9001 < 4000);
    samples.add_row(0..=4000, |i| (i + i64::from(i % 97 == 0) * 32) as u16);
    samples.add(&[0..=30, 0..=40], |p| ((p[1] - p[0]) * 40 + p[0]).clamp(-100, 100) as i8);
    samples.add(&[1..=3, -2..=9, 0..=0, 0..=20], |p| (p[3] * p[3] * (p[1] & 1) + p[0]) as u32);
    samples.add_row(0..=100_100, |_| random.i16(..));
    samples.add_row(0..=50_100, |_| random.i64(..));
    samples.add_row(0..=1023, |i| {
        (32768.0 * (i as f64 / 512.0 * std::f64::consts::PI).sin()).round() as i16
    });
    samples.add_row(0..=255, |i| (i as u8).reverse_bits());
    samples.add_row(-128..=127, |i| (i * i * i / 70) as i16);
    samples.add_row(0..=2000, |i| [9_u16, 500, 60_000, 3, 77, 4000, 21][i as usize % 7]);
    samples.add_row(0..=2000, |_| if random.u8(..9) == 0 { random.i32(..) } else { -5 });
    samples.add_row(0..=2999, |i| (wave(i / 3 + i % 3 * 700) * 120.0) as i8);
    samples.add(&[0..=299, 0..=2], |p| (wave(p[0] + p[1] * 700) * 9000.0) as i16);
    samples.0
}

fn assert_gives_every_value(samples: &[Sample], compile: fn(&[&Subject]) -> Vec<Results>) {
    let subjects: Vec<&Subject> = samples.iter().map(|sample| &sample.subject).collect();
    for (sample, results) in samples.iter().zip(compile(&subjects)) {
        let Sample { subject: Subject { name, .. }, expected } = sample;
        assert!(results.values == expected.values, "{name}");
        assert_eq!(results.bytes.or(expected.bytes), expected.bytes, "{name}");
    }
}

#[test]
fn the_rust_is_right_and_has_no_warnings() {
    assert_gives_every_value(&SAMPLES, compiled::as_rust);
}

#[test]
fn the_python_is_right() {
    assert_gives_every_value(&SAMPLES, compiled::as_python);
}

#[test]
fn the_c_is_right_and_has_no_warnings() {
    let (folder, samples) = (tempfile::tempdir().unwrap(), &*SAMPLES);
    assert_gives_every_value(samples, compiled::as_c);

    let mut headers: String = samples.iter().map(|sample| sample.subject.c.as_str()).collect();
    let game =
        ProvedTable::new(9, |_| ()).unwrap().lookup("game".parse().unwrap(), 6, Detail::Thresholds);
    let built_in =
        [game, rod::lookup("rod".parse().unwrap()), snowman::lookup("snowman".parse().unwrap())];
    headers.extend(built_in.map(|lookup| lookup.unwrap().to_c()));
    compiled::write_c(folder.path(), &headers, "");
    let strict = "-Wall -Wextra -Wshadow -pedantic -Werror -fsyntax-only main.c";
    run(folder.path(), "cc", &format!("-std=c99 {strict}"));
    run(folder.path(), "c++", &format!("-x c++ -std=c++11 -Wold-style-cast {strict}"));
}
