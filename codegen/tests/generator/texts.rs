//! Text as keys and as values, compiled in every language.

use std::collections::BTreeMap;
use std::fs;

use dabiao_codegen::{Cell, Error, Extra, Goal, Lookup, Options, Table, Target};
use fastrand::Rng;
use quote::quote;

use crate::compiled;

/// Bytes that could end or change a literal or a comment, and pairs that differ in the same bit as
/// the two cases of a letter.
const AWKWARD: [&[u8]; 16] = [
    b"\"",
    b"\\",
    b"*/",
    b"/*",
    b"??/",
    b"\0",
    b"\x001",
    b"\xff",
    b"\n",
    b" ",
    b"'",
    b"[",
    b"{",
    b"@",
    b"`",
    "\u{202e}é".as_bytes(),
];

const TARGETS: [Target; 4] = [Target::X86_64, Target::CortexM0, Target::Avr, Target::Generic];

fn random_text(random: &mut Rng, pieces: usize, is_plain: bool) -> Vec<u8> {
    let piece = |_| match random.usize(..if is_plain { 3 } else { 5 }) {
        0..3 => vec![b"abzAZ-"[random.usize(..6)]],
        _ => AWKWARD[random.usize(..AWKWARD.len())].to_vec(),
    };
    (0..pieces).flat_map(piece).collect()
}

/// Random keys. In some sets all share a long start and end, so that only the middle tells them
/// apart.
fn random_keys(random: &mut Rng, count: usize) -> Vec<Vec<u8>> {
    let (is_plain, longest) = (random.bool(), [1, 3, 6, 14, 40][random.usize(..5)]);
    let shared = if random.usize(..3) == 0 { random.usize(..50) } else { 0 };
    let ends = [(); 2].map(|()| random_text(random, shared, is_plain));
    let key = |_| {
        let pieces = random.usize(1..=longest);
        [&ends[0][..], &random_text(random, pieces, is_plain), &ends[1]].concat()
    };
    let mut keys: Vec<Vec<u8>> = (0..count).map(key).collect();
    keys.extend(random.bool().then(Vec::new));
    keys
}

