//! `pack --points`, which interpolates linearly between a data sheet's points, and `--inverse`,
//! which swaps x and y.
//!
//! Small cases list the expected values. Random points and a real thermocouple's are compared with
//! an interpolation that is written out here.

use std::fs;

use crate::support::packed::{assert_holds, compiled_results, pack};
use crate::support::programs::{DABIAO_GEN, run_in};

/// A type K thermocouple's voltages, from the NIST ITS-90 tables, which are in the public domain.
const TYPE_K: &str = "celsius,millivolts\n-200,-5.891\n-100,-3.554\n0,0.000\n25,1.000\n100,4.096\n";

/// Asserts that these points give a table of exactly these values, from the index `first`.
#[track_caller]
fn assert_curve(options: &str, input: &str, first: i128, values: &[i128]) {
    let ran = pack(&format!("--points {options}"), input);
    assert_holds(ran, first..first + values.len() as i128, values);
}

#[test]
fn points_are_read_as_data_sheets_give_them() {
    for (options, input) in [
        ("", "-2,1.5\n0,5.5\n3,-0.5\n"),
        ("", "3 -0.5\n0 5.5\n0 5.50\n-2 1.5"),
        ("", "NTC 10k\r\nT (C);R\r\n-2;1,5\r\n0;5,5 # peak\r\n3;-0,5\r\n"),
        ("", "-2\t1,5\n0\t5,5\n3\t-0,5\n"),
        ("", "T (C)  R (k)\n-2  1,5\n0  5,5\n3  -0,5\n"),
        ("--column t --column r", "\"t\" \"r\"\n\"1\" -2 1.5\n\"2\" 0 5.5\n\"3\" 3 -0.5\n"),
        ("--column t --column r", "r,note,t\n1.5,a,-2\n5.5,,0\n-0.5,\"b, c\",3\n"),
        ("--column 3 --column 1 --scale 10,0.5", "3,a,-0.2\n11,b,0\n-1,c,0.3\n"),
        ("--scale 10 --scale 0.5", "-0.2,3\n0,11\n0.3,-1\n"),
    ] {
        assert_curve(options, input, -2, &[2, 4, 6, 4, 2, 0]);
    }
}

#[test]
fn only_whole_x_between_the_ends_are_taken() {
    assert_curve("", "-1.5,0\n0.25,7\n0.75,100\n2.5,107\n", -1, &[2, 6, 101, 105]);
    assert!(
        pack("--points", "0,1\n0.2,2\n0.4,3\n0.6,4\n1,5\n").err.contains("--scale gives finer")
    );
}

#[test]
fn a_flat_stretch_inverts_to_its_middle() {
    assert_curve("--inverse", "0,0\n10,2\n14,2\n30,2\n40,4\n", 0, &[0, 5, 20, 35, 40]);
    assert_curve("--inverse", "0,4\n10,4\n20,2\n26,2\n", 2, &[23, 15, 5]);
    assert_curve("--inverse", "40,4\n30,2\n10,2\n0,0\n", 0, &[0, 5, 20, 35, 40]);
}

#[test]
fn random_points_give_the_nearest_whole_number_on_their_lines() {
    let mut random = fastrand::Rng::with_seed(11);
    for _ in 0..20 {
        // Both x and y are in tenths, so that the reference can work in integers.
        let mut points: Vec<(i128, i128)> = vec![(random.i128(-300..300), 0)];
        for _ in 0..random.usize(1..9) {
            points.push((points[points.len() - 1].0 + random.i128(10..90), random.i128(-999..999)));
        }
        let first: i128 = (points[0].0 + 9).div_euclid(10);
        let value = |x: i128| {
            let pair = points.windows(2).find(|pair| 10 * x <= pair[1].0)?;
            let ((x0, y0), (x1, y1)) = (pair[0], pair[1]);
            let sum: i128 = y0 * (x1 - 10 * x) + y1 * (10 * x - x0);
            Some((sum as f64 / (10 * (x1 - x0)) as f64).round_ties_even() as i128)
        };
        let values: Vec<i128> = (first..).map_while(value).collect();
        let mut rows: Vec<String> =
            points.iter().map(|(x, y)| format!("{x}e-1,{y}e-1\n")).collect();
        if random.bool() {
            rows.reverse();
        }
        assert_curve("", &rows.concat(), first, &values);
    }
}

