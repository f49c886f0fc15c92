//! A generated lookup in C gives what the one in Python gives, for an argument of any integer type.
//!
//! C would silently convert an argument that does not fit the parameter, so that -1 or 2³² + 7
//! could land inside the table. Python's integers have no such limit, which makes its lookup the
//! reference.

use std::fmt::Write;

use crate::support::project::Project;

/// C's integer types, each with its least and greatest value.
const TYPES: [(&str, i128, i128); 7] = [
    ("int8_t", i8::MIN as i128, i8::MAX as i128),
    ("uint16_t", 0, u16::MAX as i128),
    ("int16_t", i16::MIN as i128, i16::MAX as i128),
    ("int32_t", i32::MIN as i128, i32::MAX as i128),
    ("uint32_t", 0, u32::MAX as i128),
    ("int64_t", i64::MIN as i128, i64::MAX as i128),
    ("uint64_t", 0, u64::MAX as i128),
];

/// Arguments around each power of two at which a conversion wraps. The offsets are such that a
/// wrong conversion would turn them into arguments of the tables.
fn probe_arguments() -> Vec<i128> {
    let corners = [0, 1 << 7, 1 << 15, 1 << 31, 1 << 32, 1 << 40, 1 << 63, 1 << 64];
    let corners = corners.into_iter().flat_map(|corner: i128| [corner, -corner]);
    corners.flat_map(|corner| [-361, -90, -2, -1, 0, 1, 7, 359].map(|step| corner + step)).collect()
}

/// The options of `pack` for each table: lists, wide formulas and maps, with each rule for what
/// lies outside.
fn pack_options() -> Vec<String> {
    let firsts = [0, 1, -180, 4_294_966_936, 1 << 40, -(1_i64 << 40)];
    let lists = firsts.iter().flat_map(|first| {
        [360, 256].map(|count| format!("list{count} --origin {first} --with copy"))
    });
    let wide =
        ["0..4294967295", "-2147483648..2147483647", "5..4000000000", "-2000000000..2000000000"]
            .map(|domain| format!("--formula x/1e7 --max-error 1 --domain x={domain}"));
    let rules = [
        "",
        "--default 999",
        "--outside clamp",
        "--outside wrap --target cortex-m4",
        "--outside wrap",
    ];
    let indexed = lists.chain(wide).flat_map(|one| rules.map(|rule| format!("{one} {rule}")));
    let maps = ["narrow", "signed", "wide", "wide_signed"].into_iter();
    indexed
        .chain(
            maps.flat_map(|keys| ["", "--default 999"].map(|rule| format!("{keys} --keys {rule}"))),
        )
        .collect()
}

