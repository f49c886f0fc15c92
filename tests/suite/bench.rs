//! `dabiao-gen bench`: the shape of its reports, and its messages. Times are never asserted.
//!
//! With `--against`, a user's own function `compute` is a rival to the table. It is timed only if
//! it gives the table's answers, so many of these tests give it one that is wrong, crashes or
//! hangs.

use std::fs;

use serde_json::Value;

use crate::support::programs::{DABIAO_GEN, Ran, dabiao_gen, run_in};

const SQUARES: &str = "--formula x*x --domain x=-300..300";

/// Runs `bench table` against a C file that holds this `definition`.
fn against(options: &str, input: &str, definition: &str) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    let headers: &str = "#include <math.h>\n#include <stdint.h>\n#include <stdio.h>\n";
    let text: String = format!("{headers}#include <stdlib.h>\n{definition}\n");
    fs::write(folder.path().join("own.c"), text).unwrap();
    run_in(folder.path(), DABIAO_GEN, &format!("bench table {options} --against own.c"), input)
}

/// Parses a run's JSON report, and checks what has to hold for every report.
fn report(ran: Ran) -> Value {
    let report: Value = serde_json::from_str::<Value>(&ran.ok()).unwrap()[0].take();
    assert!(report["generation_seconds"].is_number() && report["answers_agree"] == true);
    for timing in timings(&report) {
        let times = ["ns_low", "ns_per_query", "ns_high"].map(|key| timing[key].as_f64().unwrap());
        assert!(times.is_sorted(), "{timing}");
        let verdict: Option<&str> = timing["verdict"].as_str();
        assert!(match verdict {
            Some(words) => ["table wins", "table loses", "too close to call"].contains(&words),
            None => timing["uses_table"] == true,
        });
        assert!(timing["break_even_queries"].is_null() || verdict == Some("table wins"));
    }
    report
}

fn timings(report: &Value) -> &[Value] {
    report["timings"].as_array().unwrap()
}

fn assert_fits_a_terminal(text: &str) {
    assert!(text.lines().all(|line| line.len() <= 80), "{text}");
}

#[test]
fn a_users_queries_are_timed() {
    let report: Value =
        report(dabiao_gen("bench snowman --input - --json", "0 0 2\n1 3\n9 9 9 9 9\n"));
    assert_eq!(report["workload"], "your 2 queries");
    assert_eq!([&report["table_bytes"], &report["trivial_queries"]], [200, 1]);
    assert_eq!(report["timings"][5]["method"], "formula, with division");
    assert_eq!(report["timings"][6]["method"], "solve, remembering");

    let text: String = dabiao_gen("bench --input -", "2 8 8\n1 1 40\n").ok();
    assert!(text.contains("loss): 1 of 2.") && text.contains("Against the best rival"), "{text}");
    assert_fits_a_terminal(&text);
    dabiao_gen("bench --input -", "").fails(1, "no queries");
    dabiao_gen("bench --input -", "1 2 x").fails(1, "line 1");
}

#[test]
fn a_record_has_its_chosen_and_plain_layouts_timed() {
    let (options, rows) = ("- --keys --labels", "id,int,kind\n7,1,on\n900,5,off\n70000,2,on\n");
    let report: Value = report(dabiao_gen(&format!("bench --json table {options}"), rows));
    for key in ["chosen", "plain"] {
        let marked = timings(&report).iter().filter(|timing| timing[key] == true);
        let modes: Vec<&Value> = marked.map(|timing| &timing["mode"]).collect();
        assert_eq!(modes, ["throughput", "dependent chain", "cold cache"]);
    }
    assert!(report["verdict"].is_null());
    against(options, rows, "").fails(2, "choose one --column");
    dabiao_gen("bench rod table -", "1").fails(2, "takes no problem");
}

