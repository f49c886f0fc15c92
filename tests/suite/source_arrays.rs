//! How `pack` reads an array in C, C++, Rust, Python or JSON source, without a compiler.
//!
//! The first three tests are differential: a program full of awkward literals is compiled and run,
//! and `pack` must read the values that it prints. The others cover shapes, types and enums, and
//! all that must be refused because only a compiler could tell its value.

use std::fs;
use std::path::Path;

use crate::support::packed::{assert_holds, assert_reads, pack};
use crate::support::programs::{DABIAO_GEN, Ran, run_in};
use crate::support::project::Project;

/// Packs a file with this name and text, for cases in which the name's extension matters.
fn pack_file(name: &str, options: &str, text: &str) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    run_in(folder.path(), DABIAO_GEN, &format!("pack {name} --lang c --name t {options}"), "")
}

/// Asserts that `pack` reads each array in `text` as the language itself does. `run` runs the text
/// as a program, which prints a line for each array: its name, and then its values.
#[track_caller]
fn assert_reads_as_the_program_prints(name: &str, text: &str, run: impl Fn(&Path) -> Ran) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    let printed: String = run(folder.path()).ok();
    assert!(!printed.is_empty());
    for (array, values) in printed.lines().map(|line| line.split_once(' ').unwrap()) {
        let words = values.split([' ', ',', '[', ']', '(', ')']).filter(|word| !word.is_empty());
        let values: Vec<i128> = words.map(|word| word.parse().unwrap()).collect();
        let options: String = format!("--array {array} --type auto --shape {}", values.len());
        assert_holds(pack_file(name, &options, text), 0..values.len(), &values);
    }
}

fn compile_and_run(folder: &Path, compiler: &str, arguments: &str) -> Ran {
    run_in(folder, compiler, arguments, "").ok();
    run_in(folder, folder.join("main").to_str().unwrap(), "", "")
}

#[test]
fn c_is_read_as_its_compiler_reads_it() {
    let text = r#"
        #include <stdint.h>
        #include <stdio.h>
        #define N 2+1
        typedef unsigned char octet;
        const char *decoy = "int a[] = {9}; /*"; // \
        int a[] = {8};
        #if 0
        it's not int a[] = {7};
        #endif
        static const long long a[] __attribute__((aligned(8))) = { 0x1FuLL, 010, 0b11, /* } */ \
            'A', '\n', '\x41', '\101', '\'', ',', -(-3), +4, (int8_t)0xFF, 1e3, 0x1.8p1, };
        octet b[N*2] = {-1, 256, '\xff'}, c[1 << 2] = {1};
        int8_t d[] = {0xFF, 0x80, -1u};
        short e[3][2][2] = {{{1}, {2, 3}}, {4, 5, 6}};
        int f[][3] = {1, 2, 3, {4}, 5};
        float g[] = {16777217, 2.f};
        #define SHOW(T, t) printf(#t); \
            for (size_t i = 0; i < sizeof t / sizeof(T); i++) printf(" %lld", (long long)((T *)t)[i]); \
            puts("");
        int main(void) {
            SHOW(long long, a) SHOW(octet, b) SHOW(octet, c) SHOW(int8_t, d) SHOW(short, e)
            SHOW(int, f) SHOW(float, g)
        }
    "#;
    assert_reads_as_the_program_prints("t.c", text, |folder| {
        compile_and_run(folder, "cc", "-w t.c -o main")
    });
}

#[test]
fn rust_is_read_as_its_compiler_reads_it() {
    let text = r##"
        /* /* nested */ const A: [u8; 1] = [9]; */
        const DECOY: &'static str = r#"" const A: [u8; 1] = [9];"#;
        pub static A: &'static [i64] = &[010, 0o17, 0b1_1, 0x1f32, -1_000i64, b'a' as i64, '\u{4e2d}' as i64];
        const B: [[u8; 2]; N * 2] = [[b'\xff', b']']; N * 2];
        const N: usize = 2;
        const C: [(u8, i16); 2] = [(1, -2), (3, (4))];
        fn main() { println!("A {A:?}\nB {B:?}\nC {C:?}"); }
    "##;
    assert_reads_as_the_program_prints("t.rs", text, |folder| {
        compile_and_run(folder, "rustc", "t.rs -o main")
    });
}