#[test]
fn any_integer_in_c_gives_what_the_python_gives() {
    let list = |count: u32| (0..count).map(|value| format!("{value}\n")).collect::<String>();
    let project = (Project::with("list360", &list(360)).and("list256", list(256)))
        .and("narrow", "7,1\n4294967295,2\n2147483648,3\n")
        .and("signed", "-1,1\n-2147483648,2\n7,3\n")
        .and("wide", "18446744073709551615,1\n9223372036854775808,2\n7,3\n")
        .and("wide_signed", "-1,1\n-9223372036854775808,2\n7,3\n");
    // The test writes one program in C and one in Python, which must print the same lines. In C,
    // the macro `EACH` applies a statement to every argument, in every type that holds it.
    let (mut c, mut calls, mut python) =
        ("#include <stdio.h>\n".to_owned(), String::new(), String::new());
    for (ty, least, most) in TYPES {
        let fitting: Vec<i128> =
            probe_arguments().into_iter().filter(|one| (least..=most).contains(one)).collect();
        let literals: String =
            fitting.iter().map(|&one| format!("({ty}){}u, ", one as u64)).collect();
        writeln!(c, "#include <stdint.h>\nstatic const {ty} of_{ty}[] = {{{literals}}};").unwrap();
        writeln!(
            calls,
            "for (size_t at = 0; at < {}; ) {{ show(of_{ty}[at++]) }} \\",
            fitting.len()
        )
        .unwrap();
        writeln!(python, "probes += {fitting:?}").unwrap();
    }
    writeln!(c, "#define EACH(show) {calls}\n").unwrap();
    let mut main = String::new();
    for (number, source) in pack_options().iter().enumerate() {
        let name = format!("t{number}");
        for ending in ["h", "py"] {
            project.generate(&format!("pack {source} -o {name}.{ending}")).ok();
        }
        writeln!(c, "#include \"{name}.h\"").unwrap();
        writeln!(python, "from {name} import *").unwrap();
        // Adds a line of output to each program: this expression's value for each argument `x`.
        let mut print_in_both = |in_c: &str, in_python: &str| {
            let show = format!("{name}_value v[2] = {{0}}; printf(\"%d \", {in_c});")
                .replace("NAME", &name);
            writeln!(main, "#define SHOW(x) {show}\nEACH(SHOW) puts(\"{source}\");\n#undef SHOW")
                .unwrap();
            let each = in_python.replace("NAME", &name);
            writeln!(python, "print(*({each} for x in probes), '{source}')").unwrap();
        };
        print_in_both(
            "NAME_get(x, v) ? (int)v[0] : -9",
            "-9 if NAME_get(x) is None else NAME_get(x)",
        );
        if source.contains("--default") || source.contains("--outside") {
            print_in_both("(int)NAME_at(x) + (int)v[0]", "NAME_at(x)");
        }
        if source.contains("copy") {
            print_in_both(
                "NAME_copy(x, v, 2) ? (int)v[1] : -9",
                "v[1] if NAME_copy(x, v, 2) else -9",
            );
        }
    }
    let project = (project.and("main.c", format!("{c}int main(void) {{\n{main}}}\n")))
        .and("main.py", format!("probes, v = [], [0, 0]\n{python}"));
    let expected = project.run("python3", "-B main.py").ok();
    assert!(expected.contains(" 270 "), "-90 is wrapped to 270");
    for compiler in [("cc", "-std=c99"), ("c++", "-x c++ -std=c++11")] {
        project
            .run(
                compiler.0,
                &format!("{} -Wall -Wextra -pedantic -Werror main.c -o main", compiler.1),
            )
            .ok();
        let printed = project.run(project.path("main").to_str().unwrap(), "").ok();
        assert_eq!(printed.lines().count(), expected.lines().count());
        printed
            .lines()
            .zip(expected.lines())
            .for_each(|(in_c, in_python)| assert_eq!(in_c, in_python));
    }
}

#[test]
fn a_lookup_takes_bit_fields_enums_and_floats_and_has_an_address_in_c() {
    let main = r#"#include <stdio.h>
        #include "t.h"
        enum way { BACK = -90 };
        int main(void) {
            const struct { int turn : 9; unsigned step : 3; } state = {-90, 5};
            const enum way way = BACK;
            t_value (*const plain)(uint32_t) = t_at;
            printf("%d %d %d %d %d %d", t_at(state.turn), t_at(state.step), t_at(way), t_at(-90.5f), t_at(t_at(-1)), plain(361));
        }"#;
    let project = Project::with("main.c", main);
    project.generate("pack --formula x --domain x=0..359 --outside wrap -o t.h").ok();
    // Compilers that do not define `__GNUC__` get another macro, so that branch is forced too.
    let portable =
        std::fs::read_to_string(project.path("t.h")).unwrap().replace("#ifdef __GNUC__", "#if 0");
    let project = project.and("portable/t.h", portable).and("portable/main.c", main);
    for (compiler, arguments) in
        [("cc", "main.c"), ("c++", "-x c++ main.c"), ("cc", "portable/main.c")]
    {
        project.run(compiler, &format!("{arguments} -Wall -Wextra -Werror -o main")).ok();
        assert_eq!(
            project.run(project.path("main").to_str().unwrap(), "").ok(),
            "270 5 270 270 359 1"
        );
    }
}