#[test]
fn a_function_that_agrees_is_timed() {
    let report: Value = report(against(
        "--formula hypot(x,y) --domain x=-8..7 --domain y=0..9 --max-error 1 --json",
        "",
        "static int64_t compute(int32_t x, uint32_t y) { return hypot(x, y); }\nint main() {}",
    ));
    assert_eq!(report["inputs_checked"], 160);
    assert_eq!(report["best_rival"], "compute, throughput");
    assert!(timings(&report).iter().all(|timing| timing["verdict"].is_string()));

    let rounded: &str = "int64_t compute(uint32_t x) { return 1000 * exp(x / 50.0) * 1.005; }";
    let growth: &str = "--formula 1000*exp(x/50) --domain x=0..99 --relative-error";
    assert!(against(&format!("{growth} 1%"), "", rounded).ok().contains("agrees on all 100"));
    against(&format!("{growth} 0.1%"), "", rounded).fails(1, "compute(0) is 1004");

    let identity: &str = "int64_t compute(uint32_t x) { return x; }";
    let text: String = against("- --dont-care x", "0\n1\nx\n3\n", identity).ok();
    assert!(text.contains("agrees on all 3 inputs") && text.contains("chosen"), "{text}");
    assert_fits_a_terminal(&text);
}

#[test]
fn the_first_argument_at_which_a_rival_differs_is_named() {
    let wrong: &str = "int64_t compute(int32_t x) { return x * x + (x > 6) + (x > 8); }";
    against(SQUARES, "", wrong).fails(1, "own.c: compute(7) is 50, but the value is 49");
    against(&format!("{SQUARES} --max-error 1.5"), "", wrong).fails(1, "compute(9) is 83");
    let unsigned: &str = "int64_t compute(uint32_t x) { return x / 2; }";
    against(SQUARES, "", unsigned).fails(1, "declared signed");
    against("- --keys --default 0", "4,2\n8,4\n", unsigned).fails(1, "compute(5) is 2");
    let half: &str = "double compute(uint32_t x) { return x / 2.0; }";
    against("- --type f32", "0\n0.5\n1.25\n", half).fails(1, "compute(2) is 1.0, but");
}

#[test]
fn floats_and_wide_domains_are_checked_on_a_sample() {
    let floats: &str =
        "--formula exp(x) --domain x=-2..2 --key-type f32 --type f32 --relative-error 1e-3";
    let ran: Ran =
        against(&format!("{floats} --json"), "", "float compute(float x) { return expf(x); }");
    assert_eq!(report(ran)["inputs_checked"], 1 << 22);
    against(floats, "", "float compute(float x) { return exp2f(x); }")
        .fails(1, "compute(-2.0) is 0.25,");
    let root: &str = "int64_t compute(uint32_t x) { return sqrt(x) + 9 * (x == UINT32_MAX); }";
    against("--formula sqrt(x) --domain x=0..4294967295 --max-error 2", "", root)
        .fails(1, "compute(4294967295)");
}

#[test]
fn a_function_that_misbehaves_is_reported() {
    for (statement, message) in [
        ("abort()", if cfg!(unix) { "compute(250) crashed" } else { "compute(250)" }),
        ("exit(0)", "compute(250) ended the program"),
        ("puts(\"here\")", "compute prints"),
        ("for (;;) puts(\"here\")", "compute prints"),
        ("for (volatile int spin = 1; spin;)", "compute(250) hangs"),
        ("nonsense", "own.c does not compile"),
    ] {
        let text =
            format!("int64_t compute(int32_t x) {{ if (x == 250) {statement}; return x * x; }}");
        against(SQUARES, "", &text).fails(1, message);
    }
    against(SQUARES, "", "int other;").fails(1, "lacks `int64_t compute(uint32_t x)`");
}

#[test]
fn a_missing_compiler_is_reported() {
    let empty = tempfile::tempdir().unwrap();
    for (compiler, message) in
        [("", "found no C compiler"), ("absent -O3", "cannot run the compiler `absent`")]
    {
        let mut command = assert_cmd::Command::new(DABIAO_GEN);
        command.args(["bench", "table"]).args(SQUARES.split(' '));
        let output = command.env("PATH", empty.path()).env("CC", compiler).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains(message));
    }
}