#[test]
fn python_is_read_as_its_interpreter_reads_it() {
    let text = "'''\na = [9]\n'''\nimport array\na: list[int] = \\\n [1_0, 0o17, # ]\n -0b11, 00]\n\
                b = ((1, 2), (3, (-4),))\nc = bytes([1, 0xFF])\nd = array.array('h', [-1, 2])\n\
                print('a', a); print('b', b); print('c', *c); print('d', *d)\n";
    assert_reads_as_the_program_prints("t.py", text, |folder| {
        run_in(folder, "python3", "t.py", "")
    });
}

#[test]
fn the_language_is_detected_from_the_content() {
    for text in [
        "const byte t[] PROGMEM = {B01, 2, 0};",
        "constexpr std::array<int, 3> t{{true, 0'2}};",
        "auto t = std::array<std::uint8_t, 3>{1, 2};",
        "std::vector<int> f() { return {}; }\nstatic const std::vector<int> t = {1, 2, 0};",
        "const char *names[] = {\"a\"};\r\nint t[3] {1, 2};\r\n#endif\r\n",
        "let t = vec![1, 2, 0];",
        "t = np.array([True, 2., False], dtype=np.uint8)",
        "\u{feff}[1, 2, 0]",
        r#"{"names": ["a"], "more": [{"t": [true, 2, 0.0]}]}"#,
    ] {
        assert_reads("--type auto", text, &[1, 2, 0]);
    }
    let wide = "\u{feff}int t[] = {1, 2};".encode_utf16().flat_map(u16::to_le_bytes);
    assert_reads("--type auto", wide.collect::<Vec<u8>>(), &[1, 2]);
}

#[test]
fn rows_stay_rows_whatever_their_name_or_title() {
    assert_holds(pack_file("t.h", "", "// gamma\n010,\n11,\n12,\n"), 0..3, &[10, 11, 12]);
    assert_reads("", "# sizes = [3]\nsizes = [n]\n5\n6\n7\n", &[5, 6, 7]);
    pack("", "shape = (2, 3)\n1\n2\nNaN\n").fails(1, "line 4");
    pack_file("t.h", "", "int f();\n__END_DECLS\n").fails(1, "declares no array");
    pack_file("t.h", "", "int t[] = {\n1,\n2,\n").fails(1, "the file ends within the array");
}

#[test]
fn brackets_give_the_shape() {
    for text in [
        "[[1, 2, 0], [4, 0, 0]]",
        "int t[2][3] = {{1, 2}, {4}};",
        "std::array<std::array<int, 3>, 2> t{{ {{1, 2}}, {4} }};",
    ] {
        assert_holds(pack("--type auto", text), &[0..2, 0..3][..], &[1, 2, 0, 4, 0, 0]);
    }
    assert_reads("--shape 3 --type auto", "int t[ELSEWHERE] = {1};", &[1, 0, 0]);
    pack("--shape 3", "[1, 2]").fails(1, "does not fill --shape 3");
}

