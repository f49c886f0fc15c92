//! `pack --formula`: the formula language, its domains and its errors.
//!
//! Most cases evaluate a formula at five points, and compare the table with values that are written
//! out here. The built-in functions are compared with Rust's standard library. `wide.rs` has the
//! formulas whose domains are too large to list.

use std::f64::consts::TAU;
use std::fs;

use crate::support::packed::{assert_holds, compiled_results, pack_formula};
use crate::support::programs::{DABIAO_GEN, Ran, dabiao_gen, run_in, run_words};
use crate::support::project::Project;

/// Asserts that the formula has these values for x from -2 to 2.
#[track_caller]
fn assert_gives(formula: &str, values: [i128; 5]) {
    assert_holds(pack_formula(formula, "--domain x=-2..2"), -2..=2, &values);
}

#[test]
fn operators_bind_as_in_mathematics() {
    for (formula, values) in [
        ("-x^2", [-4, -1, 0, -1, -4]),
        ("(-x)**2", [4, 1, 0, 1, 4]),
        ("2^3^2 + x", [510, 511, 512, 513, 514]),
        ("2^-x*8", [32, 16, 8, 4, 2]),
        ("1/2*4*x", [-4, -2, 0, 2, 4]),
        ("100 - 10 - x * 3", [96, 93, 90, 87, 84]),
        ("64/4/2 - -x", [6, 7, 8, 9, 10]),
        ("x % 3", [1, 2, 0, 1, 2]),
        ("x + 1 >= 2", [0, 0, 0, 1, 1]),
        ("x < -1 || x > 0 && x != 2", [1, 0, 0, 1, 0]),
        ("!x + (x && 7) * 5", [5, 5, 1, 5, 5]),
        ("x < 0 ? 7 : x == 0 ? 8 : 9 + x", [7, 7, 8, 10, 11]),
        ("\t0x10 + 1e1 +\n.5\u{a0}+ 1.5E+0 + 2. * x ", [24, 26, 28, 30, 32]),
    ] {
        assert_gives(formula, values);
    }
}

#[test]
fn bit_operators_bind_as_in_python() {
    for (formula, values) in [
        ("x & 3", [2, 3, 0, 1, 2]),
        ("x xor x >> 1", [1, 0, 0, 1, 3]),
        ("1 << x + 2", [1, 2, 4, 8, 16]),
        ("8 | x & 3 xor 1", [11, 10, 9, 8, 11]),
        ("~x * 2", [2, 0, -2, -4, -6]),
        ("(x & 1) == 0 || 1 == (x & 3)", [1, 0, 1, 1, 1]),
        ("x << 1 > 0", [0, 0, 0, 1, 1]),
        ("(x << 40 >> 39) + (x >> 99)", [-5, -3, 0, 2, 4]),
    ] {
        assert_gives(formula, values);
    }
    for (formula, status, saying) in [
        ("x & 1 == 0", 2, "needs brackets"),
        ("0 == x | 1", 2, "needs brackets"),
        ("x > 0 & x < 2", 2, "&& and ||"),
        ("x xorx", 2, "expected an operator"),
        ("x / 2 & 1", 1, "is given -0.5"),
        ("2**53 | x", 1, "below 2^53"),
        ("1 << x", 1, "by -2"),
    ] {
        pack_formula(formula, "--domain x=-2..2").fails(status, saying);
    }
}

#[test]
fn halves_round_to_even_and_only_the_taken_branch_is_evaluated() {
    assert_gives("x + 0.5", [-2, 0, 0, 2, 2]);
    assert_gives("round(x + 0.5)", [-2, -1, 1, 2, 3]);
    assert_gives("if(x > 0, 4 / x, 0)", [0, 0, 0, 4, 2]);
    assert_gives("x > 0 && sqrt(x) > 1", [0, 0, 0, 0, 1]);
    assert_gives("max(-9, 10 * log2(abs(x)))", [10, 0, -9, 0, 10]);
    assert_gives("clamp(x, -1, 0) + min(9, 5, x + 5) + sign(x)", [1, 2, 5, 6, 6]);
    assert_gives("floor(log(1000, 10)) + mod(x, 2)", [3, 4, 3, 4, 3]);
}

