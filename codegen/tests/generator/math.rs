//! libm's functions, compiled and held to their promise by the C library's own in doubles.

use std::path::Path;
use std::sync::LazyLock;
use std::{fs, thread};

use dabiao_codegen::{Goal, Math, MathFunction, MathLibrary, Target};
use tempfile::TempDir;

use crate::compiled::{run, strict_rustc};

const STRICT: &str = "-Wall -Wextra -Wshadow -Wconversion -pedantic -Werror";

/// The floats on which the languages are compared.
const FLOATS: [f32; 12] =
    [0.0, -0.0, 1e-42, 0.3, -0.77, 1.0, -1.0, 2.5, -3.0, 7e12, f32::INFINITY, f32::NAN];

static DEFAULT: LazyLock<MathLibrary> = LazyLock::new(|| everything().generate().unwrap());

fn everything() -> Math {
    Math::new("t", MathFunction::all()).unwrap()
}

/// A folder with the program `faithful`, built for this library.
fn checker(library: &MathLibrary, bits: u32) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("t.h"), library.to_c()).unwrap();
    fs::write(folder.path().join("faithful.c"), include_str!("../data/faithful.c")).unwrap();
    run(folder.path(), "cc", &format!("-std=c99 -O2 -DBITS={bits} faithful.c -lm -o faithful"));
    folder
}

/// The wrong calls among every `step`th float from `first` on.
fn wrong_calls(folder: &Path, first: usize, step: usize) -> String {
    run(folder, folder.join("faithful").to_str().unwrap(), &format!("{first} {step}"))
}

#[test]
fn every_function_is_faithful_in_c() {
    assert_eq!(wrong_calls(checker(&DEFAULT, 16).path(), 0, 20_011), "");
}

#[test]
fn the_fewest_and_the_most_bits_are_faithful_on_other_targets() {
    for (bits, target, goal) in [(8, Target::CortexM4, Goal::Speed), (22, Target::Avr, Goal::Size)]
    {
        let library = everything().bits(bits).target(target).prefer(goal).generate().unwrap();
        assert_eq!(wrong_calls(checker(&library, bits).path(), 0, 20_011), "", "{bits} bits");
    }
}

#[test]
#[ignore = "takes half an hour on one core"]
fn every_float_is_faithful() {
    let (folder, cores) = (checker(&DEFAULT, 16), thread::available_parallelism().unwrap().get());
    thread::scope(|scope| {
        for first in 0..cores {
            let folder: &Path = folder.path();
            scope.spawn(move || assert_eq!(wrong_calls(folder, first, cores), ""));
        }
    });
}

#[test]
#[ignore = "takes ten minutes"]
fn every_precision_is_proved_for_every_target() {
    let targets = [Target::CortexM0, Target::Avr, Target::CortexM4, Target::Rv32ec, Target::X86_64];
    let goals = [None, Some(Goal::Speed), Some(Goal::Size), None];
    let mut kinds = targets.into_iter().cycle().zip(goals.into_iter().cycle());
    for bits in (Math::MIN_BITS..=Math::MAX_BITS).flat_map(|bits| [bits; 5]) {
        let (target, goal) = kinds.next().unwrap();
        let library =
            goal.into_iter().fold(everything().bits(bits).target(target), Math::prefer).generate();
        let library = library.unwrap_or_else(|error| panic!("{bits} bits on {target}: {error}"));
        assert_eq!(
            wrong_calls(checker(&library, bits).path(), 0, 20_011),
            "",
            "{bits} bits on {target}"
        );
    }
}

#[test]
fn a_checker_with_more_bits_finds_fault() {
    let wrong: String = wrong_calls(checker(&DEFAULT, 18).path(), 0, 20_011);
    assert_eq!(wrong.lines().count(), 10, "{wrong}");
}

#[test]
fn a_value_that_fits_is_exact() {
    use MathFunction::{Acos, Cos, Exp2, Hypot, Log2, Log10, Pow, Sqrt};
    let cases: [(MathFunction, &[f32], f32); 10] = [
        (Cos, &[0.0], 1.0),
        (Acos, &[1.0], 0.0),
        (Sqrt, &[9.0], 3.0),
        (Pow, &[10.0, 2.0], 100.0),
        (Pow, &[-2.0, -3.0], -0.125),
        (Log2, &[8.0], 3.0),
        (Log10, &[1e10], 10.0),
        (Exp2, &[-149.0], 1e-45),
        (Hypot, &[5.0, -12.0], 13.0),
        (Hypot, &[-0.0, -f32::MAX], f32::MAX),
    ];
    for (function, arguments, value) in cases {
        assert_eq!(DEFAULT.call(function, arguments), Some(vec![value]), "{function}");
    }
    assert_eq!(DEFAULT.call(Pow, &[2.0]), None);
}

