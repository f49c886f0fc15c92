//! Differential tests of the printers, on programs that no layout would write.
//!
//! Each random program is printed in every language, compiled and run, and must give what the
//! verifier's machine gives. `DABIAO_TEST_SEED=N` tries other programs.

mod random;
#[allow(dead_code, unused_imports)]
#[path = "../../../tests/generator/compiled/tools.rs"]
mod tools;
mod trial;
mod vectors;

use std::fmt::Write;
use std::fs;
use std::sync::Arc;

use trial::{Trial, trial};

use crate::program::*;

/// Runs every trial in Rust, C and Python. Each prints every result modulo 2^64, or a dash for a
/// refusal.
fn assert_languages_agree_with_the_machine(trials: &[Trial]) {
    let [mut rust, mut c, mut python, mut rust_main, mut c_main] = [const { String::new() }; 5];
    let mut expected: Vec<(String, String)> = Vec::new();
    for (lookup, points) in trials {
        let name = &lookup.name;
        for point in points {
            let result = lookup.get(point).map_or("-".into(), |all| (all[0] as u64).to_string());
            expected.push((format!("{name} at {point:?}"), result));
        }
        let bits: Vec<[u64; 2]> = points.iter().map(|point| point.map(|one| one as u64)).collect();
        let in_c: String = bits.iter().map(|[i, j]| format!("{{{i}u, {j}u}},")).collect();
        rust += &lookup.to_rust();
        c += &lookup.to_c();
        python += &lookup.to_python();
        writeln!(rust_main, "run(&{bits:?}, |i, j| {name}_get(i as _, j as _).map(|v| v as u64));")
            .unwrap();
        writeln!(c_main, "{{ static const uint64_t at[][2] = {{{in_c}}}; RUN({name}) }}").unwrap();
        writeln!(python, "for at in {points:?}:\n    v = {name}_get(*at)\n    print('-' if v is None else v % 2**64)").unwrap();
    }
    let rust = format!(
        r#"{rust}
        fn run(points: &[[u64; 2]], get: fn(u64, u64) -> Option<u64>) {{
            for &[i, j] in points {{ println!("{{}}", get(i, j).map_or("-".into(), |v| v.to_string())) }}
        }}
        fn main() {{ {rust_main} }}"#
    );
    let c = format!(
        r#"{c}#include <stdio.h>
        #define RUN(t) for (size_t n = 0; n < sizeof at / sizeof *at; n++) {{ t##_value v; \
            if ((t##_get)(at[n][0], at[n][1], &v)) printf("%llu\n", (unsigned long long)v); else puts("-"); }}
        int main(void) {{ {c_main} }}
"#
    );
    let folder = tempfile::tempdir().unwrap();
    let run = |program: &str, arguments: &str| tools::run(folder.path(), program, arguments);
    let built = |compiler: &str, arguments: &str| {
        run(compiler, arguments);
        run(folder.path().join("main").to_str().unwrap(), "")
    };
    for (file, text) in [("main.rs", rust), ("main.c", c), ("main.py", python)] {
        fs::write(folder.path().join(file), text).unwrap();
    }
    for (language, printed) in [
        ("Rust", built("rustc", "--edition 2021 -A warnings main.rs")),
        ("C", built("cc", "-std=c99 -w main.c -o main")),
        ("Python", run("python3", "-S main.py")),
    ] {
        assert_eq!(printed.lines().count(), expected.len(), "{language}");
        for (line, (call, result)) in printed.lines().zip(&expected) {
            assert_eq!(line, result, "{call} in {language}");
        }
    }
}

#[test]
fn random_programs_mean_the_same_in_c_rust_and_python() {
    let seed = std::env::var("DABIAO_TEST_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(seed);
    let one = |number: usize| {
        let (program, getter) = random::program(&mut random);
        let arguments = [0, 1].map(|at| {
            (0..4).map(|_| random::number(&mut random, getter.parameters[at].ty)).collect()
        });
        let (lookup, points) = trial(number, program, getter, arguments);
        (if number % 4 == 0 { lookup.compact() } else { lookup }, points)
    };
    assert_languages_agree_with_the_machine(&(0..200).map(one).collect::<Vec<Trial>>());
}

#[test]
fn a_read_is_widened_before_it_is_shifted_in_c() {
    let (element, contents) = (IntType::unsigned(8), Box::new(|| (0..=255).collect()));
    let interval = element.interval();
    let bytes =
        Arc::new(Array { element, length: 256, window: 1, interval, packing: None, contents });
    let mut program = Program::new(32);
    program.scalars = vec![Scalar::Unsigned(64)];
    let parameters = ["i", "j"].map(|name| Parameter::unsigned(name, 0, u32::MAX));
    let getter = Getter::new(&mut program, &parameters, |body, at| {
        let element = body.element(&bytes, Role::VALUES, &(&at[0] & 0xff));
        body.answer([element << 33])
    });
    let trial = trial(0, program, getter, [vec![1, 255], vec![0]]);
    assert_eq!(trial.0.get(&[255, 0]), Some(vec![255 << 33]));
    assert_languages_agree_with_the_machine(&[trial]);
}

#[test]
fn a_random_program_is_safe_and_the_same_without_its_branches() {
    let (mut random, mut converted) = (fastrand::Rng::with_seed(2), 0);
    for number in 0..3000 {
        let (program, getter) = random::program(&mut random);
        let key = IntType { bits: 8 << random.u32(..4), is_signed: random.bool() };
        let points = [(); 2]
            .map(|()| (0..5).map(|_| Interval::only(random::number(&mut random, key))).collect());
        let (mut lookup, _) = trial(number, program, getter, [vec![0], vec![0]]);
        let added = lookup
            .verified
            .add_branch_free(|getter, program| getter.branch_free(program, key), &points);
        converted +=
            added.unwrap_or_else(|error| panic!("{error}: {}", lookup.to_c())).iter().count();
    }
    assert!(converted > 1500, "{converted}");
}