#[test]
fn each_function_agrees_with_the_standard_library() {
    let x: f64 = 0.625;
    let calls: [(&str, f64); 30] = [
        ("sin(X)", x.sin()),
        ("cos(X)", x.cos()),
        ("tan(X)", x.tan()),
        ("asin(X)", x.asin()),
        ("acos(X)", x.acos()),
        ("atan(X)", x.atan()),
        ("atan2(X, -2)", x.atan2(-2.0)),
        ("sinh(X)", x.sinh()),
        ("cosh(X)", x.cosh()),
        ("tanh(X)", x.tanh()),
        ("asinh(X)", x.asinh()),
        ("acosh(1 + X)", (1.0 + x).acosh()),
        ("atanh(X)", x.atanh()),
        ("exp(X)", x.exp()),
        ("exp2(X)", x.exp2()),
        ("expm1(X)", x.exp_m1()),
        ("ln(X)", x.ln()),
        ("log(X)", x.ln()),
        ("log(X, 3)", x.log(3.0)),
        ("log2(X)", x.log2()),
        ("log10(X)", x.log10()),
        ("log1p(X)", x.ln_1p()),
        ("sqrt(X)", x.sqrt()),
        ("cbrt(X)", x.cbrt()),
        ("pow(X, 2.2)", x.powf(2.2)),
        ("hypot(X, 2)", x.hypot(2.0)),
        ("erf(1) + 2 * erfc(1)", 1.157_299_207),
        ("floor(-X) + 10 * ceil(X) + 100 * trunc(-X)", 9.0),
        ("pi + tau", 1.5 * TAU),
        ("e", std::f64::consts::E),
    ];
    // One formula holds all the calls, and the index `i` selects among them.
    let terms = calls.iter().enumerate().map(|(at, (call, _))| format!("(i == {at}) * ({call})"));
    let sum: String = terms.collect::<Vec<String>>().join(" + ").replace('X', &x.to_string());
    let values: [i128; 30] = calls.map(|(_, value)| (value * 1e6).round() as i128);
    assert_holds(pack_formula(&format!("1e6 * ({sum})"), "--domain i=0..29"), 0..30, &values);
}

#[test]
fn domains_are_in_row_major_order_and_count_both_ends() {
    let ran: Ran = pack_formula(
        "100*a + 10*e + c - d",
        "--domain a=1..2 --domain e=-1..=0 --domain c=0x7..7 --domain d=0..1",
    );
    assert_holds(ran, (1..=2, -1..=0, 7..=7, 0..=1), &[97, 96, 107, 106, 197, 196, 207, 206]);

    for (options, saying) in [
        ("--domain x=0..16777216", "2^24"),
        ("--domain x=0..9007199254740992 --domain y=0..9007199254740992", "2^24"),
        ("--domain x=9007199254740993..9007199254740993", "2^53"),
        ("--domain x=5..4", "lower end first"),
        ("--domain x=0..1.5", "whole numbers"),
        ("--domain x=0...5", "such as x=0..255"),
        ("--domain 0..5", "such as x=0..255"),
        ("--domain x=0..1 --domain x=0..1", "more than one"),
        (
            "--domain x=0..1 --domain a=0..1 --domain b=0..1 --domain c=0..1 --domain d=0..1",
            "at most 4",
        ),
        ("--report", "--domain"),
        ("--domain x=0..1 values.txt", "cannot be used with"),
        ("--domain x=0..1 --origin 10", "cannot be used with"),
    ] {
        pack_formula("x", options).fails(2, saying);
    }
    dabiao_gen("pack - --lang c --name t --domain x=0..1", "1 2").fails(2, "--domain");
}

