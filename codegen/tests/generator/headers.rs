//! Generated code as a reviewer reads it: what opens a C header, which branches and macros it has,
//! and how the bits of floats are shown.

use dabiao_codegen::{Error, Extra, Lookup, Options, Outside, Table, Target, Tolerance};

use crate::compiled;

const TARGETS: [Target; 9] = [
    Target::Generic,
    Target::Avr,
    Target::CortexM0,
    Target::CortexM4,
    Target::X86_64,
    Target::Aarch64,
    Target::Wasm32,
    Target::Rv32imc,
    Target::Rv32ec,
];

/// The lines of a header's example, without the marks that make them a comment.
fn example(header: &str) -> String {
    let (_, rest) = header.split_once("// Example:\n").expect(header);
    rest.lines().map_while(|line| line.strip_prefix("//     ")).collect::<Vec<&str>>().join("\n")
}

/// Compiles the headers as C and C++, and runs the C. Each example's `assert` must hold.
fn assert_examples_hold(headers: &[String]) {
    let folder = tempfile::tempdir().unwrap();
    let examples: String =
        headers.iter().map(|one| format!("{{\n{}\n}}\n", example(one))).collect();
    let main =
        format!("#include <assert.h>\n#include <string.h>\nint main(void) {{\n{examples}}}\n");
    compiled::write_c(folder.path(), &headers.concat(), &main);
    let run = |program: &str, arguments: &str| compiled::run(folder.path(), program, arguments);
    let strict = "-Wall -Wextra -Wshadow -pedantic -Werror main.c";
    run("c++", &format!("-x c++ -std=c++11 -fsyntax-only {strict}"));
    run("cc", &format!("-std=c99 {strict} -o main"));
    run(folder.path().join("main").to_str().unwrap(), "");
}

/// Checks that each table's example has these words, and that it holds.
fn assert_examples(cases: &[(Table, &str)]) -> Result<(), Error> {
    let mut headers: Vec<String> = Vec::new();
    for (table, words) in cases {
        let header: String = table.pack()?.to_c();
        assert!(example(&header).contains(words), "{}", example(&header));
        headers.push(header);
    }
    assert_examples_hold(&headers);
    Ok(())
}

#[test]
fn the_example_of_a_list_compiles_and_is_true_in_c() -> Result<(), Error> {
    let kinds = Table::from_fn("record", 0..9_u8, |i| i % 2)?.labelled(["even", "odd"])?;
    let others = Table::from_fn("record", 0..9_u8, |i| (i > 0, [-i16::from(i), 7]))?;
    let words = |name: &str| Table::from_fn(name, 0..9, |i| format!("/*\"{i}??/\\"));
    let far = i64::MIN..=i64::MIN + 3;
    assert_examples(&[
        (
            Table::from_fn("list", 0..9, |i| i * i)?,
            "list_get(3, &value);\nassert(found && value == 9)",
        ),
        (Table::from_fn("grid", (-50..50, 0..256), |(i, j)| i * j)?, "grid_get(-10, 200, &value)"),
        (Table::from_fn("sparse", 0..9, |i| u8::from(i == 5))?, "sparse_get(5, &value)"),
        (Table::from_fn("huge", far, |_| u64::MAX)?, "value == 18446744073709551615u"),
        (Table::from_fn("least", 0..1, |_| i64::MIN)?, "value == (-9223372036854775807 - 1)"),
        (
            Table::zip([kinds, others])?.with_fields(["parity", "rest"])?,
            "value.parity == record_odd && value.rest._0 == true && value.rest._1[0] == -3)",
        ),
        (Table::from_fn("pixel", 0..9_u8, |i| [i, 2])?, "value.items[0] == 3"),
        (Table::from_fn("single", 0..9_u8, |i| f32::from(i) / 10.0)?, "value == 0.3f"),
        (Table::from_fn("twice", 0..9_u8, |i| f64::from(i) * 1e300)?, "value == 3e300"),
        (Table::from_fn("unknown", 0..9, |_| f32::NAN)?, "assert(found);"),
        (
            Table::from_formula("growth", "exp(x)", -4.0..=4.0)?
                .floats_within(Tolerance::relative(1e-3))?,
            "growth_get(-0.8f, &value)",
        ),
        (
            Table::from_formula("root", "sqrt(x)", 0..=u32::MAX)?.within(Tolerance::units(1.0))?,
            "root_get(2000000000, &value)",
        ),
        (words("note")?, "strcmp(value, \"/\\052"),
        (words("coded")?.compressed()?, "strcmp(value.text, "),
    ])
}

#[test]
fn the_example_of_a_map_has_one_of_its_keys_in_c() -> Result<(), Error> {
    let ports = [(22, 0), (80, 9), (443, 3)];
    let words = [("", 1), ("if", 0), ("while", 2)];
    assert_examples(&[
        (Table::from_map("port", ports)?, "port_get(80, &value);\nassert(found && value == 9)"),
        (Table::from_map("known", ports)?.otherwise(9)?, "known_get(443, &value)"),
        (Table::from_map("span", [(-70..=-5, 1.5_f32)])?, "span_get(-70, &value)"),
        (Table::from_map("wide", [(u64::MAX, 1)])?, "wide_get(18446744073709551615u, &value)"),
        (Table::from_map("word", words)?, "word_get(\"while\", 5, &value)"),
        (
            Table::from_map("odd", [("\"表\\", ("ssh", 22))])?,
            "strcmp(value._0, \"ssh\") == 0 && value._1 == 22",
        ),
    ])
}