/// The key itself, and texts that differ from it in case, in length or in one bit.
fn near_misses(random: &mut Rng, key: &[u8]) -> Vec<Vec<u8>> {
    let mut all =
        vec![key.to_vec(), key.to_ascii_uppercase(), [key, b"\0"].concat(), [key, key].concat()];
    for at in [0, key.len() / 2, random.usize(..=key.len()), key.len().saturating_sub(1)] {
        if at < key.len() {
            let flipped = |bit: u8| [&key[..at], &[key[at] ^ bit], &key[at + 1..]].concat();
            all.extend([flipped(0x20), flipped(1 << random.u8(..8)), key[..at].to_vec()]);
        }
    }
    all
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Returns {
    Number,
    Pointer,
    Decoded,
}

/// A lookup by text, with a line for each query and a line for each answer.
struct Case {
    name: String,
    lookup: Lookup,
    returns: Returns,
    queries: String,
    expected: String,
}

fn cases_of_a_random_map(random: &mut Rng, number: usize) -> Result<Vec<Case>, Error> {
    let count = [1, 2, 5, 9, 30, 150][number % 6];
    let (keys, ignores_case) = (random_keys(random, count), random.bool());
    let returns =
        [Returns::Number, Returns::Pointer, Returns::Decoded, Returns::Number][number % 4];
    let folded = |key: &[u8]| if ignores_case { key.to_ascii_lowercase() } else { key.to_vec() };
    let (mut numbers, mut texts) = (BTreeMap::new(), BTreeMap::new());
    let (shift, longest) = (random.u32(..64), random.usize(1..30));
    for key in &keys {
        numbers.entry(folded(key)).or_insert(random.i64(..) >> shift);
        let pieces = random.usize(..longest);
        let mut text = random_text(random, pieces, false);
        text.retain(|&byte| byte != 0 || returns == Returns::Decoded);
        texts.entry(folded(key)).or_insert(text);
    }
    let table = |name: &str| {
        let by_number =
            || Table::from_map(name, keys.iter().map(|key| (key, numbers[&folded(key)])));
        let by_text = || Table::from_map(name, keys.iter().map(|key| (key, &texts[&folded(key)])));
        let table = match returns {
            Returns::Number => by_number()?,
            Returns::Pointer => by_text()?,
            Returns::Decoded => by_text()?.compressed()?,
        };
        if ignores_case { table.ignoring_case() } else { Ok(table) }
    };
    let asked: Vec<Vec<u8>> = keys.iter().flat_map(|key| near_misses(random, key)).collect();
    let answer = |query: &Vec<u8>| match (returns, numbers.get(&folded(query))) {
        (_, None) => "-\n".to_owned(),
        (Returns::Number, Some(number)) => format!("{number}\n"),
        _ => hex(&texts[&folded(query)]) + "\n",
    };
    let mut cases = Vec::new();
    for (at, goal) in [Goal::Speed, Goal::Size].into_iter().enumerate() {
        let name = format!("t{number}_{at}");
        let (table, target) = (table(&name)?, TARGETS[random.usize(..TARGETS.len())]);
        let layouts = table.trade_offs_with(Options::new().target(target).prefer(goal));
        let mut lookups = layouts.iter().map(|one| one.lookup()).collect::<Result<Vec<_>, _>>()?;
        let lookup = lookups.swap_remove(random.usize(..lookups.len()));
        let lookup = if random.usize(..5) == 0 { lookup.compact() } else { lookup };
        let queries = asked.iter().map(|query| hex(query) + "\n").collect();
        cases.push(Case {
            name,
            lookup,
            returns,
            queries,
            expected: asked.iter().map(answer).collect(),
        });
    }
    Ok(cases)
}

/// Asks a lookup each query of a file. Each key has an allocation of just its size, so that a
/// sanitizer sees any read outside it.
const C_DRIVER: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static void show(const char *text, size_t length) {
    for (size_t at = 0; at < length; at++) printf("%02x", (unsigned char)text[at]);
    puts(text[length] == 0 ? "" : "no NUL");
}
#define ASK(name, shown) { \
    static char line[9999]; \
    FILE *file = fopen(#name, "r"); \
    while (fgets(line, sizeof line, file)) { \
        size_t length = strlen(line) / 2; \
        unsigned char *key = length ? (unsigned char *)malloc(length) : NULL; \
        name##_value v; \
        for (size_t at = 0; at < length; at++) sscanf(line + 2 * at, "%2hhx", key + at); \
        if (name##_get((const char *)key, length, &v)) shown; else puts("-"); \
        free(key); \
    } \
    fclose(file); \
}
"#;

const RUST_DRIVER: &str = r#"
fn hex(bytes: &[u8]) -> String { bytes.iter().map(|byte| format!("{byte:02x}")).collect() }
fn ask(name: &str, get: fn(&[u8]) -> Option<String>) {
    for line in std::fs::read_to_string(name).unwrap().lines() {
        let byte = |at| u8::from_str_radix(&line[at..at + 2], 16).unwrap();
        let key: Vec<u8> = (0..line.len()).step_by(2).map(byte).collect();
        println!("{}", get(&key).unwrap_or("-".into()));
    }
}
"#;

const PYTHON_DRIVER: &str = "
def ask(name, get):
    with open(name) as file:
        for value in (get(bytes.fromhex(line)) for line in file):
            print('-' if value is None else value.hex() if type(value) is bytes else value)
";

#[test]
fn every_layout_of_a_random_map_of_texts_finds_its_keys_and_no_others() -> Result<(), Error> {
    let (mut random, mut cases) = (Rng::with_seed(20), Vec::new());
    for number in 0..48 {
        cases.extend(cases_of_a_random_map(&mut random, number)?);
    }
    let folder = tempfile::tempdir().unwrap();
    let (path, run) =
        (folder.path(), |program: &str, all: &str| compiled::run(folder.path(), program, all));
    let [mut c, mut rust, mut python] = [(); 3].map(|()| String::new());
    for Case { name, returns, queries, .. } in &cases {
        fs::write(path.join(name), queries).unwrap();
        let (in_c, in_rust) = match returns {
            Returns::Number => (r#"printf("%lld\n", (long long)v)"#, "v.to_string()"),
            Returns::Pointer => ("show(v, strlen(v))", "hex(v)"),
            Returns::Decoded => ("show(v.text, v.length)", "hex(v.as_bytes())"),
        };
        c += &format!("ASK({name}, {in_c})\n");
        rust += &format!("ask({name:?}, |key| {name}_get_bytes(key).map(|v| {in_rust}));\n");
        python += &format!("ask({name:?}, {name}_get)\n");
    }
    let all = |print: fn(&Lookup) -> String| {
        cases.iter().map(|case| print(&case.lookup)).collect::<String>()
    };
    let check = |printed: String| {
        let mut rest = &printed[..];
        for Case { name, expected, .. } in &cases {
            rest = rest.strip_prefix(expected).unwrap_or_else(|| panic!("{name} is wrong"));
        }
    };
    let main = path.join("main");

    compiled::write_c(path, &all(Lookup::to_c), &format!("{C_DRIVER}int main(void) {{\n{c}}}\n"));
    run("c++", "-x c++ -std=c++11 -Wall -Wextra -Werror -fsyntax-only main.c");
    run("cc", "-std=c99 -Wall -Wextra -Wshadow -pedantic -Werror main.c -o main");
    check(run(main.to_str().unwrap(), ""));

    let driver = format!("use super::*;{RUST_DRIVER}pub fn main() {{\n{rust}}}");
    let source = all(Lookup::to_rust)
        + &format!(
            "#[allow(clippy::all, clippy::pedantic)]\nmod run {{ {driver} }}\nfn main() {{ run::main(); }}"
        );
    fs::write(path.join("main.rs"), source).unwrap();
    run(&compiled::strict_rustc(), "--edition 2021 -D warnings -W clippy::pedantic main.rs");
    check(run(main.to_str().unwrap(), ""));

    fs::write(path.join("main.py"), all(Lookup::to_python) + PYTHON_DRIVER + &python).unwrap();
    check(run("python3", "-S -W error main.py"));
    Ok(())
}

#[test]
fn texts_are_fields_defaults_spellings_and_entries_in_c_and_the_others() -> Result<(), Error> {
    let rows = [("png", ("image/png", 1_u8)), ("", ("\"*/ ??/", 2)), ("Css", ("打表", 3))];
    let kinds = |name: &str| {
        let table = Table::from_map(name, rows)?.with_fields(["kind", "rank"])?.ignoring_case()?;
        table.otherwise(("other", 0))?.with(Extra::Entries)?.with(Extra::Count)
    };
    let grades = Table::from_map("grade", [(-5..=-4, 1), (9..=9, 0)])?.labelled(["text", "A+"])?;
    let long = "x".repeat(4095);
    let names = Table::from_fn("name", 'a'..='e', |letter| match letter {
        'a' => Some("alpha"),
        'b' | 'e' => Some(&*long),
        'c' => Some(""),
        _ => None,
    })?;
    let counts = Table::from_fn("count", 0..256, |n| format!("{n} bottles"))?.compressed()?;
    let lookups = [
        kinds("kind")?.pack()?,
        kinds("coded")?.compressed()?.pack_with(Options::new().target(Target::Avr))?,
        grades.with(Extra::Text)?.with(Extra::Entries)?.pack()?,
        names.pack()?,
        counts.with(Extra::Many)?.with(Extra::Copy)?.pack()?,
    ];
    let expected = "打表 other 3 打表 other\npng=image/png,=\"*/ ??/,Css=打表,\n-5=A+,-4=A+,9=text,\n\
        alpha 4095 0 0\n7 bottles 255 bottles\n";
    let rust = r#"pub fn main() {
        const KIND: kind_value = kind_at("CSS");
        let coded = |key| coded_at(key).kind;
        println!("{} {} {kind_COUNT} {} {}", KIND.kind, kind_at_bytes(b"\xff").kind, coded("css").as_str(), coded("x").as_str());
        kind_entries().for_each(|(key, value)| print!("{key}={},", value.kind));
        println!();
        grade_entries().for_each(|(key, value)| print!("{key}={},", grade_text(value)));
        let name = |letter: char| name_get(letter.into());
        println!("\n{} {} {} {}", name('a').unwrap(), name('e').unwrap().len(), name('c').unwrap().len(), u8::from(name('d').is_some()));
        let mut out = [count_at(0); 2];
        count_many(&[7, 255], &mut out);
        println!("{} {}", out[0].as_str(), out[1].as_str());
    }"#;
    let c = r#"const char *key, *names[3];
        size_t length;
        kind_value kind;
        int32_t mark;
        grade_value grade;
        const count_key keys[2] = {7, 255};
        count_value out[2];
        coded_value css = coded_at("css", 3), other = coded_at("x", 1);
        printf("%s %s %d %s %s\n", kind_at("CSS", 3).kind, kind_at("\xff", 1).kind, kind_COUNT, css.kind.text, other.kind.text);
        for (uint32_t at = 0; kind_entry(at, &key, &length, &kind); at++) printf("%.*s=%s,", (int)length, key, kind.kind);
        puts("");
        for (uint32_t at = 0; grade_entry(at, &mark, &grade); at++) printf("%d=%s,", (int)mark, grade_text(grade));
        if (name_get('a', names) && name_get('e', names + 1) && name_get('c', names + 2) && grade_text_ == 0)
            printf("\n%s %d %d %d\n", names[0], (int)strlen(names[1]), (int)strlen(names[2]), name_get('d', &key));
        count_many(keys, out, 2);
        printf("%s %s\n", out[0].text, out[1].text);
    "#;
    assert_eq!(compiled::printed_by(&lookups, rust, c), [expected; 2]);
    let python = lookups.iter().map(Lookup::to_python).collect::<String>()
        + r#"
import sys
sys.stdout.reconfigure(encoding="utf-8")
print(kind_at("CSS").kind, kind_at(b"\xff").kind, kind_COUNT, coded_at("css").kind, coded_at(bytearray(b"x")).kind)
print("".join(f"{key}={value.kind}," for key, value in kind_entries()))
print("".join(f"{key}={grade_text(value)}," for key, value in grade_entries()))
print(name_get(97), len(name_get(101)), len(name_get(99)), int(name_get(100) is not None))
print(count_get(7), count_get(255))
"#;
    assert_eq!(compiled::run_python(&python), expected);
    Ok(())
}

#[test]
fn a_value_may_be_any_expression_in_rust_and_is_its_number_in_c() -> Result<(), Error> {
    let steps =
        [("twice", quote!(|x| x * 2)), ("less", quote!(|x| x - 1)), ("double", quote!(|x| x * 2))];
    let steps = Table::from_map("step", steps)?;
    assert!(steps.pack().unwrap_err().to_string().contains("defined_as"));
    let lookups = [steps.defined_as("fn(i32) -> i32")?.pack()?];
    let rust = r#"pub fn main() { print!("{}", step_get("less").unwrap()(step_get("double").unwrap()(4))); }"#;
    let c = r#"step_value a, b; if (step_get("less", 4, &a) && step_get("double", 6, &b)) printf("%d%d", (int)a, (int)b);"#;
    assert_eq!(compiled::printed_by(&lookups, rust, c), ["7", "10"]);
    Ok(())
}

#[test]
fn what_cannot_be_a_table_of_text_is_refused_with_its_cause() {
    let refusal = |table: Result<Table, Error>| table.unwrap_err().to_string();
    let twice = [("a", None), ("b", Some(1)), ("b", Some(1)), ("c", Some(2)), ("B", Some(3))];
    let endless = (0..).map(|number| (format!("{number:4000}"), 0));
    let numbers = || Table::from_map("t", [(1, 1)]).unwrap();
    let words = || Table::from_map("t", [("a", 1)]).unwrap();
    for (message, cause) in [
        (
            refusal(Table::from_map("t", twice).unwrap().ignoring_case()),
            r#""B" has different values in entries 1 and 4"#,
        ),
        (
            refusal(Table::from_map("t", [("a", None), ("a", Some(1)), ("a", Some(2))])),
            "entries 1 and 2",
        ),
        (refusal(Table::from_map("t", [("x".repeat(4096), 1)])), "4095, not 4096"),
        (refusal(Table::from_fn("t", 0..1, |_| "x".repeat(4096))), "4095, not 4096"),
        (refusal(Table::from_map("t", endless)), "all texts must be from 0 to 16777216"),
        (refusal(Table::from_map("t", [("a", quote!(1; 2))])), "one Rust expression"),
        (refusal(Table::from_map("t", [("a", (quote!(1), "b"))])), "both texts and expressions"),
        (refusal(Table::from_fn("t", 0..1, |_| (1, None::<u8>))), "whole value"),
        (refusal(Table::from_fn("t", (0..1, 0..1), |_| None::<u8>)), "one index"),
        (refusal(Table::from_fn("t", 0..9, |_| None::<u8>)), "number of entries"),
        (refusal(numbers().ignoring_case()), "only keys of text"),
        (refusal(words().compressed()), "only values of text"),
        (refusal(words().otherwise("none")), "same kind"),
        (refusal(words().otherwise(0).unwrap().with(Extra::Many)), "not for keys of text"),
        (refusal(words().with(Extra::Text)), "only labels"),
    ] {
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_least_tables_of_text_are_proved() -> Result<(), Error> {
    let only_empty = Table::from_map("t", [("", 7)])?.pack()?;
    assert_eq!([only_empty.get_by_text(""), only_empty.get_by_text("a")], [Some(vec![7]), None]);
    for (value, default) in [(0, 1), (1, 0), (1, 1)] {
        let set =
            Table::from_map("t", [("a", value), ("bc", value)])?.otherwise(default)?.pack()?;
        assert_eq!(
            ["bc", "bd"].map(|key| set.get_by_text(key)),
            [Some(vec![value]), Some(vec![default])]
        );
    }
    for text in [Cell::Is(""), Cell::Is("a"), Cell::DontCare] {
        let table = Table::from_slice("t", 0..1, &[text])?;
        assert_eq!(table.pack()?.get(&[0]), table.compressed()?.pack()?.get(&[0]));
    }
    Ok(())
}

#[test]
fn joined_tables_keep_their_own_texts() -> Result<(), Error> {
    let part = |texts: [&str; 2]| Table::from_slice("t", 0..2, &texts)?.otherwise("?");
    let joined = Table::zip([part(["a", "b"])?, part(["c", "a"])?])?.pack()?;
    let printed = compiled::run_python(&(joined.to_python() + "print(*map(t_get, range(3)))"));
    assert_eq!(printed, "('a', 'c') ('b', 'a') ('?', '?')\n");
    Ok(())
}