#[test]
fn a_syntax_error_has_a_caret_under_its_column() {
    for (formula, column, saying) in [
        ("", 1, "the formula ends"),
        ("1 + * 2", 5, "found `*`"),
        ("sin(x", 6, "expected `)`"),
        ("x)", 2, "expected an operator"),
        ("2x", 2, "a product needs its *"),
        ("x (1)", 3, "a product needs its *"),
        ("x = 1", 3, "=="),
        ("x ? 1", 6, "expected `:`"),
        ("1 && 0 < x < 2", 12, "do not chain"),
        ("1 + sine(x)", 5, "no function `sine`"),
        ("x + y", 5, "`y` is unknown"),
        ("sin x", 1, "sin(…)"),
        ("1 + atan2(x)", 5, "two arguments"),
        ("min(x,)", 7, "found `)`"),
        ("1e999", 1, "too large"),
        ("2 × x", 3, "found `×`"),
    ] {
        let ran: Ran = pack_formula(formula, "--domain x=0..1");
        assert!(ran.err.ends_with(&format!("\n  {formula}\n  {:>column$}\n", "^")), "{}", ran.err);
        assert!(ran.err.contains(&format!("column {column}:")), "{}", ran.err);
        ran.fails(2, saying);
    }
    assert!(!pack_formula("x\u{1b}[2J", "--domain x=0..1").err.contains('\u{1b}'));
}

#[test]
fn length_and_depth_are_limited() {
    for opening in ["(", "-", "!", "1^", "abs(", "x?1:", "1||1&&1<1+1*("] {
        pack_formula(&(opening.repeat(300) + "1"), "--domain x=0..1").fails(2, "limit of 64");
    }
    assert_gives(&format!("{}x{}", "(".repeat(64), ")".repeat(64)), [-2, -1, 0, 1, 2]);
    assert_gives(&("x+".repeat(2047) + "x"), [-4096, -2048, 0, 2048, 4096]);
    pack_formula(&("x+".repeat(2048) + "x"), "--domain x=0..1").fails(2, "limit of 4096");
}

#[test]
fn a_point_without_a_usable_value_is_named() {
    for (formula, saying) in [
        ("sqrt(1 - x)", "at x = 2, sqrt(-1.0) is NaN"),
        ("min(5, sin(x) / x)", "at x = 0, (0.0) / (0.0) is NaN"),
        ("1 / (x - 3)", "at x = 3, the formula is infinite"),
        ("2^(61 + x)", "at x = 3, the formula overflows"),
        ("x * 2^62", "at x = 2, the formula overflows"),
        ("3^(33 + x) % 7", "at x = 1, 1.6677181699666568e16 is beyond 2^53"),
    ] {
        assert_eq!(pack_formula(formula, "--domain x=-1..5").fails(1, saying), "");
    }
    pack_formula("1 / (x + y)", "--domain x=1..2 --domain y=-2..-2").fails(1, "at x = 2, y = -2,");
    let powers: Ran = pack_formula("2^x", "--domain x=0..63");
    assert_holds(powers, 0..64, &(0..64).map(|x| 1 << x).collect::<Vec<i128>>());
}

#[test]
fn the_error_is_measured_from_unrounded_values() {
    let ran: Ran = pack_formula(
        "1000*sin(tau*x/2048)",
        "--domain x=-512..512 --max-error 0.75 --monotone --json",
    );
    let report: serde_json::Value = serde_json::from_str(&ran.err).unwrap();
    let results: Vec<i64> = compiled_results(&ran.ok(), -512..=512);
    let error = |(x, &result): (i32, &i64)| {
        (result as f64 - 1000.0 * (TAU * f64::from(x) / 2048.0).sin()).abs()
    };
    let errors: Vec<f64> = (-512..).zip(&results).map(error).collect();
    let largest: f64 = errors.iter().copied().fold(0.0, f64::max);
    let rms: f64 = (errors.iter().map(|error| error * error).sum::<f64>() / 1025.0).sqrt();
    assert!(largest <= 0.75 && results.is_sorted());
    for (key, expected) in [("max_error", 0.75), ("largest_error", largest), ("rms_error", rms)] {
        assert!((report[key].as_f64().unwrap() - expected).abs() < 1e-9, "{key}");
    }

    assert!(
        pack_formula("x", "--domain x=0..400 --max-error 0.5% --json")
            .err
            .contains("\"max_error\": 2.0")
    );
    assert!(!pack_formula("x", "--domain x=0..400 --json").err.contains("_error"));
    pack_formula("x/2", "--domain x=0..9 --max-error 0.4").fails(1, "at least 0.5");
    pack_formula("x", "--domain x=0..9 --max-error -1").fails(2, "not negative");
    pack_formula("x^2", "--domain x=-3..3 --monotone").fails(1, "cannot be monotone");
    pack_formula("(x % 2) / 4", "--domain x=-3..3 --monotone").ok();
}