#[test]
fn a_header_has_its_interface_before_any_data_or_branch() -> Result<(), Error> {
    let table = Table::from_fn("t", 0..9, |i| i * i % 7)?.with(Extra::Copy)?.with(Extra::Count)?;
    let header: String = table.pack()?.to_c();
    let in_order = [
        "// Example:",
        " t_value;",
        "bool t_get(uint32_t i, t_value *out);",
        "bool t_copy(uint32_t first, t_value *out, size_t count);",
        "#define t_COUNT",
        "#ifdef",
        "static const",
        "bool t_get(uint32_t i, t_value *out) {",
    ];
    assert!(in_order.map(|part| header.find(part).expect(part)).is_sorted(), "{header}");
    assert!(header.lines().take(30).any(|line| line.ends_with(in_order[2])), "{header}");
    Ok(())
}

/// Lookups that between them have every branch that a header for this target can have.
fn varied_lookups(target: Target, prefix: &str) -> Result<Vec<Lookup>, Error> {
    let name = |word: &str| format!("{prefix}_{word}");
    let record = Table::from_fn(&name("record"), 0..50_u8, |i| (i % 7 * 3, format!("text {i}")))?;
    let tables = [
        Table::from_formula(&name("root"), "sqrt(x)", 0..=u32::MAX)?
            .within(Tolerance::units(1.0))?,
        record.outside(Outside::Clamp)?,
        Table::from_fn(&name("many"), 0..16_u32, |i| i.pow(5) % 251)?
            .otherwise(0)?
            .with(Extra::Many)?,
        Table::from_fn(&name("flat"), 0..16_u32, |_| 7)?.otherwise(0)?.with(Extra::Many)?,
        Table::from_map(&name("word"), [("if", 1), ("while", 2), ("else", 7)])?,
    ];
    tables.iter().map(|table| table.pack_with(Options::new().for_c().target(target))).collect()
}

#[test]
fn a_header_has_only_its_targets_branches_and_no_unused_macro_in_c() -> Result<(), Error> {
    let marks: [(&str, &[Target]); 8] = [
        ("__AVR", &[Target::Avr]),
        ("ESP8266", &[Target::Rv32imc]),
        ("TEENSYDUINO", &[Target::CortexM4]),
        ("__SDCC", &[]),
        ("__ARM_FEATURE_CLZ", &[Target::CortexM4, Target::Aarch64]),
        ("__wasm__", &[Target::Wasm32]),
        ("__AVX2__", &[Target::X86_64]),
        ("__ARM_NEON", &[Target::Aarch64]),
    ];
    let mut on_the_host: Vec<String> = Vec::new();
    for (number, target) in TARGETS.into_iter().enumerate() {
        let headers: Vec<String> =
            varied_lookups(target, &format!("t{number}"))?.iter().map(Lookup::to_c).collect();
        // Only the record has pointers to text, for which another target's header refuses AVR.
        let refusal: &str = "#if defined(__AVR__) && !defined(__AVR_TINY__)\n\
            #error \"to return texts on AVR, generate this with --target avr\"\n#endif\n";
        let refusals: usize = usize::from(![Target::Generic, Target::Avr].contains(&target));
        assert_eq!(headers.concat().matches(refusal).count(), refusals, "{target}");
        let all: String = headers.concat().replace(refusal, "");
        for (mark, targets) in marks {
            let applies: bool = target == Target::Generic || targets.contains(&target);
            assert_eq!(all.contains(mark), applies, "{mark} for {target}");
        }
        let (definitions, uses) = (macro_names(&all), words_outside_definitions(&all));
        for name in definitions.into_iter().filter(|name| !name.ends_with("_INCLUDED")) {
            assert!(uses.contains(&name), "{name} is never used");
        }
        // An example for AVR reads a text from flash, which the host cannot do.
        let is_for_the_host =
            |one: &String| one.contains("// Example:") && !one.contains("strcmp_P");
        on_the_host.extend(headers.into_iter().filter(is_for_the_host));
    }
    assert_examples_hold(&on_the_host);
    Ok(())
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn macro_names(code: &str) -> Vec<&str> {
    code.lines().filter_map(|line| words(line.strip_prefix("#define ")?).next()).collect()
}

/// Every word of the code, but for its comments and the name that each `#define` gives.
fn words_outside_definitions(code: &str) -> Vec<&str> {
    let lines = code.lines().filter(|line| !line.starts_with("//"));
    lines
        .flat_map(|line| words(line).skip(if line.starts_with("#define ") { 2 } else { 0 }))
        .collect()
}

#[test]
fn the_bits_of_a_float_are_in_hex_with_the_float_beside_them() -> Result<(), Error> {
    let curve =
        || Table::from_formula("t", "exp(x)", -1.0..=4.0)?.floats_within(Tolerance::relative(1e-3));
    let values = Table::from_slice("t", 0..3, &[1.5_f32, -3.0, 0.1])?;
    // Each table has a line with the bits, and that line's comment has the float.
    for (table, bits, float) in [
        (curve()?, "0x40800000", "4.0"),
        (curve()?.otherwise(2.5_f32)?, "0x40200000", "2.5"),
        (curve()?.outside(Outside::Clamp)?, "-0x3f800000", "-1.0"),
        (values, "0x3dcccccd", "1.5, -3.0, 0.1"),
    ] {
        let lookup: Lookup = table.pack()?;
        for code in [lookup.to_c(), lookup.to_rust().replace('_', ""), lookup.to_python()] {
            let shows_it = |line: &str| line.contains(bits) && line.ends_with(&format!(" {float}"));
            assert!(code.lines().any(shows_it), "{bits} in {code}");
        }
    }
    Ok(())
}