#[test]
fn one_of_several_is_chosen_by_name() {
    let text = "int a[] = {1};\n#if X\nint b[] = {2};\n#else\nint b[] = {3};\n#endif\n";
    pack("", text).fails(1, "--array: `a` on line 1, `b` on line 3");
    pack("--array b", text).fails(1, "NAME:LINE");
    pack("--array c", text).fails(1, "no array `c`");
    assert_reads("--array b:5 --type auto", text, &[3]);
    assert_reads("--array y.é", r#"{"x": {"\u00e9": [1]}, "y": {"\u00e9": [2]}}"#, &[2]);
    assert!(pack("--array a --format c", text).ok().contains("--format c --array a"));
}

#[test]
fn fractions_are_scaled_exactly() {
    let text = "const float t[] = {1.015f, -.5e-1, 0x1p-2, 3};";
    assert_reads("--scale 100", text, &[102, -5, 25, 300]);
    pack("--type u8", text).fails(1, "line 1, column 20: the value 1.01");
    pack("--max-error 1", text).ok();
}

#[test]
fn booleans_and_floats_keep_their_types() {
    let code = |options: &str, text: &str| {
        pack(options, text).ok().split_once("\n//\n").unwrap().1.to_owned()
    };
    assert_eq!(code("", "bool t[3] = {true, 0};"), code("--type bool", "1 0 0"));
    assert_eq!(
        code("--origin -1", "[true, false, true]"),
        code("--origin -1 --type bool", "1 0 1")
    );
    let widened: &str = "0.10000000149011612\n0.1\n";
    assert_eq!(code("--type f64", "double t[] = {0.1f, 0.1};"), code("--type f64", widened));
}

#[test]
fn what_would_be_a_guess_is_refused() {
    for (text, saying) in [
        ("short t[] = {1,\n OV(20)};", "line 2, column 2: `OV` is a macro"),
        ("int t[] = {1 << 2};", "column 14: `<` makes an expression"),
        ("int t[] = {(fixed)1};", "`(fixed)` is a cast"),
        ("int t[] = {1,\n#ifdef X\n2,\n#endif\n};", "`#ifdef X` is within"),
        ("int t[] = {[2] = 1};", "designator"),
        ("int t[N] = {1};", "`N` is in a size"),
        ("#define N 2\n#define N 3\nint t[N] = {1};", "`N` has several definitions"),
        ("#define N N\nint t[N] = {1};", "`N` is in a size"),
        ("const unsigned char N = 258;\nint t[N] = {1};", "`N` is in a size"),
        ("short constexpr N = 65538;\nint t[N] = {1};", "`N` is in a size"),
        ("thing t[] = {1};", "`thing` is not a type known here; give --type"),
        ("const volatile int t[] = {1};", "volatile"),
        ("const int t[] PROGMEM = {40000};", "beyond its type on a small chip"),
        ("int t[1] = {1, 2};", "`2` is past"),
        ("int t[] = {08};", "`08` is not a number"),
        ("int t[] = {1.5};", "not a whole number"),
        ("char t[] = {0xFF};", "sign depends"),
        ("unsigned t[] = {-1};", "`-1` is beyond its type"),
        ("int64_t t[] = {-0x80000000};", "negates an unsigned"),
        ("struct p t[] = {{1, 2}};", "structures"),
        ("const T: [u8; 1] = [256];", "`256` is beyond"),
        ("const T: [u8; 1] = [1].map(f);", "expression"),
        ("t = [0] * 4", "`*` makes an expression"),
        ("t = [010]", "leading zero"),
        ("t = [1]\nt.append(2)", "line 2, column 1: `t` is changed"),
        ("t = np.array([1, 2]).cumsum()", "expression"),
        ("[[1, 2],\n[3]]", "line 2, column 1: `[` opens a row of 1"),
        ("[1, [2]]", "among single values"),
        ("[1, null]", "`null`"),
        ("[1]\n[2]", "JSON Lines"),
    ] {
        pack("", text).fails(1, saying);
    }
}

#[test]
fn a_source_past_a_limit_is_refused_without_being_expanded() {
    let many = |text: &str| text.repeat(100_000);
    for (text, saying) in [
        ("int t[4000000000] = {1};".to_owned(), "limit of 16777216 entries"),
        ("const T: X = [[0; 9]; 4000000000];".to_owned(), "limit of 16777216 entries"),
        (many("["), "limit of 4 dimensions"),
        (format!("int t[] = {{{}1}};", many("-(")), "16 signs and brackets"),
        (format!("[{}]", many("9")), "limit of 200 characters"),
        ("[1e999999999]".to_owned(), "exponent"),
    ] {
        pack("", text).fails(1, saying);
    }
}

#[test]
fn a_new_shape_or_type_makes_the_file_stale() {
    let folder = tempfile::tempdir().unwrap();
    let header = folder.path().join("t.h");
    let output = format!("-o {}", header.display());
    assert_eq!(pack(&output, "int t[2][3] = {1, 2, 3, 4, 5, 6};").err, "");
    assert_eq!(pack(&format!("{output} --check"), "int t[2][3] = {{1, 2, 3}, {4, 5, 6}};").err, "");
    pack(&format!("{output} --check"), "int t[3][2] = {1, 2, 3, 4, 5, 6};").fails(1, "stale");
    pack(&format!("{output} --check"), "short t[2][3] = {1, 2, 3, 4, 5, 6};").fails(1, "stale");
}

#[test]
fn the_result_keeps_the_declared_type() {
    for (options, text, ty) in [
        ("", "const float t[] = {0.0f, 1.0f, 3.0f};", "float"),
        ("", "const double t[] = {0.5};", "double"),
        ("", "typedef long long wide; wide t[] = {1};", "int64_t"),
        ("", "const int t[] = {1};", "int32_t"),
        ("--target avr", "const int t[] = {1};", "int16_t"),
        ("--target avr", "const double t[] = {0.5};", "float"),
        ("--target cortex-m0", "const unsigned long t[] = {1};", "uint32_t"),
        ("--max-error 1", "const uint32_t t[] = {1};", "uint32_t"),
        ("", "const T: [i16; 1] = [1];", "int16_t"),
        ("--keys", "const T: [(u8, f32); 1] = [(1, 2.0)];", "float"),
        ("", "t = np.array([1], dtype=np.uint16)", "uint16_t"),
        ("", "t = [1]", "uint8_t"),
        ("--type auto", "const float t[] = {0.0f, 3.0f};", "uint8_t"),
        ("--type auto", "thing t[] = {-1};", "int8_t"),
        ("--scale 2", "const int t[] = {1};", "uint8_t"),
    ] {
        assert!(
            pack(options, text).ok().contains(&format!("typedef {ty} t_value;")),
            "{options} {text}"
        );
    }
}

#[test]
fn an_enum_keeps_its_numbers() {
    for (name, text) in [
        (
            "t.c",
            "enum mode { FAULT = -2, IDLE, ON = 0x10, OFF };\nconst enum mode t[] = {OFF, IDLE, ON};",
        ),
        (
            "t.cpp",
            "enum class Mode : int { IDLE = -1, ON = 16, OFF, };\nMode t[] = {Mode::OFF, Mode::IDLE, Mode::ON};",
        ),
        (
            "t.c",
            "#define ON 16\nconst int OFF = ON + 1;\ntypedef enum { IDLE = -1 } e;\nint t[] = {OFF, IDLE, ON};",
        ),
        (
            "t.rs",
            "enum Mode { IDLE = -1, ON = 16, OFF }\nconst T: [Mode; 3] = [Mode::OFF, Mode::IDLE, Mode::ON];",
        ),
        (
            "t.py",
            "class Mode(IntEnum):\n    IDLE = -1\n    ON = 16\n    OFF = 17\nt = [Mode.OFF, Mode.IDLE, Mode.ON]\n",
        ),
    ] {
        let all = "*(f'{t_get(i).name}={t_get(i):d}' for i in range(3))";
        assert_eq!(
            Project::with(name, text).evaluate(&format!("{name} --labels"), all),
            "OFF=17 IDLE=-1 ON=16",
            "{text}"
        );
    }
    for text in [
        "enum { A = 1 << 3, B };\nint t[] = {B};",
        "enum { A,\n#ifdef X\nB,\n#endif\nC };\nint t[] = {C};",
        "#include \"modes.h\"\nmode t[] = {ON};",
    ] {
        pack("--labels", text).fails(1, "--cc");
    }
}
