//! A user's own function in C, C++ or Rust, as the source of a table (`--function`) and as a rival
//! in `bench`.
//!
//! The function is named `compute`, and is really compiled and run. Many cases are functions whose
//! results cannot be trusted: they crash, hang, overflow, or depend on state that their `main`
//! would have set up. Each must be refused rather than tabulated.

use serde_json::Value;

use crate::support::project::Project;

/// One function in each language, with its file's name. Its results need more than 32 bits.
const PRODUCTS: [(&str, &str); 3] = [
    ("f.c", "long long compute(int x, int y) { return x * 1000000007LL * y; }"),
    (
        "f.cpp",
        "#include <vector>\nstatic auto compute(int x, int y) { return std::vector<long long>(1, x * 1000000007LL)[0] * y; }\nint main() {}",
    ),
    (
        "f.rs",
        "fn compute(x: i32, y: u8) -> i64 { vec![i64::from(x) * 1_000_000_007][0] * i64::from(y) }\nfn main() {}",
    ),
];
const DOMAIN: &str = "--domain x=-3..3 --domain y=0..9";

#[test]
fn a_function_in_each_language_is_tabulated() {
    for (name, text) in PRODUCTS {
        let results: String = Project::with(name, text).evaluate(
            &format!("--function {name} {DOMAIN}"),
            "t_get(-3, 9), t_get(2, 1), t_get(4, 0)",
        );
        assert_eq!(results, "-27000000189 2000000014 None", "{name}");
    }
}

#[test]
fn a_function_in_each_language_is_a_rival() {
    for (name, text) in PRODUCTS {
        let project = Project::with(name, text);
        for source in
            [format!("--function {name}"), format!("--formula x*y*1000000007 --against {name}")]
        {
            let report: String =
                project.generate(&format!("bench table {source} {DOMAIN} --json")).ok();
            let report: Value = serde_json::from_str(&report).unwrap();
            let timings: &[Value] = report[0]["timings"].as_array().unwrap();
            assert!(
                report[0]["answers_agree"] == true
                    && timings.iter().any(|one| one["uses_table"] == false)
            );
        }
    }
}

#[test]
fn results_keep_the_functions_return_type() {
    for (name, text, options, expected) in [
        (
            "f.c",
            "unsigned long long compute(unsigned x) { return -1ULL - x; }",
            "",
            "[18446744073709551615, 18446744073709551614]",
        ),
        ("f.c", "_Bool compute(int x) { return x; }", "", "[False, True]"),
        (
            "f.c",
            "#include <math.h>\ndouble compute(double x) { return sqrt(x / 4); }",
            "",
            "[0.0, 0.5]",
        ),
        ("f.c", "float compute(int x) { return x / 4.0f; }", "--scale 100", "[0, 25]"),
        ("f.c", "int compute(int x) { return K + x; }", "--cc 'cc -DK=7'", "[7, 8]"),
        (
            "f.cc",
            "#define int long long\nint compute(int x) { return -x; }\nsigned main() {}",
            "",
            "[0, -1]",
        ),
        ("f.rs", "pub const fn compute(x: usize) -> bool { x == 0 }", "", "[True, False]"),
    ] {
        let arguments: String = format!("--function {name} --domain x=0..1 {options}");
        assert_eq!(Project::with(name, text).values(&arguments), expected, "{text}");
    }
}

#[test]
fn a_function_that_goes_wrong_is_named_with_its_argument() {
    for (name, text, saying) in [
        (
            "f.c",
            "int compute(int x) { if (x == 77) __builtin_trap(); return x; }",
            "compute(77) crashed",
        ),
        ("f.c", "int compute(volatile int x) { while (x == 5) {} return x; }", "compute(5) hangs"),
        ("f.c", "int compute(signed char x) { return x; }", "do not hold every value"),
        (
            "f.c",
            "int compute(int x, int y) { return x + y; }",
            "lacks `int64_t compute(uint32_t x)`",
        ),
        ("f.rs", "fn compute(x: u8) -> u8 { x }", "do not hold every value"),
        ("f.rs", "fn compute(x: u16) -> u16 { x * x }", "compute(256) crashed"),
        ("f.rs", "fn other() {}", "lacks `fn compute(x: u32) -> i64`"),
    ] {
        let timeout: &str = if saying.ends_with("hangs") { "--timeout 5" } else { "" };
        let arguments: String = format!("--function {name} --domain x=0..300 {timeout}");
        Project::with(name, text).pack(&arguments).fails(1, saying);
    }
}

