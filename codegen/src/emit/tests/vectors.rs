//! Holds the SIMD form of `NAME_many` to `NAME_get`, on random programs and with each instruction
//! set.

use std::fmt::Write as _;
use std::io::{self, Write as _};

use super::trial::trial;
use super::{random, tools};
use crate::program::{Getter, IntType, Program};

const PROGRAMS: usize = 120;

/// A C program that tries many lookups. It prints the name of each that is wrong, and then how many
/// had lanes of 16 bits and of 32.
fn source() -> String {
    let (mut random, mut c, mut main) = (fastrand::Rng::with_seed(3), String::new(), String::new());
    let mut number = 0;
    while number < PROGRAMS {
        let key =
            IntType { bits: 8 << random.u32(..2 + number as u32 % 2), is_signed: random.bool() };
        let (program, getter) = match number % 2 {
            0 => random::product_program(&mut random, key),
            _ => random::narrow_program(&mut random),
        };
        let (mut lookup, _) = trial(number, program, getter, [vec![0], vec![0]]);
        let convert = |getter: &Getter, program: &mut Program| getter.branch_free(program, key);
        let number_of_getter =
            lookup.verified.add_branch_free(convert, &[Vec::new(), Vec::new()]).unwrap();
        lookup.extras.many = Some(crate::lookup::Many { key, branch_free: number_of_getter });
        if lookup.to_c().contains("_laneCount") {
            let keys: String =
                (0..150).map(|_| format!("{},", random::number(&mut random, key))).collect();
            writeln!(main, "#ifdef t{number}_laneCount\nRUN(t{number}, {keys})\n#endif").unwrap();
            (c, number) = (c + &lookup.to_c(), number + 1);
        }
    }
    c + &format!(
        r#"#include <stdio.h>
        #define RUN(t, ...) {{ static const t##_key k[] = {{__VA_ARGS__}}; t##_value all[149], one; t##_many(k, k + 1, all, 149); \
            for (int n = 0; n < 149; n++) if ((t##_get)(k[n], k[n + 1], &one) && one != all[n]) printf(#t " "); \
            counts[sizeof(t##_laneWords) / t##_laneCount == 4]++; }}
        int main(void) {{ int counts[2] = {{0, 0}};
{main} printf("%d %d", counts[0], counts[1]); }}
"#
    )
}

/// Compiles that program and runs it. `runner` is an emulator, or `env`. With none, the program is
/// only compiled.
fn check(compiler: &str, flags: &str, runner: Option<&str>) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("main.c"), source()).unwrap();
    tools::run(folder.path(), compiler, &format!("-std=c99 -w {flags} main.c -o main"));
    let Some(runner) = runner else {
        // The harness would hide `eprintln!` from a test that passes.
        let message = format!("warning: this processor cannot run the vector form for {flags}\n");
        return io::stderr().write_all(message.as_bytes()).unwrap();
    };
    let printed = tools::run(folder.path(), runner, "./main");
    assert!(
        printed.split(' ').all(|count| count.parse().is_ok_and(|count: u32| count >= 5)),
        "{printed}"
    );
}

#[test]
#[cfg(target_arch = "x86_64")]
fn the_vector_form_gives_what_the_getter_does_with_avx2() {
    check("cc", "-mavx2", is_x86_feature_detected!("avx2").then_some("env"));
}

#[test]
#[cfg(target_arch = "x86_64")]
fn the_vector_form_gives_what_the_getter_does_with_avx_512() {
    check("cc", "-mavx512bw", is_x86_feature_detected!("avx512bw").then_some("env"));
}

#[test]
#[cfg_attr(not(target_arch = "aarch64"), ignore = "needs QEMU, so .ci/run runs it")]
fn the_vector_form_gives_what_the_getter_does_with_neon() {
    match cfg!(target_arch = "aarch64") {
        true => check("cc", "", Some("env")),
        false => check("aarch64-linux-gnu-gcc", "-static", Some("qemu-aarch64")),
    }
}
