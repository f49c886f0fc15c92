//! How `pack` reads fractions: `--scale`, decimal commas and thousands separators.
//!
//! Scaling must work on the decimal as it is written, with no detour through a float. Where a
//! comma, a point or a space could be read in two ways, `pack` must refuse the file or print a
//! note.

use crate::support::packed::{assert_reads, compiled_results, pack};

#[test]
fn scaling_is_exact_and_rounds_half_to_even() {
    for (scale, input, values) in [
        ("1000", "mv\n-6.458\n0.0005\n1.0015\n", [-6458, 0, 1002]),
        ("100", "1.015 -0.025 0.00500000000000000000000001", [102, -2, 1]),
        ("1e3", "1.5e-3, +.25, 2.E1", [2, 250, 20000]),
        ("1", "1.224646799147353207e-16\n0xFF\n−２．５", [0, 255, -2]),
        ("-0.1", "5 15 -26", [0, -2, 3]),
        ("4095/3.3", "0 1.65 3.3", [0, 2048, 4095]),
        ("10", "1844674407370955161.5 0 0.1", [u64::MAX.into(), 0, 1]),
    ] {
        assert_reads(&format!("--scale {scale}"), input, &values);
    }
}

#[test]
fn decimal_commas_are_read_where_the_separator_allows() {
    for (options, input) in [
        ("--column mv", "c;mv\n0;0,039\n1;1,5\n2;-2\n"),
        ("--column mv", "c,mv\n0,\"0,039\"\n1,\"1,5\"\n2,-2\n"),
        ("--column mv", "mv\n0,039\n1,5\n-2\n"),
        ("--column 1", "0,039;0,5\n1,5;1\n-2;1,5\n"),
        ("--column 2", "a\t0,039\nb\t1,5\nc\t-2\n"),
        ("--column 2", "0|0,039\n1|1,5\n2|-2\n"),
        ("--column 2", "c mv\n0 0,039\n1 1,5\n2 -2\n"),
        ("--column 1 --decimal-comma", "0,039\n1,5\n-2\n"),
        ("", "3,9e-2;1,5;-2"),
        ("", "0,039 1,5 -2"),
        ("--decimal-comma", "0,039\n1,500\n-2\n"),
        ("", "0.039,1.5,-2"),
    ] {
        assert_reads(&format!("--scale 1000 {options}"), input, &[39, 1500, -2000]);
    }
}

#[test]
fn an_ambiguous_comma_point_or_space_is_refused_or_noted() {
    for (options, input, saying) in [
        ("", "0,5\n1,5\n", "line 1: these may be decimal commas; if so, give --decimal-comma"),
        ("--column 1", "0,5\n1,5\n", "line 1: these may be decimal commas"),
        ("", "0,5\n", "line 1: these may be decimal commas"),
        ("", "1,5e-3\n2,5e-3\n", "line 1: these may be decimal commas"),
        ("", "0,5 1,5\n2,5\n", "line 2: these may be decimal commas"),
        ("", "999.5\n1,000.5\n", "line 2: these commas may be thousands"),
        ("", "999.5\n1 000.5\n", "line 2: these spaces may be thousands"),
        ("", "999\n1.000\n1.250\n", "line 2: `1.000` and its like may have thousands"),
        ("--column v", "n\tv\na\t1,250\nb\t2,500\n", "line 2: `1,250` and its like may have"),
        ("--column v", "n;v\na;999\nb;1,000\n", "line 3: `1,000` and its like may have"),
        ("--column v", "n;v\na;0,5\nb;1.250\n", "`1.250`, but line 2 has `0,5`"),
        ("--column v", "n;v\na;1.250,5\n", "`1.250,5`, which has a thousands separator"),
        ("--decimal-comma", "1.250\n", "`1.250`, but --decimal-comma is given"),
        ("--column v", "n,v\na,0.25\nb,0.25\n,0.5\n", "line 4: this last row may hold totals"),
    ] {
        assert_eq!(pack(&format!("--scale 10 {options}"), input).fails(1, saying), "");
    }
    for input in ["1.250 2.500", "1,250;2,500"] {
        assert!(pack("--scale 4", input).err.contains("for decimals"));
        assert_reads("--scale 4", input, &[5, 10]);
    }
    assert_eq!(pack("--scale 4", "1.250 0.500").err, "");
}

#[test]
fn bad_decimals_and_factors_are_refused() {
    let long: String = format!("0.{}", "3".repeat(100));
    for (options, input, saying) in [
        ("", "1\n2.5\n", "or give --scale or --max-error"),
        ("--monotone", "1\n2.5\n", "or give --scale or --max-error"),
        ("--scale 10", "1\n2.5V\n", "line 2: the value in column 1 is `2.5V`, which is not a"),
        ("--scale 10", "1\nnan\n", "line 2"),
        ("--scale 10", "1\n1e19\n", "line 2: the value in column 1 is `1e19`, which does not fit"),
        ("--scale 10", "1e400", "64 bits"),
        ("--scale 10", "1e-2147483648", "beyond the limits"),
        ("--scale 10", &long, "100 digits"),
        ("--max-error 1", "0.5\n1e17\n", "line 2: the value in column 1 is `1e17`, but a curve"),
    ] {
        pack(options, input).fails(1, saying);
    }
    for (options, saying) in [
        ("--scale 0", "other than 0"),
        ("--scale 1/0", "other than 0"),
        ("--scale 1,000", "other than 0"),
        ("--scale 2,5", "one factor"),
        ("--decimal-comma", "needs --scale"),
    ] {
        pack(options, "1").fails(2, saying);
    }
}

#[test]
fn with_an_error_allowed_decimals_need_no_scale_and_stay_unrounded() {
    let values: Vec<f64> = (0..300).map(|at| f64::from(at * at) / 80.0).collect();
    let input: String = values.iter().map(|value| format!("{value}\n")).collect();
    for (options, factor) in [("--max-error 0.6", 1.0), ("--max-error 0.6 --scale 3", 3.0)] {
        let results: Vec<i64> = compiled_results(&pack(options, &*input).ok(), 0..=299);
        let is_near =
            |(&result, value): (&i64, &f64)| (result as f64 - value * factor).abs() < 0.601;
        assert!(results.iter().zip(&values).all(is_near));
    }
    let wide: String = pack("--max-error 0", "9007199254740993 -1").ok();
    assert_eq!(compiled_results(&wide, 0..=1), [9_007_199_254_740_993, -1]);
}
