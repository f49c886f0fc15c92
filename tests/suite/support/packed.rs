//! Runs `dabiao-gen pack`, and checks the lookup that it writes. The table is always named `t`.
//!
//! There are two ways to check. [`assert_holds`] and [`assert_reads`] compare the generated C with
//! what the library generates for the expected values, which tests the reading of an input and
//! needs no compiler. The other helpers compile the C and call it.

use std::fs;
use std::ops::RangeInclusive;
use std::path::Path;

use dabiao_codegen::{Domain, Table};

use super::programs::{DABIAO_GEN, Ran, dabiao_gen, run_in, run_words};

/// Packs `input`, given on standard input, as C.
pub fn pack(options: &str, input: impl Into<Vec<u8>>) -> Ran {
    dabiao_gen(&format!("pack - --lang c --name t {options}"), input)
}

/// Packs a formula in this language. The formula may have spaces in it.
pub fn pack_formula_as(language: &str, formula: &str, options: &str) -> Ran {
    let words = ["pack", "--lang", language, "--name", "t", "--formula", formula];
    run_words(Path::new("."), DABIAO_GEN, words.into_iter().chain(options.split_whitespace()), "")
}

/// Packs a formula as C.
pub fn pack_formula(formula: &str, options: &str) -> Ran {
    pack_formula_as("c", formula, options)
}

/// Asserts that `pack` reads `input` as a list of exactly these values, from index 0.
#[track_caller]
pub fn assert_reads(options: &str, input: impl Into<Vec<u8>>, values: &[i128]) {
    assert_holds(pack(options, input), 0..values.len(), values);
}

/// Asserts that the run wrote the same C as the library does for these values over this domain.
#[track_caller]
pub fn assert_holds(ran: Ran, domain: impl Domain, values: &[i128]) {
    let expected = Table::from_slice("t", domain, values).unwrap().pack().unwrap().to_c();
    // The lines before the first empty comment differ, since they record how a file was made.
    assert_eq!(ran.ok().split_once("\n//\n").unwrap().1, expected.split_once("\n//\n").unwrap().1);
}

/// Compiles the header, and returns what `t_get` gives at each of these indices. They must be its
/// whole domain: the index on either side has to be refused.
#[track_caller]
pub fn compiled_results(header: &str, indices: RangeInclusive<i64>) -> Vec<i64> {
    let (first, last) = indices.into_inner();
    let main = format!(
        r#"int main(void) {{
            t_value value;
            for (long at = {first}; at <= {last}; at++) {{
                if (!t_get(at, &value)) return 1;
                printf("%lld\n", (long long)value);
            }}
            return t_get({first} - 1, &value) || t_get({last} + 1, &value);
        }}"#
    );
    printed_by(header, &main).lines().map(|line| line.parse().unwrap()).collect()
}

/// Compiles the header, and returns a line for each index: what `printf` prints for this format and
/// these arguments, or an empty text if the index has no result.
///
/// In the arguments, `v` is the result, and `bits(&v, sizeof v)` gives a float's bits.
#[track_caller]
pub fn probed(header: &str, indices: &[i128], format: &str, arguments: &str) -> Vec<String> {
    let probe = |index: &i128| {
        let suffix: &str = if *index < 0 { "" } else { "u" };
        format!("if (t_get({index}{suffix}, &v)) printf(\"{format}\", {arguments});\nputs(\"\");\n")
    };
    let probes: String = indices.iter().map(probe).collect();
    let main = format!(
        "unsigned long long bits(const void *from, size_t size) {{
            unsigned long long all = 0;
            memcpy(&all, from, size);
            return all;
        }}
        int main(void) {{ t_value v;\n{probes}}}\n"
    );
    printed_by(header, &main).lines().map(str::to_owned).collect()
}

/// Packs `input`, and asserts that the compiled lookup gives each index its integer. An empty text
/// stands for no result.
#[track_caller]
pub fn assert_gives(options: &str, input: &str, expected: &[(i128, &str)]) {
    let (indices, values): (Vec<i128>, Vec<&str>) = expected.iter().copied().unzip();
    let results: Vec<String> = probed(&pack(options, input).ok(), &indices, "%lld", "(long long)v");
    assert_eq!(results, values, "{options} on {input:?}");
}

/// Compiles and runs a C program that includes this header, and returns what it prints. `main` is
/// the rest of its source. Any warning is a failure, and the header must also be clean as C++.
#[track_caller]
pub fn printed_by(header: &str, main: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let includes = "#include \"t.h\"\n#include <math.h>\n#include <stdio.h>\n#include <string.h>";
    fs::write(folder.path().join("t.h"), header).unwrap();
    fs::write(folder.path().join("main.c"), format!("{includes}\n{main}\n")).unwrap();
    let run = |program: &str, arguments: &str| run_in(folder.path(), program, arguments, "").ok();
    let strict = "-Wall -Wextra -Wshadow -pedantic -Werror";
    run(
        "c++",
        &format!(
            "-x c++ -std=c++11 {strict} -Wold-style-cast -Wno-unused-function -fsyntax-only t.h"
        ),
    );
    run("cc", &format!("-std=c99 -O2 {strict} main.c -lm -o main"));
    run(folder.path().join("main").to_str().unwrap(), "")
}