#[test]
fn rust_and_a_linked_file_give_the_generators_bits_in_c() {
    let (mut expected, mut in_rust, mut in_c) = (String::new(), String::new(), String::new());
    for function in MathFunction::all() {
        for pair in FLOATS.iter().zip(FLOATS.iter().cycle().skip(7)).map(|(&x, &y)| [x, y]) {
            let arguments: &[f32] = &pair[..function.parameters().len()];
            let results: Vec<f32> = DEFAULT.call(function, arguments).unwrap();
            expected.extend(results.iter().map(|result| format!("{}\n", result.to_bits())));
            let listed: Vec<String> =
                arguments.iter().map(|one| format!("of({})", one.to_bits())).collect();
            let call: String = format!("{function}({}", listed.join(", "));
            if function == MathFunction::SinCos {
                in_rust +=
                    &format!("show(const {{ t_{call}).0 }}); show(const {{ t_{call}).1 }});\n");
                in_c += &format!("{call}, &sine, &cosine); show(sine); show(cosine);\n");
            } else {
                in_rust += &format!("show(const {{ t_{call}) }});\n");
                in_c += &format!("show({call}));\n");
            }
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: String| fs::write(folder.path().join(name), text).unwrap();
    let run = |program: &str, arguments: &str| run(folder.path(), program, arguments);
    let printed = || run(folder.path().join("main").to_str().unwrap(), "");

    let helpers = "const fn of(bits: u32) -> f32 { f32::from_bits(bits) }\n\
        fn show(value: f32) { println!(\"{}\", value.to_bits()); }";
    write(
        "main.rs",
        format!(
            "{}{helpers}\n#[allow(clippy::pedantic)]\nfn main() {{\n{in_rust}}}\n",
            DEFAULT.to_rust()
        ),
    );
    run(&strict_rustc(), "--edition 2021 -D warnings -W clippy::pedantic main.rs");
    assert!(printed() == expected);

    // The program knows only math.h, and is linked with no libm.
    let helpers = "#define _GNU_SOURCE\n#include <math.h>\n#include <stdio.h>\n#include <string.h>\n\
        void sincosf(float, float *, float *);\n\
        static float of(unsigned bits) { float x; memcpy(&x, &bits, 4); return x; }\n\
        static void show(float x) { unsigned bits; memcpy(&bits, &x, 4); printf(\"%u\\n\", bits); }";
    write("main.c", format!("{helpers}\nint main(void) {{\nfloat sine, cosine;\n{in_c}}}\n"));
    write("fast.c", DEFAULT.to_libm());
    run("c++", &format!("-x c++ -std=c++11 {STRICT} -fsyntax-only fast.c"));
    run("cc", &format!("-std=c99 {STRICT} -Wmissing-prototypes -c fast.c"));
    run("cc", "-fno-builtin main.c fast.o -o main");
    assert!(printed() == expected);
}

#[test]
fn a_goal_trades_flash_for_time() {
    let request =
        Math::new("t", [MathFunction::Log, MathFunction::Sqrt]).unwrap().target(Target::CortexM0);
    let [small, quick] =
        [Goal::Size, Goal::Speed].map(|goal| request.clone().prefer(goal).generate().unwrap());
    assert!(small.flash() < quick.flash());
    for (of_small, of_quick) in small.costs().into_iter().zip(quick.costs()) {
        assert!(of_quick.cycles < of_small.cycles, "{of_quick:?}, {of_small:?}");
        assert!(
            of_small.flash_added < of_small.flash_alone && of_small.flash_alone < small.flash()
        );
    }
}

#[test]
fn a_bad_request_says_what_is_allowed() {
    let message = |bits| everything().bits(bits).generate().unwrap_err().to_string();
    assert_eq!(message(7), "the number of bits must be from 8 to 22, not 7");
    assert_eq!(message(23), "the number of bits must be from 8 to 22, not 23");
    assert!(Math::new("t", []).is_err() && Math::new("2t", MathFunction::all()).is_err());
    assert_eq!(" Log2 ".parse(), Ok(MathFunction::Log2));
    assert!(
        "erff".parse::<MathFunction>().unwrap_err().to_string().contains("use one of sinf, cosf")
    );
}