#[test]
fn a_changed_function_makes_the_file_stale() {
    let project = Project::with("f.c", "int compute(int x) { return x; }");
    let command: &str = "--function f.c --domain x=0..9 -o t.h";
    project.pack(command).ok();
    project.pack(&format!("{command} --check")).ok();
    project.pack("--function f.c --domain x=0..9 -o f.c").fails(2, "input");
    let project = project.and("f.c", "int compute(int x) { return x + 1; }");
    project.pack(&format!("{command} --check")).fails(1, "stale");
}

#[test]
fn a_function_that_depends_on_its_main_is_refused() {
    for (name, text) in [
        (
            "f.c",
            "int f[9]; int compute(int n) { return f[n]; } int main() { for (int i = 0; i < 9; i++) f[i] = i; }",
        ),
        (
            "f.c",
            "static int k = 1; static void set(void) { k = 5; } int compute(int n) { return k * n; } int main() { set(); }",
        ),
        (
            "f.c",
            "#include <string.h>\nint memo[9]; int compute(int n) { return memo[n] < 0 ? memo[n] = n : memo[n]; }\nint main() { memset(memo, -1, sizeof memo); return compute(3); }",
        ),
        (
            "f.c",
            "#include <stdlib.h>\nint compute(int n) { return rand() % (n + 1); } int main() { srand(7); }",
        ),
        (
            "f.cpp",
            "#include <vector>\nstd::vector<int> f(9); int compute(int n) { return f[n] + n; } int main() { f[2] = 4; }",
        ),
        (
            "f.rs",
            "static mut K: u32 = 1; fn compute(n: u32) -> u32 { unsafe { K * n } } fn main() { unsafe { K = 5 } }",
        ),
    ] {
        Project::with(name, text)
            .pack(&format!("--function {name} --domain n=0..3"))
            .fails(1, "`main`");
    }
}

#[test]
fn a_main_that_only_uses_the_function_is_harmless() {
    for (name, text) in [
        (
            "f.c",
            "#include <stdio.h>\nint memo[9]; int compute(int n) { return memo[n] ? memo[n] : (memo[n] = n * n); }\nint main() { int n; if (scanf(\"%d\", &n)) printf(\"%d\", compute(n)); }",
        ),
        (
            "f.c",
            "int f[9], ready; void fill(void) { for (; ready < 9; ready++) f[ready] = ready * ready; }\nint compute(int n) { fill(); return f[n]; } int main() { fill(); return compute(2); }",
        ),
        (
            "f.cpp",
            "#include <iostream>\nconst int k[] = {0, 1, 4, 9}; int compute(int n) { return k[n]; }\nint main() { int n; std::cin >> n; std::cout << compute(n) + k[n]; }",
        ),
        ("f.rs", "fn compute(n: u32) -> u32 { n * n } fn main() { println!(\"{}\", compute(2)); }"),
    ] {
        assert_eq!(
            Project::with(name, text).values(&format!("--function {name} --domain n=0..3")),
            "[0, 1, 4, 9]",
            "{text}"
        );
    }
}

#[test]
fn signed_overflow_in_a_function_is_refused_in_c() {
    for (name, body) in [
        ("f.c", "n * 100000 * 100000"),
        ("f.c", "2147483647 + n"),
        ("f.c", "-(-2147483646 - n)"),
        ("f.c", "1 << (n * 20)"),
        ("f.cpp", "n * 9000000000000000000LL"),
    ] {
        let project =
            Project::with(name, &format!("long long compute(int n) {{ return {body}; }}"));
        project.pack(&format!("--function {name} --domain n=0..2")).fails(1, "overflow");
    }
    let unsigned = Project::with("f.c", "unsigned compute(unsigned n) { return n * 4000000000u; }");
    assert_eq!(unsigned.values("--function f.c --domain n=0..2"), "[0, 4000000000, 3705032704]");
}
