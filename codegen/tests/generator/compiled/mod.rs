//! Compiles printed lookups, with warnings as errors, and runs them.
//!
//! `as_rust`, `as_c` and `as_python` run a [`Subject`] on every input. `printed_by` runs a test's
//! own `main` instead. Starting a compiler is slow, so each takes many lookups into one program.

mod tools;

use std::fs;
use std::ops::RangeInclusive;
use std::path::Path;

use dabiao_codegen::Lookup;
pub use tools::{run, strict_rustc};

/// A lookup over a grid of indices, printed in each language.
pub struct Subject {
    pub name: String,
    pub rust: String,
    pub c: String,
    pub python: String,
    /// The first and the last index of each dimension.
    pub domain: Vec<RangeInclusive<i64>>,
}

/// What a compiled lookup gave.
#[derive(Clone, Debug, PartialEq)]
pub struct Results {
    /// The size of the result's type, in a language whose types have one.
    pub bytes: Option<usize>,
    /// In row-major order, with the sign that the type gives them. A float gives its bits.
    pub values: Vec<i128>,
}

impl Subject {
    pub fn new(name: &str, lookup: &Lookup, domain: &[RangeInclusive<i64>]) -> Self {
        Self {
            name: name.into(),
            rust: lookup.to_rust(),
            c: lookup.to_c(),
            python: lookup.to_python(),
            domain: domain.into(),
        }
    }

    /// Arguments just outside the last range, on either side.
    fn outside(&self) -> [Vec<i64>; 2] {
        let (last, others) = self.domain.split_last().unwrap();
        [last.start() - 1, last.end() + 1]
            .map(|end| others.iter().map(|range| *range.start()).chain([end]).collect())
    }
}

/// Runs the program that was built in `folder`, and parses what it prints.
fn results_of_main(folder: &Path, subjects: &[&Subject]) -> Vec<Results> {
    results_in(&run(folder, folder.join("main").to_str().unwrap(), ""), subjects)
}

/// Parses a line for each subject: every result, a 1 for each refusal just outside the domain, and
/// the size of a result or 0.
fn results_in(printed: &str, subjects: &[&Subject]) -> Vec<Results> {
    assert_eq!(printed.lines().count(), subjects.len());
    let parse = |(line, Subject { name, domain, .. }): (&str, &&Subject)| {
        let mut values: Vec<i128> = line.split(' ').map(|word| word.parse().unwrap()).collect();
        let bytes = Some(values.pop().unwrap() as usize).filter(|&bytes| bytes > 0);
        let entries = domain.iter().map(|range| range.clone().count()).product();
        assert_eq!(values.split_off(entries), [1, 1], "{name}");
        Results { bytes, values }
    };
    printed.lines().zip(subjects).map(parse).collect()
}

