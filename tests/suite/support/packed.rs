//! What `dabiao-gen pack` makes of an input.

use std::fs;
use std::ops::RangeInclusive;

use dabiao_codegen::{Domain, Table};

use super::programs::{Ran, dabiao_gen, run_in};

pub fn pack(options: &str, input: impl Into<Vec<u8>>) -> Ran {
    dabiao_gen(&format!("pack - --lang c --name t {options}"), input)
}

#[track_caller]
pub fn assert_reads(options: &str, input: impl Into<Vec<u8>>, values: &[i128]) {
    assert_holds(pack(options, input), 0..values.len(), values);
}

/// That the run wrote the C for the table `t` with just these values.
#[track_caller]
pub fn assert_holds(ran: Ran, domain: impl Domain, values: &[i128]) {
    let expected = Table::from_slice("t", domain, values).unwrap().pack().unwrap().to_c();
    assert_eq!(ran.ok().split_once("\n//\n").unwrap().1, expected.split_once("\n//\n").unwrap().1);
}

/// What the compiled `t_get` gives at these indices, which must be all that it takes.
#[track_caller]
pub fn compiled_results(header: &str, indices: RangeInclusive<i64>) -> Vec<i64> {
    let (folder, (first, last)) = (tempfile::tempdir().unwrap(), indices.into_inner());
    let main = format!(
        r#"{header}#include <stdio.h>
        int main(void) {{
            t_value value;
            for (long at = {first}; at <= {last}; at++) {{
                if (!t_get(at, &value)) return 1;
                printf("%lld\n", (long long)value);
            }}
            return t_get({first} - 1, &value) || t_get({last} + 1, &value);
        }}
        "#
    );
    fs::write(folder.path().join("main.c"), main).unwrap();
    let run = |program: &str, arguments: &str| run_in(folder.path(), program, arguments, "").ok();
    run("cc", "-std=c99 -Wall -Wextra -pedantic -Werror main.c -o main");
    let printed: String = run(folder.path().join("main").to_str().unwrap(), "");
    printed.lines().map(|line| line.parse().unwrap()).collect()
}