#[test]
fn a_thermocouple_gives_tenths_of_a_degree_from_microvolts() {
    let knots: [(f64, f64); 5] =
        [(-5891.0, -2000.0), (-3554.0, -1000.0), (0.0, 0.0), (1000.0, 250.0), (4096.0, 1000.0)];
    let tenths = |microvolts: f64| {
        let pair = knots.windows(2).find(|pair| microvolts <= pair[1].0).unwrap();
        pair[0].1 + (pair[1].1 - pair[0].1) * (microvolts - pair[0].0) / (pair[1].0 - pair[0].0)
    };
    for (more, bound) in [("", 0.5), ("--max-error 0.8 --monotone", 0.8)] {
        let header: String =
            pack(&format!("--points --inverse --scale 10,1000 {more}"), TYPE_K).ok();
        let results: Vec<i64> = compiled_results(&header, -5891..=4096);
        let is_near =
            |(at, &result): (i32, &i64)| (result as f64 - tenths(at.into())).abs() < bound + 1e-9;
        assert!((-5891..).zip(&results).all(is_near) && results.is_sorted());
    }
}

#[test]
fn bad_points_are_refused_by_line() {
    for (options, input, saying) in [
        ("", "x,y\n0,1\n5,2\n5,3\n", "line 4: this repeats the x of line 3 with another y"),
        ("", "0,1\n5,2\n9,3\n5,4\n", "line 4: this repeats the x of line 2"),
        ("--inverse", "0,1\n0,2\n", "line 2: this repeats the x of line 1"),
        ("", "0,1\n50,2\n9,3\n", "line 3: x turns back after line 2"),
        ("--inverse", "0,1\n1,5\n2,5\n3,4\n", "line 4: y turns back after line 3"),
        ("--inverse", "0,1\n1,1\n", "two points that differ in y"),
        ("", "0,1\n", "two points"),
        ("", "", "no values"),
        ("", "0,1\n5\n", "line 2: the row stops before"),
        ("", "0,1\n5,n/a\n", "line 2: y is `n/a`"),
        ("", "0,1\n5,2,5\n", "line 2: `5,2,5` has more cells than the 2"),
        ("", "t,min,max\n0,1,2\n", "choose with --column"),
        ("", "0.1,1\n0.9,2\n", "no whole x"),
        ("", "0,1\n16777216,2\n", "line 2: x runs from 0 to 16777216"),
        ("", "0,1\n1e30,2\n", "line 2: x is beyond"),
        ("", "0,1\n9,1e30\n", "line 2: here the curve reaches a value, which does not fit"),
    ] {
        assert_eq!(pack(&format!("--points {options}"), input).fails(1, saying), "");
    }
    for (options, saying) in [
        ("--points --scale 10", "--scale 10,1 scales only x"),
        ("--points --scale 1,2,3", "two factors"),
        ("--points --column y", "--column twice"),
        ("--points --shape 5", "cannot be used with"),
        ("--inverse", "--points"),
    ] {
        pack(options, TYPE_K).fails(2, saying);
    }
}

#[test]
fn check_sees_each_option_a_shift_of_x_and_a_fraction() {
    let folder = tempfile::tempdir().unwrap();
    let run = |command: &str, points: &str| {
        fs::write(folder.path().join("p.csv"), points).unwrap();
        run_in(folder.path(), DABIAO_GEN, &format!("{command} -o t.h"), "")
    };
    let command: &str = "pack p.csv --lang c --name t --column 1 --column 2 --points --inverse \
                         --scale 1,1 --decimal-comma --max-error 1";
    run(command, "1,25;1\n4;4\n").ok();
    let written: String = fs::read_to_string(folder.path().join("t.h")).unwrap();
    assert!(written.starts_with(&format!("// Generated by: dabiao-gen {command}\n")));

    let check: String = format!("{command} --check");
    run(&check, "x\ty\n4\t4\n1,2500\t1\n").ok();
    run(&check, "1,25;2\n4;5\n").fails(1, "stale");
    run(&check, "1,26;1\n4;4\n").fails(1, "stale");
    run(&check.replace("1,1", "2,1"), "1,25;1\n4;4\n").fails(1, "stale");
}