const RUST_PRELUDE: &str = "mod tables;
#[allow(clippy::wildcard_imports)]
use tables::*;
trait Show: Sized { fn show(self) -> usize; }
macro_rules! show {
    ($($type:ty),+ => $number:expr) => {$(impl Show for $type {
        fn show(self) -> usize { print!(\"{} \", $number(self)); size_of::<Self>() }
    })+};
}
show!(bool, u8, i8, u16, i16, u32, i32, u64, i64 => i128::from);
show!(f32, f64 => Self::to_bits);
";

pub fn as_rust(subjects: &[&Subject]) -> Vec<Results> {
    let folder = tempfile::tempdir().unwrap();
    let (mut items, mut body) = (String::new(), String::new());
    for subject @ Subject { name, rust, domain, .. } in subjects {
        items += rust;
        let mut arguments = String::new();
        for (axis, range) in domain.iter().enumerate() {
            body += &format!("for x{axis} in {}_i64..={} {{ ", range.start(), range.end());
            arguments += &format!("x{axis} as _, ");
        }
        let ends = "}".repeat(domain.len());
        body += &format!("bytes = {name}_get({arguments}).unwrap().show();{ends}\n");
        for point in subject.outside() {
            let arguments: String = point.iter().map(|at| format!("{at}_i64 as _, ")).collect();
            body += &format!("(const {{ {name}_get({arguments}).is_none() }}).show();\n");
        }
        body += "println!(\"{bytes}\");\n";
    }
    let main = format!(
        "{RUST_PRELUDE}#[allow(clippy::all, clippy::pedantic)]\nfn main() {{\nlet mut bytes = 0;\n{body}}}"
    );
    fs::write(folder.path().join("tables.rs"), items).unwrap();
    fs::write(folder.path().join("main.rs"), main).unwrap();
    run(folder.path(), &strict_rustc(), "--edition 2021 -D warnings -W clippy::pedantic main.rs");
    results_of_main(folder.path(), subjects)
}

/// `SHOW` prints a value of any scalar type. It tells a float by whether the type keeps a half.
const C_PRELUDE: &str = r#"#include <stdio.h>
#include <string.h>
static void show_bits(const void *value, size_t size) {
    uint32_t narrow = 0;
    uint64_t wide = 0;
    memcpy(size == sizeof narrow ? (void *)&narrow : (void *)&wide, value, size);
    printf("%llu ", (unsigned long long)(narrow | wide));
}
#define SHOW(type, v) \
    if ((double)(type)0.5 == 0.5) show_bits(&v, sizeof v); \
    else if ((double)v < 0) printf("%lld ", (long long)v); \
    else printf("%llu ", (unsigned long long)v);
"#;

/// Writes main.c. The tables go in a header, as clang warns of unused inline functions elsewhere.
pub fn write_c(folder: &Path, tables: &str, main: &str) {
    fs::write(folder.join("tables.h"), tables).unwrap();
    fs::write(folder.join("main.c"), format!("#include \"tables.h\"\n{main}")).unwrap();
}

pub fn as_c(subjects: &[&Subject]) -> Vec<Results> {
    let folder = tempfile::tempdir().unwrap();
    let (mut headers, mut body) = (String::new(), String::new());
    for subject @ Subject { name, c, domain, .. } in subjects {
        headers += c;
        body += &format!("{{ {name}_value v = 0;\n");
        let mut arguments = String::new();
        for (axis, range) in domain.iter().enumerate() {
            let (first, last) = (range.start(), range.end());
            body += &format!("for (long long x{axis} = {first}; x{axis} <= {last}; x{axis}++) ");
            arguments += &format!("x{axis}, ");
        }
        body += &format!("if ({name}_get({arguments}&v)) {{ SHOW({name}_value, v) }}\n");
        for point in subject.outside() {
            let arguments: String = point.iter().map(|index| format!("{index}, ")).collect();
            body += &format!("printf(\"%d \", !{name}_get({arguments}&v));\n");
        }
        body += "printf(\"%d\\n\", (int)sizeof v); }\n";
    }
    write_c(folder.path(), &headers, &format!("{C_PRELUDE}int main(void) {{\n{body}}}\n"));
    run(folder.path(), "cc", "-std=c99 -Wall -Wextra -Wshadow -pedantic -Werror main.c -o main");
    results_of_main(folder.path(), subjects)
}

/// A float gives the bits of a double, which is all that Python has.
const PYTHON_PRELUDE: &str = "import itertools, struct
def number(value):
    return struct.unpack('<Q', struct.pack('<d', value))[0] if type(value) is float else int(value)
def show(get, domain, outside):
    values = [number(get(*point)) for point in itertools.product(*domain)]
    print(' '.join(map(str, values + [int(get(*point) is None) for point in outside] + [0])))
";

/// Runs a script with warnings as errors, and returns what it prints.
pub fn run_python(script: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("main.py"), script).unwrap();
    run(folder.path(), "python3", "-S -W error main.py")
}

pub fn as_python(subjects: &[&Subject]) -> Vec<Results> {
    let (mut tables, mut body) = (String::new(), String::new());
    for subject @ Subject { name, python, domain, .. } in subjects {
        tables += python;
        let range =
            |range: &RangeInclusive<i64>| format!("range({}, {} + 1),", range.start(), range.end());
        let ranges: String = domain.iter().map(range).collect();
        body += &format!("show({name}_get, [{ranges}], {:?})\n", subject.outside());
    }
    results_in(&run_python(&format!("{tables}{PYTHON_PRELUDE}{body}")), subjects)
}

/// Runs `main` after the tables, in Rust and in C, and gives what each printed.
pub fn printed_by(lookups: &[Lookup], rust_main: &str, c_main: &str) -> [String; 2] {
    let folder = tempfile::tempdir().unwrap();
    let (path, run) =
        (folder.path(), |program: &str, arguments: &str| run(folder.path(), program, arguments));
    let rust: String = lookups.iter().map(Lookup::to_rust).collect();
    let main = format!(
        "{rust}#[allow(clippy::all, clippy::pedantic)]\nmod run {{ use super::*;\n{rust_main} }}\nfn main() {{ run::main(); }}\n"
    );
    fs::write(path.join("main.rs"), main).unwrap();
    run(&strict_rustc(), "--edition 2021 -D warnings -W clippy::pedantic main.rs");
    let from_rust = run(path.join("main").to_str().unwrap(), "");

    let c: String = lookups.iter().map(Lookup::to_c).collect();
    write_c(
        path,
        &c,
        &format!("#include <stdio.h>\n#include <string.h>\nint main(void) {{\n{c_main}}}\n"),
    );
    run("c++", "-x c++ -std=c++11 -Wall -Wextra -Werror -fsyntax-only main.c");
    run("cc", "-std=c99 -Wall -Wextra -Wshadow -pedantic -Werror main.c -o main");
    [from_rust, run(path.join("main").to_str().unwrap(), "")]
}

/// Runs `main` after the tables, in C that is optimised for this processor. That it compiles with
/// AVX2 and AVX-512 is checked on any x86-64.
pub fn printed_by_native_c(lookups: &[Lookup], c_main: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let (path, c): (&Path, String) = (folder.path(), lookups.iter().map(Lookup::to_c).collect());
    let main = format!("#include <stdio.h>\n#include <string.h>\nint main(void) {{\n{c_main}}}\n");
    write_c(path, &c, &main);
    let native = if cfg!(target_arch = "x86_64") { "-march=native" } else { "" };
    for set in ["avx2", "avx512bw"].into_iter().filter(|_| cfg!(target_arch = "x86_64")) {
        run(path, "c++", &format!("-x c++ -std=c++11 -m{set} -O1 -Wall -Wextra -Werror -c main.c"));
    }
    run(
        path,
        "cc",
        &format!("-std=c99 -O1 {native} -Wall -Wextra -Wshadow -pedantic -Werror main.c -o main"),
    );
    run(path, path.join("main").to_str().unwrap(), "")
}