#[test]
fn the_recorded_command_makes_the_same_file_and_check_sees_any_change() {
    let folder = tempfile::tempdir().unwrap();
    let formula: &str = "-x^2 /\n3 * (x<0 ? 1 : !x || 2)";
    let run = |formula: &str, options: &str| {
        let words = "pack --lang rust --name t -o t.rs".split(' ').chain(options.split(' '));
        run_words(folder.path(), DABIAO_GEN, words.chain(["--formula", formula]), "")
    };
    let options: &str = "--domain x=-9..=0 --max-error 2% --monotone";
    run(formula, options).ok();
    let written: String = fs::read_to_string(folder.path().join("t.rs")).unwrap();
    let command: &str =
        written.lines().next().unwrap().strip_prefix("// Generated by: dabiao-gen").unwrap();
    let script: String = format!("\"$0\" {command}");
    assert_eq!(run_words(folder.path(), "bash", ["-c", &script, DABIAO_GEN], "").ok(), written);
    run_in(folder.path(), "rustc", "--edition 2024 --crate-type lib -D warnings t.rs", "").ok();

    let options: String = format!("--check {options}");
    run(formula, &options).ok();
    run(&formula.replace('3', "3.0001"), &options).fails(1, "stale");
    for (old, new) in [("-9", "-8"), ("2%", "2"), (" --monotone", "")] {
        run(formula, &options.replace(old, new)).fails(1, "stale");
    }
}

#[test]
fn a_result_beyond_what_doubles_hold_is_exact_or_refused() {
    let project = Project::empty();
    let at = |formula: &str, x: u32| {
        project.evaluate(&format!("--formula {formula} --domain x=0..{x}"), &format!("t_get({x})"))
    };
    assert_eq!(at("2^x-1", 64), u64::MAX.to_string());
    assert_eq!(at("3^x", 40), 3_u64.pow(40).to_string());
    assert_eq!(at("(1<<60)+1+x", 2), ((1_u64 << 60) + 3).to_string());
    pack_formula("exp(x)", "--domain x=0..40").fails(1, "at x = 37, the formula passes 2^53");
}

#[test]
fn a_percentage_error_that_would_swamp_most_values_is_refused() {
    for options in ["x=0..2000", "x=0..2000 --type f32", "x=0..2000 --type f32 --key-type f32"] {
        pack_formula("exp(x/100)", &format!("--max-error 0.1% --domain {options}"))
            .fails(1, "--relative-error");
    }
    pack_formula("max(0,x)", "--max-error 1% --domain x=-3000..1000").ok();
    pack_formula("exp(x/100)", "--max-error 0.1% --relative-error 1% --domain x=0..2000").ok();
}

#[test]
fn a_spike_hidden_by_underflow_or_a_signed_zero_is_kept_or_refused() {
    for (formula, peak) in [
        ("1000*atan2(0*(abs(x-123456789)-1000),-1)", -3141.59),
        ("1e200*hypot(1e-200*max(0,1000-abs(x-123456789)),0)", 1000.0),
        ("1e73/(1e70+1e66*abs(x-123456789))+x/1e6", 1123.46),
    ] {
        let arguments =
            format!("pack --formula {formula} --domain x=0..1000000000 --max-error 1 -o t.py");
        let project = Project::empty();
        let ran = project.generate(&arguments);
        if ran.status == Some(0) {
            let printed = project
                .and("m.py", "import t; print(t.t_get(123456789))")
                .run("python3", "m.py")
                .ok();
            assert!(
                (printed.trim().parse::<f64>().unwrap() - peak).abs() <= 1.0,
                "{formula}: {printed}"
            );
        } else {
            ran.fails(1, "cannot be proved");
        }
    }
}
